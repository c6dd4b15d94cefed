"""The set-up that a player takes with `place rest` follows the rulebook's advice."""

from collections import Counter
from functools import cache

import pytest

from engine.hexes import distance
from engine.judgement.objectives import frontline
from engine.rules.movement import exit_hexes
from tests.engine.harness import NATO, PACT
from tests.engine.policies import test_judgement

set_up = cache(test_judgement.set_up)


def line(state, side):
    return [unit for unit in state.on_map(side) if frontline(unit)]


def rear(state, side):
    return [unit for unit in state.on_map(side) if unit.kind.hq or unit.kind.artillery]


@pytest.mark.parametrize("id_", ["20.2", "20.3"])
def test_each_pact_regiment_stands_in_one_hex(id_):
    units = line(set_up(id_), PACT)
    assert len({unit.at for unit in units}) == len({unit.formation.id for unit in units}) >= 5


def test_natos_steps_of_one_kind_stand_apart_so_that_no_hex_has_a_known_total():
    units = line(set_up("20.3"), NATO)
    assert len({(unit.counter.pool, unit.at) for unit in units}) == len(units) > 6


@pytest.mark.parametrize(("id_", "side"), [("20.2", PACT), ("20.3", PACT), ("20.3", NATO)])
def test_one_attack_cannot_catch_all_the_guns_and_hqs(id_, side):
    assert max(Counter(unit.at for unit in rear(set_up(id_), side)).values()) <= 2


@pytest.mark.parametrize(("id_", "side"), [("20.1", NATO), ("20.2", NATO), ("20.2", PACT)])
def test_every_gun_has_some_of_the_line_in_range_and_an_hq_to_direct_it(id_, side):
    state = set_up(id_)
    hqs = [unit for unit in rear(state, side) if unit.kind.hq]
    for gun in set(rear(state, side)) - set(hqs):
        assert any(distance(gun.at, unit.at) <= gun.kind.range for unit in line(state, side))
        assert any(distance(gun.at, hq.at) <= hq.kind.range for hq in hqs)


def test_no_gun_or_hq_stands_where_the_enemy_is_about_to_set_up():
    state = set_up("20.2")
    theirs = next(c for c in state.scenario.contingents if c.side is PACT).zones[0].hexes
    assert not {unit.at for unit in rear(state, NATO)} & theirs - state.board.city_hexes


def test_an_enemy_who_scores_by_leaving_is_met_near_his_exit():
    state = set_up("20.1")
    exits = exit_hexes(state, PACT)
    assert max(min(distance(u.at, hex_) for hex_ in exits) for u in line(state, NATO)) <= 5


@pytest.mark.slow
def test_the_besiegers_guns_keep_away_from_the_relief_force():
    state = set_up("31.5")
    relief = [unit for unit in line(state, NATO) if unit.formation.id in ("35", "36")]
    assert min(distance(u.at, enemy.at) for u in rear(state, PACT) for enemy in relief) > 3


@pytest.mark.slow
@pytest.mark.parametrize("id_", ["31.2", "31.3"])
def test_no_minefield_is_offered_in_the_sides_own_city(id_):
    state = set_up(id_)
    assert state.markers.mines and state.board.city_hexes.isdisjoint(state.markers.mines)
