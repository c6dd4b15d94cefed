"""Holding the rest of a mail while the enemy is asked, or when something goes wrong."""

from engine.events import Fired, Lapsed, Retreated, Stopped
from tests.engine.harness import NATO, PACT, field

ATTACK = "assault 4019 with 55; move 55 to 3919; "
MARCH = "march 60 to 3721; end"


def battle(*defenders, steps=9):
    units = (*(defenders or ["35-3 4019 8"]), f"55-1 3819 {steps}", "60-1 3719 9")
    return field(*units, plan={"55": "assault", "60": "march"}, active="20g")


def test_the_rest_of_a_mail_waits_while_the_defender_is_asked():
    war = battle("35-3 4019 2", "35-1 4219 2", "35-hq 4419 1")
    war.send(PACT, ATTACK + MARCH)
    assert (war.asked, war["60-1"].hex) == ((NATO, "react"), 3719)
    assert war.text(war.game.briefing(PACT).queued) == MARCH
    war.send(NATO, "react none")
    assert (war.asked, war["60-1"].hex) == ((NATO, "activate"), 3721)


def test_the_defender_answers_a_whole_attack_in_one_mail():
    for saves, retreats in ((1, True), (5, False)):
        war = battle("35-3 4019 8", "35-1 4219 2", "35-hq 4419 1")
        war.send(NATO, "ask everything")
        war.send(PACT, "stop never; " + ATTACK + "advance none; " + MARCH)
        war.send(NATO, f"react none; defend all; retreat if saves >= {saves}")
        assert bool(war.events(Retreated)) == retreats
        assert war.asked == (NATO, "activate")


def test_a_line_that_play_makes_impossible_stops_the_mail_and_is_not_skipped():
    war = battle()
    war.send(NATO, "standing retreat never; standing defend never")
    war.send(PACT, ATTACK + "advance none; march 60 to 4019; end")
    (stop,) = war.events(Stopped, PACT)
    assert (stop.rule, war.text(stop.orders)) == ("8.16", "march 60 to 4019; end")
    assert war.asked == (PACT, "mission")
    assert war.text(war.game.briefing(PACT).held) == "march 60 to 4019; end"
    assert not war.events(Stopped, NATO)
    war.send(PACT, MARCH)
    assert war.game.briefing(PACT).held == ()


def test_a_line_for_a_step_that_never_comes_lapses_and_is_reported():
    war = battle()
    war.send(NATO, "standing retreat never; standing defend never")
    war.send(PACT, ATTACK + "advance 55-1; " + MARCH)
    assert [war.text(event.orders) for event in war.events(Lapsed, PACT)] == ["advance 55-1"]
    assert war.asked == (NATO, "activate")


def test_after_a_stop_at_a_step_no_default_answers_in_the_players_place():
    war = battle("35-3 4019 3")
    war.send(PACT, ATTACK + "advance 55-1 steps 9; end", dice=[7, 10])
    assert war.asked == (PACT, "advance")
    assert "`advance`" in war.refused(PACT, "end").reason
    war.send(PACT, "advance 55-1 steps 4; continue")
    assert (war["55-2"].hex, war.asked) == (4019, (NATO, "activate"))


def test_losses_in_an_attack_that_is_over_hold_no_later_mission():
    war = battle(steps=6)
    war.send(PACT, ATTACK + MARCH)
    assert (war["55-1"].steps, war["60-1"].hex, war.events(Stopped)) == (4, 3721, [])


def test_losing_a_third_on_the_way_holds_the_attacks_other_moves():
    units = ("35-3 4019 9", "55-1 3919 3", "55-2 3819 1")
    war = field(*units, plan={"55": "hasty"}, active="20g")
    war.send(PACT, "hasty with 55; move 55-1 to 3818 via 3918; move 55-2 to 3820; end")
    assert war.events(Stopped)[0].reason.startswith("The attack has lost")
    assert war["55-2"].hex == 3819


def test_held_lines_outlast_a_mail_that_answers_nothing():
    war = battle(steps=6)
    war.send(PACT, "stop if losses >= 2; " + ATTACK + MARCH)
    war.send(PACT, "standing kill hq first")
    assert war.asked == (PACT, "mission")
    war.send(PACT, "continue")
    assert (war["60-1"].hex, war.asked) == (3721, (NATO, "activate"))


def test_stop_orders_loosen_or_tighten_the_limit():
    for stop, steps, held in (("never", 6, 0), ("if losses >= 3", 6, 0), ("if losses >= 2", 9, 1)):
        war = battle(steps=steps)
        war.send(PACT, f"stop {stop}; " + ATTACK + MARCH)
        assert len(war.events(Stopped)) == held


def test_nothing_is_held_if_only_end_is_left():
    war = battle(steps=6)
    war.send(PACT, ATTACK + "end")
    assert war.asked == (NATO, "activate")


def test_a_dummy_objective_stops_the_attacks_other_moves_and_no_later_mission():
    war = battle("35-3 4019 0")
    war.send(PACT, ATTACK + MARCH)
    assert (war["60-1"].hex, war.events(Stopped)) == (3721, [])
    war = battle("35-3 4019 0", "55-2 3820 1")
    war.send(PACT, "assault 4019 with 55; move 55-1 to 3919; move 55-2 to 3920; " + MARCH)
    assert "dummies" in war.events(Stopped)[0].reason
    assert war.asked == (PACT, "move")


def test_look_stops_before_the_fight_and_move_none_goes_on():
    war = battle()
    war.send(PACT, ATTACK + "look; " + MARCH)
    assert (war.asked, war.events(Fired)) == ((PACT, "move"), [])
    war.send(PACT, "move none")
    assert war.events(Fired)
    assert war.asked == (PACT, "mission")


def test_asking_for_one_step_keeps_the_later_lines():
    war = battle("35-3 4019 1")
    war.send(PACT, ATTACK + "advance ask; " + MARCH)
    assert war.asked == (PACT, "advance")
    war.send(PACT, "advance none")
    assert (war["55-1"].hex, war["60-1"].hex) == (3919, 3721)


def test_new_lines_replace_those_that_were_waiting():
    war = battle("35-3 4019 1")
    war.send(PACT, ATTACK + "advance ask; " + MARCH)
    war.send(PACT, "advance 55-1; march 60 to 3720; end")
    assert (war["55-1"].hex, war["60-1"].hex) == (4019, 3720)
