"""What the model minimises: the penalised mean log-loss, as a function of whitened weights."""

from collections.abc import Iterator

import numpy as np

from course_engine.arrays import Array

from .blocks import BLOCK_ROWS, block_sums, rough_block_gradient, row_blocks
from .cases import Cases
from .whitening import Whitening


class Objective:
    """One pass over the rows gives the value and the derivatives, so the last pass is kept.

    `ridge` is a second penalty, on the whitened weights themselves.
    """

    def __init__(self, cases: Cases, whitening: Whitening, l2: float, ridge: float = 0.0) -> None:
        X, y, counts = cases
        self.whitening = whitening
        self.total = len(y) if counts is None else float(counts.sum())
        self.penalty = ridge * np.eye(whitening.T.shape[1])
        if l2:
            root = np.sqrt(l2) * whitening.T[1:]  # l2 |coef|^2 is |root @ v|^2
            self.penalty += root.T @ root
        # A small table is whitened once. On a large one, each pass converts the weights instead,
        # unless that would lose digits.
        small = len(y) <= BLOCK_ROWS
        self._cases = Cases(np.asfortranarray(whitening.apply(X)), y, counts) if small else cases
        self._convert_rows = not small and whitening.delicate
        self._convert_weights = not small and not whitening.delicate
        self.passes = 0
        self._point, self._has_curvature = b"", False

    def value(self, v: Array, curvature: bool = False) -> float:
        """With `curvature`, the same pass prepares the Hessian, as Newton's method will need."""
        return float(self._means(v, curvature)[0] + v @ self.penalty @ v / 2)

    def log_loss(self, v: Array) -> float:
        return float(self._means(v, curvature=False)[0])

    def gradient(self, v: Array) -> Array:
        return self._means(v, curvature=False)[1] + self.penalty @ v

    def rough_gradient(self, v: Array) -> Array:
        """The gradient to about seven decimals, from a pass that leaves out the loss."""
        T = self.whitening.T
        w = T @ v if self._convert_weights else v
        g = sum((rough_block_gradient(w, *block) for block in self._blocks()), np.zeros(len(w)))
        return (T.T @ g if self._convert_weights else g) / self.total + self.penalty @ v

    def hessian(self, v: Array) -> Array:
        return self._means(v, curvature=True)[2] + self.penalty

    def _means(self, v: Array, curvature: bool) -> tuple[float, Array, Array]:
        if v.tobytes() != self._point or (curvature and not self._has_curvature):
            self._last = self._one_pass(v, curvature)
            self._point, self._has_curvature = v.tobytes(), curvature
        return self._last

    def _one_pass(self, v: Array, curvature: bool) -> tuple[float, Array, Array]:
        T = self.whitening.T
        w = T @ v if self._convert_weights else v
        loss, g, H = 0.0, np.zeros(len(w)), np.zeros((len(w), len(w)) if curvature else 0)
        for X, y, counts in self._blocks():
            block_loss, block_g, block_H = block_sums(w, X, y, curvature, counts)
            loss, g, H = loss + block_loss, g + block_g, H + block_H
        if self._convert_weights:
            g, H = T.T @ g, T.T @ H @ T if curvature else H
        return loss / self.total, g / self.total, H / self.total

    def _blocks(self) -> Iterator[Cases]:
        self.passes += 1
        size = BLOCK_ROWS if self._convert_rows else 2 * BLOCK_ROWS  # uncopied rows take no memory
        for rows in row_blocks(len(self._cases.y), size):
            block = self._cases.take(rows)
            yield block._replace(X=self.whitening.apply(block.X)) if self._convert_rows else block
