"""Test a student's code from another process, so that it can neither see nor alter the tests."""
