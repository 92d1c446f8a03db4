"""Which edition of a lesson a learner's copy began as, and which of its cells is which."""

import json
import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from typing import Any

from ..course import Course
from ..folder import digest
from .notebooks import Cell, Fingerprint, Notebook, fingerprint, source

Edition = dict[str, str]  # from each cell's id, in order, to its fingerprint as three words
Base = dict[str, Fingerprint]


def edition(notebook: Notebook) -> Edition:
    return {cell["id"]: " ".join(fingerprint(cell)) for cell in notebook["cells"]}


def is_edition(value: Any) -> bool:
    return isinstance(value, dict) and all(len(str(each).split()) == 3 for each in value.values())


@cache
def first_release(course: Course) -> dict[str, Edition]:
    """By file name. That release left no note of its editions in the folders that it made."""
    return json.loads(course.first_release.read_bytes()) if course.first_release else {}


def starting_point(cells: list[Cell], editions: Iterable[Edition]) -> Base:
    """The edition that shares most text with these cells; of equals, the last.

    It is usually the latest that the folder was given, but people restore backups too.
    """
    likest = max(reversed(list(editions)), key=lambda each: likeness(cells, each))
    return {id: Fingerprint(*words.split()) for id, words in likest.items()}


def likeness(cells: list[Cell], edition: Edition) -> int:
    """How many of an edition's cells are among these, unchanged."""
    by_id = {(str(cell.get("id")), fingerprint(cell).text) for cell in cells}
    given = {(id, words.split()[0]) for id, words in edition.items()}
    texts = {text for _, text in by_id}  # in case the ids were lost
    return len(given & by_id) or sum(text in texts for _, text in given)


def identify(cells: list[Cell], base: Base, release: list[Cell]) -> dict[str, Cell]:
    """The learner's cells by id, in order. Some editors drop ids, and pasting changes them."""
    known = {cell["id"]: fingerprint(cell).text for cell in release}
    known |= {id: old.text for id, old in base.items()}
    ids: dict[int, str] = {}  # by position

    def claim(position: int, candidates: Iterable[Any]) -> None:
        free = (id for id in candidates if id not in ids.values())
        if position not in ids and (id := next(free, None)):
            ids[position] = id

    given = [str(cell.get("id") or cell["metadata"].get("id", "")) for cell in cells]
    for position, id in enumerate(given):
        claim(position, [id] if id in known else [])
    ids_were_lost = len(ids) < len(cells) / 2

    texts = [fingerprint(cell).text for cell in cells]
    for position, text in enumerate(texts):
        claim(position, (id for id, old in base.items() if old.text == text))
        claim(position, (id for id in known if known[id] == text))

    if ids_were_lost:  # so an edited cell can be recognised only by its likeness
        for cell in release:
            strays = {source(c): at for at, c in enumerate(cells) if at not in ids}
            if cell["id"] in base and cell["id"] not in ids.values():
                for closest in get_close_matches(source(cell), strays, 1):
                    claim(strays[closest], [cell["id"]])

    for position, id in enumerate(given):  # the rest are the learner's own
        valid = [id] if re.fullmatch(r"[\w-]{1,64}", id, re.ASCII) else []
        claim(position, [*valid, f"own-{digest([position, texts])}"])
    return {ids[position]: {**cell, "id": ids[position]} for position, cell in enumerate(cells)}
