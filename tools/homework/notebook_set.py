"""Grade a set of notebooks."""

import ast
import re
from functools import cached_property, partial
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from course_engine.checking.remote.names import parse

from ..lessons import read
from .assemble import Sheet, Ungradable, assemble, read_cells
from .cells import grade_id, has_points, is_test, is_theirs, sections, written
from .copies import copied_from
from .course import Course, digest, files_in
from .execute import Session, execute
from .kernel import Kernel, Limits
from .release import SETS, is_built
from .sandbox import Sandbox
from .submissions import Submission


def sheets(course: Course, name: str) -> dict[str, Sheet]:
    """A set's notebooks by name, with the tests as nbgrader wrote them out from any AUTOTEST."""
    found = {}
    with course.gradebook() as book:
        for path in course.notebooks(name):
            source, released = read(path), course.root / "release" / name / path.name
            tests = {c.name: c.source for c in book.find_notebook(path.stem, name).source_cells}
            for cell in filter(is_test, source.cells):
                cell.source = tests[grade_id(cell)]
            found[path.stem] = Sheet(source, read(released))
    return found


class NotebookSet:
    def __init__(self, course: Course, name: str, sandbox: Sandbox, limits: Limits) -> None:
        self.name, self.start = name, partial(Kernel, sandbox=sandbox, limits=limits)
        ready = [each for each in course.sets() if each == name or is_built(course, each)]
        self.all_sheets = {each: sheets(course, each) for each in ready}
        self.sheets = self.all_sheets[name]
        files = files_in(course.root / "source" / name)
        self.files = {place: file for place, file in files.items() if file.suffix != ".ipynb"}
        released = files_in(course.root / "release" / name)
        self.handed_out = {place: file for place, file in self.files.items() if place in released}

    @cached_property
    def doubtful(self) -> dict[tuple[str, str], NotebookNode]:
        """The tests that prove nothing, by notebook and name: the model solution fails them."""
        return {
            (part, grade_id(cell)): cell
            for part, sheet in self.sheets.items()
            for cell in filter(is_test, self._run(sheet, sheet.source.cells, {}).cells)
            if cell.outputs
        }

    def warnings(self) -> list[str]:
        return [
            f"{self.name}: your own solution does not pass {name} in {part}.ipynb "
            f"({cell.outputs[0].traceback[0].strip(': ')}). Whoever fails it is left for you "
            "to mark."
            for (part, name), cell in self.doubtful.items()
        ]

    def copied(self, submission: Submission) -> str:
        published = [read(path) for path in SETS if path.stem == self.name]
        sources = [sheet.source for sheet in self.sheets.values()]
        notebooks = [assemble(self.sheets[p], c) for p, c in self._handed_in(submission).items()]
        work = [cell for notebook in notebooks for cell in notebook.cells if is_theirs(cell)]
        return copied_from([*sources, *published], work)

    def grade(self, submission: Submission) -> dict[str, NotebookNode]:
        """Each notebook, run. A cell's `earned` is None where a person must decide."""
        handed_in, files = self._handed_in(submission), submission.attachments()
        extra = {
            str(place): digest(file) for place, file in files.items() if place not in self.files
        }
        graded = {
            p: self._run(each, handed_in.get(p, []), files) for p, each in self.sheets.items()
        }
        work = [cell for notebook in graded.values() for cell in written(notebook.cells)]
        given = {t for s in self.sheets.values() for c in s.released.cells for t in _prose(c)}
        has_prose = any(not is_solution(cell) or _prose(cell) - given for cell in work)
        for part, notebook in graded.items():
            notebook.metadata["attached"] = extra
            for task in sections(notebook):
                _settle(task, any_work=bool(extra or work), any_prose=bool(extra or has_prose))
            for cell in filter(has_points, notebook.cells):
                unproven = cell.get("outputs") and (part, grade_id(cell)) in self.doubtful
                if part not in handed_in or unproven or _tests_nothing(cell):
                    cell.metadata.earned, notebook.metadata["stopped"] = None, True
        return graded

    def _handed_in(self, submission: Submission) -> dict[str, list[NotebookNode]]:
        paths = {part: submission.notebook(part, "submitted") for part in self.sheets}
        found = {part: read_cells(path) for part, path in paths.items() if path.is_file()}
        if not found:
            wanted = " or ".join(path.name for path in paths.values())
            held = ", ".join(map(str, files_in(submission.folder("submitted")))) or "nothing"
            raise Ungradable(f"there is no {wanted}. The folder holds {held}.")
        for part, cells in found.items():
            own = self.sheets[part].likeness(cells)
            for name, others in self.all_sheets.items():
                for other, sheet in others.items():
                    if sheet.likeness(cells) > own:
                        raise Ungradable(f"{part}.ipynb is really {name}'s {other}.ipynb.")
            if not own:
                raise Ungradable(f"{part}.ipynb has none of this set's cells. Is it another one?")
        return found

    def _run(
        self, sheet: Sheet, cells: list[NotebookNode], files: dict[Path, Path]
    ) -> NotebookNode:
        notebook = assemble(sheet, cells)
        solutions = {grade_id(cell): cell.source for cell in sheet.source.cells}
        student = partial(self.start, "student", files | self.handed_out)
        session = Session(student, partial(self.start, "examiner", self.files))
        execute(notebook, solutions, session, sheet.reused())
        return notebook


def _tests_nothing(cell: NotebookNode) -> bool:
    return is_test(cell) and (tree := parse(cell.source)) is not None and not tree.body


def _prose(cell: NotebookNode) -> set[str]:
    """Where a cell could hold sentences. In code, that is its comments and strings."""
    if cell.cell_type != "code" or not (tree := parse(cell.source)):
        return {cell.source}
    values = [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    return {text for text in [*values, *re.findall("#.*", cell.source)] if isinstance(text, str)}


def _settle(task: list[NotebookNode], any_work: bool, any_prose: bool) -> None:
    """A blank earns 0 only if nothing else that was handed in could be the answer."""
    work = written(task)
    for cell in filter(has_points, task):
        if not is_test(cell):
            elsewhere = any_work if cell.cell_type == "code" else any_prose
            cell.metadata["earned"] = 0 if is_solution(cell) and not (work or elsewhere) else None
        elif work and cell.metadata.earned == 0:
            cell.metadata["attempted"] = True
            if not any(map(is_solution, work)):  # they wrote beside the answer's cell, not in it
                cell.metadata.earned = None
