"""Find mistyped markers. nbgrader ignores them, and releases what they were meant to hide."""

import re
from difflib import get_close_matches
from pathlib import Path

from .assemble import Ungradable, read_cells
from .cells import grade_id

REGIONS = ["SOLUTION", "HIDDEN TESTS", "MARK SCHEME"]
EXACT = re.compile(f"(BEGIN|END) ({'|'.join(REGIONS)})")
LOOSE = re.compile(r"(?:BEGIN|START|END)S?(?:OF)?(.+)|(.+?)(?:BEGIN|START|END)S?")  # letters only


def require_exact_markers(path: Path) -> None:
    for number, cell in enumerate(read_cells(path), start=1):
        where = f"{path.name}, cell {number} ({grade_id(cell) or 'no id'})"
        opened: set[str] = set()
        for line in map(str.strip, cell.source.split("\n")):
            if exact := EXACT.search(line):
                if exact[1] == "END" and exact[2] not in opened:
                    raise Ungradable(f"{where} has {line!r}. Put ### BEGIN {exact[2]} above it.")
                opened ^= {exact[2]}
            elif (line.startswith("#") or cell.cell_type != "code") and (meant := _meant(line)):
                raise Ungradable(
                    f"{where} has {line!r}, which hides nothing. Write exactly ### BEGIN {meant} "
                    f"and ### END {meant}, or reword the line if it is not a marker."
                )


def _meant(line: str) -> str:
    """The region that this line seems to open or close, if any."""
    loose = LOOSE.fullmatch(re.sub(r"\(.*|[\W_]", "", line.upper()))
    name = (loose[1] or loose[2]) if loose else ""
    spellings = {region.replace(" ", ""): region for region in REGIONS} | {"HIDDEN": REGIONS[1]}
    return "".join(spellings[near] for near in get_close_matches(name, spellings, 1, 0.85))
