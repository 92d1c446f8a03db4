"""Read a function: has it been edited, what does it call, and how would a notebook write it?"""

import ast
import inspect
import textwrap
from collections.abc import Callable, Iterator
from types import CodeType
from typing import Any


def statements(function: Callable[..., Any]) -> list[str]:
    """A function's statements without comments or layout, to tell whether it has been edited."""
    try:
        definition = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    except (OSError, TypeError, SyntaxError):  # no source to read
        return []
    return [ast.dump(statement) for statement in getattr(definition, "body", [])]


def source_in_place(function: Callable[..., Any]) -> str:
    """A plain function's definition, after enough blank lines to keep its line numbers."""
    if not (statements(function) and inspect.isfunction(function)):
        return ""
    lines, first = inspect.getsourcelines(function)
    source = textwrap.dedent("".join(lines))
    return "\n" * (first - 1) + source if source.startswith("def ") else ""


def names_used(function: Callable[..., Any]) -> set[str]:
    """The names that a function reaches for, through its helpers and under any alias."""
    function = getattr(function, "func", function)  # a functools.partial
    notebook: dict[str, Any] = getattr(function, "__globals__", {})
    names: set[str] = set()
    waiting, seen = [function], set()
    while waiting:
        each = waiting.pop()
        if getattr(each, "__globals__", False) is not notebook:
            names.add(getattr(each, "__name__", ""))  # a library's function, by its own name
        elif each not in seen:
            seen.add(each)
            mentioned = set(_mentioned(each.__code__))
            names |= mentioned
            values = [notebook.get(name) for name in mentioned]
            values += [*inspect.getclosurevars(each).nonlocals.values(), *(each.__defaults__ or ())]
            waiting += filter(callable, values)
    return names


def _mentioned(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _mentioned(inner)


def without_annotations(source: str) -> str:
    """The source with plain headings to its functions, as the notebooks write them."""
    lines = source.split("\n")
    functions = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)]
    for node in sorted(functions, key=lambda each: -each.lineno):
        for argument in (each for each in ast.walk(node.args) if isinstance(each, ast.arg)):
            argument.annotation = None
        closing = next(row for row in range(node.lineno - 1, len(lines)) if lines[row][-1:] == ":")
        heading = f"{' ' * node.col_offset}def {node.name}({ast.unparse(node.args)}):"
        lines[node.lineno - 1 : closing + 1] = [heading]
    return "\n".join(lines)


def plain_source(function: Callable[..., Any]) -> str:
    """A function's code, ready to paste into a notebook."""
    return without_annotations(textwrap.dedent(inspect.getsource(function))).rstrip()
