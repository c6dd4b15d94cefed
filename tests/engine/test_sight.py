"""Change only what a side may not know, and nothing that it gets may change."""

import pytest

from engine.events import Fired
from engine.game import Game
from engine.serialization import to_json
from engine.visibility.assumed import assume, guessed_steps
from engine.visibility.sight import view
from tests.engine.harness import NATO, PACT, advanced, field, scenario_war
from tests.engine.idle import idle

NATO_UNITS = ("35-1 4019 2", "35-3 4219 3", "35-a1 4619 3", "35-hq 4619 1")
PACT_UNITS = ("55-1 3819 9", "20g-hq 3419 1")


def all_that_reaches(war, side, tries):
    game = war.game
    runs = [to_json(game.dry_run(side, war.lines(text))) for text in tries]
    return game.awaited, to_json(game.briefing(side)), runs


@pytest.mark.parametrize(
    "hidden",
    [
        ("35-1 4019 2", "35-3 4219 8", "35-a1 4619 3", "35-hq 4619 1"),
        ("35-1 4019 2", "35-3 4219 0", "35-a1 4619 3", "35-hq 4619 1"),
        ("35-1 4019 2", "35-3 4219 3", "35-a1 4619 0", "35-hq 4619 1"),
    ],
)
def test_distant_steps_and_dummies_show_in_no_report_check_or_pause(hidden):
    tries = ["hasty 4219 with 55; move 55 to 4119; end", "march 20g-hq to 4219", "end"]
    told = []
    for units in (NATO_UNITS, hidden):
        war = field(*units, *PACT_UNITS, plan={"55": "hasty"}, active="20g")
        war.send(NATO, "ask everything")
        seen = [all_that_reaches(war, PACT, tries)]
        war.send(PACT, "hasty 4019 with 55; move 55 to 3919; end")
        for answer in ("react none", "guns none", "defend none", "retreat none"):
            seen.append(all_that_reaches(war, PACT, ["next plan; plan all march"]))
            war.send(NATO, answer)
        told.append([*seen, all_that_reaches(war, PACT, [])])
    assert told[0] == told[1]


@pytest.mark.parametrize(
    "standing", ["", "ask everything", "standing react 60-1; standing react ask"]
)
def test_whether_a_regiment_is_in_reserve_shows_only_when_it_reacts(standing):
    told = []
    for plot in ("reserve", "march"):
        units = ("35-1 4019 4", "60-1 3719 1", "60-2 3919 9")
        war = field(*units, plan={"60": plot}, active="35", points=(1, 0), also=["20g"])
        war.send(PACT, standing.replace("60-1", "60-1 if hasty") or "standing react never")
        war.send(NATO, "assault 3919 with 35-1; end")
        told.append(all_that_reaches(war, NATO, ["next activation; pass"]))
    assert told[0] == told[1]


def test_a_crossing_by_a_dummy_does_not_show_in_the_enemys_view():
    told = []
    for steps in (0, 3):
        units = ("35-1 6019 2", f"55-1 4019 {steps}", "55-2 4019 6")
        crossing = {"main": [(4019, 4018)], "roads": [(4019, 4018)]}
        war = field(*units, plan={"55": "march"}, active="20g", **crossing)
        war.send(PACT, "march 55-1 to 4018; end")
        assert bool(war.game.view(PACT).real_crossings) == bool(steps)
        told.append(all_that_reaches(war, NATO, ["pass"]))
    assert told[0] == told[1]


def at_a_bridge(first, second):
    units = ("35-1 6019 2", f"55-1 4019 {first}", f"55-2 4019 {second}")
    crossing = {"main": [(4019, 4018)], "roads": [(4019, 4018)]}
    return field(*units, plan={"55": "hasty"}, active="20g", **crossing)


