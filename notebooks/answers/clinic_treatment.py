"""The clinic's two kinds of exercise: name a patient's illness, and repair it."""

import textwrap
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from course_engine.checking.compare import describe, same
from course_engine.checking.errors import explain
from course_engine.checking.exercise import NOT_ATTEMPTED, Exercise, Verdict
from course_engine.checking.patience import Endless, within_limit
from course_engine.checking.question import Question
from course_engine.checking.source import plain_source
from course_utils.exercises.clinic_fits import MOST_STEPS, Fit, Trace
from course_utils.exercises.clinic_patients import patient
from course_utils.exercises.clinic_signs import DIAGNOSES, collinearity, separation
from course_utils.logistic import gradient, log_loss

ALLOWANCE = 0.012  # how far a repair's held-out loss may be above the worked repair's

WRONG_LOSS = "The loss is wrong, even at ordinary weights."
UNSAFE_LOSS = "The loss is not yet right at very large logits."
WRONG_GRADIENT = "The gradient is not the slope of the loss."
RECKLESS = "The search does not shorten a step that is too long."
CLIPPED = "If you clip p, a badly wrong row is charged too little. Work from the logit."
NO_ONES = "The design has no intercept. Its first column should be all ones."
OWN_SCALE = (
    "The design treats a customer differently according to who else is in `rows`. "
    "Take the means and spreads from `reference`, so that held-out rows are scaled as in training."
)
OFF_CENTRE = "The columns are not centred, which narrows the valley. Give each its own mean of 0."
BOUNCING = "The loss rises on some steps, so they overshoot. The rate is too large."
NARROW = "The columns' scales differ so much that no rate will do."
SLOW = f"The loss falls, but the steps are too short to arrive within {MOST_STEPS}."
LEAKING = "It still uses a column that would not be known in time."
RUNNING = "Some weights are still growing when it stops. Nothing holds them back firmly enough."
CANCELLING = "Two large weights still cancel each other."
WEAKENED = "The trace is healthy, but the cure has cost too much."


def diagnosis(id: str, name: str, answer: str, hints: list[str], explanation: str) -> Question:
    """A multiple-choice question whose replies are read from the patient's trace."""
    trace = patient(name).run()
    replies: dict[str, str | float] = {}
    for letter, against in DIAGNOSES.items():
        if letter != answer:
            replies[f"Not ({letter}). {against(trace)}"] = letter
    clue, *stronger = hints
    return Question(
        id=id,
        answer=answer,
        mistakes=replies,
        clue=clue,
        stronger=stronger,
        explanation=explanation,
    )


@dataclass(kw_only=True, repr=False)
class Treatment(Exercise):
    """`cure` takes the patient and returns it repaired. `slips` are cures that do not work."""

    name: str
    cure: Callable[[Fit], Fit]
    slips: dict[str, Callable[[Fit], Fit]]
    passed: Fit | None = field(default=None, init=False)  # the learner's latest good repair

    @property
    def answer(self) -> Fit:
        return self.cure(patient(self.name))

    @property
    def mistakes(self) -> dict[str, Fit]:
        return {reply: slip(patient(self.name)) for reply, slip in self.slips.items()}

    def answer_source(self) -> str:
        """The body of `cure`, ready to paste into the exercise's cell."""
        body = textwrap.dedent(plain_source(self.cure).partition("\n")[2])
        before, _, result = body.rpartition("return ")
        return f"{before}treated = {result}"

    def answer_text(self) -> str:
        return f"```python\n{self.answer_source()}\n```"

    def check(self, answer: Any) -> None:
        """Run the repaired fit, and say whether it is well."""
        super().check(answer)
        with redirect_stdout(None):  # anything that their code prints has been shown once
            if self.grade(answer).status == "correct":
                self.passed = answer

    def grade(self, answer: Any) -> Verdict:
        if answer is ... or answer is None:
            return NOT_ATTEMPTED
        if not (isinstance(answer, Fit) and answer.name == self.name):
            example = f"{self.name.lower()}.changed(...)"
            return Verdict("not yet", f"Pass a repaired copy of {self.name}, from {example}.")
        try:
            return within_limit(partial(self._examine, answer))
        except Endless:
            return Verdict("not yet", "The run never ended. Does every loop have a way out?")
        except (Exception, SystemExit) as error:
            return Verdict("not yet", f"The run stopped with {explain(error)}")

    def _examine(self, fit: Fit) -> Verdict:
        with np.errstate(all="ignore"):
            if fault := _faulty_design(fit) or _faulty_part(fit):
                return Verdict("not yet", fault)
        trace = fit.run()
        wanted = self.answer.run().held_out_loss[-1] + ALLOWANCE
        if not trace.converged:
            fault = _why_unfinished(fit, trace)
        elif "reader" in fit.columns:
            fault = f"{LEAKING} Which of them could you fill in as the order is placed?"
        elif not separation(trace):
            fault = RUNNING
        elif not collinearity(trace):
            fault = CANCELLING
        elif trace.held_out_loss[-1] > wanted:
            fault = (
                f"{WEAKENED} The held-out loss should be {wanted:.3f} or less. "
                "Has a useful column gone, or is the penalty too strong?"
            )
        return Verdict("not yet", f"{trace}\n{fault}") if fault else Verdict("correct", str(trace))


