"""A map of the course, marked with the learner's verdicts."""

import json
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from ..checking.catalogue import lesson_exercises
from ..checking.labs.library import lab_tasks
from ..course import Course, key
from ..folder import learners_folder
from ..record import Entry, read_record
from .notebooks import source

MARKS = {"correct": "✔", "passed": "✔", "not yet": "✘", "waiting": "…", "borrowed": "↗"}
UNTRIED = "○"
LEGEND = "✔ done   ✘ not yet   ○ not attempted   … waiting on another task   ↗ borrowed"
PLAIN = str.maketrans("✔✘○…↗·", "+x.~b-")  # for a console that lacks the marks
# The start page is stored with these words, so they must also suit a learner who is in the folder.
NO_FOLDER = "Each run of this cell shows your progress, if the course's launcher opened this page."


@dataclass
class Row:
    """One notebook, with the status of each of its exercises and tasks."""

    path: Path
    title: str
    opens: str  # the part of the course that begins here, if any
    statuses: dict[str, str]

    def marks(self) -> str:
        return " ".join(MARKS.get(status, UNTRIED) for status in self.statuses.values())

    def done(self) -> int:
        return self.marks().count("✔")

    def summary(self) -> str:
        if not self.statuses:
            return ""
        wrong = [id for id, status in self.statuses.items() if status == "not yet"]
        count = f"{self.done()} of {len(self.statuses)}"
        return f"{count}; look again at {', '.join(wrong)}" if wrong else count


@dataclass(repr=False)
class Map:
    """Text in a terminal, and a table with links in a notebook."""

    rows: list[Row]

    def total(self) -> str:
        done, checks = (sum(map(f, self.rows)) for f in (Row.done, lambda row: len(row.statuses)))
        return f"You have done {done} of {checks} exercises and lab tasks."

    def __repr__(self) -> str:
        titles = max(len(row.title) for row in self.rows)
        marks = max(len(row.marks()) for row in self.rows)
        lines = [self.total()]
        for row in self.rows:
            lines += ["", row.opens] if row.opens else []
            lines += [f"  {row.title:{titles}}  {row.marks():{marks}}  {row.summary()}".rstrip()]
        return "\n".join([*lines, "", LEGEND])

    def _repr_markdown_(self) -> str:
        lines = [self.total(), "", "| notebook | checks | done |", "| :-- | :-- | :-- |"]
        for row in self.rows:
            lines += [f"| **{row.opens}** | | |"] if row.opens else []
            lines += [f"| [{row.title}]({row.path.name}) | {row.marks()} | {row.summary()} |"]
        return "\n".join([*lines, "", LEGEND.replace("   ", " &emsp; ")])


def progress_map(course: Course, folder: Path) -> Map:
    record = read_record(folder)
    parts = [list(paths) for _, paths in groupby(course.lessons(), course.part)]
    return Map([_row(course, path, record, path == part[0]) for part in parts for path in part])


def _row(course: Course, path: Path, record: dict[str, Entry], opens: bool) -> Row:
    ids = [
        *lab_tasks(course, key(path)),
        *(each.id for each in lesson_exercises(course, key(path))),
    ]
    title = source(json.loads(path.read_bytes())["cells"][0]).splitlines()[0].removeprefix("# ")
    statuses = {id: record[id].status if id in record else "" for id in ids}
    return Row(path, title, course.part(path) if opens else "", statuses)


def show_progress(course: Course, folder: str | Path | None = None) -> None:
    """Show every lesson and lab, with a mark for each of its exercises.

    Parameters
    ----------
    folder : str or Path, optional
        Your lessons' folder. By default, the one that you are working in.

    Examples
    --------
    >>> show_progress()
    Each run of this cell shows your progress, if the course's launcher opened this page.
    """
    from IPython.display import display

    if home := learners_folder(folder):
        display(progress_map(course, home))
    else:
        print(f"No progress is recorded in {folder}." if folder else NO_FOLDER)
