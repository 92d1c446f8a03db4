"""A prediction, or the reason for none, for every row of the learner's table or of a new one."""

import numpy as np
import pandas as pd

from course_engine.tables.doubts import Options
from course_engine.tables.features import DAYS
from course_engine.tables.grid import Frame
from course_engine.tables.new_rows import NewRows
from course_engine.tables.outliers import out_of_reach
from course_engine.tables.reading import Data

from ..logistic import sigmoid
from .cases import Cases
from .fits import Fits
from .held_out import HeldOut


def for_the_table(cases: Cases, fits: Fits, held_out: HeldOut, threshold: float) -> pd.DataFrame:
    """Fitted rows get their held-out probability. Others that have every feature are new cases."""
    rows = pd.Index(cases.source.all_rows, name="row")
    p, source = pd.Series(np.nan, rows), pd.Series("left out by prepare", rows, dtype=object)
    p[cases.index], source[cases.index] = held_out.probabilities, "held out"

    new = cases.all[~cases.kept]
    source[new.index] = "lacks a feature"
    new = new.dropna()
    source[new.index] = "has a level never fitted"
    for name in cases.levels:
        new = new[new[name].isin(cases.tallies[name].index)]
    p[new.index], source[new.index] = _probabilities(cases, fits, new), "new case"
    return _with_decisions(cases, p, threshold).assign(source=source)


def for_new_rows(
    cases: Cases, fits: Fits, threshold: float, data: Data, options: Options
) -> pd.DataFrame:
    optional = [name for name in cases.gaps if name not in cases.features]
    new = NewRows(cases.source, cases.features, data, options, optional)
    for name, values in new.values.items():
        new.refuse(values.isna(), f"no {name!r}")
        if name in cases.levels:
            known = values.isin(cases.tallies[name].index)
            new.refuse(~known, f"a level of {name!r} that was never fitted")
        else:
            fitted, dates = cases.X[:, cases.numeric()[name]], cases.features[name].unit == DAYS
            far = out_of_reach(values.to_numpy(), fitted, dates)
            new.refuse(values.isin(far), f"{name!r} is far beyond the fitted values")
    usable = new.values[new.reasons == ""]
    p = pd.Series(_probabilities(cases, fits, usable), usable.index).reindex(new.reasons.index)
    results = new.source.beside(_with_decisions(cases, p, threshold).assign(reason=new.reasons))
    grid = new.source.reading.grid
    if isinstance(grid, Frame):
        return results.set_axis(grid.labels[results.index - 1])
    return results.rename_axis("row")


def _probabilities(cases: Cases, fits: Fits, rows: pd.DataFrame) -> np.ndarray:
    return sigmoid(fits.predictor.logits(cases.encoder.encode(rows))) if len(rows) else np.empty(0)


def _with_decisions(cases: Cases, p: pd.Series, threshold: float) -> pd.DataFrame:
    no = cases.negatives[0] if len(cases.negatives) == 1 else f"not {cases.positive}"
    decided = (p.dropna() >= threshold).map({True: cases.positive, False: no})
    return pd.DataFrame({"probability": p, "prediction": decided}, p.index)
