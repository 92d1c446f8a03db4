"""Warnings, and values written out for a message."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

import numpy as np


class CourseWarning(UserWarning):
    """A result came back, but there is something you should know before you trust it.

    Examples
    --------
    >>> import warnings
    >>> with warnings.catch_warnings(action="error", category=CourseWarning):
    ...     warnings.warn("Few rows.", CourseWarning)
    Traceback (most recent call last):
    course_engine.messages.CourseWarning: Few rows.
    """


@contextmanager
def print_warnings() -> Iterator[None]:
    """Inside this `with` block, each distinct warning is printed once as ordinary text.

    Examples
    --------
    >>> import warnings
    >>> with print_warnings():
    ...     warnings.warn("Few rows.")
    Caution: Few rows.
    """
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", CourseWarning)
        try:
            yield
        finally:  # a warning often explains the error that follows it
            for message in dict.fromkeys(str(warning.message) for warning in caught):
                print(f"Caution: {message}")


def listing(values: Iterable[Any], most: int = 6) -> str:
    """The first few values, written out for a message."""
    first = [v.item() if isinstance(v, np.generic) else v for v in islice(values, most + 1)]
    return ", ".join(map(repr, first[:most])) + (", ..." if len(first) > most else "")
