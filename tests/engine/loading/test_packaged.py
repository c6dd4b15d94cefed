"""The packaged scenarios, against rulebook chapter 20."""

import re
from collections import Counter

import pytest

from engine.forces import Side
from engine.hexes import column_of, distance, hexside, row_of
from engine.loading.scenario import load_scenario
from engine.scenario import Counted, Tally
from pbem.catalog import Catalog
from tests.engine.loading.custom import packaged

WUERZBURG = {5622, 5623, 5721, 5722, 5723, 5821, 5822, 5823, 5921}
WEST_EDGE = [row * 100 + 34 - row % 2 for row in range(25, 71)]
GUNS_AND_HQS = {"sau152": 3, "bm21": 1, "pact-main": 1, "pact-fwd": 1}


def load(id_):
    return load_scenario(packaged(id_))


def steps(scenario, *, turn=0):
    """By formation, then by kind, of what sets up (turn 0) or may enter from a turn."""
    found = {}
    for contingent in scenario.contingents:
        for pool, number in contingent.steps.items():
            if contingent.turn == turn:
                formation, kind = pool.split(":")
                found.setdefault(formation, Counter())[kind] += number
    return found


def sizes(scenario, *, turn=0):
    return {id_: kinds.total() for id_, kinds in steps(scenario, turn=turn).items()}


def contingents_of(scenario, pool):
    return [contingent for contingent in scenario.contingents if pool in contingent.steps]


def zone_of(scenario, pool):
    (contingent,) = contingents_of(scenario, pool)
    (zone,) = contingent.zones
    return zone.hexes


def within(scenario, radius, centres):
    return {h for h in scenario.area if any(distance(h, centre) <= radius for centre in centres)}


def stages(scenario):
    return [f"{stage.side} {stage.kind}" for stage in scenario.stages]


def names(scenario, bridges):
    return [scenario.board.bridges[each].name for each in scenario.bridges if each in bridges]


def awards(scenario):
    return [
        f"{award.side} {award.points} {award.test} {award.tally.of} {award.tally.what}"
        for award in scenario.victory.awards
    ]


@pytest.mark.parametrize(
    ("id_", "rows", "start", "nights", "nato_points", "pact_points", "first_turn"),
    [
        ("20.1", (25, 70), "06:00", [], [0, 0, 1, 1, 1], [1] * 5, ("pact", None)),
        ("20.2", (25, 70), "06:00", [], [2] * 6, [2] * 6, (None, None)),
        ("20.3", (25, 70), "06:00", [], [2] * 6, [1] * 6, ("nato", "nato")),
        ("20.4", (40, 70), "18:00", [1, 2], [1] * 8, [2] * 8, ("pact", None)),
    ],
)
def test_the_frame(id_, rows, start, nights, nato_points, pact_points, first_turn):
    scenario = load(id_)
    turns = scenario.turns
    assert (row_of(min(scenario.area)), row_of(max(scenario.area))) == rows
    assert (turns[0].day, turns[0].time) == (1, start)
    assert [number for number, turn in enumerate(turns, 1) if turn.night] == nights
    assert [turn.off_map_points[Side.NATO] for turn in turns] == nato_points
    assert [turn.off_map_points[Side.PACT] for turn in turns] == pact_points
    assert (turns[0].initiative, turns[0].reserve_initiative) == first_turn
    assert not any(turn.initiative or turn.reserve_initiative for turn in turns[1:])


@pytest.mark.parametrize("id_", Catalog().ids())
def test_the_forces_are_just_those_that_take_part(id_):
    scenario = load(id_)
    forces = scenario.forces
    assert [each.id for each in scenario.contingents] == list(range(len(scenario.contingents)))
    assert forces.pools.keys() == {pool for each in scenario.contingents for pool in each.steps}
    assert list(forces.counters) == [id_ for pool in forces.pools.values() for id_ in pool.counters]
    assert {pool.formation for pool in forces.pools.values()} == set(forces.formations.values())


