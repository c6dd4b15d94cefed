from dataclasses import replace

import pytest

from engine.forces import Side
from engine.loading.files import DataFile
from engine.loading.scenario import load_scenario
from engine.scenario import Stage, StageKind
from tests.engine.loading.custom import FRAME, custom, edited, packaged, refusal, scenario_from


def arriving(forces):
    return custom(
        f'[[reinforcement]]\nturn = 2\nforces = [{forces}]\nzone = {{ text = "x", hexes = [4001] }}'
    )


def test_the_same_files_give_the_same_scenario_and_the_same_map_the_same_board():
    copy = replace(packaged(), map=DataFile("map.toml", packaged().map.text))
    assert load_scenario(copy) is load_scenario(packaged())
    assert load_scenario(packaged("20.4")).board is custom().board


@pytest.mark.rule("19.13")
def test_engineers_and_airmobile_units_are_left_out():
    scenario = arriving('"20g", "207"')
    assert list(scenario.contingents[0].steps) == [
        "20g:sau152",
        "20g:bm21",
        "20g:pact-main",
        "20g:pact-fwd",
    ]
    assert "20g-e1" not in scenario.forces.counters
    assert "207" not in scenario.forces.formations


def test_a_regiment_brings_its_division_but_none_of_its_pools():
    forces = custom().forces
    assert list(forces.formations) == ["35", "20g", "55"]
    assert [id_ for id_ in forces.pools if not id_.startswith("35:")] == ["55:bmp"]


def test_a_pool_brings_all_of_its_counters_however_few_its_steps():
    counters = arriving('{ formation = "3m", only = { m109 = 1 } }').forces.counters
    assert [id_ for id_ in counters if id_.startswith("3m")] == [f"3m-a{n}" for n in range(1, 7)]


def test_two_entries_for_one_pool_add_up():
    entry = '{ formation = "3m", only = { m109 = 2 } }'
    assert arriving(f"{entry}, {entry}").contingents[0].steps == {"3m:m109": 4}


def test_a_dig_stage_has_its_number_of_positions():
    dig = '[[setup]]\nside = "nato"\nstage = "dig"\npositions = 12\n[[reinforcement]]'
    scenario = edited("scenario", "[[reinforcement]]", dig)
    assert scenario.stages[-1] == Stage(Side.NATO, StageKind.DIG, positions=12)


def test_notes_for_both_come_first_and_wrapped_text_is_joined():
    notes = custom('notes = { both = ["""one\n  two"""], pact = ["three"] }').notes
    assert notes == {Side.NATO: ("one two",), Side.PACT: ("one two", "three")}


def test_each_side_needs_forces():
    assert refusal(scenario_from, FRAME).startswith("test.toml: setup: Side nato has no forces.")


@pytest.mark.parametrize(
    ("forces", "message"),
    [
        ("", ": Write a list of at least 1, not a list of 0."),
        ("57", "[1]: Write text in quotes, not 57."),
        ('"4CMBG"', '[1]: There is no formation "4CMBG". Did you mean "4cmbg"?'),
        ('"57", "36"', "[2]: 36 is not on side pact."),
        ('"57", "57"', "[2]: 57 already comes at reinforcement[1].forces[1]."),
        ('"26ll"', ": This brings no steps; the Standard Game leaves out engineers and airmobile"),
        ('{ formation = "57", change = { btr = 1 } }', "[1].change.btr: There is no pool in 57 of"),
        ('{ formation = "57", only = { btr = 1 } }', "[1].only.btr: There is no pool in 57 of the"),
        ('{ formation = "57", change = { bmp = -10 } }', "[1].change.bmp: 57:bmp has 9 steps at"),
        ('{ formation = "57", change = { bmp = 19 } }', "[1]: 28 steps of 57:bmp need 4 counters"),
        ('{ formation = "57", change = {}, only = {} }', "[1]: `change` is only for a formation"),
        ('{ formation = "57", under = "39g" }', "[1].under: Only independent units change command"),
        ('{ formation = "8ga", under = "35" }', "[1].under: Name a brigade or division of side"),
        ('{ formation = "8ga", under = "57" }', "[1].under: Name a brigade or division of side"),
        (
            '{ formation = "8ga", under = "20g" }, { formation = "8ga", only = { d20 = 1 } }',
            "[2]: 8ga:d20 is under 20g elsewhere in this file.",
        ),
    ],
)
def test_a_fault_in_a_force_list_is_named(forces, message):
    assert refusal(arriving, forces).startswith(f"test.toml: reinforcement[1].forces{message}")


