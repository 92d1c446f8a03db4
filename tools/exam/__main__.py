"""Make printable exam papers, each with its key, from the practice questions of some lessons."""

import argparse
import itertools
import re
import secrets
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from course_engine.checking.drills import MOST_DRAWS
from course_engine.checking.question import Problem
from course_utils.exercises import draw, lesson_practice

from ..arguments import natural, positive
from .paper import key, paper


def lesson_range(text: str) -> list[int]:
    """The lessons that 4, 1-9 or 1,3,5 stands for."""
    numbers: list[int] = []
    for part in text.strip(",").split(","):
        match = re.fullmatch(r"(\d\d?)(?:[-–](\d\d?))?", part)
        span = range(int(match[1]), int(match[2] or match[1]) + 1) if match else []
        if not span or not all(map(lesson_practice, span)):
            raise argparse.ArgumentTypeError(f"{part!r} is not a lesson, or a range such as 1-9")
        numbers += span
    return numbers


def choose(lessons: list[int], count: int | None, rng: np.random.Generator) -> list[str]:
    """The questions' ids in the course's order, spread as evenly as can be over the lessons."""
    everything = [id for lesson in lessons for id in lesson_practice(lesson)]
    count = count or min(len(everything), max(8, len(lessons)))
    if count > len(everything):
        raise SystemExit(f"Those lessons have {len(everything)} questions. Ask for fewer.")
    piles = [rng.permutation(list(lesson_practice(n))).tolist() for n in rng.permutation(lessons)]
    dealt = [id for row in itertools.zip_longest(*piles) for id in row if id]
    return sorted(dealt[:count], key=everything.index)


def versions(id: str, rng: np.random.Generator) -> Iterator[Problem]:
    """Draws of one question. An answer comes again only when no other turns up."""
    used: set[str] = set()
    while True:
        for _ in range(MOST_DRAWS):
            problem = draw(id, rng)
            if f"{problem.answer:.3g}" not in used:
                break
        else:
            used.clear()
        used.add(f"{problem.answer:.3g}")
        yield problem


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python run.py exam", description=__doc__)
    parser.add_argument("LESSON", nargs="+", type=lesson_range, help="such as: 1-5 8 9")
    parser.add_argument("--versions", type=positive, default=2, help="default: 2")
    parser.add_argument("--questions", type=positive, help="default: one a lesson, and 8 at least")
    parser.add_argument("--title", default="Logistic regression")
    parser.add_argument("--seed", type=natural, default=secrets.randbelow(10**6))
    parser.add_argument("--out", type=Path, help="a new folder; default: exam-SEED")
    options = parser.parse_args(arguments)
    folder = (options.out or Path(f"exam-{options.seed}")).expanduser()
    if folder.is_file() or any(folder.glob("*")):
        raise SystemExit(f"{folder} is in use, and is left as it is. Choose another with --out.")

    lessons = sorted({number for numbers in options.LESSON for number in numbers})
    ids = choose(lessons, options.questions, np.random.default_rng(options.seed))
    draws = [versions(id, np.random.default_rng([options.seed, n])) for n, id in enumerate(ids)]
    command = (
        f"python run.py exam {' '.join(map(str, lessons))} --versions {options.versions} "
        f"--questions {len(ids)} --seed {options.seed}"
    )
    folder.mkdir(parents=True, exist_ok=True)
    for version in range(1, options.versions + 1):
        problems = [next(each) for each in draws]
        pages = {
            "paper": paper(options.title, version, problems),
            "key": key(options.title, version, problems, command),
        }
        for kind, page in pages.items():
            (folder / f"{kind}-{version}.html").write_text(page, encoding="utf-8")
    print(f"{folder} has {options.versions} paper(s) of {len(ids)} questions, each with its key.")
    print("Open them in a browser to print them, or to save them as PDF.")


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except OSError as error:
        sys.exit(f"{error}. Choose another folder with --out.")
