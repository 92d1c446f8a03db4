"""Read Python source without running it."""

import ast
import re
from collections.abc import Iterable

from ..source import without_annotations

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef
Import = ast.Import | ast.ImportFrom
EMPTY = re.compile(r"pass|\.\.\.|return \.\.\.|raise NotImplementedError(\(.*\))?")


def is_stub(node: ast.stmt) -> bool:
    """Whether it is a function with nothing written in it, or a class of such functions."""
    if not isinstance(node, Definition):
        return False
    if isinstance(node, ast.ClassDef) and node.bases:
        return False
    body = node.body[1:] if ast.get_docstring(node) is not None else node.body
    if isinstance(node, ast.ClassDef):
        return all(is_stub(each) or EMPTY.fullmatch(ast.unparse(each)) for each in body)
    return all(EMPTY.fullmatch(ast.unparse(each)) for each in body)


def bound(node: ast.stmt) -> set[str]:
    """The names that a definition, an import or an assignment gives a meaning to."""
    if isinstance(node, Definition):
        return {node.name}
    if isinstance(node, Import):
        return {alias.asname or alias.name.partition(".")[0] for alias in node.names}
    if isinstance(node, ast.Assign | ast.AnnAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        return {name for target in targets for name in _names(target, ast.Store)}
    return set()


def used(node: ast.stmt) -> set[str]:
    """The names that a statement needs from outside itself."""
    if not isinstance(node, Definition):
        return _names(node, ast.Load)
    if isinstance(node, ast.ClassDef):
        heading = [_names(each, ast.Load) for each in node.bases + node.decorator_list]
        return set().union(*heading, *map(used, node.body))
    arguments = {each.arg for each in ast.walk(node) if isinstance(each, ast.arg)}
    local = arguments | _names(node, ast.Store)
    return _names(node, ast.Load) - local | _names(node.args, ast.Load)


def _names(node: ast.AST, kind: type[ast.expr_context]) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, kind)}


def needed(body: list[ast.stmt], names: Iterable[str]) -> list[ast.stmt]:
    """The statements that define `names`, and those that they in turn need, in order."""
    wanted = set(names)
    while True:
        found = [node for node in body if bound(node) & wanted]
        more = set().union(*map(used, found)) - wanted
        if not more:
            return found
        wanted |= more


def span(node: ast.stmt) -> slice:
    """A statement's place in a list of the source's lines, decorators included."""
    first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
    return slice(first - 1, node.end_lineno)


def excerpt(source: str, name: str, method: str, others: set[str]) -> str:
    """One definition (or one `method` of it) with the helpers that it needs, but not `others`."""
    source = without_annotations(source)
    lines = source.split("\n")

    def text(node: ast.stmt) -> str:
        if not isinstance(node, ast.ClassDef):
            return "\n".join(lines[span(node)])
        members = [
            n for n in node.body if (method in bound(n) if method else not bound(n) & others)
        ]
        return f"class {node.name}:\n" + "\n\n".join(map(text, members))

    body = [n for n in ast.parse(source).body if not (isinstance(n, Import) or bound(n) & others)]
    return "\n\n\n".join(map(text, needed(body, [name])))
