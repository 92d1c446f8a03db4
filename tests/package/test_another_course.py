"""The engine runs a course on another subject, in processes that cannot import course_utils."""

import json
import os
import subprocess
import sys

import nbformat
import pytest

from tools.lessons import ROOT

FILES = {
    "course_utils.py": "raise ImportError('The engine must manage without it.')",
    "weather/__init__.py": """
from pathlib import Path
from types import MethodType

from course_engine.checking import catalogue
from course_engine.checking.labs import checks
from course_engine.course import Course
from course_engine.study import launcher

COURSE = Course(
    address="weather:COURSE",
    command="weather-course",
    notebooks=Path(__file__).with_name("notebooks"),
    answers="weather",
    parts={"01": "Temperature"},
    labs=("01b",),
    library="station.py",
    worked="weather.worked",
)
exercise, task, main = (
    MethodType(each, COURSE) for each in (catalogue.exercise, checks.task, launcher.main)
)
""",
    "weather/lesson01.py": """
from course_engine.checking.coding import Coding
from course_engine.checking.question import Question

def fahrenheit(celsius):
    return 1.8 * celsius + 32

words = dict(clue="Think of water.", explanation="It boils at 100 C.")
offset = {"The offset is missing.": lambda celsius: 1.8 * celsius}
EXERCISES = [
    Question(id="1.1", answer=212, mistakes={"That is in Celsius.": 100}, **words),
    Coding(id="1.2", answer=fahrenheit, cases=[(10,), (-40,)], mistakes=offset, **words),
]
""",
    "weather/lab01b.py": """
from course_engine.checking.labs.task import Task

def examine(mine):
    for celsius in (0.0, 20.0):
        mine.expect(mine(celsius=celsius), celsius + 273.15, "")

TASKS = [Task(name="kelvin", examine=examine, hints=["Add."], explanation="A shift.")]
""",
    "weather/worked.py": "def kelvin(celsius):\n    return celsius + 273.15\n",
    "weather/notebooks/station.py": "def kelvin(celsius):\n    raise NotImplementedError\n",
}


@pytest.fixture
def python(tmp_path):
    """python(code) runs in the learner's folder, and returns what was printed."""
    course, mine = tmp_path / "course", tmp_path / "mine"
    for name, text in FILES.items():
        (course / name).parent.mkdir(parents=True, exist_ok=True)
        (course / name).write_text(text, encoding="utf-8")
    for name, title in [("01_scales", "Scales"), ("01b_lab_kelvin", "Kelvin")]:
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(f"# {title}")])
        nbformat.write(notebook, course / "weather" / "notebooks" / f"{name}.ipynb")
    mine.mkdir()
    env = os.environ | {"PYTHONPATH": f"{course}{os.pathsep}{ROOT}", "PYTHONUTF8": "1"}

    def run(code):
        command = [sys.executable, "-c", f"from weather import *\n{code}"]
        done = subprocess.run(command, cwd=mine, env=env, capture_output=True, encoding="utf-8")
        return done.stdout + done.stderr

    return run


def test_it_lays_out_checks_records_and_shows_progress(python, tmp_path):
    assert "must manage without it" in python("import course_utils")
    assert "3 newly copied" in python("main(['.', '--no-launch'])")
    checked = python("exercise('1.1').check(212); exercise('1.2').check(lambda c: 1.8 * c)")
    assert "Exercise 1.1: correct" in checked and "The offset is missing." in checked

    library = tmp_path / "mine" / "station.py"
    library.write_text("def kelvin(celsius):\n    return celsius - 273.15\n")
    assert "`-` should be `+`" in python("main(['.', '--check'])")
    library.write_text("from weather.worked import kelvin\n")
    assert "kelvin: borrowed" in python("task('kelvin').check()")
    library.write_text("def kelvin(celsius):\n    return 273.15 + celsius\n")
    assert "kelvin: passed" in python("task('kelvin').check()")

    shown = python("main(['.', '--progress'])")
    assert "done 2 of 3" in shown and "Temperature" in shown and "look again at 1.2" in shown
    record = json.loads((tmp_path / "mine" / ".course" / "progress.json").read_bytes())
    assert list(record["entries"]) == ["1.1", "1.2", "kelvin"]
