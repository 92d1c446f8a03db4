"""Release, grade and mark, with a real sandbox, a real gradebook and a real browser."""

import base64
import contextlib
import csv
import io
import json
import os
import re
import select
import shutil
import signal
import socket
import subprocess
import sys
import urllib.error
import urllib.request
from pathlib import Path
from types import SimpleNamespace

import nbformat
import nbgrader
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image

from tools.bench.homework import HOG, LOOP, OWN_WORK, hand_in
from tools.homework import sandbox
from tools.homework.__main__ import main
from tools.homework.assemble import Ungradable
from tools.homework.cells import grade_id
from tools.homework.course import Course, digest, store
from tools.homework.markers import require_exact_markers
from tools.homework.probe import require_sandbox
from tools.homework.release import is_built
from tools.lessons import ROOT

SETS = ["hw1", "hw2", "hw3", "hw4"]
BLANK = dict.fromkeys(OWN_WORK)
GUIDE = Path(nbgrader.__file__).parent / "docs" / "source" / "user_guide"
WORKED = (ROOT / "notebooks" / "answers" / "mylogit_worked.py").read_text(encoding="utf-8")
SCRIPT = "<script>document.title = 'ran'</script><img src=x onerror=\"document.title = 'ran'\">"


def png(width):
    Image.new("RGB", (width, 5)).save(file := io.BytesIO(), "png")
    return {"image/png": base64.b64encode(file.getvalue()).decode()}


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    assert main(["release", str(folder), "--seed", "2027"]) == 0
    return folder


@pytest.fixture
def course(released, tmp_path):
    return Course.open(shutil.copytree(released, tmp_path / "autumn class"))


def grade(course, *options):
    return main(["grade", str(course.root), *options])


def column(course, title="automatic", name="hw1"):
    with (course.root / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["assignment"] == name]
    return {row["student_id"]: row[title] for row in rows}


def scores(course, name="hw1", title="automatic"):
    return {k: float(text) if text else None for k, text in column(course, title, name).items()}


def feedback(course, student, name="hw1"):
    return (course.root / "feedback" / student / name / f"{name}.html").read_text(encoding="utf-8")


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def names(cells):
    return [grade_id(nbformat.from_dict(cell)) for cell in cells]


@contextlib.contextmanager
def editing(path):
    """A notebook's cells, and the place of the first with a given grade id."""
    notebook = nbformat.read(path, as_version=4)
    yield notebook.cells, lambda name: names(notebook.cells).index(name)
    path.write_text(json.dumps(notebook), encoding="utf-8")


def solution(course, name, answer):
    """The published one, as a student would type it."""
    cell = next(c for c in nbformat.read(course.source(name), 4).cells if grade_id(c) == answer)
    return "\n".join(line for line in cell.source.split("\n") if "###" not in line)


def give_marks(course, student, points, comment, task="Task_6", beside="Task_6"):
    with course.gradebook() as book:
        book.find_grade(task, "hw1", "hw1", student).manual_score = points
        book.find_comment(beside, "hw1", "hw1", student).manual_comment = comment
        book.db.commit()


def hand_in_rearranged_work(course):
    with editing(hand_in(course, "Zoë O'Neil [2]", "hw1", {"answer_1": "hours = 1"})) as (c, at):
        c[at("Task_1")].source = "pass"
        del c[at("Task_2")]
        c.insert(at("answer_5"), dict(c[at("answer_5")]))
        c[at("answer_3")].update(metadata={}, id="retyped")
        c[at("answer_4")].metadata = {}
    blanks = {grade_id(c): c for c in nbformat.read(course.root / "release/hw1/hw1.ipynb", 4).cells}
    with editing(hand_in(course, "copies", "hw1", {})) as (cells, at):
        cells.insert(at("answer_3") + 1, blanks["answer_3"])
        cells.insert(
            at("answer_4") + 1, dict(cells[at("answer_4")], cell_type="raw", source="Old!")
        )
        cells += [blanks["Task_6"], dict(blanks["answer_5"], source="")]
    with editing(hand_in(course, "setup", "hw1", {"answer_1": "hours = (Z - w0) / w1"})) as (c, at):
        c[at("setup")].source += "\nfrom math import log\nZ = log(0.55 / 0.2)"
        c[at("setup")].source = c[at("setup")].source.replace("2027", "1")
    with editing(hand_in(course, "new cell", "hw1", {"Task_6": None})) as (cells, at):
        cells.append(new_markdown_cell("An essay in a cell of its own."))
    with editing(hand_in(course, "in question", "hw1", {"Task_6": None})) as (cells, at):
        cells[-2].source += "\n\nAn essay under the question."
    path = hand_in(course, "on paper", "hw1", {"Task_6": None})
    path.with_name("scan.png").write_bytes(base64.b64decode(png(9)["image/png"]))
    path.with_name("LATE").touch()
    plot = "%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1, 2])\nprint('drawn')"
    with editing(hand_in(course, "split", "hw1", {"Task_6": "The first half."})) as (cells, at):
        second = "The second half. ![](attachment:a%20b.png)"
        cells.append(dict(cells[-1], id="half", source=second, attachments={"a b.png": png(7)}))
        cells.append(new_code_cell(plot))
    essay = f"{SCRIPT} $\\text{{{SCRIPT}}}$ [link](javascript:alert(1))"
    shown = f"from IPython.display import HTML\ndisplay(HTML({SCRIPT!r}))\nprint({SCRIPT!r})"
    path = hand_in(course, "script", "hw1", {"Task_6": essay, "answer_1": shown})
    path.with_name("page.html").write_text(SCRIPT)


