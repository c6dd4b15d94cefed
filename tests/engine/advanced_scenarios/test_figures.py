"""The six Advanced scenarios, figure by figure, against chapter 31."""

import pytest

from engine.forces import Side
from engine.hexes import distance, row_of
from engine.loading.counter_mix import load_counter_mix
from engine.scenario import Stock
from pbem.catalog import Catalog
from tests.engine.harness import NATO, PACT

load = Catalog().scenario


def case(rules, *values):
    marks = [pytest.mark.rule(rule) for rule in rules.split()]
    return pytest.param(*values, marks=marks, id=rules)


@pytest.mark.parametrize(
    ("id_", "rows", "turns", "start", "nights"),
    [
        case("31.12", "31.1", (10, 70), 8, "06:00", [7, 8]),
        case("31.22", "31.2", (40, 70), 8, "06:00", [7, 8]),
        case("31.32", "31.3", (10, 70), 8, "06:00", [7, 8]),
        case("31.42", "31.4", (10, 55), 8, "12:00", [4, 5]),
        case("31.52", "31.5", (10, 70), 6, "06:00", []),
        case("31.62", "31.6", (10, 70), 14, "06:00", [7, 8]),
    ],
)
def test_map_and_length(id_, rows, turns, start, nights):
    scenario = load(id_)
    assert scenario.advanced
    assert (row_of(min(scenario.area)), row_of(max(scenario.area))) == rows
    assert (len(scenario.turns), scenario.turns[0].day, scenario.turns[0].time) == (turns, 1, start)
    assert [number for number, turn in enumerate(scenario.turns, 1) if turn.night] == nights


def support(scenario):
    """By turn, what changes: levels as NATO's/the Pact's, then helicopter steps, then points."""
    found, before = {}, {}
    for number, turn in enumerate(scenario.turns, 1):
        levels = {
            "cp": turn.off_map_points,
            "dig": turn.free_positions,
            "intel": turn.intelligence,
            "sam": turn.sam,
            "lift": turn.transport,
        }
        now = {name: f"{each.get(NATO, 0)}/{each.get(PACT, 0)}" for name, each in levels.items()}
        parts = [f"{name} {each}" for name, each in now.items() if each != before.get(name, "0/0")]
        parts += [f"{type_} {steps}" for type_, steps in turn.helicopters.items()]
        for stock in Stock:
            points = [
                f"{each.nation} {each.points}" for each in turn.supplies if each.stock is stock
            ]
            parts += [" ".join((stock, *points))] if points else []
        if parts:
            found[number] = ", ".join(parts)
        before = now
    return found


@pytest.mark.parametrize(
    ("id_", "expected"),
    [
        case("31.14 31.16", "31.1", {
            1: "cp 2/2, intel 2/2, sam 3/4, lift 0/3, ah64 8, mi24 6, air us 3 wg 2 su 6, "
            "mines us 3 wg 2 su 3, adm us 3 su 2",
            3: "adm wg 2",
        }),
        case("31.24", "31.2", {
            1: "cp 1/1, intel 3/2, sam 3/4, lift 4/3, pah1 4, mi24 6, air wg 3 su 4",
        }),
        case("31.33", "31.3", {
            1: "cp 2/2, intel 3/2, sam 4/5, lift 4/3, ah64 6, pah1 5, mi24 6, air us 4 wg 2 su 6, "
            "adm us 3 su 2, persistent_gas su 4, gas su 4",
        }),
        case("31.44 31.45", "31.4", {
            1: "cp 2/2, intel 2/3, sam 2/5, lift 0/3, mi24 7, air su 8, mines us 6 wg 4, "
            "adm us 4 su 4, persistent_gas su 2, gas su 2",
            2: "ah64 6",
            3: "sam 3/5, air us 4 wg 2",
            4: "intel 3/3",
        }),
        case("31.54", "31.5", {
            1: "cp 2/2, intel 3/2, sam 4/4, ah64 5, pah1 5, mi24 6, air us 4 wg 2 ca 4 su 6, "
            "adm us 2",
        }),
        case("31.64 31.65", "31.6", {
            1: "cp 2/3, intel 2/3, sam 3/4, lift 0/3, mi24 7, air su 6, mines us 12 wg 6 su 12, "
            "adm us 6 su 5, persistent_gas su 3, gas su 2",
            2: "ah64 8",
            4: "intel 3/3, air us 2 wg 2",
            6: "adm wg 3",
            9: "sam 4/5, lift 4/3, air us 4 wg 2 su 9, persistent_gas us 1, gas us 2",
        }),
        case("31.18", "31.1-standard", {1: "cp 2/2"}),
        case("31.37", "31.3-standard", {1: "cp 2/2, dig 2/0"}),
        case("31.58", "31.5-standard", {1: "cp 2/2"}),
        case("31.68", "31.6-standard", {1: "cp 2/3, dig 2/0", 9: "dig 3/0"}),
    ],
)  # fmt: skip
def test_support(id_, expected):
    assert support(load(id_)) == expected


