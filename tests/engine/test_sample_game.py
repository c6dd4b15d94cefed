"""The set-up and two turns of 20.1 that docs/playing.md shows. Every roll is a 5."""

import pytest

from engine.events import AnsweredFor, Fired, Lapsed, Moved, Paid
from engine.hexes import hexside
from tests.engine.harness import NATO, PACT, scenario_war

SET_UP = """
blow Haßfurt to Bergrheinfeld
next setup
place 35-1 at 4718 steps 2
place 35-2 at 4728
place 35-3 at Werneck steps 3
place 35-4 at Arnstein
place 35-7 35-a1 35-hq at 4418
end
"""
PLAN = "plan 55 60 march"
ENTRY = """
activate 20g
march 55 60 20g from 2516 toward 3718    # 3718, 3619, 3519
end
"""
SCREEN = """
activate 35
march 35-1 to 4120
blow Karlstadt Zellingen
end
redeploy none
"""
STANDING = """
standing react 35-1 to 4019 if attackers <= 9
standing react never                     # otherwise, do not ask
"""
ATTACK = """
plan 55 assault
plan 60 hasty                            # the rest march
activate 20g
hasty with 60                            # no objective: slip past
move 60 to 4222 via 3920 4021 4121
assault 4019 with 55
move 55 to 3919
support 20g-a1 20g-a4
advance 55-1 steps 5                     # if the town falls
march 57 20t 20dtb from 2516 toward 3718 # 3718, 3619, 3419
end
"""
ANSWER = """
react 35-1 to 4019
guns 35-a1 on 3919
"""


def play(*, standing):
    war = scenario_war("20.1")
    war.send(NATO, SET_UP)
    assert len(war.game.view(PACT).markers.blown) == 6
    assert not [unit for unit in war.game.view(PACT).units if unit.side is NATO]
    war.send(PACT, PLAN)
    war.send(PACT, ENTRY)
    assert [war[id_].hex for id_ in ("55-1", "60-1", "20g-hq")] == [3718, 3619, 3519]
    war.send(NATO, SCREEN + STANDING * standing)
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
    assert [(war[id_].hex, war[id_].steps) for id_ in ("60-1", "55-1", "35-3")] == [
        (4222, 7),
        (3919, 7),
        (4019, 1),
    ]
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
