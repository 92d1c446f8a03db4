"""Every small change to some statements, in the order in which they are worth trying."""

import ast
import builtins
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, NamedTuple

from . import expressions, statements
from .expressions import Names

COUNTER = "_count"  # how the names of the calls that count a loop's turns begin


class Change(NamedTuple):
    """Put `new` in a node's field or, if the field is a list and there is a `position`, there."""

    node: ast.AST
    field: str
    position: int | None
    new: Any
    line: int
    cause: str

    @contextmanager
    def made(self) -> Iterator[None]:
        old, i = getattr(self.node, self.field), self.position
        new = self.new if i is None else [*old[:i], self.new, *old[i + 1 :]]
        setattr(self.node, self.field, new)
        try:
            yield
        finally:
            setattr(self.node, self.field, old)


class Place(NamedTuple):
    """Where an expression or a block stands, and the names that it can see."""

    statement: ast.stmt  # at the top level
    node: ast.AST
    field: str
    position: int | None
    content: Any
    names: Names


def rounds(accused: list[ast.stmt], method: str) -> Iterator[Iterator[tuple[ast.stmt, Change]]]:
    """For each kind of change, the likeliest first, all the ways to make it."""
    roots = [(each, each) for each in accused]
    if method:
        members = [(each, node) for each in accused for node in getattr(each, "body", [])]
        roots = [(each, node) for each, node in members if getattr(node, "name", "") == method]
    places = [place for each, node in roots for place in _places(each, node, Names([], []))]
    blocks = [place for place in places if isinstance(place.content, list)]
    names = [place for place in places if isinstance(place.content, ast.expr)]
    numbers = [place for place in names if isinstance(place.content, ast.Constant)]
    values = [place for place in names if place.field != "func" and place not in numbers]
    signed = [place for place in values if not _is_index(place)]
    terms = [place for place in values + numbers if not _is_factor(place)]
    for where, propose in [
        *((values, partial(_of_value, rewrite)) for rewrite in expressions.FIRST),
        *((signed, partial(_of_value, rewrite)) for rewrite in expressions.SIGNED),
        (blocks, partial(_of_block, statements.moved)),
        (blocks, partial(_of_block, statements.reworded)),
        (names, partial(_of_value, expressions.other_variable)),
        (numbers, partial(_of_value, expressions.other_number)),
        (blocks, partial(_of_block, statements.completed)),
        (terms, partial(_of_value, expressions.lacking_factor)),
        *((values, partial(_of_value, rewrite)) for rewrite in expressions.LATER),
        *((terms, partial(_of_value, rewrite)) for rewrite in expressions.LAST),
        (blocks, partial(_of_block, statements.dropped)),
    ]:
        yield ((place.statement, change) for place in where for change in propose(place))


def _is_index(place: Place) -> bool:
    """A negative index wraps round, and so can pass by accident."""
    return place.field == "slice" or ast.unparse(place.node).startswith("range(")


def _is_factor(place: Place) -> bool:
    """To multiply one factor is to multiply the product, so the costliest kinds pass these over."""
    return isinstance(getattr(place.node, "op", None), ast.Mult | ast.MatMult | ast.USub)


def _of_value(rewrite: expressions.Rewrite, place: Place) -> Iterator[Change]:
    for text, cause in rewrite(place.content, place.names):
        with suppress(SyntaxError):
            new = ast.parse(text, mode="eval").body
            yield Change(place.node, place.field, place.position, new, place.content.lineno, cause)


def _of_block(rewrite: Callable[..., statements.Rewrites], place: Place) -> Iterator[Change]:
    for blamed, block, cause in rewrite(place.node, place.content, place.names):
        yield Change(place.node, place.field, None, block, blamed.lineno, cause)


def _places(statement: ast.stmt, node: ast.AST, names: Names) -> Iterator[Place]:
    """From the outside in, leaving out what is only said to people, and the counters."""
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        names = _names(statement if isinstance(node, ast.Lambda) else node, names)
    for field, content in ast.iter_fields(node):
        children = list(enumerate(content)) if isinstance(content, list) else [(None, content)]
        if field in ("body", "orelse") and isinstance(content, list) and content:
            yield Place(statement, node, field, None, content, names)
        for position, child in children:
            if isinstance(child, ast.AST) and not _is_inert(child):
                stored = isinstance(getattr(child, "ctx", None), ast.Store)
                counts = isinstance(child, ast.Call) and ast.unparse(child).startswith(COUNTER)
                if isinstance(child, ast.expr) and not (stored or counts):
                    yield Place(statement, node, field, position, child, names)
                yield from _places(statement, child, names)


def _is_inert(node: ast.AST) -> bool:
    match node:
        case ast.Constant(str()) | ast.Raise() | ast.JoinedStr() | ast.arg():
            return True
        case ast.Name(name):
            return name in ("np", "math", "self") or name.startswith(COUNTER)
    return False


def _names(function: ast.AST, outer: Names) -> Names:
    calls = [node.func for node in ast.walk(function) if isinstance(node, ast.Call)]
    called = [each.id for each in calls if isinstance(each, ast.Name) and not _is_inert(each)]
    own = [name for name in _variables(function) if name not in [*called, "_"]]
    functions = [name for name in called if not hasattr(builtins, name)]
    return Names(*map(_distinct, (outer.variables + own, outer.functions + functions)))


def _distinct(names: list[str]) -> list[str]:
    return list(dict.fromkeys(names))


def _variables(function: ast.AST) -> Iterator[str]:
    for node in ast.walk(function):
        if isinstance(node, ast.arg):
            yield node.arg
        elif isinstance(node, ast.FunctionDef) and node is not function:
            yield node.name
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, ast.Attribute) and ast.unparse(node.value) == "self":
            yield ast.unparse(node)
