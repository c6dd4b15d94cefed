"""Electronic warfare (22)."""

import pytest

from engine.events import CombatJammed, Declined, GunsDeclared, ManeuverJammed, Stopped
from engine.markers import CombatJamming
from tests.engine.harness import NATO, PACT, advanced
from tests.engine.rules.advanced.sky import last, nato_turn, next_turn, pact_turn, plotted, sorties

EAST = ("55-1 3519 5", "20g-hq 3019 1", "20g-fwd 3020 1")
WEST = ("1/3-1 4019 3", "1/3-hq 4519 1", "3m-hq 4520 1")


def nato_activates(*units, ew=("20g-hq", "20g-fwd"), standing="standing jam ask", **position):
    war = advanced(*units, first=NATO, ew=ew, points=(4, 0), also=["1/3"], **position)
    war.send(PACT, standing) if standing else None
    war.send(NATO, "activate 1/3")
    return war


def pact_activates(*units, how="march", standing="standing jam ask", **position):
    war = advanced(*units, ew=["3m-hq", "1/3-hq"], plan=plotted(units, how), **position)
    war.send(NATO, standing) if standing else None
    war.send(PACT, "activate 20g")
    return war


def attack(*more, **position):
    """The 55th stands next to 4019, which has a helicopter, two guns and a reserve to call on."""
    defence = ("1/3-1 4019 4", "1/3-5 4219 2", "3m-a1 4519 2", "3m-a2 4519 2", "1/3-hq 4519 1")
    return pact_turn(
        *defence, "55-1 3919 9", *EAST[1:], *more, ew=["20g-hq", "20g-fwd"], **position
    )


def tried(war):
    return [(jam.hq, jam.hex or jam.regiment) for jam in war.events(ManeuverJammed)]


@pytest.mark.rule("22.11")
def test_an_asset_dies_with_its_hq_and_does_not_come_back():
    war = pact_turn("1/3-hq 4019 1", "1/3-1 4219 1", "55-1 3919 9", ew=["1/3-hq"])
    war.send(
        NATO, "auto everything; standing react never; standing retreat never; standing jam ask"
    )
    war.send(PACT, "assault 4019 with 55")
    assert "1/3-hq" not in war
    next_turn(war)
    war.send(PACT, "plan 55 march; activate 20g")
    assert "1/3-hq" in war
    assert war.asked == (PACT, "mission")


@pytest.mark.rule("22.11", "22.12")
@pytest.mark.parametrize("unit", ["20g-fwd", "55-1"])
def test_only_the_hqs_that_the_scenario_names_may_jam(unit):
    war = nato_activates(*EAST, *WEST, ew=["20g-hq"])
    assert war.refused(PACT, f"jam 4019 with {unit}").rule == "22.12"
    assert war.accepts(PACT, "jam 4019 with 20g-hq")


@pytest.mark.rule("22.13")
def test_an_asset_jams_once_a_turn_and_leaves_its_hq_unused():
    war = nato_activates(*EAST, *WEST, "1/3-2 4021 1", "35-1 4023 1", ew=["20g-hq"])
    assert not war.accepts(PACT, "jam 4019 with 20g-hq; jam 4021 with 20g-hq")
    war.send(PACT, "jam 4019")
    assert not war["20g-hq"].used
    war.send(NATO, "end")
    war.send(PACT, "pass")
    war.send(NATO, "activate 35")
    assert war.asked == (NATO, "mission")
    next_turn(war)
    war.send(PACT, "plan 55 march; pass")
    war.send(NATO, "activate 35")
    assert war.asked == (PACT, "jam")


@pytest.mark.rule("22.21")
def test_the_jammer_knows_the_formation_and_none_of_its_missions():
    war = advanced(*EAST, *WEST, first=NATO, ew=["20g-hq"])
    war.send(PACT, "standing jam ask")
    war.send(NATO, "activate 1/3; march 1/3-1 to 4020; end")
    view = war.game.view(PACT)
    assert (war.asked, view.tracks.active, view.mission) == ((PACT, "jam"), "1/3", None)
    war.send(PACT, "jam none")
    assert war["1/3-1"].hex == 4020
    assert tried(war) == []


