"""What the site and the students' edition hold: the notebooks and pages that the README links to.

So a stray file is never published, whether or not the course's folder is a Git repository.
"""

import argparse
import re
from collections.abc import Collection
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from course_engine.course import key, notebook_key

from . import lessons
from .lessons import ROOT

README = ROOT / "README.md"
STARTER = ROOT / "notebooks" / "mylogit.py"
LINK = re.compile(r"!?\[([^][\n]*)\]\(([\w./-]+)(#[\w-]+)?\)")


def linked(page: Path) -> set[Path]:
    targets = (link[2] for link in LINK.finditer(page.read_text(encoding="utf-8")))
    return {(page.parent / target).resolve() for target in targets}


def notebook_keys(text: str) -> list[str]:
    """The notebooks that 4, 12b, 1-9 or 1,3,5 stands for. A range takes in the labs inside it."""
    known = sorted({key(path) for path in linked(README) if path.suffix == ".ipynb"})
    keys = []
    for part in text.strip(",").split(","):
        ends = [notebook_key(end) for end in re.split("[-–]", part, maxsplit=1)]
        if not set(ends) <= set(known) or ends[0] > ends[-1]:
            raise argparse.ArgumentTypeError(
                f"{part!r} is not a lesson, or a range such as 1-9. Choose from {', '.join(known)}"
            )
        keys += [each for each in known if ends[0] <= each <= ends[-1]]
    return keys


def add_without(parser: argparse.ArgumentParser) -> None:
    what = "leave out these lessons and labs, such as: 12b 17-21"
    parser.add_argument(
        "--without", nargs="+", action="extend", type=notebook_keys, default=[], help=what
    )


class Contents:
    """`without` holds the keys of notebooks to leave out. Deleted files are left out too."""

    def __init__(self, without: Collection[str] = ()) -> None:
        listed = linked(README)
        pages = [*sorted(ROOT.glob("docs/*.md")), *ROOT.glob("data/README.md")]
        self.strays = [path for path in [*lessons.LESSONS, *pages] if path not in listed]
        self.notebooks = [p for p in lessons.LESSONS if p in listed and key(p) not in without]
        self.lessons = list(filter(lessons.is_lesson, self.notebooks))
        self.manual = [path for path in pages if path in listed]
        shown = listed.union(*map(linked, self.manual))
        self.pictures = sorted(shown.intersection(ROOT.glob("docs/*.png")))
        self.files = {README, STARTER, *self.notebooks, *self.manual, *self.pictures}
        if not self.lessons:
            raise SystemExit(
                "That leaves no lesson. Keep one at least, with its link in README.md."
            )

    def name_strays(self) -> None:
        for path in self.strays:
            print(f"{path.relative_to(ROOT)} is left out, since README.md has no link to it.")

    def relink(self, markdown: str, source: Path) -> str:
        """A link to what is not among `files` becomes plain text."""

        def rewrite(link: re.Match[str]) -> str:
            target = (source.parent / link[2]).resolve()
            is_link = target.exists() or target.suffix in (".ipynb", ".md", ".png")  # not f[0](x)
            if target in self.files or not is_link:
                return link[0]
            return f"{link[1]} (left out)" if target.suffix == ".ipynb" else link[1]

        return LINK.sub(rewrite, markdown)

    def page(self, path: Path) -> str:
        return self.relink(path.read_text(encoding="utf-8"), path)

    def notebook(self, path: Path) -> NotebookNode:
        notebook = lessons.read(path)
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = self.relink(cell.source, path)
        return notebook

    def content(self, path: Path) -> bytes:
        """The file as it is handed out."""
        if path.suffix == ".ipynb":
            return f"{nbformat.writes(self.notebook(path))}\n".encode()
        return self.page(path).encode() if path.suffix == ".md" else path.read_bytes()