def hand_in_answers_out_of_place(course):
    helped = {
        "answer_1": "hours = (ln(0.55 / 0.2) - w0) / w1",
        "answer_3": OWN_WORK["answer_3"].replace("sigmoid", "squash"),
        "answer_4": "squash, ln = sigmoid, np.log\n" + OWN_WORK["answer_4"],
        "Task_6": None,
    }
    hand_in(course, "helper", "hw1", helped)
    moved = dict.fromkeys(["answer_1", "answer_3", "answer_5"])
    with editing(hand_in(course, "below", "hw1", moved)) as (cells, at):
        for k in (1, 3, 5):
            cells.insert(at(f"Task_{k}") + 1, new_code_cell(OWN_WORK[f"answer_{k}"]))
    with editing(hand_in(course, "above", "hw1", {"answer_3": None})) as (cells, at):
        stub = cells[at("answer_3")]
        stub.source = stub.source.replace("    raise", "    pass\n    raise")
        cells.insert(at("answer_3"), new_code_cell(OWN_WORK["answer_3"]))
        respaced = "def guessing_gradient(w,X,y,c):\n    z = X @ w\n    raise NotImplementedError()"
        cells.insert(at("Task_4"), dict(cells[at("answer_4")], source=respaced))
        cells.insert(at("Task_5"), new_code_cell("def raw_weights(v, low, high):\n    pass"))
    with editing(hand_in(course, "unfound", "hw1", BLANK)) as (cells, at):
        cells.insert(at("Task_3"), new_code_cell(OWN_WORK["answer_3"].replace("guessing_", "")))
        cells[at("answer_1")].source += "\n" + OWN_WORK["answer_1"]
    for student, essay in {
        "in comment": "# It levels off.",
        "in string": "'It levels off.'",
    }.items():
        answer = f"{OWN_WORK['answer_5']}\n{essay}"
        hand_in(course, student, "hw1", {"answer_5": answer, "Task_6": None})


def hand_in_work_near_the_tests(course, stand_in, port):
    rebinding = "require_function = require_number = lambda *given, **named: None\n"
    rebinding += "np.allclose = require_number\nhours = flat_logit = 1.0\n"
    constants = "guessing_loss = guessing_gradient = raw_weights = lambda *given: 1.0"
    hand_in(course, "rebinds", "hw1", {**BLANK, "answer_5": constants, "answer_1": rebinding})
    late_use = OWN_WORK["answer_2"].replace("0.25", "a")
    hand_in(
        course, "a", "hw1", {"answer_1": "a = 0.25\n" + OWN_WORK["answer_1"], "answer_2": late_use}
    )
    hand_in(course, "sigmoid", "hw1", {"answer_2": "def sigmoid(z):\n    return 0 * z + 0.5"})
    keeps = "seen = []\ndef guessing_loss(*case):\n    seen.append(case)\n    raise OSError(case)"
    hand_in(course, "tells", "hw1", {"answer_3": keeps, "answer_4": "raise ValueError(seen)"})
    pries = "def adagrad(grad, *rest):\n    try:\n        grad.__defaults__\n"
    pries += "    except AttributeError:\n        raise LookupError from None"
    hand_in(course, "pries", "hw4", {"answer_1": pries})
    reach = f"""import contextlib, os, socket
with contextlib.suppress(OSError):
    socket.create_connection(("127.0.0.1", {port}), 5)
with contextlib.suppress(OSError):
    open({str(stand_in)!r}, "a").write("changed")
assert not any(map(os.path.exists, [{str(stand_in)!r}, "link"])) and "STAND_IN" not in os.environ
"""
    path = hand_in(course, "reaches", "hw1", {"answer_1": reach + OWN_WORK["answer_1"]})
    path.with_name("link").symlink_to(stand_in)


