"""Questions about a table, each with the options that answer it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

Options = dict[str, Any]


class Doubt(ValueError):
    """What could mean two things. `answers` maps each meaning to the option that says so.

    A stage that looks at one column returns its doubt, so that all of them can be asked at once.
    `widespread` says that it concerns most of the column's cells.
    """

    def __init__(
        self, about: str, answers: dict[str, Options] | None = None, widespread: bool = False
    ) -> None:
        super().__init__(about)
        self.answers, self.widespread = answers or {}, widespread


def as_list(values: Any) -> list[Any]:
    """An option that takes several values also takes one."""
    if isinstance(values, Iterable) and not isinstance(values, str | Mapping):
        return list(values)
    return [] if values is None else [values]


def combined(old: Any, new: Any) -> Any:
    """An option's new value, with all that the old one said."""
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: combined(old.get(key), value) for key, value in new.items()}
    if isinstance(new, list | dict) and (kept := as_list(old)):
        return kept + [each for each in as_list(new) if each not in kept]
    return new


def questions(problems: Sequence[ValueError], name: str, given: Options) -> ValueError:
    """One error for all these problems. Each answer is a line that keeps what was `given`."""

    def lines(answers: dict[str, Options]) -> list[str]:
        return [
            f"{key}={combined(given.get(key), value)!r}  # {meaning}"
            for meaning, options in answers.items()
            for key, value in options.items()
        ]

    parts, firsts = [], []
    for problem in problems:
        answers = problem.answers if isinstance(problem, Doubt) else {}
        parts.append("\n".join([str(problem), *lines(answers)]))
        firsts += list(answers.values())[:1]
    for key in dict.fromkeys(key for options in firsts for key in options if key in given):
        if len(shared := [options[key] for options in firsts if key in options]) > 1:
            together = None
            for value in shared:
                together = combined(together, value)
            line = lines({"the first answer to each": {key: together}})
            parts.append("\n".join([f"Answers that use {key} go in one line, as in", *line]))
    if len(problems) > 1:
        parts.insert(0, f"{len(problems)} things to settle in {name}.")
    return ValueError("\n\n".join(parts))
