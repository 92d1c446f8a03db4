"""The table to be analysed: read, and then prepared by its owner's own function."""

import inspect
import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

import pandas as pd

from ..messages import listing
from .cells import read_column
from .column import TEXT, Column, as_frame, as_written, tidy
from .doubts import Doubt, Options, combined, questions
from .grid import Frame
from .reading import Data, Reading, read_table
from .rules import MISSING
from .saving import write_table

READ_OPTIONS = list(inspect.signature(read_table).parameters)[1:]

Prepare = Callable[[pd.DataFrame], pd.DataFrame]


class Source:
    """`table` has a type for every column that could be given one. No column stops the reading.

    `options` are those of `read_table`. `prepare(table)` may drop rows and recode columns.
    """

    def __init__(self, data: Data, options: Options, prepare: Prepare | None = None) -> None:
        if not isinstance(options, dict) or options.keys() - set(READ_OPTIONS):
            raise ValueError(
                f"read_options must be a dict, with keys from {listing(READ_OPTIONS, 30)}."
            )
        self.name, self.stem = name_of(data), "table"
        if isinstance(data, str | os.PathLike):
            self.stem = Path(data).stem
        self.options, self.prepare, self.reading = options, prepare, Reading(data, options)
        self.rules, self.columns = self.reading.rules, self.reading.columns
        self.table = as_frame(self.columns)
        self.all_rows = self.table.index
        if prepare is not None:
            table = self.prepared(self.before_preparing())
            self.columns = {name: self._read_again(values) for name, values in table.items()}
            self.table = as_frame(self.columns)

    def before_preparing(self) -> pd.DataFrame:
        """The table as `prepare` gets it. Text is plain text there, so it can take new levels."""
        table = as_frame(self.reading.columns)
        return table.astype({name: TEXT for name in table if self.rules.names("text", name)})

    def prepared(self, given: pd.DataFrame) -> pd.DataFrame:
        table = self.prepare(given.copy()) if callable(self.prepare) else None
        if not isinstance(table, pd.DataFrame) or table.empty or table.columns.has_duplicates:
            raise ValueError("prepare must return the table, with some rows and no name twice.")
        if table.index.has_duplicates or not table.index.isin(given.index).all():
            raise ValueError(
                "prepare changed the index, which ties each prediction to its row. "
                "Leave out reset_index and set_index, and use join in place of merge."
            )
        return table.rename(columns=str).sort_index()

    def _read_again(self, values: pd.Series) -> Column:
        """A prepared column. Gaps were found before, so an N/A that is here now was put here."""
        old = self.reading.columns.get(values.name)
        if old and old.doubt:
            same = not old.is_text and values.equals(old.values[values.index])
            return replace(old, values=values) if same else read_column(values, self.rules)
        new = read_column(values, replace(self.rules, keep=combined(self.rules.keep, MISSING[1:])))
        known = old.values[values.index].dropna() if old else values[:0]
        if old and known.tolist() == values[known.index].tolist():  # at most, its gaps were filled
            return replace(new, unit=old.unit, notes=old.notes, dayfirst=old.dayfirst)
        return new

    def find(self, name: object) -> str:
        """The name that the table has for this column."""
        for matches in (str(name).__eq__, lambda known: tidy(known) == tidy(name)):
            if found := next(filter(matches, self.columns), None):
                return found
        if twins := [known for known in self.columns if known.startswith(f"{name} (column ")]:
            raise ValueError(f"Several columns are called {name!r}. Name one: {listing(twins)}.")
        lowered = {known.lower(): known for known in self.columns}
        advice = f"Choose from {listing(self.columns, 40)}."
        if near := get_close_matches(str(name).lower(), lowered, 1):
            advice = f"Did you mean {lowered[near[0]]!r}?"
        raise ValueError(f"There is no column {name!r}. {advice}")

    def column(self, name: str) -> Column:
        """The column of this name. Raise its doubt if it has one."""
        if doubt := self.columns[name].doubt:
            raise doubt
        return self.columns[name]

    def beside(self, results: pd.DataFrame, own: pd.DataFrame | None = None) -> pd.DataFrame:
        """`results`, and then the table's cells. A result's name is marked if they have it too."""
        own = self.reading.grid.as_they_came if own is None else own
        marked = {name: f"{name} (report)" for name in results if name in own}
        return pd.concat([results.rename(columns=marked), own], axis=1)

    def save_beside(self, results: pd.DataFrame, path: Path, numeric: Collection[str]) -> Path:
        """Save `results`, one for each of `all_rows`, with the table's cells, in its style."""
        grid, separator = self.reading.grid, None
        own, ours = grid.as_they_came, results.round(6).reset_index().set_axis(results.index)
        if isinstance(grid, Frame):
            if not grid.labels.equals(pd.RangeIndex(len(grid.labels))):
                labelled = own.set_axis(grid.labels[own.index - 1])
                own = labelled.reset_index(allow_duplicates=True).set_axis(own.index)
        elif path.suffix.lower() != ".xlsx":
            own = own.map(as_written, na_action="ignore")
            if grid.separator == ";" and path.suffix.lower() == ".csv":
                separator = ";"
                for name in ours.select_dtypes(float) if self.rules.decimal == "," else ():
                    figures = ours[name].map("{:.6f}".format, na_action="ignore")
                    ours[name] = figures.str.replace(".", ",")
        elif grid.separator:  # a workbook's own cells have their types already
            own = own.apply(lambda cells: self._for_a_workbook(cells, cells.name in numeric))
        return write_table(self.beside(ours, own).reset_index(drop=True), path, separator=separator)

    def _for_a_workbook(self, cells: pd.Series, fitted: bool) -> pd.Series:
        """A whole column is stored as numbers or as text, and an id such as 1.10 is not altered."""
        column = self.reading.columns[cells.name]
        if column.values.dtype.kind not in "iuf" or column.unit:
            return cells
        given = column.values.dropna()
        if fitted or given.map(as_written).equals(cells[given.index].str.strip().map(str)):
            return column.values.astype(object).where(column.values.notna(), cells)
        return cells


def name_of(data: Data) -> str:
    return Path(data).name if isinstance(data, str | os.PathLike) else "your table"


def refusal(problems: Sequence[ValueError], data_name: str, options: Options) -> ValueError:
    """The error for a `Source`'s user, who gives the options of `read_table` in `read_options`."""

    def moved(problem: ValueError) -> ValueError:
        if not isinstance(problem, Doubt):
            return problem
        answers = {
            meaning: {"read_options": option} if option.keys() <= set(READ_OPTIONS) else option
            for meaning, option in problem.answers.items()
        }
        return Doubt(str(problem), answers)

    return questions([moved(each) for each in problems], data_name, {"read_options": options})
