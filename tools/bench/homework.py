"""Time the grading of a simulated class of eighty, some of whom hang, swell or hand in rubbish."""

import random
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path

import nbformat
from nbgrader.utils import is_solution

from ..homework.assemble import grade_id
from ..homework.course import Course, store
from ..homework.execute import Limits
from ..homework.grade import grade
from ..homework.release import release

LOOP = "while True:\n    pass"
HOG = "kept = []\nwhile True:\n    kept.append(np.ones(10**7))"


def hand_in(course: Course, student: str, name: str, answers: Mapping[str, str | None]) -> Path:
    """Submit the released notebook, solved but for `answers`. None leaves that answer blank."""
    source = nbformat.read(course.source(name), as_version=4)
    solved = {grade_id(cell): cell.source for cell in source.cells} | dict(answers)
    notebook = nbformat.read(course.root / "release" / name / f"{name}.ipynb", as_version=4)
    for cell in filter(is_solution, notebook.cells):
        cell.source = solved[grade_id(cell)] or cell.source
    path = course.root / "submitted" / student / name / f"{name}.ipynb"
    store(path, nbformat.writes(notebook).encode())
    return path


def main() -> None:
    rng = random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        release(Path(folder), seed=1)
        course = Course.open(Path(folder))
        for number in range(80):
            answers = {f"answer_{k}": None for k in range(1, 6) if rng.random() < 0.2}
            trouble = {"answer_1": LOOP} if number < 8 else {"answer_2": HOG} if number < 12 else {}
            path = hand_in(course, f"student{number:02d}", "hw1", {**answers, **trouble})
            if number >= 78:
                path.write_bytes(path.read_bytes()[:500])
        start = time.perf_counter()
        grade(course, [], Limits())
        print(f"80 submissions in {time.perf_counter() - start:.0f} s")


if __name__ == "__main__":
    main()
