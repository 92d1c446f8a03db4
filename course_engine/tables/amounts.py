"""Read numbers as people write them: 2,5 and $1,200 and (300) and 5%."""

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


def looks_numeric(cell: str) -> bool:
    """Whether the cell is a number under some convention."""
    return bool(FIGURES.fullmatch(cell) or FIGURES.fullmatch(split_symbol(cell)[0]))


def find_decimal(columns: Iterable[Iterable[Any]]) -> str | None:
    """The mark in numbers such as 2,5 or 1,200.50, if there are any. (1,234 is no guide.)"""
    votes: Counter[str] = Counter()
    for column in columns:
        cells = [cell.strip() for cell in column if isinstance(cell, str)]
        marked = [cell for cell in cells if "." in cell or "," in cell][:30]
        if marked and 2 * sum(map(looks_numeric, cells[:30])) > len(cells[:30]):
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
    money = bool(symbols - {"%"})
    proved = re.compile(rf"[{other}]\d{{3}}[.,]\d")  # as in 1,234.5 or 1,234,567
    if not thousands and (money or decimal == "." or any(map(proved.search, figures))):
        marks += other
    number = re.compile(NUMBER.format(f"[{point}]"))
    grouped = re.compile(GROUPED.format(f"[{point}]", f"[{re.escape(marks)}]"))
    doubtful = re.compile(GROUPED.format("$", "[.]"))  # is €1.200 over a thousand?
    tidy = str.maketrans(point, ".", marks)
    return [
        None
        if (money and not decimal and doubtful.fullmatch(each))
        or not (number.fullmatch(each) or grouped.fullmatch(each))
        else each.translate(tidy)
        for each in figures
    ]
