"""Chapter 11, but for retreat and advance."""

import pytest

from engine.decisions import FireKind, Target
from engine.events import Fired, LossesTaken, Retreated
from engine.rules import fire
from tests.engine.harness import NATO, PACT, position
from tests.engine.rules.combat import between, fires, nato_attack, pact_attack, strengths

rule, example = pytest.mark.rule, pytest.mark.example

RIVER = {"rivers": between((4119, 4019))}
WOODS = {"terrain": {4119: "heavy woods"}}


def offensive_fire(*units, roll=5, **ground):
    """The U.S. 1st Brigade's units fire on 4019, unopposed."""
    war = nato_attack(*units, "55-1 4019 9", active="1/3", **ground)
    war.send(PACT, "standing defend never; standing retreat never")
    war.send(NATO, "assault 4019 with all", dice=[roll])
    (fired,) = war.events(Fired)
    return fired


@rule("11.32", "11.33", "11.34", "11.35", "11.38")
@pytest.mark.parametrize(
    ("ground", "total"),
    [
        pytest.param({}, 18, marks=example("base-fire-strength")),
        pytest.param(RIVER, 9, marks=example("armor-over-river")),
        pytest.param(WOODS, 3, marks=example("armor-from-heavy-woods")),
        pytest.param(WOODS | RIVER, 3, marks=example("armor-from-heavy-woods-over-river")),
        ({"main": between((4119, 4019))}, 9),
        (RIVER | {"roads": [(4119, 4019)]}, 9),
        ({"rivers": between((4119, 4020))}, 18),
        ({"terrain": {4119: "light woods", 4019: "light woods"}}, 18),
        ({"hills": [4119, 4019], "positions": [4119, 4019]}, 18),
    ],
)
def test_the_fire_of_three_tank_steps(ground, total):
    assert offensive_fire("1/3-1 4119 3", **ground).total == total


@rule("11.33", "11.34")
@pytest.mark.parametrize("hex_", [4119, 4019])
@pytest.mark.parametrize("terrain", ["heavy woods", "town", "city"])
def test_close_terrain_at_either_end_cuts_all_but_infantry(terrain, hex_):
    state = position(
        *("1/3-1 4119 2", "1/3-5 4119 2", "2/11-2 4119 2", "3m-a1 4119 2"),
        terrain={hex_: terrain},
    )
    shots = [fire.direct_shot(state, unit, 4019) for unit in state.stack(4119)]
    assert [shot.strength for shot in shots] == [2, 6, 2, 2]


@rule("11.31", "11.34", "11.35", "11.37", "11.22")
@pytest.mark.parametrize(("third", "total"), [((), 6), (("1/3-7 4020 1",), 9)])
def test_fractions_are_kept_until_the_total(third, total):
    rivers = between((4119, 4019), (4118, 4019))
    fired = offensive_fire("1/3-5 4119 3", "1/3-6 4118 1", *third, rivers=rivers)
    assert (strengths(fired)["1/3-5"], fired.total) == (4.5, total)


@rule("11.37")
def test_the_total_is_rounded_down():
    assert offensive_fire("1/3-5 4119 3", **RIVER).total == 4


@rule("11.34")
def test_halving_never_goes_below_the_steps():
    state = position("55hs-7 4119 3", **RIVER)
    assert fire.direct_shot(state, state.units["55hs-7"], 4019).strength == 3


@rule("11.41", "11.42", "11.91")
@pytest.mark.parametrize(("roll", "hits"), list(enumerate([0, 1, 2, 2, 3, 3, 4, 4, 5, 6], 1)))
def test_the_combat_results_table(roll, hits):
    assert offensive_fire("1/3-1 4119 1", roll=roll).hits == hits


@example("hits-from-strength-one")
@rule("11.42")
def test_the_modifier_alone_can_score_but_never_takes_hits_away():
    fired = offensive_fire("1/3-1 4119 1", roll=9, **WOODS)
    assert (fired.total, fired.modifier, fired.hits) == (1, 2, 2)
    assert offensive_fire("1/3-1 4119 1", roll=1, **WOODS).hits == 0


