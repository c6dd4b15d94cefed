"""Marches that go on from turn to turn, and formations that sit."""

import pytest

from engine.events import Activated, LastingHalted, Moved, Planned
from engine.hexes import distance
from tests.engine.harness import NATO, PACT, field, scenario_war
from tests.engine.idle import idle

FAR = "march 35 to 4430 until arrival"


def rear(*more):
    war = field("35-1 4401 9", "55-1 2605 9", *more, first=NATO, plan={"55": "march"})
    war.send(PACT, "standing pass")
    return war


def book(war, side=NATO):
    return war.text(order for _, order in war.game.briefing(side).lasting)


def news(war, side=NATO):
    return [event.reason for event in war.events(LastingHalted, side)]


def test_a_march_goes_on_unasked_until_it_arrives():
    war = rear()
    march = "march 35 to 4410 until arrival"
    war.send(NATO, f"activate 35; {march}; end")
    assert (war.asked, book(war), war["35-1"].hex) == ((PACT, "plan"), march, 4407)
    assert war.game.briefing(NATO).looked_after == ("35",)
    war.send(PACT, "plan none")
    assert (war["35-1"].hex, book(war), news(war)) == (4410, "", ["It has arrived"])
    assert not war.events(LastingHalted, PACT)


def test_it_may_be_given_out_of_turn_and_stays_secret():
    war = field("35-1 4401 2", "55-1 2605 9", active="20g")
    before = war.game.briefing(PACT)
    assert not war.send(NATO, FAR).played
    assert war.game.briefing(PACT) == before
    war.send(PACT, "end")
    assert (war.asked, len(war.events(Moved))) == ((PACT, "plan"), 1)


def test_it_halts_where_it_meets_the_enemy_and_the_player_is_asked():
    war = rear("60-1 4608 3")
    war.send(NATO, f"activate 35; {FAR}; end")
    assert distance(war["35-1"].hex, 4608) == 2 and war["35-1"].hex % 100 < 9
    assert news(war) == ["The enemy's 60-1 is in 4608, 2 hexes away"]
    war.send(PACT, "plan none")
    assert war.asked == (NATO, "activate")


def test_it_ends_only_for_the_formations_that_meet_the_enemy():
    units = ("35-1 2608 9", "55-1 2601 9", "60-1 4601 9", "57-1 5001 9")
    plan = {"55": "march", "60": "march", "57": "hasty"}
    war = field(*units, active="20g", plan=plan)
    war.send(PACT, "march 55 60 to 2630 until arrival; hasty with all; end")
    assert book(war, PACT) == "march 60 to 2630 until arrival"
    assert war.text(e.order for e in war.events(LastingHalted)) == "march 55 to 2630 until arrival"


def test_the_lower_of_two_lasting_orders_in_a_mail_holds():
    war = rear("35-2 4402 2")
    war.send(NATO, f"activate 35; {FAR}; end; sit 35-2")
    assert book(war) == "sit 35-2; march 35 except 35-2 to 4430 until arrival"


def test_an_enemy_that_was_already_near_does_not_end_it():
    war = rear("60-1 4201 3")
    war.send(NATO, f"activate 35; {FAR}; end")
    assert book(war) == FAR


def test_a_formation_with_other_units_is_asked_about_and_marches_at_its_end():
    war = rear("35-2 5001 2")
    war.send(NATO, "march 35-1 to 4430 until arrival")
    assert war.asked == (NATO, "activate")
    war.send(NATO, "activate 35; march 35-2 to 5002; end")
    assert [event.units for event in war.events(Moved)] == [("35-2",), ("35-1",)]


def test_it_comes_after_written_activations_and_before_a_pass():
    war = rear("36-1 5001 2")
    war.send(NATO, f"{FAR}; activate 36; end")
    assert [event.formation for event in war.events(Activated)] == ["36", "35"]
    war = field("35-1 4401 2", "36-1 5001 2", "55-1 2605 9", "112-1 2610 9", first=NATO)
    war.send(NATO, f"{FAR}; pass")
    war.send(PACT, "activate 20g; end")
    assert [event.formation for event in war.events(Activated)] == ["35", "20g"]
    assert war.asked == (PACT, "activate")  # his pass still stood


def test_another_mission_takes_its_units_out_and_cancel_withdraws_it():
    war = rear("35-2 4402 2", "35-3 5001 2")
    war.send(NATO, "march 35-1 35-2 to 4430 until arrival")
    war.send(NATO, "activate 35; march 35-2 to 4502; end")
    assert (book(war), war["35-2"].hex) == ("march 35-1 to 4430 until arrival", 4502)
    assert "You have 1" in war.refused(NATO, "cancel 2").advice
    war.send(NATO, "cancel 1")
    assert book(war) == ""


