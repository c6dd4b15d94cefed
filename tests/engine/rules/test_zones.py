"""Chapter 7."""

import pytest

from engine.decisions import FireKind
from engine.events import Fired
from engine.hexes import neighbours
from engine.rules.zones import controlled_by
from tests.engine.harness import NATO, PACT, field, position

rule = pytest.mark.rule
ARMOR, MECH, ANTITANK, GUN, CAVALRY, HQ = "35-1", "35-3", "35-7", "35-a1", "2/11-2", "35-hq"
NO_WAY_ROUND = dict.fromkeys((3819, 3820, 3920), "city")


def slipping(*units, **how):
    return field(*units, plan={"55": "hasty"}, active="20g", **how)


def infiltration(war):
    return [fired.hex for fired in war.events(Fired) if fired.fire is FireKind.INFILTRATION]


@rule("7.1")
@pytest.mark.parametrize("unit", [ARMOR, MECH, ANTITANK, GUN, CAVALRY])
def test_a_zone_is_the_six_hexes_around_and_crosses_rivers(unit):
    state = position(f"{unit} 4019 1", main=[(4019, 4020)], rivers=[(4019, 4018)], hills=[4118])
    assert controlled_by(state, NATO) == set(neighbours(4019))


@rule("7.1")
def test_an_hq_has_no_zone():
    assert controlled_by(position(f"{HQ} 4019 1"), NATO) == set()


@rule("7.1", "8.8")
@pytest.mark.parametrize("unit", [ARMOR, MECH, ANTITANK, GUN, CAVALRY])
def test_close_terrain_keeps_zones_out(unit):
    terrain = {3918: "light woods", 3919: "heavy woods", 4018: "town", 4020: "city"}
    zone = controlled_by(position(f"{unit} 4019 1", terrain=terrain), NATO)
    assert zone & set(terrain) == ({3918, 3919, 4018} if unit in (MECH, CAVALRY) else {3918})


@rule("7.1")
def test_a_zone_reaches_out_of_a_city_and_a_dummy_has_one():
    state = position(f"{ARMOR} 4019 0", terrain={4019: "city"})
    assert controlled_by(state, NATO) == set(neighbours(4019))


@rule("7.2")
@pytest.mark.parametrize(
    ("start", "route", "fired_at"),
    [
        (3919, "to 3819", []),
        (3819, "to 3919", []),
        (3819, "to 3920 via 3919", [3919]),
        (3919, "to 3917 via 3819 3918", [3918]),
    ],
)
def test_only_a_first_step_into_the_open_escapes_infiltration_fire(start, route, fired_at):
    war = slipping(f"{MECH} 4019 1", f"55-1 {start} 9")
    war.send(PACT, f"hasty with 55; move 55-1 {route}; end")
    assert infiltration(war) == fired_at


@rule("7.2")
@pytest.mark.parametrize(("end", "fired_at"), [(3918, [3919]), (3917, [3919, 3918])])
def test_a_first_step_from_zone_to_zone_draws_fire(end, fired_at):
    war = slipping(f"{MECH} 4019 1", "55-1 3919 9", terrain=NO_WAY_ROUND)
    war.send(PACT, f"hasty with 55; move 55-1 to {end}; end")
    assert infiltration(war) == fired_at


@rule("7.2")
def test_a_friend_does_not_cancel_a_zone():
    war = slipping(f"{MECH} 4019 1", "55-1 3919 4", "55-2 3918 4", terrain=NO_WAY_ROUND)
    war.send(PACT, "hasty with 55; move 55-1 to 3918; end")
    assert infiltration(war) == [3919]


@rule("7.2", "8.22")
def test_a_march_from_zone_to_zone_draws_fire():
    war = field(
        f"{MECH} 4019 1",
        "55-1 3919 4",
        "55-2 3918 4",
        terrain=NO_WAY_ROUND,
        plan={"55": "march"},
        active="20g",
    )
    war.send(PACT, "march 55-1 to 3918; end")
    assert war["55-1"].hex == 3918
    assert infiltration(war) == [3919]


@rule("7.1", "7.2")
def test_no_fire_on_leaving_a_town_beside_tanks():
    war = slipping(f"{ARMOR} 4019 1", "55-1 3819 9", terrain={3919: "town"})
    war.send(PACT, "hasty with 55; move 55-1 to 3920 via 3919; end")
    assert (war["55-1"].hex, infiltration(war)) == (3920, [])


@rule("7.3")
def test_a_zone_bars_a_march_and_silences_a_gun():
    war = field(f"{MECH} 4019 1", "55-1 3819 9", plan={"55": "march"}, active="20g")
    assert war.refused(PACT, "march 55-1 to 3919").rule == "8.22"
    units = (f"{MECH} 4019 1", "55-1 3919 9", "20g-a1 4219 1", "20g-hq 3719 1")
    attack = "hasty 4019 with 55; support 20g-a1; end"
    assert slipping(*units).accepts(PACT, attack)
    assert slipping(*units, f"{ARMOR} 4220 1").refused(PACT, attack).rule == "13.32"
