import contextlib
import inspect
from importlib import import_module

import pytest

from course_engine.checking.labs.judge import Judge
from course_engine.checking.labs.loading import run_file
from course_engine.checking.source import without_annotations
from course_utils.course import COURSE


@pytest.fixture(scope="session")
def worked():
    """The text of a right mylogit.py."""
    return without_annotations(inspect.getsource(import_module(COURSE.worked)))


class NoLog:
    def write(self, **entry):
        pass

    def risking(self, *details):
        return contextlib.nullcontext()


@pytest.fixture
def judge(tmp_path, monkeypatch):
    """judge(text)(name) is a task's verdict, reached in this process for speed."""
    monkeypatch.syspath_prepend(tmp_path)  # for the learner's own modules

    def load(text, repairing=False):
        if not repairing:  # the search for a repair can take seconds
            monkeypatch.setattr("course_engine.checking.labs.judge.repair", lambda *_: "")
        path = tmp_path / "mylogit.py"
        path.write_text(text, encoding="utf-8")
        return Judge(COURSE, run_file(path), text, NoLog(), why=True).verdict

    return load
