"""One version's paper and its key, as pages that need no script, font or network."""

import re
from collections.abc import Callable
from html import escape

from latex2mathml.converter import convert
from nbconvert.filters import markdown2html_mistune

from course_engine.checking.question import Problem

from ..verify.prose import MATHS

Asked = list[tuple[Problem, int]]  # each with its marks
ROUNDING = 0.005  # the most that keeping three significant figures can change a number
STYLE = """
@page { margin: 18mm; @bottom-right { content: "Page " counter(page) " of " counter(pages) } }
body { font: 12pt/1.45 Georgia, serif; max-width: 46em; margin: auto; padding: 0 1em }
h1 { font-size: 17pt } h2 { font-size: 12pt; margin: 1.2em 0 0 } p { margin: .4em 0 }
h2 small { float: right; font-weight: normal }
section { break-inside: avoid } math[display=block] { margin: .5em 0 }
table { border-collapse: collapse; margin: .5em 0 }
th, td { border: 1px solid #888; padding: .1em .6em }
ul { list-style: none; margin: .4em 0 } pre { margin: .6em 2em }
img { display: block; margin: auto; width: 140mm; max-width: 100% }
.answer { margin-top: 35mm; text-align: right } ul + .answer { margin-top: 0 }
.line { display: inline-block; width: 13em; border-bottom: 1px solid }
"""
LINE = '<span class="line"></span>'


def out_of(marks: int) -> str:
    return f"{marks} mark{'s' * (marks != 1)}"


def paper(title: str, version: int, asked: Asked) -> str:
    opening = (
        f"<p>Name {LINE} &emsp; Student number {LINE}</p><p>Answer every question. Where there are "
        "options, give one letter. Elsewhere show your working, and give three significant "
        "figures. You may use a calculator. Logarithms are natural.</p>"
    )
    return _page(title, f"version {version}", opening, asked, _blank)


def key(title: str, version: int, asked: Asked, command: str) -> str:
    opening = f"<p>To make these papers again: <code>{escape(command)}</code></p>"
    return _page(title, f"key to version {version}", opening, asked, _marked)


def _blank(problem: Problem) -> str:
    return f'<p class="answer">Answer {LINE}</p>'


def _marked(problem: Problem) -> str:
    slips = "".join(
        f"<tr><td>{wrong if isinstance(wrong, str) else f'{wrong:.4g}'}</td>"
        f"<td>{escape(diagnosis)}</td></tr>"
        for diagnosis, wrong in problem.mistakes.items()
    )
    source = f"From question <code>{problem.id}</code>."
    if not isinstance(problem.answer, str):
        source += f" Accept an answer within {max(problem.tolerance, ROUNDING):.1%}."
    return (
        f"{to_html(problem.solution_text())}<p>{source}</p>"
        f"<table><tr><th>if they wrote</th><th>likely slip</th></tr>{slips}</table>"
    )


def _page(title: str, label: str, opening: str, asked: Asked, end: Callable[[Problem], str]) -> str:
    """Each heading has the label too, for browsers that print nothing of ours in the margins."""
    name, total = escape(f"{title} · {label}"), out_of(sum(marks for _, marks in asked))
    footer = f'@page {{ @bottom-left {{ content: "{label.capitalize()}" }} }}'
    head = f'<meta charset="utf-8"><title>{name}</title><style>{STYLE}{footer}</style>'
    parts = [
        f"<section><h2>Question {n} ({out_of(marks)}) <small>{label}</small></h2>"
        f"{to_html(problem.prompt_text())}{end(problem)}</section>"
        for n, (problem, marks) in enumerate(asked, 1)
    ]
    top = f'<!doctype html><html lang="en">{head}<h1>{name}</h1>{opening}<p>{total} in all.</p>'
    return "\n".join([top, *parts, "</html>"])


def to_html(markdown: str) -> str:
    """Markdown, with its mathematics as MathML, which browsers draw by themselves."""
    formulas: list[str] = []

    def set_aside(match: re.Match[str]) -> str:
        display = "block" if match[0].startswith("$$") else "inline"
        spaced = re.sub(r"\\log(?= \w|\d)", r"\\log\\,", match[0].strip("$"))  # as TeX would
        formulas.append(convert(spaced, display=display))
        return f"FORMULA{len(formulas) - 1}HERE"

    page = markdown2html_mistune(MATHS.sub(set_aside, markdown))
    return re.sub(r"FORMULA(\d+)HERE", lambda match: formulas[int(match[1])], page)
