"""Read a learner's own CSV, TSV or xlsx file."""

import os
import warnings
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from numbers import Integral
from pathlib import Path
from typing import Any

import pandas as pd

from ..files import as_path
from ..messages import CourseWarning, listing
from . import layout
from .amounts import looks_numeric
from .cells import as_frame, as_written, read_column
from .delimited import TextFile
from .doubts import Caution, Doubt
from .rules import MISSING, Rules, as_list
from .workbook import Sheet

MAX_BYTES = 250_000_000  # for a workbook, once unzipped
OTHER_FORMATS = ".xls .xlsb .ods .numbers .json .parquet .sav .dta .rds .pdf .gz".split()  # noqa: SIM905


def read_table(
    path: str | os.PathLike[str],
    *,
    encoding: str = "utf-8",
    separator: str | None = None,
    decimal: str | None = None,
    thousands: str | None = None,
    header_row: int | None = None,
    sheet: str | None = None,
    missing: Sequence[str] = (),
    text: Sequence[str] = (),
    header: bool = True,
    skip_rows: Sequence[int] = (),
    quotes: bool | None = None,
    dayfirst: bool | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV or xlsx file as people save them, or say which option would settle it.

    Parameters
    ----------
    path : str or path
        The file. Its rows count from 1, as a spreadsheet shows them.
    encoding : str, default "utf-8"
        A text file's encoding, such as "cp1252".
    separator : str, optional
        The character between fields. By default it is found.
    decimal, thousands : str, optional
        The marks in numbers, for a file that does not show what 1,234 means.
    header_row : int, optional
        The row that holds the names. By default it is found, under any title.
    sheet : str, optional
        Which sheet to read, if several hold data. 0 is the first.
    missing : list of str
        Words or codes that mean "no value", besides the usual ones such as NA.
    text : list of str
        Columns to keep as typed, as categories.
    header : bool, default True
        False if the file has no names.
    skip_rows : list of int
        Rows to leave out.
    quotes : bool, optional
        False reads " as an ordinary character. True lets a quoted cell hold what looks like rows.
    dayfirst : bool, optional
        Whether 03/04/2021 is in April. Without it, dates that are written as text stay text.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("fees.csv").write_text("plan;fee\\nbasic;9,50\\nfull;20,25\\ntrial;unknown\\n")
    >>> read_table("fees.csv", missing=["unknown"])
        plan    fee
    0  basic   9.50
    1   full  20.25
    2  trial    NaN
    """
    rules = Rules(decimal, thousands, as_list(missing), as_list(text), dayfirst)
    reading = Reading(
        path, rules, encoding, separator, sheet, quotes, header, header_row, skip_rows
    )
    for caution in reading.cautions:
        warnings.warn(str(caution), CourseWarning, stacklevel=2)
    columns = reading.columns.values()
    if doubts := [str(column.doubt) for column in columns if column.doubt]:
        raise Doubt("\n".join(doubts))
    for caution in (each for column in columns for each in column.cautions):
        warnings.warn(caution, CourseWarning, stacklevel=2)
    return as_frame(reading.columns).reset_index(drop=True)


class Reading:
    """A file's `columns`, each with its own doubt if it has one, and `cautions` about its rows.

    Every column is indexed by the numbers that the rows have in the file.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        rules: Rules,
        encoding: str = "utf-8",
        separator: str | None = None,
        sheet: str | None = None,
        quotes: bool | None = None,
        header: bool = True,
        header_row: int | None = None,
        skip_rows: Sequence[int] = (),
    ) -> None:
        file = as_path(path)
        self.source = (
            Sheet(file, sheet)
            if _is_workbook(file)
            else TextFile(file, encoding, separator, quotes)
        )
        self.rules, self.skip = rules, as_list(skip_rows)
        self.cautions: list[Caution] = []
        for row in [*self.skip, *as_list(header_row)]:
            if not isinstance(row, Integral) or row < 1:
                raise Doubt(
                    f"header_row and skip_rows take numbers. Rows count from 1; got {row!r}. "
                    "If the file has no header, pass header=False."
                )
        self._find_header(header, header_row)
        self._read_columns()
        self._check_rows()

    def _find_header(self, header: bool, given: int | None) -> None:
        found = self.source.top(given or 1, self.skip)
        if given and given not in found:
            raise ValueError(f"header_row={given} is empty or outside the file. Rows count from 1.")
        if len(found) < 1 + bool(header):
            raise ValueError("The file has no table: it needs a header and a row of data.")
        width = max(map(len, found.values()))
        layout.require_width(width)
        top = {
            row: [as_written(cell).strip() for cell in cells] + [""] * (width - len(cells))
            for row, cells in found.items()
        }
        row = given or layout.first_row(top)
        self.after = row if header else row - 1
        self.header = top[row][: len(found[row])] if header else [""] * len(found[row])
        below = [
            [*cells, *[""] * (width - len(cells))] for n, cells in found.items() if n > self.after
        ]
        self.sample = pd.DataFrame(below, dtype=object)
        if header and not given and layout.looks_like_a_case(top, row):
            raise Doubt(
                f"Row {row} holds values, not column names. If the file has no header, pass "
                f"header=False. If those are the names, pass header_row={row}."
            )
        missing = [as_written(code) for code in self.rules.missing]
        if header and (extra := layout.further_headers(top, row, missing)):
            message = (
                f"A second header seems to be in row {extra[0]}: "
                f"{listing(filter(None, top[extra[0]]), 3)}. "
                f"Pass skip_rows={sorted([*self.skip, *extra])} to leave it out, or "
                f"header_row={extra[0]} to take the names from it."
            )
            if not given:
                raise Doubt(f"{message} If it is a case, pass header_row={row}.")
            self.cautions.append(Doubt(message))

    def _read_columns(self) -> None:
        names = layout.column_names(self.header, self.after)
        sample = self.sample.iloc[:, : len(names)]
        sample = sample.set_axis(names[: sample.shape[1]], axis=1)
        self.rules = self.rules.with_decimal_of(sample)
        numeric = [
            j
            for j, (name, cells) in enumerate(sample.items())
            if name not in self.rules.text
            and all(c in MISSING or looks_numeric(str(c).strip()) for c in cells[:20].dropna())
        ]
        # pandas reads plain numbers quickly. Only the columns that it leaves as text need our care.
        options = {
            "na_values": dict.fromkeys(numeric, MISSING),
            "dtype": {j: object for j, name in enumerate(names) if name in self.rules.text},
        }
        cells = self._cells(decimal=self.rules.decimal or ".", **options)
        if self.rules.decimal is None:  # the first rows did not show it
            self.rules = self.rules.with_decimal_of(cells)
            cells = self._cells(decimal=",", **options) if self.rules.decimal == "," else cells
        if unknown := [name for name in self.rules.text if name not in cells]:
            raise ValueError(
                f"text names {listing(unknown)}. The columns are {listing(cells, 30)}."
            )
        if again := layout.repeated_headers(cells):
            raise Doubt(
                f"The header comes again in row {again[0]}. "
                f"Delete it, or pass skip_rows={sorted([*self.skip, *again])}."
            )
        self.columns = {name: read_column(column, self.rules) for name, column in cells.items()}
        for j, unit in self.source.units.items() if isinstance(self.source, Sheet) else ():
            if j < len(names) and names[j] in self.columns:
                self.columns[names[j]].unit = unit

    def _check_rows(self) -> None:
        table = as_frame(self.columns, copy=False)
        totals, doubtful = layout.summary_rows(table)
        if totals:
            self.skip = sorted([*self.skip, *totals])
            self.cautions.append(f"Left out row {listing(totals)}, which holds the totals.")
            self._read_columns()
        if doubtful:
            message = (
                f"There may be a total or a note, and not a case, in row {listing(doubtful)}. "
                f"To leave it out, pass skip_rows={sorted([*self.skip, *doubtful])}."
            )
            self.cautions.append(Doubt(message))
        if len(table.columns) == 1 and " " in table.columns[0]:
            words = table.iloc[: layout.TOP, 0].dropna().map(lambda cell: len(str(cell).split()))
            if (words == len(table.columns[0].split())).all():
                message = 'Read one column. If spaces divide it, pass separator=" ".'
                self.cautions.append(Doubt(message))

    def as_they_came(self) -> pd.DataFrame:
        """The cells before anything was made of them."""
        return self._cells(dtype=object)

    def _cells(self, **options: Any) -> pd.DataFrame:
        body = self.source.body(self.after, self.header, self.skip, **options)
        if body.empty:
            raise Doubt(f"There is no data under row {self.after}. Pass header_row=.")
        header = self.header + [""] * (body.shape[1] - len(self.header))
        names = layout.column_names(header, self.after)
        used = [j for j in body if header[j] or body[j].dropna().astype(str).str.strip().any()]
        return body[used].set_axis([names[j] for j in used], axis=1)


def _is_workbook(file: Path) -> bool:
    """Refuse a file that cannot be read. Its contents count for more than its name."""
    if not file.is_file():
        raise ValueError(f"There is no file {str(file)!r} (looking from {Path.cwd()}). Check path.")
    with file.open("rb") as stream:
        signature = stream.read(4)
    if file.suffix.lower() in OTHER_FORMATS:
        raise ValueError(f"{file.name} cannot be read. Save it as .xlsx or CSV.")
    if signature == b"\xd0\xcf\x11\xe0":
        raise ValueError(
            f"{file.name} is an old-style workbook, or has a password. Save it as .xlsx or CSV."
        )
    size, zipped = file.stat().st_size, signature == b"PK\x03\x04"
    if zipped and size <= MAX_BYTES:
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
            size = sum(part.file_size for part in archive.infolist())
    if size > MAX_BYTES:
        raise ValueError(f"{file.name} holds over {MAX_BYTES // 10**6} MB. Save a part of it.")
    return zipped or file.suffix.lower() in (".xlsx", ".xlsm")
