"""Read dates that are written as text, without guessing what 03/04/2021 means."""

import datetime
import re

import pandas as pd

from .column import Column, Distinct, sample
from .doubts import Options
from .rules import Rules

MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
WEEKDAY = r"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?"
CLOCK = r"\d\d?:\d\d.*"
TIME = rf"(?:[T ]{CLOCK})?"
EITHER_WAY = r"(\d\d?)[-/.](\d\d?)[-/.](?:\d\d){1,2}" + TIME
DATE = re.compile(
    rf"{EITHER_WAY}|(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|(?:19|20)\d\d-(?:0\d|1[0-2])"
    rf"|{WEEKDAY}(?:\d\d?[- ]{MONTH}[- ](?:\d\d){{1,2}}|{MONTH}[- ](?:\d\d?,? )?\d{{4}})){TIME}",
    re.IGNORECASE,
)
# Wider than DATE: all that plainly tells the time, even if it names no day that can be read.
DATE_OR_TIME = re.compile(
    r"(?:(?:19|20)\d\d[-/]\d\d?|\d\d?/\d{4}|\d{1,4}[-/.]\d\d?[-/.]\d{1,4}"  # 2024-03, 9/3/24
    rf"|(?:\w+,? |\d+-)?{MONTH}[-, ]+\d\w*(?:[-, ]+\d+)?)"  # 9 March 2024, Mar-24
    rf"(?:[T, ]+{CLOCK})?|{CLOCK}",
    re.IGNORECASE,
)
SHORT_YEAR = re.compile(rf"^(\d\d?[-/. ](?:\d\d?|{MONTH})[-/. ])(\d\d)(?!\d)", re.IGNORECASE)
ORDERS: dict[str, Options] = {
    "if the day comes first": {"dayfirst": True},
    "if the month does": {"dayfirst": False},
}
YEARS_BACK, YEARS_AHEAD = 50, 10  # so near to today, two digits can mean only one year


def mostly_dates(column: pd.Series) -> bool:
    some = sample(column.dropna())
    return 2 * sum(bool(DATE.fullmatch(str(cell))) for cell in some) > len(some)


def read_dates(distinct: Distinct, rules: Rules) -> Column:
    """The dates, with gaps for cells that are none."""
    words, today = distinct.words, datetime.date.today().year
    latest = rules.latest_year or today + YEARS_AHEAD

    def full_year(digits: str) -> int:
        return latest - (latest - int(digits)) % 100

    cells = words.str.replace(SHORT_YEAR, lambda m: f"{m[1]}{full_year(m[2])}", regex=True)
    parts = cells.str.extract(f"^{EITHER_WAY}$").dropna().astype(int)
    first, second = parts[0], parts[1]
    dayfirst = rules.dayfirst
    if dayfirst is None and (parts > 12).any(axis=None):
        dayfirst = bool((first > 12).sum() > (second > 12).sum())

    def parse(some: pd.Series, dayfirst: bool) -> pd.Series:
        return pd.to_datetime(some, format="mixed", dayfirst=dayfirst, errors="coerce", utc=True)

    either = (first != second) & (dayfirst is None)
    possible = parts.index[((second if dayfirst else first) <= 12) & ~either]
    others = [i for i, cell in cells.drop(parts.index).items() if DATE.fullmatch(cell)]
    dates = pd.concat([parse(cells[possible], bool(dayfirst)), parse(cells[others], False)])
    dates = dates.reindex(cells.index).dt.tz_localize(None).copy()

    notes = []
    if _half_converted(converted := dates[others].dropna(), parts):
        dates[converted.index] = converted.map(
            lambda day: day.replace(day=day.month, month=day.day)
        )
        notes = [
            f"Column {distinct.name!r}: a spreadsheet had swapped some days and months, so "
            "those are swapped back."
        ]
    column = Column(distinct.spread(dates), notes=notes, dayfirst=dayfirst)
    distant = words[(cells != words) & (dates.dt.year < today - YEARS_BACK)].tolist()
    if either.any():
        column.doubt = distinct.doubt([words[either.idxmax()]], "which is one of two days", ORDERS)
    elif bad := words[dates.isna()].unique().tolist():
        order = f" with the {'day' if dayfirst else 'month'} first" if len(parts) else ""
        answers = distinct.as_gaps(bad) | distinct.as_typed()
        column.doubt = distinct.doubt(bad, f"which is not a date{order}", answers)
    elif distant and not rules.latest_year:
        ahead = today + 100 - YEARS_BACK
        centuries = {"if no date is in the future": today, f"if they run up to {ahead}": ahead}
        years = {meaning: {"latest_year": year} for meaning, year in centuries.items()}
        column.doubt = distinct.doubt(distant[:1], "which does not say its century", years)
    return column


def _half_converted(converted: pd.Series, parts: pd.DataFrame) -> bool:
    """Expecting the month first, a spreadsheet takes 03/04 for March, and leaves 25/04 as text."""
    days = converted.dt.day
    left_as_text = len(parts) >= 5 and (parts.max(axis=1) > 12).all()
    return bool(left_as_text and len(days) >= 8 and days.max() <= 12 and days.nunique() > 2)
