"""Axes and legends are most of a figure's drawing time, and seldom change: blit them."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from .legends import GATHERED

MOST_KEPT = 16  # each takes up to 2 MB
LOOKS = """visible alpha color facecolor edgecolor hatch linestyle linewidth drawstyle sizes paths
    marker markersize markerfacecolor markeredgecolor markeredgewidth fillstyle path_effects text
    fontproperties position rotation horizontalalignment verticalalignment""".split()  # noqa: SIM905


class Backdrops:
    """The pixels of a figure's paper, plain axes and legend, by a description of their looks."""

    def __init__(self, renderer: RendererAgg) -> None:
        self.renderer = renderer
        self._kept: dict[str, tuple[Any, list[Any]]] = {}  # the most recently used is last

    @contextlib.contextmanager
    def behind(self, figure: Figure) -> Iterator[dict[Artist, Bbox]]:
        """Paste the backdrop and hide what it shows, so that drawing the figure adds the rest.

        Yields the box that each hidden axis and legend fills.
        """
        for ax in figure.axes:
            ax.apply_aspect()
        plain = list(filter(_is_plain, figure.axes))
        scenery = [part for ax in plain for part in (ax.patch, ax.xaxis, ax.yaxis)]
        scenery = list(filter(Artist.get_visible, scenery))
        legends = [legend for legend in figure.legends if legend.get_gid() == GATHERED]
        pieces = [self._piece(figure, scenery, map(_describe, plain), whole=True)]
        pieces += [self._piece(figure, [each], map(_looks, each.findobj())) for each in legends]
        for pixels, _ in pieces:
            self.renderer.restore_region(pixels)
        pasted = [*scenery, *legends]
        for artist in [figure.patch, *pasted]:
            artist.set_visible(False)
        yield dict(zip(pasted, (box for _, boxes in pieces for box in boxes)))
        for artist in [figure.patch, *pasted]:
            artist.set_visible(True)

    def _piece(
        self, figure: Figure, artists: Sequence[Artist], looks: Iterable[Any], whole: bool = False
    ) -> tuple[Any, list[Any]]:
        """The artists on the paper, and their boxes. Drawn now, unless they looked so before."""
        key = str([_looks(figure.patch), *looks])
        if not (piece := self._kept.pop(key, None)):
            self.renderer.clear()
            for artist in [figure.patch, *artists]:
                artist.draw(self.renderer)
            boxes = [artist.get_tightbbox(self.renderer) for artist in artists]
            piece = self.renderer.copy_from_bbox(figure.bbox if whole else boxes[0]), boxes
        self._kept = dict([*self._kept.items(), (key, piece)][-MOST_KEPT:])
        return piece


def _describe(ax: Axes) -> list[Any]:
    """Where the axes lie and how they look, found without building their ticks."""
    spines = [spine.get_position() for spine in ax.spines.values()]
    axes = map(_describe_axis, (ax.xaxis, ax.yaxis))
    return [ax.bbox.bounds, spines, _looks(ax.patch), *axes]


def _describe_axis(axis: Any) -> list[Any]:
    parts = [axis.get_visible(), axis.get_label_position(), axis.labelpad]
    for which, ticker in (("major", axis.major), ("minor", axis.minor)):
        ticks = list(ticker.locator())
        places = axis.get_transform().transform([*axis.get_view_interval(), *ticks]).tolist()
        labels = ticker.formatter.format_ticks(ticks), ticker.formatter.get_offset()
        parts += [places, labels, axis.get_tick_params(which)]
    # Ticks yet to be built will copy the first.
    built = [part for tick in axis.majorTicks + axis.minorTicks for part in tick.get_children()]
    return [*parts, *map(_looks, [axis.label, axis.offsetText, *built])]


def _looks(artist: Artist) -> list[Any]:
    getters = [getattr(artist, f"get_{name}", None) for name in LOOKS]
    looks = [type(artist), *(str(get()) for get in getters if get)]
    box = artist.get_bbox_patch() if isinstance(artist, Text) else None
    return [looks, box and _looks(box)]


def _is_plain(ax: Axes) -> bool:
    """Whether these are ordinary axes that lie under all their data, and push no title up."""
    if ax.name != "rectilinear" or ax.get_axes_locator() is not None:  # as a colour bar has
        return False
    data = [*ax.lines, *ax.collections, *ax.patches, *ax.images, *ax.texts]
    formatter = ax.yaxis.get_major_formatter()
    formatter.set_locs(list(ax.yaxis.get_majorticklocs()))
    return (
        all([ax.axison, ax.get_visible(), ax.get_frame_on()])
        and all(artist.zorder > max(ax.xaxis.zorder, ax.yaxis.zorder) for artist in data)
        and ax.xaxis.get_ticks_position() == ax.xaxis.get_label_position() == "bottom"
        and not formatter.get_offset()
    )
