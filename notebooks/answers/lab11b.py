"""Lab 11b's tasks: their checks, hints and explanations."""

import numpy as np

from course_engine.arrays import Array
from course_engine.checking.labs.probe import Probe, show
from course_engine.checking.labs.task import Task
from course_utils.exercises.lab09b import LONG_SECONDS, fitted, method
from course_utils.exercises.mylogit_cases import (
    rankings,
    small_tables,
)
from course_utils.exercises.mylogit_slips_formulas import in_roc_auc
from course_utils.exercises.mylogit_slips_model import in_standard_errors
from course_utils.exercises.mylogit_surfaces import (
    best_weights,
    loss,
    titanic,
    vector,
    with_ones,
)


def examine_standard_errors(mine: Probe) -> None:
    tables, model = list(small_tables()), None
    for (X, y), refit in [*((each, False) for each in [*tables, titanic()]), (tables[1], True)]:
        mine.seconds = LONG_SECONDS if len(y) > 100 else LONG_SECONDS / 3
        model = fitted(mine, X, y, model=model if refit else None)
        design, n = with_ones(X), len(y)
        w, hess = best_weights(design, y, 0.0), loss("", design, y).hess
        right = np.sqrt(np.diag(np.linalg.inv(hess(w))) / n)
        for what in ("standard_errors()", "a second standard_errors()"):
            got = method(mine, model, "standard_errors")
            mine.expect(got, right, "", what, relative=2e-3)


def examine_stratified_folds(mine: Probe) -> None:
    def deal(y: Array, k: int, seed: int) -> Array:
        folds = mine.numbers(mine(y=y, k=k, seed=seed), y.shape)
        mine.require(
            np.isin(folds, range(k)).all(),
            f"every fold should be a whole number from 0 to {k - 1}, but yours are {show(folds)}.",
        )
        for label in (0, 1):
            counts = np.bincount(folds[y == label].astype(int), minlength=k)
            mine.require(
                np.ptp(counts) <= 1,
                f"your folds are {show(folds)}.\nThey hold {show(counts)} rows with label {label}, "
                "and those counts may differ by 1 at most.",
            )
        return folds

    rng = np.random.default_rng(11)
    cases = [
        (vector(0, 0, 1, 1), 2),
        (vector(0, 1, 0, 1, 0, 1), 3),
        (vector(1, 0, 0, 1, 0, 0, 0), 2),
    ]
    for n, ones, k in [(11, 5, 3), (14, 2, 4), (40, 9, 5), (103, 76, 10)]:
        cases.append((rng.permutation(np.arange(n) < ones).astype(float), k))
    for y, k in cases:
        for seed in (0, 1, 2):
            deal(y, k, seed)
    y, deals = np.arange(24) % 2.0, []
    for seed in (1, 0, 2, 3):
        first, second = deal(y, 3, seed), deal(y, 3, seed)
        mine.require(
            (first == second).all(),
            f"one call gives {show(first)}\nand the next   {show(second)}.\nThe same seed must "
            "give the same folds, so every random choice must come from it.",
        )
        deals.append(first)
    for label in (0, 1):
        mates = {(each[y == label][:, None] == each[y == label]).tobytes() for each in deals}
        mine.require(
            len(mates) > 1,
            f"the rows with label {label} are grouped just as they are for seeds 0, 1 and 2.\n"
            "The seed must shuffle each class before it is dealt.",
        )


def examine_roc_auc(mine: Probe) -> None:
    for y, p in rankings():
        gaps = p[y == 1][:, None] - p[y == 0]
        wins, ties = np.sum(gaps > 0), np.sum(gaps == 0)
        fact = f"Pairs of a 1 and a 0: {gaps.size}. In the right order: {wins}. Tied: {ties}."
        mine.expect(mine(y=y, p=p), (wins + ties / 2) / gaps.size, fact)


TASKS = [
    Task(
        name="standard_errors",
        owner="LogisticRegression",
        examine=examine_standard_errors,
        diagnose=in_standard_errors,
        hints=[
            """A sharply curved loss pins the weights down. Which of your functions measures
            curvature, what does it need to be given, and has `fit` kept all of that?""",
            r"""Lesson 11 found the covariance of the weights to be $H^{-1}/n$, where $H$ is the
            Hessian of the *mean* loss at the fitted weights. The variances are on its
            diagonal.""",
            """Join `intercept_` and `coef_` with `np.append`. Give them to your `hessian`, with
            the design matrix (ones included) and the labels that `fit` kept. Then
            `np.linalg.inv`, divide by the number of rows, `np.diag` and `np.sqrt`, in that
            order.""",
        ],
        explanation="""This relies on `fit` having kept the design matrix as `self.X_` and the
            labels as `self.y_`. Invert first, and take the diagonal second: the other way round
            ignores how one weight can make up for another, and gives errors that are too small.
            BFGS's last $M$ is no substitute, since it need only be good along the path.""",
    ),
    Task(
        name="stratified_folds",
        examine=examine_stratified_folds,
        hints=[
            """Think of a pack of cards. How would you deal it to $k$ players so that each gets
            the same number of red cards, give or take one, and likewise of black?""",
            """Shuffle the *row numbers* of each class separately, and put one pile on the other.
            Deal from the top: the first card goes to fold 0, the next to fold 1, and so on round.
            `np.random.default_rng(seed)` makes the shuffle repeatable.""",
            """`np.flatnonzero(y == label)` gives a class's row numbers, and `rng.permutation`
            shuffles them. Join the piles into `deck`. The folds in dealing order are
            `np.arange(len(y)) % k`, and assigning them to `folds[deck]` sends each to its row.""",
        ],
        explanation="""Any run of consecutive cards is dealt as evenly as it can be, and each class
            is such a run. Carrying on round the table from one class to the next, and not starting
            again at fold 0, keeps the folds' total sizes even as well.""",
    ),
    Task(
        name="roc_auc",
        examine=examine_roc_auc,
        diagnose=in_roc_auc,
        hints=[
            """You need not trace the curve. Lesson 10 showed that its area is a fraction of
            certain pairs of rows. Which pairs, and what does each score?""",
            """Split the scores by label. Each pair of a 1 and a 0 scores 1 if the 1 is higher,
            one half if they are equal, and otherwise 0. The area is the mean over the pairs.""",
            """`p[y == 1][:, None] - p[y == 0]` holds every pair's gap. To avoid so large an
            array, sort the scores of the 0s: `np.searchsorted` then counts those below each 1,
            with `side="left"` leaving the ties out and `side="right"` taking them in.""",
        ],
        explanation="""One count leaves the ties out and the other takes them in, so their average
            gives each tie a half. Comparing every pair is just as right, but a million rows can
            make 250 thousand million pairs, where sorting them takes a fraction of a second.""",
    ),
]
