"""The bookkeeping that every minimiser shares: where it has been, and why it stopped."""

from dataclasses import dataclass, field
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from course_engine.arrays import Array

from .line_search import wolfe_line_search
from .start import Derivative, Function, checked_start

UNDERFLOW = 1e-300  # to divide by anything smaller risks overflow


@dataclass(frozen=True)
class OptimizeResult:
    """Where a minimiser stopped (`x`), with f (`fun`) and its gradient (`jac`) there.

    `success` is true only if `tol` was met, and `message` says why it stopped. It took `nit`
    steps, `nfev` calls of f and `njev` of grad. `path` has a row per iterate, the start first.
    Only `bfgs` sets `hess_inv`, its last approximation of the inverse Hessian.
    """

    x: Array
    fun: float
    jac: Array
    success: bool
    message: str
    nit: int
    nfev: int
    njev: int
    path: Array = field(repr=False)
    hess_inv: Array | None = field(default=None, repr=False)


class Run:
    """A minimisation in progress: the point `x`, the `value` of f and the gradient `g`."""

    def __init__(
        self, f: Function, grad: Derivative, x0: ArrayLike, tol: float, max_iter: int
    ) -> None:
        if not all(isinstance(limit, Real) and limit >= 0 for limit in (tol, max_iter)):
            raise ValueError(f"tol and max_iter must be 0 or more; got {tol!r} and {max_iter!r}.")
        self.f, self.grad, self.tol, self.max_iter = f, grad, tol, max_iter
        self.x, self.value, self.g = checked_start(f, grad, x0, "x0")
        self.path = [self.x]
        self.nfev = self.njev = 1
        self.failure = ""

    @property
    def gradient_norm(self) -> float:
        return float(np.sqrt(self.g @ self.g))

    def unfinished(self) -> bool:
        steps = len(self.path) - 1
        return not self.failure and self.gradient_norm > self.tol and steps < self.max_iter

    def move_to(self, x: Array, g: Array) -> None:
        self.x, self.g = x, g
        self.path.append(x)

    def search(self, direction: Array, first_trial: float = 1.0) -> tuple[Array, Array]:
        """Take a Wolfe step. Return the changes in x and in the gradient: zero if it failed."""
        x, g = self.x, self.g
        step = wolfe_line_search(
            self.f, self.grad, x, direction, first_trial=first_trial, known=(self.value, g)
        )
        self.nfev += step.nfev
        self.njev += step.nfev
        if step.success:
            self.value = step.fun
            self.move_to(x + step.alpha * direction, step.jac)
        else:
            self.failure = f"The line search failed. {step.message}"
        return self.x - x, self.g - g

    def result(
        self, advice: str = "Raise max_iter, or rescale the variables.", M: Array | None = None
    ) -> OptimizeResult:
        """The report. `advice` is what to try if the steps ran out."""
        success = self.gradient_norm <= self.tol and not self.failure
        if success:
            message = f"Converged: the gradient norm is at most {self.tol:g}."
        else:
            message = self.failure or (
                f"Not converged: the gradient norm is still above {self.tol:g} "
                f"after max_iter={self.max_iter} steps. {advice}"
            )
        counts = len(self.path) - 1, self.nfev, self.njev
        path = np.array(self.path)
        return OptimizeResult(self.x, self.value, self.g, success, message, *counts, path, M)
