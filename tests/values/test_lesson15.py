from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer

from course_utils import exercise, gradient, hessian, lbfgs, log_loss
from course_utils.exercises.lesson15 import merge
from course_utils.optimize.lbfgs import two_loop


@pytest.fixture(scope="module")
def lesson(replayed):
    return SimpleNamespace(**replayed("15").namespace)


def test_a_pass_in_ragged_blocks_equals_the_plain_formulas(lesson):
    given = lesson.true_w, lesson.X_small, lesson.y_small
    for ours, formula in zip(
        lesson.one_pass(*given, curvature=True), (log_loss, gradient, hessian)
    ):
        assert_allclose(ours, formula(*given), atol=1e-13)


def test_the_two_loops_equal_the_matrix_exactly(lesson):
    for product in (lesson.times_M, two_loop):
        assert list(product(lesson.g, lesson.pairs, lesson.gamma)) == list(lesson.M @ lesson.g)


def test_lbfgs_visits_the_points_that_the_package_does(lesson):
    given = lesson.X_small, lesson.y_small, lesson.zero
    assert_allclose(lesson.visited(lesson.lbfgs, *given), lesson.visited(lbfgs, *given), atol=1e-9)


def test_every_start_reaches_the_optimum_of_the_million_rows(lesson):
    assert lesson.X.shape == (1_000_000, 10)
    assert np.linalg.norm(gradient(lesson.weights, lesson.X, lesson.y)) < 1e-10
    assert_allclose(lesson.weights, lesson.optimum, atol=1e-6)
    for points in [lesson.lazy, *lesson.warm]:
        assert_allclose(points[-1], lesson.optimum, atol=5e-5)


@pytest.mark.parametrize(("rate", "b"), [(0.4, 100), (0.4, 400)])
def test_the_noise_floor_holds_for_other_seeds_and_settings(lesson, rate, b):
    batches = lesson.drawn(lesson.y_small, b // 6, b, seed=b)
    path = lesson.sgd(lesson.X_small, lesson.y_small, batches, lambda k: rate)
    floor = np.sqrt(np.mean(lesson.error(path[1000:]) ** 2))
    assert floor == pytest.approx(np.sqrt(rate / (2 * b)), rel=0.2)


def test_fresh_draws_end_on_the_floor_and_shuffling_falls_as_one_over_k(lesson):
    drawn, shuffled = lesson.long_runs.values()
    assert np.mean(drawn[100:] / lesson.floor[100:]) == pytest.approx(1, abs=0.2)
    power = np.polyfit(np.log(lesson.passes[30:]), np.log(shuffled[30:]), 1)[0]
    assert power == pytest.approx(-1, abs=0.15)


def test_the_transient_fades_about_as_one_over_k(lesson):
    flattest = np.linalg.eigvalsh(hessian(lesson.w_hat, lesson.X_small, lesson.y_small))[0]
    left = np.prod(1 - flattest * lesson.decay(np.arange(3000, 30_000)))
    assert left == pytest.approx(0.1, rel=0.25)


def test_shuffling_halves_a_low_floor_under_another_seed(lesson):
    batches = lesson.shuffled(lesson.y_small, 100, seed=7)
    assert sorted(batches[100:200].ravel()) == list(range(20_000))
    errors = lesson.error(lesson.sgd(lesson.X_small, lesson.y_small, batches, lambda k: 0.05))
    assert np.sqrt(np.mean(errors[7500:] ** 2) / (0.05 / 400)) == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("seed", [1, 2])
def test_one_averaged_pass_is_within_a_standard_error_under_other_seeds(lesson, seed):
    assert lesson.million_se == pytest.approx(
        np.sqrt(lesson.model.covariance_.diagonal().mean()), rel=0.01
    )
    path = lesson.sgd(lesson.X, lesson.y, lesson.shuffled(lesson.y, 1, seed=seed), lambda k: 0.8)
    assert lesson.error(path[500:].mean(axis=0), lesson.optimum) < lesson.million_se


def test_momentum_keeps_the_floor_of_its_rate(lesson):
    batches = lesson.drawn(lesson.y_small, 30, seed=5)
    errors = lesson.error(lesson.momentum(lesson.X_small, lesson.y_small, batches, 0.8, 0.8))
    assert np.sqrt(np.mean(errors[1000:] ** 2)) == pytest.approx(np.sqrt(0.8 / 400), rel=0.15)


def test_adam_equals_scikit_learns(lesson):
    X, y, batches = lesson.X_small, lesson.y_small, lesson.batches[:50]
    w = [np.zeros(10)]
    referee = AdamOptimizer(w, learning_rate_init=0.03, epsilon=1e-12)
    for rows in batches:
        referee.update_params(w, [gradient(w[0], X[rows], y[rows])])
    assert_allclose(lesson.adam(X, y, batches, 0.03)[-1], w[0], atol=1e-5)


def test_the_worked_answers():
    pair = np.array([1.0, 1.0]), np.array([1.0, 3.0])
    assert two_loop(np.array([4.0, 4.0]), [pair], 0.5)[0] == exercise("15.4").answer
    a, b = np.array([1.0, 2.0, 6.0]), np.array([-3.0, 9.0])
    both = np.append(a, b)
    assert_allclose(merge(3, a.mean(), a.var(), 2, b.mean(), b.var()), (both.mean(), both.var()))
