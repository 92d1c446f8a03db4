"""What a learner typed in a lesson of format 1 still has its place, and is still right."""

import json
import re
import zipfile
from pathlib import Path

import nbformat
import pytest

from course_utils import exercise
from tools import lessons

FORMAT_1 = Path(__file__).with_name("format1")
ANSWERS = json.loads((FORMAT_1 / "answers.json").read_text(encoding="utf-8"))
COPIES = zipfile.ZipFile(FORMAT_1 / "lessons.zip")


@pytest.mark.parametrize("number", [name[:2] for name in COPIES.namelist()], ids="lesson{}".format)
def test_answers_that_were_right_pass_in_todays_lesson(number, replayed, capsys):
    """An answer may use what the lesson defines, so the lesson has to go on defining it."""
    names = dict(replayed(number).namespace)
    for id in (id for id in ANSWERS if int(id.partition(".")[0]) == int(number)):
        given = ANSWERS[id].get("value")
        if code := ANSWERS[id].get("code"):
            exec(code, names)
            given = names[re.match(r"def (\w+)", code)[1]]
        exercise(id).check(given)
        assert capsys.readouterr().out.startswith(f"✔ Exercise {id}")


@pytest.mark.parametrize("name", COPIES.namelist())
def test_cells_keep_their_ids(name):
    old = nbformat.reads(COPIES.read(name).decode(), as_version=4).cells
    now = {cell.id: cell for cell in lessons.read(lessons.ROOT / "notebooks" / name).cells}
    for cell in old:
        if cell.id in now or lessons.exercise_id(cell):  # an update finds an answer by its id
            assert now[cell.id].cell_type == cell.cell_type, cell.id
            assert lessons.exercise_id(now[cell.id]) == lessons.exercise_id(cell), cell.id
    assert sum(cell.id in now for cell in old) > len(old) / 2
