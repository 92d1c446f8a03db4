"""A column that has been read, and the different cells of one that is being read."""

import datetime
import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..messages import listing
from .doubts import Doubt, Options

TEXT = pd.Series(["text"]).dtype  # which differs between versions of pandas
UNSEEN = re.compile("_x000[9AD]_|[\u200b\u2060\ufeff]")  # a workbook's line break; no width at all


@dataclass
class Column:
    """Values, indexed by the rows' numbers. `notes` say what was changed in reading them."""

    values: pd.Series
    unit: str = ""
    doubt: Doubt | None = None
    notes: list[str] = field(default_factory=list)
    dayfirst: bool | None = None  # of dates, if their cells showed it

    @property
    def is_text(self) -> bool:
        return self.values.dtype.kind == "O" and self.values.dtype != "category"


def as_frame(columns: dict[str, Column]) -> pd.DataFrame:
    return pd.DataFrame({name: column.values for name, column in columns.items()}, copy=False)


def as_written(cell: Any) -> str:
    """A cell as text: a whole number without its .0, and a date without its midnight."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return str(int(cell))
    return str(cell).removesuffix(" 00:00:00") if isinstance(cell, datetime.date) else str(cell)


def tidy(cell: Any) -> str:
    """A cell or a name as text, without the differences that nobody can see."""
    text = as_written(cell)
    if not text.isascii() or "_x" in text:
        text = unicodedata.normalize("NFC", UNSEEN.sub("", text))
    return text.strip()


def sample(column: pd.Series) -> pd.Series:
    """Up to 200 cells, from all the way down."""
    return column.iloc[:: len(column) // 200 + 1]


def whereabouts(found: pd.Series) -> str:
    """Where these cells are. `found` is true or false for every row."""
    count, first = int(found.sum()), found.idxmax()
    return f"row {first}" + (f" and {count - 1:,} more of the {len(found):,}" if count > 1 else "")


class Distinct:
    """A column's different cells, so that each is examined once, however often it occurs.

    `cells` and `words` hold those that have a value, as they came and as text.
    """

    def __init__(self, column: pd.Series, absent: list[str]) -> None:
        self.column, self.name = column, column.name
        self.codes, found = pd.factorize(column)
        cells = pd.Series(found.tolist(), dtype=object)
        self.written = pd.Series([tidy(cell) for cell in cells.tolist()], dtype=object)
        has_value = ~self.written.isin(absent)
        self.cells, self.words = cells[has_value], self.written[has_value]

    def all_are(self, kind: type) -> bool:
        return len(self.cells) > 0 and all(isinstance(cell, kind) for cell in self.cells)

    def spread(self, values: pd.Series) -> pd.Series:
        """The whole column, given a value for each of `words`."""
        places = np.full(len(self.written) + 1, -1)  # the last is for the code -1, which is a gap
        places[values.index] = np.arange(len(values))
        array = values.to_numpy() if isinstance(values.dtype, np.dtype) else values.array
        taken = pd.api.extensions.take(array, places[self.codes], allow_fill=True)
        dtype = object if values.dtype == object else None
        return pd.Series(taken, self.column.index, name=self.name, dtype=dtype)

    @cached_property
    def text(self) -> pd.Series:
        return self.spread(self.words.astype(TEXT))

    def doubt(self, words: list[str], trouble: str, answers: dict[str, Options]) -> Doubt:
        """A question about the cells that hold these words."""
        found = self.text.isin(words)
        shown = listing([word[:40] for word in words], 3)
        about = f"Column {self.name!r} has {shown} in {whereabouts(found)}, {trouble}."
        return Doubt(about, answers, widespread=found.mean() > 0.5)

    def as_gaps(self, words: list[str]) -> dict[str, Options]:
        """The answer that does without these words, unless there are too many to list."""
        answer = {"if that means no value": {"missing": {self.name: words}}}
        return answer if len(words) <= 20 else {}

    def as_typed(self) -> dict[str, Options]:
        return {"if the cells are labels, to be kept as typed": {"text": [self.name]}}
