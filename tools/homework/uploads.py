"""Read the names in a zip of submissions: whose each file is, and what they called it."""

import functools
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from zipfile import ZipFile, ZipInfo

FORMS = {
    # Ada Lovelace_1815_assignsubmission_file/hw1.ipynb, with _, _/ or / after "file"
    "moodle": r"(?P<who>[^/]+?_\d+)_assignsubmission_[a-z]+_?/?(?P<file>.+)",
    # Homework 1_ada_attempt_2026-10-01-09-00-00_hw1.ipynb, and a receipt that ends 00.txt
    "blackboard": r"(?P<who>[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){2,5})(?:_(?P<file>.+)|\.txt)",
    # lovelaceada_LATE_1815_99_hw1.ipynb, where 99 is the upload's serial number
    "canvas": r"(?P<who>[^/]+?)_(?P<late>LATE_|late_)?(?P<user>\d+)_"
    r"(?:(?P<serial>\d+)_|(?=(?:text|link)\.html$))(?P<file>[^/]+)",
}
MOST_BYTES = 50_000_000  # in one submitted file
CLUTTER = (".", "__MACOSX", "__pycache__")
NOT_NAMES = r"final|draft|copy|late|v\d+|\(\d+\)|submissions?|submitted|exports?|downloads?"


@dataclass(frozen=True)
class Upload:
    entry: ZipInfo
    path: str
    platform: str  # one of FORMS, or "hand"
    file: PurePosixPath  # without the platform's prefix
    handed_in: str  # the time of the attempt, which only Blackboard gives
    serial: int  # only Canvas gives one
    late: bool

    @property
    def kind(self) -> str:
        return self.file.suffix.lower()

    @property
    def time(self) -> str:
        return self.handed_in or "{}-{:02}-{:02} {:02}:{:02}:{:02}".format(*self.entry.date_time)


def read_zip(bundle: ZipFile, titles: str) -> list[Upload]:
    """The files that are not clutter. `titles` is a regular expression: see `student_of`."""
    uploads = []
    for entry in bundle.infolist():
        parts = [part for part in re.split(r"[/\\]", entry.filename) if safe(part)]
        if entry.is_dir() or not parts or any(part.startswith(CLUTTER) for part in parts):
            continue
        if entry.flag_bits & 1:
            raise SystemExit("That zip has a password. Unpack it, and zip it again without one.")
        path = "/".join(map(safe, parts))
        platform, fields = _form(path, titles)
        file = PurePosixPath(fields.get("file", path) or "blackboard.txt")
        time = fields.get("time", "")
        time = f"{time[:10]} {time[11:].replace('-', ':')}".strip()
        serial, late = int(fields.get("serial") or 0), bool(fields.get("late"))
        uploads.append(Upload(entry, path, platform, file, time, serial, late))
    return uploads


def safe(name: str) -> str:
    """A name that a file or a folder can have on any system."""
    return re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", name).strip(" .")


def student_of(path: str, titles: str, listing: Mapping[str, str]) -> str:
    """The student's id, or "".

    `titles` is a regular expression for the names of the set and of the files that it asks for.
    `listing` has all the zip's paths, each with its first line.
    """
    platform, parts = _form(path, titles)
    if platform == "blackboard":
        receipt = listing.get(f"{path.partition('_attempt_')[0]}_attempt_{parts['time']}.txt", "")
        return _username(parts["who"], receipt, titles, listing)
    if platform == "hand":
        return _named_by_hand(path, titles, listing)
    return "_".join(filter(None, [parts["who"], parts.get("user")]))


@functools.cache
def _form(path: str, titles: str) -> tuple[str, dict[str, str]]:
    for platform, form in FORMS.items():
        match = re.fullmatch(f"(?:[^/]+/)*?{form}", path)
        if not match:
            continue
        # By their numbers alone, hw1_2026_10_ada.ipynb and ada/run_1_2_a.csv would be Canvas's.
        attachment = any(_labels(path, titles)[:-1]) and not path.endswith((".ipynb", ".py"))
        if platform != "canvas" or (_label(match["who"], titles) and not attachment):
            return platform, match.groupdict("")
    return "hand", {}


def _username(who: str, receipt: str, titles: str, listing: Mapping[str, str]) -> str:
    """`who` is TITLE_USERNAME, and either may have underscores of its own."""
    if (stated := re.search(r"\(([^()]+)\)\s*$", receipt)) and who.endswith(f"_{stated[1]}"):
        return stated[1]
    forms = [_form(path, titles) for path in listing]
    shared = os.path.commonprefix([p["who"] for platform, p in forms if platform == "blackboard"])
    cuts = [i for i, letter in enumerate(shared) if letter == "_" and " " not in who[i:]]
    if len(cuts) > 1:  # the title ends as the set's name does: Homework_1, for hw1
        ending = re.sub(r"[^|]*?(\d+)(?=\||$)", r"\1", titles)
        cuts = [i for i in cuts if re.search(rf"(?<!\d)({ending})$", who[:i], re.IGNORECASE)]
    return who[cuts[0] + 1 :] if len(cuts) == 1 else ""


def _label(text: str, titles: str) -> str:
    noise = rf"(?:^|[_ -]+)(?:{titles}|{NOT_NAMES})(?=$|[_ -])"
    return safe(re.sub(noise, "", text, flags=re.IGNORECASE).strip("_-"))


@functools.cache
def _labels(path: str, titles: str) -> tuple[str, ...]:
    """What could be a name in each folder of the path, and then in the file's name (or "")."""
    file = PurePosixPath(path)
    folders = [_label(part, titles) for part in file.parent.parts]
    titled = re.search(rf"(^|[_ -])({titles})($|[_ -])", file.stem, re.IGNORECASE)
    return *filter(None, folders), _label(file.stem, titles) if titled else ""


def _named_by_hand(path: str, titles: str, listing: Mapping[str, str]) -> str:
    """The first label that tells the students apart, unless another label might be the name."""
    main = [p for p in listing if re.search(r"\.ipynb$|mylogit[^/]*\.py$", p)]
    works = {_labels(p, titles) for p in main if _form(p, titles)[0] == "hand"} - {("",)}
    mine = _labels(path, titles)
    while len(works) > 1 and all(w[0] == mine[0] and any(w[1:]) for w in works):  # a wrapper
        works, mine = {work[1:] for work in works}, mine[1:]
    inside = {work[1:] for work in works if work[0] == mine[0]}
    if not inside:  # bob/hw1.pdf is Bob's, but data/doses.csv is nobody's
        return mine[0] if re.search(titles, PurePosixPath(path).name) else ""
    unclear = all(len(rest) > 1 for rest in inside) or sum(map(any, inside)) > 1
    return "" if unclear else mine[0]
