"""A tab may save over work that it has never seen. Keep that work, and the course's updates."""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from tornado.web import HTTPError

from ..course import Course
from .notebooks import parse, source
from .place import edited_cells
from .updates import back_up, expect_older_copy

REPLACES = "course_replaces"  # resume.js adds to a save the hash of the file as the tab saw it


class Overwrites:
    """Hooks for Jupyter's saves. One that does not say what it replaces is taken to be stale."""

    def __init__(self, course: Course, folder: Path) -> None:
        self.course, self.folder = course, folder
        self.backups: dict[str, Path | None] = {}  # by the file being saved

    def before(self, model: dict[str, Any], path: str, **_: Any) -> None:
        name = path.strip("/")
        try:
            self.backups[name] = self._keep(self.folder / name, model)
        except OSError as error:
            reason = f"Not saved, since the version on disk could not be backed up: {error}"
            raise HTTPError(500, "%s", reason) from error

    def after(self, model: dict[str, Any], **_: Any) -> None:
        if backup := self.backups.pop(model["path"], None):  # resume.js tells the learner
            model["course_backup"] = backup.relative_to(self.folder).as_posix()

    def register(self, contents_manager: Any) -> None:
        contents_manager.register_pre_save_hook(self.before)
        contents_manager.register_post_save_hook(self.after)

    def _keep(self, path: Path, model: dict[str, Any]) -> Path | None:
        old, new = path.read_bytes() if path.is_file() else b"", model.get("content")
        if not old or model.get(REPLACES) == sha256(old).hexdigest():
            return None
        if isinstance(new, dict):
            with suppress(OSError):
                expect_older_copy(path, new["cells"])
            loses_work = _loses_cells(self.course, path, old, set(map(source, new["cells"])))
        else:
            loses_work = old != str(new).encode(errors="replace")
        return back_up(self.folder, path, old) if loses_work else None


def _loses_cells(course: Course, path: Path, old: bytes, kept: set[str]) -> bool:
    try:
        return any(source(cell) not in kept for cell in edited_cells(course, path, parse(old)))
    except ValueError:
        return True
