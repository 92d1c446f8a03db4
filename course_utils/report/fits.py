"""Fit the report's model: once to be read, and once to predict with."""

from typing import NamedTuple

import numpy as np

from course_engine.arrays import Array

from ..fitting import Fit, fit_weights
from ..inference import sandwich, wald_table
from ..logistic import sigmoid
from .cases import Cases, spread


class Predictor(NamedTuple):
    """Weights in the columns' own units, the intercept first, and the penalty that gave them."""

    weights: Array
    l2: float

    def logits(self, X: Array) -> Array:
        return X @ self.weights[1:] + self.weights[0]


def plain_fit(X: Array, y: Array, counts: Array, l2: float = 0.0) -> Fit:
    return fit_weights(X, y, "auto", l2, None if (counts == 1).all() else counts)


def train(
    cases: Cases, counts: Array, used: Array, l2: float, room: Array | None = None
) -> Predictor:
    """Fit the `used` terms to so many cases of each row. If no minimum exists, penalise by 1/n.

    The penalty is on measurements divided by their standard deviations. Indicators are not scaled,
    since that would lift the penalty from a rare level's weight. The rows are copied into `room`,
    an array like X, if several fits can share one.
    """
    rows = np.flatnonzero(counts)
    y, counts, scale = cases.y[rows], counts[rows], np.ones(len(used))
    X = (np.empty_like(cases.X) if room is None else room)[: len(rows), : len(used)]
    for k, j in enumerate(used):
        cases.X[:, j].take(rows, out=X[:, k], mode="clip")  # unlike X[rows], this makes one copy
    for penalty in dict.fromkeys([l2, max(l2, 1 / counts.sum())]):
        for k, x in enumerate(X.T if penalty else ()):
            if np.ptp(x) and not ((x == 0) | (x == 1)).all():
                scale[k] *= (size := spread(x, counts))
                x /= size
        if (fit := plain_fit(X, y, counts, penalty)).converged:
            break
    weights = np.zeros(len(cases.terms) + 1)
    weights[0], weights[1 + used] = fit.weights[0], fit.weights[1:] / scale
    return Predictor(weights, penalty)


class Fits:
    """`summary` and `logits` describe the fit to be read. `predictor` makes the predictions.

    They are one fit unless the labels are separated. Then the first keeps the estimates that
    exist, and the second has a penalty, so that no row is predicted with certainty.
    """

    def __init__(self, cases: Cases, l2: float) -> None:
        names, self.l2 = [term.name for term in cases.terms], l2
        self.used, self.failed = np.arange(len(names)), False
        self.redundant: list[str] = []
        self.separating: list[str] = []
        if l2 > 0:
            self.predictor = read = train(cases, cases.counts, self.used, l2)
            estimates, covariance = read.weights, np.full((len(names) + 1,) * 2, np.nan)
        else:
            fit = plain_fit(cases.X, cases.y, cases.counts)
            self.predictor = read = Predictor(fit.weights, 0.0)
            self.redundant = [names[j] for j in fit.redundant]
            self.separating = [names[j] for j in fit.separating]
            self.used = np.delete(self.used, fit.redundant)
            self.failed = not (fit.converged or fit.separating)
            if not len(self.used):
                raise ValueError("Every chosen column is constant in the kept rows. Choose others.")
            if not fit.converged:
                self.predictor = train(cases, cases.counts, self.used, 1 / cases.total)
            unknown = fit.unknown()
            estimates = np.where(unknown, np.nan, fit.weights if fit.limits is None else fit.limits)
            covariance = np.where(unknown, np.nan, _covariance(cases, fit))
        self.weights, self.logits = read.weights[1:], read.logits(cases.X)
        self.summary = wald_table(["intercept", *names], estimates, covariance).iloc[1:]


def _covariance(cases: Cases, fit: Fit) -> Array:
    """With groups, the sandwich of lesson 19, enlarged as statsmodels enlarges it."""
    if cases.groups is None:
        return fit.covariance
    errors = cases.counts * (sigmoid(Predictor(fit.weights, 0.0).logits(cases.X)) - cases.y)
    groups, n, k = cases.groups.max() + 1, cases.total, len(fit.weights) - len(fit.redundant)
    correction = groups / max(groups - 1, 1) * (n - 1) / max(n - k, 1)
    return correction * sandwich(fit.covariance, cases.X, errors, cases.groups)
