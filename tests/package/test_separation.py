"""Separation: which columns are blamed, and which estimates survive it."""

from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from course_utils import CourseWarning, LogisticRegression, load_penguins, sigmoid
from course_utils.fitting import SOLVERS


def separated_fit(X, y, solver="auto", **options):
    with pytest.warns(CourseWarning) as caught:
        model = LogisticRegression(solver).fit(X, y, **options)
        summary = model.summary()
    assert not model.converged_
    return model, summary, [str(warning.message) for warning in caught]


def noisy_table(seed, n=1000, columns=35):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(n, columns))).add_prefix("noise")
    return rng, table, pd.Series(rng.random(n) < 0.4)


@pytest.mark.parametrize("solver", SOLVERS)
def test_bill_length_keeps_its_estimate_beside_dream_island(solver):
    birds = load_penguins().dropna()
    X = birds[["bill_length_mm"]].assign(dream=birds["island"] == "Dream")
    y = birds["species"] == "Gentoo"
    model, summary, (at_fit, at_summary) = separated_fit(X, y, solver)
    assert model.separating_terms_ == ["dream"] and summary.loc["dream"].isna().all()
    ratios = np.exp(summary.loc["bill_length_mm", ["coef", "ci_low", "ci_high"]])
    assert ratios.round(2).tolist() == [3.05, 2.13, 4.37]
    elsewhere = sm.Logit(y[~X["dream"]], sm.add_constant(X[~X["dream"]].iloc[:, 0])).fit(disp=0)
    assert_allclose(model.covariance_[:2, :2], elsewhere.cov_params(), rtol=1e-6)
    assert_allclose([model.intercept_, model.coef_[0]], elsewhere.params, rtol=1e-5)
    assert np.isnan([model.covariance_[2], model.covariance_[:, 2]]).all()
    assert model.log_likelihood_ == pytest.approx(elsewhere.llf)
    assert model.predict_proba(X[X["dream"]])[:, 1].max() < 1e-6
    assert "123 of 333 rows" in at_fit and "summary()" in at_fit and "l2" in at_fit
    assert "drop" not in at_fit.lower() and "for 'dream'," in at_summary


def test_complete_separation_leaves_no_estimate():
    _, table, _ = noisy_table(0, 200, 2)
    model, summary, (at_fit, _) = separated_fit(table, table["noise1"] > 0.3)
    assert model.separating_terms_ == ["noise1"] and summary.isna().all(axis=None)
    assert "summary()" not in at_fit


def test_a_pure_baseline_takes_the_intercept_and_its_sibling_levels():
    rng, table, y = noisy_table(1, 300, 1)
    table["g"], counts = rng.choice(list("abc"), 300), rng.integers(1, 4, 300)
    y[table["g"] == "a"] = True
    model, summary, _ = separated_fit(table, y, sample_weight=counts)
    assert model.separating_terms_ == ["g[b]", "g[c]"]
    rest = table["g"] != "a"
    limit = LogisticRegression().fit(table[rest], y[rest], counts[rest]).summary()
    pd.testing.assert_frame_equal(summary.dropna(how="all"), limit.loc[["noise0"]])


@pytest.mark.parametrize("seed", range(6))
def test_noise_is_not_blamed_for_a_pure_cell(seed):
    rng, table, y = noisy_table(seed)
    table["boss"], table["sales"] = rng.random((2, 1000)) < [[0.1], [0.3]]
    table["sales boss"] = table["boss"] & table["sales"]
    y[table["boss"] & ~table["sales"]] = False
    model, summary, _ = separated_fit(table, y)
    assert model.separating_terms_ == ["boss", "sales boss"]
    assert list(summary.index[summary["std_err"].isna()]) == ["boss", "sales boss"]


@pytest.mark.parametrize("seed", range(3))
def test_noise_is_not_blamed_for_complete_separation(seed):
    _, table, _ = noisy_table(seed)
    y = table["noise3"] + table["noise20"] - table["noise30"] > 0.2
    assert separated_fit(table, y)[0].separating_terms_ == ["noise3", "noise20", "noise30"]


