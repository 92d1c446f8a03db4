"""The page for a colleague: findings first, in plain words, with nothing about any one case."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from course_engine.tables.features import DAYS, Feature
from course_engine.tables.page import Section, page

from .cases import Cases
from .cautions import Caution
from .held_out import HeldOut, in_groups
from .sections import MOST_LEVELS, level_name, points, ratios

FEWEST = 5  # cases: nothing is said about a smaller group
MOST_FINDINGS = 6
HOW_WELL = {0.9: "very well", 0.8: "well", 0.7: "fairly well", 0.0: "only weakly"}  # by the AUC
FOOTER = "Made by logistic regression, with <i>Logistic Regression from Scratch</i>."
TERMS = [
    "The odds of an outcome are its chance divided by the chance that it does not happen: a 75% "
    "chance is odds of 3. An odds ratio says how many times higher the odds are in one group than "
    "in another, or one step further along a column. At 1 there is no difference.",
    "The crude ratio looks at one column by itself. The adjusted ratio compares cases that are "
    "alike in all the other columns.",
]
INTERVALS = (
    "The 95% interval, in brackets, is the range of ratios that fit the data. If it includes 1, "
    "the data cannot say which way the link goes."
)


def letter(
    cases: Cases,
    effects: pd.DataFrame,
    held_out: HeldOut,
    auc: float,
    cautions: list[Caution],
    draw: Callable[[pd.DataFrame], str],
) -> str:
    shown = effects[[_may_be_shown(cases, term.column, term.level) for term in cases.terms]]
    happened = cases.positive.lower() in ("1", "true", "yes", "y")
    outcome = f"“{cases.target}”" if happened else f"{cases.target} being “{cases.positive}”"
    opening = (
        f"The outcome studied is {outcome}. It occurs in {_share(cases.events / cases.total)} "
        f"of {cases.total:,} cases. Among cases that are alike in the other columns studied:"
    )
    closing = (
        "A chance that goes from 20% to 30% is 10 points higher. These are associations: they do "
        "not show what would happen if a column were changed."
    )
    doubts = [each.finding for each in cautions if each.finding]
    if cases.groups is None:
        doubts.append("Each case is taken to be independent of the others.")
    parts: dict[str, list[Section | str]] = {
        "What we found": [Section([opening], list(_findings(cases, shown)), notes=[closing])],
        "How well it predicts": [Section(_verdict(held_out, auc))],
        "What to keep in mind": [Section([], list(dict.fromkeys(doubts)))] if doubts else [],
        "The size of each link": [_ratios(shown, len(effects) - len(shown)), draw(shown)],
        "The cases": [_cases(cases)],
    }
    return page(f"What goes with {outcome}?", parts, FOOTER)


def _share(share: float) -> str:
    return "under 1%" if share < 0.01 else "over 99%" if share > 0.99 else f"{share:.0%}"


def _people(cases: Cases, name: str) -> pd.Series:
    """How many cases have each value or, if one person can have several rows, how many groups."""
    if cases.groups is None:
        return cases.tallies[name]["cases"]
    values = cases.all[name][cases.kept].to_numpy()
    return pd.Series(cases.groups).groupby(values).nunique()[cases.tallies[name].index]


def _may_be_shown(cases: Cases, name: str, level: str | None) -> bool:
    if level is None and not cases.is_two_valued(name):
        return True
    sizes = _people(cases, name)
    return bool((sizes if level is None else sizes[[sizes.index[0], level]]).min() >= FEWEST)


def _findings(cases: Cases, effects: pd.DataFrame) -> Iterator[str]:
    known = effects[effects["odds_ratio"].notna() & ~effects["extrapolated"]]
    clear = known[~((known["low"] <= 1) & (known["high"] >= 1))]  # a shrunk ratio has no interval
    strongest = (clear["weight"] * clear["fair_step"]).abs().nlargest(MOST_FINDINGS).index
    terms = {term.name: term for term in cases.terms}
    for name, e in clear.loc[strongest].iterrows():
        column, feature = e["column"], cases.features[e["column"]]
        way = "higher" if e["change"] > 0 else "lower"
        change = f"the chance of the outcome is on average {points(e['change'])[1:]} points {way}"
        if feature.has_levels or cases.is_two_valued(column):
            values = cases.tallies[column].index
            pair = (terms[name].level or values[-1], values[0])
            level, reference = (level_name(feature, value) for value in pair)
            yield f"Where {column} is “{level}”, {change} than where it is “{reference}”."
        else:
            more = "later" if feature.unit == DAYS else "higher"
            yield f"Where {column} is {feature.amount(e['step'])} {more}, {change}."
    if len(clear) > len(strongest):
        yield f"{len(clear) - len(strongest)} weaker link(s) are in the table below."
    rest = effects[~effects["column"].isin(clear["column"])]
    if unclear := list(rest.loc[rest.index.isin(known.index), "column"].unique()):
        yield f"For {', '.join(unclear)}, the data are too few or too mixed to show a link."
    if apart := [name for name in cases.features if name not in {*clear["column"], *unclear}]:
        yield f"For {', '.join(apart)}, the data allow no fair comparison."


def _verdict(held_out: HeldOut, auc: float) -> list[str]:
    method = "Each case was scored by a model that had not seen it."
    if held_out.gain < held_out.margin:
        return [
            "The model does not clearly do better than giving every case the same chance.",
            method,
        ]
    how = next(words for least, words in HOW_WELL.items() if auc >= least)
    ranking = (
        f"The model tells the cases apart {how}. Given one case with the outcome and one "
        f"without, it gives the first the higher chance {auc:.0%} of the time. A coin "
        "would manage 50%."
    )
    fifths = in_groups(held_out.first.p, held_out.first.y, held_out.first.counts, 5)
    if len(fifths) < 5 or fifths["size"].min() < 2 * FEWEST:
        return [ranking, method]
    ends = {"likeliest": fifths.iloc[-1], "least likely": fifths.iloc[0]}
    checks = (
        f"For the {name} fifth it predicted {_share(x)}, and the truth was {_share(y)}."
        for name, (x, y, _) in ends.items()
    )
    return [ranking, " ".join(checks), method]


def _ratios(effects: pd.DataFrame, withheld: int) -> Section:
    records = []
    for _, e in effects.iterrows():
        crude, ratio, low, high = ratios(e)
        interval = "" if np.isnan(e["low"]) else f" ({low}\u00a0to\u00a0{high})"
        records.append([f"{e['column']}, {e['comparison']}", crude, ratio + interval])
    table = pd.DataFrame(records, columns=["comparison", "crude", "adjusted"])
    note = f"{withheld} comparison(s) with a group of under {FEWEST} cases are not shown."
    lines = TERMS + [INTERVALS] * bool(effects["low"].notna().any())
    return Section(lines, table=table, notes=[note] * bool(withheld))


def _cases(cases: Cases) -> Section:
    records = []
    for name, feature in cases.features.items():
        if feature.has_levels or cases.is_two_valued(name):
            for label, (n, events) in _pooled(cases, name).iterrows():
                share = _share(events / n) if min(events, n - events) >= 3 else "not shown"
                records.append([f"{name}: {label}", f"{n:,}", share])
        else:
            middle = _middle_half(cases.X[cases.sample, cases.numeric()[name]], feature)
            records.append([f"{name}: {middle}", f"{cases.total:,}", ""])
    dropped = len(cases.source.all_rows) - len(cases.y)
    line = f"The table has {len(cases.source.all_rows):,} rows. "
    line += f"Of those, {dropped:,} were left out or lack a value." if dropped else "All were used."
    note = (
        f"To protect individuals, groups of under {FEWEST} are pooled with the next smallest, and "
        "a share is not shown if it would speak of one or two cases, or of everyone in a group."
    )
    table = pd.DataFrame(records, columns=["group", "cases", "share with the outcome"])
    return Section([line], table=table, notes=[note])


def _pooled(cases: Cases, name: str) -> pd.DataFrame:
    """Pool the small levels, and enough others that subtraction does not give them away."""
    tally, feature = cases.tallies[name], cases.features[name]
    sizes = _people(cases, name).sort_values(kind="stable")
    count = max((sizes < FEWEST).sum(), len(sizes) - MOST_LEVELS)
    count += 0 < sizes.iloc[:count].sum() < FEWEST
    pooled = tally.index.isin(sizes.index[:count])
    named = tally[~pooled].rename(lambda value: level_name(feature, value))
    rest = tally[pooled].sum().to_frame("all others" if len(named) else "all").T
    return pd.concat([named, rest]) if count else named


def _middle_half(x: np.ndarray, feature: Feature) -> str:
    """The quartiles, rounded so that they are no case's own values."""
    if len(x) < 4 * FEWEST:
        return "numbers"
    grain = 1.0 if feature.unit == DAYS else 10 ** np.floor(np.log10(feature.round_step(x) / 4))
    low, high = (feature.value(grain * round(q / grain)) for q in np.quantile(x, [0.25, 0.75]))
    if feature.unit == DAYS:
        low, high = low[:-3], high[:-3]  # the month is enough
    return f"the middle half is from about {low} to {high}"
