"""Rewrite one block of statements in every way that would undo a common slip."""

import ast
import copy
from collections.abc import Iterator
from itertools import permutations

from .expressions import SYMBOLS, Names, quoted

Block = list[ast.stmt]
Rewrites = Iterator[tuple[ast.stmt, Block, str]]  # the statement to blame, the new block, the cause
LOOPS = (ast.For, ast.While)
STEERING = {"break": "continue", "continue": "break"}


def reworded(owner: ast.AST, block: Block, names: Names) -> Rewrites:
    for i, node in enumerate(block):
        for text, cause in _rewordings(node, names):
            yield node, [*block[:i], *ast.parse(text).body, *block[i + 1 :]], cause


def _rewordings(node: ast.stmt, names: Names) -> Iterator[tuple[str, str]]:
    text = ast.unparse(node)
    match node:
        case ast.AugAssign(target, op, value) if type(op) in SYMBOLS:
            name, old, change = ast.unparse(target), SYMBOLS[type(op)], ast.unparse(value)
            in_place = f"`{old}=` changes `{name}` in place, where a new array is needed."
            yield f"{name} = {name} {old} ({change})", in_place
            for new in ["+", "-", "*", "/", ""]:
                yield f"{name} {new}= {change}", f"`{old}=` should be `{new}=`."
        case ast.Assign([ast.Name() | ast.Subscript() | ast.Attribute() as target], value):
            name, change = ast.unparse(target), ast.unparse(value)
            yield f"{name} += {change}", f"It replaces `{name}`, where it should add to it."
            if isinstance(value, ast.Call):
                yield change, f"{quoted(value)} works in place. What it returns is not the result."
            for other in names.variables:
                yield f"{other} = {change}", f"The result belongs in `{other}`, not in `{name}`."
        case ast.If(test):
            opposite = text.replace(ast.unparse(test), f"not ({ast.unparse(test)})", 1)
            yield opposite, "The test is the wrong way round."
        case ast.Expr(value) if not isinstance(value, ast.Constant):
            yield f"return {text}", "The result is worked out, but not returned."
            for name in names.variables:
                yield f"{name} = {text}", f"The result is thrown away. It belongs in `{name}`."
        case ast.Break() | ast.Continue():
            yield STEERING[text], f"The `{text}` should be a `{STEERING[text]}`."


def moved(owner: ast.AST, block: Block, names: Names) -> Rewrites:
    """With one statement past its neighbour, or into or out of the block beside it."""
    for i, node in enumerate(block):
        before, after = block[:i], block[i + 1 :]
        if body := getattr(node, "body", None) if isinstance(node, (*LOOPS, ast.If)) else None:
            where = "loop" if isinstance(node, LOOPS) else "`if`"
            for k in range(len(body) - 1, 0, -1):
                these = "This" if body[k] is body[-1] else f"Line {body[k].lineno}, down to here,"
                cause = f"{these} is indented too far. It belongs after the {where}."
                yield body[-1], [*before, _with(node, body[:k]), *body[k:], *after], cause
            for k, inner in enumerate(body if len(body) > 1 else []):
                cause = f"This belongs before the {where}, and not inside it."
                yield inner, [*before, inner, _with(node, body[:k] + body[k + 1 :]), *after], cause
            if after:
                cause = f"This is not indented enough. It belongs inside the {where} above."
                yield after[0], [*before, _with(node, [*body, after[0]]), *after[1:]], cause
            for outer in before if isinstance(node, LOOPS) else []:
                cause = "This is done once, before the loop. It is needed afresh on every turn."
                yield outer, [*before, _with(node, [outer, *body]), *after], cause
                yield outer, [*before, _with(node, [*body, outer]), *after], cause
        for k, later in enumerate([] if isinstance(node, ast.Raise) else after[:3], start=1):
            cause = f"This comes too soon. It belongs after line {later.lineno}."
            yield node, [*before, *after[:k], node, *after[k:]], cause


def _with(node: ast.stmt, body: Block) -> ast.stmt:
    twin = copy.copy(node)
    vars(twin)["body"] = body
    return twin


def completed(owner: ast.AST, block: Block, names: Names) -> Rewrites:
    """With a last statement that may have been forgotten."""
    endings = {}
    if isinstance(owner, ast.FunctionDef) and not isinstance(block[-1], ast.Return):
        endings = {
            f"return {name}": f"It ends without returning `{name}`." for name in names.variables
        }
    if isinstance(owner, LOOPS):
        for old, new in permutations(names.variables, 2):
            endings[f"{old} = {new}"] = f"The loop never updates `{old}` to `{new}`."
            endings[f"{old}.append({new})"] = f"The loop never appends `{new}` to `{old}`."
        endings |= {
            f"{name} += 1": f"The loop never adds 1 to `{name}`." for name in names.variables
        }
    for text, cause in endings.items():
        blamed = owner if isinstance(owner, LOOPS) else block[-1]
        yield blamed, [*block, *ast.parse(text).body], cause


def dropped(owner: ast.AST, block: Block, names: Names) -> Rewrites:
    for i, node in enumerate(block):
        yield node, [*block[:i], *ast.parse("pass").body, *block[i + 1 :]], "It does not belong."
