"""A stack may halt or turn after infiltration fire, an interdiction roll, or flak at take-off."""

import pytest

from engine.advice.menu.build import menu
from engine.events import Delayed, Fired, Flew, HeldUp, Moved, Stopped
from tests.engine.harness import NATO, PACT, advanced, field

GAUNTLET = "hasty with 55; move 55-1 to 4320 via 3919 4020 4119 4220"


def gauntlet(*more, steps=5):
    """Two NATO stacks, past which 55-1 draws four fires. Five steps kill a third of it on a 5."""
    nato = (f"1/3-1 4019 {steps}", f"1/3-2 4219 {steps}")
    return field("55-1 3820 9", *nato, *more, active="20g", plan={"55": "hasty"})


def halted(*more):
    war = gauntlet(*more)
    war.send(PACT, GAUNTLET)
    assert war.asked == (PACT, "halt")
    return war


def fired_on(war):
    return [fire.hex for fire in war.events(Fired) if fire.fire == "infiltration"]


@pytest.mark.rule("11.84")
def test_after_a_heavy_loss_the_owner_is_asked_and_offered_a_way_out():
    war = halted()
    assert (fired_on(war), war["55-1"].hex) == ([3919], 3919)
    asked = war.game.briefing(PACT).question
    assert war.text(asked.quick) == "proceed to 4320; proceed; halt"
    assert asked.offered == asked.quick[:1]
    assert war.game.view(NATO).mission.travel is None


def test_after_a_light_loss_the_stack_goes_on_unless_he_wants_to_be_asked():
    war = gauntlet(steps=1)
    war.send(PACT, GAUNTLET, dice=[1] * 5)
    assert (war["55-1"].hex, war.asked) == (4320, (PACT, "mission"))
    war = gauntlet(steps=1)
    war.send(PACT, f"ask everything; {GAUNTLET}")
    assert (fired_on(war), war.asked) == ([3919], (PACT, "halt"))


def test_nothing_is_asked_if_the_enemy_holds_his_fire():
    war = gauntlet()
    war.send(NATO, "standing shoot never")
    war.send(PACT, f"standing halt ask; {GAUNTLET}")
    assert war["55-1"].hex == 4320


@pytest.mark.parametrize("answer", ["halt", "move none", "move 55-1", "proceed to 3919"])
def test_a_halt_ends_the_move_where_it_is(answer):
    war = halted()
    war.send(NATO, "standing defend never")
    war.send(PACT, answer)
    assert (fired_on(war), war["55-1"].hex) == ([3919], 3919)
    assert war.asked[1] != "halt"


@pytest.mark.parametrize("answer", ["proceed", "halt none", "continue"])
def test_going_on_meets_the_next_fire(answer):
    war = halted()
    war.send(PACT, answer, dice=[1])
    assert fired_on(war)[:2] == [3919, 4020]


