"""Write grades.csv's scores in the forms that Canvas, Moodle and Blackboard import."""

import csv
import io
from collections import defaultdict
from pathlib import Path

import pandas as pd

from course_engine.tables.saving import as_csv

from .course import Course
from .roster import COLUMNS, Row, ids_of, match, name_parts, number, read_roster
from .spreadsheet import read_grades, save, write_grades
from .students import name_and_number

Table = list[tuple[Row, Row]]  # each student as the platform has them, and their scores


def export(course: Course, roster: Path | None, same: dict[str, str]) -> int:
    """Returns the number of problems. `same` has students' ids in the roster."""
    scores, points = _current_scores(course)
    for student, login in same.items():
        if student not in scores or not roster:
            raise SystemExit(f"--same needs --roster, and one of these: {', '.join(scores)}.")
        course.remember("roster", student, login)
    if roster:
        chosen, key, people, headings = read_roster(roster, points)
        matched, problems = match(course, list(scores), chosen, key, people)
        table = [
            (person, {name: max(scores[s].get(name, "") for s in folders) for name in points})
            for person in people
            if (folders := matched.get(person[key]))
        ]
        print(f"{len(matched)} student(s) matched to the roster, in {chosen}.csv.")
        for person in people:
            if person[key] not in matched:
                print(f"No work is matched to {' '.join(name_parts(person))} ({person[key]}).")
        _write(course, chosen, table, points, headings)
        course.remember("matched", chosen, "yes")
    else:
        chosen = ""
        problems = [
            f"{student}: this is not a username. Give the gradebook's download as --roster."
            for student in scores
            if name_and_number(student)[1]
            and set(ids_of(course, student).values()) <= {"moodle", None}
        ]
    for platform in (each for each in COLUMNS if each != chosen):
        exists = (course.root / "export" / f"{platform}.csv").exists()
        if exists and roster:
            print(f"{platform}.csv is left as it was.")
        elif exists and course.recall("matched", platform):
            problems.append(f"{platform}.csv is left as it was. Give its --roster, or delete it.")
        else:
            table = [(_identity(course, each, platform), scores[each]) for each in scores]
            _write(course, platform, table, points, {})
            course.forget("matched", platform)
    for name, most in points.items():
        scored = sum(bool(each.get(name)) for each in scores.values())
        print(f"{name}: {scored} of {len(scores)} students have a score, out of {most} points.")
    print(f"The files are in {course.root / 'export'}.", *problems, sep="\n")
    return len(problems)


def _current_scores(course: Course) -> tuple[dict[str, Row], Row]:
    """Each student's scores, and the points of each set in which anyone has one."""
    if course.recall("outdated", "grades.csv") or not course.memory.get("graded"):
        raise SystemExit("The scores are missing or out of date. Run `homework grade` first.")
    rows = read_grades(write_grades(course)[0])
    scores: dict[str, Row] = defaultdict(dict)
    for row in rows:
        scores[row["student_id"]][row["assignment"]] = row["score"]
    most = {row["assignment"]: row["max_score"] for row in rows if row["max_score"]}
    scored = [row["assignment"] for row in rows if row["score"]]
    return scores, {name: most.get(name, "") for name in scored}


def _write(course: Course, platform: str, table: Table, points: Row, headings: Row) -> None:
    """An empty cell can clear a grade, so give back the roster's, and write no row for nothing."""
    rows = [{"Student": "Points Possible"} | points] * (platform == "canvas")
    for person, scores in table:
        who, ours = " ".join(name_parts(person)), {n: s for n, s in scores.items() if s}
        theirs = {name: person[heading] for name, heading in headings.items()}
        for name, score in list(ours.items()):
            if platform != "canvas" and isinstance(number(score), str):
                print(
                    f"{platform}.csv takes only numbers. Enter {who}'s {score} in {name} by hand."
                )
                del ours[name]
            elif theirs.get(name) == "EX" != score:
                print(f"{who} stays excused from {name}, as in the roster, and not {score}.")
                del ours[name]
        rows += [person | theirs | ours] if ours else []
    frame = pd.DataFrame(rows, columns=[*COLUMNS[platform], *points], dtype=object)
    if gaps := [name for name in points if frame[name].isna().any() and platform != "blackboard"]:
        print(
            f"{platform}.csv has empty scores in {', '.join(gaps)}, which would clear grades "
            "entered there. To keep those, give a --roster that has a column of that name."
        )
    content = as_csv(frame.rename(columns=headings))
    content = _quoted(content) if platform == "blackboard" else content
    save(course, course.root / "export" / f"{platform}.csv", content)


def _identity(course: Course, student: str, platform: str) -> Row:
    """Who a student is to a platform, going by the zips alone."""
    ids = ids_of(course, student)
    own = next((id_ for id_ in ids if ids[id_] == platform), next(iter(ids)))
    if ids[own] == platform == "canvas" and (digits := name_and_number(own)[1]):
        return {"Student": student, "ID": digits}
    return {"Student": student, "SIS Login ID": own, "Username": own}


def _quoted(content: bytes) -> bytes:
    """Blackboard's manual asks for quotation marks round every cell."""
    rows = csv.reader(io.StringIO(content.decode("utf-8-sig")))
    csv.writer(text := io.StringIO(), quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue().encode("utf-8-sig")
