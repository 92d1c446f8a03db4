"""Split a CSV or TSV file into cells. pandas does the work, and we check what it would let pass."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from .amounts import looks_numeric
from .doubts import Doubt, Options
from .layout import TOP, require_width

SEPARATORS = ",;\t|"
MAX_FIELDS = 125_000_000  # lines times columns
NO_QUOTES: dict[str, Options] = {"if quotes are ordinary characters here": {"quotes": False}}


class TextFile:
    """Rows are numbered from 1, as a spreadsheet would show them."""

    def __init__(self, file: Path, encoding: str, separator: str | None, quotes: bool | None):
        try:
            content = file.read_text(encoding=encoding).removeprefix("\ufeff")
        except (UnicodeError, LookupError):
            raise Doubt(
                f'{file.name} is not {encoding} text. Name its encoding, or save as "CSV UTF-8".',
                {
                    "if it was saved as CSV on Windows, in a western language": {
                        "encoding": "cp1252"
                    },
                    'if it was saved as "Unicode text"': {"encoding": "utf-16"},
                },
            ) from None
        if "\0" in content:
            line = content.count("\n", 0, content.index("\0")) + 1
            raise Doubt(
                f"{file.name} has a NUL character in line {line}. Delete it, if it is a stray one.",
                {'if the file was saved as "Unicode text"': {"encoding": "utf-16-le"}},
            )
        if declared := re.match(r"sep=(.)\n", content):  # a line that spreadsheets write and obey
            separator, content = separator or declared[1], content[5:]
        self.lines = content.rstrip("\n").split("\n", MAX_FIELDS // 10)
        if "\n" in self.lines[-1]:
            raise ValueError(f"{file.name} has over {MAX_FIELDS // 10:,} lines. Save a part of it.")
        self.quotes = quotes
        self.hidden: set[int] = set()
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

    def holds(self, field: str) -> bool:
        """Whether some field may match this pattern. It is much quicker than looking at each."""
        edge = f'[{re.escape(self.separator)}\n" ]'
        return bool(re.search(f"{edge}(?:{field}){edge}", "\n".join([*self.lines, ""])))

    def units(self, rows: Iterable[int]) -> dict[int, list[str]]:
        return {}  # any symbols are in the cells themselves

    def _reader(self, lines: Iterable[str], separator: str) -> Any:
        ended = (f"{line}\n" for line in lines)
        return csv.reader(ended, delimiter=separator, skipinitialspace=True, quoting=self.quoting)

    def _records(self, width: int = 0) -> Iterator[tuple[int, list[str] | None, slice]]:
        """Each row's number, its fields, and the lines that it takes up.

        Given the table's `width`, a row with a stray quote has no fields, and ends with its line.
        """
        number = start = 0
        while (first := start) < len(self.lines):
            rest = (self.lines[i] for i in range(first, len(self.lines)))
            for fields in (reader := self._reader(rest, self.separator)):
                number, span = number + 1, slice(start, first + reader.line_num)
                if width and fields and self._has_stray_quote(fields, span, width):
                    yield number, None, span
                    start += 1
                    break
                yield number, fields, span
                start = span.stop

    def top(self, start: int, skip: list[int]) -> dict[int, list[Any]]:
        """The first rows that hold anything, from row `start` on."""
        rows = ((n, f) for n, f, _ in self._records() if n >= start and f and "".join(f).strip())
        with _long_fields():
            top = dict(islice(((n, fields) for n, fields in rows if n not in skip), TOP))
        if len(top) == 1 and len(self.lines) > 1 and "\n" in "".join(*top.values())[:-1]:
            raise Doubt(f'A quote (") in row {min(top)} is never closed.', NO_QUOTES)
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
        return self._parse(lines, options | {"names": range(len(header))}).set_axis(numbers)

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
        numbers, lines, ragged, quoted, skipped = [], [], {}, {}, set(skip)
        for number, fields, span in self._records(width):
            if number <= after or number in skipped:
                continue
            text = "\n".join(self.lines[span])
            if fields is None:
                quoted[number] = span
            elif not "".join(fields).strip():
                continue
            elif len(fields) < named or "".join(fields[width:]).strip():
                require_width(len(fields))
                ragged[number] = len(fields)
            else:
                trailing = max(len(fields) - width, 0)  # separators, with nothing between them
                numbers.append(number)
                lines.append(text.rsplit(self.separator, trailing)[0])
        damaged = sorted([*quoted, *ragged])
        answers: dict[str, Options] = {}
        if len(damaged) <= 100 and numbers:
            answers[f"to do without {len(damaged)} damaged row(s)"] = {"skip_rows": damaged}
        if quoted:
            about = f'A stray quote (") in row {min(quoted)} takes in what follows it. Mend it.'
            raise Doubt(about, self._ways_to_quote(list(quoted.values()), width) | answers)
        if ragged:
            if not numbers and set(ragged.values()) == {width + 1}:
                answers["if the first field is the row's name"] = {"row_names": True}
            row, count = next(iter(ragged.items()))
            raise Doubt(
                f"Ragged rows: row {row} has {count} field(s), but the table has {width}. Mend it, "
                "quoting any text that holds the separator. If the table was misread, name its "
                "separator or its header_row.",
                answers,
            )
        return numbers, lines

    def _ways_to_quote(self, spans: list[slice], width: int) -> dict[str, Options]:
        """The settings of `quotes` under which these rows, and those below, would be whole."""
        below = filter(str.strip, self.lines[spans[0].start :])
        answers = NO_QUOTES if all(x.count(self.separator) == width - 1 for x in below) else {}
        fields = next(self._reader(self.lines[spans[0]], self.separator))
        if self.quotes is None and len(fields) == width and not self._is_open(fields, spans[0]):
            return answers | {"if the quoted lines are one cell": {"quotes": True}}
        return answers

    def _is_open(self, fields: list[str], span: slice) -> bool:
        return fields[-1].endswith("\n") and not self.lines[span.stop - 1].startswith('"')

    def _has_stray_quote(self, fields: list[str], span: slice, width: int) -> bool:
        if span.stop - span.start == 1:
            return fields[-1].endswith("\n")
        ragged = len(fields) < width or bool("".join(fields[width:]).strip())
        swallows = self.quotes is None and self._swallows_rows(fields, width)
        return ragged or swallows or self._is_open(fields, span)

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


@contextmanager
def _long_fields() -> Iterator[None]:
    """Lift the csv module's limit, which reports a long cell and an open quote in the same way."""
    before = csv.field_size_limit(2**31 - 1)
    try:
        yield
    finally:
        csv.field_size_limit(before)
