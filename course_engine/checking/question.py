"""An exercise whose answer is a letter or a number."""

import math
from dataclasses import dataclass
from inspect import cleandoc
from itertools import combinations
from typing import Any

import numpy as np

from .checkable import show_markdown
from .compare import real_numbers
from .exercise import CORRECT, NOT_ATTEMPTED, Exercise, Verdict

NEAR = 0.1  # a wrong number this close to the answer, relative to it, is told so


@dataclass(kw_only=True, repr=False)
class Question(Exercise):
    """`mistakes` maps each diagnosis to the wrong answer that earns it."""

    answer: str | float
    mistakes: dict[str, str | float]
    tolerance: float = 0.01  # relative, for numbers

    def answer_text(self) -> str:
        if isinstance(self.answer, str):
            return f"The answer is **({self.answer})**."
        digits = np.format_float_positional(self.answer, 4, fractional=False, trim="-")
        return f"The answer is **{digits}**."

    def grade(self, answer: Any) -> Verdict:
        if answer is ... or answer is None:
            return NOT_ATTEMPTED
        if isinstance(self.answer, str):
            letters = sorted(map(str, [self.answer, *self.mistakes.values()]))
            if (answer := str(answer).strip(" ().").lower()) not in letters:
                return Verdict("not yet", f"Answer with one letter in quotes: {letters}.")
        elif (number := real_numbers(answer)) is None or number.ndim:
            how = ", without quotes" if isinstance(answer, str) else ""
            return Verdict("not yet", f"Answer with a single real number{how}.")
        else:
            answer = number.item()
        return self.recognise(answer) or Verdict("not yet", f"It is not {answer:.8g}.")

    def recognise(self, answer: Any) -> Verdict | None:
        """The verdict on a letter or a number, unless all that is known is that it is wrong."""
        if self._same(answer, self.answer):
            return CORRECT
        for diagnosis, wrong in self.mistakes.items():
            if self._same(answer, wrong):
                return Verdict("not yet", diagnosis)
        if self._same(-answer, self.answer):
            return Verdict("not yet", "The size is right but the sign is flipped.")
        if abs(answer - self.answer) <= NEAR * abs(float(self.answer)):
            near = "exact" if self.tolerance < 1e-5 else f"within {100 * self.tolerance:g}%"
            must = f"it must be {near}"
            return Verdict("not yet", f"That is within {NEAR:.0%} of the answer, but {must}.")
        return None

    def _same(self, given: Any, wanted: str | float) -> bool:
        if isinstance(wanted, str):
            return given == wanted
        return math.isclose(given, wanted, rel_tol=self.tolerance, abs_tol=1e-12)


@dataclass(kw_only=True, repr=False)
class Problem(Question):
    """A practice question with its numbers filled in. `prompt` is Markdown, and stands alone."""

    prompt: str
    id: str = ""  # set when it is drawn

    def ask(self) -> None:
        show_markdown(f"**Practice, lesson {self.id.partition('.')[0]}.** {self.prompt_text()}")

    def prompt_text(self) -> str:
        return cleandoc(self.prompt)

    def tells_mistakes_apart(self) -> bool:
        """Whether the answer and the listed slips are too far apart to be taken for each other."""
        values = [self.answer, *self.mistakes.values()]
        if isinstance(self.answer, str):
            return len(set(values)) == len(values)
        numbers = [float(value) for value in values]
        return all(map(math.isfinite, numbers)) and not any(
            math.isclose(a, b, rel_tol=3 * self.tolerance, abs_tol=1e-9)
            for a, b in combinations(numbers, 2)
        )

    def _title(self) -> str:
        return "Practice"

    def _call(self) -> str:
        return "drill"
