"""Compare a learner's result with the right one, and recognise mistakes common to all lessons."""

import inspect
from typing import Any

import numpy as np
import pandas as pd

from course_engine.arrays import Array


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
    if isinstance(given, Exception) or isinstance(wanted, Exception):
        return type(given) is type(wanted) and str(given) == str(wanted)
    a, b = real_numbers(given), real_numbers(wanted)
    if a is not None and b is not None:
        return a.shape == b.shape and np.allclose(a, b, tolerance, tolerance / 1e4, equal_nan=True)
    if isinstance(wanted, pd.DataFrame | pd.Series):
        return wanted.equals(given)
    if isinstance(wanted, tuple | list | np.ndarray):
        alike = isinstance(given, tuple | list | np.ndarray | pd.Series | pd.Index)
        return (
            alike
            and len(given) == len(wanted)
            and all(same(g, w, tolerance) for g, w in zip(given, wanted))
        )
    return isinstance(given, type(wanted)) and given == wanted


def unlike_numbers(result: Any, expected: Any) -> str:
    """A complaint if `result` holds text or complex numbers where real ones are wanted."""
    if _holds(result, str | bytes) and not _holds(expected, str):
        return "That is text. Return the numbers themselves, with no quotes or formatting."
    if _holds(result, complex | np.complexfloating):
        return "That is a complex number. Is there a root or a power of something negative?"
    return ""


def _holds(value: Any, kind: Any) -> bool:
    if isinstance(value, np.ndarray | pd.Series | pd.DataFrame | pd.Index):
        array = np.asarray(value)
        value = list(array.flat if array.dtype == object else array.flat[:1])
    if isinstance(value, tuple | list):
        return any(_holds(part, kind) for part in value)
    return isinstance(value, kind)


def usual_suspect(result: Any, expected: Any, arguments: tuple[Any, ...]) -> str:
    """Name the mistake that turns `expected` into `result`, if it is a familiar one."""
    got, wanted = real_numbers(result), real_numbers(expected)
    if got is None or wanted is None:
        return ""
    if wanted.ndim == 2 and same(got.T, wanted, 1e-6):
        return "Your matrix is the transpose of the right one. Check the order in each product."
    if got.shape != wanted.shape:
        shapes = f"The shape should be {wanted.shape}, not {got.shape}."
        if wanted.ndim == 0:
            return (
                f"That should be one number, not {got.size}. Is a sum or a mean missing, or have "
                "you used one of the lesson's variables in place of an argument?"
            )
        if wanted.ndim == 1 and got.shape == (wanted.size, 1):
            return f"{shapes} That is a column. Keep vectors flat, or flatten it with .ravel()."
        if wanted.ndim == 1 and got.ndim == 2 and len(got) > 1:
            return f"{shapes} Is a sum missing? Also, a column beside a vector broadcasts."
        return shapes
    if np.isfinite(wanted).all() and not np.isfinite(got).all():
        return "An inf or nan usually means overflow in exp, the log of zero, or division by zero."
    if same(-got, wanted, 1e-6):
        return "The size is right but the sign is flipped."
    if same(got, 2 * wanted, 1e-6):
        return "That is twice the right value. Is a half, or some other division, missing?"
    if same(2 * got, wanted, 1e-6):
        return "That is half the right value. Is a 2 missing, or is there a division too many?"
    for n in {len(each) for each in arguments if isinstance(each, np.ndarray) and each.ndim}:
        if same(got, wanted * n, 1e-6):
            return f"That is {n} times too large: a sum where a mean is wanted?"
        if same(got * n, wanted, 1e-6):
            return f"That is {n} times too small: a mean where a sum is wanted?"
    return ""


def plain_words(error: Exception) -> str:
    """A translation of the NumPy errors that puzzle newcomers most."""
    if "truth value of an array" in str(error):
        return "Python's if, max and min do not work entry by entry. Try np.where or np.maximum."
    if "object is not callable" in str(error):
        return "Python reads p(1 - p) as a call of p. To multiply, write the star: p * (1 - p)."
    if "bitwise_xor" in str(error) or "for ^" in str(error):
        return "In Python ^ is not a power. Write p**2 for the square of p."
    if "inhomogeneous" in str(error):
        return "np.array cannot join a number to an array. Try np.append."
    if "converted to Python scalars" in str(error):
        return "The math module takes one number at a time. For arrays, use np.exp and np.log."
    return ""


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
