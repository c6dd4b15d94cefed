"""The set-up and two turns of 20.1 that docs/playing/guide.md shows. Every roll is a 5."""

import re
from pathlib import Path

import pytest

from engine.events import AnsweredFor, Fired, Lapsed, Moved, Paid
from engine.hexes import hexside
from engine.state import total_steps
from tests.engine.harness import NATO, PACT, scenario_war

GUIDE = (Path(__file__).parents[2] / "docs/playing/guide.md").read_text(encoding="utf-8")
SET_UP, PLAN, ENTRY, SCREEN, ATTACK, ANSWER = re.findall(
    r"```text\n(.*?)```", GUIDE.partition("## A sample")[2], re.DOTALL
)


SKELETON, EDITED = re.findall(
    r"```text\n(.*?)```", GUIDE.partition("## A whole turn")[2], re.DOTALL
)[:2]


def test_the_whole_turn_can_be_sent_before_the_pact_moves():
    war = scenario_war("20.1")
    for side, mail in ((NATO, SET_UP), (PACT, PLAN), (NATO, SKELETON)):
        war.send(side, mail)
    assert war.game.briefing(NATO).sealed == ()
    war.send(NATO, EDITED)
    before = war["35-4"].hex
    war.send(PACT, ENTRY)
    assert war["35-4"].hex != before
    assert (war.game.turn, war.asked) == (2, (PACT, "plan"))


def play(*, standing):
    war = scenario_war("20.1")
    war.send(NATO, SET_UP)
    assert len(war.game.view(PACT).markers.blown) == 6
    assert not [unit for unit in war.game.view(PACT).units if unit.side is NATO]
    war.send(PACT, PLAN)
    war.send(PACT, ENTRY)
    assert [war[id_].hex for id_ in ("55-1", "60-1", "20g-hq")] == [3718, 3619, 3519]
    war.send(NATO, SCREEN if standing else SCREEN.partition("standing")[0])
    assert {hexside(4732, 4733), hexside(5128, 5229)} <= war.state.markers.blown
    assert (war.game.turn, war.asked) == (2, (PACT, "plan"))
    war.send(PACT, ATTACK)
    if not standing:
        assert war.asked == (NATO, "react")
        assert "57-1" not in war
        war.send(NATO, ANSWER)
    return war


@pytest.mark.parametrize("standing", [True, False])
def test_the_sample_game(standing):
    war = play(standing=standing)
    fires = [(str(fired.fire), fired.total) for fired in war.events(Fired)]
    assert fires == [("infiltration", 8), ("infiltration", 8), ("defensive", 14), ("offensive", 41)]
    assert [
        (stack[0].formation.id, total_steps(stack))
        for stack in map(war.state.stack, (4222, 3919, 4019))
    ] == [("60", 7), ("55", 7), ("35", 1)]
    assert "35-1" not in war
    assert [m.path for m in war.events(Moved) if m.activity == "reaction"] == [(4119, 4019)]
    assert war.events(Paid) == [Paid(("35-hq",))]
    assert [war.text(lapsed.orders) for lapsed in war.events(Lapsed)] == ["advance 55-1 steps 5"]
    assert [war[id_].hex for id_ in ("57-1", "20t-1", "20dtb-1")] == [3718, 3619, 3419]
    assert war.asked == (NATO, "activate")
    assert any(said.number == 1 for said in war.events(AnsweredFor, NATO)) == standing
    war.send(NATO, "pass")
    assert war.game.turn == 3


def test_the_pact_cannot_tell_a_standing_order_from_a_typed_answer():
    assert play(standing=True).events(seen_by=PACT) == play(standing=False).events(seen_by=PACT)
