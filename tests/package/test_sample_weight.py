"""A weight says how many times its row counts."""

import warnings

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from course_utils import CourseWarning, LogisticRegression, load_titanic, sigmoid
from course_utils.fitting import LARGE, SOLVERS

titanic = load_titanic()
X, y = titanic[["pclass", "female", "age", "fare"]], titanic["survived"]
counts = np.random.default_rng(0).integers(0, 5, len(y))


def assert_same_fit(ours, theirs):
    assert ours.terms_ == theirs.terms_ and ours.converged_ == theirs.converged_
    for name in ("intercept_", "coef_", "covariance_", "log_likelihood_"):
        assert_allclose(getattr(ours, name), getattr(theirs, name), rtol=1e-6, err_msg=name)


@pytest.mark.parametrize("scale", [1, 1e9])
def test_weights_equal_statsmodels_frequency_weights(scale):
    model = LogisticRegression().fit(X, y, scale * counts)
    glm = sm.GLM(y, sm.add_constant(X), sm.families.Binomial(), freq_weights=scale * counts)
    theirs = glm.fit(tol=1e-13 * scale)
    assert_allclose(model.summary()[["coef", "std_err"]].T, [theirs.params, theirs.bse], rtol=1e-6)
    assert model.log_likelihood_ == pytest.approx(theirs.llf, rel=1e-9)


@pytest.mark.parametrize("scale", [0.37, 1e-9, 1000.1])
def test_fractional_weights_get_statsmodels_sandwich_whatever_their_scale(scale):
    model = LogisticRegression().fit(X, y, scale * (counts + 1))
    glm = sm.GLM(y, sm.add_constant(X), sm.families.Binomial(), var_weights=counts + 1)
    with warnings.catch_warnings(action="ignore"):  # that it has not verified this combination
        theirs = glm.fit(tol=1e-13, cov_type="HC0")
    assert_allclose(model.summary()[["coef", "std_err"]].T, [theirs.params, theirs.bse], rtol=1e-6)
    assert model.log_likelihood_ == pytest.approx(scale * theirs.llf, rel=1e-9)


def test_survey_weights_do_not_make_noise_significant():
    rng = np.random.default_rng(0)
    draws = ((rng.normal(size=300), rng.random(300) < 0.4) for _ in range(100))
    fits = [LogisticRegression().fit(*draw, rng.uniform(500, 1500, 300)) for draw in draws]
    assert sum(fit.summary().loc["x1", "p_value"] < 0.05 for fit in fits) <= 10


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("l2", [0, 0.05])
def test_weights_equal_repeated_rows(solver, l2):
    rows = np.repeat(np.arange(len(y)), counts)
    weighted = LogisticRegression(solver, l2).fit(X, y, pd.Series(counts, y.index))
    repeated = LogisticRegression(solver, l2).fit(X.iloc[rows], y.iloc[rows])
    assert_same_fit(weighted, repeated)
    assert weighted.score(X, y, counts) == pytest.approx(repeated.score(X.iloc[rows], y.iloc[rows]))


def test_weights_on_a_large_table():
    rng = np.random.default_rng(1)
    table = rng.normal(size=(LARGE, 2))
    labels = rng.random(LARGE) < sigmoid(table[:, 0])
    times = 1 + 2 * labels
    weighted = LogisticRegression().fit(table, labels, times)
    repeated = LogisticRegression("newton").fit(table.repeat(times, axis=0), labels.repeat(times))
    assert_allclose(
        weighted.summary()[["coef", "std_err"]], repeated.summary()[["coef", "std_err"]], rtol=1e-5
    )
    assert weighted.n_passes_ <= 5


def test_a_row_of_weight_zero_brings_no_level_class_or_gap():
    table = pd.DataFrame({"x": [1, 2, 3, 4, 5, 6, np.nan, 7], "g": list("bcbccbaa")})
    labels = ["no", "yes", "yes", "no", "yes", "no", "maybe", None]
    model = LogisticRegression().fit(table, labels, [1] * 6 + [0, 0])
    assert_same_fit(model, LogisticRegression().fit(table[:6], labels[:6]))
    assert model.classes_.tolist() == ["no", "yes"]
    with pytest.raises(ValueError, match="exactly two values, but holds 1"):
        model.fit(table["x"][:4], labels[:4], [1, 0, 0, 1])


def test_a_row_of_weight_zero_does_not_hide_separation():
    x, labels = np.arange(7.0), [0, 0, 0, 1, 1, 1, 0]
    with pytest.warns(CourseWarning, match="separation by 'x1': 6 of 6 rows"):
        LogisticRegression().fit(x, labels, [1] * 6 + [0])
    assert LogisticRegression().fit(x, labels, [1] * 6 + [1e-9]).converged_


@pytest.mark.parametrize("many", [1e3, 1e9, 1e14])
def test_a_table_of_counts_has_the_cross_ratio(many):
    cells = np.array([many, 3, 50, 7])
    row = LogisticRegression().fit([0, 0, 1, 1], [0, 1, 0, 1], cells).summary().loc["x1"]
    assert row["odds_ratio"] == pytest.approx(many * 7 / 150)
    assert row["std_err"] == pytest.approx(np.sqrt(np.sum(1 / cells)))


def test_a_counted_level_is_not_taken_for_an_identifier():
    table = pd.DataFrame({"g": list("aabbcdef")})
    model = LogisticRegression(l2=0.1).fit(table, [0, 1] * 4, [20] * 8)
    assert len(model.terms_) == 5


@pytest.mark.parametrize(
    "weights, message",
    [
        (np.r_[-1, -2, counts[2:]], "2 negative"),
        (np.r_[np.nan, np.inf, counts[2:]], "2 missing or infinite"),
        (pd.Series([None, *counts[1:]], y.index, "Int64"), "1 missing"),
        (0 * counts, "zero for every row"),
        (counts[1:], "1043, one per row"),
        (pd.Series(counts, y.index)[::-1], "different orders"),
        (pd.Series(counts), "different indexes"),
        (["many"] * len(y), "only real numbers"),
    ],
)
def test_bad_weights_are_named(weights, message):
    with pytest.raises(ValueError, match=f"sample_weight.*{message}"):
        LogisticRegression().fit(X, y, weights)
