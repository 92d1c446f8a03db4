"""BFGS (lesson 08): Newton-like steps from gradients alone."""

import numpy as np
from numpy.typing import ArrayLike

from course_engine.arrays import Array

from ..checks import real_array, require_finite
from .run import UNDERFLOW, OptimizeResult, Run
from .start import Derivative, Function


def bfgs_update(M: Array, s: Array, q: Array) -> Array:
    """Correct the inverse-Hessian approximation M after a step s changed the gradient by q."""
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
    """Search along -M g, then update M. It starts as `hess_inv0`, or else the identity.

    The identity knows nothing of the scale of f, so from there the first trial step is at most
    one unit long, and later ones expect at most three times the last fall in f.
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
