"""The learner's library on disk, beside its starter and its history."""

import ast
import io
import tokenize
from importlib.util import decode_source
from pathlib import Path

from ....course import Course
from ..library import all_tasks
from .history import History
from .listing import Listing
from .part import Part


class NotSaved(Exception):
    """Why the library has been left as it was, and what to change."""


class LibraryFile:
    """`listing` is the starter's until `read` is called.

    `contract` gives, for the key of each of the starter's definitions, the task that it is part of.
    """

    def __init__(self, course: Course, folder: Path) -> None:
        self.path, self.tasks = folder / course.library, all_tasks(course)
        self.content = (course.notebooks / course.library).read_bytes()
        text = decode_source(self.content)
        self.classes = {n.name for n in ast.parse(text).body if isinstance(n, ast.ClassDef)}
        self.listing, self.history = Listing(text, self.classes), History(self.path, self.classes)
        self.starter = self.listing.parts
        self.contract = {
            key: part.name if part.name in self.tasks else part.owner
            for key, part in self.starter.items()
            if part.is_definition and (part.owner or key) in self.tasks
        }

    def read(self, content: bytes) -> Listing:
        self.listing, self.content = Listing(decode_source(content), self.classes), content
        return self.listing

    def encoded(self) -> bytes:
        """The listing, in the encoding and with the line endings that the file came with."""
        encoding, _ = tokenize.detect_encoding(io.BytesIO(self.content).readline)
        ending = "\r\n" if b"\r\n" in self.content else "\n"
        return ending.join(self.listing.lines).encode(encoding)

    def is_written(self, task: str) -> bool:
        parts = [part for key, part in self.listing.parts.items() if self.contract.get(key) == task]
        return not all(map(self.is_blank, parts))

    def is_blank(self, part: Part) -> bool:
        return part.is_stub or any(part.text == each.text for each in self.starter.values())

    def is_edited(self, part: Part) -> bool:
        """Whether it was written or changed in an editor."""
        return not self.is_blank(part) and not self.history.is_from_a_cell(part)
