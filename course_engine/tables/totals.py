"""Notice rows that are not cases: sums of other rows, and a note under the table."""

import re

import numpy as np
import pandas as pd

from ..arrays import Array

TOTAL = re.compile(
    r"(?:grand |sub[- ]?)?totals?\b.*|.* (?:sub)?total|(?:all|overall|sum|summe|gesamt|totale):?",
    re.IGNORECASE,
)
SURE_LABEL = re.compile(r"sub[- ]?total\b.*|.* subtotal|(?:grand )?totals?:?", re.IGNORECASE)
AVERAGE = re.compile(r"(?:average|mean|avg):?", re.IGNORECASE)
MOST_WORDS = 5_000  # with more different cells than this, only a column's ends are searched


def summary_rows(table: pd.DataFrame) -> tuple[list[int], list[int]]:
    """Rows that certainly are not cases (a label and the sums agree), and rows that may not be."""
    texts = [column for _, column in table.items() if column.dtype.kind == "O"]
    numbers = [column for _, column in table.items() if column.dtype.kind in "iuf"]
    position = np.arange(len(table))
    ends = (position == 0) | (position >= len(table) - 3)
    certain, doubtful = np.zeros((2, len(table)), bool)
    for column in texts:
        words = column.unique() if column[:MOST_WORDS].nunique() < MOST_WORDS / 2 else column[ends]
        words = [word for word in words if isinstance(word, str)]
        if not (labels := [w for w in words if TOTAL.fullmatch(w) or AVERAGE.fullmatch(w)]):
            continue
        totals = column.isin(list(filter(TOTAL.fullmatch, labels))).to_numpy()
        means = column.isin(labels).to_numpy() & ~totals
        if means.sum() == 1 and _is_mean(numbers, means, ~means & ~totals):
            doubtful |= means
        if _are_sums(numbers, totals, labelled=True, among=~means):
            certain |= totals
            continue
        for label in filter(SURE_LABEL.fullmatch, labels):
            rows = column.isin([label]).to_numpy()
            if "sub" in label.lower() or (rows.sum() == 1 and ends[rows].all()):
                doubtful |= rows

    last = table.iloc[-1].dropna()
    apart = table.shape[1] > 2 and len(table) > 1 and table.index[-1] > table.index[-2] + 1
    if apart and len(last) == 1 and " " in str(last.iloc[0]):
        certain[-1] = True  # a note
    unlabelled = [column.isna().to_numpy() for column in texts[:1]]
    for rows in (position == len(table) - 1, position == 0, *unlabelled):
        if _are_sums(numbers, rows, labelled=False, among=~certain):
            doubtful |= rows
    return table.index[certain].tolist(), table.index[doubtful & ~certain].tolist()


def _are_sums(numbers: list[pd.Series], rows: Array, labelled: bool, among: Array) -> bool:
    """Whether, in some column, each of these rows adds up its neighbours, or the whole table."""
    places = np.flatnonzero(rows)
    if not 0 < len(places) <= len(rows) / 2:
        return False
    for column in numbers:
        x = column.to_numpy(float, na_value=np.nan)
        if not labelled and not np.abs(x[places]).max() >= np.nanmax(
            np.abs(x[:MOST_WORDS]), initial=0
        ):
            continue  # with no label to go by, a sum must at least be the largest number
        others = np.where(among & ~rows & np.isfinite(x), x, 0)
        between = np.add.reduceat(others, [0, *places])
        sums = [between[:-1], between[1:], np.full(len(places), between.sum())]
        agree = np.isclose(sums, x[places], rtol=1e-4, atol=0).any(axis=0).all()
        plain = labelled or (np.count_nonzero(others) > 3 and x[places].max() > others.max())
        if agree and plain and x[places].any() and np.count_nonzero(others) > 1:
            return True
    return False


def _is_mean(numbers: list[pd.Series], row: Array, others: Array) -> bool:
    means = [(x[others].mean(), x[row].iloc[0]) for x in numbers if x[others].nunique() > 1]
    return any(pd.notna(given) and np.isclose(mean, given, 1e-3, 0) for mean, given in means)
