"""What can be wrong with one call, whatever it was meant to compute, in the order of checking."""

import linecache
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array, is_pandas
from .calls import Outcome
from .errors import explain, locate, plain_words
from .patience import Endless

NEVER_ENDS = "Print the variables that its loop tests, on each turn, to see why it goes on."


class Fault(NamedTuple):
    shown: str  # to go under the inputs
    private: str  # for a hidden test: it gives away neither the inputs nor the right answer


def misconduct(outcome: Outcome, trusted: Collection[str] = ()) -> Fault | None:
    """A call must end, raise nothing, and leave its arguments alone."""
    if isinstance(error := outcome.error, Endless):
        shown = f"your code never finished, and was stopped{locate(error, trusted)}\n{NEVER_ENDS}"
        return Fault(shown, str(error) or f"It ran for so long that it was stopped. {NEVER_ENDS}")
    if error:
        private = f"It raised {type(error).__name__}. {plain_words(error)}".strip()
        return Fault(f"your code raised {explain(error, trusted)}", private)
    if outcome.changed:
        advice = (
            "which belongs to the caller.\nOperators such as -=, and assignments to an entry, "
            "work in place. Build a new array, or work on a copy."
        )
        shown = f"your code changed its argument {outcome.changed}, {advice}"
        return Fault(shown, f"It changed an argument, {advice}")
    return None


def wrong_kind(value: Any, expected: Any) -> str:
    """A complaint if `value` is None, or holds text or complex numbers in place of real ones."""
    if value is None:
        return "It returned nothing. Every route through it must end by returning a result."
    if _holds(value, str | bytes) and not _holds(expected, str):
        return "That is text. Return the numbers themselves, with no quotes or formatting."
    if _holds(value, complex | np.complexfloating):
        return "That is a complex number, where a real one is wanted."
    return ""


def wrong_shape(shape: tuple[int, ...], wanted: tuple[int, ...]) -> str:
    if shape == wanted:
        return ""
    should = f"have shape {wanted}" if wanted else "be one number"
    found = f"has shape {shape}" if shape else "is one number"
    column = " That is a column, not a flat array." if wanted and shape == (*wanted, 1) else ""
    return f"It should {should}, but it {found}.{column}"


def not_finite(outcome: Outcome, got: Array, expected: Any) -> str:
    """Where NumPy first met the trouble, if `got` holds an inf or a nan that it should not."""
    if np.isfinite(got).all() or not np.isfinite(expected).all():
        return ""
    for warning in outcome.warned:
        if warning.category is RuntimeWarning:
            line = linecache.getline(warning.filename, warning.lineno).strip()
            return f"Yours is not finite. NumPy reported {warning.message}, at:\n    {line}"
    return "Yours is not finite."


def _holds(value: Any, kind: Any) -> bool:
    if isinstance(value, np.ndarray) or is_pandas(value, "Series", "DataFrame", "Index"):
        array = np.asarray(value)
        value = list(array.flat if array.dtype == object else array.flat[:1])
    if isinstance(value, tuple | list):
        return any(_holds(part, kind) for part in value)
    return isinstance(value, kind)
