"""Name a known mistake, if it does what the learner's code does on every case."""

import copy
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from .calls import Function
from .compare import same

Case = tuple[Any, ...]
Mistakes = Mapping[str, Function | list[Function]]  # by diagnosis; a list has its several forms


def reproducing(
    results: Sequence[Any], cases: Sequence[Case], mistakes: Mistakes, within: float
) -> str:
    """The diagnosis of the first mistake that gives these results, one for each case."""
    for diagnosis, forms in mistakes.items():
        for mistake in forms if isinstance(forms, list) else [forms]:
            theirs = (attempt(mistake, case) for case in cases)
            if all(same(a, b, within) for a, b in zip(results, theirs, strict=True)):
                return diagnosis
    return ""


def attempt(function: Function, case: Case) -> Any:
    """The result of one of the course's own functions, or the exception that it raised."""
    try:
        with np.errstate(all="ignore"):
            return function(*copy.deepcopy(case))
    except Exception as error:
        return error


def usual_suspects(right: Function, names: Sequence[str]) -> dict[str, Function]:
    """The mistakes that any calculation may suffer. `names` are those of its arguments."""

    def times(factor: float, *case: Any) -> Any:
        return factor * np.asarray(right(*case), dtype=float)

    def by_length(position: int, power: int, *case: Any) -> Any:
        return times(len(case[position]) ** power, *case)

    suspects: dict[str, Function] = {
        "On every case, the size is right but the sign is flipped.": partial(times, -1),
        "On every case, yours is twice the right value.": partial(times, 2),
        "On every case, yours is half the right value.": partial(times, 0.5),
        "On every case, yours is the transpose of the right matrix.": lambda *c: times(1, *c).T,
    }
    for position, name in enumerate(names):
        large = f"On every case, yours is len({name}) times too large, like a sum for a mean."
        small = f"On every case, yours is len({name}) times too small, like a mean for a sum."
        suspects |= {
            large: partial(by_length, position, 1),
            small: partial(by_length, position, -1),
        }
    return suspects
