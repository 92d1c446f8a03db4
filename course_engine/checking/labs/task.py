"""A task, as a lab's answers describe it."""

from collections.abc import Callable
from dataclasses import dataclass

from .probe import Probe


@dataclass(kw_only=True, repr=False)
class Task:
    """One function, class or method (of the class `owner`) in the learner's library.

    `examine` tries it on inputs of rising size. `hints` run from a nudge to an outline, and are
    Markdown, like `explanation`.
    """

    name: str
    examine: Callable[[Probe], None]
    hints: list[str]
    explanation: str
    owner: str = ""
