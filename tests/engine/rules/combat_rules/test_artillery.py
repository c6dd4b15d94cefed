"""Chapter 13."""

import pytest

from engine.events import Fired, GunsDeclared, Modifier
from tests.engine.harness import NATO, PACT, field
from tests.engine.rules.combat import between, fires, nato_attack, pact_attack, strengths

rule = pytest.mark.rule


def supported(*units, **how):
    """The 55th is next to 4019, where NATO will neither fire nor retreat."""
    war = pact_attack("55-1 3919 2", "36-1 4019 8", *units, **how)
    war.send(NATO, "standing defend never; standing retreat never")
    return war


def nato_guns(*units, **ground):
    """The 55th assaults 35-1 in 4019 from 3919 and 3918."""
    war = pact_attack("55-1 3919 5", "55-2 3918 4", "35-1 4019 2", *units, **ground)
    war.send(NATO, "standing guns ask; standing react never")
    war.send(PACT, "assault 4019 with 55; fire none")
    return war


def pact_guns(*units):
    war = nato_attack("35-1 4119 4", "55-1 4019 2", *units)
    war.send(PACT, "standing guns ask")
    war.send(NATO, "assault 4019 with 35-1; fire none")
    assert war.asked == (PACT, "guns")
    return war


@rule("13.11", "13.12", "13.13", "13.15", "11.37")
def test_indirect_fire_joins_the_total_whatever_the_terrain():
    war = supported(
        "20g-a1 3819 3",
        "20g-hq 3619 1",
        terrain={4019: "town", 3819: "heavy woods"},
        rivers=between((3919, 4019)),
    )
    war.send(PACT, "assault 4019 with 55; support 20g-a1")
    (fired,) = war.events(Fired)
    assert (strengths(fired), fired.total) == ({"55-1": 3, "20g-a1": 12}, 15)
    assert (war["20g-a1"].fired, war["20g-a1"].used) == (True, False)


@rule("13.12", "13.31")
def test_the_enemy_sees_which_guns_fire_and_the_total_but_not_their_steps():
    war = supported("20g-a1 3619 2", "20g-a4 3619 1", "20g-hq 3619 1")
    war.send(PACT, "assault 4019 with 55; support all")
    (fired,) = war.events(Fired, NATO)
    assert (strengths(fired), fired.total) == ({"55-1": 6, "20g-a1": None, "20g-a4": None}, 22)
    assert [shot.steps for shot in fired.shots] == [2, None, None]
    assert war.events(GunsDeclared, NATO)[0].guns == (("20g-a1", 4019), ("20g-a4", 4019))


@rule("13.11", "13.23")
def test_an_adjacent_gun_fires_directly_and_only_from_within_the_group():
    war = supported("20g-a1 3918 2", "20g-hq 3619 1", terrain={3918: "town"})
    assert war.refused(PACT, "assault 4019 with 55; support 20g-a1").rule == "13.11"
    war.send(PACT, "assault 4019 with 55 20g-a1")
    assert strengths(war.events(Fired)[0])["20g-a1"] == 2
    assert (war["20g-a1"].fired, war["20g-a1"].used) == (True, True)


@rule("13.11")
def test_only_artillery_fires_indirectly():
    war = supported("60-1 3719 2", "20g-hq 3619 1")
    assert war.refused(PACT, "assault 4019 with 55; support 60-1").rule == "13.11"


@rule("13.21", "13.32")
def test_a_gun_fires_indirectly_once_a_turn():
    war = supported("60-1 3918 2", "20g-a1 3619 2 used", "20g-hq 3619 1")
    war.send(PACT, "assault 4019 with 55; support 20g-a1")
    assert war.refused(PACT, "assault 4019 with 60; support 20g-a1").rule == "13.21"
    dodge = "split 20g-a1 into 20g-a2 steps 1; assault 4019 with 60; support 20g-a2"
    assert war.refused(PACT, dodge).rule == "13.21"
    war.send(NATO, "standing redeploy never")
    war.send(PACT, "end")
    assert war["20g-a1"].fired
    war.send(NATO, "pass")
    assert (war.game.turn, war["20g-a1"].fired) == (2, False)


