"""Call a learner's function, and note all that it does."""

import copy
import io
import warnings
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .compare import same
from .patience import within_limit

Function = Callable[..., Any]


@dataclass
class Outcome:
    value: Any = None
    error: BaseException | None = None  # `Endless`, if the call had to be stopped
    changed: str = ""  # the name of an argument that it changed
    printed: str = ""
    warned: list[warnings.WarningMessage] = field(default_factory=list)

    @property
    def result(self) -> Any:
        """The value or, failing that, the error."""
        return self.error or self.value


def call(function: Function, arguments: Mapping[str, Any], seconds: float | None = None) -> Outcome:
    """Pass copies of `arguments`, by position. Only the learner's Ctrl+C escapes."""
    outcome, copies = Outcome(), copy.deepcopy(dict(arguments))
    with (
        redirect_stdout(io.StringIO()) as printed,
        warnings.catch_warnings(record=True, action="default") as caught,
        np.errstate(all="warn", under="ignore"),
    ):
        try:
            outcome.value = within_limit(lambda: function(*copies.values()), seconds)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            outcome.error = error
    outcome.printed, outcome.warned = printed.getvalue(), caught
    data = {name: given for name, given in arguments.items() if not callable(given)}
    outcome.changed = next((name for name in data if not same(copies[name], data[name], 0)), "")
    return outcome
