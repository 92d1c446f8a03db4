"""One version's paper and its key, as pages that need no script, font or network."""

import re
from html import escape

from latex2mathml.converter import convert
from nbconvert.filters import markdown2html_mistune

from course_engine.checking.question import Problem

from ..verify.prose import MATHS

STYLE = """
@page { margin: 18mm; @bottom-right { content: "Page " counter(page) " of " counter(pages) } }
body { font: 12pt/1.45 Georgia, serif; max-width: 46em; margin: auto; padding: 0 1em }
h1 { font-size: 17pt } h2 { font-size: 12pt; margin: 1.2em 0 0 } p { margin: .4em 0 }
section { break-inside: avoid } math[display=block] { margin: .5em 0 }
table { border-collapse: collapse; margin: .5em 0 }
th, td { border: 1px solid #888; padding: .1em .6em }
.answer { margin-top: 35mm; text-align: right }
.line { display: inline-block; width: 13em; border-bottom: 1px solid }
"""
LINE = '<span class="line"></span>'


def paper(title: str, version: int, problems: list[Problem]) -> str:
    opening = (
        f"<p>Name {LINE} &emsp; Student number {LINE}</p><p>Answer all {len(problems)} questions. "
        "Show your working, and give three significant figures. You may use a calculator. "
        "Logarithms are natural.</p>"
    )
    bodies = [f'{to_html(p.prompt_text())}<p class="answer">Answer {LINE}</p>' for p in problems]
    return _page(f"{title} · version {version}", opening, bodies)


def key(title: str, version: int, problems: list[Problem], command: str) -> str:
    opening = f"<p>To make these papers again: <code>{escape(command)}</code></p>"
    return _page(f"{title} · key to version {version}", opening, list(map(_marked, problems)))


def _marked(problem: Problem) -> str:
    slips = "".join(
        f"<tr><td>{wrong:.4g}</td><td>{escape(diagnosis)}</td></tr>"
        for diagnosis, wrong in problem.mistakes.items()
    )
    return (
        f"{to_html(problem.prompt_text())}{to_html(problem.solution_text())}<table>"
        f"<tr><th>if they wrote</th><th>likely slip (lesson {problem.id.partition('.')[0]})</th>"
        f"</tr>{slips}</table>"
    )


def _page(title: str, opening: str, bodies: list[str]) -> str:
    head = f'<meta charset="utf-8"><title>{escape(title)}</title><style>{STYLE}</style>'
    parts = [f"<section><h2>Question {n}</h2>{body}</section>" for n, body in enumerate(bodies, 1)]
    top = f'<!doctype html><html lang="en">{head}<h1>{escape(title)}</h1>{opening}'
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
