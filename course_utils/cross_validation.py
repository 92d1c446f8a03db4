"""Predict every row from a model that never saw it (lesson 10)."""

import copy
from typing import Any

import numpy as np
import pandas as pd

from course_engine.arrays import Array
from course_engine.messages import listing

from .checks import random_generator, whole_number
from .fitting.encoding import label_vector, two_classes


def stratified_folds(y: Any, n_folds: int = 10, seed: int = 0) -> Array:
    """Each row's fold number. The rows of each class are shuffled, then dealt out like cards.

    Parameters
    ----------
    y : array_like
        The labels, of any number of classes.
    n_folds : int, default 10
        From 2 to the number of rows.
    seed : int, default 0
        The same seed gives the same folds.

    Returns
    -------
    ndarray
        A number from 0 to `n_folds` - 1 for each row.

    Examples
    --------
    >>> folds = stratified_folds([0, 0, 0, 0, 1, 1], n_folds=2)
    >>> sorted(folds[:4].tolist()), sorted(folds[4:].tolist())
    ([0, 0, 1, 1], [0, 1])
    """
    if np.ndim(y) == 0:
        raise ValueError(f"y must hold a label for each row; got {y!r}.")
    y = label_vector(y, y)
    if len({isinstance(label, str) for label in pd.unique(y)}) > 1:
        raise ValueError(f"y mixes text and numbers: {listing(pd.unique(y))}. Use one kind.")
    n_folds = whole_number(n_folds, "n_folds", least=2)
    if n_folds > len(y):
        raise ValueError(f"n_folds must be from 2 to the {len(y)} rows; got {n_folds}.")
    rng = random_generator(seed)
    order = np.concatenate([rng.permutation(np.flatnonzero(y == c)) for c in np.unique(y)])
    folds = np.empty(len(y), dtype=int)
    folds[order] = np.arange(len(y)) % n_folds
    return folds


def cross_val_probabilities(model: Any, X: Any, y: Any, n_folds: int = 10, seed: int = 0) -> Array:
    """Each row's probability of the positive class, from a copy of `model` fitted without its fold.

    A level that only the held-out fold has cannot be predicted, and raises an error.

    Parameters
    ----------
    model : object
        Anything with `fit` and `predict_proba`. It is left as it was.
    X, y : array_like or pandas objects
        The table, and a label for each row. Any two labels will do.
    n_folds : int, default 10
        From 2 to the number of rows.
    seed : int, default 0
        The same seed gives the same folds.

    Returns
    -------
    ndarray
        The held-out probabilities, in the order of the rows.

    Examples
    --------
    >>> from course_utils import LogisticRegression, load_titanic, roc_auc
    >>> titanic = load_titanic()
    >>> X, y = titanic[["pclass", "female", "age"]], titanic["survived"]
    >>> round(roc_auc(y, cross_val_probabilities(LogisticRegression(), X, y)), 1)
    0.8
    """
    if isinstance(model, type) or not (hasattr(model, "fit") and hasattr(model, "predict_proba")):
        raise ValueError(
            f"model must be an object with fit and predict_proba; got {model!r}. "
            "Pass one such as LogisticRegression(), with the brackets."
        )
    X = X if isinstance(X, pd.DataFrame | pd.Series) else np.asarray(X)
    if X.ndim == 0:
        raise ValueError("X must be a table with a row for each label. Pass an array or DataFrame.")
    y = label_vector(y, X)
    classes, positive = two_classes(y)
    counts = np.bincount(positive)
    if counts.min() < 2:
        raise ValueError(f"y has only one row of {listing(classes[counts < 2])}. Collect more.")
    folds, p = stratified_folds(y, n_folds, seed), np.empty(len(y))
    for fold in np.unique(folds):
        held_out = folds == fold
        fitted = copy.deepcopy(model).fit(X[~held_out], y[~held_out])
        p[held_out] = fitted.predict_proba(X[held_out])[:, 1]
    return p
