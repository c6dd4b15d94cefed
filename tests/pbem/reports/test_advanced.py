"""How the Advanced Game reads."""

from dataclasses import replace
from typing import get_args

import pytest

from engine import events as ev
from engine.briefing import DryRun, StrikeOdds, Verdict
from engine.decisions import Activity, FireKind, Topic
from engine.markers import CombatJamming
from engine.serialization import from_json, to_json
from engine.view import SeenUnit
from pbem.reports.condensing import abridged
from pbem.reports.letters import CheckResult, Echo, Letter
from pbem.reports.story import grouped
from tests.pbem.reports import samples
from tests.pbem.reports.advanced import (
    BOMBED,
    BOMBERS,
    CALLED,
    DISRUPTED,
    FLAK,
    FLEW,
    FORCES,
    GASSED,
    GUNSHIP,
    JAMMED,
    MINED,
    SAMS,
    SCENARIO,
    SILENCED,
    SPOTTED,
    STRIKE,
    TOLD,
    VIEW,
    asking,
    briefing,
)
from tests.pbem.reports.reading import GMAIL_CLIPS, facts, render, says, text_words
from tests.pbem.reports.samples import BRIDGE, FIRED, NATO, PACT, letter, report

LOST = ev.LossesTaken(NATO, 4019, (), 4, acquired=False)
AIR_STRIKE = [STRIKE, CALLED, ev.Launched(PACT, BOMBERS), SAMS, SPOTTED, BOMBED, DISRUPTED, LOST]
HELICOPTER = ev.Shot("ah64-1", 4018, 4, 16, airframe="ah64")


def told(*events):
    return render(report(briefing(events=events)))


def test_every_kind_of_event_has_a_sample():
    kinds = {type(event) for event, _ in TOLD + samples.TOLD}
    assert kinds == set(get_args(get_args(ev.Event)[0]))


@pytest.mark.parametrize(("event", "words"), TOLD, ids=[event.kind for event, _ in TOLD])
def test_every_kind_of_event_is_told_in_both_parts(event, words):
    assert says(told(event), words)


@pytest.mark.parametrize(
    ("event", "words"),
    [
        (ev.InitiativeWon(PACT, "engineering", 2), "Engineering Phase: the Pact won"),
        (ev.Activated(PACT, "20g", "207"), "(20g), with 207th"),
        (replace(JAMMED, roll=2, thirds=0, asset_lost=True), "(55), and lost its EW asset."),
        (
            replace(SILENCED, silence=CombatJamming.NONE),
            "to jam the defense of 4019 (Werneck), in vain.",
        ),
        (replace(SAMS, killed=False), "drove off up to 2 steps of the aircraft."),
        (
            replace(SPOTTED, acquired=True, units=(("35-3", 3), ("35-6", 0))),
            "acquired 4019, and saw 3 steps on 35-3, that 35-6 is a dummy.",
        ),
        (replace(SPOTTED, spotter=None, roll=None), "had no spotter to acquire 4019"),
        (
            replace(BOMBED, targets=()),
            "struck at 4019 (Werneck). The strike went in blind, and scored 4 hits.",
        ),
        (replace(FIRED, shots=(*FIRED.shots, HELICOPTER)), "20g-a1 and by helicopter ah64-1,"),
        (
            replace(FIRED, side=NATO, fire=FireKind.DEFENSIVE, shots=(HELICOPTER,)),
            "Your ah64-1 fired",
        ),
        (replace(GASSED, loss=None, contaminated=False), "Your 35-a1 was unharmed."),
        (replace(MINED, losses=(), rolls=(3, 2), fatal=1), "the steps rolled 3 and 2; 1 kills."),
        (ev.MinesLaid(PACT, 3819, "20g-a4", None), "The Pact's 20g-a4 scattered mines at 3819"),
        (ev.MinesRemoved(NATO, 4021, "35-e1"), "Your 35-e1 cleared the mines at 4021."),
        (ev.PositionChanged(NATO, 4020, True, "35-e1"), "Your 35-e1 dug an improved position"),
        (ev.BridgeBuilt(NATO, BRIDGE, "35-e1"), "Your 35-e1 rebuilt the Volkach bridge"),
        (
            ev.BridgeAttacked(NATO, BRIDGE, "engineers", False, 2, "35-e1"),
            "Your 35-e1 failed to demolish the Volkach bridge 4610/4611, on a roll of 2.",
        ),
    ],
)
def test_the_other_forms_of_an_event(event, words):
    assert says(told(event), words)


def test_every_modifier_of_a_shot_has_words():
    shot = ev.Shot("55-1", 3919, 9, 9, modifiers=tuple(ev.Modifier))
    assert text_words(told(replace(FIRED, shots=(shot,)))).count(", halved") == len(ev.Modifier)


