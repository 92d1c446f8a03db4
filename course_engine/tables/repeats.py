"""Notice when a row is not one case: it stands for many, or it is a copy of another row."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from ..arrays import Array
from .profile import words_of

COUNT_WORDS = {"count", "counts", "freq", "frequency", "n", "cases", "number", "total", "weight"}
MOST_ROWS = 5_000  # a table of counts with more rows than this is known only by a column's name


def count_column(table: pd.DataFrame, target: str, chosen: Collection[str]) -> str | None:
    """A column of whole numbers beside rows that list each combination once for each label."""
    named = [name for name in table if words_of(name) & COUNT_WORDS]
    others = [name for name in table if name not in chosen and len(table) <= MOST_ROWS]
    for name in dict.fromkeys(named + others[:50]):
        x = table[name].dropna()
        if name == target or x.dtype.kind not in "iuf" or not ((x >= 0) & (x % 1 == 0)).all():
            continue
        if x.nunique() < 2 or (name not in named and (x.max() < 5 or x.diff().eq(1)[1:].all())):
            continue
        rest = [each for each in table if each not in (name, target)]
        coarse = [c for c in rest if c in chosen or table[c].dtype.kind == "O"]
        for keys in filter(None, ([c for c in rest if c in chosen], coarse, rest)):
            paired = len(_alike(table, keys)) / len(table)
            if paired >= (0.5 if name in named else 0.9) and _alike(table, [*keys, target]).empty:
                return name
    return None


def pasted_rows(table: pd.DataFrame, target: str) -> Array | None:
    """The position of each row's first copy, if more rows are alike than chance would make so.

    Rows that agree by chance are scattered, and about as many others differ only in their label.
    """
    table = table.set_axis(range(len(table)))
    alike = _alike(table, [name for name in table if name != target])
    kinds = alike.groupby(list(table), dropna=False, sort=False, observed=True).ngroup()
    first = np.arange(len(table))
    first[alike.index] = alike.index.to_series().groupby(kinds).transform("first")
    copies = first != np.arange(len(table))
    if not 0 < copies.mean() <= 0.8:
        return None
    in_runs = np.count_nonzero(copies[1:] & copies[:-1] & (np.diff(first) == 1))
    near = alike.drop_duplicates().drop(columns=target).duplicated().sum()
    differing = copies.sum() * (1 - (table[target].value_counts(normalize=True) ** 2).sum())
    varied = (table[~copies][:MOST_ROWS].nunique() > min((~copies).sum(), MOST_ROWS) / 2).sum() > 1
    all_twice = differing >= 5 and np.bincount(first)[first].min() > 1
    by_design = in_runs >= max(3, copies.sum() / 2)
    return first if by_design or (near < differing / 4 and (varied or all_twice)) else None


def _alike(table: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """The rows that agree with another in these columns. The most varied one rules out most."""
    varied = table[keys][:200].nunique().idxmax()
    some = table[table[varied].duplicated(keep=False)]
    return some[some.duplicated(keys, keep=False)]
