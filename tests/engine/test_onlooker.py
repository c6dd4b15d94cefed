"""Change what either side may not know, and nothing that an onlooker gets may change."""

from dataclasses import replace
from random import Random

import pytest

from engine.events import Fired, LossesTaken
from engine.forces import Side
from engine.game import Game
from engine.rules.victory import score
from engine.serialization import to_json
from engine.visibility import assumed, sight
from engine.visibility.observer import common_event, common_view, full_view
from pbem.bot.players import PLAYERS
from pbem.catalog import Catalog
from pbem.language.reader import read_orders
from tests.engine.harness import NATO, PACT, advanced, field


def views(state, pending):
    return {side: sight.view(state, side, pending) for side in Side}


def shown(state, pending):
    common = common_view(views(state, pending))
    return to_json(common), score(assumed.assume(common))


def told(war):
    events = (common_event(it.full, it.nato, it.pact) for it in war.history)
    return shown(war.state, war.game.pending), [event for event in events if event]


def with_other_secrets(state, rng):
    state = state.copy()
    for unit in list(state.units.values()):
        unit.steps = rng.randint(0, 9)
        if unit.hex is None:
            del state.units[unit.id]
    state.plan, state.waiting, state.real_crossings = {}, [], set()
    state.earmarks, state.lifted = dict.fromkeys(Side, (4019,)), dict.fromkeys(Side, 7)
    state.flights = {id_: replace(it, steps=rng.randint(1, 9)) for id_, it in state.flights.items()}
    markers = state.markers
    for hex_, it in markers.mines.items():
        markers.mines[hex_] = it if it.shown else replace(it, dummy=not it.dummy)
    markers.interdictions = [
        it if it.shown else replace(it, value=9) for it in markers.interdictions
    ]
    if state.mission:
        state.mission.travel = None
        state.mission.guns = [replace(aim, steps=9) for aim in state.mission.guns]
    return state


@pytest.mark.parametrize(("id_", "mails"), [("20.1", 10), ("31.2", 16)])
def test_no_secret_of_a_real_game_shows_in_the_common_view(id_, mails):
    scenario, rng = Catalog().scenario(id_), Random(1)
    game = Game.start(scenario, b"onlooker")
    for _ in range(mails):
        side = game.awaited
        text = PLAYERS["random"](game.briefing(side), rng)
        game.submit(side, read_orders(text, scenario.board, scenario.forces).lines)
        other = with_other_secrets(game.state, rng)
        assert shown(other, game.pending) == shown(game.state, game.pending)
    assert full_view(views(other, None)) != full_view(views(game.state, None))
    assert {unit.side for unit in common_view(views(other, None)).units} == set(Side)


def test_a_fight_shows_the_steps_in_it_and_no_others():
    seen = []
    for tanks, guns, regiment in ((3, 3, 4), (0, 3, 4), (3, 0, 0)):
        nato = ("35-1 4019 2", f"35-3 4619 {tanks}", f"35-a1 4719 {guns}")
        war = field(
            *nato, "55-1 3819 9", f"60-1 3419 {regiment}", plan={"55": "hasty"}, active="20g"
        )
        war.send(NATO, "standing react never" if tanks else "ask everything")
        war.send(PACT, "hasty 4019 with 55; move 55 to 3919")
        while war.game.awaited is NATO:
            war.send(
                NATO, {"react": "react none", "guns": "guns none"}.get(war.asked[1], offer(war))
            )
        seen.append(told(war))
    assert seen[0] == seen[1] == seen[2]
    assert any(isinstance(event, Fired) for event in seen[0][1])
    units = common_view(views(war.state, None)).units
    steps = {unit.id: unit.steps or unit.last_seen for unit in units}
    assert steps["55-1"] and steps["35-3"] is steps["60-1"] is None
    assert {unit.id: unit.steps for unit in full_view(views(war.state, None)).units}["35-3"] == 3


def offer(war):
    return war.text(war.game.briefing(NATO).question.offered)


def test_a_blind_strike_keeps_back_what_each_side_keeps_from_the_other():
    seen = []
    for tanks in (3, 2):
        units = (f"35-1 4619 {tanks}", "55-1 3819 9", "20g-a1 3719 1", "20g-hq 3719 1")
        war = advanced(*units, plan={"55": "march"}, active="20g")
        war.send(PACT, "strike 4619 with 20g-a1; spotter auto", dice=[1, 1, 1])
        while war.game.awaited is NATO:
            war.send(NATO, offer(war))
        seen.append(told(war))
    assert seen[0] == seen[1]
    (fired,) = (event for event in seen[0][1] if isinstance(event, Fired))
    assert (fired.targets, [shot.steps for shot in fired.shots]) == ((), [None])
    assert war.events(Fired, "nato")[0].targets and war.events(Fired, "pact")[0].shots[0].steps
    assert all(it.absorbed is None for it in seen[0][1] if isinstance(it, LossesTaken))
