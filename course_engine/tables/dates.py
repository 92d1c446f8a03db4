"""Read dates that are written as text, without guessing what 03/04/2021 means."""

import re

import pandas as pd

from .doubts import Doubt
from .rules import sample

MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
CLOCK = r"\d\d?:\d\d.*"
TIME = rf"(?:[T ]{CLOCK})?"
EITHER_WAY = r"(\d\d?)[-/.](\d\d?)[-/.](?:\d\d){1,2}" + TIME
DATE = re.compile(
    rf"{EITHER_WAY}|(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|(?:19|20)\d\d-(?:0\d|1[0-2])"
    rf"|\d\d?[- ]{MONTH}[- ](?:\d\d){{1,2}}|{MONTH}[- ](?:\d\d?,? )?\d{{4}}){TIME}",
    re.IGNORECASE,
)
# Wider than DATE: all that plainly tells the time, even if it names no day that can be read.
DATE_OR_TIME = re.compile(
    r"(?:(?:19|20)\d\d[-/]\d\d?|\d\d?/\d{4}|\d{1,4}[-/.]\d\d?[-/.]\d{1,4}"  # 2024-03, 9/3/24
    rf"|(?:\w+,? |\d+-)?{MONTH}[-, ]+\d\w*(?:[-, ]+\d+)?)"  # 9 March 2024, Mar-24
    rf"(?:[T, ]+{CLOCK})?|{CLOCK}",
    re.IGNORECASE,
)


def mostly_dates(column: pd.Series) -> bool:
    some = sample(column.dropna())
    return 2 * sum(bool(DATE.fullmatch(str(cell))) for cell in some) > len(some)


def read_dates(column: pd.Series, dayfirst: bool | None) -> pd.Series | Doubt:
    """The column as dates. Its index holds row numbers, for the messages."""
    cells = column.dropna().drop_duplicates().astype(object)
    parts = cells.str.extract(f"^{EITHER_WAY}$").dropna().astype(int)
    first, second = parts[0], parts[1]

    def where(row: int) -> str:
        return f"Column {column.name!r} has {cells[row]!r} in row {row}"

    if dayfirst is None:
        if (first != second).any() and parts.max(axis=None) <= 12:
            return Doubt(
                f"{where((first != second).idxmax())}, which could be either of two dates. "
                "Pass dayfirst=True if the day comes first, or dayfirst=False if the month does."
            )
        dayfirst = bool((first > 12).sum() > (second > 12).sum())

    def parse(some: pd.Series, dayfirst: bool) -> pd.Series:
        return pd.to_datetime(some, format="mixed", dayfirst=dayfirst, errors="coerce", utc=True)

    possible = parts.index[(second if dayfirst else first) <= 12]
    others = [row for row, cell in cells.drop(parts.index).items() if DATE.fullmatch(cell)]
    dates = pd.concat([parse(cells[possible], dayfirst), parse(cells[others], False)])
    dates = dates.reindex(cells.index).dt.tz_localize(None)
    if len(bad := cells[dates.isna()]):
        order = f" with the {'day' if dayfirst else 'month'} first" if len(parts) else ""
        return Doubt(
            f"{where(bad.index[0])}, which is not a date{order}. Mend the cell, or pass "
            f"missing={list(bad[:10])} if it means no value."
        )
    return dates.set_axis(cells).reindex(column).set_axis(column.index).rename(column.name)
