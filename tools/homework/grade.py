"""Grade what has been submitted. Whatever is already graded and unchanged is not run again."""

import os
import shutil
import tempfile
from collections.abc import Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import LimitOutput, SaveAutoGrades

from .assemble import Ungradable, assemble, read_submission
from .course import Course, digest, store
from .execute import Limits, execute
from .feedback import feedback_page
from .release import build, is_built
from .spreadsheet import write_grades

WORKERS = min(os.cpu_count() or 1, 4)


@dataclass(frozen=True)
class Submission:
    course: Course
    student: str
    name: str  # of the set
    fingerprint: str

    @property
    def key(self) -> str:
        return f"{self.student}/{self.name}"

    def folder(self, stage: str) -> Path:
        return self.course.root / stage / self.student / self.name

    @property
    def notebook(self) -> Path:
        return self.folder("autograded") / f"{self.name}.ipynb"

    @property
    def graded(self) -> bool:
        return self.course.recall("graded", self.key) == self.fingerprint and self.notebook.exists()


def grade(course: Course, names: list[str], limits: Limits) -> int:
    """Grade these sets, or all. Returns the number of submissions left without a score."""
    for name in names:
        course.require_set(name)
    _rebuild_changed_sets(course)
    submissions = list(_submissions(course))
    chosen = [each for each in submissions if each.name in names or not names]
    _void_outdated_scores(course, submissions, chosen, limits)

    waiting = [each for each in chosen if not each.graded]
    print(f"{len(waiting)} to grade, and {sum(s.graded for s in submissions)} already graded.")
    failures = _grade_all(waiting, limits)

    _report(course, submissions)
    not_reached = {
        each.key: "interrupted." if each in chosen else "not asked for."
        for each in submissions
        if not each.graded
    }
    unscored = not_reached | _strays(course) | failures
    if unscored:
        print(f"{len(unscored)} not graded, and left without a score:")
        print(*(f"  {key}: {why}" for key, why in sorted(unscored.items())), sep="\n")
    return len(unscored)


def _rebuild_changed_sets(course: Course) -> None:
    for name in course.sets():
        if not is_built(course, name):
            print(f"{name}'s source has changed: {build(course, name)}")


def _void_outdated_scores(
    course: Course, submissions: list[Submission], chosen: list[Submission], limits: Limits
) -> None:
    """If this run is killed, last time's scores must not stand for work that has changed since."""
    for each in chosen:  # other limits can change a score only where a cell was stopped
        stopped_under = course.recall("stopped", each.key)
        if stopped_under and stopped_under != str(limits):
            course.forget("graded", each.key)
    write_grades(course, {(s.student, s.name): s.graded for s in submissions})


def _submissions(course: Course) -> Iterator[Submission]:
    for name in course.sets():
        source = course.memory["built"][name][:12]
        for folder in sorted(course.root.glob(f"submitted/*/{name}/")):
            if folder.is_dir():
                yield Submission(course, folder.parent.name, name, f"{digest(folder)} {source}")


def _strays(course: Course) -> dict[str, str]:
    """What lies in submitted/ without being a student's folder for a set."""
    top, sets = course.root / "submitted", course.sets()
    strays = [path for path in top.glob("*") if path.is_file()]
    strays += [path for path in top.glob("*/*") if path.name not in sets or path.is_file()]
    return {
        path.relative_to(top).as_posix(): "misplaced. Put it as STUDENT/hw1/hw1.ipynb."
        for path in strays
        if not path.name.startswith(".")
    }


def _grade_all(waiting: list[Submission], limits: Limits) -> dict[str, str]:
    """Returns why each one that failed did, by its key. Ctrl+C keeps the scores so far."""
    failures = {}
    try:
        with closing(_run_all(waiting, limits)) as finished:
            for number, (submission, job) in enumerate(finished, start=1):
                try:
                    result = _save(submission, job.result(), limits)
                except Exception as error:  # one submission must not stop the rest
                    why = str(error) if isinstance(error, Ungradable) else f"{error!r}. Try again."
                    failures[submission.key], result = why, "not graded"
                print(f"[{number}/{len(waiting)}] {submission.key}: {result}", flush=True)
    except KeyboardInterrupt:
        print("Interrupted. Run the same command to carry on.")
    return failures


