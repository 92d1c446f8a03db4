import hashlib

import numpy as np
import pytest

import course_utils
from course_utils import load_blobs, load_coffee_shop, load_titanic
from course_utils.locations import DATA

PUBLISHED = {
    "challenger.csv": "e0598ac7458a17d1",
    "penguins.csv": "f204db2c753b0937",
    "titanic.csv": "98919d5c63fefef7",
    "admissions.csv": "37891d689d971148",
    "blood_tests.csv": "9d65373ec789e246",
    "icu.csv": "6e897a1eb5d18a70",
    "mortgages.csv": "18d44b56cfac16ac",
    "respiratory.csv": "fb68b566ad8b26f6",
    "wells.csv": "d609c12ad4eb9c5b",
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_the_files_are_as_published(name):
    text = (DATA / name).read_text(encoding="utf-8")
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == PUBLISHED[name]


def test_the_titanic_rows():
    table, raw = load_titanic(), load_titanic(raw=True)
    assert (len(table), table["survived"].sum(), raw.shape) == (1043, 425, (1309, 14))
    assert (table[["embarkS", "embarkC", "embarkQ"]].sum(axis=1) == 1).all()
    assert table["name"].equals(raw.loc[table.index, "name"])


def test_the_simulated_tables():
    shop, blobs = load_coffee_shop(), load_blobs()
    assert shop["tipped"].sum() == 43
    assert shop["order_total"].iloc[[0, -1]].round(2).tolist() == [3.96, 24.46]
    assert np.allclose(blobs.groupby("label").mean(), [[-2, -2], [2, 2]], atol=0.2)


@pytest.mark.parametrize(
    ("name", "rows", "label", "ones", "gaps"),
    [
        ("wells", 3020, "switched", 1737, 0),
        ("admissions", 24, "applicants", 4526, 0),
        ("mortgages", 2380, "denied", 285, 0),
        ("icu", 200, "died", 40, 0),
        ("respiratory", 444, "good", 248, 0),
        ("blood_tests", 7773, "died", 439, 1334),
    ],
)
def test_the_later_tables_load_and_every_column_is_described(name, rows, label, ones, gaps):
    table = getattr(course_utils, f"load_{name}")()
    assert (len(table), table[label].sum(), table.isna().sum().sum()) == (rows, ones, gaps)
    described = (DATA / "README.md").read_text(encoding="utf-8").split(f"\n`{name}.csv`")[1]
    assert all(f"`{column}`" in described.split("\n#")[0] for column in table)


def test_each_patient_of_the_trial_has_one_number_and_four_visits():
    patients = course_utils.load_respiratory().groupby("patient")
    assert patients["visit"].agg(list).tolist() == [[1, 2, 3, 4]] * 111
    assert (patients[["treated", "second_centre", "age"]].nunique() == 1).all().all()
