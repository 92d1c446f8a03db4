"""Look for one small change that makes a lab task pass."""

import ast
import inspect
from collections.abc import Collection
from types import ModuleType

import numpy as np

from ..compare import same
from ..repairs.search import Meter, Result, find_repair
from .probe import Probe
from .source import bound, needed
from .task import Task
from .watch import find


def repair(source: str, original: ModuleType, task: Task, tasks: Collection[str]) -> str:
    """Only the task and its helpers are changed, in a copy of the library."""
    module, home = ModuleType(original.__name__), task.owner or task.name
    module.__file__ = original.__file__
    failed: list[Probe] = []  # the one that examined the task as it stands

    def suspects(tree: ast.Module) -> list[ast.stmt]:
        others = set(tasks) - {home}
        found = needed([node for node in tree.body if not bound(node) & others], [home])
        return sorted(found, key=lambda node: home not in bound(node))

    def judge(meter: Meter) -> Result:
        trial = find(module, task.name, task.owner)
        if failed and inspect.isfunction(trial) and not task.owner:  # a quick way to rule most out
            now, then = meter.call(trial, failed[0].inputs), failed[0].latest
            if same(now.result, then.result, 0) and now.changed == then.changed:
                return Result.FAILS
        probe = Probe(trial, vars(module), lambda _, *call: meter.call(*call))
        failed[:] = failed or [probe]
        with np.errstate(all="ignore"):
            task.examine(probe)
        return Result.SCRAPES if probe.remarks else Result.PASSES  # or it has raised

    return find_repair(source, suspects, vars(module), judge)