def test_direct_fire_out_of_sight_shows_only_its_total():
    told = []
    for war in (at_a_bridge(2, 6), at_a_bridge(5, 3)):
        war.send(PACT, "hasty 4019/4018 with 55; end")
        assert [fired.total for fired in war.events(Fired, NATO)] == [24]
        assert all(shot.steps for shot in war.events(Fired, PACT)[0].shots)
        told.append(all_that_reaches(war, NATO, []))
    assert told[0] == told[1]


def test_dummies_are_asked_about_their_fire_as_real_units_are():
    told = []
    for war in (at_a_bridge(2, 6), at_a_bridge(0, 0)):
        war.send(PACT, "standing fire ask")
        war.send(PACT, "hasty 4019/4018 with 55; end")
        assert war.asked == (PACT, "fire")
        told.append(all_that_reaches(war, NATO, []))
        war.send(PACT, war.text(war.game.briefing(PACT).question.offered))
    assert told[0] == told[1]


def test_unseen_steps_are_guessed_as_last_seen_or_as_an_even_share():
    units = ("35-1 4019 2", "55-1 3919 2", "55-2 3719 6", "55-3 3619 1")
    war = field(*units, plan={"55": "march"}, active="20g")
    assert guessed_steps(war.game.view(NATO)) == {"55-2": 4, "55-3": 3}
    war.send(PACT, "march 55-1 to 3819")
    assert guessed_steps(war.game.view(NATO)) == {"55-1": 2, "55-2": 4, "55-3": 3}


def test_a_view_survives_being_assumed():
    war = field(*NATO_UNITS, "55-1 3919 9", plan={"55": "hasty"}, active="20g")
    war.send(PACT, "hasty 4019 with 55; end")
    for side in (NATO, PACT):
        seen = war.game.view(side)
        assert view(assume(seen), side, war.game.pending) == seen


ADVANCED = {
    "mines": [4121],
    "dummy_mines": [4123],
    "interdicted": {3921: 1},
    "flights": {"pah1-1": 3, "pah1-2": 1, "mi24-1": 3},
}


@pytest.mark.parametrize(
    ("steps", "hidden"),
    [
        (3, {"mines": [4123], "dummy_mines": [4121]}),
        (3, {"interdicted": {3921: 5}}),
        (3, {"flights": {"pah1-1": 1, "pah1-2": 3, "mi24-1": 3}}),
        (2, {}),
        (0, {}),
    ],
)
def test_mines_barrages_helicopters_and_unacquired_targets_stay_hidden(steps, hidden):
    tries = [
        "march 55 to 4121; end",
        "march 55 to 4123 via 3921; end",
        "strike 4619 with 20g-a1 mi24-1; end",
        "scatter 4619 with 20g-a4; end",
    ]
    told = []
    for tanks, how in ((3, ADVANCED), (steps, ADVANCED | hidden)):
        units = (f"35-1 4619 {tanks}", "55-1 3819 9", "20g-a1 3719 1", "20g-a4 3719 1")
        war = advanced(
            *units, "20g-hq 3719 1", plan={"55": "march"}, active="20g", stocks={"adm:su": 1}, **how
        )
        war.send(NATO, "ask everything")
        seen = [all_that_reaches(war, PACT, tries)]
        war.send(PACT, "strike 4619 with 20g-a1 mi24-1; heli gunnery; spotter auto", dice=[1, 1, 5])
        for answer in ("flak none", "disrupt", "lose none"):
            seen.append(all_that_reaches(war, PACT, []))
            war.send(NATO, answer)
        told.append([*seen, all_that_reaches(war, PACT, [])])
    assert told[0] == told[1]


def test_which_offered_minefields_are_dummies_cannot_be_worked_out():
    war = idle(scenario_war("31.2"), topic="lay")
    saved = war.game.save()
    games = (Game.load(war.scenario, bytes([seed]), saved) for seed in range(4))
    offers = {game.briefing(NATO).question.offered for game in games}
    assert len(offers) > 1
    assert len({tuple(order.hex for order in offer) for offer in offers}) == 1
    assert {sum(order.dummy for order in offer) for offer in offers} == {4}