def test_a_strike_is_one_story_with_its_dice_beneath():
    assert says(
        told(*AIR_STRIKE),
        "Fight 1. The Pact struck at 4019 (Werneck). A call for 2 air points brought 6 steps of "
        "Su-24, and cost the Pact 1 victory point (rule 25.31). They came in high, in bombing "
        "mode. Your SAMs shot down 1 step of the aircraft, and drove off up to 1 more. The Pact's "
        "55-1 failed to acquire 4019. The strike went in blind, and killed no steps of your 35-3 "
        "and 35-1. Your 35-3 became disrupted. Air call (rule 25.33):",
    )
    assert says(
        told(*AIR_STRIKE),
        "the Su-24 aircraft, 4 steps × 5, halved at night = 10, quartered to 2 as it was blind, "
        "+2 for a roll of 9: 4 hits, less 4 for disruption. A step takes 3 (35-1) or 4 (35-3).",
    )


def test_a_flier_s_fire_is_worked_out_if_an_earlier_report_told_of_its_coming():
    assert says(told(replace(FIRED, shots=(HELICOPTER,))), "ah64-1, 4 steps × 4 = 16")
    causes = (ev.Modifier.HIDDEN_TARGET, ev.Modifier.NIGHT)
    least = replace(HELICOPTER, strength=4, modifiers=causes)
    assert says(told(replace(FIRED, shots=(least,))), "ah64-1, 4 steps × 3 or 4, halved")


def test_a_unit_that_a_strike_destroyed_is_not_also_said_to_be_disrupted():
    mail = told(BOMBED, DISRUPTED, replace(LOST, losses=(ev.Loss("35-3", 3, 0),)))
    assert says(mail, "went in blind and destroyed your 35-3 (3 steps). Strike fire")


def through_gas(unit):
    def march(start, *path, quarters):
        return ev.Moved(NATO, Activity.MARCH, (unit,), start, path, quarters)

    return [
        march(4417, 4418, quarters=8),
        ev.Contaminated(NATO, (unit,), 4418),
        march(4418, 4419, quarters=16),
        march(4419, 4420, quarters=20),
    ]


def test_a_march_through_gas_and_mines_is_told_whole():
    mined = ev.MineAttack(NATO, ("35-3",), 4420, 2, (1, 5), (ev.Loss("35-3", 1, 1),))
    assert says(
        told(*through_gas("35-1"), *through_gas("35-3"), mined),
        "Your 35-1 and 35-3 marched from 4417 to 4420. The gas at 4418 contaminated your 35-1 and "
        "35-3. In the mines at 4420, your 35-3 lost 1 step (1 left).",
    )


def test_check_gives_the_whole_route_through_gas():
    dry_run = DryRun(Verdict(), VIEW, tuple(through_gas("35-1")), (), ())
    assert says(
        render(CheckResult(Echo((), Verdict()), dry_run)),
        "Your 35-1 would march from 4417 to 4420. The gas at 4418 would contaminate your 35-1. "
        "Route: 4418 4419 4420; 5 movement points.",
    )


@pytest.mark.parametrize("start", range(6))
def test_a_report_may_begin_in_the_middle_of_a_strike(start):
    story = abridged(AIR_STRIKE[start:] + AIR_STRIKE)
    assert [(len(each.events), each.fight) for each in story] == [(8 - start, 1), (8, 2)]


def test_a_helicopter_and_its_flak_are_part_of_the_attack():
    flak = replace(FLAK, target="ah64-1", airframe="ah64")
    story = abridged([ev.Launched(NATO, GUNSHIP), flak, FIRED])
    assert [(len(each.events), each.fight) for each in story] == [(3, 1)]


def test_each_landing_is_one_story():
    other = [replace(FLAK, target="26ll-2"), replace(FLEW, units=("26ll-2",))]
    back = ev.TurnedBack(NATO, ("26ll-2",), 4518, "unacquired")
    story = grouped([FLAK, FLEW, FLAK, *other, SPOTTED, back])
    assert [len(each.events) for each in story] == [3, 4]


def test_gas_and_scattered_mines_are_one_story_each():
    gas = [ev.GasReleased(PACT, 4418, True), SPOTTED, GASSED, SPOTTED]
    mines = [ev.MinesLaid(NATO, 4020, "35-a1", False), SPOTTED, MINED]
    assert [each.events for each in grouped(gas + mines)] == [gas, mines]
    assert says(
        told(*gas, *mines, SAMS),
        "Mines, gas and anti-aircraft fire cost you 1 step, and the Pact 3.",
    )


def test_a_busy_report_is_the_same_in_both_parts_and_once_stored():
    body = report(briefing(events=tuple(event for event, _ in TOLD)), first=True)
    mail = render(body)
    text, html = facts(mail)
    assert text == html
    assert render(from_json(Letter, to_json(letter(body)), SCENARIO).body) == mail


