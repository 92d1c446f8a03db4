"""This course's labs, in which a learner writes mylogit.py."""

import sys
from types import MethodType

from course_engine.checking.labs import checks, library, loading
from course_engine.checking.labs.saving.command import save_running_cell

from ..course import COURSE

task = MethodType(checks.task, COURSE)
lab_tasks = MethodType(library.lab_tasks, COURSE)
my_code = MethodType(loading.my_code, COURSE)


def save_cell() -> None:
    """Save this cell's task in mylogit.py, with the helpers, constants and imports that it uses.

    A cell's task is the one that it checks, or else the one that it defines. A cell that has no
    task saves its helpers. If saving would change another task, or undo an edit made in the file,
    nothing is saved and you are told what to change. A stub is never saved, and whatever is
    replaced is kept in mylogit_history.txt.

    Examples
    --------
    End a task's cell with it. This cell, of one line, borrows `sigmoid`:

    >>> from scipy.special import expit as sigmoid; save_cell()
    Saved in mylogit.py: sigmoid.
    """
    save_running_cell(COURSE, sys._getframe(1))
