"""Spot text that is not what it seems. Both functions take a column's `value_counts()`."""

import pandas as pd


def stray_words(counts: pd.Series) -> list[str] | None:
    """The non-numbers in a column that seems meant to be numeric; None if it seems to be text."""
    text = counts.index.astype(str)
    is_number = pd.notna(pd.to_numeric(text.str.replace(",", ""), errors="coerce"))
    words, share = list(text[~is_number]), counts[is_number].sum() / max(1, counts.sum())
    one_placeholder = len(words) == 1 and (share >= 0.5 or is_number.sum() >= 3)
    few_placeholders = len(words) <= 3 and is_number.sum() > 3 * len(words)
    return words if share >= 0.9 or one_placeholder or few_placeholders else None


def spelling_twins(counts: pd.Series) -> dict[str, str]:
    """Map each value to a commoner one that differs from it only in capitals or outer spaces."""
    usual: dict[str, str] = {}
    twins = {}
    for value in counts.sort_values(ascending=False, kind="stable").index:
        spelling = usual.setdefault(value.strip().casefold(), value)
        if spelling != value:
            twins[value] = spelling
    return twins
