"""Serve the marker's pages. They can enter points and comments, and do nothing else."""

import secrets
import signal
import threading
import webbrowser
from contextlib import suppress
from html import escape
from pathlib import Path
from urllib.parse import quote

from nbgrader.api import Gradebook
from tornado import httpserver, ioloop, netutil, web

from .course import Course
from .grade import report
from .marking_pages import address, list_page, submission_page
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
            work = self.work
            self.write(submission_page(work, book) if work else list_page(self.everyone, book))

    def post(self) -> None:
        if not self.get_query_argument("work", ""):
            self.finish(page("Marking is finished", ["<p>You can close this tab.</p>"]))
            return ioloop.IOLoop.current().stop()
        with self.course.gradebook() as book:
            try:
                self.redirect(self._save(book), status=303)
            except ValueError as problem:
                self.set_status(400)
                self.write(page("Nothing was saved", [f"<p>{escape(str(problem))}</p>"]))

    def _save(self, book: Gradebook) -> str:
        """Enter the form's marks. Returns the address to go on to."""
        work = self.work
        if not work or work.content != self.get_body_argument("content", ""):
            raise ValueError("This work has changed. Run `homework grade`, then open it again.")
        for part in book.find_submission(work.name, work.student).notebooks:
            for grade in part.grades:
                if (typed := self.get_body_argument(grade.id, None)) is None:
                    continue
                points, most = float(typed) if typed else None, grade.max_score
                if points is not None and points != grade.manual_score and not 0 <= points <= most:
                    raise ValueError(f"Go back, and give {grade.name} from 0 to {most:g} points.")
                grade.manual_score = points
                grade.needs_manual_grade = is_unmarked(grade)
            for comment in part.comments:
                comment.manual_comment = self.get_body_argument(comment.id, comment.manual_comment)
        book.db.commit()
        place = self.everyone.index(work)
        others = [*self.everyone[place + 1 :], *self.everyone[:place]]
        return next((address(each) for each in others if _awaits_marks(each, book)), "?")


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
