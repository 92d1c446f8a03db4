"""Pickles of earlier formats open whole."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import course_utils

FORMAT_1 = Path(__file__).with_name("format1")


def test_pickles_open_whole():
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
