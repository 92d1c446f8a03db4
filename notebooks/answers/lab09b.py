"""Lab 09b's tasks: their checks, hints and explanations."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from course_engine.arrays import Array
from course_engine.checking.labs.probe import NotYet, Probe, close, show
from course_engine.checking.labs.task import Task
from course_utils.exercises.mylogit_advice import (
    GAVE_UP,
    NEEDS_DATA,
    advising,
    for_minimiser,
    raised_in,
)
from course_utils.exercises.mylogit_surfaces import (
    EIGHT_ROWS,
    EIGHT_X,
    EIGHT_Y,
    PARABOLA,
    ROSENBROCK,
    TILTED,
    Surface,
    checked_path,
    curve,
    examine_stopping,
    loss,
    must_fall,
    parallel,
    probability,
    titanic,
    vector,
    with_ones,
)

LONG_SECONDS = 4.0  # for the Titanic, which code with Python loops takes a while over
Update = Callable[[Array, Array, Array, Array], Array]  # from M, s, q and the old gradient


def update(M: Array, s: Array, q: Array) -> Array:
    V = np.eye(len(s)) - np.outer(q, s) / (q @ s)
    return V.T @ M @ V + np.outer(s, s) / (q @ s)


def dfp(M: Array, s: Array, q: Array) -> Array:
    return M - np.outer(M @ q, M @ q) / (q @ M @ q) + np.outer(s, s) / (q @ s)


def examine_bfgs_update(mine: Probe) -> None:
    rng = np.random.default_rng(8)
    root, step = rng.normal(size=(2, 4, 4)).round(1)
    cases = [
        (np.eye(2), vector(1, 0), vector(2, 1)),
        (np.array([[2.0, 1], [1, 3]]), vector(1, -2), vector(3, -1)),
        (np.array([[3.0]]), vector(-1), vector(-4)),
        (root @ root.T + np.eye(4), step[0], step[0] + 0.3 * step[1]),
        (np.array([[2.0, 1], [1, 3]]), vector(0.001, -0.002), vector(0.03, -0.01)),
    ]
    for M, s, q in cases:
        got = mine.numbers(mine(M=M, s=s, q=q), M.shape)
        rho, miss = 1 / (q @ s), s - M @ q
        V, new = np.eye(len(s)) - rho * np.outer(q, s), rho * np.outer(s, s)
        other = "It meets the secant equation, but it is another method's update"
        slips = {
            "M has come back unchanged.": M,
            "s and q have changed places: M guesses the inverse, so it must send q to s.": (
                update(M, q, s)
            ),
            "The erasers are the wrong way round. The one on the right must send q to 0.": (
                V @ M @ V.T + new
            ),
            "The eraser on the left must be transposed.": V @ M @ V + new,
            "The eraser goes on both sides of M.": M @ V + new,
            "Between matrices, * works entry by entry. Use @.": V.T * M * V + new,
            "The old answer is erased, but rho s s^T is never written in.": V.T @ M @ V,
            "The last term needs np.outer(s, s). s @ s is one number.": V.T @ M @ V + rho * (s @ s),
            "The old M is forgotten. It goes between the two erasers.": V.T @ V + new,
            f"{other}, DFP's. BFGS erases with V = I - rho q s^T.": dfp(M, s, q),
            f"{other}, the symmetric rank-one.": M + np.outer(miss, miss) / (miss @ q),
        }
        otherwise = f"{other}. Compare yours with lesson 08's."
        if not close(got @ q, s, 1e-7):
            otherwise = (
                f"It fails the secant equation: times q it gives {show(got @ q)}, and not s. "
                "Check rho, and that each outer product is np.outer: a @ b.T is one number."
            )
        mine.expect(got, update(M, s, q), slips, otherwise, relative=1e-7, absolute=1e-9)


def steered_by(rule: Update, surface: Surface, path: Array) -> bool:
    """Whether the path's early directions are those of `rule`, from a multiple of the identity."""
    gradients = np.array([surface.grad(x) for x in path[:7]])
    steps, changes = np.diff(path[:7], axis=0), np.diff(gradients, axis=0)
    if len(steps) < 6:
        return False
    s, q = steps[0], changes[0]
    for scale in (1, (s @ q) / (q @ q), 1 / np.linalg.norm(gradients[0])):
        M, agreed = scale * np.eye(len(s)), []
        for k in range(1, 6):
            M = rule(M, steps[k - 1], changes[k - 1], gradients[k - 1])
            agreed.append(parallel(steps[k], -M @ gradients[k], 1e-7))
        if all(agreed):
            return True
    return False


