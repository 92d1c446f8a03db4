"""A table's cells under their columns' names and their rows' numbers, whatever they came in."""

import copy
import os
import re
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from numbers import Integral
from pathlib import Path
from typing import Any, Self

import pandas as pd

from ..files import as_path
from ..messages import listing
from . import layout as header
from .amounts import mostly_numeric
from .column import tidy
from .delimited import TextFile
from .doubts import Doubt, Options, as_list
from .number_columns import LONG, PADDED
from .rules import MISSING, Rules
from .workbook import Sheet

MAX_BYTES = 250_000_000  # for a workbook, once unzipped
OTHER_FORMATS = ".xls .xlsb .ods .numbers .json .parquet .rds .pdf .gz".split()  # noqa: SIM905


@dataclass
class Layout:
    """The options of `read_table` that say where the cells are."""

    encoding: str = "utf-8"
    separator: str | None = None
    sheet: str | None = None
    quotes: bool | None = None
    header: bool = True
    header_row: int | None = None
    skip_rows: Sequence[int] = ()
    keep_rows: Sequence[int] = ()
    hidden_rows: bool | None = None
    row_names: bool | None = None

    def __post_init__(self) -> None:
        self.skip_rows, self.keep_rows = as_list(self.skip_rows), as_list(self.keep_rows)
        for row in [*self.skip_rows, *self.keep_rows, *as_list(self.header_row)]:
            if not isinstance(row, Integral) or row < 1:
                raise ValueError(
                    "header_row, skip_rows and keep_rows take numbers. Rows count from 1; got "
                    f"{row!r}. If the file has no header, pass header=False."
                )


def open_table(data: Any, layout: Layout, rules: Rules) -> "Grid | Frame":
    if isinstance(data, pd.DataFrame):
        return Frame(data).without(layout.skip_rows)
    if not isinstance(data, str | os.PathLike):
        raise ValueError(f"Give a file's path or a DataFrame, not a {type(data).__name__}.")
    file = as_path(data)
    if _is_workbook(file):
        return Grid(Sheet(file, layout.sheet), layout, rules)
    if file.suffix.lower() == ".dta":
        return open_table(pd.read_stata(file), layout, rules)
    return Grid(TextFile(file, layout.encoding, layout.separator, layout.quotes), layout, rules)


class Frame:
    """A DataFrame, whose header and types are settled. `labels` is its own index."""

    separator = ""
    doubts: Sequence[Doubt] = ()

    def __init__(self, table: pd.DataFrame) -> None:
        if table.empty:
            raise ValueError("The table needs some rows and columns.")
        rows, names = range(1, len(table) + 1), header.column_names([str(c) for c in table])
        self.labels = table.index
        self.as_they_came = table.copy(deep=False)
        self.as_they_came.index, self.as_they_came.columns = pd.Index(rows), pd.Index(names)

    def without(self, rows: Sequence[int]) -> Self:
        if len(rows):
            self.as_they_came = self.as_they_came.drop(rows, errors="ignore")
        return self

    def parsed(self, rules: Rules) -> tuple[pd.DataFrame, Rules]:
        return self.as_they_came, rules.with_decimal_of(self.as_they_came)

    def units(self, rows: Iterable[int]) -> dict[str, list[str]]:
        return {}


