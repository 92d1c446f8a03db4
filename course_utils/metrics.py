"""Measures of how good predictions are (lesson 10). The labels y are 0 or 1."""

import warnings

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from course_engine.arrays import Array
from course_engine.messages import CourseWarning

from .checks import numbers, require_finite, require_same_rows, whole_number, zeros_and_ones


def confusion_matrix(y: ArrayLike, predicted: ArrayLike) -> Array:
    """Counts, with a row for each true label and a column for each prediction."""
    y, predicted = _paired(y, predicted, "predicted")
    predicted = zeros_and_ones(predicted, "predicted")
    return np.bincount((2 * y + predicted).astype(int), minlength=4).reshape(2, 2)


def accuracy(y: ArrayLike, predicted: ArrayLike) -> float:
    """The fraction of predictions that are right."""
    counts = confusion_matrix(y, predicted)
    return float(counts.trace() / counts.sum())


def precision(y: ArrayLike, predicted: ArrayLike) -> float:
    """Of the rows predicted to be 1, the fraction that are."""
    return _share(confusion_matrix(y, predicted)[:, 1], "No row is predicted to be 1, so precision")


def recall(y: ArrayLike, predicted: ArrayLike) -> float:
    """Of the rows that are 1, the fraction predicted to be."""
    return _share(confusion_matrix(y, predicted)[1], "No label is 1, so recall")


def roc_curve(y: ArrayLike, scores: ArrayLike) -> tuple[Array, Array, Array]:
    """False-positive rates, true-positive rates and thresholds, from the highest threshold down."""
    y, scores = _paired(y, scores, "scores")
    if y.min() == y.max():
        raise ValueError("y holds only one class. A ROC curve needs rows of both.")
    thresholds, rank = np.unique(-scores, return_inverse=True)  # tied scores move together
    false, true = (np.append(0, np.bincount(rank, rows).cumsum()) for rows in (1 - y, y))
    return false / false[-1], true / true[-1], np.append(np.inf, -thresholds)


def roc_auc(y: ArrayLike, scores: ArrayLike) -> float:
    """The area under the ROC curve: how often a 1 outscores a 0, counting ties as half."""
    false_rate, true_rate, _ = roc_curve(y, scores)
    return float(np.trapezoid(true_rate, false_rate))


def brier_score(y: ArrayLike, p: ArrayLike) -> float:
    """The mean squared difference between probability and label."""
    y, p = _with_probabilities(y, p)
    return float(np.mean((p - y) ** 2))


def cross_entropy(y: ArrayLike, p: ArrayLike) -> float:
    """The mean log-loss, from probabilities. Being certain and wrong makes it infinite."""
    y, p = _with_probabilities(y, p)
    with np.errstate(divide="ignore"):
        return float(-np.mean(np.log(np.where(y == 1, p, 1 - p))))


def calibration_table(y: ArrayLike, p: ArrayLike, bins: int = 10) -> pd.DataFrame:
    """For each occupied bin of equal width: the mean `predicted`, `observed` and the `count`."""
    y, p = _with_probabilities(y, p)
    bins = whole_number(bins, "bins", least=1)
    which = np.searchsorted(np.linspace(0, 1, bins + 1)[1:-1], p)
    groups = pd.DataFrame({"predicted": p, "observed": y}).groupby(which)
    return groups.mean().assign(count=groups.size())


def _share(counts: Array, reason: str) -> float:
    if counts.sum() == 0:
        warnings.warn(f"{reason} is undefined. It is reported as 0.", CourseWarning, stacklevel=3)
        return 0.0
    return float(counts[1] / counts.sum())


def _paired(y: ArrayLike, values: ArrayLike, name: str) -> tuple[Array, Array]:
    require_same_rows(**{"y": y, name: values})
    y, values = zeros_and_ones(y, "y"), numbers(values, name, ndim=1)
    require_finite(values, name)
    if len(y) != len(values):
        raise ValueError(f"y has {len(y)} rows and {name} has {len(values)}. Pass the same rows.")
    return y, values


def _with_probabilities(y: ArrayLike, p: ArrayLike) -> tuple[Array, Array]:
    y, p = _paired(y, p, "p")
    if p.min() < 0 or p.max() > 1:
        raise ValueError("p must lie between 0 and 1. Pass logits through sigmoid first.")
    return y, p
