"""What the marker sees: the list of submissions, and each one whole, with boxes for the marks."""

import mimetypes
from base64 import b64encode
from html import escape
from pathlib import Path
from urllib.parse import urlencode

from nbformat import NotebookNode
from nbgrader.api import Comment, Grade, Gradebook, SubmittedNotebook
from nbgrader.utils import is_solution

from ..lessons import read
from .cells import grade_id, has_points, is_test, is_theirs, sections
from .feedback import diagnosis, heading
from .marks import automatic, unmarked
from .pages import cell_html, page, picture
from .submissions import Submission


def address(submission: Submission, **more: str) -> str:
    return "?" + urlencode({"work": submission.key, **more})


def list_page(everyone: list[Submission], book: Gradebook) -> bytes:
    rows = ["<tr><th>Set<th>Student<th>Automatic<th>Score"]
    for each in everyone:
        name, points, score = escape(each.student), "", "not graded: run <code>grade</code> for why"
        if each.graded:
            marks = book.find_submission(each.name, each.student)
            name, points = f'<a href="{escape(address(each))}">{name}</a>', f"{automatic(marks):g}"
            score = "<b>to be marked</b>" if unmarked(marks) else f"{marks.score:g}"
        rows.append(f"<tr><td>{escape(each.name)}<td>{name}<td>{points}<td>{score}")
    finish = '<form method="post"><button>Finish, and write the grades and feedback</button></form>'
    return page("Marking", ["<table>", *rows, "</table>", finish])


def submission_page(
    submission: Submission, book: Gradebook, typed: dict[str, str], problems: list[str]
) -> bytes:
    """If a save met `problems`, the boxes keep what was `typed` in them."""
    parts = ['<p><a href="?">All submissions</a></p><form method="post">']
    parts += [f'<pre class="guide">Nothing was saved. {escape(each)}</pre>' for each in problems]
    parts.append(f'<input type="hidden" name="content" value="{submission.content}">')
    if earlier := submission.course.recall("earlier marks", submission.key):
        parts.append(f'<pre class="guide">{escape(earlier)}</pre>')
    parts += [_file(submission, *each) for each in submission.attachments().items()]
    sources = {path.stem: path for path in submission.course.notebooks(submission.name)}
    for part in submission.parts:
        model = read(sources[part]).cells if part in sources else []
        guides = {grade_id(cell): cell for cell in model if is_solution(cell) and has_points(cell)}
        marks = book.find_submission_notebook(part, submission.name, submission.student)
        if sources and not submission.notebook(part, "submitted").exists():
            parts.append(f'<p class="guide">{escape(part)}.ipynb was not handed in.</p>')
        for task in sections(read(submission.notebook(part))):
            parts += [_cell(cell) for cell in task if not is_test(cell)]
            for cell in filter(has_points, task):
                if guide := guides.get(grade_id(cell)):
                    parts.append(f'<div class="guide">{cell_html(guide)}</div>')
                parts.append(_boxes(cell, task, marks, typed))
    parts.append("<button>Save, and go to the next that is unmarked</button></form>")
    return page(f"{submission.name}, {submission.student}", parts)


def _file(submission: Submission, place: Path, file: Path) -> str:
    kind = mimetypes.guess_type(file.name)[0] or ""
    link = f'<a href="{escape(address(submission, file=str(place)))}">{escape(str(place))}</a>'
    is_picture = kind.startswith("image/")
    shown = picture({kind: b64encode(file.read_bytes()).decode()}) if is_picture else ""
    return f'<div class="work"><p>Attached: {link}</p>{shown}</div>'


def _cell(cell: NotebookNode) -> str:
    parts = [cell_html(cell)]
    if is_theirs(cell) and cell.cell_type != "code":  # Markdown can leave some of it unseen
        parts.append(
            f"<details><summary>As typed</summary><pre>{escape(cell.source)}</pre></details>"
        )
    for output in cell.get("outputs", []):
        text = output.get("text") or f"{output.get('ename', '')} {output.get('evalue', '')}"
        parts.append(picture(output.get("data", {})) or f"<pre><i>{escape(text)}</i></pre>")
    return f'<div class="{"work" if is_theirs(cell) else "given"}">{"".join(parts)}</div>'


def shown(box: Grade | Comment) -> str:
    """What the gradebook holds, as a form would send it back."""
    if isinstance(box, Grade):
        return "" if box.manual_score is None else f"{box.manual_score:g}"
    return (box.manual_comment or "").replace("\r\n", "\n").strip()


def _boxes(
    cell: NotebookNode, task: list[NotebookNode], marks: SubmittedNotebook, typed: dict[str, str]
) -> str:
    grade = next(grade for grade in marks.grades if grade.name == grade_id(cell))
    comments = [comment for comment in marks.comments if comment.name in map(grade_id, task)]
    was = {box.id: shown(box) for box in (grade, *comments)}
    now = {box: escape(typed.get(box, text)) for box, text in was.items()}
    boxes = [
        f'<label>Points <input type="number" name="{grade.id}" value="{now[grade.id]}" min="0" '
        f'max="{max(grade.max_score, grade.manual_score or 0):g}" step="any"></label>',
        *(
            f'<br><label>Comment <textarea name="{c.id}" rows="2">\n{now[c.id]}</textarea></label>'
            for c in comments
        ),
        *(f'<input type="hidden" name="was-{box}" value="{escape(was[box])}">' for box in was),
    ]
    legend = f"<legend>{heading(grade)}</legend>"
    return f"<fieldset>{legend}{diagnosis(cell, task)}{''.join(boxes)}</fieldset>"
