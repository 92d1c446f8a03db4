"""The shortcuts for large tables give the plain formulas' answer."""

import tracemalloc
from contextlib import nullcontext

import numpy as np
import pytest
from numpy.testing import assert_allclose

from course_utils import CourseWarning, LogisticRegression, gradient, hessian, sigmoid
from course_utils.fitting import LARGE

N = 2 * LARGE + 7


def table(kind):
    rng = np.random.default_rng(1)
    X = rng.normal(size=(N, 4)) @ rng.normal(size=(4, 4))
    y = rng.random(N) < sigmoid(X @ [0.5, -0.3, 0.2, 0] - (10 if kind == "rare outcome" else 0))
    if kind == "strong effect":
        y = rng.random(N) < sigmoid(40 * X[:, 0])
    if kind == "rare outcome":
        y[:12] = True
    if kind.endswith("level"):
        X[:, 3] = np.arange(N) < (3 if kind == "rare level" else 40)
        y[:3] = True, False, True
    if kind == "heavy tail":
        X[:, 3] = rng.standard_cauchy(N)
    if kind == "one wild cell":
        X[5, 3] = 1e9
    order = {"sorted by label": np.argsort(y), "sorted by column": np.argsort(X[:, 0])}
    rows = order.get(kind, slice(None))
    return (np.asfortranarray(X) if kind == "column-major" else X[rows]), y[rows]


KINDS = ["plain", "column-major", "sorted by label", "sorted by column", "rare outcome"]
KINDS += ["rare level", "uncommon level", "heavy tail", "one wild cell", "strong effect"]


@pytest.mark.parametrize("l2", [0, 0.01])
@pytest.mark.parametrize("kind", KINDS)
def test_the_fit_is_at_the_optimum(kind, l2):
    X, y = table(kind)
    named = pytest.warns(CourseWarning, match="column 'x4', row 5")
    with named if (kind, l2) == ("one wild cell", 0) else nullcontext():
        model = LogisticRegression(l2=l2).fit(X, y)
    w, design = np.r_[model.intercept_, model.coef_], np.column_stack([np.ones(N), X])
    penalty = np.diag([0, l2, l2, l2, l2])
    inverse = np.linalg.inv(hessian(w, design, y) + penalty)
    assert_allclose(inverse @ (gradient(w, design, y) + penalty @ w), 0, atol=1e-6)
    if l2 == 0:
        assert_allclose(model.summary()["std_err"], np.sqrt(inverse.diagonal() / N), rtol=1e-5)


@pytest.mark.parametrize("rows", [2, 40, 5000])
def test_separation_by_a_rare_level_is_found(rows):
    X, y = table("plain")
    X[:, 3], y[:rows] = np.arange(N) < rows, True
    with pytest.warns(CourseWarning, match="separation by 'x4':"):
        LogisticRegression().fit(X, y)


def test_a_column_is_redundant_only_if_it_is_in_every_row():
    X, y = table("plain")
    X[:, 3] = X[:, 0] + X[:, 1]
    with pytest.warns(CourseWarning, match="Redundant column.*'x4'"):
        LogisticRegression().fit(X, y)
    X[:2, 3], y[:2] = X[:2, 3] + 1, (True, False)
    assert LogisticRegression().fit(X, y).coef_[3] != 0


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_one_bad_cell_is_found(bad):
    X, y = table("plain")
    X[N - 2, 1] = bad
    with pytest.raises(ValueError, match="'x2' has 1 missing"):
        LogisticRegression().fit(X, y)


@pytest.mark.parametrize("solver", ["auto", "newton", "lbfgs"])
def test_extra_memory_is_under_half_of_the_table(solver):
    rng = np.random.default_rng(2)
    X = rng.normal(size=(100_000, 20))
    y = rng.binomial(1, sigmoid(X[:, 0]))
    tracemalloc.start()
    LogisticRegression(solver).fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 2
