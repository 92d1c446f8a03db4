"""Start a figure, write on it, and show it."""

from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

from course_engine.sliders.controls import Control
from course_engine.sliders.legends import add_legend

from .theme import BLACK, GREY


def axes(xlabel: str, ylabel: str, title: str = "", **settings: Any) -> Axes:
    """A new figure with labelled axes. `settings` go to `Axes.set`: xlim, yscale and so on."""
    _, ax = plt.subplots()
    ax.set(xlabel=xlabel, ylabel=ylabel, title=title, **settings)
    return ax


def panels(*labels: tuple[str, ...], sharey: bool = False) -> list[Axes]:
    """A new figure with a panel for each (xlabel, ylabel) or (xlabel, ylabel, title)."""
    _, grid = plt.subplots(1, len(labels), figsize=(11, 4.6), sharey=sharey, squeeze=False)
    for ax, texts in zip(grid[0], labels):
        ax.set(**dict(zip(["xlabel", "ylabel", "title"], texts)))
        if sharey:
            ax.label_outer()
    return list(grid[0])


def note(ax: Axes, text: str, point: tuple[float, float], at: tuple[float, float]) -> None:
    """Write `text` centred on `at`, with an arrow to `point`."""
    arrow = {"arrowstyle": "->", "color": GREY, "linewidth": 1.5, "shrinkB": 5}
    ax.annotate(text, point, at, arrowprops=arrow, color=BLACK, ha="center", va="center")


def literal(text: object) -> str:
    """Text that matplotlib will draw as written, even if it holds dollar signs."""
    return str(text).replace("$", r"\$")


def show() -> None:
    """Add the legend to the current figure and display it."""
    add_legend(plt.gcf())
    plt.show()


def slider(draw: Callable[..., object], **controls: Control) -> None:
    """Show the figure made by `draw`, with a control for each of its arguments.

    A control is (lowest, highest, step, start), or a list of choices that starts at the first.
    A whole-number control whose name ends in step, iteration, epoch, sweep or a plural of these
    gets a play button. `draw` starts its own figure, and does not call `show`.
    """
    from course_engine.sliders.live import show_sliders  # ipywidgets is slow to load

    show_sliders(draw, controls)
