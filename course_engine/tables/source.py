"""The table to be analysed, from a file or a DataFrame, with its rows numbered."""

import inspect
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import pandas as pd

from ..messages import listing
from .cells import Column, as_frame, as_written, read_column
from .doubts import Caution, Doubt
from .reading import Reading, read_table
from .rules import Rules, as_list
from .saving import write_table

OPTIONS_GO = "(Options go in read_options: for text=['a'], write read_options = {'text': ['a']}.)"

Prepare = Callable[[pd.DataFrame], pd.DataFrame]


class Source:
    """`table` has a type for every column that could be given one. No column stops the reading.

    `read_options` are those of `read_table`. `prepare(table)` may drop rows and recode columns.
    """

    def __init__(
        self,
        data: str | os.PathLike[str] | pd.DataFrame,
        read_options: dict[str, Any],
        prepare: Prepare | None,
    ) -> None:
        known = list(inspect.signature(read_table).parameters)[1:]
        if not isinstance(read_options, dict) or read_options.keys() - set(known):
            raise ValueError(f"read_options must be a dict, with keys from {listing(known, 20)}.")
        lists = {key: as_list(read_options.get(key)) for key in ("missing", "text")}
        options: dict[str, Any] = read_options | lists
        self.rules = Rules(**{f.name: options.pop(f.name, None) for f in fields(Rules)})
        self.cautions: list[Caution] = []
        self.reading = None
        if isinstance(data, pd.DataFrame):
            self.name, self.stem = "your table", "table"
            self.given = data.rename(columns=str).set_axis(range(1, len(data) + 1))
            if data.empty or self.given.columns.has_duplicates:
                raise ValueError("The table needs some rows, and a different name for each column.")
            self.labels = data.index
            self.rules = self.rules.with_decimal_of(self.given)
            self.columns = {name: read_column(c, self.rules) for name, c in self.given.items()}
        elif isinstance(data, str | os.PathLike):
            self.name, self.stem = Path(data).name, Path(data).stem
            self.reading = Reading(data, self.rules, **options)
            self.rules, self.columns = self.reading.rules, self.reading.columns
            self.cautions = self.reading.cautions
        else:
            raise ValueError(f"Give a file's path or a DataFrame, not a {type(data).__name__}.")
        self.table = as_frame(self.columns)
        self.all_rows = self.table.index
        if prepare is not None:
            self._prepare(prepare)

    def _prepare(self, prepare: Prepare) -> None:
        table = prepare(self.table.copy()) if callable(prepare) else None
        if not isinstance(table, pd.DataFrame) or table.empty or table.columns.has_duplicates:
            raise ValueError("prepare must return the table, with some rows and no name twice.")
        if table.index.has_duplicates or not table.index.isin(self.all_rows).all():
            raise ValueError(
                "prepare changed the index, which ties each prediction to its row. "
                "Leave out reset_index and set_index, and use join in place of merge."
            )
        table = table.rename(columns=str).sort_index()
        before, self.columns = self.columns, {}
        for name, values in table.items():
            old = before.get(name, Column(values))
            new = self.columns[name] = read_column(values, self.rules)
            if old.values.loc[values.index].equals(values):
                new.unit, new.cautions = new.unit or old.unit, new.cautions or old.cautions
        self.table = as_frame(self.columns)

    def column(self, name: str) -> Column:
        """The column of this name. Raise its doubt if it has one."""
        if name not in self.columns:
            lowered = {known.lower(): known for known in self.columns}
            advice = f"Choose from {listing(self.columns, 40)}."
            if near := get_close_matches(name.lower(), lowered, 1):
                advice = f"Did you mean {lowered[near[0]]!r}?"
            raise ValueError(f"There is no column {name!r}. {advice}")
        if doubt := self.columns[name].doubt:
            raise doubt
        return self.columns[name]

    def refusal(self, problems: Sequence[ValueError]) -> ValueError:
        """One error for all these problems, and for any doubts about rows, which may cause them."""
        found = [*problems, *(each for each in self.cautions if isinstance(each, Doubt))]
        lines = [str(found[0])]
        if len(found) > 1:
            lines = [f"{len(found)} things to settle in {self.name}:", *(f"- {p}" for p in found)]
        return ValueError("\n".join(lines + where_options_go(found)))

    def save_beside(self, results: pd.DataFrame, path: Path, mark: str) -> Path:
        """Save `results`, a row for each of `all_rows`, with the table's cells, in its own style.

        Where the two share a column's name, the result's gets `mark` after it.
        """
        own, ours = self._as_it_came(), results.round(6).reset_index().set_axis(results.index)
        ours = ours.rename(columns={name: f"{name} {mark}" for name in ours if name in own})
        separator = None
        if self.reading and path.suffix.lower() == ".xlsx":
            own = own.map(_number_if_unchanged)
        elif self.reading:
            own = own.map(as_written, na_action="ignore")
            if self.reading.source.separator == ";" and path.suffix.lower() == ".csv":
                separator = ";"
                for name in ours.select_dtypes(float) if self.rules.decimal == "," else ():
                    figures = ours[name].map("{:.6f}".format, na_action="ignore")
                    ours[name] = figures.str.replace(".", ",")
        table = pd.concat([ours, own], axis=1).reset_index(drop=True)
        return write_table(table, path, separator=separator)

    def _as_it_came(self) -> pd.DataFrame:
        """The learner's own cells, under their row numbers."""
        if self.reading:
            return self.reading.as_they_came()
        if self.labels.equals(pd.RangeIndex(len(self.labels))):
            return self.given
        labelled = self.given.set_axis(self.labels).reset_index(allow_duplicates=True)
        return labelled.set_axis(self.all_rows)


def where_options_go(problems: Sequence[ValueError]) -> list[str]:
    """A doubt names an option of `read_table`. This line says how to give one to a `Source`."""
    return [OPTIONS_GO] if any(isinstance(problem, Doubt) for problem in problems) else []


def _number_if_unchanged(cell: Any) -> Any:
    """For a workbook: 12.5 may be stored as a number, but 007 or a long id would be altered."""
    if isinstance(cell, str) and re.fullmatch(r"-?(0|[1-9]\d{0,9})(\.\d{1,5})?", cell):
        return float(cell)
    return None if cell == "" else cell
