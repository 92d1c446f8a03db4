"""The record of a learner's verdicts. docs/studying.md describes its format."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from .folder import STATE, editing, learners_folder, read_entries

RECORD = Path(STATE, "progress.json")


class Entry(NamedTuple):
    status: str  # the latest verdict
    time: str  # of that verdict, in ISO 8601 and UTC
    misses: int  # how many verdicts have been "not yet"


def record(id: str, status: str, folder: str | Path | None = None) -> None:
    """Note the verdict of one check. Outside a learner's folder, or if that fails, do nothing."""
    is_task = "." not in id
    if not id or (status == "not attempted" and not is_task):
        return  # running a blank exercise takes nothing away
    with suppress(OSError):
        if home := learners_folder(folder):
            with editing(home / RECORD) as entries:
                earlier = _entry(entries.get(id))
                if earlier or status != "not attempted":
                    misses = (earlier.misses if earlier else 0) + (status == "not yet")
                    now = datetime.now(UTC).isoformat(timespec="milliseconds")
                    entries[id] = Entry(status, now, misses)._asdict()


def forget(ids: Iterable[str], folder: Path) -> None:
    with editing(folder / RECORD) as entries:
        for id in ids:
            entries.pop(id, None)


def read_record(folder: Path) -> dict[str, Entry]:
    """The latest verdict for each id. If the record cannot be read, say so and return none."""
    try:
        entries = read_entries(folder / RECORD)
    except ValueError:
        print(f"{RECORD} is damaged. Your next check will set it aside and start a new record.")
        return {}
    except OSError as error:
        print(f"Cannot read your progress: {error}.")
        return {}
    return {id: entry for id, fields in entries.items() if (entry := _entry(fields))}


def _entry(fields: Any) -> Entry | None:
    match fields:
        case {"status": str(status), "time": str(time), "misses": int(misses)}:
            return Entry(status, time, misses)
    return None
