"""A prediction, or the reason for none, for every row of the learner's table."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from course_engine.tables.cells import as_written
from course_engine.tables.saving import write_table

from .cases import Cases
from .fits import Fits
from .source import Source


def predictions(cases: Cases, fits: Fits, threshold: float) -> pd.DataFrame:
    """Fitted rows get their held-out probability. Rows that lack only the target are new cases."""
    results = pd.DataFrame(index=pd.Index(cases.source.all_rows, name="row"))
    results = results.assign(probability=np.nan, source="left out by prepare")
    results.loc[cases.all.index, "source"] = "lacks a feature"
    results.loc[cases.rows.index, "probability"] = fits.shuffles[0]
    results.loc[cases.rows.index, "source"] = "held out"

    new = cases.all.dropna().drop(cases.rows.index)
    results.loc[new.index, "source"] = "has a level never fitted"
    for name, counts in cases.levels.items():
        new = new[new[name].isin(list(counts.index))]
    if len(new):
        results.loc[new.index, "probability"] = fits.predict(cases.encode(new))
        results.loc[new.index, "source"] = "new case"

    no = cases.negatives[0] if len(cases.negatives) == 1 else f"not {cases.positive}"
    decided = results["probability"].dropna() >= threshold
    results.insert(1, "prediction", decided.map({True: cases.positive, False: no}))
    return results


def save(results: pd.DataFrame, source: Source, path: Path) -> Path:
    """Write the results beside the learner's own cells, in the style of their own file."""
    own, ours = source.as_it_came(), results.round(6).reset_index().set_axis(results.index)
    for name in list(ours):
        if name in own:  # the learner's column keeps its name
            ours = ours.rename(columns={name: f"{name} (report)"})
    separator = None
    if source.reading and path.suffix.lower() == ".xlsx":
        own = own.map(_number_if_unchanged)
    elif source.reading:
        own = own.map(as_written, na_action="ignore")
        if source.reading.source.separator == ";" and path.suffix.lower() == ".csv":
            separator = ";"
            if source.rules.decimal == ",":
                chances = ours.iloc[:, 1].map("{:.6f}".format, na_action="ignore")
                ours.isetitem(1, chances.str.replace(".", ","))
    table = pd.concat([ours, own], axis=1).reset_index(drop=True)
    return write_table(table, path, separator=separator)


def _number_if_unchanged(cell: Any) -> Any:
    """For a workbook: 12.5 may be stored as a number, but 007 or a long id would be altered."""
    if isinstance(cell, str) and re.fullmatch(r"-?(0|[1-9]\d{0,9})(\.\d{1,5})?", cell):
        return float(cell)
    return None if cell == "" else cell