@example("hits-from-strength-23")
@rule("11.43")
def test_a_strength_of_23_and_a_roll_of_7():
    fired = offensive_fire(
        "1/3-1 4118 3", "1/3-2 4119 2", "1/3-5 4119 1", roll=7, terrain={4119: "town"}
    )
    assert (fired.total, fired.modifier, fired.hits) == (23, 1, 12)


@rule("11.52", "11.53", "11.81")
@pytest.mark.parametrize(
    ("terrain", "extras", "offensive", "other"),
    [
        ("clear", "", (0, 0), (0, 0)),
        ("light woods", "", (2, 1), (1, 1)),
        ("heavy woods", "", (3, 1), (1, 1)),
        ("town", "", (4, 1), (2, 1)),
        ("city", "", (6, 1), (2, 1)),
        ("clear", "hills", (1, 1), (0, 0)),
        ("clear", "positions", (2, 1), (0, 0)),
        ("town", "hills positions", (7, 3), (2, 1)),
    ],
)
def test_what_terrain_adds_to_infantry_and_to_others(terrain, extras, offensive, other):
    state = position(
        *("35-3 4019 1", "55hs-7 4019 1", "35-1 4019 1", "2/11-2 4019 1", "35-a1 4019 1"),
        "35-hq 4019 1",
        terrain={4019: terrain},
        **{extra: [4019] for extra in extras.split()},
    )
    for kind in FireKind:
        infantry, rest = offensive if kind is FireKind.OFFENSIVE else other
        for target in fire.targets_of(state, state.stack(4019), kind):
            added = target.defense - state.units[target.unit].kind.defense
            assert added == (infantry if target.unit in ("35-3", "55hs-7") else rest)


@example("too-few-hits")
@rule("11.55")
def test_too_few_hits_do_nothing():
    war = nato_attack("35-1 4119 1", "55-1 4019 2")
    war.send(PACT, "standing defend never; standing retreat never")
    war.send(NATO, "assault 4019 with 35-1")
    (fired,) = war.events(Fired)
    assert (fired.hits, fired.targets) == (2, (Target("55-1", 2, 3),))
    assert war["55-1"].steps == 2


def thirteen_hits(answer):
    war = pact_attack("55-1 3919 9", "1/3-1 4019 1", "1/3-5 4019 3", terrain={4019: "light woods"})
    war.send(NATO, "standing defend never; standing retreat ask")
    war.send(PACT, "standing kill ask; assault 4019 with 55")
    (fired,) = war.events(Fired)
    assert (fired.hits, [target.defense for target in fired.targets]) == (13, [6, 4])
    war.send(NATO, answer)
    assert war.asked == (PACT, "kill")
    return war


def choices(war):
    return list(fire.legal_losses(war.game.pending.targets, war.game.pending.hits))


@example("losses-standing")
@rule("11.51", "11.55", "11.56")
def test_the_firer_picks_the_losses_and_need_not_take_the_most():
    war = thirteen_hits("retreat none")
    assert choices(war) == [{"1/3-5": 3}, {"1/3-1": 1, "1/3-5": 1}]
    for wrong in ("1/3-1 1/3-5 1/3-5", "1/3-5 1/3-5", "1/3-1", "1/3-1 1/3-1", "1/3-2"):
        assert war.refused(PACT, f"kill {wrong}").rule == "11.55"
    assert war.accepts(PACT, "kill 1/3-5 1/3-5 1/3-5")
    war.send(PACT, "kill 1/3-1 1/3-5")
    assert ("1/3-1" in war, war["1/3-5"].steps) == (False, 2)


@example("losses-retreating")
@rule("11.51", "11.54", "11.56")
def test_a_retreat_absorbs_the_best_defense_even_if_that_step_is_then_lost():
    war = thirteen_hits("retreat")
    assert (war.game.pending.hits, choices(war)) == (7, [{"1/3-5": 1}, {"1/3-1": 1}])
    war.send(PACT, "kill 1/3-1")
    assert war.events(LossesTaken)[0].absorbed == 6
    assert [retreated.units for retreated in war.events(Retreated)] == [("1/3-5",)]


@rule("11.24")
def test_nobody_has_to_fire():
    war = pact_attack("55-1 3919 9", "35-1 4019 2")
    war.send(NATO, "standing defend ask")
    war.send(PACT, "assault 4019 with 55; fire none")
    war.send(NATO, "defend none")
    assert war.asked == (PACT, "mission")
    assert not war.events(Fired)


