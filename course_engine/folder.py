"""Find the learner's folder, and keep our own JSON files in it."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Any

from .files import as_path, locked, replace, write_whole

STATE = ".course"  # the launcher makes this inside the learner's folder
VERSION = 1  # of the JSON files there


def learners_folder(folder: str | Path | None = None) -> Path | None:
    """`folder`, or the one that we are working in, provided that the launcher laid it out."""
    places = [as_path(folder, "folder")] if folder else [Path.cwd(), *Path.cwd().parents]
    return next((place for place in places if os.path.isdir(place / STATE)), None)


def digest(value: Any) -> str:
    """A short fingerprint of anything that JSON can hold."""
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:8]


class LaterVersion(OSError):
    """A later release wrote this file, so this release must leave it alone."""


def read_entries(path: Path) -> dict[str, Any]:
    """What one of our JSON files holds. Raises ValueError if it is damaged."""
    try:
        content = json.loads(path.read_bytes())
    except FileNotFoundError:
        return {}
    match content:
        case {"version": int(version)} if version > VERSION:
            raise LaterVersion(f"{path.name} was written by a later release of the course")
        case {"version": int(), "entries": dict(entries)}:
            return entries
    raise ValueError(f"{path.name} has no version or no entries")


@contextmanager
def editing(path: Path, patience: float = 5) -> Iterator[dict[str, Any]]:
    """Lend out a file's entries, and save any change. A damaged file is first set aside."""
    with locked(path, patience):
        try:
            entries = read_entries(path)
        except ValueError:
            mark = sha256(path.read_bytes()).hexdigest()[:8]
            replace(path, path.with_suffix(f".damaged-{mark}.json"))
            entries = {}
        before = json.dumps(entries)
        yield entries
        if json.dumps(entries) != before:
            content = json.dumps({"version": VERSION, "entries": entries}, indent=1)
            write_whole(path, f"{content}\n".encode())
