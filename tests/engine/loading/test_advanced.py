import pytest

from engine.forces import Altitude, FlightMode, Profile, Role, Side
from engine.rules.victory import score
from engine.scenario import StageKind
from engine.state import State
from pbem.catalog import Catalog
from tests.engine.loading.custom import custom, edited, refusal

load = Catalog().scenario


def test_a_helicopter_has_two_profiles_and_an_aircraft_one_for_each_attack_and_altitude():
    forces = load("31.2").forces
    assert forces.helicopters["mi24"].profiles == (
        Profile(FlightMode.GUNNERY, Altitude.LOW, fire=3, range=0, defense=5),
        Profile(FlightMode.STANDOFF, Altitude.LOW, fire=2, range=2, defense=5),
    )
    assert forces.aircraft["su25"].profiles == (
        Profile(FlightMode.BOMBING, Altitude.HIGH, fire=4, range=0, defense=4),
        Profile(FlightMode.BOMBING, Altitude.LOW, fire=3, range=0, defense=7),
        Profile(FlightMode.STANDOFF, Altitude.HIGH, fire=2, range=3, defense=4),
    )


def test_only_the_air_arms_that_take_part_are_loaded():
    forces = load("31.2").forces
    assert {id_: each.side for id_, each in forces.helicopters.items()} == {
        "pah1": Side.NATO,
        "mi24": Side.PACT,
    }
    assert {each.nation for each in forces.aircraft.values()} == {*forces.air_calls} == {"wg", "su"}
    assert forces.air_calls["su"][9] == ("su25", 6)
    assert forces.steps_per_flak_point == {Side.NATO: 3, Side.PACT: 2}


@pytest.mark.rule("31.25")
@pytest.mark.rule("31.34")
@pytest.mark.parametrize(
    ("id_", "role", "shatter"),
    [("31.2", Role.INDEPENDENT, 0), ("31.3", Role.INDEPENDENT, 0), ("31.6", Role.BRIGADE, 3)],
)
def test_a_brigade_may_come_as_independents(id_, role, shatter):
    forces = load(id_).forces
    brigade = forces.formations["26ll"]
    assert (brigade.role, brigade.shatter) == (role, shatter)
    assert forces.counters["26ll-1"].formation == brigade


def test_what_may_stay_out_of_the_set_up_has_an_empty_contingent_to_join():
    contingents = load("31.4").contingents
    (drop,) = (each for each in contingents if each.rest_by_air is not None)
    rest = contingents[drop.rest_by_air]
    assert (rest.side, rest.steps, rest.turn, rest.stage) == (Side.PACT, {}, 1, None)
    assert (rest.by_air, rest.zones[0].hexes) == (True, frozenset())


def test_a_variant_drops_the_stages_that_are_left_with_nothing_and_counts_them_afresh():
    drop = '[[setup]]\nside = "pact"\nstage = "deploy"\n[[setup.group]]\nforces = ["segf"]\n'
    drop += 'zone = "pocket"\n[[setup]]'
    variant = edited("scenario", "[[setup]]", drop, "31.1-standard")
    plain = load("31.1-standard")
    assert [stage.kind for stage in variant.stages] == [StageKind.DEPLOY] * 2 + [StageKind.BLOW]
    assert variant.contingents == plain.contingents


def test_an_award_may_be_a_handicap():
    award = '[[victory.award]]\nside = "nato"\npoints = 4\ntext = "the odds"\nalways = true\n'
    assert score(State(custom(award))).totals == {Side.NATO: 4, Side.PACT: 0}


SUPPORT = '[[support]]\nside = "nato"\n'
AWARD = '[[victory.award]]\nside = "nato"\npoints = 1\ntext = "x"\n'


@pytest.mark.parametrize(
    ("tables", "key"),
    [
        ('ew = ["35-hq"]', "ew"),
        ("shared_guns = []", "shared_guns"),
        ('surprise = { side = "nato", turns = [1] }', "surprise"),
        ("standard = {}", "standard"),
        ('notes.advanced.both = ["x"]', "notes.advanced"),
        *(
            (f"{SUPPORT}{key} = 1", f"support[1].{key}")
            for key in ("intelligence", "sam", "transport")
        ),
        *(
            (f"{SUPPORT}{key}.wg = 1", f"support[1].{key}")
            for key in ("helicopters", "air", "mines", "adm", "gas", "persistent_gas")
        ),
        ('[[setup]]\nside = "pact"\nstage = "strike"\ncount = 1', "setup[1].stage"),
        ('[[setup]]\nside = "nato"\nstage = "lay"\ncount = 1\nzone = {}', "setup[1].stage"),
        (
            '[[setup]]\nside = "pact"\nstage = "march"\n'
            'group = [{ forces = ["207"], by_air = true }]',
            "setup[1].group[1].by_air",
        ),
        ('[[reinforcement]]\nturn = 1\nforces = ["207"]\nby_air = true', "reinforcement[1].by_air"),
        (AWARD + 'each = { count = "flown_in", of = "pact" }', "victory.award[1].each.count"),
        (
            AWARD + 'each = { count = "steps", of = "pact", airmobile = true }',
            "victory.award[1].each.airmobile",
        ),
    ],
)
def test_a_standard_scenario_may_have_no_advanced_key(tables, key):
    assert refusal(custom, tables) == (
        f"test.toml: {key}: This is only for the Advanced Game. "
        'Write `rules = "advanced"` at the top of the file, or remove it.'
    )


