"""Put what went wrong in a fit into words, with what to do about it."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from course_engine.arrays import Array
from course_engine.messages import listing

from .fit import Fit

FAR_FROM_ZERO = 10  # in ranges: the powers of such a column are almost proportional
WILD = 1e5  # in typical distances from the median
MOST_NAMED = 20


def cautions(fit: Fit, X: Array, terms: list[str], row_names: Sequence[Any]) -> Iterator[str]:
    if len(fit.redundant):
        names = listing((terms[j] for j in fit.redundant), MOST_NAMED)
        yield (
            f"Redundant column(s) {names}: constant, or a combination of earlier columns. "
            f"Each is left out of this fit, with coefficient 0. {_redundancy_advice(fit, X)}"
            + _wild_cell(X, terms, row_names)
        )
    if fit.separating:
        names = listing((terms[j] for j in fit.separating), MOST_NAMED)
        yield (
            f"The labels show separation by {names}: {fit.perfect_rows:,} of {len(X):,} rows are "
            f"predicted perfectly, so no finite coefficients are best. {_separation_advice(fit)}"
        )
    elif not fit.converged:
        advice = _wild_cell(X, terms, row_names) or " Try a larger l2."
        yield f"The fit did not converge, so do not trust the coefficients.{advice}"


def _redundancy_advice(fit: Fit, X: Array) -> str:
    ranges = np.ptp(X, axis=0)
    far = (ranges > 0) & (np.abs(X[0]) > FAR_FROM_ZERO * ranges)
    if not far[: fit.redundant.max()].any() or not ranges[fit.redundant].any():
        return "Drop them from X."
    return (
        "A power or product of columns that lie far from zero, such as years, can seem redundant "
        "through rounding: centre those columns (subtract the mean) before multiplying. "
        "Otherwise, drop them from X."
    )


def _separation_advice(fit: Fit) -> str:
    advice = "Check that no column gives the answer away (a leak). "
    if fit.limits is not None and np.isfinite(fit.limits[1:]).any():
        advice += "If none does, keep them all: summary() gives the estimates that still exist. "
    return advice + "For finite coefficients, set l2 above 0."


def _wild_cell(X: Array, terms: list[str], row_names: Sequence[Any]) -> str:
    """A sentence about the first column that has a cell absurdly far from the rest."""
    for term, column in zip(terms, X.T):
        distances = np.abs(column - np.median(column))
        row = int(distances.argmax())
        if distances.any() and distances[row] > WILD * np.median(distances[distances > 0]):
            return (
                f" Look first at column {term!r}, row {listing([row_names[row]])}: "
                f"{column[row]:.10g} is far beyond the other values, and may be the cause. "
                "If it is a slip, or a code for a gap, correct it or leave that row out."
            )
    return ""
