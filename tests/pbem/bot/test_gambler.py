import re
from random import Random

import pytest

from engine.orders import Mode, Standing
from pbem.bot.players import PLAYERS
from tests.engine.harness import NATO, PACT, scenario_war

FIRST_WORDS = """split merge transfer form pay lead top restore shoot react guns support fire
retreat advance redeploy pass next cancel stop look continue remove blow plan standing sit"""
LATER_WORDS = (
    "until pickup dropoff via along toward within exit from except as if near hq none ask auto"
)
WORDINGS = [
    *(rf"^{word}\b" for word in FIRST_WORDS.split()),
    *(rf" {word}\b" for word in LATER_WORDS.split()),
    r"^kill .* first$",
    r"^place .* dummy$",
    r"^split .* leaving dummy$",
    r"^(hasty|assault) with",
    r"^(hasty|assault) bridge",
    r"^(hasty|assault) \d+ with",
    r"^defend .* steps",
    r"^kill (?!.*first)",
]


@pytest.mark.soak
def test_every_wording_is_tried_and_ask_everything_is_left_standing():
    untried = set(WORDINGS)
    for seed in range(200):
        war, rng = scenario_war("20.1"), Random(seed)
        for side in (NATO, PACT):
            war.send(side, "ask everything")
        while side := war.game.awaited:
            text = PLAYERS["random"](war.game.briefing(side), rng)
            war.send(side, text, dice=[rng.randint(1, 10) for _ in range(5)])
            assert war.game.briefing(side).standing[0][1] == Standing(mode=Mode.ASK)
            untried = {wording for wording in untried if not re.search(wording, text, re.MULTILINE)}
        if not untried:
            break
    assert not untried
