"""Compare a learner's result with the right one, and write either out."""

import inspect
from typing import Any

import numpy as np

from ..arrays import Array, is_pandas


def real_numbers(value: Any) -> Array | None:
    """`value` as floats, unless it holds anything else. NumPy would read "3" and 3 + 5j as 3."""
    try:
        array = np.asarray(value)
        if array.dtype.kind not in "biuf" and any(
            cell is None or isinstance(cell, str | bytes) or np.iscomplexobj(cell)
            for cell in array.flat
        ):
            return None
        return array.astype(float)
    except (TypeError, ValueError, OverflowError):
        return None


def same(given: Any, wanted: Any, tolerance: float) -> bool:
    """Whether two results have the same shape and agree to a relative tolerance."""
    if isinstance(given, BaseException) or isinstance(wanted, BaseException):
        return type(given) is type(wanted) and str(given) == str(wanted)
    a, b = real_numbers(given), real_numbers(wanted)
    if a is not None and b is not None:
        return a.shape == b.shape and np.allclose(a, b, tolerance, tolerance / 1e4, equal_nan=True)
    if is_pandas(wanted):
        return wanted.equals(given)
    if isinstance(wanted, tuple | list | np.ndarray):
        alike = isinstance(given, tuple | list | np.ndarray) or is_pandas(given, "Series", "Index")
        return (
            alike
            and len(given) == len(wanted)
            and all(same(g, w, tolerance) for g, w in zip(given, wanted))
        )
    return isinstance(given, type(wanted)) and given == wanted


def describe(prefix: str, value: Any) -> str:
    """`prefix`, then a short rendering of `value` with its later lines aligned."""
    with np.printoptions(precision=6, threshold=40, edgeitems=2, legacy="1.25"):
        if callable(value):
            text = inspect.getdoc(value) or getattr(value, "__name__", "a function")
        elif isinstance(value, str):
            text = repr(value)
        else:
            text = f"{value:.8g}" if isinstance(value, float) else str(value)
    return prefix + text.replace("\n", "\n" + " " * len(prefix))
