"""Check the learner's choices, and build the rows, the labels and the terms to fit."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import pandas as pd

from course_engine.messages import listing
from course_engine.tables.cells import as_written
from course_engine.tables.features import Feature, as_feature
from course_engine.tables.rules import as_list
from course_engine.tables.source import Source

from ..fitting.encoding import Encoder


class Cases:
    """The rows that have the target and every feature, as `rows`, and encoded as `X` and `y`.

    `problems` holds any found so far. If there are some by the end, one error lists them all.
    """

    def __init__(
        self,
        source: Source,
        target: str,
        columns: Sequence[str],
        positive: Any,
        problems: list[ValueError],
    ) -> None:
        self.source, self.target = source, str(target)
        self.features: dict[str, Feature] = {}
        names = dict.fromkeys(str(name) for name in as_list(columns))
        with _noting(problems):
            if not names:
                raise ValueError(f"Choose some columns from {listing(source.columns, 40)}.")
            if self.target in names:
                raise ValueError(f"The target, {target!r}, cannot also be a feature. Leave it out.")
        for name in (name for name in names if name != self.target):
            with _noting(problems):
                self.features[name] = as_feature(source.column(name), source.rules)
        self.all = pd.DataFrame(
            {name: feature.values for name, feature in self.features.items()}, source.table.index
        )
        with _noting(problems):
            labels = source.column(self.target).values
            self._choose_rows(labels)
            self._choose_positive(labels[self.rows.index], positive)
        if problems:
            raise source.refusal(problems)
        self._encode()

    def _choose_rows(self, labels: pd.Series) -> None:
        self.gaps = pd.concat([labels.isna(), self.all.isna()], axis=1)
        self.rows = self.all[~self.gaps.any(axis=1)]
        if not len(self.rows):
            worst = self.gaps.sum().idxmax()
            raise ValueError(f"No row is complete. Column {worst!r} lacks the most values.")

    def _choose_positive(self, labels: pd.Series, positive: Any) -> None:
        found = sorted(labels.unique().tolist())
        written = [as_written(label) for label in found]
        matches = [label for label in found if label == positive] or [
            label for label, text in zip(found, written) if text.lower() == str(positive).lower()
        ]
        held = (
            f"In the kept rows, {self.target!r} holds {len(found)} value(s): {listing(written, 8)}."
        )
        if len(found) < 2:
            raise ValueError(f"{held} It needs two. If a blank means no, fill it in prepare.")
        if (positive is None and len(found) > 2) or (positive is not None and not matches):
            raise ValueError(
                f"{held} Set positive to the one that counts as 1, and all others will count as 0. "
                "If two of them mean the same, recode one in prepare."
            )
        yes = found[-1] if positive is None else matches[0]
        self.positive = as_written(yes)
        self.negatives = [text for text in written if text != self.positive]
        self.y = (labels == yes).to_numpy(dtype=int)
        self.rarer = int(min(self.y.sum(), (1 - self.y).sum()))
        if self.rarer < 2:
            raise ValueError("One label has a single row, too few both to fit and to test.")

    def _encode(self) -> None:
        """The reference is the commonest level with both labels, so that comparisons are sound."""
        self.rows = self.rows.copy()
        self.levels: dict[str, pd.Series] = {}  # each level's number of rows
        self.origins: list[tuple[str, str | None]] = []  # each term's column and level
        for name, feature in self.features.items():
            levels: list[Any] = [None]
            if feature.has_levels:
                counts = self.rows[name].value_counts(sort=False)
                counts = counts[counts > 0].sort_values(ascending=False, kind="stable")
                mixed = set(self.rows[name][self.y == 1]) & set(self.rows[name][self.y == 0])
                reference = next((each for each in counts.index if each in mixed), counts.index[0])
                levels = [reference, *counts.index.drop(reference)]
                self.levels[name] = counts[levels]
                self.rows[name] = self.rows[name].cat.set_categories(levels)
            self.origins += [(name, level) for level in levels[1:] or levels]
        self.encoder = Encoder(self.rows)
        if len(set(self.encoder.terms)) < len(self.encoder.terms):
            raise ValueError("A column has the name of another's level, as in a[b]. Rename it.")
        self.X = self.encode(self.rows)

    def encode(self, rows: pd.DataFrame) -> pd.DataFrame:
        return pd.DataFrame(self.encoder.encode(rows), columns=self.encoder.terms)

    def numeric(self) -> list[str]:
        return [name for name in self.features if name not in self.levels]


@contextmanager
def _noting(problems: list[ValueError]) -> Iterator[None]:
    """Carry on after a problem, so that the learner hears of them all in one run."""
    try:
        yield
    except ValueError as problem:
        problems.append(problem)
