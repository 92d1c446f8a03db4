"""Fit the report's model, and judge it on rows that it never saw."""

import warnings
from typing import Self

import numpy as np
import pandas as pd

from course_engine.arrays import Array
from course_engine.messages import CourseWarning

from .. import metrics
from ..cross_validation import cross_val_probabilities
from ..model import LogisticRegression
from .cases import Cases

MANY_CELLS = 200_000  # beyond this, a second shuffle costs much and changes little


class Recipe:
    """Scale each measurement, and fit. If no minimum exists, fit again with the penalty 1/n.

    Indicators are not scaled, since that would lift the penalty from a rare level's weight.
    """

    def __init__(self, l2: float) -> None:
        self.l2 = l2

    def fit(self, X: Array, y: Array) -> Self:
        leave_alone = ((X == 0) | (X == 1)).all(axis=0) | (np.ptp(X, axis=0) == 0)
        self.scale = np.where(leave_alone, 1.0, X.std(axis=0))
        self.model = LogisticRegression(l2=self.l2).fit(X / self.scale, y)
        if not self.model.converged_ and self.l2 < 1 / len(y):
            self.l2 = 1 / len(y)
            self.model = LogisticRegression(l2=self.l2).fit(X / self.scale, y)
        return self

    def predict_proba(self, X: Array) -> Array:
        return self.model.predict_proba(X / self.scale)


class Fits:
    """`summary`, `coef` and `logits` describe the fit to be read. `recipe` makes the predictions.

    They are one fit unless the labels are separated. Then the first keeps the estimates that
    exist, and the second has a penalty, so that no row is predicted with certainty.
    """

    def __init__(self, cases: Cases, l2: float) -> None:
        X, y = cases.X, cases.y
        self.redundant: list[str] = []
        self.separating: list[str] = []
        self.failure = ""
        if l2 == 0:
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", CourseWarning)
                plain = LogisticRegression().fit(X, y)
                self.redundant, self.separating = plain.redundant_terms_, plain.separating_terms_
                if not (plain.converged_ or self.separating):
                    self.failure = str(caught[-1].message)
                self.summary = plain.summary().iloc[1:].set_axis(X.columns).copy()
            self.summary.loc[X.columns if self.failure else self.redundant] = np.nan
            self.coef, self.logits = pd.Series(plain.coef_, X.columns), plain.decision_function(X)
        self.used = [term for term in X if term not in self.redundant]
        if not self.used:
            raise ValueError("Every chosen column is constant in the kept rows. Choose others.")
        matrix = X[self.used].to_numpy()
        with warnings.catch_warnings(action="ignore", category=CourseWarning):
            self.recipe = Recipe(1 / len(y) if self.separating else l2).fit(matrix, y)
            self.n_folds = min(10, cases.rarer)  # so that every fold has a row of each label
            self.shuffles = [
                cross_val_probabilities(Recipe(self.recipe.l2), matrix, y, self.n_folds, seed)
                for seed in range(5 if matrix.size <= MANY_CELLS else 1)
            ]
        if l2 > 0:
            self.summary = pd.DataFrame(np.nan, X.columns, ["ci_low", "ci_high", "p_value"])
            self.summary["coef"] = self.coef = pd.Series(
                self.recipe.model.coef_ / self.recipe.scale, X.columns
            )
            self.logits = self.recipe.model.decision_function(matrix / self.recipe.scale)

    def predict(self, X: pd.DataFrame) -> Array:
        return self.recipe.predict_proba(X[self.used].to_numpy())[:, 1]


def quality(cases: Cases, fits: Fits, threshold: float) -> pd.DataFrame:
    """Four scores: with no features, in the sample, and held out, averaged over the shuffles."""
    y = cases.y

    def scores(p: Array) -> dict[str, float]:
        return {
            "log-loss": metrics.cross_entropy(y, p),
            "Brier score": metrics.brier_score(y, p),
            "AUC": metrics.roc_auc(y, p),
            "accuracy": metrics.accuracy(y, p >= threshold),
        }

    return pd.DataFrame(
        {
            "no features": scores(np.full(len(y), y.mean())),
            "in-sample": scores(fits.predict(cases.X)),
            "held out": pd.DataFrame(map(scores, fits.shuffles)).mean(),
        }
    )


def brier_gain(y: Array, shuffles: list[Array]) -> tuple[float, float]:
    """How much the features lower a row's squared error, on average, and two standard errors."""
    gain = (y.mean() - y) ** 2 - np.mean([(p - y) ** 2 for p in shuffles], axis=0)
    return float(gain.mean()), float(2 * gain.std(ddof=1) / np.sqrt(len(y)))
