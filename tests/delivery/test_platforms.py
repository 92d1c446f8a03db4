"""Collect and export, by the instructor's commands, on made-up downloads from each platform."""

import csv
import itertools
import json
import re
import shlex
import shutil
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from tools.homework.__main__ import main
from tools.homework.course import Course, digest
from tools.homework.spreadsheet import write_grades
from tools.homework.submissions import submissions
from tools.lessons import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")  # as `main` does
MONDAY, FRIDAY = (2026, 10, 5, 9, 0, 0), (2026, 10, 9, 9, 0, 0)


def notebook(name, answer=""):
    texts = ["Shared by every set", f"{name}'s title", f"{name}'s task", answer]
    cells = [new_markdown_cell(text, id=f"{name}-{n}") for n, text in enumerate(texts)]
    return nbformat.writes(new_notebook(cells=cells))


class Class:
    """A class's folder with only what these two commands read."""

    def __init__(self, root, capsys):
        self.root, self.capsys = root, capsys
        self.write("homework.json", json.dumps({"format": 1, "seed": 1}))
        for path in ["hw1/hw1", "hw2/hw2", "hw3/hw3", "ps1/problem1", "ps1/problem10"]:
            self.write(f"source/{path}.ipynb", notebook(path[4:]))

    def write(self, name, text, encoding="utf-8"):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, encoding=encoding)
        return str(self.root / name)

    def run(self, command, *words):
        status = main([command, str(self.root), *words])
        self.said = self.capsys.readouterr().out
        return status

    def collect(self, name, files, *options, day=MONDAY):
        with zipfile.ZipFile(self.root / "download.zip", "w") as bundle:
            for path, text in dict(files).items():
                bundle.writestr(zipfile.ZipInfo(path, day), text)
        return self.run("collect", name, bundle.filename, *options)

    def files(self):
        top = self.root / "submitted"
        files = [path for path in top.rglob("*") if path.is_file()]
        return {path.relative_to(top).as_posix(): path.read_text("utf-8") for path in files}

    def students(self):
        return sorted(path.name for path in self.root.glob("submitted/*"))

    def answers(self):
        return [shlex.split(text) for text in re.findall(r'--same "[^"]+" "[^"]+"', self.said)]

    def mark(self, *rows):
        """Enter scores in the gradebook, as the marker's pages do."""
        for student, name, _ in rows:
            (self.root / "submitted" / student / name).mkdir(parents=True, exist_ok=True)
            self.write(f"autograded/{student}/{name}/{name}.ipynb", "")
        course = Course.open(self.root)
        with course.gradebook() as book:
            for student, name, score in rows:
                book.update_or_create_student(student)
                book.update_or_create_submission(name, student)
                grade = book.find_grade("all", name, name, student)
                grade.manual_score = None if score == "" else score
                book.db.commit()
        for work in submissions(course):
            if (work.student, work.name) in [row[:2] for row in rows]:
                course.remember("graded", work.key, work.fingerprint)

    def grade(self, *rows):
        self.mark(*rows)
        write_grades(Course.open(self.root))
        self.said = self.capsys.readouterr().out

    def edit(self, old, new):
        text = (self.root / "grades.csv").read_text("utf-8")
        assert re.search(old, text)
        self.write("grades.csv", re.sub(old, new, text))

    def scores(self):
        assert self.run("export") == 0
        return {row[0]: row[5] for row in self.exported("canvas")[2:]}

    def exported(self, platform):
        with (self.root / f"export/{platform}.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file))


@pytest.fixture(scope="module")
def gradebook(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("gradebook"), {})
    with course.gradebook() as book:
        for name in ("hw1", "hw2", "hw3"):
            book.add_assignment(name)
            book.add_notebook(name, name)
            book.add_grade_cell("all", name, name, max_score=15, cell_type="markdown")
    return course.root


@pytest.fixture
def autumn(tmp_path, capsys, gradebook):
    shutil.copytree(gradebook, tmp_path / "autumn")
    return Class(tmp_path / "autumn", capsys)


def moodle(who, file="hw1.ipynb"):
    return f"{who}_assignsubmission_file/{file}"


def blackboard(who, day, file, title="Homework 1"):
    return f"{title}_{who}_attempt_2026-10-{day:02}-09-30-00" + (f"_{file}" if file else ".txt")


@pytest.mark.parametrize(
    "paths, students",
    [
        (["lovelaceada_1815_99_hw1-2.ipynb"], ["lovelaceada_1815"]),
        (["submissions/de_morgan_1806_99_mine_1_2_x.ipynb"], ["de_morgan_1806"]),
        (["Ada Lovelace_1815_assignsubmission_file_hw1.ipynb"], ["Ada Lovelace_1815"]),
        (["Week 1/Zoë Li_7_assignsubmission_file_/hw1_final.ipynb"], ["Zoë Li_7"]),
        ([moodle("Li Wei_1"), moodle("Li Wei_2")], ["Li Wei_1", "Li Wei_2"]),
        ([blackboard("007", 1, "a.ipynb")], ["007"]),
        ([blackboard("ada_smith", 1, "hw1.ipynb", "Problem_Set_1")], ["ada_smith"]),
        (
            [blackboard(who, 1, "hw1.ipynb", "Losses") for who in ("ada_smith", "bob_smith")],
            ["ada_smith", "bob_smith"],
        ),
        (["ada/hw1_final.ipynb"], ["ada"]),
        (["ada/hw1_mine.ipynb", "bob/hw1_mine.ipynb", "cy/x.ipynb"], ["ada", "bob", "cy"]),
        (["Autumn/ada/hw1_final.ipynb", "Autumn/bob/hw1/hw1.ipynb"], ["ada", "bob"]),
        (["Autumn/hw1_ada.ipynb", "Autumn/bob_hw1.ipynb"], ["ada", "bob"]),
        (["export/ada_lovelace_hw1.ipynb"], ["ada_lovelace"]),
        (["ada_hw1_final.ipynb", "HW1-bob (1).ipynb", "hw1_cy/hw1.ipynb"], ["ada", "bob", "cy"]),
        (["student_1_hw1.ipynb", "student_2_hw1.ipynb"], ["student_1", "student_2"]),
        (["hw1_2026_10_ada.ipynb", "hw1_2026_10_bob.ipynb"], ["2026_10_ada", "2026_10_bob"]),
        (["../../ada/hw1.ipynb", "bob\\hw1.ipynb"], ["ada", "bob"]),
    ],
)
def test_each_student_gets_their_own_notebook(autumn, paths, students):
    clutter = {"__MACOSX/._x": "", "ada/.ipynb_checkpoints/hw1.ipynb": "", ".DS_Store": ""}
    assert autumn.collect("hw1", dict(zip(paths, students, strict=True)) | clutter) == 0
    work = {path: text for path, text in autumn.files().items() if "timestamp" not in path}
    assert work == {f"{student}/hw1/hw1.ipynb": student for student in students}


@pytest.mark.parametrize(
    "paths",
    [
        ["hw1_final.ipynb", "hw1 (1).ipynb", "submissions/hw1.ipynb", "data/doses.csv"],
        ["monday/ada/hw1.ipynb", "friday/bob/hw1.ipynb"],
        [
            "monday/hw1_ada.ipynb",
            "monday/hw1_bob.ipynb",
            "friday/hw1_cy.ipynb",
            "friday/hw1_d.ipynb",
        ],
        [blackboard("ada_smith", 1, "hw1.ipynb", "Log_loss")],
    ],
)
def test_nobody_is_invented(autumn, paths):
    assert autumn.collect("hw1", dict.fromkeys(paths, "")) == 1
    assert autumn.students() == []
    assert all(f"{path}: no student" in autumn.said for path in paths)


def test_a_pattern_names_students_but_cannot_merge_them(autumn):
    files = {"monday/ada/hw1.ipynb": "hers", "friday/bob/hw1.ipynb": "his"}
    assert autumn.collect("hw1", files, "--pattern", "/(.+)/") == 0
    assert autumn.files() == {"ada/hw1/hw1.ipynb": "hers", "bob/hw1/hw1.ipynb": "his"}
    with pytest.raises(SystemExit, match="one student of Li Wei_1 and Li Wei_2"):
        autumn.collect(
            "hw1", {moodle("Li Wei_1"): "", moodle("Li Wei_2"): ""}, "--pattern", "(.+?)_"
        )


def test_blackboards_receipt_settles_the_username(autumn):
    receipt = "Name: Ada Smith (ada_smith)\r\nAssignment: Log_loss\r\n"
    files = {blackboard("ada_smith", 1, "x.ipynb", "Log_loss"): "hers"}
    assert autumn.collect("hw1", files | {blackboard("ada_smith", 1, "", "Log_loss"): receipt}) == 0
    assert autumn.students() == ["ada_smith"]
    assert "Ada Smith" in autumn.files()["ada_smith/hw1/blackboard.txt"]


ATTEMPTS = {
    "blackboard": [blackboard("ada", day, f"try{9 - day}.ipynb") for day in (1, 2, 3)],
    "canvas": ["ada_1_9_hw1.ipynb", "ada_1_10_hw1-1.ipynb", "ada_LATE_1_11_hw1-2.ipynb"],
}


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
@pytest.mark.parametrize("platform", ATTEMPTS)
def test_the_latest_attempt_counts_in_any_order(autumn, platform, order, together):
    attempts = [(ATTEMPTS[platform][n], f"attempt {n}") for n in order]
    for files in 2 * ([attempts] if together else [[each] for each in attempts]):
        assert autumn.collect("hw1", files) == 0
    held = {path.split("/")[-1]: text for path, text in autumn.files().items()}
    assert held.pop("hw1.ipynb") == "attempt 2"
    assert {held.pop(f"hw1.ipynb.earlier-{n}") for n in (1, 2)} == {"attempt 0", "attempt 1"}
    assert held == (
        {"LATE": ""} if platform == "canvas" else {"timestamp.txt": "2026-10-03 09:30:00"}
    )


@pytest.mark.parametrize("days", [(MONDAY, FRIDAY), (FRIDAY, MONDAY)])
@pytest.mark.parametrize("path", [moodle("Ada_1"), "Ada_1/hw1.ipynb"])
def test_without_attempts_the_files_date_decides(autumn, path, days):
    for day in days:
        autumn.collect("hw1", {path: str(day)}, day=day)
    assert autumn.files() == {
        "Ada_1/hw1/hw1.ipynb": str(FRIDAY),
        "Ada_1/hw1/hw1.ipynb.earlier-1": str(MONDAY),
    }


def test_an_extension_lifts_late_and_a_student_cannot_forge_a_time(autumn):
    autumn.collect("hw1", {"ada_LATE_1_5_hw1.ipynb": "hers"})
    assert "ada_1/hw1/LATE" in autumn.files()
    files = {"ada_1_5_hw1.ipynb": "hers", "ada_1_6_timestamp.txt": "2001"}
    autumn.collect("hw1", files, day=FRIDAY)
    assert sorted(autumn.files()) == ["ada_1/hw1/hw1.ipynb", "ada_1/hw1/their timestamp.txt"]


@pytest.mark.parametrize(
    "prefix",
    ["ada_1_7_", "ada_1_assignsubmission_file_", blackboard("ada_1", 1, "_")[:-1], "ada_1/"],
)
def test_attachments_lose_the_prefix(autumn, prefix):
    names = ["hw1.ipynb", "mylogit-1.py", "run_1_2_a.csv"]
    assert autumn.collect("hw1", {prefix + name: name for name in names}) == 0
    kept = {"hw1.ipynb": names[0], "mylogit.py": names[1], names[2]: names[2]}
    assert autumn.files().items() >= {(f"ada_1/hw1/{name}", text) for name, text in kept.items()}
    assert autumn.students() == ["ada_1"]


def test_attachments_keep_their_folders(autumn):
    names = ["hw1.ipynb", "a/data.csv", "b/data.csv"]
    autumn.collect("hw1", {moodle("Ada_1", f"work/{name}"): name for name in names})
    assert autumn.files() == {f"Ada_1/hw1/{name}": name for name in names}


def test_labs_takes_each_students_library(autumn):
    files = {
        "ada_1_2_mylogit-3.py": "ada_1",
        moodle("Bob_4", "my library.py"): "Bob_4",
        "cy_mylogit.py": "cy",
        "di/mylogit (1).py": "di",
    }
    assert autumn.collect("labs", files | {"di/try.py": "x"}) == 0
    libraries = {f"{student}/labs/mylogit.py": student for student in files.values()}
    assert autumn.files() == libraries | {"di/labs/try.py": "x"}


def test_a_set_of_several_notebooks_gets_each_under_its_own_name(autumn):
    files = {"ada_1_2_problem10-1.ipynb": "ten", "ada_1_3_problem1.ipynb": "one"}
    assert autumn.collect("ps1", files) == 0
    assert autumn.files() == {"ada_1/ps1/problem1.ipynb": "one", "ada_1/ps1/problem10.ipynb": "ten"}


def test_of_two_likely_notebooks_the_instructor_chooses(autumn):
    autumn.collect("hw1", {moodle("Ada_1"): "old"})
    files = {moodle("Ada_1"): "one", moodle("Ada_1", "hw1_final.ipynb"): "other"}
    assert autumn.collect("hw1", files, day=FRIDAY) == 1
    assert "which is hw1.ipynb?" in autumn.said and "Ada_1/hw1/hw1.ipynb" not in autumn.files()
    assert sorted(autumn.files().values()) == ["old", "one", "other"]
    autumn.write("submitted/Ada_1/hw1/hw1.ipynb", "other")
    assert autumn.collect("hw1", files, day=FRIDAY) == 0
    assert autumn.files()["Ada_1/hw1/hw1.ipynb"] == "other"


def test_a_mended_notebook_outlasts_collecting_again(autumn):
    autumn.collect("hw1", {moodle("Ada_1"): "damaged"})
    autumn.write("submitted/Ada_1/hw1/hw1.ipynb", "mended")
    autumn.collect("hw1", {moodle("Ada_1"): "damaged"}, day=FRIDAY)
    assert autumn.files() == {"Ada_1/hw1/hw1.ipynb": "mended"}


def test_a_zip_with_a_password_gets_advice(autumn):
    with zipfile.ZipFile(autumn.root / "locked.zip", "w") as bundle:
        bundle.writestr("ada_hw1.ipynb", "")
        bundle.infolist()[0].flag_bits |= 1
    with pytest.raises(SystemExit, match="password"):
        autumn.run("collect", "hw1", bundle.filename)


def test_a_file_that_cannot_be_stored_stops_nobody_else(autumn):
    files = {"ada_1_2_" + "x" * 300: "", "ada_1_3_hw1.ipynb": "hers", "bob_4_5_hw1.ipynb": "his"}
    assert autumn.collect("hw1", files) == 1
    assert "left out" in autumn.said and sorted(autumn.files().values()) == ["hers", "his"]


@pytest.mark.parametrize(
    "first, second",
    [
        (moodle("Ada Byron_11"), moodle("Ada Byron_52", "hw2.ipynb")),
        ("byronada_11_1_hw1.ipynb", "lovelaceada_11_2_hw2.ipynb"),
    ],
)
def test_one_student_has_one_folder_all_term(autumn, first, second):
    for name, path in 2 * [("hw1", first), ("hw2", second)]:
        assert autumn.collect(name, {path: name}) == 0
    assert len(autumn.students()) == 1 and sorted(autumn.files().values()) == ["hw1", "hw2"]


@pytest.mark.parametrize("earlier", [["Li Wei_1", "Li Wei_2"], ["Li Wei_2"]])
def test_namesakes_wait_for_an_answer(autumn, earlier):
    autumn.collect("hw1", {moodle(student): student for student in earlier})
    before = autumn.files()
    files = {moodle(f"Li Wei_{n}", "hw2.ipynb"): f"from {n}" for n in (8, 9)}
    assert autumn.collect("hw2", files) == 1 and autumn.files() == before
    answer = ["--same", "Li Wei_8", "Li Wei_2"]
    assert answer in autumn.answers()
    assert autumn.collect("hw2", files, *answer) == autumn.collect("hw2", files) == 0
    other = "Li Wei_1" if len(earlier) == 2 else "Li Wei_9"
    added = {"Li Wei_2/hw2/hw2.ipynb": "from 8", f"{other}/hw2/hw2.ipynb": "from 9"}
    assert autumn.files() == before | added


def test_work_from_only_one_of_two_namesakes_waits_too(autumn):
    autumn.collect("hw1", {moodle("Li Wei_1"): "", moodle("Li Wei_2"): ""})
    assert autumn.collect("hw2", {moodle("Li Wei_8", "hw2.ipynb"): ""}) == 1
    assert [answer[2] for answer in autumn.answers()] == ["Li Wei_1", "Li Wei_2", "Li Wei_8"]


@pytest.mark.parametrize("name", ["hw1", "hw2"])
def test_a_namesake_declared_new_stays_apart(autumn, name):
    autumn.collect("hw1", {moodle("Li Wei_1"): "same"})
    late = {moodle("Li Wei_2"): "same"}
    if name == "hw1":  # a second number for one set is a second person
        assert autumn.collect(name, late) == 1
    assert autumn.collect(name, late, "--same", "Li Wei_2", "Li Wei_2") == 0
    assert autumn.students() == ["Li Wei_1", "Li Wei_2"]
    assert autumn.collect("hw3", {moodle("Li Wei_3"): ""}) == 1


@pytest.mark.parametrize("pair", [("Ada_1", "Adda"), ("Adda_1", "Ada_1"), ("Ada_1", "..")])
def test_a_mistyped_answer_makes_no_student(autumn, pair):
    autumn.write("submitted/bob/hw1/hw1.ipynb", "")
    with pytest.raises(SystemExit, match="ids are: Ada_1"):
        autumn.collect("hw1", {moodle("Ada_1"): ""}, "--same", *pair)
    assert autumn.students() == ["bob"]


# The folders in the next tests are as the first release of `collect` left them.


def test_old_moodle_folders_keep_their_ids_and_export_as_one_student(autumn):
    autumn.write("submitted/Ada Byron_11/hw1/hw1.ipynb", "one")
    autumn.write("submitted/Ada Byron_52/hw2/hw2.ipynb", "two")
    before = autumn.files()
    assert autumn.collect("hw2", {moodle("Ada Byron_52", "hw2.ipynb"): "two"}) == 0
    assert autumn.collect("hw3", {moodle("Ada Byron_93", "hw3.ipynb"): "three"}) == 0
    assert autumn.files() == before | {"Ada Byron_11/hw3/hw3.ipynb": "three"}
    autumn.grade(("Ada Byron_11", "hw1", 1), ("Ada Byron_52", "hw2", 2))
    roster = autumn.write("roster.csv", "First name,Surname,Email address\nAda,Byron,a@x.edu")
    assert autumn.run("export", "--roster", roster) == 0
    assert autumn.exported("moodle")[1:] == [["Ada", "Byron", "", "", "a@x.edu", "1.0", "2.0"]]


def test_an_old_blackboard_folder_keeps_its_id_and_its_owner(autumn):
    autumn.write("submitted/smith/hw1/hw1.ipynb", "one")
    autumn.write(f"submitted/smith/hw1/{blackboard('ada_smith', 1, '')}", "")
    for who in ("ada_smith", "bob_smith", "smith"):
        assert autumn.collect("hw2", {blackboard(who, 8, "hw2.ipynb", "HW 2"): who}) == 0
    work = {path.split("/")[0]: who for path, who in autumn.files().items() if "hw2.ipynb" in path}
    assert work == {"smith": "ada_smith", "bob_smith": "bob_smith", "smith (2)": "smith"}
    autumn.grade(("smith", "hw2", 1), ("smith (2)", "hw2", 2))
    autumn.run("export")
    assert [row[2::2] for row in autumn.exported("blackboard")[1:]] == [
        ["ada_smith", "1.0"],
        ["smith", "2.0"],
    ]


def test_an_old_folder_that_merged_two_students_is_asked_about(autumn):
    files = {blackboard(who, 1, "hw1.ipynb"): who for who in ("ada_smith", "bob_smith")}
    for path, text in files.items():
        autumn.write(f"submitted/smith/hw1/{path}", text)
    assert autumn.collect("hw1", files) == 1 and autumn.students() == ["smith"]
    assert autumn.collect("hw1", files, *autumn.answers()[0]) == 0
    assert autumn.files()["smith/hw1/hw1.ipynb"] == "ada_smith"
    assert autumn.files()["bob_smith/hw1/hw1.ipynb"] == "bob_smith"


def test_an_old_folder_named_after_a_file_is_known_by_its_notebook(autumn):
    autumn.write("submitted/final/hw1/hw1.ipynb", "hers")
    assert autumn.collect("hw1", {"ada/hw1_final.ipynb": "hers"}) == 0
    assert autumn.collect("hw2", {"ada/hw2.ipynb": "more", "bob/hw2_final.ipynb": "his"}) == 0
    assert autumn.students() == ["bob", "final"] and "final/hw2/hw2.ipynb" in autumn.files()


def test_an_old_classs_earlier_attempt_does_not_come_back(autumn):
    stored = zipfile.ZipFile(ROOT / "tests/compatibility/format2/class.zip")
    stored.extractall(autumn.root)
    before = autumn.files()
    for file in ("hw1.ipynb.earlier-1", "hw1.ipynb"):
        work = stored.read(f"submitted/student1/hw1/{file}")
        assert autumn.collect("hw1", {"student1_hw1.ipynb": work}) == 0
        assert autumn.files() == before
    autumn.edit("10.5,15.0", "EX,15.0")
    assert autumn.scores() == {"student1": "15.0", "student2": "EX"}  # student3 is not marked


def test_an_old_classs_marks_outlast_collecting_again_and_reach_the_export(autumn):
    shutil.rmtree(autumn.root)
    zipfile.ZipFile(ROOT / "tests/compatibility/format2/class.zip").extractall(autumn.root)
    folder, course = autumn.root / "submitted/student2/hw1", Course.open(autumn.root)
    attachment = blackboard("student2", 1, "mylogit.py")
    (folder / attachment).write_text("x = 1")  # as if it had been there when the work was marked
    source = course.recall("graded", "student2/hw1").split()[1]
    course.remember("graded", "student2/hw1", f"{digest(folder)} {source}")
    notebook = {blackboard("student2", 1, "hw1.ipynb"): (folder / "hw1.ipynb").read_bytes()}
    assert autumn.collect("hw1", notebook | {attachment: "x = 1"}) == 0
    assert (folder / "mylogit.py").exists()
    autumn.run("grade", "hw1")
    assert autumn.run("export") == 0
    scores = {row[2]: row[4] for row in autumn.exported("blackboard")[1:]}
    assert scores == {"student1": "15.0", "student2": "10.5"}
    autumn.collect("hw1", {blackboard("student2", 2, "mylogit.py"): "x = 2"})
    autumn.run("grade", "hw1", "--allow", "student2/hw1")  # the sample was made from the source
    assert "Resubmitted" in autumn.said


def test_export_writes_each_importers_columns(autumn):
    autumn.collect("hw1", {"ada_1815_9_hw1.ipynb": "", "007_hw1.ipynb": "", "NA_hw1.ipynb": ""})
    autumn.grade(("ada_1815", "hw1", 10.5), ("007", "hw1", 0), ("NA", "hw1", 2), ("=x", "hw1", 1))
    assert autumn.run("export") == 0
    assert autumn.exported("canvas") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "hw1"],
        ["Points Possible", "", "", "", "", "15.0"],
        ["007", "", "", "007", "", "0.0"],
        ["'=x", "", "", "'=x", "", "1.0"],
        ["NA", "", "", "NA", "", "2.0"],
        ["ada_1815", "1815", "", "", "", "10.5"],
    ]
    assert [row[3::2] for row in autumn.exported("moodle")] == [
        *(["Username", "hw1"], ["007", "0.0"], ["'=x", "1.0"], ["NA", "2.0"], ["ada_1815", "10.5"])
    ]
    lines = (autumn.root / "export/blackboard.csv").read_text("utf-8-sig").splitlines()
    assert lines[0] == '"Last Name","First Name","Username","Student ID","hw1"'
    assert lines[1::2] == ['"","","007","","0.0"', '"","","NA","","2.0"']


CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,HW 1 (501),Quiz (502),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,15.00,5.00,(read only)
"Li, Wei",1,0042,wli1,A,,4.00,80
"Li, Wei",2,0043,wli2,B,,5.00,100
"=cmd, Zoë",3,0044,zoe,B,,,
"Byron, Ada",4,0045,ab,B,,,
"""


@pytest.mark.parametrize("roster", [CANVAS, CANVAS.replace(",", ";").replace("; ", ", ")])
def test_canvas_is_matched_by_number_and_never_by_name(autumn, roster):
    autumn.collect(
        "hw1", {"liwei_2_7_hw1.ipynb": "", "byronada_9_8_hw1.ipynb": "", "0044/a.ipynb": ""}
    )
    autumn.write("submitted/liwei_1/hw1/hw1.ipynb", "")  # no zip is on record for this one
    scores = {"liwei_1": 5, "liwei_2": 12, "0044": 7, "byronada_9": 3, "4": 1}
    autumn.grade(*[(student, "hw1", score) for student, score in scores.items()])
    assert autumn.run("export", "--roster", autumn.write("roster.csv", roster)) == 1
    assert autumn.exported("canvas") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "HW 1 (501)"],
        ["Points Possible", "", "", "", "", "15.0"],
        ["Li, Wei", "1", "0042", "wli1", "A", "5.0"],
        ["Li, Wei", "2", "0043", "wli2", "B", "12.0"],
        ["'=cmd, Zoë", "3", "0044", "zoe", "B", "7.0"],
    ]
    assert "byronada_9: left out" in autumn.said and "Ada Byron (4)" in autumn.said
    autumn.run("export", "--roster", str(autumn.root / "roster.csv"), "--same", "byronada_9", "4")
    assert autumn.exported("canvas")[-1] == ["Byron, Ada", "4", "0045", "ab", "B", "3.0"]


MOODLE = """"First name","Last name","ID number",Institution,"Email address","Course total (Real)"
Wei,Li,0042,,one@x.edu,-
Wei,Li,0043,,two@x.edu,-
Seán,O'Neil,,,sean@x.edu,-
"""


def test_moodle_is_matched_by_whole_name_and_asks_about_namesakes(autumn):
    scores = {"Wei Li_1": 5, "Wei Li_2": 6, "Seán ONeil_3": 7}
    autumn.collect("hw1", {moodle(student): "" for student in scores})
    autumn.grade(*[(student, "hw1", score) for student, score in scores.items()])
    assert autumn.run("export") == 1 and "--roster" in autumn.said
    roster = ["--roster", autumn.write("roster.csv", MOODLE)]
    assert autumn.run("export", *roster) == 1
    assert "Wei Li_1: left out, as it fits one@x.edu or two@x.edu" in autumn.said
    assert autumn.exported("moodle")[1:] == [["Seán", "O'Neil", "", "", "sean@x.edu", "7.0"]]
    both = ["--same", "Wei Li_1", "two@x.edu", "--same", "Wei Li_2", "two@x.edu"]
    assert autumn.run("export", *roster, *both) == 1 and len(autumn.exported("moodle")) == 2
    assert autumn.run("export", *roster, "--same", "Wei Li_2", "one@x.edu") == 0
    assert [row[2:] for row in autumn.exported("moodle")[1:3]] == [
        ["0042", "", "one@x.edu", "6.0"],
        ["0043", "", "two@x.edu", "5.0"],
    ]


def test_blackboards_own_download_is_a_roster(autumn):
    column = "hw1 [Total Pts: 15 Score] |88"
    rows = [["Last Name", "First Name", "Username", "Student ID", column]]
    rows += [["Smith", "Ada", "Ada_Smith", "0042", "Needs Grading"], ["Smith", "Bob", "bs", "", ""]]
    text = "\n".join("\t".join(f'"{cell}"' for cell in row) for row in rows)
    autumn.collect("hw1", {blackboard(who, 1, "a.ipynb"): "" for who in ("ada_smith", "bob_smith")})
    autumn.grade(("ada_smith", "hw1", 9), ("bob_smith", "hw1", 8))
    assert autumn.run("export", "--roster", autumn.write("gc.xls", text, "utf-16")) == 1
    assert autumn.exported("blackboard") == [rows[0], ["Smith", "Ada", "Ada_Smith", "0042", "9.0"]]
    assert "bob_smith: left out" in autumn.said and "Bob Smith (bs)" in autumn.said


@pytest.mark.parametrize(
    "text, encoding, advice",
    [
        ("", "utf-8", "as CSV"),
        (MOODLE, "cp1252", "UTF-8"),
        ("Vorname,E-Mail\na,b", "utf-8", "headings"),
    ],
)
def test_a_roster_that_cannot_be_used_gets_advice(autumn, text, encoding, advice):
    autumn.grade(("ada", "hw1", 1))
    with pytest.raises(SystemExit, match=advice):
        autumn.run("export", "--roster", autumn.write("roster.csv", text, encoding))


def test_export_needs_the_grades_of_what_was_last_collected(autumn):
    with pytest.raises(SystemExit, match="homework grade"):
        autumn.run("export")
    autumn.grade(("ada", "hw1", 1))
    autumn.collect("hw1", {"ada_hw1.ipynb": "new"})
    autumn.edit("1.0", "3")
    with pytest.raises(SystemExit, match="homework grade"):
        autumn.run("export")
    autumn.grade(("ada", "hw1", 2))
    autumn.collect("hw1", {"ada_hw1.ipynb": "new"})
    assert autumn.run("export") == 0


def test_an_edited_export_is_kept(autumn):
    autumn.grade(("ada", "hw1", 1))
    autumn.run("export")
    autumn.write("export/moodle.csv", "mine")
    autumn.run("export")
    assert [path.read_text() for path in autumn.root.glob("export/*edited*")] == ["mine"]
    assert autumn.exported("moodle")[1][-1] == "1.0"


def everything(autumn):
    files = [path for path in autumn.root.rglob("*") if path.is_file() and path.suffix != ".zip"]
    return {path: path.read_bytes() for path in files}


HW1 = {"ada_LATE_1_5_hw1.ipynb": notebook("hw1", "hers"), "bob_2_6_hw1.ipynb": notebook("hw1")}
HW2 = {"ada_1_15_hw2.ipynb": notebook("hw2"), "bob_2_16_hw1.ipynb": notebook("hw2")}


@pytest.mark.parametrize(
    "name, files, really",
    [
        ("hw1", HW2, "hw2"),
        ("hw1", HW2 | {"cy_3_17_a.ipynb": "damaged", "di_4_18_a.ipynb": notebook("hw1")}, "hw2"),
        ("hw1", {"ada_hw2.ipynb": notebook("hw2")}, "hw2"),
        ("labs", HW2 | {"ada_1_17_mylogit.py": "", "bob_2_18_mylogit.py": ""}, "hw2"),
        ("hw1", {"ada_1_17_mylogit.py": "", "bob_2_18_mylogit.py": ""}, "labs"),
    ],
)
def test_another_sets_zip_changes_nothing(autumn, name, files, really):
    autumn.collect("hw1", HW1)
    before = everything(autumn)
    with pytest.raises(SystemExit, match=f"Collect it as {really}"):
        autumn.collect(name, files)
    assert everything(autumn) == before


def test_another_sets_notebook_displaces_nothing(autumn):
    autumn.write("source/draft/draft.ipynb", "damaged")
    autumn.collect("hw1", HW1)
    before = autumn.files()
    files = {"ada_1_15_hw1.ipynb": notebook("hw2"), "ada_1_16_data.csv": ""}
    files |= {"bob_2_17_hw1.ipynb": notebook("hw3"), "bob_2_18_a.ipynb": notebook("hw1", "new")}
    assert autumn.collect("hw1", files) == 1 and "ada_1_15_hw1.ipynb is really hw2" in autumn.said
    assert autumn.files() == before | {
        "bob_2/hw1/hw1.ipynb": notebook("hw1", "new"),
        "bob_2/hw1/hw1.ipynb.earlier-1": notebook("hw1"),
    }


def test_the_right_zip_mends_a_folder_that_holds_another_sets_notebook(autumn):
    autumn.write("submitted/ada_1/hw1/hw1.ipynb", notebook("hw2"))
    autumn.write("submitted/ada_1/hw1/hw1.ipynb.earlier-1", notebook("hw1", "hers"))
    assert autumn.collect("hw1", HW1) == 0 and "ada_1/hw1/LATE" in autumn.files()
    assert autumn.files()["ada_1/hw1/hw1.ipynb"] == notebook("hw1", "hers")


def test_a_packed_notebook_is_to_be_unzipped_each_time_it_changes(autumn):
    autumn.collect("hw1", {"ada_1_4_hw1.ipynb": "old"})
    for serial in (5, 6):
        files = {f"ada_1_{serial}_hw1.zip": str(serial)}
        assert autumn.collect("hw1", files) == 1 and "Unzip hw1.zip, and copy" in autumn.said
        autumn.write("submitted/ada_1/hw1/hw1.ipynb", "unzipped")
        assert autumn.collect("hw1", files) == 0
    assert autumn.collect("hw1", {"bob_2_7_hw1.pdf": ""}) == 1 and "Ask them" in autumn.said
    assert autumn.collect("hw1", {"bob_2_8_hw1.ipynb.json": ""}) == 1 and "Copy the" in autumn.said


def test_export_has_the_marks_entered_so_far(autumn):
    autumn.grade(("ada", "hw1", 1), ("bob", "hw1", ""))
    autumn.mark(("ada", "hw1", 2), ("bob", "hw1", 3))
    assert autumn.scores() == {"ada": "2.0", "bob": "3.0"}


def test_an_edited_score_stands_until_the_works_own_score_changes(autumn):
    autumn.grade(("ada", "hw1", 7), ("bob", "hw1", 8), ("cy", "hw1", 9), ("di", "hw1", ""))
    autumn.edit("7.0,15", "EX,15")
    autumn.edit("8.0", "6.5")  # in raw_score too
    autumn.edit(r"\Z", "hw1,,,eve,,,,,,EX,,,\n")
    theirs = (autumn.root / "grades.csv").read_bytes()
    autumn.grade(("cy", "hw1", 10))
    assert [path.read_bytes() for path in autumn.root.glob("grades-edited-*")] == [theirs]
    shutil.rmtree(autumn.root / "autograded/bob")  # it has no score while it is graded again
    autumn.grade()
    autumn.grade(("bob", "hw1", 8))
    assert autumn.scores() == {"ada": "EX", "bob": "6.5", "cy": "10.0", "eve": "EX"}
    assert [row[3] for row in autumn.exported("moodle")[1:]] == ["bob", "cy"]  # it refuses EX
    assert "Enter ada's EX in hw1 by hand" in autumn.said
    autumn.grade(("bob", "hw1", 11))
    assert "bob/hw1 now scores 11.0, which replaces the '6.5'" in autumn.said
    assert autumn.scores() == {"ada": "EX", "bob": "11.0", "cy": "10.0", "eve": "EX"}


def test_what_a_spreadsheet_does_to_the_file_is_no_edit(autumn):
    autumn.grade(("007", "hw1", 7), ("ada", "hw1", 8), ("bob", "hw1", ""))
    for old, new in [(",", ";"), ("007", "7"), ("7.0;15", "6,5;15"), (r"\.0", "")]:
        autumn.edit(old, new)
    still_open = (autumn.root / "grades.csv").read_bytes()
    autumn.grade(("ada", "hw1", 9), ("bob", "hw1", 5))
    assert "replaces" not in autumn.said
    (autumn.root / "grades.csv").write_bytes(still_open)
    assert autumn.scores() == {"007": "6.5", "ada": "9.0", "bob": "5.0"}
    autumn.edit(",score,", ",total,")
    with pytest.raises(SystemExit, match="lost the column"):
        autumn.grade()


ROSTERS = {
    "canvas": "Student,ID,SIS Login ID,hw1 (1),HW 2 (2)\n Points Possible,,,{},15\n",
    "moodle": "First name,Last name,Username,Assignment: hw1 (Real),HW 2 (Real)\n",
    "blackboard": "Last Name,First Name,Username,hw1 [Total Pts: {} Score] |1,HW 2 |2\n",
}


def roster_of(autumn, platform, points="15.00", ada="3"):
    rows = f"A,1,ada,{ada},4.50\nB,2,bob,5,6\nC,3,cy,7,8"
    return "--roster", autumn.write("roster.csv", ROSTERS[platform].format(points) + rows)


@pytest.mark.parametrize("platform", ROSTERS)
def test_a_missing_score_clears_no_grade(autumn, platform):
    autumn.grade(("ada", "hw1", 0), ("bob", "hw2", 2), ("cy", "hw1", ""), ("cy", "hw3", ""))
    assert autumn.run("export", *roster_of(autumn, platform)) == 0
    rows = autumn.exported(platform)[2 if platform == "canvas" else 1 :]
    assert [row[-2:] for row in rows] == [["0.0", "4.50"], ["5", "2.0"]]
    for other in ("canvas", "moodle"):
        assert (f"{other}.csv has empty scores in hw1, hw2," in autumn.said) == (other != platform)


def test_an_excusal_on_canvas_stands(autumn):
    autumn.grade(("ada", "hw1", 1), ("ada", "hw2", 2))
    autumn.run("export", *roster_of(autumn, "canvas", ada="EX"))
    assert autumn.exported("canvas")[2][-2:] == ["EX", "2.0"] and "stays excused" in autumn.said


@pytest.mark.parametrize("platform, points", [("canvas", "10.00"), ("blackboard", "100")])
def test_a_column_out_of_other_points_is_refused(autumn, platform, points):
    autumn.grade(("ada", "hw1", 2))
    with pytest.raises(SystemExit, match=f"out of {points}. Change its points to 15"):
        autumn.run("export", *roster_of(autumn, platform, points))
    assert not (autumn.root / "export").exists()
    assert autumn.run("export", *roster_of(autumn, platform, "15")) == 0


def test_a_file_matched_to_a_roster_is_replaced_only_by_another(autumn):
    autumn.grade(("ada", "hw1", 1))
    autumn.run("export", *roster_of(autumn, "moodle"))
    before = [autumn.exported(platform) for platform in ("moodle", "canvas")]
    autumn.grade(("ada", "hw1", 2))
    assert autumn.run("export", *roster_of(autumn, "blackboard")) == 0
    assert [autumn.exported(platform) for platform in ("moodle", "canvas")] == before
    assert autumn.run("export") == 1 and "moodle.csv is left as it was" in autumn.said
    assert autumn.exported("moodle") == before[0] and autumn.exported("canvas")[2][-1] == "2.0"