IMPOSTORS: dict[str, Update] = {
    "every step goes along minus the gradient: this is gradient descent.\nThe direction is "
    "-M @ g, and M must be replaced by its update after each step.": lambda M, s, q, g: M,
    "each direction comes from one update of the identity, so M forgets all but the last step.\n"
    "Create M once, before the loop.": lambda M, s, q, g: update(np.eye(len(s)), s, q),
    "the directions are those of the DFP update, not of BFGS.\nCall your bfgs_update.": (
        lambda M, s, q, g: dfp(M, s, q)
    ),
    "the directions show that s and q have changed places.\nThe order is M, s, q.": (
        lambda M, s, q, g: update(M, q, s)
    ),
    "M is being updated with the direction in place of s.\n"
    "s is the step taken: alpha times the direction.": lambda M, s, q, g: update(M, -M @ g, q),
}
HUMP = curve("x[0]**4 / 4 - x[0]**2 / 2", lambda x: x**4 / 4 - x**2 / 2, lambda x: x**3 - x)
SLOW = (
    "Check that s is the step taken (alpha times the direction), that q is the new gradient "
    "minus the old, and that the search may take the full step, 1."
)
BFGS_ADVICE = for_minimiser("bfgs") | {
    GAVE_UP: (
        "A search gives up if its direction is uphill. The direction is -M @ g, and it is downhill "
        "while every q @ s is positive. Is q the new gradient minus the old?"
    ),
}


@advising(BFGS_ADVICE)
def examine_bfgs(mine: Probe) -> None:
    def minimise(surface: Surface, x0: Array, tol: float, max_iter: int) -> Array:
        def wrong_step(path: Array, k: int) -> str:
            if (path[k] == path[k - 1]).all():
                return f"step {k} stays at {show(path[k])}.\nIs the direction -M @ g? {SLOW}"
            return must_fall(surface, path, k)

        result = mine(f=surface.f, grad=surface.grad, x0=x0, tol=tol, max_iter=max_iter)
        return checked_path(mine, result, surface, x0, tol, max_iter, wrong_step)

    def must_arrive(surface: Surface, x0: Array, tol: float, enough: int) -> Array:
        path = minimise(surface, x0, tol, enough)
        norm = surface.steepness(path[-1])
        mine.require(
            norm <= tol,
            f"BFGS should arrive well within {enough} steps, but the gradient's norm is still "
            f"{norm:.3g}.\n{SLOW}",
        )
        return path

    minimise(PARABOLA, vector(1), 1e-6, 1)
    minimise(TILTED, vector(2, -1), 1e-6, 2)
    rng = np.random.default_rng(9)
    X, y = with_ones(rng.normal(size=(40, 5)) * [1, 9, 0.5, 6, 3]), np.arange(40) % 2.0
    six_weights = loss("40 random rows", X, y)
    opening = minimise(six_weights, np.ones(6), 1e-6, 6)
    if not steered_by(lambda M, s, q, g: update(M, s, q), six_weights, opening):
        for complaint, rule in IMPOSTORS.items():
            mine.require(not steered_by(rule, six_weights, opening), complaint)
    mine.seconds = LONG_SECONDS / 3
    must_arrive(TILTED, vector(2, -1), 1e-6, 15)
    examine_stopping(minimise, EIGHT_ROWS, vector(0, 1))
    try:
        must_arrive(HUMP, vector(0.1), 1e-6, 40)
    except NotYet as complaint:
        hump = "On a hump, only a Wolfe search keeps q @ s positive, and so M pointing downhill."
        raise NotYet(f"{complaint}\n{hump}") from None
    must_arrive(six_weights, np.ones(6), 1e-6, 80)
    path = must_arrive(ROSENBROCK, vector(-1.2, 1), 1e-8, 120)
    finish = sum(ROSENBROCK.steepness(x) < 1e-3 for x in path)
    mine.require(
        finish <= 12,
        f"the gradient's norm takes {finish} steps to fall from 1e-3 to 1e-8, where BFGS plunges "
        f"in a handful.\n{SLOW}",
    )
    must_arrive(ROSENBROCK, vector(2, -3), 1e-6, 150)
    X, y = titanic()
    mine.seconds = LONG_SECONDS
    must_arrive(loss("the Titanic's raw columns", with_ones(X), y), np.zeros(9), 1e-5, 250)


