"""Make a class's folder: the sets with its own seed, and the students' versions of them."""

import mimetypes
import re
import secrets
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import unquote

import nbformat

from ..lessons import ROOT
from .cells import pictures
from .course import FORMAT, Course, digest, files_in, store

SETS = sorted((ROOT / "notebooks" / "homework").glob("hw*.ipynb"))
CONFIG = """c = get_config()  # noqa: F821
c.Execute.timeout = 30  # for nbgrader's own autograde
c.ClearSolutions.code_stub = {"python": "# YOUR CODE HERE\\nraise NotImplementedError()"}
"""


def release(root: Path, seed: int | None = None) -> None:
    course = _open_or_start(root, seed)
    if not (root / "nbgrader_config.py").exists():
        store(root / "nbgrader_config.py", CONFIG.encode())
    (root / "source").mkdir(exist_ok=True)
    if not SETS:
        print("This copy of the course has no problem sets. For those, use a `git clone`.")
    for path in SETS:
        if not course.source(path.stem).exists():
            seeded = f"SEED = {course.memory['seed']}".encode()
            store(course.source(path.stem), path.read_bytes().replace(b"SEED = 0", seeded))
    for name in course.sets():
        outcome = "unchanged" if is_built(course, name) else build(course, name)
        print(f"{name}: {outcome}", flush=True)
    print(f"This class's seed is {course.memory['seed']}. Hand out only {root / 'release'}.")


def _open_or_start(root: Path, seed: int | None) -> Course:
    if not (root / "homework.json").exists():
        chosen = secrets.randbelow(10**6) if seed is None else seed
        Course(root, {"format": FORMAT, "seed": chosen}).save()
    course = Course.open(root)
    if seed not in (None, course.memory["seed"]):
        raise SystemExit(
            f"{root} was released with seed {course.memory['seed']}, and its students' answers "
            "depend on that. Leave out --seed, or release into a new folder."
        )
    return course


def is_built(course: Course, name: str) -> bool:
    """Whether the gradebook and the students' version are there, and made from today's source."""
    if not ((course.root / "gradebook.db").exists() and (course.root / "release" / name).exists()):
        return False
    with course.gradebook() as book:
        entered = name in [assignment.name for assignment in book.assignments]
    current = digest(course.source(name).parent) == course.recall("built", name)
    return (
        entered and current and not _leaks(course.root / "release" / name, course.notebooks(name))
    )


def _leaks(released: Path, sources: list[Path]) -> dict[Path, bytes | None]:
    """The files with pictures that only a solution showed. Each has its mended content, or None."""
    mended: dict[Path, bytes | None] = {}
    shown = written = ""
    for source in (source for source in sources if (released / source.name).exists()):
        notebook = nbformat.read(released / source.name, as_version=4)
        shown += " ".join(cell.source for cell in notebook.cells)
        prose = (c for c in nbformat.read(source, as_version=4).cells if c.cell_type == "markdown")
        written += " ".join(cell.source for cell in prose)
        for cell in notebook.cells:
            if cell.get("attachments", {}) != pictures(cell):
                cell.attachments = pictures(cell)
                mended[released / source.name] = nbformat.writes(notebook).encode()
    for file in files_in(released).values():
        named = re.compile(rf"(?<![\w-]){re.escape(file.name)}")
        is_picture = (mimetypes.guess_type(file.name)[0] or "").startswith("image/")
        if is_picture and named.search(unquote(written)) and not named.search(unquote(shown)):
            mended[file] = None
    return mended


def build(course: Course, name: str) -> str:
    """Bring the gradebook and the students' version up to date with the source. Say what it did."""
    source, released = digest(course.source(name).parent), course.root / "release" / name
    with tempfile.TemporaryDirectory(dir=course.root, prefix=".building-") as scratch:
        _generate(course, name, Path(scratch).name)
        fresh = Path(scratch, name)
        for path, content in _leaks(fresh, course.notebooks(name)).items():
            path.unlink()
            if content:
                path.write_bytes(content)
        if released.exists() and digest(released) not in (
            course.recall("released", name),
            digest(fresh),
        ):
            outcome = f"you changed {released}, so it is kept. Delete it for a new one."
        else:
            shutil.rmtree(released, ignore_errors=True)
            released.parent.mkdir(exist_ok=True)
            fresh.rename(released)
            course.remember("released", name, digest(released))
            outcome = f"released in {released}"
    course.remember("built", name, source)
    return outcome


def _generate(course: Course, name: str, folder: str) -> None:
    command = [sys.executable, "-m", "nbgrader", "generate_assignment", name]
    step = subprocess.run(
        [*command, f"--CourseDirectory.release_directory={folder}", f"--db={course.database}"],
        cwd=course.root,
        capture_output=True,
    )
    if step.returncode:
        said = "\n".join(step.stderr.decode(errors="replace").splitlines()[-8:])
        source = course.source(name).parent
        raise SystemExit(f"{said}\n\nnbgrader could not release {source}. See above.")
