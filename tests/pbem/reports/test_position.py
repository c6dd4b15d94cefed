from dataclasses import replace

from engine.decisions import STANDING_TOPICS, Target, Topic
from engine.public_state import Markers, Phase, Tracks
from pbem.catalog import Catalog
from pbem.reports.position_lists import (
    by_zone,
    crossings,
    musters,
    open_topics,
    spans,
    steps_at_risk,
    to_come,
)
from tests.pbem.reports.samples import BRIDGE, NATO, PACT, SCENARIO, VIEW, orders


def test_spare_counters_are_those_that_could_take_steps():
    view = replace(VIEW, tracks=Tracks(lost_hqs={"35-hq": 2}))
    (brigade,) = musters(view, NATO)
    assert [counter.id for counter in brigade.spare] == ["35-2", "35-4", "35-5", "35-7", "35-a2"]


def test_the_enemy_has_no_spares_and_no_formation_off_the_map():
    (division,) = musters(VIEW, PACT)
    assert (division.formation.id, division.spare) == ("20g", [])
    assert [regiment.id for regiment in division.regiments] == ["55", "60"]
    assert [unit.id for unit in division.units] == ["20g-hq", "55-1", "60-1"]


def test_every_bridge_is_in_one_list_and_a_blown_one_is_only_down():
    rivers = crossings(replace(VIEW, markers=Markers(blown={BRIDGE}, no_charges={BRIDGE})))
    assert (rivers[0].river.name, rivers[0].down) == ("Main", [BRIDGE])
    listed = [bridge for each in rivers for bridge in each.down + each.charged + each.uncharged]
    assert sorted(listed) == sorted(SCENARIO.bridges)


def test_contingents_with_the_same_terms_are_listed_together():
    first_stage = [each for each in Catalog().scenario("20.3").contingents if each.stage == 0]
    assert [len(group) for group in by_zone(first_stage)] == [4, 2]


def test_the_steps_at_risk_are_those_of_the_rulebook_s_example():  # 11.56
    targets = (Target("tanks", 1, 6), Target("infantry", 3, 4))
    assert [steps_at_risk(targets, hits) for hits in (3, 7, 13, 99)] == [0, 1, 3, 4]


def test_spans():
    assert spans([4020, 4018, 4019, 4022, 4119]) == [(4018, 4020), (4022, 4022), (4119, 4119)]


def test_only_a_standing_order_for_every_case_replaces_a_default():
    some = orders("standing react never\nstanding guns ask for 4019\nstanding retreat if hasty")
    assert set(STANDING_TOPICS) - set(open_topics(enumerate(some))) == {Topic.REACT}
    assert open_topics(enumerate(orders("ask everything"))) == []


def test_arrivals_that_have_entered_are_not_to_come_even_once_they_are_destroyed():
    scenario = Catalog().scenario("31.2")
    first = next(each for each in scenario.contingents if each.side is PACT and each.steps)
    dead, *others = first.steps
    tracks = Tracks(phase=Phase.MISSION, losses={dead: first.steps[dead]})
    view = replace(VIEW, scenario=scenario, side=NATO, units=(), tracks=tracks)
    assert list(dict(to_come(view, first))) == others
    assert to_come(replace(view, tracks=replace(tracks, exited=first.steps)), first) == []
    assert to_come(replace(view, side=PACT), first) == []
