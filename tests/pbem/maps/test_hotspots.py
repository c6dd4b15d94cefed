from dataclasses import replace

from engine.decisions import FireKind
from engine.events import TurnBegan
from engine.forces import Side
from engine.public_state import Phase, Tracks
from engine.scenario import StageKind
from engine.view import Waiting
from pbem.maps.hotspots import bridges_on_offer, entry_hexes, fights, setup_zones
from pbem.maps.layers.fights import by_target
from tests.pbem.maps.positions import fired, scenario, setting_up, unit, view

CANADIANS = next(each for each in scenario().contingents if each.side is Side.NATO and each.turn)


def test_fights_are_numbered_in_order_from_one():
    events = [TurnBegan(2), fired(4019, 3919), TurnBegan(3), fired(3919, 4019)]
    assert [(each.number, each.fired.hex) for each in fights(events)] == [(1, 4019), (2, 3919)]


def test_the_fires_of_one_attack_share_a_number_that_stands_at_its_objective():
    kinds = {3920: FireKind.INFILTRATION, 3919: FireKind.DEFENSIVE, 4019: FireKind.OFFENSIVE}
    kinds |= {4118: FireKind.RETREAT, 4420: FireKind.DEFENSIVE}
    fought = fights([replace(fired(hex_, 3918), fire=kind) for hex_, kind in kinds.items()])
    assert [each.number for each in fought] == [1, 1, 1, 1, 2]
    assert [(fire.hex, label) for fire, label in by_target(fought)] == [(4019, "1"), (4420, "2")]


def test_entry_hexes_are_the_roads_of_contingents_that_are_due():
    roads = sorted(hex_ for hex_ in scenario().board.road_in if hex_ > 7000)
    assert entry_hexes(view()) == []
    assert entry_hexes(view(waiting=(Waiting(CANADIANS.id, "4cmbg:ca-m113", 4),))) == roads
    assert entry_hexes(view(unit("4cmbg-1", None, contingent=CANADIANS.id))) == roads


def test_a_diverted_entry_is_shown_to_its_owner_alone():
    tracks = Tracks(turn=3, phase=Phase.MISSION, diverted={CANADIANS.id: 6801})
    assert 6801 in entry_hexes(view(unit("4cmbg-1", None, contingent=CANADIANS.id), tracks=tracks))
    assert entry_hexes(view(side=Side.PACT, tracks=tracks)) == []


def test_the_first_turns_entries_are_shown_during_the_set_up():
    assert 2516 in entry_hexes(setting_up(StageKind.PLAN, side=Side.PACT))
    assert entry_hexes(setting_up(StageKind.DEPLOY)) == []


def test_zones_and_bridges_are_offered_only_in_the_viewers_own_stage():
    deploying, blowing = setting_up(StageKind.DEPLOY), setting_up(StageKind.BLOW)
    assert setup_zones(deploying) and bridges_on_offer(blowing)
    assert not setup_zones(blowing) and not bridges_on_offer(deploying)
    assert not setup_zones(replace(deploying, side=Side.PACT))
    assert not bridges_on_offer(replace(blowing, side=Side.PACT))
