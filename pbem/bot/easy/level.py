"""The easy level's moves."""

from random import Random

from engine.decisions import Topic
from pbem.bot.activations import form_arrivals
from pbem.bot.demolitions import bridges_to_blow
from pbem.bot.draft import Draft
from pbem.bot.easy.activations import carry_on, finish_attack, march_everyone
from pbem.bot.easy.plans import plan
from pbem.bot.planner import Level


def _march_on(draft: Draft, rng: Random) -> None:
    form_arrivals(draft)
    march_everyone(draft, rng)


def _resume(draft: Draft, rng: Random) -> None:
    finish_attack(draft, rng)
    carry_on(draft, rng)


EASY = Level(
    {
        Topic.MARCH: _march_on,
        Topic.PLAN: lambda draft, _: plan(draft),
        Topic.MISSION: carry_on,
        Topic.MOVE: _resume,
    },
    bridges_to_blow,
)
