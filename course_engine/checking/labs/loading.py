"""Bring a learner's own functions into a notebook."""

import contextlib
import io
import sys
import textwrap
from importlib import import_module
from pathlib import Path
from types import ModuleType, SimpleNamespace

from ...course import Course
from .library import named_task
from .supervisor import grade


def run_file(path: Path) -> ModuleType:
    """Import the file afresh. Python's caches can miss an edit made within the same second."""
    module = ModuleType(path.stem)
    module.__file__ = str(path)
    sys.modules[path.stem] = module
    exec(compile(path.read_bytes(), str(path), "exec"), vars(module))
    return module


def my_code(course: Course, *names: str) -> SimpleNamespace:
    """Fetch tasks from your library where they work, and otherwise from the worked solutions.

    It prints which are whose.

    Parameters
    ----------
    *names : str
        The tasks. Each becomes an attribute of the result; a method comes with its class.

    Examples
    --------
    >>> mine = my_code("newton")
    The course's code, standing in until yours passes: newton.
    >>> callable(mine.newton)
    True
    """
    homes = {name: named_task(course, name).owner or name for name in names}
    verdicts = grade(course, Path.cwd(), list(dict.fromkeys([*homes.values(), *names])), why=False)
    lacking = {homes.get(name, name) for name, verdict in verdicts.items() if not verdict.works}
    own = worked = import_module(course.worked)
    if set(homes.values()) - lacking:
        with contextlib.redirect_stdout(io.StringIO()):
            own = run_file(Path.cwd() / course.library)
    groups = {"passed": "Your own code", "borrowed": "Borrowed by your file"}
    whose = {
        name: "The course's code, standing in until yours passes"
        if homes[name] in lacking
        else groups[verdicts[name].status]
        for name in names
    }
    for group in dict.fromkeys(whose.values()):
        members = ", ".join(name for name in names if whose[name] == group)
        print(textwrap.fill(f"{group}: {members}.", 88, subsequent_indent="  "))
    chosen = {home: getattr(worked if home in lacking else own, home) for home in homes.values()}
    return SimpleNamespace(**chosen)
