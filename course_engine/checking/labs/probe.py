"""Call a learner's function on chosen inputs, and put what goes wrong into words."""

import contextlib
import textwrap
from collections.abc import Callable, Mapping
from typing import Any, NoReturn

import numpy as np

from ...arrays import Array
from ..calls import call
from ..compare import real_numbers
from ..faults import NEVER_ENDS, misconduct, wrong_kind, wrong_shape
from .watch import Needs, Watch, find

SECONDS = 0.6  # of the processor's time for one call; a right answer needs a few thousandths
Arm = Callable[[str, float], contextlib.AbstractContextManager[None]]


class NotYet(Exception):
    """The task breaks its contract, as the message explains."""


def show(value: Any) -> str:
    """A value on one line, or its shape if it is large."""
    if not isinstance(value, np.ndarray | float):
        return str(value)
    if np.size(value) > 24:
        return f"an array of shape {np.shape(value)}"
    if np.ndim(value) == 0:
        return f"{float(value) + 0:.10g}"
    return f"[{', '.join(map(show, np.asarray(value)))}]"


def close(got: Any, expected: Any, relative: float = 1e-9, absolute: float = 1e-12) -> bool:
    same_shape = np.shape(got) == np.shape(expected)
    return same_shape and bool(np.allclose(got, expected, relative, absolute, equal_nan=True))


class Probe:
    """What a task's `examine` is given. Calling it calls the learner's function."""

    def __init__(self, watch: Watch, arm: Arm) -> None:
        self._watch, self._arm = watch, arm
        self.given = ""  # the inputs of the latest call, which head any complaint
        self.printed = ""
        self.warned = False  # whether NumPy warned during the latest call
        self.seconds = SECONDS
        self.remarks: list[str] = []  # advice to go with a pass

    def __call__(self, **arguments: Any) -> Any:
        """Call the task with these arguments, in this order."""
        self.describe(**arguments)
        return self.run(self.find(self._watch.name), **arguments)

    def find(self, name: str) -> Any:
        return find(self._watch.module, name, self._watch.tasks[name])

    def describe(self, **inputs: Any) -> None:
        lines = [f"  {name} = {show(value)}" for name, value in inputs.items()]
        self.given = "\n".join(["With", *lines])

    def run(self, function: Callable[..., Any], **arguments: Any) -> Any:
        """Call anything of the learner's, and insist that it ends and spares its arguments."""

        def _guarded(*values: Any) -> Any:  # a Watch looks no further up the stack than this name
            with self._watch.following():
                return function(*values)

        with self._arm(f"{self.given}\nyour code never finished.\n{NEVER_ENDS}", self.seconds):
            outcome = call(_guarded, arguments, self.seconds)
        self.printed, self.warned = outcome.printed, outcome.warned
        if self._watch.needs:
            raise Needs(self._watch.needs)
        if fault := misconduct(outcome):
            self.fail(fault.shown)
        return outcome.value.copy() if isinstance(outcome.value, np.ndarray) else outcome.value

    def fail(self, complaint: str) -> NoReturn:
        printed = [f"    {line[:100]}" for line in self.printed.splitlines()[:8]]
        heading = ["It printed:"] if printed else []
        raise NotYet("\n".join([self.given, complaint, *heading, *printed]))

    def require(self, holds: Any, complaint: str) -> None:
        if not holds:
            self.fail(complaint)

    def numbers(self, value: Any, shape: tuple[int, ...] | None, what: str = "the result") -> Array:
        """`value` as an array of floats with this shape. A list will do."""
        array, shown = real_numbers(value), textwrap.shorten(show(value), 200)
        if array is None:
            wanted = "one number" if shape == () else "an array of numbers"
            complaint = wrong_kind(value, 0.0) or f"It should be {wanted}, and nothing else."
            self.fail(f"{what} is {shown}.\n{complaint}")
        if shape is not None and (complaint := wrong_shape(array.shape, shape)):
            self.fail(f"{what} is {show(array)}.\n{complaint}")
        return array

    def expect(
        self,
        value: Any,
        expected: Any,
        slips: Mapping[str, Any],
        otherwise: str,
        what: str = "the result",
        **tolerance: float,
    ) -> None:
        """Insist on `expected`. `slips` maps each diagnosis to the value that the slip gives."""
        got = self.numbers(value, np.shape(expected), what)
        if not close(got, expected, **tolerance):
            causes = (why for why, wrong in slips.items() if close(got, wrong, **tolerance))
            self.fail(
                f"{what} should be {show(np.asarray(expected, dtype=float))}\n"
                f"{'but it is':>{len(what) + 10}} {show(got)}\n{next(causes, otherwise)}"
            )