def test_noise_is_not_blamed_for_splitting_the_few_tied_rows():
    rng, table, y = noisy_table(0, 300)
    table["score"] = rng.integers(20, size=300)
    y = y.where(table["score"] == 10, table["score"] > 10)
    assert separated_fit(table, y)[0].separating_terms_ == ["score"]


def test_no_second_cause_is_sought_once_every_row_is_explained():
    _, table, _ = noisy_table(0, 20, 15)
    y = (table.index < 4) | (table.index == 19)
    table.loc[19] = table.loc[18]
    table["leak"] = np.where(table.index < 18, y, 0.5)
    assert separated_fit(table, y)[0].separating_terms_ == ["leak"]


def test_two_causes_and_a_redundant_column_are_each_named():
    rng, table, y = noisy_table(2, 400, 2)
    table.insert(1, "copy", 2 * table["noise0"])
    table["flag"], table["g"] = np.arange(400) < 5, rng.choice(list("abc"), 400)
    y[table["flag"] | (table["g"] == "a")] = True
    model, summary, _ = separated_fit(table, y)
    assert model.separating_terms_ == ["flag", "g[b]", "g[c]"]
    assert model.redundant_terms_ == ["copy"] and summary.loc["copy", "coef"] == 0
    assert list(summary.dropna().index) == ["noise0", "noise1"]


def test_rows_that_are_only_very_well_predicted_keep_their_estimate():
    rng, table, _ = noisy_table(3, 400, 1)
    table.loc[:1, "noise0"] = 4, -4
    y = rng.random(400) < sigmoid(3 * table["noise0"])
    table["pair"], table["flag"] = table.index < 2, table.index >= 395
    y[table["flag"]] = True
    model, summary, (at_fit, _) = separated_fit(table, y)
    assert model.separating_terms_ == ["flag"] and "5 of 400" in at_fit
    assert list(summary.dropna().index) == ["intercept", "noise0", "pair"]


@pytest.mark.parametrize("wild", [1e9, 1e14, 5.6e15, 1e23])
@pytest.mark.parametrize("pure", [0, 1], ids=["baseline", "level"])
def test_a_wild_cell_beside_separation_spoils_neither_estimates_nor_predictions(wild, pure):
    rng, table, _ = noisy_table(4, 500, 2)
    table["flag"] = (table.index > 490) == pure
    y = (rng.random(500) < sigmoid(table["noise0"])) | (table.index > 490)
    table.loc[0, "noise0"], y[0] = wild, True
    model, summary, _ = separated_fit(table, y)
    without, expected, _ = separated_fit(table[1:], y[1:])
    assert_allclose(summary, expected, rtol=1e-5)
    assert_allclose(model.predict_proba(table), without.predict_proba(table), atol=1e-5)


def test_a_wide_table_needs_no_wide_linear_programme(monkeypatch):
    from scipy import optimize

    monkeypatch.setattr(optimize, "linprog", linprog := Mock(wraps=optimize.linprog))
    _, table, y = noisy_table(0, 200, 120)
    assert len(separated_fit(table + 5, y)[0].separating_terms_) == 120
    assert max(len(call.args[0]) for call in linprog.call_args_list) < 40


@pytest.mark.parametrize("seed", range(40))
def test_small_tables_agree_with_one_plain_linear_programme(seed):
    from scipy.optimize import linprog

    rng = np.random.default_rng(seed)
    X, y = rng.integers(3, size=(12, 3)).astype(float), np.arange(12) < 4
    design = np.column_stack([np.ones(12), X])
    signed = design * np.where(y, 1, -1)[:, None]
    # Push as many margins as possible up to 1, with none below 0.
    bounds = [(None, None)] * 4 + [(0, 1)] * 12
    best = linprog([0] * 4 + [-1] * 12, np.hstack([-signed, np.eye(12)]), [0] * 12, bounds=bounds)
    perfect = best.x[4:] > 0.5
    if not perfect.any():
        assert LogisticRegression().fit(X, y).separating_terms_ == []
        return
    _, summary, (at_fit, _) = separated_fit(X * [1e-6, 1, 1e6], y)
    assert f" {perfect.sum()} of 12 rows" in at_fit
    estimable = np.isclose(np.diag(np.linalg.pinv(design[~perfect]) @ design[~perfect]), 1)
    assert summary["std_err"].notna().tolist() == estimable.tolist()
