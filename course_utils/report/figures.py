"""The report's figures. Each function starts its own, and does not show it."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from course_engine.sliders.pictures import Picture
from course_engine.tables import page
from course_engine.tables.features import DAYS, number

from .. import plots
from .cases import Cases
from .held_out import HeldOut, Scored, in_groups

MOST = 12  # bars in one figure


def drawable(text: object, room: int = 32) -> str:
    """A name cut short enough for a figure, and safe from being read as mathematics."""
    return plots.literal(_short(text, room))


def _short(text: object, room: int) -> str:
    text = " ".join(str(text).split())
    return text if len(text) <= room else f"{text[: room // 2]}…{text[1 - room // 2 :]}"


def column(cases: Cases, name: str) -> None:
    """The fraction of cases that are positive, in groups by one column."""
    unit, overall = cases.features[name].unit, cases.events / cases.total
    fraction = f"fraction {drawable(repr(cases.positive), 20)}"
    ax = plots.axes("", "")
    if name in cases.levels:
        tally = cases.tallies[name].head(MOST)
        shares = tally["events"] / tally["cases"]
        ax.barh(-np.arange(len(shares)), shares, color=plots.SKY, alpha=0.6, label="one level")
        for place, (level, count) in enumerate(tally["cases"].items()):
            ax.text(0, -place, f" {drawable(level)} ({count:,} {cases.noun})", va="center")
        ax.set(xlabel=fraction, ylabel=drawable(name), yticks=[])
        ax.set_xlim(0, 1.1 * max(*shares, overall))
        ax.axvline(overall, color=plots.GREY, ls="--", label="all rows")
        return
    if name in cases.tallies:
        tally = cases.tallies[name]
        x, y = tally.index, tally["events"] / tally["cases"]
    else:
        groups = in_groups(cases.X[:, cases.numeric()[name]], cases.y, cases.counts, 8)
        x, y = groups["x"], groups["y"]
    ax.plot(x * (100 if unit == "%" else 1), y, "o-", ms=10, label="a group of rows", clip_on=False)
    ax.set(xlabel=drawable(name), ylabel=fraction, ylim=(0, 1.1 * y.max()))
    ax.axhline(overall, color=plots.GREY, ls="--", label="all rows")
    if unit == DAYS:
        ax.xaxis.set_major_locator(MaxNLocator(5))
        ax.xaxis.set_major_formatter(lambda days, _: cases.features[name].value(days))
    elif unit:
        ax.set_xlabel(drawable(f"{name} ({unit})"))


def odds_ratios(effects: pd.DataFrame, fair: bool = True) -> Axes:
    """The largest odds ratios, on a logarithmic scale, for their fair steps or the table's."""
    known = effects[effects["odds_ratio"].between(0, np.inf, "neither")]
    shown = known.loc[(known["weight"] * known["fair_step"]).abs().nlargest(MOST).index]
    title = f"{len(shown)} of {len(effects)} terms" if len(shown) < len(effects) else ""
    shrunk = len(shown) and shown["low"].isna().all()
    ax = plots.axes(
        "shrunk odds ratio" if shrunk else "odds ratio, with its 95% interval", "", title
    )
    if shown.empty:
        ax.set(title="No term has an odds ratio: see the cautions", xticks=[], yticks=[])
        return ax
    powers = np.log10(shown[["odds_ratio", "low", "high"]].clip(1e-300, 1e300))
    powers = powers.mul(shown["fair_step"] / shown["step"] if fair else 1, axis=0)
    comparisons = shown["fair_comparison" if fair else "comparison"]
    labels = [
        f"{_short(c, 22)}, {_short(step, 30)}" for c, step in zip(shown["column"], comparisons)
    ]
    plots.intervals(ax, powers["odds_ratio"].set_axis(labels), powers["low"], powers["high"])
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
    return ax


def narrow_odds_ratios(effects: pd.DataFrame) -> None:
    """The table's odds ratios, with each label above its bar, so that a phone can show them."""
    ax = odds_ratios(effects, fair=False)
    labels = [label.get_text() for label in ax.get_yticklabels()]
    for row, label in enumerate(labels):
        where, paper = ax.get_yaxis_transform(), {"color": "white", "pad": 0}
        ax.text(0, row - 0.22, label, transform=where, bbox=paper, size=min(13, 560 / len(label)))
    ax.set(yticks=[], ylim=(len(labels) - 0.6, -0.8), title="")
    ax.spines["left"].set_visible(False)
    ax.figure.set_size_inches(5, 1 + 0.62 * len(labels))  # type: ignore[union-attr]


def for_page(effects: pd.DataFrame) -> str:
    if effects["odds_ratio"].isna().all():
        return ""
    caption = (
        "The adjusted odds ratios from the table, the strongest first. A dot to the right of the "
        "line goes with a higher chance, and a dot to the left with a lower one."
    )
    return page.figure(Picture(narrow_odds_ratios).png(effects=effects), caption)


def held_out(held: HeldOut) -> None:
    """The mean of the folds' ROC curves, and calibration in groups of equal size."""
    _, counts, y, p = held.first
    bins = in_groups(p, y, counts, int(np.clip(held.cases.rarer // 10, 2, 10)))
    bins = bins.rename(columns={"x": "predicted", "y": "observed"})
    luck = 2 * np.sqrt(bins["predicted"] * (1 - bins["predicted"]) / bins["size"])
    low, high = (bins["predicted"] - luck).clip(0, 1), (bins["predicted"] + luck).clip(0, 1)
    top = 1.05 * max(high.max(), bins["observed"].max())
    left, right = plots.panels(
        ("false-positive rate", "true-positive rate", "ROC curve"),
        ("mean prediction", "fraction positive", "Calibration"),
    )
    rates = np.linspace(0, 1, 401)
    curves = [np.interp(rates, *fold.roc()) for folds in held.shuffles for fold in folds]
    left.plot([0, 1], [0, 1], ":", color=plots.GREY, label="guessing")
    left.plot([0, *rates], [0, *np.mean(curves, axis=0)], label="held-out")
    right.vlines(bins["predicted"], low, high, color=plots.GREY, alpha=0.35, lw=8, label="luck")
    plots.calibration(right, bins, color=plots.BLUE, linestyle="none")
    right.set(xlim=(-0.03 * top, top), ylim=(-0.03 * top, top))


def mistakes(scored: Scored, threshold: float) -> None:
    """Where each label's held-out probabilities lie, and what one threshold makes of them."""
    _, counts, y, p = scored
    _, false_alarms, missed, caught = np.bincount(2 * y + (p >= threshold), counts, 4)
    title = (
        f"{caught:,.0f} positives found, {missed:,.0f} missed, {false_alarms:,.0f} false positives"
    )
    ax = plots.axes("held-out probability", "share of that label's rows", title)
    ax.set_xlim(-0.02 * p.max(), 1.02 * max(p.max(), threshold))
    looks = [("negative", plots.ORANGE, "--"), ("positive", plots.BLUE, "-")]
    for label, (name, colour, style) in enumerate(looks):
        sizes, edges = np.histogram(p, bins=25, range=(0, p.max()), weights=counts * (y == label))
        ax.stairs(sizes / sizes.sum(), edges, color=colour, ls=style, lw=2.5, label=name)
    ax.axvline(threshold, color=plots.BLACK, label="threshold")
