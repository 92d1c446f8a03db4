"""This course, as `course_engine` sees it."""

from pathlib import Path

from course_engine.course import Course

from .locations import NOTEBOOKS

COURSE = Course(
    address=f"{__name__}:COURSE",
    command="logistic-course",
    notebooks=NOTEBOOKS,
    answers="course_utils.exercises",
    parts={
        "00": "Before you begin",
        "01": "Part I: From the sigmoid to the Titanic",
        "10": "Part II: Using it well",
        "15": "Part III: On your own",
        "17": "Part IV: Modelling in earnest",
    },
    labs=("03b", "05b", "07b", "09b", "11b"),
    library="mylogit.py",
    worked="course_utils.exercises.mylogit_worked",
    compiled=tuple(f"scipy.special.{name}" for name in ("expit", "log_expit", "xlogy", "xlog1py")),
    first_release=Path(__file__).with_name("first_release.json"),
)
