"""Put an exception from a learner's code into words."""

import textwrap
import traceback
from pathlib import Path
from types import FrameType

MEANINGS: dict[type[BaseException], str] = {
    SystemExit: "That would end the program that called you. Return, or raise an error.",
    EOFError: "Nobody is there to answer input(). Take what you need as an argument.",
    RecursionError: "A function went on calling itself.",
    OverflowError: "Python's own arithmetic raises this where NumPy's gives inf.",
}
# NumPy's and Python's errors have no field that tells these apart, so their words must serve.
TRANSLATIONS = {
    "truth value of an array": (
        "Python's if, while, max and min need one truth value, and were given an array of them. "
        "To work entry by entry, there are np.where and np.maximum."
    ),
    "object is not callable": "Brackets after a value call it, as in p(1 - p). To multiply, use *.",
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


def locate(error: BaseException) -> str:
    """The last line of the learner's own code that an exception passed through, if any."""
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        if _is_learners(frame):
            code = frame.f_code
            line = traceback.FrameSummary(code.co_filename, number, code.co_name).line
            in_cell = frame.f_globals.get("__name__") == "__main__"
            file = "" if in_cell else f" of {Path(code.co_filename).name}"
            return f"\nat line {number}{file}, in {code.co_name}:\n    {line}".rstrip()
    return ""


def explain(error: BaseException) -> str:
    """An exception, where it arose, and what it means."""
    text, where = textwrap.shorten(str(error), 300), locate(error)
    meaning = plain_words(error)
    if isinstance(error, TypeError) and not where:
        meaning = "Keep the arguments that you were given, in their order."
    return f"{type(error).__name__}: {text}{where}\n{meaning}".rstrip()


def _is_learners(frame: FrameType) -> bool:
    """A cell or the lab's file, which are run and not imported, or a module beside them."""
    file = Path(frame.f_code.co_filename)
    was_run = frame.f_globals.get("__spec__") is None and file.name != "<string>"
    return was_run or file.parent == Path.cwd()
