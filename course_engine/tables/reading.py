"""Read a learner's own table, in stages: the file, its header, its cells, its columns, its rows."""

import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any, TypeAlias

import pandas as pd

from ..files import as_path
from ..messages import CourseWarning, listing
from .cells import read_column
from .column import as_frame
from .doubts import Doubt, Options, questions
from .grid import Frame, Grid, Layout, open_table
from .rules import Rules
from .totals import summary_rows

Data: TypeAlias = str | os.PathLike[str] | pd.DataFrame


def read_table(
    path: str | os.PathLike[str],
    *,
    encoding: str = "utf-8",
    separator: str | None = None,
    decimal: str | None = None,
    thousands: str | None = None,
    header_row: int | None = None,
    sheet: str | None = None,
    missing: Sequence[Any] | Mapping[str, Any] = (),
    text: Sequence[str] = (),
    header: bool = True,
    skip_rows: Sequence[int] = (),
    quotes: bool | None = None,
    dayfirst: bool | None = None,
    keep: Sequence[Any] | Mapping[str, Any] = (),
    keep_rows: Sequence[int] = (),
    hidden_rows: bool | None = None,
    row_names: bool | None = None,
    ignore_case: Sequence[str] = (),
    latest_year: int | None = None,
    units: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV, xlsx or Stata file as people save them, or ask what it means.

    Each question comes with the options that answer it, so there is no need to learn them.

    Parameters
    ----------
    path : str or path
        The file. Its rows count from 1, as a spreadsheet shows them.
    encoding : str, default "utf-8"
        A text file's encoding, such as "cp1252".
    separator : str, optional
        The character between fields. By default it is found.
    decimal, thousands : str, optional
        The marks in numbers, for a file that does not show what 1,234 means.
    header_row : int, optional
        The row that holds the names. By default it is found, under any title.
    sheet : str, optional
        Which sheet to read, if several hold data. 0 is the first.
    missing : list or dict
        Cells that mean "no value", besides the usual ones: in any column, or as {"age": [999]}.
    text : list of str
        Columns to keep as typed, as categories.
    header : bool, default True
        False if the file has no names.
    skip_rows : list of int
        Rows to leave out.
    quotes : bool, optional
        False reads " as an ordinary character. True lets a quoted cell hold what looks like rows.
    dayfirst : bool, optional
        Whether 03/04/2021 is in April. Without it, dates that are written as text stay text.
    keep : list or dict
        Cells that are real values, though they look like gaps, as in {"region": ["NA"]}.
    keep_rows : list of int
        Rows that are cases, though they look like totals.
    hidden_rows : bool, optional
        Whether to read a sheet's hidden rows.
    row_names : bool, optional
        Whether each row begins with a name that the header lacks, as R writes it.
    ignore_case : list of str
        Columns in which capitals make no difference.
    latest_year : int, optional
        The latest year that two digits can mean.
    units : dict, optional
        The unit to convert a column of measurements to, as in {"dose": "mg"}.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("fees.csv").write_text("plan;fee\\nbasic;9,50\\nfull;20,25\\ntrial;unknown\\n")
    >>> read_table("fees.csv", missing=["unknown"])
        plan    fee
    0  basic   9.50
    1   full  20.25
    2  trial    NaN
    """
    options = {name: value for name, value in locals().items() if name != "path"}
    file = as_path(path)
    try:
        reading = Reading(file, options)
    except Doubt as doubt:
        raise questions([doubt], file.name, options) from None
    reading.rules.require_columns(reading.columns)
    columns = reading.columns.values()
    if doubts := reading.doubts + [column.doubt for column in columns if column.doubt]:
        raise questions(doubts, file.name, options)
    for note in reading.notes + [note for column in columns for note in column.notes]:
        warnings.warn(note, CourseWarning, stacklevel=2)
    return as_frame(reading.columns).copy().reset_index(drop=True)


class Reading:
    """A table's `columns`, each with its own doubt if it has one, and `doubts` about its rows.

    A doubt that leaves no columns to read is raised. `notes` say which rows were left out.
    """

    def __init__(self, data: Data, options: Options) -> None:
        for_layout = {field.name for field in fields(Layout)}
        layout = Layout(**{key: options[key] for key in options.keys() & for_layout})
        self.rules = Rules(**{key: options[key] for key in options.keys() - for_layout})
        self.grid: Grid | Frame = open_table(data, layout, self.rules)
        self.doubts, self.notes = list(self.grid.doubts), []
        self._read_columns()

        kept = set(layout.keep_rows)
        found = summary_rows(as_frame(self.columns))
        certain, doubtful = ([row for row in rows if row not in kept] for rows in found)
        if certain:
            self.notes.append(f"Left out row {listing(certain)}, which holds totals or a note.")
            self.grid = self.grid.without(certain)
            self._read_columns()
        if doubtful:
            answers = {
                "to leave that out": "skip_rows",
                "if it is a case like the rest": "keep_rows",
            }
            about = (
                f"There may be a total of other rows, and not a case, in row {listing(doubtful)}."
            )
            self.doubts.append(Doubt(about, {why: {key: doubtful} for why, key in answers.items()}))

    def _read_columns(self) -> None:
        cells, self.rules = self.grid.parsed(self.rules)
        texts = (column for _, column in cells.items() if column.dtype.kind == "O")
        if any(column.isin(self.rules.unsure).any() for column in texts):
            self.rules = self.rules.with_gaps_of(self.grid.as_they_came)
        self.columns = {name: read_column(column, self.rules) for name, column in cells.items()}
        for name, units in self.grid.units(cells.index).items():
            if (column := self.columns.get(name)) and column.values.dtype.kind in "iuf":
                column.unit = units[0]
                if len(units) > 1:
                    about = f"Column {name!r} mixes the formats {listing(units)}. Use one unit."
                    column.doubt = Doubt(about, {"to keep its cells as labels": {"text": [name]}})
