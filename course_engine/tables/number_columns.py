"""Try a column as numbers, and tell numbers that have gone wrong from text."""

import re
from typing import Any

import numpy as np
import pandas as pd

from .amounts import plain_numbers, split_symbol
from .doubts import Doubt
from .rules import ERRORS, UNCALCULATED, Rules
from .text_columns import stray_words

MARKED = re.compile(r"[-+]?\d*(?:[.,]\d+|(?:[.,]\d{3})+[.,]\d+)")  # 1,234 or 1.234,5


class AsNumbers:
    """Ask for the `doubt()` first. If there is none, the cells `fit` as numbers or are text.

    `cells` and `words` are the column's different cells, as they came and as text, and `text` is
    the whole column.
    """

    def __init__(self, cells: pd.Series, words: pd.Series, text: pd.Series, rules: Rules) -> None:
        self.text, self.rules = text, rules
        # A workbook stores some cells as numbers, and those owe nothing to the decimal mark.
        self.stored = {i: cell for i, cell in cells.items() if _is_number(cell)}
        self.written = words.drop(list(self.stored))
        parts = [split_symbol(word) for word in self.written]
        self.symbols = [symbol for _, symbol in parts]
        self.units = set(self.symbols) - {""}
        self.unit = "".join(self.units)
        plain = plain_numbers([f for f, _ in parts], self.units, rules.decimal, rules.thousands)
        self.plain = pd.Series(plain, self.written.index, dtype=object)
        self.unread = self.written[self.plain.isna()].drop_duplicates().tolist()
        self.whole = bool(plain) and all(str(n).lstrip("+-").isdecimal() for n in plain)
        long_ids = self.whole and any(abs(float(str(n))) >= 2**63 for n in plain)
        self.fit = not (self.unread or long_ids)

    def values(self) -> pd.Series:
        """A number for each of the different cells."""
        values = self.plain.astype("int64" if self.whole else float)
        values = values / 100 if self.unit == "%" else values
        if not self.stored:
            return values
        return pd.concat([part for part in (values, pd.Series(self.stored)) if len(part)])

    def doubt(self) -> Doubt | None:
        if self.unread:
            return self._ambiguous_mark() or self._uncalculated() or self._stray_word()
        return self._mixed_units() if self.fit and self.units else None

    def _mixed_units(self) -> Doubt | None:
        """$5 beside €5, or 5% beside 5. A bare 0 is the same in any unit."""
        if len(self.units) > 1:
            other = self._first_in(max(self.units))
        else:
            cells = zip(self.written, self.symbols, self.plain)
            bare = [word for word, symbol, number in cells if not symbol and float(number)]
            if self.unit != "%" or not bare:
                return None
            other = bare[0]
        return self._about(
            other, f"but also {self._first_in(min(self.units))!r}. Put them in one unit"
        )

    def _ambiguous_mark(self) -> Doubt | None:
        """1,234, where nothing shows what the comma means."""
        if not all(MARKED.fullmatch(split_symbol(word)[0]) for word in self.unread):
            return None
        word = self.unread[0]
        mark = "," if "," in word else "."
        options = [f'thousands="{mark}"'] if re.search(rf"[{mark}]\d{{3}}(?!\d)", word) else []
        options += [f'decimal="{mark}"'] if self.rules.decimal is None else []
        advice = "Write every number with the same decimal mark"
        if options:
            advice = f"Say what the mark means, with {' or '.join(options)}"
        return self._about(word, f"which is ambiguous. {advice}")

    def _uncalculated(self) -> Doubt | None:
        if UNCALCULATED not in self.unread:
            return None
        return Doubt(
            f"Column {self.text.name!r} has a formula with no stored value in row "
            f"{self._row(UNCALCULATED)}. Open the workbook in a spreadsheet program and save it, "
            f"or pass missing={[*self.rules.missing, UNCALCULATED]} to do without those cells."
        )

    def _stray_word(self) -> Doubt | None:
        """A spreadsheet's error, or a word such as "unknown", where numbers are meant."""
        if not (set(self.unread) <= ERRORS or self._mostly_numbers()):
            return None
        missing = [*self.rules.missing, *self.unread[:20]]
        advice = f"Mend the cell, pass missing={missing} if it means no value"
        return self._about(self.unread[0], f"among numbers. {advice}")

    def _mostly_numbers(self) -> bool:
        if len(self.unread) == len(self.written) and not self.stored:
            return False
        counts = self.text.value_counts()
        if counts.max() == 1 and all(re.fullmatch(r"[A-Za-z]+[-_]?\d+", w) for w in self.unread):
            return False  # ids, of which some have letters
        # Every number gets a plain stand-in, so that $5 counts as one.
        numbered = np.arange(len(counts)).astype(str)
        stand_ins = np.where(counts.index.isin(self.unread), "_", numbered)
        return bool(stray_words(counts.set_axis(stand_ins)))

    def _first_in(self, unit: str) -> str:
        return self.written.iloc[self.symbols.index(unit)]

    def _row(self, word: str) -> int:
        return (self.text == word).idxmax()

    def _about(self, word: str, trouble: str) -> Doubt:
        name, row = self.text.name, self._row(word)
        return Doubt(
            f"Column {name!r} has {word!r} in row {row}, {trouble}, {self.rules.or_keep(name)}"
        )


def _is_number(cell: Any) -> bool:
    return isinstance(cell, float) or (type(cell) is int and abs(cell) < 2**63)
