"""An editor's tab still holds the stubs that it opened with. Saving it must not put them back."""

from contextlib import suppress
from pathlib import Path

from ....course import Course
from ..source import is_stub
from .library_file import LibraryFile, NotSaved
from .listing import Listing


class Editor:
    """Sees each text that an editor is about to save."""

    def __init__(self, course: Course) -> None:
        self.course = course
        self.last_readable: dict[Path, Listing] = {}  # a tab may save itself in mid-sentence

    def with_saved_tasks(self, path: Path, text: str) -> str:
        """`text`, with the tasks that cells have saved in place of any stubs of them."""
        if path.name == self.course.library and path.exists():
            library = LibraryFile(self.course, path.parent)
            with suppress(SyntaxError, ValueError):
                self.last_readable[path] = library.read(path.read_bytes())
            with suppress(SyntaxError, ValueError):
                _restore(library, library.read(text.encode()), self.last_readable.get(path))
                return library.encoded().decode()
        return text


def _restore(library: LibraryFile, tab: Listing, disk: Listing | None) -> None:
    if disk is None:
        return
    contract, known = library.contract, library.history.last_saved
    saved = {key for key, part in disk.parts.items() if {key, part.name} & known.keys()}
    saved -= {key for key, part in disk.parts.items() if part.is_stub}
    stubs = {key for key in saved & tab.parts.keys() if tab.parts[key].is_stub}
    theirs = disk.reach(stubs, contract) - disk.reach(contract.keys() - stubs, contract) - stubs
    for key in sorted(theirs & saved & tab.parts.keys()):
        if not tab.parts[key].means(disk.parts[key]):
            raise NotSaved(
                f"A cell has saved a different {key} since this tab was opened. Give yours another "
                "name, or copy your changes and choose File > Reload Python File from Disk."
            )
    for key in sorted(library.classes & saved & tab.wholes.keys()):
        if is_stub(tab.wholes[key].tree.body[-1]) and not tab.parts[key].means(disk.parts[key]):
            library.history.replaced(tab.wholes[key])
            tab.put(disk.wholes[key])
    for key in sorted(key for key in stubs if tab.parts[key].is_stub):
        library.history.replaced(tab.parts[key])
        tab.put(disk.parts[key])
    while lacking := (tab.reach(tab.parts) & saved) - tab.parts.keys() - contract.keys():
        tab.put(disk.parts[min(lacking)])
