"""The report as one web page, which needs no other file and runs no script."""

import base64
from collections.abc import Callable
from html import escape

from .sections import Section

STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 56rem;
       margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }
h1 { line-height: 1.2 } h2 { margin-top: 2.2rem; break-after: avoid }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .7rem; border-bottom: 1px solid #ddd } th { border-color: #222 }
img { max-width: 100% } figure { margin: 1.5rem 0 } figcaption { color: #555 }
li { margin: .3rem 0 }
"""


def figure(draw: Callable[[], None], caption: str) -> str:
    from course_engine.sliders.pictures import Picture

    png, caption = base64.b64encode(Picture(draw).png()).decode(), escape(caption)
    return (
        f'<figure><img src="data:image/png;base64,{png}" alt="{caption.partition(". ")[0]}">'
        f"<figcaption>{caption}</figcaption></figure>"
    )


def page(title: str, parts: dict[str, list[Section | str]]) -> str:
    """`parts` maps each heading to its sections, and to HTML made by `figure`."""
    body = "".join(
        f"\n<h2>{escape(heading)}</h2>\n"
        + "\n".join(piece if isinstance(piece, str) else piece.html() for piece in pieces)
        for heading, pieces in parts.items()
    )
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{STYLE}</style></head>\n"
        f"<body><main><h1>{escape(title)}</h1>{body}\n</main><footer><p>Made with <i>Logistic "
        "Regression from Scratch</i>. The lessons named above are that course's.</p></footer>"
        "</body></html>\n"
    )