@pytest.mark.parametrize(
    ("id_", "hqs"),
    [
        case("31.13", "31.1", "3m-hq 12pz-hq 39g-hq 57g-hq"),
        case("31.26", "31.2", "20g-hq 20g-fwd"),
        case("31.35", "31.3", "3m-hq 39g-hq 39g-fwd 79g-hq 79g-fwd"),
        case("31.43", "31.4", "12pz-hq segf-hq 39g-hq 39g-fwd 79g-hq 79g-fwd"),
        case("31.53", "31.5", "3m-tac 12pz-hq 39g-hq 57g-hq 79g-hq"),
        case(
            "31.63",
            "31.6",
            "3m-hq 12pz-hq 20g-hq 20g-fwd 39g-hq 39g-fwd 57g-hq 57g-fwd 79g-hq 79g-fwd",
        ),
    ],
)
def test_ew_assets(id_, hqs):
    assert load(id_).jammers == set(hqs.split())


def forces(contingent):
    """Each formation by its id, with its changes or its steps, whichever list is shorter."""
    mix = load_counter_mix(Catalog().files("31.1").forces)
    words = []
    for id_ in dict.fromkeys(pool.split(":")[0] for pool in contingent.steps):
        pools = mix.pools[id_]
        steps = {kind: contingent.steps.get(pool.id, 0) for kind, pool in pools.items()}
        changes = [f"{k}{n - pools[k].steps:+}" for k, n in steps.items() if n != pools[k].steps]
        only = [f"{kind} {n}" for kind, n in steps.items() if n]
        shorter = min(only, changes, key=len)
        words.append(f"{id_}({', '.join(shorter)})" if changes else id_)
    return " ".join(words) + (f" less {contingent.fewer}" if contingent.fewer else "")


def entry(contingent):
    hexes = contingent.zones[0].hexes
    return "air" if contingent.by_air else f"{min(hexes)}-{max(hexes)}"


@pytest.mark.parametrize(
    ("id_", "expected"),
    [
        case("31.13", "31.1", [
            "nato deploy: 1/3(m1-2, m2-2); 2/3; 3m(m109-3); 35(marder-2); 12pz(lars-2)",
            "pact deploy: 112 117 less 5; 39t 39dtb less 2; 120(btr 5); 39g",
            "nato blow",
        ]),
        case("31.23", "31.2", ["nato deploy: 55hs", "nato dig", "nato lay", "nato blow"]),
        case("31.33 31.35", "31.3", [
            "nato deploy: 1/3; 2/3; 3m(m109-3); 72fa; 55hs",
            "nato dig", "nato lay", "nato blow",
            "pact march: 39g 112 120; 79g 216 220; 207",
        ]),
        case("31.43", "31.4", [
            "nato deploy: 2/11; 1/3; 3m(m109 3); 35; 12pz(nato-main 1)",
            "pact deploy: segf",
        ]),
        case("31.53", "31.5", [
            "nato deploy: 1/3(m1-7, m2-3); 2/3(m1-5, m2-1); 3m(m109 6, us-eng 3, nato-tac 1)",
            "pact deploy: 39g; 112(bmp 5); 117(bmp 7); 120(btr 4); 39t(t64 6); 39dtb; "
            "57g; 170(bmp 5); 172(bmp 6); 174(btr 5); 57t(t64 6); 57dtb; 8ga",
            "nato blow", "pact build", "pact plan",
            "nato deploy: 35(leopard1-2, marder-4); 36; 12pz(lars-2); 4cmbg(leopard-c1 3); "
            "3m(nato-main 1); 72fa; 4cmbg(ca-m113 4, ca-m109 4, brigade-hq 1)",
        ]),
        case("31.63", "31.6", [
            "pact plan",
            "nato deploy: 2/11; 1/3; 3m(m109 3); 2/3; 3m(m109 6, mlrs 1, us-eng 4); "
            "3m(nato-main 1, nato-tac 1); 35; 12pz(nato-main 1)",
            "pact strike",
        ]),
    ],
)  # fmt: skip
def test_who_sets_up_and_in_what_order(id_, expected):
    scenario = load(id_)
    found = []
    for index, stage in enumerate(scenario.stages):
        groups = "; ".join(forces(each) for each in scenario.contingents if each.stage == index)
        found.append(f"{stage.side} {stage.kind}: {groups}".removesuffix(": "))
    assert found == expected


