"""The functions on which the labs' searches and minimisers are tried."""

import csv
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from course_engine.arrays import Array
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
BUMPY = curve(
    "x[0]**2 / 10 + sin(3 * x[0])",
    lambda x: x**2 / 10 + np.sin(3 * x),
    lambda x: x / 5 + 3 * np.cos(3 * x),
)
RAISED = curve("x[0]**2 - 100", lambda x: x**2 - 100, lambda x: 2 * x)
LEVELLING = curve("-tanh(x[0])", lambda x: -np.tanh(x), lambda x: np.tanh(x) ** 2 - 1)
HYPERBOLA = curve(
    "sqrt(1 + x[0]**2)",
    lambda x: np.sqrt(1 + x**2),
    lambda x: x / np.sqrt(1 + x**2),
    lambda x: (1 + x**2) ** -1.5,
)
PIT = curve("x[0]**2, but -inf below -1", lambda x: x**2 if x >= -1 else -np.inf, lambda x: 2 * x)
# Rounding error can make the better of two nearby points look a hair worse.
NOISY = curve("1 + x[0]**2", lambda x: 1 + x**2 + 4e-16 * (x != 1e-9), lambda x: 2 * x)
HUMP = curve("x[0]**4 / 4 - x[0]**2 / 2", lambda x: x**4 / 4 - x**2 / 2, lambda x: x**3 - x)
_FORTY_ROWS = np.random.default_rng(9).normal(size=(40, 5)) * [1, 9, 0.5, 6, 3]
SIX_WEIGHTS = loss("40 random rows", with_ones(_FORTY_ROWS), np.arange(40) % 2.0)


@dataclass
class Line:
    """psi, its slope and its ceiling, from x along a direction."""

    surface: Surface
    x: Array
    direction: Array
    c1: float

    def arguments(self) -> dict[str, Any]:
        f, grad = self.surface.f, self.surface.grad
        return dict(f=f, grad=grad, x=self.x.copy(), direction=self.direction.copy(), c1=self.c1)

    def value(self, alpha: float) -> float:
        return self.surface.f(self.x + alpha * self.direction)

    def slope(self, alpha: float) -> float:
        return float(self.surface.grad(self.x + alpha * self.direction) @ self.direction)

    def ceiling(self, alpha: float) -> float:
        return self.value(0) + self.c1 * alpha * self.slope(0)

    def passes(self, alpha: float) -> bool:
        return bool(-np.inf < self.value(alpha) <= self.ceiling(alpha))

    def accepts(self, alpha: float, c2: float = np.inf) -> bool:
        return self.passes(alpha) and abs(self.slope(alpha)) <= c2 * abs(self.slope(0))

    def at(self, alpha: float) -> str:
        value, ceiling = self.value(alpha), self.ceiling(alpha)
        return f"At {alpha:.6g}, f is {value:.6g} and the ceiling is {ceiling:.6g}."


def dfp(M: Array, s: Array, q: Array) -> Array:
    return M - np.outer(M @ q, M @ q) / (q @ M @ q) + np.outer(s, s) / (q @ s)


def best_weights(X: Array, y: Array, penalty: Any) -> Array:
    """Plain Newton, which is safe from zero on these tables."""
    surface, w = loss("", X, y, penalty), np.zeros(X.shape[1])
    for _ in range(15):
        w = w - np.linalg.solve(surface.hess(w), surface.grad(w))
    return w


def parallel(a: Array, b: Array, within: float) -> bool:
    """Whether a points the way that b does."""
    return bool(np.linalg.norm(a / np.linalg.norm(a) - b / np.linalg.norm(b)) <= within)