@pytest.mark.parametrize("id_", Catalog().ids())
def test_every_hex_named_to_the_players_is_in_play(id_):
    scenario = load(id_)
    zones = [zone for each in scenario.contingents for zone in each.zones]
    zones += [each.zone for each in scenario.exits]
    texts = [each.text for each in (*zones, *scenario.victory.awards)]
    texts += [scenario.summary, *scenario.notes[Side.NATO], *scenario.notes[Side.PACT]]
    named = {int(number) for number in re.findall(r"\b\d{4}\b", " ".join(texts))}
    assert named
    assert named <= scenario.area


class TestRaceForTheBridges:
    def test_nato_blows_bridges_from_3002_to_6017_and_deploys_after_the_plan(self):
        scenario = load("20.1")
        assert stages(scenario) == ["nato blow", "pact plan", "nato deploy"]
        bridges = scenario.stages[0].bridges
        assert (bridges[0], bridges[-1]) == (hexside(2902, 3002), hexside(6017, 6117))
        assert len(bridges) == 15
        assert not scenario.blown

    def test_the_brigade_is_four_steps_short_and_south_of_the_autobahn(self):
        scenario = load("20.1")
        assert steps(scenario) == {
            "35": {"leopard1": 4, "marder": 4, "jaguar": 1, "m109g": 3, "brigade-hq": 1}
        }
        zone = zone_of(scenario, "35:marder")
        assert {3401, 3822, 3920, 2532, 7018} <= zone
        assert zone.isdisjoint({3201, 3301, 3821, 2531, 2530, 3415, 3101})

    def test_arrivals(self):
        scenario = load("20.1")
        assert sizes(scenario, turn=1) == {"20g": 6, "55": 9, "60": 9}
        assert steps(scenario, turn=1)["20g"] == GUNS_AND_HQS
        assert sizes(scenario, turn=2) == {"57": 9, "20t": 9, "20dtb": 5}
        assert sizes(scenario, turn=3) == {"4cmbg": 16}
        assert zone_of(scenario, "55:bmp") == zone_of(scenario, "57:bmp") == set(range(2501, 2518))
        assert zone_of(scenario, "4cmbg:ca-m113") == set(range(7001, 7035))

    def test_victory(self):
        scenario = load("20.1")
        assert awards(scenario) == [
            "nato 1 each pact losses",
            "nato 1 each pact shattered",
            "nato 6 none pact crossings",
            "pact 1 each nato losses",
            "pact 1 each pact exited",
        ]
        assert scenario.victory.scale == ((6, "marginal"), (11, "tactical"), (16, "decisive"))
        (exit_,) = scenario.exits
        assert exit_.side is Side.PACT
        assert exit_.zone.hexes == {hex_ for hex_ in WEST_EDGE if 4634 <= hex_ <= 6434}

    def test_the_guarded_stretch_runs_from_6019_to_the_west_edge(self):
        stretch = load("20.1").victory.awards[2].tally.hexsides
        assert {hexside(6018, 6019), hexside(5722, 5723), hexside(4533, 4634)} <= stretch
        assert hexside(6018, 6118) not in stretch