@pytest.mark.rule("22.22")
def test_every_attempt_is_declared_in_one_answer_and_at_any_range():
    war = nato_activates(*EAST, *WEST, "1/3-2 6519 1")
    war.send(PACT, "jam 4019 with 20g-fwd; jam 6519 with 20g-hq", dice=[3, 10])
    assert tried(war) == [("20g-fwd", 4019), ("20g-hq", 6519)]
    assert war.asked == (NATO, "mission")
    assert war.events(ManeuverJammed, NATO) == war.events(ManeuverJammed)


@pytest.mark.rule("22.23")
def test_the_pact_jams_the_brigade_and_its_nations_independents_in_one_hex():
    war = nato_activates(*EAST, *WEST, "3m-a1 4019 1", "2/3-1 4019 1", "12pz-a1 4019 1")
    assert war.refused(PACT, "jam 1/3").rule == "22.23"
    war.send(PACT, "jam 4019", dice=[10])
    assert {u.id for u in war.state.units.values() if u.used} == {"1/3-1", "3m-a1"}


@pytest.mark.rule("22.23")
@pytest.mark.parametrize(("hq", "sheltered"), [("2/3-hq", True), ("35-hq", False)])
def test_any_hq_of_their_nation_shelters_nato_units(hq, sheltered):
    war = nato_activates(*EAST, *WEST, "1/3-2 4021 1", f"{hq} 4019 1")
    assert war.accepts(PACT, "jam 4019") != sheltered


@pytest.mark.rule("22.24")
def test_nato_jams_a_regiment_and_all_that_is_stacked_with_it():
    war = pact_activates(*EAST, *WEST, "55-2 3521 2", "20g-a1 3521 1", "57-1 3523 2")
    assert war.refused(NATO, "jam 3523").rule == "22.24"
    war.send(NATO, "jam 55", dice=[10])
    assert {u.id for u in war.state.units.values() if u.used} == {"55-1", "55-2", "20g-a1"}


@pytest.mark.rule("22.24")
def test_one_unit_with_a_superior_hq_shelters_its_regiment():
    war = pact_activates(*EAST, *WEST, "55-2 3019 1", "57-1 3523 2", "112-1 3525 2")
    assert war.refused(NATO, "jam 55").rule == "22.24"
    assert war.refused(NATO, "jam 112").rule == "22.24"  # of another division
    assert war.accepts(NATO, "jam 57")


@pytest.mark.rule("22.24")
def test_nato_jams_a_hex_of_independents_unless_a_superior_hq_is_there():
    war = pact_activates(*EAST, *WEST, "20g-a1 3519 1", "8ga-a1 3519 1", "20g-a2 3019 1")
    assert war.refused(NATO, "jam 3019").rule == "22.24"
    war.send(NATO, "jam 3519", dice=[10])
    assert last(war, ManeuverJammed).units == ("20g-a1", "8ga-a1")


@pytest.mark.rule("22.25")
def test_a_target_is_tried_only_once():
    war = nato_activates(*EAST, *WEST)
    assert war.refused(PACT, "jam 4019 with 20g-hq; jam 4019 with 20g-fwd").rule == "22.25"
    assert pact_activates(*EAST, *WEST).refused(NATO, "jam 55; jam 55").rule == "22.25"


@pytest.mark.rule("22.26", "22.27", "22.41")
@pytest.mark.parametrize(("roll", "thirds"), list(enumerate([0, 0, 0, 0, 0, 1, 1, 2, 2, 3], 1)))
def test_the_maneuver_jamming_table(roll, thirds):
    war = nato_activates(*EAST, *WEST, standing="standing jam 4019 with 20g-hq", dice=[roll])
    assert (war["1/3-1"].marks.jammed, war["1/3-1"].used) == (thirds % 3, thirds == 3)
    assert war.state.tracks.ew_lost == ({"20g-hq"} if roll <= 2 else set())
    assert "20g-hq" in war


