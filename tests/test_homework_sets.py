"""The problem sets' own tests, for several classes. tests/delivery/test_homework.py grades them."""

import re

import numpy as np
import pytest

from course_engine.checking import patience
from course_utils.exercises import marking
from course_utils.exercises.marking import Feedback, require_function, require_number
from tools import lessons

SETS = sorted((lessons.ROOT / "notebooks" / "homework").glob("hw*.ipynb"))
every_set = pytest.mark.parametrize("path", SETS, ids=lambda path: path.stem)


@every_set
def test_solutions_pass_and_slips_are_diagnosed_whatever_the_seed(path, monkeypatch):
    numbers = []

    def checking(require):
        def check(given, right, *rest, **options):
            require(given, right, *rest, **options)
            numbers.extend([] if callable(right) else [right])
            for diagnosis, mistake in rest[-1].items():
                with pytest.raises(Feedback, match=re.escape(diagnosis)):
                    require(mistake, right, *rest, **options)

        return check

    monkeypatch.setattr(marking, "require_number", checking(require_number))
    monkeypatch.setattr(marking, "require_function", checking(require_function))
    code = "\n".join(cell.source for cell in lessons.read(path).cells if cell.cell_type == "code")
    for seed in range(8):
        exec(code.replace("SEED = 0", f"SEED = {seed}"), {})
    assert len(set(numbers)) >= 0.8 * len(numbers) >= 6, "the seed must change the answers"


@every_set
def test_a_set_has_a_written_part_with_a_guide(path):
    graded = [c for c in lessons.read(path).cells if c.metadata.get("nbgrader", {}).get("grade")]
    assert sum(cell.metadata.nbgrader.points for cell in graded) == 15
    assert graded[-1].metadata.nbgrader.solution and "Marking guide" in graded[-1].source


def tells(x):
    print(x)
    raise ValueError(f"the case is {x}")


def spins(x):
    while True:
        pass


@pytest.mark.parametrize(
    "given, diagnosis",
    [
        (tells, "raised ValueError"),
        (spins, "was stopped"),
        (lambda x: -2 * x, "sign is flipped"),
        (lambda x: x + 1, "wrong result"),
        (lambda x: None, "returned nothing"),
        (lambda x: np.multiply(x, 2, out=x), "changed an argument"),
    ],
)
def test_a_diagnosis_shows_no_case_and_no_answer(given, diagnosis, capsys, monkeypatch):
    monkeypatch.setattr(patience, "SECONDS", 0.2)
    with pytest.raises(Feedback, match=diagnosis) as raised:
        require_function(given, lambda x: 2 * x, [(np.array([4321.0]),)], {})
    assert not re.search("4321|8642", str(raised.value) + capsys.readouterr().out)
