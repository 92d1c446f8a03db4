"""The report's words and tables, as its author sees them in a notebook or a terminal."""

import numpy as np
import pandas as pd

from course_engine.messages import listing
from course_engine.tables.features import DAYS, Feature, number
from course_engine.tables.page import Section

from .cases import Cases
from .cautions import Caution
from .fits import Fits
from .held_out import HeldOut

MOST_LEVELS = 30  # listed for one column


def overview(cases: Cases) -> Section:
    """What each chosen column was taken to hold, with the outcome's rate at each of its levels."""
    records, codes, numeric = [], [], cases.numeric()
    for name, feature in cases.features.items():
        lines = []
        if name in cases.tallies:
            tally = cases.tallies[name]
            for value, (n, events) in tally.head(MOST_LEVELS).iterrows():
                lines.append([level_name(feature, value), f"{n:,}", f"{events / n:.0%}"])
            if len(tally) > MOST_LEVELS:
                lines.append([f"and {len(tally) - MOST_LEVELS} more", "", ""])
            whole = not (feature.has_levels or feature.unit or (tally.index % 1).any())
            codes += [name] if whole and len(tally) > 2 else []
        else:
            x = cases.X[:, numeric[name]]
            lines = [
                [f"{feature.value(x.min())} to {feature.value(x.max())}", f"{cases.total:,}", ""]
            ]
        records.append([name, _kind(cases, feature), *lines[0], f"{cases.gaps[name].sum():,}"])
        records += [["", "", *line, ""] for line in lines[1:]]
    names = ["column", "read as", "values", cases.noun, f"share {cases.positive!r}", "gaps"]
    note = (
        f"Fitted as quantities: {listing(codes)}. If the numbers in one are only codes for groups, "
        f"make them levels, as in read_options={{'text': {codes[:1]}}}."
    )
    line = f"What was read from {cases.source.name}, to predict whether {question(cases)}."
    return Section(
        [line], table=pd.DataFrame(records, columns=names), words=3, notes=[note] * bool(codes)
    )


def question(cases: Cases) -> str:
    return f"{cases.target!r} is {cases.positive!r}"


def level_name(feature: Feature, value: str | float) -> str:
    return value if isinstance(value, str) else feature.value(value)


def _kind(cases: Cases, feature: Feature) -> str:
    if feature.has_levels:
        return f"{len(cases.tallies[feature.values.name])} levels"
    return "dates" if feature.unit == DAYS else "numbers"


def rows(cases: Cases) -> Section:
    total, n, noun = len(cases.source.all_rows), len(cases.y), cases.noun
    reasons = [f"{k:,} with no {name!r}" for name, k in cases.gaps.sum().items() if k]
    if removed := total - len(cases.gaps):
        reasons.insert(0, f"{removed:,} left out by prepare")
    return Section(
        [
            f"Positive (1): {question(cases)}, in {cases.events:,} {noun} "
            f"({cases.events / cases.total:.1%}). Negative (0): {listing(cases.negatives, 10)}, in "
            f"{cases.total - cases.events:,} {noun}.",
            f"Kept {n:,} of the {total:,} rows in {cases.source.name}, and dropped {total - n:,}"
            + (":" if reasons else "."),
        ],
        reasons,
    )


def cautions(found: list[Caution]) -> Section:
    if not found:
        return Section(["No cautions: the automatic checks found nothing."])
    return Section([f"{len(found)} caution{'s' * (len(found) > 1)}:"], list(map(str, found)))


def ratios(effect: pd.Series) -> list[str]:
    """A term's crude odds ratio, its adjusted one, and the ends of that one's interval."""
    values = effect[["crude", "odds_ratio", "low", "high"]].to_numpy(float)
    # Near 1, the digits that matter are those of the distance from 1.
    reach = np.nanmax(np.abs(values[1:] - 1), initial=0) or 1
    digits = int(np.clip(2 - np.floor(np.log10(reach + 1e-9)), 3, 9)) if reach < 0.05 else 3
    return ["none" if np.isnan(value) else number(value, digits, zeros=True) for value in values]


def points(change: float) -> str:
    return f"{100 * change:+.{1 if abs(change) >= 0.001 else 3}f}"


def odds_ratios(cases: Cases, fits: Fits, effects: pd.DataFrame) -> Section:
    records = []
    for term, e in effects.iterrows():
        crude, ratio, low, high = ratios(e)
        if np.isnan(e["odds_ratio"]):
            cause = "tied" if e["moves_with"] else "separation" if fits.separating else "no fit"
            rest = ["redundant" if term in fits.redundant else cause, "", ""]
        else:
            p = "<0.001" if e["p_value"] < 0.001 else f"{e['p_value']:.3f}"
            rest = [f"{low} to {high}", p, f"{points(e['change'])} points"]
        records.append([e["column"], e["comparison"], crude, ratio, *rest])
    names = [
        "column",
        "comparison",
        "crude",
        "odds ratio",
        "95% interval",
        "p-value",
        "probability",
    ]
    table, method = pd.DataFrame(records, columns=names), []
    if fits.l2 > 0:
        table = table.drop(columns=names[4:6]).rename(columns={"odds ratio": "shrunk odds ratio"})
    elif cases.groups is None:
        method = [f"These are Wald intervals, which take the {cases.noun} to be independent."]
    else:
        method = [f"These are Wald intervals, clustered in {cases.groups.max() + 1:,} groups."]
    line = (
        f"The odds that {question(cases)}, and the average change in its probability, with the "
        "other columns held equal. The crude odds ratio ignores the other columns."
    )
    return Section([line], table=table, words=2, notes=method)


def scores(cases: Cases, held_out: HeldOut, quality: pd.DataFrame, threshold: float) -> Section:
    gain, shuffles = held_out.gain, len(held_out.shuffles)
    table = quality.map("{:.3f}".format if cases.rarer > 0.02 * cases.total else "{:.4f}".format)
    table = table.rename(index={"accuracy": f"accuracy at {threshold:g}"})
    unseen = cases.noun if cases.groups is None else "groups"
    line = (
        f"On held-out {unseen} ({held_out.n_folds} folds, {shuffles} shuffle{'s' * (shuffles > 1)}"
        f"), the features {'lower' if gain >= 0 else 'raise'} the Brier score by "
        f"{number(abs(gain))}, give or take {number(held_out.margin, 2)}."
    )
    return Section([line], table=table.rename_axis("score").reset_index())