def test_a_mission_above_it_in_the_same_mail_does_not_end_it():
    war = rear()
    war.send(NATO, "activate 35; march 35-1 to 4403; end; sit 35")
    assert (war["35-1"].hex, book(war)) == (4403, "sit 35")


def test_units_that_have_arrived_stay_unused():
    war = field("35-1 4430 2", "35-2 4401 2", "55-1 2605 9", active="35")
    war.send(NATO, f"{FAR}; end")
    assert (war["35-1"].used, war["35-2"].used) == (False, True)


def by_night(points, plan):
    units = ("35-1 6030 2", "55-1 2601 9", "60-1 3001 9")
    war = field(*units, phase="planning", night=True, points=(0, points))
    war.send(NATO, "sit 35")
    war.send(PACT, f"march 55 to 2630 until arrival; {plan}")
    return war, dict(war.events(Planned)[0].plots)


@pytest.mark.rule("5.22")
def test_the_pacts_plan_pays_for_the_march_with_what_is_left():
    assert by_night(2, "plan 60 march")[1] == {"55": "march", "60": "march"}
    war, plots = by_night(1, "plan 60 march")
    assert plots == {"55": None, "60": "march"}
    assert "no command point" in news(war, PACT)[0] and book(war, PACT)


def test_plan_all_leaves_a_marching_regiment_alone_but_its_name_does_not():
    war, plots = by_night(9, "plan all reserve")
    assert plots == {"55": "march", "60": "reserve"}
    war, plots = by_night(9, "plan 55 reserve")
    assert (plots["55"], book(war, PACT)) == ("reserve", "")


def test_a_pact_whose_every_regiment_has_its_order_is_asked_nothing():
    war = field("35-1 6030 2", "55-1 2601 9", "60-1 3001 9", phase="planning")
    war.send(PACT, "sit 20g; march 55 to 2630 until arrival")
    for _ in range(2):
        assert war.asked == (NATO, "activate")
        war.send(NATO, "activate 35; end")
    assert (war.game.turn, len(war.events(Moved)), war["60-1"].hex) == (3, 3, 3001)


def test_a_sitting_formation_is_not_asked_about_until_the_enemy_comes_near():
    war = field("35-1 4419 2", "55-1 3819 9", active="20g", plan={"55": "march"}, points=(1, 0))
    war.send(NATO, "sit 35")
    war.send(PACT, "end")
    assert war.asked == (PACT, "plan")
    war.send(PACT, "plan 55 march; activate 20g; march 55 to 4119; end")
    assert (war.asked, book(war)) == ((NATO, "activate"), "")
    assert "55-1 has moved to 4119" in news(war)[0]


@pytest.mark.parametrize(("hex_", "left"), [(4117, "sit 35"), (4217, "")])
def test_who_sits_close_to_the_enemy_is_woken_only_by_one_who_comes_as_close(hex_, left):
    units = ("35-1 4418 2", "60-1 4420 1", "55-1 3817 9")
    war = field(*units, active="20g", plan={"55": "march"}, points=(1, 0))
    war.send(NATO, "sit 35")
    war.send(PACT, f"march 55 to {hex_}; end")
    assert (distance(4418, 4420), distance(4418, hex_)) == (2, 3 if left else 2)
    assert book(war) == left


def test_the_pause_tells_nothing_of_steps_or_the_plan():
    def asked(steps, plot):
        units = ("35-1 6030 2", f"55-1 2601 {steps}", f"55-2 2602 {steps}", "60-1 3001 9")
        war = field(*units, active="35", plan={"55": "march", "60": plot})
        war.send(PACT, "sit 60; march 55 to 2601 until arrival")
        return war.game.briefing(PACT).looked_after

    assert asked(2, "march") == asked(8, "march") == asked(2, "assault") == ("60",)


def test_a_loss_wakes_a_sitting_formation():
    war = field("35-1 4419 9", "55-1 4319 9", active="20g", plan={"55": "hasty"})
    war.send(NATO, "sit 35; standing retreat never")
    war.send(PACT, "hasty 4419 with 55; advance none; end")
    assert (war.asked, news(war)) == ((NATO, "activate"), ["Its units have lost steps"])


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("sit 55", "belongs to the Pact"),
        ("sit 35 except 35", "no unit"),
        ("sit 35 if losses > 1", "takes no `if`"),
        ("march 35 exit until arrival", "map"),
    ],
)
def test_a_lasting_order_that_makes_no_sense_is_refused(line, reason):
    assert reason in rear().refused(NATO, line).reason


@pytest.mark.slow
def test_reinforcements_march_on_from_the_turn_of_their_arrival():
    war = idle(scenario_war("20.1"), 1, PACT, "plan")
    war.send(PACT, "march 57 to 3918 until arrival")
    idle(war, 3, PACT, "plan")
    assert any(unit.formation.id == "57" for unit in war.state.on_map(PACT))
