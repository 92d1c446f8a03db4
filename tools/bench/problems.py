"""Test problems for minimisers, from Moré, Garbow and Hillstrom (1981), with standard starts.

Each is a sum of squared residuals whose lowest value is zero.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from course_engine.arrays import Array


class Problem(NamedTuple):
    residuals: Callable[[Array], Array]
    start: list[float]

    def f(self, x: Array) -> float:
        return float(np.sum(self.residuals(x) ** 2))

    def grad(self, x: Array) -> Array:
        """Exact to rounding, by a tiny step in the imaginary direction."""
        steps = x + 1e-30j * np.eye(len(x))
        return np.array([np.sum(self.residuals(step) ** 2).imag for step in steps]) / 1e-30


def rosenbrock(x: Array) -> Array:
    return np.concatenate([10 * (x[1::2] - x[::2] ** 2), 1 - x[::2]])


def beale(x: Array) -> Array:
    return np.array([1.5, 2.25, 2.625]) - x[0] * (1 - np.array([x[1], x[1] ** 2, x[1] ** 3]))


def wood(x: Array) -> Array:
    a, b, c, d = x
    valleys = [10 * (b - a**2), 1 - a, 90**0.5 * (d - c**2), 1 - c]
    return np.array([*valleys, 10**0.5 * (b + d - 2), (b - d) / 10**0.5])


def powell_singular(x: Array) -> Array:
    a, b, c, d = x
    return np.array([a + 10 * b, 5**0.5 * (c - d), (b - 2 * c) ** 2, 10**0.5 * (a - d) ** 2])


def powell_badly_scaled(x: Array) -> Array:
    return np.array([1e4 * x[0] * x[1] - 1, np.exp(-x[0]) + np.exp(-x[1]) - 1.0001])


def brown_badly_scaled(x: Array) -> Array:
    return np.array([x[0] - 1e6, x[1] - 2e-6, x[0] * x[1] - 2])


def helical_valley(x: Array) -> Array:
    turn = np.arctan(x[1] / x[0]) / (2 * np.pi) + 0.5 * (x[0].real < 0)
    return np.array([10 * (x[2] - 10 * turn), 10 * (np.sqrt(x[0] ** 2 + x[1] ** 2) - 1), x[2]])


def box(x: Array) -> Array:
    t = np.arange(1, 11) / 10
    return np.exp(-t * x[0]) - np.exp(-t * x[1]) - x[2] * (np.exp(-t) - np.exp(-10 * t))


def variably_dimensioned(x: Array) -> Array:
    total = np.arange(1, len(x) + 1) @ (x - 1)
    return np.append(x - 1, [total, total**2])


def broyden_tridiagonal(x: Array) -> Array:
    padded = np.pad(x, 1)
    return (3 - 2 * x) * x - padded[:-2] - 2 * padded[2:] + 1


PROBLEMS = {
    "Rosenbrock": Problem(rosenbrock, [-1.2, 1]),
    "Beale": Problem(beale, [1, 1]),
    "Wood": Problem(wood, [-3, -1, -3, -1]),
    "Powell singular": Problem(powell_singular, [3, -1, 0, 1]),
    "Powell badly scaled": Problem(powell_badly_scaled, [0, 1]),
    "Brown badly scaled": Problem(brown_badly_scaled, [1, 1]),
    "helical valley": Problem(helical_valley, [-1, 0, 0]),
    "Box three-dimensional": Problem(box, [0, 10, 20]),
    "extended Rosenbrock": Problem(rosenbrock, [-1.2, 1] * 5),
    "variably dimensioned": Problem(variably_dimensioned, [1 - j / 10 for j in range(1, 11)]),
    "Broyden tridiagonal": Problem(broyden_tridiagonal, [-1] * 10),
}
