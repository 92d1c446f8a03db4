"""Tables on which logistic regression is often wrong in silence, with every solver."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from course_utils import (
    CourseWarning,
    LogisticRegression,
    load_penguins,
    load_titanic,
    print_warnings,
    sigmoid,
)
from course_utils.fitting import SOLVERS

x, y = np.arange(1.0, 9), np.array([0, 0, 1, 0, 1, 0, 1, 1])
INTERCEPT, SLOPE, LOG_LIKELIHOOD = -2.6733796, 0.59408436, -4.2247905
other = np.array([3.0, 1, 1, 4, 5, 2, 2, 6])


@pytest.fixture(params=SOLVERS)
def model(request):
    return LogisticRegression(request.param)


@pytest.mark.parametrize(
    "unit, offset",
    [(1, 0), (1000, 0), (86_400, 1.7e9), (1, 1e12), (1e-12, 0), (1e100, 0), (1e-100, 0), (-3, 7)],
)
def test_units_and_offsets_make_no_difference(model, unit, offset):
    model.fit((offset + unit * x)[:, None], y)
    expected = [INTERCEPT - SLOPE * offset / unit, SLOPE / unit, LOG_LIKELIHOOD]
    assert_allclose([model.intercept_, *model.coef_, model.log_likelihood_], expected, rtol=1e-7)
    plain = LogisticRegression().fit(x, y).summary()
    assert model.summary()["p_value"].iloc[1] == pytest.approx(plain["p_value"].iloc[1])


@pytest.mark.parametrize("pair", [(1, 2), (-1, 1), ("no", "yes"), (False, True)])
def test_any_two_labels(model, pair):
    model.fit(x[:, None], [pair[label] for label in y])
    assert_allclose([model.intercept_, *model.coef_], [INTERCEPT, SLOPE], rtol=1e-7)
    assert model.predict([[0], [9]]).tolist() == model.classes_.tolist() == list(pair)


def test_labels_in_a_column(model):
    assert model.fit(x, y[:, None]).log_likelihood_ == pytest.approx(LOG_LIKELIHOOD)


@pytest.mark.parametrize(
    "X, labels, message",
    [
        ({"x": x}, np.ones(8, int), "holds 1: 1"),
        ({"x": x}, [0, 1, 2, 0, 1, 2, 0, 1], "holds 3: 0, 1, 2"),
        ({"x": x}, ["Yes", "yes"] * 4, "spelt two ways"),
        ({"x": x}, ["a", "b", "a", np.nan] * 2, "y has 2 missing"),
        ({"x": [*x, np.nan]}, [*y, 1], "'x' has 1 missing.*Drop"),
        ({"x": [*x, np.inf, -np.inf]}, [*y, 1, 0], "'x' has 2 missing or infinite"),
        ({"g": ["a", "b", None, "a"] * 2}, y, "'g' has 2 missing"),
        ({"x": [*map(str, x[:7]), "unknown"]}, y, "'x' holds numbers.*'unknown'"),
        ({"g": ["Yes", "yes", "no", "no"] * 2}, y, "'g' spells one level two ways"),
        ({"day": pd.date_range("2020", periods=8)}, y, "'day' holds datetime"),
        ({"id": list("abcdefgh")}, y, "'id' has 8 levels.*identifier"),
        ({"id": [f"row{i}" for i in range(20_000)]}, [0, 1] * 10_000, "'id' has 20,000 levels"),
    ],
)
def test_bad_tables_are_named(model, X, labels, message):
    with pytest.raises(ValueError, match=message):
        model.fit(pd.DataFrame(X), labels)


penguins = load_penguins().dropna()
SEPARATED = {
    "complete": ({"x": x[:6]}, [0, 0, 0, 1, 1, 1], "'x'"),
    "quasi": ({"flag": [0, 0, 0, 0, 0, 1, 1, 1]}, [0, 1, 0, 0, 1, 1, 1, 1], "'flag'"),
    "beside noise": ({"a": other, "flag": x > 6}, y, "'flag'"),
    "baseline level": ({"g": list("aabbbccc")}, [1, 1, 0, 1, 0, 1, 0, 1], r"'g\[b\]', 'g\[c\]'"),
    "two together": (
        penguins[["year", "bill_depth_mm", "body_mass_g"]],
        penguins["species"] == "Gentoo",
        "'bill_depth_mm', 'body_mass_g'",
    ),
}


@pytest.mark.parametrize("kind", SEPARATED)
def test_separation_is_named_and_a_penalty_cures_it(model, kind):
    X, labels, names = SEPARATED[kind]
    with pytest.warns(CourseWarning, match=f"separation by {names}:.*l2"):
        model.fit(pd.DataFrame(X), labels)
    with pytest.warns(CourseWarning, match="do not hold"):
        assert model.summary().loc[model.separating_terms_].isna().all(axis=None)
    assert model.set_params(l2=0.01).fit(pd.DataFrame(X), labels).converged_


@pytest.mark.parametrize("unit", [1, 1e3, 1e6])
def test_a_penalty_cures_separation_in_large_units(model, unit):
    model.set_params(l2=0.001).fit(unit * x[:4], [0, 0, 1, 1])
    margins = model.coef_[0] * unit * np.array([0.5, 1.5])  # the boundary is midway
    pull = unit * np.mean([0.5, 1.5] * sigmoid(-margins))
    assert model.converged_ and pull == pytest.approx(0.001 * model.coef_[0], rel=1e-6, abs=0)


def test_strong_but_finite_effects_raise_no_alarm(model):
    steps = np.arange(2000.0)
    labels = steps >= 1000
    labels[[999, 1000]] = True, False  # the only overlap
    assert model.fit(steps, labels).converged_ and model.coef_[0] == pytest.approx(1.3101, abs=1e-3)
    flag = np.repeat([0, 1], 1000)
    model.fit(flag, np.r_[1, flag[1:-1], 0])
    assert model.coef_[0] == pytest.approx(2 * np.log(999))


def test_one_extreme_row_on_the_right_side_changes_nothing(model):
    assert model.fit([*x, 1e6], [*y, 1]).coef_[0] == pytest.approx(SLOPE)


@pytest.mark.parametrize("extra", [x + other, np.full(8, 0.1), 1e9 * x + 5, ["same"] * 8])
def test_a_redundant_column_is_named_and_left_out(model, extra):
    table = pd.DataFrame({"a": x, "b": other, "extra": extra})
    without = LogisticRegression().fit(table[["a", "b"]], y)
    with pytest.warns(CourseWarning, match="Redundant column.*'extra"):
        model.fit(table, y)
    assert_allclose(model.predict_proba(table), without.predict_proba(table), atol=1e-8)
    assert_allclose(model.summary()[:3], without.summary(), rtol=1e-6)
    left_out = model.summary().iloc[3]
    assert left_out.dropna().to_dict() == {"coef": 0} and model.redundant_terms_ == [left_out.name]


def test_powers_of_a_year_are_not_redundant(model):
    rng = np.random.default_rng(0)
    t = rng.uniform(-1, 1, 500)
    labels = rng.random(500) < sigmoid(t - 2 * t**2)
    model.fit(np.column_stack([2000 + 20 * t, (2000 + 20 * t) ** 2]), labels)
    centred = LogisticRegression().fit(np.column_stack([t, t**2]), labels)
    assert model.log_likelihood_ == pytest.approx(centred.log_likelihood_, abs=1e-7)


def test_columns_are_matched_by_name_and_new_levels_refused(model):
    table = pd.DataFrame({"x": x, "g": list("abbaabba")})
    model.fit(table, y)
    assert_allclose(model.predict_proba(table[["g", "x"]]), model.predict_proba(table))
    with pytest.raises(ValueError, match="'g' holds 'c'"):
        model.predict(table.assign(g="c"))


def test_the_cube_of_a_year_brings_advice_that_works():
    rng = np.random.default_rng(0)
    year = rng.integers(2015, 2025, 500).astype(float)
    labels = rng.random(500) < sigmoid((year - 2020) ** 3 / 50)
    with pytest.warns(CourseWarning, match="'x3'.*centre those columns"):
        LogisticRegression().fit(year[:, None] ** [1, 2, 3], labels)
    centred = LogisticRegression().fit((year - year.mean())[:, None] ** [1, 2, 3], labels)
    assert centred.coef_[2] == pytest.approx(1 / 50, abs=0.01)
    for plain in ([year, np.ones(500)], [year - 2000, year]):
        with pytest.warns(CourseWarning, match="coefficient 0. Drop them from X.$"):
            LogisticRegression().fit(np.column_stack(plain), labels)


def normal_table():
    rng = np.random.default_rng(0)
    table = rng.normal(size=(500, 3))
    return table, rng.random(500) < sigmoid(table @ [1, -1, 0.5])


@pytest.mark.parametrize("columns", [[0], [2], [0, 2]])
@pytest.mark.parametrize("wild", [1e6, 1e9, -1e11, 1e14, 1e20])
def test_a_wild_cell_on_a_well_predicted_row_changes_nothing(model, wild, columns):
    table, labels = normal_table()
    table[0, columns], labels[0] = wild, wild > 0
    without = LogisticRegression().fit(table[1:], labels[1:])
    assert_allclose(model.fit(table, labels).summary(), without.summary(), rtol=1e-4)
    assert model.log_likelihood_ == pytest.approx(without.log_likelihood_)


def test_a_wild_cell_under_a_penalty(model):
    table, labels = normal_table()
    table[0, 0], labels[0] = 1e12, True
    without = LogisticRegression(l2=0.01 * 500 / 499).fit(table[1:], labels[1:])
    assert_allclose(model.set_params(l2=0.01).fit(table, labels).coef_, without.coef_, rtol=1e-6)


def test_a_cell_too_wild_to_fit_is_named():
    table, labels = normal_table()
    table[7, 1], labels[7] = -1e200, True
    with pytest.warns(CourseWarning, match=r"not converge.*column 'x2', row 7: -1e\+200"):
        model = LogisticRegression().fit(table, labels, np.arange(500) > 1)
    with pytest.warns(CourseWarning, match="no minimum found"):
        assert model.summary()["std_err"].isna().all() and not model.converged_


def test_a_sentinel_on_a_badly_predicted_row(model):
    titanic = load_titanic()
    table = titanic[["pclass", "female", "age", "fare"]].copy()
    table.iloc[2, 3] = 99999999
    with pytest.warns(CourseWarning, match="column 'fare', row 2: 99999999"):
        female = model.fit(table, titanic["survived"]).summary().loc["female"]
    assert model.log_likelihood_ == pytest.approx(-487.67955, abs=1e-5)
    assert_allclose(female[["coef", "std_err"]], [2.513459, 0.167326], atol=1e-6)


def test_a_placeholder_that_decides_the_slope_is_named(model):
    rng = np.random.default_rng(0)
    values = rng.normal(size=300)
    labels = rng.random(300) < sigmoid(1.5 * values)
    values[17], labels[17] = 999, False
    with pytest.warns(CourseWarning, match="column 'x1', row 17: 999 is far beyond"):
        model.fit(values, labels)
    assert (sigmoid(model.decision_function(values)) - labels) @ values == pytest.approx(
        0, abs=1e-4
    )


def test_warnings_are_printed_even_if_the_block_raises(capsys):
    with pytest.raises(ValueError, match="threshold"), print_warnings():
        LogisticRegression().fit(x, x > 4).predict(x, threshold=50)
    assert capsys.readouterr().out.startswith("Caution: The labels show separation")
