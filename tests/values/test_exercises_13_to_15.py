"""The exercises and practice of lessons 13 to 15, tried as learners answer them."""

import math
import re

import numpy as np
import pytest
from scipy import special
from scipy.optimize import brentq
from scipy.special import expit
from scipy.stats import norm

from course_utils import exercise, gradient, hessian
from course_utils.exercises import draw, lesson_practice


def reweighted(sampled, old, new, spread=lambda tau: tau):
    ratio = norm.pdf(sampled, scale=spread(new)) / norm.pdf(sampled, scale=spread(old))
    return np.average(sampled, weights=ratio)


def shares(Z, shift):
    return np.exp(Z - shift) / np.exp(Z - shift).sum(axis=1)[:, None]


def row_by_row(V, W, X, Y):
    total = 0
    for x, y in zip(X, Y):
        a = expit(x @ V)
        total = total + np.outer(x, W @ (special.softmax(a @ W) - y) * a * (1 - a))
    return total / len(X)


def block_means(w, X, y, size):
    return [gradient(w, X[i : i + size], y[i : i + size]) for i in range(0, len(y), size)]


def block_lengths(y, size):
    return [len(y[i : i + size]) for i in range(0, len(y), size)]


def never_moves_on(w, X, y, size):
    start, total = 0, 0
    while start < len(y):
        total = total + X[start : start + size].T @ (expit(X @ w) - y)[start : start + size]
    return total / len(y)


def newton(w, X, y, rows, g_times=1, H_times=1):
    H = H_times * hessian(w, X[rows], y[rows])
    return w - np.linalg.inv(H) @ (g_times * gradient(w, X, y))


def merge_about_the_mean(n_a, mean_a, var_a, n_b, mean_b, var_b):
    means, counts = np.array([mean_a, mean_b]), [n_a, n_b]
    mean = np.average(means, weights=counts)
    return [mean, np.average((means - mean) ** 2 + [var_a, var_b], weights=counts)]


