"""Read a platform's download of its gradebook, and find the class's students in it."""

import codecs
import io
import re
from collections import defaultdict
from pathlib import Path

import pandas as pd

from .course import Course
from .students import name_and_number, overlap, plain

Row = dict[str, str]
# The columns that say who a row is, in the order that the platform's importer expects.
COLUMNS = {
    "canvas": ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"],
    "moodle": ["First name", "Last name", "ID number", "Username", "Email address"],
    "blackboard": ["Last Name", "First Name", "Username", "Student ID"],
}
LOGINS = ["SIS User ID", "SIS Login ID", "ID number", "Username", "Email address", "Student ID"]
# A column of scores: "hw1 (12)", "Assignment: hw1 (Real)" or "hw1 [Total Pts: 15 Score] |12".
TITLE = re.compile(r"(.+?) *\(\d+\)|(?:[^:]+: )?(.+) \(Real\)|(.+?) *(?:\[.*\])? *\|\d+")


def read_rows(path: Path) -> list[Row]:
    """A CSV or tab-separated file, with every cell as text: 007 is not 7, and NA is a name."""
    raw = path.read_bytes()
    try:
        text = raw.decode("utf-16" if raw.startswith(codecs.BOM_UTF16_LE) else "utf-8-sig")
        separator = max(",;\t", key=text.partition("\n")[0].count)
        table = pd.read_csv(
            io.StringIO(text), sep=separator, dtype=str, na_filter=False, index_col=False
        )
    except ValueError:
        raise SystemExit(f"{path} cannot be read. Download or save it as CSV, in UTF-8.") from None
    return table.rename(columns={"Surname": "Last name"}).map(str.strip).to_dict("records")


def number(cell: str) -> float | str:
    """7, 7.0 and 7,00 are one number. Other text stays as it is."""
    return float(cell.replace(",", ".")) if re.fullmatch(r"-?\d*[.,]?\d+", cell) else cell


def read_roster(path: Path, points: Row) -> tuple[str, str, list[Row], Row]:
    """Its platform, the column that identifies a student, its rows, and each set's heading."""
    rows = read_rows(path)
    for row in rows:
        if "LastName" in row:  # a setting of Canvas's
            row["Student"] = f"{row['LastName']}, {row.get('FirstName', '')}"
    for platform, sign, key in [
        ("canvas", "Student", "ID"),
        ("moodle", "First name", "Email address"),
        ("moodle", "First name", "Username"),
        ("moodle", "First name", "ID number"),
        ("blackboard", "Last Name", "Username"),
    ]:
        if people := {row[key]: row for row in rows if sign in row and row.get(key)}:
            return platform, key, list(people.values()), _headings(rows, points)
    raise SystemExit(
        f"{path} is not a gradebook's download, or has no students. It needs the headings Student "
        "and ID (Canvas); First name, Last name and Email address (Moodle); or Last Name and "
        "Username (Blackboard). If yours are in another language, change them to these."
    )


def _headings(rows: list[Row], points: Row) -> Row:
    """The column of each set that has one. It must be out of the set's points."""
    titles = {h: plain(m[m.lastindex or 0]) for h in rows[0] if (m := TITLE.fullmatch(h))}
    possible = next((row for row in rows if "Points Possible" in row.values()), {})
    headings = {}
    for name, most in points.items():
        if len(found := [h for h in titles if titles[h] == plain(name)]) != 1:
            continue
        headings[name] = heading = found[0]
        stated = re.search(r"\[[^\d\[]*(\d[\d.,]*)[^\[]*\] *\|", heading)
        theirs = stated[1] if stated else possible.get(heading, most)
        if most and number(theirs) != number(most):
            raise SystemExit(
                f'Nothing was exported: {name} is out of {most} points, but "{heading}" is out of '
                f"{theirs or 0}. Change its points to {most} on the platform, download the "
                "gradebook again, and give that as the roster."
            )
    return headings


def name_parts(row: Row) -> list[str]:
    """Given name first."""
    parts = [row.get(column) for column in ("First name", "Last name", "First Name", "Last Name")]
    return list(filter(None, parts)) or row.get("Student", "").split(", ")[::-1]


def ids_of(course: Course, student: str) -> dict[str, str | None]:
    """The ids under which a folder's work came, and then its own name, each with its platform."""
    ids = [id_ for id_, folder in course.memory.get("folders", {}).items() if folder == student]
    return {id_: course.recall("platforms", id_) for id_ in [*ids, student]}


def match(
    course: Course, students: list[str], platform: str, key: str, roster: list[Row]
) -> tuple[dict[str, list[str]], list[str]]:
    """The students' folders under each row's `key`, and a question about each other folder."""
    claims, doubts = defaultdict(list), {}
    for student in students:
        rows = _rows_for(course, student, platform, roster)
        if len(rows) == 1:
            claims[rows[0][key]].append(student)
        else:
            doubts[student] = " or ".join(row[key] for row in rows) or "nobody"
    for person, folders in claims.items():
        # Folders of one person hold different sets. If not, only an answer can be trusted.
        for trusted in (folders, [each for each in folders if course.recall("roster", each)], []):
            if not overlap([course.root / "submitted" / each for each in trusted]):
                break
        for student in set(folders) - set(trusted):
            doubts[student] = f"{person}, but so does other work for the same set"
        claims[person] = trusted
    return {person: folders for person, folders in claims.items() if folders}, [
        f"{' = '.join(ids_of(course, student))}: left out, as it fits {fit}. Who is it? "
        f'Run the command again with --same "{student}" and then their {key}.'
        for student, fit in sorted(doubts.items())
    ]


def _rows_for(course: Course, student: str, platform: str, roster: list[Row]) -> list[Row]:
    """The rows that have one of the student's ids, or failing that their whole name."""
    answer, ids = course.recall("roster", student), ids_of(course, student)
    if answer:
        return [row for row in roster if row.get("ID") == answer] or _with_login(roster, [answer])
    by_id, by_name = _with_login(roster, list(ids)), []
    for row in roster:
        names = {plain("".join(name_parts(row)[::order])) for order in (1, -1)} - {""}
        for id_, origin in ids.items():
            name, digits = name_and_number(id_)
            if digits == row.get("ID") != "" and (origin == "canvas" or plain(name) in names):
                by_id.append(row)
            elif origin not in ("canvas", "blackboard"):
                by_name += [row] * (plain(name if platform == "moodle" else id_) in names)
    return [row for row in roster if row in (by_id or by_name)]


def _with_login(roster: list[Row], ids: list[str]) -> list[Row]:
    wanted = {id_.casefold() for id_ in ids}
    return [row for row in roster if wanted & {row.get(c, "").casefold() for c in LOGINS}]
