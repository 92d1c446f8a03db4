"""Describe an answer so that running it again, in any kernel, gives the same description."""

import re
from inspect import getclosurevars
from types import CodeType, FunctionType
from typing import Any


def describe(answer: Any) -> Any:
    """Something that JSON can hold. Comments, layout and places in memory make no difference."""
    try:
        return _describe(answer, ())
    except Exception:  # an answer's repr may do anything
        return type(answer).__name__


def _describe(value: Any, callers: tuple[FunctionType, ...]) -> Any:
    match value:
        case FunctionType() if value not in callers:
            reached = getclosurevars(value)
            helpers = [
                each
                for _, each in sorted(reached.globals.items())
                if isinstance(each, FunctionType) and each.__globals__ is value.__globals__
            ]
            parts = [value.__code__, value.__defaults__, *reached.nonlocals.values(), *helpers]
            return [_describe(part, (*callers, value)) for part in parts]
        case CodeType():
            return [value.co_code.hex(), value.co_names, *map(describe, value.co_consts)]
        case set() | frozenset():
            return sorted(map(repr, value))
    return re.sub(r" at 0x\w+", "", repr(value))
