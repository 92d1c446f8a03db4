"""Read a column of words, in which a level may have two spellings, or be no level at all."""

import re

from ..messages import listing
from .column import Column, Distinct
from .dates import mostly_dates
from .doubts import Doubt
from .rules import ERRORS, Rules
from .text_columns import fold, spelling_twins

YES_OR_NO = {"yes", "no", "y", "n", "true", "false", "t", "f"}
SHORT_WORDS = YES_OR_NO | {"m", "ok", "on", "off"}
DASH = re.compile(r"[-–—._*]+")


def read_words(distinct: Distinct, rules: Rules) -> Column:
    name = distinct.name
    if _could_be_levels(distinct) and distinct.written.isin(rules.unsure).any():
        distinct = Distinct(distinct.column, rules.absent(name, sparing=rules.unsure))
    kept = rules.cells("keep", name)
    words = [word for word in distinct.words.unique() if word not in kept]
    if errors := [word for word in words if word in ERRORS]:
        doubt = distinct.doubt(errors, "a spreadsheet's error", distinct.as_gaps(errors))
        return Column(distinct.text, doubt=doubt)
    signs = any(word.startswith("+") for word in words)  # beside +, - is a result
    if unsure := [w for w in words if w in rules.unsure or (DASH.fullmatch(w) and not signs)]:
        answers = distinct.as_gaps(unsure) | {"if it is a value": {"keep": {name: unsure}}}
        doubt = distinct.doubt(unsure, "which could be a gap or a value", answers)
        return Column(distinct.text, doubt=doubt)
    return _one_spelling(distinct, rules)


def _could_be_levels(distinct: Distinct) -> bool:
    """NA is surely a gap beside yes and no, or beside dates and measurements."""
    words = distinct.words.tolist()
    measured = all(word[0].isdigit() for word in words) or mostly_dates(distinct.words)
    return not (measured or (len(words) < 10 and set(map(fold, words)) <= YES_OR_NO))


def _one_spelling(distinct: Distinct, rules: Rules) -> Column:
    """Merge Yes and yes, but ask about AA and Aa. Names and ids are left alone."""
    name, text = distinct.name, distinct.text
    if len(distinct.words) > max(20, len(text) // 10) and not rules.names("ignore_case", name):
        return Column(text)
    if not (twins := spelling_twins(text.value_counts(sort=False))):
        return Column(text)
    several = distinct.words.map(fold).nunique() > 1
    unclear = [pair for pair in twins.items() if not _one_word(*pair, several)]
    if unclear and not rules.names("ignore_case", name):
        answers = {"if capitals matter": {"text": [name]}, "if not": {"ignore_case": [name]}}
        about = f"Column {name!r} has {listing(unclear[0])}, which differ only in their capitals."
        return Column(text, doubt=Doubt(about, answers))
    note = f"Column {name!r}: read {listing(twins)} as {listing(twins.values())}."
    return Column(
        text.replace(twins), notes=[f"{note} The option text=[{name!r}] keeps them apart."]
    )


def _one_word(spelling: str, other: str, several: bool) -> bool:
    """Whether the two are an ordinary word in ordinary styles, and not codes such as genotypes."""
    word = fold(spelling)
    styled = all(s.isupper() or s.istitle() or s[1:] == s[1:].lower() for s in (spelling, other))
    ordinary = len(set(word)) > 2 or (several and word in SHORT_WORDS)
    return spelling.split() == other.split() or (styled and ordinary)
