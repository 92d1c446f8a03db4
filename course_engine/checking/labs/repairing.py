"""Look for one small change that makes a lab task pass."""

import ast
import inspect
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from ..calls import Function, Outcome
from ..compare import same
from ..repairs.search import Meter, Result, find_repair
from .probe import NotYet, Probe
from .source import Import, bound, is_stub, needed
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


def repair(source: str, original: ModuleType, task: Task, tasks: Mapping[str, Task]) -> str:
    """Only the task and its helpers are changed, in a copy of the library."""
    module = ModuleType(original.__name__)
    module.__file__ = original.__file__
    failures: list[Failure] = []  # the first is that of the task as it stands
    fellows: dict[str, bool] = {}  # the tasks that share its code, and whether each passed

    def code_of(each: Task, tree: ast.Module) -> list[ast.stmt]:
        home = each.owner or each.name
        others = set(tasks) - {home}
        found = needed([node for node in tree.body if not bound(node) & others], [home])
        return [node for node in found if not isinstance(node, Import)]

    def examined(each: Task, meter: Meter) -> tuple[Probe, bool]:
        trial = find(module, each.name, each.owner)
        probe = Probe(trial, vars(module), lambda _, *call: meter.call(*call))
        with np.errstate(all="ignore"), suppress(NotYet):
            each.examine(probe)
            return probe, True
        return probe, False

    def judge(meter: Meter) -> Result:
        trial = find(module, task.name, task.owner)
        is_plain = inspect.isfunction(trial) and not task.owner
        if failures and is_plain and failures[0].recurs(trial, meter):
            return Result.FAILS
        probe, passes = examined(task, meter)
        if not failures:
            failures.append(Failure(probe.inputs, probe.latest, meter.turns))
            fellows.update({name: examined(tasks[name], meter)[1] for name in sharing})
        if not passes:
            return Result.FAILS
        failing = [name for name in fellows if not examined(tasks[name], meter)[1]]
        if any(fellows[name] for name in failing):
            return Result.FAILS
        return Result.SCRAPES if failing or probe.remarks else Result.PASSES

    tree = ast.parse(source)
    own = set(code_of(task, tree))
    written = [each for each in tasks.values() if not _is_blank(each, tree) and each is not task]
    sharing = [each.name for each in written if own & set(code_of(each, tree))]
    method = task.name if task.owner else ""
    return find_repair(source, partial(code_of, task), vars(module), judge, method)


def _is_blank(task: Task, tree: ast.Module) -> bool:
    functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    return any(node.name == task.name and is_stub(node) for node in functions)
