"""Lab 03b's tasks: their checks, hints and explanations."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from course_engine.arrays import Array
from course_engine.checking.labs.probe import Probe
from course_engine.checking.labs.task import Task
from course_utils.exercises.mylogit_advice import ONE_NUMBER, advising
from course_utils.exercises.mylogit_surfaces import (
    EIGHT_ROWS,
    PARABOLA,
    TILTED,
    Named,
    loss,
    probability,
    vector,
)

OVERFLOW = "e to a large power overflows to inf, and inf / inf, inf - inf and 0 * inf are all nan."
CLIPPED = "Does your code clip z or p, or add a small number for safety? That changes the answer."
WARNS = "The values are right, but NumPy warns on the way to them at large logits."


@advising(ONE_NUMBER)
def examine_sigmoid(mine: Probe) -> None:
    for z in (vector(0, 1), vector(-2), vector(3, -0.5, 0.25, -7, 12)):
        slips = {
            "That is sigmoid(-z). Check the sign in the exponent.": probability(-z),
            "Both signs of z get the same answer. Negative logits give less than one half.": (
                probability(abs(z))
            ),
            "Brackets are missing: the whole of 1 + e^-z is the denominator.": 1 + np.exp(-z),
        }
        mine.expect(mine(z=z), probability(z), slips, "The sigmoid is 1 / (1 + e^-z).")
    for z in (
        vector(-20, 20),
        vector(-33, -40, 40),
        vector(800),
        vector(-800),
        vector(-1e300, 1e300),
    ):
        got = mine.numbers(mine(z=z), z.shape)
        cause = CLIPPED if np.isfinite(got).all() else f"{OVERFLOW} Keep the exponent at most 0."
        mine.expect(got, probability(z), {}, cause, relative=1e-10, absolute=3e-16)
    if mine.warned:
        mine.remarks.append(f"{WARNS} The second hint shows how to avoid that.")


def tables() -> Iterator[tuple[Array, Array, Array]]:
    """Weights, rows and labels: tiny, then of several shapes, then with large logits."""
    yield vector(0.5), np.array([[2.0]]), vector(1)
    yield vector(0.5), np.array([[1.0], [3.0]]), vector(1, 0)
    yield vector(-1, 0.5), np.array([[1.0, 1], [1, 4], [1, -3]]), vector(0, 1, 1)
    yield vector(1, -0.5), np.array([[2.0, 1], [0, 3]]), vector(0, 1)
    rng = np.random.default_rng(3)
    for n, m in [(2, 4), (30, 5)]:
        yield rng.normal(size=m).round(1), rng.normal(size=(n, m)).round(1), np.arange(n) % 2.0
    for size in (15, 40, 800, 1e6):
        for sign, label in [(1, 0), (-1, 1), (1, 1), (-1, 0)]:
            yield vector(sign * size), np.array([[1.0]]), vector(label)
    yield vector(1, 400), np.array([[1.0, 2], [1, -2], [1, 0], [1, 3]]), vector(0, 1, 1, 1)


def compare(mine: Probe, got: Any, expected: Any, slips: Any, z: Array, formula: str) -> None:
    """At small logits a wrong value means a wrong formula, and at large ones, bad arithmetic."""
    if abs(z).max() >= 15:
        finite = np.isfinite(mine.numbers(got, np.shape(expected))).all()
        lost = "A probability has rounded to 0 or 1 and then met a logarithm or a division, or "
        slips, formula = {}, CLIPPED if finite else f"{lost}{OVERFLOW} Work from the logits."
    mine.expect(got, expected, slips, formula, relative=1e-9, absolute=1e-13)
    if mine.warned and not mine.remarks:
        mine.remarks.append(WARNS)


@advising(ONE_NUMBER)
def examine_log_loss(mine: Probe) -> None:
    for w, X, y in tables():
        z, right = X @ w, loss("", X, y).f(w)
        slips = {
            "That is the sum over the rows. Take the mean.": right * len(y),
            "That is the log-likelihood. The loss is its negative.": -right,
            "The two labels have changed places.": loss("", X, 1 - y).f(w),
            "Use the natural logarithm, np.log.": right / np.log(2),
            "Use the natural logarithm, not log10.": right / np.log(10),
            "Rows with label 0 have a loss too.": np.mean(y * np.logaddexp(0, -z)),
            "Divide by the number of rows, not of weights.": right * len(y) / len(w),
            "logaddexp(a, b) is log(e^a + e^b), and 1 is e^0.": np.mean(np.logaddexp(1, z) - y * z),
            "Your logits are a column, which broadcasts against y. X @ w gives a flat array.": (
                np.mean(np.logaddexp(0, z[:, None]) - y * z[:, None])
            ),
        }
        formula = "A row's loss is log(1 + e^z) - y z, where z is that row of X @ w."
        compare(mine, mine(w=w, X=X, y=y), right, slips, z, formula)


def examine_gradient(mine: Probe) -> None:
    for w, X, y in tables():
        z, n, right = X @ w, len(y), loss("", X, y).grad(w)
        p = probability(z)
        slips = {
            "That is the gradient of the sum. Divide by the number of rows.": right * n,
            "The sign is reversed: a row's error is p - y.": -right,
            "The error is the probability minus y, not the logit minus y.": X.T @ (z - y) / n,
            "The factor p (1 - p) cancels in the chain rule.": X.T @ ((p - y) * p * (1 - p)) / n,
            "Divide by the number of rows, not of weights.": right * n / len(w),
        }
        formula = "Entry j is the mean over the rows of (p - y) times feature j."
        compare(mine, mine(w=w, X=X, y=y), right, slips, z, formula)


def examine_hessian(mine: Probe) -> None:
    for w, X, y in tables():
        z, n, right = X @ w, len(y), loss("", X, y).hess(w)
        p = probability(z)
        slips = {
            "That is the Hessian of the sum. Divide by the number of rows.": right * n,
            "The sign is reversed: the log-loss curves upwards.": -right,
            "Each row must be weighted by p (1 - p).": X.T @ X / n,
            "The rows' weights are p (1 - p), not p.": X.T * p @ X / n,
            "The weights p (1 - p) come in once, not twice.": X.T * (p * (1 - p)) ** 2 @ X / n,
            "The Hessian does not involve the labels.": X.T * (p - y) ** 2 @ X / n,
            "The entries off the diagonal are missing.": np.diag(np.diag(right)),
            "Divide by the number of rows, not of weights.": right * n / len(w),
        }
        formula = "Entry (j, k) is the mean over the rows of p (1 - p) times features j and k."
        compare(mine, mine(w=w, X=X, y=y), right, slips, z, formula)


def examine_numerical_gradient(mine: Probe) -> None:
    waves = Named(
        "sin(x[0]) * exp(x[1]) + x[2]**3", lambda x: np.sin(x[0]) * np.exp(x[1]) + x[2] ** 3
    )
    cases = [
        (PARABOLA.f, vector(3), vector(6)),
        (TILTED.f, vector(1, 1), vector(3, 4)),
        (waves, vector(0, 1, -2), vector(np.e, 0, 12)),
        (EIGHT_ROWS.f, vector(0.3, -0.7), EIGHT_ROWS.grad(vector(0.3, -0.7))),
    ]
    for f, x, right in cases:
        slips = {
            "The two points are 2h apart, so divide by 2 * h, in brackets.": 2 * right,
            "The rise is over a run of h, not 2h. Nudge both ways.": right / 2,
            "The sign is reversed: subtract the value behind from the value ahead.": -right,
            "Nudge one entry at a time, not all together.": np.full(len(x), right.sum()),
            "f got the same point twice. `up = x` only names x again: use x.copy(). "
            "Or h is so small that it is rounded away.": 0 * right,
        }
        otherwise = (
            "Check that each nudge starts afresh from x, and the brackets in / (2 * h). If the "
            "answer is close, look at h: about 1e-5 is neither too coarse nor lost in rounding."
        )
        mine.expect(mine(f=f, x=x), right, slips, otherwise, relative=2e-5, absolute=2e-5)
    steep = Named("1e9 * x[0]**2", lambda x: 1e9 * x[0] ** 2)
    one_sided = "This f is the same on both sides of 0. A central difference looks both ways."
    mine.expect(mine(f=steep, x=vector(0)), vector(0), {}, one_sided, absolute=1e-6)


TASKS = [
    Task(
        name="sigmoid",
        examine=examine_sigmoid,
        hints=[
            r"""The sigmoid has two forms, $1/(1 + e^{-z})$ and $e^z/(1 + e^z)$. For which sign of
            $z$ is each one's exponential small?""",
            r"""For each sign, the safe form has the same exponential in it: $e^{-|z|}$, which is
            at most 1. Compute that once, for the whole array.""",
            """Call that array `small`. Both forms have the denominator `1 + small`. The numerator
            is 1 where `z >= 0` and `small` elsewhere, and `np.where(test, a, b)` chooses entry by
            entry.""",
        ],
        explanation=r"""`np.where` computes *both* of its alternatives in full before it chooses.
            Handing it $1/(1 + e^{-z})$ and $e^z/(1 + e^z)$ would therefore overflow in the half
            that is thrown away. Taking $e^{-|z|}$ first makes both halves safe everywhere.""",
    ),
    Task(
        name="log_loss",
        examine=examine_log_loss,
        hints=[
            """At a logit of 40 the probability has already rounded to 1, and no logarithm can get
            the lost digits back. So this function should never compute a probability.""",
            r"""Lesson 02 wrote one row's loss in terms of its logit: $\log(1 + e^z) - yz$. Only
            the first term can overflow, and NumPy has a function for $\log(e^a + e^b)$.""",
            """Get every logit with one matrix product. `np.logaddexp(0, z)` is the first term for
            all the rows at once. Subtract the second, and take the mean.""",
        ],
        explanation="""The loss of a confident mistake is about the size of its logit, and this
            form returns it, however large. Clipping the probability would cap it, and so flatten
            the loss just where a minimiser most needs a slope.""",
    ),
    Task(
        name="gradient",
        examine=examine_gradient,
        hints=[
            """In words, the gradient is *error times feature, averaged*. What is a row's error,
            and which of your functions helps to compute it?""",
            """The errors $p - y$ have shape `(n,)`, and `X` has shape `(n, m)`. You want shape
            `(m,)`, so the product must sum over the $n$ rows.""",
            """Apply your `sigmoid` to `X @ w` and subtract `y`. Multiply by `X.T`, from the left,
            and divide by the number of rows.""",
        ],
        explanation="""Nothing here needs guarding. Your `sigmoid` is safe, and an error lies
            between −1 and 1 whatever the logit. The division by $p(1-p)$, which would have been
            dangerous, cancelled on paper.""",
    ),
    Task(
        name="hessian",
        examine=examine_hessian,
        hints=[
            r"""The Hessian is $X^\top S X / n$. What is on the diagonal of $S$, and what does
            multiplying by $S$ do to each row of $X$?""",
            """$SX$ is $X$ with row $i$ multiplied by $p_i(1-p_i)$. Broadcasting will do that, if
            the multipliers stand in a *column*, of shape `(n, 1)`.""",
            """If `c` is the flat array of $p(1-p)$, then `c[:, None] * X` is $SX$. Multiply by
            `X.T` from the left, and divide by the number of rows.""",
        ],
        explanation=r"""Building $S$ itself would take $n^2$ numbers, nearly all zero. Writing
            $1 - p$ as $\sigma(-z)$ is a refinement: it keeps its digits when $p$ has rounded to 1.
            The labels are never used, except to count the rows.""",
    ),
    Task(
        name="numerical_gradient",
        examine=examine_numerical_gradient,
        hints=[
            """Each entry of the gradient is a rise over a run, with one entry of `x` moved and
            the others frozen. *Central* means that you move it both ways.""",
            r"""Entry $j$ is $\bigl(f(x + h e_j) - f(x - h e_j)\bigr) / 2h$, where $e_j$ is 1 in
            place $j$ and 0 elsewhere. Lesson 03 found $h = 10^{-5}$ to be a good size.""",
            """The rows of `h * np.eye(len(x))` are the nudges $h e_j$. Loop over them. `x + nudge`
            is a new array, so `x` itself is never touched.""",
        ],
        explanation="""Looking both ways cancels the effect of curvature, so the error shrinks as
            $h^2$ and not as $h$. Adding $h$ to `x[j]` and taking it off again would also work,
            nearly: rounding can leave the caller's `x` changed in its last digit.""",
    ),
]
