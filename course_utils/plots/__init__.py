"""Plotting boilerplate for the lessons. Importing this package applies the course's theme."""

from .canvas import axes, literal, note, panels, show, slider
from .figures import calibration, contours, ellipse, intervals, outcomes, path, points, regions
from .playgrounds import playground
from .theme import BLACK, BLUE, GREEN, GREY, ORANGE, PURPLE, RED, SKY, use_theme

use_theme()

__all__ = [
    "BLACK",
    "BLUE",
    "GREEN",
    "GREY",
    "ORANGE",
    "PURPLE",
    "RED",
    "SKY",
    "axes",
    "calibration",
    "contours",
    "ellipse",
    "intervals",
    "literal",
    "note",
    "outcomes",
    "panels",
    "path",
    "playground",
    "points",
    "regions",
    "show",
    "slider",
    "use_theme",
]
