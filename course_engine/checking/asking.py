"""Ask a practice question, and mark against it only an answer that was written for it.

The numbers change whenever the question's cell runs, but the answer stays in the cell below.
"""

import json
import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from ..folder import STATE, digest, editing, learners_folder, read_entries
from .attempts import describe
from .question import Problem

MEMORY = Path(STATE, "practice.json")
TYPED = "course_typed"  # resume.js puts this in a cell's metadata: its answer, and when it came
NO_ANSWER = re.compile(r"^\s*$|\.(hint|solution)\(")  # of a line; resume.js has the same
LEFT_OVER = (
    "Practice: not marked, since this answer is older than the question.\n"
    "Replace it, and run only the cell that checks it. If your answer is the same, add a comment."
)
_memory: dict[str, Any] = {}  # by cell: what it last asked, or last answered and to which question
_unsolved: list[Problem] = []  # this kernel's latest question, until it is answered rightly


class Run(NamedTuple):
    """The cell that is running, as far as its editor says."""

    text: str = ""
    id: str = ""
    sent: datetime | None = None  # both times are by the browser's clock
    typed: datetime | None = None


class Asked(Problem):
    """A question on the screen. It is `repeatable` if a seed fixed its numbers."""

    def __init__(self, problem: Problem, repeatable: bool) -> None:
        super().__init__(**vars(problem))
        self._repeatable, self._asking = repeatable, _running()
        self._question = digest([self.id, self.prompt])
        saved = _saved_cells(self._asking.text)
        self._saved = {(cell.get("id"), _answer("".join(cell["source"]))) for cell in saved}
        last = _recall(cell := f"asks {digest(self._asking.text)}")
        self._was_showing = last == self._question if last else any(map(self._is_in, saved))
        _remember(cell, self._question)
        self._replaced, _unsolved[:] = list(_unsolved), [problem]
        self.ask()

    def check(self, answer: Any) -> None:
        """Say whether `answer` is right, unless it is left over from another question."""
        status, detail, *_ = self.grade(answer)
        if not self._is_for_this(answer, status == "correct") and status != "not attempted":
            return print(LEFT_OVER)
        if status == "correct":
            _unsolved.clear()
        self._announce(status, detail, [self._question, describe(answer)])

    def _is_for_this(self, answer: Any, is_right: bool) -> bool:
        """An answer is paired with a question when first run, and stays so until it changes."""
        run, value = _running(), digest(describe(answer))
        text = digest(run.text)
        cell = run.id or (text if run.text else value)
        last_text, last_value, question = _recall(cell) or ("", "", "")
        if run.typed and self._asking.sent and run.typed > self._asking.sent:
            question = self._question
        elif (text, value) != (last_text, last_value):
            was_there = bool(run.typed) or any(run.text == saved for _, saved in self._saved)
            solves = any(each.grade(answer).status == "correct" for each in self._replaced)
            is_older = (was_there and text != last_text) or (solves and not is_right)
            is_known = self._was_showing or (self._repeatable and (is_right or run == self._asking))
            question = self._question if is_known or not is_older else ""
        _remember(cell, [text, value, question])
        self._saved, self._replaced = {each for each in self._saved if each[0] != run.id}, []
        return question == self._question

    def _is_in(self, cell: dict[str, Any]) -> bool:
        shown = (each.get("data", {}).get("text/markdown", "") for each in cell.get("outputs", []))
        return any(self.prompt_text() in "".join(text) for text in shown)


def _answer(code: str) -> str:
    """Asking for a hint in the same cell does not make its answer a new one."""
    return "\n".join(line.strip() for line in code.split("\n") if not NO_ANSWER.search(line))


def _running() -> Run:
    from IPython import get_ipython  # here, so that judging an answer needs only NumPy

    if not (request := getattr(get_ipython(), "parent_header", None)):  # this is no kernel
        return Run()
    text, metadata = _answer(request["content"].get("code", "")), request["metadata"]
    then, time = metadata.get(TYPED, (None, ""))
    typed = datetime.fromisoformat(time) if then == text else None  # other editors leave it stale
    return Run(text, metadata.get("cellId", ""), request["header"].get("date"), typed)


def _saved_cells(asking: str) -> list[dict[str, Any]]:
    """The cells, as last saved, of each notebook here that has a cell with the text `asking`."""
    found = []
    for path in Path.cwd().glob("*.ipynb") if asking else []:
        with suppress(OSError, ValueError, KeyError, TypeError):
            cells = json.loads(path.read_bytes())["cells"]
            if asking in [_answer("".join(cell["source"])) for cell in cells]:
                found += cells
    return found


def _recall(cell: str) -> Any:
    if cell not in _memory and (folder := learners_folder()):
        with suppress(OSError, ValueError):
            return read_entries(folder / MEMORY).get(cell)
    return _memory.get(cell)


def _remember(cell: str, value: Any) -> None:
    _memory[cell] = value
    if folder := learners_folder():
        with suppress(OSError), editing(folder / MEMORY) as entries:
            entries[cell] = value
