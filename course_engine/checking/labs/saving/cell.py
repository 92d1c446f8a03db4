"""The running cell: its text, the tasks that it checks, and where its names come from."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from inspect import isbuiltin, ismodule, unwrap
from pathlib import Path
from typing import Any

from ..source import bound
from .library_file import LibraryFile, NotSaved
from .likeness import by_value, reproduces
from .listing import Listing
from .part import Part

CELL_MAGIC = "get_ipython().run_cell_magic"  # how IPython rewrites a cell that starts with %%
CHECK = re.compile(r"""\btask\(\\?['"](\w+)\\?['"]\)\.check\(""")


class Cell(Listing):
    """A cell as far as it has run, which is to its call of `save_cell`."""

    def __init__(self, text: str, variables: dict[str, Any], library: LibraryFile) -> None:
        self.variables, self.library, text = variables, library, _python(text)
        statements = [(node.end_lineno, ast.unparse(node)) for node in ast.parse(text).body]
        self.checks = [name for _, code in statements for name in CHECK.findall(code)]
        end = max((row or 0 for row, code in statements if "save_cell(" in code), default=None)
        super().__init__("\n".join(text.split("\n")[:end]), library.classes)

    def is_the_librarys(self, name: str) -> bool:
        """Whether the name was last given its meaning by importing or running the library."""
        if name in self.parts:
            imported = Part(name, f"from {self.library.path.stem} import {name}")
            return self.parts[name].means(imported)
        code = getattr(unwrap(self.variables.get(name, id)), "__code__", None)
        return Path(getattr(code, "co_filename", "")).name == self.library.path.name

    def source_of(self, name: str) -> Part:
        """Text that would give the name the meaning that it has now."""
        file = self.library.path
        for part in self._candidates(name):
            is_circular = re.match(rf"(import|from) {file.stem}\b", ast.unparse(part.tree))
            if not is_circular and reproduces(part, self.variables):
                return part
        raise NotSaved(
            f"{file.name} could not make `{name}` what it is in the notebook. Pass data in as "
            "arguments, and call your other tasks by their bare names. Define anything else once, "
            "in this cell, under a name of its own, with any trials below save_cell()."
        )

    def _candidates(self, name: str) -> Iterator[Part]:
        value, saved = self.variables.get(name), self.library.listing.wholes.get(name)
        literal = by_value(name, value)
        if saved and name not in self.parts and bound(saved.tree.body[0]):
            yield saved
        part = next((cell.wholes[name] for cell in self._cells(name) if name in cell.wholes), None)
        if part and bound(part.tree.body[0]) == {name} and name not in part.needs_at_once:
            is_code = name in self.parts or callable(value) or ismodule(value)
            if all(map(self._is_plain, part.needs)) if literal else is_code:
                yield part
        yield from [literal] if literal else []
        for cell in self._cells("import *"):
            stars = [part.text for part in cell.versions if part.key == "*"]
            yield from (Part(name, text.replace("*", name)) for text in stars)

    def _is_plain(self, name: str) -> bool:
        """Whether a constant may be worked out from this whenever the library is imported."""
        value = self.variables.get(name)
        return ismodule(value) or isbuiltin(value) or bool(by_value(name, value))

    def _cells(self, word: str) -> Iterator[Listing]:
        """This cell, and then those that have been run and hold `word`, the latest first."""
        yield self
        shell = self.variables.get("get_ipython")
        for text in reversed(shell().history_manager.input_hist_parsed if shell else []):
            with suppress(SyntaxError, ValueError):
                yield from [Listing(_python(text))] if word in text else []


def _python(text: str) -> str:
    """The code under `%%time` and its kind, which IPython has turned into a string."""
    from IPython.core.inputtransformer2 import TransformerManager

    while text.startswith(CELL_MAGIC):
        _, _, body = ast.literal_eval(text.removeprefix(CELL_MAGIC))
        text = TransformerManager().transform_cell(body)
    return text
