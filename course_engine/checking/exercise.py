"""An exercise: a question in a notebook, whose answer is passed to `check`."""

from abc import abstractmethod
from dataclasses import dataclass, field
from inspect import cleandoc
from typing import Any, Literal, NamedTuple

from .attempts import describe
from .checkable import Checkable


class Verdict(NamedTuple):
    status: Literal["correct", "not yet", "not attempted"]
    detail: str = ""


CORRECT = Verdict("correct")
NOT_ATTEMPTED = Verdict("not attempted")


@dataclass(kw_only=True, repr=False)
class Exercise(Checkable):
    """`clue` is the gentlest hint, and `stronger` holds any others in order."""

    id: str
    clue: str
    explanation: str
    stronger: list[str] = field(default_factory=list)

    def check(self, answer: Any) -> None:
        """Say whether `answer` is right and, if it is not, what has gone wrong."""
        attempt = describe(answer)
        status, detail, *_ = self.grade(answer)
        self._announce(status, detail, attempt)

    @abstractmethod
    def grade(self, answer: Any) -> Verdict:
        """Judge `answer` without announcing or recording the verdict."""

    @abstractmethod
    def answer_text(self) -> str:
        """The right answer, as Markdown."""

    def hint_texts(self) -> list[str]:
        return [cleandoc(hint) for hint in [self.clue, *self.stronger]]

    def solution_text(self) -> str:
        return f"{self.answer_text()}\n\n{cleandoc(self.explanation)}"

    def _title(self) -> str:
        return f"Exercise {self.id}"

    def _call(self) -> str:
        return f'exercise("{self.id}")'

    def __repr__(self) -> str:
        return f"{self._title()}: call .check(answer), .hint() or .solution()"