@rule("11.26")
def test_a_second_attack_on_a_hex_may_follow_the_choice_of_losses():
    war = pact_attack("55-1 3919 4", "60-1 3918 3", "36-1 4019 1", "36-5 4019 3")
    war.send(NATO, "standing defend never; standing retreat never")
    war.send(PACT, "assault 4019 with 55; kill ask")
    war.send(PACT, "kill 36-1; assault 4019 with 60")
    assert [fired.total for fired in war.events(Fired)] == [12, 6]


@rule("11.26", "10.1")
def test_a_second_attack_on_a_hex_is_held_if_the_first_takes_it():
    war = pact_attack("55-1 3919 9", "60-1 3918 3", "35-hq 4019 1")
    sent = war.send(PACT, "assault 4019 with 55; advance 55-1; assault 4019 with 60; end")
    assert not sent.verdict.warnings
    assert (war["55-1"].hex, war["60-1"].used, war.asked) == (4019, False, (PACT, "mission"))


def defending(*units, **ground):
    war = pact_attack(*units, **ground)
    war.send(NATO, "standing defend ask; standing guns never; standing react never")
    war.send(PACT, "assault 4019 with all; fire none")
    assert war.asked == (NATO, "defend")
    return war


@rule("11.25", "11.82")
def test_used_units_fire_but_not_hqs_nor_masked_units():
    war = defending("55-1 3919 9", "35-1 4019 2 used", "1/3-1 4019 2", "35-hq 4019 1")
    assert war.refused(NATO, "defend 35-hq").rule == "11.25"
    assert war.refused(NATO, "defend 1/3-1").rule == "11.25"
    war.send(NATO, "defend all")
    assert strengths(war.events(Fired)[0]) == {"35-1": 8}


@rule("11.25")
def test_masked_attackers_do_not_fire():
    war = pact_attack("55-1 3919 5", "60-1 3919 5", "35-hq 4019 1")
    assert war.refused(PACT, "assault 4019 with 55 60; fire with 60-1").rule == "11.25"
    war.send(PACT, "assault 4019 with 55 60")
    assert strengths(war.events(Fired)[0]) == {"55-1": 15}


@rule("11.81")
def test_only_the_group_fires_offensively_and_all_in_the_objective_suffer():
    war = pact_attack("55-1 3919 9", "60-1 3918 9", "35-3 4019 2", "1/3-5 4019 2")
    war.send(NATO, "standing defend never; standing retreat never")
    assert war.refused(PACT, "assault 4019 with 55; fire with 60-1").rule == "11.81"
    war.send(PACT, "assault 4019 with 55")
    assert strengths(war.events(Fired)[0]) == {"55-1": 27}
    assert not war.state.on_map(NATO)


@rule("11.26", "11.25")
def test_a_unit_fires_and_is_fired_on_in_each_attack():
    war = pact_attack("55-1 3919 3", "60-1 3918 3", "36-1 4019 1")
    war.send(PACT, "stop never; assault 4019 with 55; assault 4019 with 60", dice=[1] * 4)
    assert [fired.hex for fired in war.events(Fired)] == [3919, 4019, 3918, 4019]


@rule("11.82", "11.22")
def test_defensive_fire_needs_adjacency_not_a_zone_and_spares_inactive_units():
    war = defending(
        *("55-1 3919 5", "55-2 3821 4", "20g-a1 3919 1", "20g-a2 4118 1"),
        *("35-1 4019 2", "35-2 3921 2", "35-3 4519 2"),
        terrain={3919: "town"},
    )
    assert war.refused(NATO, "defend 35-1 on 4118").rule == "11.82"
    assert war.refused(NATO, "defend 35-1 on 3821").rule == "11.22"
    assert war.refused(NATO, "defend 35-3").rule == "11.22"
    war.send(NATO, "defend all")
    assert {fired.hex: fired.targets for fired in war.events(Fired)} == {
        3919: (Target("55-1", 5, 5),),
        3821: (Target("55-2", 4, 3),),
    }


