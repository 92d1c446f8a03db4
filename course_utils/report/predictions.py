"""A prediction, or the reason for none, for every row of the learner's table."""

import numpy as np
import pandas as pd

from .cases import Cases
from .fits import Fits


def predictions(cases: Cases, fits: Fits, threshold: float) -> pd.DataFrame:
    """Fitted rows get their held-out probability. Rows that lack only the target are new cases."""
    results = pd.DataFrame(index=pd.Index(cases.source.all_rows, name="row"))
    results = results.assign(probability=np.nan, source="left out by prepare")
    results.loc[cases.all.index, "source"] = "lacks a feature"
    results.loc[cases.rows.index, "probability"] = fits.shuffles[0]
    results.loc[cases.rows.index, "source"] = "held out"

    new = cases.all.dropna().drop(cases.rows.index)
    results.loc[new.index, "source"] = "has a level never fitted"
    for name, counts in cases.levels.items():
        new = new[new[name].isin(list(counts.index))]
    if len(new):
        results.loc[new.index, "probability"] = fits.predict(cases.encode(new))
        results.loc[new.index, "source"] = "new case"

    no = cases.negatives[0] if len(cases.negatives) == 1 else f"not {cases.positive}"
    decided = results["probability"].dropna() >= threshold
    results.insert(1, "prediction", decided.map({True: cases.positive, False: no}))
    return results
