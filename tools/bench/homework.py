"""Time the grading of a simulated class of eighty, some of whom hang, swell or hand in rubbish."""

import random
import tempfile
import time
import warnings
from collections.abc import Mapping
from pathlib import Path

import nbformat
from nbgrader.utils import is_solution

from ..homework.cells import grade_id
from ..homework.course import Course, store
from ..homework.grade import grade
from ..homework.kernel import Limits
from ..homework.release import release
from ..lessons import read

LOOP = "while True:\n    pass"
HOG = "kept = []\nwhile True:\n    kept.append(np.ones(10**7))"
# Right answers to hw1 that are not the published ones, which would be held for review.
OWN_WORK = {
    "answer_1": "hours = (np.log(0.55 / 0.2) - w0) / w1",
    "answer_2": "flat_logit = np.log((answers.mean() - 0.25) / (1 - answers.mean()))",
    "answer_3": """def guessing_loss(w, X, y, c):
    wrong = np.logaddexp(0, X @ w) - np.log(1 - c)
    return np.mean((1 - y) * wrong - y * np.log(c + (1 - c) * sigmoid(X @ w)))""",
    "answer_4": """def guessing_gradient(w, X, y, c):
    s = sigmoid(X @ w)
    return (s - y * s / (c + (1 - c) * s)) @ X / len(y)""",
    "answer_5": """def raw_weights(v, low, high):
    w = np.array([vj / (b - a) if b > a else 0 for vj, a, b in zip(v[1:], low, high)])
    return np.array([v[0] - w @ low, *w])""",
    "Task_6": "The loss levels off, so it cannot be convex. Try several starts.",
}


def hand_in(course: Course, student: str, name: str, answers: Mapping[str, str | None]) -> Path:
    """Submit the released notebook, with hw1 solved but for `answers`. None leaves a blank."""
    solved = {**(OWN_WORK if name == "hw1" else {}), **answers}
    notebook = read(course.root / "release" / name / f"{name}.ipynb")
    for cell in filter(is_solution, notebook.cells):
        cell.source = solved.get(grade_id(cell)) or cell.source
    path = course.root / "submitted" / student / name / f"{name}.ipynb"
    store(path, nbformat.writes(notebook).encode())
    return path


def main() -> None:
    warnings.filterwarnings("ignore", module="nbgrader")  # about its own use of its database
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
