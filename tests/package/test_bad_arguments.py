"""An argument of the wrong kind raises a ValueError that names it."""

import pydoc
from fractions import Fraction

import numpy as np
import pytest

import course_utils
from course_utils import LogisticRegression, bfgs, load_coffee_shop
from course_utils.fitting.blocks import row_blocks

LABELS = [0, 0, 1, 0, 1, 0, 1, 1]
BOWL = {"f": lambda x: x @ x, "grad": lambda x: 2 * x}
FOLDS = {"y": LABELS, "n_folds": 2, "seed": 0}
CALLS = [
    (load_coffee_shop, {"n": 5, "seed": 1}),
    (course_utils.load_titanic, {"raw": np.True_}),
    (course_utils.calibration_table, {"y": LABELS, "p": LABELS, "bins": 2}),
    (course_utils.stratified_folds, FOLDS),
    (
        course_utils.cross_val_probabilities,
        {"model": LogisticRegression(l2=1), "X": range(8), **FOLDS},
    ),
    (course_utils.newton, {**BOWL, "hess": lambda x: [[2]], "x0": [1]}),
    (course_utils.lbfgs, {**BOWL, "x0": [1], "memory": 2}),
    (row_blocks, {"n": 5, "size": 2}),
]


@pytest.mark.parametrize("bad", [2.5, -1, np.nan, "a", {"a": 1}, 1j], ids=repr)
@pytest.mark.parametrize("function, good", CALLS, ids=[each.__name__ for each, _ in CALLS])
def test_each_argument_is_checked(function, good, bad):
    function(**good)
    for name in good:
        with pytest.raises(ValueError, match=rf"^{name} "):
            function(**good | {name: bad})


@pytest.mark.parametrize("name", ["c1", "c2", "first_trial", "known"])
@pytest.mark.parametrize("bad", ["a", -1, (1, 2), np.ones(3)], ids=repr)
def test_the_line_searchs_options_are_checked(name, bad):
    with pytest.raises(ValueError, match=name):
        course_utils.wolfe_line_search(**BOWL, x=[1], direction=[-1], **{name: bad})


@pytest.mark.parametrize("name", BOWL)
@pytest.mark.parametrize("returned", [{}, ["a"], [None], print], ids=repr)
def test_a_function_must_return_numbers(name, returned):
    with pytest.raises(ValueError, match=f"^{name} must return"):
        bfgs(**BOWL | {name: lambda x: returned}, x0=[1])


def test_a_model_needs_its_brackets_and_labels_are_of_one_kind():
    with pytest.raises(ValueError, match="with the brackets"):
        course_utils.cross_val_probabilities(LogisticRegression, range(8), LABELS, 2)
    with pytest.raises(ValueError, match="mixes text and numbers"):
        course_utils.stratified_folds(np.array([1, "a"] * 4, dtype=object), 2)


def test_other_forms_of_a_right_argument_are_taken():
    shop = load_coffee_shop(100, seed=3)
    assert shop.equals(load_coffee_shop(1e2, seed=np.random.default_rng(3)))
    assert not shop.equals(load_coffee_shop(100, seed=None))
    assert bfgs(lambda x: Fraction(x @ x), lambda x: [Fraction(2 * x[0])], [1]).success


@pytest.mark.parametrize(
    "call, name",
    [
        (lambda table: course_utils.read_table(table), "path"),
        (lambda table: course_utils.write_table("out.csv", table), "path"),
        (lambda table: course_utils.show_progress(3), "folder"),
        (lambda table: course_utils.practice(3, seed=2.5), "seed"),
        (lambda table: course_utils.review(3, seed="a"), "seed"),
        (lambda table: course_utils.Report(table, "tipped", ["order_total"], prepare=3), "prepare"),
    ],
)
def test_files_seeds_and_recipes_are_checked(call, name):
    with pytest.raises(ValueError, match=f"^{name} must"):
        call(load_coffee_shop())


@pytest.mark.parametrize("name", ["bfgs", "newton", "wolfe_line_search", "log_loss", "roc_curve"])
def test_help_opens_with_a_signature_that_can_be_read(name):
    assert "numpy._typing" not in pydoc.render_doc(getattr(course_utils, name))
