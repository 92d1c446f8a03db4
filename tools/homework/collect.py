"""Sort a platform's zip into submitted/STUDENT/SET/. The latest of each file counts."""

import itertools
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

from course_utils.course import COURSE

from .belonging import Belonging
from .course import LABS, Course, digest, files_in, store
from .students import find_folders
from .submissions import BOOKKEEPING, LATE, TIMESTAMP
from .uploads import MOST_BYTES, Upload, read_zip, safe, student_of

ARCHIVES = (".zip", ".7z", ".rar", ".tar", ".gz", ".tgz")
LIBRARY = COURSE.library


def collect(
    course: Course, name: str, archive: Path, pattern: str | None, same: dict[str, str]
) -> int:
    """Returns the number of problems. `same` has the folder for each id that was asked about."""
    course.require_set(name)
    wanted = [LIBRARY] if name == LABS else [path.name for path in course.notebooks(name)]
    titles = "|".join(re.escape(Path(file).stem) for file in [name, *wanted, LIBRARY])
    with ZipFile(archive) as bundle:
        handed_in, belonging = _by_student(bundle, titles, pattern), Belonging(course, name)
        problems = belonging.leave_out_others(bundle, handed_in)
        problems += [
            f"{upload.entry.filename}: no student's name found. Describe the names with --pattern."
            for upload in handed_in.pop("", [])
        ]
        _take_answers(course, same, handed_in)
        folders, questions = find_folders(course, name, handed_in)
        for student, folder in folders.items():
            shelf = Shelf(course, folder, name)
            if any(belonging.set_of(shelf.folder / file) not in (None, name) for file in wanted):
                shelf.forget_ages(wanted)
            with shelf.keeping_marks(wanted):
                found = _unpack(bundle, handed_in[student], wanted, shelf)
            problems += [f"{folder}: {problem}" for problem in found]
    print(f"Collected {name} from {len(folders)} student(s).", *problems, *questions, sep="\n")
    return len(problems) + len(questions)


def _by_student(bundle: ZipFile, titles: str, pattern: str | None) -> dict[str, list[Upload]]:
    """The files under each student's id, and under "" those that fit nobody."""
    uploads = read_zip(bundle, titles)
    listing = {u.path: bundle.open(u.entry).readline(500).decode(errors="replace") for u in uploads}
    found: dict[str, list[Upload]] = {}
    owners: dict[str, str] = {}
    for upload in uploads:
        student = named = student_of(upload.path, titles, listing)
        if pattern:
            match = re.search(pattern, upload.entry.filename)
            student = safe("_".join(match.groups(""))) if match else ""
        if student and upload.platform != "hand" and owners.setdefault(student, named) != named:
            raise SystemExit(
                f"Your pattern makes one student of {owners[student]} and {named}. "
                "Leave out --pattern."
            )
        found.setdefault(student, []).append(upload)
    return found


def _take_answers(course: Course, same: dict[str, str], ids: dict[str, list[Upload]]) -> None:
    for student, folder in same.items():
        exists = folder == safe(folder) and (course.root / "submitted" / folder).is_dir()
        if student not in ids or not (folder in ids or (folder and exists)):
            raise SystemExit(
                f'--same "{student}" "{folder}" needs an id from this zip, and then a folder in '
                f"submitted/ or an id from this zip. The zip's ids are: {', '.join(ids)}."
            )
        course.remember("folders", student, folder)
        if student == folder:
            course.remember("apart", student, "yes")


class Shelf:
    """A submission's folder. homework.json has each file's age, so zips can come in any order."""

    def __init__(self, course: Course, student: str, name: str) -> None:
        self.course, self.folder = course, course.root / "submitted" / student / name
        self.key = f"{student}/{name}"
        everyones = course.memory.setdefault("collected", {})
        if not self.folder.exists():  # deleting it starts afresh
            everyones[self.key] = {}
        self.ages = everyones.setdefault(self.key, {})
        self.folder.mkdir(parents=True, exist_ok=True)

    def holds(self, file: str, content: bytes) -> bool:
        path = self.folder / file
        return path.is_file() and path.read_bytes() == content

    def forget_ages(self, wanted: list[str]) -> None:
        """Let any upload replace what is here, however old it is."""
        self.ages |= dict.fromkeys([*self.ages, *wanted], (0, "", -1))

    @contextmanager
    def keeping_marks(self, wanted: list[str]) -> Iterator[None]:
        """Graded work that only gains LATE, a time or a file's proper name is no resubmission."""

        def work() -> set[tuple[str, bytes]]:
            files = [f for f in files_in(self.folder).values() if not BOOKKEEPING.fullmatch(f.name)]
            return {(f.name if f.name in wanted else "", f.read_bytes()) for f in files}

        graded = (self.course.recall("graded", self.key) or "").startswith(digest(self.folder))
        before = work()
        yield
        if graded and work() == before:
            self.course.remember("marked", self.key, digest(self.folder))

    def put(self, file: str, content: bytes | None, upload: Upload) -> None:
        """Store a file, or with no content withdraw it, unless a later upload has had its say."""
        path = self.folder / file
        mark = f"withdrawn by {upload.entry.CRC}" if content is None else zlib.crc32(content)
        present = path.read_bytes() if path.exists() else None
        serial, time, last_mark = self.ages.get(file, (0, "", -1))
        if serial and upload.serial:
            outdated = (upload.serial, upload.time) < (serial, time)
        elif file in self.ages or present in (None, content):
            outdated = upload.time < time
        else:  # its age is not on record, but this one may have given way to it before
            outdated = _spare_name(path, content).exists()
        if outdated:
            self._set_aside(path, None if content == present else content)
            return
        # The same file is not stored twice, because the instructor may have mended it since.
        if content != present and (present is None or mark != last_mark):
            self._set_aside(path, present)
            if content is None:
                path.unlink()
            else:
                store(path, content)
            self.course.remember("outdated", "grades.csv", "yes")
        self.ages[file] = (upload.serial, upload.time, mark)
        self.course.save()

    @staticmethod
    def _set_aside(path: Path, content: bytes | None) -> None:
        if content is not None and path.name not in (LATE, TIMESTAMP):
            store(spare := _spare_name(path, content), content)
            print(f"An earlier attempt is kept as {spare}.")


