"""What has been handed in, and whether it has been graded as it now stands."""

import re
from dataclasses import dataclass
from pathlib import Path

from .course import BRIEF, LABS, Course, digest, files_in

LATE, TIMESTAMP = "LATE", "timestamp.txt"
BOOKKEEPING = re.compile(rf"{re.escape(TIMESTAMP)}|{LATE}|.*\.earlier-\d+")


@dataclass(frozen=True)
class Submission:
    course: Course
    student: str
    name: str  # of the set
    content: str  # a fingerprint of what was handed in

    @property
    def key(self) -> str:
        return f"{self.student}/{self.name}"

    @property
    def fingerprint(self) -> str:
        """Of the work, and of the set that grades it."""
        return f"{self.content} {(self.course.recall('built', self.name) or '')[:BRIEF]}"

    @property
    def parts(self) -> list[str]:
        """The names of the set's notebooks."""
        return [LABS] if self.name == LABS else [p.stem for p in self.course.notebooks(self.name)]

    def folder(self, stage: str) -> Path:
        return self.course.root / stage / self.student / self.name

    def notebook(self, part: str, stage: str = "autograded") -> Path:
        return self.folder(stage) / f"{part}.ipynb"

    @property
    def graded(self) -> bool:
        kept = all(self.notebook(part).exists() for part in self.parts)
        return kept and self.course.recall("graded", self.key) == self.fingerprint

    def attachments(self) -> dict[Path, Path]:
        """Their other files, by their places in their folder. A link could lead anywhere."""
        notebooks = [self.notebook(part, "submitted") for part in self.parts]
        return {
            place: file
            for place, file in files_in(self.folder("submitted")).items()
            if not (file in notebooks or file.is_symlink() or BOOKKEEPING.fullmatch(file.name))
        }


def submissions(course: Course) -> list[Submission]:
    return [
        Submission(course, folder.parent.name, name, digest(folder))
        for name in [*course.sets(), LABS]
        for folder in sorted(student / name for student in course.root.glob("submitted/*"))
        if folder.is_dir()
    ]


def strays(course: Course) -> dict[str, str]:
    """What lies in submitted/ without being a student's folder for a set."""
    top, sets = course.root / "submitted", [*course.sets(), LABS]
    found = [path for path in top.glob("*") if path.is_file()]
    found += [path for path in top.glob("*/*") if path.name not in sets or path.is_file()]
    return {
        path.relative_to(top).as_posix(): "misplaced. Put it as STUDENT/hw1/hw1.ipynb."
        for path in found
        if not path.name.startswith(".")
    }
