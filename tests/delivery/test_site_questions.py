"""A page marks an answer as the notebook does."""

import numpy as np
from playwright.sync_api import expect

from course_engine.checking.question import Question
from course_utils.exercises import draw, lesson_exercises, lesson_practice
from tools import lessons
from tools.publish.questions import form

FACTORS = [1, 0.992, 1.008, 0.985, 1.015, 0.92, 1.09, 0.88, 1.13, -1, 100, 0.01, 0]
ANSWER = """(all) => all.map((answers, k) => answers.map((answer) => {
    const form = document.forms[k], field = form.querySelector("input");
    if (field) field.value = answer;
    form.querySelector(field ? "button" : `button[value=${answer}]`).click();
    return [form.dataset.status, form.querySelector("p").textContent];
}))"""


def attempts(question):
    listed = [question.answer, *question.mistakes.values()]
    if isinstance(question.answer, str):
        return listed
    return [float(f"{value * factor:.6g}") for value in listed for factor in FACTORS]


def test_every_question_gives_pythons_verdicts(page):
    keys = [lessons.key(path) for path in lessons.LESSONS]
    questions = [q for key in keys for q in lesson_exercises(key) if isinstance(q, Question)]
    questions += [draw(id, np.random.default_rng(1)) for key in keys for id in lesson_practice(key)]
    page.set_content("".join(form(question, question.id) for question in questions))
    page.add_script_tag(path=lessons.ROOT / "tools/publish/static/questions.js")
    replies = page.evaluate(ANSWER, [attempts(question) for question in questions])
    assert len(replies) > 20
    for question, shown in zip(questions, replies, strict=True):
        for answer, (status, text) in zip(attempts(question), shown, strict=True):
            wanted = question.grade(answer)
            detail = wanted.detail if question.recognise(answer) else "It is not "
            assert status == wanted.status and detail.strip() in text + " ", (question.id, answer)


def test_practice_takes_typed_numbers_and_offers_another_question(visit, page):
    visit(page, "notebooks/01_sigmoid.html")
    ids, shown = list(lesson_practice(1)), page.locator(".problem:visible")
    for seed in (0, 1):
        answer = draw(ids[seed], np.random.default_rng(seed)).answer
        for typed, reply in [
            ("", "Type a number"),
            ("0,25", "no comma"),
            ("1/0", "Type one number"),
            (f"{-answer}".replace("-", "−"), "Not yet"),
            (f" {4 * answer} / 4 ", "Correct"),
        ]:
            shown.get_by_label("Your answer").fill(typed)
            page.keyboard.press("Enter")
            expect(shown.get_by_role("status")).to_contain_text(reply)
        page.get_by_role("button", name="Another question").click()
