"""grades.csv, in nbgrader's columns and two more. What is not wholly marked has no score."""

from pathlib import Path
from typing import Any

import pandas as pd
from nbgrader.api import SubmittedAssignment

from course_engine.files import write_whole
from course_engine.tables.saving import as_csv

from .course import Course, digest
from .marks import automatic, unmarked
from .submissions import submissions

COLUMNS = [
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score", "automatic", "late"),
]


def write_grades(course: Course) -> tuple[Path, int]:
    """A row for each student and each set that anyone handed in. Counts those awaiting marks."""
    rows, handed_in = [], {(each.student, each.name): each for each in submissions(course)}
    with course.gradebook() as book:
        folders = [path.name for path in course.root.glob("submitted/*") if path.is_dir()]
        roll = {student.id: student for student in book.students}
        assignments = {each.name: each for each in book.assignments}
        for name in sorted({name for _, name in handed_in}):
            for student in sorted({*folders, *roll}):
                row: dict[str, Any] = {"assignment": name, "student_id": student}
                for detail in ("duedate", "max_score"):
                    row[detail] = getattr(assignments.get(name), detail, None)
                for detail in ("last_name", "first_name", "email"):
                    row[detail] = getattr(roll.get(student), detail, None)
                if work := handed_in.get((student, name)):
                    row["late"] = "yes" if (work.folder("submitted") / "LATE").exists() else None
                    row |= _scores(book.find_submission(name, student)) if work.graded else {}
                rows.append(row)

    path = course.root / "grades.csv"
    if path.exists() and digest(path) != course.recall("written", path.name):
        kept = path.rename(path.with_stem(f"grades-edited-{digest(path)[:6]}"))
        print(f"You had changed {path.name}, so your version is kept as {kept.name}.")
    write_whole(path, as_csv(pd.DataFrame(rows, columns=COLUMNS, dtype=object)))
    course.remember("written", path.name, digest(path))
    return path, sum("automatic" in row and "score" not in row for row in rows)


def _scores(marks: SubmittedAssignment) -> dict[str, Any]:
    penalty, total = marks.late_submission_penalty, round(marks.score, 6)
    known = {"timestamp": marks.timestamp, "late_submission_penalty": penalty}
    final = {} if unmarked(marks) else {"raw_score": total, "score": max(0.0, total - penalty)}
    return known | {"automatic": automatic(marks)} | final
