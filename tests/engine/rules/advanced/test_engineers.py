"""Chapter 28."""

import pytest

from engine.events import BridgeAttacked, InitiativeWon, MineAttack, MinesLaid, MinesRemoved
from engine.hexes import hexside
from engine.scenario import Stock
from tests.engine.harness import NATO, PACT
from tests.engine.rules.advanced.marching import advanced, nato, play_until, seen_by, spent
from tests.engine.rules.combat import between, fires, strengths

rule = pytest.mark.rule
RIVER = between((4019, 4020), (4021, 4022))
ROAD = (4017, 4018, 4019, 4020, 4021)
CROSSING = hexside(4019, 4020)


def working(*units, **position):
    """NATO's part of the Engineering Phase, with 35-e1 in 4019."""
    units = units if any(u.startswith("35-e1") for u in units) else ("35-e1 4019 2", *units)
    position.setdefault("stocks", {"mines:wg": 1})
    return advanced(*units, phase="engineering", first=NATO, points=(4, 0), **position)


def next_turn(war, orders, dice=()):
    """NATO's orders for the 35th, in turn 2."""
    play_until(war)
    while war.asked[0] is PACT:
        war.send(PACT, "pass" if war.asked[1] == "activate" else "plan all none")
    war.send(NATO, f"activate 35; {orders}", dice=dice)


@rule("28.11")
@pytest.mark.parametrize(("roll", "first"), [(3, PACT), (4, NATO)])
def test_the_side_with_initiative_works_first_and_then_the_other(roll, first):
    war = advanced("35-e1 4019 1", "20g-e1 5019 1", phase="reserve", dice=[roll])
    assert war.events(InitiativeWon) == [InitiativeWon(first, "engineering", roll)]
    for side in (first, first.enemy):
        assert war.asked == (side, "engineer")
        war.send(side, f"dig {4019 if side is NATO else 5019}")
    assert (war.state.markers.positions, war.state.tracks.turn) == ({4019, 5019}, 2)


@rule("28.11")
@rule("28.12")
@pytest.mark.parametrize(
    ("units", "cited"),
    [(["35-e1 4019 1 used"], "28.11"), (["35-e1 4019 1", "55-1 4018 1"], "28.12")],
)
def test_only_unused_engineers_outside_enemy_zones_work(units, cited):
    war = working(*units, "36-e1 5019 1", "35-1 5020 1")
    assert war.refused(NATO, "dig 4019").rule == cited
    assert war.refused(NATO, "dig 5020 with 35-1").rule == "28.11"
    assert working(*units).state.tracks.turn == 2


@rule("28.13")
def test_one_action_for_each_counter_in_its_own_hex():
    war = working("3m-e1 5019 2")
    for orders in (
        "dig 4019; obstruct 4019",
        "dig 4020 with 35-e1",
        "dig 5019; split 3m-e1 into 3m-e2 steps 1; obstruct 5019",
    ):
        assert war.refused(NATO, orders).rule == "28.13"
    war.send(NATO, "split 3m-e1 into 3m-e2 steps 1; dig 5019; obstruct 5019")
    assert war.state.markers.positions == war.state.markers.obstacles == {5019}


def test_a_dummy_engineer_is_asked_like_a_real_one_but_cannot_work():
    wars = [working(f"35-e1 4019 {steps}") for steps in (0, 2)]
    assert seen_by(wars[0], PACT) == seen_by(wars[1], PACT)
    assert wars[0].refused(NATO, "dig 4019").rule == "6.42"


@rule("28.21")
@rule("28.23")
def test_a_military_bridge_carries_a_march():
    war = working(rivers=RIVER)
    assert war.refused(NATO, "build 4021/4022 with 35-e1").rule == "28.21"
    war.send(NATO, "build 4019/4020")
    assert war.game.view(PACT).markers.built == {CROSSING}
    next_turn(war, "march 35-e1 to 4020")
    assert spent(war) == 1


@rule("28.22")
def test_a_blown_bridge_is_rebuilt_with_its_road():
    assert working(rivers=RIVER, roads=[ROAD]).refused(NATO, "build 4019/4020").rule == "28.21"
    war = working(rivers=RIVER, roads=[ROAD], blown=[(4019, 4020)])
    war.send(NATO, "build 4019/4020")
    assert war.state.markers.blown == war.state.markers.built == set()
    next_turn(war, "march 35-e1 to 4020")
    assert spent(war) == 0.5


