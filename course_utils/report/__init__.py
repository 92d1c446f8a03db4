"""A checked analysis of a learner's own table (lesson 16)."""

from .failure import NoReport, watch_settings
from .report import Report

__all__ = ["NoReport", "Report", "watch_settings"]
