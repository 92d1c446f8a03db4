import ast
import re

import pytest

from course_utils.report import held_out


@pytest.fixture
def quickly_in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(held_out, "MANY_CELLS", 0)  # one shuffle


@pytest.fixture(scope="session")
def answers():
    """answers(error) gives each line that a question offers, as a dict of one argument."""

    def lines(error):
        found = re.findall(r"^(\w+)=(.*)  # ", str(error), re.MULTILINE)
        return [{name: ast.literal_eval(value)} for name, value in found]

    return lines
