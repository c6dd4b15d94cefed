"""The lesson for a report. It depends only on the side's own briefings."""

from collections.abc import Collection, Iterator, Mapping
from functools import partial
from itertools import islice, product

from engine.briefing import Briefing
from engine.events import Fired
from engine.hexes import distance
from engine.scenario import Blank, Cue, Lesson
from engine.view import View
from pbem.bot.self_check import verdict
from pbem.language.loose.understanding import MailReader
from pbem.lessons.card import Card

_MOST_TRIES = 12
"""How many ways of filling in one mail are tried. Each costs a dry run."""


def next_card(briefing: Briefing, taught: Collection[str]) -> Card | None:
    """The first lesson that is due, has a title not yet `taught`, and has a sound answer."""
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
            if question is None or _is_accepted(briefing, answer):
                return Card(
                    title=lesson.title,
                    number=None if lesson.repeats else number,
                    text=tuple(filled(text, filling) for text in lesson.text),
                    requests=tuple(filled(line, filling) for line in lesson.requests),
                    answer=tuple(answer.splitlines()),
                )
    return None


def _is_accepted(briefing: Briefing, mail: str) -> bool:
    """Whether the mail would run at once. One that wastes an attack is only proposed."""
    read = MailReader(mail, briefing.view).settle(partial(verdict, briefing))
    return bool(read.orders.lines) and not (read.verdict.errors or read.proposed)


Filling = Mapping[Blank, str]


def fillings(view: View, text: str) -> Iterator[Filling]:
    """Each way to fill in the blanks of this text, the likeliest to be useful first."""
    choices = {blank: each for blank, each in _choices(view).items() if blank in text}
    return (dict(zip(choices, chosen, strict=True)) for chosen in product(*choices.values()))


def filled(text: str, filling: Filling) -> str:
    for blank, value in filling.items():
        text = text.replace(blank, value)
    return text


def _choices(view: View) -> dict[Blank, list[str]]:
    own = [unit for unit in view.units if unit.side is view.side]
    line = [u for u in own if u.steps and not (u.counter.kind.hq or u.counter.kind.artillery)]
    line.sort(key=lambda unit: -(unit.steps or 0) * unit.counter.kind.fire)
    posts = [unit.hex for unit in own if unit.hex]
    enemies = sorted({unit.hex for unit in view.units if unit.hex and unit.side is not view.side})
    enemies.sort(key=lambda hex_: min((distance(hex_, post) for post in posts), default=0))
    here = view.decision and view.decision.hex
    return {
        Blank.UNIT: [unit.id for unit in line],
        Blank.ENEMY: [str(hex_) for hex_ in enemies],
        Blank.HERE: [str(here)] if here else [],
    }
