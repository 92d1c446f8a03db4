"""Which of a cell's code is to be saved: the tasks that it checks, and all that they use."""

import ast
import difflib
import inspect
from contextlib import suppress

from ..source import Import, is_stub
from .cell import Cell
from .library_file import NotSaved
from .part import Part


class Choice:
    """The cell may change its `tasks`. A cell of helpers has none."""

    def __init__(self, cell: Cell) -> None:
        self.cell, self.library, self.contract = cell, cell.library, cell.library.contract
        self.written = {
            key: part
            for key, part in cell.parts.items()
            if not part.is_stub and not is_stub(cell.wholes[part.owner or key].tree.body[-1])
        }
        self.defined = [key for key, part in self.written.items() if part.is_definition]
        checked = [name for name in dict.fromkeys(cell.checks) if name in self.library.tasks]
        self.tasks = checked or self._unchecked_tasks()
        self.keys = {key for key, task in self.contract.items() if task in self.tasks}

    def roots(self) -> list[str]:
        """The keys that are saved for their own sake. There are none in an untouched cell."""
        if roots := [key for name in self.tasks for key in self._keys_of(name)]:
            return roots
        helpers = [key for key in self.written if key not in self.contract and "." not in key]
        used = self.library.listing.reach(self.keys or self.contract, self.contract)
        defined = [key for key in helpers if key in self.defined and not self.tasks]
        return defined or [key for key in helpers if key in used]

    def parts(self, roots: list[str]) -> dict[str, Part]:
        """The roots and what they need, each after one that needs it."""
        found, waiting = {}, roots[::-1]
        while waiting:
            if (key := waiting.pop()) not in found and (part := self._part(key)):
                found[key] = part
                waiting += part.needs
        return found

    def remarks(self, used: set[str]) -> list[str]:
        """A word on each unused definition that has a task's name, or nearly has."""
        lacking = {k.rpartition(".")[2].lower(): k for k in self.contract if k not in self.written}
        remarks = []
        for part in (self.written[key] for key in self.defined if key not in used):
            if (owner := lacking.get(part.key, "").rpartition(".")[0]) and not part.owner:
                remarks.append(f"{part.key} is a method. Indent it under `class {owner}:`.")
            elif part.key not in self.contract:
                near = difflib.get_close_matches(part.name.lower(), lacking, 1, 0.8)
                remarks += [f"Did you mean {lacking[name]} by {part.key}?" for name in near]
            elif not part.means(self.library.listing.parts.get(part.key)):
                check = f'task("{self.contract[part.key]}").check()'
                remarks.append(f"Left out: {part.key}, since this cell has no {check}.")
        return remarks

    def _unchecked_tasks(self) -> list[str]:
        """For a cell with no check: its one task, or else those of its tasks that are new."""
        names = {
            self.contract[key]: None
            for key, part in self.written.items()
            if key in self.contract and not self.cell.members(key)
            if not (self.defined and isinstance(part.tree.body[0], Import))  # only a tool
            if part.owner or self._fits(key)
        }
        return [name for name in names if len(names) == 1 or not self.library.is_written(name)]

    def _fits(self, name: str) -> bool:
        """Whether it could be the task, and is not a toy or a result that has taken its name."""
        stub = self.library.starter[name].tree.body[0]
        arguments = stub.args.args if isinstance(stub, ast.FunctionDef) else []
        try:
            with suppress(ValueError):  # a compiled function may not say what it takes
                signature = inspect.signature(self.cell.variables[name])
                (signature.bind if arguments else signature.bind_partial)(*arguments)
        except (KeyError, TypeError):
            return False
        return not self.cell.is_the_librarys(name)

    def _keys_of(self, name: str) -> list[str]:
        cell, home = self.cell, self.library.tasks[name].owner or name
        versions = [p for p in cell.versions if p.key == home or self.contract.get(p.key) == name]
        answers = [part for part in versions if not is_stub(part.tree.body[-1])]
        if hidden := [part.key for part in answers if part.key not in self.written]:
            raise NotSaved(f"the stub of {hidden[0]} hides your version above it. Delete the stub.")
        if home not in self.written or len(self.tasks) > 1 and not self._fits(home):
            return []
        if cell.is_the_librarys(home) or not callable(cell.variables.get(home, id)):
            if any(part.is_definition for part in answers):
                line = self.written[home].text.rpartition("\n")[2]
                raise NotSaved(f"`{line}` takes over the name {home}. Move it below save_cell().")
            return []
        members = [key for key, part in self.written.items() if part.owner == home]
        if home == name:
            return [home, *(key for key in members if self.contract.get(key, name) == name)]
        return [k for k in members if k != f"{home}.__doc__"] if f"{home}.{name}" in members else []

    def _part(self, key: str) -> Part | None:
        """None where the library's own version is meant, or where the name is Python's."""
        cell = self.cell
        if "." in key or cell.members(key):
            is_ours = key in self.written and ("." in key or key in self.keys)
            return self.written[key] if is_ours and cell.source_of(key.split(".")[0]) else None
        is_the_notebooks = key in cell.variables or key == "display"  # IPython's own builtin
        if key not in self.written and (key in self.contract or not is_the_notebooks):
            return None
        return None if cell.is_the_librarys(key) else cell.source_of(key)
