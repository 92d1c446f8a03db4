"""New columns that are centred, uncorrelated and of unit spread, whatever the old ones' units.

This is lesson 04's standardising taken one step further, and it exposes redundant columns.
"""

from contextlib import suppress

import numpy as np

from course_engine.arrays import Array

from .blocks import row_blocks

REDUNDANT = 1e-12  # the share of a column's variance below which it adds nothing new
LAST_BIT = 1e-15  # a column that varies by less than this share of its size is constant
AMPLIFICATION = 1e3  # a conversion that magnifies rounding errors more than this needs care
EXTREME_UNIT = 1e50  # products of values beyond this, or below its reciprocal, may leave the range
LONG_RECIPE = 100  # beyond this squared length, a combination's own rounding errors count


class Whitening:
    """The new columns are (X - mean) @ W. Weights v on them are the weights w = T @ v on X.

    With `counts`, each row counts that many times in the means and the spreads.
    """

    def __init__(self, X: Array, l2: float = 0.0, counts: Array | None = None) -> None:
        mean, covariance, unit = _moments(X, counts)
        if l2:  # it adds l2 to the curvature, of which the data supplies about covariance / 4
            covariance += np.diag((2 * np.sqrt(l2) / unit) ** 2)
        spread = np.sqrt(covariance.diagonal())
        spread[spread == 0] = 1
        kept, inverse_root = _independent_columns(covariance / np.outer(spread, spread))

        self.mean = mean
        self.redundant = np.array(sorted(set(range(len(mean))) - set(kept)), dtype=int)
        self.W = np.zeros((len(mean), len(kept)))
        self.W[kept] = inverse_root / (spread * unit)[kept, None]
        self.T = np.zeros((len(mean) + 1, len(kept) + 1))
        self.T[0, 0], self.T[0, 1:], self.T[1:, 1:] = 1, -mean @ self.W, self.W
        # Converting the weights is cheaper than converting the rows, but with a huge offset,
        # extreme units or nearly dependent columns it would cancel too many digits.
        sizes = np.abs(mean) + spread * unit
        extreme = (unit > EXTREME_UNIT) | (unit < 1 / EXTREME_UNIT)
        self.delicate = bool((sizes @ np.abs(self.W) > AMPLIFICATION).any() or extreme.any())

    def apply(self, rows: Array) -> Array:
        return (rows - self.mean) @ self.W

    def whitened_weights(self, w: Array) -> Array:
        """The v for which T @ v is w. The redundant columns' weights must be 0."""
        W, slopes = np.delete(self.W, self.redundant, axis=0), np.delete(w[1:], self.redundant)
        return np.append(w[0] + self.mean @ w[1:], np.linalg.solve(W, slopes))


def _moments(X: Array, counts: Array | None) -> tuple[Array, Array, Array]:
    """The columns' means, and their covariance matrix in units that cannot overflow."""
    n, m = X.shape
    shares = np.full(n, 1 / n) if counts is None else counts / counts.sum()
    origin, offset, unit = X[shares.argmax()], np.zeros(m), np.zeros(m)
    for rows in row_blocks(n):
        shifted = np.subtract(X[rows], origin, order="F").T  # a constant column becomes exactly 0
        offset += shifted @ shares[rows]
        unit = np.maximum(unit, np.abs(shifted).max(axis=1))
    mean, products = origin + offset, np.zeros((m, m))
    unit[unit <= LAST_BIT * np.abs(mean)] = 0
    constant, unit = unit == 0, np.where(unit == 0, 1, unit)
    for rows in row_blocks(n):
        centred = np.subtract(X[rows], mean, order="F")  # NumPy is quicker along whole columns
        centred *= ~constant / unit
        if counts is not None:
            centred *= np.sqrt(n * shares[rows, None])
        products += centred.T @ centred
    return mean, products / n, unit


def _independent_columns(correlation: Array) -> tuple[list[int], Array]:
    """The columns that are not combinations of earlier ones, and the matrix that whitens them."""
    with suppress(np.linalg.LinAlgError):  # usually that is all of them, and NumPy is quicker
        W = np.linalg.inv(np.linalg.cholesky(correlation)).T
        if np.abs(W).max() < AMPLIFICATION:
            return list(range(len(W))), W
    kept: list[int] = []
    W = np.zeros_like(correlation)
    for j, column in enumerate(correlation):
        earlier = W[:, : len(kept)]
        explained = column @ earlier  # its correlation with each new column so far
        unexplained = column[j] - explained @ explained
        recipe = -earlier @ explained
        recipe[j] += 1
        if unexplained > REDUNDANT * max(1, recipe @ recipe / LONG_RECIPE):
            W[:, len(kept)] = recipe / np.sqrt(unexplained)
            kept.append(j)
    return kept, W[kept, : len(kept)]
