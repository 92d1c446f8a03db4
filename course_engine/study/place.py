"""Where the learner stopped: the notebook that they last ran or saved, and the cell in it."""

from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ..course import Course
from ..folder import STATE, editing, read_entries
from .editions import first_release, is_edition
from .merge import NOTE
from .notebooks import Cell, Notebook, fingerprint, has_had_a_kernel, parse, source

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


def mark_notebook(folder: Path, name: str) -> None:
    """Note that the learner is in this notebook, at the cell that they last ran there."""
    with suppress(OSError, ValueError):
        mark_place(folder, Place(name, read_entries(folder / PLACE).get(name, "")))


def move_places(folder: Path, old: str, new: str) -> None:
    """Follow a notebook, or a folder of them, to its new name."""
    with suppress(OSError), editing(folder / PLACE, patience=1) as cells:
        for name in list(cells):  # all are put back, to keep their order
            path = PurePosixPath(name)
            moved = new / path.relative_to(old) if path.is_relative_to(old) else path
            cells[str(moved)] = cells.pop(name)


def last_place(course: Course, folder: Path) -> Place | None:
    """None until the learner has worked in some notebook."""
    try:
        marked, when = read_entries(folder / PLACE), (folder / PLACE).stat().st_mtime
    except (OSError, ValueError):
        marked, when = {}, 0
    saved = {path.name: path.stat().st_mtime for path in folder.glob("*.ipynb") if path.is_file()}
    known = {*marked, *(path.name for path in course.lessons())}
    strangers = {name: _ids(folder / name) for name in saved if name not in known}
    for name in list(marked)[-1:]:  # it may have been renamed while Jupyter was not looking
        heirs = [each for each, ids in strangers.items() if marked[name] in ids]
        if heirs and not (folder / name).exists():
            marked[min(heirs, key=len)] = marked[name]
    saved_since = sorted((name for name in saved if saved[name] > when), key=saved.__getitem__)
    for name in reversed([*marked, *saved_since]):
        if name in strangers and name not in marked:
            others = (_ids(folder / other) for other in saved if other in known or other in marked)
            if any(2 * len(ids & strangers[name]) > len(ids) for ids in others):
                continue  # a copy, such as a sync service makes, in which they have run nothing
        with suppress(OSError, ValueError):
            notebook = parse((folder / name).read_bytes())
            edited = [str(c.get("id", "")) for c in edited_cells(course, folder / name, notebook)]
            if name in marked or edited or has_had_a_kernel(notebook):
                ids = [cell.get("id") for cell in notebook["cells"]]
                cell = marked[name] if marked.get(name, "") in ids else "".join(edited[-1:])
                return Place(name, cell)
    return None


def _ids(path: Path) -> set[str]:
    with suppress(OSError, ValueError):
        return {str(c.get("id") or source(c)) for c in parse(path.read_bytes())["cells"]}
    return set()


def edited_cells(course: Course, path: Path, notebook: Notebook) -> list[Cell]:
    """The cells whose text is in none of the lesson's editions."""
    editions = [first_release(course).get(path.name, {})]
    with suppress(OSError, ValueError):
        editions += read_entries(path.parent / STATE / "given" / f"{path.stem}.json").values()
    known = {words.split()[0] for each in editions if is_edition(each) for words in each.values()}
    for installed in course.lessons():
        if installed.name == path.name:
            known |= {fingerprint(cell).text for cell in parse(installed.read_bytes())["cells"]}
    edited = [cell for cell in notebook["cells"] if fingerprint(cell).text not in known]
    return [cell for cell in edited if source(cell) and NOTE not in cell["metadata"]]
