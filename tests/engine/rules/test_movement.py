"""Chapter 8, but for the Reserve Phase."""

import pytest

from engine.events import Fired, Moved
from engine.hexes import neighbours
from tests.engine.harness import NATO, PACT, field

rule = pytest.mark.rule
ROW = list(range(4002, 4033))
OPENING = {"march": "march", "hasty": "hasty with 55; move", "assault": "assault with 55; move"}


def pact(mission, *units, **how):
    return field(*(units or ["55-1 4010 5"]), plan={"55": mission}, active="20g", **how)


def go(war, mission, route, units="55-1"):
    """Move, and return the movement points spent."""
    war.send(PACT, f"{OPENING[mission]} {units} {route}; end")
    return war.events(Moved)[-1].quarters / 4


def refusal(war, mission, route, units="55-1"):
    return war.refused(PACT, f"{OPENING[mission]} {units} {route}; end")


@rule("8.11", "8.2", "8.3", "8.4")
@pytest.mark.parametrize(
    ("mission", "points", "number"),
    [("march", 6, "8.2"), ("hasty", 6, "8.3"), ("assault", 3, "8.4")],
)
def test_each_mission_has_its_allowance(mission, points, number):
    war = pact(mission)
    error = refusal(war, mission, f"to {4011 + points}")
    assert error.rule == number
    assert war.text(error.fix).endswith(f"to {4010 + points}")
    assert go(war, mission, f"to {4010 + points}") == points


@rule("8.12", "8.8")
@pytest.mark.parametrize(
    ("ground", "cost"),
    [
        ({}, 1),
        ({"terrain": {4011: "light woods"}}, 1),
        ({"terrain": {4011: "heavy woods"}}, 3),
        ({"terrain": {4010: "heavy woods"}}, 1),
        ({"terrain": {4011: "town"}}, 1),
        ({"terrain": {4011: "city"}, "pact_cities": [4011]}, 1),
        ({"positions": [4011]}, 1),
        ({"hills": [4011]}, 2),
        ({"terrain": {4011: "heavy woods"}, "hills": [4011]}, 4),
        ({"rivers": [(4010, 4011)]}, 4),
        ({"rivers": [(4010, 4011)], "hills": [4011]}, 5),
        ({"main": [(4011, hex_) for hex_ in neighbours(4011)]}, 6),
    ],
)
def test_terrain_costs(ground, cost):
    war = pact("hasty", "55-1 4010 5", *ring(4010, 4011), **ground)
    assert go(war, "hasty", "to 4011") == cost


def ring(centre, gap):
    """Enemy HQs, which have no zone, in the hexes beside both, so that there is no way round."""
    both = sorted(set(neighbours(centre)) & set(neighbours(gap)))
    return [f"{id_} {hex_} 1" for id_, hex_ in zip(("35-hq", "36-hq"), both, strict=True)]


@rule("8.13")
def test_one_hex_is_always_possible_but_is_the_whole_move():
    river = [(4011, hex_) for hex_ in neighbours(4011)]
    war = pact("assault", "55-1 4010 5", "55-2 4009 4", main=river, terrain={4011: "heavy woods"})
    assert refusal(war, "assault", "to 4011", "55-2").rule == "8.4"
    assert refusal(war, "assault", "to 4012 via 4011").rule == "8.4"
    go(war, "assault", "to 4011")
    assert war["55-1"].hex == 4011


@rule("8.13")
def test_the_one_hex_move_lifts_no_ban():
    war = pact("march", "55-1 4010 5", "35-1 4012 1", main=[(4010, 4011)], hills=[4011])
    assert refusal(war, "march", "to 4011").rule == "8.22"


@rule("8.14")
def test_a_stack_is_fired_on_once_and_its_parts_once_each():
    units = ("55-1 3819 4", "55-2 3819 4", "35-3 4019 1")
    together, apart = pact("hasty", *units), pact("hasty", *units)
    go(together, "hasty", "to 3920 via 3919", "55-1 55-2")
    go(apart, "hasty", "to 3920 via 3919; move 55-2 to 3920 via 3919")
    assert [len(war.events(Fired)) for war in (together, apart)] == [1, 2]


@rule("8.14")
def test_a_unit_dropped_off_moves_no_farther():
    war = pact("hasty", "55-1 4010 4", "55-2 4010 4")
    route = "to 4014 dropoff 55-2 at 4012"
    assert refusal(war, "hasty", f"{route}; move 55-2 to 4013", "55-1 55-2").rule == "8.15"
    go(war, "hasty", route, "55-1 55-2")
    assert (war["55-1"].hex, war["55-2"].hex) == (4014, 4012)


