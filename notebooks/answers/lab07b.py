"""Lab 07b's tasks: their checks, hints and explanations."""

from collections.abc import Iterator

import numpy as np

from course_engine.arrays import Array
from course_engine.checking.labs.probe import NotYet, Probe, show
from course_engine.checking.labs.task import Task
from course_utils.exercises.mylogit_advice import GAVE_UP, advising, for_minimiser
from course_utils.exercises.mylogit_surfaces import (
    COSH,
    EIGHT_ROWS,
    PARABOLA,
    ROSENBROCK,
    TILTED,
    WALLED,
    Named,
    Surface,
    checked_path,
    curve,
    examine_stopping,
    loss,
    must_fall,
    parallel,
    vector,
    with_ones,
)

BUMPY = curve(
    "x[0]**2 / 10 + sin(3 * x[0])",
    lambda x: x**2 / 10 + np.sin(3 * x),
    lambda x: x / 5 + 3 * np.cos(3 * x),
)
RAISED = curve("x[0]**2 - 100", lambda x: x**2 - 100, lambda x: 2 * x)
LEVELLING = curve("-tanh(x[0])", lambda x: -np.tanh(x), lambda x: np.tanh(x) ** 2 - 1)
HYPERBOLA = curve(
    "sqrt(1 + x[0]**2)",
    lambda x: np.sqrt(1 + x**2),
    lambda x: x / np.sqrt(1 + x**2),
    lambda x: (1 + x**2) ** -1.5,
)
PIT = curve("x[0]**2, but -inf below -1", lambda x: x**2 if x >= -1 else -np.inf, lambda x: 2 * x)
# Rounding error can make the better of two nearby points look a hair worse.
NOISY = curve("1 + x[0]**2", lambda x: 1 + x**2 + 4e-16 * (x != 1e-9), lambda x: 2 * x)
ROUNDING_RULE = (
    "It does not follow lesson 07's rounding rule, so it can stall close to a minimum. "
    "Add the rule before you fit the Titanic."
)


class Line:
    """psi, its slope and its ceiling, from x along a direction."""

    def __init__(self, surface: Surface, x: Array, direction: Array, c1: float) -> None:
        self.surface, self.x, self.direction, self.c1 = surface, x, direction, c1
        self.arguments = dict(f=surface.f, grad=surface.grad, x=x, direction=direction, c1=c1)

    def value(self, alpha: float) -> float:
        return self.surface.f(self.x + alpha * self.direction)

    def slope(self, alpha: float) -> float:
        return float(self.surface.grad(self.x + alpha * self.direction) @ self.direction)

    def ceiling(self, alpha: float) -> float:
        return self.value(0) + self.c1 * alpha * self.slope(0)

    def passes(self, alpha: float) -> bool:
        return bool(-np.inf < self.value(alpha) <= self.ceiling(alpha))

    def at(self, alpha: float) -> str:
        value, ceiling = self.value(alpha), self.ceiling(alpha)
        return f"At {alpha:.6g}, f is {value:.6g} and the ceiling is {ceiling:.6g}."

    def why_too_long(self, alpha: float) -> str:
        if not np.isfinite(self.value(alpha)):
            return (
                "A trial where f is not finite is too long. Every comparison with nan is False, "
                "so ask whether a trial passes, not whether it fails; and use np.isfinite."
            )
        if self.value(alpha) < self.value(0):
            return (
                "f has fallen, but not by enough. The ceiling is f(x) + c1 * alpha * slope, "
                "with the c1 that you are given and the slope grad(x) @ direction, at the start."
            )
        return (
            "f has not fallen. Check the ceiling's sign (the slope is negative already), and that "
            "the search cannot run out of trials and return one that it has not accepted."
        )


def first_wrong_turn(line: Line, points: list[Array], c2: float) -> str:
    """Where a search that gave up went astray, judged by the points at which it asked for f."""
    d = line.direction
    alphas = [float((point - line.x) @ d / (d @ d)) for point in points]
    trials = [alpha for alpha in dict.fromkeys(alphas) if alpha]
    if len(trials) < 2:
        return "It never tried a second step. Is the trial point recomputed from the new alpha?"
    limit, short, long = c2 * abs(line.slope(0)), 0.0, np.inf
    for alpha in trials:
        if not short < alpha < long:
            bound = (
                f"{long:.6g} was too long: above the ceiling, or steeply uphill"
                if alpha >= long
                else f"{short:.6g} was too short: under the ceiling, and steeply downhill"
            )
            return (
                f"It tried {alpha:.6g}, although {bound}.\n"
                "Check each verdict, and which end of the bracket it moves."
            )
        if line.passes(alpha) and abs(line.slope(alpha)) <= limit:
            slope = f" The slope is {line.slope(alpha):.4g}, and may be ±{limit:.4g}."
            return (
                f"It tried {alpha:.6g}, which is acceptable, and refused it.\n{line.at(alpha)}"
                f"{slope if c2 < np.inf else ''}\nPrint both sides of each of your tests there."
            )
        if line.passes(alpha) and line.slope(alpha) < 0:
            short = alpha
        else:
            long = alpha
    if long == np.inf:
        return (
            f"Every trial was too short, up to {short:.6g}. Until one is too long there is no "
            "bracket, so keep multiplying the step."
        )
    return f"It stopped between {short:.6g} and {long:.6g}, too soon. Allow 100 trials."


