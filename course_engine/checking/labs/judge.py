"""Judge the tasks of a library that has been imported."""

import ast
import contextlib
from importlib import import_module
from types import ModuleType
from unittest.mock import patch

import numpy as np

from ...course import Course
from .library import all_tasks
from .log import DIED, Log
from .probe import NotYet, Probe
from .source import bound, is_stub
from .verdict import Verdict
from .watch import Needs, Watch, find


class Judge:
    """Judges the tasks of one module, each after any others that it turns out to call."""

    def __init__(self, course: Course, module: ModuleType, tree: ast.Module, log: Log) -> None:
        self.course, self.module, self.tree, self.log = course, module, tree, log
        self.tasks = all_tasks(course)
        self.owners = {name: each.owner for name, each in self.tasks.items()}
        self.verdicts: dict[str, Verdict | None] = {}  # None while a task is being judged

    def verdict(self, name: str) -> Verdict:
        if not (verdict := self.verdicts.get(name)):
            self.verdicts[name] = None
            verdict = self.verdicts[name] = self._unattempted(name) or self._tried(name)
            self.log.write(settled={name: verdict})
        return verdict

    def _unattempted(self, name: str) -> Verdict | None:
        owner = self.owners[name]
        thing = find(self.module, name, owner)
        if thing is None:
            return Verdict("not attempted", f"{self.course.library} does not define {name}.")
        body = self.tree.body
        if owner:
            classes = [node for node in body if owner in bound(node)]
            body = getattr(classes[-1], "body", []) if classes else []
        versions = [node for node in body if name in bound(node)]
        if not versions or not is_stub(versions[-1]):
            return None
        if getattr(thing, "__module__", None) != self.module.__name__:  # a later import won
            return None
        if all(map(is_stub, versions)):
            return Verdict("not attempted")
        hiding = (
            f"The stub at line {versions[-1].lineno} hides the {name} above it. Delete the stub."
        )
        return Verdict("not attempted", hiding)

    def _tried(self, name: str) -> Verdict:
        try:
            watch, remarks, complaint = self._examine(name)
        except Needs as need:
            other = str(need)
            if self.verdict(other).status in ("passed", "borrowed"):
                return self._tried(name)
            return Verdict("waiting", f"It calls {other}, which has not passed. Start there.")
        if watch.borrows:
            note = f"It hands work to {watch.borrows}. You may carry on, but it is not a pass."
            if complaint:
                note += f"\nAs it stands it also breaks the task's contract.\n{complaint}"
            return Verdict("borrowed", note, not complaint)
        if not complaint:
            return Verdict("passed", "\n".join(remarks), True)
        for other in sorted(watch.calls):
            if (verdict := self.verdicts.get(other)) and not verdict.works:
                note = f"It calls {other}, which is borrowed and breaks its contract. Start there."
                return Verdict("waiting", note)
        return Verdict("not yet", complaint + self._suspect(name, watch.calls))

    def _examine(self, name: str) -> tuple[Watch, list[str], str]:
        def arm(stuck: str, seconds: float) -> contextlib.AbstractContextManager[None]:
            return self.log.risking([name], stuck, f"{probe.given}\nyour code {DIED}", seconds)

        watch = Watch(self.course, self.owners, self.module, name, self.verdicts)
        probe = Probe(watch, arm)
        try:
            with np.errstate(all="ignore"):
                self.tasks[name].examine(probe)
        except NotYet as complaint:
            return watch, [], str(complaint)
        return watch, probe.remarks, ""

    def _suspect(self, name: str, calls: set[str]) -> str:
        """A pointer to a task that passed, if this one works once that one is swapped out."""
        worked = import_module(self.course.worked)

        def mended_by(others: list[str]) -> bool:
            swapped = patch.dict(vars(self.module), {n: getattr(worked, n) for n in others})
            with swapped, contextlib.suppress(Needs):
                return not self._examine(name)[2]
            return False

        tasks = self.tasks
        others = [n for n in tasks if n in calls and not tasks[n].owner and n != tasks[name].owner]
        if not others or not mended_by(others):
            return ""
        culprit = next((n for n in others if mended_by([n])), " and ".join(others))
        remark = getattr(self.verdicts.get(culprit), "detail", "")
        return (
            f"\nThis task passes with the worked {culprit} in place of yours, so look there: "
            f"it is being asked for more than its own check asks.\n{remark}"
        ).rstrip()