@pytest.mark.rule("22.26", "22.43")
def test_only_the_unmodified_roll_loses_the_asset():
    war = nato_activates(*EAST, *WEST, terrain={4019: "city"})
    assert not war.send(PACT, "jam 4019", dice=[3]).verdict.errors
    assert not last(war, ManeuverJammed).asset_lost
    war = nato_activates(*EAST, WEST[0])
    war.send(PACT, "jam 4019", dice=[2])
    assert last(war, ManeuverJammed).factors == (("out of command", 1),)
    assert last(war, ManeuverJammed).asset_lost


@pytest.mark.example("jammed-allowances")
@pytest.mark.rule("22.28")
@pytest.mark.parametrize(("thirds", "long", "short"), [(1, 4, 2), (2, 2, 1)])
def test_a_marker_cuts_every_allowance(thirds, long, short):
    units, marks = ("1/3-1 4019 3", "55-1 3019 1"), {"1/3-1": {"jammed": thirds}}
    war = nato_turn(*units, marks=marks)
    reserve = advanced(*units, marks=marks, phase="reserve", first=NATO, points=(4, 0))
    for game, order, reach in (
        (war, "march", long),
        (war, "hasty with 1/3-1; move", long),
        (war, "assault with 1/3-1; move", short),
        (reserve, "redeploy", short),
    ):
        assert game.accepts(NATO, f"{order} 1/3-1 to {4019 + reach}")
        assert game.refused(NATO, f"{order} 1/3-1 to {4020 + reach}").rule == "22.28"


@pytest.mark.rule("22.28")
def test_a_jammed_reaction_falls_short():
    war = attack("1/3-6 4319 1", marks={id_: {"jammed": 1} for id_ in ("1/3-5", "1/3-6")})
    war.send(PACT, "assault 4019 with 55")
    assert war.accepts(NATO, "react 1/3-5")
    assert not war.accepts(NATO, "react 1/3-6")


@pytest.mark.rule("22.28")
def test_a_jammed_unit_can_always_move_one_hex():
    war = nato_turn("1/3-1 4019 3", marks={"1/3-1": {"jammed": 2}}, terrain={4020: "heavy woods"})
    war.send(NATO, "march 1/3-1 to 4020")
    assert war["1/3-1"].hex == 4020


@pytest.mark.rule("22.29")
def test_a_marker_goes_when_its_unit_is_used_or_else_at_bookkeeping():
    war = nato_activates(*EAST, *WEST, "1/3-2 4019 1")
    war.send(PACT, "jam 4019", dice=[6])
    war.send(NATO, "march 1/3-1 to 4020; end")
    for side in (NATO, PACT):
        assert [unit.id for unit in war.game.view(side).units if unit.marks.jammed] == ["1/3-2"]
    next_turn(war)
    assert not any(unit.marks.jammed for unit in war.state.units.values())


@pytest.mark.example("jam-city-hex")
@pytest.mark.example("jam-clear-hex")
@pytest.mark.rule("22.29")
def test_two_tens_on_a_city_and_on_clear_ground():
    war = nato_activates("55-1 3019 5", *EAST[1:], *WEST, "3m-a1 4021 2", terrain={4019: "city"})
    war.send(PACT, "jam 4019; jam 4021", dice=[10, 10])
    assert [jam.factors for jam in war.events(ManeuverJammed)] == [(("city", -2),), ()]
    assert (war["1/3-1"].marks.jammed, war["1/3-1"].used) == (2, False)
    assert war.refused(NATO, "march 3m-a1 to 4022").rule == "4.63"


