"""Notice when "with the other columns held equal" describes no case, or none in the table."""

from itertools import combinations_with_replacement

import numpy as np
import pandas as pd

from course_engine.arrays import Array

from .cases import Cases

EXACT = 0.003  # of a column's size: errors so small are only rounding
MOST_PRODUCTS = 40  # with more terms than this, only squares are looked for
APART = 4  # standard deviations: two groups so far from each other share under 5% of their cases


def tied_terms(cases: Cases, used: Array) -> dict[str, list[str]]:
    """The terms that cannot move alone, each with those that move with it.

    They are a column and its square or logarithm, or two columns and their product.
    """
    X = cases.X[np.ix_(np.unique(cases.sample), used)]
    X = X[:: len(X) // (500 + 3 * len(used)) + 1]
    if len(X) < len(used) + 20:
        return {}
    Z = (X - np.median(X, axis=0)) / np.where(_size(X) > 0, _size(X), 1)
    graded = [j for j in range(len(used)) if len(np.unique(X[:, j])) > 2]
    sets = _products(Z, graded)
    rising = pd.DataFrame(X[:, graded]).rank().corr().abs() > 1 - 1e-9
    sets += [{graded[k] for k in np.flatnonzero(row)} for row in rising.to_numpy() if sum(row) > 1]
    names = [cases.terms[j].name for j in used]
    return {
        names[j]: [names[k] for k in sorted(set().union(*own) - {j})]
        for j in range(len(used))
        if (own := [each for each in sets if j in each])
    }


def _products(Z: Array, graded: list[int]) -> list[set[int]]:
    """A product is in the model if some combination of the columns equals it."""
    pairs = [(j, j) for j in graded]
    if Z.shape[1] <= MOST_PRODUCTS:
        every = combinations_with_replacement(range(Z.shape[1]), 2)
        pairs = [(j, k) for j, k in every if j in graded or k in graded]
    if not pairs:
        return []
    products = np.column_stack([Z[:, j] * Z[:, k] for j, k in pairs])
    design = np.column_stack([Z, np.ones(len(Z))])
    recipes = np.linalg.lstsq(design, products)[0]
    errors, sizes = np.abs(products - design @ recipes).max(axis=0), _size(products)
    sets = []
    for i in np.flatnonzero(errors < EXACT * sizes):
        parts = np.flatnonzero(np.abs(recipes[:-1, i]) * _size(Z) > 10 * EXACT * sizes[i])
        if others := set(parts.tolist()) - set(pairs[i]):
            sets.append({*pairs[i], *others})
    return sets


def _size(X: Array) -> Array:
    """How far each column strays from its median, leaving aside a few wild rows."""
    return np.sort(np.abs(X - np.median(X, axis=0)), axis=0)[-5]


def extrapolated_terms(cases: Cases) -> list[str]:
    """The terms that compare two groups whose measurements hardly overlap."""
    measured = [j for name, j in cases.numeric().items() if not cases.is_two_valued(name)]
    if not measured:
        return []
    sample = cases.X[cases.sample]
    X, found = pd.DataFrame(sample[:, measured]), []
    X = (X - X.mean()) / X.std().replace(0, 1)
    for name in cases.tallies:
        if not (name in cases.levels or cases.is_two_valued(name)):
            continue
        places = cases.places(name)
        indicators = sample[:, places]
        group = (indicators > indicators.min(axis=0)) @ (1 + np.arange(len(places)))  # 0: reference
        means, sizes = X.groupby(group).mean(), np.bincount(group, minlength=len(places) + 1)
        within = (X - means.loc[group].to_numpy()).to_numpy()
        covariance = within.T @ within / max(len(X) - len(means), 1)
        precision = np.linalg.inv(covariance + 1e-9 * np.eye(len(measured)))
        for k, j in enumerate(places, 1):
            if min(sizes[0], sizes[k]) >= max(10, 2 * len(measured)):
                gap = (means.loc[k] - means.loc[0]).to_numpy()
                found += [cases.terms[j].name] if gap @ precision @ gap > APART**2 else []
    return found
