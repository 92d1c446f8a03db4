"""Time each slider's redraw."""

import time

import numpy as np

from course_engine.sliders.pictures import Picture

from .. import lessons
from ..publish.grids import grid
from ..verify.replay import Slider, replay

MOVES = 15


def redraw_time(slider: Slider) -> float:
    """Median milliseconds of processor time from new values to PNG bytes.

    Each move sends one control to another of its values.
    """
    rng, values, settings = np.random.default_rng(0), grid(slider.controls), slider.start()
    picture, times = Picture(slider.draw), []
    picture.png(**settings)
    for move in range(MOVES):
        name = list(values)[move % len(values)]
        others = [value for value in values[name] if value != settings[name]] or values[name]
        settings[name] = others[rng.integers(len(others))]
        start = time.process_time()
        picture.png(**settings)
        times.append(time.process_time() - start)
    return 1000 * float(np.median(times))


def main() -> None:
    rows: list[tuple[str, str, float]] = []

    def measure(_cell: int, figure: object) -> None:
        if isinstance(figure, Slider):
            rows.append((lessons.key(path), figure.draw.__name__, redraw_time(figure)))

    for path in lessons.named_on_command_line(__doc__):
        replay(path, visit=measure)
    if rows:
        rows.append(("all", "median", float(np.median([row[2] for row in rows]))))
    print("| lesson | slider | ms |\n| --- | --- | --- |")
    for row in rows:
        print("| {} | {} | {:.0f} |".format(*row))


if __name__ == "__main__":
    main()
