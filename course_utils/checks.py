"""Checks of what the package's functions are given."""

from itertools import pairwise
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course_engine.arrays import Array, is_pandas, with_nan_for_gaps
from course_engine.messages import CourseWarning as CourseWarning  # format 1's pickles look here
from course_engine.messages import listing

NUMBER = float | Real  # a float is a Real, but naming it first makes the test much quicker


def real_array(values: ArrayLike, name: str) -> Array:
    """`values` as a float array. NumPy alone would also take dates, and drop imaginary parts."""
    try:
        array = np.asarray(values)
        if array.dtype.kind in "cmM":
            raise TypeError(
                "Complex data not supported" if array.dtype.kind == "c" else "not dates"
            )
        if array.dtype == object:
            array = with_nan_for_gaps(array)
        return array.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold only real numbers ({error}).") from None


def numbers(values: ArrayLike, name: str, ndim: int) -> Array:
    """`values` as a non-empty float array with `ndim` dimensions."""
    array = real_array(values, name)
    if array.ndim != ndim:
        remedy = _how_to_reshape(array, ndim)
        raise ValueError(f"{name} must be {ndim}-D, but has shape {array.shape}. {remedy}")
    if array.size == 0:
        raise ValueError(f"{name} is empty. Pass at least one value.")
    return array


def _how_to_reshape(array: Array, ndim: int) -> str:
    if ndim != 1:
        return "Use one row per case."
    if array.ndim != 2 or 1 in array.shape:
        return "Flatten it with np.ravel."
    if array.shape[1] == 2:
        return "Pass one column: from predict_proba, the second, as in np.asarray(p)[:, 1]."
    return "Pass one column."


def whole_number(value: Any, name: str, least: int) -> int:
    """`value` as an int. NumPy's integers will do, and so will 1e4."""
    if type(value) is int and value >= least:  # the usual case, and much the quicker
        return value
    if not (isinstance(value, Real) and float(value).is_integer() and float(value) >= least):
        raise ValueError(f"{name} must be a whole number, {least} or more; got {value!r}.")
    return int(float(value))


def require_positive(value: Any, name: str) -> None:
    if not (isinstance(value, NUMBER) and 0 < float(value) < np.inf):
        raise ValueError(f"{name} must be a positive number; got {value!r}.")


def require_callable(value: Any, name: str) -> None:
    if not callable(value):
        raise ValueError(
            f"{name} must be a function; got {type(value).__name__}. "
            "Pass the function itself, without calling it."
        )


def random_generator(seed: Any) -> "np.random.Generator":  # quoted, as np.random loads on first use
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise ValueError(f"seed must be an integer, 0 or more; got {seed!r}.") from None


def require_same_rows(**named: Any) -> None:
    """Rows are paired by position, so pandas objects of one length must have the same index."""
    indexed = [(name, each.index) for name, each in named.items() if is_pandas(each)]
    for (first, index), (second, other) in pairwise(indexed):
        if len(index) != len(other) or index.equals(other) or list(index) == list(other):
            continue
        if index.is_unique and set(index) == set(other):
            raise ValueError(
                f"{first} and {second} hold the same rows in different orders. If their indexes "
                f"say which row is which, use {second}.loc[{first}.index]. If one index was reset "
                f"and the rows are in step, use {second}.to_numpy()."
            )
        raise ValueError(
            f"{first} and {second} have different indexes, so their rows may be out of step. "
            f"Take both from the same table or, if the rows are in step, use {second}.to_numpy()."
        )


def require_finite(array: Array, name: str) -> None:
    """Refuse NaN and infinity, saying how many there are."""
    count = array.size - np.count_nonzero(np.isfinite(array))
    if count:
        raise ValueError(f"{name} has {count} missing or infinite value(s). Drop or fill them.")


def zeros_and_ones(values: ArrayLike, name: str) -> Array:
    """`values` as a vector of 0.0 and 1.0."""
    array = numbers(values, name, ndim=1)
    other = array != (array == 1)
    if np.count_nonzero(other):
        raise ValueError(
            f"{name} must hold only 0 and 1, but also holds {listing(np.unique(array[other]))}. "
            f"Recode it, as in {name} == positive_label."
        )
    return array
