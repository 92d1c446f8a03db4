"""What a reader should know before trusting the report, and which lesson explains it."""

from collections.abc import Iterator

import numpy as np

from course_engine.messages import listing
from course_engine.tables import profile
from course_engine.tables.features import DAYS, number

from ..logistic import sigmoid
from ..metrics import roc_auc
from .cases import Cases
from .fits import Fits, brier_gain


def about_the_rows(cases: Cases) -> Iterator[str]:
    source, n = cases.source, len(cases.y)
    yield from map(str, source.cautions)
    yield from source.columns[cases.target].cautions
    gaps = cases.gaps[~cases.gaps[cases.target]]  # a row with no label may be there to be predicted
    if (share := 1 - n / len(gaps)) > 0.1:
        yield (
            f"{share:.0%} of the labelled rows were dropped, most often for a gap in "
            f"{gaps.sum().idxmax()!r}. The results describe the rest, who may differ (lesson 20)."
        )
    if (share := cases.gaps[cases.target].mean()) > 0.1:
        yield (
            f"{share:.0%} of the rows were dropped for having no {cases.target!r}. Unless they are "
            "new cases to predict, ask why: those with a label may differ (lesson 20)."
        )
    if cases.rarer < 0.1 * n:
        yield (
            f"The outcome is rare: {cases.rarer:,} of {n:,} rows ({cases.rarer / n:.1%}) have the "
            "rarer label. Accuracy says little here, and a threshold of 0.5 may find few of them "
            "(lesson 20)."
        )
    if cases.rarer < 10 * cases.X.shape[1]:
        yield (
            f"There are {cases.rarer:,} rows of the rarer label for {cases.X.shape[1]:,} term(s), "
            "under 10 for each. Expect overfitting, and intervals that mislead (lesson 19). Use "
            "fewer columns, or a penalty (lessons 12 and 21)."
        )
    kept = source.table.loc[cases.rows.index]
    if repeats := profile.pasted_rows(kept):
        yield f"{repeats:,} row(s) repeat an earlier row exactly. Was something pasted twice?"
    for name, column in kept.items():
        if profile.names_groups(column):
            yield (
                f"Column {name!r} has {column.nunique():,} values in {n:,} rows. If rows that "
                "share one are related, the intervals are too narrow (lesson 19), and the "
                "held-out scores too good (lesson 10)."
            )


def about_the_columns(cases: Cases) -> Iterator[str]:
    for feature in cases.features.values():
        yield from feature.cautions
    rare = [
        f"{name}[{level}]"
        for name, counts in cases.levels.items()
        for level in counts.index[counts < 10]
    ]
    if rare:
        yield (
            f"{len(rare)} level(s) have under 10 rows: {listing(rare)}. Comparisons with them rest "
            "on very little (lesson 19). Consider merging them."
        )
    for name in cases.numeric():
        x = cases.rows[name]
        if cases.features[name].unit == DAYS or x.nunique() <= 2:
            continue
        if (x % 1 == 0).all() and not cases.features[name].unit:
            if profile.is_identifier(x):
                yield (
                    f"Column {name!r} looks like an identifier: a different whole number for "
                    "nearly every row. If so, leave it out. It can only reflect how the file was "
                    "put together (lesson 10)."
                )
            elif profile.is_named_as_code(x):
                yield (
                    f"Column {name!r} is fitted as a quantity. If its numbers are only names, as "
                    f"with an identifier or a code, leave it out or pass text=[{name!r}]."
                )
        if (row := profile.wild_row(x)) is not None:
            yield (
                f"Column {name!r} has {number(x[row], 6)} in row {row}, unlike its other values. "
                f"One such cell can move the fit (lesson 17). If it is a code for no value, pass "
                f"missing=[{x[row]:.15g}]."
            )


def about_the_fit(cases: Cases, fits: Fits, l2: float, auc: float) -> Iterator[str]:
    if fits.redundant:
        yield (
            f"Left out of every fit: {listing(fits.redundant, 10)}. Each is constant, or says "
            "nothing that earlier columns do not (lesson 12)."
        )
    if fits.failure:
        yield f"{fits.failure} No odds ratios are given."
    if fits.separating:
        lacking = fits.summary["coef"][fits.used].isna()
        kept = "No term has an odds ratio."
        if not lacking.all():
            kept = (
                f"No odds ratio exists for {listing(lacking.index[lacking], 10)}. "
                "The other terms keep their estimates and intervals."
            )
        yield (
            f"Separation by {listing(fits.separating, 10)}: some rows are predicted perfectly "
            f"(lessons 12 and 19). {kept} Keep what separates, unless it is a leak. "
            f"The predictions use a small penalty, l2 = {fits.recipe.l2:.3g}."
        )
    if l2 > 0:
        yield (
            f"The odds ratios are shrunk by l2 = {l2:g}, and have no intervals. Use this fit to "
            "predict, and one with l2 = 0 for ratios to quote (lesson 12)."
        )
    gain, margin = brier_gain(cases.y, fits.shuffles)
    if auc > 0.99:
        alone = {term: abs(roc_auc(cases.y, x) - 0.5) for term, x in cases.X.items()}
        yield (
            f"The held-out AUC is {auc:.3f}, which is good enough to suspect a leak (lesson 10). "
            f"Would you know {max(alone, key=alone.__getitem__)!r} when you need the prediction?"
        )
    elif gain < margin:
        yield "On held-out rows, these columns do not clearly beat using no features (lesson 10)."
    if l2 == 0:
        yield from _about_the_shapes(cases, fits)


def _about_the_shapes(cases: Cases, fits: Fits) -> Iterator[str]:
    """Weights that reverse what their column shows alone, and columns that need a bend."""
    p, y = sigmoid(fits.logits), cases.y
    root = np.sqrt(p * (1 - p))
    X = cases.X[fits.used]
    fitted = root[:, None] * np.column_stack([np.ones(len(y)), (X - X.mean()) / X.std()])
    for term, (name, level) in zip(cases.X, cases.origins):
        if not fits.summary.loc[term, "p_value"] < 0.05:
            continue
        rows = slice(None)
        if level is not None:
            rows = cases.rows[name].isin([level, cases.levels[name].index[0]]).to_numpy()
        x, labels = X[term].to_numpy()[rows], y[rows]
        alone = np.corrcoef(x, labels)[0, 1] * np.sqrt(len(x)) if np.ptp(labels) else 0
        if alone * np.sign(fits.coef[term]) < -2:
            yield (
                f"{term!r} points one way alone, and the other way beside the other columns. Both "
                "can be true: they answer different questions (lesson 18)."
            )
    names = [n for n in cases.numeric() if n in X and X[n].nunique() > 4]
    if names and cases.rarer >= 30 and np.sum(root**2) > 10:
        # The score test for adding a column's square, with its extremes pulled in.
        tame = X[names].clip(X[names].quantile(0.02), X[names].quantile(0.98), axis=1)
        squares = ((tame - tame.mean()) ** 2).to_numpy()
        weighted = root[:, None] * squares
        unexplained = weighted - fitted @ np.linalg.lstsq(fitted, weighted)[0]
        scores, errors = (y - p) @ squares, np.linalg.norm(unexplained, axis=0)
        if bent := [n for n, s, e in zip(names, scores, errors) if abs(s) > 3.3 * e > 0]:
            yield (
                f"The logit does not look straight in {listing(bent)}, so one odds ratio is only "
                "an average. Try a logarithm or a bend (lesson 17)."
            )
