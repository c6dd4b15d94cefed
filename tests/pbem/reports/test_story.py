from dataclasses import replace

import pytest

from engine import events as ev
from engine.decisions import Activity, FireKind, Target, Topic
from engine.orders import Moment
from pbem.maps.hotspots import fights
from pbem.reports.condensing import abridged, choices
from pbem.reports.story import grouped
from tests.pbem.reports.reading import render, says, text_words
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
            "orders stopped. It moved.",
        ),
        (
            ev.AnsweredFor(NATO, Topic.SHOOT, None, orders("shoot with 35-1")),
            "By the defaults, as told above: shoot.",
        ),
    ],
)
def test_the_other_forms_of_an_event(event, words):
    assert says(told(event), words)


OPENED = ev.AttackOpened(PACT, Activity.HASTY, ("55-1",), 4019, None)
DEFENDED = replace(
    FIRED,
    side=NATO,
    fire=FireKind.DEFENSIVE,
    hex=3919,
    shots=(ev.Shot("35-3", 4019, 3, 6),),
    targets=(Target("55-1", 9, 4),),
    total=6,
    hits=5,
)
ATTACK = [
    OPENED,
    move(3719, 3819, 3919, units=("55-1",)),
    ev.Sighted(NATO, "55-1", 3919, 9),
    ev.Declined(NATO, Topic.REACT, 4019),
    ev.GunsDeclared(PACT, (("20g-a1", 4019),), ("20g-hq",)),
    DEFENDED,
    ev.LossesTaken(PACT, 3919, (ev.Loss("55-1", 1, 8),), 0),
    FIRED,
    ev.Declined(NATO, Topic.RETREAT, 4019),
    LOSS,
    ev.Advanced(PACT, ("55-1",), 3919, 4019),
]


def test_an_attack_is_one_story_with_its_sums_beneath():
    assert says(
        told(*ATTACK),
        "Fight 1. The Pact took 4019 (Werneck). In a hasty attack, the Pact's 55-1 moved from 3719 "
        "to 3919. Your 35-3 fired first and killed 1 step of the Pact's 55-1 (8 left). The Pact's "
        "55-1, backed by the guns of 20g-a1, fired back and destroyed your 35-3 (3 steps). The "
        "Pact's 55-1 advanced into the hex. "
        "Defensive fire (rule 11.82): 35-3, 3 steps × 2 = 6, halved to 3, +2 for a roll of 9: "
        "5 hits. A step takes 4. "
        "Offensive fire (rule 11.81): 55-1, 9 steps × 3 = 18; 20g-a1 (indirect), strength hidden. "
        "Total 27, halved to 13, +2 for a roll of 9: 15 hits. A step takes 6.",
    )


@pytest.mark.parametrize("cut", range(1, len(ATTACK)))
def test_an_attack_split_between_two_reports_loses_neither_its_place_nor_its_losses(cut):
    both = " ".join(
        text_words(told(*part)).partition("What happened")[2].partition("Your forces")[0]
        for part in (ATTACK[:cut], ATTACK[cut:])
    )
    for fact in ("hasty attack", "4019 (Werneck)", "20g-a1", "(8 left)", "destroyed", "advanced"):
        assert fact in both


@pytest.mark.parametrize(
    ("ending", "words"),
    [
        ([], "Fight 1. The Pact's 55-1, backed by the guns of 20g-a1, opened fire on your 35-3 at"),
        ([LOSS], "Fight 1. The Pact cleared 4019 (Werneck)."),
        ([replace(LOSS, losses=(ev.Loss("35-3", 2, 1),))], "Fight 1. You held 4019 (Werneck)."),
        (
            [replace(LOSS, losses=(), absorbed=6), ev.Retreated(NATO, ("35-3",), 4019, 4120)],
            "but killed no steps. Your 35-3 fell back to 4120.",
        ),
    ],
)
def test_a_fight_begins_with_how_it_ended(ending, words):
    assert says(told(FIRED, *ending), words)


def test_an_attack_on_a_bridge_begins_with_its_fate():
    mail = told(
        replace(FIRED, bridge=BRIDGE, targets=()), ev.BridgeAttacked(PACT, BRIDGE, "fire", True)
    )
    assert says(mail, "Fight 1. The Volkach bridge 4610/4611 came down. The Pact's 55-1,")


