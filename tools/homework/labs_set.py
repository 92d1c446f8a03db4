"""Grade the set `labs`: a point for each task of mylogit.py that passes."""

from functools import partial
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from course_engine.checking.labs.checks import LabTask
from course_engine.checking.labs.library import all_tasks
from course_utils.course import COURSE

from .assemble import Ungradable
from .copies import copied_code, outline
from .course import LABS, Course, digest
from .execute import Session, execute
from .kernel import Kernel, Limits
from .sandbox import Sandbox
from .submissions import Submission

# The student's side. If judging all the tasks at once is stopped, each is judged by itself.
PREPARATION = [
    """from pathlib import Path
from course_engine.checking.labs import library, loading, supervisor
from course_utils.course import COURSE
known = {}
def verdict(name):
    return known.get(name) or supervisor.grade(COURSE, Path.cwd(), [name], why=False)[name]""",
    "known = supervisor.grade(COURSE, Path.cwd(), list(library.all_tasks(COURSE)), why=False)",
    "module = loading.run_file(Path(COURSE.library))",
]
TEST = """from course_utils.exercises.marking import require_task
require_task({0!r}, verdict({0!r}), lambda name: getattr(module, name))"""


class LabsSet:
    def __init__(self, course: Course, name: str, sandbox: Sandbox, limits: Limits) -> None:
        self.start, self.tasks = partial(Kernel, sandbox=sandbox, limits=limits), all_tasks(COURSE)
        self.worked = {
            each: outline(LabTask(COURSE, each).solution_source()) for each in self.tasks
        }
        with course.gradebook() as book:
            book.update_or_create_assignment(name)
            book.update_or_create_notebook(name, name)
            for task in self.tasks:
                book.update_or_create_grade_cell(task, name, name, max_score=1, cell_type="code")
                book.update_or_create_solution_cell(task, name, name)  # to hold a comment

    def warnings(self) -> list[str]:
        return []

    def copied(self, submission: Submission) -> str:
        return copied_code(self.worked, [_text(submission)])

    def grade(self, submission: Submission) -> dict[str, NotebookNode]:
        """The results, as a notebook of their file and a test for each task."""
        library = new_code_cell(_text(submission), metadata={"theirs": True})
        tests = [
            new_code_cell(
                TEST.format(name),
                metadata={"nbgrader": {"grade_id": name, "grade": True, "points": 1}},
            )
            for name in self.tasks
        ]
        preparation = [new_code_cell(code, metadata={"theirs": True}) for code in PREPARATION]
        notebook = new_notebook(cells=[*preparation, *tests])
        student = partial(self.start, "student", submission.attachments())
        execute(notebook, {}, Session(student, partial(self.start, "examiner", {})), set())
        notebook.cells = [library, *tests]
        notebook.metadata["attached"] = {COURSE.library: digest(_file(submission))}
        return {LABS: notebook}


def _file(submission: Submission) -> Path:
    files = {str(place): file for place, file in submission.attachments().items()}
    if COURSE.library not in files:
        held = ", ".join(files) or "nothing"
        raise Ungradable(f"there is no {COURSE.library}. The folder holds {held}.")
    return files[COURSE.library]


def _text(submission: Submission) -> str:
    return _file(submission).read_text(encoding="utf-8-sig", errors="replace")
