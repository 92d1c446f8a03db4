"""The course's data sets. data/README.md credits the real ones and describes their columns."""

import numpy as np
import pandas as pd

from .locations import DATA
from .logistic import sigmoid


def load_coffee_shop(n: int = 50, seed: int = 42) -> pd.DataFrame:
    """The simulated shop of lesson 01: `order_total`, `tipped` and `true_prob`.

    Another seed gives other customers who follow the same rule.
    """
    rng = np.random.default_rng(seed)
    total = np.sort(rng.uniform(3, 25, size=n))
    true_prob = sigmoid(-2 + 0.25 * total)
    tipped = rng.binomial(1, true_prob)
    return pd.DataFrame({"order_total": total, "tipped": tipped, "true_prob": true_prob})


def load_blobs() -> pd.DataFrame:
    """The two simulated clouds of lesson 05: `x1`, `x2` and `label`."""
    rng = np.random.RandomState(1024)
    clouds = [rng.multivariate_normal([c, c], 1.5 * np.eye(2), size=250) for c in (-2, 2)]
    x1, x2 = np.vstack(clouds).T
    return pd.DataFrame({"x1": x1, "x2": x2, "label": np.repeat([0, 1], 250)})


def load_titanic(raw: bool = False) -> pd.DataFrame:
    """The 1,043 passengers with a known age, fare and port, encoded as in lesson 09.

    `raw=True` gives all 1,309 as published. A passenger has the same index in both.
    """
    table = pd.read_csv(DATA / "titanic.csv")
    if raw:
        return table
    table = table.dropna(subset=["age", "fare", "embarked"])
    ports = {f"embark{port}": (table["embarked"] == port).astype(int) for port in "SCQ"}
    table = table.assign(female=(table["sex"] == "female").astype(int), **ports)
    return table[["name", "survived", "pclass", "female", "age", "sibsp", "parch", "fare", *ports]]


def load_penguins() -> pd.DataFrame:
    """344 penguins of three species. A few measurements are missing."""
    return pd.read_csv(DATA / "penguins.csv")


def load_challenger() -> pd.DataFrame:
    """23 shuttle flights before Challenger's last: `temperature_f` and `damaged`."""
    return pd.read_csv(DATA / "challenger.csv")


def load_wells() -> pd.DataFrame:
    """3,020 homes in Bangladesh whose well was unsafe, and whether each `switched`."""
    return pd.read_csv(DATA / "wells.csv")


def load_admissions() -> pd.DataFrame:
    """Berkeley's graduate admissions of 1973. Each row counts several `applicants`."""
    return pd.read_csv(DATA / "admissions.csv")


def load_mortgages() -> pd.DataFrame:
    """2,380 mortgage applications in Boston, and whether each was `denied`."""
    return pd.read_csv(DATA / "mortgages.csv")


def load_icu() -> pd.DataFrame:
    """200 patients admitted to intensive care, and whether each `died` in hospital."""
    return pd.read_csv(DATA / "icu.csv")


def load_respiratory() -> pd.DataFrame:
    """A trial of 111 patients, with a row for each of their four visits."""
    return pd.read_csv(DATA / "respiratory.csv")


def load_blood_tests() -> pd.DataFrame:
    """7,773 people who gave a blood sample, and whether each `died` within two years.

    Some have no `creatinine`.
    """
    return pd.read_csv(DATA / "blood_tests.csv")
