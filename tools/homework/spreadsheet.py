"""grades.csv, in the columns of nbgrader's export. What was not graded has no score."""

from pathlib import Path

import pandas as pd

from course_engine.files import write_whole
from course_engine.tables.saving import as_csv

from .course import Course, digest

COLUMNS = [
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score"),
]


def write_grades(course: Course, graded: dict[tuple[str, str], bool]) -> Path:
    """A row for each student and each set that anyone handed in. `graded` is by (student, set)."""
    rows = []
    with course.gradebook() as book:
        folders = [path.name for path in course.root.glob("submitted/*") if path.is_dir()]
        roll = {student.id: student for student in book.students}
        for name in sorted({name for _, name in graded}):
            assignment = book.find_assignment(name)
            for student in sorted({*folders, *roll}):
                row = {"assignment": name, "duedate": assignment.duedate, "student_id": student}
                row["max_score"] = assignment.max_score
                for detail in ("last_name", "first_name", "email"):
                    row[detail] = getattr(roll.get(student), detail, None)
                if graded.get((student, name)):
                    marks = book.find_submission(name, student)
                    row["timestamp"], row["raw_score"] = marks.timestamp, marks.score
                    row["late_submission_penalty"] = marks.late_submission_penalty
                    row["score"] = max(0.0, marks.score - marks.late_submission_penalty)
                rows.append(row)

    path = course.root / "grades.csv"
    if path.exists() and digest(path) != course.recall("written", path.name):
        kept = path.rename(path.with_stem(f"grades-edited-{digest(path)[:6]}"))
        print(f"You had changed {path.name}, so your version is kept as {kept.name}.")
    write_whole(path, as_csv(pd.DataFrame(rows, columns=COLUMNS, dtype=object)))
    course.remember("written", path.name, digest(path))
    return path
