"""See whose code a task runs: the learner's other tasks, or a library's."""

import contextlib
import inspect
import sys
from collections.abc import Iterator, Mapping
from importlib import import_module
from pathlib import Path
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from ...course import Course
from .verdict import Verdict

# General tools do no task's work for it, whatever they go on to call.
TOOLS = ("pandas.", "scipy.linalg.", "matplotlib.", "IPython.", "tqdm.")
# Nor do these, but they can pass a call on to something that does.
WRAPPERS = ("numpy.", "scipy._lib.", "scipy.sparse.", "sklearn.base.", "sklearn.utils.")
HARMLESS = (*TOOLS, *WRAPPERS, "course_engine.")

Owners = Mapping[str, str]  # from each task to the class of which it is a method, or to ""


class Needs(BaseException):
    """The task has called another, named by the argument, that has not passed so far."""


def expose(compiled: str) -> None:
    """Put a Python function round a compiled one, such as "math.exp", so that a trace sees it."""
    home, _, name = compiled.rpartition(".")
    inner = getattr(import_module(home), name)

    def call(*args: Any, **options: Any) -> Any:
        return inner(*args, **options)

    code = call.__code__.replace(co_name=name, co_qualname=name)
    outer = FunctionType(code, {"__name__": home, "__spec__": __spec__}, closure=call.__closure__)
    setattr(import_module(home), name, outer)


def find(module: ModuleType, name: str, owner: str = "") -> Any:
    """What the file offers for a task, or None."""
    return getattr(getattr(module, owner, None) if owner else module, name, None)


def _codes(thing: Any, tasks: Owners) -> list[CodeType]:
    """The code of a function, or of a class's methods other than those that are tasks."""
    members = [getattr(thing, "func", getattr(thing, "pyfunc", thing))]  # partial, np.vectorize
    if isinstance(thing, type):
        members = [f for name, f in inspect.getmembers(thing) if name not in tasks]
    return [f.__code__ for f in map(inspect.unwrap, members) if isinstance(f, FunctionType)]


class Watch:
    """Follows the calls made while the task `name` runs. `verdicts` are those reached so far."""

    def __init__(
        self,
        course: Course,
        tasks: Owners,
        module: ModuleType,
        name: str,
        verdicts: dict[str, Verdict | None],
    ) -> None:
        self.course, self.tasks = course, tasks
        self.module, self.name, self.verdicts = module, name, verdicts
        self.calls: set[str] = set()  # other tasks
        self.needs = ""
        self.borrows = ""
        owners: dict[int, list[str]] = {}
        for each, owner in tasks.items():
            for code in _codes(find(module, each, owner), tasks):
                owners.setdefault(id(code), []).append(each)
        self._tasks = {code: names[0] for code, names in owners.items() if len(set(names)) == 1}
        self._libraries: dict[str, bool] = {}
        thing = find(module, name, tasks[name])
        home = getattr(thing, "__globals__", {}).get("__name__") or getattr(thing, "__module__", "")
        if self._is_library(home or "") and not hasattr(thing, "__wrapped__"):
            self.borrows = f"{home}.{getattr(thing, '__name__', name)}"

    @contextlib.contextmanager
    def following(self) -> Iterator[None]:
        sys.settrace(self._on_call)
        try:
            yield
        finally:
            sys.settrace(None)

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> None:
        other = self._task_of(frame)
        if other and other != self.name:
            self.calls.add(other)
            verdict = self.verdicts.get(other, Verdict("waiting"))  # None while being judged
            if verdict and verdict.status not in ("passed", "borrowed"):
                self.needs = other
                raise Needs(other)
        home = frame.f_globals.get("__name__") or ""
        if not self.borrows and self._is_library(home) and not self._excused(frame):
            self.borrows = f"{home}.{frame.f_code.co_qualname}"

    def _task_of(self, frame: FrameType) -> str:
        code = frame.f_code
        if frame.f_globals is self.module.__dict__ and code.co_qualname in self.tasks:
            return code.co_qualname
        return self._tasks.get(id(code), "")

    def _is_library(self, home: str) -> bool:
        """Whether the module `home` is neither Python's, nor a general tool, nor the learner's."""
        if home not in self._libraries:
            top = home.partition(".")[0]
            file = getattr(sys.modules.get(top), "__file__", None)
            place = Path(str(self.module.__file__)).parent
            beside = (place / f"{top}.py", place / top / "__init__.py")
            own = not file or Path(file) in beside and top != self.course.answers.split(".")[0]
            harmless = (*HARMLESS, f"{self.course.answers}.")
            tool = top in sys.stdlib_module_names or f"{home}.".startswith(harmless)
            self._libraries[home] = home == self.course.worked or not (own or tool)
        return self._libraries[home]

    def _excused(self, call: FrameType) -> bool:
        """Whether a library was reached by an import, by a general tool or by a borrowed task."""
        if call.f_code.co_name in ("__getattr__", "__del__"):
            return True
        frame: FrameType | None = call
        learner_reached = False
        while frame and frame.f_code.co_name != "_guarded":
            home = frame.f_globals.get("__name__") or ""
            learner_reached |= frame.f_globals is self.module.__dict__
            by_tool = f"{home}.".startswith(TOOLS) and not learner_reached
            verdict = self.verdicts.get(self._task_of(frame))
            if by_tool or "importlib" in home or verdict and verdict.status == "borrowed":
                return True
            frame = frame.f_back
        return False
