from dataclasses import replace

import pytest

from engine import events as ev
from engine.decisions import Activity, FireKind, Topic
from engine.orders import Moment
from pbem.reports.abridging import abridged
from pbem.reports.story import passages
from pbem.reports.tally import choices
from tests.pbem.reports.reading import render, says
from tests.pbem.reports.samples import BRIDGE, FIRED, NATO, PACT, TOLD, briefing, orders, report

SLIP = replace(FIRED, side=NATO, fire=FireKind.INFILTRATION, hex=4021)
LOSS = ev.LossesTaken(NATO, 4019, (ev.Loss("35-3", 3, 0),), 0)


def told(*events):
    return render(report(briefing(events=events)))


def move(start, *path, quarters=4, units=("60-1",)):
    return ev.Moved(PACT, Activity.HASTY, units, start, path, quarters)


@pytest.mark.parametrize(("event", "words"), TOLD, ids=[event.kind for event, _ in TOLD])
def test_every_kind_of_event_is_told_in_both_parts(event, words):
    assert says(told(event), words)


@pytest.mark.parametrize(
    ("event", "words"),
    [
        (ev.InitiativeWon(NATO, "reserve", None), "Reserve Phase: you had the initiative by"),
        (move(None, 2516, 2616), "entered the map and moved to 2616"),
        (move(3619), "The Pact's 60-1 stayed at 3619"),
        (
            ev.AttackOpened(PACT, Activity.HASTY, (), None, None),
            "no objective, with units from off",
        ),
        (replace(FIRED, bridge=BRIDGE, targets=()), "fired on the Volkach bridge 4610/4611"),
        (replace(FIRED, targets=(), hits=0), "fired into 4019 (Werneck) and scored no hits."),
        (replace(FIRED, fire=FireKind.RETREAT), "caught your 35-3 retreating into 4019"),
        (ev.LossesTaken(NATO, 4019, (), 6), "The retreat absorbed 6 hits. You lost no steps."),
        (ev.BridgeAttacked(NATO, BRIDGE, "setup", True), "You blew 1 bridge before play: Volkach"),
        (ev.BridgeAttacked(NATO, BRIDGE, "fire", False), "4610/4611 still stands."),
        (ev.Reorganised(NATO, "split", "35-3", "35-5", 4019, 0), "split 35-5 (a dummy) off"),
        (ev.Reorganised(NATO, "transfer", "35-3", "35-5", 4019, 1), "passed 1 step from 35-3"),
        (
            ev.Stopped(NATO, "It moved", None, (), Moment.ACTIVATION),
            "orders were cancelled. It moved.",
        ),
        (
            ev.AnsweredFor(NATO, Topic.SHOOT, None, orders("shoot with 35-1")),
            "By the default for shoot (all fire",
        ),
    ],
)
def test_the_other_forms_of_an_event(event, words):
    assert says(told(event), words)


def test_a_fight_is_one_story_with_its_sums_beneath():
    mail = told(FIRED, ev.Declined(NATO, Topic.RETREAT, 4019), LOSS)
    assert says(
        mail,
        "Fight 1. The Pact's 55-1, backed by the guns of 20g-a1, attacked your 35-3 at 4019 "
        "(Werneck) and scored 15 hits. You did not retreat. Your 35-3 lost 3 steps and was "
        "destroyed. Offensive fire (rule 11.81): 55-1, 9 steps",
    )
    assert says(mail, "20g-a1 (indirect), strength hidden")


def test_fights_are_numbered_in_the_order_fired():
    story = passages([SLIP, LOSS, ev.TurnBegan(3), FIRED, LOSS, SLIP])
    assert [passage.fight for passage in story] == [1, None, 2, 3]


def test_a_move_goes_on_after_fire_but_not_after_a_new_activation():
    events = [move(3920, 4021), SLIP, move(4021, 4121), ev.Activated(PACT, "20g"), move(4121, 4222)]
    assert [passage.resumed for passage in passages(events)] == [False, False, True, False, False]


def test_units_that_take_the_same_route_are_told_together():
    first, second = move(3920, 4021), move(3920, 4021, units=("60-2",))
    mail = told(first, second, move(3920, 4020, units=("60-3",)))
    assert says(mail, "The Pact's 60-1 and 60-2 moved from 3920 to 4021.")
    assert says(mail, "The Pact's 60-3 moved from 3920 to 4020")


def test_a_formation_s_marches_are_one_line_without_routes():
    def march(unit, start, *path):
        return ev.Moved(PACT, Activity.MARCH, (unit,), start, path, 4)

    mail = told(march("60-1", 3920, 4021, 4121), march("55-1", 3919), march("60-2", None, 2516))
    assert says(mail, "60-1 marched from 3920 to 4121; 55-1 stayed at 3919; 60-2 entered and moved")
    assert not says(mail, "Route")


def test_what_a_column_paid_is_told_after_it():
    paid = ev.Paid(("offmap",))
    first = ev.Moved(NATO, Activity.RESERVE, ("35-1",), 4219, (4120,), 4)
    mail = told(paid, first, paid, replace(first, units=("35-3",), start=4119))
    assert says(mail, "to 4120; 35-3 from 4119 to 4120. You spent 2 command points")


def test_several_fights_are_summed_up():
    theirs = ev.LossesTaken(PACT, 4021, (ev.Loss("60-1", 1, 8),), 0)
    assert says(told(SLIP, theirs, FIRED, LOSS), "In 2 fights you lost 3 steps, and the Pact 1.")


def test_choices_are_gathered_by_what_made_them():
    default = ev.AnsweredFor(NATO, Topic.SHOOT, 4021, orders("shoot with 35-1"))
    again, standing = replace(default, hex=4121), replace(default, number=2)
    assert choices([default, FIRED, standing, again, again]) == [[default, again], [standing]]
