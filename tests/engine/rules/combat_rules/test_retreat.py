"""Retreat and advance (11.6, 11.7, 11.85, 11.92)."""

from dataclasses import replace

import pytest

from engine.board import Terrain
from engine.decisions import Activity, Target
from engine.events import Advanced, Fired, LossesTaken, Retreated
from engine.hexes import neighbours
from engine.public_state import Mission
from engine.rules import retreat
from tests.engine.harness import NATO, PACT, position
from tests.engine.rules.combat import between, fires, nato_attack, pact_attack, strengths

rule, example = pytest.mark.rule, pytest.mark.example


def under_fire(*units, objective=4019, roll=5, **ground):
    """The 55th has fired on the objective, unopposed."""
    war = pact_attack(*units, **ground)
    war.send(NATO, "standing defend never; standing retreat ask; standing react never")
    war.send(PACT, f"assault {objective} with 55; advance none", dice=[roll])
    return war


def priorities(war):
    assert war.asked[1] == "retreat"
    return retreat.priorities(war.state, war.game.pending.hex)


@example("retreat-absorbs-best-defense")
@rule("11.54")
def test_the_toughest_step_sets_what_a_retreat_absorbs():
    war = under_fire("55-1 3919 5", "36-1 4019 1", "36-5 4019 2", hills=[4019])
    assert [target.defense for target in war.game.pending.targets] == [6, 3]
    war.send(NATO, "retreat")
    (taken,) = war.events(LossesTaken)
    assert (taken.absorbed, taken.losses) == (6, ())


@rule("11.61")
@pytest.mark.parametrize(("roll", "asked"), [(3, (PACT, "mission")), (5, (NATO, "retreat"))])
def test_a_retreat_needs_one_hit(roll, asked):
    assert under_fire("55-1 3919 1", "35-1 4019 2", roll=roll).asked == asked


@rule("11.61", "11.81")
def test_nobody_retreats_from_defensive_fire():
    war = pact_attack("55-1 3919 9", "35-1 4019 4")
    war.send(PACT, "standing retreat ask; assault 4019 with 55; fire none")
    assert (war.asked, war["55-1"].steps) == ((PACT, "mission"), 7)


@rule("11.62", "11.67", "11.51")
def test_the_whole_stack_retreats_to_one_hex_and_is_used():
    war = under_fire("55-1 3919 2", "35-1 4019 2", "1/3-1 4019 2", "35-hq 4019 1")
    assert war.refused(NATO, "retreat to 4219").rule == "11.63"
    war.send(NATO, "retreat to 4119")
    assert {(unit.hex, unit.used) for unit in war.state.on_map(NATO)} == {(4119, True)}


@rule("11.51", "11.67")
def test_a_stack_that_stands_is_not_used():
    war = under_fire("55-1 3919 2", "35-1 4019 2")
    war.send(NATO, "retreat none")
    assert (war["35-1"].hex, war["35-1"].steps, war["35-1"].used) == (4019, 1, False)


@rule("11.63", "11.92")
@pytest.mark.parametrize(("blown", "open_"), [((), {4119}), ([(4019, 4119)], set())])
def test_no_retreat_into_the_enemy_or_over_an_unbridged_river(blown, open_):
    war = under_fire(
        *("55-1 3919 2", "20g-hq 3918 1", "35-1 4019 2"),
        rivers=between((4019, 4020), (4019, 4119)),
        main=between((4019, 4018), (4019, 4118)),
        roads=[(4019, 4119)],
        blown=blown,
    )
    if open_:
        assert set(priorities(war)) == open_
        for hex_ in (3918, 4118):
            assert war.refused(NATO, f"retreat to {hex_}").rule == "11.63"
    else:
        assert (war.asked, war["35-1"].steps) == ((PACT, "mission"), 1)


@rule("11.63")
def test_no_retreat_out_of_the_play_area():
    war = under_fire("55-1 2619 2", "35-1 2519 2", objective=2519)
    assert set(priorities(war)) == {2518, 2520, 2620}


@rule("11.92", "15.2")
def test_the_pact_cannot_retreat_into_a_nato_city():
    war = nato_attack("35-1 4119 2", "55-1 4019 2", terrain={3918: "city"})
    war.send(PACT, "standing defend never; standing retreat ask")
    war.send(NATO, "assault 4019 with 35-1")
    assert war.refused(PACT, "retreat to 3918").rule == "11.63"
    assert war.accepts(PACT, "retreat to 3919")


