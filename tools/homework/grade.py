"""Grade what has been submitted. Whatever is already graded and unchanged is not run again."""

import os
from collections.abc import Generator
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextlib import closing

from nbformat import NotebookNode

from .assemble import Ungradable
from .course import LABS, Course
from .feedback import write_feedback
from .kernel import Limits
from .labs_set import LabsSet
from .marks import enter
from .notebook_set import NotebookSet
from .probe import require_sandbox
from .release import build, is_built
from .sandbox import Sandbox
from .spreadsheet import write_grades
from .submissions import Submission, strays, submissions

WORKERS = min(os.cpu_count() or 1, 4)
Graded = dict[str, NotebookNode]  # a submission's notebooks, by name


def grade(course: Course, names: list[str], limits: Limits, sandboxed: bool = True) -> int:
    """Grade these sets, or all. Returns the number of submissions and sets left without a score."""
    for name in names:
        course.require_set(name)
    unbuilt = {}
    for name in (name for name in course.sources() if not is_built(course, name)):
        try:
            print(f"{name}'s source has changed: {build(course, name)}")
        except Ungradable as problem:
            unbuilt[name] = f"this set cannot be built. {problem}"
    everyone = submissions(course)
    asked = {*(names or [*course.sets(), LABS])} - unbuilt.keys()
    chosen = [each for each in everyone if each.name in asked]
    _void_outdated_scores(course, chosen, limits)

    waiting = [each for each in chosen if not each.graded]
    sandbox = Sandbox(course.root, sandboxed)
    if waiting and sandboxed:
        require_sandbox(sandbox)
    print(f"{len(waiting)} to grade, and {sum(s.graded for s in everyone)} already graded.")
    failures = _grade_all(waiting, sandbox, limits)

    report(course)
    skipped = dict.fromkeys(unbuilt, "its set cannot be built.")
    not_reached = {
        each.key: "interrupted." if each in chosen else skipped.get(each.name, "not asked for.")
        for each in everyone
        if not each.graded
    }
    unscored = unbuilt | not_reached | strays(course) | failures
    if unscored:
        print(f"{len(unscored)} not graded, and left without a score:")
        print(*(f"  {key}: {why}" for key, why in sorted(unscored.items())), sep="\n")
    return len(unscored)


def allow(course: Course, keys: list[str]) -> None:
    """Let these submissions be graded as they now stand, though they match a solution."""
    known = {each.key: each for each in submissions(course)}
    if unknown := [key for key in keys if key not in known]:
        raise SystemExit(f"Nothing is submitted as {unknown[0]!r}. Write STUDENT/SET, as ada/hw1.")
    for key in keys:
        course.remember("allowed", key, known[key].content)


def report(course: Course) -> None:
    """Write the feedback and the spreadsheet from the gradebook, so that marking by hand shows."""
    path, waiting = write_grades(course)
    write_feedback(course)
    print(f"Scores are in {path}, and feedback in {course.root / 'feedback'}.")
    if waiting:
        print(f"{waiting} submission(s) have no score until marked. Use `homework mark`.")


def _void_outdated_scores(course: Course, chosen: list[Submission], limits: Limits) -> None:
    """If this run is killed, last time's scores must not stand for work that has changed since."""
    for key, fingerprint in course.memory.get("graded", {}).items():
        if fingerprint:  # earlier releases kept no other note of what the marks were for
            course.memory.setdefault("marked", {}).setdefault(key, fingerprint.split()[0])
    for each in chosen:  # other limits can change a score only where a cell was stopped
        stopped_under = course.recall("stopped", each.key)
        if stopped_under and stopped_under != str(limits):
            course.forget("graded", each.key)
    write_grades(course)


def _grade_all(waiting: list[Submission], sandbox: Sandbox, limits: Limits) -> dict[str, str]:
    """Returns why each one that failed did, by its key. Ctrl+C keeps the scores so far."""
    failures = {}
    try:
        with closing(_run_all(waiting, sandbox, limits)) as finished:
            for number, (submission, job) in enumerate(finished, start=1):
                try:
                    result = _save(submission, job.result(), limits)
                except Exception as error:  # one submission must not stop the rest
                    why = str(error) if isinstance(error, Ungradable) else f"{error!r}. Try again."
                    failures[submission.key], result = why, "not graded"
                print(f"[{number}/{len(waiting)}] {submission.key}: {result}", flush=True)
    except KeyboardInterrupt:
        print("Interrupted. Run the same command to carry on.")
    return failures


def _run_all(
    waiting: list[Submission], sandbox: Sandbox, limits: Limits
) -> Generator[tuple[Submission, Future[Graded]], None, None]:
    """Each run as it ends. They go side by side, and only this thread touches the gradebook."""
    sets: dict[str, LabsSet | NotebookSet] = {}
    pool = ThreadPoolExecutor(WORKERS)
    try:
        for name, course in {each.name: each.course for each in waiting}.items():
            sets[name] = (LabsSet if name == LABS else NotebookSet)(course, name, sandbox, limits)
            for warning in sets[name].warnings():
                print(warning)
        running = {pool.submit(_run, sets[each.name], each): each for each in waiting}
        for job in as_completed(running):
            yield running.pop(job), job
    finally:
        limits.cancelled.set()
        pool.shutdown(cancel_futures=True)


def _run(its_set: LabsSet | NotebookSet, submission: Submission) -> Graded:
    cleared = [submission.course.recall(kind, submission.key) for kind in ("allowed", "marked")]
    if submission.content not in cleared and (match := its_set.copied(submission)):
        raise Ungradable(
            f"held for review, because {match}. Read it in submitted/. To let it through, "
            f'grade again with --allow "{submission.key}".'
        )
    return its_set.grade(submission)


def _save(submission: Submission, notebooks: Graded, limits: Limits) -> str:
    course = submission.course
    course.forget("graded", submission.key)
    result = enter(submission, notebooks)
    stopped = any(notebook.metadata.stopped for notebook in notebooks.values())
    course.remember("stopped", submission.key, str(limits) if stopped else "")
    course.remember("graded", submission.key, submission.fingerprint)
    return result
