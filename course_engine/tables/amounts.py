"""Read numbers as people write them: 2,5 and $1,200 and (300) and 5% and 61 kg."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

NUMBER = r"[-+]?(?:\d+{0}?\d*|{0}\d+)(?:[eE][-+]?\d+)?|[-+]?[iI]nf"
GROUPED = r"[-+]?[1-9]\d{{0,2}}(?:(?:{1}\d\d)*{1}\d{{3}}|(?:{1}\d{{3}})+)(?:{0}\d*)?"
FIGURES = re.compile(r"[-+]?[.,]?\d[\d.,' ]*(?:[eE][-+]?\d+)?")
CURRENCY = r"(?:US|[ACR])?\$|[€£¥₹₩₽₺₪]|\b(?:USD|EUR|GBP|CHF|CAD|AUD|INR|JPY|SEK|kr|zł)\b"
SYMBOL = re.compile(rf"^([-+(]?)({CURRENCY}) ?| ?({CURRENCY}|%)(?=\)?$)")
PLAIN_MARKS = str.maketrans("−–’\u00a0\u202f\u2009", "--'   ")
OTHER_MARK = {".": ",", ",": "."}
MEASUREMENT = re.compile(r"([-+]?[\d.,]*\d) ?(?!(?:st|nd|rd|th)$)([^\W\d_][^\s\d]*)")
SIZES: list[dict[str, float]] = [  # units that can be converted into one another
    {"mcg": 1, "ug": 1, "µg": 1, "mg": 1e3, "g": 1e6, "kg": 1e9}
    | {"oz": 28349523.125, "lb": 453592370},
    {"mm": 1, "cm": 10, "m": 1e3, "km": 1e6, "in": 25.4, "ft": 304.8, "mi": 1609344},
    {"ml": 1, "cl": 10, "dl": 100, "l": 1e3},
    {"ms": 0.001, "s": 1, "sec": 1, "min": 60, "minute": 60, "h": 3600, "hr": 3600, "hour": 3600}
    | {"day": 86400, "week": 604800, "month": 2629800, "year": 31557600, "yr": 31557600},
    {"kb": 1, "mb": 1e3, "gb": 1e6, "tb": 1e9},
]


def split_symbol(cell: str) -> tuple[str, str]:
    """The figures of an amount, and its currency or per cent sign. (5) and 5- mean -5."""
    figures, symbol = cell.translate(PLAIN_MARKS), ""
    if found := SYMBOL.search(figures):
        symbol = found[2] or found[3]
        figures = (found[1] or "") + figures[: found.start()] + figures[found.end() :]
    if figures.startswith("(") and figures.endswith(")"):
        figures = "-" + figures[1:-1]
    elif figures.endswith("-") and figures[0].isdigit():
        figures = "-" + figures[:-1]
    return figures, symbol


def split_unit(cell: str) -> tuple[str, str]:
    """The figures of a measurement such as 61 kg, and its unit."""
    found = MEASUREMENT.fullmatch(cell.translate(PLAIN_MARKS))
    return (found[1], found[2]) if found else (cell, "")


def conversion(unit: str, wanted: str) -> float | None:
    """How many of the wanted unit make one of this, if that is known. Hours are as an hour."""
    names = [re.sub(r"(?<=\w\w)s$", "", each.lower()) for each in (unit, wanted)]
    if names[0] == names[1]:
        return 1
    return next((s[names[0]] / s[names[1]] for s in SIZES if set(names) <= set(s)), None)


def looks_numeric(cell: str) -> bool:
    """Whether the cell is a number under some convention."""
    return bool(FIGURES.fullmatch(cell) or FIGURES.fullmatch(split_symbol(cell)[0]))


def mostly_numeric(cells: list[Any]) -> bool:
    return 2 * sum(looks_numeric(str(cell).strip()) for cell in cells[:30]) > len(cells[:30])


def find_decimal(columns: Iterable[Iterable[Any]]) -> str | None:
    """The mark in numbers such as 2,5 or 1,200.50, if there are any. (1,234 is no guide.)"""
    votes: Counter[str] = Counter()
    for column in columns:
        cells = [cell.strip() for cell in column if isinstance(cell, str)]
        marked = [cell for cell in cells if "." in cell or "," in cell]
        if marked and mostly_numeric(cells):
            numbers = [split_symbol(cell)[0] for cell in marked]
            for mark, other in OTHER_MARK.items():
                whole = rf"[-+]?(?:\d*|\d{{1,3}}(?:[{other}' ]\d{{3}})+)"
                fraction = re.compile(rf"{whole}[{mark}]\d+(?:[eE][-+]?\d+)?")
                doubtful = re.compile(GROUPED.format("$", f"[{mark}]"))
                votes[mark] += sum(
                    not doubtful.fullmatch(n) for n in filter(fraction.fullmatch, numbers)
                )
    return max(".,", key=votes.__getitem__) if votes.total() else None


def plain_numbers(
    figures: list[str], symbols: set[str], decimal: str | None, thousands: str | None
) -> list[str | None]:
    """One column's figures as Python writes numbers, with None for those that are in doubt.

    `decimal` is None if nothing in the file shows which mark it uses.
    """
    point = decimal or "."
    other = OTHER_MARK[point]
    marks = thousands.translate(PLAIN_MARKS) if thousands else " '"
    money = any(re.fullmatch(CURRENCY, symbol) for symbol in symbols)
    proved = re.compile(rf"[{other}]\d{{3}}[.,]\d")  # as in 1,234.5 or 1,234,567
    if not thousands and (money or decimal == "." or any(map(proved.search, figures))):
        marks += other
    number = re.compile(NUMBER.format(f"[{point}]"))
    grouped = re.compile(GROUPED.format(f"[{point}]", f"[{re.escape(marks)}]"))
    doubtful = re.compile(GROUPED.format("$", "[.]"))  # is 1.200 over a thousand?
    tidy = str.maketrans(point, ".", marks)
    return [
        None
        if (not decimal and doubtful.fullmatch(each))
        or not (number.fullmatch(each) or grouped.fullmatch(each))
        else each.translate(tidy)
        for each in figures
    ]