@example("retreat-priorities")
@rule("11.66", "11.92")
def test_the_rulebooks_retreat():
    state = position("35-1 2007 1", "55-1 1907 1", "60-1 1906 1", "35-2 2106 1", "1/3-1 2006 1")
    ring = {2007, *neighbours(2007)}
    board = replace(state.board, terrain=dict.fromkeys(ring, Terrain.CLEAR))
    state.scenario = replace(state.scenario, board=board, area=frozenset(ring))
    state.mission = Mission(PACT, Activity.ASSAULT, 2007, units=["55-1"], firers=["55-1"])
    assert retreat.priorities(state, 2007) == {2006: 3, 2008: 2, 2106: 7, 2107: 8}
    assert retreat.retreat_hexes(state, 2007) == [2107]


@example("lowest-priority-labels-a-hex")
@rule("11.92")
def test_a_hex_that_fits_two_rows_takes_the_lower():
    assert priorities(under_fire("55-1 3919 2", "35-1 4019 2", "35-3 4020 2"))[4020] == 2


@rule("11.66", "11.92")
@pytest.mark.parametrize(
    ("others", "priority"),
    [
        ((), 8),
        (("35-3 4119 8",), 7),
        (("1/3-1 4119 1",), 6),
        (("1/3-1 4119 1", "35-3 4119 1"), 6),
        (("35-3 4119 8", "35-7 4119 1"), 5),
        (("35-hq 4015 1", "35-3 4119 8", "35-7 4119 1"), 4),
        (("36-hq 4015 1",), 8),
        (("35-hq 4015 1", "12pz-hq 4321 1"), 8),
        (("35-hq 4015 1", "20g-hq 4220 1"), 3),
        (("60-1 4220 0",), 3),
    ],
)
def test_each_retreat_priority(others, priority):
    assert priorities(under_fire("55-1 3919 2", "35-1 4019 2", *others))[4119] == priority


@rule("11.92")
def test_another_pact_division_counts_as_overstacking():
    war = nato_attack("35-1 4119 2", "55-1 4019 2", "112-1 3919 1", "60-1 3918 1")
    war.send(PACT, "standing defend never; standing retreat ask")
    war.send(NATO, "assault 4019 with 35-1")
    assert priorities(war) == {3918: 7, 3919: 5, 4018: 8, 4020: 2, 4118: 2}


@rule("11.66", "11.92")
def test_the_owner_chooses_only_among_the_highest():
    war = under_fire("55-1 3919 2", "35-1 4019 2", "35-3 4018 1")
    assert war.game.briefing(NATO).question.hexes == (4118, 4119)
    assert war.refused(NATO, "retreat to 4018").rule == "11.92"
    war.send(NATO, "retreat to 4118")
    assert war["35-1"].hex == 4118


@rule("11.65", "11.85", "13.14")
def test_retreat_fire_follows_the_losses_and_hits_only_those_who_retreat():
    war = pact_attack(
        *("55-1 3919 4", "60-1 4220 3 used", "20g-a1 3619 1", "20g-hq 3619 1"),
        *("35-1 4019 4", "35-3 4119 2"),
        rivers=between(*((4019, other) for other in (3918, 4018, 4020, 4118))),
        positions=[4119],
    )
    war.send(NATO, "standing defend never; standing retreat ask")
    war.send(PACT, "standing shoot ask; assault 4019 with 55")
    war.send(NATO, "retreat")
    assert (war.asked, war["35-1"].hex) == ((PACT, "shoot"), 4119)
    for unit in ("55-1", "20g-a1"):
        assert war.refused(PACT, f"shoot with {unit}").rule == "11.85"
    war.send(PACT, "shoot with all")
    (fired,) = fires(war, "retreat")
    assert (fired.hex, strengths(fired)) == (4119, {"60-1": 6})
    assert fired.targets == (Target("35-1", 3, 3),)
    assert (war["35-1"].steps, war["35-3"].steps, war["35-3"].used) == (2, 2, False)
    assert len(war.events(Retreated)) == 1


@rule("11.54", "11.72")
def test_a_stack_may_die_before_it_can_retreat():
    war = under_fire("55-1 3919 9", "35-1 4019 1")
    war.send(NATO, "retreat")
    assert ("35-1" in war, war.events(Retreated)) == (False, [])


