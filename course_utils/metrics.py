"""Measures of how good predictions are (lesson 10). The labels y are 0 or 1."""

from __future__ import annotations  # so that help() shows the types by name

import warnings

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from course_engine.arrays import Array
from course_engine.messages import CourseWarning

from .checks import numbers, require_finite, require_same_rows, whole_number, zeros_and_ones


def confusion_matrix(y: ArrayLike, predicted: ArrayLike) -> Array:
    """Counts, with a row for each true label and a column for each prediction.

    Parameters
    ----------
    y, predicted : array_like
        The true and the predicted labels, 0 or 1.

    Returns
    -------
    ndarray
        [[true negatives, false positives], [false negatives, true positives]].

    Examples
    --------
    >>> confusion_matrix([0, 0, 1, 1, 1], [0, 0, 0, 1, 1]).tolist()
    [[2, 0], [1, 2]]
    """
    y, predicted = _paired(y, predicted, "predicted")
    predicted = zeros_and_ones(predicted, "predicted")
    return np.bincount((2 * y + predicted).astype(int), minlength=4).reshape(2, 2)


def accuracy(y: ArrayLike, predicted: ArrayLike) -> float:
    """The fraction of predictions that are right.

    Parameters
    ----------
    y, predicted : array_like
        The true and the predicted labels, 0 or 1.

    Returns
    -------
    float

    Examples
    --------
    >>> accuracy([0, 0, 1, 1, 1], [0, 0, 0, 1, 1])
    0.8
    """
    counts = confusion_matrix(y, predicted)
    return float(counts.trace() / counts.sum())


def precision(y: ArrayLike, predicted: ArrayLike) -> float:
    """Of the rows predicted to be 1, the fraction that are.

    Parameters
    ----------
    y, predicted : array_like
        The true and the predicted labels, 0 or 1.

    Returns
    -------
    float
        It is NaN, with a warning, if no row is predicted to be 1.

    Examples
    --------
    >>> precision([0, 1, 1, 1, 1], [1, 1, 0, 0, 0])
    0.5
    """
    return _share(confusion_matrix(y, predicted)[:, 1], "No row is predicted to be 1, so precision")


def recall(y: ArrayLike, predicted: ArrayLike) -> float:
    """Of the rows that are 1, the fraction predicted to be.

    Parameters
    ----------
    y, predicted : array_like
        The true and the predicted labels, 0 or 1.

    Returns
    -------
    float
        It is NaN, with a warning, if no label is 1.

    Examples
    --------
    >>> recall([0, 1, 1, 1, 1], [1, 1, 0, 0, 0])
    0.25
    """
    return _share(confusion_matrix(y, predicted)[1], "No label is 1, so recall")


def roc_curve(y: ArrayLike, scores: ArrayLike) -> tuple[Array, Array, Array]:
    """The ROC curve's corners, from the highest threshold down.

    Parameters
    ----------
    y : array_like
        The labels, with both 0 and 1 among them.
    scores : array_like
        Probabilities, logits or anything else that is higher for a likelier 1.

    Returns
    -------
    false_rate, true_rate, thresholds : ndarray
        The fractions of the 0s and of the 1s that score at least each threshold.

    Examples
    --------
    >>> false_rate, true_rate, thresholds = roc_curve([0, 1, 0, 1], [0.1, 0.3, 0.4, 0.8])
    >>> true_rate.tolist()
    [0.0, 0.5, 0.5, 1.0, 1.0]
    """
    y, scores = _paired(y, scores, "scores")
    if y.min() == y.max():
        raise ValueError("y holds only one class. A ROC curve needs rows of both.")
    return counted_roc(scores, 1 - y, y)


def counted_roc(scores: Array, zeros: Array, ones: Array) -> tuple[Array, Array, Array]:
    """The same curve, for rows that each stand for so many 0s and so many 1s."""
    thresholds, rank = np.unique(-scores, return_inverse=True)  # tied scores move together
    false, true = (np.append(0, np.bincount(rank, rows).cumsum()) for rows in (zeros, ones))
    return false / false[-1], true / true[-1], np.append(np.inf, -thresholds)


def roc_auc(y: ArrayLike, scores: ArrayLike) -> float:
    """The area under the ROC curve: how often a 1 outscores a 0, counting ties as half.

    Parameters
    ----------
    y : array_like
        The labels, with both 0 and 1 among them.
    scores : array_like
        Probabilities, logits or anything else that is higher for a likelier 1.

    Returns
    -------
    float
        1 for a perfect ranking, and about 0.5 for a random one.

    Examples
    --------
    >>> roc_auc([0, 1, 0, 1], [0.1, 0.3, 0.4, 0.8])
    0.75
    """
    false_rate, true_rate, _ = roc_curve(y, scores)
    return float(np.trapezoid(true_rate, false_rate))


def brier_score(y: ArrayLike, p: ArrayLike) -> float:
    """The mean squared difference between probability and label.

    Parameters
    ----------
    y, p : array_like
        The labels, 0 or 1, and each row's probability of being 1.

    Returns
    -------
    float
        0 is perfect, and always saying a half scores 0.25.

    Examples
    --------
    >>> brier_score([0, 1], [0.25, 0.75])
    0.0625
    """
    y, p = _with_probabilities(y, p)
    return float(np.mean((p - y) ** 2))


def cross_entropy(y: ArrayLike, p: ArrayLike) -> float:
    """The mean log-loss, from probabilities. Being certain and wrong makes it infinite.

    Parameters
    ----------
    y, p : array_like
        The labels, 0 or 1, and each row's probability of being 1.

    Returns
    -------
    float
        0 is perfect, and always saying a half scores log 2.

    Examples
    --------
    >>> round(cross_entropy([0, 1], [0.25, 0.75]), 3)
    0.288
    """
    y, p = _with_probabilities(y, p)
    with np.errstate(divide="ignore"):
        return float(-np.mean(np.log(np.where(y == 1, p, 1 - p))))


def calibration_table(y: ArrayLike, p: ArrayLike, bins: int = 10) -> pd.DataFrame:
    """Compare what was predicted with what happened, in bins of probability.

    Parameters
    ----------
    y, p : array_like
        The labels, 0 or 1, and each row's probability of being 1.
    bins : int, default 10
        How many bins of equal width lie between 0 and 1.

    Returns
    -------
    DataFrame
        For each occupied bin, the mean `predicted`, the fraction `observed` and the `count`.

    Examples
    --------
    >>> calibration_table([0, 0, 1, 1], [0.1, 0.6, 0.7, 0.8], bins=2).round(2)
       predicted  observed  count
    0        0.1      0.00      1
    1        0.7      0.67      3
    """
    y, p = _with_probabilities(y, p)
    bins = whole_number(bins, "bins", least=1)
    which = np.searchsorted(np.linspace(0, 1, bins + 1)[1:-1], p)
    groups = pd.DataFrame({"predicted": p, "observed": y}).groupby(which)
    return groups.mean().assign(count=groups.size())


def _share(counts: Array, reason: str) -> float:
    if counts.sum() == 0:
        warnings.warn(f"{reason} is undefined. It is NaN.", CourseWarning, stacklevel=3)
        return np.nan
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
