import pytest

from engine.decisions import Activity
from engine.events import BridgeBuilt, Fired, ReinforcementsDue
from engine.hexes import neighbours
from engine.public_state import Phase
from engine.rules.bridges import intact, take_hits
from engine.rules.missions import ready_formations
from engine.rules.movement_costs import survey
from engine.rules.procedure import Play
from engine.rules.terrain import POINT, hex_cost
from pbem.catalog import Catalog
from tests.engine.harness import NATO, PACT, War, scenario_war
from tests.engine.loading.custom import edited, refusal
from tests.engine.variants.table import final_score, situation, war_in

ID = "31.5-standard"
SCENARIO = Catalog().scenario(ID)
CITY = SCENARIO.board.cities["Schweinfurt"]
SITES = next(stage.bridges for stage in SCENARIO.stages if stage.count)
PRINTED = [side for side in SITES if side in SCENARIO.board.bridges]
OPEN = [side for side in SITES if side not in PRINTED]


def building():
    war = scenario_war(ID)
    war.send(NATO, "place rest; end")
    war.send(PACT, "place rest; end")
    war.send(NATO, f"blow {PRINTED[0]}")
    return war


@pytest.mark.rule("31.56")
def test_the_pact_mends_and_builds_bridges_that_have_no_charges():
    war = building()
    war.send(PACT, f"build {PRINTED[0]}; build {OPEN[0]}; plan all march")
    markers = war.game.view(NATO).markers
    assert (markers.blown, markers.built) == (set(), {OPEN[0]})
    assert {PRINTED[0], OPEN[0]} <= markers.no_charges
    assert len(war.events(BridgeBuilt, "nato")) == 2
    war.send(NATO, "place rest; end")
    assert sum(unit.steps for unit in war.state.stack(5811)) == 9


def test_building_is_checked():
    war = building()
    four = "; ".join(f"build {side}" for side in OPEN[:4])
    assert "built all 3" in war.refused(PACT, four).reason
    assert "already stands" in war.refused(PACT, f"build {PRINTED[1]}").reason
    far = [side for side in SCENARIO.board.river_at if side not in SCENARIO.board.bridges][-1]
    assert "nearest that you may bridge" in war.refused(PACT, f"build {far}").advice
    assert war.accepts(PACT, war.text(war.game.briefing(PACT).question.offered))


def test_nothing_is_built_in_play():
    war = war_in(ID, "36-1 4019 4", active="36")
    assert "only at set-up" in war.refused(NATO, f"build {OPEN[0]}").reason


def bridged(*units, **how):
    state = situation(ID, *units, **how)
    state.markers.built.add(OPEN[0])
    state.markers.no_charges.add(OPEN[0])
    return state


@pytest.mark.parametrize(("activity", "extra"), [(Activity.MARCH, 0), (Activity.HASTY, POINT)])
def test_a_military_bridge_is_crossed_at_the_cost_of_the_hex(activity, extra):
    state, (start, end) = bridged(), OPEN[0]
    assert survey(state, PACT, activity).step_cost(start, end) == hex_cost(state.board, end) + extra


@pytest.mark.parametrize(("hits", "stands"), [(2, True), (3, False)])
def test_it_falls_to_three_hits(hits, stands):
    state = bridged()
    take_hits(Play(state, None, lambda _: None), NATO, OPEN[0], hits)
    assert intact(state, OPEN[0]) is stands
    assert not state.markers.blown


def test_nato_may_attack_it_but_not_blow_it():
    war = War(bridged(f"36-1 {OPEN[0].low} 4", active="36"))
    assert OPEN[0] not in war.game.briefing(NATO).question.bridges
    war.send(NATO, f"hasty bridge {OPEN[0]} with 36-1; end", dice=[10])
    assert not war.state.markers.built


def canadian(kind):
    return SCENARIO.forces.pools[f"4cmbg:{kind}"].counters[0]


INFANTRY, TANKS = canadian("ca-m113"), canadian("leopard-c1")


