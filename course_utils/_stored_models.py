"""A pickled model names the module that held its `Encoder` on the day that it was saved."""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

# Format 1's module, then format 2's, after the package that pickle must go through to reach it.
FORMER_HOMES = ["course_utils.encoding", "course_utils.tables", "course_utils.tables.encoding"]


class FormerHome(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name != "Encoder":
            raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")
        return import_module("course_utils.fitting.encoding").Encoder


def find_moved_classes() -> None:
    """Let pickle find `Encoder`, and nothing else, where it used to be."""
    sys.modules.update({name: FormerHome(name) for name in FORMER_HOMES})
