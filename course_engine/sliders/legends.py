"""One legend for a whole figure."""

from typing import Any

from matplotlib.figure import Figure

GATHERED = "gathered"  # the id of a legend that `add_legend` made


def labelled_series(figure: Figure) -> dict[str, Any]:
    """What is drawn with a label, leaving out the axes that have a legend of their own."""
    series: dict[str, Any] = {}
    for ax in figure.axes:
        if ax.get_legend() is None:
            handles, labels = ax.get_legend_handles_labels()
            series.update(zip(labels, handles))
    return series


def add_legend(figure: Figure) -> None:
    """Gather the labelled series into one legend under the axes, where it hides no data."""
    series = labelled_series(figure)
    if series and not figure.legends:
        fitting = int(9 * figure.get_figwidth()) // (max(map(len, series)) + 7)
        columns = max(1, min(len(series), fitting))
        legend = figure.legend(series.values(), series, loc="outside lower center", ncols=columns)
        legend.set_gid(GATHERED)