def test_the_support_and_the_markers_are_given_as_far_as_they_are_known():
    mail = told()
    for words in (
        "Air points: U.S. 4,",
        "Pact 7 (2 spent this turn, of at most 3).",
        "Air hits: you 0, the Pact 1.",
        "Your air transport: 4 steps a turn, 1 used.",
        "Your EW assets: 3m-hq ready; 12pz-hq lost.",
        "The Pact's EW assets: 20g-hq used this turn.",
        "Your AH-64 helicopters: ah64-1 (4 steps) ready. Spare: ah64-2 ah64-3.",
        "The Pact's Mi-24 helicopters: mi24-1 rearming. Lost: 3 steps.",
        "Minefields: Real 4020. Dummy 4021. Real or dummy 3819.",
        "Obstacles: 4220.",
        "Your interdiction: 3619 (value 3).",
        "The Pact's interdiction: 4119 (value unknown).",
        "Persistent gas: in and around 4418.",
        "Non-persistent gas: in and around 3012, until the turn ends.",
        "jammed by 2/3",
        ", disrupted",
        "gas), contaminated",
        ", airmobile",
        "a dummy when acquired on turn 8",
    ):
        assert says(mail, words), words


def test_every_counter_of_the_largest_scenario_and_a_long_story_fit_in_gmail():
    units = [SeenUnit(counter, 4019, 3, used=True) for counter in FORCES.counters.values()]
    view = replace(VIEW, side=PACT, units=tuple(units))
    events = (*AIR_STRIKE, samples.FIRED, samples.FIRED, JAMMED) * 12
    assert len(render(report(briefing(view=view, events=events))).html.encode()) < GMAIL_CLIPS


def test_what_a_game_does_not_have_is_left_out():
    clean = replace(VIEW, tracks=replace(VIEW.tracks, turn=1, chemical=False))
    assert says(told(), "gas points")
    first = render(report(briefing(view=clean), first=True))
    assert says(first, "Chemical weapons are not in play.")
    assert not says(first, "gas point")
    standard = render(report(samples.briefing(), first=True))
    assert not any(says(standard, word) for word in ("Support", "Markers", "strike", "jam"))


@pytest.mark.parametrize("holds", [False, True])
def test_the_score_and_an_outright_victory_in_reach_come_before_the_choices(holds):
    asked = asking(Topic.REACT)
    asked = replace(asked, score=replace(asked.score, decisive=(holds,)))
    top = text_words(render(report(asked))).partition("Your choices")[0]
    assert "you 5, the Pact 0." in top
    assert ("As things stand, NATO would win outright." in top) == holds


@pytest.mark.parametrize(
    ("topic", "words"),
    [
        (Topic.JAM, "Do you jam 20th Guards Motor Rifle Division (20g) before it acts?"),
        (
            Topic.COVER,
            "ah64-1 (4 steps). Each AH-64 step fires 4 in gunnery mode, from up to 1 hex;",
        ),
        (Topic.AIR, "air high standoff fires 2 a step from up to 5 hexes, with a defense of 7."),
        (Topic.FLAK, "flak 2 on air is the most that you can turn on the aircraft (6 steps)"),
        (
            Topic.DISRUPT,
            "Disruption absorbs 3 hits first (rule 25.61), so you lose at most 1 step.",
        ),
        (Topic.REACT, "cover HELICOPTER in the same answer adds a helicopter"),
        (Topic.REDEPLOY, "in this same mail, below any moves: by default you are not asked again."),
        (Topic.ACTIVATE, "must come before the first mission"),
        (Topic.MISSION, "Guns able to strike: 35-a1."),
    ],
)
def test_a_question_gives_what_there_is_to_choose_from(topic, words):
    assert says(render(report(asking(topic))), words)


def test_jamming_in_an_attack_is_combat_jamming():
    mail = render(report(asking(Topic.JAM, PACT, attacked=True)))
    assert says(mail, "Do you jam the defense of 4019 (Werneck)?")


def test_strikes_are_not_offered_after_the_first_mission():
    asked = asking(Topic.MISSION)
    view = replace(asked.view, tracks=replace(asked.view.tracks, missions_run=1))
    assert not says(render(report(replace(asked, view=view))), "strike HEX")


def test_the_pact_is_reminded_of_its_airmobile_battalion():
    asked = asking(Topic.ACTIVATE, PACT)
    view = replace(asked.view, plan={"207": Activity.HASTY})
    assert says(render(report(replace(asked, view=view))), "activate FORMATION with 207")


def test_check_tells_what_would_be_tried_and_shows_no_dice():
    events = (ev.StrikeOpened(NATO, 4019, ("35-a1",), "ah64-1", 0), JAMMED, FLEW)
    odds = StrikeOdds(3619, 0.7, 24, 9.25, 2.5, (("60-1", 7),))
    mail = render(
        CheckResult(Echo((), Verdict()), DryRun(Verdict(), VIEW, events, (), (), (odds,)))
    )
    assert says(mail, "You would strike at 4019 (Werneck) with 35-a1 and ah64-1.")
    assert says(mail, "Your 3m-hq would try to jam 55th Motor Rifle Regiment (55).")
    assert says(mail, "Your 26ll-1 would fly from 4518")
    assert says(mail, "70% to acquire the hex. On average a strength of 24 scores 9.2 hits")
    assert not says(mail, "a roll of")
