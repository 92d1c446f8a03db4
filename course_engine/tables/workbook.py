"""Take the cells from one sheet of an xlsx workbook, a row at a time and within limits."""

import re
import warnings
import zipfile
import zlib
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any

import pandas as pd

from ..messages import listing
from .doubts import Doubt
from .layout import MAX_COLUMNS, TOP
from .rules import UNCALCULATED

MAX_CELLS = 10_000_000  # from A1 to the last row and column that hold anything
DAMAGE = (zipfile.BadZipFile, zlib.error, SyntaxError, LookupError, OSError, EOFError, TypeError)
STRICT = b"purl.oclc.org/ooxml"
HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row (?=[^>]*\bhidden="(?:1|true)")[^>]*?\br="(\d+)"')
MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
LITERAL_PERCENT = re.compile(r'"[^"]*%[^"]*"|\\%')  # only a label: 5.6 is shown as 5.6%


class Sheet:
    """`rows` holds the rows that are not empty, and `hidden` the numbers of those not shown."""

    separator = ""

    def __init__(self, file: Path, sheet: str | int | None) -> None:
        from openpyxl import load_workbook
        from openpyxl.reader.excel import ExcelReader

        self.rows: dict[int, list[Any]] = {}
        self._symbols: defaultdict[tuple[int, str], set[int]] = defaultdict(set)
        try:
            with file.open("rb") as stream, warnings.catch_warnings(action="ignore"):
                reader = ExcelReader(stream, read_only=True, data_only=True)
                if STRICT in reader.archive.read("_rels/.rels"):
                    raise ValueError(
                        f"{file.name} is in the format Strict Open XML. Save it as an ordinary "
                        "Excel Workbook, or as CSV."
                    )
                reader.read()
                with closing(reader.wb) as book:
                    name = _choose(book, sheet)
                    blanks = self._read(book[name])
                    parts = {each.name: part.target for each, part in reader.parser.find_sheets()}
                    markup = reader.archive.read(parts[name])
                if blanks:  # a second look tells an empty cell from a formula never calculated
                    with closing(load_workbook(stream, read_only=True)) as book:
                        self._mark_formulas(book[name], blanks)
        except DAMAGE:
            raise ValueError(
                f"{file.name} is damaged, or is not an xlsx workbook. If it is a zip archive, "
                "unpack it. Otherwise open it in a spreadsheet program and save it again."
            ) from None
        # Read a row at a time, openpyxl says nothing of hidden rows or merged cells.
        self.hidden = {int(number) for number in HIDDEN_ROW.findall(markup)}
        self._fill_merged(MERGED.findall(markup))

    def _fill_merged(self, ranges: list[bytes]) -> None:
        """A cell that is merged down several rows belongs to each of them."""
        from openpyxl.utils import range_boundaries

        numbers = sorted(self.rows)
        for left, top, _, bottom in (range_boundaries(each.decode()) for each in ranges):
            for value in self.rows.get(top, [])[left - 1 : left]:
                for number in numbers[bisect(numbers, top) : bisect(numbers, bottom)]:
                    self._put(number, left, value)

    def _put(self, number: int, column: int, value: Any) -> None:
        row = self.rows.setdefault(number, [])
        row += [""] * (column - len(row))
        row[column - 1] = value

    def holds(self, field: str) -> bool:
        return False  # no cell is parsed in haste, so none needs a second look

    def units(self, rows: Iterable[int]) -> dict[int, list[str]]:
        """The % or currency that each column shows in these rows. With several, it mixes them."""
        found: defaultdict[int, list[str]] = defaultdict(list)
        numbers = set(rows)
        for (j, symbol), everywhere in self._symbols.items():
            cells = {
                n: x for n in numbers for x in self.rows[n][j : j + 1] if isinstance(x, int | float)
            }
            shown = [abs(cells[n]) for n in cells.keys() & everywhere]
            others = [abs(cells[n]) for n in cells.keys() - everywhere if cells[n]]
            if symbol == "%" and shown and others and median(others) > 20 * median(shown) > 0:
                found[j] += ["%", ""]  # 31% beside 31
            elif shown and (symbol != "%" or len(shown) > len(others)):
                found[j].append(symbol)
        return found

    def _read(self, sheet: Any) -> set[tuple[int, int]]:
        """Fill `rows`, and return the places of the cells that exist but have no value."""
        blanks, width = set(), 0
        for number, cells in _rows(sheet):
            values = {
                cell.column - 1: self._value(cell) for cell in cells if cell.value is not None
            }
            blanks |= {(number, c.column) for c in cells if c.value is None and c.data_type == "n"}
            if values := {j: value for j, value in values.items() if str(value).strip()}:
                width = max(width, max(values) + 1)
                _require_area(number, width, cells[-1].coordinate)
                self.rows[number] = [values.get(j, "") for j in range(max(values) + 1)]
        return blanks

    def _value(self, cell: Any) -> Any:
        if cell.data_type == "b":
            return str(cell.value)
        if cell.data_type == "n" and (style := cell.number_format) != "General":
            if re.fullmatch("00+", style) and isinstance(cell.value, int):  # a code, such as 00042
                return str(cell.value).zfill(len(style))
            if symbol := re.search(r"[%€£¥₹]|(?<!\[)\$", LITERAL_PERCENT.sub("", style)):
                self._symbols[cell.column - 1, symbol[0]].add(cell.row)
        return cell.value

    def _mark_formulas(self, sheet: Any, blanks: set[tuple[int, int]]) -> None:
        for number, cells in _rows(sheet):
            for cell in cells:
                if cell.data_type == "f" and (number, cell.column) in blanks:
                    _require_area(number, cell.column, cell.coordinate)
                    self._put(number, cell.column, UNCALCULATED)

    def top(self, start: int, skip: list[int]) -> dict[int, list[Any]]:
        """The first rows that hold anything, from row `start` on."""
        numbers = (n for n in sorted(self.rows) if n >= start and n not in skip)
        return {number: self.rows[number] for number in islice(numbers, TOP)}

    def body(self, after: int, header: list[str], skip: list[int], **_: Any) -> pd.DataFrame:
        """The rows below row `after`. The workbook has already said which cells are numbers."""
        numbers = sorted({n for n in self.rows if n > after} - set(skip))
        width = max([len(header), *(len(self.rows[n]) for n in numbers)])
        rows = [self.rows[n] + [""] * (width - len(self.rows[n])) for n in numbers]
        return pd.DataFrame(rows, index=numbers, columns=range(width), dtype=object)


