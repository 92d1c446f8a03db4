"""The record of verdicts, the review that draws on it, and the advice in a fresh kernel."""

import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from course_engine.record import RECORD, read_record, record
from course_engine.study.kernel import advice
from course_engine.study.merge import CHANGED, _note
from course_engine.study.progress import progress_map
from course_utils import exercise, review, show_progress
from course_utils.course import COURSE
from course_utils.exercises import lesson_practice


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / ".course").mkdir()
    monkeypatch.chdir(tmp_path)
    sys.modules[review.__module__]._skipped.clear()
    return tmp_path


def test_outside_a_learners_folder_nothing_is_written(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exercise("1.3").check("b")
    show_progress()
    review().check(1)
    assert not os.listdir(tmp_path) and "nothing to review" in capsys.readouterr().out


def test_the_record_has_the_documented_format(folder, monkeypatch):
    (folder / "scratch").mkdir()
    monkeypatch.chdir(folder / "scratch")
    for answer in ("a", "c", "b", ...):
        exercise("1.3").check(answer)
    content = json.loads((folder / RECORD).read_text())
    assert content["entries"]["1.3"].pop("time").endswith("+00:00")
    assert content == {"version": 1, "entries": {"1.3": {"status": "correct", "misses": 2}}}


def test_a_task_shows_its_latest_status_on_the_map(folder):
    for status, mark in [("passed", "✔"), ("borrowed", "↗"), ("not attempted", "○")]:
        record("sigmoid", status)
        (row,) = (row for row in progress_map(COURSE, folder).rows if "sigmoid" in row.statuses)
        assert row.marks().startswith(mark) and row.done() == (status == "passed")


def test_checks_at_once_are_all_recorded(folder):
    ids = [f"1.{number}" for number in range(40)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(record, ids, ["correct"] * len(ids)))
    assert set(read_record(folder)) == set(ids)


@pytest.mark.parametrize("damage", ["", "{", "[]", '{"version": 1, "entries": 3}'])
def test_a_damaged_record_is_set_aside(damage, folder, capsys):
    (folder / RECORD).write_text(damage)
    assert (
        "have done 0" in repr(progress_map(COURSE, folder)) and "damaged" in capsys.readouterr().out
    )
    exercise("1.3").check("b")
    assert read_record(folder)["1.3"].status == "correct"
    assert [path.read_text() for path in folder.glob(".course/*damaged*")] == [damage]


@pytest.mark.parametrize("obstacle", ["later version", "read-only"])
def test_a_record_that_may_not_be_written_breaks_no_check(obstacle, folder, monkeypatch, capsys):
    content = json.dumps({"version": 1 + (obstacle == "later version"), "entries": {"1.3": None}})
    (folder / RECORD).write_text(content)
    if obstacle == "read-only":

        def refuse(*_):
            raise PermissionError

        monkeypatch.setattr(os, "replace", refuse)
    exercise("1.3").check("b")
    assert "1.3: correct" in capsys.readouterr().out
    assert (folder / RECORD).read_text() == content


def test_review_takes_mistakes_first_and_then_the_longest_unseen(folder):
    first, second, third = (list(lesson_practice(number)) for number in (1, 2, 3))
    history = [(id, "correct") for id in [*second, *first]]
    history += [("3.1", "not yet"), (first[1], "not yet")]
    entries = {
        id: {"status": status, "time": f"2020-01-{day:02}", "misses": 0}
        for day, (id, status) in enumerate(history, 1)
    }
    (folder / RECORD).write_text(json.dumps({"version": 1, "entries": entries}))
    asked = []
    for _ in range(len(third) + 2):
        drill = review()
        drill.check(drill.answer)
        asked.append(drill.id)
    assert asked == [first[1], *third, second[0]]
    assert review().id != review().id  # an unanswered question is passed over


def test_review_needs_no_record_when_told_how_far_to_go(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert {review(up_to=2).id.partition(".")[0] for _ in range(12)} == {"1", "2"}
    with pytest.raises(ValueError, match="number of a lesson"):
        review("all")


@pytest.mark.parametrize(
    "name, says",
    [("np", "Run All Above"), ("f", "Run All Above"), ("weights", "Course update")]
    + [(name, "") for name in ("typo", "local", "below")],
)
def test_a_name_error_is_explained_only_if_the_notebook_can(name, says):
    texts = ["%time 1\nimport numpy as np", "def f():\n    local = 1", "oops(", "here", "below = 1"]
    cells = [{"cell_type": "code", "id": text, "metadata": {}, "source": text} for text in texts]
    cells.insert(1, _note("id", CHANGED, {"cell_type": "code", "source": "weights = None"}))
    given = advice(name, cells, "here")
    assert says in given and bool(given) == bool(says)
