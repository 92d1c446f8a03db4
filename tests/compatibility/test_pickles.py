"""Pickles of earlier formats open whole."""

import json
import pickle
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import course_utils
from tools.lessons import ROOT

FORMAT_1 = Path(__file__).with_name("format1")
FORMAT_2 = Path(__file__).with_name("format2")
RECORDED = json.loads((FORMAT_2 / "models.json").read_bytes())
ROWS = {"sex": ["female", "male"], "age": [29, 40], "pclass": [1, 3], "embarked": ["S", "C"]}


def test_format_1_opens_whole():
    stored = pickle.loads((FORMAT_1 / "objects.pickle").read_bytes())
    rows = course_utils.load_titanic(raw=True).head(3)
    model, penalised = stored["model"], stored["penalised"]
    assert model.predict_proba(rows)[:, 1] == pytest.approx([0.90201796, 0.64949284, 0.9575576])
    assert model.score(rows, rows["survived"]) == pytest.approx(2 / 3)
    assert model.summary().loc["sex[male]", "std_err"] == pytest.approx(0.16985329)
    assert penalised.predict_proba([[30, 2]])[0, 1] == pytest.approx(0.43204973)
    with pytest.warns(course_utils.CourseWarning, match="penalised"):
        assert np.isnan(penalised.summary()["std_err"]).all()
    assert stored["encoder"].encode(rows)[0].tolist() == [0, 29, 1, 0, 1]
    assert stored["run"].success and stored["run"].x == pytest.approx([1, 1])
    assert stored["search"].alpha == 1
    assert isinstance(stored["warning"], course_utils.CourseWarning)


@pytest.mark.parametrize("name", RECORDED)
def test_a_model_of_format_2_gives_what_it_gave(name):
    model, then = pickle.loads((FORMAT_2 / "models.pickle").read_bytes())[name], RECORDED[name]
    rows = pd.DataFrame(ROWS).assign(months=[348, 480])
    rows = rows[["age", "pclass"]].to_numpy() if name == "array" else rows
    assert {key: getattr(model, key) for key in then["attributes"]} == then["attributes"]
    assert model.predict_proba(rows)[:, 1] == pytest.approx(then["probabilities"], rel=1e-12)
    assert model.predict(rows).tolist() == then["labels"]
    with warnings.catch_warnings(record=True, action="always") as caught:
        summary = model.summary()
    assert bool(caught) == (name in ("penalty", "separation"))
    for column in ("coef", "std_err"):
        assert list(summary[column]) == pytest.approx(then[column], abs=1e-10, nan_ok=True)


def test_models_of_format_2_can_be_fitted_and_saved_again():
    for model in pickle.loads((FORMAT_2 / "models.pickle").read_bytes()).values():
        model = pickle.loads(pickle.dumps(model))
        new = course_utils.LogisticRegression(**model.get_params())
        x, y = [1, 2, 3, 4, 5], [0, 1, 0, 1, 1]
        assert model.fit(x, y).coef_ == pytest.approx(new.fit(x, y).coef_)


@pytest.mark.parametrize(
    "file, use, expected",
    [
        ("format1/objects.pickle", "['model'].predict_proba(rows)[0, 1]", 0.90201796),
        ("format1/objects.pickle", "['encoder'].encode(rows)[1]", [1, 40, 3, 0, 0]),
        ("format2/models.pickle", "['weights'].predict_proba(rows)[0, 1]", 0.90042991),
        ("format2/encoder.pickle", ".encode(rows)[1]", [1, 40, 3, 0, 0]),
    ],
)
def test_a_pickle_opens_where_the_course_has_not_been_imported(file, use, expected):
    program = (
        "import pickle, sys; stored = pickle.load(sys.stdin.buffer); import pandas; "
        f"rows = pandas.DataFrame({ROWS}); print(stored{use}.tolist())"
    )
    content = (FORMAT_1.parent / file).read_bytes()
    printed = subprocess.check_output([sys.executable, "-c", program], input=content, cwd=ROOT)
    assert json.loads(printed) == pytest.approx(expected)