@rule("13.22")
def test_a_fired_gun_may_march_but_not_attack():
    war = nato_attack("35-1 4119 2", "35-a1 4419 2 fired", "55-1 4019 2")
    for how in ("hasty", "assault"):
        assert war.refused(NATO, f"{how} 4019 with 35-1 35-a1").rule == "13.22"
    assert war.accepts(NATO, "march 35-a1 to 4519")


@rule("13.22", "13.23")
@pytest.mark.parametrize("marker", ["fired", ""])
def test_direct_fire_neither_heeds_nor_earns_a_fired_marker(marker):
    war = pact_attack("55-1 3819 9", f"35-a1 4019 2 {marker}", how="hasty")
    war.send(PACT, "hasty with 55; move 55-1 to 4020 via 3919")
    assert [str(fired.fire) for fired in war.events(Fired)] == ["infiltration", "defensive"]
    assert war["35-a1"].fired is bool(marker)


@rule("13.23")
def test_a_gun_in_an_attack_cannot_fire_indirectly_even_from_another_counter():
    war = supported("20g-a1 3719 2", "20g-a2 3719 1", "20g-hq 3619 1")
    opening = "assault 4019 with 55 20g-a1;"
    for lines, cited in [
        ("support 20g-a1", "13.23"),
        ("split 20g-a1 into 20g-a3 steps 1; support 20g-a3", "13.23"),
        ("merge 20g-a1 into 20g-a2; support 20g-a2", "11.81"),
    ]:
        assert war.refused(PACT, opening + lines).rule == cited
    war.send(PACT, opening)
    assert war["20g-a1"].fired


@rule("13.31")
def test_the_defender_declares_knowing_the_attackers_guns():
    war = supported("20g-a1 3619 2", "20g-hq 3619 1", "36-a1 4419 2", "36-hq 4419 1")
    war.send(NATO, "standing guns ask")
    war.send(PACT, "assault 4019 with 55; support 20g-a1")
    assert war.asked == (NATO, "guns")
    assert [declared.side for declared in war.events(GunsDeclared, NATO)] == [PACT]


@rule("13.32", "11.25")
@pytest.mark.parametrize(
    ("units", "cited"),
    [(("35-a2 3820 1",), "13.32"), (("1/3-1 4319 1", "35-a2 4319 1"), "11.25")],
)
def test_guns_in_a_zone_or_masked_are_silent(units, cited):
    war = nato_guns("35-a1 4419 2", "35-hq 4419 1", *units)
    assert war.refused(NATO, "guns 35-a2 on 3918").rule == cited


@rule("13.41")
def test_range():
    war = supported("20g-a1 4008 1", "20g-a2 4007 1", "20g-hq 4012 1")
    assert war.accepts(PACT, "assault 4019 with 55; support 20g-a1")
    assert war.refused(PACT, "assault 4019 with 55; support 20g-a2").rule == "13.41"


@rule("13.42")
def test_only_active_units_observe_for_an_attack():
    war = supported("60-1 3718 2", "20g-a1 3619 1", "20g-hq 3619 1")
    assert war.refused(PACT, "assault 4019 with 60; support 20g-a1").rule == "13.42"
    assert war.accepts(PACT, "assault 4019 with 60; move 60-1 to 3918; support 20g-a1")


@rule("13.42", "13.53")
def test_an_hq_alone_may_observe_for_defensive_fire():
    war = pact_attack("55-1 3919 9", "35-hq 4019 1", "35-a1 4419 3")
    war.send(NATO, "standing guns 35-a1")
    war.send(PACT, "assault 4019 with 55")
    assert strengths(fires(war, "defensive")[0]) == {"35-a1": 6}


