"""Check the learner's choices, and build the rows, the labels and the terms to fit."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any

import pandas as pd

from course_engine.messages import listing
from course_engine.tables.cells import as_written
from course_engine.tables.reading import as_list

from ..fitting.encoding import Encoder
from .features import Feature, as_feature
from .source import Source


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
        problems: list[str],
    ) -> None:
        self.source, self.target, self.problems = source, str(target), problems
        self.features: dict[str, Feature] = {}
        names = [str(name) for name in as_list(columns)]
        if not names:
            problems.append(f"Choose some columns from {listing(source.columns, 40)}.")
        if self.target in names:
            problems.append(f"The target, {target!r}, cannot also be a feature. Leave it out.")
        for name in dict.fromkeys(names):
            if name != self.target and self._exists(name):
                try:
                    self.features[name] = as_feature(source.columns[name], source.rules)
                except ValueError as error:
                    problems.append(str(error))
        self.all = pd.DataFrame(
            {name: feature.values for name, feature in self.features.items()}, source.table.index
        )
        if self._exists(self.target):
            if problem := source.columns[self.target].problem:
                problems.append(problem)
            else:
                self._choose_rows(positive)
        if problems:
            doubts = [caution for caution in source.cautions if "pass " in caution.lower()]
            raise ValueError(_together([*problems, *doubts], source.name))
        self._encode()

    def _exists(self, name: str) -> bool:
        if name not in self.source.columns:
            lowered = {known.lower(): known for known in self.source.columns}
            near = get_close_matches(name.lower(), lowered, 1)
            advice = f"Did you mean {lowered[near[0]]!r}?" if near else ""
            advice = advice or f"Choose from {listing(self.source.columns, 40)}."
            self.problems.append(f"There is no column {name!r}. {advice}")
        return name in self.source.columns

    def _choose_rows(self, positive: Any) -> None:
        labels = self.source.table[self.target]
        self.gaps = pd.concat([labels.isna(), self.all.isna()], axis=1)
        self.rows = self.all[~self.gaps.any(axis=1)]
        if not len(self.rows):
            worst = self.gaps.sum().idxmax()
            self.problems.append(f"No row is complete. Column {worst!r} lacks the most values.")
            return
        labels = labels[self.rows.index]
        found = sorted(labels.unique().tolist())
        written = [as_written(label) for label in found]
        matches = [label for label in found if label == positive] or [
            label for label, text in zip(found, written) if text.lower() == str(positive).lower()
        ]
        held = (
            f"In the kept rows, {self.target!r} holds {len(found)} value(s): {listing(written, 8)}."
        )
        if len(found) < 2:
            self.problems.append(f"{held} It needs two. If a blank means no, fill it in prepare.")
        elif (positive is None and len(found) > 2) or (positive is not None and not matches):
            self.problems.append(
                f"{held} Set positive to the one that counts as 1, and all others will count as 0. "
                "If two of them mean the same, recode one in prepare."
            )
        else:
            yes = found[-1] if positive is None else matches[0]
            self.positive = as_written(yes)
            self.negatives = [text for text in written if text != self.positive]
            self.y = (labels == yes).to_numpy(dtype=int)
            self.rarer = int(min(self.y.sum(), (1 - self.y).sum()))
            if self.rarer < 2:
                self.problems.append("One label has a single row, too few both to fit and to test.")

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
                reference = next(
                    (level for level in counts.index if level in mixed), counts.index[0]
                )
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


def _together(problems: list[str], name: str) -> str:
    text = problems[0]
    if len(problems) > 1:
        text = f"{len(problems)} things to settle in {name}:" + "".join(
            f"\n- {p}" for p in problems
        )
    return f"{text}\n{OPTIONS_GO}" if "pass " in text.lower() else text


OPTIONS_GO = "(Options go in read_options: for text=['a'], write read_options = {'text': ['a']}.)"
