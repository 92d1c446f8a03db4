"""Lesson 12's hand-built code agrees with the referees, and its claims hold under other seeds."""

from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn import linear_model

from course_utils import CourseWarning, LogisticRegression
from course_utils.exercises.lesson12 import EXERCISES, decay_step, shared_weights


@pytest.fixture(scope="module")
def lesson(replayed):
    return SimpleNamespace(**replayed("12").namespace)


@pytest.mark.parametrize("l2", [1e-4, 0.01, 1.0])
def test_the_penalised_fit_equals_the_package_and_scikit_learn(lesson, l2):
    for X, y in [(lesson.X, lesson.y), (lesson.X_sex, lesson.is_male)]:
        C = 1 / (len(y) * l2)
        theirs = linear_model.LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12)
        for model in (LogisticRegression(l2=l2), theirs):
            model.fit(X[:, 1:], y)
            weights = np.append(model.intercept_, model.coef_)
            assert_allclose(lesson.fit_penalised(X, y, l2), weights, atol=1e-6)


def test_an_infinite_c_switches_the_penalty_off(lesson):
    X, y = lesson.X_sex[:, 1:], lesson.is_male
    theirs = linear_model.LogisticRegression(C=np.inf, tol=1e-10).fit(X, y)
    assert_allclose(theirs.coef_[0], LogisticRegression().fit(X, y).coef_, atol=1e-4)


def test_the_lesson_and_the_package_agree_on_what_is_separated(lesson):
    X, y = lesson.X, lesson.y
    assert (len(y), y.sum()) == (342, 123)
    for design in (X, lesson.X_dream):
        assert lesson.separated(design, y)
        with pytest.warns(CourseWarning, match="separation"):
            assert not LogisticRegression().fit(design[:, 1:], y).converged_
    for design, labels in [(X, lesson.one_wrong), (X[:, :2], y), (X[:, [0, 2]], y)]:
        assert not lesson.separated(design, labels)
        assert LogisticRegression().fit(design[:, 1:], labels).converged_


def test_the_likelihood_ratio_for_dream_island_equals_scipys(lesson):
    counts = stats.contingency.crosstab(lesson.on_dream, lesson.y).count
    theirs = stats.chi2_contingency(counts, correction=False, lambda_="log-likelihood").statistic
    assert 2 * len(lesson.y) * (lesson.without - lesson.fit.fun) == pytest.approx(theirs, abs=1e-4)


def test_a_merely_large_scale_does_not_pass():
    assert EXERCISES[1].grade(lambda d, X, y, target: 1e9).status == "not yet"


@pytest.mark.parametrize("seed", range(100, 106))
def test_a_moderate_penalty_wins_under_other_shuffles(lesson, seed):
    data = lesson.measured, lesson.is_male
    losses = [lesson.held_out_loss(*data, l2, seed) for l2 in lesson.strengths]
    assert 0.009 < lesson.strengths[np.argmin(losses)] < 0.11


@pytest.mark.parametrize("seed", range(3))
def test_the_weakest_penalty_wins_on_the_gentoos(lesson, seed):
    losses = [lesson.held_out_loss(lesson.raw, lesson.y, l2, seed) for l2 in lesson.strengths]
    assert np.argmin(losses) == 0


def test_the_exercises_describe_the_real_minimum(lesson):
    w = lesson.fit_penalised(lesson.X, lesson.y, 0.01)
    assert_allclose(decay_step(w, lesson.X, lesson.y, 0.01, 1.0), w, atol=1e-9)
    a = np.array([0.5, -1.0, 3.0])
    copies = np.column_stack([lesson.X[:, 0], np.outer(lesson.X[:, 1], a)])
    w = lesson.fit_penalised(copies, lesson.y, 0.1)[1:]
    assert_allclose(w, shared_weights(a, a @ w), atol=1e-8)


def test_dropping_the_separating_column_changes_the_odds_ratio(replayed):
    bills = replayed("12").namespace["bills"]
    ratios = np.exp([row[["coef", "ci_low", "ci_high"]] for row in bills.values()])
    assert ratios.round(2).tolist() == [[3.05, 2.13, 4.37], [1.26, 1.19, 1.34]]
