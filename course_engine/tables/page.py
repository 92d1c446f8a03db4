"""Findings as text, as HTML in a notebook, and as one web page that needs no other file."""

import base64
import textwrap
from dataclasses import dataclass, field
from html import escape

import pandas as pd

from .saving import without_mathematics

STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 44rem;
       margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }
h1 { line-height: 1.2 } h2 { margin-top: 2.2rem; break-after: avoid }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .4rem; border-bottom: 1px solid #ddd } th { border-color: #222 }
table { width: 100%; font-size: 15px } td:first-child, h1 { overflow-wrap: anywhere }
img { width: 100%; max-width: 30rem } figure { margin: 1.5rem 0 } figcaption { color: #555 }
li { margin: .3rem 0 }
"""


@dataclass(repr=False)
class Section:
    """Sentences, a list, and a table of text whose first `words` columns are not numbers."""

    lines: list[str]
    items: list[str] = field(default_factory=list)
    table: pd.DataFrame | None = None
    words: int = 1
    notes: list[str] = field(default_factory=list)  # under the table

    def __repr__(self) -> str:
        parts = [textwrap.fill(line, 96) for line in self.lines]
        parts += [textwrap.fill(f"- {item}", 96, subsequent_indent="  ") for item in self.items]
        if self.table is not None:
            rows = [list(self.table.columns), *self.table.to_numpy().tolist()]
            widths = [max(map(len, column)) for column in zip(*rows)]
            pads = [str.ljust] * self.words + [str.rjust] * len(widths)
            parts += ["  ".join(p(c, w) for p, c, w in zip(pads, r, widths)).rstrip() for r in rows]
        return "\n".join(parts + [textwrap.fill(note, 96) for note in self.notes])

    def html(self) -> str:
        def row(tag: str, cells: list[str]) -> str:
            sides = ["left"] * self.words + ["right"] * len(cells)
            each = (
                f'<{tag} style="text-align:{s}">{escape(c)}</{tag}>' for c, s in zip(cells, sides)
            )
            return f"<tr>{''.join(each)}</tr>"

        page = "".join(f"<p>{escape(line)}</p>" for line in self.lines)
        if self.items:
            page += f"<ul>{''.join(f'<li>{escape(item)}</li>' for item in self.items)}</ul>"
        if self.table is not None:
            body = "".join(row("td", cells) for cells in self.table.to_numpy().tolist())
            page += (
                '<div style="overflow-x:auto"><table class="dataframe">'
                f"<thead>{row('th', list(self.table.columns))}</thead><tbody>{body}</tbody>"
                "</table></div>"
            )
        return page + "".join(f"<p>{escape(note)}</p>" for note in self.notes)

    def _repr_html_(self) -> str:
        return without_mathematics(self.html())


def figure(png: bytes, caption: str) -> str:
    """A picture stored in the page. Its alternative text is the caption's first sentence."""
    data, caption = base64.b64encode(png).decode(), escape(caption)
    return (
        f'<figure><img src="data:image/png;base64,{data}" alt="{caption.partition(". ")[0]}">'
        f"<figcaption>{caption}</figcaption></figure>"
    )


def page(title: str, parts: dict[str, list[Section | str]], footer: str) -> str:
    """`parts` maps each heading to its sections, and to HTML made by `figure`. `footer` is HTML."""
    body = "".join(
        f"\n<h2>{escape(heading)}</h2>\n"
        + "\n".join(piece if isinstance(piece, str) else piece.html() for piece in pieces)
        for heading, pieces in parts.items()
        if pieces
    )
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{STYLE}</style></head>\n"
        f"<body><main><h1>{escape(title)}</h1>{body}\n</main>"
        f"<footer><p>{footer}</p></footer></body></html>\n"
    )