def best_weights(X: Array, y: Array, penalty: Any) -> Array:
    """Plain Newton, which is safe from zero on these tables."""
    surface, w = loss("", X, y, penalty), np.zeros(X.shape[1])
    for _ in range(15):
        w = w - np.linalg.solve(surface.hess(w), surface.grad(w))
    return w


def method(mine: Probe, model: Any, name: str, **arguments: Any) -> Any:
    mine.require(callable(getattr(model, name, None)), f"the model has no method {name}.")
    return mine.run(getattr(model, name), **arguments)


FIT_ADVICE = {
    raised_in("fit"): (
        "This fit has a minimum. Allow some hundreds of steps, and test the last gradient, "
        "penalty and all, against the tolerance that you gave the minimiser."
    ),
    GAVE_UP: (
        "One cause is a grad that is not the gradient of f. Any penalty belongs in both, and "
        "leaves out the intercept in both. Compare them with your numerical_gradient."
    ),
    NEEDS_DATA: (
        "A minimiser calls f and grad with the weights alone. Inside fit, define two functions "
        "of w that fill in the design matrix and the labels."
    ),
}


def fitted(mine: Probe, X: Array, y: Array, l2: float = 0.0, model: Any = None) -> Any:
    """The learner's model fitted to X and y: a new one, unless `model` is given."""
    earlier = {} if model is None else {"model": "one that has been fitted before, to other rows"}
    mine.describe(**earlier, l2=l2, X=X, y=y)
    if model is None:
        kind = mine.find("LogisticRegression")
        model = mine.run(lambda: kind(l2=l2) if l2 else kind())
    with advising(FIT_ADVICE):
        returned = method(mine, model, "fit", X=X, y=y)
    mine.require(returned is model, "fit should end with `return self`, so that calls can chain.")
    return model


