"""The tasks that make up a course's library."""

from functools import cache

from ...course import Course, notebook_key
from ..catalogue import listed
from .task import Task


@cache
def all_tasks(course: Course) -> dict[str, Task]:
    """Every task by name, in the order of the course."""
    return {each.name: each for key in course.labs for each in listed(course, key, "TASKS")}


def lab_tasks(course: Course, key: str) -> list[str]:
    """The names of one lab's tasks. Any other notebook has none."""
    is_lab = notebook_key(key) in course.labs
    return [each.name for each in listed(course, key, "TASKS")] if is_lab else []


def named_task(course: Course, name: str) -> Task:
    known = all_tasks(course)
    if not isinstance(name, str) or name not in known:
        raise ValueError(f"Give a task's name in quotes. The tasks are {', '.join(known)}.")
    return known[name]