LOOSE = "only = { wg-para = 2, kraka = 2 }, independent = true }"
FAULTS = {
    "31.2": [
        ('"advanced"', '"full"', 'rules: Write "standard" or "advanced", not "full".'),
        ('"20g-fwd"]', '"20g-a1"]', 'ew: There is no HQ in play "20g-a1".'),
        ("{ wg = 3 }", "{ us = 3 }", 'support[1].air.us: There is no nato nation in play "us".'),
        ("{ wg = 3 }", "{ su = 3 }", "support[1].air.su: There is no nato nation in play"),
        ("{ wg = 3 }", "3", "support[1].air: Write a table such as { us = 3 }, not 3."),
        ("pah1 = 4", "mi24 = 4", "support[1].helicopters.mi24: Its nation, su, has no"),
        ("pah1 = 4", "bo105 = 4", "support[1].helicopters.bo105: There is no nato helicopter"),
        (
            '"20g-fwd"]',
            '"79g-hq"]',
            "ew: 79g-hq is in no force list. Bring in the pact-main",
        ),
        ("pah1 = 4", "pah1 = 19", "support[1].helicopters.pah1: That makes 19 steps"),
        ("transport = 4", "transport = 0", "reinforcement[6].by_air: Side nato has no helicopter"),
        ('["207"]', '["207", "112"]', "reinforcement[2].by_air: The bmp steps of 112 are"),
        ("by_air = true", "", "reinforcement[2]: Give exactly one of: zone, by_air."),
        ("count = 4\ndummies = 4", "", "setup[3]: A lay stage needs `count` or `dummies`."),
        ('zone = { text = "in or next', "#", "setup[3]: A lay stage needs a `zone`."),
        ('text = "in or next to the zone where 55hs sets up", ', "", "setup[3].zone.text: Players"),
        ("positions = 12", "positions = 12\ndummies = 1", "setup[2]: `dummies` is only for a lay"),
        ('zone = "river-line"', "by_air = true", "setup[1]: `by_air` is only for a march stage."),
        (
            '["207"]',
            '[{ formation = "207", independent = true }]',
            "reinforcement[2].forces[1].independent: Only a brigade's units become independent",
        ),
        (
            LOOSE,
            LOOSE + ', { formation = "26ll", only = { para-hq = 1 } }',
            "reinforcement[6].forces[2]: Give 26ll the same `independent` each time",
        ),
    ],
    "31.4": [
        ('["segf", "79g"]', '["segf", "216"]', "shared_guns[1]: There is no Pact division in play"),
        ('["segf", "79g"]', '["segf"]', "shared_guns[1]: Write a list of at least 2"),
        ('alert = ["2/11"]', 'alert = ["216"]', "surprise.alert: There is no nato formation"),
        ("turns = [1], alert", "turns = [9], alert", "surprise.turns: The game is over before"),
        ('forces = ["segf"]', 'forces = ["segf", "55"]', "setup[2].group[1].rest_by_air: The bmp"),
        ('"heavy woods", "city"', '"forest"', "setup[2].group[1].zone.except[1].terrain[1]: Write"),
        ('"exited", of = "pact"', '"losses", of = "pact"', "victory.award[3].each: `airmobile` is"),
    ],
    "31.6": [
        ("count = 3", "", "setup[3]: A strike stage needs `count`."),
        (
            'stage = "plan"',
            'stage = "strike"\ncount = 1',
            "setup[1]: There is nothing to strike yet.",
        ),
        ('formations = ["2/11"]', 'formations = ["55"]', "setup[3].formations: There is no nato"),
        ("positions = 3", "sam = 3", "standard.support[2].sam: No such key belongs here."),
        ("9\npositions = 3", "15\npositions = 3", "standard.support[2].turn: The game is over"),
    ],
}


@pytest.mark.parametrize(
    ("id_", "old", "new", "message"), [(id_, *each) for id_ in FAULTS for each in FAULTS[id_]]
)
def test_a_fault_in_an_advanced_scenario_is_named(id_, old, new, message):
    assert refusal(edited, "scenario", old, new, id_).startswith(f"{id_}.toml: {message}")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "high = 4, low = 8",
            "high = 4",
            "aircraft.a10: It can attack at low altitude. Add `defense",
        ),
        (
            '"AH-64", nation = "us"',
            '"AH-64", nation = "uk"',
            "helicopters.ah64.nation: There is no",
        ),
        ('["su17", ', '["a10", ', "air_call.su.aircraft: a10 is not of the nation su."),
        ("nato = 3, pact = 2", "nato = 3", "common.steps_per_flak_point.pact: This is missing."),
        ('"pact"\nnation = "su"', '"pact"\nnation = "us"', 'formation["20g"].nation: us is on the'),
    ],
)
def test_a_fault_in_the_air_arms_is_named(old, new, message):
    assert refusal(edited, "forces", old, new).startswith(f"forces.toml: {message}")
