"""Chapter 12."""

import pytest

from engine.events import Declined, Paid, Retreated
from tests.engine.harness import NATO, PACT, field
from tests.engine.rules.combat import between, fires, nato_attack, pact_attack, strengths

rule = pytest.mark.rule


def attacked(*units, how="assault", points=4, **ground):
    """The 55th, in 3919, has opened an attack on 4019."""
    war = pact_attack("55-1 3919 9", *units, how=how, points=(points, 0), **ground)
    war.send(PACT, f"{how} 4019 with 55")
    return war


def reacting(*units, **how):
    """35-3 holds the objective, and 35-4 in 4119 could come to its help."""
    war = attacked("35-3 4019 2", "35-4 4119 1", *units, **how)
    assert war.asked == (NATO, "react")
    return war


def pact_reacting(*units, reserves):
    war = nato_attack("35-1 4119 2", *units, plan=dict.fromkeys(reserves, "reserve"))
    war.send(PACT, "standing react ask")
    war.send(NATO, "assault 4019 with 35-1")
    return war


@rule("12.11")
def test_no_objective_no_reaction():
    war = pact_attack("55-1 3819 9", "35-3 4019 2", "35-4 4119 2", points=(4, 0))
    war.send(PACT, "assault with 55; move 55-1 to 3919")
    assert (war.asked, war.events(Declined)) == ((PACT, "mission"), [])


@rule("12.12", "13.7")
@pytest.mark.parametrize(
    ("unit", "cited"),
    [
        ("35-1 4219 2 used", "12.12"),
        ("35-1 4020 2", "12.12"),
        ("3m-tac 4219 1", "12.12"),
        ("12pz-hq 4219 1", "12.12"),
        ("2/11-1 4219 1", "12.12"),
        ("35-a1 4219 2", "13.7"),
    ],
)
def test_who_may_not_react(unit, cited):
    assert reacting(unit).refused(NATO, f"react {unit.split()[0]}").rule == cited


@rule("12.12")
def test_a_shattered_brigade_may_not_react():
    war = reacting("36-1 4219 2", "36-5 4019 1", shattered=["36"])
    assert "shattered" in war.refused(NATO, "react 36-1").reason


@rule("12.12", "12.23")
def test_being_next_to_the_enemy_is_no_bar_outside_his_zone():
    war = reacting("35-1 4020 2", "35-2 4021 2", terrain={4020: "city"})
    war.send(NATO, "react 35-1; react 35-2 via 4020")
    assert war.events(Paid)
    assert {"35-1", "35-2"} < set(strengths(fires(war, "defensive")[0]))


@rule("12.13", "10.34", "12.17")
def test_against_a_hasty_attack_all_start_in_one_hex():
    war = reacting("35-1 4219 2", "35-2 4219 1", "35-7 4219 1", how="hasty")
    for both in ("react 35-1 35-4", "react 35-4; react 35-1", "react 35-1 pickup 35-4 at 4119"):
        assert war.refused(NATO, both).rule == "12.13"
    war.send(NATO, "react 35-1; react 35-2")
    assert set(strengths(fires(war, "defensive")[0])) == {"35-1", "35-2", "35-3"}
    assert (war["35-7"].hex, war["35-7"].used, len(war.events(Paid))) == (4219, False, 1)


@rule("12.14", "10.34", "12.41", "12.31")
@pytest.mark.parametrize(("night", "cost"), [(False, 2), (True, 4)])
def test_against_an_assault_many_hexes_react_and_each_is_paid_for(night, cost):
    war = reacting("35-1 4219 2", night=night)
    war.send(NATO, "react 35-1 35-4")
    assert war.state.tracks.spent == {"offmap": cost}
    assert strengths(fires(war, "defensive")[0]) == {"35-1": 8, "35-3": 4, "35-4": 2}
    assert [t.unit for t in fires(war, "offensive")[0].targets] == ["35-1", "35-3", "35-4"]


@rule("12.41")
def test_nato_reacts_only_as_far_as_its_points_go():
    assert reacting("35-1 4219 2", points=1).refused(NATO, "react 35-1 35-4").rule == "12.41"
    assert attacked("35-3 4019 2", "35-4 4119 1", points=0).asked == (PACT, "mission")


@rule("12.15")
def test_part_of_a_unit_may_react():
    war = reacting("35-1 4219 4")
    war.send(NATO, "react 35-1 steps 3")
    assert strengths(fires(war, "defensive")[0])["35-2"] == 12
    assert (war["35-1"].hex, war["35-1"].steps, war["35-1"].used) == (4219, 1, False)


@rule("12.16", "12.21")
def test_a_reaction_has_three_movement_points():
    war = reacting("35-1 4319 2", "35-2 4419 2")
    assert war.accepts(NATO, "react 35-1")
    assert war.refused(NATO, "react 35-2").rule == "12.21"
    assert war.game.briefing(NATO).question.names == ("35-1", "35-4")


@rule("12.21", "12.16")
def test_roads_help_but_not_into_an_objective_in_a_zone():
    road = (4019, 4119, 4219, 4319, 4419, 4519, 4619)
    war = reacting("35-1 4519 2", "35-2 4619 2", roads=[road])
    assert war.accepts(NATO, "react 35-1")
    assert war.refused(NATO, "react 35-2").rule == "12.21"


@rule("12.16", "8.13")
def test_one_hex_is_always_in_reach():
    war = reacting(main=between((4119, 4019)))
    assert war.accepts(NATO, "react 35-4")


@rule("12.16")
def test_a_reaction_keeps_to_the_stacking_limit():
    war = reacting("35-1 4019 4", "35-5 4219 5")
    assert war.refused(NATO, "react 35-5").rule == "9.1"
    assert war.accepts(NATO, "react 35-5 steps 4")