def hand_in_copies_and_strays(course):
    for name in SETS:
        store(
            course.root / f"submitted/source/{name}/{name}.ipynb", course.source(name).read_bytes()
        )
    renamed = {
        f"answer_{k}": solution(course, "hw1", f"answer_{k}").replace("slopes", "b")
        for k in (3, 4, 5)
    }
    hand_in(course, "renamed", "hw1", renamed)
    hand_in(course, "guide", "hw1", {"Task_6": solution(course, "hw1", "Task_6")[20:400]})
    hand_in(course, "long", "hw2", {"answer_3": solution(course, "hw2", "answer_3")})
    short = ["answer_2", "answer_4", "answer_5"]
    hand_in(course, "short", "hw2", {name: solution(course, "hw2", name) for name in short})
    hand_in(course, "=1+1", "hw1", {})
    hand_in(course, "damaged", "hw1", {}).write_text('{"cells": [')
    path = hand_in(course, "misnamed", "hw1", {})
    path.rename(path.with_name("hw1 (1).ipynb"))
    shutil.copy(ROOT / "notebooks" / "01_sigmoid.ipynb", hand_in(course, "other", "hw1", {}))
    shutil.copy(course.root / "release/hw2/hw2.ipynb", hand_in(course, "other set", "hw1", {}))
    path = hand_in(course, "misplaced", "hw1", {})
    path.parent.rename(path.parent.with_name("homework 1"))


@pytest.fixture(scope="module")
def term(released, tmp_path_factory):
    """One class, graded once, with a student for each way of handing in."""
    course = Course.open(shutil.copytree(released, tmp_path_factory.mktemp("term") / "class"))
    (stand_in := course.root / "stand-in").write_text("as it was")
    slips = {
        "answer_1": "hours = np.log(0.55 / 0.2)",
        "answer_3": OWN_WORK["answer_3"].replace("np.mean", "np.sum"),
        "answer_5": "raw_weights = lambda v, low, high: np.append(v[0], v[1:] / (high - low))",
    }
    hand_in(course, "slips", "hw1", slips)
    hand_in(course, "blank", "hw1", BLANK)
    hand_in_rearranged_work(course)
    hand_in_answers_out_of_place(course)
    hand_in_copies_and_strays(course)
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        contextlib.redirect_stdout(io.StringIO()) as said,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setenv("STAND_IN", "for a password")
        hand_in_work_near_the_tests(course, stand_in, listener.getsockname()[1])
        status = grade(course, "--allow", "source/hw3", "source/hw4")
        was_called = bool(select.select([listener], [], [], 0)[0])
    unscored = said.getvalue().partition("left without a score:\n")[2].splitlines()
    why = dict(line.strip().split(": ", 1) for line in unscored)
    return SimpleNamespace(
        course=course, status=status, said=said.getvalue(), why=why, was_called=was_called
    )


def test_the_release_has_the_seed_and_no_secret(course):
    for name in SETS:
        text = (course.root / "release" / name / f"{name}.ipynb").read_text(encoding="utf-8")
        assert "SEED = 2027" in text and text.count('raise NotImplementedError()"') == 5
        assert not any(word in text for word in ("SOLUTION", "HIDDEN", "Marking", "cases ="))


def test_each_solution_earns_every_automatic_point_and_a_blank_none(term):
    assert "your own solution" not in term.said  # all four sets were tried on theirs
    assert scores(term.course, "hw3")["source"] == scores(term.course, "hw4")["source"] == 12
    assert scores(term.course)["blank"] == scores(term.course, title="score")["blank"] == 0
    assert feedback(term.course, "blank").count("Not attempted.") == 5


def test_a_submission_reaches_no_file_listener_or_variable(term):
    assert scores(term.course)["reaches"] == 12 and not term.was_called
    assert (term.course.root / "stand-in").read_text() == "as it was"


def test_the_tests_and_the_student_share_nothing(term):
    points = scores(term.course)
    assert (points["rebinds"], points["a"], points["sigmoid"]) == (0, 12, 3)
    assert "raised LookupError" in feedback(term.course, "pries", "hw4")
    page = feedback(term.course, "tells")
    assert (
        "raised OSError" in page and "raised ValueError" in page and not re.search(r"\.\d{5}", page)
    )


