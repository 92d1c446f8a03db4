"""Measure each lesson's run time and memory in a fresh kernel."""

import time
from pathlib import Path

from nbformat.v4 import new_code_cell

from .. import lessons
from ..refresh import execute

# The kernel's peak resident memory in kB. Linux only.
PEAK = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"


def run_whole(path: Path) -> tuple[float, float]:
    """Seconds, with the kernel's start and stop, and peak megabytes."""
    notebook = lessons.read(path)
    notebook.cells.append(new_code_cell(PEAK))
    start = time.perf_counter()
    execute(notebook)
    return time.perf_counter() - start, int(lessons.output_text(notebook.cells[-1])) * 1024 / 1e6


def main() -> None:
    print("| lesson | seconds | peak MB |\n| --- | --- | --- |")
    for path in lessons.named_on_command_line(__doc__):
        elapsed, megabytes = run_whole(path)
        print(f"| {lessons.key(path)} | {elapsed:.1f} | {megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
