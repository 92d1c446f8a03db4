"""Set up the course in .venv, then do one of these:

python run.py                  open your own copies of the lessons, in my-lessons/, in JupyterLab
python run.py -- --port 9000   the same, passing what follows -- to JupyterLab
python run.py --no-launch      only lay out the lessons, or bring them up to date
python run.py --progress       show how far you have come
python run.py --check          check your mylogit.py
python run.py --reset 03       start one lesson afresh, keeping a backup

python run.py test              check the package and every lesson
python run.py edition FILE.zip  make the students' copy, which holds no homework
python run.py site              build the website and the slides in site/
python run.py homework --help   release and grade problem sets
python run.py exam --help       make printable exam papers
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036 - this must run on the Pythons that it turns away
    sys.exit(
        f"This course needs Python 3.11 or newer, and this is {sys.version.split()[0]}. "
        "Get a newer one from https://www.python.org/downloads/ and run this command with it."
    )

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OURS = VENV / "made-by-run-py"
UNFINISHED = VENV / "install-unfinished"
LOG = VENV / "install.log"
UV = "uv>=0.13,<0.14"  # installs the same packages as pip, several times faster
# The students' edition has none of these folders, and a downloaded ZIP lacks the homework.
NEEDS = {"edition": "tools", "site": "tools", "exam": "tools", "homework": "notebooks/homework"}


def python(*arguments: str, cwd: Path = ROOT) -> int:
    """Run the environment's Python. Ctrl+C reaches it too, so wait for it to stop by itself."""
    path = os.pathsep.join([str(PYTHON.parent), os.environ.get("PATH", os.defpath)])
    activated = os.environ | {"PATH": path, "VIRTUAL_ENV": str(VENV)}  # so that !pip finds it
    process = subprocess.Popen([str(PYTHON), *arguments], cwd=cwd, env=activated)
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:
            continue


def quietly(*command: object) -> str:
    """Run one step of the install. Return nothing if it worked, and otherwise what it printed."""
    try:
        step = subprocess.run(
            list(map(str, command)), cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
    except OSError as error:
        return str(error)
    printed = step.stdout.decode(errors="replace").strip()
    return (printed or f"It stopped with code {step.returncode}.") if step.returncode else ""


def make_environment() -> None:
    """Keep a .venv that works. Replace a broken one only if this script made it."""
    if not quietly(PYTHON, "-m", "pip", "--version") or not quietly(PYTHON, "-m", "ensurepip"):
        return
    if OURS.exists():
        shutil.rmtree(VENV)
    elif VENV.is_file() or any(VENV.glob("*")):
        sys.exit(
            f"{VENV} holds no working Python, and may hold work of yours, so it is left alone. "
            "Rename or delete it, then run this command again."
        )
    VENV.mkdir(exist_ok=True)
    OURS.touch()
    problem = quietly(sys.executable, "-m", "venv", VENV)
    if problem:
        sys.exit(f"{problem}\n\nCould not make .venv. Mend the above, then run this command again.")


def install_packages(packages: list[str], repair: bool) -> None:
    """Try uv, then pip. `repair` installs everything again, in case a package is half written."""
    pip = [PYTHON, "-m", "pip", "install", "--disable-pip-version-check", "--no-input"]
    uv = [PYTHON, "-m", "uv", "pip", "install", "--python", PYTHON]
    if sys.dont_write_bytecode:  # Python would otherwise compile every library at every import
        uv.append("--compile-bytecode")
    if not (quietly(*pip, UV) or quietly(*uv, *["--reinstall"] * repair, *packages)):
        return
    print("  The quick installer did not work here. Using pip, which takes a few minutes.")
    problem = quietly(*pip, *["--ignore-installed"] * repair, *packages)
    if problem:
        LOG.write_text(problem, encoding="utf-8")
        ending = "\n".join(line[:400] for line in problem.splitlines()[-12:])
        sys.exit(
            f"{ending}\n\nThe install did not finish, for the reason above. {LOG} has all that pip "
            "said. Mend that, then run this command again."
        )


def install(name: str, *extra: str) -> None:
    """Install the requirements, unless these same ones were installed in this same folder."""
    wanted = [(ROOT / file).read_bytes() for file in ("requirements.txt", "pyproject.toml")]
    digest = hashlib.sha256(b"".join([*wanted, os.fsencode(ROOT)])).hexdigest()
    stamp = VENV / f"installed-{name}"
    interrupted = UNFINISHED.exists()
    if PYTHON.exists() and not interrupted and stamp.exists() and stamp.read_text() == digest:
        return
    print("Setting up .venv. This happens once, and needs the network.", flush=True)
    make_environment()
    UNFINISHED.touch()
    print("  Installing the packages ...", flush=True)
    install_packages(["-r", "requirements.txt", *extra], repair=interrupted)
    stamp.write_text(digest)
    UNFINISHED.unlink()
    print("  Done.", flush=True)


def main(arguments: list[str]) -> int:
    command, rest = "".join(arguments[:1]), arguments[1:]
    if command == "test":
        install("course")
        os.environ.pop("MPLBACKEND", None)  # another backend would show no figures
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the workers already fill the cores
        parallel = ["-n", "auto", "--maxprocesses", "4", "--dist", "loadgroup"]
        return python("-m", "pytest", "--nbval", *parallel, *rest, cwd=ROOT)
    if command in NEEDS and not (ROOT / NEEDS[command]).is_dir():
        sys.exit(
            f"`{command}` needs {NEEDS[command]}/, which this copy of the course leaves out. "
            "Instructors: get the whole course with `git clone`, and run the command there."
        )
    if command == "site":
        install("site", "-e", ".[site]")
        return python("-m", "tools.publish", *rest, cwd=ROOT)
    if command in ("homework", "exam"):
        install(command, "-e", f".[{command}]")
        return python("-P", "-m", f"tools.{command}", *rest, cwd=Path.cwd())
    if command == "edition":
        install("course")
        return python("-P", "-m", "tools.edition", *rest, cwd=Path.cwd())
    if not arguments or (command.startswith("--") and command != "--help"):
        install("course")
        return python("-m", "course_utils.launcher", "my-lessons", *arguments, cwd=ROOT)
    print(__doc__)
    return 0 if command in ("-h", "--help") else 2


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run the same command to carry on.")
    except OSError as error:
        sys.exit(f"{error}\nMend that, or move the course to a folder that you can write to.")
