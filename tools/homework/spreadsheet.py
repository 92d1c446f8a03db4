"""grades.csv, in nbgrader's columns and two more. What is not wholly marked has no score."""

import re
from pathlib import Path
from typing import Any

import pandas as pd
from nbgrader.api import SubmittedAssignment

from course_engine.tables.saving import as_csv

from .course import Course, digest, store
from .marks import automatic, unmarked
from .roster import Row, number, read_rows
from .submissions import LATE, submissions

COLUMNS = [
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score", "automatic", "late"),
]


def write_grades(course: Course) -> tuple[Path, int]:
    """A row for each student and each set that anyone handed in. Counts those awaiting marks."""
    rows, handed_in = {}, {(each.student, each.name): each for each in submissions(course)}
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
                    row["late"] = "yes" if (work.folder("submitted") / LATE).exists() else None
                    row |= _scores(book.find_submission(name, student)) if work.graded else {}
                rows[f"{student}/{name}"] = row

    path = course.root / "grades.csv"
    waiting = sum("automatic" in row and "score" not in row for row in rows.values())
    _carry_edits(course, rows, read_grades(path) if path.exists() else [])
    table = pd.DataFrame(list(rows.values()), columns=COLUMNS, dtype=object)
    save(course, path, as_csv(table))
    course.forget("outdated", path.name)
    return path, waiting


def read_grades(path: Path) -> list[Row]:
    rows = read_rows(path)
    for row in rows:
        if not {"assignment", "student_id", "score"} <= set(row):
            raise SystemExit(
                f"{path} has lost the column assignment, student_id or score. Put it back, or "
                "rename the file to get a new one without your edits."
            )
        row["student_id"] = re.sub(r"^'(?=[=+@-])", "", row["student_id"])  # it was kept as text
    return rows


def save(course: Course, path: Path, content: bytes) -> None:
    """Write a file that the instructor may have edited since it was last written."""
    if path.exists() and digest(path) != course.recall("written", path.name):
        kept = path.with_stem(f"{path.stem}-edited-{digest(path)[:6]}")
        store(kept, path.read_bytes())
        print(f"You had changed {path.name}, so your version is kept as {kept.name}.")
    store(path, content)
    course.remember("written", path.name, digest(path))


def _carry_edits(course: Course, rows: dict[str, dict[str, Any]], before: list[Row]) -> None:
    """A score that the instructor typed stands until the work earns a different one of its own.

    Under "scores", homework.json has those that each has earned. An edit stands for the last.
    """
    history = course.memory.setdefault("scores", {})
    earned = {key: row.get("score", "") for key, row in rows.items()}
    keys = {key.lstrip("0"): key for key in rows} | {key: key for key in rows}  # 007 is saved as 7
    for old in before:
        key = f"{old['student_id']}/{old['assignment']}"
        key, typed, raw = keys.get(key, key), number(old["score"]), number(old.get("raw_score", ""))
        penalty = number(old.get("late_submission_penalty", ""))
        if isinstance(raw, float) and isinstance(penalty, float):
            raw = max(0.0, raw - penalty)
        had = history.get(key, [raw]) if "automatic" in old else [raw]
        if typed == had[-1] or (typed == raw and typed in had):  # or an older copy was saved
            continue
        if earned.get(key, "") in ("", had[-1]):
            rows.setdefault(key, old)["score"], earned[key] = typed, had[-1]
        else:
            print(f"{key} now scores {earned[key]}, which replaces the '{typed}' that you entered.")
    for key, score in earned.items():
        history[key] = [*(each for each in history.get(key, []) if each != score), score]


def _scores(marks: SubmittedAssignment) -> dict[str, Any]:
    penalty, total = marks.late_submission_penalty, round(marks.score, 6)
    known = {"timestamp": marks.timestamp, "late_submission_penalty": penalty}
    final = {} if unmarked(marks) else {"raw_score": total, "score": max(0.0, total - penalty)}
    return known | {"automatic": automatic(marks)} | final
