"""The rows that a fit is made to."""

from typing import NamedTuple

import numpy as np

from course_engine.arrays import Array


class Cases(NamedTuple):
    """X is finite and has no column of ones, and y is boolean.

    `counts` says how many times each row counts, and is positive. None means once each.
    """

    X: Array
    y: Array
    counts: Array | None = None

    def take(self, rows: Array | slice) -> "Cases":
        return Cases(self.X[rows], self.y[rows], None if self.counts is None else self.counts[rows])

    def logits(self, w: Array) -> Array:
        return self.X @ w[1:] + w[0]

    def probabilities(self, w: Array) -> Array:
        return (1 + np.tanh(self.logits(w) / 2)) / 2  # the sigmoid, in a form that cannot overflow

    def margins(self, w: Array) -> Array:
        """Each row's logit of its own label: positive on the right side of the boundary."""
        return np.where(self.y, 1, -1) * self.logits(w)
