"""Notice work that matches a published solution too closely, and at too great a length."""

import ast
import keyword
import re
from collections.abc import Iterable

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from course_engine.checking.remote.names import parse

from .cells import grade_id

# Students do arrive at a short solution by themselves, so each sign needs some length.
LONG = 8  # lines of one answer
SEVERAL = 3  # answers of more than one line, if they also hold most of that code
PASSAGE = 20  # words in a row, of a marking guide

MODEL = re.compile(r"BEGIN SOLUTION(.*?)(?:END SOLUTION|\Z)", re.DOTALL)
MARKER = re.compile(r"^\s*### BEGIN (SOLUTION|HIDDEN TESTS)", re.MULTILINE)
NAME = re.compile(r"(?<![.\w])[^\W\d]\w*")


def copied_from(sources: Iterable[NotebookNode], work: list[NotebookNode]) -> str:
    """How the cells `work` match the solutions in one of these notebooks, if they do."""
    code = [cell.source for cell in work if cell.cell_type == "code"]
    if any(MARKER.search(cell) for cell in code):
        return "it has the lines that mark a solution or a hidden test in your source"
    passages = _passages(cell.source for cell in work)
    for source in sources:
        answers = {grade_id(cell): cell for cell in source.cells if is_solution(cell)}
        questions = _passages(cell.source for cell in source.cells if not is_solution(cell))
        for name, cell in answers.items():
            model = _passages(MODEL.findall(cell.source) or [cell.source]) - questions
            if cell.cell_type != "code" and model & passages:
                return f"it repeats the marking guide to {name}"
        coded = {name: cell.source for name, cell in answers.items() if cell.cell_type == "code"}
        if match := copied_code({name: _added_lines(text) for name, text in coded.items()}, code):
            return match
    return ""


def copied_code(solutions: dict[str, list[str]], cells: list[str]) -> str:
    """`solutions` are outlines, by name. Each must be there whole, though lines may intervene."""
    theirs = [line for cell in cells for line in outline(cell)]
    telling = {name: lines for name, lines in solutions.items() if len(lines) > 1}
    same = [name for name, lines in telling.items() if _within(lines, theirs)]
    sizes = {name: len("".join(lines)) for name, lines in telling.items()}
    most = len(same) >= SEVERAL and sum(sizes[name] for name in same) > sum(sizes.values()) / 2
    if most or any(len(telling[name]) >= LONG for name in same):
        return f"its code matches the solution to {', '.join(same)}"
    return ""


def outline(code: str) -> list[str]:
    """Its lines, without comments, docstrings, headings, layout or the names of variables."""
    tree = parse(code) or ast.Module([], [])
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = ""
    lines = [line.strip() for line in ast.unparse(tree).split("\n") if line.strip(" '\"")]
    lines = [line for line in lines if line.split()[0] not in ("def", "class", "import", "from")]
    return [NAME.sub(lambda m: m[0] if keyword.iskeyword(m[0]) else "_", line) for line in lines]


def _added_lines(cell: str) -> list[str]:
    """The outline of a solution, less the code around it that every student is given."""
    lines = outline(cell)
    for given in outline(MODEL.sub("", cell)) if MODEL.search(cell) else []:
        if given in lines:
            lines.remove(given)
    return lines


def _within(wanted: list[str], lines: list[str]) -> bool:
    rest = iter(lines)
    return all(line in rest for line in wanted)


def _passages(texts: Iterable[str]) -> set[tuple[str, ...]]:
    """Each run of words. Symbols are left out, since anyone's formulas have the same ones."""
    words = re.findall(r"(?<![\\\w])[^\W\d_]{2,}", " ".join(texts).lower())
    return {tuple(words[start : start + PASSAGE]) for start in range(len(words) - PASSAGE + 1)}
