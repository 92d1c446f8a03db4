"""Summarise what a figure plots, so that a change shows without comparing pixels.

A summary has one [description, numbers] entry for each set of axes and each thing drawn on it.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import Collection, PathCollection, QuadMesh
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.text import Text

from course_engine.arrays import Array

from ..lessons import ROOT

Summary = list[tuple[str, list[float]]]
TOLERANCE = 1e-3  # relative to the largest of an entry's statistics along the same axis
LOG_FLOOR = 1e-10  # on a log axis, smaller values are rounding error


def summarise(figure: Figure) -> Summary:
    summary: Summary = []
    for ax in figure.axes:
        scales = ax.get_xscale(), ax.get_yscale()
        labels = [ax.get_xlabel(), ax.get_ylabel(), ax.get_title(), *scales]
        summary.append((" | ".join(["axes", *labels]), []))
        for axis in (ax.xaxis, ax.yaxis):
            ticks = [label.get_text() for label in axis.get_ticklabels()]
            if any(tick[:1].isalpha() for tick in ticks):
                summary.append((" | ".join(["ticks", *ticks]), []))
        for artist in [*ax.lines, *ax.collections, *ax.patches, *ax.images, *ax.texts]:
            numbers = []
            for values, scale in zip(_coordinates(artist).T, scales):
                numbers += _statistics(values, scale == "log")
            summary.append((_description(artist), numbers))
        summary += _legend(ax)
    return summary


def _legend(ax: Axes) -> Summary:
    legend = ax.get_legend()
    texts = [text.get_text() for text in legend.get_texts()] if legend else []
    return [(" | ".join(["legend", *texts]), [])] if texts else []


def _description(artist: Artist) -> str:
    label = artist.get_text() if isinstance(artist, Text) else str(artist.get_label())
    style = ""
    if isinstance(artist, Line2D):
        style = f"{to_hex(artist.get_color())} {artist.get_linestyle()}"
    elif isinstance(artist, Patch | Collection):
        colours: Any = np.reshape(np.array(artist.get_facecolor()), (-1, 4))
        style = to_hex(colours[0]) if len(colours) else ""
    return " | ".join([type(artist).__name__, "" if label.startswith("_") else label, style])


def _coordinates(artist: Any) -> Array:
    """The artist's data, as two columns."""
    if isinstance(artist, Line2D):
        data: Any = artist.get_xydata()
    elif isinstance(artist, PathCollection):
        data = artist.get_offsets()
    elif isinstance(artist, AxesImage | QuadMesh):
        data = np.ma.ravel(artist.get_array()).repeat(2)  # type: ignore[arg-type]
    elif isinstance(artist, Collection):
        data = np.vstack([np.empty((0, 2)), *(path.vertices for path in artist.get_paths())])
    elif isinstance(artist, Patch):
        data = artist.get_patch_transform().transform(artist.get_path().vertices)
    else:
        data = getattr(artist, "xy", artist.get_position())
    return np.ma.filled(np.ma.asarray(data, dtype=float), np.nan).reshape(-1, 2)


def _statistics(values: Array, logarithmic: bool) -> list[float]:
    """The lowest, highest and mean values, the spread, and a mean that depends on the order."""
    if logarithmic:
        values = np.log10(np.maximum(values, LOG_FLOOR))
    values = values[np.isfinite(values)]
    if not len(values):
        return [0.0] * 5
    ordered = np.mean(values * np.linspace(-1, 1, len(values)))
    statistics = values.min(), values.max(), values.mean(), values.std(), ordered
    return [float(f"{value:.5g}") if abs(value) > 1e-12 else 0.0 for value in statistics]


def differences(stored: list[Summary], drawn: list[Summary]) -> Iterator[str]:
    """Every way in which a lesson's figures differ from their stored summaries."""
    if [len(figure) for figure in stored] != [len(figure) for figure in drawn]:
        yield "the number of figures, or of things drawn in one, has changed"
        return
    for number, (before, after) in enumerate(zip(stored, drawn), start=1):
        for (was, old), (now, new) in zip(before, after):
            if was != now:
                yield f"figure {number}: {was!r} became {now!r}"
            elif old:
                a, b = np.reshape(old, (2, -1)), np.reshape(new, (2, -1))
                if np.any(abs(a - b) > TOLERANCE * abs(a).max(axis=1, keepdims=True) + 1e-9):
                    yield f"figure {number}: the data of {now!r} changed from {old} to {new}"


def _store(lesson: Path) -> Path:
    return ROOT / "tests" / "figures" / f"{lesson.stem}.json"


def load(lesson: Path) -> list[Summary]:
    return json.loads(_store(lesson).read_text(encoding="utf-8"))


def save(lesson: Path, figures: list[Summary]) -> None:
    """Write one entry to a line, for readable diffs."""
    blocks = ["[\n" + ",\n".join(map(json.dumps, figure)) + "\n]" for figure in figures]
    _store(lesson).write_text("[" + ",\n".join(blocks) + "]\n", encoding="utf-8", newline="\n")