def _spare_name(path: Path, content: bytes | None) -> Path:
    names = (path.with_name(f"{path.name}.earlier-{n}") for n in itertools.count(1))
    return next(name for name in names if not name.exists() or name.read_bytes() == content)


def _unpack(bundle: ZipFile, uploads: list[Upload], wanted: list[str], shelf: Shelf) -> list[str]:
    """Store one student's files, attempt by attempt. Returns what went wrong."""
    uploads = sorted(uploads, key=lambda upload: (upload.handed_in, upload.serial))
    problems = []
    for _, group in itertools.groupby(uploads, key=lambda upload: upload.handed_in):
        attempt = list(group)
        names, in_doubt = _names(attempt, wanted)
        for file in in_doubt:  # an earlier attempt must not be graded in its place
            shelf.put(file, None, attempt[-1])
        for upload, file in names.items():
            if upload.entry.file_size > MOST_BYTES:
                problems.append(f"{upload.file} is over {MOST_BYTES // 10**6} MB. Left out.")
                continue
            try:
                content = bundle.read(upload.entry)
                if upload.kind in ARCHIVES and not shelf.holds(file, content):
                    for packed in set(wanted) - set(names.values()):
                        if Path(packed).stem in file.lower():  # hw1.zip supersedes hw1.ipynb
                            shelf.put(packed, None, upload)
                shelf.put(file, content, upload)
            except OSError as error:  # one student's file must not stop the rest
                problems.append(f"{upload.file} is left out: {error}")
    latest = uploads[-1]
    if latest.platform == "canvas":
        shelf.put(LATE, b"" if latest.late else None, latest)
    if latest.handed_in:
        shelf.put(TIMESTAMP, latest.handed_in.encode(), latest)
    missing = [shelf.folder / file for file in dict.fromkeys([*wanted, *in_doubt])]
    return problems + [_advice(path) for path in missing if not path.exists()]


def _advice(missing: Path) -> str:
    held = [str(place) for place in files_in(missing.parent)]
    if archives := [name for name in held if name.lower().endswith(ARCHIVES)]:
        advice = f"Unzip {' or '.join(archives)}, and copy the right file"
    elif any(missing.suffix in name.lower() for name in held):
        advice = "Copy the right one"
    else:
        advice = "Ask them for it, and copy it"
    found = ", ".join(held) or "no file"
    return f"which is {missing.name}? They handed in {found}. {advice} to {missing}."


def _names(attempt: list[Upload], wanted: list[str]) -> tuple[dict[Upload, str], list[str]]:
    """What to call each file of an attempt, and the wanted names that several files could have."""
    chosen: dict[Upload, str] = {}
    in_doubt = []
    for file in map(PurePosixPath, dict.fromkeys([*wanted, LIBRARY])):
        stem = re.escape(file.stem)
        kind = [u for u in attempt if u.kind == file.suffix and u not in chosen]
        like = [u for u in kind if re.search(rf"{stem}(?!\d)", u.file.name, re.IGNORECASE)]
        like = [u for u in like if u.file.name == file.name or u.file.name not in wanted]
        like = like or (kind if wanted == [file.name] else [])
        # Canvas numbers the uploads of one name, and their serial numbers give the order.
        renumbered = all(u.serial and re.fullmatch(rf"{stem}(-\d+)?", u.file.stem) for u in like)
        if len(like) == 1 or renumbered:
            chosen |= dict.fromkeys(like, file.name)
        else:
            in_doubt.append(file.name)
    home = next(iter(chosen), attempt[0]).file.parent  # attachments stay where the code expects
    names = {}
    for upload in attempt:
        own = upload.file.relative_to(home) if home in upload.file.parents else upload.file.name
        reserved = in_doubt + [LATE, TIMESTAMP] * (upload.platform != "hand")
        clashes = str(own).lower() in map(str.lower, reserved)
        names[upload] = chosen.get(upload, f"their {own}" if clashes else str(own))
    return names, in_doubt
