"""The `logistic-course` command."""

from types import MethodType

from course_engine.study import launcher

from .course import COURSE

main = MethodType(launcher.main, COURSE)

if __name__ == "__main__":
    main()