@pytest.mark.rule("22.43")
@pytest.mark.parametrize(
    ("units", "ground", "modifier"),
    [
        (("1/3-1 5019 1", "1/3-hq 6019 1"), {}, 0),
        (("1/3-1 5019 1", "1/3-hq 6119 1", "2/3-hq 5020 1"), {}, 1),
        (("1/3-1 5019 1", "3m-a1 5019 1", "2/3-hq 5020 1"), {}, 0),
        (("1/3-1 5119 1", "1/3-hq 6019 1"), {}, -2),
        (("1/3-1 5019 1", "1/3-hq 6019 1"), {"positions": [5019]}, -1),
        (("1/3-1 5019 1", "1/3-hq 6019 1"), {"terrain": {5019: "town"}}, -1),
        (("1/3-1 5019 1", "1/3-hq 6019 1"), {"terrain": {5019: "city"}, "positions": [5019]}, -3),
    ],
)
def test_the_modifiers_against_nato(units, ground, modifier):
    order = f"standing jam {units[0].split()[1]}"
    war = nato_activates(*EAST, *units, standing=order, dice=[8], **ground)
    assert sum(amount for _, amount in last(war, ManeuverJammed).factors) == modifier
    assert war["1/3-1"].marks.jammed == {1: 2, 0: 2, -1: 1, -2: 1, -3: 0}[modifier]


@pytest.mark.rule("22.43")
def test_a_regiment_counts_its_farthest_and_its_best_dug_in_unit_but_no_city():
    war = pact_activates(
        *EAST, *WEST, "55-2 2519 1", "55-3 2419 1", positions=[2519], terrain={3519: "city"}
    )
    war.send(NATO, "jam 55")
    assert dict(last(war, ManeuverJammed).factors) == {"improved position": -1, "distance": -2}


def test_by_default_each_asset_takes_the_largest_target_that_is_near_and_not_sheltered():
    units = ("1/3-1 3619 2", "1/3-2 3620 4", "1/3-3 3520 5", "1/3-4 4519 5", "1/3-hq 4019 1")
    war = nato_activates(*EAST, *units, standing=None, terrain={3520: "city"})
    assert tried(war) == [("20g-fwd", 3620), ("20g-hq", 3619)]


def test_by_default_the_pact_keeps_an_asset_for_its_attack():
    war = nato_activates(*EAST, *WEST, "1/3-2 4020 1", standing=None, plan={"55": "assault"})
    assert len(tried(war)) == 1


@pytest.mark.parametrize(
    ("standing", "targets"),
    [
        (None, [("1/3-hq", "55")]),
        ("standing jam never", []),
        ("standing jam never for 1/3-hq", [("3m-hq", "55")]),
        ("standing jam never; standing jam 55 if enemy within 5", [("1/3-hq", "55")]),
        ("standing jam never; standing jam 55 if enemy within 4", []),
    ],
)
def test_standing_orders_for_jamming(standing, targets):
    assert tried(pact_activates(*EAST, *WEST, standing=standing)) == targets


def test_jamming_that_hits_a_named_unit_holds_the_rest_of_the_mail():
    war = advanced(*EAST, *WEST, first=NATO, ew=["20g-hq"])
    war.send(NATO, "activate 1/3; march 1/3-1 to 4020; end", dice=[6])
    assert (war.asked, war["1/3-1"].hex) == ((NATO, "mission"), 4019)
    assert war.events(Stopped, PACT) == []
    war.send(NATO, "continue")
    assert war["1/3-1"].hex == 4020


def test_a_dummy_is_jammed_like_any_unit():
    wars = [nato_activates(*EAST, f"1/3-1 4019 {n}", standing=None, dice=[6]) for n in (0, 4)]
    assert tried(wars[0])
    assert wars[0].events(seen_by=PACT) == wars[1].events(seen_by=PACT)


@pytest.mark.rule("22.31")
def test_combat_jamming_needs_an_objective_has_no_target_and_is_only_done_if_written():
    war = attack()
    assert not war.accepts(PACT, "assault with 55; jam with 20g-hq")
    assert not war.accepts(PACT, "assault 4019 with 55; jam 4019 with 20g-hq")
    war.send(PACT, "assault 4019 with 55")
    assert war.events(CombatJammed) == []


