"""Guns and HQs: the defaults keep them out of harm's way, and refusals blame the right one."""

import pytest

from engine.decisions import Decision, Topic
from engine.interpreting.groups import why_none
from engine.judgement.position import Judgement
from engine.orders import ALL, Group, IllegalOrder
from engine.policies.advance import advance
from engine.policies.defaults import default_orders
from tests.engine.harness import NATO, advanced_position, position


def test_guns_and_hqs_do_not_advance():
    state = position("35-a1 4119 3", "35-hq 4119 1", "55-1 3519 6", active="35")
    choice = advance(Judgement(state, NATO), 4019, state.stack(4119))
    assert not choice.orders and "guns and HQs" in choice.reason


@pytest.mark.parametrize("dug", [4219, 4220])
def test_an_hq_returns_to_cover_within_range_of_the_enemys_guns(dug):
    state = advanced_position("35-1 4219 4", "35-3 4220 4", "39g-hq 3918 1", "39g-a1 3918 3")
    state.tracks.lost_hqs["35-hq"] = state.tracks.turn
    state.markers.positions.add(dug)
    (order,) = default_orders(state, Decision(Topic.RESTORE, NATO))
    assert order.hex == dug


def test_a_refusal_names_the_nearest_gun_of_the_active_nation():
    state = position("3m-a1 4219 3", "35-a1 5519 3", "35-a2 4419 3", active="35")

    def check(gun):
        raise IllegalOrder(None, gun.id)

    assert why_none(state, NATO, Group((ALL,)), ALL, check, 4019).reason.endswith("35-a2")
