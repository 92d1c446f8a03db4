"""Judge the model on cases that it never saw (lesson 10)."""

import sys
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from course_engine.arrays import Array

from ..cross_validation import stratified_folds
from ..logistic import sigmoid
from ..metrics import counted_roc
from .cases import Cases
from .fits import Fits, train

MANY_CELLS = 200_000  # beyond this, a second shuffle costs much and changes little
VERY_MANY_CELLS = 5_000_000  # beyond this, five folds will do, and the wait is long enough to show
MOST_DEALT = 5_000_000  # cases that are dealt to folds one at a time


class Scored(NamedTuple):
    """Some rows, how many cases of each, and their labels and probabilities."""

    rows: Array
    counts: Array
    y: Array
    p: Array

    def roc(self) -> tuple[Array, Array]:
        return counted_roc(self.p, self.counts * ~self.y, self.counts * self.y)[:2]

    def auc(self) -> float:
        false_rate, true_rate = self.roc()
        return float(np.trapezoid(true_rate, false_rate))

    def scores(self, threshold: float, auc: float) -> dict[str, float]:
        y, p, share = self.y, self.p, self.counts / self.counts.sum()
        with np.errstate(divide="ignore"):
            losses = -np.log(np.where(y, p, 1 - p))
        right = (p >= threshold) == y
        means = {"log-loss": share @ losses, "Brier score": share @ (p - y) ** 2}
        return means | {"AUC": auc, "accuracy": share @ right}


class HeldOut:
    """`shuffles` holds each shuffle's folds, and `first` those of the first shuffle as one."""

    def __init__(self, cases: Cases, fits: Fits) -> None:
        self.cases, self._large = cases, cases.X.size > VERY_MANY_CELLS
        self.together = cases.copies if cases.groups is None else cases.groups
        self.n_folds = min(5 if self._large else 10, self._most_folds())
        seeds = range(5 if cases.X.size <= MANY_CELLS else 1)
        self.shuffles = [list(self._test(fits, seed)) for seed in seeds]
        self.first = _as_one(self.shuffles[0])
        self.probabilities = self._by_row([self.first], [self.first.p])
        self.gain, self.margin = self._brier_gain()

    def _test(self, fits: Fits, seed: int) -> Iterator[Scored]:
        """Each fold of one shuffle, scored by a model of the other folds."""
        cases, room = self.cases, np.empty_like(self.cases.X)
        for number, held in enumerate(self._deal(seed), 1):
            if self._large:
                end = "\n" if number == self.n_folds else "\r"
                print(f"Testing on fold {number} of {self.n_folds}", end=end, file=sys.stderr)
            model = train(cases, cases.counts - held, fits.used, fits.predictor.l2, room)
            rows = np.flatnonzero(held)
            yield Scored(rows, held[rows], cases.y[rows], sigmoid(model.logits(cases.X)[rows]))

    def _kinds(self, units: Array) -> Array:
        """For each set of rows: 0 if it has no 1s, 1 if it has both labels, 2 if it has no 0s."""
        ones, zeros = (np.bincount(units, label) > 0 for label in (self.cases.y, ~self.cases.y))
        return (1 + ones.astype(int) - zeros)[ones | zeros]

    def _most_folds(self) -> int:
        """Every fold needs a case of each label."""
        if self.together is None:
            return self.cases.rarer
        kinds = self._kinds(self.together)
        if (most := int(min((kinds > 0).sum(), (kinds < 2).sum()))) < 2:
            raise ValueError(
                "One label is found in a single group, too few both to fit and to test. "
                "groups should name many independent sets of rows, such as patients or schools."
            )
        return most

    def _deal(self, seed: int) -> Iterator[Array]:
        """For each fold, how many cases of each row it holds out."""
        counts, k = self.cases.counts, self.n_folds
        if self.together is not None:
            units = np.unique(self.together, return_inverse=True)[1]
            folds = stratified_folds(self._kinds(units), k, seed)[units]
            yield from (counts * (folds == fold) for fold in range(k))
            return
        dealt = np.minimum(counts, max(MOST_DEALT // len(counts), k)).astype(int)
        rows, left = np.repeat(np.arange(len(counts)), dealt), counts.astype(int) - dealt
        folds, rng = stratified_folds(self.cases.y[rows], k, seed), np.random.default_rng(seed)
        for fold in range(k):
            more = rng.binomial(left, 1 / (k - fold))  # the rest of a very large count
            left -= more
            yield np.bincount(rows[folds == fold], minlength=len(counts)) + more

    def _by_row(self, shuffles: list[Scored], values: list[Array]) -> Array:
        """The mean of these values over each row's cases, and over the shuffles."""
        sums = [np.bincount(s.rows, s.counts * each) for s, each in zip(shuffles, values)]
        return np.mean(sums, axis=0) / self.cases.counts

    def _brier_gain(self) -> tuple[float, float]:
        """How much the features lower the mean squared error, and two standard errors."""
        cases, shuffles = self.cases, [_as_one(folds) for folds in self.shuffles]
        errors = self._by_row(shuffles, [(each.p - each.y) ** 2 for each in shuffles])
        gains = (cases.events / cases.total - cases.y) ** 2 - errors
        gain = float(np.average(gains, weights=cases.counts))
        squares = cases.counts * (gains - gain) ** 2
        if self.together is not None:
            squares = np.bincount(self.together, cases.counts * (gains - gain)) ** 2
        return gain, 2 * float(np.sqrt(squares.sum() / cases.total / (cases.total - 1)))

    def quality(self, fits: Fits, threshold: float) -> pd.DataFrame:
        """Four scores: with no features, in the sample, and held out, averaged over the shuffles.

        Each fold has a model of its own, so the AUC compares cases only within a fold.
        """
        cases = self.cases
        p = sigmoid(fits.predictor.logits(cases.X))
        fitted = Scored(np.arange(len(p)), cases.counts, cases.y, p)
        flat = fitted._replace(p=np.full(len(p), cases.events / cases.total))
        each = [
            _as_one(folds).scores(threshold, float(np.mean([fold.auc() for fold in folds])))
            for folds in self.shuffles
        ]
        return pd.DataFrame(
            {
                "no features": flat.scores(threshold, auc=0.5),
                "in-sample": fitted.scores(threshold, fitted.auc()),
                "held out": pd.DataFrame(each).mean(),
            }
        )


def _as_one(folds: list[Scored]) -> Scored:
    return Scored(*map(np.concatenate, zip(*folds)))


def in_groups(x: Array, y: Array, counts: Array, how_many: int) -> pd.DataFrame:
    """Sort the cases into groups of equal size by x. Give each one's mean x, mean y and size."""
    shares = np.arange(1, how_many) / how_many
    edges = np.quantile(x, shares, weights=counts, method="inverted_cdf")
    sums = pd.DataFrame({"x": counts * x, "y": counts * y, "size": counts})
    sums = sums.groupby(np.searchsorted(edges, x)).sum()
    return sums.assign(x=sums["x"] / sums["size"], y=sums["y"] / sums["size"])