@rule("12.22")
@pytest.mark.parametrize("line", ["react 35-1 to 4118", "react 35-1 35-2 dropoff 35-2 at 4119"])
def test_every_reacting_unit_ends_in_the_objective(line):
    assert reacting("35-1 4219 2", "35-2 4219 2").refused(NATO, line).rule == "12.22"


@rule("12.23")
def test_a_reaction_enters_no_zone_but_the_objective():
    war = reacting("35-1 4021 2")
    assert war.refused(NATO, "react 35-1 via 4020").rule == "12.23"
    assert war.accepts(NATO, "react 35-1 via 4120 4119")


@rule("12.24", "12.17")
@pytest.mark.parametrize(("answer", "used"), [("react 35-4", True), ("react none", False)])
def test_reactors_and_those_they_join_are_used(answer, used):
    war = reacting()
    war.send(NATO, f"{answer}; defend ask")
    assert (war["35-3"].used, war["35-4"].used) == (used, used)


@rule("12.32", "11.64")
@pytest.mark.parametrize(("answer", "retreats"), [("react 35-4", 0), ("react none", 1)])
def test_a_reaction_forbids_retreat(answer, retreats):
    war = reacting("35-1 4019 4")
    war.send(NATO, f"standing retreat; {answer}")
    assert fires(war, "offensive")[0].hits
    assert len(war.events(Retreated)) == retreats


@rule("12.42", "12.43")
@pytest.mark.parametrize(
    ("holder", "helper", "cited"),
    [
        ("35-3", "36-1", "12.42"),
        ("12pz-a1", "36-1", None),
        ("3m-a1", "36-1", "12.42"),
        ("2/11-2", "1/3-1", None),
        ("2/11-2", "2/11-3", None),
        ("2/11-1", "2/11-3", "12.43"),
        ("1/3-5", "2/11-3", "12.43"),
    ],
)
def test_whom_nato_units_may_help(holder, helper, cited):
    other = "35-4" if holder in ("35-3", "12pz-a1") else "1/3-6"
    war = attacked(f"{holder} 4019 1", f"{helper} 4219 1", f"{other} 4119 1")
    if cited:
        assert war.refused(NATO, f"react {helper}").rule == cited
    else:
        war.send(NATO, f"react {helper}; defend ask")
        assert war[helper].hex == 4019


@rule("12.42")
def test_any_brigade_may_react_to_an_empty_city():
    war = attacked("35-1 4219 2", "1/3-1 4218 2", terrain={4019: "city"})
    war.send(NATO, "react 35-1; react 1/3-1; defend ask")
    assert {unit.id for unit in war.state.stack(4019)} == {"35-1", "1/3-1"}


@rule("12.51", "12.52")
def test_only_a_reserve_regiment_reacts_and_the_rest_of_it_stays_unused():
    units = ("55-1 4019 2", "55-2 3819 2", "55-3 3010 2", "20g-hq 3819 1")
    assert pact_reacting(*units, reserves=[]).refused(PACT, "react 55-2").rule == "12.51"
    war = pact_reacting(*units, reserves=["55"])
    assert war.refused(PACT, "react 55-2 20g-hq").rule == "12.12"
    war.send(PACT, "react 55-2")
    assert (war["55-2"].hex, war["55-2"].used, war["55-3"].used) == (4019, True, False)
    assert not war.events(Paid)[1:]
    war.send(NATO, "end")
    war.send(PACT, "pass")
    assert war.asked == (PACT, "redeploy")
    assert war.game.briefing(PACT).question.names == ("55-3",)


@rule("12.52")
def test_a_pact_reaction_has_no_lead_unit():
    road = tuple(range(4019, 4011, -1))
    war = field(
        *("35-1 4119 2", "55-1 4019 2", "55-2 4015 2", "55-3 4021 2"),
        active="35",
        points=(1, 0),
        plan={"55": "reserve"},
        roads=[road],
        terrain={4020: "city"},
        pact_cities=[4020],
    )
    war.send(PACT, "ask everything")
    war.send(NATO, "assault 4019 with 35-1")
    war.send(PACT, "react 55-2 55-3")
    assert (war.asked, len(war.state.stack(4019))) == ((PACT, "defend"), 3)


@rule("12.53")
@pytest.mark.parametrize(
    ("holder", "helper", "allowed"),
    [
        ("55-1", "55-2", True),
        ("55-1", "60-1", False),
        ("20g-a1", "60-1", True),
        ("39g-a1", "60-1", False),
        ("8ga-a1", "60-1", False),
        ("20dtb-1", "60-1", False),
        ("55-1", "20dtb-1", True),
        ("112-1", "20dtb-1", False),
    ],
)
def test_whom_pact_units_may_help(holder, helper, allowed):
    war = pact_reacting(f"{holder} 4019 1", f"{helper} 3819 2", reserves=[helper.split("-")[0]])
    assert (war.asked == (PACT, "react")) is allowed
    assert not allowed or war.accepts(PACT, f"react {helper}")


@rule("12.51")
def test_nato_cannot_tell_a_reserve_that_declines_from_no_reserve():
    seen = []
    for steps, reserves in ((2, ["55"]), (2, []), (0, ["55"])):
        war = pact_reacting("55-1 4019 2", f"55-2 3819 {steps}", reserves=reserves)
        waiting = war.game.briefing(NATO)
        war.send(PACT, "react none")
        seen.append((waiting.events, waiting.view.units, war.events(seen_by=NATO)))
    assert seen[0] == seen[1] == seen[2]
