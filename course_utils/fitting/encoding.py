"""Turn a table into numbers, and any two labels into False and True (lessons 09 and 16)."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_complex_dtype, is_numeric_dtype

from course_engine.arrays import Array
from course_engine.messages import listing
from course_engine.tables.text_columns import MAX_LEVELS, most_levels, refuse_doubtful_text

from ..checks import numbers, require_finite, require_same_rows

MAX_TERMS = 2_000
MAX_CELLS = 500_000_000  # of a DataFrame once encoded: 4 GB


class Encoder:
    """Remembers the columns of the table it was made from, and encodes others in the same way.

    Parameters
    ----------
    X : DataFrame or array
        A text or categorical column becomes an indicator for each level but the first.
    cases : float, optional
        The number of cases that the rows stand for, if that is more than one each.

    Attributes
    ----------
    terms : list of str
        The name of each encoded column.
    levels : dict
        Each text or categorical column's levels, the reference first.

    Examples
    --------
    >>> import pandas as pd
    >>> table = pd.DataFrame({"age": [30, 40, 50], "port": ["S", "C", "S"]})
    >>> encoder = Encoder(table)
    >>> encoder.terms
    ['age', 'port[S]']
    >>> encoder.encode(table[:2]).tolist()
    [[30.0, 1.0], [40.0, 0.0]]
    """

    def __init__(self, X: Any, cases: float = 0) -> None:
        X = as_table(X)
        cases = max(cases, len(X))
        self.named = isinstance(X, pd.DataFrame)
        self.columns = list(X.columns) if self.named else [f"x{j + 1}" for j in range(X.shape[1])]
        found = {name: _levels(X[name], cases) for name in self.columns} if self.named else {}
        self.levels = {name: levels for name, levels in found.items() if levels}
        self.terms = [term for name in self.columns for term in self._terms(name)]
        if len(self.terms) > MAX_TERMS or (self.named and len(X) * len(self.terms) > MAX_CELLS):
            raise ValueError(
                f"X encodes to {len(X):,} rows of {len(self.terms):,} terms, beyond the limits of "
                f"{MAX_TERMS:,} terms and {MAX_CELLS:,} cells. Use fewer columns, levels or rows."
            )

    def _indicated(self, name: Any) -> list[Any]:
        """A lone level keeps its (constant) indicator, so that the fit warns about it."""
        return self.levels[name][1:] or self.levels[name]

    def _terms(self, name: Any) -> list[str]:
        if name not in self.levels:
            return [str(name)]
        return [f"{name}[{level}]" for level in self._indicated(name)]

    def encode(self, X: Any) -> Array:
        """A finite float array with a column for each term. A float64 array is not copied.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the remembered columns. A DataFrame's are matched by name.

        Examples
        --------
        >>> import pandas as pd
        >>> encoder = Encoder(pd.DataFrame({"port": ["C", "Q", "S"]}))
        >>> encoder.encode(pd.DataFrame({"port": ["S"]})).tolist()
        [[0.0, 1.0]]
        """
        X = as_table(X)
        if not (self.named and isinstance(X, pd.DataFrame)):
            if X.shape[1] != len(self.columns):
                raise ValueError(
                    f"X has {X.shape[1]} column(s), but the model was fitted to "
                    f"{len(self.columns)}. Pass the same columns, with one row per case."
                )
            X = pd.DataFrame(X, columns=self.columns) if self.levels else X
        matrix = self._encode_frame(X) if self.named and isinstance(X, pd.DataFrame) else X
        matrix = numbers(matrix, "X (pass a DataFrame to use text columns)", ndim=2)
        with np.errstate(all="ignore"):  # one quick sum is finite only if every cell is
            flat = matrix.ravel(order="K") if matrix.flags.forc else None
            suspect = not np.isfinite(matrix.sum() if flat is None else flat @ flat)
        if suspect:
            for term, column in zip(self.terms, matrix.T):
                _refuse_missing(~np.isfinite(column), f"Column {term!r}")
        return matrix

    def _encode_frame(self, X: pd.DataFrame) -> Array:
        if absent := [name for name in self.columns if name not in X.columns]:
            raise ValueError(f"X lacks the fitted column(s) {listing(absent)}. Add them.")
        matrix, j = np.empty((len(X), len(self.terms)), order="F"), 0
        for name in self.columns:
            for values in self._encode_column(X[name]):
                matrix[:, j], j = values, j + 1
        return matrix

    def _encode_column(self, column: pd.Series) -> list[Array]:
        name = column.name
        if name not in self.levels:
            if not _is_numeric(column):
                raise ValueError(f"Column {name!r} held numbers in the fit. Pass numbers here too.")
            return [column.to_numpy(dtype=float, na_value=np.nan)]
        _refuse_missing(column.isna(), f"Column {name!r}")
        levels = self.levels[name]
        codes = pd.Index(levels).get_indexer(column)
        if (codes < 0).any():
            raise ValueError(
                f"Column {name!r} holds {listing(column[codes < 0].unique())}, which the fit never "
                f"saw (it saw {listing(levels)}). Drop those rows, or merge rare levels and refit."
            )
        return [codes == levels.index(level) for level in self._indicated(name)]


def as_table(X: Any) -> Any:
    """A DataFrame or a 2-D array. A single feature may come as a Series or a vector."""
    if isinstance(X, pd.Series):
        X = X.to_frame(name="x1" if X.name is None else X.name)
    if isinstance(X, pd.DataFrame):
        if X.columns.has_duplicates:
            twice = listing(X.columns[X.columns.duplicated()])
            raise ValueError(f"X has more than one column named {twice}. Rename or drop one.")
    elif hasattr(X, "toarray"):
        raise ValueError("X is a sparse matrix. Convert it with X.toarray().")
    else:
        X = np.asarray(X)
        X = X[:, None] if X.ndim == 1 else X
    if X.ndim != 2 or 0 in X.shape:
        raise ValueError(f"X has shape {X.shape}. Pass a table with at least one row and column.")
    return X


def _is_numeric(column: pd.Series) -> bool:
    if column.dtype != object:
        return is_numeric_dtype(column) and not is_complex_dtype(column)
    return infer_dtype(column) in ("integer", "floating", "mixed-integer-float", "boolean", "empty")


def _levels(column: pd.Series, cases: float) -> list[Any]:
    """The levels of a text or categorical column, the baseline first. Numbers have none."""
    if _is_numeric(column):
        return []
    what = f"Column {column.name!r}"
    _refuse_missing(column.isna(), what)
    if is_complex_dtype(column):
        raise ValueError(f"{what} holds complex numbers. Use its real and imaginary parts.")
    declared = isinstance(column.dtype, pd.CategoricalDtype)
    counts = column.value_counts(sort=False)
    if not declared:
        refuse_doubtful_text(counts, what)
    levels = list(counts.index[counts > 0])
    if len(levels) > most_levels(cases):
        raise ValueError(
            f"{what} has {len(levels):,} levels in {len(column):,} rows (the limit is {MAX_LEVELS},"
            " and well under one a row). If it is an identifier, drop it; if not, merge levels."
        )
    return levels if declared else sorted(levels)


def _refuse_missing(missing: Any, what: str) -> None:
    if count := np.count_nonzero(missing):
        raise ValueError(
            f"{what} has {count} missing or infinite value(s). "
            "Drop those rows (see complete_rows), or fill them in."
        )


def count_vector(sample_weight: Any, X: Any, y: Any) -> Array | None:
    """`sample_weight` as a vector that says how many times each row of X counts."""
    if sample_weight is None:
        return None
    require_same_rows(X=X, y=y, sample_weight=sample_weight)
    counts = numbers(sample_weight, "sample_weight", ndim=1)
    if len(counts) != len(X):
        raise ValueError(f"sample_weight has {len(counts)} values. Pass {len(X)}, one per row.")
    require_finite(counts, "sample_weight")
    if negative := np.count_nonzero(counts < 0):
        raise ValueError(
            f"sample_weight has {negative} negative value(s). A weight is how many times its row "
            "counts, so use 0 or more."
        )
    if not counts.any():
        raise ValueError("sample_weight is zero for every row. Give some rows a weight above zero.")
    return counts


def label_vector(y: Any, X: Any, counts: Array | None = None) -> Array:
    """y as a vector with one label for each row of X, less the rows whose count is 0."""
    require_same_rows(X=X, y=y)
    labels = np.asarray(y, dtype=object if isinstance(y, list) and pd.isna(y).any() else None)
    labels = labels[:, 0] if labels.shape == (len(X), 1) else labels
    if labels.shape != (len(X),):
        raise ValueError(f"y has shape {labels.shape}. Pass a label for each of {len(X)} rows.")
    labels = labels if counts is None else labels[counts > 0]
    _refuse_missing(~np.isfinite(labels) if labels.dtype.kind == "f" else pd.isna(labels), "y")
    return labels


def two_classes(labels: Array) -> tuple[Array, Array]:
    """The two labels in sorted order, and whether each row has the second."""
    differs = labels != labels[0]
    other = labels[np.argmax(differs)]
    if not differs.any() or np.any(differs & (labels != other)):
        found = pd.unique(labels)
        raise ValueError(
            f"y must hold exactly two values, but holds {len(found)}: {listing(found)}. "
            "Check the spelling, or recode it as one class against the rest."
        )
    pair = labels[[0, int(np.argmax(differs))]]
    if isinstance(pair[0], str) != isinstance(pair[1], str):
        raise ValueError(f"y mixes text and numbers: {listing(pair)}. Use one kind of label.")
    if isinstance(other, str) and pair[0].strip().casefold() == other.strip().casefold():
        raise ValueError(f"y holds one class spelt two ways: {listing(pair)}. It needs two.")
    classes = np.sort(pair)
    return classes, differs if classes[1] == other else ~differs
