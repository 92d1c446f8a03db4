"""Enter a graded submission in the gradebook. No mark outlives the work that it was given for."""

from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Grade, SubmittedAssignment, SubmittedNotebook
from nbgrader.coursedir import CourseDirectory

from .cells import grade_id, has_points, is_theirs, sections
from .course import store
from .submissions import Submission


def is_unmarked(grade: Grade) -> bool:
    return grade.auto_score is None and grade.manual_score is None


def unmarked(marks: SubmittedAssignment) -> int:
    return sum(is_unmarked(grade) for notebook in marks.notebooks for grade in notebook.grades)


def automatic(marks: SubmittedAssignment) -> float:
    return round(sum(g.auto_score or 0.0 for part in marks.notebooks for g in part.grades), 2)


def enter(submission: Submission, notebooks: dict[str, NotebookNode]) -> str:
    """Store the automatic points and the notebooks. Returns what to tell the instructor."""
    course, student, name = submission.course, submission.student, submission.name
    resubmitted = course.recall("marked", submission.key) != submission.content
    handed_in = CourseDirectory().get_existing_timestamp(str(submission.folder("submitted")))
    notes = []
    with course.gradebook() as book:
        book.update_or_create_student(student)
        marks = book.update_or_create_submission(name, student, timestamp=handed_in)
        for part, notebook in notebooks.items():
            entry = book.find_submission_notebook(part, name, student)
            if resubmitted:
                notes += _review_marks(submission, entry, notebook)
            cells = {grade_id(cell): cell for cell in notebook.cells}
            for grade in (grade for grade in entry.grades if grade.name in cells):
                grade.auto_score = cells[grade.name].metadata["earned"]
                grade.needs_manual_grade = is_unmarked(grade)
        if notes:  # first, so that a crash cannot lose them
            earlier = course.recall("earlier marks", submission.key) or ""
            course.remember("earlier marks", submission.key, "\n".join([earlier, *notes]).strip())
        book.db.commit()
        result = f"{automatic(marks):g} of {marks.max_code_score:g} automatic points"
    for part, notebook in notebooks.items():
        store(submission.notebook(part), nbformat.writes(notebook).encode())
    course.remember("marked", submission.key, submission.content)
    return "\n    ".join([result, *notes])


def _review_marks(submission: Submission, entry: SubmittedNotebook, new: NotebookNode) -> list[str]:
    """Withdraw the marker's points and comments where the work has changed, and list them all."""
    path = submission.notebook(entry.name)
    before = _work(nbformat.read(path, as_version=4)) if path.exists() else {}
    grades, comments = (
        {each.name: each for each in kind} for kind in (entry.grades, entry.comments)
    )
    now, notes = _work(new), []
    for task in sections(new):
        for cell in filter(has_points, task):
            grade = grades[grade_id(cell)]
            remarks = [comments[name] for name in map(grade_id, task) if name in comments]
            given = [grade.manual_score, grade.extra_credit, *(r.manual_comment for r in remarks)]
            if not (said := ", ".join(repr(each) for each in given if each not in (None, ""))):
                continue
            same_points = grade.auto_score == cell.metadata["earned"]
            if same_points and before.get(grade.name) == now[grade.name]:
                notes.append(f"Resubmitted, with {grade.name} unchanged. Kept: {said}")
                continue
            notes.append(f"Resubmitted, with {grade.name} changed. Withdrawn: {said}")
            grade.manual_score = grade.extra_credit = None
            for remark in remarks:
                remark.manual_comment = None
    return notes


def _work(notebook: NotebookNode) -> dict[str, list[Any]]:
    """For each task, what a marker may have read: its cells, any loose prose, and the files."""

    def written(cells: list[NotebookNode]) -> list[Any]:
        return [(cell.source, cell.get("attachments") or {}) for cell in cells if is_theirs(cell)]

    loose = [c for c in notebook.cells if c.cell_type != "code" and not grade_id(c)]
    return {
        grade_id(cell): [written(task), written(loose), notebook.metadata.get("attached", {})]
        for task in sections(notebook)
        for cell in filter(has_points, task)
    }
