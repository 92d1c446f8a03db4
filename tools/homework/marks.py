"""Enter a graded submission in the gradebook. No mark outlives the work that it was given for."""

from collections.abc import Callable

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Grade, SubmittedAssignment, SubmittedNotebook
from nbgrader.coursedir import CourseDirectory

from ..lessons import read
from .cells import grade_id, has_points, is_theirs, pictures, sections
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
    old = read(path) if path.exists() else None
    grades, comments = (
        {each.name: each for each in kind} for kind in (entry.grades, entry.comments)
    )
    notes = []
    for task in sections(new):
        for cell in filter(has_points, task):
            grade = grades[grade_id(cell)]
            remarks = [comments[name] for name in map(grade_id, task) if name in comments]
            given = [grade.manual_score, grade.extra_credit, *(r.manual_comment for r in remarks)]
            if not (said := ", ".join(repr(each) for each in given if each not in (None, ""))):
                continue
            change = _change(cell, old, new) if old else "no earlier copy in autograded/ to compare"
            if not change and grade.auto_score != cell.metadata["earned"]:
                change = "other automatic points"
            if not change:
                notes.append(f"Resubmitted, with {grade.name} unchanged. Kept: {said}")
                continue
            notes.append(f"Resubmitted, with {change}. Withdrawn from {grade.name}: {said}")
            grade.manual_score = grade.extra_credit = None
            for remark in remarks:
                remark.manual_comment = None
    return notes


def _change(cell: NotebookNode, old: NotebookNode, new: NotebookNode) -> str:
    """What differs, if anything, among all that the marks for this cell may have been given for."""

    def differ(chosen: Callable[[NotebookNode, list[NotebookNode]], bool]) -> bool:
        was, now = (
            [
                (c.source, pictures(c))
                for t in sections(n)
                for c in t
                if is_theirs(c) and chosen(c, t)
            ]
            for n in (old, new)
        )
        return was != now

    if differ(lambda _, task: grade_id(cell) in map(grade_id, task)):
        return "its answer changed"
    before, after = (notebook.metadata.get("attached", {}) for notebook in (old, new))
    files = [name for name in sorted({*before, *after}) if before.get(name) != after.get(name)]
    blank = cell.metadata.get("blank", False)  # so the answer that was marked could be anywhere
    if cell.cell_type == "code" and not blank:
        files = [name for name in files if name in before and name.endswith(".py")]
    elif differ(lambda other, _: blank or (other.cell_type != "code" and not grade_id(other))):
        return "a change elsewhere in the notebook that could be part of the answer"
    return ", ".join(
        f"the file {name} {'added' if name not in before else 'changed or removed'}"
        for name in files
    )
