"""The report's words and tables, shown in a notebook, a terminal or a web page."""

import numpy as np
import pandas as pd

from course_engine.tables.features import number
from course_engine.tables.page import Section

from .cases import Cases
from .fits import Fits, brier_gain


def rows(cases: Cases) -> Section:
    total, n, y = len(cases.source.all_rows), len(cases.y), cases.y
    reasons = [f"{k:,} with no {name!r}" for name, k in cases.gaps.sum().items() if k]
    if removed := total - len(cases.gaps):
        reasons.insert(0, f"{removed:,} left out by prepare")
    others = ", ".join(map(repr, cases.negatives[:10])) + (", ..." if cases.negatives[10:] else "")
    return Section(
        [
            f"Positive (1): {cases.target!r} is {cases.positive!r}, in {y.sum():,} rows "
            f"({y.mean():.1%}). Negative (0): {others}, in {n - y.sum():,} rows.",
            f"Kept {n:,} of the {total:,} rows in {cases.source.name}, and dropped {total - n:,}"
            + (":" if reasons else "."),
        ],
        reasons,
    )


def cautions(found: list[str]) -> Section:
    if not found:
        return Section(["No cautions: the automatic checks found nothing."])
    return Section([f"{len(found)} caution{'s' * (len(found) > 1)}:"], found)


def odds_ratios(cases: Cases, fits: Fits, effects: pd.DataFrame, shrunk: bool) -> Section:
    records = []
    for term, e in effects.iterrows():
        if np.isnan(e["weight"]):
            cause = "separation" if fits.separating else "no fit"
            figures = ["none", "redundant" if term in fits.redundant else cause, "", ""]
        else:
            # Near 1, the digits that matter are those of the distance from 1.
            reach = np.nanmax(np.abs(e[["odds_ratio", "low", "high"]].to_numpy(float) - 1))
            digits = int(np.clip(2 - np.floor(np.log10(reach + 1e-9)), 3, 9)) if reach < 0.05 else 3
            ratio, low, high = (
                number(e[k], digits, zeros=True) for k in ("odds_ratio", "low", "high")
            )
            figures = [
                ratio,
                f"{low} to {high}",
                "<0.001" if e["p_value"] < 0.001 else f"{e['p_value']:.3f}",
                f"{100 * e['change']:+.{1 if abs(e['change']) >= 0.001 else 3}f} points",
            ]
        records.append([e["column"], e["comparison"], *figures])
    names = ["column", "comparison", "odds ratio", "95% interval", "p-value", "probability"]
    table = pd.DataFrame(records, columns=names)
    if shrunk:
        table = table.drop(columns=names[3:5]).rename(columns={"odds ratio": "shrunk odds ratio"})
    line = (
        f"The odds that {cases.target!r} is {cases.positive!r}, and the average change in its "
        "probability, with the other columns held equal."
    )
    return Section([line], table=table, words=2)


def scores(cases: Cases, fits: Fits, quality: pd.DataFrame, threshold: float) -> Section:
    gain, margin = brier_gain(cases.y, fits.shuffles)
    table = quality.map("{:.3f}".format if cases.rarer > 0.02 * len(cases.y) else "{:.4f}".format)
    table = table.rename(index={"accuracy": f"accuracy at {threshold:g}"})
    line = (
        f"On held-out rows ({fits.n_folds} folds, {len(fits.shuffles)} shuffle"
        f"{'s' * (len(fits.shuffles) > 1)}), the features {'lower' if gain >= 0 else 'raise'} the "
        f"Brier score by {number(abs(gain))}, give or take {number(margin, 2)}."
    )
    return Section([line], table=table.rename_axis("score").reset_index())