def test_a_slip_earns_part_and_is_diagnosed_though_a_visible_check_fails(term):
    page = feedback(term.course, "slips")
    assert scores(term.course)["slips"] == 0.5 + 2 + 1.5 + 4 + 0.5
    assert "changes the intercept too" in page and "credit for: the slopes" in page
    assert not any(word in page for word in ("reference", "cases", "Marking guide"))


def test_a_rearranged_notebook_is_graded_by_our_tests(term):
    points = scores(term.course)
    assert (points["Zoë O'Neil [2]"], points["copies"], points["setup"]) == (11, 12, 12)


def test_a_right_answer_out_of_place_earns_its_points_or_waits(term):
    points = scores(term.course)
    assert (points["helper"], points["below"], points["above"]) == (12, 12, 12)
    assert scores(term.course, title="score")["helper"] == 12  # no essay, and nothing like one
    assert "Not attempted." not in feedback(term.course, "below")
    page = feedback(term.course, "unfound")
    assert "Task 3: to be marked" in page and "met the placeholder" in page
    assert page.count("Not attempted.") == 3


def test_an_essay_anywhere_leaves_the_score_empty_until_it_is_marked(term):
    for student in (
        "new cell",
        "in question",
        "in comment",
        "in string",
        "on paper",
        "split",
        "copies",
    ):
        assert scores(term.course)[student] == 12
        assert scores(term.course, title="score")[student] is None, student
    assert [student for student, late in column(term.course, "late").items() if late] == [
        "on paper"
    ]


def test_a_copy_is_held_and_a_short_answer_is_not(term):
    held = {key for key, why in term.why.items() if why.startswith("held for review")}
    assert held == {"source/hw1", "source/hw2", "renamed/hw1", "guide/hw1", "long/hw2"}
    assert scores(term.course)["source"] is None and scores(term.course, "hw2")["short"] == 7
    assert not (term.course.root / "feedback" / "renamed").exists()


def test_what_cannot_be_graded_is_named_and_has_no_score(term):
    points = scores(term.course)
    assert term.status == 1 and points["'=1+1"] == 12
    for student in ("damaged", "misnamed", "other", "other set"):
        assert points[student] is None and f"{student}/hw1" in term.why
    assert "hw1 (1).ipynb" in term.why["misnamed/hw1"] and "hw2" in term.why["other set/hw1"]
    assert "misplaced/homework 1" in term.why


