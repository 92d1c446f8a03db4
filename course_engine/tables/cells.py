"""Decide what the cells of a column mean: numbers, dates, true and false, words, or no value."""

import datetime
from dataclasses import replace
from numbers import Real

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from .amounts import MEASUREMENT, SIZES, looks_numeric, mostly_numeric, split_symbol, split_unit
from .column import Column, Distinct, sample, tidy
from .dates import ORDERS, mostly_dates, read_dates
from .doubts import Doubt
from .number_columns import AsNumbers
from .rules import UNSURE, Rules
from .text_columns import fold
from .words import read_words

MAX_CHARACTERS = 131_072  # in one cell
TRUTH = {"true": True, "false": False}


def read_column(cells: pd.Series, rules: Rules) -> Column:
    """Give a column the first type that fits it. One that is in doubt keeps its cells."""
    name = cells.name
    if rules.names("text", name):
        coded = mostly_numeric(sample(cells[~cells.isin(UNSURE)].dropna()).tolist())
        text = Distinct(cells, rules.absent(name, sparing=[] if coded else UNSURE)).text
        return Column(text.astype("category"))
    if cells.dtype == "category":
        kinds = {isinstance(level, Real) for level in cells.cat.categories}
        cells = cells.astype(object) if len(kinds) > 1 else cells  # ages and "refused", from Stata
    if not Column(cells).is_text:
        return Column(without_codes(cells, rules))
    if rules.dayfirst is None and not rules.units and _free_text(cells):
        text = cells.str.strip()
        return Column(text.mask(text.isin(rules.absent(name))), doubt=_too_long(text))

    distinct = Distinct(cells, rules.absent(name))
    column = _first_type(distinct, rules)
    if column.doubt and not column.is_text:
        return Column(distinct.spread(distinct.cells), doubt=column.doubt)
    return replace(column, values=without_codes(column.values, rules))


def _first_type(distinct: Distinct, rules: Rules) -> Column:
    words = distinct.words
    if max(map(len, words.tolist()), default=0) > MAX_CHARACTERS:
        return Column(distinct.text, doubt=_too_long(distinct.text))
    if distinct.all_are(datetime.timedelta):
        return Column(distinct.spread(pd.to_timedelta(distinct.cells)))
    if 0 < len(words) < 10 and words.str.lower().isin(TRUTH).all():
        return Column(_as_truth(distinct))
    if distinct.all_are(datetime.date) or (rules.dayfirst is not None and mostly_dates(words)):
        return read_dates(distinct, rules)
    if unit := rules.cells("units", distinct.name):
        return AsNumbers(distinct, rules, split_unit).column(unit[0])
    numbers = AsNumbers(distinct, rules)
    return numbers.column() if numbers.are_meant() else read_words(distinct, rules)


def as_quantity(column: Column, rules: Rules) -> Column:
    """Text that is dates, or measurements such as 61 kg, as those. Anything else stays."""
    if not column.is_text:
        return column
    distinct = Distinct(column.values, [""])
    if mostly_dates(column.values):
        column = read_dates(distinct, rules)
    elif _are_measurements(distinct.words.tolist()):
        figures = distinct.words.map(lambda word: split_unit(word)[0]).to_frame()
        column = AsNumbers(distinct, rules.with_decimal_of(figures), split_unit).column()
    return replace(column, values=without_codes(column.values, rules))


def _are_measurements(words: list[str]) -> bool:
    """A few codes, such as 3G and 4G, or 2 beds and 1 bath, are levels."""
    units = [found[2].rstrip("s") for word in words if (found := MEASUREMENT.fullmatch(word))]
    if len(units) <= 0.8 * len(words):
        return False
    kinds = set(units)
    spaced = all(" " in word for word in words)
    known = {unit.lower() if spaced or len(unit) > 1 else unit for unit in kinds}
    if len(kinds) > 1 and any(known <= set(sizes) for sizes in SIZES):
        return True
    return len(words) > 12 or (len(set(map(fold, kinds))) == 1 and (spaced or len(words) >= 8))


