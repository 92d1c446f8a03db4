"""Known mistakes in the searches and minimisers. Each must account for every step of every run."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

import course_utils.exercises.mylogit_worked as worked
from course_engine.arrays import Array
from course_engine.checking.causes import Mistakes
from course_engine.checking.labs.probe import Probe, close
from course_utils.exercises.mylogit_cases import backtracking_lines, wolfe_lines
from course_utils.exercises.mylogit_surfaces import (
    EIGHT_ROWS,
    HUMP,
    PARABOLA,
    ROSENBROCK,
    ROUND,
    SIX_WEIGHTS,
    TILTED,
    Line,
    Surface,
    dfp,
    parallel,
    vector,
)

Runs = list[tuple[Surface, Array]]  # each surface, with the learner's path on it
Update = Callable[[Array, Array, Array, Array], Array]  # from M, s, q and the old gradient
NOT_AN_ERROR = "It raises an error when its steps run out. Return the path as far as it has got."


def _descent(
    f: Any,
    grad: Any,
    x: Array,
    rate: float,
    tol: float,
    max_iter: int,
    step: Callable[..., Array] = lambda rate, g, first: rate * g,
    size: Callable[[Array], Any] = np.linalg.norm,
) -> Array:
    path = [x]
    while len(path) <= max_iter and not size(g := grad(path[-1])) <= tol:
        path.append(path[-1] - step(rate, g, grad(x)))
    return np.array(path)


def _late_test(f: Any, grad: Any, x: Array, rate: float, tol: float, max_iter: int) -> Array:
    steps = len(_descent(f, grad, x, rate, tol, max_iter))
    return _descent(f, grad, x, rate, -1, min(steps, max_iter))


def in_gradient_descent(mine: Probe) -> str:
    def stepping(step: Callable[..., Array]) -> Callable[..., Array]:
        return partial(_descent, step=step)

    def allowing(more: int) -> Callable[..., Array]:
        return lambda f, grad, x, rate, tol, most: _descent(f, grad, x, rate, tol, most + more)

    norm = "The stopping test uses {}. Use the Euclidean norm, np.linalg.norm(g)."
    mistakes: Mistakes = {
        "It steps along the gradient, which points uphill. Step against it.": stepping(
            lambda rate, g, first: -rate * g
        ),
        "The gradient is not multiplied by the learning rate.": stepping(lambda rate, g, first: g),
        "Every step uses the start's gradient. Compute it afresh at each point.": [
            stepping(lambda rate, g, first: rate * first),
            lambda f, grad, x, *rest: _descent(f, lambda _: grad(x), x, *rest),
        ],
        "The gradient is scaled to length 1. Use it as it is.": stepping(
            lambda rate, g, first: rate * g / np.linalg.norm(g)
        ),
        norm.format("the gradient's largest entry"): partial(_descent, size=lambda g: abs(g).max()),
        norm.format("the sum of the entries' sizes"): partial(_descent, size=lambda g: sum(abs(g))),
        norm.format("the square of the norm"): partial(_descent, size=lambda g: g @ g),
        "It takes one more step after meeting a small gradient. Test before stepping.": _late_test,
        "It never stops for a small gradient.": partial(_descent, size=lambda g: np.inf),
        "It allows one step too many.": allowing(1),
        "It allows one step too few. The start is not a step.": allowing(-1),
        "The start is left out of the path.": lambda *case: list(_descent(*case)[1:]),
        "It returns only the last point. Return every point.": lambda *case: _descent(*case)[-1],
        "The path holds one array many times over. x -= ... rewrites that array, and "
        "x = x - ... makes a new one.": lambda *case: _descent(*case)[-1] + 0 * _descent(*case),
    }
    runs = [(PARABOLA, vector(4), 1e-6, 3), (PARABOLA, vector(4), 0.7, 10)]
    runs += [(ROUND, vector(3, 4), tol, 20) for tol in (6, 4.5)]
    runs += [(TILTED, vector(2, -1), tol, 30) for tol in (0.1, 0.01, 1e-9)]
    cases = [(surface.f, surface.grad, x0, 0.25, *rest) for surface, x0, *rest in runs]
    return _gives_up(mine, 0.25) or mine.recognise(worked.gradient_descent, mistakes, cases)


def _gives_up(mine: Probe, *rate: float, hess: bool = False) -> str:
    """Whether it succeeds when given enough steps, and raises an error whenever it is not."""
    surface = EIGHT_ROWS
    functions = [surface.f, surface.grad, *[surface.hess] * hess]

    def error(tol: float, max_iter: int) -> BaseException | None:
        return mine.attempt(lambda: mine.task(*functions, vector(0, 1), *rate, tol, max_iter)).error

    raises = all(isinstance(error(1e-6, steps), Exception) for steps in (1, 2, 3))
    return NOT_AN_ERROR if raises and not error(0.1, 500) else ""


def _halving(line: Line, passes: Callable[[Line, float], Any], factor: float = 0.5) -> float:
    return next((factor**k for k in range(90) if passes(line, factor**k)), np.nan)


def in_backtracking(mine: Probe) -> str:
    lines = list(backtracking_lines())

    def falling(fall: Callable[[Line, float], float]) -> Callable[[int], float]:
        def passes(line: Line, alpha: float) -> bool:
            return -np.inf < line.value(alpha) <= line.value(0) + fall(line, alpha)

        return lambda i: _halving(lines[i], passes)

    def right(i: int) -> float:
        return _halving(lines[i], Line.passes)

    mistakes: Mistakes = {
        "It accepts any fall in f. The fall must be at least c1 times what the slope promises.": (
            falling(lambda line, alpha: 0)
        ),
        "The ceiling is flat. The fall that the slope promises shrinks with the step: it is "
        "alpha times the slope.": falling(lambda line, alpha: line.c1 * line.slope(0)),
        "The ceiling ignores the c1 that it is given.": [
            falling(lambda line, alpha, c1=c1: c1 * alpha * line.slope(0))  # type: ignore[misc]
            for c1 in (1e-4, 0.1, 0.5)
        ],
        "The ceiling slopes upwards. The slope is negative already, so it needs no minus sign.": (
            falling(lambda line, alpha: -line.c1 * alpha * line.slope(0))
        ),
        "It returns half of the step that passed.": lambda i: right(i) / 2,
        "It returns twice the step that passed.": lambda i: right(i) * 2,
        "It never tries the full step, 1.": lambda i: min(right(i), 0.5),
        "It shrinks the step by another factor than a half.": [
            partial(lambda factor, i: _halving(lines[i], Line.passes, factor), factor)
            for factor in (1 / 3, 0.25, 0.1, 0.7, 0.8, 0.9)
        ],
        "It accepts a trial where f is not finite. Every comparison with nan is False, so ask "
        "whether a trial passes, not whether it fails, and use np.isfinite.": [
            lambda i: _halving(lines[i], lambda line, a: not line.value(a) > line.ceiling(a)),
            lambda i: _halving(lines[i], lambda line, a: line.value(a) <= line.ceiling(a)),
            lambda i: _halving(lines[i], lambda line, a: np.isnan(line.value(a)) or line.passes(a)),
        ],
    }

    def theirs(i: int) -> Any:
        try:
            return mine.task(*lines[i].arguments().values())
        except RuntimeError:  # it ran out of trials, as `_halving` does when it gives nan
            return np.nan

    return mine.recognise(right, mistakes, zip(range(len(lines))), theirs=theirs)


def in_wolfe_search(mine: Probe) -> str:
    """Right searches differ, so these are known by the condition that all their steps meet."""
    steps = []
    for line, c2 in wolfe_lines():
        alpha = float(mine.numbers(mine(**line.arguments(), c2=c2), ()))
        steps.append((line, alpha, line.slope(alpha) / abs(line.slope(0)), c2))
    if not all(line.passes(alpha) for line, alpha, _, _ in steps):
        return ""
    if all(abs(slope) <= c2 for _, _, slope, c2 in steps):
        return ""
    if all(alpha == _halving(line, Line.passes) for line, alpha, _, _ in steps):
        return "Every step is backtracking's: the curvature condition has no effect."
    if all(slope >= -c2 for _, _, slope, c2 in steps):
        return (
            "Every step meets the weak curvature condition, which lets the slope be steeply "
            "uphill. The strong one limits its size, whatever its sign."
        )
    return ""


def _runs(mine: Probe, hess: bool, *starts: tuple[Surface, Array]) -> Runs:
    runs = []
    for surface, x0 in starts:
        functions = {"f": surface.f, "grad": surface.grad} | (
            {"hess": surface.hess} if hess else {}
        )
        path = mine.numbers(mine(**functions, x0=x0, tol=1e-6, max_iter=6), None)
        mine.require(path.ndim == 2 and path.shape[1] == len(x0) and len(path) > 2, "")
        runs.append((surface, path))
    return runs


def in_newton(mine: Probe) -> str:
    if cause := _gives_up(mine, hess=True):
        return cause
    runs = _runs(mine, True, (EIGHT_ROWS, vector(0, 1)), (SIX_WEIGHTS, np.full(6, 0.1)))
    steps = [(s, path[0], x, new - x) for s, path in runs for x, new in pairwise(path)]
    steps = [each for each in steps if np.linalg.norm(each[3]) > 1e-7]
    directions: dict[str, Callable[..., Array]] = {
        "": lambda g, H, first: np.linalg.solve(H, -g),
        "Every step is along minus the gradient. Newton's direction solves H d = -g.": (
            lambda g, H, first: -g
        ),
        "Every step multiplies by the Hessian. Solve H d = -g instead.": lambda g, H, first: -H @ g,
        "Every step uses only the Hessian's diagonal. Use np.linalg.solve.": (
            lambda g, H, first: -g / np.diag(H)
        ),
        "Every step uses the start's Hessian. Compute it afresh at each point.": (
            lambda g, H, first: np.linalg.solve(first, -g)
        ),
    }
    for cause, rule in directions.items():
        wanted = (rule(s.grad(x), s.hess(x), s.hess(x0)) for s, x0, x, _ in steps)
        if steps and all(parallel(step, d, 1e-6) for (*_, step), d in zip(steps, wanted)):
            return cause
    return ""


def _steered_by(rule: Update, surface: Surface, path: Array) -> bool:
    """Whether the path's directions are those of `rule`, from a multiple of the identity."""
    gradients = np.array([surface.grad(x) for x in path])
    steps, changes = np.diff(path, axis=0), np.diff(gradients, axis=0)

    def directions(M: Array) -> Iterator[Array]:
        for s, q, (old, new) in zip(steps, changes, pairwise(gradients)):
            M = rule(M, s, q, old)
            yield -M @ new

    s, q = steps[0], changes[0]
    return any(
        all(map(partial(parallel, within=1e-7), steps[1:], directions(scale * np.eye(len(s)))))
        for scale in (1, (s @ q) / (q @ q), 1 / np.linalg.norm(gradients[0]))
    )


