"""Tell which set a notebook is by its cells, so that one set's work never displaces another's."""

import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile

from nbformat import NotebookNode

from .assemble import Sheet, Ungradable, read_cells
from .course import LABS, Course
from .uploads import MOST_BYTES, Upload


class Belonging:
    """Judges what is handed in for the set `name`."""

    def __init__(self, course: Course, name: str) -> None:
        self.name = name
        self.sheets: list[tuple[str, Sheet]] = []
        for each in course.sets():
            for source in course.notebooks(each):
                released = course.root / "release" / each / source.name
                with suppress(Ungradable):  # a damaged source must not stop other sets
                    cells = read_cells(released if released.exists() else source)
                    notebook = NotebookNode(cells=cells)
                    self.sheets.append((each, Sheet(notebook, notebook)))

    def set_of(self, path: Path) -> str | None:
        """None if it is damaged, or shares only a few cells with any. A tie goes to this set."""
        try:
            cells = read_cells(path)
        except Ungradable:
            return None
        fits = [
            (likeness, name == self.name, name)
            for name, sheet in self.sheets
            if 2 * (likeness := sheet.likeness(cells)) > min(len(cells), len(sheet.released.cells))
            or (likeness and name == self.name)
        ]
        return max(fits)[-1] if fits else None

    def leave_out_others(self, bundle: ZipFile, handed_in: dict[str, list[Upload]]) -> list[str]:
        """Take other sets' work out of `handed_in`, and name it. Stop if that is most of it."""
        owners, libraries = {}, 0
        with tempfile.TemporaryDirectory() as scratch:
            for uploads in handed_in.values():
                notebooks = [upload for upload in uploads if upload.kind == ".ipynb"]
                libraries += not notebooks and any(upload.kind == ".py" for upload in uploads)
                for upload in (each for each in notebooks if each.entry.file_size <= MOST_BYTES):
                    (copy := Path(scratch, "notebook")).write_bytes(bundle.read(upload.entry))
                    owners[upload] = self.set_of(copy)
        tally = Counter(filter(None, owners.values()))
        if libraries > 1 or self.name == LABS:  # one student may send a forgotten attachment
            tally[LABS] = libraries
        if (commonest := max([self.name, *tally], key=tally.__getitem__)) != self.name:
            raise SystemExit(
                f"Nothing was changed: the work in this zip is mostly or wholly {commonest}'s. "
                f"Collect it as {commonest}, or give {self.name}'s zip."
            )
        others = {upload: name for upload, name in owners.items() if name not in (None, self.name)}
        wanted = ".py" if self.name == LABS else ".ipynb"
        for student, uploads in list(handed_in.items()):
            rest = [upload for upload in uploads if upload not in others]
            # An attempt with nothing but the wrong notebook goes whole, attachments and all.
            wrong = {upload.handed_in for upload in uploads if upload in others}
            wrong -= {upload.handed_in for upload in rest if upload.kind == wanted}
            handed_in[student] = [upload for upload in rest if upload.handed_in not in wrong]
            if not handed_in[student]:
                del handed_in[student]
        return [f"{u.path} is really {name}, so it stays in the zip." for u, name in others.items()]
