"""Guns and HQs: the defaults keep them out of harm's way, and refusals blame the right one."""

import pytest

from engine.decisions import Decision, Topic
from engine.events import AnsweredWithReason
from engine.interpreting.deployment import offered_placements, offered_positions
from engine.interpreting.groups import why_none
from engine.interpreting.interpret import interpret
from engine.judgement.position import Judgement
from engine.judgement.set_up import stakes
from engine.orders import ALL, AtHex, Group, IllegalOrder
from engine.policies.advance import advance
from engine.policies.defaults import default_orders
from engine.rules.positions import sites
from tests.engine.harness import NATO, PACT, War, advanced_position, position, scenario_war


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


def test_an_hq_returns_to_its_own_brigade_though_other_units_stand_somewhere_safer():
    far = ("72fa-a1 2131 3", "72fa-a2 2132 3", "3m-a1 2131 3")
    state = advanced_position("1/3-5 4219 2", *far, "39g-hq 3918 1", "39g-a1 3918 3")
    state.tracks.lost_hqs["1/3-hq"] = state.tracks.turn
    (order,) = default_orders(state, Decision(Topic.RESTORE, NATO))
    assert order.hex == 4219


def test_dig_all_with_too_few_positions_offers_what_the_default_would_dig():
    war = scenario_war("31.3")
    war.send(NATO, "place rest; end")
    state = war.state
    with pytest.raises(IllegalOrder) as refusal:
        interpret(state, Decision(Topic.DIG, NATO), AtHex(Topic.DIG, None))
    (cure,) = refusal.value.fix
    hexes = {cure.hex, *cure.more}
    assert hexes == set(offered_positions(state, NATO))
    fighting = {u.at for u in state.on_map(NATO) if not (u.kind.hq or u.kind.artillery)}
    assert hexes <= fighting
    assert hexes >= fighting & stakes(state) & set(sites(state, NATO))


def test_a_refusal_names_the_nearest_gun_of_the_active_nation():
    state = position("3m-a1 4219 3", "35-a1 5519 3", "35-a2 4419 3", active="35")

    def check(gun):
        raise IllegalOrder(None, gun.id)

    assert why_none(state, NATO, Group((ALL,)), ALL, check, 4019).reason.endswith("35-a2")


def test_a_helicopter_that_a_sealed_strike_needs_is_kept_and_the_report_says_so():
    units = ("1/3-5 4019 3", "1/3-hq 4419 1", "55-1 3919 9")
    state = advanced_position(*units, plan={"55": "assault"}, active="20g", flights={"ah64-1": 3})
    war = War(state)
    war.send(NATO, "auto everything; next activation; activate 1/3; strike 3919 with ah64-1; end")
    war.send(PACT, "assault 4019 with 55")
    (told,) = [each for each in war.events(AnsweredWithReason) if each.topic is Topic.COVER]
    assert told.reason == "ah64-1 kept for your other orders"


@pytest.mark.parametrize("scenario", ["20.2", "31.3"])
def test_place_rest_does_what_was_offered(scenario):
    war = scenario_war(scenario)
    offered = offered_placements(war.state.copy(), NATO)
    war.send(NATO, "place rest")
    assert offered
    assert [(each.unit, war[each.unit].hex) for each in offered] == [
        (each.unit, each.hex) for each in offered
    ]
