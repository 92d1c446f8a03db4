"""The start page's check of the prerequisites."""

from course_engine.checking.question import Question

EXERCISES = [
    Question(
        id="0.1",
        answer=16,
        mistakes={
            'That needs equal shapes, and these differ. See "Broadcasting" in the primer.': 4,
            'The arrays are repeated, not joined. See "Broadcasting" in the primer.': 8,
        },
        clue="NumPy treats `a` as a row and `b` as a column, and repeats each to match the other.",
        explanation="""
            The row `a` is repeated downwards and the column `b` sideways, until both have shape
            `(4, 4)`. So every entry of `b` is subtracted from every entry of `a`. This is called
            broadcasting, and it is seldom what was meant by `a - b`.
        """,
    ),
    Question(
        id="0.2",
        answer=22,
        mistakes={
            'That applies the function once. See "Handing over a function" in the primer.': 7,
            "That doubles f(2). In f(f(x)), the first result goes back into f.": 14,
            "That is f(2) times f(2). In f(f(x)), the first result goes back into f.": 49,
        },
        clue="`lambda t: 3 * t + 1` is a function without a name. Inside `twice` it is called `f`.",
        explanation=r"""
            Here $f(t) = 3t + 1$. So $f(2) = 7$, and $f(f(2)) = f(7) = 22$.
        """,
    ),
    Question(
        id="0.3",
        answer=10,
        mistakes={
            "Dividing two numbers subtracts their logs. It does not divide them.": 6,
            "Squaring a number doubles its log. It does not square it.": 34,
            'Squaring doubles a log, and dividing subtracts. See "Logarithms" in the primer.': 18,
            "Dividing by b subtracts its log. Multiplying would add it.": 14,
        },
        clue=r"Logs turn products into sums, and $a^2 = a \times a$.",
        explanation=r"""
            $\log(a^2/b) = \log a + \log a - \log b = 6 + 6 - 2 = 10$.
        """,
    ),
    Question(
        id="0.4",
        answer=0.6,
        mistakes={
            'Multiply by the slope of the inside too. See "the chain rule" in the primer.': 0.1,
            "That is the slope of the inside alone. The log contributes a factor too.": 6,
            "That is the function's value. Its slope is its derivative.": 2.302585,
        },
        clue=r"Put $u = 1 + x^2$. Multiply the slope of $\log u$ by the slope of $u$.",
        explanation=r"""
            With $u = 1 + x^2$, the slope of $\log u$ is $1/u$ and the slope of $u$ is $2x$. The
            chain rule multiplies them: $2x/(1 + x^2)$, which at $x = 3$ is $6/10$.
        """,
    ),
    Question(
        id="0.5",
        answer=17,
        mistakes={
            "That uses the first column. The first entry comes from the first row.": 23,
            "That is the second entry, from the second row.": 39,
            'A whole row takes part. See "A matrix times a vector" in the primer.': 5,
        },
        clue="Multiply the first row by the vector, entry by entry, and add up.",
        explanation=r"""
            The first row is $(1, 2)$, so the first entry is $1 \times 5 + 2 \times 6 = 17$.
        """,
    ),
    Question(
        id="0.6",
        answer=3,
        mistakes={
            "That belongs to the other eigenvector, (1, 1). Mind the minus sign.": 7,
            "The diagonal gives the eigenvalues only when the other entries are zero.": 5,
        },
        clue="""
            Multiply the vector by the matrix. The result is the same vector, times what? If the
            words are new to you, no matter: the primer and lesson 04 both explain them.
        """,
        explanation=r"""
            The product is $(5 - 2,\ 2 - 5) = (3, -3)$, which is $3$ times $(1, -1)$. A vector that
            a matrix only stretches is an eigenvector, and the stretch is its eigenvalue.
        """,
    ),
]