def test_the_text_and_the_map_number_the_fights_alike():
    events = [*ATTACK, OPENED, move(3920, 4021), SLIP, *ATTACK, ev.TurnBegan(3), SLIP]
    numbers = [passage.fight for passage in abridged(events) if passage.fight]
    assert numbers == sorted({fight.number for fight in fights(events)}) == [1, 2, 3, 4]


def test_a_side_is_said_to_run_out_of_formations_once_a_turn():
    round_ = [ev.Passed(NATO, True), ev.Activated(PACT, "20g")]
    mail = told(*round_, *round_, ev.TurnBegan(3), *round_)
    assert text_words(mail).count("no formation left") == 2


def test_fights_are_numbered_in_the_order_fired():
    story = grouped([SLIP, LOSS, ev.TurnBegan(3), FIRED, LOSS, SLIP])
    assert [passage.fight for passage in story] == [1, None, 2, 3]


def test_a_move_goes_on_after_fire_but_not_after_a_new_activation():
    events = [move(3920, 4021), SLIP, move(4021, 4121), ev.Activated(PACT, "20g"), move(4121, 4222)]
    assert [passage.resumed for passage in grouped(events)] == [False, False, True, False, False]


def test_units_that_take_the_same_route_are_told_together():
    first, second = move(3920, 4021), move(3920, 4021, units=("60-2",))
    mail = told(first, second, move(3920, 4020, units=("60-3",)))
    assert says(mail, "The Pact's 60-1 and 60-2 moved from 3920 to 4021; 60-3 from 3920 to 4020")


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
    mail = told(SLIP, theirs, OPENED, FIRED, LOSS)
    assert says(
        mail, "The Pact cleared 4019 (Werneck), and there was 1 other fight; you lost 3 steps,"
    )


def test_choices_are_gathered_by_what_made_them():
    default = ev.AnsweredFor(NATO, Topic.SHOOT, 4021, orders("shoot with 35-1"))
    again, standing = replace(default, hex=4121), replace(default, number=2)
    assert choices([default, FIRED, standing, again, again]) == [[default, again], [standing]]


def razed(hex_):
    return ev.PositionChanged(PACT, hex_, dug=False)


def test_a_razed_position_is_told_with_the_march_and_not_with_the_fight_before():
    marches = [
        event
        for unit, start in (("60-1", 3619), ("57-1", 3620))
        for event in (razed(start), ev.Moved(PACT, Activity.MARCH, (unit,), start, (3719,), 4))
    ]
    fallen = ev.PositionChanged(NATO, 4019, dug=False)
    events = (OPENED, FIRED, LOSS, fallen, *marches)
    assert [passage.razed for passage in abridged(events)] == [[], [razed(3619), razed(3620)]]
    assert says(told(*events), "The improved position at 4019 (Werneck) is gone.")
    assert says(told(*events), "The Pact razed the improved positions at 3619 and 3620 on leaving")


def test_only_survivors_are_said_to_be_disrupted():
    strike = replace(FIRED, fire=FireKind.STRIKE)
    disrupted = ev.Disrupted(NATO, 4019, ("35-3", "35-4"))
    assert says(told(strike, disrupted, LOSS), "Your 35-4 became disrupted.")


def test_a_unit_that_died_in_place_did_not_retreat():
    assert says(told(OPENED, FIRED, replace(LOSS, absorbed=4)), "less 4 for trying to retreat")


def test_a_sealed_set_up_begins_once():
    unsealed = ev.Unsealed(NATO, Moment.SETUP)
    assert [passage.events for passage in abridged([unsealed] * 3)] == [[unsealed]]


def test_a_helicopter_that_the_player_named_was_not_chosen_for_him():
    assert choices([ev.AnsweredFor(NATO, Topic.HELI, 4019, ())]) == []


@pytest.mark.parametrize(("halvings", "least"), [(1, False), (2, True)])
def test_a_sum_says_when_the_least_fire_of_a_step_applies(halvings, least):
    causes = (ev.Modifier.RIVER, ev.Modifier.DISRUPTED)[:halvings]
    shot = replace(ev.Shot("35-3", 4019, 3, 3), modifiers=causes)
    assert says(told(replace(FIRED, shots=(shot,))), "but at least 1 a step = 3") == least
