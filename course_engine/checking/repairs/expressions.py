"""Rewrite one expression in every way that would undo a common slip."""

import ast
import re
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from functools import cache, partial
from itertools import combinations, groupby
from typing import Any, NamedTuple

import numpy as np

from .rules import CONFUSED, FACTOR, LIKELY, MISSING, SIGNS, WITH_A_NAME, Rule

Rewrites = Iterator[tuple[str, str]]  # each is the new expression, and the cause that it undoes
PLACEHOLDER = re.compile(r"\b[ABFGV]\b")
SYMBOLS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.MatMult: "@", ast.Pow: "**"}
NUMPY = "_numpy"  # its name in a rewrite, whatever the learner has called it


class Names(NamedTuple):
    """What the function in hand has to work with."""

    variables: list[str]
    functions: list[str]  # the plain names that it calls


Rewrite = Callable[[ast.expr, Names], Rewrites]


def quoted(node: ast.AST) -> str:
    return f"`{ast.unparse(node)}`"


def regrouped(node: ast.expr, names: Names) -> Rewrites:
    """With brackets round each run of operands, also in place of a pair that is there."""
    cause = f"{quoted(node)} is grouped wrongly. Look at where it needs brackets."
    for opened in (None, node.left, node.right) if isinstance(node, ast.BinOp) else ():
        parts = _flattened(node, opened)
        for first, last in combinations(range(0, len(parts), 2), 2):
            inside = [*parts[:first], "(", *parts[first : last + 1], ")", *parts[last + 1 :]]
            yield " ".join(inside), cause


def _flattened(node: ast.expr, opened: ast.expr | None) -> list[str]:
    """Operands and operators in turn. What is in brackets stays whole, unless it is `opened`."""
    if not (isinstance(node, ast.BinOp) and type(node.op) in SYMBOLS):
        return [ast.unparse(node) if isinstance(node, ast.UnaryOp) else f"({ast.unparse(node)})"]

    def side(part: ast.expr, bare: bool) -> list[str]:
        return _flattened(part, None) if bare or part is opened else [f"({ast.unparse(part)})"]

    left = side(node.left, node.left.col_offset == node.col_offset)
    right = side(node.right, node.right.end_col_offset == node.end_col_offset)
    return [*left, SYMBOLS[type(node.op)], *right]


def by_rule(rule: Rule, node: ast.expr, names: Names) -> Rewrites:
    found: dict[str, ast.AST] = {}
    if _matches(_parsed(rule.slip), node, found):
        texts = {name: ast.unparse(part) for name, part in (found | {"IT": node}).items()}
        mended = rule.mended.replace("np.", f"{NUMPY}.")
        choices = names.variables * ("V" in rule.mended) + names.functions * ("G" in rule.mended)
        for choice in choices if {"V", "G"} & set(rule.mended) else [""]:
            texts["V"] = texts["G"] = choice
            cause = rule.cause.format(**{name: f"`{text}`" for name, text in texts.items()})
            yield PLACEHOLDER.sub(lambda letter: f"({texts[letter[0]]})", mended), cause


@cache
def _parsed(pattern: str) -> ast.expr:
    return ast.parse(pattern, mode="eval").body


def _matches(pattern: Any, node: Any, found: dict[str, ast.AST]) -> bool:
    if isinstance(pattern, ast.Name) and PLACEHOLDER.fullmatch(pattern.id):
        found[pattern.id] = node
        return True
    if type(pattern) is not type(node):
        return False
    if isinstance(pattern, ast.AST):
        return all(_matches(x, getattr(node, name), found) for name, x in ast.iter_fields(pattern))
    if isinstance(pattern, list):
        return len(pattern) == len(node) and all(map(partial(_matches, found=found), pattern, node))
    return pattern == node


def swapped(node: ast.expr, names: Names) -> Rewrites:
    """With two arguments, two items or two ends of a product in each other's places."""
    parts: list[ast.expr] = getattr(node, "elts", [])
    if isinstance(node, ast.Call):
        parts = [*node.args, *(each.value for each in node.keywords)]
    elif isinstance(node, ast.BinOp) and isinstance(node.left, ast.BinOp):
        parts = [node.left.left, node.right] if isinstance(node.op, ast.MatMult) else []
    for a, b in combinations(parts, 2):
        _exchange(a, b)
        text = ast.unparse(node)
        _exchange(a, b)
        yield text, f"In {quoted(node)}, {quoted(a)} and {quoted(b)} should change places."


def _exchange(a: ast.expr, b: ast.expr) -> None:
    a.__class__, b.__class__, a.__dict__, b.__dict__ = type(b), type(a), vars(b), vars(a)


def other_function(node: ast.expr, names: Names) -> Rewrites:
    if not isinstance(node, ast.Call):
        return
    old = ast.unparse(node.func)
    owner, _, name = old.rpartition(".")
    arguments = ast.unparse(node).removeprefix(old)
    others = [new for group in map(str.split, CONFUSED) if name in group for new in group]
    for new in dict.fromkeys([name, *others]):
        if owner not in ("", "math"):
            yield f"{owner}.{new}{arguments}", f"`{old}` should be `{owner}.{new}`."
        elif hasattr(np, new):
            yield f"{NUMPY}.{new}{arguments}", f"`{old}` should be `np.{new}`."


def other_variable(node: ast.expr, names: Names) -> Rewrites:
    text = ast.unparse(node)
    numbers = ["np.inf"] if isinstance(node, ast.Constant) else ["0", "1"]
    others = [*names.variables, *names.functions, *numbers]
    if isinstance(node, ast.Name | ast.Constant) or text in others:
        for name in get_close_matches(text, others, len(others), 0):
            yield name.replace("np.inf", "1e999"), f"`{text}` stands where `{name}` is wanted."


def other_number(node: ast.expr, names: Names) -> Rewrites:
    if isinstance(node, ast.Constant) and isinstance(number := node.value, int | float):
        near = [number - 1, number + 1, 0, 1, -number, 1 / (number or 1), number * 10, number / 10]
        usual = [1e-5, 1e-8] if 0 < number < 0.01 else [100]  # a tolerance, or a number of trials
        for new in dict.fromkeys([*near, number * 1000, number / 1000, *usual]):
            yield repr(new), f"{quoted(node)} is the wrong number."


def _by_cause(rules: list[Rule]) -> list[Rewrite]:
    """Rules with one cause are tried together, since one may only offset what another undoes."""

    def rewrite(alike: list[Rule], node: ast.expr, names: Names) -> Rewrites:
        return (change for rule in alike for change in by_rule(rule, node, names))

    return [partial(rewrite, list(alike)) for _, alike in groupby(rules, lambda rule: rule.cause)]


lacking_factor = partial(by_rule, FACTOR)
FIRST = [regrouped, swapped, *_by_cause(LIKELY), other_function]
SIGNED, LATER, LAST = map(_by_cause, (SIGNS, MISSING, WITH_A_NAME))
