"""The table behind a report, from a file or a DataFrame, with its rows numbered."""

import inspect
import os
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import pandas as pd

from course_engine.messages import listing
from course_engine.tables.cells import Column, Rules, read_column
from course_engine.tables.reading import Reading, as_list, read_table

Prepare = Callable[[pd.DataFrame], pd.DataFrame]


class Source:
    """`table` has a type for every column that could be given one. No column stops the reading."""

    def __init__(
        self,
        data: str | os.PathLike[str] | pd.DataFrame,
        options: dict[str, Any],
        prepare: Prepare | None,
    ) -> None:
        known = list(inspect.signature(read_table).parameters)[1:]
        if not isinstance(options, dict) or options.keys() - set(known):
            raise ValueError(f"read_options must be a dict, with keys from {listing(known, 20)}.")
        options = options | {key: as_list(options.get(key)) for key in ("missing", "text")}
        self.rules = Rules(**{f.name: options.pop(f.name, None) for f in fields(Rules)})
        self.cautions: list[str] = []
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
        self.table = pd.DataFrame({name: column.values for name, column in self.columns.items()})
        self.all_rows = self.table.index
        if prepare is not None:
            self._prepare(prepare)

    def _prepare(self, prepare: Prepare) -> None:
        table = prepare(self.table.copy())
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
        self.table = pd.DataFrame({name: column.values for name, column in self.columns.items()})

    def as_it_came(self) -> pd.DataFrame:
        """The learner's own cells, under their row numbers."""
        if self.reading:
            return self.reading.as_they_came()
        if self.labels.equals(pd.RangeIndex(len(self.labels))):
            return self.given
        labelled = self.given.set_axis(self.labels).reset_index(allow_duplicates=True)
        return labelled.set_axis(self.all_rows)
