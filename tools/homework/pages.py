"""HTML in which whatever a student or a marker wrote stays text, pictures and mathematics."""

import re
from html import escape, unescape
from typing import Any
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from mistune import HTMLRenderer
from nbconvert.filters.markdown_mistune import MarkdownWithMath
from nbformat import NotebookNode

from .cells import pictures

# A second line of defence: the browser runs no script, and fetches nothing.
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; form-action 'self'"
STYLE = """
body { font: 17px/1.5 sans-serif; max-width: 48em; margin: 2em auto; padding: 0 1em }
h2 { font-size: 1.1em } img { max-width: 100% } td, th { padding: .2em .8em; text-align: left }
pre { white-space: pre-wrap; overflow-wrap: anywhere; margin: .3em 0 }
.work, .guide, .comment { padding: .5em .8em; margin: .6em 0; overflow-x: auto }
.work { background: #f4f6f8; border-left: 4px solid #3b6ea5 } .guide { background: #fdf6e3 }
.comment { border-left: 4px solid #2e7d32 } .diagnosis { white-space: pre-wrap }
fieldset { margin: 1em 0 2em } textarea { display: block; width: 100% }
input, textarea, button { font: inherit }
"""


def page(title: str, parts: list[str]) -> bytes:
    head = (
        f'<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{POLICY}">'
        f"<title>{escape(title)}</title><style>{STYLE}</style><h1>{escape(title)}</h1>"
    )
    return "\n".join([f'<!doctype html><html lang="en">{head}', *parts, "</html>"]).encode()


class _Renderer(HTMLRenderer):
    def image(self, text: str, url: str, title: str | None = None) -> str:
        if url.startswith("data:image/"):
            return f'<img src="{escape(url)}" alt="A picture">'
        return f"[picture: {escape(url)}]"

    def inline_math(self, body: str, display: str = "inline") -> str:
        try:
            formula = convert_to_element(body, display=display)
        except Exception:  # it has a dozen kinds, for TeX that it cannot read
            return f"<code>{escape(body)}</code>"
        for element in formula.iter():  # its own writer would let tags in \text through
            element.text = unescape(element.text or "")
            element.attrib = {k: v for k, v in element.items() if k not in ("href", "style")}
        return tostring(formula, encoding="unicode", short_empty_elements=False)

    def block_math(self, body: str) -> str:
        return self.inline_math(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(f"\\begin{{{name}}}{body}\\end{{{name}}}")


def markdown(text: str) -> str:
    try:
        return MarkdownWithMath(_Renderer(escape=True)).render(text)
    except Exception:  # one student's text must not cost the class its feedback
        return f"<pre>{escape(text)}</pre>"


def picture(bundle: dict[str, Any]) -> str:
    """A pasted picture or a plot. In an <img>, even an SVG's scripts do not run."""
    kind = next((kind for kind in bundle if re.fullmatch(r"image/[\w+.-]+", kind)), None)
    return f'<img src="data:{kind};base64,{escape(bundle[kind])}" alt="A picture">' if kind else ""


def cell_html(cell: NotebookNode) -> str:
    if cell.cell_type == "code":
        return f"<pre>{escape(cell.source)}</pre>"
    return markdown(cell.source) + "".join(map(picture, pictures(cell).values()))
