"""Put an exception from a learner's code into words."""

import re
import textwrap
import traceback
from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path
from types import FrameType

import numpy as np

MEANINGS: dict[type[BaseException], str] = {
    SystemExit: "That would end the program that called you. Return, or raise an error.",
    EOFError: "Nobody is there to answer input(). Take what you need as an argument.",
    NotImplementedError: "That line marks code that is still to be written. Once it is, delete it.",
    RecursionError: "A function went on calling itself.",
    OverflowError: "Python's own arithmetic raises this where NumPy's gives inf.",
}
# NumPy's and Python's errors have no field that tells these apart, so their words must serve.
TRANSLATIONS = {
    "truth value of an array": (
        "Python's if, while, max and min need one truth value, and were given an array of them. "
        "To work entry by entry, there are np.where and np.maximum."
    ),
    "object is not callable": "Brackets after a value call it, as in p(1 - p).",
    "bitwise_xor": "In Python ^ is not a power. Write p**2 for the square of p.",
    "for ^": "In Python ^ is not a power. Write p**2 for the square of p.",
    "inhomogeneous": "The parts of an array must all have one shape. np.append joins any two.",
    "converted to Python scalars": (
        "An array was given where one number is needed. "
        "float and the functions in math take one number; NumPy's, such as np.exp, take arrays."
    ),
}


def plain_words(error: BaseException) -> str:
    """What an error means, if it is one that puzzles newcomers. It quotes nothing of the call."""
    translations = (text for words, text in TRANSLATIONS.items() if words in str(error))
    return MEANINGS.get(type(error)) or next(translations, "")


def locate(error: BaseException, trusted: Collection[str] = ()) -> str:
    """The last line of the learner's code that an exception passed through, if any.

    What happens inside the `trusted` functions is blamed on the line that called them.
    """
    frames = [each for each in traceback.walk_tb(error.__traceback__) if _is_learners(each[0])]
    if not frames:
        return ""
    homes = [frame.f_code.co_qualname.partition(".")[0] for frame, _ in frames]
    (frame, number), inside = frames[0], ""
    for home, place in zip(homes, frames):
        inside = "" if home == homes[0] else inside or home * (home in trusted)
        frame, number = (frame, number) if inside else place
    code = frame.f_code
    line = traceback.FrameSummary(code.co_filename, number, code.co_name).line or ""
    in_cell = frame.f_globals.get("__name__") == "__main__"
    file = "" if in_cell else f" of {Path(code.co_filename).name}"
    lines = [
        f"\nat line {number}{file}, in {code.co_name}:\n    {line}",
        f"The error came from inside {inside}, which has passed." if inside else "",
        _clue(error, frame, line),
    ]
    return "\n".join(filter(None, lines))


def _clue(error: BaseException, frame: FrameType, line: str) -> str:
    """A name like the unknown one, what an object does hold, or the shapes on the line."""
    if type(error) is AttributeError and error.obj is frame.f_locals.get("self", frame):
        return f"So far, self has {', '.join(getattr(error.obj, '__dict__', [])) or 'nothing'}."
    if type(error) is NameError and error.name:
        alike = get_close_matches(error.name, [*frame.f_locals, *frame.f_globals], 1, 0.75)
        return f"The nearest name that is defined is {alike[0]}." if alike else ""
    values = {name: frame.f_locals.get(name) for name in re.findall(r"(?<![.\w])\w+", line)}
    shapes = [f"{name} {x.shape}" for name, x in values.items() if isinstance(x, np.ndarray)]
    fits = shapes and isinstance(error, ValueError | IndexError)
    return f"The shapes there are {', '.join(shapes)}." if fits else ""


def explain(error: BaseException, trusted: Collection[str] = ()) -> str:
    """An exception, where it arose, and what it means."""
    text, where = textwrap.shorten(str(error), 300), locate(error, trusted)
    meaning = plain_words(error)
    if isinstance(error, TypeError) and not (where or meaning):
        meaning = "Keep the arguments that you were given, in their order."
    return f"{type(error).__name__}: {text}{where}\n{meaning}".rstrip()


def _is_learners(frame: FrameType) -> bool:
    """A cell or the lab's file, which are run and not imported, or a module beside them."""
    file = Path(frame.f_code.co_filename)
    was_run = frame.f_globals.get("__spec__") is None and file.name != "<string>"
    return was_run or file.parent == Path.cwd()