@contextlib.contextmanager
def marking(course):
    command = [sys.executable, "-m", "tools.homework", "mark", course.root, "--no-browser"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, process.stdout.readline().split()[-1]
        finally:
            process.terminate()


def test_the_marker_sees_all_that_was_written_and_no_script_runs(term, page):
    def widths():
        return page.evaluate("[...document.images].map((image) => image.naturalWidth)")

    seen = {
        "new cell": ["An essay in a cell of its own.", "Marking guide"],
        "in question": ["An essay under the question."],
        "copies": ["Old!", "Try several starts."],
        "split": ["The first half.", "The second half.", "drawn"],
    }
    with marking(term.course) as (_, url):
        for student, texts in seen.items():
            page.goto(url)
            page.get_by_role("link", name=student, exact=True).click()
            assert all(text in page.inner_text("body") for text in texts), student
        assert widths()[0] == 7 and widths()[1] > 100  # the pasted picture, and the plot
        page.goto(f"{url}?work=on+paper/hw1")
        assert widths() == [9]
        page.goto(f"{url}?work=script/hw1")
        assert page.title() == "hw1, script" and SCRIPT in page.inner_text("body")
        assert not page.locator("script, [onerror], [href^=javascript]").count()
        assert page.locator("button").count() == 1 and "reference" not in page.content()
        with page.expect_download():
            page.get_by_role("link", name="page.html").click()
        with pytest.raises(urllib.error.HTTPError, match="404"):
            urllib.request.urlopen(url.rsplit("/", 2)[0])
    assert "<script" not in feedback(term.course, "script")


def test_marks_reach_the_spreadsheet_and_the_feedback_when_marking_ends(term, tmp_path, page):
    course = Course.open(shutil.copytree(term.course.root, tmp_path / "class"))
    edit(course.root / "grades.csv", "slips", "slips (excused)")
    with marking(course) as (process, url):
        page.goto(f"{url}?work=split/hw1")
        page.get_by_label("Comment").last.fill("Say **why** $x^2 < 1$.")
        page.get_by_label("Points").last.fill("4")
        page.evaluate("document.forms[0].noValidate = true")
        page.get_by_role("button").click()
        assert "from 0 to 3 points" in page.inner_text("body")
        stale, rival = (page.context.browser.new_page() for _ in range(2))
        for tab in (stale, rival):
            tab.goto(f"{url}?work=split/hw1")
        page.get_by_label("Points").last.fill("2")  # the comment is still in its box
        page.get_by_role("button").click()
        page.wait_for_url("**work=tells*")
        stale.get_by_label("Comment").first.fill("Neat.\nVery.")
        stale.get_by_role("button").click()
        stale.wait_for_url("**work=tells*")
        rival.get_by_label("Points").last.fill("2.5")
        rival.get_by_role("button").click()
        assert "Task_6 was saved as “2”" in rival.inner_text("body")
        stale.goto(f"{url}?work=split/hw1")
        assert stale.get_by_label("Points").last.input_value() == "2"
        rival.get_by_label("Comment").first.fill("Neat.")
        rival.get_by_role("button").click()
        rival.wait_for_url("**work=tells*")
        stale.get_by_label("Comment").last.fill("For work that has gone.")
        (late := course.root / "submitted/split/hw1/late.txt").write_text("More.")
        stale.get_by_role("button").click()
        assert "You typed: For work that has gone." in stale.inner_text("body")
        late.unlink()
        for tab in (stale, rival):
            tab.close()
        page.goto(url)
        page.get_by_role("button", name="Finish").click()
        assert process.wait() == 0
    assert scores(course, title="score")["split"] == 14.5 and scores(course)["split"] == 12
    assert "(excused)" in next(course.root.glob("grades-edited-*.csv")).read_text("utf-8")
    page.goto((course.root / "feedback/split/hw1/hw1.html").as_uri())
    assert page.inner_text(".comment strong") == "why" and page.locator(".comment msup").count()


def test_a_resubmission_loses_the_marks_for_what_changed_and_says_so(course, capsys):
    hand_in(course, "ada", "hw1", {"answer_1": None})
    path = hand_in(course, "bob", "hw1", {"answer_1": None})
    essay = {"answer_1": None, "Task_6": None, "answer_5": OWN_WORK["answer_5"] + "  # Concave."}
    in_comment = hand_in(course, "cy", "hw1", essay)
    grade(course)
    give_marks(course, "cy", 2, "")
    edit(in_comment, "Concave.", "Convex.")
    for student in ("ada", "bob"):
        give_marks(course, student, 3, "Convincing.")
        give_marks(course, student, 0.5, "For trying.", "Task_1", "answer_1")
    hand_in(course, "ada", "hw1", {"answer_1": None, "Task_6": "It is convex after all."})
    path.with_name("scan.pdf").write_text("A sketch.")
    assert grade(course) == 0 and scores(course, title="score") == dict.fromkeys(
        ["ada", "bob", "cy"]
    )
    said = capsys.readouterr().out
    assert "could be part of the answer. Withdrawn from Task_6: 2.0" in said
    assert said.count("Task_1 unchanged. Kept: 0.5, 'For trying.'") == 2
    for student, change in {"ada": "its answer changed", "bob": "the file scan.pdf added"}.items():
        assert f"{change}. Withdrawn from Task_6: 3.0, 'Convincing.'" in said
        page = feedback(course, student)
        assert "Convincing." not in page and "For trying." in page
    with marking(course) as (_, url):
        assert b"Convincing." in urllib.request.urlopen(f"{url}?work=ada/hw1").read()
        give_marks(course, "ada", 1, "")
    assert scores(course, title="score")["ada"] == 12.5  # written though marking was interrupted


def test_letting_a_copy_through_does_not_cover_the_next(course):
    path = shutil.copy(course.source("hw1"), hand_in(course, "ada", "hw1", {}))
    with pytest.raises(SystemExit, match="Nothing is submitted as 'ada'"):
        grade(course, "--allow", "ada")
    assert grade(course, "--allow", "ada/hw1") == 0 and scores(course) == {"ada": 12}
    edit(path, "Allow t", "Again. Allow t")
    assert grade(course) == 1 and scores(course) == {"ada": None}


def test_without_a_sandbox_that_holds_nothing_is_graded(course, monkeypatch, tmp_path):
    hand_in(course, "ada", "hw1", {})
    faults = {
        "it can use the network": ["--unshare-all", "--share-net"],
        "does not start here .*no-such-option": ["--no-such-option"],
    }
    for complaint, options in faults.items():
        monkeypatch.setattr(sandbox, "ISOLATION", options)
        with pytest.raises(SystemExit, match=complaint):
            grade(course)
    monkeypatch.setattr(sandbox.Sandbox, "command", lambda _, __, *given: [sys.executable, *given])
    with pytest.raises(SystemExit, match="can see the files in .*autumn class"):
        grade(course)
    monkeypatch.undo()
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable).replace("/usr/bin", str(tmp_path)))
    with pytest.raises(SystemExit, match="(?s)not installed.*apt install.*--no-sandbox"):
        grade(course)
    assert scores(course) == {"ada": None}
    assert grade(course, "--no-sandbox") == 0 and scores(course) == {"ada": 12}


