import tomllib

import pytest

from engine.forces import Kind, UnitType
from engine.loading.counter_mix import load_counter_mix
from tests.engine.loading.custom import edited, packaged, refusal


@pytest.fixture(scope="module")
def mix():
    return load_counter_mix(packaged().forces)


@pytest.mark.rule("6.13")
def test_the_us_3rd_brigade_is_as_printed(mix):
    pools = mix.pools["3/3"].values()
    assert [(pool.id, pool.steps, len(pool.counters)) for pool in pools] == [
        ("3/3:m1", 4, 2),
        ("3/3:m2", 8, 4),
        ("3/3:brigade-hq", 1, 1),
    ]
    assert [pool.kind for pool in pools] == [
        Kind("m1", "M1 Abrams", UnitType.ARMOR, fire=6, defense=5),
        Kind("m2", "M2 Bradley", UnitType.MECH, fire=3, defense=2),
        Kind(
            "brigade-hq", "Brigade HQ", UnitType.HQ, fire=0, defense=1, range=10, points=1, flak=1
        ),
    ]


def test_only_pact_divisions_and_their_regiments_have_a_division(mix):
    divisions = {
        id_: mix.formations[id_].division for id_ in ("57", "57t", "57g", "8ga", "207", "35")
    }
    assert divisions == {
        "57": "20g",
        "57t": "57g",
        "57g": "57g",
        "8ga": None,
        "207": None,
        "35": None,
    }


def test_flags_reach_the_engine(mix):
    assert mix.formations["20dtb"].dtb
    assert mix.formations["2/11"].major
    assert mix.pools["3m"]["nato-tac"].kind.divisional
    assert (mix.formations["1/3"].shatter, mix.dummy_markers) == (6, 2)


def test_every_value_says_where_it_comes_from():
    data = tomllib.loads(packaged().forces.text)
    records = [data["common"], *data["track"]["turns"]]
    records += [pool for formation in data["formation"] for pool in formation["pools"]]
    for table in ("kinds", "helicopters", "aircraft", "air_call"):
        records += data[table].values()
    assert [record for record in records if not record.get("src")] == []


def test_a_corrected_strength_carries_through_to_the_scenario():
    old = 'steps = 8, counters = ["35-3"'
    scenario = edited("forces", old, old.replace("8", "10"))
    assert scenario.contingents[0].steps["35:marder"] == 6


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "fire = 6, defense",
            "fire = 6, defence",
            "kinds.m1.defence: No such key belongs here. Did",
        ),
        (
            "fire = 6, defense",
            'fire = "6", defense',
            "kinds.m1.fire: Write a whole number, without",
        ),
        ("fire = 6, defense", "fire = -6, defense", "kinds.m1.fire: Write 0 or more, not -6."),
        ("fire = 6, defense", "defense", "kinds.m1.fire: A counter of type armor needs this."),
        ("fire = 6, defense", "fire = 6, range = 2, defense", "kinds.m1.range: A counter of type"),
        (
            "fire = 3, range = 11,",
            "fire = 3,",
            "kinds.m109.range: A counter of type self-propelled",
        ),
        ('level = "brigade", ', "", "kinds.brigade-hq.level: A counter of type hq needs this."),
        (
            'kind = "m1"',
            'kind = "M1"',
            'formation["1/3"].pools[1].kind: There is no kind "M1". Did',
        ),
        ('kind = "m2"', 'kind = "m1"', 'formation["1/3"].pools[2]: 1/3 already has a pool of m1.'),
        ("steps = 8", "steps = 37", 'formation["1/3"].pools[1].steps: 37 steps of 1/3:m1 need 5'),
        ("steps = 1, c", "steps = 2, c", 'formation["1/3"].pools[3].steps: 2 steps of 1/3:brigade'),
        ('"1/3-2"', '"1/3-1"', 'formation["1/3"].pools[1].counters: "1/3-1" is already an id'),
        ('"1/3-2"', '"1/3"', 'formation["1/3"].pools[1].counters: "1/3" is already an id'),
        ('"1/3-2"', '"Tank 2"', 'formation["1/3"].pools[1].counters[2]: Orders cannot name'),
        ('id = "55"', 'id = "5500"', 'formation["5500"].id: In orders "5500" would be taken for a'),
        ('id = "55"', 'id = "9"', 'formation["9"].id: In orders "9" would be taken for a number.'),
        ('nation = "us"\n', 'nation = "US"\n', 'formation["1/3"].nation: Write small letters'),
        (
            'role = "brigade"',
            'role = "regiment"',
            'formation["1/3"].role: For side nato, use one of',
        ),
        ('parent = "3m"', 'parent = "20g"', 'formation["1/3"].parent: 20g is on the other side.'),
        ('parent = "20g"', 'parent = "20"', 'formation["55"].parent: There is no formation "20".'),
        ('parent = "20g"', "", 'formation["55"].parent: A regiment is activated with its division'),
        ("turn = 2, ", "turn = 3, ", "track.turns[2].turn: Turns count up from 1. Write 2."),
        ('time = "06:00"', 'time = "6 am"', 'track.turns[1].time: Write a time such as "06:00"'),
        ('["su17", ', '["su-17", ', 'air_call.su.aircraft: There is no aircraft "su-17". Did you'),
        ('["su17", ', "[", "air_call.su.aircraft: Write a list of at least 10, not a list of 9."),
    ],
)
def test_a_fault_in_the_forces_is_named(old, new, message):
    assert refusal(edited, "forces", old, new).startswith(f"forces.toml: {message}")
