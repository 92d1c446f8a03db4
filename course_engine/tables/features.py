"""Turn a column into a feature: a number with a step that a reader can picture, or levels."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Array
from ..messages import listing
from .cells import as_quantity, read_like
from .column import Column, as_written
from .doubts import Doubt
from .rules import Rules
from .text_columns import most_levels

DAYS = "days since 1970"  # the unit of a date
PERIODS = {1: "1 day", 7: "1 week", 30: "30 days", 365.25: "1 year", 3652.5: "10 years"}
CURRENCIES = tuple("$€£¥₹")


@dataclass
class Feature:
    """`values` are floats, or categories. `ordered` says that their owner chose their order."""

    column: Column
    ordered: bool = False

    def __post_init__(self) -> None:
        self.values = _as_values(self.column.values)
        self.has_levels = self.values.dtype == "category"
        self.unit = {"M": DAYS, "m": "days"}.get(self.column.values.dtype.kind, self.column.unit)

    def read(self, cells: pd.Series, rules: Rules) -> tuple[pd.Series, pd.Series]:
        """New cells as values of this feature, and whether each could not be read as one."""
        values, unread = read_like(cells, self.column, rules)
        return _as_values(values), unread

    def amount(self, size: float) -> str:
        """A difference in this feature, in words."""
        if self.unit == DAYS:
            return PERIODS.get(size, f"{number(size)} days")
        if self.unit == "%":
            return f"{number(100 * size)} percentage point{'' if size == 0.01 else 's'}"
        if self.unit.endswith(CURRENCIES):
            return self.unit + number(size)
        return f"{number(size)} {self.unit}".strip()

    def value(self, x: float) -> str:
        """One value of this feature, in words."""
        if self.unit == DAYS:
            return str(np.datetime64(int(np.floor(x)), "D"))
        if self.column.values.dtype.kind == "b":
            return str(bool(x))
        if self.unit == "%":
            return f"{number(100 * x)}%"
        written = number(x, 6)
        if self.unit.endswith(CURRENCIES):
            return self.unit + written
        return f"{written.replace(',', '') if abs(x) < 1e4 else written} {self.unit}".strip()

    def round_step(self, x: Array) -> float:
        """1, 2 or 5 times a power of ten, near the usual distance between two of the values x."""
        quartiles = np.ptp(np.quantile(x, [0.25, 0.75]))
        spread = min(x.std(ddof=1), quartiles or np.inf)  # the quartiles ignore a wild cell
        if not 0 < spread < np.inf:
            return 1.0
        power = int(np.floor(np.log10(spread)))
        steps = (
            list(PERIODS) if self.unit == DAYS else [float(f"{k}e{power}") for k in (1, 2, 5, 10)]
        )
        step = min(steps, key=lambda step: abs(np.log(step / spread)))
        return max(step, 1.0) if (x % 1 == 0).all() else step


def number(value: float, digits: int = 3, zeros: bool = False) -> str:
    """A number for reading: a few digits, commas between thousands, and seldom an exponent."""
    if value and not 1e-6 <= abs(value) < 1e15:
        return f"{value:.2g}"
    if abs(value) >= 10 ** (digits - 1):
        return f"{value:,.0f}"
    rounded = float(f"{value:.{digits}g}")
    text = f"{rounded:,.{max(digits - 1 - int(np.floor(np.log10(abs(rounded) or 1))), 0)}f}"
    return text if zeros or "." not in text else text.rstrip("0").rstrip(".")


def as_feature(column: Column, rules: Rules, cases: float) -> Feature:
    """Raise a ValueError that names the column if it cannot be a feature as it stands."""
    name = column.values.name
    if column.values.isna().all():
        raise Doubt(f"Column {name!r} is empty.")
    declared = column.values.dtype == "category" and not rules.names("text", name)
    feature = Feature(as_quantity(column, rules), ordered=declared)
    if doubt := feature.column.doubt:
        raise doubt
    values = feature.values
    if not feature.has_levels:
        return feature
    if (levels := values.nunique()) > most_levels(max(cases, len(values)) * values.notna().mean()):
        raise Doubt(
            f"Column {name!r} has {levels:,} different values in {values.count():,} rows, such as "
            f"{listing(values.dropna().astype(str).str[:30], 2)}. Unless it is a name or an "
            "identifier, merge its levels in prepare, or make it numbers there with pd.to_numeric."
        )
    return feature


def _as_values(values: pd.Series) -> pd.Series:
    kind = values.dtype.kind
    if kind == "O":
        levels = values.astype("category")
        return levels.map({level: as_written(level) for level in levels.cat.categories}).astype(
            "category"
        )
    if kind in "Mm":
        times = values.to_numpy(f"{kind}8[s]")
        floats = (times - np.zeros((), times.dtype)) / np.timedelta64(1, "D")
    else:
        floats = (
            values.to_numpy(float, na_value=np.nan) if values.dtype != float else values.to_numpy()
        )
    floats = np.where(np.isinf(floats), np.nan, floats) if np.isinf(floats).any() else floats
    return pd.Series(floats, values.index, name=values.name, copy=False)
