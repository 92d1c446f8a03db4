"""The rows to fit: their labels, their terms, and how many cases each stands for."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from course_engine.arrays import Array
from course_engine.messages import listing
from course_engine.tables.column import tidy
from course_engine.tables.repeats import pasted_rows

from ..fitting.encoding import Encoder
from .choices import Choices

FEW_VALUES = 10  # numbers with no more different values than this are tallied as levels are
SAMPLE_CELLS = 400_000


class Term(NamedTuple):
    """What has a weight: a column of numbers, or one level of a column."""

    name: str
    column: str
    level: str | None


class Cases:
    """The rows that have every chosen value, as `X` and `y`. Row i stands for `counts[i]` cases.

    `tallies` has the cases and events at each level of a column, the reference first. Rows with the
    same number in `groups` are related, and those with the same one in `copies` are one row twice.
    """

    def __init__(self, choices: Choices) -> None:
        self.choices, self.source = choices, choices.source
        self.target, self.features = choices.target, choices.features
        self.positive = tidy(choices.positives[0])
        values = {name: feature.values for name, feature in self.features.items()}
        self.all = pd.DataFrame(values, self.source.table.index, copy=False)
        self._choose_rows()
        rows = self.all if self.kept.all() else self.all[self.kept]
        self.tallies = {name: self._tally(x) for name, x in rows.items() if self._has_few(x)}
        self._encode(rows)
        self.sample = self._draw_sample()

        table = self.source.table if self.kept.all() else self.source.table[self.kept]
        self.copies = None
        if choices.counts is None:
            self.copies = pasted_rows(table, self.target)
            if self.copies is None and table.shape[1] > len(values) + 1:  # perhaps with new ids
                self.copies = pasted_rows(table[[*values, self.target]], self.target)

    def _choose_rows(self) -> None:
        labels, counts, groups = self.choices.labels, self.choices.counts, self.choices.groups
        needed = [labels, *(feature.values for feature in self.features.values())]
        needed += [] if counts is None else [counts.mask(counts == 0)]
        needed += [] if groups is None else [groups]
        self.gaps = pd.DataFrame({each.name: each.isna() for each in needed})
        self.kept = ~self.gaps.any(axis=1).to_numpy()
        self.index = self.all.index[self.kept]
        self.all_y = labels.isin(self.choices.positives).to_numpy(bool)
        self.all_counts = (
            np.ones(len(labels)) if counts is None else counts.to_numpy(float, na_value=0)
        )
        self.y, self.counts = self.all_y[self.kept], self.all_counts[self.kept]
        self.groups = None if groups is None else pd.factorize(groups[self.kept])[0]
        self.total, self.events = int(self.counts.sum()), int(self.counts @ self.y)
        self.rarer = min(self.events, self.total - self.events)
        self.negatives = sorted(map(tidy, labels[self.kept & ~self.all_y].unique().tolist()))
        if self.rarer < 2:
            raise self._too_few()

    def _too_few(self) -> ValueError:
        """Name the column whose gaps took away one label, if there is one."""
        labelled = ~self.gaps[self.target]
        for label in (True, False):
            gaps = self.gaps[labelled & (self.all_y == label)]
            if gaps.any(axis=None) and (~gaps.any(axis=1)).sum() < 2:
                worst = gaps.sum().idxmax()
                which = f"is {'' if label else 'not '}{self.positive!r}"
                return ValueError(
                    f"Column {worst!r} is empty in {gaps[worst].sum():,} of the {len(gaps):,} rows "
                    f"where {self.target!r} {which}, which leaves too few. Leave it out: a column "
                    "that is filled in for one label only may give the answer away."
                )
        return ValueError("One label has a single row, too few both to fit and to test.")

    def _has_few(self, x: pd.Series) -> bool:
        if x.dtype == "category":
            return True
        return x[:1000].nunique() <= FEW_VALUES and x.nunique() <= FEW_VALUES

    def _tally(self, x: pd.Series) -> pd.DataFrame:
        each = pd.DataFrame({"cases": self.counts, "events": self.counts * self.y}, x.index)
        tally = each.groupby(x, observed=True).sum().astype(int)
        if x.dtype != "category":
            return tally
        tally.index = tally.index.astype(object)
        name, feature = str(x.name), self.features[str(x.name)]
        reference = tally.index[0]
        if not feature.ordered:  # the commonest level with both labels makes comparisons sound
            tally = tally.sort_values("cases", ascending=False, kind="stable")
            reference = ((tally["events"] > 0) & (tally["events"] < tally["cases"])).idxmax()
        reference = self.choices.references.get(name, reference)
        if reference not in tally.index:
            levels = listing(tally.index, 20)
            raise ValueError(f"reference: no complete row has {reference!r}. Choose from {levels}.")
        return tally.loc[[reference, *tally.index.drop(reference)]]

    def _encode(self, rows: pd.DataFrame) -> None:
        self.levels = {
            name: rows[name].cat.set_categories(tally.index)
            for name, tally in self.tallies.items()
            if self.features[name].has_levels
        }
        rows = pd.DataFrame(dict(rows.items()) | self.levels, copy=False)
        self.encoder = Encoder(rows, cases=self.total)
        origins = [
            (name, level)
            for name in rows
            for levels in [self.encoder.levels.get(name, [None])]
            for level in levels[1:] or levels
        ]
        self.terms = [Term(term, *origin) for term, origin in zip(self.encoder.terms, origins)]
        if len(set(self.encoder.terms)) < len(self.terms):
            raise ValueError("A column has the name of another's level, as in a[b]. Rename it.")
        self.X = self.encoder.encode(rows)

    def _draw_sample(self) -> Array:
        """The row of each case or, in a large table, of enough random cases for a rule of thumb."""
        size = max(SAMPLE_CELLS // len(self.terms), 2_000)
        if self.total <= size:
            return np.repeat(np.arange(len(self.y)), self.counts.astype(int))
        return np.sort(
            np.random.default_rng(0).choice(len(self.y), size, p=self.counts / self.total)
        )

    def numeric(self) -> dict[str, int]:
        """Each column of numbers, with its place in X."""
        return {term.column: j for j, term in enumerate(self.terms) if term.level is None}

    def places(self, name: str) -> list[int]:
        return [j for j, term in enumerate(self.terms) if term.column == name]

    def is_two_valued(self, name: str) -> bool:
        return name in self.tallies and len(self.tallies[name]) <= 2

    @property
    def noun(self) -> str:
        return "rows" if self.choices.counts is None else "cases"


def spread(x: Array, counts: Array) -> float:
    """The standard deviation over the cases."""
    total = counts.sum()
    return float(np.sqrt(counts @ (x - counts @ x / total) ** 2 / total))
