"""Try a column as numbers, and tell numbers that have gone wrong from text."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from .amounts import conversion, plain_numbers, split_symbol
from .column import Column, Distinct
from .doubts import Doubt, Options
from .rules import ERRORS, UNCALCULATED, Rules
from .text_columns import stray_words

MARKED = re.compile(r"[-+]?\d*(?:[.,]\d+|(?:[.,]\d{3})+(?:[.,]\d+)?)")  # 1,234 or 1.234,5
PADDED, LONG = r"0\d+(?:\.\d+)?", r"\d{16,}"  # 007 or 008.45; more digits than a float keeps


class AsNumbers:
    """The cells as figures, each with the symbol or unit that `split` finds beside it."""

    def __init__(
        self,
        distinct: Distinct,
        rules: Rules,
        split: Callable[[str], tuple[str, str]] = split_symbol,
    ) -> None:
        self.distinct, self.rules = distinct, rules
        # A workbook stores some cells as numbers, and those owe nothing to the decimal mark.
        self.stored = {i: cell for i, cell in distinct.cells.items() if _is_number(cell)}
        self.written = distinct.words.drop(list(self.stored))
        parts = pd.DataFrame(map(split, self.written), self.written.index, [0, 1], object)
        self.figures, self.symbols = parts[0], parts[1]
        self.units = self.symbols[self.symbols != ""].value_counts().index.tolist()
        plain = plain_numbers(list(self.figures), set(self.units), rules.decimal, rules.thousands)
        self.plain = pd.Series(plain, self.written.index, dtype=object)
        self.unread = self.written[self.plain.isna()].unique().tolist()
        self.whole = bool(plain) and all(str(n).lstrip("+-").isdecimal() for n in plain)

    def are_meant(self) -> bool:
        """Whether the column is numbers, even if it has faults, and not codes or words."""
        if self.written.str.fullmatch(PADDED).any():
            return False
        if self.whole:
            limit = 2**53 if self.distinct.text.hasnans else 2**63  # a gap makes them floats
            return all(abs(float(n)) < limit for n in self.plain)
        return set(self.unread) <= ERRORS or self._only_marks_unread() or self._mostly_numbers()

    def column(self, unit: str | None = None) -> Column:
        """The numbers in this unit or else the commonest, with gaps for cells that are none."""
        converting, unit = unit is not None, unit if unit is not None else [*self.units, ""][0]
        factors = {symbol: conversion(symbol, unit) for symbol in self.units}
        if not converting:
            factors = {symbol: 1 if factor == 1 else None for symbol, factor in factors.items()}
        # A bare number takes the unit of the rest, if they have one. But is 5 beside 5% 0.05?
        factors[""] = 1 if unit != "%" and set(factors.values()) <= {1, None} else None
        values = self.plain.astype(float)
        if self.whole and set(factors.values()) == {1} and values.abs().max() < 2**63:
            values = self.plain.astype("int64")
        else:
            values = (values * self.symbols.map(factors).astype(float)).mask(values == 0, 0.0)
        odd = self.written[values.isna() & self.plain.notna()].unique().tolist()
        values = values / 100 if unit == "%" else values
        if self.stored:
            values = pd.concat([part for part in (values, pd.Series(self.stored)) if len(part)])
        doubt = self._unread() if self.unread else self._mixed(odd, unit) if odd else None
        return Column(self.distinct.spread(values), unit, doubt)

    def _mixed(self, odd: list[str], unit: str) -> Doubt:
        """$5 beside €5, 5% beside 5, or 1 g beside 500 mg."""
        answers: dict[str, Options] = {}
        if "" not in set(self.symbols) and all(conversion(each, unit) for each in self.units):
            answers[f"to convert them all to {unit}"] = {"units": {self.distinct.name: unit}}
        answers |= self.distinct.as_typed() | self.distinct.as_gaps(odd)
        trouble = f"but others are in {unit!r}. They need to be in one unit"
        return self.distinct.doubt(odd, trouble, answers)

    def _unread(self) -> Doubt:
        words, otherwise = self.unread, self.distinct.as_typed()
        if self._only_marks_unread():
            mark = "," if "," in words[0] else "."
            answers: dict[str, Options] = {}
            if all(re.search(rf"[{mark}]\d{{3}}(?!\d)", word) for word in words):
                answers[f"if {mark!r} marks thousands"] = {"thousands": mark}
            if self.rules.decimal is None and words[0].count(mark) == 1:
                answers[f"if {mark!r} is the decimal mark"] = {"decimal": mark}
            trouble = "which is ambiguous" if answers else "where others have another decimal mark"
            return self.distinct.doubt(words[:1], trouble, answers | otherwise)
        trouble = "among numbers"
        if UNCALCULATED in words:
            trouble = "a formula with no stored value. Open the workbook and save it, to store one"
        return self.distinct.doubt(words, trouble, self.distinct.as_gaps(words) | otherwise)

    def _only_marks_unread(self) -> bool:
        """1,234, where nothing shows what the comma means."""
        return all(MARKED.fullmatch(figures) for figures in self.figures[self.plain.isna()])

    def _mostly_numbers(self) -> bool:
        if self.plain.isna().all() and not self.stored:
            return False
        counts = self.distinct.text.value_counts()
        if counts.max() == 1 and all(re.fullmatch(r"[A-Za-z]+[-_]?\d+", w) for w in self.unread):
            return False  # ids, of which some have letters
        # Every number gets a plain stand-in, so that $5 counts as one.
        numbered = np.arange(len(counts)).astype(str)
        stand_ins = np.where(counts.index.isin(self.unread), "_", numbered)
        return bool(stray_words(counts.set_axis(stand_ins)))


def _is_number(cell: Any) -> bool:
    return isinstance(cell, float) or (type(cell) is int and abs(cell) < 2**63)