def step_from(mine: Probe, line: Line, **more: float) -> float:
    points: list[Array] = []

    def noting(x: Array) -> float:
        points.append(x)
        return line.surface.f(x)

    try:
        with advising({"truth value": "A slope is one number: grad(x) @ direction, not *."}):
            result = mine(**line.arguments | {"f": Named(line.surface.f.text, noting)}, **more)
    except NotYet as complaint:
        if GAVE_UP not in str(complaint):
            raise
        turn = first_wrong_turn(line, points, more.get("c2", np.inf))
        raise NotYet(f"{complaint}\n{turn}") from None
    with advising({"has shape": "Return the step length alpha, and not the new point."}):
        alpha = float(mine.numbers(result, (), "the step"))
    mine.require(
        0 < alpha < np.inf,
        f"the step should be a positive number, but it is {alpha}.\n"
        "Return alpha itself. If your search gave up, allow it more trials: 100 are plenty.",
    )
    return alpha


def remark_unless(
    mine: Probe, line: Line, low: float, high: float, remark: str, **c2: float
) -> None:
    """Try something beyond the contract, where a failure earns only a remark."""
    mine.seconds = 0.2
    try:
        mine.require(low <= step_from(mine, line, **c2) <= high, "")
    except NotYet:
        mine.remarks.append(remark)


def backtracking_lines() -> Iterator[Line]:
    one = vector(1)
    for length, c1 in [(1, 0.1), (3, 0.1), (10, 0.1), (0.01, 0.1), (1.9, 0.1), (1.9, 1e-4)]:
        yield Line(PARABOLA, one, vector(-length), c1)
    for length, c1 in [(1, 0.5), (1, 0.8), (6, 0.45), (100, 0.3), (1.99995, 1e-6)]:
        yield Line(PARABOLA, one, vector(-length), c1)
    yield Line(RAISED, vector(-3), vector(20), 0.25)
    for direction in (vector(-4, 1), vector(1, -9), vector(-0.5, 0.3)):
        yield Line(TILTED, vector(1, 1), direction, 0.4)
    yield Line(BUMPY, vector(3), vector(-14) * np.sign(BUMPY.grad(vector(3))), 0.01)
    yield Line(WALLED, vector(3), vector(-8), 1e-4)
    yield Line(COSH, one, vector(-2000), 1e-4)
    yield Line(PIT, one, vector(-5), 1e-4)
    yield Line(PARABOLA, one, vector(-1e5), 1e-4)
    yield Line(PARABOLA, one, vector(-2e10), 1e-4)


def examine_backtracking(mine: Probe) -> None:
    for line in backtracking_lines():
        right = next(0.5**k for k in range(99) if line.passes(0.5**k))
        alpha = step_from(mine, line)
        if abs(alpha - right) <= 1e-12 * right:
            continue
        if alpha > 1 or np.log2(alpha) % 1:
            cause = "Try 1 first, and then halve: 1, 1/2, 1/4 and so on."
        elif alpha > right:
            cause = f"{line.at(alpha)}\n{line.why_too_long(alpha)}"
        else:
            cause = (
                f"{line.at(right)} On or under it is enough.\nDo you halve once too often? Is your "
                "ceiling f(x) + c1 * alpha * (grad(x) @ direction), with alpha kept up to date?"
            )
        mine.fail(f"the step should be {right:.6g}, but yours is {alpha:.6g}.\n{cause}")
    remark_unless(mine, Line(NOISY, vector(1e-9), vector(-1e-9), 1e-4), 1, 1, ROUNDING_RULE)


