"""Make a class's folder: the sets with its own seed, and the students' versions of them."""

import secrets
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from ..lessons import ROOT
from .course import FORMAT, Course, digest, store

SETS = sorted((ROOT / "notebooks" / "homework").glob("hw*.ipynb"))
CONFIG = """c = get_config()  # noqa: F821
c.Execute.timeout = 30  # for nbgrader's own autograde
c.ClearSolutions.code_stub = {"python": "# YOUR CODE HERE\\nraise NotImplementedError()"}
"""


def release(root: Path, seed: int | None = None) -> None:
    course = _open_or_start(root, seed)
    if not (root / "nbgrader_config.py").exists():
        store(root / "nbgrader_config.py", CONFIG.encode())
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
    return entered and digest(course.source(name).parent) == course.recall("built", name)


def build(course: Course, name: str) -> str:
    """Bring the gradebook and the students' version up to date with the source. Say what it did."""
    source, released = digest(course.source(name).parent), course.root / "release" / name
    with tempfile.TemporaryDirectory(dir=course.root, prefix=".building-") as scratch:
        _generate(course, name, Path(scratch).name)
        fresh = Path(scratch, name)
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
            outcome = f"released as {released / f'{name}.ipynb'}"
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
        raise SystemExit(f"{said}\n\nnbgrader could not release {course.source(name)}. See above.")