@pytest.mark.rule("22.32", "22.13")
def test_one_asset_makes_the_one_attempt_of_a_mission():
    war = attack("57-1 4020 5")
    war.send(NATO, "standing react never; standing retreat never; standing guns never")
    war.send(PACT, "assault 4019 with 55; jam with 20g-hq; jam with 20g-fwd; fire none")
    assert [jam.hq for jam in war.events(CombatJammed)] == ["20g-hq"]
    assert war.refused(PACT, "assault 4019 with 57; jam with 20g-hq").rule == "22.13"


@pytest.mark.rule("22.33")
def test_an_enemy_hq_next_to_any_active_unit_forbids_it():
    war = attack("55-2 3719 1", "35-hq 3619 1")
    assert war.refused(PACT, "assault 4019 with 55; jam with 20g-hq").rule == "22.33"
    assert attack("57-1 3719 1", "35-hq 3619 1").accepts(PACT, "assault 4019 with 55; jam")


@pytest.mark.rule("22.34")
@pytest.mark.parametrize(
    ("attacker", "hq", "allowed"),
    [
        ("55-1 3919 9", "20g-fwd 2919 1", True),
        ("55-1 3919 9", "20g-fwd 2819 1", False),
        ("55-1 3819 9", "20g-fwd 3619 1", False),
        ("55-1 3919 9", "39g-fwd 3619 1", False),
    ],
)
def test_the_hq_must_command_an_attacker_next_to_the_objective(attacker, hq, allowed):
    war = pact_turn("1/3-1 4019 4", attacker, hq, ew=[hq.split()[0]])
    order = f"assault 4019 with 55; jam with {hq.split()[0]}"
    assert war.accepts(PACT, order) if allowed else war.refused(PACT, order).rule == "22.34"


@pytest.mark.rule("22.35", "22.36", "22.42")
@pytest.mark.parametrize("roll", range(1, 11))
def test_the_combat_jamming_table(roll):
    war = attack(flights={"ah64-1": 1})
    war.send(NATO, "standing react never; standing cover; standing guns all")
    war.send(PACT, "assault 4019 with 55; jam with 20g-hq; fire none", dice=[roll])
    guns = [gun for declared in war.events(GunsDeclared) for gun in declared.guns]
    assert len(sorties(war)) == (roll < 6)
    assert len(guns) == (2 if roll < 7 else 1 if roll == 7 else 0)
    assert any(each.topic == "react" for each in war.events(Declined)) == (roll < 9)
    assert last(war, CombatJammed, NATO).asset_lost == (roll <= 2)
    assert war.state.tracks.ew_lost == ({"20g-hq"} if roll <= 2 else set())


@pytest.mark.rule("22.36")
def test_a_jammed_defender_is_told_what_he_may_not_use():
    war = attack(flights={"ah64-1": 1})
    war.send(PACT, "assault 4019 with 55; jam", dice=[7])
    assert war.refused(NATO, "react none; guns 3m-a1 3m-a2").rule == "22.36"
    assert war.accepts(NATO, "react 1/3-5; guns 3m-a2")


@pytest.mark.rule("22.36", "22.42", "22.43")
@pytest.mark.parametrize(("roll", "guns"), [(8, 1), (9, 0)])
def test_the_pact_loses_nothing_until_it_loses_its_one_gun(roll, guns):
    war = nato_turn(
        *("1/3-1 3919 6", "1/3-hq 3619 1", "55-1 4019 3", "20g-a1 4419 4", "20g-hq 4419 1"),
        ew=["1/3-hq"],
        positions=[4019],
    )
    war.send(NATO, "assault 4019 with 1/3-1; jam", dice=[roll])
    assert last(war, CombatJammed).factors == (("improved position", -1),)
    assert len(war.events(GunsDeclared)) == guns


def test_combat_jamming_can_be_asked_for_or_left_standing():
    war = attack()
    war.send(PACT, "assault 4019 with 55; jam ask")
    assert war.asked == (PACT, "jam")
    war.send(PACT, "jam with 20g-fwd", dice=[9])
    assert last(war, CombatJammed).silence is CombatJamming.NO_REACTION
    war = attack()
    war.send(PACT, "standing jam with 20g-fwd; assault 4019 with 55")
    assert last(war, CombatJammed).hq == "20g-fwd"
