"""Checking a whole mail before any of it runs."""

import pytest

from engine.events import CityTaken, Moved
from tests.engine.harness import NATO, PACT, field, scenario_war


def nato_move(**how):
    return field("35-1 4019 2", "35-3 4020 3", "35-hq 4219 1", "55-1 3519 9", first=NATO, **how)


def pact_move():
    units = ("35-1 4019 2", "55-1 3819 9", "60-1 3719 9", "20g-a1 3519 3", "20g-hq 3519 1")
    return field(*units, plan={"55": "assault", "60": "march"}, active="20g")


def test_one_bad_line_stops_the_whole_mail():
    war = nato_move()
    error = war.refused(NATO, "activate 35; march 35-3 to 4021; march 35-1 to 4028; end")
    assert (error.line, error.rule) == (3, "8.2")
    assert error.reason == "35-1 needs 9 movement points to reach 4028 and has 6"
    assert (error.advice, war.text(error.fix)) == ("Nearest it can get:", "march 35-1 to 4025")
    assert not war.events(Moved)


def test_each_bad_line_gets_its_own_error():
    war = nato_move()
    lines = war.lines("activate 35; march 35-1 to 4030; march 35-3 to 3519; march 55-1; end")
    assert [(e.line, e.rule) for e in war.game.check(NATO, lines).errors] == [
        (2, "8.2"),
        (3, "8.16"),
        (4, None),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "assault 4020 with 55; move 55 to 3919; support 20g-a1; advance 55-1; end",
        "assault 4019 with 55; move 55 to 4119 via 3719; support 20g-a1; advance 55-1; end",
    ],
)
def test_lines_that_fail_only_because_an_earlier_one_did_are_not_blamed(text):
    war = pact_move()
    assert len(war.game.check(PACT, war.lines(text)).errors) == 1


def test_later_lines_are_checked_as_if_the_fight_went_as_hoped():
    war = pact_move()
    attack = "assault 4019 with 55; move 55 to 3919; advance none; "
    assert war.accepts(PACT, attack + "march 60 to 4019; end")
    assert war.refused(PACT, "march 60 to 4019; end").rule == "8.16"


def test_what_losses_could_cure_is_only_a_warning():
    war = pact_move()
    text = "assault 4019 with 55; move 55 to 3919; advance none; march 20g-a1 to 3919; end"
    verdict = war.game.check(PACT, war.lines(text))
    assert (verdict.errors, [warning.rule for warning in verdict.warnings]) == ((), ["9.1"])


def test_an_activation_without_end_is_played_with_a_hint():
    war = nato_move()
    (warning,) = war.send(NATO, "activate 35; march 35-1 to 4021").verdict.warnings
    assert "no `end`" in warning.reason
    assert war.asked == (NATO, "mission")
    assert not war.send(NATO, "end").verdict.warnings


def test_an_attack_that_would_not_fire_draws_a_warning():
    war = pact_move()
    (warning,) = war.game.check(PACT, war.lines("assault 4019 with 55; end")).warnings
    assert (warning.line, warning.rule) == (1, "11.22")


@pytest.mark.parametrize(
    ("text", "line", "cause", "fix"),
    [
        ("march 35-1 to 4021; end", 1, "No formation is active", ""),
        ("activate 35; march 35-1; redeploy none", 3, "no `end`", "end; redeploy none"),
        ("activate 35; end; march 35-1 to 4021", 3, "after the end", ""),
        ("activate 35; move 35-1 to 4021; end", 2, "belongs to an attack", "march 35-1 to 4021"),
        ("activate 35; hasty with 35-1; march 35-1 to 4021", 3, "cannot also", "move 35-1 to 4021"),
        ("activate 35; hasty with 35-1; advance 35-1; end", 3, "no objective", ""),
        ("activate 35; end; react none", 3, "not being asked", "standing react none"),
        ("activate 35; retreat none; end", 2, "not being asked", "standing retreat none"),
        ("redeploy none", 1, "not what you are asked", "next reserve; redeploy none"),
        ("pass; next plan", 2, "No orders follow", ""),
        ("pass; next plan; plan 55 march", 2, "Only the Pact", ""),
        ("pass; next reserve; march 35-1", 3, "begin with `redeploy`", ""),
        ("activate 35; hasty with 35-1; kill 35-3", 3, "is yours", ""),
        ("continue", 1, "being held", ""),
    ],
)
def test_slips_of_form_get_a_hint(text, line, cause, fix):
    war = nato_move()
    error = war.refused(NATO, text)
    assert (error.line, war.text(error.fix)) == (line, fix)
    assert cause in error.reason


@pytest.mark.rule("16.1")
def test_blow_needs_a_mission_before_it():
    war = nato_move(main=[(5010, 5011)], roads=[(5010, 5011)])
    error = war.refused(NATO, "activate 35; blow 5010/5011; end")
    assert (error.line, error.rule) == (2, "16.1")
    assert war.accepts(NATO, "activate 35; march 35-hq; blow 5010/5011; end")