def checked_weights(mine: Probe, model: Any, X: Array, y: Array, l2: float) -> Array:
    found = {}
    for name, shape in [("intercept_", ()), ("coef_", (X.shape[1],))]:
        found[name] = mine.run(lambda name=name: getattr(model, name, None))
        mine.require(found[name] is not None, f"fit should set self.{name}, underscore and all.")
        with advising({"has shape": "The weights are the path's last row: w[0], and then w[1:]."}):
            mine.numbers(found[name], shape, name)
    got, design, n = np.append(*found.values()), with_ones(X), len(y)
    penalty = l2 * np.sign(np.arange(len(got)))
    right = best_weights(design, y, penalty)
    slips = {
        "The intercept is the weight of the column of ones. Check which end it is at.": (
            np.roll(right, -1)
        ),
        "The signs are reversed. The model gives the probability of label 1.": -right,
        "No intercept was fitted. X comes without its column of ones.": (
            np.append(0, best_weights(X, y, l2))
        ),
        "These are weights for standardised columns. Convert them back.": (
            np.append(right[0] + X.mean(axis=0) @ right[1:], right[1:] * X.std(axis=0))
        ),
    }
    if l2:
        slips |= {
            "The intercept has been penalised too. Leave it out.": best_weights(design, y, l2),
            "The penalty is l2 / 2 times the squares, so its gradient is l2 * w, not twice that.": (
                best_weights(design, y, 2 * penalty)
            ),
            "The penalty's gradient is l2 * w, not half that.": best_weights(
                design, y, penalty / 2
            ),
            "Add the penalty to the mean loss, not the sum.": best_weights(design, y, penalty / n),
            "The penalty is missing.": best_weights(design, y, 1e-9),
        }
    norm = loss("", design, y, penalty).steepness(got)
    otherwise = (
        f"The gradient's norm there is {norm:.2g}, so the fit has not arrived. Take the last row "
        "of the path, with a tolerance of 1e-6 or less and some hundreds of steps."
    )
    otherwise += " The penalty belongs in both f and its gradient." if l2 else ""
    mine.expect(got, right, slips, otherwise, "intercept_ and coef_", relative=5e-4, absolute=1e-3)
    return got


def examine_predictions(mine: Probe, model: Any, w: Array, X: Array) -> None:
    z = with_ones(X) @ w
    p, without = probability(z), probability(z - w[0])
    mine.describe(intercept_=float(w[0]), coef_=w[1:], X=X)
    slips = {
        "The columns are the wrong way round: label 0 comes first.": np.column_stack([p, 1 - p]),
        "The intercept is missing from the logits.": np.column_stack([1 - without, without]),
        "Rows and columns have changed places. Use np.column_stack.": np.array([1 - p, p]),
    }
    advice = "Each row is 1 - p and then p, where p is the sigmoid of that row's logit."
    got = method(mine, model, "predict_proba", X=X)
    mine.expect(got, np.column_stack([1 - p, p]), slips, advice, "predict_proba(X)", absolute=1e-9)
    advice = "Predict 1 where the probability of label 1 is at least the threshold."
    mine.expect(method(mine, model, "predict", X=X), p >= 0.5, {}, advice, "predict(X)")

    def predict(threshold: float) -> Array:
        what = f"predict(X, threshold={threshold:.6g})"
        return mine.numbers(
            mine.run(lambda: model.predict(X.copy(), threshold=threshold)), p.shape, what
        )

    for t in (0.2, 0.8):
        slips = {"The threshold is ignored.": p >= 0.5, "Compare p with it, not the logit.": z >= t}
        mine.expect(predict(t), p >= t, slips, advice, f"predict(X, threshold={t})")
    level = [predict(t)[row] for row, t in enumerate(np.asarray(got)[:, 1]) if 0.01 < t < 0.99]
    mine.require(
        len(level) < 5 or any(level),
        "a row whose probability equals the threshold is given 0.\nAt least means >=, not >.",
    )


def small_tables() -> Iterator[tuple[Array, Array]]:
    yield np.array([[0.0], [0], [0], [1], [1], [1], [1]]), vector(0, 0, 1, 0, 1, 1, 1)
    yield EIGHT_X, EIGHT_Y
    rng = np.random.default_rng(10)
    X = (rng.normal(size=(40, 3)) * [1, 4, 0.7] + [0, 3, 1]).round(1)
    yield X, (rng.random(40) < probability(1 + X @ [1, -0.2, 0.5])).astype(float)


