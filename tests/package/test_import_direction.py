"""Imports run one way, with no circles, and nothing loads a library that it does not need."""

import ast
import subprocess
import sys
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name

import pytest

from tools.lessons import ROOT

LAYERS = ["course_engine", "course_utils", "tools"]
SUBJECT = ("logistic", "optimize", "inference", "metrics", "cross_validation", "model", "fitting")


def module_name(file):
    path = file.relative_to(ROOT).with_suffix("").as_posix()
    path = path.replace("notebooks/answers", "course_utils/exercises")
    return path.removesuffix("/__init__").replace("/", ".")


FOLDERS = [ROOT / folder for folder in [*LAYERS, "notebooks/answers"]]
FILES = {module_name(file): file for folder in FOLDERS for file in folder.rglob("*.py")}


def imported(module):
    """Every module that this one imports, wherever in the file it does so."""
    file = FILES[module]
    package = module if file.stem == "__init__" else module.rpartition(".")[0]
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            home = resolve_name("." * node.level + (node.module or ""), package)
            for name in (f"{home}.{alias.name}" for alias in node.names):
                yield name if name in FILES else home


IMPORTS = {module: set(imported(module)) for module in FILES}


def require_no_circle(imports, depth):
    """With every name cut to `depth` parts, so that a package counts as one."""
    graph = defaultdict(set)
    for module, others in imports.items():
        own, *theirs = (".".join(name.split(".")[:depth]) for name in [module, *others])
        graph[own] |= set(theirs) - {own}
    TopologicalSorter(graph).prepare()


@pytest.mark.parametrize("depth", [2, 3, 9])
def test_no_modules_or_packages_form_a_circle(depth):
    answers = {name for name, file in FILES.items() if file.parent.name == "answers"}
    whole = {name: others for name, others in IMPORTS.items() if depth > 2 or name not in answers}
    require_no_circle(whole, depth)


def test_a_circle_of_packages_is_noticed():
    imports = {"a.b.x": {"a.c.y"}, "a.c.z": {"a.b.w"}}
    require_no_circle(imports, 3)
    with pytest.raises(CycleError):
        require_no_circle(imports, 2)


def test_a_layer_imports_nothing_above_it():
    for module, others in IMPORTS.items():
        above = LAYERS[LAYERS.index(module.split(".")[0]) + 1 :]
        assert not [name for name in others if name.split(".")[0] in above], module


def test_the_subject_imports_nothing_that_draws_or_checks():
    inside = tuple(f"course_utils.{name}" for name in (*SUBJECT, "checks"))
    plumbing = ("course_engine.arrays", "course_engine.messages", "course_engine.tables")
    for module in filter(lambda name: name.startswith(inside), FILES):
        for name in IMPORTS[module]:
            assert not name.startswith(("matplotlib", "IPython")), module
            assert not name.startswith("course_") or name.startswith(inside + plumbing), module


def test_the_engine_does_not_name_this_course():
    for file in (ROOT / "course_engine").rglob("*"):
        if file.suffix in (".py", ".js", ".json"):
            lines = file.read_text(encoding="utf-8").lower().splitlines()
            text = "\n".join(line for line in lines if ">>>" not in line)  # examples are its users'
            for word in ("course_utils", "logistic", "mylogit", "sigmoid", "titanic"):
                assert word not in text, (file, word)


@pytest.mark.parametrize(
    "program, slow",
    [
        ("import course_utils", "numpy"),
        ("from course_utils import sigmoid, bfgs, exercise", "pandas matplotlib IPython scipy"),
        ("from course_utils import *", "matplotlib IPython scipy sklearn statsmodels"),
        ("import course_utils.plots", "seaborn scipy sklearn statsmodels"),
    ],
)
def test_importing_loads_no_slow_library(program, slow):
    command = [sys.executable, "-c", f"{program}; import sys; print(*sys.modules)"]
    assert not set(slow.split()) & set(subprocess.check_output(command, text=True).split())


WITH_NUMPY_ALONE = """
import inspect, pathlib, sys

class Refuse:
    def find_spec(self, name, *_):
        ours = ("numpy", "course_utils", "course_engine", *sys.stdlib_module_names)
        if name.split(".")[0] not in ours and not name.startswith("_"):
            raise ModuleNotFoundError(name)

sys.meta_path.insert(0, Refuse())
from contextlib import nullcontext
from unittest.mock import Mock
from course_engine.checking.labs.judge import Judge
from course_engine.checking.labs.loading import run_file
from course_utils.course import COURSE
from course_utils.exercises import lesson_exercises, mylogit_worked
from course_utils.exercises.marking import require_function

exercises = [each for lesson in range(1, 10) for each in lesson_exercises(lesson)]
assert {each.grade(each.answer).status for each in exercises} == {"correct"}
require_function(abs, abs, [(-1,)], {})
text = inspect.getsource(mylogit_worked).replace("len(zeros))", "len(ones))")
(file := pathlib.Path("mylogit.py")).write_text(text, encoding="utf-8")
judge = Judge(COURSE, run_file(file), text, Mock(risking=lambda *_: nullcontext()), why=True)
*others, last = map(judge.verdict, judge.tasks)
assert {each.status for each in others} == {"passed"} and "`zeros`" in last.cause
"""


def test_the_short_paths_answers_are_judged_with_numpy_alone(tmp_path):
    subprocess.run([sys.executable, "-c", WITH_NUMPY_ALONE], cwd=tmp_path, check=True)
