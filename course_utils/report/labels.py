"""Decide which of the target's values counts as 1."""

import re
from typing import Any

import pandas as pd

from course_engine.messages import listing
from course_engine.tables.column import tidy
from course_engine.tables.doubts import Doubt, Options

NEGATION = re.compile(r"\b(?:no|not|non|never|none|without|false|neg|negative|absent)\b|n't\b")
YES, NO = {"yes", "y", "true", "t", "1"}, {"no", "n", "false", "f", "0"}
BASELINE = {
    "n",
    "nein",
    "nee",
    "nej",
    "nie",
    "não",
    "control",
    "controls",
    "healthy",
    "normal",
    "benign",
}
MOST_CLASSES = 10  # with more, the target is not a set of labels to choose from


def choose_positive(labels: pd.Series, positive: Any, ordered: bool) -> list[Any]:
    """The label that was asked for, or else the one that says that something happened.

    Any other ways in which the column spells it, such as Y for yes, come after it.
    """
    found = sorted(labels.unique().tolist(), key=lambda x: x.lower() if isinstance(x, str) else x)
    if ordered:
        found = [label for label in labels.cat.categories if label in found]
    words = [tidy(label).lower() for label in found]
    held = f"Column {labels.name!r} holds {len(found):,} value(s): {listing(map(tidy, found), 8)}."
    if len(found) < 2:
        raise ValueError(f"{held} It needs two. If a blank means no, fill it in prepare.")
    yes, no = ([label for label, w in zip(found, words) if w in each] for each in (YES, NO))
    if positive is not None:
        alike = [label for label, word in zip(found, words) if word == tidy(positive).lower()]
        for label in [label for label in found if label == positive] or alike:
            spellings = next((each for each in (yes, no) if label in each and yes and no), [])
            return [label, *spellings]
    elif len(found) == 2:
        first, second = words
        return found[:1] if _denies(second, first) and not _denies(first, second) else found[1:]
    elif yes and no and len(yes + no) == len(found):
        return yes[::-1]
    if len(found) > MOST_CLASSES:
        raise ValueError(
            f"{held} That is not a yes-or-no column. Change target, or make such a column from it "
            "in prepare."
        )
    answers: dict[str, Options] = {
        f"if {tidy(label)!r} counts as 1": {"positive": label} for label in found
    }
    pair = yes + no if yes and no else labels.value_counts().index[:2]
    if positive is None and (rest := [tidy(label) for label in found if label not in pair]):
        answers = {f"if {listing(rest)} means no value": {"missing": {labels.name: rest}}} | answers
    raise Doubt(f"{held} Which one counts as 1? All others will count as 0.", answers)


def _denies(word: str, other: str) -> bool:
    """As "not default" denies "default", and "unpaid" denies "paid"."""
    prefixed = word in [prefix + other for prefix in ("un", "in", "non", "not", "no", "dis")]
    return prefixed or word in BASELINE or bool(NEGATION.search(word.replace("_", " ")))
