"""Release, collect and grade the problem sets. docs/homework.md is the guide."""

import argparse
import re
import sys
import warnings
import zipfile
from pathlib import Path
from typing import Any

from ..arguments import natural, positive
from .collect import collect
from .course import Course
from .export import export
from .grade import allow, grade
from .kernel import Limits
from .mark import mark
from .release import release


def pattern(text: str) -> str:
    try:
        if re.compile(text).groups:
            return text
    except re.error as error:
        raise argparse.ArgumentTypeError(f"it is not a regular expression: {error}") from None
    raise argparse.ArgumentTypeError("put brackets round the student's part, as in '^(.+?)_'")


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="python run.py homework", description=__doc__)
    commands = top.add_subparsers(dest="command", required=True)

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        one = commands.add_parser(name, help=purpose, description=purpose)
        one.add_argument("CLASS", type=lambda text: Path(text).expanduser(), help="its folder")
        return one

    one = command("release", "Make the class's folder, with the students' notebooks in release/.")
    one.add_argument("--seed", type=natural, help="sets the data and the answers; default: random")
    one = command("collect", "Sort a learning platform's zip into submitted/.")
    one.add_argument("SET", help="such as hw1, or labs for mylogit.py")
    one.add_argument("ZIP", type=Path)
    one.add_argument("--pattern", type=pattern, help="a regular expression for the student's id")
    pairs: dict[str, Any] = {"nargs": 2, "action": "append", "default": []}
    one.add_argument("--same", **pairs, metavar=("ID", "STUDENT"), help="whose work an id's is")
    one = command("export", "Write the scores for Canvas, Moodle and Blackboard to import.")
    one.add_argument("--roster", type=Path, help="the platform's own download of its gradebook")
    one.add_argument("--same", **pairs, metavar=("STUDENT", "ID"), help="their id in the roster")
    one = command("grade", "Run the students' code in a sandbox. Write grades and feedback.")
    one.add_argument("SET", nargs="*", help="default: every set")
    one.add_argument("--seconds", type=positive, default=Limits.seconds, help="for one cell")
    one.add_argument("--megabytes", type=positive, default=Limits.megabytes, help="for one cell")
    held: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
    one.add_argument("--allow", **held, metavar="STUDENT/SET", help="grade what is held for review")
    one.add_argument("--no-sandbox", action="store_true", help="run their code with your rights")
    one = command("mark", "Mark the written answers, in a browser.")
    one.add_argument("--port", type=natural, default=0, help="default: any that is free")
    one.add_argument("--no-browser", action="store_true", help="only print the address")
    return top


def main(arguments: list[str]) -> int:
    options = parser().parse_args(arguments)
    warnings.filterwarnings("ignore", module="nbgrader")  # about its own use of its database
    if options.command == "release":
        return min(1, release(options.CLASS, options.seed))
    course = Course.open(options.CLASS)
    if options.command == "collect":
        same = dict(options.same)
        return min(1, collect(course, options.SET, options.ZIP, options.pattern, same))
    if options.command == "export":
        return min(1, export(course, options.roster, dict(options.same)))
    if options.command == "grade":
        allow(course, options.allow)
        limits = Limits(options.seconds, options.megabytes)
        return min(1, grade(course, options.SET, limits, not options.no_sandbox))
    mark(course, options.port, not options.no_browser)
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except zipfile.BadZipFile as error:
        sys.exit(f"That zip file is damaged, or is not one ({error}). Download it again.")
    except OSError as error:
        sys.exit(f"{error}. Check the path, and close the file if it is open. Then try again.")
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run the same command to carry on.")
