"""Keep a notebook from showing or saving an old report after its settings have changed."""

import re
import sys
from collections.abc import Callable
from typing import Any

SETTINGS = (
    "path|read_options|target|positive|columns|l2|threshold|steps|reference|counts|groups|prepare"
)
NUMBERS = (
    "effects",
    "quality",
    "predictions",
    "table",
    "predict",
)  # no message can stand in for these


class NoReport:
    """Stands in for a report that failed, so that no later cell shows or saves an older one.

    An exception would stop Run All at one cell, perhaps out of sight. So each method repeats the
    cause, wherever the reader is looking, and `confirm` raises it in the last cell.
    """

    def __init__(self, error: BaseException) -> None:
        self.error = error
        self.cause = str(error) if type(error) is ValueError else f"{type(error).__name__}: {error}"

    def confirm(self) -> None:
        origin = None if type(self.error) is ValueError else self.error
        raise ValueError(f"There is no report, and nothing was saved. {self.cause}") from origin

    def __getattr__(self, name: str) -> Callable[..., None]:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in NUMBERS:
            self.confirm()
        return lambda *_, **__: print(self, file=sys.stderr)

    def __repr__(self) -> str:
        return f"No report. {self.cause}"


def watch_settings() -> None:
    """In a notebook, withdraw `report` whenever a cell that sets one of its settings is run."""
    from IPython import get_ipython

    if shell := get_ipython():
        shell.events.register("post_run_cell", _after_a_cell)


def _after_a_cell(result: Any) -> None:
    """A failed cell leaves its settings with their old values, so those are withdrawn too."""
    from IPython import get_ipython

    source, variables = result.info.raw_cell, get_ipython().user_ns
    names = re.findall(rf"^(?:def )?({SETTINGS})\s*[=(]", source, re.MULTILINE)
    if not names:
        return
    if error := result.error_before_exec or result.error_in_exec:
        cause = f"{type(error).__name__}: {error}"
        advice = "Mend it, and run all the cells again."
        if "path" in names:
            advice += ' A path goes in quotes, with forward slashes: "C:/Users/me/churn.csv".'
        failed = NoReport(ValueError(f"The cell that sets {names[0]} failed ({cause}). {advice}"))
        variables.update(dict.fromkeys([*names, "report"], failed))
    elif not re.search(r"^report\s*=", source, re.MULTILINE):
        changed = ValueError("The settings have been run since it was made. Run all the cells.")
        variables["report"] = NoReport(changed)
