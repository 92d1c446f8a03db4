"""The record of a learner's verdicts. docs/studying.md describes its format."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from .course import notebook_key
from .folder import STATE, digest, editing, learners_folder, read_entries

RECORD = Path(STATE, "progress.json")


class Entry(NamedTuple):
    status: str  # the latest verdict
    time: str  # of that verdict, in ISO 8601 and UTC
    misses: int  # how many different attempts have been "not yet"
    attempts: list[str]  # a digest of each, by which to know a rerun


def lesson_of(id: str) -> str:
    """The key of the notebook that an exercise or a practice question is in. A task has none."""
    return notebook_key(id.partition(".")[0])


def is_practice(id: str) -> bool:
    return id.partition(".")[2].isidentifier()


def record(id: str, status: str, attempt: Any = None, folder: Path | None = None) -> str:
    """Note a verdict on `attempt`, which JSON can hold, in the learner's folder if we are in one.

    Returns what the learner must be told if it could not be noted, and otherwise "".
    """
    is_task, home = "." not in id, learners_folder(folder)
    if not (id and home) or (status == "not attempted" and not is_task):
        return ""  # running a blank exercise takes nothing away
    if is_task and home != (folder or Path.cwd()):
        return f"Not recorded: your progress follows the labs in {home}, and this is a copy."
    try:
        with editing(home / RECORD) as entries:
            earlier, mark = _entry(entries.get(id)), digest([status, attempt])
            if _is_news(id, status, mark, earlier):
                entries[id] = _next_entry(status, mark, earlier)._asdict()
    except OSError as error:
        return f"Not recorded in your progress: {error}. Check again once that is put right."
    return ""


def _is_news(id: str, status: str, mark: str, earlier: Entry | None) -> bool:
    """Going back to an earlier answer is news, unless it is to an earlier practice question."""
    if earlier is None:
        return status != "not attempted"
    return mark not in earlier.attempts or (status != earlier.status and not is_practice(id))


def _next_entry(status: str, mark: str, earlier: Entry | None) -> Entry:
    was, _, misses, attempts = earlier or Entry("", "", 0, [])
    is_counted = mark in attempts if attempts else status == was  # older records list none
    misses += status == "not yet" and not is_counted
    now = datetime.now(UTC).isoformat(timespec="milliseconds")
    return Entry(status, now, misses, attempts if mark in attempts else [*attempts, mark])


def forget(lesson: str, folder: Path) -> None:
    """Clear one notebook's exercises and practice. Tasks belong to the library, and stay."""
    with editing(folder / RECORD) as entries:
        for id in [id for id in entries if lesson_of(id) == lesson]:
            del entries[id]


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
            attempts = fields.get("attempts")
            return Entry(status, time, misses, attempts if isinstance(attempts, list) else [])
    return None
