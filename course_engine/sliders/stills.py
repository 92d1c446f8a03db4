"""Show a figure in a notebook after drawing it once.

Left to itself, Jupyter draws a figure unseen to find its edges, and then again at that size.
"""

from typing import Any

import matplotlib.pyplot as plt
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image, ImageChops, ImageOps

from .pictures import as_image, sticks_out

MARGIN = 10  # pixels of paper round the ink


def show_once(figure: Figure) -> None:
    """As `plt.show()`, but quicker for this figure."""
    usual = figure.canvas
    if type(usual) is FigureCanvasAgg:  # not a window's
        _TrimmingCanvas(figure)
    try:
        plt.show()
    finally:
        figure.set_canvas(usual)


class _TrimmingCanvas(FigureCanvasAgg):
    """Trims a PNG's pixels. Other formats, and figures that overflow, go matplotlib's way."""

    def print_figure(self, filename: Any, *arguments: Any, **options: Any) -> Any:
        usual = {"format": "png", "bbox_inches": "tight", "dpi": self.figure.dpi}
        if usual.items() <= options.items() and (image := self._trimmed()):
            return image.save(filename, "png")
        return super().print_figure(filename, *arguments, **options)

    def _trimmed(self) -> Image.Image | None:
        figure = self.figure
        if figure.get_facecolor() != (1, 1, 1, 1) or not figure.get_constrained_layout():
            return None
        self.draw()
        image = as_image(self.get_renderer())
        ink = ImageChops.invert(image).getbbox()
        if not ink or 0 in ink[:2] or ink[2] == image.width or ink[3] == image.height:
            return None
        # The layout makes no room for the length of these, and the edge may fall between words.
        labels = [text for ax in figure.axes for text in (ax.title, ax.xaxis.label, ax.yaxis.label)]
        long = [*filter(Text.get_text, labels), *figure.texts, *figure.legends]
        if any(sticks_out(artist.get_window_extent(), figure) for artist in long):
            return None
        return ImageOps.expand(image.crop(ink), MARGIN, "white")