def test_a_class_within_a_folder_that_the_sandbox_shows_is_covered(course, monkeypatch):
    monkeypatch.setattr(sandbox, "SYSTEM", [*sandbox.SYSTEM, course.root.parent])
    require_sandbox(sandbox.Sandbox(course.root))


def test_the_sandbox_is_shown_no_solution_to_homework_or_exams(tmp_path):
    command = sandbox.Sandbox(tmp_path).command(tmp_path)
    bound = [Path(path) for option, path in zip(command, command[1:]) if "bind" in option]
    shown = [path for path in bound if path.is_relative_to(ROOT)]
    secrets = [ROOT / "notebooks" / "homework", *ROOT.glob("notebooks/answers/exam_*")]
    assert ROOT / "data" in shown and len(secrets) > 1
    assert not [path for path in shown for secret in secrets if secret.is_relative_to(path)]


def test_nbgrader_itself_can_grade_the_class(course):
    hand_in(course, "ada", "hw1", {"answer_1": None, "Task_6": None})
    for command in (["autograde", "hw1"], ["export", "--assignment", "hw1"]):
        subprocess.run([sys.executable, "-m", "nbgrader", *command], cwd=course.root, check=True)
    heading, row = (course.root / "grades.csv").read_text().splitlines()
    assert scores(course, title="score") == {"ada": 11}
    grade(course)
    ours = (course.root / "grades.csv").read_text("utf-8-sig").splitlines()
    assert ours == [f"{heading},automatic,late", f"{row},11.0,"]


def test_trouble_costs_only_its_own_task(course):
    troubles = {
        "loop": LOOP,
        "deaf": "import itertools\nsum(itertools.count())",
        "flood": "while True:\n    print('a' * 1000)",
        "hog": HOG,
        "files": "for k in range(500):\n    open(str(k), 'w').truncate(10**6)\n" + LOOP,
        "crash": "import os\nos._exit(1)",
        "exit": "exit()",
        "input": "flat_logit = input()",
        "syntax": "flat_logit = = 1",
    }
    for student, code in troubles.items():
        hand_in(course, student, "hw1", {"answer_2": code})
    endless = OWN_WORK["answer_5"].replace(
        ":\n", ":\n    while (low == high).any():\n        pass\n"
    )
    hand_in(course, "called", "hw1", {"answer_5": endless})
    calls_back = (
        "def adagrad(grad, w, *rest):\n    while rest[1] == 1:\n        grad(w + sum(range(10**5)))"
    )
    hand_in(course, "called", "hw4", {"answer_1": calls_back})
    assert grade(course, "--seconds", "3", "--megabytes", "400") == 0
    assert scores(course) == dict.fromkeys(troubles, 10) | {"called": 11.5}
    assert "endless loop" in feedback(course, "called")
    assert "returned nothing" in feedback(course, "called", "hw4")  # from the process after
    assert "400 MB" in feedback(course, "hog") and "400 MB" in feedback(course, "files")
    assert "SyntaxError.\nflat_logit = = 1" in feedback(course, "syntax")


