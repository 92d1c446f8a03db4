"""The inputs on which the labs' formulas, searches and model are tried, the smallest first."""

from collections.abc import Iterator

import numpy as np

from course_engine.arrays import Array
from course_utils.exercises.mylogit_surfaces import (
    BUMPY,
    COSH,
    EIGHT_ROWS,
    EIGHT_X,
    EIGHT_Y,
    LEVELLING,
    PARABOLA,
    PIT,
    RAISED,
    ROSENBROCK,
    TILTED,
    WALLED,
    Line,
    Named,
    probability,
    vector,
)

ORDINARY_LOGITS = [vector(0, 1), vector(-2), vector(3, -0.5, 0.25, -7, 12)]
LARGE_LOGITS = [vector(-20, 20), vector(-33, -40, 40), vector(800), vector(-800)]
LARGE_LOGITS += [vector(-1e300, 1e300)]
WAVES = Named("sin(x[0]) * exp(x[1]) + x[2]**3", lambda x: np.sin(x[0]) * np.exp(x[1]) + x[2] ** 3)
SLOPES = [  # a function, a point and the gradient there
    (PARABOLA.f, vector(3), vector(6)),
    (TILTED.f, vector(1, 1), vector(3, 4)),
    (WAVES, vector(0, 1, -2), vector(np.e, 0, 12)),
    (EIGHT_ROWS.f, vector(0.3, -0.7), EIGHT_ROWS.grad(vector(0.3, -0.7))),
]
STEEP = Named("1e9 * x[0]**2", lambda x: 1e9 * x[0] ** 2)


def tables() -> Iterator[tuple[Array, Array, Array]]:
    """Weights, rows and labels: tiny, then of several shapes, then with large logits."""
    yield vector(0.5), np.array([[2.0]]), vector(1)
    yield vector(0.5), np.array([[1.0], [3.0]]), vector(1, 0)
    yield vector(-1, 0.5), np.array([[1.0, 1], [1, 4], [1, -3]]), vector(0, 1, 1)
    yield vector(1, -0.5), np.array([[2.0, 1], [0, 3]]), vector(0, 1)
    rng = np.random.default_rng(3)
    for n, m in [(2, 4), (30, 5)]:
        yield rng.normal(size=m).round(1), rng.normal(size=(n, m)).round(1), np.arange(n) % 2.0
    for size in (15, 40, 800, 1e6):
        for sign, label in [(1, 0), (-1, 1), (1, 1), (-1, 0)]:
            yield vector(sign * size), np.array([[1.0]]), vector(label)
    yield vector(1, 400), np.array([[1.0, 2], [1, -2], [1, 0], [1, 3]]), vector(0, 1, 1, 1)


def backtracking_lines() -> Iterator[Line]:
    one = vector(1)
    for length, c1 in [(1, 0.1), (3, 0.1), (10, 0.1), (0.01, 0.1), (1.9, 0.1), (1.9, 1e-4)]:
        yield Line(PARABOLA, one, vector(-length), c1)
    for length, c1 in [(1, 0.5), (1, 0.8), (6, 0.45), (100, 0.3), (2.05, 0.1), (1.99995, 1e-6)]:
        yield Line(PARABOLA, one, vector(-length), c1)
    yield Line(RAISED, vector(-3), vector(20), 0.25)
    for direction in (vector(-4, 1), vector(1, -9), vector(-0.5, 0.3)):
        yield Line(TILTED, vector(1, 1), direction, 0.4)
    yield Line(BUMPY, vector(3), vector(-14) * np.sign(BUMPY.grad(vector(3))), 0.01)
    yield Line(WALLED, vector(3), vector(-8), 1e-4)
    yield Line(COSH, one, vector(-2000), 1e-4)
    yield Line(PIT, one, vector(-5), 1e-4)
    yield Line(PARABOLA, one, vector(-1e5), 1e-4)
    yield Line(PARABOLA, one, vector(-2e10), 1e-4)


def wolfe_lines() -> Iterator[tuple[Line, float]]:
    one = vector(1)
    for length in (1, 3, 0.01, 1.95):
        yield Line(PARABOLA, one, vector(-length), 1e-4), 0.9
    for length in (1.5, 0.3, 0.7, 5, 0.045):
        yield Line(PARABOLA, one, vector(-length), 1e-4), 0.1
    for length in (1.5, 5, 0.11, 0.35):
        yield Line(RAISED, one, vector(-length), 0.45), 0.6
    for length in (20, 300):
        yield Line(LEVELLING, vector(0), vector(length), 0.2), 0.5
    for length in (0.003, 0.2, 1, 17):
        yield Line(TILTED, vector(1, 1), length * vector(-4, 1), 1e-4), 0.01
        yield Line(ROSENBROCK, vector(-1.2, 1), length * vector(2, 1), 1e-4), 0.1
        yield Line(EIGHT_ROWS, vector(0, 1), length * vector(1, -3), 0.3), 0.4
    for start in (-8, -5.7, 3.4, 7.7):
        for length in (0.1, 2.3, 5, 11, 40):
            downhill = -length * np.sign(BUMPY.grad(vector(start)))
            yield Line(BUMPY, vector(start), downhill, 1e-4), 0.1
            yield Line(BUMPY, vector(start), downhill, 0.3), 0.5
    for length in (1e-3, 1e3, 1e-6, 1e6, 1e-9, 1e9):
        yield Line(PARABOLA, one, vector(-length), 1e-4), 0.5
    yield Line(COSH, one, vector(-2000), 1e-4), 0.9


def updates() -> list[tuple[Array, Array, Array]]:
    """M, s and q."""
    root, step = np.random.default_rng(8).normal(size=(2, 4, 4)).round(1)
    return [
        (np.eye(2), vector(1, 0), vector(2, 1)),
        (np.array([[2.0, 1], [1, 3]]), vector(1, -2), vector(3, -1)),
        (np.array([[3.0]]), vector(-1), vector(-4)),
        (root @ root.T + np.eye(4), step[0], step[0] + 0.3 * step[1]),
        (np.array([[2.0, 1], [1, 3]]), vector(0.001, -0.002), vector(0.03, -0.01)),
    ]


def small_tables() -> Iterator[tuple[Array, Array]]:
    yield np.array([[0.0], [0], [0], [1], [1], [1], [1]]), vector(0, 0, 1, 0, 1, 1, 1)
    yield EIGHT_X, EIGHT_Y
    rng = np.random.default_rng(10)
    X = (rng.normal(size=(40, 3)) * [1, 4, 0.7] + [0, 3, 1]).round(1)
    yield X, (rng.random(40) < probability(1 + X @ [1, -0.2, 0.5])).astype(float)


def rankings() -> Iterator[tuple[Array, Array]]:
    yield vector(0, 1), vector(0.2, 0.7)
    yield vector(1, 0), vector(0.2, 0.7)
    yield vector(1, 0, 1, 0, 0), vector(0.9, 0.4, 0.3, 0.1, 0.2)
    yield vector(0, 1), vector(0.5, 0.5)
    yield vector(1, 0), vector(0.5, 0.5)
    yield vector(1, 0, 1, 0, 1, 0, 0), vector(0.8, 0.8, 0.3, 0.3, 0.3, 0.1, 0.3)
    yield vector(0, 1, 1, 0), vector(0, 1, 0, 1e-3)
    yield vector(0, 1, 0), vector(1e-14, 2e-14, 1.5e-14)
    rng = np.random.default_rng(12)
    for digits in (1, 9):
        p = rng.random(150).round(digits)
        yield (rng.random(150) < p**2).astype(float), p