def examine_model(mine: Probe) -> None:
    models, mine.seconds = [], LONG_SECONDS / 3
    for l2 in (0.0, 0.5, 0.03):
        for X, y in small_tables():
            model = fitted(mine, X, y, l2)
            models.append((model, checked_weights(mine, model, X, y, l2)))
    for model, w in models[1:3]:  # later fits must have left these alone
        rows = np.outer(vector(-1, 1, 2, 3, 4, 5, 6, 7, 9), np.ones(len(w) - 1))
        for new in (rows[:2], rows[:1], rows, 5000 * rows[:2]):
            examine_predictions(mine, model, w, new)
    X, y = next(small_tables())
    w = checked_weights(mine, fitted(mine, X, y, model=models[2][0]), X, y, 0.0)
    examine_predictions(mine, models[2][0], w, X[2:4])
    separated = vector(0, 0, 0, 1, 1, 1, 1, 1)
    checked_weights(mine, fitted(mine, EIGHT_X, separated, 0.1), EIGHT_X, separated, 0.1)
    X, y = titanic()
    mine.seconds = LONG_SECONDS
    checked_weights(mine, fitted(mine, X, y), X, y, 0.0)


TASKS = [
    Task(
        name="bfgs_update",
        examine=examine_bfgs_update,
        hints=[
            """Lesson 08 built the update in two moves: erase what $M$ does to $q$, and then write
            in the answer $s$. Each move needs an outer product, which is `np.outer`.""",
            r"""With $\rho = 1/(q^\top s)$, the eraser is $V = I - \rho\,qs^\top$. Test yours
            before you go on: `V @ q` should be zero.""",
            r"""The result is $V^\top M V + \rho\,ss^\top$. The identity is `np.eye(len(s))`, and
            products of matrices are written `@`.""",
        ],
        explanation="""The eraser stands on the right so that it meets $q$ first, and its transpose
            on the left keeps the result symmetric. Multiplying two matrices costs $m^3$, which is
            nothing for nine weights. Exercise 8.2 shows how to do it in $m^2$.""",
    ),
    Task(
        name="bfgs",
        examine=examine_bfgs,
        hints=[
            """Start from your `newton`. Two things change: where the direction comes from, and
            what you do after the step. What must be carried from one turn to the next?""",
            """Carry the point, its gradient and $M$, which starts as the identity. The direction
            is $-Mg$. Keep the old gradient until you have subtracted it from the new one.""",
            """In the loop: leave if `g` is small; get `alpha` from your `wolfe_search` along
            `-M @ g`; let `s` be `alpha` times that direction, and move by it; compute the new
            gradient, and `q`; replace `M` by `bfgs_update(M, s, q)`; append the new point.""",
        ],
        explanation=r"""There is no test that $q^\top s > 0$, because the Wolfe search guarantees
            it. Backtracking would not. The first direction is the bare gradient, which may be far
            too long; the search copes, at the price of some trials. Lesson 08's cautious first
            trial saves them: shorten that first direction to length 1.""",
    ),
    Task(
        name="LogisticRegression",
        examine=examine_model,
        hints=[
            """`fit` does no mathematics of its own. It builds a design matrix, defines two
            functions of `w` alone, hands them to your `bfgs`, and unpacks the last row of the
            path. Get that working with no penalty first.""",
            """A function defined inside `fit` can use `X`, `y` and `self.l2`. For the penalty,
            make an array with an entry for each weight: 0 for the intercept, and `l2` for the
            others. The same array serves the loss and the gradient.""",
            """With that array as `penalty`, add `penalty @ w**2 / 2` to your `log_loss`, and
            `penalty * w` to your `gradient`. Start from zeros. `predict_proba` computes the
            logits `z` from `intercept_` and `coef_`, and sets `sigmoid(-z)` beside `sigmoid(z)`
            with `np.column_stack`. `predict` compares the second column with the threshold.""",
        ],
        explanation="""A path does not say why it ended, so `fit` looks at the last gradient, and
            refuses to pass off unfinished weights as an answer: that was the worse fault of
            lesson 09's timid solver. The tolerance of $10^{-8}$ relies on the rounding rule in
            the line search.""",
    ),
]