@pytest.mark.rule("31.55")
@pytest.mark.parametrize(
    ("orders", "how"),
    [
        ("march {} to 5911", {"active": "4cmbg"}),
        ("hasty with {0}; move {0} to 5911", {"active": "4cmbg"}),
        ("redeploy {} to 5911", {"phase": "reserve"}),
    ],
)
def test_the_canadians_in_5811_stay_put_on_turn_1(orders, how):
    units = (f"{INFANTRY} 5811 4", f"{TANKS} 5812 3")
    war = war_in(ID, *units, **how)
    assert "may not move before turn 2" in war.refused(NATO, orders.format(INFANTRY)).reason
    assert war.accepts(NATO, orders.format(TANKS))
    assert war_in(ID, *units, turn=2, **how).accepts(NATO, orders.format(INFANTRY))


GUNS = SCENARIO.forces.pools["72fa:m110"].counters[0]
FRONT = (f"{TANKS} 4019 3", "4cmbg-hq 4419 1", f"{GUNS} 4519 3", "112-1 3919 5")


@pytest.mark.rule("31.56")
def test_the_canadian_hq_coordinates_us_guns_in_an_attack():
    war = war_in(ID, *FRONT, active="4cmbg")
    war.send(NATO, f"hasty 3919 with {TANKS}; support {GUNS}; end", dice=[1])
    assert GUNS in [shot.unit for fired in war.events(Fired) for shot in fired.shots]


def test_but_not_in_defense():
    war = war_in(ID, *FRONT, first=PACT, active="39g", plan={"112": Activity.HASTY})
    war.send(PACT, "hasty 4019 with 112; end")
    assert war.events(Fired)
    assert not war[GUNS].fired


def end_turn(war):
    state = war.state.copy()
    state.tracks.phase, state.tracks.to_act = Phase.BOOKKEEPING, []
    return War(state)


@pytest.mark.rule("31.55")
def test_the_tank_division_comes_in_the_two_turns_after_the_city_falls():
    war = end_turn(war_in(ID, "36-1 6019 4", "112-1 2010 5", turn=2, pact_cities=CITY[1:]))
    assert "79g" not in ready_formations(war.state, PACT)
    war.state.markers.pact_cities = set(CITY)
    war = end_turn(war)
    assert len(war.events(ReinforcementsDue, "nato")) == 1
    assert war.game.briefing(PACT).question.names == ("112", "216", "220")
    war.state.markers.pact_cities = set()
    war = end_turn(war)
    assert war.game.briefing(PACT).question.names == ("112", "216", "220", "227", "79m")
    assert not war.state.tracks.shattered & {"216", "227"}


@pytest.mark.rule("31.57")
def test_the_city_scores_by_hexes_and_by_its_road():
    assert final_score(ID, pact_cities=CITY[:3]).totals == {NATO: 10, PACT: 3}
    assert final_score(ID, pact_cities=CITY[:3]).level == "tactical"
    ring = sorted({near for hex_ in CITY for near in neighbours(hex_)} - set(CITY))
    counters = [c.id for c in SCENARIO.forces.counters.values() if c.side is PACT]
    besiegers = [f"{id_} {hex_} 1" for id_, hex_ in zip(counters, ring, strict=False)]
    assert final_score(ID, *besiegers).totals[NATO] == 0


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("count = 3\n", "", "A build stage needs `count`"),
        ('hq = "4cmbg-hq"', 'hq = "39g-hq"', "liaison[1].hq: There is no"),
        ('nation = "us"', 'nation = "su"', "liaison[1].nation: There is no"),
        ('if_none = { count = "city_hexes"', 'if_none = { count = "steps"', "Only one side can"),
        ("after.turns = 1", "turn = 2\nafter.turns = 1", "Give exactly one of: turn, after"),
    ],
)
def test_faults_in_the_file_are_named(old, new, said):
    assert said in refusal(edited, "scenario", old, new, ID)
