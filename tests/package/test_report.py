import csv
import re
from html.parser import HTMLParser

import numpy as np
import openpyxl
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn import linear_model

from course_engine.sliders.pictures import Picture
from course_utils import Report, load_penguins, sigmoid
from course_utils.report import figures

N = 300
pytestmark = pytest.mark.usefixtures("quickly_in_a_scratch_folder")


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    x, plan = rng.normal(size=N).round(3), rng.choice(["a", "b", "c"], N, p=[0.5, 0.3, 0.2])
    return pd.DataFrame(
        {"x": x, "plan": plan, "y": 1 * (rng.random(N) < sigmoid(x + (plan == "b")))}
    )


def said(report):
    return "\n".join(report.cautions().items)


def saved_rows(path, **options):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, **options))


def test_ratios_intervals_and_changes_in_probability_equal_statsmodels(table):
    table["x"] = (50_000 + 12_000 * table["x"]).round()
    effects = Report(table, "y", ["x", "plan"]).effects
    referee = sm.Logit.from_formula("y ~ x + plan", table).fit(disp=False)
    theirs = pd.concat([referee.params, referee.conf_int()], axis=1).iloc[[3, 1, 2]]
    assert list(effects["comparison"]) == ["per 10,000", "b against a", "c against a"]
    ratios = np.exp(theirs.to_numpy() * [[10_000], [1], [1]])
    assert effects[["odds_ratio", "low", "high"]].to_numpy() == pytest.approx(ratios)

    def mean(**changed):
        return referee.predict(table.assign(**changed)).mean()

    changes = [mean(x=table["x"] + 10_000) - mean(), *(mean(plan=p) - mean(plan="a") for p in "bc")]
    assert list(effects["change"]) == pytest.approx(changes)
    assert list(effects["fair_step"]) == pytest.approx([2 * table["x"].std(), 1, 1])
    per_unit = Report(table, "y", ["x", "plan"], steps={"x": 1}).odds_ratios().table.iloc[0]
    assert float(per_unit["odds ratio"]) - 1 == pytest.approx(referee.params["x"], rel=0.01)


DAY = pd.Timestamp("2022-01-01")


@pytest.mark.parametrize(
    "write, comparison, unit",
    [
        (lambda k: f"${100 * k + 50_000:,}", "per $10,000", 100),
        (lambda k: f"{k / 20 + 30:.2f}%", "per 5 percentage points", 0.0005),
        (lambda k: f"{k / 10 + 70:.1f} kg", "per 10 kg", 0.1),
        (lambda k: f"{DAY + pd.Timedelta(days=3 * k):%Y-%m-%d}", "per 1 year", 3),
        (lambda k: f"{DAY + pd.Timedelta(days=3 * k):%d/%m/%Y}", "per 1 year", 3),
        (lambda k: f"{DAY + pd.Timedelta(days=3 * k):%m/%d/%y %H:%M}", "per 1 year", 3),
        (lambda k: f"{DAY + pd.Timedelta(days=3 * k):%b %d, %Y}", "per 1 year", 3),
    ],
)
def test_amounts_and_dates_fit_as_their_numbers_do(table, write, comparison, unit):
    table["x"] = (100 * table["x"]).round().astype(int)
    plain = Report(table[1:], "y", "x").effects.loc["x", "weight"]
    table.assign(x=["N/A", *map(write, table["x"][1:])]).to_csv("t.csv", index=False)
    effect = Report("t.csv", "y", "x").effects.loc["x"]
    assert effect["comparison"] == comparison and effect["weight"] * unit == pytest.approx(plain)


def test_only_chosen_columns_stop_it_and_every_problem_is_listed(table):
    table["score"] = ["unknown" if i == 7 else i % 9 for i in range(N)]
    table["day"] = [f"0{i % 9 + 1}/03/2021" for i in range(N)]
    table["name"] = [f"person {i}" for i in range(N)]
    table["mass"] = [f"{i % 30} {'lb' if i == 5 else 'kg'}" for i in range(N)]
    table.to_csv("t.csv", index=False)
    assert "unclear" in repr(Report("t.csv", "y", ["x"]).profile())
    with pytest.raises(ValueError) as stop:
        Report("t.csv", "y", ["score", "day", "name", "mass", "Plan", "y"], threshold=50, l2=-1)
    for cause in [
        "8 things",
        "threshold must",
        "l2 must",
        "'unknown' in row 9",
        "'dayfirst': True",
        "'name' has 300 different",
        "'5 lb' in row 7",
        "Did you mean 'plan'",
        "cannot also be a feature",
    ]:
        assert cause in str(stop.value)
    options = {"missing": ["unknown", "5 lb"], "dayfirst": True}
    report = Report("t.csv", "y", ["score", "day", "mass"], read_options=options)
    assert list(report.effects["comparison"]) == ["per 2", "per 1 day", "per 10 kg"]


