"""Write grades.csv's scores in the forms that Canvas, Moodle and Blackboard import."""

import csv
import io
import re
from collections import defaultdict
from pathlib import Path

import pandas as pd

from course_engine.tables.saving import as_csv

from .collect import grades_age
from .course import Course, digest, store
from .roster import COLUMNS, Row, ids_of, match, name_parts, read_roster, read_rows
from .students import name_and_number, plain


def export(course: Course, roster: Path | None, same: dict[str, str]) -> int:
    """Returns the number of students left unmatched. `same` has their ids in the roster."""
    scores, points = _read_grades(course)
    for student, login in same.items():
        if student not in scores or not roster:
            raise SystemExit(f"--same needs --roster, and one of these: {', '.join(scores)}.")
        course.remember("roster", student, login)
    tables = {
        platform: [_identity(course, student, platform) | scores[student] for student in scores]
        for platform in COLUMNS
    }
    headings = {platform: {name: name for name in points} for platform in COLUMNS}
    if roster:
        platform, key, people = read_roster(roster)
        matched, problems = match(course, list(scores), platform, key, people)
        tables[platform] = [
            person | {name: "".join(scores[s].get(name, "") for s in folders) for name in points}
            for person in people
            if (folders := matched.get(person[key]))
        ]
        headings[platform] = {name: _heading(name, list(people[0])) for name in points}
        print(f"{len(matched)} student(s) matched to the roster, in {platform}.csv.")
        for person in people:
            if person[key] not in matched:
                print(f"No work is matched to {' '.join(name_parts(person))} ({person[key]}).")
    else:
        problems = [
            f"{student}: this is not a username. Give the gradebook's download as --roster."
            for student in scores
            if name_and_number(student)[1]
            and set(ids_of(course, student).values()) <= {"moodle", None}
        ]
    for platform, rows in tables.items():
        first = [{"Student": "Points Possible"} | points] * (platform == "canvas")
        table = pd.DataFrame([*first, *rows], columns=[*COLUMNS[platform], *points], dtype=object)
        content = as_csv(table.rename(columns=headings[platform]))
        _save(course, f"{platform}.csv", _quoted(content) if platform == "blackboard" else content)
    for name, most in points.items():
        scored = sum(bool(each.get(name)) for each in scores.values())
        print(f"{name}: {scored} of {len(scores)} students have a score, out of {most} points.")
    print(f"The files are in {course.root / 'export'}.", *problems, sep="\n")
    return len(problems)


def _read_grades(course: Course) -> tuple[dict[str, Row], Row]:
    """Each student's scores, and each set's points, as they are written there."""
    path = course.root / "grades.csv"
    rows = read_rows(path) if path.exists() else []
    # Without the column `automatic`, a score may count unmarked answers as 0.
    needed = {"student_id", "assignment", "score", "max_score", "automatic"}
    stale = course.recall("outdated", path.name) == grades_age(course)
    if not rows or not needed <= set(rows[0]) or stale:
        raise SystemExit(f"{path} is missing or out of date. Run `homework grade` first.")
    scores: dict[str, Row] = defaultdict(dict)
    for row in rows:
        student = re.sub(r"^'(?=[=+@-])", "", row["student_id"])  # the apostrophe kept it as text
        scores[student][row["assignment"]] = row["score"]
    return scores, {row["assignment"]: row["max_score"] for row in rows}


def _identity(course: Course, student: str, platform: str) -> Row:
    """Who a student is to a platform, going by the zips alone."""
    ids = ids_of(course, student)
    own = next((id_ for id_ in ids if ids[id_] == platform), next(iter(ids)))
    if ids[own] == platform == "canvas" and (number := name_and_number(own)[1]):
        return {"Student": student, "ID": number}
    return {"Student": student, "SIS Login ID": own, "Username": own}


def _heading(name: str, headings: list[str]) -> str:
    """The set's column in the roster: "hw1 (12)" on Canvas, "hw1 [...] |12" on Blackboard."""
    titles = {h: re.fullmatch(r"(.+?) *(\(\d+\)|(\[.*\])? *\|\d+)", h) for h in headings}
    found = [h for h, title in titles.items() if title and plain(title[1]) == plain(name)]
    return found[0] if len(found) == 1 else name


def _quoted(content: bytes) -> bytes:
    """Blackboard's manual asks for quotation marks round every cell."""
    rows = csv.reader(io.StringIO(content.decode("utf-8-sig")))
    csv.writer(text := io.StringIO(), quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue().encode("utf-8-sig")


def _save(course: Course, name: str, content: bytes) -> None:
    path = course.root / "export" / name
    if path.exists() and digest(path) != course.recall("written", name):
        kept = path.replace(path.with_stem(f"{path.stem}-edited-{digest(path)[:6]}"))
        print(f"You had changed {name}, so your version is kept as {kept.name}.")
    store(path, content)
    course.remember("written", name, digest(path))