def wrong_newton_step(surface: Surface, path: Array, k: int) -> str:
    x, step = path[k - 1], path[k] - path[k - 1]
    g, H = surface.grad(x), surface.hess(x)
    right = np.linalg.solve(H, -g)
    if parallel(step, right, 1e-3):
        return must_fall(surface, path, k)
    slips = {
        "That is uphill. Newton's direction solves H d = -g: mind the minus sign.": -right,
        "That is gradient descent's direction. Newton's solves H d = -g.": -g,
        "That multiplies by the Hessian. Solve H d = -g instead.": -H @ g,
        "That uses only the Hessian's diagonal. Use np.linalg.solve.": -g / np.diag(H),
        "That uses the start's Hessian. Compute it afresh at each point.": (
            np.linalg.solve(surface.hess(path[0]), -g)
        ),
    }
    causes = (why for why, wrong in slips.items() if parallel(step, wrong, 1e-6))
    otherwise = "Solve H d = -g with both taken at the newest point, and search along d."
    if np.linalg.norm(step) < 1e-12:
        otherwise = "It barely moves. Is the search given a downhill direction, and its step used?"
    return (
        f"step {k}, from {show(x)}, should be a positive multiple of {show(right)}, "
        f"but it is {show(step)}.\n{next(causes, otherwise)}"
    )


NEWTON_ADVICE = for_minimiser("newton") | {
    GAVE_UP: "A search gives up if its direction is uphill. Solve H d = -g: mind the minus sign.",
    "this list is not|to Python scalars|inhomogeneous": (
        "Is the direction a flat array? g / H is a matrix. Use np.linalg.solve."
    ),
}


@advising(NEWTON_ADVICE)
def examine_newton(mine: Probe) -> None:
    def minimise(surface: Surface, x0: Array, tol: float, max_iter: int) -> Array:
        f, grad, hess = surface.f, surface.grad, surface.hess
        result = mine(f=f, grad=grad, hess=hess, x0=x0, tol=tol, max_iter=max_iter)
        return checked_path(
            mine, result, surface, x0, tol, max_iter, lambda p, k: wrong_newton_step(surface, p, k)
        )

    def must_arrive(surface: Surface, x0: Array, enough: int) -> None:
        steps = len(minimise(surface, x0, 1e-6, 50)) - 1
        mine.require(
            steps <= enough,
            f"{enough} steps are more than enough, but yours takes {steps}.\nNear the minimum "
            "Newton's method needs its full step. Let the search try 1 first at every step, "
            "and give it a small c1, such as 1e-4.",
        )

    must_arrive(PARABOLA, vector(1), 4)
    must_arrive(TILTED, vector(2, -1), 5)
    minimise(HYPERBOLA, vector(2), 1e-6, 1)
    must_arrive(EIGHT_ROWS, vector(0, 1), 12)
    must_arrive(HYPERBOLA, vector(2), 10)
    examine_stopping(minimise, EIGHT_ROWS, vector(0, 1))
    must_arrive(HYPERBOLA, vector(30), 15)
    must_arrive(EIGHT_ROWS, vector(1, 2), 20)
    rng = np.random.default_rng(7)
    X, y = with_ones(rng.normal(size=(60, 3)) * [1, 5, 0.2]), np.arange(60) % 2.0
    must_arrive(loss("60 random rows", X, y), vector(1, -1, 1, 2), 15)


def wolfe_lines() -> Iterator[tuple[Line, float]]:
    one = vector(1)
    for length in (1, 3, 0.01, 1.95):
        yield Line(PARABOLA, one, vector(-length), 1e-4), 0.9
    for length in (1.5, 0.3, 0.7, 5, 0.045):
        yield Line(PARABOLA, one, vector(-length), 1e-4), 0.1
    for length in (1.5, 5, 0.11, 0.35):
        yield Line(RAISED, one, vector(-length), 0.45), 0.6
    for length in (20, 300):
        yield Line(LEVELLING, vector(0), vector(length), 0.2), 0.5
    for length in (0.003, 0.2, 1, 17):
        yield Line(TILTED, vector(1, 1), length * vector(-4, 1), 1e-4), 0.01
        yield Line(ROSENBROCK, vector(-1.2, 1), length * vector(2, 1), 1e-4), 0.1
        yield Line(EIGHT_ROWS, vector(0, 1), length * vector(1, -3), 0.3), 0.4
    for start in (-8, -5.7, 3.4, 7.7):
        for length in (0.1, 2.3, 5, 11, 40):
            downhill = -length * np.sign(BUMPY.grad(vector(start)))
            yield Line(BUMPY, vector(start), downhill, 1e-4), 0.1
            yield Line(BUMPY, vector(start), downhill, 0.3), 0.5
    for length in (1e-3, 1e3, 1e-6, 1e6, 1e-9, 1e9):
        yield Line(PARABOLA, one, vector(-length), 1e-4), 0.5
    yield Line(COSH, one, vector(-2000), 1e-4), 0.9


