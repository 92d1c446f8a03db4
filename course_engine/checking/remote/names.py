"""Which variables a cell sets, and which it uses."""

import ast
import threading
from collections.abc import Iterator

from IPython.core.inputtransformer2 import TransformerManager

DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_PARSING = threading.Lock()  # in some releases of Python, ast.parse fails if threads overlap


def parse(cell: str) -> ast.Module | None:
    """A cell's code, magics and all, unless it has a syntax error."""
    try:
        with _PARSING:
            return ast.parse(TransformerManager().transform_cell(cell))
    except (SyntaxError, ValueError, RecursionError):
        return None


def used(tree: ast.AST) -> set[str]:
    names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return {node.id for node in names if not isinstance(node.ctx, ast.Store)}


def assigned(tree: ast.AST) -> set[str]:
    """The names that it binds outside functions, other than by a plain `import`."""
    names = set()
    for node in _outermost(tree):
        if isinstance(node, DEFINITIONS):
            names.add(node.name)
        elif isinstance(node, ast.ImportFrom):
            names |= {alias.asname or alias.name for alias in node.names}
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
    return names


def altered(tree: ast.AST) -> set[str]:
    """The names of what it seems to change in place, as in `x[0] = 1` or `x.sort()`."""
    names = set()
    for node in _outermost(tree):
        match node:
            case (
                ast.Subscript(value=base, ctx=ast.Store())
                | ast.Attribute(value=base, ctx=ast.Store())
                | ast.Expr(value=ast.Call(func=ast.Attribute(value=base)))
            ):
                names |= used(base)
    return names


def _outermost(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if not isinstance(node, DEFINITIONS | ast.Lambda | ast.comprehension):
        for child in ast.iter_child_nodes(node):
            yield from _outermost(child)
