"""The options that say how to read a cell, and the cells that mean "no value"."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from .amounts import find_decimal

MISSING = ["", "?", "NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>"]
UNCALCULATED = "#UNCALCULATED"  # stands for a workbook's formula that has no stored value
ERRORS = {UNCALCULATED, "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!"}


@dataclass(frozen=True)
class Rules:
    """The options of `read_table` that concern cells."""

    decimal: str | None = None
    thousands: str | None = None
    missing: list[Any] = field(default_factory=list)
    text: list[str] = field(default_factory=list)
    dayfirst: bool | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ",") or (self.decimal or "none") == self.thousands:
            raise ValueError('decimal must be "." or ",", and differ from thousands.')
        if self.thousands and not re.fullmatch(r"[^\d+-]", str(self.thousands)):
            raise ValueError(f'thousands must be one mark, such as ","; got {self.thousands!r}.')
        if self.dayfirst not in (None, True, False):
            raise ValueError(f"dayfirst must be True or False; got {self.dayfirst!r}.")

    def with_decimal_of(self, table: pd.DataFrame) -> "Rules":
        """These rules, with the decimal mark that the table's text shows if none is settled."""
        implied = {",": ".", ".": ","}.get(self.thousands or "")
        written = [c for name, c in table.items() if c.dtype.kind == "O" and name not in self.text]
        samples = (
            [c for c in sample(each.dropna()).tolist() if c not in MISSING] for each in written
        )
        return replace(self, decimal=self.decimal or implied or find_decimal(samples))

    def or_keep(self, name: str) -> str:
        """The last resort for a column in doubt, to end a sentence of advice."""
        return f"or pass text={[*self.text, name]} to keep the column as categories."


def sample(column: pd.Series) -> pd.Series:
    """Up to 200 cells, from all the way down."""
    return column.iloc[:: len(column) // 200 + 1]


def as_list(values: Any) -> list[Any]:
    """An option that takes several values also takes one."""
    if isinstance(values, Iterable) and not isinstance(values, str):
        return list(values)
    return [] if values is None else [values]