class Grid:
    """A file's `header`, and the rows `after` it. Its `doubts` do not stop the reading."""

    def __init__(self, source: Sheet | TextFile, layout: Layout, rules: Rules) -> None:
        self.source, self.separator, self.skip = source, source.separator, list(layout.skip_rows)
        self.doubts: list[Doubt] = []
        self._find_header(layout, rules)
        hidden = [row for row in source.hidden if row > self.after and row not in self.skip]
        if layout.hidden_rows is None and hidden:
            about = f"The sheet has {len(hidden):,} hidden row(s), starting with row {min(hidden)}."
            ways = {"to read them too": True, "to read only the rows that are shown": False}
            self.doubts.append(Doubt(about, {why: {"hidden_rows": ways[why]} for why in ways}))
        elif not layout.hidden_rows:
            self.skip += hidden

    def _find_header(self, layout: Layout, rules: Rules) -> None:
        given = layout.header_row
        found = self.source.top(given or 1, self.skip)
        if given and given not in found:
            raise ValueError(f"header_row={given} is empty or outside the file. Rows count from 1.")
        if len(found) < 1 + bool(layout.header):
            raise ValueError("The file has no table: it needs a header and a row of data.")
        width = max(map(len, found.values()))
        header.require_width(width)
        if layout.row_names or (layout.row_names is None and self._written_by_r(found, width)):
            found[min(found)].insert(0, "")
        top = {
            row: [*map(tidy, cells), *[""] * (width - len(cells))] for row, cells in found.items()
        }
        row = given or header.first_row(top)
        self.after = row if layout.header else row - 1
        self.header = top[row][: len(found[row])] if layout.header else [""] * len(found[row])
        below = [
            [*cells, *[""] * (width - len(cells))] for n, cells in found.items() if n > self.after
        ]
        self.sample = pd.DataFrame(below, dtype=object).iloc[:, : len(self.header)]
        if not layout.header:
            return
        as_names: dict[str, Options] = {f"if row {row} alone holds the names": {"header_row": row}}
        if not given and header.looks_like_a_case(top, row):
            answers = {"if the file has no header": {"header": False}} | as_names
            raise Doubt(f"Row {row} seems to hold values, not column names.", answers)
        absent = [cell for name in self.header for cell in rules.cells("missing", name)]
        if (extra := header.further_headers(top, row, absent)) and extra[0] not in layout.keep_rows:
            raise Doubt(
                f"A second header seems to be in row {extra[0]}: "
                f"{listing(filter(None, top[extra[0]]), 3)}.",
                {
                    "to leave it out": {"skip_rows": extra},
                    "to take the names from it": {"header_row": extra[0]},
                    "if it is a case like the rest": {"keep_rows": extra[:1]},
                },
            )
        words = {len(cells[0].split()) for cells in top.values()}
        if width == 1 == len(words) < min(words) and self.separator and not layout.separator:
            marks = {"if spaces divide it": " ", "if it is one column": self.separator}
            answers = {meaning: {"separator": mark} for meaning, mark in marks.items()}
            raise Doubt("The file reads as one column, with spaces in every cell.", answers)

    def _written_by_r(self, found: dict[int, list[Any]], width: int) -> bool:
        """R begins each row with a quoted name, and gives the header no field for it."""
        names, *rows = found.values()
        lines = self.source.lines[:2] if isinstance(self.source, TextFile) else [""]
        shifted = len(names) == width - 1 and all(len(row) == width and row[-1] for row in rows)
        named = all(line.startswith('"') for line in lines) and len({r[0] for r in rows}) == len(
            rows
        )
        return shifted and named

    def without(self, rows: Sequence[int]) -> Self:
        other = copy.copy(self)
        other.skip = [*self.skip, *rows]
        vars(other).pop("as_they_came", None)
        return other

    def parsed(self, rules: Rules) -> tuple[pd.DataFrame, Rules]:
        """The cells, with plain numbers read by pandas for speed, and the rules that they show."""
        sample = self.sample.set_axis(header.column_names(self.header), axis=1)
        rules = rules.with_decimal_of(sample)
        typed = [j for j, name in enumerate(sample) if rules.names("text", name)]
        gaps = {
            j: [word for word in MISSING if word in rules.absent(name)]
            for j, (name, cells) in enumerate(sample.items())
            if j not in typed and mostly_numeric([c for c in cells if c not in MISSING])
        }
        options = {"na_values": gaps, "dtype": dict.fromkeys(typed, object)}
        cells = self._cells(decimal=rules.decimal or ".", **options)
        if again := header.repeated_headers(cells):
            answers = {"to leave it out": {"skip_rows": again}}
            raise Doubt(f"The header comes again in row {again[0]}.", answers)

        # pandas takes 007 for 7, rounds a long id, and would not ask what 1.200 means.
        floats = [name for name, column in cells.items() if column.dtype.kind == "f"]
        patterns = dict.fromkeys(cells.select_dtypes("number"), PADDED)
        patterns |= dict.fromkeys(floats, f"{PADDED}|{LONG}")
        if self.source.holds(f"{PADDED}|{LONG}"):
            for name, pattern in patterns.items():
                if re.search(
                    f"^(?:{pattern}) *$", "\n".join(self.as_they_came[name].dropna()), re.M
                ):
                    cells[name] = self.as_they_came[name]
        if rules.decimal is None and floats and self.source.holds(r"[-+]?\d+\.\d+"):
            cells[floats] = written = self.as_they_came[floats]
            pointed = (
                c.str.contains(".", regex=False, na=True) | c.isin(MISSING)
                for _, c in written.items()
            )
            if self.separator == "," and any(each.all() for each in pointed):
                return cells, replace(rules, decimal=rules.with_decimal_of(cells).decimal or ".")
        return cells, rules.with_decimal_of(cells)

    def units(self, rows: Iterable[int]) -> dict[str, list[str]]:
        names = dict(enumerate(header.column_names(self.header)))
        return {names[j]: unit for j, unit in self.source.units(rows).items() if j in names}

    @cached_property
    def as_they_came(self) -> pd.DataFrame:
        """The cells before anything was made of them."""
        return self._cells(dtype=object)

    def _cells(self, **options: Any) -> pd.DataFrame:
        body = self.source.body(self.after, self.header, self.skip, **options)
        if body.empty:
            raise ValueError(f"There is no data under row {self.after}. Name the header_row.")
        given = self.header + [""] * (body.shape[1] - len(self.header))
        names = header.column_names(given)
        used = [j for j in body if given[j] or body[j].dropna().astype(str).str.strip().any()]
        return body[used].set_axis([names[j] for j in used], axis=1)


def _not_found(file: Path) -> ValueError:
    """Say where the file is, if one of about that name is beside it or in the working folder."""
    folders = [folder for folder in (file.parent, Path()) if folder.is_dir()]
    nearby = {each.name: each for folder in folders for each in folder.iterdir() if each.is_file()}
    advice = f"The working folder is {Path.cwd()}."
    for name in get_close_matches(file.name, nearby, 1, 0.8):
        advice += f" Did you mean {nearby[name].as_posix()!r}?"
    return ValueError(f"There is no file {str(file)!r}. {advice}")


def _is_workbook(file: Path) -> bool:
    """Refuse a file that cannot be read. Its contents count for more than its name."""
    if not file.is_file():
        raise _not_found(file)
    with file.open("rb") as stream:
        signature = stream.read(4)
    if file.suffix.lower() == ".sav":
        raise ValueError(
            f"{file.name} is an SPSS file. Install pyreadstat, and read it into a DataFrame with "
            f"pd.read_spss({str(file)!r})."
        )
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