def _rows(sheet: Any) -> Iterator[tuple[int, list[Any]]]:
    """Each row's number and the cells that are stored for it."""
    visited = 0
    for number, row in enumerate(_parsed(sheet), 1):
        visited += len(row) + 1
        if visited > 5 * MAX_CELLS:
            raise ValueError(
                f"The sheet's formatting covers over {5 * MAX_CELLS:,} cells. "
                "Copy the table to a new workbook, or save it as CSV."
            )
        if row:
            yield number, [cell for cell in row if hasattr(cell, "column")]


def _parsed(sheet: Any) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # or every row is padded to the size that the sheet claims
    try:
        yield from sheet.iter_rows()
    except ValueError as error:  # damage, unlike the ValueErrors of this module
        raise SyntaxError from error


def _require_area(rows: int, columns: int, cell: str) -> None:
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise ValueError(
            f"The sheet reaches cell {cell}, so it has over {MAX_COLUMNS:,} columns or "
            f"{MAX_CELLS:,} cells. Delete any stray cell there, or save a part of the sheet."
        )


def _choose(book: Any, sheet: str | int | None) -> str:
    """The name of the sheet that was asked for, or of the only one with data."""
    if str(sheet) in [each.title for each in book.worksheets]:
        return str(sheet)
    sizes = {
        each.title: sum(c.value is not None for _, cells in islice(_rows(each), TOP) for c in cells)
        for each in book.worksheets
    }
    names = [name for name, size in sizes.items() if size]
    if not names:
        raise ValueError("The file has no table: every sheet is empty.")
    names = [name for name in names if book[name].sheet_state == "visible"] or names
    if sheet == 0 or (sheet is None and len(names) == 1):
        return names[0]
    fullest = sorted(names, key=sizes.__getitem__, reverse=True)[:10]
    answers = {f"to read {name!r}": {"sheet": name} for name in fullest}
    raise Doubt(f"The sheets with data are {listing(names, 20)}. Name one.", answers)
