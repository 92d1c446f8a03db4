"""Values that stand apart from the rest of their column: codes for a gap, and wild cells."""

import re

import numpy as np

from ..arrays import Array

CODE = re.compile(r"-?(?:9+(?:\.9+)?|9+[5-8]|([78])\1+|10{3,})|-[1-9]|0")  # 999, 98, -77, -1
TURN_OF_A_YEAR = ("01-01", "12-30", "12-31")  # as in 1900-01-01 and 9999-12-31
DECADE = 3652  # days
WILD, ABSURD = 5, 100  # distances from the other values, in units of their range
FEW = 8  # fewer different values than this do not show what is usual


def looks_like_a_code(value: float, dates: bool) -> bool:
    if dates:
        return str(np.datetime64(int(np.floor(value)), "D")).endswith(TURN_OF_A_YEAR)
    return bool(CODE.fullmatch(f"{value:.15g}"))


def placeholders(x: Array, dates: bool) -> list[float]:
    """The values that may stand for a gap: those that look like a code and are set apart."""
    x = x[~np.isnan(x)]
    absurd = wild_values(x, WILD if dates else ABSURD)
    if not (len(x) and (looks_like_a_code(x.min(), dates) or looks_like_a_code(x.max(), dates))):
        return absurd
    rest = values = np.unique(x)
    for _ in range(3):  # a survey may use 97, 98 and 99
        if len(rest) > 2 and looks_like_a_code(rest[-1], dates):
            rest = rest[:-1]
        if len(rest) > 2 and looks_like_a_code(rest[0], dates) and (rest[0] or len(rest) > FEW):
            rest = rest[1:]
    if len(rest) < 2 or all(f"{value:.15g}".endswith("9") for value in rest[:FEW]):  # prices
        return absurd
    while len(ends := values[(values < rest[0]) | (values > rest[-1])]):
        if (apart := _are_apart(ends, rest, dates)).all():
            break
        rest = np.union1d(rest, ends[~apart])  # those were ordinary values after all
    return sorted({*ends.tolist(), *absurd})


def _are_apart(ends: Array, rest: Array, dates: bool) -> Array:
    distance, spacing = np.maximum(ends - rest[-1], rest[0] - ends), np.median(np.diff(rest[:1000]))
    if dates:
        return (distance > DECADE) & (distance > 10 * spacing)
    only_negative = (ends < 0) & (rest[0] >= 0) & (distance > spacing) & (len(rest) > 2)
    return only_negative | (distance > rest[-1] - rest[0])


def wild_values(x: Array, ranges: float = WILD) -> list[float]:
    """The lowest and the highest value, if they are so many `ranges` beyond all the others."""
    first = np.unique(x[:1000])
    if len(first) >= FEW and np.ptp(x) <= ranges * (first[-2] - first[1]):  # this saves a sort
        return []
    if len(values := np.unique(x)) < FEW:
        return []
    gaps = {float(values[0]): values[1] - values[0], float(values[-1]): values[-1] - values[-2]}
    return [value for value, gap in gaps.items() if gap > ranges * (values[-2] - values[1])]


def out_of_reach(new: Array, fitted: Array, dates: bool) -> list[float]:
    """The new values that lie so far beyond the fitted ones that they are surely something else."""
    values, low, high = np.unique(new[~np.isnan(new)]), fitted.min(), fitted.max()
    outside = values[(values < low) | (values > high)]
    reach = WILD * max(high - low, DECADE if dates else 0)
    wild = outside[np.maximum(outside - high, low - outside) > reach]
    codes = [value for value in outside[:1000] if looks_like_a_code(value, dates)]
    suspect = [code for code in codes if code in placeholders(np.append(fitted, code), dates)]
    return [*wild.tolist(), *suspect]
