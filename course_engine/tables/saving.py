"""Choose rows from a learner's table, show it, and save it, with its text kept as text."""

import datetime
import html
import io
import itertools
import os
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..files import as_path
from ..messages import listing
from .amounts import looks_numeric
from .doubts import as_list


def complete_rows(table: pd.DataFrame, columns: Sequence[str]) -> tuple[pd.DataFrame, pd.Series]:
    """Choose some columns, and the rows that have a finite value in all of them.

    Parameters
    ----------
    table : DataFrame
        It is not changed.
    columns : list of str
        The columns to keep.

    Returns
    -------
    kept : DataFrame
        The complete rows, with their index.
    missing : Series
        How many values each column lacks.

    Examples
    --------
    >>> import pandas as pd
    >>> table = pd.DataFrame({"age": [30, None, 50], "note": [None, "new", None]})
    >>> kept, missing = complete_rows(table, ["age"])
    >>> list(kept.index), missing.to_dict()
    ([0, 2], {'age': 1})
    """
    if not isinstance(table, pd.DataFrame) or not (columns := as_list(columns)):
        raise ValueError("complete_rows needs a DataFrame, and a list of its columns.")
    if unknown := [name for name in columns if name not in table]:
        raise ValueError(f"No column {listing(unknown)}. Choose from {listing(table, 40)}.")
    if twice := {name for name in columns if columns.count(name) > 1}:
        raise ValueError(f"{listing(twice)} is listed twice. The target cannot also be a feature.")
    chosen = table[columns]
    lacking = chosen.isna() | chosen.isin([np.inf, -np.inf])
    kept = chosen[~lacking.any(axis=1)]
    if kept.empty:
        worst = lacking.sum().idxmax()
        raise ValueError(f"No row is complete. Leave out {worst!r}, which lacks the most values.")
    return kept, lacking.sum().rename("missing")


def show_table(table: pd.DataFrame | pd.Series) -> None:
    """Display a table in Jupyter without reading its dollar signs as mathematics.

    Parameters
    ----------
    table : DataFrame or Series
        Outside Jupyter, it is printed.

    Examples
    --------
    >>> import pandas as pd
    >>> show_table(pd.DataFrame({"fee": ["$5 to $10"]}))
             fee
    0  $5 to $10
    """
    from IPython.display import display

    display(_AsText(pd.DataFrame(table)))


@dataclass
class _AsText:
    frame: pd.DataFrame

    def __repr__(self) -> str:
        return str(self.frame)

    def _repr_html_(self) -> str:
        page = self.frame._repr_html_() or f"<pre>{html.escape(str(self.frame))}</pre>"
        return without_mathematics(page)


def without_mathematics(page: str) -> str:
    for mark in "$\\":  # mathematics cannot begin in one element and end in another
        page = page.replace(mark, f"<span>{mark}</span>")
    return f'<div class="mathjax_ignore tex2jax_ignore">{page}</div>'


def write_table(
    table: pd.DataFrame | pd.Series, path: str | os.PathLike[str], *, separator: str | None = None
) -> Path:
    """Save a table, overwriting nothing. Text never becomes a formula.

    Parameters
    ----------
    table : DataFrame or Series
        Its index is saved if it has a name or holds text.
    path : str or path
        Its ending chooses CSV, TSV or xlsx. If a different file is already there, this one is
        numbered: name-2.csv, name-3.csv and so on.
    separator : str, optional
        By default a comma, or a tab for .tsv.

    Returns
    -------
    Path
        Where it was saved.

    Examples
    --------
    >>> import pandas as pd
    >>> write_table(pd.DataFrame({"dose": [1, 2]}), "doses.csv").name
    'doses.csv'
    >>> write_table(pd.DataFrame({"dose": [3, 4]}), "doses.csv").name
    'doses-2.csv'
    """
    suffix = as_path(path).suffix.lower()
    if suffix in (".xls", ".xlsm", ".ods", ".json", ".parquet", ".html"):
        raise ValueError(f"A table cannot be saved as {suffix}. End the name with .csv or .xlsx.")
    frame = pd.DataFrame(table)
    labelled = any(frame.index.names) or frame.index.dtype.kind not in "iu"
    if labelled and not set(frame.index.names) <= set(frame.columns):
        frame = frame.reset_index(allow_duplicates=True)
    if suffix == ".xlsx":
        return write_new(path, _workbook(frame))
    return write_new(path, as_csv(frame, separator or ("\t" if suffix == ".tsv" else ",")))


def as_csv(frame: pd.DataFrame, separator: str = ",") -> bytes:
    """A file that a spreadsheet opens with its accents whole and its text as text."""
    safe = frame.astype(object)
    for j, (_, column) in enumerate(frame.items()):
        whole = column.dtype.kind == "f" and column.dropna().abs().lt(1e15).all()
        if whole and column.hasnans and (column.dropna() % 1 == 0).all():  # counts, with gaps
            safe.isetitem(j, column.astype("Int64").astype(object).map(str).mask(column.isna()))
    safe = pd.DataFrame(np.frompyfunc(_inert, 1, 1)(safe.to_numpy()), columns=safe.columns)
    text = safe.rename(columns=_inert).to_csv(index=False, sep=separator, lineterminator="\r\n")
    return text.encode("utf-8-sig")


def write_new(path: str | os.PathLike[str], content: bytes) -> Path:
    """Write under this name, or the first numbered one that is free or holds the same already."""
    wanted = as_path(path)
    if not wanted.parent.is_dir():
        raise ValueError(f"There is no folder {str(wanted.parent)!r}. Create it, or change path.")
    numbered = (wanted.with_stem(f"{wanted.stem}-{number}") for number in itertools.count(2))
    target = wanted
    while target.exists():
        if target.is_file() and _essence(target.read_bytes()) == _essence(content):
            return target
        target = next(numbered)
    with target.open("xb") as file:
        file.write(content)
    return target


def _essence(content: bytes) -> object:
    """What a file says. A workbook also records when it was made, which does not count."""
    try:
        parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
    except zipfile.BadZipFile:
        return content
    return [(part.filename, part.CRC) for part in parts if "docProps" not in part.filename]


def _inert(cell: Any) -> Any:
    """An apostrophe stops a spreadsheet from running text. A negative number needs none."""
    formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    if not formula or cell == "-" or (looks_numeric(cell) and (cell[0] == "-" or " " not in cell)):
        return cell
    return f"'{cell}"


def _workbook(frame: pd.DataFrame) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    longest = max((len(c) for c in frame.to_numpy().flat if isinstance(c, str)), default=0)
    if len(frame) >= 2**20 or frame.shape[1] > 2**14 or longest >= 2**15:
        raise ValueError("The table, or a cell, is too big for a sheet. End the name with .csv.")
    book = Workbook(write_only=True)
    sheet = book.create_sheet("table")

    def stored(value: Any) -> Any:
        if pd.isna(value) is True or value == "":
            return None
        # A spreadsheet keeps 15 digits, so a longer whole number is safe only as text.
        exact = isinstance(value, Real) and (
            np.isfinite(value) if isinstance(value, float) else abs(float(value)) < 1e15
        )
        if exact or (isinstance(value, datetime.date) and not getattr(value, "tzinfo", None)):
            return value
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("\ufffd", str(value)))
        cell.data_type = "s"
        return cell

    for row in [frame.columns, *frame.astype(object).to_numpy()]:
        sheet.append([stored(value) for value in row])
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()