@rule("28.22")
@rule("28.23")
@pytest.mark.parametrize(
    ("printed", "roll", "destroyed"),
    [(False, 3, False), (False, 5, True), (True, 9, False), (True, 10, True)],
)
def test_three_hits_destroy_a_military_bridge_and_six_a_rebuilt_one(printed, roll, destroyed):
    ground = {"roads": [ROAD], "blown": [(4019, 4020)]} if printed else {}
    war = working("35-3 4019 3", rivers=RIVER, **ground)
    war.send(NATO, "build 4019/4020")
    next_turn(war, "hasty 4019/4020 with 35-3", dice=[roll])
    assert war.events(BridgeAttacked)[-1].destroyed is destroyed


@rule("28.3")
@pytest.mark.parametrize(("roll", "destroyed"), [(1, False), (2, False), (3, True), (10, True)])
def test_demolition_fails_on_one_or_two(roll, destroyed):
    war = working(rivers=RIVER, roads=[ROAD])
    war.send(NATO, "demolish 4019/4020", dice=[roll])
    assert war.state.markers.blown == ({CROSSING} if destroyed else set())
    assert war.events(BridgeAttacked, PACT)[0].roll == roll


@rule("28.3")
def test_a_demolished_military_bridge_leaves_no_marker():
    war = working("36-e1 4020 1", "3m-e1 4018 1", rivers=RIVER)
    assert war.refused(NATO, "build 4019/4020; demolish 4019/4020 with 3m-e1").rule == "28.3"
    war.send(NATO, "build 4019/4020; demolish 4019/4020")
    assert war.state.markers.built == war.state.markers.blown == set()


@rule("28.41")
@rule("28.43")
@rule("29.11")
@rule("29.13")
@pytest.mark.parametrize("kind", ["mines", "dummy mines"])
def test_a_minefield_real_or_dummy_costs_a_point_of_the_engineers_nation(kind):
    war = working("36-e1 5019 1", "3m-e1 6019 1")
    assert war.refused(NATO, f"lay {kind} at 6019").rule == "28.43"
    assert war.refused(NATO, f"lay {kind} at 4019; lay {kind} at 5019").rule == "28.43"
    war.send(NATO, f"lay {kind} at 4019")
    assert war.state.tracks.stock(Stock.MINES, "wg") == 0
    assert war.events(MinesLaid) == [MinesLaid(NATO, 4019, "35-e1", kind != "mines")]


@rule("29.13")
def test_the_enemy_cannot_tell_which_an_engineer_laid():
    wars = [working("55-1 5019 1"), working("55-1 5019 1")]
    for war, kind in zip(wars, ("mines", "dummy mines"), strict=True):
        war.send(NATO, f"lay {kind} at 4019")
        next_turn(war, "march 35-e1 to 4022")
    assert seen_by(wars[0], PACT) == seen_by(wars[1], PACT)


@rule("28.42")
def test_mines_are_laid_only_among_engineers():
    assert working("35-1 4019 1").refused(NATO, "lay mines at 4019").rule == "28.42"
    assert working("36-e1 4019 1").accepts(NATO, "lay mines at 4019")


@rule("28.44")
def test_an_engineer_walks_out_of_its_mines_but_not_back_in():
    war = working()
    war.send(NATO, "lay mines at 4019")
    next_turn(war, "march 35-e1 to 4019 via 4020 4021 4020", dice=[1, 2])
    assert (spent(war), war["35-e1"].steps) == (4, 1)
    assert len(war.events(MineAttack)) == 1


@rule("28.44")
def test_nor_do_they_weaken_its_fire_or_keep_it_from_advancing():
    marks = {"35-e1": {"immune": True}}
    war = nato("35-e1 4019 9", "20g-hq 4020 1", mines=[4019], marks=marks)
    war.send(NATO, "assault 4020 with 35-e1")
    assert fires(war, "offensive")[0].shots[0].modifiers == ()
    assert (strengths(fires(war, "offensive")[0]), war["35-e1"].hex) == ({"35-e1": 9}, 4020)


@rule("28.5")
@rule("29.12")
def test_an_engineer_enters_a_minefield_in_one_turn_and_clears_it_in_the_next():
    war = nato("35-e1 4018 2", mines=[4019], points=(0, 0))
    war.send(NATO, "march 35-e1 to 4019")
    play_until(war, "engineer")
    assert (war.state.tracks.turn, len(war.events(MineAttack))) == (2, 1)
    play_until(war, "engineer")
    assert war.refused(NATO, "sweep 4020 with 35-e1").rule == "28.13"
    war.send(NATO, "sweep 4019")
    assert war.state.markers.mines == {}
    assert war.events(MinesRemoved, PACT) == [MinesRemoved(NATO, 4019, "35-e1")]
    assert working().refused(NATO, "sweep 4019").rule == "28.5"


