"""The statements that give one name its meaning, and the other names that they need."""

import ast
import dis
from collections.abc import Iterator
from functools import cached_property
from inspect import CO_OPTIMIZED
from types import CodeType

from ..source import Definition, bound, is_stub


class Part:
    """A function, class, import or constant. A member of a class has a key like "Model.fit".

    `text` has its comments, and starts at the left margin. It came from `rows` of some source,
    which hold nothing else if it is `alone`.
    """

    def __init__(self, key: str, text: str, rows: range = range(0), alone: bool = True) -> None:
        self.key, self.text, self.rows, self.alone = key, text, rows, alone
        self.owner, _, self.name = key.rpartition(".")

    @cached_property
    def tree(self) -> ast.Module:
        try:
            return ast.parse(self.text)
        except IndentationError:  # the heading of a class
            return ast.parse(f"{self.text}\n pass")

    @property
    def is_stub(self) -> bool:
        return isinstance(self.tree.body[-1], ast.FunctionDef) and is_stub(self.tree.body[-1])

    @property
    def is_definition(self) -> bool:
        return isinstance(self.tree.body[0], Definition)

    def means(self, other: "Part | None") -> bool:
        """Whether the two differ at most in their comments and layout."""
        return other is not None and ast.dump(self.tree) == ast.dump(other.tree)

    @cached_property
    def needs_at_once(self) -> set[str]:
        """The names that must be defined above it."""
        return set(_reads(compiled(self.tree), when_called=False))

    @cached_property
    def needs(self) -> list[str]:
        """The keys of all that it may use, whether or not they exist."""
        names = [name for name in _reads(compiled(self.tree), when_called=True) if name[:2] != "__"]
        members = [*self.attributes(ast.Load), *sorted(self.needs_at_once)] if self.owner else []
        return names + [f"{self.owner}.{name}" for name in members]

    def attributes(self, use: type[ast.expr_context]) -> list[str]:
        nodes = ast.walk(self.tree)
        return [n.attr for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, use)]


def compiled(tree: ast.Module) -> CodeType:
    return compile(tree, "<part>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)


def writes(node: ast.stmt) -> set[str]:
    """The names that a statement of any kind may bind."""
    steps = () if bound(node) else dis.get_instructions(compiled(ast.Module([node], [])))
    return bound(node) | {step.argval for step in steps if step.opname == "STORE_NAME"}


def _reads(code: CodeType, when_called: bool) -> Iterator[str]:
    """The outside names that code reads as it runs, and perhaps when its functions are called."""
    stored = set()
    for step in dis.get_instructions(code):
        if step.opname == "STORE_NAME":
            stored.add(step.argval)
        elif step.opname in ("LOAD_NAME", "LOAD_GLOBAL") and step.argval not in stored:
            yield step.argval
        elif isinstance(inner := step.argval, CodeType):
            runs_now = not inner.co_flags & CO_OPTIMIZED or inner.co_name.endswith("comp>")
            yield from _reads(inner, when_called) if when_called or runs_now else ()
