"""Say what each weight means: an odds ratio for a step, and the change in probability."""

import numpy as np
import pandas as pd

from ..logistic import sigmoid
from .cases import Cases
from .fits import Fits


def effects(cases: Cases, fits: Fits, steps: dict[str, float]) -> pd.DataFrame:
    """A row for each term. `step` is in the column's units, and `fair_step` compares with others.

    An even indicator's step from 0 to 1 is two of its standard deviations, so that is the fair
    step for a measurement too.
    """
    X, z, weights = cases.X, fits.logits, fits.summary["coef"]
    records = {}
    for term, (name, level) in zip(X, cases.origins):
        x, feature, w = X[term], cases.features[name], weights[term]
        if level is not None or x.nunique() <= 2:
            step = fair_step = float(np.ptp(x)) or 1.0
            if level is None:
                comparison = f"{feature.value(x.max())} against {feature.value(x.min())}"
                start = z - w * (x - x.min())
            else:
                comparison = f"{level} against {cases.levels[name].index[0]}"
                start = _at_reference(cases, fits, name)
            fair_comparison = comparison
        else:
            step, fair_step = steps.get(name) or feature.round_step(x), 2 * float(x.std())
            comparison, start = f"per {feature.amount(step)}", z
            fair_comparison = f"per {feature.amount(fair_step)}"
        with np.errstate(over="ignore"):
            ratios = np.exp(step * fits.summary.loc[term, ["coef", "ci_low", "ci_high"]])
        records[term] = {
            "column": name,
            "comparison": comparison,
            "weight": w,
            "step": step,
            **dict(zip(["odds_ratio", "low", "high"], ratios)),
            "p_value": fits.summary.loc[term, "p_value"],
            "change": np.nan
            if np.isnan(w)
            else np.mean(sigmoid(start + w * step) - sigmoid(start)),
            "fair_step": fair_step,
            "fair_comparison": fair_comparison,
        }
    return pd.DataFrame.from_dict(records, orient="index").rename_axis("term")


def _at_reference(cases: Cases, fits: Fits, name: str) -> np.ndarray:
    """Every row's logit, as it would be if the row had this column's reference level."""
    terms = [term for term, (column, _) in zip(cases.X, cases.origins) if column == name]
    return fits.logits - cases.X[terms].to_numpy() @ fits.coef[terms].to_numpy()
