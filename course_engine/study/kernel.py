"""An IPython extension for the launcher's kernels: keep the place, and help the learner resume."""

import os
import re
import symtable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..folder import learners_folder
from .merge import NOTE
from .notebooks import Cell, parse, source
from .place import Place, mark_place

RUN_ABOVE = "Click on this cell, choose Run > Run All Above Selected Cell, then run it again."


def load_ipython_extension(shell: Any) -> None:
    folder = learners_folder()

    def after_cell(result: Any) -> None:
        session = shell.user_ns.get("__session__") or os.environ.get("JPY_SESSION_NAME")
        if not (folder and session and result and result.info.cell_id):
            return
        notebook, cell_id = Path.cwd() / session, result.info.cell_id
        with suppress(OSError, ValueError):
            name = notebook.resolve().relative_to(folder.resolve()).as_posix()
            mark_place(folder, Place(name, cell_id))
            if isinstance(error := result.error_in_exec, NameError) and error.name:
                print(advice(error.name, parse(notebook.read_bytes())["cells"], cell_id), end="")

    shell.events.register("post_run_cell", after_cell)


def advice(name: str, cells: list[Cell], cell_id: str) -> str:
    """Why the kernel does not know `name`, if the notebook explains it. A typo gets no advice."""
    ids = [cell.get("id") for cell in cells]
    above = cells[: ids.index(cell_id)] if cell_id in ids else cells
    if any(cell["cell_type"] == "code" and name in _defines(source(cell)) for cell in above):
        return (
            f"`{name}` comes from a cell above, which has not been run since Python last started.\n"
            f"(Outputs are saved with a notebook, but variables are not.)\n{RUN_ABOVE}\n"
        )
    for note in (cell for cell in above if NOTE in cell["metadata"]):
        if name in _defines("".join(re.findall(r"`python\n(.*)\n`", source(note), re.DOTALL))):
            return (
                f"`{name}` is in the new version of a cell that you changed. Find the note headed "
                '"Course update" above, copy that line into your cell, and run it.\n'
            )
    return ""


def _defines(code: str) -> set[str]:
    python = re.sub(r"^(\s*)[%!].*", r"\1pass", code, flags=re.MULTILINE)  # IPython's own lines
    try:
        symbols = symtable.symtable(python, "cell", "exec").get_symbols()
    except SyntaxError:
        return set()
    return {symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()}
