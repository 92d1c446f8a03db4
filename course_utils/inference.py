"""Standard errors, tests and intervals from the covariance of the weights (lesson 11)."""

import math
from statistics import NormalDist

import numpy as np
import pandas as pd

from course_engine.arrays import Array


def wald_table(terms: list[str], coef: Array, covariance: Array) -> pd.DataFrame:
    """One row per term, with two-sided p-values and 95% intervals for the coefficient."""
    std_err = np.sqrt(covariance.diagonal())
    z = coef / std_err
    margin = NormalDist().inv_cdf(0.975) * std_err
    with np.errstate(over="ignore"):
        odds_ratio = np.exp(coef)
    columns = {
        "coef": coef,
        "std_err": std_err,
        "z": z,
        "p_value": [math.erfc(abs(value) / math.sqrt(2)) for value in z],  # both normal tails
        "ci_low": coef - margin,
        "ci_high": coef + margin,
        "odds_ratio": odds_ratio,
    }
    return pd.DataFrame(columns, index=pd.Index(terms, name="term"))


def sandwich(bread: Array, X: Array, errors: Array, groups: Array | None = None) -> Array:
    """A covariance that holds for weighted rows, or for rows that come in groups (lesson 19).

    `bread` is the usual covariance, and `errors` each row's p - y, times its weight. X has no
    column of ones. `groups` numbers each row's group from 0; by default each row is its own.
    """
    groups = np.arange(len(X)) if groups is None else groups
    gradients = [np.bincount(groups, errors * x) for x in (1, *X.T)]  # a row for each weight
    moves = bread @ gradients  # how far each group moves the weights
    return moves @ moves.T
