"""Put what went wrong in a fit into words, with what to do about it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from course_engine.arrays import Array
from course_engine.messages import listing
from course_engine.tables.outliers import wild_values

from .fit import Fit

FAR_FROM_ZERO = 10  # in ranges: the powers of such a column are almost proportional
MOST_NAMED = 20


def cautions(
    fit: Fit, X: Array, terms: list[str], row_names: Sequence[Any], counts: Array | None
) -> Iterator[str]:
    every = range(len(terms))
    if len(fit.redundant):
        names = listing((terms[j] for j in fit.redundant), MOST_NAMED)
        yield (
            f"Redundant column(s) {names}: constant, or a combination of earlier columns. "
            f"Each is left out of this fit, with coefficient 0. {_redundancy_advice(fit, X)}"
            + _wild_cell(X, terms, row_names, every)
        )
    if fit.separating:
        names = listing((terms[j] for j in fit.separating), MOST_NAMED)
        yield (
            f"The labels show separation by {names}: {fit.perfect_rows:,} of {len(X):,} rows are "
            f"predicted perfectly, so no finite coefficients are best. {_separation_advice(fit)}"
        )
    elif not fit.converged:
        advice = _wild_cell(X, terms, row_names, every) or " Try a larger l2."
        yield f"The fit did not converge, so do not trust the coefficients.{advice}"
    elif advice := _wild_cell(X, terms, row_names, _steered(fit, X, counts)):
        yield f"The fit is exact, but a few rows decide one of its coefficients.{advice}"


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


def _steered(fit: Fit, X: Array, counts: Array | None) -> Array:
    """The columns whose weights are better known than their ordinary values could make them.

    The curvature from a row is at most a quarter of its squared distance from the centre.
    """
    some = np.sort(X[:: len(X) // 64 + 1], axis=0)
    cases = len(X) if counts is None else counts.sum()
    with np.errstate(all="ignore"):
        ordinary = (some[-2] - some[min(1, len(some) - 2)]) ** 2 * cases / 16
        return np.flatnonzero((ordinary > 0) & (ordinary * fit.covariance.diagonal()[1:] < 1))


def _wild_cell(X: Array, terms: list[str], rows: Sequence[Any], among: Iterable[int]) -> str:
    """A sentence about the first of these columns that has a cell far beyond the rest."""
    for j in among:
        for value in wild_values(X[:, j]):
            row = rows[int(np.argmax(X[:, j] == value))]
            return (
                f" Look first at column {terms[j]!r}, row {listing([row])}: "
                f"{value:.10g} is far beyond the other values, and may be the cause. "
                "If it is a slip, or a code for a gap, correct it or leave that row out."
            )
    return ""
