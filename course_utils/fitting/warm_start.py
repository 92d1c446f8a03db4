"""Where the search begins. On a large table, that is the answer for a sample (lesson 15)."""

from functools import partial

import numpy as np

from course_engine.arrays import Array

from ..optimize import bfgs_update, newton
from .cases import Cases
from .objective import Objective
from .whitening import Whitening

LARGE = 30_000  # rows
RARE = 0.1  # with less than this share of one label, a Newton step from the flat model overshoots
ROWS_PER_WEIGHT = 10  # a sample needs this many of the rarer label to be a useful guide
SAMPLE_TOLERANCE = 5e-3  # the sample's optimum is only near the table's, so more would be wasted
WARM_STEPS = 12  # if BFGS needs more, the sample misled it and Newton's method is quicker
LAST_STEP_GAIN = 30  # by about this factor, one more BFGS step shrinks the gradient


def draw_sample(cases: Cases) -> Cases | None:
    """A random sample of rows, unless the table is small or the sample would say too little."""
    n, m = cases.X.shape
    if n < LARGE:
        return None
    size = min(n // 10, max(1000 * m, 10_000))
    sample = cases.take(np.sort(np.random.default_rng(0).integers(n, size=size)))
    positives = np.count_nonzero(sample.y)
    return sample if min(positives, size - positives) >= ROWS_PER_WEIGHT * (m + 1) else None


def first_guess(cases: Cases, whitening: Whitening) -> Array:
    """About where a Newton step from the best flat model lands. Whitening makes it cheap."""
    X, y, counts = cases
    shares = 1 / len(y) if counts is None else counts / counts.sum()
    p, not_p = (shares * y).sum(), (shares * ~y).sum()
    v = np.zeros(whitening.T.shape[1])
    v[0] = np.log(p / not_p)
    if min(p, not_p) > RARE and not whitening.delicate:
        slopes = (shares * (y - p)) @ X @ whitening.W / (p * not_p)
        explained = float(p * not_p * slopes @ slopes)  # the more they explain, the steeper
        v[1:] = slopes / max(1 - explained, 0.5)
    return v


def warm_start(
    full: Objective, sample: Cases, l2: float, distance: float
) -> tuple[Array, int, float | None]:
    """A few BFGS steps on all the rows, from the sample's optimum and with its Hessian.

    So near the minimum a full step is the right length, so they need no line search and no loss.
    Returns the point, the number of steps and, if they went well, the gradient norm at which the
    minimum is within `distance`, relative to the size of the weights.
    """
    ridge = 0.1 / len(sample.y)  # the sample alone may be separated
    small = Objective(sample, full.whitening, l2, ridge)
    f, v = partial(small.value, curvature=True), first_guess(sample, full.whitening)
    v = newton(f, small.gradient, small.hessian, v, tol=SAMPLE_TOLERANCE).x
    H = small.hessian(v)
    tol = distance * (1 + np.linalg.norm(v)) * np.linalg.eigvalsh(H)[0] / 2
    M, g = np.linalg.inv(H), full.rough_gradient(v)
    for steps in range(WARM_STEPS):
        s = -M @ g
        if np.linalg.norm(g) <= LAST_STEP_GAIN * tol:  # Newton's first pass will check this step
            return v + s, steps + 1, tol
        q = full.rough_gradient(v + s) - g
        if not 0 < q @ s < -2 * g @ s:  # on a parabola, the step would not have lowered the loss
            return v, steps, None
        v, g, M = v + s, g + q, bfgs_update(M, s, q)
    return v, WARM_STEPS, None
