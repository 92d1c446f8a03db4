"""Arrays, and pandas objects recognised without importing pandas, which is slow or absent."""

import sys
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def is_pandas(value: Any, *kinds: str) -> TypeGuard[Any]:
    """Whether `value` is of one of these pandas classes: by default, a Series or a DataFrame."""
    pandas = sys.modules.get("pandas")  # if nobody has imported it, there is no such value
    classes = [getattr(pandas, kind) for kind in kinds or ("Series", "DataFrame") if pandas]
    return isinstance(value, tuple(classes))


def with_nan_for_gaps(objects: Array) -> Array:
    """NaN in place of pandas' own missing values, which NumPy cannot turn into floats."""
    pandas = sys.modules.get("pandas")
    return np.where(pandas.isna(objects), np.nan, objects) if pandas else objects
