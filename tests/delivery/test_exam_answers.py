"""The keys are right: each question is answered again, from only what its paper shows."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy.special import softmax

from course_engine.checking.question import Question
from course_utils.exercises import exercise, lesson_exercises
from tools import lessons
from tools.contents import Contents
from tools.exam.bank import questions

BANK = {each.id: each for path in Contents().lessons for each in questions(path)}


def of_kind(kind):
    return pytest.mark.parametrize("id", [id for id, each in BANK.items() if each.kind == kind])


def draws(id):
    return (next(BANK[id].versions(np.random.default_rng(seed))) for seed in range(12))


def test_every_letter_question_of_the_lessons_can_be_asked():
    asked = [each for path in Contents().lessons for each in lesson_exercises(lessons.key(path))]
    letters = {each.id for each in asked if isinstance(each, Question) and each.answer in [*"abcd"]}
    assert letters == {id for id, each in BANK.items() if each.kind == "concept"}


@of_kind("concept")
def test_shuffled_options_keep_their_verdicts(id):
    cells = lessons.read(*lessons.select([BANK[id].lesson])).cells
    wording = cells[[lessons.exercise_id(cell) for cell in cells].index(id) - 1].source
    for problem in draws(id):
        options = dict(re.findall(r"^- \*\*\((.)\)\*\* (.*)", problem.prompt_text(), re.MULTILINE))
        was = {
            new: re.search(rf"\((.)\)\*\* {re.escape(text)}(?: \*\*|$)", wording, re.MULTILINE)[1]
            for new, text in options.items()
        }
        assert "".join(options) == "abcd"[: len(exercise(id).mistakes) + 1]
        assert all(problem.grade(new) == exercise(id).grade(old) for new, old in was.items())
        named = re.findall(r" \(([a-d])\)", problem.explanation)
        assert [was[new] for new in named] == re.findall(r" \(([a-d])\)", exercise(id).explanation)


def wolfe(t):
    lowers = t.loss <= t.loss[0] + 0.1 * t.alpha * t.slope[0]
    return t.alpha[lowers & (t.slope.abs() <= 0.5 * -t.slope[0])].min()


def pooled_odds(t, sex):
    return t.admitted[t.sex == sex].sum() / t.rejected[t.sex == sex].sum()


FROM_TABLE = {
    "2": lambda t: -np.log(np.where(t.label, t.p, 1 - t.p)).min(),
    "3": lambda t: 2 * np.polyfit(t.w, t.loss, 2)[0],
    "6": lambda t: t.error[1] / t.error[0] ** 2 * t.error[2] ** 2,
    "7": wolfe,
    "8": lambda t: t.diff().eval("w0 * g0 + w1 * g1")[1],
    "9": lambda t: t.odds_ratio[2] / t.odds_ratio[3],
    "11": lambda t: t.coef[1] / ((t.ci_high[1] - t.coef[1]) / 1.96),
    "14": lambda t: softmax(t.iloc[1, 1:].to_numpy())[1],
    "17": lambda t: -(2 * t.rows * t.mean_log_loss).diff()[1],
    "18": lambda t: pooled_odds(t, "women") / pooled_odds(t, "men"),
}


@of_kind("output")
def test_the_answer_follows_from_the_printed_table(id):
    for problem in draws(id):
        printed = problem.prompt_text().split("```")[1].replace(" class", "_class")
        table = pd.read_csv(io.StringIO(printed), sep=r"\s+")
        assert problem.answer == pytest.approx(FROM_TABLE[BANK[id].lesson](table), rel=0.005)


def curve(ax, number=0):
    return ax.lines[number].get_xydata().T


def steps_to_reach(ax, given):
    steps, distance = curve(ax)
    return np.polyval(np.polyfit(np.log10(distance[100:]), steps[100:], 1), given[-1])


def roc_precision(ax, given):
    (false,), (true,) = curve(ax, 1)
    assert np.interp(false, *curve(ax)) == pytest.approx(true)
    return true * given[0] / (true * given[0] + false * given[1])


def negative_share(ax, given):
    assert sum(bar.get_height() for bar in ax.patches) == given[0]
    return sum(bar.get_height() for bar in ax.patches if bar.get_center()[0] < 0) / given[0]


def both_ratios(ax, given):
    ratios = dict(zip(ax.lines[0].get_ydata(), ax.lines[0].get_xdata()))
    return ratios["monthly contract"] * ratios["second line"]


def upper_end(ax, given):
    weight, lost = curve(ax)
    return np.exp(np.interp(3.84, lost[lost.argmin() :], weight[lost.argmin() :]))


def failing_share(ax, given):
    machines, failures, percent = given
    return np.interp(percent, *curve(ax)) * failures / (percent * machines)


FROM_FIGURE = {
    "1": lambda ax, given: -given[0] * np.interp(0.5, *curve(ax)[::-1]),
    "4": steps_to_reach,
    "5": lambda ax, given: -given[0] / np.polyfit(*curve(ax), 1)[0],
    "10": roc_precision,
    "12": lambda ax, given: curve(ax, 1)[0, curve(ax, 1)[1].argmin()],
    "13": negative_share,
    "15": lambda ax, given: curve(ax)[1, -1] / given[0] ** 0.5,
    "16": both_ratios,
    "19": upper_end,
    "20": failing_share,
    "21": lambda ax, given: sorted(x[y == 0].min() for x, y in (curve(ax, n) for n in range(4)))[2],
}


@of_kind("figure")
def test_the_answer_follows_from_what_is_plotted(id, monkeypatch):
    saved = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: saved.append(figure))
    for problem in draws(id):
        text = re.sub(r"!\[.*|(?<=\d),(?=\d)", "", problem.prompt_text())
        given = list(map(float, re.findall(r"(?<![_\w.])-?\d+(?:\.\d+)?", text)))
        read = FROM_FIGURE[BANK[id].lesson](saved[-1].axes[0], given)
        assert problem.answer == pytest.approx(read, rel=0.005)
