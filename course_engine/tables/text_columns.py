"""Spot text that is not what it seems. `counts` is a column's `value_counts()`."""

import unicodedata
import warnings

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from ..messages import CourseWarning, listing
from .dates import DATE_OR_TIME

MAX_LEVELS = 500
FEW_DOSES = 5  # this many amounts, such as "10 mg", may well be meant as levels
QUANTITY = (  # $1,200 or 61 kg, but neither 1st nor the bands 18-24 and 65+
    r"[-+(]?(?:[a-z]{0,2}[$€£¥₹]|usd|eur|gbp)?\s?-?\d[\d.,'\s]*"
    r"(?!(?:st|nd|rd|th)\b)(?P<unit>[a-zµ°%$€£¥₹][a-z/²³.]*2?)?\)?"
)


def most_levels(cases: float) -> float:
    """With more different values than this, a column is taken for names or identifiers."""
    return min(MAX_LEVELS, max(5, 0.6 * cases))


def stray_words(counts: pd.Series) -> list[str] | None:
    """The non-numbers in a column that seems meant to be numeric; None if it seems to be text."""
    text = counts.index.astype(str)
    is_number = pd.notna(pd.to_numeric(text.str.replace(",", ""), errors="coerce"))
    words, share = list(text[~is_number]), counts[is_number].sum() / max(1, counts.sum())
    one_placeholder = len(words) == 1 and (share >= 0.5 or is_number.sum() >= 3)
    few_placeholders = len(words) <= 3 and is_number.sum() > 3 * len(words)
    return words if share >= 0.9 or one_placeholder or few_placeholders else None


def fold(word: str) -> str:
    return " ".join(unicodedata.normalize("NFC", word).split()).casefold()


def spelling_twins(counts: pd.Series) -> dict[str, str]:
    """Map each value to a commoner one that differs from it only in capitals or spaces."""
    usual: dict[str, str] = {}
    twins = {}
    for value in counts.sort_values(ascending=False, kind="stable").index:
        spelling = usual.setdefault(fold(value), value)
        if spelling != value:
            twins[value] = spelling
    return twins


def refuse_doubtful_text(counts: pd.Series, what: str) -> None:
    """Text is taken as categories only if it is not numbers in disguise, nor spelt two ways."""
    remedy = 'If they really are categories, say so with .astype("category").'
    if len(counts) > MAX_LEVELS:
        counts = counts.nlargest(MAX_LEVELS)
    words = stray_words(counts)
    if words is not None:
        found = f"mixed with the text {listing(words)}" if words else "stored as text"
        raise ValueError(f"{what} holds numbers {found}. Use pd.to_numeric on it. {remedy}")
    if infer_dtype(counts.index) != "string":
        raise ValueError(f"{what} holds {infer_dtype(counts.index)} values. Convert to numbers.")
    text = pd.Series(counts.index, dtype=object).str.strip().str.lower()
    example = listing(counts.index, most=2)
    if _mostly(text.map(DATE_OR_TIME.fullmatch).notna(), text, counts):
        raise ValueError(
            f"{what} holds dates or times as text: {example}. Read them with pd.to_datetime, then "
            f"take a number, such as the days since the first. {remedy}"
        )
    units = text.str.extract(QUANTITY)["unit"].nunique()
    if units <= 3 and units < len(text) - 1 and _mostly(text.str.fullmatch(QUANTITY), text, counts):
        message = (
            f"{what} holds numbers with a unit or symbol: {example}. Put them in one unit, "
            f"remove it with .str.replace, and use pd.to_numeric. {remedy}"
        )
        if len(text) > FEW_DOSES:
            raise ValueError(message)
        warnings.warn(message, CourseWarning, stacklevel=2)
    if twins := spelling_twins(counts):
        pair = listing(next(iter(twins.items())))
        raise ValueError(f"{what} spells one level two ways: {pair}. Choose one. {remedy}")


def _mostly(matches: pd.Series, text: pd.Series, counts: pd.Series) -> bool:
    """Whether three or more values match, and the rest are rare or are words for a gap."""
    share, others = np.average(matches, weights=counts), text[~matches]
    placeholders = len(others) <= 3 and not others.str.contains(r"\d").any()
    return bool(matches.sum() >= 3 and share >= (0.5 if placeholders else 0.9))
