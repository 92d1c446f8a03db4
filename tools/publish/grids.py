"""Choose the settings at which a live figure is drawn ahead of time."""

import math
from typing import Any

from course_engine.sliders.controls import Control
from course_utils.plots.figures import Limits

# The frames for a slider with one control, two, and more. They bound the build's time.
MOST_FRAMES = [125, 400, 650]
MOST_INTERVALS = 20  # along each axis of a playground
ROUND_GAPS = [digit * 10.0**power for power in range(-6, 7) for digit in (1, 2, 2.5, 5)]


def grid(controls: dict[str, Control]) -> dict[str, list[Any]]:
    """The values of each control: all of them, or as many round ones as the budget allows.

    A menu keeps every choice, and a slider its two ends and its start.
    """
    budget = MOST_FRAMES[min(len(controls), len(MOST_FRAMES)) - 1]
    finer = {name: _coarse_to_fine(control) for name, control in controls.items()}
    chosen = {name: options.pop(0) for name, options in finer.items()}
    while improvable := [name for name in chosen if finer[name]]:
        name = min(improvable, key=lambda each: len(chosen[each]))
        trial = chosen | {name: finer[name].pop(0)}
        if math.prod(map(len, trial.values())) <= budget:
            chosen = trial
    return chosen


def is_complete(values: dict[str, list[Any]], controls: dict[str, Control]) -> bool:
    return all(values[name] == _coarse_to_fine(control)[-1] for name, control in controls.items())


def _coarse_to_fine(control: Control) -> list[list[Any]]:
    if isinstance(control, list):
        return [control]
    low, high, step, start = control
    count = math.floor((high - low) / step + 1e-9)
    values = [round(low + k * step, 10) for k in range(count + 1)]
    kept = {values[0], start, values[-1]}
    options = [kept, kept | set(values)]
    options += [kept | {value for value in values if _divides(gap, value)} for gap in ROUND_GAPS]
    by_size = {len(option): sorted(option) for option in options}
    return [by_size[size] for size in sorted(by_size)]


def intervals(limits: Limits) -> int:
    """Into how many equal, round steps an axis of a playground is cut."""
    width = limits[1] - limits[0]
    fitting = [gap for gap in ROUND_GAPS if all(_divides(gap, end) for end in limits)]
    return next(round(width / gap) for gap in fitting if width / gap < MOST_INTERVALS + 0.5)


def _divides(gap: float, value: float) -> bool:
    return math.isclose(value, gap * round(value / gap), abs_tol=1e-9)
