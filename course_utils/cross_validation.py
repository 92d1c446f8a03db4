"""Predict every row from a model that never saw it (lesson 10)."""

import copy
from typing import Any

import numpy as np
import pandas as pd

from course_engine.arrays import Array
from course_engine.messages import listing

from .checks import whole_number
from .fitting.encoding import label_vector, two_classes


def stratified_folds(y: Any, n_folds: int = 10, seed: int = 0) -> Array:
    """Each row's fold number. The rows of each class are shuffled, then dealt out like cards."""
    y = label_vector(y, y)
    n_folds = whole_number(n_folds, "n_folds", least=2)
    if n_folds > len(y):
        raise ValueError(f"n_folds must be from 2 to the {len(y)} rows; got {n_folds}.")
    rng = np.random.default_rng(seed)
    order = np.concatenate([rng.permutation(np.flatnonzero(y == c)) for c in np.unique(y)])
    folds = np.empty(len(y), dtype=int)
    folds[order] = np.arange(len(y)) % n_folds
    return folds


def cross_val_probabilities(model: Any, X: Any, y: Any, n_folds: int = 10, seed: int = 0) -> Array:
    """Each row's probability of the positive class, from a copy of `model` fitted without its fold.

    A level that only the held-out fold has cannot be predicted, and raises an error.
    """
    y = label_vector(y, X)
    X = X if isinstance(X, pd.DataFrame | pd.Series) else np.asarray(X)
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