@pytest.mark.parametrize(
    ("id_", "pool", "around", "reach"),
    [
        case("31.13", "31.1", "2/3:m1", 5723, 15),
        case("31.13", "31.1", "39g:bm21", 3822, 5),
        case("31.33", "31.3", "1/3:m1", "Schweinfurt", 10),
        case("31.33", "31.3", "2/3:m1", "Bad Kissingen", 10),
        case("31.43", "31.4", "1/3:m1", "Schweinfurt", 0),
        case("31.43", "31.4", "35:marder", 3529, 1),
        case("31.43", "31.4", "12pz:nato-main", 5525, 0),
        case("31.53", "31.5", "3m:us-eng", "Schweinfurt", 0),
        case("31.53", "31.5", "57g:su-eng", "Schweinfurt", 10),
        case("31.53", "31.5", "8ga:d20", 2621, 5),
        case("31.53", "31.5", "4cmbg:leopard-c1", 5004, 5),
        case("31.63", "31.6", "1/3:m1", "Schweinfurt", 2),
        case("31.63", "31.6", "3m:us-eng", 5811, 2),
        case("31.63", "31.6", "3m:nato-tac", "Würzburg", 2),
        case("31.63", "31.6", "35:marder", 3529, 2),
    ],
)
def test_where_they_set_up(id_, pool, around, reach):
    scenario = load(id_)
    (zone,) = next(each.zones for each in scenario.contingents if pool in each.steps)
    centre = scenario.board.cities.get(around, [around])
    assert zone.hexes == {h for h in scenario.area if min(distance(h, c) for c in centre) <= reach}


@pytest.mark.rule("31.23")
@pytest.mark.rule("31.25")
def test_the_home_defense_holds_both_banks_west_of_the_autobahn_and_mines_one_hex_more():
    scenario = load("31.2")
    zone, mined = scenario.contingents[0].zones[0].hexes, scenario.stages[2].zone.hexes
    assert {4020, 5723, 7008, 6011, 7028} <= zone
    assert zone.isdisjoint({4106, 7007, 6001})
    assert mined == {h for h in scenario.area if any(distance(h, z) <= 1 for z in zone)}
    assert scenario.stages[1].positions == sum(
        c.startswith("55hs") for c in scenario.forces.counters
    )