class TestBearTrap:
    def test_the_upper_main_is_down_and_nato_may_blow_the_rest(self):
        scenario = load("20.2")
        assert stages(scenario) == ["nato deploy", "nato blow", "pact deploy", "nato march"]
        blown = names(scenario, scenario.blown)
        assert (len(blown), blown[0], blown[-1]) == (9, "Haßfurt", "Dettelbach (autobahn)")
        assert set(scenario.stages[1].bridges) == set(scenario.bridges) - scenario.blown

    def test_starting_forces(self):
        scenario = load("20.2")
        assert sizes(scenario) == {
            "1/3": 17,
            "2/3": 13,
            "3m": 9,
            "72fa": 6,
            "39g": 6,
            "57g": 6,
            "8ga": 3,
            **dict.fromkeys(("112", "117", "120", "39t", "170", "172", "174", "57t"), 9),
            "39dtb": 5,
            "57dtb": 5,
        }
        assert steps(scenario)["8ga"] == {"m46": 2, "bm27": 1}

    def test_three_steps_of_guns_go_with_each_us_brigade(self):
        scenario = load("20.2")
        first, second = contingents_of(scenario, "3m:m109")
        assert (first.steps["3m:m109"], second.steps) == (3, {"3m:m109": 3})
        assert first.zones[0].hexes == zone_of(scenario, "1/3:m1") == within(scenario, 5, WUERZBURG)
        assert second.zones[0].hexes == zone_of(scenario, "2/3:m1") < within(scenario, 10, [4106])
        assert 4610 in second.zones[0].hexes
        assert 4611 not in second.zones[0].hexes

    def test_the_pact_sets_up_north_of_the_main_and_clear_of_nato(self):
        scenario = load("20.2")
        assert zone_of(scenario, "112:bmp") < within(scenario, 10, WUERZBURG)
        assert all(each.clear_of_enemy == (each.stage == 2) for each in scenario.contingents)

    def test_nato_is_warned_of_just_the_city_hexes_that_the_pact_could_start_with(self):
        scenario = load("20.2")
        (warning,) = (note for note in scenario.notes[Side.NATO] if "15.1" in note)
        at_risk = zone_of(scenario, "112:bmp") & scenario.board.city_hexes
        named = {int(hex_) for hex_ in re.findall(r"\d{4}", warning)}
        kitzingen = {5711, 5811}
        assert named == at_risk - kitzingen
        assert kitzingen <= at_risk
        assert "Kitzingen is out of your reach" in " ".join(warning.split())
        for formation in ("1/3:m1", "2/3:m1"):
            assert zone_of(scenario, formation).isdisjoint(within(scenario, 1, kitzingen))

    def test_arrivals(self):
        scenario = load("20.2")
        assert sizes(scenario, turn=1) == {"35": 17, "36": 17, "12pz": 6}
        assert {each.stage for each in scenario.contingents if each.turn == 1} == {3}
        assert zone_of(scenario, "35:marder") == {2531}
        assert zone_of(scenario, "36:marder") == zone_of(scenario, "12pz:lars") == {4634}
        assert sizes(scenario, turn=4) == {"79g": 6, "216": 9, "220": 9}
        assert sizes(scenario, turn=5) == {"227": 9, "79m": 9}
        assert zone_of(scenario, "79m:bmp") == set(range(2501, 2534))

    def test_victory(self):
        scenario = load("20.2")
        city = Tally(Counted.CITY_HEXES, Side.PACT, WUERZBURG)
        linked = Tally(city.what, Side.PACT, WUERZBURG, set(range(2501, 2534)))
        assert [(each.side, each.test, each.tally) for each in scenario.victory.decisive] == [
            ("nato", "none", city),
            ("pact", "any", linked),
        ]
        assert awards(scenario) == [
            "nato 1 each pact losses",
            "pact 1 each nato losses",
            "pact 1 each pact city_hexes",
        ]
        assert scenario.victory.awards[2].tally == city


