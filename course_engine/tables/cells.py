"""Decide what the cells of a column mean: numbers, true and false, text, or no value."""

import datetime
import re
import warnings
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from ..messages import CourseWarning, listing
from .amounts import GROUPED, NUMBER, find_decimal, looks_numeric, plain_numbers, split_symbol
from .dates import mostly_dates, read_dates
from .text_columns import spelling_twins, stray_words

__all__ = ["GROUPED", "MISSING", "NUMBER", "NUMBER_WITH_UNIT", "interpret"]

MISSING = ["", "?", "NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>"]
NUMBER_WITH_UNIT = r"([-+]?[\d.,]*\d) ?([^\W\d][^\s\d]*)"  # 61 kg
UNCALCULATED = "#UNCALCULATED"  # stands for a workbook's formula that has no stored value
ERRORS = {UNCALCULATED, "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!"}
MAX_CHARACTERS = 131_072  # in one cell
TEXT = pd.Series(["text"]).dtype  # which differs between versions of pandas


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
            [c for c in _sample(each.dropna()).tolist() if c not in MISSING] for each in written
        )
        return replace(self, decimal=self.decimal or implied or find_decimal(samples))


@dataclass
class Column:
    """A column's values. If it has a `problem`, they are its cells, as yet without a type."""

    values: pd.Series
    unit: str = ""
    problem: str = ""
    cautions: list[str] = field(default_factory=list)


def interpret(
    table: pd.DataFrame,
    decimal: str | None,
    thousands: str | None,
    missing: list[str],
    text: list[str],
) -> pd.DataFrame:
    """Give each column its type. The index of `table` holds row numbers, for the messages."""
    rules = Rules(decimal, thousands, missing, text).with_decimal_of(table)
    return settled({name: read_column(cells, rules) for name, cells in table.items()})


def settled(columns: dict[str, Column]) -> pd.DataFrame:
    """The table, with a warning for each caution, or one error that lists every problem."""
    if problems := [column.problem for column in columns.values() if column.problem]:
        raise ValueError("\n".join(problems))
    for column in columns.values():
        for caution in column.cautions:
            warnings.warn(caution, CourseWarning, stacklevel=3)
    return pd.DataFrame({name: c.values for name, c in columns.items()}).reset_index(drop=True)