def read_like(cells: pd.Series, fitted: Column, rules: Rules) -> tuple[pd.Series, pd.Series]:
    """New cells, read as an earlier column was, and whether each could not be read so."""
    kind, name = fitted.values.dtype.kind, cells.name
    if kind == cells.dtype.kind != "O" or (kind in "iuf" and cells.dtype.kind in "biuf"):
        return without_codes(cells, rules), pd.Series(False, cells.index)
    levels = fitted.values.dropna().unique().tolist() if kind == "O" else []
    distinct = Distinct(cells, rules.absent(name, sparing=[tidy(each) for each in levels]))
    if kind in "iuf":
        split = split_symbol if split_symbol(f"1{fitted.unit}")[1] == fitted.unit else split_unit
        figures = distinct.words.map(lambda word: split(word)[0]).to_frame()
        values = (
            AsNumbers(distinct, rules.with_decimal_of(figures), split).column(fitted.unit).values
        )
    elif kind == "M":
        values = _dates_like(distinct, fitted, rules)
    elif kind == "m":
        values = distinct.spread(pd.to_timedelta(distinct.words, errors="coerce"))
    elif kind == "b":
        values = _as_truth(distinct)
    else:
        spellings = {tidy(level): level for level in levels}
        folded = {} if rules.names("text", name) else {fold(w): spellings[w] for w in spellings}
        known = [spellings.get(word, folded.get(fold(word), word)) for word in distinct.words]
        values = distinct.spread(pd.Series(known, distinct.words.index, dtype=object))
    return without_codes(values, rules), values.isna() & distinct.text.notna()


def _dates_like(distinct: Distinct, fitted: Column, rules: Rules) -> pd.Series:
    own = read_dates(distinct, rules)
    if rules.dayfirst is not None or fitted.dayfirst in (None, own.dayfirst):
        return own.values
    if own.dayfirst is not None:
        about = (
            f"Column {distinct.name!r} has the day and the month the other way round from before."
        )
        raise Doubt(about, ORDERS)
    return read_dates(distinct, replace(rules, dayfirst=fitted.dayfirst)).values


def without_codes(values: pd.Series, rules: Rules) -> pd.Series:
    """A code for missing, such as -999, may be stored as a number, or written as -999.0."""
    codes = pd.Series(rules.cells("missing", values.name), dtype=object)
    if codes.empty:
        return values
    if values.dtype == "category":
        return values.cat.remove_categories(
            [c for c in values.cat.categories if tidy(c) in {*codes}]
        )
    if values.dtype.kind == "M":
        days = np.datetime_as_string(values.to_numpy("datetime64[s]"), "D")
        return values.mask(np.isin(days, codes.tolist()))
    if values.dtype.kind in "iuf":
        return values.mask(values.isin(pd.to_numeric(codes, errors="coerce").dropna()))
    return values


def _as_truth(distinct: Distinct) -> pd.Series:
    truth = distinct.words.str.lower().map(TRUTH | {"1": True, "0": False})
    values = distinct.spread(truth.astype("boolean"))
    return values if values.hasnans else values.astype(bool)


def _free_text(cells: pd.Series) -> bool:
    """Names, notes or ids, with too many different cells for any to be numbers or levels."""
    some = set(sample(cells).tolist())
    varied = len(cells) > 2000 and len(some) > 170 and infer_dtype(cells) == "string"
    return varied and sum(looks_numeric(str(cell).strip()) for cell in some) < 50


def _too_long(text: pd.Series) -> Doubt | None:
    lengths = text.str.len()
    if not lengths.max() > MAX_CHARACTERS:
        return None
    return Doubt(
        f"Column {text.name!r} has a cell of over {MAX_CHARACTERS:,} characters in row "
        f"{lengths.idxmax()}.",
        {"if it is meant to be so long": {"text": [text.name]}},
    )
