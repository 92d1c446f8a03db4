"""The functions on which the labs' searches and minimisers are tried, and what a path must do."""

import csv
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from course_engine.arrays import Array
from course_engine.checking.labs.probe import Probe, close, show
from course_utils.locations import DATA


@dataclass
class Named:
    """A function that a complaint can quote."""

    text: str
    function: Callable[[Array], Any]

    def __call__(self, x: Any) -> Any:
        with np.errstate(all="ignore"):
            return self.function(np.array(x, dtype=float))

    def __str__(self) -> str:
        return self.text


class Surface:
    def __init__(self, text: str, f: Callable[[Array], Any], grad: Any, hess: Any = None) -> None:
        self.f = Named(text, f)
        self.grad, self.hess = Named("its gradient", grad), Named("its Hessian", hess)

    def steepness(self, x: Array) -> float:
        return float(np.linalg.norm(self.grad(x)))


def vector(*entries: float) -> Array:
    return np.array(entries, dtype=float)


def curve(text: str, f: Any, slope: Any, curvature: Any = None) -> Surface:
    """A function of one variable, as a function of an array of one entry."""
    return Surface(text, lambda x: f(x[0]), slope, lambda x: np.diag(curvature(x)))


def bowl(text: str, H: Array) -> Surface:
    return Surface(text, lambda x: x @ H @ x / 2, lambda x: H @ x, lambda x: H.copy())


def probability(z: Array) -> Array:
    return np.exp(-np.logaddexp(0, -z))


def loss(text: str, X: Array, y: Array, penalty: Any = 0.0) -> Surface:
    """The mean log-loss, plus half of `penalty` (one number, or one for each) times w squared."""
    penalty = penalty * np.ones(X.shape[1])
    return Surface(
        f"the mean log-loss of {text}",
        lambda w: np.logaddexp(0, (1 - 2 * y) * (X @ w)).mean() + penalty @ w**2 / 2,
        lambda w: X.T @ (probability(X @ w) - y) / len(y) + penalty * w,
        lambda w: X.T * (probability(X @ w) * probability(-X @ w)) @ X / len(y) + np.diag(penalty),
    )


def with_ones(X: Array) -> Array:
    return np.column_stack([np.ones(len(X)), X])


def titanic() -> tuple[Array, Array]:
    """Lesson 09's raw columns, without the ones, and its labels."""
    with (DATA / "titanic.csv").open(encoding="utf-8") as file:  # as load_titanic, with no pandas
        rows = [
            row for row in csv.DictReader(file) if row["age"] and row["fare"] and row["embarked"]
        ]
    X = [
        [row["pclass"], row["sex"] == "female", row["age"], row["sibsp"], row["parch"], row["fare"]]
        + [row["embarked"] == port for port in "CQ"]
        for row in rows
    ]
    return np.array(X, dtype=object).astype(float), vector(*(int(row["survived"]) for row in rows))


PARABOLA = curve("x[0]**2", lambda x: x**2, lambda x: 2 * x, lambda x: 2 + 0 * x)
ROUND = bowl("x @ x / 2", np.eye(2))
TILTED = bowl("x[0]**2 + x[0] * x[1] + 1.5 * x[1]**2", np.array([[2.0, 1], [1, 3]]))
WALLED = curve(
    "x[0] - log(x[0]), which is nan below 0",
    lambda x: x - np.log(x),
    lambda x: 1 - 1 / x,
    lambda x: 1 / x**2,
)
COSH = curve("cosh(x[0]), which overflows to inf beyond 710", np.cosh, np.sinh, np.cosh)
EIGHT_X, EIGHT_Y = np.arange(1.0, 9)[:, None], vector(0, 0, 1, 0, 1, 0, 1, 1)
EIGHT_ROWS = loss("lesson 06's eight rows", with_ones(EIGHT_X), EIGHT_Y)
ROSENBROCK = Surface(
    "Rosenbrock's function, from lesson 08",
    lambda w: (1 - w[0]) ** 2 + 100 * (w[1] - w[0] ** 2) ** 2,
    lambda w: vector(2 * w[0] - 2 - 400 * w[0] * (w[1] - w[0] ** 2), 200 * (w[1] - w[0] ** 2)),
)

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
        "Return every point, one to a row, and not just the last.",
    )
    if not close(path[0], x0):
        cause = "Put x0 into a new path before the loop."
        if len(path) > 1 and (path == path[-1]).all():
            cause = (
                "Every row is the same, so the path holds one array many times over. "
                "x -= ... rewrites that array; x = x - ... makes a new one."
            )
        mine.fail(f"the path should begin at x0, but it begins at {show(path[0])}.\n{cause}")
    steps = len(path) - 1
    for k in range(steps):
        norm = surface.steepness(path[k])
        where = f"after step {k}" if k else "at the start"
        mine.require(
            norm > tol,
            f"the gradient's norm is {norm:.4g} {where}, which is at most tol, so the path should "
            f"end there. Yours goes on to step {steps}.\nTest before each step, the first "
            "included. Use the Euclidean norm of the newest gradient: np.linalg.norm(g) <= tol.",
        )
        mine.require(
            k < max_iter,
            f"max_iter allows {max_iter} steps, but yours takes {steps}.\n"
            "A path that uses them all has max_iter + 1 rows: the start, and one for each step.",
        )
        mine.require(
            np.isfinite(path[k + 1]).all(),
            f"step {k + 1} goes from {show(path[k])} to {show(path[k + 1])}.\n"
            "Look for a division by zero, or for a step taken without a line search.",
        )
        complaint = step(path, k + 1)
        mine.require(not complaint, complaint)
    g = surface.grad(path[-1])
    if steps < max_iter and np.linalg.norm(g) > tol:
        cause = "Stop only for a small gradient or for max_iter, and keep the last point."
        if steps == max_iter - 1:
            cause = "The start is not a step: using every step gives max_iter + 1 rows."
        elif np.abs(g).max() <= tol or g @ g <= tol:
            cause = "Use the Euclidean norm, np.linalg.norm(g): not its square, nor one entry."
        mine.fail(
            f"the path stops after {steps} of its {max_iter} steps, at {show(path[-1])}, where "
            f"the gradient's norm is {np.linalg.norm(g):.4g}: still above tol.\n{cause}"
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
        f"{before:.6g} to {after:.6g}.\nEvery step must lower f. Let a line search choose its "
        "length, and multiply the direction by what the search returns."
    )


def parallel(a: Array, b: Array, within: float) -> bool:
    """Whether a points the way that b does."""
    return bool(np.linalg.norm(a / np.linalg.norm(a) - b / np.linalg.norm(b)) <= within)
