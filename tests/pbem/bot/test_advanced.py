from dataclasses import replace
from functools import partial
from random import Random

import pytest

from engine.judgement.objectives import objective_of
from engine.scenario import Award, Counted, Tally, Victory
from engine.scenario import Test as Holds
from pbem.bot.players import PLAYERS
from tests.engine.harness import NATO, PACT, War, advanced_position, scenario_war

GOAL = 4419
TO_THE_GOAL = Award(PACT, "", 1, Holds.EACH, Tally(Counted.STEPS, PACT, frozenset({GOAL})))
LOSSES = [Award(s, "", 1, Holds.EACH, Tally(Counted.LOSSES, s.enemy)) for s in (NATO, PACT)]
ROAD = [4019, 4119, 4219, 4319, GOAL]
RIVER = [(hex_, hex_ + step) for hex_ in range(4210, 4230) for step in (99, 100)]


@pytest.fixture(params=["easy", "auto"])
def mail(request):
    return partial(written_by, request.param)


def written_by(player, *units, awards=(), **how):
    """The computer's mail, which must be accepted, in a war for one hex."""
    state = advanced_position(*units, **how)
    victory = Victory((TO_THE_GOAL, *LOSSES, *awards), (), ((1, "victory"),))
    state.scenario = replace(state.scenario, victory=victory)
    war = War(state)
    text = PLAYERS[player](war.game.briefing(war.game.awaited), Random(0))
    assert war.accepts(war.game.awaited, text)
    return text.partition("\nnext ")[0].splitlines()


def test_objectives_are_read_from_the_advanced_victory_conditions():
    def objective(id_, side=PACT):
        return objective_of(scenario_war(id_).state, side)

    assert (objective("31.1").exits, objective("31.1").airmobile) == (True, False)
    assert objective("31.2").hexes == set(scenario_war("31.2").scenario.board.cities["Würzburg"])
    assert objective("31.6").exits
    assert objective("31.2", NATO) is objective("31.6", NATO) is None


@pytest.mark.parametrize(("points", "calls"), [(0, 0), (1, 1), (5, 2)])
def test_aircraft_are_called_only_with_points_in_hand(mail, points, calls):
    units = ("20g-hq 3019 1", "35-a1 4019 2", "35-a2 4022 2")
    lines = mail(*units, active="20g", stocks={"air:su": points}, intelligence=(0, 5))
    assert sum(line.endswith(" air") for line in lines) == calls


@pytest.mark.parametrize(("plot", "first"), [("march", "strike 4019"), ("hasty", "hasty 4019")])
def test_guns_strike_unless_an_attack_needs_them(mail, plot, first):
    units = ("20g-hq 3619 1", "20g-a1 3719 3", "55-1 3819 9", "35-3 4019 2")
    lines = mail(*units, active="20g", plan={"55": plot}, intelligence=(0, 5))
    assert lines[0].startswith(first)


def test_an_attack_gets_jamming_and_a_helicopter():
    units = ("20g-hq 3619 1", "55-1 3819 9", "35-3 4019 2")
    how = {"plan": {"55": "hasty"}, "ew": ["20g-hq"], "flights": {"mi24-1": 4}}
    lines = written_by("easy", *units, active="20g", **how)
    assert {"jam", "heli mi24-1 gunnery"} <= set(lines)


def test_gas_falls_on_a_gun_park(mail):
    lines = mail("20g-hq 3019 1", "35-a1 4019 2", active="20g", stocks={"gas:su": 2})
    assert [line for line in lines if line.startswith("gas")] == ["gas 4019 nonpersistent"]


def test_mines_are_scattered_on_the_enemys_road(mail):
    units = ("35-hq 4719 1", "35-a1 4619 1", "55-1 4019 9")
    lines = mail(*units, active="35", stocks={"adm:wg": 1}, roads=[ROAD])
    assert lines[0] == "scatter 4119 with 35-a1"


@pytest.mark.parametrize(
    ("how", "work"),
    [
        ({"rivers": RIVER, "blown": [(4219, 4319)]}, "build 4219/4319"),
        ({"mines": [4219]}, "sweep 4219"),
        ({"obstacles": [4219]}, "unblock 4219"),
    ],
)
def test_engineers_open_their_own_way(mail, how, work):
    lines = mail("55-1 4019 9", "20g-e1 4219 1", phase="engineering", roads=[ROAD], **how)
    assert lines == [f"{work} with 20g-e1"]


@pytest.mark.parametrize(
    ("how", "work"),
    [
        ({"rivers": RIVER}, "demolish 4219/4319"),
        ({"stocks": {"mines:wg": 1}}, "lay mines at 4319"),
        ({}, "obstruct 4319"),
        ({"obstacles": [4319]}, "dig 4319"),
    ],
)
def test_engineers_close_the_enemys_way_in_the_mail_of_the_reserve_moves(how, work):
    lines = written_by(
        "auto", "55-1 4019 9", "35-e1 4319 1", phase="reserve", first=NATO, roads=[ROAD], **how
    )
    assert lines[-1] == f"{work} with 35-e1"


def test_airmobile_units_fly_to_the_bridge_ahead(mail):
    units = ("20g-hq 3519 1", "55-1 3819 9", "207-1 3519 3")
    ground = {"roads": [[3819, 3919, *ROAD]], "rivers": RIVER}
    lines = mail(*units, plan={"207": "march"}, transport=(0, 3), **ground)
    assert lines[0] == "activate 20g with 207"
    assert "march 207-1 to 4319 by air" in lines


@pytest.mark.parametrize("rewarded", [False, True])
def test_a_brigade_is_not_flown_in_where_doing_without_it_scores(rewarded):
    award = Award(NATO, "", 5, Holds.NONE, Tally(Counted.FLOWN_IN, NATO, formations=("26ll",)))
    units = ("26ll-hq 5019 1", "26ll-1 5019 3", "55-1 3819 9")
    ground = {"roads": [[3819, 3919, *ROAD]], "rivers": RIVER}
    how = {"awards": [award] * rewarded, "active": "26ll", "transport": (4, 0)}
    lines = written_by("easy", *units, **how, **ground)
    assert ("march 26ll-1 to 4319 by air" in lines) != rewarded
