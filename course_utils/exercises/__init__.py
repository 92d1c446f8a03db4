"""Exercises that check themselves. Their answers and hints are in notebooks/answers/."""

from ..locations import ANSWERS
from .catalogue import exercise, lesson_exercises, lesson_practice
from .drills import practice

__path__.append(str(ANSWERS))  # so answers/lesson07.py is course_utils.exercises.lesson07

__all__ = ["exercise", "lesson_exercises", "lesson_practice", "practice"]
