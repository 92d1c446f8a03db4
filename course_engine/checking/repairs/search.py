"""Try small changes to a learner's code, the likeliest first, until one passes."""

import ast
import math
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import numpy as np

from ..calls import Function, Outcome, call
from ..patience import Endless, within_limit
from .changes import COUNTER, rounds
from .expressions import NUMPY

# Effort is counted in turns of a loop, so that the result does not depend on the machine.
EFFORT, PER_CHANGE, PER_CALL = 200_000, 15, 8
TURNS = 1_000  # a trial's first call may take this many, and each later call this many more
LARGEST = 10_000  # entries: a changed loop could otherwise double an array until memory ran out
SECONDS = 30.0  # for loops that are not counted, as in another library
# Code that mentions these acts on the world, and must not be run thousands of times.
ACTIVE = {"input", "open", "display", "plt", "plots", "os", "sleep", "save", "savetxt", "to_csv"}


class Result(Enum):
    FAILS = auto()
    SCRAPES = auto()  # it passes, but the change may only have switched something off, or offset it
    PASSES = auto()


@dataclass
class Meter:
    """Counts the effort of a search, and stops each call that runs away."""

    effort: int = 0
    allowance: int = 0
    turns: int = 0

    def call(self, function: Function, arguments: Mapping[str, Any], more: int = TURNS) -> Outcome:
        self.effort, self.allowance, self.turns = self.effort + PER_CALL, self.allowance + more, 0
        return call(function, arguments, math.inf)

    def test(self, holds: Any) -> Any:
        """Count one turn of a `while` loop."""
        self._count(sys._getframe(1).f_locals)
        return holds

    def each(self, items: Iterable[Any]) -> Iterator[Any]:
        """Count the turns of a `for` loop."""
        for item in items:
            yield item
            self._count(sys._getframe(1).f_locals)

    def _count(self, variables: Mapping[str, Any]) -> None:
        self.effort, self.turns = self.effort + 1, self.turns + 1
        values = [*variables.values(), *getattr(variables.get("self"), "__dict__", {}).values()]
        if self.turns > self.allowance or max(map(_size, values), default=0) > LARGEST:
            raise Endless


def _size(value: Any, depth: int = 0) -> float:
    """A list that holds itself is infinite: NumPy would run out of memory in reading it."""
    if isinstance(value, list | tuple):
        inner = (_size(item, depth + 1) for item in value[-2:])
        return math.inf if depth > 4 else max([len(value), *inner])
    if isinstance(value, int):
        return value.bit_length()
    return value.size if isinstance(value, np.ndarray) else 0


def find_repair(
    source: str,
    suspects: Callable[[ast.Module], list[ast.stmt]],
    namespace: dict[str, Any],
    judge: Callable[[Meter], Result],
    method: str = "",
) -> str:
    """Describe one change to one of the `suspects` that makes `source` pass, or return "".

    The source, and then each changed statement, is run in `namespace` for `judge` to try.
    If a `method` is named, only it is changed.
    """
    tree, meter = ast.parse(source), Meter()
    accused = suspects(tree)
    names = {getattr(n, "id", getattr(n, "attr", "")) for each in accused for n in ast.walk(each)}
    if names & ACTIVE:
        return ""
    _count_turns(tree)
    found: dict[Result, dict[int, str]] = {each: {} for each in Result}  # causes, by line
    namespace |= {NUMPY: np, f"{COUNTER}_test": meter.test, f"{COUNTER}_iter": meter.each}

    def trial(body: list[ast.stmt]) -> Result:
        meter.effort, meter.allowance = meter.effort + PER_CHANGE, 0
        with suppress(Exception):  # most changes are nonsense
            code = compile(ast.Module(body, []), "<trial>", "exec")
            if not meter.call(lambda: exec(code, namespace), {}).error:
                meter.allowance = 0
                return judge(meter)
        return Result.FAILS

    def search() -> None:
        if trial(tree.body) is not Result.FAILS:  # it failed only by chance, or by being slow
            return
        before = dict(namespace)
        for changes in rounds(accused, method):
            for statement, change in changes:
                with change.made():
                    found[trial([statement])].setdefault(change.line, change.cause)
                namespace.update(before)
                if meter.effort > EFFORT:
                    return
            if found[Result.PASSES]:  # only now, since two slips can cancel out
                return

    with suppress(Endless), warnings.catch_warnings(action="ignore"):
        within_limit(search, SECONDS)
    causes = found[Result.PASSES] or found[Result.SCRAPES]
    return _described(causes, source.split("\n")) if causes else ""


def _described(causes: dict[int, str], lines: list[str]) -> str:
    opening = "one change" if len(causes) == 1 else "any one of these changes"
    places = [
        f"Line {n}: {lines[n - 1].strip()}\n    {cause}" for n, cause in sorted(causes.items())
    ]
    return "\n".join([f"It passes every case after {opening}.", *places])


def _count_turns(tree: ast.Module) -> None:
    """Make every loop report to the meter. The calls go round its test, or what it runs over."""
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.While | ast.For):
            field = "test" if isinstance(node, ast.While) else "iter"
            counter = ast.Name(f"{COUNTER}_{field}", ast.Load())
            setattr(node, field, ast.Call(counter, [getattr(node, field)], []))
    ast.fix_missing_locations(tree)
