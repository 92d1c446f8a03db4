"""Detect separation (lesson 12): a direction in which the loss falls for ever."""

from typing import NamedTuple

import numpy as np

from course_engine.arrays import Array

from .blocks import row_blocks
from .cases import Cases
from .whitening import Whitening

SLACK = 1e-9  # a row this close to the boundary, relative to its size, lies on it
SAFE_MOVE = 0.5  # if a Newton step moves no logit by as much as 1, a finite minimum exists
SURE = 5  # by the end of a fit, every separated row has a margin far above this
MOST_SUSPECTS = 32  # the most columns that are tried together as the cause
OFFENDERS = 200  # constraints added to the linear programme at a time
MAGNIFY = 1e3  # for the constraints, so that the programme's own tolerance is finer than SLACK


class Separation(NamedTuple):
    rows: Array  # whether each row is predicted perfectly
    columns: list[int]  # the cause
    unbounded: Array  # whether each weight, the intercept first, is left without an estimate


def could_be_separated(cases: Cases, whitening: Whitening, step: Array) -> bool:
    """A quick test, from the Newton step that remains at the end of a fit that is not flat."""
    X, _, counts = cases
    # No row's whitened length exceeds sqrt(n (m + 1)), so a tiny step needs no pass over X.
    n = len(X) if counts is None else counts.sum() / counts.min()
    if np.linalg.norm(step) * np.sqrt(n * len(step)) < SAFE_MOVE:
        return False
    w = whitening.T @ step
    return any(np.abs(X[rows] @ w[1:] + w[0]).max() > SAFE_MOVE for rows in row_blocks(len(X)))


def find_separation(cases: Cases, weights: Array, redundant: Array) -> Separation | None:
    """Judge from the weights at which a fit stopped. Only the rows that it is sure of can count."""
    kept = np.delete(np.arange(cases.X.shape[1]), redundant)
    X, w = cases.X[:, kept], weights[np.append(0, kept + 1)]
    rows = _perfect_rows(X, cases.y, cases.margins(weights) > SURE, w)
    if not rows.any():
        return None
    unbounded = np.zeros(len(weights), dtype=bool)
    unbounded[np.append(0, kept + 1)] = _Freedom(X, ~rows).moves_weights()
    pull = np.abs(weights[1:]) * np.ptp(cases.X, axis=0)
    suspects = sorted(np.flatnonzero(unbounded[1:]).tolist(), key=lambda j: -pull[j])
    return Separation(rows, _causes(cases.X, cases.y, rows, suspects), unbounded)


def _causes(X: Array, y: Array, perfect: Array, suspects: list[int]) -> list[int]:
    """The columns that separate alone, then small groups of others while rows are unexplained."""
    causes = [j for j in suspects if _separates_alone(X[:, j], y)]
    while not causes or (perfect & ~_perfect_rows(X[:, causes], y, perfect)).any():
        group = _small_group(X, y, perfect, [j for j in suspects if j not in causes])
        if not group:
            break
        causes += group
    return sorted(causes or suspects)


def _separates_alone(x: Array, y: Array) -> bool:
    ones, zeros = x[y], x[~y]
    return bool(ones.min() >= zeros.max() or zeros.min() >= ones.max())


def _small_group(X: Array, y: Array, perfect: Array, suspects: list[int]) -> list[int]:
    """The first few suspects that separate some rows, less each one that is not needed."""

    def separate(columns: list[int]) -> bool:
        return bool(columns) and bool(_perfect_rows(X[:, columns], y, perfect).any())

    sizes = [size for size in (2, 8, MOST_SUSPECTS) if size < len(suspects)]
    if len(suspects) <= MOST_SUSPECTS or not perfect.all():
        sizes.append(len(suspects))
    group = next((suspects[:size] for size in sizes if separate(suspects[:size])), [])
    if len(group) <= MOST_SUSPECTS:
        for j in group[::-1]:
            if separate(fewer := [other for other in group if other != j]):
                group = fewer
    return group


class _Freedom:
    """The directions in which the weights can move without changing the `fixed` rows' logits.

    They are the columns of `directions`, and apply to the rows as `design` writes them.
    """

    def __init__(self, X: Array, fixed: Array) -> None:
        held = X[fixed]
        typical = held if len(held) else X
        self.origin, spread = (
            np.quantile(typical, 0.5, axis=0, method="lower"),
            np.ptp(typical, axis=0),
        )
        self.scale = np.where(spread > 0, spread, np.ptp(X, axis=0))
        R = np.zeros((1, X.shape[1] + 1))  # a few rows that span the same space as the fixed ones
        for rows in row_blocks(len(held)):
            R = np.asarray(np.linalg.qr(np.vstack([R, self.design(held[rows])]), mode="r"))
        _, lengths, axes = np.linalg.svd(R)
        free = axes[np.count_nonzero(lengths > SLACK * lengths[0]) :].T
        self.directions = np.where(np.abs(free) > SLACK, free, 0)

    def design(self, X: Array) -> Array:
        return np.column_stack([np.ones(len(X)), (X - self.origin) / self.scale])

    def along(self, X: Array) -> Array:
        """How fast each direction moves each row's logit."""
        design = self.design(X)
        moves = design @ self.directions
        rounding = SLACK * (1 + np.abs(design) @ np.abs(self.directions))
        return np.where(np.abs(moves) > rounding, moves, 0)

    def coordinates(self, w: Array) -> Array:
        """The part of the weights w that lies along each direction."""
        return np.append(w[0] + self.origin @ w[1:], w[1:] * self.scale) @ self.directions

    def moves_weights(self) -> Array:
        """Whether any direction changes each weight. The intercept is the logit of a row of 0s."""
        intercept = self.along(np.zeros((1, len(self.origin)))).any()
        return np.append(intercept, self.directions[1:].any(axis=1))


def _perfect_rows(X: Array, y: Array, candidates: Array, guess: Array | None = None) -> Array:
    """The candidates that weights can predict perfectly, at no cost to any row.

    The weights `guess` may prove it at once, and save a linear programme.
    """
    freedom = _Freedom(X, ~candidates)
    gains = freedom.along(X[candidates]) * np.where(y[candidates], 1, -1)[:, None]
    movable = gains.any(axis=1)
    undecided, gains = np.flatnonzero(candidates)[movable], gains[movable]
    gains /= np.abs(gains).max(axis=1, keepdims=True, initial=0)
    perfect = np.zeros(len(y), dtype=bool)
    if guess is not None and (gains @ freedom.coordinates(guess) > SLACK).all():
        perfect[undecided] = True
        return perfect
    # Enough of one direction keeps its rows safe from the next, so each search can ignore them.
    while len(gains) and (won := gains @ _best_direction(gains) > MAGNIFY * SLACK).any():
        perfect[undecided[won]] = True
        undecided, gains = undecided[~won], gains[~won]
    return perfect


def _best_direction(gains: Array) -> Array:
    """The direction with the most total gain and no loss for any row. It is 0 if none gains.

    That is a linear programme with a constraint for each row. Few of them matter, so we solve it
    with none, add the worst offenders, and repeat.
    """
    from scipy.optimize import linprog  # here, because most fits never need it

    total, active = gains.sum(axis=0), np.zeros(len(gains), dtype=bool)
    while True:
        best = linprog(-total, -MAGNIFY * gains[active], np.zeros(active.sum()), bounds=(-1, 1))
        if not best.success:
            return np.zeros(len(total))
        gain = gains @ best.x
        offenders = np.flatnonzero((gain < -SLACK) & ~active)
        if not len(offenders):
            return best.x
        active[offenders[np.argsort(gain[offenders])[:OFFENDERS]]] = True