def test_out_of_turn_only_standing_sealed_and_reorganising_orders_are_taken():
    war = pact_move()
    assert war.accepts(NATO, "activate 35; end")
    assert "not being asked" in war.refused(NATO, "react none").reason
    receipt = war.send(NATO, "standing react never; split 35-1 into 35-2 steps 1")
    assert not receipt.played
    assert "35-2" not in war
    war.send(PACT, "end")
    assert war["35-2"].steps == 1


def test_a_mail_that_does_not_answer_the_question_is_refused():
    units = ("35-1 4019 2", "35-3 4219 3", "35-hq 4419 1", "55-1 3919 9")
    war = field(*units, plan={"55": "assault"}, active="20g")
    war.send(PACT, "assault 4019 with 55; end")
    assert war.text(war.refused(NATO, "retreat none").fix) == "react none"
    assert war.send(NATO, "react none; retreat none; end").played


def test_a_deployment_with_steps_left_over_says_how_to_finish():
    war = scenario_war("20.1")
    assert not war.send(NATO, "blow all").verdict.warnings
    war.send(PACT, "plan all march")
    error = war.refused(NATO, "place 35-1 at Werneck steps 2; end")
    assert (error.line, war.text(error.fix)) == (2, "place rest")
    war.send(NATO, "place 35-1 at Werneck steps 2; place 35-3 near Arnstein; place rest; end")
    assert (war["35-1"].hex, war["35-3"].hex, war["35-2"].steps) == (4019, 4225, 2)


def test_the_pact_is_told_that_it_need_not_choose_who_pays():
    assert pact_move().refused(PACT, "end; plan 55 hasty; pay 20g-hq").rule == "5.22"


def test_support_all_with_no_gun_able_is_a_warning_that_gives_the_cause():
    units = ("35-1 4019 2", "55-1 3919 9", "20g-a1 3519 3 fired", "20g-hq 3519 1")
    war = field(*units, plan={"55": "assault"}, active="20g")
    (warning,) = war.send(PACT, "assault 4019 with 55; support all; end").verdict.warnings
    assert (warning.rule, "20g-a1 has a Fired marker" in warning.reason) == ("13.21", True)


def test_each_attacker_that_would_miss_the_fight_is_named():
    units = ("35-1 4019 2", "55-1 3919 9", "60-1 3719 9")
    war = field(*units, plan={"55": "assault", "60": "assault"}, active="20g")
    lines = war.lines("assault 4019 with 55 60; move 60 to 3819; end")
    (warning,) = war.game.check(PACT, lines).warnings
    assert warning.reason.startswith("60-1 would not be at the objective")


def test_an_overstack_far_from_any_fight_is_an_error_with_a_cure():
    war = pact_move()
    error = war.refused(PACT, "assault 4019 with 55; move 55 to 3919; march 60 to 3519; end")
    assert (error.rule, war.text(error.fix)) == ("9.1", "march 60 toward 3519")


def test_bridges_may_be_written_before_the_end_of_a_deployment():
    war = scenario_war("20.2")
    receipt = war.send(NATO, "place 1/3 near 6022; place rest; blow Zell; end")
    assert (receipt.verdict.warnings, war.asked) == ((), (PACT, "place"))
    taken = [event.hex for event in war.events(CityTaken, NATO)]
    assert taken == sorted(war.state.markers.pact_cities) != []


def test_a_dry_run_shows_a_deployment_that_has_no_end_yet():
    war = scenario_war("20.2")
    run = war.game.dry_run(NATO, war.lines("place 1/3-1 at 5622 steps 2"))
    assert [(event.unit, event.hex) for event in run.events] == [("1/3-1", 5622)]


def test_a_dummy_can_be_taken_back_until_the_deployment_ends():
    war = scenario_war("20.2")
    war.send(NATO, "place 1/3-2 at 5622 dummy")
    war.send(NATO, "remove dummy 1/3-2")
    assert ("1/3-2" in war, war.game.briefing(NATO).dummies) == (False, 2)


@pytest.mark.parametrize(("dummy", "topic"), [("35-a1 4419 0", "guns"), ("35-1 4219 0", "react")])
def test_a_question_can_be_declined_after_the_dummy_that_raised_it_is_removed(dummy, topic):
    war = field(
        "35-3 4019 2", "35-hq 4619 1", dummy, "55-1 3919 6", plan={"55": "hasty"}, active="20g"
    )
    war.send(NATO, "ask everything")
    war.send(PACT, "hasty 4019 with 55; end")
    war.send(NATO, f"remove dummy {dummy.split()[0]}")
    assert war.game.pending.topic == topic
    war.send(NATO, f"{topic} none")
    assert war.game.pending.topic == "defend"