@pytest.mark.parametrize(
    "labels, settings, message",
    [
        ("abcabc", {}, "(?s)holds 3 value.*positive='a'"),
        ("aaaaaa", {}, "holds 1 value"),
        ("ababab", {"positive": "c"}, "Which one counts as 1"),
        ("aaaaab", {}, "a single row"),
        ("ababab", {"steps": {"z": 1}}, "steps must"),
        ("ababab", {"reference": {"z": 1}}, "reference must"),
        ("ababab", {"reference": {"x": 1}}, "'x' holds numbers, so it has no reference"),
        ("ababab", {"counts": "y"}, "counts must name a column of whole numbers"),
        ("ababab", {"groups": "y"}, "One label is found in a single group"),
        ("ababab", {"read_options": {"sep": ";"}}, "read_options must.*'separator'"),
        ("ababab", {"prepare": lambda t: t[1:].reset_index(drop=True)}, "changed the index"),
        ("ababab", {"prepare": lambda t: None}, "must return the table"),
    ],
)
def test_an_unusable_setting_is_explained(labels, settings, message):
    with pytest.raises(ValueError, match=message):
        Report(pd.DataFrame({"x": range(6), "y": list(labels)}), "y", ["x"], **settings)


def test_partial_separation_keeps_the_other_intervals():
    birds = load_penguins().dropna().assign(dream=lambda t: t["island"] == "Dream")
    columns, steps = ["bill_length_mm", "dream"], {"bill_length_mm": 1}
    report = Report(birds, "species", columns, positive="Gentoo", steps=steps)
    ratios = report.effects[["odds_ratio", "low", "high"]]
    assert list(ratios.iloc[0]) == pytest.approx([3.05, 2.13, 4.37], abs=0.005)
    assert ratios.loc["dream"].isna().all() and "No odds ratio exists for 'dream'" in said(report)
    assert not re.search("drop|leave", said(report), re.IGNORECASE)
    assert np.isfinite(report.quality).all(axis=None)


def test_a_pure_level_is_not_the_reference_and_a_redundant_code_stays_out(table):
    table.loc[table["plan"] == "a", "y"] = 0
    table["code"] = table["plan"].map({"a": 1, "b": 2, "c": 7})
    report, without = (Report(table, "y", ["x", "plan", *more]) for more in (["code"], []))
    assert report.effects["low"].notna().to_dict() == {
        "x": True,
        "plan[a]": False,
        "plan[c]": True,
        "code": False,
    }
    assert "Left out of every fit: 'code'" in said(report)
    pd.testing.assert_frame_equal(report.predictions, without.predictions)


def test_under_complete_separation_it_predicts_as_scikit_learn_does():
    x = np.arange(100.0)
    table = pd.DataFrame({"x": [*x, 95.5], "y": [*(x > 96), None]})
    report = Report(table, "y", ["x"])
    default = linear_model.LogisticRegression(tol=1e-10).fit((x / x.std())[:, None], x > 96)
    expected = default.predict_proba([[95.5 / x.std()]])[0, 1]
    assert report.predictions["probability"].iloc[-1] == pytest.approx(expected, rel=1e-4)
    assert "No term has an odds ratio" in said(report) and report.save_page().exists()


def test_a_penalty_ignores_units_and_its_ratios_are_marked():
    values = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 25))).add_prefix("x")
    first, second = (
        Report((values * units).assign(y=np.arange(20) < 4), "y", list(values), l2=0.1)
        for units in (1, np.geomspace(1e-6, 1e6, 25))
    )
    pd.testing.assert_frame_equal(first.predictions, second.predictions)
    assert "shrunk odds ratio" in first.odds_ratios().table and "shrunk towards 1" in said(first)


NOISE = np.random.default_rng(1).normal(size=N)
ROW = np.arange(N)


