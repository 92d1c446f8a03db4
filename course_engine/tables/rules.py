"""The options that say how to read a cell, and the cells that mean "no value"."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import Any, Self

import pandas as pd

from ..messages import listing
from .amounts import find_decimal, mostly_numeric
from .column import sample, tidy
from .doubts import as_list

UNSURE = ["NA", "na", "null"]  # no value among numbers, but among words perhaps North America
MISSING = ["", "?", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "<NA>", *UNSURE]
UNCALCULATED = "#UNCALCULATED"  # stands for a workbook's formula that has no stored value
ERRORS = {UNCALCULATED, "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!"}


@dataclass(frozen=True)
class Rules:
    """The options of `read_table` that concern cells, and what the table itself has shown."""

    decimal: str | None = None
    thousands: str | None = None
    missing: Any = None
    keep: Any = None
    text: Any = None
    ignore_case: Any = None
    dayfirst: bool | None = None
    latest_year: int | None = None
    units: dict[str, str] | None = None
    unsure: list[str] = field(default_factory=UNSURE.copy)

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ",") or (self.decimal or "none") == self.thousands:
            raise ValueError('decimal must be "." or ",", and differ from thousands.')
        if self.thousands and not re.fullmatch(r"[^\d+-]", str(self.thousands)):
            raise ValueError(f'thousands must be one mark, such as ","; got {self.thousands!r}.')
        if self.dayfirst not in (None, True, False):
            raise ValueError(f"dayfirst must be True or False; got {self.dayfirst!r}.")
        year = 2000 if self.latest_year is None else self.latest_year
        if not (isinstance(year, Integral) and 1800 <= year <= 2200):
            raise ValueError(f"latest_year must be a year, such as 2025; got {year!r}.")
        if not isinstance(self.units or {}, Mapping):
            raise ValueError(f"units must be like {{'dose': 'mg'}}; got {self.units!r}.")

    def cells(self, option: str, name: object) -> list[str]:
        """What an option lists for this column: for every column, or in a dict under its name."""
        found = []
        for item in as_list(getattr(self, option)):
            if isinstance(item, Mapping):
                found += [c for key in item if tidy(key) == tidy(name) for c in as_list(item[key])]
            else:
                found.append(item)
        return [tidy(cell) for cell in found]

    def names(self, option: str, name: object) -> bool:
        """Whether an option that is a list of columns has this one."""
        return tidy(name) in map(tidy, as_list(getattr(self, option)))

    def absent(self, name: object, sparing: Collection[str] = ()) -> list[str]:
        """The cells that mean "no value" in this column."""
        kept = [*self.cells("keep", name), *sparing]
        return [word for word in MISSING if word not in kept] + self.cells("missing", name)

    def require_columns(self, columns: Collection[str]) -> None:
        """An option for a column that is not there would do nothing, in silence."""
        for option in ("text", "ignore_case", "missing", "keep", "units"):
            named = as_list(getattr(self, option))
            if option not in ("text", "ignore_case"):
                named = [key for item in named if isinstance(item, Mapping) for key in item]
            if unknown := [name for name in named if tidy(name) not in map(tidy, columns)]:
                raise ValueError(
                    f"{option} names {listing(unknown)}. The columns are {listing(columns, 30)}."
                )

    def with_decimal_of(self, table: pd.DataFrame) -> Self:
        """These rules, with the decimal mark that the table's text shows if none is settled."""
        implied = {",": ".", ".": ","}.get(self.thousands or "")
        samples = (
            self._some(cells)
            for name, cells in table.items()
            if cells.dtype.kind == "O" and not self.names("text", name)
        )
        return replace(self, decimal=self.decimal or implied or find_decimal(samples))

    def with_gaps_of(self, table: pd.DataFrame) -> Self:
        """These rules, sure of a word such as NA if the table's numbers use it for their gaps."""
        texts = (cells for _, cells in table.items() if cells.dtype.kind == "O")
        numbers = [cells for cells in texts if mostly_numeric(self._some(cells))]
        used = {tidy(cell) for cells in numbers for cell in cells[cells.isin(UNSURE)].unique()}
        return replace(self, unsure=[word for word in UNSURE if word not in used])

    def _some(self, cells: pd.Series) -> list[Any]:
        return sample(cells[~cells.isin(self.absent(cells.name))].dropna()).tolist()