def is_bfgs(surface: Surface, path: Array) -> bool:
    return _steered_by(lambda M, s, q, g: worked.bfgs_update(M, s, q), surface, path)


IMPOSTORS: dict[str, Update] = {
    "Every step is along minus the gradient, as in gradient descent: M has no effect.\n"
    "The direction is -M @ g, and M is replaced by its update after each step.": (
        lambda M, s, q, g: M
    ),
    "Each direction comes from one update of the identity, so M forgets all but the last step.": (
        lambda M, s, q, g: worked.bfgs_update(np.eye(len(s)), s, q)
    ),
    "The directions are those of the DFP update, not of BFGS. Call your bfgs_update.": (
        lambda M, s, q, g: dfp(M, s, q)
    ),
    "s and q have changed places in the update. The order is M, s, q.": (
        lambda M, s, q, g: worked.bfgs_update(M, q, s)
    ),
    "M is updated with the direction in place of s. s is the step: alpha times the direction.": (
        lambda M, s, q, g: worked.bfgs_update(M, -M @ g, q)
    ),
}


def impostor(runs: Runs) -> str:
    if all(is_bfgs(*run) for run in runs):
        return ""
    found = (why for why, rule in IMPOSTORS.items() if all(_steered_by(rule, *r) for r in runs))
    return next(found, "")


def in_bfgs(mine: Probe) -> str:
    if cause := _gives_up(mine):
        return cause
    runs = _runs(mine, False, (SIX_WEIGHTS, np.ones(6)), (ROSENBROCK, vector(-1.2, 1)))
    if cause := impostor(runs):
        return cause
    path = mine.numbers(mine(f=HUMP.f, grad=HUMP.grad, x0=vector(0.1), tol=1e-6, max_iter=1), None)
    s = -HUMP.grad(vector(0.1))
    if close(path, [[0.1], 0.1 + s]) and all(is_bfgs(*run) for run in runs):
        return (
            "Its directions are right, but its search ignores the curvature condition. On a hump, "
            "only a Wolfe step keeps q @ s positive, and so the next direction downhill."
        )
    return ""