@rule("13.42")
@pytest.mark.parametrize(
    ("others", "strength"), [((), 6), (("55-2 3918 1",), 12), (("55-2 3819 1",), 6)]
)
def test_guns_are_halved_once_every_observer_is_lost(others, strength):
    war = pact_attack("55-1 3919 1", "20g-a1 3619 3", "20g-hq 3619 1", "36-1 4019 4", *others)
    war.send(NATO, "standing defend 36-1 on 3919")
    war.send(PACT, "assault 4019 with 55; support 20g-a1")
    shot = fires(war, "offensive")[0].shots[-1]
    assert "55-1" not in war
    assert (shot.strength, Modifier.NO_OBSERVER in shot.modifiers) == (strength, strength == 6)


@rule("13.43", "13.15")
@pytest.mark.parametrize(
    ("units", "cited"),
    [
        (("20g-a1 3915 1", "20g-fwd 3909 1"), None),
        (("20g-a1 3915 1", "20g-fwd 3908 1"), "13.42"),
        (("20g-a1 3915 1", "20g-fwd 3925 1"), None),
        (("20g-a1 3915 1", "20g-fwd 3926 1"), "13.43"),
        (("20g-a1 3915 1",), "13.43"),
    ],
)
def test_gun_and_observer_must_be_in_range_of_one_hq(units, cited):
    war, text = supported(*units), "assault 4019 with 55; support 20g-a1"
    assert war.accepts(PACT, text) if cited is None else war.refused(PACT, text).rule == cited


@rule("13.51", "13.43")
def test_a_nato_hq_commands_the_observer_and_shares_the_guns_nation():
    war = nato_guns("35-hq 4419 1", "36-a1 4419 2", "36-hq 4419 1", "3m-a1 4418 2", "1/3-hq 4418 1")
    assert war.refused(NATO, "guns 3m-a1 hq 35-hq").rule == "13.51"
    assert war.refused(NATO, "guns 3m-a1").rule == "13.42"
    assert war.refused(NATO, "guns 36-a1 hq 36-hq").rule == "13.42"
    war.send(NATO, "guns 36-a1")
    assert war.events(GunsDeclared)[0].hqs == ("35-hq",)


@rule("13.52")
def test_one_hq_for_each_nato_nationality():
    war = nato_guns(
        *("35-hq 4419 1", "35-a1 4419 2", "36-a1 4419 2", "36-hq 4419 1", "36-1 4018 1"),
        *("3m-a1 4418 2", "1/3-hq 4418 1", "1/3-1 4020 1"),
    )
    assert war.refused(NATO, "guns 35-a1 hq 35-hq; guns 36-a1 hq 36-hq").rule == "13.52"
    war.send(NATO, "guns all")
    (declared,) = war.events(GunsDeclared)
    assert (len(declared.guns), declared.hqs) == (3, ("1/3-hq", "35-hq"))


@rule("13.53", "10.33")
def test_a_nato_division_hq_coordinates_only_its_sides_assaults():
    war = nato_attack("35-1 4119 2", "55-1 4019 2", "35-a1 4419 2", "12pz-hq 4419 1")
    assert war.accepts(NATO, "assault 4019 with 35-1; support 35-a1")
    assert war.refused(NATO, "hasty 4019 with 35-1; support 35-a1").rule == "13.53"
    war = nato_guns("35-a1 4419 2", "12pz-hq 4419 1", "35-hq 4419 1")
    assert war.refused(NATO, "guns 35-a1 hq 12pz-hq").rule == "13.53"


@rule("13.53")
@pytest.mark.parametrize("how", ["hasty", "assault"])
def test_a_brigade_hq_coordinates_any_attack(how):
    war = nato_attack("35-1 4119 2", "55-1 4019 2", "35-a1 4419 2", "35-hq 4419 1")
    war.send(NATO, f"{how} 4019 with 35-1; support 35-a1")
    assert strengths(fires(war, "offensive")[0])["35-a1"] == 4


