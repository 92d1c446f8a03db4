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
from .editions import edition, first_release, identify, is_edition, starting_point
from .merge import merge
from .notebooks import Notebook, keep_pictures, parse, serialise

BACKUPS = "backups"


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
        backup = None if theirs == release else _back_up(path, theirs)
        write_whole(path, release)
        _add_edition(given, installed, release)
    return backup


def _editions_given(folder: Path, installed: Path) -> AbstractContextManager[dict[str, Any]]:
    """Each edition of one file that the folder has had, oldest first, by the digest of its bytes.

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
        _update_notebook(course, path, theirs, notebook, release, given, changes)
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
) -> None:
    new = parse(release)
    editions = [each for each in given.values() if is_edition(each)]
    first = [first_release(course)[path.name]] if path.name in first_release(course) else []
    base = starting_point(theirs["cells"], first + editions if editions else [edition(new), *first])
    began_as = {id: " ".join(old) for id, old in base.items()}
    is_current = list(given)[-1:] == [_digest(release)] and began_as == edition(new)

    result, noted = copy.deepcopy(theirs), False
    cells = identify(result["cells"], base, new["cells"])
    if not is_current:
        merged, noted = merge(base, cells, {cell["id"]: cell for cell in new["cells"]})
        result = new | {"cells": merged, "metadata": new["metadata"] | theirs["metadata"]}
    keep_pictures(result)
    if result == theirs:
        return
    if list(edition({"cells": cells.values()}).items()) != list(began_as.items()):
        _back_up(path, content)
    _replace(path, content, release if result == new else serialise(result))
    if not is_current:
        changes.updated.append(path.name)
    if noted:
        changes.noted.append(path.name)


def _replace(path: Path, expected: bytes, content: bytes) -> None:
    if not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, "Read-only file")
    if path.read_bytes() != expected:
        raise OSError(errno.EBUSY, "Saved just now by another program")
    write_whole(path, content)


def _back_up(path: Path, content: bytes) -> Path:
    """The name depends on the content, so that no backup replaces a different one."""
    backup = path.parent / BACKUPS / f"{path.stem}-{date.today()}-{_digest(content)}{path.suffix}"
    backup.parent.mkdir(exist_ok=True)
    if backup.exists() and backup.read_bytes() != content:  # they have worked in the backup
        backup = backup.with_stem(f"{backup.stem}-{_digest(backup.read_bytes())}")
    write_whole(backup, content)
    return backup


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:12]
