"""The slips that people make in an expression, the likeliest first, and how to undo each.

In a rule, A, B and F stand for any expression, V for each of the function's variables in turn,
G for each function that it calls, and IT for the whole match. A cause may quote any of them.
"""

from itertools import permutations
from typing import NamedTuple


class Rule(NamedTuple):
    slip: str
    mended: str
    cause: str


def _rules(cause: str, *pairs: str) -> list[Rule]:
    return [Rule(slip, mended, cause) for slip, mended in (pair.split(" -> ") for pair in pairs)]


def _operators(*pairs: str) -> list[Rule]:
    """Operators, each of which may be written for the others in its group."""
    return [
        Rule(f"A {wrong} B", f"A {right} B", f"In {{IT}}, `{wrong}` should be `{right}`.")
        for group in pairs
        for wrong, right in permutations(group.split(), 2)
    ]


def _surplus(*operators: str) -> list[str]:
    return [f"{slip} -> A" for op in operators for slip in (f"A {op} B", f"B {op} A")]


def _lacking(*pairs: tuple[str, str]) -> list[Rule]:
    return [Rule("A", mended, f"{{IT}} {lack}.") for mended, lack in pairs]


LIKELY = [
    *_rules(
        "In {IT}, the closing bracket of {F} is in the wrong place.",
        *(f"F(A {op} B) -> F(A) {op} B" for op in ("+", "-", "*", "/", "**")),
        *(f"F(A) {op} B -> F(A {op} B)" for op in ("+", "-", "*", "/", "**")),
    ),
    *_rules(
        "In {IT}, the two sides are the wrong way round.",
        *(f"A {op} B -> B {op} A" for op in "-/@"),
    ),
    *_rules("{IT} has the wrong sign.", "-A -> A"),
    *_rules(
        "{IT} ends one too soon.", "range(A) -> range(A + 1)", "range(B, A) -> range(B, A + 1)"
    ),
    *_rules(
        "{IT} is off by one.",
        *(f"A {op} 1 -> A" for op in "+-"),
        *(f"A {op} B -> A {op} B {by} 1" for op in "+-" for by in "+-"),
    ),
    *_operators("+ -", "< <= > >=", "== !=", "and or"),
    *_rules("In {IT}, {B} does not belong.", *_surplus("+", "-", "*", "/", "**")),
    *_rules("In {IT}, the call to {F} does not belong.", "F(A) -> A", "F(A, B) -> A"),
    *_operators("* @", "* /", "* +", "// % /", "^ ** *"),
    *_rules(
        "In {IT}, arrays need & or |, not `and` or `or`.", "A and B -> A & B", "A or B -> A | B"
    ),
    *_rules("In {IT}, the two functions are the wrong way round.", "F(B(A)) -> B(F(A))"),
    *_rules("The test {IT} is the wrong way round.", "not A -> A"),
    *_rules("{IT} calls {F}. To multiply, write the *.", "F(A) -> F * A"),
    *_rules(
        "{IT} should be an outer product, np.outer. Flat arrays are neither rows nor columns.",
        *(f"A {op} B -> np.outer(A, B)" for op in "*@"),
        "np.dot(A, B) -> np.outer(A, B)",
        "F * A * B -> F * np.outer(A, B)",
        "F * A @ B -> F * np.outer(A, B)",
    ),
    *_rules("{IT} is a matrix, where the dot product is wanted.", "np.outer(A, B) -> A @ B"),
    *_rules(
        "{IT} should multiply, and not solve.",
        "np.linalg.solve(A, B) -> A @ B",
        "solve(A, B) -> A @ B",
    ),
    *_rules(
        "{IT} does not solve a linear system. np.linalg.solve does.",
        "A / B -> np.linalg.solve(B, A)",
        "A @ B -> np.linalg.solve(A, B)",
    ),
    *_rules(
        "{IT} inverts each entry, and not the matrix.",
        "1 / A -> np.linalg.inv(A)",
        "A ** -1 -> np.linalg.inv(A)",
    ),
]

# Functions and methods, each of which may be written for the others in its group.
CONFUSED = [
    "sum mean prod cumsum",
    "mean median nanmean",
    "max maximum argmax",
    "min minimum argmin",
    "max min",
    "maximum minimum",
    "argmax argmin",
    "log log2 log10 log1p exp sqrt",
    "zeros ones eye",
    "zeros_like ones_like",
    "std var",
    "any all",
    "isnan isinf isfinite",
    "shuffle permutation",
    "sort argsort",
    "append extend",
    "hstack vstack column_stack",
    "floor ceil round",
    "where mask",
]

SIGNS = _lacking(("np.abs(A)", "needs its absolute value"), ("-A", "has the wrong sign"))
FACTOR = Rule("A", "V * A", "{IT} needs multiplying by {V}.")

MISSING = [
    *_lacking(
        ("A.T", "needs transposing"),
        ("A.copy()", "is shared, where a copy is needed"),
        ("np.array(A, dtype=float)", "needs to be a new array, of floats"),
        ("A[:, None]", "needs to be a column, as [:, None] makes it, to broadcast along the rows"),
        ("np.ravel(A)", "needs to be a flat array"),
        ("np.sqrt(A)", "needs its square root taking"),
        ("np.sum(A)", "needs summing"),
        ("np.mean(A)", "needs averaging"),
        ("np.linalg.norm(A)", "needs its norm taking"),
        ("np.diag(A)", "needs its diagonal taking"),
        ("np.linalg.inv(A)", "needs inverting"),
        ("A[-1]", "is the whole sequence, where only its last item is wanted"),
        ("A[0]", "is the whole sequence, where only its first item is wanted"),
        ("A[1:]", "includes a first entry that should be left out"),
    ),
    *_rules("{IT} should not be transposed.", "A.T -> A"),
    *_rules("In {IT}, the index does not belong.", "A[B] -> A"),
    *_rules("In {IT}, {B} does not belong.", *_surplus("and", "or")),
    *_operators("== <= >=", "!= < >"),
    *_rules("{IT} needs an axis.", "F(A) -> F(A, axis=0)", "F(A) -> F(A, axis=1)"),
    *_rules("{IT} needs an axis.", "F() -> F(axis=0)", "F() -> F(axis=1)"),
    *_rules(
        "{IT} needs keepdims=True, to broadcast along the right axis.",
        "F(axis=B) -> F(axis=B, keepdims=True)",
        "F(A, axis=B) -> F(A, axis=B, keepdims=True)",
    ),
    *_lacking(
        ("2 * A", "is half what it should be"),
        ("A / 2", "is twice what it should be"),
        ("A + 1", "is one too small"),
        ("A - 1", "is one too large"),
        ("1 - A", "should be taken from 1"),
        ("1 / A", "is the reciprocal of what is wanted"),
        ("A ** 2", "needs squaring"),
    ),
]

WITH_A_NAME = [
    *_rules("{IT} should be given {V}.", "F() -> F(V)"),
    *_rules("{IT} is a function, and needs calling.", "A -> A(V)"),
    *_rules("The list should start with {V} in it.", "[] -> [V]", "[] -> [V.copy()]"),
    *_lacking(
        ("len(V)", "stands where the length of {V} is wanted"),
        ("G(A)", "needs to go through {G}"),
        ("V", "stands where {V} alone is wanted"),
        ("A / V", "needs dividing by {V}"),
    ),
]
