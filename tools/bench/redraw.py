"""Time each slider's redraw, beside the first release's way of drawing the same pictures."""

import argparse
import subprocess
import time
from typing import Any

import numpy as np

from course_engine.sliders.pictures import Picture

from .. import lessons
from ..publish.grids import grid
from ..verify.replay import Slider, replay

FIRST_RELEASE = "3e75694"
MOVES = 15


def old_picture() -> type[Picture]:
    command = ["git", "show", f"{FIRST_RELEASE}:course_utils/plots/sliders.py"]
    module: dict[str, Any] = {"__name__": "course_utils.plots.first_release"}
    exec(subprocess.check_output(command, cwd=lessons.ROOT), module)
    return module["Picture"]


def redraws(slider: Slider, kinds: list[type[Picture]]) -> list[float]:
    """Median milliseconds of processor time from new values to PNG bytes, for each kind.

    Each move sends one control to another of its values, and the kinds take turns.
    """
    rng, values, settings = np.random.default_rng(0), grid(slider.controls), slider.start()
    pictures = [kind(slider.draw) for kind in kinds]
    times = np.empty((1 + MOVES, len(kinds)))
    for move in range(1 + MOVES):
        for column, picture in enumerate(pictures):
            start = time.process_time()
            picture.png(**settings)
            times[move, column] = time.process_time() - start
        name = list(values)[move % len(values)]
        others = [value for value in values[name] if value != settings[name]] or values[name]
        settings[name] = others[rng.integers(len(others))]
    return (1000 * np.median(times[1:], axis=0)).tolist()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("numbers", nargs="*", help="lesson numbers, such as 03; default: all")
    paths = lessons.select(parser.parse_args().numbers)
    kinds: list[type[Picture]] = [Picture, old_picture()]
    rows: list[tuple[str, float, float]] = []
    print(f"| lesson | slider | ms | {FIRST_RELEASE} (ms) | ratio |\n{'| --- ' * 5}|")

    def report(key: str, name: str, new: float, old: float) -> None:
        print(f"| {key} | {name} | {new:.0f} | {old:.0f} | {new / old:.2f} |", flush=True)

    def measure(_cell: int, figure: object) -> None:
        if isinstance(figure, Slider):
            new, old = redraws(figure, kinds)
            rows.append((figure.draw.__name__, new, old))

    for path in paths:
        done = len(rows)
        replay(path, visit=measure)
        for row in rows[done:]:
            report(lessons.key(path), *row)
    if rows:
        report("all", "median", *np.median([row[1:] for row in rows], axis=0))


if __name__ == "__main__":
    main()
