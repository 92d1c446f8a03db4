"""This course's labs, in which a learner writes mylogit.py."""

from types import MethodType

from course_engine.checking.labs import checks, library, loading, saving

from ..course import COURSE

task = MethodType(checks.task, COURSE)
lab_tasks = MethodType(library.lab_tasks, COURSE)
my_code = MethodType(loading.my_code, COURSE)
save_cell = MethodType(saving.save_cell, COURSE)
