"""Keep one folder for each student, whatever id a zip gives them. In doubt, ask.

homework.json has each id's folder under "folders", and where the id came from under "platforms".
"""

import re
import unicodedata
import zlib
from collections import Counter
from pathlib import Path

from .course import Course
from .uploads import Upload


def plain(name: str) -> str:
    """A name's letters and digits, which are all that every platform's file names keep of it."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFC", name)).casefold()


def name_and_number(student: str) -> tuple[str, str]:
    match = re.fullmatch(r"(.+)_(\d+)", student)
    return (match[1], match[2]) if match else (student, "")


def overlap(folders: list[Path]) -> bool:
    """Whether two of these students' folders hold the same set."""
    sets = [path.name for folder in folders for path in folder.glob("[!.]*")]
    return len(sets) > len(set(sets))


def find_folders(
    course: Course, name: str, handed_in: dict[str, list[Upload]]
) -> tuple[dict[str, str], list[str]]:
    """The folder for each id in a zip for the set `name`, and a question about each other id."""
    existing = {path.name: path for path in sorted(course.root.glob("submitted/*/"))}
    known = course.memory.get("folders", {})
    # The folder smith may be ada_smith's, so a newcomer whose id really is smith needs another.
    taken = {folder: f"{folder} (2)" for id_, folder in known.items() if id_.endswith(f"_{folder}")}
    known = {folder: folder for folder in existing} | taken | known
    folders = {student: known[student] for student in handed_in if student in known}
    free = [path for folder, path in existing.items() if folder not in folders.values()]
    kin = {
        student: [path for path in free if _may_be(course, path.name, student, uploads)]
        for student, uploads in handed_in.items()
        if student not in folders
    }
    claims = Counter(path for paths in kin.values() for path in paths)
    questions = []
    for student, paths in kin.items():
        if not paths:
            folders[student] = student
        elif claims[paths[0]] == 1 and _must_be(course, name, paths, student, handed_in[student]):
            folders[student] = paths[0].name
        else:
            answers = " or ".join(f'--same "{student}" "{path.name}"' for path in paths)
            questions.append(
                f"{student}: not collected. Is this a student you already have? Run the command "
                f'again with {answers}, or for a new student --same "{student}" "{student}".'
            )
    for student, folder in folders.items():
        course.remember("folders", student, folder)
        course.remember("platforms", student, handed_in[student][0].platform)
    return folders, questions


def _may_be(course: Course, folder: str, student: str, uploads: list[Upload]) -> bool:
    theirs, ours = name_and_number(folder), name_and_number(student)
    origin = course.recall("platforms", folder)
    if uploads[0].platform == "canvas":  # the number stays, and the name may change
        return theirs[1] == ours[1] != "" and origin in ("canvas", None)
    if uploads[0].platform == "moodle":  # the name stays, and the number changes with the set
        return ours[0] == theirs[0] or plain(ours[0]) == plain(folder)
    piece = rf"(^|[/_ -]){re.escape(folder)}[/_. -]"  # such as smith, from ada_smith
    unclaimed = folder not in course.memory.get("folders", {}).values()
    named_after_it = unclaimed and any(re.search(piece, upload.path) for upload in uploads)
    return named_after_it or plain(student) == plain(theirs[0] if origin == "moodle" else folder)


def _must_be(
    course: Course, name: str, paths: list[Path], student: str, uploads: list[Upload]
) -> bool:
    """Whether the first of these likely folders is the one, beyond reasonable doubt."""
    platform, origin = uploads[0].platform, course.recall("platforms", paths[0].name)
    if platform == "moodle" and not any((path / name).exists() for path in paths):
        return not overlap(paths) and not any(course.recall("apart", p.name) for p in paths)
    if origin or len(paths) > 1:
        return platform == origin == "canvas"
    # No zip is on record for this folder, so go by what it holds.
    if receipts := list(paths[0].glob("*/*_attempt_*")):
        return all(f"_{student}_attempt_" in receipt.name for receipt in receipts)
    stored = {zlib.crc32(file.read_bytes()) for file in paths[0].glob(f"{name}/*.ipynb")}
    return any(upload.entry.CRC in stored for upload in uploads)
