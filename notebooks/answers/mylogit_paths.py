"""What every minimiser's path must do."""

from collections.abc import Callable
from typing import Any

import numpy as np

from course_engine.arrays import Array
from course_engine.checking.labs.probe import Probe, close, show
from course_utils.exercises.mylogit_surfaces import ROUND, Surface, vector

Step = Callable[[Array, int], str]  # given a path and k: what is wrong with step k, if anything
Minimise = Callable[[Surface, Array, float, int], Array]  # from surface, x0, tol and max_iter


def checked_path(
    mine: Probe, result: Any, surface: Surface, x0: Array, tol: float, max_iter: int, step: Step
) -> Array:
    """The result as a path, once its start, each step and its end have been found in order."""
    path = mine.numbers(result, None, "the path")
    mine.require(
        path.size, "the path is empty. It always holds the start, even if no step is taken."
    )
    mine.require(
        path.ndim == 2 and path.shape[1] == len(x0),
        f"the path should have shape (steps + 1, {len(x0)}), but it has shape {path.shape}.\n"
        "A path has every point, one to a row.",
    )
    mine.require(
        close(path[0], x0), f"the path should begin at x0, but it begins at {show(path[0])}."
    )
    steps = len(path) - 1
    for k in range(steps):
        norm = surface.steepness(path[k])
        where = f"after step {k}" if k else "at the start"
        mine.require(
            norm > tol,
            f"the gradient's norm is {norm:.4g} {where}, which is at most tol, so the path should "
            f"end there. Yours goes on to step {steps}.",
        )
        mine.require(
            k < max_iter,
            f"max_iter allows {max_iter} steps, but yours takes {steps}.\n"
            "A path that uses them all has max_iter + 1 rows: the start, and one for each step.",
        )
        mine.require(
            np.isfinite(path[k + 1]).all(),
            f"step {k + 1} goes from {show(path[k])} to {show(path[k + 1])}, which is not finite.",
        )
        complaint = step(path, k + 1)
        mine.require(not complaint, complaint)
    g = surface.grad(path[-1])
    if steps < max_iter and np.linalg.norm(g) > tol:
        mine.fail(
            f"the path stops after {steps} of its {max_iter} steps, at {show(path[-1])}, where "
            f"the gradient's norm is {np.linalg.norm(g):.4g}: still above tol."
        )
    return path


def examine_stopping(minimise: Minimise, hard: Surface, start: Array) -> None:
    """Try the two ways to end a path. `hard` takes many steps from `start`."""
    minimise(ROUND, vector(0, 0), 1e-6, 50)
    for x0, tol in [(vector(3, 4), 5.0), (vector(3, 4), 4.5), (vector(0.3, 0.4), 0.45)]:
        minimise(ROUND, x0, tol, 50)  # these tell the norms apart
    for max_iter in (0, 1, 2, 3):
        minimise(hard, start, 1e-6, max_iter)
    for tol in (1e-1, 1e-2, 1e-3):
        minimise(hard, start, tol, 100)


def must_fall(surface: Surface, path: Array, k: int) -> str:
    before, after = surface.f(path[k - 1]), surface.f(path[k])
    if after <= before + 1e-12 * abs(before):
        return ""
    return (
        f"step {k} goes from {show(path[k - 1])} to {show(path[k])}, and takes f from "
        f"{before:.6g} to {after:.6g}.\nEvery step must lower f."
    )
