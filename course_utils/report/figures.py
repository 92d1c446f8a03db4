"""The report's figures. Each function starts its own, and does not show it."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from matplotlib.ticker import FuncFormatter, MaxNLocator

from course_engine.arrays import Array
from course_engine.sliders.pictures import Picture
from course_engine.tables import page
from course_engine.tables.features import DAYS, number

from .. import metrics, plots
from .cases import Cases

MOST = 12  # bars in one figure


def for_page(draw: Callable[[], None], caption: str) -> str:
    return page.figure(Picture(draw).png(), caption)


def drawable(text: object, room: int = 32) -> str:
    """A name cut short enough for a figure, and safe from being read as mathematics."""
    return plots.literal(_short(text, room))


def _short(text: object, room: int) -> str:
    text = " ".join(str(text).split())
    return text if len(text) <= room else f"{text[: room // 2]}…{text[1 - room // 2 :]}"


def column(cases: Cases, name: str) -> None:
    """The fraction of rows that are positive, in groups by one column."""
    y, x, unit = cases.y, cases.rows[name], cases.features[name].unit
    fraction = f"fraction {drawable(repr(cases.positive), 20)}"
    ax = plots.axes("", "")
    if name in cases.levels:
        counts = cases.levels[name][:MOST]
        shares = [y[x == level].mean() for level in counts.index]
        ax.barh(-np.arange(len(shares)), shares, color=plots.SKY, alpha=0.6, label="one level")
        for place, (level, count) in enumerate(counts.items()):
            ax.text(0, -place, f" {drawable(level)} ({count:,} rows)", va="center")
        ax.set(xlabel=fraction, ylabel=drawable(name), yticks=[])
        ax.set_xlim(0, 1.1 * max(*shares, y.mean()))
        ax.axvline(y.mean(), color=plots.GREY, ls="--", label="all rows")
        return
    values = pd.DataFrame({"x": x.to_numpy() * (100 if unit == "%" else 1), "y": y})
    by = values["x"] if x.nunique() <= 8 else np.ceil(8 * values["x"].rank(pct=True))
    groups = values.groupby(by.to_numpy()).agg({"x": "median", "y": "mean"})
    ax.plot(groups["x"], groups["y"], "o-", ms=10, label="a group of rows", clip_on=False)
    ax.set(xlabel=drawable(name), ylabel=fraction, ylim=(0, 1.1 * groups["y"].max()))
    ax.axhline(y.mean(), color=plots.GREY, ls="--", label="all rows")
    if unit == DAYS:
        ax.xaxis.set_major_locator(MaxNLocator(5))
        ax.xaxis.set_major_formatter(lambda days, _: str(pd.Timestamp(days, unit="D").date()))
    elif unit:
        ax.set_xlabel(drawable(f"{name} ({unit})"))


def odds_ratios(effects: pd.DataFrame, summary: pd.DataFrame, shrunk: bool) -> None:
    """The largest odds ratios, each for its fair step, on a logarithmic scale."""
    powers = summary[["coef", "ci_low", "ci_high"]].mul(effects["fair_step"], axis=0) / np.log(10)
    shown = powers.dropna(subset="coef").sort_values("coef", key=abs, ascending=False)[:MOST]
    title = f"{len(shown)} of {len(effects)} terms" if len(shown) < len(effects) else ""
    ax = plots.axes(
        "shrunk odds ratio" if shrunk else "odds ratio, with its 95% interval", "", title
    )
    if shown.empty:
        ax.set(title="No term has an odds ratio: see the cautions", xticks=[], yticks=[])
        return
    labels = [
        f"{_short(e['column'], 22)}, {_short(e['fair_comparison'], 30)}"
        for _, e in effects.loc[shown.index].iterrows()
    ]
    plots.intervals(ax, shown["coef"].set_axis(labels), shown["ci_low"], shown["ci_high"])
    low, high = ax.get_xlim()
    if high - low > 2.2:
        ax.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    else:
        ticks = (
            [0.5, 0.67, 0.8, 1, 1.25, 1.5, 2]
            if high - low < 0.6
            else [0.01, 0.03, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 100]
        )
        ax.set_xticks([tick for tick in np.log10(ticks) if low <= tick <= high])
    ax.xaxis.set_major_formatter(FuncFormatter(lambda power, _: number(10 ** min(power, 300))))


def held_out(y: Array, p: Array) -> None:
    """The ROC curve, and calibration in groups of equal size."""
    cases = pd.DataFrame({"predicted": p, "observed": y, "variance": p * (1 - p)})
    count = np.clip(min(y.sum(), (1 - y).sum()) // 10, 2, 10)
    groups = cases.groupby(np.ceil(count * cases["predicted"].rank(pct=True)).to_numpy())
    bins = groups.mean()
    luck = 2 * np.sqrt(bins["variance"] / groups.size())
    low, high = (bins["predicted"] - luck).clip(0, 1), (bins["predicted"] + luck).clip(0, 1)
    top = 1.05 * max(high.max(), bins["observed"].max())
    left, right = plots.panels(
        ("false-positive rate", "true-positive rate", "ROC curve"),
        ("mean prediction", "fraction positive", "Calibration"),
    )
    left.plot([0, 1], [0, 1], ":", color=plots.GREY, label="guessing")
    left.plot(*metrics.roc_curve(y, p)[:2], label="held-out")
    right.vlines(bins["predicted"], low, high, color=plots.GREY, alpha=0.35, lw=8, label="luck")
    plots.calibration(right, bins, color=plots.BLUE, linestyle="none")
    right.set(xlim=(-0.03 * top, top), ylim=(-0.03 * top, top))


def mistakes(y: Array, p: Array, threshold: float) -> None:
    """Where each label's held-out probabilities lie, and what one threshold makes of them."""
    (_, false_alarms), (missed, caught) = metrics.confusion_matrix(y, p >= threshold)
    title = f"{caught:,} positives found, {missed:,} missed, {false_alarms:,} false positives"
    ax = plots.axes("held-out probability", "share of that label's rows", title)
    ax.set_xlim(-0.02 * p.max(), 1.02 * max(p.max(), threshold))
    looks = [("negative", plots.ORANGE, "--"), ("positive", plots.BLUE, "-")]
    for label, (name, colour, style) in enumerate(looks):
        counts, edges = np.histogram(p[y == label], bins=25, range=(0, p.max()))
        ax.stairs(counts / counts.sum(), edges, color=colour, ls=style, lw=2.5, label=name)
    ax.axvline(threshold, color=plots.BLACK, label="threshold")