@rule("8.14")
def test_a_unit_picked_up_has_what_the_stack_has_left():
    war = pact("march", "55-1 4010 4", "55-2 4012 4")
    assert refusal(war, "march", "to 4017 pickup 55-2 at 4012").rule == "8.2"
    go(war, "march", "to 4016 pickup 55-2 at 4012")
    assert war["55-1"].hex == war["55-2"].hex == 4016


@rule("8.14")
def test_only_unmoved_units_of_the_group_are_picked_up():
    war = pact("hasty", "55-1 4010 4", "55-2 4013 4", "60-1 4011 4")
    assert refusal(war, "hasty", "to 4014 pickup 60-1 at 4011").rule == "10.1"
    assert refusal(war, "hasty", "to 4014 pickup 55-2 at 4012").rule == "8.14"
    again = "to 4012; move 55-1 to 4014 pickup 55-2 at 4012"
    assert refusal(war, "hasty", again, "55-2").rule == "8.15"


@rule("8.14")
def test_a_stack_drops_off_only_what_it_carries():
    war = pact("hasty", "55-1 4010 4", "55-2 4013 4")
    assert refusal(war, "hasty", "to 4014 dropoff 55-2 at 4012").rule == "8.14"


@rule("8.14")
def test_a_move_ends_when_its_last_unit_is_dropped_off():
    war = pact("hasty", "55-1 4010 4", "55-2 4013 4")
    route = "to 4015 dropoff 55-1 at 4011 pickup 55-2 at 4013"
    assert refusal(war, "hasty", route).rule == "8.14"


@rule("8.14", "9.12")
def test_a_second_dropoff_does_not_hide_an_overstack():
    war = pact("hasty", "55-1 4010 4", "55-2 4010 4", "60-1 4011 9")
    route = "to 4014 dropoff 55-2 at 4011 dropoff 55-2 at 4012"
    assert refusal(war, "hasty", route, "55-1 55-2").rule == "8.14"


@rule("8.14")
def test_a_formation_may_pick_up_one_of_its_own():
    war = pact("hasty", "55-1 4010 4", "55-2 4012 4")
    go(war, "hasty", "to 4014 pickup 55-2 at 4012", "55")
    assert war.events(Moved)[-1].units == ("55-1", "55-2")


@rule("8.14")
def test_a_relay_hands_the_move_on():
    war = pact("hasty", "55-1 4010 4", "55-2 4012 4")
    go(war, "hasty", "to 4015 dropoff 55-1 at 4012 pickup 55-2 at 4012")
    assert (war["55-1"].hex, war["55-2"].hex) == (4012, 4015)


@rule("8.14")
def test_a_pickup_leaves_the_order_of_via_alone():
    war = pact("hasty", "55-1 4010 4", "55-2 4011 4")
    go(war, "hasty", "to 4110 via 4013 4111 pickup 55-2 at 4011")
    path = [hex_ for moved in war.events(Moved) for hex_ in moved.path]
    assert path.index(4011) < path.index(4013) < path.index(4111)


@rule("8.14")
def test_a_unit_is_picked_up_before_it_is_dropped_off():
    war = pact("hasty", "55-1 4010 4", "55-2 4013 4")
    go(war, "hasty", "to 4011 pickup 55-2 at 4013 dropoff 55-2 at 4012")
    assert (war["55-1"].hex, war["55-2"].hex) == (4011, 4012)


@rule("8.15")
@pytest.mark.parametrize(("mission", "verb"), [("march", "march"), ("hasty", "move")])
def test_a_move_cannot_be_taken_up_again(mission, verb):
    war = pact(mission, "55-1 4010 4", "55-2 4010 4")
    for again in (
        f"{verb} 55-1 to 4013",
        f"split 55-1 into 55-3 steps 2; {verb} 55-3 to 4013",
        f"{verb} 55-1 to 4013 steps 2",
    ):
        route = f"to 4011; {verb} 55-2 to 4012; {again}"
        assert refusal(war, mission, route).rule in ("8.15", "4.63")


@rule("8.16")
@pytest.mark.parametrize("enemy", ["35-1 4012 1", "35-hq 4012 1", "35-1 4012 0"])
def test_no_unit_enters_an_enemy_hex(enemy):
    war = pact("hasty", "55-1 4010 5", enemy)
    assert refusal(war, "hasty", "to 4012").rule == "8.16"
    assert refusal(war, "hasty", "to 4014 via 4012").rule == "8.16"