def advancing(*units, fire="all", **ground):
    """The 55th and any other regiment have emptied 4019."""
    war = pact_attack(*units, "35-hq 4019 1", **ground)
    war.send(NATO, "standing retreat never")
    war.send(PACT, f"assault 4019 with all; fire with {fire}; advance ask")
    assert war.asked == (PACT, "advance")
    return war


@rule("11.71", "11.72")
def test_an_advance_is_free_of_cost_and_of_infiltration_fire():
    war = pact_attack("55-1 3619 9", "35-hq 4019 1", "35-7 4020 1", terrain={4019: "heavy woods"})
    war.send(NATO, "standing retreat never")
    war.send(PACT, "assault 4019 with 55; move 55-1 to 3919; advance 55-1")
    assert war["55-1"].hex == 4019
    assert not fires(war, "infiltration")
    assert war.refused(PACT, "advance 55-1").rule == "10.1"


@rule("11.72")
def test_no_advance_while_an_enemy_is_left():
    war = pact_attack("55-1 3919 2", "35-1 4019 2")
    war.send(NATO, "standing defend never; standing retreat never")
    war.send(PACT, "assault 4019 with 55; advance 55-1")
    assert war["55-1"].hex == 3919


@rule("11.72")
def test_nobody_has_to_advance():
    war = advancing("55-1 3919 9")
    war.send(PACT, "advance none")
    assert (war.events(Advanced), war.asked) == ([], (PACT, "mission"))


@rule("11.72", "11.81")
def test_only_those_that_fired_advance():
    war = advancing("55-1 3919 5", "55-2 3919 4", "60-1 3919 1", fire="55-1")
    for line in ("advance 55-2", "advance 60-1", "merge 55-2 into 55-1; advance 55-1"):
        assert war.refused(PACT, line).rule == "11.72"
    war.send(PACT, "advance all")
    assert [unit.id for unit in war.state.stack(4019)] == ["55-1"]


@rule("11.72")
def test_ten_steps_advance_and_a_unit_may_split_to_do_so():
    war = advancing("55-1 3919 9", "60-1 3918 9")
    for line in ("advance all", "advance 55-1; advance 60-1 steps 2"):
        assert war.refused(PACT, line).rule == "11.72"
    war.send(PACT, "advance 55-1; advance 60-1 steps 1")
    assert {unit.id: unit.steps for unit in war.state.stack(4019)} == {"55-1": 9, "60-2": 1}
    assert (war["60-1"].hex, war["60-1"].steps, war["60-2"].used) == (3918, 8, True)


@rule("11.72", "9.23")
@pytest.mark.parametrize("line", ["advance 55-1 steps 7", "advance auto"])
def test_the_unmasked_steps_of_a_partly_masked_unit_may_advance(line):
    war = advancing("20g-a1 3919 3 used", "55-1 3919 9")
    assert war.events(Fired)[0].total == 21
    for wrong in ("advance 55-1", "advance 55-1 steps 8"):
        assert war.refused(PACT, wrong).rule == "11.72"
    war.send(PACT, line)
    assert [unit.steps for unit in war.state.stack(4019)] == [7]


@rule("11.73")
@pytest.mark.parametrize(
    ("bridge", "allowed"),
    [
        ({}, False),
        ({"roads": [(3919, 4019)]}, True),
        ({"roads": [(3919, 4019)], "blown": [(3919, 4019)]}, False),
    ],
)
def test_an_advance_over_a_river_needs_an_intact_bridge(bridge, allowed):
    war = advancing("55-1 3919 5", "55-2 3918 4", rivers=between((3919, 4019)), **bridge)
    assert war.accepts(PACT, "advance 55-1") is allowed
    if not allowed:
        assert war.refused(PACT, "advance 55-1").rule == "11.73"


@rule("11.72", "17.3")
@pytest.mark.parametrize(("line", "left"), [("raze 3919", set()), ("raze none", {3919})])
def test_an_advancing_unit_may_raze_the_position_that_it_leaves(line, left):
    war = advancing("55-1 3919 9", positions=[3919])
    war.send(PACT, f"advance 55-1; {line}")
    assert (war["55-1"].hex, war.state.markers.positions) == (4019, left)
