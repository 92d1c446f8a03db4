"""The verdicts on a library that Python cannot compile."""

import math
import re
from collections.abc import Collection
from importlib.util import decode_source

from .verdict import Verdict

HEADING = re.compile(r"\s*(?:def|class) +(\w+)")


def unreadable(
    error: SyntaxError | ValueError, source: bytes, file: str, tasks: Collection[str]
) -> dict[str, Verdict]:
    """The task that holds the faulty line takes the blame, and the others wait for it."""
    if (lines := _lines(source)) is None:
        detail = f"{file} is not saved as UTF-8. Save it again in that encoding."
        return dict.fromkeys(tasks, Verdict("not yet", detail))
    number = getattr(error, "lineno", None) or 1
    quoted = "".join(lines[number - 1 : number]).strip()
    detail = (
        f"Python cannot read line {number} of {file}:\n    {quoted}\n"
        f"{type(error).__name__}: {getattr(error, 'msg', error)}\n"
        "If that line looks right, look just above it for an open bracket or quotation mark."
    )
    # A wrong indent cannot say which block its line is in, so go by the line above.
    last = number - 1 if isinstance(error, IndentationError) else number
    culprit = next((name for name in _enclosing(lines[:last]) if name in tasks), None)
    if culprit is None:
        return dict.fromkeys(tasks, Verdict("not yet", detail))
    waiting = Verdict("waiting", f"Nothing can run until line {number}, in {culprit}, is mended.")
    return dict.fromkeys(tasks, waiting) | {culprit: Verdict("not yet", detail)}


def _lines(source: bytes) -> list[str] | None:
    try:
        return None if b"\0" in source else decode_source(source).split("\n")
    except (SyntaxError, UnicodeDecodeError):
        return None


def _enclosing(lines: list[str]) -> list[str]:
    """The functions and classes that hold the last line, innermost first, judged by indents."""
    names, depth = [], math.inf
    for line in reversed(lines):
        code = line.lstrip()
        indent = len(line) - len(code)
        if code and code[0] not in "#)" and indent < depth:
            depth = indent
            names += HEADING.findall(line)[:1]
    return names
