"""Advice for the errors that a learner's code raises, where the error alone would not help."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from course_engine.checking.labs.probe import NotYet

GAVE_UP = r"raised RuntimeError"
ONE_NUMBER = {
    r"can be converted to Python scalars": (
        "The functions in math take one number. For an array use NumPy's, such as np.exp."
    ),
    r"(?<![\w.])(max|min)\(.*\nAn `if` needs": (
        "Python's max and min hide an `if`. np.maximum and np.minimum work entry by entry."
    ),
}
NEEDS_DATA = r"missing 2 required positional arguments: 'X' and 'y'"


@contextmanager
def advising(advice: Mapping[str, str]) -> Iterator[None]:
    """Add to a complaint the advice for the first pattern that it matches. Decorates too."""
    try:
        yield
    except NotYet as complaint:
        found = (text for pattern, text in advice.items() if re.search(pattern, str(complaint)))
        raise NotYet(f"{complaint}\n{next(found, '')}".rstrip()) from None


def raised_in(name: str) -> str:
    """The pattern of a RuntimeError that the learner's function `name` raises itself."""
    return rf"{GAVE_UP}.*\nat line .*, in {name}:"


def for_minimiser(name: str) -> dict[str, str]:
    return {
        raised_in(name): (
            "Running out of steps is not an error here. Return the path as far as it has got."
        ),
        NEEDS_DATA: (
            "A minimiser knows nothing of the log-loss. Call the f and grad that it is handed."
        ),
    }