@rule("13.61")
def test_one_pact_hq_and_only_its_divisions_guns():
    war = supported(
        *("20g-a1 3619 1", "20g-a2 3619 1", "20g-hq 3619 1", "20g-fwd 3619 1"),
        *("39g-a1 3618 1", "39g-hq 3618 1"),
    )
    for lines, cited in [
        ("support 20g-a1 hq 20g-hq; support 20g-a2 hq 20g-fwd", "13.61"),
        ("support 39g-a1 hq 20g-hq", "13.61"),
        ("support 39g-a1", "13.42"),
    ]:
        assert war.refused(PACT, f"assault 4019 with 55; {lines}").rule == cited
    war.send(PACT, "assault 4019 with 55; support all")
    assert set(strengths(war.events(Fired)[0])) == {"55-1", "20g-a1", "20g-a2"}


@rule("13.62", "10.33")
def test_army_guns_support_assaults_alone():
    units = ("60-1 3918 2", "8ga-a1 3619 1", "8ga-a3 3619 1", "8ga-a5 3002 1", "20g-hq 3619 1")
    hasty = supported(*units, how="hasty")
    assert hasty.refused(PACT, "hasty 4019 with 55; support 8ga-a1").rule == "13.62"
    war = supported(*units)
    assert war.refused(PACT, "assault 4019 with 55; support 8ga-a5").rule == "13.43"
    war.send(PACT, "assault 4019 with 55; support 8ga-a1; assault 4019 with 60; support 8ga-a3")
    assert [fired.total for fired in war.events(Fired)] == [12, 10]


@rule("13.62", "13.63")
def test_the_pact_defends_with_one_divisional_gun():
    war = pact_guns("20g-a1 3619 2", "20g-a4 3619 1", "8ga-a1 3619 1", "20g-hq 3619 1")
    assert war.refused(PACT, "guns 8ga-a1").rule == "13.62"
    assert war.refused(PACT, "guns 20g-a1 20g-a4").rule == "13.63"
    war.send(PACT, "guns all")
    assert strengths(war.events(Fired)[0]) == {"55-1": 6, "20g-a1": 8}


@rule("11.83", "13.12")
@pytest.mark.parametrize("rest", ["on 3919 steps 2", "on 3919"])
def test_a_defensive_gun_splits_by_steps(rest):
    war = nato_guns("35-a1 4419 3", "35-hq 4419 1")
    assert war.refused(NATO, "guns 35-a1 on 3918; guns 35-a1 on 3919").rule == "11.83"
    assert war.refused(NATO, "guns 35-a1 on 3819").rule == "11.82"
    war.send(NATO, f"guns 35-a1 on 3918 steps 1; guns 35-a1 {rest}; defend none")
    assert [(fired.hex, fired.total) for fired in war.events(Fired)] == [(3918, 2), (3919, 4)]


@rule("11.83", "13.11")
@pytest.mark.parametrize(("share", "direct"), [("", None), ("steps 1", 2)])
def test_a_step_does_not_fire_both_indirectly_and_directly_in_one_defence(share, direct):
    war = nato_guns("35-a1 4020 3", "35-hq 4419 1", terrain={4020: "city"})
    both = "guns 35-a1 on 3918; defend 35-a1 on 3919"
    assert war.refused(NATO, both).rule == "11.83"
    war.send(NATO, f"guns 35-a1 on 3918 {share}")
    shots = [shot for fired in war.events(Fired) for shot in fired.shots if not shot.indirect]
    assert next((shot.steps for shot in shots if shot.unit == "35-a1"), None) == direct


@rule("13.31", "6.42")
def test_a_dummy_gun_is_asked_about_like_a_real_one():
    real, dummy = (nato_guns(f"35-a1 4419 {steps}", "35-hq 4419 1") for steps in (3, 0))
    assert real.asked == dummy.asked == (NATO, "guns")
    assert dummy.refused(NATO, "guns 35-a1").rule == "6.42"
    for war in (real, dummy):
        war.send(NATO, "guns none")
    assert real.events(seen_by=PACT) == dummy.events(seen_by=PACT)


@rule("13.7")
def test_artillery_does_not_move_in_the_reserve_phase():
    war = field("35-1 4419 2", "35-a1 4419 2", phase="reserve", first=NATO, points=(2, 0))
    assert war.refused(NATO, "redeploy 35-a1 to 4319").rule == "13.7"
    assert war.accepts(NATO, "redeploy 35-1 to 4319")
