"""Look for one small change that makes a lab task pass."""

import ast
import inspect
from collections.abc import Collection
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from ..calls import Function, Outcome
from ..compare import same
from ..repairs.search import Meter, Result, find_repair
from .probe import NotYet, Probe
from .source import bound, needed
from .task import Task
from .watch import find

FEW_TURNS = 250


class Failure(NamedTuple):
    inputs: dict[str, Any]
    outcome: Outcome
    turns: int

    def recurs(self, trial: Function, meter: Meter) -> bool:
        """A quick way to rule out most changes: on these inputs they change nothing, or break."""
        then = self.outcome
        now = meter.call(trial, self.inputs, FEW_TURNS + (0 if then.error else 2 * self.turns))
        unchanged = same(now.result, then.result, 0) and now.changed == then.changed
        return unchanged or bool(now.error)


def repair(source: str, original: ModuleType, task: Task, tasks: Collection[str]) -> str:
    """Only the task and its helpers are changed, in a copy of the library."""
    module, home = ModuleType(original.__name__), task.owner or task.name
    module.__file__ = original.__file__
    failures: list[Failure] = []  # the first is that of the task as it stands

    def suspects(tree: ast.Module) -> list[ast.stmt]:
        others = set(tasks) - {home}
        found = needed([node for node in tree.body if not bound(node) & others], [home])
        return sorted(found, key=lambda node: home not in bound(node))

    def judge(meter: Meter) -> Result:
        trial = find(module, task.name, task.owner)
        is_plain = inspect.isfunction(trial) and not task.owner
        if failures and is_plain and failures[0].recurs(trial, meter):
            return Result.FAILS
        probe = Probe(trial, vars(module), lambda _, *call: meter.call(*call))
        try:
            with np.errstate(all="ignore"):
                task.examine(probe)
        except NotYet:
            failures[1:] = [Failure(probe.inputs, probe.latest, meter.turns)]
            return Result.FAILS
        return Result.SCRAPES if probe.remarks else Result.PASSES

    return find_repair(source, suspects, vars(module), judge)
