"""Call a function and its gradient safely, and check them at the point where a search begins."""

import math
from collections.abc import Callable
from typing import Any, SupportsFloat

import numpy as np
from numpy.typing import ArrayLike

from course_engine.arrays import Array

from ..checks import numbers, require_callable, require_finite

Function = Callable[[Array], float]
Derivative = Callable[[Array], Array]
OUT_OF_DOMAIN = (ArithmeticError, ValueError)  # as from math.exp(1000) or math.log(-1)


def checked_start(
    f: Function, grad: Derivative, point: ArrayLike, name: str
) -> tuple[Array, float, Array]:
    """A copy of the point, with the value and the gradient there."""
    require_callable(f, "f")
    require_callable(grad, "grad")
    x = numbers(point, name, ndim=1).copy()
    require_finite(x, name)
    value, g = _as_value(f(x.copy())), _as_gradient(grad(x.copy()), x)
    if not (math.isfinite(value) and np.isfinite(g).all()):
        raise ValueError(f"f or grad is not finite at {name}. Check the data, or start elsewhere.")
    return x, value, g


def value_at(f: Function, x: Array) -> float:
    """f(x), or NaN where it is undefined. f gets a copy of x, in case it edits its argument."""
    try:
        value = f(x.copy())
    except OUT_OF_DOMAIN:
        return math.nan
    return _as_value(value)


def gradient_at(grad: Derivative, x: Array) -> Array:
    """The same for grad(x)."""
    try:
        g = grad(x.copy())
    except OUT_OF_DOMAIN:
        return np.full_like(x, np.nan)
    return _as_gradient(g, x)


def _holds_numbers(returned: Any) -> bool:
    array = np.asarray(returned)
    if array.dtype == object:  # such as Fractions
        return all(isinstance(each, SupportsFloat) for each in array.flat)
    return array.dtype.kind in "biufc"


def _as_value(value: Any) -> float:
    if isinstance(value, float):
        return float(value)
    if isinstance(value, tuple) or not _holds_numbers(value):
        raise ValueError(f"f must return one number, not {value!r}. Check its return statement.")
    if np.ndim(value) != 0:
        raise ValueError(f"f must return one number, not shape {np.shape(value)}. Take a mean.")
    return math.nan if np.iscomplexobj(value) else float(value)  # (-1.0) ** 0.5 is complex


def _as_gradient(returned: Any, x: Array) -> Array:
    g = np.asarray(returned)
    if not _holds_numbers(g):
        raise ValueError(
            f"grad must return a vector, not {returned!r}. Check its return statement."
        )
    if g.shape != x.shape:
        raise ValueError(
            f"grad returned shape {g.shape}, but the point has shape {x.shape}. "
            "Return one partial derivative for each entry."
        )
    return np.full_like(x, np.nan) if g.dtype.kind == "c" else g.astype(float)
