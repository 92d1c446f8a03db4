"""Axes and legends are most of a figure's drawing time, and seldom change: keep their pixels."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.transforms import Bbox

MOST_LAYERS = 60
LOOKS = """color facecolor edgecolor alpha linestyle linewidth drawstyle hatch visible sizes marker
    markersize markerfacecolor markeredgecolor markeredgewidth fillstyle
    text fontsize fontweight fontstyle rotation horizontalalignment""".split()  # noqa: SIM905


@dataclass
class Layer:
    """What one artist drew on a clear background, and the room that it asked for."""

    pixels: Any
    corner: tuple[int, int]
    box: Bbox | None

    def paste(self, renderer: Any) -> None:
        if self.pixels.size:
            renderer.draw_image(renderer.new_gc(), *self.corner, self.pixels)


class Layers(dict[str, Layer]):
    """Layers by a description of all that decides their pixels."""

    def of(
        self, description: str, source: Axis | Callable[[], Artist], scratch: RendererAgg
    ) -> Layer:
        """The stored layer, or else a new one from an axis or a function that makes an artist."""
        if description not in self:
            if len(self) >= MOST_LAYERS:
                del self[next(iter(self))]
            artist = source if isinstance(source, Axis) else source()
            scratch.clear()
            artist.draw(scratch)
            pixels = np.asarray(scratch.buffer_rgba())[::-1]
            inked = pixels[..., 3] > 0
            rows, columns = _span(inked.any(axis=1)), _span(inked.any(axis=0))
            corner, box = (columns.start, rows.start), artist.get_tightbbox(scratch)
            self[description] = Layer(pixels[rows, columns].copy(), corner, box)
        return self[description]


def _span(used: Any) -> slice:
    places = np.flatnonzero(used)
    return slice(int(places[0]), int(places[-1]) + 1) if len(places) else slice(0, 0)


def describe(artist: Any) -> str:
    """How a text, line, patch or collection looks, leaving out where its data lie."""
    if isinstance(artist, tuple | list):  # bars and error bars: the legend shows the first
        return "".join(describe(part) for part in artist[:3])
    looks = [getattr(artist, f"get_{name}")() for name in LOOKS if hasattr(artist, f"get_{name}")]
    if hasattr(artist, "legend_elements") and hasattr(artist, "get_sizes"):  # a scatter's marker
        looks += [path.vertices for path in artist.get_paths()]
    return str([type(artist), *(x.tobytes() if isinstance(x, np.ndarray) else x for x in looks)])


def describe_axis(axis: Any) -> str:
    """Where an axis lies, and its ticks and labels, without building the ticks."""
    place = axis.axes.bbox.bounds, tuple(axis.get_view_interval())
    spines = [spine.get_position() for spine in axis.axes.spines.values()]
    parts = [axis.axis_name, place, spines, axis.get_scale(), axis.get_label_position()]
    for which, ticker in (("major", axis.major), ("minor", axis.minor)):
        ticks = list(ticker.locator())
        parts += [ticks, ticker.formatter.format_ticks(ticks), axis.get_tick_params(which)]
    built = vars(axis).get("majorTicks", [])  # only a tick that exists can have its own style
    return str(parts) + "".join(map(describe, [axis.label, *(tick.label1 for tick in built)]))
