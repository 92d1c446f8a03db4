"""For a problem set's hidden tests: raise if an answer is wrong, and give nothing away."""

from collections.abc import Callable
from typing import Any

from course_engine.checking.coding import Contract
from course_engine.checking.question import Question


class Feedback(AssertionError):
    """A diagnosis that a student may read: it holds no test's input and no right answer."""


def require_number(given: Any, right: float, mistakes: dict[str, Any]) -> None:
    """Raise unless a student's number is within 0.2% of the right one.

    Parameters
    ----------
    given, right : float
        The student's answer, and the right one.
    mistakes : dict
        From each diagnosis to the number that earns it.

    Examples
    --------
    >>> require_number(0.2501, 0.25, {"That is p, not p(1 - p).": 0.5})
    """
    question = Question(
        id="", answer=float(right), mistakes=mistakes, tolerance=0.002, clue="", explanation=""
    )
    status, detail = question.grade(given)
    if status != "correct":
        raise Feedback(detail or "Not attempted.")


def require_function(
    given: Callable[..., Any],
    right: Callable[..., Any],
    cases: list[tuple[Any, ...]],
    mistakes: dict[str, Callable[..., Any]],
    judge: Callable[..., str] | None = None,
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

    Examples
    --------
    >>> require_function(lambda x: x + x, lambda x: 2 * x, [(1,), (3,)], {})
    """
    contract = Contract(answer=right, cases=cases, mistakes=mistakes, judge=judge)
    if failure := contract.first_failure(given):
        raise Feedback(contract.known_mistake(given) or failure.fault.private)
