"""Drawings that several lessons share. Each adds to the axes that it is given."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cbook import normalize_kwargs
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.contour import QuadContourSet
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from course_engine.arrays import Array

from .canvas import literal
from .theme import BLACK, BLUE, CLASS_STYLES, GREY, ORANGE

Limits = tuple[float, float]


def _over(defaults: dict[str, Any], style: dict[str, Any]) -> dict[str, Any]:
    """`style` laid over the defaults, even if it uses short names such as lw."""
    return defaults | normalize_kwargs(style, Line2D)


def points(ax: Axes, xy: ArrayLike, y: ArrayLike, names: Sequence[str], size: float = 36) -> None:
    """Scatter the rows of `xy`, styled by their labels `y`: 0, 1 and perhaps 2."""
    xy = np.asarray(xy)
    for label, (name, (color, marker)) in enumerate(zip(names, CLASS_STYLES)):
        first, second = xy[np.asarray(y) == label].T
        ax.scatter(
            first, second, size, color, marker=marker, label=name, ec="white", lw=0.5, zorder=3
        )


def outcomes(
    ax: Axes, x: ArrayLike, y: ArrayLike, names: Sequence[str] = ("no tip", "tip")
) -> None:
    """Draw the 0/1 outcomes `y` against one feature `x`."""
    points(ax, np.column_stack([np.asarray(x), np.asarray(y)]), y, names, size=80)


def contours(
    ax: Axes,
    f: Callable[[Array], float],
    xlim: Limits,
    ylim: Limits,
    levels: int | Sequence[float] = 8,
    steps: int = 60,
) -> QuadContourSet:
    """Contours of a function of two numbers. Label them with `ax.clabel(result)`.

    A whole number of `levels` spaces them closely near the lowest value and widely above it.
    """
    first, second = np.linspace(*xlim, steps), np.linspace(*ylim, steps)
    height = np.array([[f(np.array([a, b])) for a in first] for b in second])
    chosen: ArrayLike = levels
    if isinstance(levels, int):
        chosen = height.min() + np.ptp(height) * np.geomspace(0.004, 0.7, levels)
    ax.set(xlim=xlim, ylim=ylim)
    return ax.contour(first, second, height, levels=chosen, colors=GREY, linewidths=1)


def path(ax: Axes, iterates: ArrayLike, **style: Any) -> None:
    """Join a minimiser's iterates, one per row. `style` goes to `Axes.plot`."""
    first, second = np.asarray(iterates).T
    ax.plot(first, second, **_over({"marker": "o", "markersize": 5, "linewidth": 2}, style))


def ellipse(ax: Axes, centre: ArrayLike, M: Array, radius: float = 1.0, **style: Any) -> None:
    """The points centre + v for which v^T M^-1 v = radius^2. M must be positive definite."""
    angles = np.linspace(0, 2 * np.pi, 200)
    outline = radius * np.linalg.cholesky(M) @ [np.cos(angles), np.sin(angles)]
    ax.plot(*(outline + np.asarray(centre)[:, None]), **style)


def regions(
    ax: Axes, probability: Callable[[Array], Array], xlim: Limits, ylim: Limits
) -> QuadContourSet:
    """Shade the plane from orange (0) to blue (1). `probability` maps k x 2 points to k values."""
    first, second = np.meshgrid(np.linspace(*xlim, 150), np.linspace(*ylim, 150))
    p = probability(np.column_stack([first.ravel(), second.ravel()])).reshape(first.shape)
    shades = LinearSegmentedColormap.from_list("classes", [ORANGE, "white", BLUE])
    ax.set(xlim=xlim, ylim=ylim)
    levels = [0, 0.1, 0.3, 0.5, 0.7, 0.9, 1]
    return ax.contourf(first, second, p, levels=levels, cmap=shades, alpha=0.35, extend="neither")


def intervals(
    ax: Axes, estimate: pd.Series, low: ArrayLike, high: ArrayLike, reference: float = 0.0
) -> None:
    """A dot and a bar for each term in `estimate`, with an upright line at `reference`."""
    rows = np.arange(len(estimate))
    ax.axvline(reference, color=GREY, linewidth=1)
    ax.hlines(rows, low, high, color=BLUE)
    ax.plot(estimate.to_numpy(), rows, "o", color=BLUE, markersize=8)
    ax.set_yticks(rows, [literal(term) for term in estimate.index])
    ax.set_ylim(len(rows) - 0.5, -0.5)


def calibration(ax: Axes, table: pd.DataFrame, **style: Any) -> None:
    """Draw a `calibration_table` beside the diagonal of perfect calibration."""
    ax.plot([0, 1], [0, 1], "--", color=BLACK, linewidth=1.5, label="perfect calibration")
    ax.plot(table["predicted"], table["observed"], **_over({"marker": "o", "markersize": 8}, style))
