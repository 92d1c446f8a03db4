"""Say what each weight means: an odds ratio for a step, and the change in probability."""

import numpy as np
import pandas as pd

from course_engine.arrays import Array

from .cases import Cases, Term, spread
from .company import extrapolated_terms, tied_terms
from .fits import Fits, plain_fit

BINS = 500  # across the middle half of a column: so fine that a weight keeps six digits


def effects(cases: Cases, fits: Fits) -> pd.DataFrame:
    """A row for each term. `step` is in the column's units, and `fair_step` compares with others.

    An even indicator's step from 0 to 1 is two of its standard deviations, so that is the fair
    step for a measurement too.
    """
    tied, extrapolated = tied_terms(cases, fits.used), extrapolated_terms(cases)
    records, average = {}, _mean_probability(cases, fits.logits)
    for name, feature in cases.features.items():
        places, start = cases.places(name), fits.logits
        if feature.has_levels:  # every row's logit, as it would be at the reference level
            span = slice(places[0], places[-1] + 1)
            start = start - cases.X[:, span] @ fits.weights[span]
        for j in places:
            term, x, w = cases.terms[j], cases.X[:, j], fits.summary["coef"].iloc[j]
            if feature.has_levels:
                step = fair_step = 1.0
                comparison = fair = f"{term.level} against {cases.tallies[name].index[0]}"
            elif cases.is_two_valued(name):
                step = fair_step = float(np.ptp(x)) or 1.0
                comparison = fair = f"{feature.value(x.max())} against {feature.value(x.min())}"
                start = start - w * (x - x.min())
            else:
                step = cases.choices.steps.get(name) or feature.round_step(x[cases.sample])
                fair_step = 2 * spread(x, cases.counts) * np.sqrt(cases.total / (cases.total - 1))
                comparison, fair = (f"per {feature.amount(each)}" for each in (step, fair_step))
            before = average if start is fits.logits else _mean_probability(cases, start)
            shown = np.nan if term.name in tied else step  # no case moves in this column alone
            crude, crude_error = _alone(cases, term, x)
            logits = [*shown * fits.summary.iloc[j][["coef", "ci_low", "ci_high"]], step * crude]
            with np.errstate(over="ignore"):
                ratios = dict(zip(["odds_ratio", "low", "high", "crude"], np.exp(logits)))
            records[term.name] = {
                "column": name,
                "comparison": comparison,
                "weight": w,
                "step": step,
                **ratios,
                "p_value": fits.summary["p_value"].iloc[j],
                "change": _mean_probability(cases, start + w * shown) - before,
                "fair_step": fair_step,
                "fair_comparison": fair,
                "crude_z": crude / crude_error,
                "moves_with": tied.get(term.name, []),
                "extrapolated": term.name in extrapolated,
            }
    return pd.DataFrame.from_dict(records, orient="index").rename_axis("term")


def _mean_probability(cases: Cases, logits: Array) -> float:
    return float(1 + cases.counts @ np.tanh(logits / 2) / cases.total) / 2  # a quicker sigmoid


def _alone(cases: Cases, term: Term, x: Array) -> tuple[float, float]:
    """The term's weight in a model of its column alone, and its standard error."""
    if term.level is None:
        fit = plain_fit(*_as_counts(cases, x))
        known = not fit.unknown()[1]
        return (fit.weights[1], np.sqrt(fit.covariance[1, 1])) if known else (np.nan, np.nan)
    tally = cases.tallies[term.column]
    (n, events), (n0, events0) = tally.loc[term.level], tally.iloc[0]
    cells = np.array([events, n - events, events0, n0 - events0], float)
    if not cells.all() or len(tally) == 1:
        return np.nan, np.nan
    return np.log(cells) @ [1, -1, -1, 1], np.sqrt(np.sum(1 / cells))


def _as_counts(cases: Cases, x: Array) -> tuple[Array, Array, Array]:
    """One column as X, y and counts. In a long table, rows that are all but equal become one."""
    width, low = np.ptp(np.quantile(x[cases.sample], [0.25, 0.75])) / BINS, x.min()
    if not x.max() - low < width * len(x) / 20:
        return x[:, None], cases.y, cases.counts
    bins = 2 * ((x - low) / width).astype(int) + cases.y
    counts, sums = np.bincount(bins, cases.counts), np.bincount(bins, cases.counts * x)
    used = np.flatnonzero(counts)
    return (sums[used] / counts[used])[:, None], used % 2 == 1, counts[used]
