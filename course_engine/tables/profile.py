"""Describe a table's columns, and notice those that are not the measurements they seem."""

import re

import numpy as np
import pandas as pd

from .dates import mostly_dates
from .features import number
from .page import Section
from .source import Source

ID_WORDS = {"id", "key", "index", "rownames", "unnamed", "number", "no", "ref", "phone"}
CODE_WORDS = {"zip", "zipcode", "postcode", "postal", "code", "id"}


def profile(source: Source) -> Section:
    """What each column holds, its gaps, and its range."""
    records = []
    for name, column in source.columns.items():
        values, kind, ends = column.values.dropna(), "text", ["", ""]
        if column.doubt:
            kind = "unclear"
        elif values.empty:
            kind = "empty"
        elif values.dtype.kind == "b":
            kind = "true or false"
        elif values.dtype.kind == "M":
            kind, ends = "dates", [str(values.min().date()), str(values.max().date())]
        elif values.dtype.kind in "iuf":
            kind = f"numbers ({column.unit})" if column.unit else "numbers"
            scale = 100 if column.unit == "%" else 1
            ends = [number(scale * float(end), 6) for end in (values.min(), values.max())]
            ends = [end.replace(",", "") for end in ends]  # a year, say, has no comma
        elif mostly_dates(values):
            kind = "dates"
        counts = [f"{len(column.values) - len(values):,}", f"{values.nunique():,}"]
        records.append([name, kind, *counts, *ends])
    table = pd.DataFrame(
        records, columns=["column", "holds", "missing", "distinct", "lowest", "highest"]
    )
    line = f"{source.name}: {len(source.table):,} rows and {len(records):,} columns."
    return Section([line], table=table, words=2)


def names_groups(column: pd.Series) -> bool:
    """Whether it is an id that several rows share, such as a patient's."""
    if "id" not in words_of(column.name):
        return False
    return max(len(column) / 50, 10) < column.nunique() < 0.9 * column.count()


def is_identifier(x: pd.Series) -> bool:
    """Whether these whole numbers seem only to tell the rows apart."""
    x = x[:20_000]
    unique = x.nunique() > 0.95 * len(x) and len(x) >= 20
    in_order = x.is_monotonic_increasing and x.diff().median() == 1
    consecutive = np.ptp(x) < 1.5 * len(x)
    return unique and bool(words_of(x.name) & ID_WORDS or in_order or consecutive or x.min() > 1e8)


def is_named_as_code(x: pd.Series) -> bool:
    return bool(words_of(x.name) & CODE_WORDS)


def words_of(name: str) -> set[str]:
    return {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)}
