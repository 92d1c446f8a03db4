"""Ask about numbers and dates that may be codes for "no value"."""

from collections.abc import Iterator
from numbers import Real
from typing import Any

import pandas as pd

from ..messages import listing
from .column import as_written, whereabouts
from .doubts import Doubt
from .features import DAYS, Feature
from .outliers import placeholders
from .rules import Rules
from .source import Source


def _codes(feature: Feature, rules: Rules) -> dict[float, Any]:
    """The values that may stand for a gap and were not vouched for, each as an option names it."""
    dates, kept = feature.unit == DAYS, rules.cells("keep", feature.values.name)
    codes = {
        value: feature.value(value) if dates else int(value) if value % 1 == 0 else value
        for value in placeholders(feature.values.to_numpy(), dates)
    }
    return {value: code for value, code in codes.items() if as_written(code) not in kept}


def about_placeholders(feature: Feature, rules: Rules) -> Doubt | None:
    if feature.has_levels or not (codes := _codes(feature, rules)):
        return None
    name, found = feature.values.name, feature.values.isin(codes)
    rest, cells = feature.values[~found], {name: list(codes.values())}
    return Doubt(
        f"Column {name!r} has {listing(codes.values())} in {whereabouts(found)}, apart from its "
        f"other values, {feature.value(rest.min())} to {feature.value(rest.max())}.",
        {"if that means no value": {"missing": cells}, "if it is a real value": {"keep": cells}},
        widespread=found.mean() > 0.5,
    )


def hidden_placeholders(source: Source, chosen: list[str]) -> Iterator[Doubt]:
    """Ask about a code that `prepare` takes for an ordinary number, and works into a chosen column.

    It does so if the result follows the value, and stays as it is when the code is only nudged.
    """
    table = source.before_preparing()
    for name, column in source.reading.columns.items():
        if column.values.dtype.kind not in "iuf":
            continue
        x = (feature := Feature(column)).values
        found = x.isin(_codes(feature, source.rules))
        made = source.table.loc[found[source.table.index], chosen].dropna()
        if made.empty or (name in chosen and made[name].eq(x[made.index]).all()):
            continue
        trials = (x * (1 + 1e-12) + 1e-12, x[~found].min(), x[~found].max())
        tables = (source.prepared(table.assign(**{name: x.mask(found, each)})) for each in trials)
        nudged, lowest, highest = (_alike(made, each) for each in tables)
        if (
            nudged
            and not (lowest and highest)
            and (doubt := about_placeholders(feature, source.rules))
        ):
            yield doubt


def _alike(made: pd.DataFrame, other: pd.DataFrame) -> bool:
    def rounded(cell: Any) -> str:
        return f"{cell:.6g}" if isinstance(cell, Real) else str(cell)

    return made.map(rounded).eq(other.reindex(made.index)[made.columns].map(rounded)).all(axis=None)
