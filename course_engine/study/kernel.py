"""An IPython extension for the launcher's kernels: keep the place, and help the learner resume."""

import os
import re
import symtable
from contextlib import suppress
from itertools import takewhile
from typing import Any, NamedTuple

from ..folder import learners_folder
from .merge import NOTE
from .notebooks import Cell, parse, source
from .place import Place, mark_place

NOT_RUN = """\
`{}` comes from a cell above, which has not been run since Python last started.
(Outputs are saved with a notebook, but variables are not.)
Click on this cell, choose Run > Run All Above Selected Cell, then run it again.
"""
STOPPED = """\
`{}` comes from a cell above, but Python stopped on the way, in the cell that begins
    {}
Mend its {}. Or, if it is an exercise that you are skipping, click on the cell
after it, and press Shift+Enter until you are back here.
"""


class Ran(NamedTuple):
    text: str
    error: str = ""  # the name of its type, if the cell stopped


def load_ipython_extension(shell: Any) -> None:
    folder = learners_folder()
    ran: dict[str, Ran] = {}  # by the cell's id, with the latest last

    def after_cell(result: Any) -> None:
        session = shell.user_ns.get("__session__") or os.environ.get("JPY_SESSION_NAME")
        if not (folder and session and result and result.info.cell_id):
            return
        notebook, cell_id = folder / session, result.info.cell_id
        error = result.error_before_exec or result.error_in_exec
        ran.pop(cell_id, None)
        with suppress(OSError, ValueError):
            name = notebook.resolve().relative_to(folder.resolve()).as_posix()
            mark_place(folder, Place(name, cell_id))
            if isinstance(error, NameError) and error.name:
                cells = parse(notebook.read_bytes())["cells"]
                print(advice(error.name, cells, cell_id, ran), end="")
        ran[cell_id] = Ran(result.info.raw_cell, type(error).__name__ if error else "")

    shell.events.register("post_run_cell", after_cell)


def advice(name: str, cells: list[Cell], cell_id: str, ran: dict[str, Ran]) -> str:
    """Why the kernel does not know `name`, if the notebook explains it. A typo gets no advice."""
    ids = [cell.get("id") for cell in cells]
    above = cells[: ids.index(cell_id)] if cell_id in ids else cells
    code = {str(c.get("id")): source(c) for c in above if c["cell_type"] == "code" and source(c)}
    homes = [id for id, text in code.items() if name in _defines(ran.get(id, Ran(text)).text)]
    if homes and (homes[0] not in ran or ran[homes[0]].error):
        if stop := _where_it_stopped(list(code), homes[0], ids, ran):
            return STOPPED.format(name, stop.text.strip().splitlines()[0], stop.error)
        return NOT_RUN.format(name)
    for note in (cell for cell in above if NOTE in cell["metadata"]):
        if name in _defines("".join(re.findall(r"`python\n(.*)\n`", source(note), re.DOTALL))):
            return (
                f"`{name}` is in the new version of a cell that you changed. Find the note headed "
                '"Course update" above, copy that line into your cell, and run it.\n'
            )
    return ""


def _where_it_stopped(
    code: list[str], home: str, saved: list[Any], ran: dict[str, Ran]
) -> Ran | None:
    """The cell whose error ended a run from the top, at `home` or before it."""
    reached = list(takewhile(ran.__contains__, code[: code.index(home) + 1]))
    suspects = reached[-1:] + [id for id in list(ran)[-1:] if reached and id not in saved]
    return next((ran[id] for id in suspects if ran[id].error), None)


def _defines(code: str) -> set[str]:
    python = re.sub(r"^(\s*)[%!].*", r"\1pass", code, flags=re.MULTILINE)  # IPython's own lines
    try:
        symbols = symtable.symtable(python, "cell", "exec").get_symbols()
    except SyntaxError:
        return set()
    return {symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()}
