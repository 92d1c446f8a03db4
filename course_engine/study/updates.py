"""Keep the learner's copies up to date, without ever losing their work."""

import copy
import errno
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from datetime import date
from hashlib import sha256
from pathlib import Path
from typing import Any

from ..course import Course
from ..files import locked, write_whole
from ..folder import STATE, editing
from .editions import Base, edition, first_release, identify, is_edition, likeness, starting_point
from .merge import merge
from .notebooks import Cell, Notebook, keep_pictures, parse, serialise

BACKUPS = "backups"
STAMP = "course_edition"  # in a merged notebook's metadata: the digest of the edition merged in


@dataclass
class Changes:
    """File names, by what happened to them."""

    copied: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    noted: list[str] = field(default_factory=list)
    damaged: list[str] = field(default_factory=list)
    failed: dict[str, list[str]] = field(default_factory=dict)  # by the reason


@contextmanager
def sole_launcher(folder: Path) -> Iterator[None]:
    (folder / STATE / "given").mkdir(parents=True, exist_ok=True)
    with locked(folder / STATE / "launcher", patience=60):
        yield


def update_folder(course: Course, folder: Path) -> Changes:
    """Copy what is missing and update the rest. Hold `sole_launcher` while calling this."""
    changes = Changes()
    for installed in [*course.lessons(), *course.notebooks.glob(course.library)]:
        try:
            with _editions_given(folder, installed) as given:
                _update(course, folder / installed.name, installed, given, changes)
        except OSError as error:
            changes.failed.setdefault(error.strerror or str(error), []).append(installed.name)
    return changes


def reset(folder: Path, installed: Path) -> Path | None:
    """Replace one copy with the installed lesson. Returns the backup, if one was needed."""
    path, release = folder / installed.name, installed.read_bytes()
    with sole_launcher(folder), _editions_given(folder, installed) as given:
        theirs = path.read_bytes() if path.exists() else release
        backup = None if theirs == release else back_up(folder, path, theirs)
        write_whole(path, release)
        _add_edition(given, installed, release)
    return backup


def expect_older_copy(path: Path, cells: list[Cell]) -> None:
    """These cells may be older than the last update, so have the next launch offer it again."""
    if (path.parent / STATE / "given" / f"{path.stem}.json").exists():
        with _editions_given(path.parent, path) as given:
            editions = {mark: each for mark, each in given.items() if is_edition(each)}
            for mark in sorted(editions, key=lambda m: -likeness(cells, editions[m]))[:1]:
                given[mark] = given.pop(mark)


def _editions_given(folder: Path, installed: Path) -> AbstractContextManager[dict[str, Any]]:
    """Each edition of one file that the folder has had, by the digest of its bytes.

    The last is the likeliest origin of a copy that has no stamp.
    It is saved after the file. If we are stopped in between, the same merge runs again harmlessly.
    """
    return editing(folder / STATE / "given" / f"{installed.stem}.json")


def _add_edition(given: dict[str, Any], installed: Path, release: bytes) -> None:
    given.pop(_digest(release), None)  # so that it comes last
    given[_digest(release)] = edition(parse(release)) if installed.suffix == ".ipynb" else {}


def _update(
    course: Course, path: Path, installed: Path, given: dict[str, Any], changes: Changes
) -> None:
    release = installed.read_bytes()
    if not path.exists():
        write_whole(path, release)
        changes.copied.append(path.name)
    elif (theirs := path.read_bytes()) == release:
        pass
    elif _digest(theirs) in given:  # not a byte has changed since we wrote it
        _replace(path, theirs, release)
        changes.updated.append(path.name)
    elif path.suffix == ".ipynb":
        try:
            notebook = parse(theirs)
        except ValueError:
            changes.damaged.append(path.name)
            return
        if _update_notebook(course, path, theirs, notebook, release, given, changes):
            others = {mark: given.pop(mark) for mark in list(given)}
            given |= {_digest(release): edition(parse(release))} | others  # first, if it is new
            return
    if list(given)[-1:] != [_digest(release)]:
        _add_edition(given, installed, release)


def _update_notebook(
    course: Course,
    path: Path,
    content: bytes,
    theirs: Notebook,
    release: bytes,
    given: dict[str, Any],
    changes: Changes,
) -> bool:
    """Returns whether the notebook has a stamp, and so says for itself which edition it holds."""
    new = parse(release)
    mark, base = _origin(course, path, theirs, release, given)
    began_as = {id: " ".join(old) for id, old in base.items()}
    is_current = mark == _digest(release) and began_as == edition(new)

    result, noted = copy.deepcopy(theirs), False
    cells = identify(result["cells"], base, new["cells"])
    if not is_current:
        merged, noted = merge(base, cells, {cell["id"]: cell for cell in new["cells"]})
        result = new | {"cells": merged, "metadata": new["metadata"] | theirs["metadata"]}
        if result != new and (result != theirs or STAMP in theirs["metadata"]):
            result["metadata"][STAMP] = _digest(release)
    keep_pictures(result)
    if result != theirs:
        if list(edition({"cells": cells.values()}).items()) != list(began_as.items()):
            back_up(path.parent, path, content)
        _replace(path, content, release if result == new else serialise(result))
        changes.updated += [] if is_current else [path.name]
        changes.noted += [path.name] if noted else []
    return STAMP in result["metadata"]


def _origin(
    course: Course, path: Path, theirs: Notebook, release: bytes, given: dict[str, Any]
) -> tuple[str, Base]:
    """The digest of the edition that this copy was last given, and the cells that it began as."""
    editions = {mark: each for mark, each in given.items() if is_edition(each)}
    current = {_digest(release): edition(parse(release))}
    if (stamp := str(theirs["metadata"].get(STAMP))) in (stamped := editions | current):
        return stamp, starting_point(theirs["cells"], [stamped[stamp]])
    first = [first_release(course)[path.name]] if path.name in first_release(course) else []
    candidates = [*first, *editions.values()] if editions else [*current.values(), *first]
    return "".join(list(editions)[-1:]), starting_point(theirs["cells"], candidates)


def _replace(path: Path, expected: bytes, content: bytes) -> None:
    if not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, "Read-only file")
    if path.read_bytes() != expected:
        raise OSError(errno.EBUSY, "Saved just now by another program")
    write_whole(path, content)


def back_up(folder: Path, path: Path, content: bytes) -> Path:
    """The name depends on the content, so that no backup replaces a different one."""
    backup = folder / BACKUPS / f"{path.stem}-{date.today()}-{_digest(content)}{path.suffix}"
    backup.parent.mkdir(exist_ok=True)
    if backup.exists() and backup.read_bytes() != content:  # they have worked in the backup
        backup = backup.with_stem(f"{backup.stem}-{_digest(backup.read_bytes())}")
    write_whole(backup, content)
    return backup


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:12]
