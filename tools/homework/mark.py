"""Serve the marker's pages. They can enter points and comments, and do nothing else."""

import secrets
import signal
import threading
import webbrowser
from contextlib import suppress
from html import escape
from pathlib import Path
from urllib.parse import quote

from nbgrader.api import Grade, Gradebook
from tornado import httpserver, ioloop, netutil, web

from .course import Course
from .grade import report
from .marking_pages import address, list_page, shown, submission_page
from .marks import is_unmarked, unmarked
from .pages import POLICY, page
from .submissions import Submission, submissions


class Marking(web.RequestHandler):
    def initialize(self, root: Path) -> None:
        self.course = Course.open(root)  # afresh, since `grade` may run meanwhile
        self.everyone = submissions(self.course)
        key = self.get_query_argument("work", "", strip=False)
        self.work = next((each for each in self.everyone if each.key == key and each.graded), None)
        self.set_header("Content-Security-Policy", POLICY)
        self.set_header("Referrer-Policy", "no-referrer")  # the address is the password

    def get(self) -> None:
        files = self.work.attachments() if self.work else {}
        if file := files.get(Path(self.get_query_argument("file", "", strip=False))):
            self.set_header("Content-Type", "application/octet-stream")
            self.set_header(
                "Content-Disposition", f"attachment; filename*=UTF-8''{quote(file.name)}"
            )
            return self.write(file.read_bytes())
        with self.course.gradebook() as book:
            if self.work:
                return self.write(submission_page(self.work, book, {}, []))
            self.write(list_page(self.everyone, book))

    def post(self) -> None:
        if not self.get_query_argument("work", ""):
            self.finish(page("Marking is finished", ["<p>You can close this tab.</p>"]))
            return ioloop.IOLoop.current().stop()
        work, changes = self.work, self._changes()
        if not work or work.content != self.get_body_argument("content", ""):
            self.set_status(409)
            advice = "<p>This work has changed. Run <code>grade</code>, then open it again.</p>"
            typed = [f"<pre>You typed: {escape(text)}</pre>" for text in changes.values()]
            return self.write(page("Nothing was saved", [advice, *typed]))
        with self.course.gradebook() as book:
            if problems := self._save(work, changes, book):
                self.set_status(409)
                return self.write(submission_page(work, book, changes, problems))
            place = self.everyone.index(work)
            others = [*self.everyone[place + 1 :], *self.everyone[:place]]
            following = next((address(each) for each in others if _awaits_marks(each, book)), "?")
            self.redirect(following, status=303)

    def _field(self, name: str) -> str:
        return self.get_body_argument(name, "").replace("\r\n", "\n")

    def _changes(self) -> dict[str, str]:
        """The boxes that no longer hold what they did when the page was opened, by their ids."""
        boxes = [name[4:] for name in self.request.body_arguments if name.startswith("was-")]
        return {b: self._field(b) for b in boxes if self._field(b) != self._field(f"was-{b}")}

    def _save(self, work: Submission, changes: dict[str, str], book: Gradebook) -> list[str]:
        """Enter all the changes, or else none and say why."""
        parts, problems = book.find_submission(work.name, work.student).notebooks, []
        boxes = [box for part in parts for box in (*part.grades, *part.comments)]
        for box in (box for box in boxes if box.id in changes):
            typed = changes[box.id]
            if shown(box) not in (typed, self._field(f"was-{box.id}")):
                problems.append(
                    f"Since you opened this page, {box.name} was saved as “{shown(box)}”. "
                    "Save again to replace that with what you typed."
                )
            if not isinstance(box, Grade):
                box.manual_comment = typed
            elif not typed or 0 <= float(typed) <= box.max_score:
                box.manual_score = float(typed) if typed else None
                box.needs_manual_grade = is_unmarked(box)
            else:
                problems.append(f"Give {box.name} from 0 to {box.max_score:g} points.")
        if problems:
            book.db.rollback()
        book.db.commit()
        return problems


def _awaits_marks(work: Submission, book: Gradebook) -> bool:
    return work.graded and unmarked(book.find_submission(work.name, work.student)) > 0


def mark(course: Course, port: int, browser: bool) -> None:
    """Serve until the marker finishes or interrupts. Then write the grades and the feedback."""
    secret, sockets = secrets.token_hex(16), netutil.bind_sockets(port, "127.0.0.1")
    application = web.Application([(f"/{secret}/", Marking, {"root": course.root})])
    httpserver.HTTPServer(application).add_sockets(sockets)
    url = f"http://127.0.0.1:{sockets[0].getsockname()[1]}/{secret}/"
    for ending in signal.Signals:
        if ending.name in ("SIGINT", "SIGTERM", "SIGHUP"):  # the last is the terminal's closing
            signal.signal(ending, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        print(f"Mark at {url}\nTo end, press Finish there, or Ctrl+C here.", flush=True)
        if browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        ioloop.IOLoop.current().start()
    report(Course.open(course.root))
