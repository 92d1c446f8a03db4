"""The log-loss and its derivatives, added up a block of rows at a time (lesson 15).

A block stays in the processor's cache while we work on it, and nothing as large as X is made.
"""

from collections.abc import Iterator

import numpy as np

from course_engine.arrays import Array

from ..checks import whole_number

BLOCK_ROWS = 4096
HESSIAN_ROWS = BLOCK_ROWS // 3 + 1  # with more, NumPy can lose time sharing a product between cores


def row_blocks(n: int, size: int = BLOCK_ROWS) -> Iterator[slice]:
    """Cut n rows into blocks.

    Parameters
    ----------
    n : int
        The number of rows.
    size : int, default 4096
        The rows in each block. The last may have fewer.

    Returns
    -------
    iterator of slice

    Examples
    --------
    >>> [np.arange(5)[rows].tolist() for rows in row_blocks(5, size=2)]
    [[0, 1], [2, 3], [4]]
    """
    n, size = whole_number(n, "n", least=0), whole_number(size, "size", least=1)
    return (slice(start, start + size) for start in range(0, n, size))


def block_sums(
    w: Array, X: Array, y: Array, curvature: bool, counts: Array | None = None
) -> tuple[float, Array, Array]:
    """One block's loss, gradient and Hessian. For speed, the arguments are not checked.

    Parameters
    ----------
    w : ndarray
        The weights, the intercept first.
    X, y : ndarray
        The block's rows, with no column of ones, and their labels, 0 or 1.
    curvature : bool
        Whether to find the Hessian. If not, it is left empty.
    counts : ndarray, optional
        How many times each row counts.

    Returns
    -------
    loss, g, H
        Sums over the rows, and not means.

    Examples
    --------
    >>> loss, g, H = block_sums(np.zeros(2), np.array([[2.0], [4.0]]), np.array([0, 1]), True)
    >>> g.tolist(), H.tolist()
    ([0.0, -1.0], [[0.5, 1.5], [1.5, 5.0]])
    """
    sign = 1.0 - 2.0 * y
    z = sign * (X @ w[1:] + w[0])  # the logit of the label that did not happen
    small = np.exp(-np.abs(z))  # the one exponential that all three formulas share
    losses = np.maximum(z, 0) + np.log1p(small)
    larger = 1 / (1 + small)  # the larger of p and 1 - p
    error = sign * larger * np.maximum(small, z > 0)  # p - y
    if counts is not None:
        losses, error, small = counts * losses, counts * error, counts * small
    g, H = np.empty(len(w)), np.zeros((len(w), len(w)) if curvature else 0)
    g[0], g[1:] = error.sum(), error @ X
    if curvature:
        root = np.sqrt(small) * larger  # the square root of p(1 - p), times the count
        for rows in row_blocks(len(y), HESSIAN_ROWS):
            weighted = X[rows] * root[rows, None]
            H[1:, 1:] += weighted.T @ weighted
            H[0, 1:] += root[rows] @ weighted
        H[0, 0], H[1:, 0] = root @ root, H[0, 1:]
    return losses.sum(), g, H


def rough_block_gradient(w: Array, X: Array, y: Array, counts: Array | None = None) -> Array:
    """The gradient alone, with p to seven digits. That is enough to steer by, and much quicker."""
    with np.errstate(over="ignore"):  # an infinite e^-z rightly makes p zero
        p = 1 / (1 + np.exp(X @ -w[1:] - w[0], dtype=np.float32))
    error = (p - y).astype(float) if counts is None else counts * (p - y)
    g = np.empty(len(w))
    g[0], g[1:] = error.sum(), error @ X
    return g
