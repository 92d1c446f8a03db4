import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from course_engine.tables import grid
from course_utils import CourseWarning, load_penguins, load_titanic, read_table
from course_utils.locations import DATA

CLEAN = "town,price,rooms,sold\nMalmö,1.5,3,yes\nLeeds,,4,no\nCork,-20.25,2,yes\n"
EXPECTED = pd.DataFrame(
    {
        "town": ["Malmö", "Leeds", "Cork"],
        "price": [1.5, np.nan, -20.25],
        "rooms": [3, 4, 2],
        "sold": ["yes", "no", "yes"],
    }
)
SAVED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": CLEAN.replace("1.5", '"1,5"').replace("-20.25", '"-20,25"'),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "stray spaces": CLEAN.replace(",", " , "),
    "empty rows": "\n" + CLEAN.replace("no\n", "no\n\n,,,\n") + ",,,\n\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "title": "House sales, by town\n\n" + CLEAN,
    "padded title": "House sales,,,\nSpring,,,\n,,,\n" + CLEAN,
    "long title": "House sales\nExported,2024,spring\n\n" + CLEAN,
    "question mark": CLEAN.replace(",,", ",?,"),
    "NA": CLEAN.replace(",,", ",NA,"),
    "typeset minus": CLEAN.replace("-", "−"),
}


@pytest.fixture
def saved(tmp_path):
    def save(content, name="table.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.mark.parametrize("kind", SAVED)
def test_a_file_as_saved_gives_the_clean_table(saved, kind):
    assert_frame_equal(read_table(saved(SAVED[kind])), EXPECTED)


def test_the_course_data():
    assert_frame_equal(read_table(DATA / "penguins.csv"), load_penguins())
    numeric = load_titanic(raw=True).select_dtypes("number")
    assert_frame_equal(read_table(DATA / "titanic.csv").select_dtypes("number"), numeric)


def test_a_workbook_with_a_title_and_then_a_second_sheet(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "sales.xlsx"
    for row in [["House sales"], [], [" town", "price", "rooms", "sold"]]:
        book.active.append(row)
    for row in [["Malmö ", 1.5, 3, "yes"], ["Leeds", "?", "4", "no"], ["Cork", -20.25, 2, "yes"]]:
        book.active.append(row)
    book.save(path)
    assert_frame_equal(read_table(path), EXPECTED)
    book.create_sheet("notes").append(["checked"])
    book.save(path)
    with pytest.raises(ValueError, match="(?s)'Sheet', 'notes'.*sheet="):
        read_table(path)
    assert_frame_equal(read_table(path, sheet="Sheet"), EXPECTED)


@pytest.mark.parametrize(
    "content, message, option, prices",
    [
        (CLEAN.encode("cp1252"), "encoding=", {"encoding": "cp1252"}, [1.5, -20.25]),
        (CLEAN.encode("utf-16"), "encoding=", {"encoding": "utf-16"}, [1.5, -20.25]),
        ("price;n\n1,234;1\n7;2\n", "'1,234' in row 2.*thousands=", {"thousands": ","}, [1234, 7]),
        ("price;n\n1,234;1\n7;2\n", "ambiguous.*decimal=", {"decimal": ","}, [1.234, 7]),
        ("price,n\n1,1\nlost,2\n3,3\n", "'lost' in row 3.*missing=", {"missing": ["lost"]}, [1, 3]),
        ("price,n\n1,1\n3+,2\n2,3\n", "text=", {"text": ["price"]}, ["1", "3+", "2"]),
    ],
)
def test_doubt_names_the_option_that_settles_it(saved, content, message, option, prices):
    with pytest.raises(ValueError, match=f"(?s){message}"):
        read_table(saved(content))
    assert read_table(saved(content), **option)["price"].dropna().tolist() == prices


@pytest.mark.parametrize(
    "content, name, message",
    [
        ("a,b,c\n1,2,3\n4,5\n6,7,8\n", "t.csv", "Ragged rows: row 3 has 2"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "t.csv", "Ragged rows: row 3 has 3"),
        ('a,b\n1,"open\n2,x\n', "t.csv", "stray quote .* in row 2"),
        ("1,2\n3,4\n", "t.csv", "not column names"),
        ("a,b\n$5,1\n€6,2\n", "t.csv", "'€6' in row 3, but others are in '.'.*one unit"),
        ("", "t.csv", "no table"),
        ("a,b\n", "t.csv", "no table"),
        (CLEAN, "t.xlsx", "not an xlsx workbook"),
        (CLEAN, "t.xls", "Save it as .xlsx or CSV"),
        (CLEAN, "t.sav", "pd.read_spss"),
        ("c," * 2001 + "\n" + "1," * 2001, "t.csv", "over 2,000 columns"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_file_is_named(saved, content, name, message):
    with pytest.raises(ValueError, match=message):
        read_table(saved(content, name))


def test_a_missing_or_oversized_file_is_refused_unread(tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="There is no file"):
        read_table(tmp_path / "absent.csv")
    monkeypatch.setattr(grid, "MAX_BYTES", 10**6)
    (tmp_path / "big.csv").write_text("1\n" * 10**6)
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(tmp_path / "big.csv")
    for name in ("big.csv", "big.xlsx"):
        with pytest.raises(ValueError, match="over 1 MB"):
            read_table(tmp_path / name)


@pytest.mark.parametrize("code", [-999, "-999"])
def test_a_numeric_code_for_missing_matches_however_it_is_stored(saved, tmp_path, code):
    EXPECTED.fillna(-999).to_excel(tmp_path / "coded.xlsx", index=False)
    for path in (tmp_path / "coded.xlsx", saved(CLEAN.replace(",,", ",-999.0,"))):
        assert_frame_equal(read_table(path, missing=[code]), EXPECTED)


def test_yes_and_yes_are_one_class(saved):
    with pytest.warns(CourseWarning, match="read 'Yes' as 'yes'"):
        assert read_table(saved(CLEAN + "Bern,1,1,Yes\n"))["sold"].nunique() == 2
