"""The lesson for a report. It depends only on the side's own briefings."""

from collections.abc import Collection
from itertools import islice

from engine.briefing import Briefing
from engine.events import Fired
from engine.scenario import Cue, Lesson
from pbem.bot.self_check import errors
from pbem.language.reader import read_orders
from pbem.lessons.blanks import filled, fillings
from pbem.lessons.card import Card

_MOST_TRIES = 12
"""How many ways of filling in one mail are tried. Each costs a dry run."""


def next_card(briefing: Briefing, taught: Collection[str]) -> Card | None:
    """The first lesson that is due, has a title not yet `taught`, and has a legal answer."""
    lessons = (each for each in briefing.view.scenario.lessons if each.title not in taught)
    cards = (_card(briefing, each, len(taught) + 1) for each in lessons if _is_due(each, briefing))
    return next(filter(None, cards), None)


def _is_due(lesson: Lesson, briefing: Briefing) -> bool:
    view = briefing.view
    if lesson.side is not view.side:
        return False
    if lesson.cue is Cue.END:
        return view.awaited is None
    if lesson.cue is Cue.FIGHT and not any(isinstance(each, Fired) for each in briefing.events):
        return False
    return briefing.question is not None and view.tracks.turn >= lesson.from_turn


def _card(briefing: Briefing, lesson: Lesson, number: int) -> Card | None:
    question = briefing.question
    for mail in lesson.answers.get(question.decision.topic, ()) if question else ("",):
        whole = " ".join((mail, *lesson.requests, *lesson.text))
        for filling in islice(fillings(briefing.view, whole), _MOST_TRIES):
            answer = filled(mail, filling)
            if question is None or _is_legal(briefing, answer):
                return Card(
                    title=lesson.title,
                    number=None if lesson.repeats else number,
                    text=tuple(filled(text, filling) for text in lesson.text),
                    requests=tuple(filled(line, filling) for line in lesson.requests),
                    answer=tuple(answer.splitlines()),
                )
    return None


def _is_legal(briefing: Briefing, mail: str) -> bool:
    scenario = briefing.view.scenario
    reading = read_orders(mail, scenario.board, scenario.forces)
    orders = [line.order for line in reading.lines]
    return bool(orders) and not reading.errors and not errors(briefing, orders)
