"""BFGS (lesson 08): Newton-like steps from gradients alone."""

from __future__ import annotations  # so that help() shows the types by name

import numpy as np
from numpy.typing import ArrayLike

from course_engine.arrays import Array

from ..checks import real_array, require_finite
from .run import UNDERFLOW, OptimizeResult, Run
from .start import Derivative, Function


def bfgs_update(M: Array, s: Array, q: Array) -> Array:
    """Correct an approximation of the inverse Hessian, after one step.

    Parameters
    ----------
    M : ndarray
        The approximation so far, a symmetric matrix.
    s, q : ndarray
        The step, and the change that it made in the gradient. q @ s should be positive.

    Returns
    -------
    ndarray
        A new M, for which M @ q is s.

    Examples
    --------
    >>> s, q = np.array([1.0, 0.0]), np.array([2.0, 1.0])
    >>> (bfgs_update(np.eye(2), s, q) @ q).tolist()
    [1.0, 0.0]
    """
    # (I - rho s q^T) M (I - rho q s^T) + rho s s^T, multiplied out to avoid matrix products.
    rho, Mq = 1 / (q @ s), M @ q
    cross = np.outer(s, Mq)
    return M - rho * (cross + cross.T) + rho * (1 + rho * (q @ Mq)) * np.outer(s, s)


def bfgs(
    f: Function,
    grad: Derivative,
    x0: ArrayLike,
    *,
    tol: float = 1e-6,
    max_iter: int = 1000,
    hess_inv0: Array | None = None,
) -> OptimizeResult:
    """Minimise f by BFGS: search along -M g, then update M, which imitates the inverse Hessian.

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
    hess_inv0 : ndarray, optional
        The first M, symmetric and positive definite. The default, the identity, knows nothing of
        the scale of f. So from there the first trial step is at most one unit long, and later ones
        expect at most three times the last fall in f.

    Returns
    -------
    OptimizeResult
        The last point `x`, with `fun` and `jac` there; `success` and `message`; the counts `nit`,
        `nfev` and `njev`; and the `path`, with a row for each iterate. `hess_inv` is the last M.

    Examples
    --------
    >>> result = bfgs(lambda x: (x - 3) @ (x - 3), lambda x: 2 * (x - 3), [0, 1])
    >>> result.success, result.x.round(3).tolist()
    (True, [3.0, 3.0])
    """
    run = Run(f, grad, x0, tol, max_iter)
    M = np.eye(len(run.x)) if hess_inv0 is None else _checked_inverse(hess_inv0, len(run.x))
    hoped_fall = run.gradient_norm if hess_inv0 is None else np.inf
    while run.unfinished():
        if not run.g @ M @ run.g > 0:  # rounding has spoilt M, so start it afresh
            M = np.eye(len(run.x))
        direction, before = -M @ run.g, run.value
        promised_fall = float(-run.g @ direction)  # by the tangent, at alpha = 1
        first_trial = hoped_fall / promised_fall if 0 < hoped_fall < promised_fall else 1.0
        s, q = run.search(direction, first_trial)
        if q @ s > UNDERFLOW:  # the Wolfe conditions promise q.s > 0 if the search succeeds
            M = bfgs_update(M, s, q)
        if hess_inv0 is None:
            hoped_fall = 3 * (before - run.value)
    return run.result(M=M)


def _checked_inverse(hess_inv0: ArrayLike, size: int) -> Array:
    M = real_array(hess_inv0, "hess_inv0")
    if M.shape != (size, size):
        raise ValueError(f"hess_inv0 has shape {M.shape}; it must be {(size, size)}.")
    require_finite(M, "hess_inv0")
    scale = np.sqrt(np.abs(np.outer(M.diagonal(), M.diagonal())))  # so that units do not matter
    if not ((np.abs(M - M.T) < 1e-6 * scale).all() and np.linalg.eigvalsh(M / scale)[0] > 0):
        raise ValueError(
            "hess_inv0 must be symmetric and positive definite, or the steps may go uphill. "
            "Leave it out to start from the identity."
        )
    return M
