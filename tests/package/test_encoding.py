"""Text that is not a set of categories, and the limits on a table's size."""

import numpy as np
import pandas as pd
import pytest

from course_utils import CourseWarning, Encoder
from course_utils.fitting import encoding

DAYS = pd.date_range("2024-01-09 14:30", periods=20, freq="17D")
DATE_FORMATS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%Y-%m", "%d %B %Y", "%b %d, %Y"]
DATE_FORMATS += ["%d-%b-%y", "%b-%y", "%Y-%m-%dT%H:%M:%SZ", "%d/%m/%Y %H:%M", "%d:%M"]
UNITS = ["{} kg", "{}.5cm", "${},200", "{}%", "{},50 €", "-£{}", "{} km/h", "{}°C", "USD {}", "{}k"]


def column(values):
    return pd.DataFrame({"c": list(values) * 5})


@pytest.mark.parametrize("form", DATE_FORMATS)
def test_dates_as_text_are_refused(form):
    with pytest.raises(ValueError, match="'c' holds dates or times as text"):
        Encoder(column(DAYS.strftime(form)))


@pytest.mark.parametrize("gaps", [[], ["unknown"] * 8])
@pytest.mark.parametrize("form", UNITS)
def test_numbers_with_units_are_refused(form, gaps):
    with pytest.raises(ValueError, match="'c' holds numbers with a unit"):
        Encoder(column([form.format(value) for value in range(50, 70)] + gaps))


def test_the_advice_works():
    doses, days = column(["10 mg", "20 mg", "40 mg"]), pd.to_datetime(DAYS.strftime("%Y-%m-%d"))
    with pytest.warns(CourseWarning, match="astype"):
        assert Encoder(doses).terms == ["c[20 mg]", "c[40 mg]"]
    assert Encoder(doses.astype("category")).terms == ["c[20 mg]", "c[40 mg]"]
    assert Encoder(pd.to_numeric(doses["c"].str.replace(" mg", ""))).terms == ["c"]
    assert Encoder(column((days - days.min()).days)).terms == ["c"]


@pytest.mark.parametrize(
    "levels",
    [
        ["1st", "2nd", "3rd", "4th"],
        ["18-24", "25-34", "35-64", "65+"],
        ["36 months", "60 months"],
        ["< 1 year", "1 year", "2 years", "3 years", "4 years", "5+ years"],
        ["Jan", "Feb", "March", "May"],
        ["Q1", "Q2", "Q3"],
        ["4wd", "2wd", "awd"],
        ["1a", "2b", "3c"],
    ],
)
def test_categories_with_digits_or_months_are_categories(levels):
    assert Encoder(column(levels)).levels == {"c": sorted(levels)}


def test_the_limit_on_terms():
    assert len(Encoder(np.zeros((2, 2000))).terms) == 2000
    with pytest.raises(ValueError, match="2,001 terms, beyond the limits"):
        Encoder(np.zeros((2, 2001)))
    levels = [f"level {j}" for j in range(500)] * 2
    assert len(Encoder(pd.DataFrame(dict.fromkeys("abcd", levels))).terms) == 1996
    with pytest.raises(ValueError, match="2,495 terms, beyond the limits"):
        Encoder(pd.DataFrame(dict.fromkeys("abcde", levels)))


def test_the_limits_on_levels_and_cells(monkeypatch):
    with pytest.raises(ValueError, match="501 levels"):
        Encoder(column(f"level {j}" for j in range(501)))
    monkeypatch.setattr(encoding, "MAX_CELLS", 30)
    assert len(Encoder(column("abc")).terms) == 2
    with pytest.raises(ValueError, match="20 rows of 3 terms"):
        Encoder(column("abcd"))


@pytest.mark.parametrize(
    "X, message",
    [
        (np.ones((4, 1)) + 1j, "Complex"),
        (column([1j, 2]), "'c' holds complex"),
        (DAYS.to_numpy(), "dates"),
        (np.ones((0, 2)), "at least one row"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), "more than one column named 'a'"),
    ],
)
def test_what_is_not_a_table_of_real_numbers(X, message):
    with pytest.raises(ValueError, match=message):
        Encoder(X).encode(X)