@pytest.mark.parametrize(
    ("id_", "expected"),
    [
        case("31.16", "31.1", [
            "1 1001-1021 57g 170 172", "1 air 207", "1 7018-7028 36",
            "2 1001-1021 174 57t 57dtb 8ga(d20 1, m46 2)",
            "3 7018-7028 12pz(lars 2)",
        ]),
        case("31.26", "31.2", [
            "1 4001-7001 20g 55", "1 air 207",
            "2 4001-7001 57 60", "2 4034-7034 35 12pz(lars 2)",
            "3 4001-7001 20t 20dtb", "3 air 26ll(wg-para 2, kraka 2)",
        ]),
        case("31.35", "31.3", [
            "1 1001-2801 39g 112 120", "1 3201-5801 79g 216 220", "1 air 207",
            "1 1001-2801 117 39t 39dtb", "1 3201-5801 227 79m",
            "3 air 26ll(wg-para 2, kraka 2)",
        ]),
        case("31.45", "31.4", [
            "1 1001-1021 79g 216 220",
            "2 1001-1021 227 79m 8ga(bm27 2)", "2 5501-5533 2/3 3m(m109-6)",
            "3 1001-1034 39g 112 120", "3 5501-5533 12pz(fh70 3)",
            "4 1001-1034 117 39t 39dtb",
            "5 5501-5533 36",
        ]),
        case("31.55", "31.5", [
            "1 7027-7027 12pz(lars 2)", "+1 1001-1034 79g 216 220", "+2 1001-1034 227 79m",
        ]),
        case("31.65", "31.6", [
            "1 1001-1021 39g 112 120", "1 air 207", "1 7018-7028 12pz(fh70 3)",
            "2 1001-1021 117 39t 39dtb", "2 6034-6733 72fa", "2 7018-7028 36",
            "3 1001-1021 79g 216 220",
            "4 1001-1021 227 79m 8ga", "4 4034-6434 3/3 9eng",
            "5 1001-1034 57g 170 174", "5 7006-7008 4/27",
            "6 1001-1034 172 57t 57dtb", "6 7018-7028 12pz(lars 2)",
            "9 1001-1034 20g 55 60", "9 air 26ll",
            "10 1001-1034 57 20t 20dtb",
        ]),
    ],
)  # fmt: skip
def test_who_arrives_when_and_where(id_, expected):
    assert [
        f"{f'+{each.trigger.turns}' if each.trigger else each.turn} {entry(each)} {forces(each)}"
        for each in load(id_).contingents
        if each.turn and each.steps
    ] == expected


@pytest.mark.parametrize(
    ("id_", "initiative", "no_charges"),
    [
        case("31.15", "31.1", {1: NATO}, []),
        case("31.25", "31.2", {1: PACT}, []),
        case("31.34", "31.3", {}, []),
        case("31.46", "31.4", {1: PACT, 2: PACT, 3: PACT}, [1, 2]),
        case("31.56", "31.5", {}, []),
        case("31.66", "31.6", {1: PACT, 2: PACT, 3: PACT}, [1]),
    ],
)
def test_fixed_initiative_and_set_charges(id_, initiative, no_charges):
    turns = dict(enumerate(load(id_).turns, 1))
    assert {n: turn.initiative for n, turn in turns.items() if turn.initiative} == initiative
    assert all(turn.reserve_initiative is turn.initiative for turn in turns.values())
    assert [n for n, turn in turns.items() if not turn.charges] == no_charges


@pytest.mark.rule("31.15")
def test_the_army_guns_are_the_57th_divisions():
    assert load("31.1").forces.counters["8ga-a3"].formation.id == "57g"


@pytest.mark.parametrize(
    ("id_", "left_out", "stages"),
    [
        case("31.18", "31.1", {"207"}, "deploy deploy blow"),
        case("31.37", "31.3", {"207", "26ll"}, "deploy dig blow march"),
        case("31.58", "31.5", set(), "deploy deploy blow build plan deploy"),
        case("31.68", "31.6", {"207", "26ll", "9eng"}, "plan deploy"),
    ],
)
def test_what_the_standard_variants_leave_out(id_, left_out, stages):
    whole, variant = load(id_), load(f"{id_}-standard")
    assert whole.forces.formations.keys() - variant.forces.formations.keys() == left_out
    assert [stage.kind for stage in variant.stages] == stages.split()
    assert not any(pool.kind.engineer for pool in variant.forces.pools.values())
    assert not (variant.advanced or variant.jammers or variant.forces.helicopters)
    assert not any("207" in note for side in Side for note in variant.notes[side])


@pytest.mark.parametrize("id_", [case("31.28", "31.2"), case("31.48", "31.4")])
def test_two_have_no_standard_variant(id_):
    assert [each for each in Catalog().ids() if each.startswith(id_)] == [id_]
