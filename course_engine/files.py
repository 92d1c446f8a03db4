"""Write files so that no accident leaves half of one."""

import os
import shutil
from contextlib import AbstractContextManager
from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    """Write beside `path`, then swap: it holds either all of the old or all of the new."""
    path = path.resolve()  # a link stays a link
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.unlink(missing_ok=True)
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, partial)
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def locked(path: Path, patience: float) -> AbstractContextManager[object]:
    """Take turns at `path` with other processes, or raise TimeoutError after `patience` seconds."""
    from filelock import FileLock  # here, so that judging an answer needs only NumPy

    return FileLock(path.with_suffix(".lock"), timeout=patience)
