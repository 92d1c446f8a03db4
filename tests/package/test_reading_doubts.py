"""Files that could be misread give the right table, or a message whose advice gives it."""

import datetime
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from course_engine.tables import delimited, workbook
from course_utils import CourseWarning, read_table, write_table

CALC = Path(__file__).parent / "files" / "loans_saved_by_calc.xlsx"


@pytest.fixture
def saved(tmp_path):
    """Text or bytes become a CSV file, and a list of rows becomes a workbook."""

    def save(content):
        if isinstance(content, list):
            book = openpyxl.Workbook()
            for row in content:
                book.active.append(row)
            book.save(tmp_path / "table.xlsx")
            return tmp_path / "table.xlsx"
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def values(table, name="x"):
    return [None if pd.isna(cell) else cell for cell in table[name]]


@pytest.mark.parametrize(
    "content, x",
    [
        ("x;Größe, cm;a, b\n71,5;180,5;ja\n63,5;165,5;nein", [71.5, 63.5]),
        ("Gewicht, kg;x;c, d\n71,5;180,5;ja\n63,5;165,5;nein", [180.5, 165.5]),
        ("id,x,a|b\n1,2,c|d\n3,4,e|f", [2, 4]),
        ("n   x  y\n1  2.5  no \n 2 3.5 yes", [2.5, 3.5]),
        ("x\nAnn Lee\nBo Ray", ["Ann Lee", "Bo Ray"]),
        (
            'n,x,y\n1,"12 High St, Flat 2\nLeeds, UK",0\n2,b,1',
            ["12 High St, Flat 2\nLeeds, UK", "b"],
        ),
        ('n,x\n1,12" pipe\n2,6" pipe', ['12" pipe', '6" pipe']),
        ('x,n\n"$1,200",1\n$29.99,2\n($5),3\n-$2,4\nN/A,5', [1200, 29.99, -5, -2, None]),
        ("x;n\n1.200,50 €;1\n7,25 €;2\n3,5- €;3", [1200.5, 7.25, -3.5]),
        ("x,n\n5%,1\n12.5 %,2\n0,3", [0.05, 0.125, 0]),
        ("x;n\n1\u00a0200;1\n2\u202f500;2\n1'000;3", [1200, 2500, 1000]),
        ('x,n\n"1,234,567",1\n"1,234",2', [1234567, 1234]),
        ("x;n\n" + "1;1\n" * 300 + "2,5;1", [1] * 300 + [2.5]),
        ("x,n\n555 1234,1\n020 7946 0000,2", ["555 1234", "020 7946 0000"]),
        ("x,n\n1001,1\n1002,1\n1003,1\nA17,2", ["1001", "1002", "1003", "A17"]),
        ("x,n\n9007199254740993,1\n\n,\n2,2", [9007199254740993, 2]),
        (f"x,n\n{10**30},1\n2,2", [str(10**30), "2"]),
        (",x\n0,a\n1,b", ["a", "b"]),
        ("x,2019,2020\nChad,1.5,2\nPeru,3,4", ["Chad", "Peru"]),
        ("x,male\n1,male\n2,female", [1, 2]),
        ("x,n\nTotal,1\nPartial,2\nTotal,3", ["Total", "Partial", "Total"]),
        ("x,n\nGood,1\nPoor,2\nAverage,9", ["Good", "Poor", "Average"]),
        ("x,n\nM,1\nNA,2\nF,NA", ["M", None, "F"]),
        ("x,n\nyes,1\nNA,2\nno,3", ["yes", None, "no"]),
        ("x,n\n+,1\n-,2\n+,3", ["+", "-", "+"]),
        ("x,n\ncaf\u00e9,1\ncafe\u0301,2\ntea\u200b,3", ["café", "café", "tea"]),
        ([["x", "n"], ["yes_x000D_", 1], ["yes", 2], ["no", 3]], ["yes", "yes", "no"]),
        ("x,n\n02134,1\n10001,2", ["02134", "10001"]),
        ("x,n\n" + "250.01,1\n" * 300 + "008.45,2", ["250.01"] * 300 + ["008.45"]),
        (f"x,n\n{10**16 + 1},1\n,2\n{10**16},3", [str(10**16 + 1), None, str(10**16)]),
        ("x,n\n1.200,1\n12.345,2", [1.2, 12.345]),
        ("x;n\n1.200;0.5\n950;1", [1.2, 950]),
        ('"x" "y"\n"1" 0.5 0\n"2" 1.5 1', [0.5, 1.5]),
        ("x,y,note,note\n1,0,a,b\n2,1,c,d", [1, 2]),
        ([["x", "n"], [1.5, 1], ["2,5", 2]], [1.5, 2.5]),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_what_can_mean_only_one_thing_is_read(saved, content, x):
    assert values(read_table(saved(content))) == x


QUOTED = 'id,x,y\n1,"big,0\n2,fine,1\n3,"small,1\n4,ok,0'
MARCH = datetime.date(2024, 3, 1)


@pytest.mark.parametrize(
    "content, cause, x",
    [
        (QUOTED, "quote .* in row 2", ['"big', "fine", '"small', "ok"]),
        (QUOTED.replace(",", ", "), "quote .* in row 2", ['"big', "fine", '"small', "ok"]),
        ('id,x,y\n1,a,0\n2,",1\n3,",1', "quote .* in row 3", ["a", '"', '"']),
        ('x,y,z\n1,"a,b\n2,c,"d\n3,e,f', "quote .* in row 2", [1, 2, 3]),
        ('id,x\n1,"open\n2,b', "stray quote .* in row 2", ['"open', "b"]),
        (
            "red,1.5,yes\nblue,2.5,no\nred,3.5,no",
            "Row 1 seems to hold values",
            ["red", "blue", "red"],
        ),
        ("Ann,34,yes\nBo,51,no\nCy,29,no", "no header", ["Ann", "Bo", "Cy"]),
        ("red,yes\nblue,no\nred,yes", "no header", ["red", "blue", "red"]),
        ("x,V2\nage,sex\n30,f\n40,m", "second header .* row 2", [30, 40]),
        ("x,Q2\nResponse,Response\nYes,No\nNo,No", "second header .* row 2", ["Yes", "No"]),
        ("x,Q2\nAge?,Why?\n{id1},{id2}\n30,a\n40,b", "second header .* row 2", [30, 40]),
        ("x,n\n1,2\nx,n\n3,4", "header comes again in row 3", [1, 3]),
        ("x,n,m\n1,2,3\n4,5,6\n\nSource: us", "Ragged rows: row 5", [1, 4]),
        ("x,n,m\n1,2,3\n4,5\n6,7,\n8,9,1", "Ragged rows: row 3", [1, 6, 8]),
        ("n,x,y\na,30,0\nb,40,1\nTotal,65,9", "total .* row 4", [30, 40]),
        ("n,x\na,1\nb,2\nc,3\nd,4\n,10", "total .* row 6", [1, 2, 3, 4]),
        ("x,n\nEU,1\nNA,2\nAPAC,3", "'NA' in row 3, which could be a gap", ["EU", None, "APAC"]),
        (
            "x;y\n1.200;0\n950;1\n12.000;1",
            "'1.200' in row 2, which is ambiguous",
            [1200, 950, 12000],
        ),
        ("x,y\n" + "950,1\n" * 300 + "1.200,0", "'1.200' in row 302", [950] * 300 + [1200]),
        ("x\ty\ng1\t0.5\t0\ng2\t1.5\t1", "Ragged rows: row 2", [0.5, 1.5]),
        (
            'name,x,y\n"Lee, A",1,0\n"Roe, "Bo"""x, ",2,1\n"Poe, C",3,0\n"Doe,4,1\nLoe,5,0',
            "stray quote .* in row 3",
            [1, 3, 5],
        ),
        (
            "x,fan,seen,,,\n,Response,A,B,C,D\n1,Yes,A,B,C,D\n2,No,A,B,,D\n3,Yes,A,B,C,",
            "second header .* row 2",
            [1, 2, 3],
        ),
        ("x y\nred big\nblue small", "one column", ["red", "blue"]),
        ("x,n\n€1.200,1\n€7,2", "'€1.200' in row 2, which is ambiguous", [1200, 7]),
        ("x;n\n1.200;1,5\n7;2,5", "ambiguous", [1200, 7]),
        ("x,n\n$5,1\nfree,2\n$6,3\n$7,4", "'free' in row 3", [5, None, 6, 7]),
        ("x,n\n5%,1\n7,2", "'7' in row 3, but others are in '%'", ["5%", "7"]),
        (
            "x,n\n1,1\n2,1\n" + "a" * 140_000 + ",2",
            "131,072 characters in row 4",
            ["1", "2", "a" * 140_000],
        ),
        ("x,n\né,1".encode("cp1252"), "not utf-8", ["é"]),
        ("x,n\na,1".encode("utf-16-le"), "NUL", ["a"]),
        ([["x", "n"], [1, 1], ["#DIV/0!", 2], [3, 3]], "'#DIV/0!' in row 3", [1, None, 3]),
        (
            [["x", "n"], ["a", 1], ["#REF!", 2]],
            "'#REF!' in row 3, a spreadsheet's error",
            ["a", None],
        ),
        ([["x", "n"], [1, 1], ["=A2*2", 2]], "row 3, a formula with no stored value", [1, None]),
        ([["x", "n"], [1, 1], [MARCH, 2], [3, 3]], "'2024-03-01' in row 3", [1, None, 3]),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_doubt_is_named_and_its_first_advice_gives_the_table(saved, answers, content, cause, x):
    path = saved(content)
    with pytest.raises(ValueError, match=cause) as doubt:
        read_table(path)
    table = read_table(path, **answers(doubt.value)[0])
    assert values(table, "x" if "x" in table else "column 1") == x


def test_the_other_advice_works_too(saved):
    two_lines = saved('n,x,y\n1,"a,b\nc,d",0\n2,e,1')
    with pytest.raises(ValueError, match="quotes=True"):
        read_table(two_lines)
    assert values(read_table(two_lines, quotes=True)) == ["a,b\nc,d", "e"]
    assert values(read_table(saved("V1,V2\nx,sex\n30,f\n40,m"), header_row=2)) == [30, 40]
    assert values(read_table(saved("x,7\na,1\nb,2"), header_row=1)) == ["a", "b"]
    assert values(read_table(saved("x,n\nEU,1\nNA,2"), missing="NA")) == ["EU", None]
    assert values(read_table(saved("x,n\n-999,1\n2,2"), missing=-999)) == [None, 2]
    assert values(read_table(saved("x;n\n1\u00a0200;1"), thousands=" ")) == [1200]


def test_every_doubtful_column_is_listed_at_once_with_the_options_already_given(saved, answers):
    path = saved("a,b,c\n1,1,lost\nlost,2,found\n3,gone,lost\n4,-9,found")
    with pytest.raises(ValueError, match="(?s)'a' has 'lost'.*'b' has 'gone'") as doubt:
        read_table(path, missing=[-9])
    table = read_table(path, **answers(doubt.value)[-1])
    assert values(table, "a") == [1, None, 3, 4] and values(table, "b") == [1, 2, None, None]
    assert values(table, "c") == ["lost", "found"] * 2


@pytest.mark.parametrize("last", ["Total,120,1", "Grand total,120,", "TOTAL,120,1\n\n"])
def test_a_row_of_true_totals_is_left_out_and_named(saved, last):
    with pytest.warns(CourseWarning, match="Left out row 5"):
        table = read_table(saved(f"id,x,y\n1,30,0\n2,40,1\n3,50,0\n{last}"))
    assert table.to_dict("list") == {"id": [1, 2, 3], "x": [30, 40, 50], "y": [0, 1, 0]}


def test_dates_are_read_when_their_order_is_given(saved):
    path = saved("x,n\n03/04/2021,1\n2021-05-06,2\n7 Jun 2021,3\nN/A,4")
    for dayfirst, first in [(True, "2021-04-03"), (False, "2021-03-04")]:
        dates = [*pd.to_datetime([first, "2021-05-06", "2021-06-07"]), None]
        assert values(read_table(path, dayfirst=dayfirst)) == dates
    with pytest.raises(ValueError, match="'25/04/2021' in row 2.*month first"):
        read_table(saved("x,n\n25/04/2021,1"), dayfirst=False)


def test_a_long_file_reads_as_pandas_reads_it(saved):
    rows = [f'C{i},{i / 8},"Ayr, UK",{i % 3 or ""}' for i in range(3000)]
    path = saved("\n".join(["id,x,town,n", *rows, "NA,1,Ely,2"]))
    pd.testing.assert_frame_equal(read_table(path), pd.read_csv(path))
    with pytest.raises(ValueError, match="row 3002 has 3"):
        read_table(saved("\n".join(["id,x,town,n", *rows, "C,1,Ely"])))


def test_a_workbook_saved_by_a_spreadsheet_program(tmp_path):
    with pytest.raises(ValueError, match="sheet='Loans'"):
        read_table(CALC)
    misnamed = tmp_path / "loans.csv"
    misnamed.write_bytes(CALC.read_bytes())
    for path, sheet in [(CALC, "Loans"), (misnamed, 0)]:
        with pytest.warns(CourseWarning, match="Left out row 8"):
            table = read_table(path, sheet=sheet, missing="#DIV/0!", text="id")
        assert {name: values(table, name) for name in table} == {
            "id": ["00041", "00042", "00043", "00044"],
            "issued": [pd.Timestamp(2024, month, 13) for month in (1, 2, 3, 4)],
            "amount": [1200, 25000, 8000, 3000],
            "income": [40000, 50000, 0, 60000],
            "rate": [0.05, 0.125, 0.2, 0.075],
            "share": [0.03, 0.5, None, 0.05],
            "note": [None, "large", None, None],
            "secured": [False, True, True, False],
            "default": [0, 1, 1, 0],
        }


def test_a_damaged_workbook_says_so(tmp_path):
    cut, whole = tmp_path / "cut.xlsx", zipfile.ZipFile(CALC)
    with whole, zipfile.ZipFile(cut, "w") as archive:
        for name in whole.namelist():
            archive.writestr(name, whole.read(name)[: -900 if "sheet1" in name else None])
    (tmp_path / "half.xlsx").write_bytes(CALC.read_bytes()[:3000])
    for name in ("cut.xlsx", "half.xlsx"):
        with pytest.raises(ValueError, match="damaged"):
            read_table(tmp_path / name, sheet="Loans")


@pytest.mark.parametrize("far", ["XFD1", "ALL20000"])
def test_a_far_cell_is_refused_by_name(tmp_path, far):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"], book.active[far] = "x", 1, "stray"
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(ValueError, match=f"cell {far}.*{workbook.MAX_CELLS:,} cells"):
        read_table(tmp_path / "far.xlsx")


@pytest.mark.parametrize(
    "content, limit",
    [("x\n" + "1\n" * 200, "100 lines"), ("x" + "," * 30 + "\n1" * 50, "1,000 cells")],
)
def test_short_lines_cannot_be_padded_without_limit(saved, monkeypatch, content, limit):
    monkeypatch.setattr(delimited, "MAX_FIELDS", 1000)
    with pytest.raises(ValueError, match=f"over {limit}"):
        read_table(saved(content), header_row=1)


@pytest.mark.parametrize(
    "option",
    [
        {"header_row": 0},
        {"skip_rows": ["2"]},
        {"separator": "tab"},
        {"decimal": ";"},
        {"thousands": True},
        {"dayfirst": "yes"},
        {"text": "z"},
        {"missing": {"z": [1]}},
        {"latest_year": 25},
        {"units": "mg"},
    ],
    ids=str,
)
def test_a_bad_option_is_named(saved, option):
    with pytest.raises(ValueError, match=next(iter(option))):
        read_table(saved("x,n\n1,2\n3,4"), **option)


def test_words_for_a_gap_do_not_hide_the_decimal_mark(saved):
    path = saved("x;n\n" + "k.A.;1\n" * 5 + "2,5;1\n1,234;2")
    assert values(read_table(path, missing=["k.A."]))[-2:] == [2.5, 1.234]


def test_text_keeps_na_among_words_but_no_plain_gap(saved):
    table = read_table(saved("x,code\nEU,1\nNA,NA\nN/A,2"), text=["x", "code"])
    assert values(table) == ["EU", "NA", None] and values(table, "code") == ["1", None, "2"]


def test_codes_come_back_as_they_went_in(saved, tmp_path):
    content = f"zip,icd,id\r\n02134,008.45,{10**16 + 1}\r\n10001,250.00,\r\n00501,1.10,{10**16}\r\n"
    again = write_table(read_table(saved(content)), tmp_path / "again.csv")
    assert again.read_bytes().decode("utf-8-sig") == content


def test_a_file_in_another_folder_is_pointed_out(saved, tmp_path, monkeypatch):
    monkeypatch.chdir(saved("x,n\n1,2").parent)
    with pytest.raises(ValueError, match="Did you mean 'table.csv'"):
        read_table(Path("data") / "table.csv")


def test_a_hidden_sheet_is_passed_over_and_a_strict_workbook_is_named(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "book.xlsx"
    lookup = book.create_sheet("lookup")
    lookup.sheet_state = "hidden"
    for sheet, rows in [(book.active, [["x"], [1], [2]]), (lookup, [["z", "w"]] * 9)]:
        for row in rows:
            sheet.append(row)
    book.save(path)
    assert values(read_table(path)) == [1, 2]
    ordinary = b"schemas.openxmlformats.org/officeDocument/2006"
    with zipfile.ZipFile(path) as whole, zipfile.ZipFile(tmp_path / "strict.xlsx", "w") as strict:
        for name in whole.namelist():
            part = whole.read(name).replace(ordinary, b"purl.oclc.org/ooxml/officeDocument")
            strict.writestr(name, part)
    with pytest.raises(ValueError, match="Strict Open XML"):
        read_table(tmp_path / "strict.xlsx")
