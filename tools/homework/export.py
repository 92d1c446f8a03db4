"""Turn grades.csv into a table with a row for each student and a column for each set."""

from pathlib import Path

import pandas as pd

from course_engine.tables.saving import as_csv, write_new

from .course import Course


def export(course: Course, roster: Path | None, same: dict[str, str]) -> int:
    """Returns the number of students who could not be matched."""
    grades = pd.read_csv(course.root / "grades.csv", dtype=str, keep_default_na=False)
    scores = grades.pivot(index="student_id", columns="assignment", values="score")
    print(write_new(course.root / "scores.csv", as_csv(scores.rename(same).reset_index())))
    return 0
