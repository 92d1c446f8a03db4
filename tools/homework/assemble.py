"""Put all that a student wrote into the instructor's notebook, whatever they did to their copy."""

import ast
import copy
import json
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.utils import is_grade, is_solution

from course_engine.checking.labs.source import is_stub
from course_engine.checking.remote.names import assigned, parse

from .cells import grade_id, is_theirs, pictures


class Ungradable(Exception):
    """A submission or a set cannot be graded, and this says why."""


@dataclass(frozen=True)
class Sheet:
    """One notebook of a set: the instructor's version, and the students'."""

    source: NotebookNode
    released: NotebookNode

    def likeness(self, theirs: list[NotebookNode]) -> int:
        """How many of these cells come from it. Every set has the same grade ids."""
        signs = {sign for cell in self.released.cells for sign in (cell.get("id"), cell.source)}
        return sum(bool({cell.get("id"), cell.source} & signs - {None, ""}) for cell in theirs)

    def reused(self) -> set[str]:
        """The names that several answers set. What they hold depends on how far one has got."""
        trees = [parse(cell.source) for cell in self.source.cells if is_solution(cell)]
        counts = Counter(name for tree in filter(None, trees) for name in assigned(tree))
        return {name for name, count in counts.items() if count > 1}


def read_cells(path: Path) -> list[NotebookNode]:
    """A submission's cells, with nothing but what grading uses. It may break nbformat's schema."""
    try:
        return [_tidy(cell) for cell in json.loads(path.read_bytes())["cells"]]
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise Ungradable(f"{path.name} is damaged, or is not a notebook ({error}).") from None


def _tidy(cell: NotebookNode) -> NotebookNode:
    name = cell.get("metadata", {}).get("nbgrader", {}).get("grade_id", "")
    pasted = cell.get("attachments") or {}
    tidy = {
        "cell_type": str(cell["cell_type"]),
        "id": str(cell.get("id", "")),
        "source": "".join(cell["source"]).encode(errors="replace").decode(),
        "metadata": {"nbgrader": {"grade_id": str(name)}},
        "attachments": {k: {t: "".join(d) for t, d in v.items()} for k, v in pasted.items()},
    }
    return nbformat.from_dict(tidy)


def assemble(sheet: Sheet, theirs: list[NotebookNode]) -> NotebookNode:
    """The source notebook, with their answers for the solutions and their other cells in place."""
    ours = copy.deepcopy(sheet.source)
    given = {sign: cell.source for cell in sheet.released.cells for sign in _signs(cell)}
    places = {sign: place for place, cell in enumerate(ours.cells) for sign in _signs(cell)}
    # For each of our cells: their versions of it, and their own cells that led up to those.
    groups: dict[int, list[tuple[NotebookNode, bool]]] = defaultdict(list)
    waiting: list[tuple[NotebookNode, bool]] = []
    for cell in theirs:
        place = next((places[sign] for sign in _signs(cell) if sign in places), None)
        if place is not None:
            groups[place] += [*waiting, (cell, True)]
            waiting = []
        elif cell.source.strip() and ("text", cell.source) not in given:
            waiting.append((cell, False))

    cells = []
    for place, cell in enumerate(ours.cells):
        handed_out = next((given[sign] for sign in _signs(cell) if sign in given), cell.source)
        cell.metadata["theirs"] = False
        cell.update({"outputs": [], "execution_count": None} if cell.cell_type == "code" else {})
        merge = _answered if is_solution(cell) else _added_to
        cells += merge(cell, handed_out, groups[place])
    ours.cells = cells + [_own(cell) for cell, _ in waiting]
    _skip_late_stubs(ours, sheet.reused())
    return nbformat.v4.upgrade(ours)


def _skip_late_stubs(notebook: NotebookNode, reused: set[str]) -> None:
    """A stub, wherever it was left or copied, must not replace what they have already written."""
    written: set[str] = set()
    for cell in (cell for cell in notebook.cells if is_theirs(cell) and cell.cell_type == "code"):
        tree, kept = parse(cell.metadata.get("runs", cell.source)), []
        for node in tree.body if tree else []:
            if not (_is_unwritten(node) and assigned(node) & written):
                kept.append(node)
                written |= assigned(node) - reused
        if tree and kept != tree.body:
            cell.metadata["runs"] = "\n".join(map(ast.unparse, kept))


def _is_unwritten(node: ast.stmt) -> bool:
    """Whether it is an empty definition, or a function that cannot get past the placeholder."""
    start, placeholder, _ = ast.unparse(node).partition("\n    raise NotImplementedError")
    blocked = bool(placeholder) and not re.search(r"\b(return|yield) (?!None)", start)
    return is_stub(node) or (isinstance(node, ast.FunctionDef) and blocked)


def _signs(cell: NotebookNode) -> list[tuple[str, str]]:
    """What a cell can be known by, the surest first."""
    text = "" if is_solution(cell) else cell.source
    signs = [("name", grade_id(cell)), ("id", cell.get("id", "")), ("text", text)]
    return [sign for sign in signs if sign[1]]


def _own(cell: NotebookNode) -> NotebookNode:
    if cell.cell_type == "code":
        return new_code_cell(cell.source, metadata={"theirs": True})
    return new_markdown_cell(cell.source, metadata={"theirs": True}, attachments=pictures(cell))


def _answered(
    ours: NotebookNode, blank: str, group: list[tuple[NotebookNode, bool]]
) -> list[NotebookNode]:
    """The answer is their last version that is not blank, of the right type if there is one."""
    group = [(cell, same) for cell, same in group if cell.source.split() not in ([], blank.split())]
    versions = [cell for cell, same in group if same]
    versions = [cell for cell in versions if cell.cell_type == ours.cell_type] or versions
    ours.pop("attachments", None)
    if not versions:
        ours.source, ours.metadata["blank"] = blank, True
        return [ours, *(_own(cell) for cell, _ in group)]  # a stub must undo no cell of theirs
    ours.source = versions[-1].source
    if ours.cell_type != "code":
        ours.attachments = pictures(versions[-1])
    return [ours if cell is versions[-1] else _own(cell) for cell, _ in group]


def _added_to(
    ours: NotebookNode, handed_out: str, group: list[tuple[NotebookNode, bool]]
) -> list[NotebookNode]:
    """Our cell stands. A version of theirs with new lines is kept beside it."""
    known, before, changed = set(map(str.strip, ["", *handed_out.split("\n")])), [], []
    for cell, same in group:
        if not same:
            before.append(_own(cell))
        elif not known.issuperset(map(str.strip, cell.source.split("\n"))):
            changed.append(own := _own(cell))
            if own.cell_type == ours.cell_type == "code":
                own.metadata["runs"] = _new_statements(handed_out, cell.source)
    if is_grade(ours) and group:
        ours.metadata["visible"] = handed_out
    return [*before, *changed, ours] if is_grade(ours) else [*before, ours, *changed]


def _new_statements(handed_out: str, edited: str) -> str:
    """What they added to a cell. A given value that they replaced, such as the seed, stays ours."""
    old, new = parse(handed_out), parse(edited)
    if not (old and new):
        return edited
    was, now = ({ast.unparse(node): node for node in tree.body} for tree in (old, new))
    gone = [was[text] for text in was.keys() - now.keys()]
    replaced = {n for node in gone if not isinstance(node, ast.ImportFrom) for n in assigned(node)}
    added = [node for node in new.body if ast.unparse(node) not in was]
    return "\n".join(ast.unparse(node) for node in added if not assigned(node) & replaced)
