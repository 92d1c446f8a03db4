"""Limited-memory BFGS (lesson 15): keep the last few steps in place of a matrix."""

from __future__ import annotations  # so that help() shows the types by name

from collections import deque
from collections.abc import Sequence

from numpy.typing import ArrayLike

from course_engine.arrays import Array

from ..checks import whole_number
from .run import UNDERFLOW, OptimizeResult, Run
from .start import Derivative, Function


def two_loop(g: Array, pairs: Sequence[tuple[Array, Array]], gamma: float) -> Array:
    """M g, where M is gamma * I after a BFGS update with each (s, q) pair, oldest first."""
    amounts = []
    for s, q in reversed(pairs):
        amounts.append(s @ g / (q @ s))
        g = g - amounts[-1] * q
    r = gamma * g
    for (s, q), amount in zip(pairs, reversed(amounts)):
        r = r + (amount - q @ r / (q @ s)) * s
    return r


def lbfgs(
    f: Function,
    grad: Derivative,
    x0: ArrayLike,
    *,
    tol: float = 1e-6,
    max_iter: int = 1000,
    memory: int = 10,
) -> OptimizeResult:
    """Minimise f by BFGS, remembering only the last few steps.

    Parameters
    ----------
    f, grad : callable
        f(x) gives a number, and grad(x) its gradient, for a vector x.
    x0 : array_like
        The starting point.
    tol : float, default 1e-6
        Stop once the gradient's Euclidean norm is at most this.
    max_iter : int, default 1000
        The most steps to take.
    memory : int, default 10
        How many steps to remember. With none, it is gradient descent with a line search.

    Returns
    -------
    OptimizeResult
        The last point `x`, with `fun` and `jac` there; `success` and `message`; the counts `nit`,
        `nfev` and `njev`; and the `path`, with a row for each iterate.

    Examples
    --------
    >>> result = lbfgs(lambda x: (x - 3) @ (x - 3), lambda x: 2 * (x - 3), [0, 1])
    >>> result.success, result.x.round(3).tolist()
    (True, [3.0, 3.0])
    """
    memory = whole_number(memory, "memory", least=0)
    run = Run(f, grad, x0, tol, max_iter)
    pairs: deque[tuple[Array, Array]] = deque(maxlen=memory)
    gamma = 1 / max(1.0, run.gradient_norm)
    while run.unfinished():
        s, q = run.search(-two_loop(run.g, pairs, gamma))
        if min(q @ s, q @ q) > UNDERFLOW:
            pairs.append((s, q))
            gamma = float(q @ s / (q @ q))  # one over the curvature along the last step
    return run.result()
