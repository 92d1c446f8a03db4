"""Where the learner stopped: the notebook that they last ran or saved, and the cell in it."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..course import Course
from ..folder import STATE, editing, read_entries
from .editions import first_release, is_edition
from .merge import NOTE
from .notebooks import Cell, fingerprint, has_had_a_kernel, parse, source

PLACE = Path(STATE, "place.json")


class Place(NamedTuple):
    notebook: str  # its path within the folder
    cell: str = ""  # its id


def mark_place(folder: Path, place: Place) -> None:
    """Note that the learner is here. The file's date says when."""
    with suppress(OSError):
        with editing(folder / PLACE, patience=1) as cells:
            cells.pop(place.notebook, None)  # the latest comes last
            cells[place.notebook] = place.cell
        (folder / PLACE).touch()


def last_place(course: Course, folder: Path) -> Place | None:
    """None until the learner has worked in some notebook."""
    try:
        marked, when = read_entries(folder / PLACE), (folder / PLACE).stat().st_mtime
    except (OSError, ValueError):
        marked, when = {}, 0
    saved = {path: path.stat().st_mtime for path in folder.glob("*.ipynb") if path.is_file()}
    saved_since = sorted((path for path in saved if saved[path] > when), key=saved.__getitem__)
    for name in reversed([*marked, *(path.name for path in saved_since)]):
        with suppress(OSError, ValueError):
            notebook = parse((folder / name).read_bytes())
            edited = _edited_cells(course, folder / name, notebook["cells"])
            if name in marked or edited or has_had_a_kernel(notebook):
                ids = [cell.get("id") for cell in notebook["cells"]]
                cell = marked[name] if marked.get(name, "") in ids else "".join(edited[-1:])
                return Place(name, cell)
    return None


def _edited_cells(course: Course, path: Path, cells: list[Cell]) -> list[str]:
    """The ids of a lesson's cells whose text is in none of its editions."""
    editions = [first_release(course).get(path.name, {})]
    with suppress(OSError, ValueError):
        editions += read_entries(path.parent / STATE / "given" / f"{path.stem}.json").values()
    known = {words.split()[0] for each in editions if is_edition(each) for words in each.values()}
    for installed in course.lessons():
        if installed.name == path.name:
            known |= {fingerprint(cell).text for cell in parse(installed.read_bytes())["cells"]}
    edited = [cell for cell in cells if source(cell) and fingerprint(cell).text not in known]
    return [str(cell.get("id", "")) for cell in edited if NOTE not in cell["metadata"]]
