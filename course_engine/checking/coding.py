"""An exercise whose answer is a function, which is tried on several inputs."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from . import patience
from .calls import Function, Outcome, call
from .causes import Case, attempt, reproducing, usual_suspects
from .compare import describe, real_numbers, same
from .exercise import CORRECT, NOT_ATTEMPTED, Exercise, Verdict
from .faults import Fault, misconduct, not_finite, wrong_kind, wrong_shape
from .repairs.search import Meter, Result, find_repair
from .source import names_used, plain_source, source_in_place, statements

BLANK = Fault("", "Not attempted.")


class Failure(NamedTuple):
    arguments: dict[str, Any]
    fault: Fault


@dataclass(kw_only=True, repr=False)
class Contract:
    """What a function must do. `cases` are tuples of arguments, the smallest first.

    `answer` is the model solution, and `mistakes` maps each diagnosis to a function that makes
    that mistake. Where many results are right, `judge(result, *arguments)` returns what is wrong
    with one, or an empty string. It sees one case, so it states facts and names no cause.
    """

    answer: Function
    cases: list[Case]
    mistakes: dict[str, Function]
    judge: Callable[..., str] | None = None
    tolerance: float = 1e-6  # relative

    def first_failure(self, given: Function, echo: bool = False) -> Failure | None:
        """The first case that `given` gets wrong. With `echo`, what it prints is passed on."""
        for case in self.cases:
            outcome = call(given, self._named(case))
            if echo:
                print(outcome.printed, end="")
            if fault := self._fault(outcome, case):
                return Failure(self._named(case), fault)
        return None

    def cause(self, given: Function) -> str:
        """Why `given` fails, if that can be confirmed."""
        return self.known_mistake(given) or self.repair(given)

    def known_mistake(self, given: Function) -> str:
        """The diagnosis of the mistake that behaves like `given` on every case, if one does."""
        results = []
        for case in self.cases:
            results.append(call(given, self._named(case), patience.SECONDS / 3).result)
            if isinstance(results[-1], patience.Endless):
                return ""
        names = list(self._named(self.cases[0]))
        suspects = {} if self.judge else usual_suspects(self.answer, names)
        known = {"": self.answer} | self.mistakes | suspects  # right results confirm no mistake
        return reproducing(results, self.cases, known, self.tolerance)

    def repair(self, given: Function) -> str:
        """One change to the learner's own function that makes it pass, if there is one."""
        if not (source := source_in_place(given)):
            return ""
        outside = inspect.getclosurevars(given)
        namespace = given.__globals__ | dict(outside.nonlocals)
        for name, value in outside.globals.items():
            if isinstance(value, list | dict | np.ndarray):
                namespace[name] = value.copy()  # so that no trial can alter the notebook's

        def judge(meter: Meter) -> Result:
            trial = namespace[given.__code__.co_name]
            faults = (self._fault(meter.call(trial, self._named(c)), c) for c in self.cases)
            return Result.FAILS if any(faults) else Result.PASSES

        return find_repair(source, lambda tree: tree.body, namespace, judge)

    def _named(self, case: Case) -> dict[str, Any]:
        names = list(inspect.signature(self.answer).parameters)
        names += [f"argument {number}" for number in range(len(names) + 1, len(case) + 1)]
        return dict(zip(names, case))

    def _fault(self, outcome: Outcome, case: Case) -> Fault | None:
        if outcome.value is ... or isinstance(outcome.error, NotImplementedError):
            return BLANK
        if fault := misconduct(outcome):
            return fault
        got, expected = outcome.value, attempt(self.answer, case)
        if complaint := wrong_kind(got, expected):
            return Fault(f"{describe('your function returned ', got)}\n{complaint}", complaint)
        if self.judge:
            complaint = attempt(self.judge, (got, *case))
            if isinstance(complaint, Exception):
                complaint = "That is not the kind of value that is asked for."
            if not complaint:
                return None
        elif same(got, expected, self.tolerance):
            return None
        else:
            complaint = _difference(outcome, expected)
        wanted = describe("one right answer is " if self.judge else "expected ", expected)
        shown = f"{wanted}\n{describe('but got  ', got)}\n{complaint}".strip()
        return Fault(shown, complaint or "It gives a wrong result for some inputs.")


def _difference(outcome: Outcome, expected: Any) -> str:
    """What there is to say of two unequal results, beyond showing them."""
    got, expected = real_numbers(outcome.value), real_numbers(expected)
    if got is None or expected is None:
        return ""
    return wrong_shape(got.shape, expected.shape) or not_finite(outcome, got, expected)


@dataclass(kw_only=True, repr=False)
class Coding(Contract, Exercise):
    """In a find-the-bug exercise, `starter` is the faulty function as the lesson gives it.

    `forbidden` maps a name that would do the learner's work for them to the reason why not.
    """

    starter: Function | None = None
    forbidden: dict[str, str] = field(default_factory=dict)

    def answer_source(self) -> str:
        """The model solution, ready to paste into the lesson."""
        return plain_source(self.answer)

    def answer_text(self) -> str:
        return f"```python\n{self.answer_source()}\n```"

    def grade(self, answer: Any) -> Verdict:
        if answer is ... or answer is None:
            return NOT_ATTEMPTED
        if not callable(answer):
            name = self.answer.__name__
            return Verdict("not yet", f"Pass the function itself, as in .check({name}).")
        body = statements(answer)
        if body and self.starter and body == statements(self.starter):
            return NOT_ATTEMPTED
        if failure := self.first_failure(answer, echo=True):
            if failure.fault is BLANK:
                return NOT_ATTEMPTED
            given = [describe(f"  {name} = ", value) for name, value in failure.arguments.items()]
            lines = ["With", *given, failure.fault.shown, self.cause(answer)]
            return Verdict("not yet", "\n".join(lines).strip())
        if self.forbidden and (borrowed := names_used(answer) & self.forbidden.keys()):
            return Verdict("not yet", self.forbidden[min(borrowed)])
        return CORRECT
