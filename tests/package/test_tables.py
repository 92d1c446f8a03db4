import csv
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from IPython.core.formatters import DisplayFormatter

from course_engine.sliders.pictures import Picture
from course_utils import complete_rows, plots, show_table, write_table


def test_complete_rows_counts_what_it_drops():
    table = pd.DataFrame({"a": [1, np.nan, np.inf, 4], "b": ["x", None, "y", "z"], "c": np.nan})
    kept, lacking = complete_rows(table, ["a", "b"])
    assert kept.index.tolist() == [0, 3] and lacking.to_dict() == {"a": 2, "b": 1}
    for columns, message in [(["d"], "No column 'd'"), (["a", "a"], "twice"), (["c"], "out 'c'")]:
        with pytest.raises(ValueError, match=message):
            complete_rows(table, columns)


def test_saved_text_is_not_a_formula(tmp_path):
    table = pd.DataFrame({"=name": ["=1+1", "@home", "plain"], "value": [-1.5, 2, 3]})
    with write_table(table, tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert rows == [["'=name", "value"], ["'=1+1", "-1.5"], ["'@home", "2.0"], ["plain", "3.0"]]


def test_saving_overwrites_nothing_and_does_not_pile_up_copies(tmp_path):
    mine = tmp_path / "out.csv"
    mine.write_text("my own work")
    saved = [write_table(pd.DataFrame({"a": [value]}), mine).name for value in (1, 1, 2)]
    assert saved == ["out-2.csv", "out-2.csv", "out-3.csv"] and mine.read_text() == "my own work"


def test_shown_text_is_neither_markup_nor_mathematics(monkeypatch):
    shown = {}
    formats = DisplayFormatter().format
    monkeypatch.setattr("IPython.display.display", lambda table: shown.update(formats(table)[0]))
    show_table(pd.DataFrame({"<b>$x$": [1]}))
    assert "<b>" not in shown["text/html"] and "$x$" not in shown["text/html"]
    assert "&lt;b&gt;$x$" in re.sub("</?span>", "", shown["text/html"])


def test_drawn_text_is_not_mathematics():
    def draw():  # as mathematics, this name is a syntax error
        plots.intervals(plots.axes("", ""), pd.Series({"from $^ to _$ <5": 1.0}), [0], [2])

    assert Picture(draw).png().startswith(b"\x89PNG")


def test_saved_numbers_stay_numbers_and_counts_with_gaps_stay_whole(tmp_path):
    table = pd.DataFrame({"n": [2, None, -3], "text": ["-1,5", "+44 20 7946", "-2+3"]})
    lines = write_table(table, tmp_path / "out.tsv").read_text("utf-8-sig").splitlines()
    assert lines == ["n\ttext", "2\t-1,5", "\t'+44 20 7946", "-3\t'-2+3"]


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_a_summary_or_a_series_keeps_its_names(tmp_path, name):
    summary = pd.DataFrame({"coef": [0.5, -1.0]}, pd.Index(["intercept", "age"], name="term"))
    for table in (summary, summary["coef"]):
        saved = write_table(table, tmp_path / name)
        assert saved.name == name
        back = pd.read_csv(saved) if "csv" in name else pd.read_excel(saved, engine="openpyxl")
        assert back.to_dict("list") == {"term": ["intercept", "age"], "coef": [0.5, -1]}


def test_a_saved_workbook_holds_no_formula_and_every_digit(tmp_path):
    table = pd.DataFrame({"=a": ["=1+1", "007"], "id": [2**60 + 1, 5], "ok": [True, False]})
    sheet = openpyxl.load_workbook(write_table(table, tmp_path / "out.xlsx")).active
    assert list(sheet.values) == [
        ("=a", "id", "ok"),
        ("=1+1", str(2**60 + 1), True),
        ("007", 5, False),
    ]
    assert sheet["A1"].data_type == sheet["A2"].data_type == "s"
    with pytest.raises(ValueError, match="End the name with .csv or .xlsx"):
        write_table(table, tmp_path / "out.xls")