RIGHT = [
    ("13.1", 0.0476),
    ("13.2", lambda C, n: 1 / math.sqrt(n / (n * C))),
    ("13.3", lambda a, b: 1 if b >= a else math.exp(b - a)),
    ("13.3", lambda a, b: np.minimum(1.0, np.exp(b - a))),
    ("13.4", "A"),
    ("13.5", reweighted),
    ("14.1", 8.66),
    ("14.2", lambda w, X: X.T @ np.diag(np.exp(X @ w)) @ X / X.shape[0]),
    ("14.2", lambda w, X: np.mean([math.exp(x @ w) * np.outer(x, x) for x in X], axis=0)),
    ("14.4", lambda Z: shares(Z, np.amax(Z, 1).reshape(-1, 1))),
    ("14.4", lambda Z: [np.exp(z - max(z)) / sum(np.exp(z - max(z))) for z in Z]),
    ("14.5", row_by_row),
    ("15.1", 6 * (800 + 400**2) // 800),
    ("15.2", lambda w, X, y, b: np.average(block_means(w, X, y, b), 0, block_lengths(y, b))),
    ("15.4", 7 / 2),
    ("15.5", newton),
    ("15.6", merge_about_the_mean),
]

SLIPS = [
    ("13.1", 0.048, "within 10%"),
    ("13.1", 4.76, "percentage"),
    ("13.2", lambda C, n: (n * C) ** 0.5, "cancel"),
    ("13.3", lambda a, b: min(1, math.exp(b) / math.exp(a)), "Subtract"),
    ("13.3", lambda a, b: min(b - a, 0), "Exponentiate"),
    ("13.5", lambda s, old, new: reweighted(s, old, new, math.sqrt), "Square them"),
    ("14.1", 70 / 8, "within 10%"),
    ("14.1", 9.01, "1.08"),
    ("14.2", lambda w, X: hessian(w, X, np.zeros(len(X))), "logistic Hessian"),
    ("14.4", lambda Z: shares(Z, Z.max(axis=1)), "keepdims"),
    ("14.4", lambda Z: shares(Z, Z.min(axis=1)[:, None]), "largest logit"),
    ("14.5", lambda V, W, X, Y: -row_by_row(V, W, X, Y), "sign"),
    ("15.1", 1200, "gradient too"),
    ("15.2", lambda w, X, y, b: sum(block_means(w, X, y, b)), "number of blocks"),
    ("15.4", 3.48, "within 10%"),
    ("15.5", lambda w, X, y, rows: newton(w, X, y, rows, -1), "uphill"),
    ("15.5", lambda w, X, y, rows: newton(w, X, y, rows, len(y), len(rows)), "its own rows"),
    ("15.6", lambda *blocks: merge_about_the_mean(*blocks)[::-1], "mean first"),
]


@pytest.mark.parametrize(("id", "answer"), RIGHT)
def test_a_right_answer_in_another_style_passes(id, answer):
    assert exercise(id).grade(answer) == ("correct", "")


@pytest.mark.parametrize(("id", "answer", "advice"), SLIPS)
def test_a_likely_slip_is_named(id, answer, advice):
    status, detail = exercise(id).grade(answer)
    assert status == "not yet" and advice in detail


def test_a_loop_that_never_moves_on_is_stopped(monkeypatch):
    monkeypatch.setattr("course_engine.checking.patience.SECONDS", 0.2)
    status, detail = exercise("15.2").grade(never_moves_on)
    assert status == "not yet" and "never finished" in detail and "size = 2" in detail


def test_softmax_may_not_be_borrowed():
    def class_probabilities(Z):
        return special.softmax(Z, axis=1)

    assert "another function" in exercise("14.4").grade(class_probabilities)[1]


def slope(f, h=1e-5):
    return (f(h) - f(-h)) / (2 * h)


def flagged(share, caught, false_alarms):
    return expit(special.logit(share / 100) + math.log(caught / false_alarms))


def prior_width(n, _, l2):
    return brentq(lambda t: norm.logpdf(0, 0, t) - norm.logpdf(1, 0, t) - n * l2 / 2, 0.01, 100)


def move(start, here, end, there, tau):
    return min(1, math.exp(there - here) * norm.pdf(end, 0, tau) / norm.pdf(start, 0, tau))


def softmax_entry(a, b, c, x, own):
    nudge = x * np.eye(3)[own]
    return slope(lambda h: -special.log_softmax(h * nudge + [a, b, c])[own])


def hidden_entry(x, a, weight, p, y):
    def loss(h):
        z = special.logit(p) + weight * (expit(special.logit(a) + h * x) - a)
        return np.logaddexp(0, z) - y * z

    return slope(loss)


def heavy_ball(_one, _two, w, _zero, beta, rate):
    before = w
    for _ in range(2):
        before, w = w, w - rate * (1 - beta) * w + beta * (w - before)
    return w


# Each takes the numbers of the prompt, in the order in which a learner reads them.
SOLVERS = {
    "probability_after_a_flag": flagged,
    "prior_behind_a_penalty": prior_width,
    "chance_of_a_metropolis_move": move,
    "mean_count_on_a_warmer_day": lambda w, mean, rise: math.exp(math.log(mean) + w * rise),
    "softmax_gradient_entry": softmax_entry,
    "error_through_a_hidden_neuron": hidden_entry,
    "passes_for_the_price_of_newton": lambda _, m, passes: passes * (2 * m + m * m) / (2 * m),
    "batch_size_for_a_lower_floor": lambda b, rate, new_rate, lower: brentq(
        lambda new_b: math.sqrt(rate / b) / math.sqrt(new_rate / new_b) - lower, 1, 1e5
    ),
    "two_steps_with_momentum": heavy_ball,
}


@pytest.mark.parametrize("id", [id for lesson in (13, 14, 15) for id in lesson_practice(lesson)])
def test_practice_can_be_solved_from_its_prompt_alone(id):
    for seed in range(20):
        problem = draw(id, np.random.default_rng(seed))
        text = re.sub(r"\^\d", "", problem.prompt)
        numbers = [float(each) for each in re.findall(r"-?\d+(?:\.\d+)?", text)]
        numbers += ["ABC".index(name) for name in re.findall(r"belongs to class (\w)", text)]
        solved = SOLVERS[id.partition(".")[2]](*numbers)
        assert problem.answer == pytest.approx(solved, rel=1e-5, abs=1e-9), problem.prompt