@pytest.mark.parametrize("answer", ["proceed to 3419", "move 55 to 3419", "proceed toward 3019"])
def test_a_turn_has_the_points_that_are_left_and_draws_no_second_fire_there(answer):
    war = halted()
    error = war.refused(PACT, "proceed to 3319")
    assert error.reason == "55-1 needs 6 movement points to reach 3319 and has 5 left"
    war.send(PACT, answer)
    assert (fired_on(war), war["55-1"].hex // 100) == ([3919], 34)
    assert war.events(Moved)[-1].quarters == 24


def test_his_later_lines_run_once_he_has_answered():
    war = gauntlet("55-2 3720 1")
    war.send(PACT, f"{GAUNTLET}; move 55-2 to 3620; end")
    war.send(PACT, "halt")
    assert war["55-2"].hex == 3620
    assert not war.events(Stopped)


def test_a_new_route_is_checked_and_shown_with_the_lines_after_it():
    war = halted()
    run = war.game.dry_run(PACT, war.lines("proceed to 3719; end"))
    assert not run.verdict.errors
    assert [event.path[-1] for event in run.events if isinstance(event, Moved)] == [3719]


@pytest.mark.parametrize("order", ["standing halt never", "stop never", "stop if losses >= 20"])
def test_he_can_say_beforehand_that_it_goes_on(order):
    war = gauntlet()
    war.send(PACT, f"{order}; {GAUNTLET}")
    assert fired_on(war)[:2] == [3919, 4020]


@pytest.mark.parametrize(
    ("order", "end"), [("auto everything", 4320), ("standing halt if losses >= 1", 3919)]
)
def test_he_can_have_it_turn_away_or_halt_without_a_question(order, end):
    war = gauntlet()
    war.send(NATO, "standing defend never")
    war.send(PACT, f"{order}; {GAUNTLET}")
    assert (fired_on(war), war["55-1"].hex) == ([3919], end)
    assert war.asked[1] != "halt"


@pytest.mark.rule("9.12")
def test_a_stack_may_not_halt_where_it_has_no_room():
    war = halted("60-1 3919 9")
    assert war.refused(PACT, "halt").rule == "9.1"
    assert "halt" not in war.text(war.game.briefing(PACT).question.quick)


def test_the_pad_offers_just_the_hexes_that_the_stack_can_turn_to():
    war = halted()
    (choice,) = menu(war.game.briefing(PACT)).courses[0].choices
    for hex_ in (3319, 3419, 4020, 4019):
        assert (hex_ in choice.hexes) == war.accepts(PACT, f"proceed to {hex_}")


def interdicted(*orders):
    """Leaving 4019 costs 4 of the 6 points."""
    war = advanced(
        "55-1 4019 9", "112-1 4021 9", active="20g", plan={"55": "march"}, interdicted={4019: 3}
    )
    war.send(PACT, "; ".join([*orders, "march 55-1 to 4023 via 4020 4021 4022"]), dice=[7])
    return war


@pytest.mark.rule("26.3")
def test_after_the_interdiction_roll_the_owner_may_go_another_way():
    war = interdicted("ask everything")
    assert (war.asked, war["55-1"].hex) == ((PACT, "halt"), 4019)
    assert not war.accepts(PACT, "proceed to 4016")
    war.send(PACT, "proceed to 4017")
    assert (war["55-1"].hex, len(war.events(Delayed)), war.events(HeldUp)) == (4017, 1, [])


@pytest.mark.rule("26.4", "9.1")
def test_by_default_an_interdicted_stack_goes_as_far_as_it_has_room():
    war = interdicted()
    assert war["55-1"].hex == 4020
    assert [(each.hex, each.why) for each in war.events(HeldUp)] == [(4020, "interdiction")]


def taking_off(roll, *orders):
    war = advanced(
        "26ll-1 4019 3", "26ll-hq 4019 1", "55-1 3819 9", active="26ll", transport=(4, 0)
    )
    war.send(NATO, "; ".join([*orders, "fly 26ll-1 to 3010"]), dice=[roll, 1])
    return war


@pytest.mark.rule("30.12")
@pytest.mark.parametrize(
    ("answer", "landing"),
    [("halt", 4019), ("proceed", 3010), ("proceed to 5010", 5010), ("fly 26ll-1 to 5010", 5010)],
)
def test_the_destination_is_chosen_after_the_flak_at_take_off(answer, landing):
    war = taking_off(8)
    assert (war.asked, war["26ll-1"].steps, war.events(Flew)) == ((NATO, "halt"), 1, [])
    assert war.refused(NATO, "proceed to 3819").rule == "30.16"
    war.send(NATO, answer)
    assert (war["26ll-1"].hex, war["26ll-1"].used) == (landing, True)


def test_a_flight_that_flak_misses_is_asked_only_on_request():
    assert taking_off(1)["26ll-1"].hex == 3010
    assert taking_off(1, "ask everything").asked == (NATO, "halt")
