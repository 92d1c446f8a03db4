"""A class's folder: where things are, and what these commands remember about it."""

import hashlib
import json
import os
import re
import sysconfig
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook

from course_engine.files import write_whole

from ..arguments import keep_out_of_git

FORMAT = 1
BRIEF = 12  # characters of a set's fingerprint that are kept with each graded submission
LABS = "labs"  # the set that has no notebook: students hand in their mylogit.py
LITTER = re.compile(r"\.ipynb_checkpoints|\.DS_Store|\._.*|\.directory|Thumbs\.db|desktop\.ini")

# nbgrader runs the alembic command, which is beside this Python.
os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])


def files_in(folder: Path) -> dict[Path, Path]:
    """Its files by their places in it, without those that Jupyter or a file manager leaves."""
    found = {file.relative_to(folder): file for file in sorted(folder.rglob("*")) if file.is_file()}
    return {p: file for p, file in found.items() if not any(map(LITTER.fullmatch, p.parts))}


def digest(*places: Path) -> str:
    """A fingerprint of these files, and of the files in these folders."""
    total = hashlib.sha256()
    for place in places:
        for name, file in ({Path(): place} if place.is_file() else files_in(place)).items():
            total.update(os.fsencode(name) + file.read_bytes())
    return total.hexdigest()


def store(path: Path, content: bytes) -> None:
    """Write a file whose folder may not exist yet."""
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, content)


@dataclass
class Course:
    """`memory` is homework.json: the seed, and fingerprints of what was written and graded."""

    root: Path
    memory: dict[str, Any]

    @classmethod
    def open(cls, root: Path) -> "Course":
        path = root / "homework.json"
        if not path.is_file():
            raise SystemExit(f"{root} is not a class's folder. Make one with `homework release`.")
        try:
            memory = json.loads(path.read_bytes())
            version = memory["format"]
        except (ValueError, KeyError, TypeError):
            raise SystemExit(
                f"{path} is damaged. Delete it, then run `homework release` with --seed set to the "
                "SEED in the released notebooks. Your sources and marks are kept."
            ) from None
        if version != FORMAT:
            raise SystemExit(f"{path} comes from a later release. Update the course first.")
        keep_out_of_git(root)
        return cls(root.resolve(), memory)

    def remember(self, kind: str, key: str, value: str) -> None:
        self.memory.setdefault(kind, {})[key] = value
        self.save()

    def forget(self, kind: str, key: str) -> None:
        self.memory.get(kind, {}).pop(key, None)
        self.save()

    def recall(self, kind: str, key: str) -> str | None:
        return self.memory.get(kind, {}).get(key) or None

    def save(self) -> None:
        store(self.root / "homework.json", json.dumps(self.memory, indent=1).encode())

    @property
    def database(self) -> str:
        return f"sqlite:///{self.root / 'gradebook.db'}"

    def gradebook(self) -> Gradebook:
        return Gradebook(self.database)

    def sources(self) -> list[str]:
        """The folders in source/ that have notebooks."""
        folders = sorted((self.root / "source").iterdir())
        return [folder.name for folder in folders if self.notebooks(folder.name)]

    def sets(self) -> list[str]:
        """The sets that have source notebooks. LABS has none."""
        return [name for name in self.sources() if name != LABS]

    def notebooks(self, name: str) -> list[Path]:
        """A set's source notebooks."""
        return sorted((self.root / "source" / name).glob("[!.]*.ipynb"))

    def source(self, name: str) -> Path:
        return self.root / "source" / name / f"{name}.ipynb"

    def require_set(self, name: str) -> None:
        known = [*self.sets(), LABS]
        if name not in known:
            raise SystemExit(f"There is no set {name!r}. Choose from {', '.join(known)}.")