def examine_wolfe_search(mine: Probe) -> None:
    for line, c2 in wolfe_lines():
        alpha = step_from(mine, line, c2=c2)
        slope, limit = line.slope(alpha), c2 * abs(line.slope(0))
        if not line.value(alpha) <= line.ceiling(alpha) + 1e-12 * abs(line.value(0)):
            mine.fail(
                f"your step, {alpha:.6g}, lacks sufficient decrease.\n"
                f"{line.at(alpha)}\n{line.why_too_long(alpha)}"
            )
        cause = (
            "It is too short. Grow the step until one is too long, and then zoom."
            if slope < 0
            else "It is too long. The weak condition would allow it, but the strong one limits "
            "the slope both ways: take absolute values."
        )
        mine.require(
            abs(slope) <= limit * (1 + 1e-9),
            f"your step, {alpha:.6g}, fails the strong curvature condition.\nThe slope is "
            f"{line.slope(0):.4g} at the start, so it must end between {-limit:.4g} and "
            f"{limit:.4g}, but it is {slope:.4g}.\n{cause}\nIf the search ran out of trials, "
            "check which end of the bracket each verdict moves, and allow 100.",
        )
    remark_unless(
        mine, Line(NOISY, vector(1e-9), vector(-1e-9), 1e-4), 0.1, 1.9, ROUNDING_RULE, c2=0.9
    )
    nan = "It would be safer if it treated a trial where f is nan as too long."
    remark_unless(mine, Line(WALLED, vector(3), vector(-8), 1e-4), 0, 0.374, nan, c2=0.9)


TASKS = [
    Task(
        name="backtracking",
        examine=examine_backtracking,
        hints=[
            """Two numbers describe the start, and never change during the search: the value
            there, and the slope along `direction`. Compute them before the loop.""",
            r"""The slope is `grad(x) @ direction`, and the trial point is `x + alpha * direction`.
            A trial passes if its value is finite and its *change* from the start is at most
            $c_1 \alpha$ times that slope. Halve $\alpha$ until one does.""",
            """Write a helper that is given the start's value and slope, `alpha`, the trial's
            value and slope, and `c1`. It computes the change, replaces it by the slopes' estimate
            if it is too small to trust, and returns `np.isfinite(value) and change <= ...`. Call
            it in a `for` loop of 100 or more trials, and raise an error after the loop.""",
        ],
        explanation="""The helper asks whether a trial *passes*. Every comparison with `nan` is
            false, so a loop that halves "while the value is above the ceiling" would accept it.
            The helper also compares the *change* with the promised fall: adding a tiny fall to
            the starting value would round it away again.""",
    ),
    Task(
        name="newton",
        examine=examine_newton,
        hints=[
            """Start from your `gradient_descent`. The path and the two ways of stopping are the
            same. Only the step differs: it has a direction, and then a length.""",
            """The direction solves $Hd = -g$, which is a job for `np.linalg.solve`. The length is
            what your `backtracking` returns for that direction.""",
            """Inside the loop: get the gradient, and leave if it is small; solve for `direction`;
            call `backtracking(f, grad, x, direction, 1e-4)`; move by that multiple of `direction`;
            append the new point.""",
        ],
        explanation="""The search starts afresh from 1 at every step. Far from the minimum it cuts
            the step down, and near the minimum it accepts the full step at once, so the digits
            still double. A positive definite Hessian makes the direction downhill, which is all
            that the search asks.""",
    ),
    Task(
        name="wolfe_search",
        examine=examine_wolfe_search,
        hints=[
            """Every trial is too short, too long or acceptable. Write down, from lesson 07, the
            test for each. Then ask what you need to remember between trials. It is only two
            numbers.""",
            """Remember `short`, the latest step that was too short, and `long`, the latest that
            was too long. At first they are 0 and `np.inf`. While `long` is infinite, multiply the
            step by 4. After that, try halfway between the two.""",
            """In a loop of 100 or more trials: get the value and the slope at `alpha`, and test
            for sufficient decrease as in `backtracking`. If it holds and `abs(slope)` is at most
            `c2 * abs(start_slope)`, return. If it holds and the slope is negative, `alpha` is the
            new `short`. In every other case it is the new `long`. Then choose the next trial.""",
        ],
        explanation="""One loop both grows and zooms, because an infinite `long` says that there
            is no bracket yet. The `else` gathers every way to be too long: above the ceiling,
            steeply uphill, or not a number at all. Lesson 07 proved that such a bracket always
            holds an acceptable step, so running out of trials means that an assumption is
            broken, and the search says so.""",
    ),
]