@rule("28.61")
@rule("28.7")
def test_obstacles_are_made_once_and_removed():
    war = working()
    assert war.refused(NATO, "unblock 4019").rule == "28.7"
    war.send(NATO, "obstruct 4019")
    assert war.game.view(PACT).markers.obstacles == {4019}
    war = working(obstacles=[4019])
    assert war.refused(NATO, "obstruct 4019").rule == "28.61"
    war.send(NATO, "unblock 4019")
    assert war.state.markers.obstacles == set()


@rule("28.62")
@rule("28.63")
@pytest.mark.parametrize(
    ("ground", "cost"),
    [
        ({}, 2),
        ({"highways": [ROAD]}, 2),
        ({"highways": [ROAD], "hills": [4020], "terrain": {4020: "heavy woods"}}, 5),
        ({"highways": [ROAD], "rivers": RIVER}, 3),
    ],
)
def test_obstacles_cost_a_point_and_the_road(ground, cost):
    war = nato("35-1 4019 2", obstacles=[4020], **ground)
    war.send(NATO, "march 35-1 to 4020 via 4020")
    assert spent(war) == cost


@rule("28.62")
def test_the_road_out_of_obstacles_is_open():
    war = nato("35-1 4019 2", obstacles=[4019], highways=[ROAD])
    war.send(NATO, "march 35-1 to 4020")
    assert spent(war) == 0.25


@rule("28.8")
def test_an_engineer_digs_one_position():
    war = working()
    war.send(NATO, "dig 4019")
    assert war.state.markers.positions == {4019}
    assert working(positions=[4019]).refused(NATO, "dig 4019").rule == "28.8"


def in_reserve(*others, **position):
    units = ("35-e1 4019 1", "35-1 5019 2", "35-3 5019 2", "35-hq 5018 1", *others)
    return advanced(*units, points=(4, 0), **({"phase": "reserve", "first": NATO} | position))


@pytest.mark.parametrize(
    "orders",
    [
        "redeploy 35-1 35-3 to 5020; dig 4019",
        "dig 4019; redeploy 35-1 35-3 to 5020",
        "redeploy 35-1 to 5020; dig 4019; redeploy 35-3 to 5020",
        "dig 4019; redeploy 35-1 to 5020; pay offmap; redeploy 35-3 to 5020",
        "dig 4019; stop if losses >= 9; redeploy 35-1 35-3 to 5020",
        "redeploy 35-1 35-3 to 5020; next engineering; dig 4019",
    ],
)
@pytest.mark.parametrize("sealed", [False, True])
def test_engineers_get_their_orders_with_the_reserves_in_any_order(orders, sealed):
    war = in_reserve(**({"phase": "mission", "active": "35"} if sealed else {}))
    war.send(NATO, "end; pass; " * sealed + orders)
    play_until(war)
    assert war.state.markers.positions == {4019}
    assert war["35-1"].hex == war["35-3"].hex == 5020


@pytest.mark.parametrize("orders", ["dig 4019", "dig 4019; redeploy none", "dig 4019; end"])
def test_work_alone_declines_the_reserve_moves(orders):
    war = in_reserve()
    war.send(NATO, orders)
    assert (war.state.markers.positions, war.state.tracks.turn) == ({4019}, 2)


def test_work_can_be_sealed_for_the_reserve_phase():
    war = in_reserve(phase="mission", active="20g")
    war.send(NATO, "next reserve; dig 4019")
    play_until(war)
    assert war.state.markers.positions == {4019}


def test_an_engineer_that_redeploys_cannot_also_work():
    war = in_reserve("36-e1 6019 1")
    assert war.refused(NATO, "redeploy 35-e1 to 4020; dig 4020").rule == "28.11"


@pytest.mark.parametrize(
    ("standing", "dug", "turn"),
    [
        ("engineer auto", set(), 2),
        ("engineer never", set(), 2),
        ("engineer ask", set(), 1),
        ("dig 4019", {4019}, 2),
        ("dig 4019 if enemy within 3", set(), 2),
        ("dig 4025", set(), 2),
    ],
)
def test_standing_orders_for_engineers(standing, dug, turn):
    war = in_reserve()
    war.send(NATO, f"standing {standing}; redeploy none")
    assert (war.state.markers.positions, war.state.tracks.turn) == (dug, turn)
