"""The library behind Logistic Regression from Scratch.

The subject is in logistic.py, optimize/, model.py, metrics.py, cross_validation.py and
inference.py. Read them in that order. fitting/ makes `fit` fast and safe, report/ analyses a
table of your own, and plots/ draws the figures. What checks your answers and keeps your folder is
in another package, `course_engine`, and course.py describes this course to it.

__init__.pyi lists the public names. Each is imported when it is first used.
"""

import ast
from importlib import import_module
from pathlib import Path
from typing import Any

from ._stored_models import find_moved_classes

_HOMES = {
    alias.name: "." * line.level + (line.module or "")
    for line in ast.parse(Path(__file__).with_suffix(".pyi").read_bytes()).body
    if isinstance(line, ast.ImportFrom)
    for alias in line.names
}
__all__ = [name for name, home in _HOMES.items() if home != "."]  # "." is a module's home


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name not in __all__:
        return import_module(f".{name}", __name__)
    globals()[name] = getattr(import_module(_HOMES[name], __name__), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted(_HOMES)


find_moved_classes()
