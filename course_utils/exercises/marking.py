"""For a problem set's hidden tests: raise if an answer is wrong, and give nothing away."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np

from course_engine.checking.calls import call
from course_engine.checking.coding import Contract
from course_engine.checking.labs.library import all_tasks
from course_engine.checking.labs.probe import NotYet, Probe
from course_engine.checking.labs.verdict import Verdict
from course_engine.checking.question import Question

from ..course import COURSE


class Feedback(AssertionError):
    """A diagnosis that a student may read: it holds no test's input and no right answer."""

    def __init__(self, diagnosis: str, share: float = 0) -> None:
        super().__init__(diagnosis)
        self.share = share  # of the task's points, which the answer earns all the same


def require_number(
    given: Any, right: float, mistakes: dict[str, Any], halfway: dict[str, Any] | None = None
) -> None:
    """Raise unless a student's number is within 0.2% of the right one.

    Parameters
    ----------
    given, right : float
        The student's answer, and the right one.
    mistakes : dict
        From each diagnosis to the number that earns it.
    halfway : dict, optional
        More mistakes, which have most of the method right and earn half of the points.

    Examples
    --------
    >>> require_number(0.2501, 0.25, {"That is p, not p(1 - p).": 0.5})
    """
    known = mistakes | (halfway or {})
    question = Question(
        id="", answer=float(right), mistakes=known, tolerance=0.002, clue="", explanation=""
    )
    status, detail = question.grade(given)
    if status != "correct":
        raise Feedback(detail or "Not attempted.", 0.5 if detail in (halfway or {}) else 0)


def require_function(
    given: Callable[..., Any],
    right: Callable[..., Any],
    cases: list[tuple[Any, ...]],
    mistakes: dict[str, Callable[..., Any]],
    judge: Callable[..., str] | None = None,
    credit: dict[str, tuple[Any, ...]] | None = None,
) -> None:
    """Raise unless a student's function agrees with the right one on every case.

    Parameters
    ----------
    given, right : callable
        The student's function, and the model solution.
    cases : list of tuple
        The arguments to try, the smallest first.
    mistakes : dict
        From each diagnosis to a function that makes that mistake.
    judge : callable, optional
        Where many results are right, `judge(result, *case)` says what is wrong with one, or "".
    credit : dict, optional
        What a function that fails can still earn. It maps the name of each property to
        `(share, cases)`, or to `(share, cases, judge)`. A function that is right on those cases
        earns that share of the points. The shares must add up to less than 1. With any credit
        on offer, a function that is right but for a sign, a factor or a change to its arguments
        earns at least half.

    Examples
    --------
    >>> require_function(lambda x: x + x, lambda x: 2 * x, [(1,), (3,)], {})
    """
    credit = credit or {}
    if sum(share for share, *_ in credit.values()) >= 1:
        raise ValueError("The shares in credit must add up to less than 1.")

    def contract(cases: list[tuple[Any, ...]], judge: Any = judge) -> Contract:
        return Contract(answer=right, cases=cases, mistakes=mistakes, judge=judge)

    if failure := contract(cases).first_failure(given):
        known = contract(cases).known_mistake(given)
        earned = {
            name: share
            for name, (share, *terms) in credit.items()
            if not contract(*terms).first_failure(given)
        }
        if credit and sum(earned.values()) < 0.5:
            rescaled = known not in ("", *mistakes)  # by a sign, a factor or a transpose
            if rescaled or not contract(cases).first_failure(lambda *case: given(*deepcopy(case))):
                earned = {"being right apart from that": 0.5}
        praise = f" It earns credit for: {'; '.join(earned)}." if earned else ""
        raise Feedback((known or failure.fault.private) + praise, sum(earned.values()))


def require_task(name: str, verdict: Verdict, find: Callable[[str], Any]) -> None:
    """Raise unless a lab's task passes. `find` gives what the student's file holds under a name.

    The labs' own `verdict` is reached beside the student's code, which could forge it. So a pass
    is examined again from here.
    """
    if verdict.status != "passed":
        raise Feedback(f"{verdict.status.capitalize()}.\n{verdict.detail}".strip())
    task = all_tasks(COURSE)[name]
    home = task.owner or name
    probe = Probe(find(home), {home: find(home)}, lambda p, f, given: call(f, given, p.seconds))
    try:
        with np.errstate(all="ignore"):
            task.examine(probe)
    except NotYet as complaint:
        raise Feedback(f"Not yet.\n{complaint}") from None
