"""Run the notebooks in a scratch folder, and keep each notebook's tests on one worker."""

import re
import tempfile
from typing import Any

import nbval.plugin
import pytest

# As in tests/values/test_lesson03.py, tests/derivations/test_03.py and [lesson03].
NOTEBOOK_KEY = re.compile(r"(?:test_|lesson)(\d\d[a-z]?)(?=[_.\]])")


def pytest_configure(config: pytest.Config) -> None:
    scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    config.add_cleanup(scratch.cleanup)
    start_kernel = nbval.plugin.RunningKernel

    def start_in_scratch(name: str, **options: Any) -> Any:
        options["cwd"] = tempfile.mkdtemp(dir=scratch.name)
        try:
            return start_kernel(name, **options)
        except RuntimeError:  # no cell has run: the other worker can take a port chosen for it
            return start_kernel(name, **options)

    nbval.plugin.RunningKernel = start_in_scratch


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """With `--dist loadgroup`, a notebook's cells share a kernel, and its tests share a replay."""
    for item in items:
        key = NOTEBOOK_KEY.search(item.nodeid)
        file = item.nodeid.partition("::")[0]
        item.add_marker(pytest.mark.xdist_group(key[1] if key and file.endswith(".py") else file))
