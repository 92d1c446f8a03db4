"""Decide what the cells of a column mean: numbers, true and false, text, or no value."""

import datetime
import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from ..messages import listing
from .amounts import looks_numeric
from .dates import mostly_dates, read_dates
from .doubts import Doubt
from .number_columns import AsNumbers
from .rules import ERRORS, MISSING, Rules, sample
from .text_columns import spelling_twins

MAX_CHARACTERS = 131_072  # in one cell
TEXT = pd.Series(["text"]).dtype  # which differs between versions of pandas


@dataclass
class Column:
    """A column's values. If it has a `doubt`, they are its cells, as yet without a type."""

    values: pd.Series
    unit: str = ""
    doubt: Doubt | None = None
    cautions: list[str] = field(default_factory=list)


def as_frame(columns: dict[str, Column], copy: bool = True) -> pd.DataFrame:
    return pd.DataFrame({name: column.values for name, column in columns.items()}, copy=copy)


def as_written(cell: Any) -> str:
    """A cell as text: a whole number without its .0, and a date without its midnight."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return str(int(cell))
    return str(cell).removesuffix(" 00:00:00") if isinstance(cell, datetime.date) else str(cell)


class Distinct:
    """A column's different cells, so that each is examined once, however often it occurs.

    `cells` and `words` hold those that have a value, as they came and as text.
    """

    def __init__(self, column: pd.Series, absent: list[str]) -> None:
        self.column = column
        self.codes, found = pd.factorize(column)
        cells = pd.Series(found.tolist(), dtype=object)
        self.written = pd.Series([as_written(c).strip() for c in cells.tolist()], dtype=object)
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
        return pd.Series(taken, self.column.index, name=self.column.name, dtype=dtype)

    def text(self) -> pd.Series:
        return self.spread(self.words.astype(TEXT))

    def in_doubt(self, doubt: Doubt) -> Column:
        return Column(self.spread(self.cells), doubt=doubt)


def read_column(cells: pd.Series, rules: Rules) -> Column:
    """Give one column the first type that fits it. Its index holds row numbers, for messages."""
    codes = [as_written(code) for code in rules.missing]
    if cells.name in rules.text:
        return Column(Distinct(cells, ["", *codes]).text().astype("category"))
    if cells.dtype.kind != "O" or cells.dtype == "category":  # it has a type already
        return Column(_without_codes(cells, rules))
    if rules.dayfirst is None and _free_text(cells):
        text = cells.str.strip()
        doubt = _too_long(text, rules) if text.str.len().max() > MAX_CHARACTERS else None
        return Column(text.mask(text.isin(MISSING + codes)), doubt=doubt)

    distinct = Distinct(cells, MISSING + codes)
    if distinct.all_are(datetime.date):
        return Column(distinct.spread(pd.to_datetime(distinct.cells)))
    if distinct.all_are(datetime.timedelta):
        return Column(distinct.spread(pd.to_timedelta(distinct.cells)))
    if 0 < len(distinct.words) < 10 and distinct.words.str.lower().isin(["true", "false"]).all():
        truth = distinct.spread((distinct.words.str.lower() == "true").astype("boolean"))
        return Column(truth if truth.hasnans else truth.astype(bool))
    return _from_words(distinct, rules)


def _from_words(distinct: Distinct, rules: Rules) -> Column:
    """Numbers, or else dates, or else categories."""
    text = distinct.text()
    longest = max(map(len, distinct.words.tolist()), default=0)  # quicker than every row's length
    if longest > MAX_CHARACTERS:
        return distinct.in_doubt(_too_long(text, rules))
    numbers = AsNumbers(distinct.cells, distinct.words, text, rules)
    if doubt := numbers.doubt():
        return distinct.in_doubt(doubt)
    if numbers.fit:
        return Column(_without_codes(distinct.spread(numbers.values()), rules), numbers.unit)
    if rules.dayfirst is not None and mostly_dates(text):
        dates = read_dates(text, rules.dayfirst)
        return distinct.in_doubt(dates) if isinstance(dates, Doubt) else Column(dates)
    has_na = "NA" not in rules.missing and bool((distinct.written == "NA").any())
    return _categories(text, distinct.words, has_na)


def _free_text(cells: pd.Series) -> bool:
    """Names, notes or ids, with too many different cells for any to be numbers or levels."""
    some = set(sample(cells).tolist())
    varied = len(cells) > 2000 and len(some) > 170 and infer_dtype(cells) == "string"
    return varied and sum(looks_numeric(str(cell).strip()) for cell in some) < 50


def _too_long(text: pd.Series, rules: Rules) -> Doubt:
    return Doubt(
        f"Column {text.name!r} has a cell of over {MAX_CHARACTERS:,} characters in row "
        f"{text.str.len().idxmax()}. Shorten it, {rules.or_keep(text.name)}"
    )


def _without_codes(values: pd.Series, rules: Rules) -> pd.Series:
    """A code for missing, such as -999, may be stored as a number, or written as -999.0."""
    if values.dtype.kind not in "iuf" or not rules.missing:
        return values
    codes = pd.to_numeric(pd.Series(rules.missing, dtype=object), errors="coerce").dropna()
    return values.mask(values.isin(codes))


def _categories(text: pd.Series, words: pd.Series, has_na: bool) -> Column:
    """Merge Yes and yes, unless nearly all cells differ, and point out what may be misread."""
    name, cautions = text.name, []
    few = len(words) <= max(10, len(text) // 10)
    if few and words.str.casefold().nunique() < words.nunique():
        twins = spelling_twins(text.value_counts(sort=False))
        text = text.replace(twins)
        cautions.append(
            f"Column {name!r}: read {listing(twins)} as {listing(twins.values())}. "
            f"If capitals matter, pass text=[{name!r}]."
        )
    if has_na and _could_be_a_place(str(name), words):
        cautions.append(
            f"Column {name!r}: 'NA' is read as missing. If it is a value, such as North America, "
            f"pass text=[{name!r}]. If not, pass missing=['NA']."
        )
    if errors := words[words.isin(ERRORS)].tolist():
        cautions.append(
            f"Column {name!r} has the spreadsheet error {errors[0]!r} in row "
            f"{(text == errors[0]).idxmax()}. Mend the cell, or pass missing={errors}."
        )
    return Column(text, cautions=cautions)


def _could_be_a_place(name: str, words: pd.Series) -> bool:
    """Whether NA would be at home in this column, as it is beside EU and APAC."""
    codes = words.str.fullmatch("[A-Z]{2,5}") & ~words.isin(["YES", "NO", "MALE"])
    return codes.mean() > 0.5 or bool(re.search("region|country|continent|market", name.lower()))
