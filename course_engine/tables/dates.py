"""Read dates that are written as text, without guessing what 03/04/2021 means."""

import re

import pandas as pd

MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
TIME = r"(?:[T ]\d\d?:\d\d.*)?"
EITHER_WAY = r"(\d\d?)[-/.](\d\d?)[-/.](?:\d\d){1,2}" + TIME
DATE = re.compile(
    rf"{EITHER_WAY}|(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|(?:19|20)\d\d-(?:0\d|1[0-2])"
    rf"|\d\d?[- ]{MONTH}[- ](?:\d\d){{1,2}}|{MONTH}[- ](?:\d\d?,? )?\d{{4}}){TIME}",
    re.IGNORECASE,
)


def mostly_dates(column: pd.Series) -> bool:
    sample = column.dropna().iloc[:: len(column) // 200 + 1]
    return 2 * sum(bool(DATE.fullmatch(str(cell))) for cell in sample) > len(sample)


def read_dates(column: pd.Series, dayfirst: bool | None) -> pd.Series:
    """The column as dates. Its index holds row numbers, for the messages."""
    cells = column.dropna().drop_duplicates().astype(object)
    parts = cells.str.extract(f"^{EITHER_WAY}$").dropna().astype(int)
    first, second = parts[0], parts[1]

    def where(row: int) -> str:
        return f"Column {column.name!r} has {cells[row]!r} in row {row}"

    if dayfirst is None:
        if (first != second).any() and parts.max(axis=None) <= 12:
            raise ValueError(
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
        raise ValueError(
            f"{where(bad.index[0])}, which is not a date{order}. Mend the cell, or pass "
            f"missing={list(bad[:10])} if it means no value."
        )
    return dates.set_axis(cells).reindex(column).set_axis(column.index).rename(column.name)