def as_written(cell: Any) -> str:
    """A cell as text: a whole number without its .0, and a date without its midnight."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return str(int(cell))
    return str(cell).removesuffix(" 00:00:00") if isinstance(cell, datetime.date) else str(cell)


def read_column(cells: pd.Series, rules: Rules) -> Column:
    """Type one column. Each different cell is examined once, however often it occurs."""
    is_text = cells.name in rules.text
    if not is_text and (cells.dtype.kind != "O" or cells.dtype == "category"):
        return Column(_without_codes(cells, rules))
    absent = [*([""] if is_text else MISSING), *map(as_written, rules.missing)]
    if not is_text and rules.dayfirst is None and _free_text(cells):
        text = cells.str.strip()
        return Column(text.mask(text.isin(absent)), problem=_too_long(text, rules))
    codes, found = pd.factorize(cells)
    found = found.tolist()
    words = pd.Series([as_written(cell).strip() for cell in found], dtype=object)
    has_na = not is_text and "NA" not in rules.missing and bool((words == "NA").any())
    words = words[~words.isin(absent)]

    def spread(values: pd.Series) -> pd.Series:
        places = np.full(len(found) + 1, -1)  # the last is for the code -1, which is a gap
        places[values.index] = np.arange(len(values))
        array = values.to_numpy() if isinstance(values.dtype, np.dtype) else values.array
        taken = pd.api.extensions.take(array, places[codes], allow_fill=True)
        return pd.Series(
            taken, cells.index, name=cells.name, dtype=object if values.dtype == object else None
        )

    if is_text:
        return Column(spread(words.astype(TEXT)).astype("category"))
    for kind, convert in [(datetime.date, pd.to_datetime), (datetime.timedelta, pd.to_timedelta)]:
        if len(words) and all(isinstance(found[i], kind) for i in words.index):
            return Column(spread(convert(pd.Series(found, dtype=object)[words.index])))
    if 0 < len(words) < 10 and words.str.lower().isin(["true", "false"]).all():
        truth = spread((words.str.lower() == "true").astype("boolean"))
        return Column(truth if truth.hasnans else truth.astype(bool))
    try:
        text = spread(words.astype(TEXT))
        if max(map(len, words.tolist()), default=0) > MAX_CHARACTERS:
            raise ValueError(_too_long(text, rules))
        stored = {i: found[i] for i in words.index if _is_number(found[i])}
        if amounts := _amounts(words, stored, text, rules):
            return Column(_without_codes(spread(amounts[0]), rules), unit=amounts[1])
        if rules.dayfirst is not None and mostly_dates(text):
            return Column(read_dates(text, rules.dayfirst))
    except ValueError as error:
        return Column(spread(pd.Series(found, dtype=object)[words.index]), problem=str(error))
    return _categories(text, words, has_na)


def _is_number(cell: Any) -> bool:
    return isinstance(cell, float) or (type(cell) is int and abs(cell) < 2**63)


def _sample(column: pd.Series) -> pd.Series:
    return column.iloc[:: len(column) // 200 + 1]


def _free_text(cells: pd.Series) -> bool:
    """Names, notes or ids, with too many different cells for any to be numbers or levels."""
    sample = set(_sample(cells).tolist())
    varied = len(cells) > 2000 and len(sample) > 170 and infer_dtype(cells) == "string"
    return varied and sum(looks_numeric(str(cell).strip()) for cell in sample) < 50


def _too_long(text: pd.Series, rules: Rules) -> str:
    lengths = text.str.len()
    if lengths.max() <= MAX_CHARACTERS:
        return ""
    return (
        f"Column {text.name!r} has a cell of over {MAX_CHARACTERS:,} characters in row "
        f"{lengths.idxmax()}. Shorten it, {_or_keep(text, rules)}"
    )


def _without_codes(values: pd.Series, rules: Rules) -> pd.Series:
    """A code for missing, such as -999, may be stored as a number, or written as -999.0."""
    if values.dtype.kind not in "iuf" or not rules.missing:
        return values
    codes = pd.to_numeric(pd.Series(rules.missing, dtype=object), errors="coerce").dropna()
    return values.mask(values.isin(codes))


def _or_keep(text: pd.Series, rules: Rules) -> str:
    return f"or pass text={[*rules.text, text.name]} to keep the column as categories."


def _amounts(
    words: pd.Series, stored: dict[int, float], text: pd.Series, rules: Rules
) -> tuple[pd.Series, str] | None:
    """The words as numbers, and their unit; None for text; an error for numbers gone wrong.

    `stored` holds those that a workbook keeps as numbers, whatever the decimal mark.
    """
    written = words.drop(list(stored))
    figures, symbols = zip(*map(split_symbol, written)) if len(written) else ((), ())
    units = set(symbols) - {""}
    plain = plain_numbers(list(figures), units, rules.decimal, rules.thousands)
    numbers = pd.Series(plain, index=written.index, dtype=object)
    rest = written[numbers.isna()].drop_duplicates().tolist()

    def where(word: str) -> str:
        return f"Column {text.name!r} has {word!r} in row {(text == word).idxmax()}"

    if not rest:
        whole = len(numbers) > 0 and all(str(n).lstrip("+-").isdecimal() for n in plain)
        if whole and any(abs(float(str(n))) >= 2**63 for n in plain):
            return None  # too long to be anything but ids
        values = numbers.astype("int64" if whole else float)
        bare = [word for word, s, v in zip(written, symbols, values) if v and not s]
        if len(units) > 1 or (units == {"%"} and bare):
            first = written.iloc[symbols.index(min(units))]
            other = written.iloc[symbols.index(max(units))] if len(units) > 1 else bare[0]
            raise ValueError(
                f"{where(other)}, but also {first!r}. Put them in one unit, {_or_keep(text, rules)}"
            )
        values = values / 100 if units == {"%"} else values
        if stored:
            values = pd.concat([part for part in (values, pd.Series(stored)) if len(part)])
        return values, "".join(units)
    if all(
        re.fullmatch(r"[-+]?\d*(?:[.,]\d+|(?:[.,]\d{3})+[.,]\d+)", split_symbol(w)[0]) for w in rest
    ):
        mark = "," if "," in rest[0] else "."
        options = [f'thousands="{mark}"'] * bool(re.search(rf"[{mark}]\d{{3}}(?!\d)", rest[0]))
        options += [f'decimal="{mark}"'] * (rules.decimal is None)
        advice = f"Say what the mark means, with {' or '.join(options)}" if options else ""
        raise ValueError(
            f"{where(rest[0])}, which is ambiguous. "
            f"{advice or 'Write every number with the same decimal mark'}, {_or_keep(text, rules)}"
        )
    if UNCALCULATED in rest:
        raise ValueError(
            f"Column {text.name!r} has a formula with no stored value in row "
            f"{(text == UNCALCULATED).idxmax()}. Open the workbook in a spreadsheet program and "
            f"save it, or pass missing={[*rules.missing, UNCALCULATED]} to do without those cells."
        )
    if len(rest) == len(words) and not set(rest) <= ERRORS:
        return None
    counts = text.value_counts()
    is_rest = counts.index.isin(rest)
    # Every number gets a plain stand-in, so that $5 counts as one.
    standing = counts.set_axis(np.where(is_rest, "_", np.arange(len(counts)).astype(str)))
    mixed_ids = counts.max() == 1 and all(re.fullmatch(r"[A-Za-z]+[-_]?\d+", w) for w in rest)
    if set(rest) <= ERRORS or (stray_words(standing) and not mixed_ids):
        raise ValueError(
            f"{where(rest[0])}, among numbers. Mend the cell, pass "
            f"missing={[*rules.missing, *rest[:20]]} if it means no value, {_or_keep(text, rules)}"
        )
    return None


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
