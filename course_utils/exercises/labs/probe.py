"""Call a learner's function on chosen inputs, and put what goes wrong into words."""

import contextlib
import io
import textwrap
import traceback
import warnings
from collections.abc import Callable, Mapping
from typing import Any, NoReturn

import numpy as np

from course_engine.arrays import Array

from ..patience import Endless, within_limit
from .verdict import FILE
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


def locate(error: BaseException) -> str:
    """The last line of the learner's file that an exception passed through, if any."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename.endswith(FILE)]
    if not frames:
        return ""
    return f"\nat line {frames[-1].lineno} of {FILE}, in {frames[-1].name}:\n    {frames[-1].line}"


def explain(error: BaseException) -> str:
    """An exception, where it arose, and what usually causes it."""
    where, text = locate(error), textwrap.shorten(str(error), 300)
    advice = {
        SystemExit: "That would end the program that called you. Return, or raise an error.",
        EOFError: "Nobody is there to answer input(). Take what you need as an argument.",
        NotImplementedError: "That line is left from the stub. Replace it with your code.",
        NameError: f"Check the spelling, and that {FILE} itself defines or imports that name.",
        AttributeError: "Check the spelling, and that this is set before it is used.",
        RecursionError: "A function calls itself, perhaps through a name that is used twice.",
        OverflowError: "Python's own arithmetic raises this where NumPy's gives inf.",
    }.get(type(error), "")
    if isinstance(error, TypeError) and not where:
        advice = "Keep the arguments that the task gives, in their order."
    if isinstance(error, ValueError) and "truth value" in text:
        advice = "An `if` needs one truth value, not an array of them. Try np.where, or a norm."
    if isinstance(error, ValueError) and ("broadcast" in text or "mismatch" in text):
        advice = "Two shapes do not fit. Write down each array's shape: is a .T or an @ missing?"
    return f"raised {type(error).__name__}: {text}{where}\n{advice}".rstrip()


class Probe:
    """What a task's `examine` is given. Calling it calls the learner's function."""

    def __init__(self, watch: Watch, arm: Arm, endless: str) -> None:
        self._watch, self._arm, self._endless = watch, arm, endless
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
        return find(self._watch.module, name)

    def describe(self, **inputs: Any) -> None:
        lines = [f"  {name} = {show(value)}" for name, value in inputs.items()]
        self.given = "\n".join(["With", *lines])

    def run(self, function: Callable[..., Any], **arguments: Any) -> Any:
        """Call anything of the learner's, and insist that it ends and spares its arguments."""
        arrays = {name: a.copy() for name, a in arguments.items() if isinstance(a, np.ndarray)}
        values = list((arguments | arrays).values())

        def _guarded() -> Any:  # a Watch looks no further up the stack than this name
            with np.errstate(all="warn", under="ignore"), self._watch.following():
                return function(*values)

        complaint, result = "", None
        with (
            self._arm(f"{self.given}\nyour code never finished.\n{self._endless}", self.seconds),
            contextlib.redirect_stdout(io.StringIO()) as printed,
            warnings.catch_warnings(record=True) as caught,
        ):
            warnings.simplefilter("default")
            try:
                result = within_limit(_guarded, self.seconds)
            except Endless as error:
                complaint = f"your code never finished, and was stopped{locate(error)}\n"
                complaint += self._endless
            except BaseException as error:
                complaint = f"your code {explain(error)}"
        self.printed = printed.getvalue()
        self.warned = any(each.category is RuntimeWarning for each in caught)
        if self._watch.needs:
            raise Needs(self._watch.needs)
        self.require(not complaint, complaint)
        for name, after in arrays.items():
            self.require(
                np.array_equal(after, arguments[name]),
                f"your code changed its argument {name}, which belongs to the caller.\n"
                "Operators such as -=, and assignments to an entry, work in place. "
                "Build a new array, or work on a copy.",
            )
        return result.copy() if isinstance(result, np.ndarray) else result

    def fail(self, complaint: str) -> NoReturn:
        printed = [f"    {line[:100]}" for line in self.printed.splitlines()[:8]]
        heading = ["It printed:"] if printed else []
        raise NotYet("\n".join([self.given, complaint, *heading, *printed]))

    def require(self, holds: Any, complaint: str) -> None:
        if not holds:
            self.fail(complaint)

    def numbers(self, value: Any, shape: tuple[int, ...] | None, what: str = "the result") -> Array:
        """`value` as an array of floats with this shape. A list will do."""
        self.require(value is not None, f"{what} is None. Is a `return` missing, on some route?")
        try:
            array = np.asarray(value)
        except (ValueError, TypeError):
            array = np.asarray(None)
        kind = type(value).__name__
        self.require(
            array.dtype.kind in "biuf",
            f"{what} should be {'one number' if shape == () else 'an array of numbers'} and "
            f"nothing else, but this {kind} is not: {textwrap.shorten(repr(value), 90)}",
        )
        if shape is not None and array.shape != shape:
            wanted = f"have shape {shape}" if shape else "be one number"
            found = f"has shape {array.shape}" if array.shape else "is one number"
            advice = "Write down the shape of each array on the way, and find the first surprise."
            self.fail(f"{what} should {wanted}, but it {found}: {show(array)}\n{advice}")
        return array.astype(float)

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