@rule("8.17", "8.72")
@pytest.mark.parametrize(
    ("mission", "blown", "cost"),
    [("hasty", False, 2), ("march", False, 0.5), ("hasty", True, 6), ("march", True, 6)],
)
def test_a_bridge_replaces_the_river_until_it_is_blown(mission, blown, cost):
    river = [(4011, hex_) for hex_ in neighbours(4011)]
    war = pact(mission, main=river, roads=[[4010, 4011]], blown=[(4010, 4011)] * blown)
    assert go(war, mission, "to 4011") == cost


@rule("8.21", "8.7", "8.71")
@pytest.mark.parametrize(("kind", "hexes"), [("roads", 12), ("highways", 24)])
def test_a_march_pays_the_road_rate_whatever_the_terrain(kind, hexes):
    woods = dict.fromkeys(ROW, "heavy woods")
    war = pact("march", "55-1 4002 5", terrain=woods, hills=ROW, **{kind: [ROW]})
    assert refusal(war, "march", f"to {4003 + hexes}").rule == "8.2"
    assert go(war, "march", f"to {4002 + hexes}") == 6


@rule("8.71")
def test_road_and_country_mix_and_the_road_must_cross_the_hexside():
    war = pact("march", highways=[[4011, 4012, 4013], [4014, 4015]])
    assert go(war, "march", "to 4016") == 1 + 0.25 + 0.25 + 1 + 0.25 + 1


@rule("8.31", "8.4", "8.7")
@pytest.mark.parametrize("mission", ["hasty", "assault"])
def test_attacks_get_nothing_from_roads(mission):
    assert go(pact(mission, highways=[ROW]), mission, "to 4013") == 3


@rule("8.22")
@pytest.mark.parametrize("enemy", ["35-3 4013 1", "35-hq 4013 1", "35-3 4013 0"])
def test_a_march_keeps_away_from_any_enemy_counter(enemy):
    war = pact("march", "55-1 4010 5", enemy)
    assert refusal(war, "march", "to 4012").rule == "8.22"
    go(war, "march", "toward 4013")
    assert war["55-1"].hex not in neighbours(4013)


@rule("8.22")
def test_a_march_may_join_a_friend_in_contact_and_stops_there():
    war = pact("march", "55-1 4010 5", "20g-a1 4012 1", "35-3 4013 1")
    assert refusal(war, "march", "to 3911 via 4012").rule == "8.22"
    go(war, "march", "to 4012")
    assert war["55-1"].hex == 4012


@rule("8.32")
@pytest.mark.parametrize("mission", ["hasty", "assault"])
def test_zones_do_not_halt_an_attack(mission):
    war = pact(mission, "55-1 3819 9", "35-3 4019 1")
    assert go(war, mission, "to 3917 via 3919 3918") == 3
    assert war["55-1"].hex == 3917


@rule("8.73", "7.3")
@pytest.mark.parametrize(("enemy", "cost"), [("35-3", 3 + 1), ("35-1", 0.25)])
def test_no_road_rate_into_a_zone(enemy, cost):
    war = pact(
        "march",
        *("55-1 4011 5", "20g-a1 4012 1", f"{enemy} 4013 1"),
        terrain={4012: "heavy woods"},
        main=[(4011, 4012)],
        highways=[ROW],
    )
    assert go(war, "march", "to 4012") == cost


@rule("8.6", "8.7", "8.14")
def test_a_reaction_has_three_points_uses_roads_and_picks_up():
    war = field(
        *("55-1 4009 9", "35-3 4010 1", "35-1 4019 2", "35-2 4020 2", "35-4 4015 2"),
        plan={"55": "assault"},
        active="20g",
        points=(3, 0),
        highways=[ROW],
    )
    war.send(PACT, "assault 4010 with 55; end")
    assert war.refused(NATO, "react 35-2").rule == "12.21"
    war.send(NATO, "react 35-1 to 4010 pickup 35-4 at 4015")
    assert war.events(Moved)[-1].units == ("35-1", "35-4")
    assert war.events(Moved)[-1].quarters == 12


@rule("19.11")
def test_no_move_out_of_the_play_area():
    assert refusal(pact("march", "55-1 2510 5"), "march", "to 2410").rule == "19.11"
