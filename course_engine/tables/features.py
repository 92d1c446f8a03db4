"""Turn a column into a feature: a number with a step that a reader can picture, or levels."""

import re
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ..messages import listing
from .cells import TEXT, Column, read_column
from .dates import mostly_dates, read_dates
from .doubts import Doubt
from .rules import Rules
from .text_columns import most_levels

NUMBER_WITH_UNIT = r"([-+]?[\d.,]*\d) ?([^\W\d][^\s\d]*)"  # 61 kg
DAYS = "days since 1970"  # the unit of a date
PERIODS = {1: "1 day", 7: "1 week", 30: "30 days", 365.25: "1 year", 3652.5: "10 years"}


@dataclass
class Feature:
    """`values` are floats, or categories."""

    values: pd.Series
    unit: str = ""
    cautions: list[str] = field(default_factory=list)

    @property
    def has_levels(self) -> bool:
        return self.values.dtype == "category"

    def amount(self, size: float) -> str:
        """A difference in this feature, in words."""
        if self.unit == DAYS:
            return PERIODS.get(size, f"{number(size)} days")
        if self.unit == "%":
            return f"{number(100 * size)} percentage point{'' if size == 0.01 else 's'}"
        if self.unit.endswith(tuple("$€£¥₹")):
            return self.unit + number(size)
        return f"{number(size)} {self.unit}".strip()

    def value(self, x: float) -> str:
        """One value of this feature, in words."""
        if self.unit == DAYS:
            return str(pd.Timestamp(x, unit="D").date())
        if self.unit == "%":
            return f"{number(100 * x)}%"
        return self.amount(x) if self.unit else f"{x:.10g}"

    def round_step(self, x: pd.Series) -> float:
        """1, 2 or 5 times a power of ten, near the usual distance between two of the values x."""
        quartiles = x.quantile(0.75) - x.quantile(0.25)
        spread = min(x.std(), quartiles or np.inf)  # the quartiles ignore a wild cell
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


def as_feature(column: Column, rules: Rules) -> Feature:
    """Raise a ValueError that names the column if it cannot be a feature as it stands."""
    values, name = column.values, column.values.name
    if column.doubt:
        raise column.doubt
    if values.isna().all():
        raise ValueError(f"Column {name!r} is empty. Leave it out.")
    cautions = list(column.cautions)
    if values.dtype.kind == "O" and values.dtype != "category":
        if mostly_dates(values):
            values = read_dates(values, rules.dayfirst)
            if isinstance(values, Doubt):
                raise values
        elif measured := _measurements(values, rules):
            return measured
    if values.dtype.kind in "Mm":
        start = pd.Timestamp(0, tz=values.dt.tz) if values.dtype.kind == "M" else pd.Timedelta(0)
        unit = DAYS if values.dtype.kind == "M" else "days"
        return Feature((values - start) / pd.Timedelta(days=1), unit, cautions)
    if values.dtype.kind in "biuf":
        floats = pd.Series(values.to_numpy(float, na_value=np.nan), values.index, name=name)
        return Feature(floats.where(np.isfinite(floats)), column.unit, cautions)
    levels = values.nunique()
    if levels > most_levels(values.count()):
        raise ValueError(
            f"Column {name!r} has {levels:,} different values in {values.count():,} rows, such as "
            f"{listing(values.dropna().astype(str).str[:30], 2)}. If it is a name or an "
            "identifier, leave it out. If not, merge its levels in prepare."
        )
    words = values.astype(object).map(str, na_action="ignore").astype(TEXT)
    return Feature(words.astype("category"), "", cautions)


def _measurements(values: pd.Series, rules: Rules) -> Feature | None:
    """Cells such as 61 kg, as numbers. A few codes such as 3G and 4G are levels, not these."""
    cells = values.dropna().drop_duplicates()
    parts = [re.fullmatch(NUMBER_WITH_UNIT, cell) for cell in cells]
    units = pd.Series([part[2] for part in parts if part], dtype=object)
    if len(units) <= 0.8 * len(cells) or (len(cells) < 8 and not all(" " in c for c in cells)):
        return None
    unit = units.mode()[0]
    if not unit[0].isalpha() or unit in ("st", "nd", "rd", "th"):
        return None
    same = [
        part is not None and part[2].lower().rstrip("s") == unit.lower().rstrip("s")
        for part in parts
    ]
    if not all(same):
        if len(cells) <= 12:
            return None
        odd = cells[[not each for each in same]]
        raise Doubt(
            f"Column {values.name!r} is mostly in {unit!r}, but has {odd.iloc[0]!r} in row "
            f"{odd.index[0]}. Put them in one unit, or pass "
            f"missing={[*rules.missing, *odd[:20]]} to do without those cells."
        )
    figures = values.map({part[0]: part[1] for part in parts if part})
    rules = replace(rules, text=[]).with_decimal_of(figures.to_frame())
    return replace(as_feature(read_column(figures, rules), rules), unit=unit)
