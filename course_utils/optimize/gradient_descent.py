"""Gradient descent with a fixed learning rate (lesson 04)."""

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
    """Repeat x <- x - learning_rate * grad(x) until the gradient's norm is at most `tol`."""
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
