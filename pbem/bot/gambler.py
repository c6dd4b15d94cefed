"""The computer player that answers at random."""

from random import Random

from engine.briefing import Briefing
from engine.orders import Order
from pbem.bot.commander import present_answer


def any_mail(briefing: Briefing, rng: Random) -> list[Order]:
    assert briefing.question is not None
    quick = briefing.question.quick
    return [rng.choice(quick)] if quick and rng.random() < 0.5 else present_answer(briefing, rng)
