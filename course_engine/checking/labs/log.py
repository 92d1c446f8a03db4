"""What the worker leaves for the supervisor, which reads it once the worker has ended."""

import contextlib
import faulthandler
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .verdict import Verdict

PATIENCE = 4  # code that ignores its time limit is killed after this many times as long
DIED = "ended the whole Python process. Look for os._exit, or for a vast array."


class Log:
    def __init__(self, scratch: Path) -> None:
        self._lines = (scratch / "log").open("w", encoding="utf-8", buffering=1)
        self._alarm = (scratch / "alarm").open("w", encoding="utf-8")

    def write(self, **entry: Any) -> None:
        self._lines.write(json.dumps(entry) + "\n")

    @contextlib.contextmanager
    def risking(self, names: list[str], stuck: str, died: str, seconds: float) -> Iterator[None]:
        """Run code that may never come back. If it does not, these tasks take the blame."""
        self.write(
            stuck=dict.fromkeys(names, Verdict("not yet", stuck)),
            died=dict.fromkeys(names, Verdict("not yet", died)),
        )
        faulthandler.dump_traceback_later(PATIENCE * max(seconds, 1), exit=True, file=self._alarm)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()
            self.write(resumed=True)
