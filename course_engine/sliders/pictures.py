"""Turn a drawing function into pictures, quickly enough to follow a slider."""

import contextlib
import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PIL import Image

from course_engine.arrays import Array

from .layers import Layer, Layers, describe, describe_axis
from .legends import add_legend, labelled_series

SLACK = 3  # pixels by which a label may outgrow its room: the layout pads it by four


@dataclass
class Layout:
    positions: list[Bbox]
    room: Array  # the most that labels, titles and the legend have needed
    title_heights: list[float]


class Picture:
    """Turns a drawing function into PNGs.

    The axes hold still from one picture to the next, and move only when a label needs more room.
    """

    def __init__(self, draw: Callable[..., object]) -> None:
        self.draw = draw
        self._layouts: dict[str, Layout] = {}  # one for each arrangement of panels
        self._layers = Layers()
        self._renderers: dict[str, RendererAgg] = {}  # kept, because they remember sizes of text

    def png(self, **values: Any) -> bytes:
        return as_png(self.image(values), quickly=True)

    def image(self, values: dict[str, Any]) -> Image.Image:
        if self._layouts:
            with self._figure(values) as figure:
                layout = self._layouts.get(_arrangement(figure))
                if layout and (self._place(figure, layout) <= layout.room + SLACK).all():
                    return self._render(figure)
        with self._figure(values) as figure:
            self._lay_out(figure)
            return self._render(figure)

    @contextlib.contextmanager
    def _figure(self, values: dict[str, Any]) -> Iterator[Figure]:
        already_open = set(plt.get_fignums())
        try:
            self.draw(**values)
            figure = plt.gcf()
            FigureCanvasAgg(figure)
            yield figure
        finally:
            for number in set(plt.get_fignums()) - already_open:
                plt.close(number)

    def _renderer(self, figure: Figure) -> RendererAgg:
        size = str([figure.bbox.bounds, figure.dpi])
        if size not in self._renderers:
            self._renderers[size] = FigureCanvasAgg(figure).get_renderer()
        return self._renderers[size]

    def _lay_out(self, figure: Figure) -> None:
        """Make room for this picture's labels, and keep the room made for earlier ones."""
        own_legends = list(figure.legends)
        add_legend(figure)
        figure.draw_without_rendering()
        figure.legends = own_legends
        positions = [ax.get_position(original=True) for ax in figure.axes]
        earlier = self._layouts.get(_arrangement(figure))
        if earlier:
            positions = [Bbox.intersection(a, b) or a for a, b in zip(positions, earlier.positions)]
        layout = Layout(positions, np.zeros(0), [ax.title.get_position()[1] for ax in figure.axes])
        needed = self._place(figure, layout)
        layout.room = np.maximum(needed, earlier.room) if earlier else needed
        self._layouts[_arrangement(figure)] = layout

    def _place(self, figure: Figure, layout: Layout) -> Array:
        """Apply a layout and the stored layers. Return the room that labels need, in pixels."""
        scratch = self._renderer(figure)
        figure.set_layout_engine("none")
        needed = [_text_height(figure.get_suptitle())]
        for ax, position, height in zip(figure.axes, layout.positions, layout.title_heights):
            ax.set_position(position)
            ax.title.set_y(height)
            ax._autotitlepos = False  # type: ignore[attr-defined]  # skips a search for a free spot
            needed += [_text_height(ax.get_title()), *self._reuse_axes(ax, scratch)]

        series = labelled_series(figure)
        legends = [legend.get_tightbbox(scratch) for legend in figure.legends]
        if series and not legends:
            description = str([figure.bbox.bounds, *series, *map(describe, series.values())])
            layer = self._layers.of(description, lambda: _new_legend(figure), scratch)
            figure.add_artist(_Pasted(layer))
            legends = [layer.box]
        return np.array([*needed, sum(box.height for box in filter(None, legends))])

    def _reuse_axes(self, ax: Axes, scratch: RendererAgg) -> Array:
        """Swap in the pixels of both axes. Return how far they stick out on each side."""
        is_colour_bar = ax.get_label() == "<colorbar>"
        if ax.name != "rectilinear" or is_colour_bar or not ax.axison:
            boxes = [ax.get_tightbbox(scratch, for_layout_only=True)]
        else:
            ax.apply_aspect()
            boxes = []
            for axis in filter(Artist.get_visible, (ax.xaxis, ax.yaxis)):
                layer = self._layers.of(describe_axis(axis), axis, scratch)
                axis.draw = layer.paste  # type: ignore[method-assign]
                boxes.append(layer.box)
        whole = Bbox.union([ax.bbox, *filter(None, boxes)])
        return abs(np.subtract(whole.extents, ax.bbox.extents))

    def _render(self, figure: Figure) -> Image.Image:
        renderer = self._renderer(figure)
        renderer.clear()
        figure.draw(renderer)
        return Image.fromarray(np.asarray(renderer.buffer_rgba())).convert("RGB")


class _Pasted(Artist):
    zorder = 5

    def __init__(self, layer: Layer) -> None:
        super().__init__()
        self.draw = layer.paste  # type: ignore[method-assign]


def _new_legend(figure: Figure) -> Artist:
    add_legend(figure)
    return figure.legends.pop()


def _arrangement(figure: Figure) -> str:
    return str([figure.bbox.bounds, *(ax.get_subplotspec() for ax in figure.axes)])


def _text_height(text: str) -> float:
    return 20.0 * len(text.splitlines())


def as_png(image: Image.Image, quickly: bool = False) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "png", compress_level=1 if quickly else 6)
    return buffer.getvalue()
