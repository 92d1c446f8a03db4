"""A checked analysis of a learner's own table (lesson 16)."""

from .report import NoReport, Report

__all__ = ["NoReport", "Report"]
