import ast
import re

import pytest


@pytest.fixture(scope="session")
def answers():
    """answers(error) gives each line that a question offers, as a dict of one argument."""

    def lines(error):
        found = re.findall(r"^(\w+)=(.*)  # ", str(error), re.MULTILINE)
        return [{name: ast.literal_eval(value)} for name, value in found]

    return lines