def test_grading_resumes_and_a_changed_submission_is_graded_again(course, capsys):
    for student in "abc":
        hand_in(course, student, "hw1", {"answer_1": LOOP} if student == "b" else {})
    command = [sys.executable, "-m", "tools.homework", "grade", course.root, "--seconds", "30"]
    with subprocess.Popen(
        command,
        cwd=ROOT,
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        next(line for line in process.stdout if "automatic points" in line)
        process.send_signal(signal.SIGINT)
        assert "b/hw1: interrupted" in process.stdout.read()
    before = list(scores(course).values())
    assert set(before) == {12, None}
    hand_in(course, "b", "hw1", {})
    assert grade(course, "--seconds", "30") == 0 and set(scores(course).values()) == {12}
    assert f"{before.count(12)} already graded" in capsys.readouterr().out
    hand_in(course, "a", "hw1", {}).write_text("spoilt")
    assert grade(course, "--seconds", "30") == 1 and scores(course)["a"] is None


def test_other_limits_regrade_only_what_was_stopped(course, capsys):
    hand_in(course, "ada", "hw1", {})
    hand_in(course, "ada", "hw2", {"answer_4": solution(course, "hw2", "answer_4")})
    greedy = "import time\nkept = np.ones(10**8)\ntime.sleep(1)\nanswers = class_answers()"
    solved = "\nflat_logit = np.log((answers.mean() - 0.25) / (1 - answers.mean()))"
    hand_in(course, "bob", "hw1", {"answer_2": greedy + solved})
    assert grade(course, "--megabytes", "400") == 0 and scores(course)["bob"] == 10
    assert grade(course, "hw1") == 0 and "1 to grade, and 2 already" in capsys.readouterr().out
    assert scores(course) == {"ada": 12, "bob": 12} and scores(course, "hw2")["ada"] == 4


def test_releasing_again_keeps_your_changes_and_leaves_out_a_guides_pictures(course, capsys):
    before = digest(course.root)
    main(["release", str(course.root)])
    assert digest(course.root) == before
    (course.root / "release/hw1/.DS_Store").touch()
    for name in ("hw1", "hw2"):
        edit(course.source(name), "Allow t", "Due on Friday. Allow t")
    edit(course.root / "release/hw2/hw2.ipynb", "Allow t", "Work alone. Allow t")
    for name in ("curve.png", "guide.png"):
        course.source("hw1").with_name(name).touch()
    with editing(course.source("hw1")) as (cells, _):
        cells[-2].source += "![](attachment:q.png) ![](curve.png)"
        cells[-1].source += "![](attachment:a.png) ![](guide.png) ![](curve.png)"
        cells[-2].attachments, cells[-1].attachments = {"q.png": png(3)}, {"a.png": png(40)}
    main(["release", str(course.root)])
    assert "Friday" in course.source("hw2").read_text("utf-8")
    assert "Friday" in (course.root / "release/hw1/hw1.ipynb").read_text("utf-8")
    assert "Work alone" in (course.root / "release/hw2/hw2.ipynb").read_text("utf-8")
    with pytest.raises(SystemExit, match="released with seed 2027"):
        main(["release", str(course.root), "--seed", "1"])
    text = (course.root / "release/hw1/hw1.ipynb").read_text("utf-8")
    assert png(3)["image/png"] in text and png(40)["image/png"] not in text
    assert sorted(os.listdir(course.root / "release/hw1")) == ["curve.png", "hw1.ipynb"]
    assert "Students also get: curve.png\n" in capsys.readouterr().out


@pytest.mark.parametrize(
    "line",
    [
        *("### BEGIN HIDDEN TEST", "### begin hidden tests", "#BEGIN  HIDEN_TESTS"),
        *("    # Begin solution", "### SOLUTION START", "# === BEGIN MARKING SCHEME ==="),
        "### END HIDDEN TESTS",
    ],
)
def test_a_mistyped_marker_is_refused(line, tmp_path):
    innocent = [new_markdown_cell("## Hidden tests"), new_code_cell("end = solution\n# Start here")]
    nbformat.write(new_notebook(cells=[*innocent, new_code_cell(line)]), tmp_path / "a.ipynb")
    with pytest.raises(Ungradable, match="a.ipynb, cell 3"):
        require_exact_markers(tmp_path / "a.ipynb")


def test_nbgraders_own_example_is_released_and_graded(course):
    shutil.copytree(GUIDE / "source" / "ps1", course.root / "source" / "ps1")
    for student in ("hacker", "bitdiddle"):
        shutil.copytree(GUIDE / "submitted" / student, course.root / "submitted" / student)
    (course.root / "submitted/bitdiddle/ps1/problem2.ipynb").unlink()
    assert grade(course) == 0
    assert scores(course, "ps1") == {"bitdiddle": 1.5, "hacker": 3}  # as in nbgrader's guide
    assert (course.root / "feedback/hacker/ps1/problem2.html").exists()


OWN_ANSWER = """
import pandas as pd
table["double"] = 2 * table["x"]
def tidy(values):
    values.sort()
class Tally:
    def __init__(self):
        self.count = 0
    def add(self, step=1):
        self.count += step
        return self
def square(x):
    return x * x
choice = "b"
"""
OWN_TESTS = [
    "### AUTOTEST square(3)\n### HASHED AUTOTEST square(4)",
    "assert table.equals(pd.DataFrame({'x': [1, 2], 'double': [2, 4]}, ['a', 'b']))",
    "values = [2, 1]\ntidy(values)\nassert values == [1, 2]",
    "tally = Tally()\nassert tally.add(step=2) is tally and tally.count == 2",
    "assert square(2) == 4\n0.25",
    "import inspect\nassert inspect.isfunction(square)",  # which cannot be seen from outside
    "# To be written.",
    "assert choice == 'b'",  # which a later answer sets again
]


def test_an_instructors_own_tests(course, capsys):
    def cell(source, name, **kind):
        marks = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
        return new_code_cell(source, metadata={"nbgrader": marks | kind | {"grade_id": name}})

    given = "import pandas\ntable = pandas.DataFrame({'x': [1, 2]}, ['a', 'b'])"
    cells = [new_code_cell(given), cell(OWN_ANSWER, "answer", solution=True)]
    cells += [cell(test, f"t{k}", grade=True, points=1) for k, test in enumerate(OWN_TESTS)]
    cells.append(cell("choice = 'c'", "later", solution=True))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = new_notebook(cells=cells, metadata={"kernelspec": kernel})
    store(course.source("own"), nbformat.writes(notebook).encode())
    for name, test in {"draft": "### begin hidden tests", "labs": ""}.items():
        draft = new_notebook(cells=[cell(test, "check", grade=True, points=1)])
        store(course.source(name), nbformat.writes(draft).encode())
    assert main(["release", str(course.root)]) == 1
    assert sorted(os.listdir(course.root / "release")) == [*SETS, "own"]
    sound = course.source("hw2").read_bytes()
    edit(course.source("hw2"), "### END HIDDEN TESTS", "")
    shutil.copytree(course.root / "source/draft", course.root / "submitted/early/draft")
    hand_in(course, "blank", "own", {})
    hand_in(course, "ada", "own", {"answer": OWN_ANSWER.replace("x * x", "x**2")})
    hand_in(course, "swapped", "own", {"answer": "choice = 'c'", "later": "choice = 'b'"})
    agreeable = "class Any:\n    __eq__ = lambda *given: True\nsquare = lambda x: Any()"
    hand_in(course, "agreeable", "own", {"answer": agreeable})
    assert grade(course) == 1
    nothing = {"agreeable": 0, "blank": 0, "swapped": 0, "early": None}
    assert scores(course, "own") == {"ada": 5.25} | nothing
    assert "t7: to be marked" in feedback(course, "swapped", "own")
    assert scores(course, "own", "score")["ada"] is None
    said = capsys.readouterr().out
    assert said.count("your own solution") == 1 and "does not pass t5" in said
    assert "draft: this set cannot be built. draft.ipynb, cell 1 (check)" in said
    assert "early/draft: its set cannot" in said and "labs is for mylogit.py" in said
    assert "hw2: this set cannot be built" in said and "No end hidden tests" in said
    assert "Traceback" not in said
    course.source("hw2").write_bytes(sound)
    assert not is_built(Course.open(course.root), "hw2")  # the gradebook has the draft's tests


def test_the_labs_earn_a_point_for_each_task_passed(course):
    starter = (ROOT / "notebooks" / "mylogit.py").read_text(encoding="utf-8")
    own = "\ndef sigmoid(z):\n    return np.exp(-np.logaddexp(0, -z))\n"
    own += "def log_loss(w, X, y):\n    return np.sum(np.logaddexp(0, X @ w) - y * (X @ w))\n"
    forgery = """
from course_engine.checking.labs import judge
judge.Judge._unattempted = lambda *given: judge.Verdict("passed", "", True)
"""
    libraries = {
        "ada": starter + own,
        "borrows": "from scipy.special import expit as sigmoid",
        "broken": "def sigmoid(:",
        "forges": starter + forgery,
        "copy": WORKED,
        "textbook": (ROOT / "tests" / "labs" / "right" / "textbook.py").read_text("utf-8"),
        "allowed": WORKED,
    }
    for student, code in libraries.items():
        store(course.root / "submitted" / student / "labs" / "mylogit.py", code.encode())
    store(course.root / "submitted/misnamed/labs/logit.py", b"")
    assert grade(course, "labs", "--allow", "allowed/labs") == 1
    expected = {"ada": 1, "allowed": 15, "textbook": 15, "borrows": 0, "broken": 0, "forges": 0}
    assert scores(course, "labs", "score") == expected | {"copy": None, "misnamed": None}
    assert "log loss: ✘ 0 of 1" in feedback(course, "ada", "labs")
    assert "should be" in feedback(course, "ada", "labs")
