"""A lab task as the learner meets it: a check, hints and a worked solution."""

import ast
import textwrap
from functools import cache
from importlib import import_module
from inspect import cleandoc, getsource
from pathlib import Path

from ...course import Course
from ...record import record
from ..checkable import Checkable
from .library import all_tasks, named_task
from .source import bound, excerpt, needed
from .supervisor import grade

unsaved: set[str] = set()  # the tasks whose cells were refused when they were last run


class LabTask(Checkable):
    def __init__(self, course: Course, name: str) -> None:
        self.id, self._course, self._task = name, course, all_tasks(course)[name]

    def check(self) -> None:
        """Judge this task in the working folder's library, as it was last saved."""
        if self.id in unsaved:
            print(f"This verdict is on {self._course.library}, not on the cell that was not saved.")
        status, detail, *_ = grade(self._course, Path.cwd(), [self.id])[self.id]
        self._announce(status, detail, _attempt(self._course, Path.cwd(), self.id))

    def hint_texts(self) -> list[str]:
        return [cleandoc(hint) for hint in self._task.hints]

    def solution_source(self) -> str:
        """The worked code with its helpers, ready to paste into the task's cell."""
        owner, worked = self._task.owner, getsource(import_module(self._course.worked))
        others = set(all_tasks(self._course)) - {self.id, owner}
        return excerpt(worked, owner or self.id, self.id if owner else "", others)

    def solution_text(self) -> str:
        return f"```python\n{self.solution_source()}\n```\n\n{cleandoc(self._task.explanation)}"

    def _title(self) -> str:
        return self.id

    def _mention(self) -> str:
        return f"`{self.id}`"

    def _call(self) -> str:
        return f'task("{self.id}")'

    def __repr__(self) -> str:
        return f"Task {self.id}: call .check(), .hint() or .solution()"


_lab_task = cache(LabTask)  # so that each remembers which hints it has shown


def task(course: Course, name: str) -> LabTask:
    """Fetch a lab's task, to call its `check()`, `hint()` or `solution()`.

    Parameters
    ----------
    name : str
        The name of the function, class or method that the task asks for, in quotes.

    Examples
    --------
    >>> task("newton")
    Task newton: call .check(), .hint() or .solution()
    """
    return _lab_task(course, named_task(course, name).name)


def _attempt(course: Course, folder: Path, name: str) -> list[str]:
    """A task's code with its helpers. Comments and other tasks make no difference to it."""
    try:
        body = ast.parse((folder / course.library).read_bytes()).body
    except SyntaxError as error:
        return [error.text or ""]
    except (OSError, ValueError):
        return []
    owner = all_tasks(course)[name].owner or name
    others = set(all_tasks(course)) - {name, owner}
    for node in body:
        if isinstance(node, ast.ClassDef):
            node.body = [each for each in node.body if not bound(each) & others]
    own = needed([node for node in body if not bound(node) & others], [owner])
    return [ast.unparse(node) for node in own]


def check_folder(course: Course, folder: Path) -> int:
    """Print the verdict on every task of the library in `folder`. Return 0 if all passed."""
    verdicts = grade(course, folder, list(all_tasks(course)))
    details, said = [verdict.detail for verdict in verdicts.values()], set()
    for name, (status, detail, *_) in verdicts.items():
        print(f"{name}: {status}")
        if detail and detail not in said:
            print(textwrap.indent(detail, "    "))
        if details.count(detail) >= len(details) - 1:  # what ails the whole file is said once
            said.add(detail)
    if not (folder / course.library).is_file():
        print(f"There is no {course.library} in {folder}. Name the folder that holds your labs.")
        return 1
    for name, verdict in verdicts.items():
        if unrecorded := record(name, verdict.status, _attempt(course, folder, name), folder):
            print(unrecorded)
            break
    return int(any(verdict.status != "passed" for verdict in verdicts.values()))
