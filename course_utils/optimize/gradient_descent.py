"""Gradient descent with a fixed learning rate (lesson 04)."""

from __future__ import annotations  # so that help() shows the types by name

import numpy as np
from numpy.typing import ArrayLike

from ..checks import require_positive
from .run import OptimizeResult, Run
from .start import Derivative, Function, gradient_at, value_at

RUNAWAY = 1e100  # a point or gradient this large has diverged, and is about to overflow


def gradient_descent(
    f: Function,
    grad: Derivative,
    x0: ArrayLike,
    *,
    learning_rate: float = 0.1,
    tol: float = 1e-6,
    max_iter: int = 10_000,
) -> OptimizeResult:
    """Minimise f by repeating x <- x - learning_rate * grad(x).

    Parameters
    ----------
    f, grad : callable
        f(x) gives a number, and grad(x) its gradient, for a vector x.
    x0 : array_like
        The starting point.
    learning_rate : float, default 0.1
        Too large a rate diverges, and too small a one crawls.
    tol : float, default 1e-6
        Stop once the gradient's Euclidean norm is at most this.
    max_iter : int, default 10_000
        The most steps to take.

    Returns
    -------
    OptimizeResult
        The last point `x`, with `fun` and `jac` there; `success` and `message`; the counts `nit`,
        `nfev` and `njev`; and the `path`, with a row for each iterate.

    Examples
    --------
    >>> result = gradient_descent(lambda x: (x - 3) @ (x - 3), lambda x: 2 * (x - 3), [0, 1])
    >>> result.success, result.x.round(3).tolist()
    (True, [3.0, 3.0])
    """
    require_positive(learning_rate, "learning_rate")
    run = Run(f, grad, x0, tol, max_iter)
    reversals = 0
    with np.errstate(all="ignore"):
        while run.unfinished():
            x = run.x - learning_rate * run.g
            g = gradient_at(grad, x)
            run.njev += 1
            if x @ x + g @ g < RUNAWAY**2:
                reversals += int(g @ run.g < 0)
                run.move_to(x, g)
            else:
                run.failure = "Diverged: the steps grew out of range. Lower learning_rate."
        first_value, run.value = run.value, value_at(f, run.x)
    run.nfev += 1
    if not (run.failure or np.isfinite(run.value)):
        run.failure = "Diverged: the steps went where f is not finite. Lower learning_rate."
    if not run.value <= first_value:
        return run.result("f ended above its starting value, so it diverged. Lower learning_rate.")
    if reversals > len(run.path) / 10:
        return run.result("The steps keep overshooting. Lower learning_rate.")
    return run.result("Raise max_iter or learning_rate, or rescale the variables.")
