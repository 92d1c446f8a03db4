"""Find the header of a table, and name its columns."""

import re
from collections import Counter
from statistics import median

import numpy as np
import pandas as pd

from .amounts import looks_numeric
from .dates import DATE
from .rules import MISSING

MAX_COLUMNS = 2_000
TOP = 200  # rows examined to find the separator and the header
SURVEY_WORDS = ("Response", "Open-Ended Response")  # under each question, in a survey's export

Rows = dict[int, list[str]]  # equally long rows of text, under their numbers in the file


def require_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise ValueError(f"The table has over {MAX_COLUMNS:,} columns. Save only those you need.")


def _is_value(cell: str) -> bool:
    return looks_numeric(cell) or bool(DATE.fullmatch(cell))


def _columns_below(top: Rows, row: int) -> list[list[str]]:
    """What each column holds in the next few dozen rows, without its gaps."""
    below = [cells for number, cells in top.items() if number > row][:60]
    return [[c[j] for c in below if c[j] not in MISSING] for j in range(len(top[row]))]


def _holds_values(column: list[str]) -> bool:
    return 2 * sum(map(_is_value, column[:20])) > len(column[:20])


def first_row(top: Rows) -> int:
    """The first row that fills most of the table's width, where a title fills a cell or two."""
    filled = {row: sum(map(bool, cells)) for row, cells in top.items()}
    usual = median(filled.values())
    # The first column may lack a name, as when pandas saves its index.
    row = next(
        r for r in top if filled[r] > usual / 2 or (not top[r][0] and filled[r] == usual - 1)
    )
    full = next(row for row in top if filled[row] >= usual)
    # Over a narrow table, a title can fill half. Then names above numbers give the header away.
    if row != full and top[row][0] and not any(map(_is_value, top[full])):
        row = full if any(map(_holds_values, _columns_below(top, full))) else row
    # A survey names a tick-all question once, over several columns, so its header has gaps.
    sparse = [r for r in top if r < row and filled[r] > 1 and not any(map(_is_value, top[r]))]
    return sparse[-1] if sparse and looks_like_a_case(top, row) else row


def looks_like_a_case(top: Rows, row: int) -> bool:
    """Whether the would-be header resembles the rows beneath it."""
    pairs = [(n, c) for n, c in zip(top[row], _columns_below(top, row)) if n not in MISSING]
    if pairs and all(looks_numeric(name) for name, _ in pairs):
        return True
    over_values = [(name, column) for name, column in pairs if _holds_values(column)]
    if not all(_is_value(name) for name, _ in over_values):
        return False
    recurring = sum(name in column for name, column in pairs if not _is_value(name))
    if not over_values:
        return 2 * recurring > len(pairs) or recurring > 1
    # Years, dates and counts such as 1, 2, 3 can be names, over columns of something else.
    period = re.compile(rf"(?:19|20)\d\d|{DATE.pattern}", re.I)
    periods = all(period.fullmatch(n) and not period.fullmatch(c[0]) for n, c in over_values)
    steps = np.diff([int(name) for name, _ in over_values if re.fullmatch(r"\d{1,9}", name)])
    counting = len(steps) == len(over_values) - 1 > 1 and steps.min() == steps.max() > 0
    return bool(recurring) or not (periods or counting)


def further_headers(top: Rows, row: int, missing: list[str]) -> list[int]:
    """The rows just under the header that hold more names, units or a survey's "Response"."""
    following = [number for number in top if number > row]
    for count in (3, 2, 1):
        if len(following) > count:
            columns = _columns_below(top, following[count - 1])
            if all(_is_heading(top[n], columns, missing) for n in following[:count]):
                return following[:count]
    return []


def _is_heading(cells: list[str], columns: list[list[str]], missing: list[str]) -> bool:
    pairs = [(cell, c) for cell, c in zip(cells, columns) if cell not in [*MISSING, *missing]]
    if any(cell in SURVEY_WORDS and cell not in column for cell, column in pairs):
        return True
    if any(cell in column or _is_value(cell) for cell, column in pairs):
        return False
    among_levels = sum(0 < 4 * len(set(column)) <= len(column) for _, column in pairs)
    return among_levels > 2 or any(_holds_values(column) for _, column in pairs)


def column_names(header: list[str]) -> list[str]:
    """A column with no name, or with one that another has too, is known by its place."""
    times = Counter(header)
    return [
        f"column {j}" if not name else f"{name} (column {j})" if times[name] > 1 else name
        for j, name in enumerate(header, 1)
    ]


def repeated_headers(cells: pd.DataFrame) -> list[int]:
    """The rows that say the header again, as where two files were joined."""
    names = [name for name in cells if not re.fullmatch(r"column \d+", name)]
    if len(names) < 2 or any(cells[name].dtype.kind != "O" for name in names):
        return []
    for name in names:
        cells = cells.loc[cells[name].isin([name])]
    return cells.index.tolist()
