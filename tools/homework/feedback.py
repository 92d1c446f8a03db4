"""A page for the student: points, diagnoses and comments, and nothing from the hidden tests."""

from html import escape

from nbformat import NotebookNode
from nbgrader.api import Grade, SubmittedNotebook

from course_engine.checking.coding import BLANK

from ..lessons import read
from .cells import grade_id, has_points, is_theirs, sections
from .course import Course, store
from .marks import is_unmarked
from .pages import cell_html, markdown, page
from .submissions import submissions


def write_feedback(course: Course) -> None:
    with course.gradebook() as book:
        for each in submissions(course):
            for part in each.parts:
                path = each.folder("feedback") / f"{part}.html"
                if not each.graded:
                    path.unlink(missing_ok=True)  # it would describe an earlier submission
                    continue
                marks = book.find_submission_notebook(part, each.name, each.student)
                store(path, _feedback(read(each.notebook(part)), marks))


def _feedback(notebook: NotebookNode, marks: SubmittedNotebook) -> bytes:
    grades = {grade.name: grade for grade in marks.grades}
    comments = {comment.name: comment.manual_comment for comment in marks.comments}
    parts: list[str] = []
    for task in sections(notebook):
        graded = list(filter(has_points, task))
        parts += [f"<h2>{heading(grades[grade_id(cell)])}</h2>" for cell in graded]
        parts += [f'<div class="work">{cell_html(cell)}</div>' for cell in filter(is_theirs, task)]
        parts += [
            diagnosis(cell, task) for cell in graded if not is_unmarked(grades[grade_id(cell)])
        ]
        said = filter(None, (comments.get(grade_id(cell)) for cell in task))
        parts += [f'<div class="comment">{markdown(text)}</div>' for text in said]
    so_far = " so far" if any(map(is_unmarked, marks.grades)) else ""
    total = f"{marks.score:g} of {marks.max_score:g}{so_far}"
    return page(f"{marks.name}, {marks.student.id}: {total}", parts)


def heading(grade: Grade) -> str:
    mark = "✔" if grade.score >= grade.max_score else "✘"
    result = "to be marked, out" if is_unmarked(grade) else f"{mark} {grade.score:g}"
    return f"{escape(grade.name.replace('_', ' '))}: {result} of {grade.max_score:g}"


def diagnosis(test: NotebookNode, task: list[NotebookNode]) -> str:
    """A paragraph on why a test failed, if it did."""
    error = None if is_theirs(test) else _error(test)
    cause = _cause(error, task) if error else ""
    if cause == BLANK.private and test.metadata.get("attempted"):
        cause = "The tests met the placeholder. Write your answer in its place, under that name."
    return f'<p class="diagnosis">{escape(cause)}</p>' if cause else ""


def _error(cell: NotebookNode) -> NotebookNode | None:
    return next((o for o in cell.get("outputs", []) if o.output_type == "error"), None)


def _cause(error: NotebookNode, task: list[NotebookNode]) -> str:
    """Only Feedback and Stopped are quoted. Any other message may hold a hidden case."""
    if error.ename in ("Feedback", "Stopped"):
        return error.evalue
    if error.ename == "AssertionError":
        return "It fails one of the tests."
    failed = [(cell, own) for cell in filter(is_theirs, task) if (own := _error(cell))]
    if error.ename == "NameError" and failed:  # a cell failed before it set the answer
        cell, error = failed[-1]
        if error.ename == "Stopped":
            return error.evalue
        if error.ename != "NotImplementedError":
            return f"Your cell raised {error.ename}.\n{cell.metadata.get('failed_at', '')}"
    if error.ename == "NotImplementedError":
        return BLANK.private
    return f"The tests met a {error.ename}. Keep the names and arguments that the task gives."
