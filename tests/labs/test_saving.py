"""Saving from a cell never loses work."""

import pytest

from course_engine.checking.labs.loading import run_file
from course_engine.checking.labs.saving import HISTORY, save_source
from course_utils.course import COURSE
from course_utils.locations import NOTEBOOKS

STARTER = (NOTEBOOKS / "mylogit.py").read_text(encoding="utf-8")
FIRST, SECOND = "def sigmoid(z):\n    return 1\n", "def sigmoid(z):\n    return 2\n"


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    return tmp_path / "mylogit.py"


def save(cell, file):
    return " ".join(save_source(COURSE, cell, file.parent))


def test_stubs_write_nothing(file):
    assert save(STARTER, file) == "" and not list(file.parent.iterdir())
    file.write_text(FIRST)
    assert save(STARTER, file) == "" and file.read_text() == FIRST


def test_a_function_takes_what_it_needs_and_leaves_the_scratch_work(file):
    cell = (
        "import math\nimport numpy as np\nimport pandas\nA = 2; B = A + 1\nz = unknown\n"
        "def helper(z, b=B):\n  return b * math.pi  # ±\n"
        "def trial():\n  return unknown\n"
        "def sigmoid(z):\n  return np.floor(helper(z))\nprint(sigmoid(z))\n"
    )
    assert save(cell, file) == "Saved in mylogit.py: math, A, B, helper, sigmoid."
    text = file.read_text(encoding="utf-8")
    assert run_file(file).sigmoid(0) == 9 and "# ±" in text and "unknown" not in text
    assert text.count("def sigmoid") == 1 and text.endswith(
        STARTER[STARTER.index("def log_loss") :]
    )
    assert save(cell, file) == "" and file.read_text(encoding="utf-8") == text


def test_a_cell_can_be_edited_and_the_edit_undone(file):
    for cell, result in [(FIRST, 1), (SECOND, 2), (FIRST, 1)]:
        assert save(cell, file) == "Saved in mylogit.py: sigmoid."
        assert run_file(file).sigmoid(0) == result


def test_a_stale_cell_leaves_later_work_in_the_file_alone(file):
    save(FIRST, file)
    file.write_text(file.read_text().replace("return 1", "return 7"))
    assert save(FIRST, file).startswith("Not saved: sigmoid") and run_file(file).sigmoid(0) == 7
    assert HISTORY in save(SECOND, file) and run_file(file).sigmoid(0) == 2
    assert "return 7" in (file.parent / HISTORY).read_text()


def test_methods_are_merged_whatever_their_indentation(file):
    save(
        "class LogisticRegression:\n\tdef standard_errors(self):\n\t\treturn self.more()\n"
        "\tdef more(self):\n\t\treturn self.l2\n",
        file,
    )
    save(
        "class LogisticRegression:\n  def __init__(self, l2):\n    self.l2 = l2\n"
        "  def standard_errors(self):\n    raise NotImplementedError\n",
        file,
    )
    assert run_file(file).LogisticRegression(5).standard_errors() == 5


def test_a_borrowed_function_can_be_replaced_by_ones_own(file):
    save("from course_utils import sigmoid, gradient", file)
    assert run_file(file).sigmoid(0) == 0.5
    assert run_file(file).gradient.__module__ == "course_utils.logistic"
    save(SECOND, file)
    assert run_file(file).sigmoid(0) == 2
    assert run_file(file).gradient.__module__ == "course_utils.logistic"


def test_a_broken_file_and_the_original_are_left_alone(file):
    file.write_text("def sigmoid(:")
    assert save(FIRST, file).startswith("Not saved") and file.read_text() == "def sigmoid(:"
    assert save(FIRST, NOTEBOOKS / "mylogit.py").startswith("Not saved")
    assert (NOTEBOOKS / "mylogit.py").read_text(encoding="utf-8") == STARTER