class TestCounterattackToTheFlank:
    def test_only_schweinfurt_and_the_main_from_5211_to_5624_have_bridges(self):
        scenario = load("20.3")
        standing = names(scenario, set(scenario.bridges) - scenario.blown)
        assert standing[:3] == ["Schweinfurt (east)", "Schweinfurt (west)", "Schwarzenau"]
        assert (len(standing), standing[-1]) == (15, "Zell")

    def test_each_regiment_takes_one_of_four_zones(self):
        scenario = load("20.3")
        assert stages(scenario) == ["pact deploy", "pact plan", "nato deploy"]
        four = [within(scenario, 5, [centre]) for centre in (4106, 3918, 4224, 4725)]
        regiments = [each for each in scenario.contingents if each.own_zone]
        pools = [pool for each in regiments for pool in each.steps]
        assert pools == ["60:btr", "20t:t64", "55:bmp", "57:bmp"]
        assert all([zone.hexes for zone in each.zones] == four for each in regiments)
        anywhere = set(scenario.board.cities["Schweinfurt"]).union(*four)
        assert zone_of(scenario, "20dtb:t64") == zone_of(scenario, "20g:bm21") == anywhere

    def test_nato_has_its_printed_changes(self):
        scenario = load("20.3")
        found = steps(scenario)
        assert found["1/3"] == {"m1": 9, "m2": 7, "brigade-hq": 1}
        assert found["3m"] == {"m109": 5, "mlrs": 1, "nato-main": 1, "nato-tac": 1}
        assert (found["36"]["leopard2"], found["36"]["marder"]) == (7, 6)
        assert found["12pz"] == {"fh70": 3, "nato-main": 1}
        assert zone_of(scenario, "3m:mlrs") == within(scenario, 5, [5811])
        assert zone_of(scenario, "36:marder") == within(scenario, 5, [5622])

    def test_the_army_guns_belong_to_the_division(self):
        scenario = load("20.3")
        forces = scenario.forces
        assert steps(scenario, turn=3) == {"8ga": {"d20": 1, "m46": 1}}
        assert forces.pools["8ga:d20"].formation is forces.formations["20g"]
        assert forces.counters["8ga-a3"].formation is forces.formations["20g"]
        assert "8ga" not in forces.formations

    def test_victory(self):
        scenario = load("20.3")
        assert awards(scenario) == [
            "nato 1 each pact losses",
            "nato 1 each nato exited",
            "pact 1 each nato losses",
            "pact 1 each pact unshattered",
            "pact 5 each nato shattered",
        ]
        assert scenario.victory.scale == ((6, "tactical"), (11, "decisive"))
        (exit_,) = scenario.exits
        assert exit_.side is Side.NATO
        assert exit_.zone.hexes == {*range(2517, 2534), *(h for h in WEST_EDGE if h <= 4533)}


class TestTheBattleOfWuerzburg:
    def test_starting_forces(self):
        scenario = load("20.4")
        assert stages(scenario) == ["nato blow", "pact deploy", "nato deploy"]
        assert scenario.stages[0].bridges == scenario.bridges
        assert all(contingent.turn == 0 for contingent in scenario.contingents)
        assert sizes(scenario) == {
            "57g": 6,
            "170": 6,
            "172": 6,
            "174": 5,
            "57t": 6,
            "57dtb": 5,
            "39g": 6,
            "112": 5,
            "117": 6,
            "120": 6,
            "39t": 5,
            "39dtb": 5,
            "1/3": 9,
            "2/3": 8,
            "3m": 9,
            "35": 13,
        }
        found = steps(scenario)
        assert (found["1/3"]["m1"], found["2/3"]["m1"], found["35"]["leopard1"]) == (3, 4, 2)

    def test_the_road_parts_the_two_sides(self):
        scenario = load("20.4")
        pact, nato = zone_of(scenario, "112:bmp"), zone_of(scenario, "35:marder")
        assert {4434, 4732, 4120, 4020, 4034, 4330} <= pact
        assert min(column_of(hex_) for hex_ in pact) == 20
        assert nato == {hex_ for hex_ in scenario.area - pact if row_of(hex_) >= 42}

    def test_victory(self):
        scenario = load("20.4")
        assert awards(scenario) == [
            "nato 1 each nato city_hexes",
            "pact 1 each pact city_hexes",
            "pact 6 none nato city_hexes",
        ]
        held, taken, cut_off = (award.tally for award in scenario.victory.awards)
        assert held == cut_off
        assert held.hexes == taken.hexes == WUERZBURG
        assert held.line_to == {*range(7001, 7035), *(h for h in WEST_EDGE if h >= 4634)}
        assert taken.line_to == set(range(4001, 4035))
        assert scenario.victory.scale == ((3, "marginal"), (6, "tactical"), (9, "decisive"))
