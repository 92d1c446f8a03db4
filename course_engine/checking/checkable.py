"""What exercises and lab tasks share: verdicts, rising hints and a solution."""

from abc import ABC, abstractmethod

from ..record import record

MARKS = {"correct": "✔ ", "passed": "✔ ", "not yet": "✘ "}


class Checkable(ABC):
    """Its hints and solution are Markdown, with mathematics between dollars."""

    id: str
    _hints_shown = 0

    def hint(self, number: int | None = None) -> None:
        """Show a hint. Each call gives a stronger one, unless you ask for one by its number."""
        hints = self.hint_texts()
        last = len(hints)
        if number is None:
            number = min(self._hints_shown + 1, last)
        if number not in range(1, last + 1):
            known = f"hints 1 to {last}" if last > 1 else "one hint"
            raise ValueError(f"{self._title()} has {known}; got {number!r}.")
        self._hints_shown = number = int(number)
        if last == 1:
            return show_markdown(f"**Hint for {self._mention()}.** {hints[0]}")
        more = "hint()` gives a stronger one" if number < last else "solution()` shows the answer"
        title = f"**Hint {number} of {last} for {self._mention()}.**"
        show_markdown(f"{title} {hints[number - 1]}\n\n`{self._call()}.{more}.")

    def solution(self) -> None:
        """Show one right answer, and why it is right."""
        show_markdown(f"**Solution to {self._mention()}.**\n\n{self.solution_text()}")

    @abstractmethod
    def hint_texts(self) -> list[str]:
        """The hints, gentlest first."""

    @abstractmethod
    def solution_text(self) -> str:
        """One right answer, and its explanation."""

    @abstractmethod
    def _title(self) -> str:
        """What a verdict calls it."""

    @abstractmethod
    def _call(self) -> str:
        """The code that fetches it."""

    def _mention(self) -> str:
        return self._title().lower()

    def _announce(self, status: str, detail: str, attempt: object) -> None:
        """Record a verdict, and print it with what to do next."""
        unrecorded = record(self.id, status, attempt)
        call = self._call()
        advice = {
            "correct": f"Compare your reasoning with {call}.solution().",
            "passed": f"Compare yours with {call}.solution().",
            "not yet": f"For help, run {call}.hint() or {call}.solution().",
            "not attempted": f"For a nudge, run {call}.hint().",
        }
        parts = [f"{MARKS.get(status, '')}{self._title()}: {status}.", detail, advice.get(status)]
        print(("\n" if detail else " ").join(filter(None, parts)))
        if unrecorded:
            print(unrecorded)


class _Markdown(str):
    """Text that Jupyter renders and a terminal prints."""

    def _repr_markdown_(self) -> str:
        return str(self)


def show_markdown(text: str) -> None:
    from IPython.display import display  # here, so that judging an answer needs only NumPy

    display(_Markdown(text))
