"""Sort the flat zip that a learning platform exports into submitted/STUDENT/SET/."""

import itertools
import re
import zipfile
from collections import defaultdict
from pathlib import Path, PurePosixPath

from course_engine.files import write_whole

from .course import Course

MOST_BYTES = 50_000_000  # in one submitted file
# The groups of the first pattern that matches a file's path, joined, name the student.
PATTERNS = [
    r"^([^/]+?_\d+)_assignsubmission_",  # Moodle: Full Name_123_assignsubmission_file_hw1.ipynb
    r"([^_/]+)_attempt_\d{4}-",  # Blackboard: Homework 1_username_attempt_2026-...
    r"(?:^|/)([^_/]+)_(?:LATE_|late_)?(\d+)_\d+_[^/]+$",  # Canvas: lastfirst_123_456_hw1.ipynb
    r"(?:^|/)([^/]+?)[_ -]{set}\.\w+$",  # student_hw1.ipynb
    r"(?:^|/){set}[_ -](?!\(\d+\))([^/]+)\.\w+$",  # hw1_student.ipynb
    r"([^/]+)/{set}\.\w+$",  # student/hw1.ipynb
]


def student_of(path: str, name: str, pattern: str | None = None) -> str:
    """The student's id, as a folder's name on any system, or an empty string."""
    for each in [pattern] if pattern else PATTERNS:
        if match := re.search(each.replace("{set}", re.escape(name)), path):
            return re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", "_".join(match.groups(""))).strip(" .")
    return ""


def collect(
    course: Course, name: str, archive: Path, pattern: str | None, same: dict[str, str]
) -> int:
    """Returns the number of files that could not be placed."""
    course.require_set(name)
    with zipfile.ZipFile(archive) as bundle:
        handed_in = defaultdict(list)
        for entry in bundle.infolist():
            parts = PurePosixPath(entry.filename).parts
            if not entry.is_dir() and not any(p.startswith((".", "__MACOSX")) for p in parts):
                student = student_of(entry.filename, name, pattern)
                handed_in[same.get(student, student)].append(entry)
        problems = [
            f"{entry.filename}: no student's name found. Describe the names with --pattern."
            for entry in handed_in.pop("", [])
        ]
        for student, entries in handed_in.items():
            folder = course.root / "submitted" / student / name
            folder.mkdir(parents=True, exist_ok=True)
            notebooks = [entry for entry in entries if entry.filename.endswith(".ipynb")]
            if len(notebooks) != 1:
                problems.append(f"{student}: {len(notebooks)} notebooks. See {folder}.")
            for entry in entries:
                file = f"{name}.ipynb" if [entry] == notebooks else Path(entry.filename).name
                if entry.file_size > MOST_BYTES:
                    problems.append(f"{entry.filename}: over {MOST_BYTES // 10**6} MB. Left out.")
                else:
                    _place(bundle.read(entry), folder / file)
    print(f"Collected {name} from {len(handed_in)} student(s).", *problems, sep="\n")
    return len(problems)


def _place(content: bytes, path: Path) -> None:
    if path.exists() and path.read_bytes() != content:
        names = (path.with_name(f"{path.name}.earlier-{n}") for n in itertools.count(1))
        print(f"Kept the earlier {path} as {path.rename(next(p for p in names if not p.exists()))}")
    write_whole(path, content)
