"""A line search for the strong Wolfe conditions (lesson 07)."""

from __future__ import annotations  # so that help() shows the types by name

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from course_engine.arrays import Array

from ..checks import NUMBER, numbers, require_finite, require_positive
from .start import Derivative, Function, checked_start, gradient_at, value_at

MAX_TRIALS = 100
ROUNDING = 1e-13  # values of f this close, relative to their size, cannot be told apart


@dataclass(frozen=True)
class LineSearchResult:
    """The step `alpha`, with f (`fun`) and its gradient (`jac`) there. A failure has step 0."""

    alpha: float
    fun: float
    jac: Array
    success: bool
    message: str
    nfev: int


class Trial(NamedTuple):
    """A step alpha, with psi(alpha) and psi'(alpha)."""

    alpha: float
    value: float
    slope: float


def wolfe_line_search(
    f: Function,
    grad: Derivative,
    x: ArrayLike,
    direction: ArrayLike,
    *,
    c1: float = 1e-4,
    c2: float = 0.9,
    first_trial: float = 1.0,
    known: tuple[float, Array] | None = None,
) -> LineSearchResult:
    """Find a step along `direction` that meets both strong Wolfe conditions, or say why not.

    When a trial changes f by less than one part in 10^13, rounding hides the decrease, so the
    decrease is estimated from the two slopes.

    Parameters
    ----------
    f, grad : callable
        f(x) gives a number, and grad(x) its gradient, for a vector x.
    x, direction : array_like
        Where the search starts, and a direction in which f falls.
    c1 : float, default 1e-4
        f must fall by at least this share of what the tangent promises.
    c2 : float, default 0.9
        The slope's size must shrink to at most this share. 0 < c1 < c2 < 1.
    first_trial : float, default 1.0
        The step to try first.
    known : tuple, optional
        (f(x), grad(x)), if you have them.

    Returns
    -------
    LineSearchResult
        The step `alpha`, with `fun` and `jac` there; `success`, `message` and `nfev`.

    Examples
    --------
    >>> wolfe_line_search(lambda x: x @ x, lambda x: 2 * x, [1.0], [-4.0]).alpha
    0.25
    """
    if not (isinstance(c1, NUMBER) and isinstance(c2, NUMBER) and 0 < c1 < c2 < 1):
        raise ValueError(f"Choose 0 < c1 < c2 < 1; got c1={c1!r} and c2={c2!r}.")
    require_positive(first_trial, "first_trial")
    if known is not None and not _is_value_and_gradient(known, x):
        raise ValueError("known must be the pair (f(x), grad(x)). Leave it out to compute them.")
    x, value, g = (np.asarray(x), *known) if known else checked_start(f, grad, x, "x")
    direction = numbers(direction, "direction", ndim=1)
    require_finite(direction, "direction")
    if direction.shape != x.shape:
        raise ValueError(f"direction has {len(direction)} entries and x has {len(x)}. Match them.")
    nfev = 0 if known else 1

    def failure(message: str) -> LineSearchResult:
        return LineSearchResult(0.0, value, g, False, message, nfev)

    start = Trial(0.0, value, float(g @ direction))
    if not start.slope < 0:
        return failure("This is not a descent direction: f does not fall along it. Check its sign.")

    short, long, alpha = start, None, first_trial  # an acceptable step lies between the first two
    for _ in range(MAX_TRIALS):
        with np.errstate(all="ignore"):  # a trial where f is undefined counts as too long
            point = x + alpha * direction
            trial_value, trial_g = value_at(f, point), gradient_at(grad, point)
            trial = Trial(alpha, trial_value, float(trial_g @ direction))
        nfev += 1
        decreased = _sufficient_decrease(start, trial, c1)
        if decreased and abs(trial.slope) <= c2 * abs(start.slope):
            message = "The step meets both Wolfe conditions."
            return LineSearchResult(alpha, trial.value, trial_g, True, message, nfev)
        if decreased and trial.slope < 0:
            short = trial
        else:
            long = trial
        alpha = 4 * alpha if long is None else _interpolate(short, long)
        if long is not None and not short.alpha < alpha < long.alpha:
            break
    if long is None:
        return failure(
            "f was still falling steeply at the longest step tried, so it may have no minimum. "
            "Check the sign of f, and that grad is its gradient."
        )
    if not math.isfinite(long.value + long.slope):
        return failure(
            "f falls right up to where f or grad is undefined, or raises an error. "
            "If the variables have limits, transform them so that they have none."
        )
    return failure(
        "No step meets the Wolfe conditions. Check grad against finite differences; "
        "if it is right, f is not smooth here or rounding error allows no more progress."
    )


def _is_value_and_gradient(known: Any, x: ArrayLike) -> bool:
    is_pair = isinstance(known, tuple | list) and len(known) == 2
    return is_pair and isinstance(known[0], NUMBER) and np.shape(known[1]) == np.shape(x)


def _sufficient_decrease(start: Trial, trial: Trial, c1: float) -> bool:
    if not (math.isfinite(trial.value) and math.isfinite(trial.slope)):
        return False
    change = trial.value - start.value
    if abs(change) <= ROUNDING * abs(start.value):
        change = trial.alpha * (start.slope + trial.slope) / 2  # exact for a parabola
    return change <= c1 * trial.alpha * start.slope


def _interpolate(short: Trial, long: Trial) -> float:
    """The lowest point of the cubic through both trials, kept clear of the bracket's ends."""
    width = long.alpha - short.alpha
    rise = long.value - short.value
    # For t from 0 to 1 across the bracket, the cubic is short.value + a t + b t^2 + c t^3.
    a = short.slope * width
    c = a + long.slope * width - 2 * rise
    b = rise - a - c
    denominator = b + math.sqrt(max(b * b - 3 * a * c, 0))
    t = -a / denominator if 0 < denominator < math.inf else 0.5
    return short.alpha + width * min(max(t, 0.1), 0.9)
