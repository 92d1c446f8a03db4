"""Call a learner's function on chosen inputs, and put what goes wrong into words."""

import textwrap
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from typing import Any, NoReturn
from unittest.mock import patch

import numpy as np

from ...arrays import Array
from ..calls import Function, Outcome
from ..causes import Mistakes, reproducing
from ..compare import real_numbers
from ..faults import misconduct, not_finite, wrong_kind, wrong_shape
from ..patience import Endless

SECONDS = 0.6  # of the processor's time for one call; a right answer needs a few thousandths
Caller = Callable[["Probe", Function, Mapping[str, Any]], Outcome]


class NotYet(Exception):
    """The task breaks its contract, as the message explains."""


class Plain(NotYet):
    """The complaint is its own cause, so there is none to look for."""


def show(value: Any) -> str:
    """A value on one line, or its shape if it is large."""
    if not isinstance(value, np.ndarray | float) or np.asarray(value).dtype.kind not in "biuf":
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
    """What a task's `examine` and `diagnose` are given. Calling it calls the learner's function.

    `library` holds the names in the learner's file, and `trusted` the tasks there that have passed.
    """

    def __init__(
        self, task: Any, library: dict[str, Any], caller: Caller, trusted: Iterable[str] = ()
    ) -> None:
        self.task, self.library, self._caller, self._trusted = task, library, caller, set(trusted)
        self.inputs: dict[str, Any] = {}  # of the latest call, which head any complaint
        self.latest = Outcome()
        self.seconds = SECONDS
        self.remarks: list[str] = []  # advice to go with a pass

    def __call__(self, **arguments: Any) -> Any:
        """Call the task with these arguments, in this order."""
        self.inputs = arguments
        return self.run(self.task, **arguments)

    def given(self) -> str:
        return "\n".join(["With", *(f"  {name} = {show(x)}" for name, x in self.inputs.items())])

    def attempt(self, function: Function, **arguments: Any) -> Outcome:
        """Call anything of the learner's, whatever comes of it."""
        self.latest = self._caller(self, function, arguments)
        return self.latest

    def run(self, function: Function, **arguments: Any) -> Any:
        """Call anything of the learner's, and insist that it ends and spares its arguments."""
        outcome = self.attempt(function, **arguments)
        if fault := misconduct(outcome, self._trusted):
            self.fail(fault.shown)
        return outcome.value.copy() if isinstance(outcome.value, np.ndarray) else outcome.value

    def swapping(self, **names: Any) -> AbstractContextManager[Any]:
        """For a while, the learner's code finds these things under these names."""
        return patch.dict(self.library, names)

    def fail(self, complaint: str, plain: bool = False) -> NoReturn:
        printed = [f"    {line[:100]}" for line in self.latest.printed.splitlines()[:8]]
        heading = ["It printed:"] if printed else []
        raise (Plain if plain else NotYet)(
            "\n".join([self.given(), complaint.rstrip(), *heading, *printed])
        )

    def require(self, holds: Any, complaint: str, plain: bool = False) -> None:
        if not holds:
            self.fail(complaint, plain)

    def numbers(self, value: Any, shape: tuple[int, ...] | None, what: str = "the result") -> Array:
        """`value` as an array of floats with this shape. A list will do."""
        if (array := real_numbers(value)) is None:
            wanted = "one number" if shape == () else "an array of numbers"
            complaint = wrong_kind(value, 0.0) or f"It should be {wanted}, and nothing else."
            self.fail(f"{what} is {textwrap.shorten(show(value), 200)}.\n{complaint}")
        if shape is not None and (complaint := wrong_shape(array.shape, shape)):
            self.fail(f"{what} is {show(array)}.\n{complaint}")
        return array

    def expect(
        self, value: Any, expected: Any, fact: str, what: str = "the result", **tolerance: float
    ) -> None:
        """Insist on `expected`. `fact` goes with a complaint, and holds whatever the cause."""
        got = self.numbers(value, np.shape(expected), what)
        if not close(got, expected, **tolerance):
            lines = [
                f"{what} should be {show(np.asarray(expected, dtype=float))}",
                f"{'but it is':>{len(what) + 10}} {show(got)}",
                not_finite(self.latest, got, expected),
                fact,
            ]
            self.fail("\n".join(filter(None, lines)))

    def recognise(
        self,
        right: Function,
        mistakes: Mistakes,
        cases: Iterable[tuple[Any, ...]],
        within: float = 1e-7,
        theirs: Function | None = None,
    ) -> str:
        """The diagnosis of the mistake that does what the task (or `theirs`) does on every case."""
        cases, results = list(cases), []
        for case in cases:
            arguments = {str(position): value for position, value in enumerate(case)}
            results.append(self.attempt(theirs or self.task, **arguments).result)
            if isinstance(results[-1], Endless):
                return ""
        return reproducing(results, cases, {"": right, **mistakes}, within)
