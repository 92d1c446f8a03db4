"""A process that runs cells: either a student's, or the examiner's, which test them."""

import ast
import builtins
import io
import os
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout, suppress
from numbers import Real
from types import ModuleType
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from .. import patience
from .link import Link, Message, plain_kind
from .names import altered, assigned, parse, used

MOST_SHOWN = 20  # pictures and other displays of one cell


class Shell(InteractiveShell):
    """IPython, for magics and plots, with no window and no terminal."""

    def enable_gui(self, gui: Any = None) -> None:
        """There is none."""

    def showtraceback(self, *details: Any, **named: Any) -> None:
        """An error is reported with its cell's result."""

    def ask_exit(self) -> None:
        raise SystemExit


def run(shell: Shell, code: str) -> Message:
    """What a cell printed and showed, its value if that is a number, and its error."""
    printed: io.StringIO = patience.FirstLines()
    with capture_output() as captured, redirect_stdout(printed), redirect_stderr(printed):
        result = shell.run_cell(code)
    shown = [each.data for each in captured.outputs[:MOST_SHOWN]]
    texts = [each.get("text/markdown") or each.get("text/plain", "") for each in shown]
    is_number = isinstance(result.result, Real) and not isinstance(result.result, bool)
    report = {
        "printed": "\n".join(
            text[: patience.MOST_PRINTED] for text in [printed.getvalue(), *texts]
        ),
        "pictures": [each["image/png"] for each in shown if isinstance(each.get("image/png"), str)],
        "number": result.result * 1.0 if is_number and abs(result.result) < 1e9 else None,
    }
    if (error := result.error_before_exec or result.error_in_exec) is not None:
        frames = traceback.walk_tb(error.__traceback__)
        lines = (line for frame, line in frames if frame.f_globals is shell.user_ns)
        report["error"] = {
            "kind": plain_kind(error),
            "name": type(error).__name__,
            "text": str(error)[:1000],
            "line": next(lines, getattr(error, "lineno", None)),
            "share": getattr(error, "share", 0),
        }
    return report


class Examiner:
    """Keeps the instructor's variables, and fetches from the student those that are asked for."""

    def __init__(self, link: Link) -> None:
        self.link = link
        self.answers: set[str] = set()  # what the model solutions set
        self.wanted: set[str] = set()

    def leave_to_student(self, solution: str) -> str:
        """Forget what a model solution would set. Returns its imports, which tests may rely on."""
        tree = parse(solution) or ast.Module([], [])
        for name in assigned(tree) | altered(tree):
            if not isinstance(self.link.names.get(name), ModuleType):
                self.answers.add(name)
                self.link.names.pop(name, None)
        return ast.unparse(ast.Module([n for n in tree.body if isinstance(n, ast.Import)], []))

    def fetch_for(self, code: str) -> None:
        names, tree = self.link.names, parse(code) or ast.Module([], [])
        for name, value in self.link.fetched.items():
            if name in names and names[name] is value:  # the student may have changed it since
                del names[name]
        self.link.fetched = {}
        local = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
        known = local | assigned(tree) | vars(builtins).keys()
        self.wanted |= used(tree) - (known - self.answers)
        for name in sorted(self.wanted - names.keys()):
            with suppress(Exception, patience.Endless):  # the test will miss it, if it matters
                names[name] = self.link.fetched[name] = self.link.ask("fetch", name)


def main() -> None:
    # The messages get the pipes to themselves: a cell's own input and output lead nowhere.
    pipes = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    shell = Shell.instance(config=Config(HistoryManager={"enabled": False}))
    for descriptor in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    link = Link(pipes, shell.user_ns, guarded=sys.argv.pop() == "examiner")
    examiner = Examiner(link)
    if link.guarded:
        patience.delegate = link.limited
    while True:
        order = link.receive()
        code = examiner.leave_to_student(order["solution"]) if "solution" in order else order["run"]
        if link.guarded:
            examiner.fetch_for(code)
        link.send(done=run(shell, code))


if __name__ == "__main__":
    main()