def _faulty_design(fit: Fit) -> str:
    """A design begins with ones, and gives a row the same values in any company."""
    X, y = fit.data()
    if not np.allclose(X[:, 0], 1):
        return NO_ONES
    rows, half = fit.table[fit.columns].to_numpy(float)[: len(y)], len(y) // 2
    return "" if same(fit.design(rows[:half].copy(), rows.copy()), X[:half], 1e-6) else OWN_SCALE


def _faulty_part(fit: Fit) -> str:
    """Try the loss, the gradient and the search alone, on cases small enough to do by hand."""
    X, y = np.array([[1.0, 2.0], [1.0, -1.0], [1.0, 1.0]]), np.array([1.0, 0.0, 0.0])
    trials = [
        (WRONG_LOSS, fit.loss, log_loss, [0.5, -1.0]),
        (UNSAFE_LOSS, fit.loss, log_loss, [0.0, 40.0]),
        (UNSAFE_LOSS, fit.loss, log_loss, [0.0, -800.0]),
        (WRONG_GRADIENT, fit.gradient, gradient, [0.5, -1.0]),
    ]
    for fault, theirs, ours, w in trials:
        got, expected = theirs(np.array(w), X.copy(), y.copy()), ours(w, X, y)
        if not same(got, expected, 1e-6):
            given = f"With w = {w}, X = {X.tolist()} and y = {y.tolist()},"
            lines = [fault, given, describe("expected ", expected), describe("but got  ", got)]
            capped = fault == UNSAFE_LOSS and np.all(got < expected)
            advice = CLIPPED if capped else ""
            return "\n".join([*lines, advice]).strip()
    x = np.array([1.0])
    alpha = fit.search(lambda x: x @ x, lambda x: 2 * x, x, -10 * x, 1e-4, 0.9)
    if not (isinstance(alpha, int | float | np.number) and 0 < alpha < 0.2):
        return (
            f"{RECKLESS} For f(x) = x², from x = 1 along the direction -10, it should return "
            f"one number between 0 and 0.2. {describe('It returned ', alpha)}."
        )
    return ""


def _why_unfinished(fit: Fit, trace: Trace) -> str:
    if trace.steps < MOST_STEPS:
        return "It stopped early, because a step was zero or was not a number."
    X, _ = fit.data()
    spreads = np.sqrt(np.mean(X**2, axis=0))
    if fit.method == "descent" and spreads.max() > 10 * spreads.min():
        return NARROW
    if fit.method == "descent" and np.any(np.abs(X.mean(axis=0))[1:] > X.std(axis=0)[1:]):
        return OFF_CENTRE
    if np.any(np.diff(trace.loss[MOST_STEPS // 2 :]) > 1e-12):
        return BOUNCING
    if fit.method == "descent":
        return f"{SLOW} How large a rate would still be safe?"
    return f"{SLOW} What is the longest step that the search will ever try?"
