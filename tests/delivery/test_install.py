"""Install into an empty environment outside the checkout, lay out the lessons, and run them."""

import os
import subprocess
import sys
import venv

import pytest

from tools.lessons import LESSONS, ROOT


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_lessons_run(source, tmp_path):
    def call(*command):
        subprocess.run(command, cwd=tmp_path, check=True)

    requirement = f"git+{ROOT.as_uri()}"  # the last commit
    if source == "wheel":
        call(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT)
        (requirement,) = tmp_path.glob("*.whl")
    venv.create(tmp_path / "env", with_pip=True)
    scripts = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    call(scripts / "python", "-m", "pip", "install", "--quiet", requirement)

    call(scripts / "logistic-course", "work", "--no-launch")
    copies = sorted((tmp_path / "work").glob("*.ipynb"))
    assert [path.name for path in copies] == [path.name for path in LESSONS]
    assert (tmp_path / "work" / "mylogit.py").is_file()
    for file in ("course_utils/first_release.json", "course_utils/__init__.pyi", "resume.js"):
        assert list((tmp_path / "env").rglob(file))
    call(scripts / "logistic-course", "work", "--progress")
    assert not list((tmp_path / "env").rglob("hw1.ipynb"))
    # The last commit installs the same files as the wheel, so a sample of it is enough.
    call(scripts / "jupyter-execute", *(copies if source == "wheel" else copies[::8]))
