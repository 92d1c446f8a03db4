"""Check what the learner chose against the table, and ask every question at once."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

import pandas as pd

from course_engine.messages import listing
from course_engine.tables.codes import about_placeholders, hidden_placeholders
from course_engine.tables.column import tidy
from course_engine.tables.doubts import Doubt, as_list
from course_engine.tables.features import Feature, as_feature
from course_engine.tables.repeats import count_column
from course_engine.tables.source import Source, refusal
from course_engine.tables.text_columns import most_levels

from .labels import choose_positive


@dataclass
class Settings:
    """The arguments of `Report` that concern the model."""

    target: str
    columns: Sequence[str]
    positive: Any
    l2: float
    threshold: float
    steps: Mapping[str, float]
    reference: Mapping[str, Any]
    counts: str | Literal[False] | None
    groups: str | None

    def problems(self) -> Iterator[ValueError]:
        """Those that can be seen without the table."""
        if not (isinstance(self.threshold, Real) and 0 <= self.threshold <= 1):
            yield ValueError(
                f"threshold must lie between 0 and 1, as in 0.5 for 50%; got {self.threshold!r}."
            )
        if not (isinstance(self.l2, Real) and 0 <= self.l2 < math.inf):
            yield ValueError(f"l2 must be a number, zero or more; got {self.l2!r}.")
        chosen = {tidy(name) for name in as_list(self.columns)}
        if not isinstance(self.steps, Mapping) or not all(
            tidy(name) in chosen and isinstance(step, Real) and 0 < float(step) < math.inf
            for name, step in self.steps.items()
        ):
            yield ValueError(
                f"steps must map chosen columns to positive numbers; got {self.steps!r}."
            )
        if not (isinstance(self.reference, Mapping) and set(map(tidy, self.reference)) <= chosen):
            yield ValueError(
                f"reference must map chosen columns to levels; got {self.reference!r}."
            )


class Choices:
    """The chosen columns, each read as its part requires. Their gaps are still there."""

    def __init__(self, source: Source, settings: Settings) -> None:
        self.source, self._wanted = source, list(dict.fromkeys(as_list(settings.columns)))
        self._problems = [*settings.problems(), *source.reading.doubts]
        self.features: dict[str, Feature] = {}
        self.references: dict[str, str] = {}
        self.counts: pd.Series | None = None
        self.groups: pd.Series | None = None
        with self._noting():
            source.rules.require_columns(source.reading.columns | source.columns)
        self.target = ""
        with self._noting():
            self.target = source.find(settings.target)
            self._read_labels(settings.positive)
        with self._noting():
            self._read_counts(settings.counts)
        with self._noting():
            if settings.groups is not None:
                self.groups = source.columns[source.find(settings.groups)].values
        with self._noting():
            if not self._wanted:
                raise ValueError(f"Choose some columns from {listing(source.columns, 40)}.")
        for name in self._wanted:
            with self._noting():
                self._read_feature(name, settings.reference)
        if source.prepare and self.target and not self._problems:
            self._problems += hidden_placeholders(source, [self.target, *self.features])
        if self._problems:
            raise refusal(self._problems, source.name, source.options)
        self.steps = {source.find(name): step for name, step in settings.steps.items()}

    @contextmanager
    def _noting(self) -> Iterator[None]:
        """Carry on after a problem, so that the learner hears of them all in one run."""
        try:
            yield
        except ValueError as problem:
            self._problems.append(problem)

    def _read_labels(self, positive: Any) -> None:
        self.labels = labels = self.source.column(self.target).values
        ordered = labels.dtype == "category" and not self.source.rules.names("text", self.target)
        self.positives = choose_positive(labels.dropna(), positive, ordered)

    def _read_counts(self, name: str | Literal[False] | None) -> None:
        source, wanted = self.source, {tidy(each) for each in self._wanted}
        if name is None and self.target:
            chosen = [each for each in source.columns if tidy(each) in wanted]
            if found := count_column(source.table, self.target, chosen):
                raise Doubt(
                    f"The rows list each combination once for each {self.target!r}, beside the "
                    f"whole numbers in {found!r}. Is this a table of counts?",
                    {
                        f"if {found!r} says how many cases a row stands for": {"counts": found},
                        "if each row is one case": {"counts": False},
                    },
                )
        elif name:
            self.counts = counts = source.column(source.find(name)).values
            given = counts.dropna()
            if counts.dtype.kind not in "iuf" or not ((given >= 0) & (given % 1 == 0)).all():
                raise ValueError(
                    f"counts must name a column of whole numbers, 0 or more, and {name!r} is not "
                    "one. For survey weights, use LogisticRegression with sample_weight."
                )

    def _read_feature(self, wanted: str, reference: Mapping[str, Any]) -> None:
        source, name = self.source, self.source.find(wanted)
        if name == self.target:
            raise ValueError(f"The target, {name!r}, cannot also be a feature. Leave it out.")
        if self.counts is not None and name == self.counts.name:
            return  # it says how many cases there are, and nothing about any of them
        cases = len(source.table) if self.counts is None else self.counts.sum()
        try:
            feature = self.features[name] = as_feature(source.column(name), source.rules, cases)
            if doubt := about_placeholders(feature, source.rules):
                raise doubt
        except Doubt as unsettled:
            raise self._with_answers_that_fit(unsettled, wanted, cases) from None
        given = reference.items() if isinstance(reference, Mapping) else ()
        for level in (level for column, level in given if tidy(column) == tidy(name)):
            if not feature.has_levels:
                answers = {"to make them levels": {"text": [name]}}
                raise Doubt(f"Column {name!r} holds numbers, so it has no reference.", answers)
            levels = feature.values.dropna().unique().tolist()
            if tidy(level) not in levels:
                raise ValueError(
                    f"reference: {name!r} has no {level!r}, only {listing(levels, 20)}."
                )
            self.references[name] = tidy(level)

    def _with_answers_that_fit(self, doubt: Doubt, wanted: str, cases: float) -> Doubt:
        """Levels are no answer if there would be too many. Doing without the column may be one."""
        values = self.source.columns[self.source.find(wanted)].values
        few = values.nunique() <= most_levels(cases / 3)
        answers = {why: way for why, way in doubt.answers.items() if few or "text" not in way}
        others = [name for name in self._wanted if name != wanted]
        if others and (doubt.widespread or not answers):
            answers = {"to do without the column": {"columns": others}} | answers
        return Doubt(str(doubt), answers)
