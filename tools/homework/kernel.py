"""A sandboxed process that runs cells, and is stopped if it hangs or swells."""

import json
import math
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from course_engine.checking.patience import WAITING
from course_engine.checking.remote.link import Message

from .sandbox import Sandbox

WORKER = "course_engine.checking.remote.worker"
LONGEST_MESSAGE = 10**8  # bytes
STARTING = 60.0  # seconds


@dataclass(frozen=True)
class Limits:
    """What one cell may use. Setting `cancelled` ends every run."""

    seconds: float = 20  # of the processor's time, so that a busy machine fails nobody
    megabytes: int = 2_000  # of memory and files
    cancelled: threading.Event = field(default_factory=threading.Event, repr=False)


class Stopped(Exception):
    """The process had to go. The message is for the student."""


class Kernel:
    """`role` is "student" or "examiner". `files` are copied into its folder, under their keys."""

    def __init__(self, role: str, files: Mapping[Path, Path], sandbox: Sandbox, limits: Limits):
        self.limits, self._why_stopped = limits, ""
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._scratch = scratch = Path(self._folder.name)
        for name in ("work", "tmp"):
            (scratch / name).mkdir()
        for place, file in files.items():
            (scratch / "work" / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, scratch / "work" / place)
        self._process = psutil.Popen(
            sandbox.command(scratch, "-m", WORKER, role),
            cwd=scratch / "work",
            env=sandbox.environment(scratch),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl+C is for the grader, and must not look like a crash
        )
        self._allowance, self._deadline = [STARTING], math.inf
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def allow(self, seconds: float) -> None:
        """Start a new allowance of the processor's time."""
        self._allowance = [seconds]  # a new list, by which the watcher knows that it is new

    def exchange(self, message: Message, *expected: str) -> Message:
        """Send a message. The reply has one key, which is among those `expected`."""
        self._deadline = time.monotonic() + WAITING * self._allowance[0]  # for code that only waits
        with suppress(OSError, ValueError, RecursionError):
            self._process.stdin.write(json.dumps(message).encode() + b"\n")
            self._process.stdin.flush()
            reply = json.loads(self._process.stdout.readline(LONGEST_MESSAGE))
            self._deadline = math.inf
            for key in expected:
                if isinstance(reply, dict) and isinstance(reply.get(key), dict):
                    return {key: reply[key]}
        self.close()
        if self.limits.cancelled.is_set():
            raise KeyboardInterrupt
        raise Stopped(
            self._why_stopped or "It ended Python itself: by a crash, or for lack of memory."
        )

    @property
    def closed(self) -> bool:
        return self._closed.is_set() or bool(self._why_stopped)

    def close(self) -> None:
        self._closed.set()
        self._kill()
        self._process.wait()
        for pipe in (self._process.stdin, self._process.stdout):
            with suppress(OSError):
                pipe.close()
        self._folder.cleanup()

    def _watch(self) -> None:
        """Killing the process is what ends a wait for its reply."""
        allowance, most_work, most_space = None, 0.0, 0
        work, space, growth = 0.0, 0, self.limits.megabytes * 10**6
        while not self._closed.wait(0.1):
            if allowance is not self._allowance:
                [seconds] = allowance = self._allowance
                most_work, most_space = work + seconds, min(space, growth) + growth
            work, space = self._usage()
            overdue = time.monotonic() > self._deadline
            if work > most_work or overdue or self.limits.cancelled.is_set():
                self._why_stopped = f"It was stopped after {seconds:g} s. An endless loop?"
            elif space > most_space:
                self._why_stopped = f"It was stopped for using over {self.limits.megabytes} MB."
            if self._why_stopped:
                return self._kill()

    def _family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            return [self._process, *self._process.children(recursive=True)]
        return []

    def _usage(self) -> tuple[float, int]:
        """The processor's seconds so far, and the bytes held in memory and in files."""
        work, space = 0.0, 0
        for process in self._family():
            with suppress(psutil.Error):
                work += sum(process.cpu_times()[:4])  # its own, and its finished children's
                space += process.memory_info().rss
        with suppress(OSError, RecursionError):
            space += sum(path.lstat().st_size for path in self._scratch.rglob("*"))
        return work, space

    def _kill(self) -> None:
        for process in self._family():
            with suppress(psutil.Error):
                process.kill()
