"""The sequence of play (3) and the alternation of activations (4.1)."""

import pytest

from engine.events import Activated, InitiativeWon, Passed, TurnBegan
from engine.public_state import Phase
from tests.engine.harness import NATO, PACT, field
from tests.engine.idle import idle_out_turn

FORCES = ("35-1 5010 4", "36-1 5020 4", "55-1 3010 9")


def choices(war):
    return war.game.briefing(war.game.awaited).question.names


@pytest.mark.rule("3.1", "3.2")
def test_the_phases_come_in_order():
    war = field(*FORCES, "20g-hq 3010 1", phase="planning", points=(1, 0))
    asked = []
    for side, text in [
        (PACT, "plan 55 reserve"),
        (PACT, "pass"),
        (NATO, "pass"),
        (PACT, "redeploy none"),
        (NATO, "redeploy none"),
    ]:
        asked.append((war.state.tracks.phase, war.asked[0]))
        war.send(side, text)
    assert asked == [
        (Phase.PLANNING, PACT),
        (Phase.MISSION, PACT),
        (Phase.MISSION, NATO),
        (Phase.RESERVE, PACT),
        (Phase.RESERVE, NATO),
    ]
    assert war.events(TurnBegan) == [TurnBegan(2)]
    assert war.asked == (PACT, "plan")


@pytest.mark.rule("3.1")
@pytest.mark.parametrize(("roll", "side"), [(1, PACT), (2, NATO), (9, PACT), (10, NATO)])
def test_an_odd_roll_gives_the_pact_the_initiative(roll, side):
    assert field(*FORCES, phase="initiative", dice=[roll]).asked == (side, "activate")


@pytest.mark.rule("3.1")
def test_the_reserve_phase_has_its_own_roll_and_no_alternation():
    war = field(*FORCES, plan={"55": "reserve"}, points=(2, 0))
    war.send(PACT, "pass")
    war.send(NATO, "pass", dice=[4])
    assert war.events(InitiativeWon) == [InitiativeWon(NATO, "reserve", 4)]
    war.send(NATO, "redeploy 35-1 to 5011; redeploy 36-1 to 5021")
    assert (war["35-1"].hex, war["36-1"].hex) == (5011, 5021)
    assert war.asked == (PACT, "redeploy")
    war.send(PACT, "redeploy 55-1 to 3011")
    assert war.game.turn == 2


@pytest.mark.rule("3.1", "4.61", "4.14")
def test_bookkeeping_clears_the_turn():
    war = field("35-1 5010 4 used", "35-a1 5011 2 fired", "55-1 3010 9 used", active="35")
    idle_out_turn(war)
    assert not any(unit.used or unit.fired for unit in war.state.units.values())
    war.send(PACT, "plan 55 none", dice=[2])
    assert choices(war) == ("35",)


@pytest.mark.rule("3.1")
def test_the_game_ends_after_its_last_turn():
    war = field(*FORCES)
    for _ in range(3):
        assert war.asked
        idle_out_turn(war)
    assert (war.asked, war.game.turn) == (None, 3)


@pytest.mark.rule("4.11", "4.12", "4.13", "4.54")
@pytest.mark.parametrize(
    ("side", "name", "rule"),
    [
        (NATO, "12pz", "4.11"),
        (NATO, "20g", "4.13"),
        (PACT, "55", "4.12"),
        (PACT, "8ga", "4.12"),
        (PACT, "35", "4.13"),
    ],
)
def test_only_ones_own_brigades_and_divisions_are_activated(side, name, rule):
    war = field(*FORCES, also=["12pz", "8ga"], first=side)
    assert choices(war) == {NATO: ("35", "36"), PACT: ("20g",)}[side]
    assert war.refused(side, f"activate {name}; end").rule == rule


@pytest.mark.rule("4.13")
def test_no_mission_runs_without_an_activation():
    assert field(*FORCES, first=NATO).refused(NATO, "march 35-1 to 5011").rule == "4.13"


@pytest.mark.rule("4.14", "4.15", "4.26")
def test_a_formation_is_activated_once_even_if_it_does_nothing():
    war = field(*FORCES, first=NATO)
    war.send(NATO, "activate 35; end")
    assert not war["35-1"].used
    war.send(PACT, "pass")
    assert choices(war) == ("36",)
    assert war.refused(NATO, "activate 35; end").rule == "4.14"


@pytest.mark.rule("4.15")
def test_the_active_player_stays_active_until_he_ends():
    war = field(*FORCES, first=NATO, plan={"55": "march"})
    war.send(NATO, "activate 35; march 35-1 to 5011")
    assert war.asked == (NATO, "mission")
    start = war["55-1"].hex
    war.send(PACT, "activate 20g; march 55 to 3011; end")  # It waits, sealed.
    assert (war.asked, war["55-1"].hex) == ((NATO, "mission"), start)
    assert not war.accepts(NATO, "activate 36; end")
    war.send(NATO, "end")
    assert war["55-1"].hex == 3011 != start


@pytest.mark.rule("4.14", "4.15")
@pytest.mark.example("passing-and-activation")
def test_a_pass_is_not_final():
    war = field(*FORCES, points=(1, 0))
    war.send(PACT, "pass")
    war.send(NATO, "activate 35; end")
    war.send(PACT, "activate 20g; end")
    war.send(NATO, "pass")
    assert war.events(Passed) == [Passed(PACT, False), Passed(NATO, False), Passed(PACT, True)]
    assert war.state.tracks.phase is Phase.RESERVE
    assert [event.formation for event in war.events(Activated)] == ["35", "20g"]


@pytest.mark.rule("4.15")
@pytest.mark.example("two-opening-passes")
def test_two_passes_in_a_row_end_the_phase():
    war = field(*FORCES, points=(1, 0))
    war.send(PACT, "pass")
    war.send(NATO, "pass")
    assert war.state.tracks.phase is Phase.RESERVE
    assert not war.events(Activated)


@pytest.mark.rule("4.14")
def test_one_side_goes_on_when_the_other_has_run_out():
    war = field(*FORCES, points=(1, 0))
    war.send(PACT, "activate 20g; end")
    war.send(NATO, "activate 35; end")
    war.send(NATO, "activate 36; end")
    assert war.state.tracks.phase is Phase.RESERVE