def _run_all(
    waiting: list[Submission], limits: Limits
) -> Generator[tuple[Submission, Future[NotebookNode]], None, None]:
    """Each run as it ends. Kernels run side by side. Only this thread touches the gradebook."""
    blanks = {s.name: _blanks(s) for s in {s.name: s for s in waiting}.values()}
    pool = ThreadPoolExecutor(WORKERS)
    try:
        running = {pool.submit(_run, s, blanks[s.name], limits): s for s in waiting}
        for job in as_completed(running):
            yield running.pop(job), job
    finally:
        limits.cancelled.set()
        pool.shutdown(cancel_futures=True)


def _blanks(submission: Submission) -> dict[str, tuple[str, str]]:
    with submission.course.gradebook() as book:
        cells = book.find_notebook(submission.name, submission.name).source_cells
        return {cell.name: (cell.source, cell.checksum) for cell in cells}


def _run(
    submission: Submission, blanks: dict[str, tuple[str, str]], limits: Limits
) -> NotebookNode:
    source = submission.course.source(submission.name)
    theirs = read_submission(submission.folder("submitted"), submission.name)
    notebook = assemble(nbformat.read(source, as_version=4), blanks, theirs)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        no_notebooks = shutil.ignore_patterns("*.ipynb", ".*")
        for folder in (submission.folder("submitted"), source.parent):  # any data files
            shutil.copytree(folder, scratch, ignore=no_notebooks, dirs_exist_ok=True)
        execute(notebook, Path(scratch), limits)
    return notebook


def _save(submission: Submission, notebook: NotebookNode, limits: Limits) -> str:
    course, student, name = submission.course, submission.student, submission.name
    course.forget("graded", submission.key)
    handed_in = CourseDirectory().get_existing_timestamp(str(submission.folder("submitted")))
    with course.gradebook() as book:
        book.update_or_create_student(student)
        book.update_or_create_submission(name, student, timestamp=handed_in)
    where = {"notebook": name, "assignment": name, "student": student, "db_url": course.database}
    for step in (SaveAutoGrades(), LimitOutput()):
        step.preprocess(notebook, {"nbgrader": where})
    store(submission.notebook, nbformat.writes(notebook).encode())
    errors = [o.get("ename") for cell in notebook.cells for o in cell.get("outputs", [])]
    if "Stopped" in errors:
        course.remember("stopped", submission.key, str(limits))
    else:
        course.forget("stopped", submission.key)
    course.remember("graded", submission.key, submission.fingerprint)
    with course.gradebook() as book:
        marks = book.find_submission(name, student)
        return f"{marks.code_score:g} of {marks.max_code_score:g} automatic points"


def _report(course: Course, submissions: list[Submission]) -> None:
    """Write the feedback and the spreadsheet from the gradebook, so that marking by hand shows."""
    unmarked = 0
    with course.gradebook() as book:
        for each in submissions:
            page = each.folder("feedback") / f"{each.name}.html"
            if not each.graded:
                page.unlink(missing_ok=True)  # it would describe an earlier submission
                continue
            marks = book.find_submission_notebook(each.name, each.name, each.student)
            unmarked += sum(g.auto_score is None and g.manual_score is None for g in marks.grades)
            store(page, feedback_page(nbformat.read(each.notebook, as_version=4), marks).encode())
    path = write_grades(course, {(s.student, s.name): s.graded for s in submissions})
    print(f"Scores are in {path}, and feedback in {course.root / 'feedback'}.")
    if unmarked:
        print(f"{unmarked} written answer(s) count as 0 until marked. Use `homework mark`.")