@pytest.mark.parametrize(
    "change, caution",
    [
        ({"y": lambda t: t["y"] * (ROW < 30)}, "outcome is rare.*lesson 20"),
        ({"y": lambda t: t["y"] * (ROW < 30)}, "under 10 for each.*21"),
        ({"z": np.where(ROW < 90, np.nan, NOISE)}, "30% .* dropped.*'z'.*lesson 20"),
        ({"y": lambda t: t["y"].mask(ROW < 90)}, "30% .* no 'y'"),
        ({"z": 1000 + NOISE.argsort()}, "'z' looks like an identifier"),
        (
            {"z": np.where(ROW == 3, 61.5, NOISE)},
            "'z' has a value far beyond.*61.5, in row 4.*lesson 17",
        ),
        ({"z": np.where(ROW < 8, "few", "many")}, "under 10 rows.*'z.few.'.*lesson 19"),
        ({"z": lambda t: t["y"] + NOISE / 5}, "leak: would 'z'.*lesson 10"),
        ({"z": lambda t: np.where(t["y"], 2.5, 1) * NOISE}, "'z' does not look steady.*lesson 17"),
        ({"z": lambda t: t["x"] + 0.3 * NOISE - 0.3 * t["y"]}, "'z' points one way.*lesson 18"),
        ({"patient_id": ROW // 4}, "groups='patient_id'.*lesson 19"),
        ({"y": 1 * (NOISE > 0)}, "do not clearly beat"),
    ],
)
def test_each_trouble_gets_its_caution(table, change, caution):
    table = table.assign(**change)
    columns = [name for name in ("x", "plan", "z") if name in table]
    assert re.search(caution, said(Report(table, "y", columns)))


def test_a_sound_table_gets_no_caution_and_a_pasted_row_gets_one(table):
    table["income"] = (50_000 + 9000 * NOISE).round()
    assert said(Report(table, "y", ["x", "plan", "income"])) == ""
    assert "2 row(s) repeat" in said(Report(pd.concat([table, table[:2]]), "y", ["x"]))


def test_every_row_is_saved_as_it_came_beside_its_own_prediction(table, tmp_path):
    table = table.astype(str).assign(id=[f"{i:06}" for i in ROW], row="2", card=str(2**70))
    table.loc[[1, 2], "y"], table.loc[2, "plan"], table.loc[3, "x"] = "", "new", "N/A"
    table.loc[4, "row"], table.loc[5, "row"], table.loc[6, "row"] = "", "=1+1", "-$1,200.50"
    (tmp_path / "my file.csv").write_text(
        "Title\n" + table.to_csv(index=False, lineterminator="\n")
    )
    report = Report("my file.csv", "y", ["x", "plan"], prepare=lambda t: t[1:].sort_values("x"))
    rows = pd.DataFrame(saved_rows(path := report.save()))

    assert path.name == "my file-predictions.csv"
    assert rows[list(table)].to_dict() == table.replace("=1+1", "'=1+1").to_dict()
    assert list(rows["row (report)"]) == [str(i + 3) for i in ROW]
    assert list(rows["source"][:5]) == [
        "left out by prepare",
        "new case",
        "has a level never fitted",
        "lacks a feature",
        "held out",
    ]
    fitted = table[4:].astype({"x": float, "y": int})
    referee = sm.Logit.from_formula("y ~ x + plan", fitted).fit(disp=False)
    new_case = referee.predict(table[1:2].astype({"x": float})).item()
    assert float(rows["probability"][1]) == pytest.approx(new_case, abs=1e-6)
    held_out = rows["probability"][4:].astype(float)
    assert 0.005 < np.abs(held_out - referee.predict(fitted)).max() < 0.1
    assert list(rows["prediction"][4:]) == list(np.where(held_out >= 0.5, "1", "0"))

    sheet = openpyxl.load_workbook(report.save("out.xlsx")).active
    assert [cell.value for cell in sheet[2]][4:] == [
        float(table["x"][0]),
        table["plan"][0],
        int(table["y"][0]),
        "000000",
        "2",
        str(2**70),
    ]


def test_a_file_with_decimal_commas_is_saved_in_its_own_style(table):
    table.to_csv("t.csv", index=False, sep=";", decimal=",")
    report = Report("t.csv", "y", ["x"])
    first = saved_rows(report.save(), delimiter=";")[0]
    assert first["x"] == "0,126"
    assert first["probability"] == f"{report.predictions['probability'][2]:.6f}".replace(".", ",")


def test_users_text_stays_text_in_the_page_and_the_figures(table, tmp_path):
    name, level = "<script>$a_^$", '"><img src=x>$^$'
    table = table.replace({"plan": {"b": level}, "y": {1: "<b>$^$", 0: "&"}})
    table.rename(columns={"x": name}).to_csv("a&b.csv", index=False)
    report = Report("a&b.csv", "y", [name, "plan"])
    (tmp_path / "a&b-report.html").write_text("my own work")
    path = report.save_page()
    assert path.name == "a&b-report-2.html"

    tags, text, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append(tag)
    parser.handle_data = text.append
    parser.feed(path.read_text(encoding="utf-8"))
    assert tags.count("img") == 1 and not {"script", "b", "link"} & set(tags)
    assert f"{name}, per 1" in text and f"plan, {level} against a" in text
    assert not re.search(r"<script|<img|\$\^\$", report._repr_html_())
    for column in (name, "plan"):  # read as mathematics, either would fail to draw
        assert Picture(figures.column).png(cases=report._cases, name=column)
