"""What the checks say of slips that were written without sight of them, in tests/slips."""

import linecache
import tempfile
import time
import tomllib
from collections import Counter
from pathlib import Path
from statistics import median
from typing import Any

from course_engine.checking.labs.supervisor import grade
from course_utils import exercise
from course_utils.course import COURSE

from ..lessons import ROOT

SLIPS = ROOT / "tests" / "slips"
PRELUDE = """import math, numpy as np, pandas as pd
from course_utils import gradient, hessian, log_loss, logit, sigmoid
"""


def read() -> list[dict[str, str]]:
    """The slips, each with the learner's whole `code`."""
    listed = tomllib.loads((SLIPS / "slips.toml").read_text(encoding="utf-8"))
    for slip in listed["lab"]:
        slip["right"] = (SLIPS / f"{slip['file']}.py").read_text(encoding="utf-8")
    slips = listed["lab"] + listed["lesson"]
    return [slip | {"code": slip["right"].replace(slip["old"], slip["new"])} for slip in slips]


def verdict(slip: dict[str, str]) -> tuple[str, str, str]:
    """The status, the whole message, and the part of it that names a cause."""
    if "task" in slip:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, COURSE.library).write_text(slip["code"], encoding="utf-8")
            found = grade(COURSE, Path(folder), [slip["task"]])[slip["task"]]
        return found.status, found.detail, found.cause
    asked, cell = exercise(slip["exercise"]), f"<cell {hash(slip['code'])}>"
    linecache.cache[cell] = (0, None, slip["code"].splitlines(keepends=True), cell)
    notebook: dict[str, Any] = {"__name__": "__main__"}
    exec(PRELUDE, notebook)
    exec(compile(slip["code"], cell, "exec"), notebook)
    answer = list(notebook.values())[-1]
    status, detail = asked.grade(answer)
    return status, detail, asked.cause(answer) if status == "not yet" else ""


def outcome(slip: dict[str, str], status: str, detail: str, cause: str) -> str:
    """`told` holds the words of a verdict that has been read, and found to give the true cause."""
    if status in ("passed", "correct"):
        return "accepted"
    if "told" in slip and slip["told"] in detail and (not cause or slip["told"] in cause):
        return "true cause"
    return "another cause" if cause else "no cause"


def main() -> None:
    counts, seconds = Counter[str](), []
    for slip in read():
        start = time.perf_counter()
        found = verdict(slip)
        seconds.append(time.perf_counter() - start)
        counts[result := outcome(slip, *found)] += 1
        if result != "true cause":
            print(f"{result.upper()}: {slip['cause']}\n{found[1]}\n")
    print(dict(counts), f"median {median(seconds):.1f} s, longest {max(seconds):.1f} s")


if __name__ == "__main__":
    main()
