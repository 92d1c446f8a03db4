"""Kinds of number and folder that the commands take."""

import argparse
from pathlib import Path

from .lessons import ROOT


def natural(text: str) -> int:
    if int(text) < 0:
        raise argparse.ArgumentTypeError("it must be 0 or more")
    return int(text)


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("it must be 1 or more")
    return int(text)


def keep_out_of_git(folder: Path) -> None:
    """Make a class's or an exam's folder. If it is inside the course, have git ignore it all."""
    folder.mkdir(parents=True, exist_ok=True)
    if ROOT not in folder.resolve().parents:
        return  # elsewhere it may be a repository of the instructor's own
    ignore = folder / ".gitignore"
    rules = ignore.read_bytes().splitlines() if ignore.exists() else []
    if rules[-1:] != [b"*"]:  # the last rule that matches a file decides
        ignore.write_bytes(b"\n".join([*rules, b"*\n"]))
