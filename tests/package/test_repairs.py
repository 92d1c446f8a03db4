"""A cause is named only if it accounts for every case, or if undoing it makes the code pass."""

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from course_engine.checking.coding import Coding
from course_engine.checking.repairs.search import Result, find_repair


def spread(X):
    return np.sqrt(np.sum((X - X.mean(axis=0)) ** 2, axis=0) / len(X))


CASES = [(np.arange(8.0).reshape(4, 2) ** 2,), (np.sqrt(np.arange(15.0)).reshape(5, 3),)]
EXERCISE = Coding(id="0.1", answer=spread, cases=CASES, mistakes={}, clue="", explanation="")
RIGHT = """import numpy as np
seen = []
def spread(X):
    seen.append(1)
    total, i = np.zeros(X.shape[1]), 0
    while i < len(X):
        gap = X[i] - X.mean(axis=0)
        total += gap**2
        i += 1
    return np.sqrt(total / len(X))
"""


@pytest.fixture(scope="module")
def shell():
    return InteractiveShell(config=Config({"HistoryManager": {"enabled": False}}))


def told(shell, old, new):
    assert RIGHT.count(old) == 1
    shell.run_cell(RIGHT.replace(old, new), store_history=True).raise_error()
    status, detail = EXERCISE.grade(shell.user_ns["spread"])
    assert status == "not yet"
    return detail


@pytest.mark.parametrize(
    "old, new, line, cause",
    [
        ("X[i] - X", "X[i] + X", 7, "`+` should be `-`"),
        ("sqrt(total / len(X))", "sqrt(total) / len(X)", 10, "closing bracket"),
        ("X.mean(axis=0)", "X.mean()", 7, "needs an axis"),
        ("total += ", "total = ", 8, "should add to it"),
        ("    return", "        return", 10, "indented too far"),
        ("np.zeros", "np.ones", 5, "should be `np.zeros`"),
        ("X[i]", "X[0]", 7, "where `i` is wanted"),
        ("gap**2", "gpa**2", 8, "where `gap` is wanted"),
    ],
)
def test_undoing_a_slip_names_its_line(shell, old, new, line, cause):
    repair = told(shell, old, new).partition("It passes every case after one change.\n")[2]
    assert repair.startswith(f"Line {line}: ") and cause in repair


def test_two_slips_get_the_failing_case_and_no_guess(shell):
    """With four rows, and only then, the result is half the right one."""
    detail = told(
        shell,
        "np.sqrt(total / len(X))",
        "(total / len(X)) ** 0.5 / (len(X) - 2)**1.0 / (len(X) - 3)",
    )
    assert detail.splitlines()[-1].startswith("but got")


def test_an_error_is_located_with_the_shapes_on_its_line(shell):
    detail = told(shell, "X.shape[1]", "7")
    assert (
        "at line 8, in spread:\n    total += gap**2\nThe shapes there are total (7,), gap (2,)"
        in detail
    )


def test_the_trials_leave_the_notebook_as_it_was(shell):
    told(shell, "X[i]", "X[0]")
    assert len(shell.user_ns["seen"]) <= 1 + len(CASES)
    assert EXERCISE.grade(shell.user_ns["spread"]).status == "not yet"


def test_code_that_acts_on_the_world_is_not_run_thousands_of_times(shell, tmp_path):
    log = tmp_path / "log"
    detail = told(shell, "gap**2", f"gap**3; print(1, file=open({str(log)!r}, 'a'), flush=True)")
    assert "It passes" not in detail and len(log.read_text().split()) < 20


@pytest.mark.parametrize("growth", ["kept = np.append(kept, kept)", "kept.append(kept)"])
def test_a_trial_that_would_exhaust_the_memory_is_stopped(growth):
    reached = []
    source = f"kept = [0]\nfor turn in range(20):\n    {growth}\n    reached.append(turn)"
    find_repair(source, lambda tree: [], {"np": np, "reached": reached}, lambda _: Result.FAILS)
    assert 0 < len(reached) < 15
