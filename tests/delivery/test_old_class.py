"""A class's folder of format 2 keeps its marks and still grades, by the instructor's commands."""

import csv
import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest

from tools.lessons import ROOT

STORED = zipfile.ZipFile(ROOT / "tests" / "compatibility" / "format2" / "class.zip")
MARKED = {("student1", "hw1"): 15, ("student2", "hw1"): 10.5, ("student1", "hw2"): 14}
COMMENTS = {
    "student1/hw1/hw1.html": ["Clear and complete."],
    "student2/hw1/hw1.html": ["Check the second derivative", "The slopes are right, so one point."],
    "student1/hw2/hw2.html": ["Say when it happens."],
    "student3/hw1/hw1.html": ["endless loop", "to be marked"],
}


@pytest.fixture
def folder(tmp_path):
    STORED.extractall(tmp_path / "class")
    return tmp_path / "class"


def homework(command, folder, *options):
    words = [sys.executable, "-m", "tools.homework", command, folder, *options]
    return subprocess.run(words, cwd=ROOT, capture_output=True, text=True).stdout


def scores(folder):
    with (folder / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["score"]]
    return {(row["student_id"], row["assignment"]): float(row["score"]) for row in rows}


def assert_the_markers_work_shows(folder):
    assert scores(folder).items() >= MARKED.items()
    for name, comments in COMMENTS.items():
        page = (folder / "feedback" / name).read_text(encoding="utf-8")
        assert all(comment in page for comment in comments), name


def test_nothing_is_released_or_graded_again_and_the_marks_show(folder):
    for page in folder.glob("feedback/*/*/*.html"):  # so that they must come from the gradebook
        page.unlink()
    assert "seed is 2027" in homework("release", folder)
    said = homework("grade", folder)
    assert "4 already graded" in said and "student4/hw1: hw1.ipynb is damaged" in said
    assert_the_markers_work_shows(folder)
    assert not list(folder.glob("grades-edited-*"))
    for name in STORED.namelist():
        if name.startswith(("source/", "release/", "submitted/")):
            assert (folder / name).read_bytes() == STORED.read(name), name


def test_a_late_submission_is_graded_by_the_classs_own_tests(folder, tmp_path):
    notebook = nbformat.read(folder / "release" / "hw1" / "hw1.ipynb", as_version=4)
    cell = next(cell for cell in notebook.cells if "def raw_weights" in cell.source)
    cell.source = (
        "def raw_weights(v, low, high):\n"
        "    w = np.array([vj / (b - a) if b > a else 0 for vj, a, b in zip(v[1:], low, high)])\n"
        "    return np.array([v[0] - w @ low, *w])"
    )
    with zipfile.ZipFile(tmp_path / "late.zip", "w") as export:
        export.writestr("student4_hw1.ipynb", nbformat.writes(notebook))
    homework("collect", folder, "hw1", export.filename)
    assert "student4/hw1: 2 of 12" in homework("grade", folder)
    assert_the_markers_work_shows(folder)


def test_graded_afresh_the_old_sources_give_the_old_points(folder):
    shutil.rmtree(folder / "autograded")
    said = homework("grade", folder, "--seconds", "3")
    assert "4 already" not in said and "your own solution" not in said and "Resub" not in said
    assert "student3/hw1: 10 of 12" in said
    assert_the_markers_work_shows(folder)
    assert ("student3", "hw1") not in scores(folder)  # the essay is still unmarked


def test_every_old_source_passes_its_own_solution(folder):
    for name in ("hw3", "hw4"):  # the tests above grade the other two
        shutil.copytree(folder / "source" / name, folder / "submitted" / "student1" / name)
    said = homework("grade", folder, "--allow", "student1/hw3", "student1/hw4")
    assert "student1/hw3: 12 of 12" in said and "student1/hw4: 12 of 12" in said


def test_the_marks_outlast_a_change_to_the_set(folder):
    source = folder / "source" / "hw2" / "hw2.ipynb"
    source.write_bytes(source.read_bytes().replace(b"Allow t", b"Due on Friday. Allow t"))
    assert "student1/hw2: 12 of 12" in homework("grade", folder, "hw2")
    assert_the_markers_work_shows(folder)