@rule("11.21", "11.83")
def test_defensive_fire_splits_by_steps_into_one_fire_for_each_hex():
    war = defending("55-1 3919 5", "55-2 3918 4", "35-1 4019 3", "35-3 4019 2", "35-4 4020 1")
    assert war.refused(NATO, "defend 35-1 on 3919 steps 4").rule == "11.83"
    assert war.refused(NATO, "defend 35-1 on 3919; defend 35-1 on 3918").rule == "11.83"
    war.send(
        NATO,
        "defend 35-1 on 3919 steps 1; defend 35-3 on 3918; defend 35-1 on 3918; defend 35-4",
    )
    assert [(fired.hex, strengths(fired)) for fired in war.events(Fired)] == [
        (3919, {"35-1": 4, "35-4": 2}),
        (3918, {"35-3": 4, "35-1": 8}),
    ]


@rule("11.83")
def test_two_lines_for_one_target_are_one_shot_to_both_sides():
    war = defending("55-1 3919 5", "35-1 4019 2")
    war.send(NATO, "defend 35-1 on 3919 steps 1; defend 35-1 on 3919 steps 1")
    assert [strengths(war.events(Fired, side)[0]) for side in (NATO, PACT)] == [{"35-1": 8}] * 2


@rule("11.83")
def test_a_step_cannot_fire_again_from_another_counter():
    war = defending("55-1 3919 5", "55-2 3918 4", "35-1 4019 2")
    again = "defend 35-1 on 3919; split 35-1 into 35-2 steps 1; defend 35-2 on 3918"
    assert war.refused(NATO, again).rule == "6.2"


@rule("11.25", "9.23")
def test_no_more_than_ten_steps_of_a_stack_fire_however_they_are_shuffled():
    war = defending("55-1 3919 5", "35-3 4019 4", "35-1 4019 4", "35-7 4019 1", "35-4 4019 4")
    shuffle = "defend 35-1 steps 4; merge 35-4 into 35-3; defend 35-3"
    assert war.refused(NATO, shuffle).rule == "6.2"
    war.send(NATO, "defend all")
    assert sum(shot.steps for shot in war.events(Fired)[0].shots) == 10


@rule("11.84")
@pytest.mark.parametrize(
    ("start", "route", "shot_in"),
    [
        (3919, "to 3819", []),
        (3919, "to 3918", [3919]),
        (3819, "to 3919", []),
        (3819, "to 3920 via 3919", [3919]),
        (3919, "to 4021 via 3920 4020", [4020]),
    ],
)
def test_when_infiltration_fire_occurs(start, route, shot_in):
    no_way_round = between((3819, 3918), (3818, 3918))
    war = pact_attack(f"55-1 {start} 9", "35-7 4019 1", main=no_way_round)
    war.send(PACT, f"assault with 55; move 55-1 {route}")
    assert [fired.hex for fired in fires(war, "infiltration")] == shot_in


@rule("11.84", "11.61", "13.14")
def test_infiltration_fire_comes_from_zones_and_halts_the_move_until_resolved():
    war = pact_attack(
        *("55-1 3819 2", "60-1 3919 5", "35-3 4019 6", "35-1 4020 2"),
        *("35-a1 4419 3", "35-hq 4419 1"),
        how="hasty",
        terrain={3919: "town"},
    )
    war.send(NATO, "standing shoot ask")
    war.send(PACT, "hasty with 55; move 55-1 to 3820 via 3919")
    assert (war.asked, war["55-1"].hex) == ((NATO, "shoot"), 3919)
    for unit in ("35-1", "35-a1"):
        assert war.refused(NATO, f"shoot with {unit}").rule == "11.84"
    war.send(NATO, "shoot with all")
    war.send(PACT, "proceed")
    (fired,) = war.events(Fired)
    assert (strengths(fired), fired.targets) == ({"35-3": 12}, (Target("55-1", 2, 5),))
    assert (war["55-1"].hex, war["55-1"].steps, war["60-1"].steps) == (3820, 1, 5)


@rule("11.84")
def test_a_stack_wiped_out_on_the_way_ends_its_attack():
    war = pact_attack("55-1 3819 1", "35-1 4019 4", how="hasty")
    war.send(PACT, "hasty 4019 with 55; move 55-1 to 4020 via 3919; advance 55-1")
    assert ("55-1" in war, war.asked) == (False, (PACT, "mission"))
    assert len(war.events(Fired)) == 1
