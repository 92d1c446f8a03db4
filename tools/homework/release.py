"""Make a class's folder: the sets with its own seed, and the students' versions of them."""

import mimetypes
import re
import secrets
import shutil
import subprocess
import sys
import tempfile
from importlib.resources import files
from pathlib import Path
from urllib.parse import unquote

import nbformat

from ..lessons import ROOT, read
from .assemble import Ungradable
from .cells import pictures
from .course import BRIEF, FORMAT, LABS, Course, digest, files_in, store
from .markers import require_exact_markers

SETS = sorted((ROOT / "notebooks" / "homework").glob("hw*.ipynb"))
AUTOTESTS = files("nbgrader") / "docs" / "source" / "user_guide" / "autotests.yml"
NOISE = re.compile(  # in nbgrader's log: progress, labels, and the frames of a traceback
    r'^.*(INFO|WARNING)\b.*|^\[\w+ \| ERROR\] |.*[Tt]raceback.*|^( +)File ".*(\n\2  .*)*',
    re.MULTILINE,
)
CONFIG = """c = get_config()  # noqa: F821
c.Execute.timeout = 30  # for nbgrader's own autograde
c.ClearSolutions.code_stub = {"python": "# YOUR CODE HERE\\nraise NotImplementedError()"}
"""


def release(root: Path, seed: int | None = None) -> int:
    """Returns the number of sets that could not be released."""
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
    failures = 0
    for name in course.sources():
        try:
            outcome = build(course, name)
        except Ungradable as problem:
            outcome, failures = f"not released. {problem}", failures + 1
            if (earlier := course.root / "release" / name).exists():
                outcome += f"\n    {earlier} is from before, and may have the same fault."
        print(f"{name}: {outcome}", flush=True)
    print(f"This class's seed is {course.memory['seed']}. Hand out only {root / 'release'}.")
    return failures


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
    released, sources = course.root / "release" / name, course.notebooks(name)
    needed = [course.root / "gradebook.db", *(released / source.name for source in sources)]
    if not all(path.exists() for path in needed):
        return False
    with course.gradebook() as book:
        entered = name in [assignment.name for assignment in book.assignments]
    current = digest(course.source(name).parent) == course.recall("built", name)
    return entered and current and not _leaks(released, sources)


def _leaks(released: Path, sources: list[Path]) -> dict[Path, bytes | None]:
    """The files with pictures that only a solution showed. Each has its mended content, or None."""
    mended: dict[Path, bytes | None] = {}
    shown = written = ""
    for source in (source for source in sources if (released / source.name).exists()):
        notebook = read(released / source.name)
        shown += " ".join(cell.source for cell in notebook.cells)
        prose = (c for c in read(source).cells if c.cell_type == "markdown")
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
    released, sources = course.root / "release" / name, course.notebooks(name)
    if name == LABS:
        raise Ungradable(f"The name {LABS} is for mylogit.py. Rename {sources[0].parent}.")
    for source in sources:
        require_exact_markers(source)
    outcome = "unchanged" if is_built(course, name) else _rebuild(course, name, released)
    wanted, found = {source.name for source in sources}, set(map(str, files_in(released)))
    if missing := sorted(wanted - found):
        raise Ungradable(f"{released / missing[0]} is missing. Delete its folder, for a new one.")
    others = ", ".join(sorted(found - wanted))
    return f"{outcome}\n    Students also get: {others}" if others else outcome


def _rebuild(course: Course, name: str, released: Path) -> str:
    source = digest(course.source(name).parent)
    # A failure can leave a draft's tests in the gradebook. Cut short, the fingerprint matches no
    # source, but it still vouches for the work already graded.
    course.remember("built", name, (course.recall("built", name) or "")[:BRIEF])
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
    if not (course.root / AUTOTESTS.name).exists():
        store(course.root / AUTOTESTS.name, AUTOTESTS.read_bytes())
    command = [sys.executable, "-m", "nbgrader", "generate_assignment", name]
    step = subprocess.run(
        [*command, f"--CourseDirectory.release_directory={folder}", f"--db={course.database}"],
        cwd=course.root,
        capture_output=True,
    )
    if step.returncode:
        said = NOISE.sub("", step.stderr.decode(errors="replace"))
        lines = [line.strip()[:200] for line in said.splitlines() if line.strip()]
        raise Ungradable("\n    ".join([f"nbgrader stopped at source/{name}:", *lines[-12:]]))
