"""Newton's method (lesson 06), damped by the line search of lesson 07."""

from __future__ import annotations  # so that help() shows the types by name

from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike

from course_engine.arrays import Array

from ..checks import real_array, require_callable, require_finite
from .run import OptimizeResult, Run
from .start import Derivative, Function

REACH = 1e12  # a first trial goes at most this many times the size of the point
NO_SCALE = 1e-100  # a variable whose curvature has a smaller root than this is left unscaled
LEAST_CURVATURE = 1e-14  # relative to the diagonal; anything less is rounding error
SAFE_PIVOT = 1e-3  # with every Cholesky pivot above this, the Hessian needs no repair


def newton(
    f: Function,
    grad: Derivative,
    hess: Derivative,
    x0: ArrayLike,
    *,
    tol: float = 1e-6,
    max_iter: int = 100,
) -> OptimizeResult:
    """Minimise f by Newton's method: solve H d = -g and search along d, the full step first.

    Parameters
    ----------
    f, grad, hess : callable
        For a vector x, these give a number, its gradient and its Hessian.
    x0 : array_like
        The starting point.
    tol : float, default 1e-6
        Stop once the gradient's Euclidean norm is at most this.
    max_iter : int, default 100
        The most steps to take.

    Returns
    -------
    OptimizeResult
        The last point `x`, with `fun` and `jac` there; `success` and `message`; the counts `nit`,
        `nfev` and `njev`; and the `path`, with a row for each iterate.

    Examples
    --------
    >>> result = newton(lambda x: x @ x, lambda x: 2 * x, lambda x: 2 * np.eye(2), [3, 4])
    >>> result.success, result.nit  # a parabola takes one step
    (True, 1)
    """
    require_callable(hess, "hess")
    run = Run(f, grad, x0, tol, max_iter)
    while run.unfinished():
        H = real_array(hess(run.x.copy()), "The matrix from hess")
        if H.shape != (len(run.x),) * 2:
            raise ValueError(f"hess returned shape {H.shape}; it must be {(len(run.x),) * 2}.")
        require_finite(H, "The matrix from hess")
        direction = _downhill_newton_direction(H, run.g)
        # Where f is almost flat the full step is astronomical, so start the search nearer.
        reach = REACH * (1 + np.abs(run.x).max())
        run.search(direction, first_trial=min(1.0, reach / np.abs(direction).max()))
    return run.result()


def _downhill_newton_direction(H: Array, g: Array) -> Array:
    """Solve H d = -g, with any negative or zero curvature made positive so that d goes down."""
    scale = np.sqrt(np.abs(H.diagonal()))  # so that "zero" does not depend on the units
    scale[scale < NO_SCALE] = 1
    H, g = H / scale / scale[:, None], g / scale
    with suppress(np.linalg.LinAlgError):  # the usual case, and much the quicker
        if np.linalg.cholesky(H).diagonal().min() > SAFE_PIVOT:
            return -np.linalg.solve(H, g) / scale
    curvatures, axes = np.linalg.eigh(H)
    curvatures = np.maximum(np.abs(curvatures), LEAST_CURVATURE)
    return -axes @ (axes.T @ g / curvatures) / scale