DEPLOY = 'side = "nato"\nstage = "deploy"'
PLAN = 'side = "pact"\nstage = "plan"'
KILLS = 'each = { count = "losses", of = "pact" }'
FAULTS = {
    "20.1": [
        ('id = "20.1"', "id = 20.1", "id: Write text in quotes, not 20.1."),
        ('id = "20.1"', 'id = "My game"', "id: Use small letters and digits"),
        ("rows = [25, 70]", "rows = [25, 80]", "rows: Write two rows from 10 to 70"),
        ("turns = 5", "turns = 17", "turns: This would end on turn 17 of a track of 16."),
        ("turns = 5", "turns = 2", "reinforcement[3].turn: The game is over before turn 3."),
        ("turns = [1]", "turns = [6]", "initiative[1].turns: The game is over before turn 6."),
        ("turns = [1]", "turns = [1, 1]", "initiative[1].turns: The initiative of turn 1 is"),
        ('"nato"\nturn = 3', '"nato"\nturn = 6', "support[2].turn: The game is over before"),
        ('"nato"\nturn = 3', '"pact"', "support[2]: Side pact already has support for turn 1."),
        (PLAN, 'side = "nato"\nstage = "plan"', "setup[2]: Only the Pact plans"),
        (PLAN, 'side = "pact"\nstage = "blow"', "setup[2]: Only NATO blows bridges"),
        (PLAN, f"{PLAN}\n[[setup]]\n{PLAN}", "setup[3]: The Pact has already planned turn 1."),
        (PLAN, f"{PLAN}\npositions = 2", "setup[2]: `positions` is only for a dig stage."),
        (PLAN, 'side = "nato"\nstage = "dig"', "setup[2]: A dig stage needs `positions`."),
        (PLAN, 'side = "nato"\nstage = "dig"\npositions = 2', "setup[2]: Positions are dug where"),
        (PLAN, DEPLOY, "setup[2]: A deploy stage needs forces."),
        (DEPLOY, PLAN, "setup[3]: `group` is only for a deploy or march stage."),
        ('"35", change = { marder = -4 }', '"55"', "setup[3].group[1].forces[1]: 55 is not on"),
        ("turns = 5", "turns = 5\nblown = [{}]", "setup[1].bridges: All of these are in `blown`"),
        ("[2501, 2517]", "[2503, 2504]", "reinforcement[1].zone: This zone needs a road hex"),
        ("edge_between = [2501, 2517]", "hexes = [4106]", "reinforcement[1].zone: 4106 is not on"),
        ("edge_between = [4634, 6434]", "hexes = [4106]", "exit[1].zone: 4106 is not on the edge"),
        ('[[exit]]\nside = "pact"', '[[exit]]\nside = "nato"', "victory.award[5].each: Side pact"),
        ("tactical = 11", "tactical = 6", "victory.scale: Give each level of victory its own"),
        (KILLS, "", "victory.award[1]: Give exactly one of: each, if_any, if_none,"),
        ('"losses"', '"kills"', 'victory.award[1].each.count: Write "losses", "steps",'),
        ('"losses"', '"crossings"', "victory.award[1].each: Add `over`"),
        ('"losses"', '"losses", in = "x"', "victory.award[1].each: `in` is only for count ="),
    ],
    "20.2": [
        ('zone = { text = "the north edge at', "zones = [] #", "setup[4].group[1].zones: Write a"),
        ('["35"]', '["35"]\nclear_of_enemy = true', "setup[4]: `clear_of_enemy` is only for a"),
        ("m109 = 3 }", "m109 = 50 }", "setup: The force lists need 7 counters of 3m:m109 at once"),
        ("m109 = 3 }", "nato-tac = 1 }", "setup: The force lists need 2 counters of 3m:nato-tac"),
        ('in = "wuerzburg"', "in = { hexes = [4106] }", "victory.decisive[1].if_none.in: There is"),
        (
            'line_to = "north-edge"',
            "line_to = { hexes = [2503] }",
            "victory.decisive[2].if_any.line_to: This zone needs a road hex (rule 19.34).",
        ),
    ],
    "20.3": [
        ('"near-4224", "near-4725"]', '"near-4224"]', "setup[1].group[1].zones: 4 formations need"),
        ("own_zone = true", 'zone = "near-4106"', "setup[1].group[1]: Give exactly one of: zone,"),
        ('"20dtb"]', '"20dtb"]\nown_zone = true', "setup[1].group[2]: `own_zone` goes with"),
        ('5811", within = 5', '5811", within = 0', "setup[3].group[1]: 25 steps set up in a zone"),
    ],
}


@pytest.mark.parametrize(
    ("id_", "old", "new", "message"), [(id_, *each) for id_ in FAULTS for each in FAULTS[id_]]
)
def test_a_fault_in_a_scenario_is_named(id_, old, new, message):
    assert refusal(edited, "scenario", old, new, id_).startswith(f"{id_}.toml: {message}")
