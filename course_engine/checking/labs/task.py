"""A task, as a lab's answers describe it."""

from collections.abc import Callable
from dataclasses import dataclass

from .probe import Probe


@dataclass(kw_only=True, repr=False)
class Task:
    """One function, class or method (of the class `owner`) in the learner's library.

    `examine` tries it on inputs of rising size, and states what goes wrong first. Only `diagnose`
    may name a cause: one that accounts for every case. `hints` run from a nudge to an outline, and
    are Markdown, like `explanation`.
    """

    name: str
    examine: Callable[[Probe], None]
    hints: list[str]
    explanation: str
    diagnose: Callable[[Probe], str] | None = None
    owner: str = ""
