"""Copy a notebook cell's definitions into mylogit.py, for those whose only editor is a notebook."""

import ast
import linecache
import sys
from importlib.util import decode_source
from pathlib import Path

from ...course import Course
from ...files import write_whole
from .library import all_tasks
from .source import Definition, Import, bound, is_stub, needed, span, used

FILE, HISTORY = "mylogit.py", "mylogit_history.txt"
FROM_CELL, FROM_FILE = "# ---- saved from a cell\n", f"# ---- replaced in {FILE}\n"


def save_cell(course: Course) -> None:
    """Save this cell's tasks into mylogit.py, with the helpers, constants and imports they use.

    Stubs are not saved. Whatever is replaced is kept in mylogit_history.txt.
    """
    caller = sys._getframe(1).f_code.co_filename  # where IPython keeps the cell's text
    for line in save_source(course, "".join(linecache.getlines(caller)), Path.cwd()):
        print(line)


def save_source(course: Course, cell: str, folder: Path) -> list[str]:
    """Merge the definitions in `cell` into `folder`/mylogit.py, and say what was done."""
    body = [node for node in ast.parse(cell).body if not is_stub(node)]
    if not any(
        isinstance(node, Definition) or bound(node) & set(all_tasks(course)) for node in body
    ):
        return []
    path, history = folder / FILE, folder / HISTORY
    if folder.resolve() == course.notebooks:
        return ["Not saved: this folder holds the originals. `logistic-course` makes you a copy."]
    try:
        text = decode_source((path if path.exists() else course.notebooks / FILE).read_bytes())
        merger = Merger(
            set(all_tasks(course)),
            text,
            history.read_text(encoding="utf-8") if history.exists() else "",
        )
    except (SyntaxError, ValueError) as error:
        return [f"Not saved: Python cannot read {FILE} ({error}). Mend it, or rename it."]
    wanted = set(all_tasks(course))
    if not any(bound(node) & wanted for node in body):  # a cell of helpers
        wanted = {node.name for node in body if isinstance(node, Definition)}
    wanted |= set().union(*map(used, merger.scope(""))) & {
        node.name for node in body if isinstance(node, Definition)
    }
    merger.merge(needed(body, wanted), cell.split("\n"))
    if merger.saved:
        with history.open("a", encoding="utf-8") as file:
            file.write(merger.new_history)
        write_whole(path, "\n".join(merger.lines).encode())
    return merger.report()


def _text(node: ast.stmt, lines: list[str], indent: str = "") -> list[str]:
    """A statement's lines, moved to the indentation `indent`."""
    own = lines[span(node)]
    margin = own[0][: len(own[0]) - len(own[0].lstrip())]
    if own[0][len(margin) : node.col_offset]:  # it shares its line with another statement
        return [indent + line for line in ast.unparse(node).split("\n")]
    return [indent + x[len(margin) :] if x and x.startswith(margin) else x for x in own]


class Merger:
    """A file's lines, into which statements are merged by name, and methods class by class."""

    def __init__(self, tasks: set[str], text: str, history: str) -> None:
        self.tasks = tasks
        self.lines, self.history = text.split("\n"), history
        self.new_history, self.replaced = "", False
        self.saved: list[str] = []
        self.kept: list[str] = []
        ast.parse(text)

    def scope(self, owner: str) -> list[ast.stmt]:
        """The statements at the top level, or in the class `owner`, as the lines stand."""
        body = ast.parse("\n".join(self.lines)).body
        classes = [node for node in body if isinstance(node, ast.ClassDef) and node.name == owner]
        return classes[-1].body if owner else body

    def merge(self, nodes: list[ast.stmt], cell: list[str], owner: str = "") -> None:
        following: set[str] = set()
        for node in reversed(nodes):  # so that each new name can go above the one that uses it
            if bound(node) and not is_stub(node):
                self._place(node, cell, owner, following)
                following = bound(node)

    def _place(self, node: ast.stmt, cell: list[str], owner: str, following: set[str]) -> None:
        scope, names = self.scope(owner), bound(node)
        indent = self.lines[scope[0].lineno - 1][: scope[0].col_offset] if owner else ""
        old = next((each for each in reversed(scope) if bound(each) & names), None)
        text, gap = _text(node, cell, indent), [""] * (1 if owner else 2)
        if isinstance(node, ast.ClassDef) and isinstance(old, ast.ClassDef) and not owner:
            heading, was = ([ast.dump(x) for x in c.bases + c.decorator_list] for c in (node, old))
            if heading in ([], was) and old.body[0].lineno > old.lineno:
                return self.merge(node.body, cell, node.name)
        entry = "\n".join(_text(node, cell)) + "\n\n"
        if isinstance(node, Import) and not names & self.tasks:
            if ast.dump(node) in map(ast.dump, scope):
                return None
            above = [each for each in scope if used(each) & names or bound(each) & following]
            row = span(above[0]).start if above else len(self.lines)
            self.lines[row:row] = text + gap
        elif old and bound(old) <= names:
            former = "\n".join(_text(old, self.lines)) + "\n\n"
            if former == entry:
                return None
            if not is_stub(old) and FROM_CELL + former not in self.history:  # typed in the file
                if FROM_CELL + entry in self.history:  # since this very cell was saved
                    return self.kept.extend(sorted(names))
                self.new_history += FROM_FILE + former
                self.replaced = True
            self.lines[span(old)] = text
        elif not old and (below := [each for each in scope if bound(each) & following]):
            row = span(below[-1]).start
            self.lines[row:row] = text + gap
        else:
            row = span(old or scope[-1]).stop if scope else 0
            self.lines[row:row] = gap + text
        self.new_history += FROM_CELL + entry
        self.saved[:0] = sorted(names)

    def report(self) -> list[str]:
        lines = [f"Saved in {FILE}: {', '.join(self.saved)}."] if self.saved else []
        if self.replaced:
            lines.append(f"The version that was there is kept in {HISTORY}.")
        if self.kept:
            lines.append(
                f"Not saved: {', '.join(self.kept)}, which you have edited in {FILE} since this "
                "cell was saved. To save the cell's version instead, change it in any way."
            )
        return lines
