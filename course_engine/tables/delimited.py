"""Split a CSV or TSV file into cells. pandas does the work, and we check what it would let pass."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from .amounts import looks_numeric
from .doubts import Doubt
from .layout import TOP, require_width

SEPARATORS = ",;\t|"
MAX_FIELDS = 125_000_000  # lines times columns


class TextFile:
    """Rows are numbered from 1, as a spreadsheet would show them."""

    def __init__(self, file: Path, encoding: str, separator: str | None, quotes: bool | None):
        try:
            content = file.read_text(encoding=encoding).removeprefix("\ufeff")
        except (UnicodeError, LookupError):
            raise Doubt(
                f"{file.name} is not {encoding} text. Pass its encoding, such as "
                'encoding="cp1252" or encoding="utf-16", or save it again as "CSV UTF-8".'
            ) from None
        if "\0" in content:
            line = content.count("\n", 0, content.index("\0")) + 1
            raise Doubt(
                f"{file.name} has a NUL character in line {line}. Delete it, or pass "
                'encoding="utf-16-le" if the file was saved as Unicode text.'
            )
        if declared := re.match(r"sep=(.)\n", content):  # a line that spreadsheets write and obey
            separator, content = separator or declared[1], content[5:]
        self.lines = content.rstrip("\n").split("\n", MAX_FIELDS // 10)
        if "\n" in self.lines[-1]:
            raise ValueError(f"{file.name} has over {MAX_FIELDS // 10:,} lines. Save a part of it.")
        self.quotes = quotes
        self.quoting: Any = csv.QUOTE_NONE if quotes is False else csv.QUOTE_MINIMAL
        self.separator = separator or max(SEPARATORS + " ", key=self._plausibility)
        if not isinstance(self.separator, str) or len(self.separator) != 1:
            raise ValueError(f'separator must be one character, such as ";"; got {separator!r}.')

    def _plausibility(self, separator: str) -> tuple[float, int]:
        """High if it splits most rows equally, into fields with no other separator left inside."""
        sample = [line[:20_000].strip(" ") for line in islice(filter(None, self.lines), TOP // 4)]
        with _long_fields():
            rows = list(self._reader(sample, separator))
        widths = Counter(len(row) for row in rows if len(row) > 1)
        width, count = max(widths.items(), key=lambda item: item[::-1], default=(0, 0))
        fields = [field for row in rows if len(row) == width for field in row[:50]]
        if not fields or (separator == " " and not any(map(looks_numeric, fields))):
            return 0, 0
        joined = [f for f in fields if re.search(r"[\t|]|[,;](?! )", f) and not looks_numeric(f)]
        discount = 0.6 if separator == " " else 1  # spaces are common inside cells
        return discount * count * (1.1 - len(joined) / len(fields)), width

    def _reader(self, lines: list[str], separator: str) -> Any:
        ended = (f"{line}\n" for line in lines)
        return csv.reader(ended, delimiter=separator, skipinitialspace=True, quoting=self.quoting)

    def _records(self) -> Iterator[tuple[int, list[str], slice]]:
        """Each row's number, its fields, and the lines that it takes up."""
        reader, start = self._reader(self.lines, self.separator), 0
        for number, fields in enumerate(reader, 1):
            yield number, fields, slice(start, reader.line_num)
            start = reader.line_num

    def top(self, start: int, skip: list[int]) -> dict[int, list[Any]]:
        """The first rows that hold anything, from row `start` on."""
        rows = ((n, f) for n, f, _ in self._records() if n >= start and "".join(f).strip())
        with _long_fields():
            top = dict(islice(((n, fields) for n, fields in rows if n not in skip), TOP))
        if len(top) == 1 and len(self.lines) > 1 and "\n" in "".join(*top.values())[:-1]:
            raise _stray_quote(min(top), "is never closed")
        return top

    def body(self, after: int, header: list[str], skip: list[int], **options: Any) -> pd.DataFrame:
        """The rows below row `after`. The `options` go to `pandas.read_csv`."""
        if len(self.lines) * len(header) > MAX_FIELDS:
            raise ValueError(f"The table has over {MAX_FIELDS:,} cells. Save a part of it.")
        named = max((j + 1 for j, name in enumerate(header) if name.strip()), default=len(header))
        with _long_fields():
            start = next((s.start for n, _, s in self._records() if n > after), len(self.lines))
            # A line for every row, and the last column full, leave no room for a ragged row.
            with suppress(pd.errors.ParserError, pd.errors.EmptyDataError):
                if all(row <= after for row in skip):
                    table = self._parse(self.lines[start:], options)
                    if table.shape == (len(self.lines) - start, len(header)):
                        table.index += after + 1
                        last = table[named - 1]
                        unsure = table.index[last.isna() | last.isin([""])] - after - 1 + start
                        rows = self._reader([self.lines[i] for i in unsure], self.separator)
                        if all(len(row) >= named and "".join(row).strip() for row in rows):
                            return table
            numbers, lines = self._checked_rows(after, len(header), named, skip)
        try:
            table = self._parse(lines, options | {"names": range(len(header))})
        except pd.errors.ParserError:
            raise _stray_quote(numbers[-1], "is never closed") from None
        return table.set_axis(numbers)

    def _parse(self, lines: list[str], options: dict[str, Any]) -> pd.DataFrame:
        return pd.read_csv(
            io.BytesIO("\n".join(lines).encode()),
            sep=self.separator,
            quoting=self.quoting,
            header=None,
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
            **options,
        )

    def _checked_rows(
        self, after: int, width: int, named: int, skip: list[int]
    ) -> tuple[list[int], list[str]]:
        """The numbers and text of the rows to read. (pandas would pad a short row in silence.)"""
        numbers, lines, ragged, skipped = [], [], {}, set(skip)
        for number, fields, span in self._records():
            if number <= after or number in skipped or not "".join(fields).strip():
                continue
            text = "\n".join(self.lines[span])
            if fields[-1].endswith("\n") and not self.lines[span.stop - 1].startswith('"'):
                raise _stray_quote(number, "is never closed")
            if "\n" in text and self.quotes is None and self._swallows_rows(fields, width):
                raise _stray_quote(
                    number, "takes in the rows below it", ", or quotes=True if that is one cell"
                )
            if len(fields) < named or "".join(fields[width:]).strip():
                require_width(len(fields))
                if "\n" in text:
                    raise _stray_quote(number, "runs on to a later line, and leaves the row ragged")
                ragged[number] = len(fields)
            elif len(fields) > width:  # only separators trail
                text = text.rsplit(self.separator, len(fields) - width)[0]
            numbers.append(number)
            lines.append(text)
        if ragged:
            row, count = next(iter(ragged.items()))
            few = len(ragged) <= 20 and len(ragged) < len(numbers)
            option = f"skip_rows={sorted([*skip, *ragged])}" if few else "separator= or header_row="
            raise Doubt(
                f"Ragged rows: row {row} has {count} field(s), but the table has {width}. Mend it, "
                f"quoting any text that holds the separator, or pass {option}."
            )
        return numbers, lines

    def _swallows_rows(self, fields: list[str], width: int) -> bool:
        """Whether the lines of a cell are really rows, caught between two stray quotes."""
        mark = re.escape(self.separator)
        spaced = all(f"{self.separator} " in line for line in self.lines[:5])
        for field in fields:
            first, *others = field.split("\n")
            if others:
                lines = [line for line in [first + others[-1], *others[:-1]] if line]
                counts = [len(re.findall(mark if spaced else f"{mark}(?! )", x)) for x in lines]
                if width > 1 and 2 * counts.count(width - 1) > len(counts):
                    return True
        return False


def _stray_quote(row: int, fault: str, otherwise: str = "") -> Doubt:
    return Doubt(
        f'A quote (") in row {row} {fault}. Mend it, or pass quotes=False to read quotes as '
        f"ordinary characters{otherwise}."
    )


@contextmanager
def _long_fields() -> Iterator[None]:
    """Lift the csv module's limit, which reports a long cell and an open quote in the same way."""
    before = csv.field_size_limit(2**31 - 1)
    try:
        yield
    finally:
        csv.field_size_limit(before)
