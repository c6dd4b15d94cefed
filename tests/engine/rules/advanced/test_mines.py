"""Chapter 29."""

import pytest

from engine.events import (
    Exited,
    Fired,
    HeldUp,
    LossesTaken,
    MineAttack,
    MinesLaid,
    MinesRemoved,
    Retreated,
    Spotted,
)
from engine.rules import retreat
from engine.scenario import Stock
from tests.engine.harness import NATO, PACT, scenario_war
from tests.engine.rules.advanced.marching import (
    advanced,
    arriving,
    nato,
    pact,
    path,
    play_until,
    seen_by,
)
from tests.engine.rules.combat import between, fires, strengths

rule = pytest.mark.rule
THROUGH = "to 4021 via 4019 4020"


def laying():
    war = scenario_war("31.2")
    war.send(NATO, "place rest; end; dig none")
    assert war.asked == (NATO, "lay")
    free = war.state.stage.zone.hexes - {unit.hex for unit in war.state.units.values()}
    return war, sorted(free)


@rule("29.11")
@rule("29.13")
@rule("29.14")
def test_a_scenario_gives_real_and_dummy_minefields_to_set_up():
    war, free = laying()
    lines = [f"lay mines at {hex_}" for hex_ in free[:5]]
    assert war.refused(NATO, "; ".join(lines)).rule == "29.11"
    assert war.refused(NATO, f"{lines[0]}; lay dummy mines at {free[0]}").rule == "29.14"
    war.send(NATO, f"lay mines at {free[1]}; lay dummy mines at {free[0]}")
    assert war.events(MinesLaid, PACT) == [MinesLaid(NATO, h, None, None) for h in free[:2]]
    assert [field.dummy for field in war.game.view(NATO).markers.mines.values()] == [True, False]
    assert [field.dummy for field in war.game.view(PACT).markers.mines.values()] == [None, None]


@rule("29.13")
@pytest.mark.parametrize("laid_by", [NATO, PACT])
def test_a_dummy_goes_when_anyone_enters_and_stops_nobody(laid_by):
    war = nato("35-1 4018 2", dummy_mines=[4019], laid_by=laid_by)
    war.send(NATO, f"march 35-1 {THROUGH}", dice=[1, 1])
    assert (war["35-1"].hex, war["35-1"].steps, war.state.markers.mines) == (4021, 2, {})
    assert war.events(MinesRemoved, PACT) == [MinesRemoved(NATO, 4019, None)]


@rule("29.13")
@pytest.mark.parametrize("order", ["to 4021", "toward 4030", "within 1 of 4019"])
def test_routes_go_round_real_and_dummy_mines_alike(order):
    wars = [nato("35-1 4016 2", **{kind: [4018, 4019]}) for kind in ("mines", "dummy_mines")]
    for war in wars:
        assert war.accepts(NATO, "march 35-1 to 4020 via 4018 4019")
        war.send(NATO, f"march 35-1 {order}")
    assert seen_by(wars[0], NATO) == seen_by(wars[1], NATO)
    assert path(war)
    assert {4018, 4019}.isdisjoint(path(war))


@rule("29.21")
@rule("29.24")
@pytest.mark.parametrize(
    ("how", "order"),
    [
        ({"active": "35"}, f"march 35-1 {THROUGH}"),
        ({"active": "35"}, f"hasty with 35-1; move 35-1 {THROUGH}"),
        ({"phase": "reserve", "first": NATO}, f"redeploy 35-1 {THROUGH}"),
        ({"active": "35"}, f"march 35-1 {THROUGH} pickup 35-2 at 4020"),
        ({"active": "35", "exits": [4019]}, "march 35-1 to 4019 exit"),
    ],
)
def test_every_kind_of_move_stops_and_rolls_for_each_step(how, order):
    war = advanced("35-1 4018 3", "35-2 4020 1", points=(4, 0), mines=[4019], laid_by=PACT, **how)
    war.send(NATO, order, dice=[1, 2, 3])
    assert (war["35-1"].hex, war["35-1"].steps, war["35-2"].hex) == (4019, 1, 4020)
    assert war.events(HeldUp) == [HeldUp(NATO, ("35-1",), 4019, "mines")]
    assert war.game.view(NATO).markers.mines[4019].dummy is False


@rule("29.21")
def test_an_arrival_meets_mines_at_the_edge():
    war = arriving("35", active="35", mines=[2510], laid_by=PACT)
    war.send(NATO, "march 35-hq from 2510 to 2710")
    assert (war["35-hq"].hex, len(war.events(MineAttack))) == (2510, 1)


@rule("29.21")
def test_out_of_a_minefield_a_unit_moves_one_hex():
    war = nato("35-1 4019 2", "35-2 4019 2", mines=[4019], exits=[4019])
    assert war.refused(NATO, "march 35-1 to 4021").rule == "29.21"
    war.send(NATO, "march 35-1 toward 4030; march 35-2 exit")
    assert (path(war), len(war.events(Exited)), war.events(MineAttack)) == ([4020], 1, [])


@rule("29.25")
@rule("29.21")
def test_a_sides_own_mines_stop_and_harm_it():
    war = nato("35-1 4018 2", mines=[4019], laid_by=NATO)
    assert war.refused(NATO, f"march 35-1 {THROUGH}").rule == "29.21"
    war.send(NATO, "march 35-1 to 4019", dice=[1, 5])
    assert war["35-1"].steps == 1


@rule("29.21")
@pytest.mark.parametrize(
    ("kind", "laid_by"), [("mines", NATO), ("mines", PACT), ("dummy_mines", PACT)]
)
def test_a_reaction_cannot_pass_a_marker_that_may_be_real(kind, laid_by):
    units = ("55-1 4018 1", "35-3 4019 4", "35-1 4021 2")
    war = pact(*units, how="assault", points=(1, 0), laid_by=laid_by, **{kind: [4020]})
    war.send(NATO, "standing react ask")
    war.send(PACT, "assault 4019 with 55")
    assert war.refused(NATO, "react 35-1 to 4019 via 4020").rule == "29.21"
    war.send(NATO, "react 35-1 to 4019")
    assert (len(path(war)), war["35-1"].hex) == (3, 4019)


@rule("29.24")
def test_a_reaction_into_mines_is_attacked_and_the_defenders_are_not():
    units = ("55-1 4018 1", "35-3 4019 4", "35-1 4020 2")
    war = pact(*units, how="assault", points=(1, 0), mines=[4019])
    war.send(PACT, "assault 4019 with 55")
    war.send(NATO, "react 35-1 to 4019", dice=[1, 1])
    assert [(attack.units, attack.rolls) for attack in war.events(MineAttack)] == [
        (("35-1",), (1, 1))
    ]
    assert ("35-1" in war, war["35-3"].used) == (False, True)


def attacked(*units, retreats="ask", **position):
    war = pact(*units, how="assault", **position)
    war.send(NATO, f"standing defend never; standing retreat {retreats}")
    return war


@rule("29.22")
def test_no_retreat_or_advance_out_of_mines():
    war = attacked("55-1 4018 3", "35-3 4019 4", mines=[4019])
    war.send(PACT, "assault 4019 with 55")
    assert (war.asked, war["35-3"].hex, war["35-3"].steps) == ((PACT, "mission"), 4019, 2)
    war = attacked("55-1 4018 9", "35-3 4019 1", retreats="never", mines=[4018])
    assert war.refused(PACT, "assault 4019 with 55; advance 55-1").rule == "29.22"
    war.send(PACT, "assault 4019 with 55")
    assert ("35-3" in war, war["55-1"].hex) == (False, 4018)


@rule("29.22")
def test_an_advance_into_mines_must_be_ordered_and_is_attacked():
    for advance, end, steps in (("", 4018, 9), ("advance 55-1", 4019, 8)):
        war = attacked("55-1 4018 9", "35-3 4019 1", mines=[4019])
        war.send(PACT, f"assault 4019 with 55; {advance}", dice=[5, 1])
        assert (war["55-1"].hex, war["55-1"].steps) == (end, steps)


@rule("29.22")
def test_mines_are_the_last_place_to_retreat_to():
    war = attacked("55-1 4018 3", "35-3 4019 4", mines=[4020], dummy_mines=[4119])
    war.send(PACT, "assault 4019 with 55")
    ranks = retreat.priorities(war.state, 4019)
    assert [hex_ for hex_ in ranks if ranks[hex_] == 1] == [4020, 4119]
    assert war.refused(NATO, "retreat to 4020").rule == "11.92"


@rule("29.22")
def test_a_retreat_takes_losses_then_mines_then_fire():
    around = [3918, 3919, 4020, 4118, 4119]
    war = attacked("55-1 4018 3", "35-3 4019 4", retreats="to 4118", mines=around)
    war.send(PACT, "assault 4019 with 55; advance none", dice=[5, 1])
    told = [type(event) for event in war.events((Fired, LossesTaken, Retreated, MineAttack))]
    assert told == [Fired, LossesTaken, Retreated, MineAttack, Fired, LossesTaken]
    assert war.events(MineAttack)[0].rolls == (1, 5, 5)


@rule("29.23")
@pytest.mark.parametrize(
    ("position", "strength"),
    [
        ({"mines": [4019]}, 24),
        ({"mines": [4018]}, 12),
        ({"mines": [4018], "gas": [4018]}, 6),
        ({"mines": [4018], "rivers": between((4018, 4019))}, 6),
    ],
)
def test_fire_out_of_mines_is_halved(position, strength):
    war = nato("36-1 4018 4", "55-1 4019 9", active="36", **position)
    war.send(PACT, "standing defend never")
    war.send(NATO, "assault 4019 with 36-1")
    assert strengths(fires(war, "offensive")[0]) == {"36-1": strength}


@rule("29.24")
@pytest.mark.parametrize(
    ("engineers", "marks", "left"),
    [(1, {}, 2), (0, {}, 1), (1, {"35-1": {"contaminated": True}}, 2)],
)
def test_a_real_engineer_halves_the_risk_to_its_stack(engineers, marks, left):
    war = nato("35-1 4018 3", f"35-e1 4018 {engineers}", mines=[4019], marks=marks)
    war.send(NATO, "march 35-1 35-e1 to 4019", dice=[1, 2, 3])
    assert war["35-1"].steps == left


@rule("29.24")
def test_the_enemy_sees_only_the_losses():
    for steps, dice in (((2, 5), [1]), ((0, 3), [])):
        wars = [nato(f"35-1 4018 {each}", mines=[4019]) for each in steps]
        for war in wars:
            war.send(NATO, f"march 35-1 {THROUGH}", dice=dice)
        assert seen_by(wars[0], PACT) == seen_by(wars[1], PACT)
        assert len(war.events(MineAttack, PACT)[0].losses) == len(dice)


def test_a_move_may_end_with_nobody_left():
    war = nato("35-1 4018 1", "35-2 4020 1", mines=[4019])
    war.send(NATO, f"march 35-1 {THROUGH} pickup 35-2 at 4020", dice=[1])
    assert ("35-1" in war, war.events(HeldUp), war.asked) == (False, [], (NATO, "mission"))


def scattering(*units, **position):
    guns = ("20g-hq 3515 1", "20g-a1 3615 1", "20g-a4 3615 1", "8ga-a5 3615 1")
    return pact(*guns, *units, **({"stocks": {"adm:su": 2}} | position))


@rule("29.11")
@rule("29.31")
@rule("29.32")
@rule("29.33")
def test_each_strike_takes_a_gun_and_a_point():
    war = scattering("8ga-a6 3615 1")
    war.send(PACT, "scatter 4019 with 20g-a4")
    assert war["20g-a4"].fired
    war.refused(PACT, "scatter 4020 with 20g-a4")
    war.send(PACT, "scatter dummy 4020 with 8ga-a5")
    assert war.state.tracks.stock(Stock.ADM, "su") == 0
    assert war.refused(PACT, "scatter 4021 with 8ga-a6").rule == "29.33"
    assert {h: m.dummy for h, m in war.state.markers.mines.items()} == {4019: False, 4020: True}
    assert [laid.dummy for laid in war.events(MinesLaid, NATO)] == [None, None]
    play_until(war)
    assert len(war.state.markers.mines) == 2


@rule("29.31")
@rule("29.33")
def test_the_point_is_of_the_guns_nation():
    war = nato("35-hq 3515 1", "35-a1 3615 1", stocks={"adm:us": 1})
    assert war.refused(NATO, "scatter 4019 with 35-a1").rule == "29.33"


@rule("29.32")
@rule("29.33")
@pytest.mark.parametrize(
    "order",
    [
        "scatter 5515 with 20g-a4",
        "scatter 4019 with 39g-a4",
        "march 20g-hq; scatter 4019 with 20g-a4",
    ],
)
def test_the_gun_must_be_able_to_strike_there(order):
    scattering("39g-a4 3616 1").refused(PACT, order)


@rule("29.14")
@rule("29.34")
@pytest.mark.parametrize(
    ("position", "cited"),
    [
        ({"terrain": {4019: "town"}}, "29.34"),
        ({"terrain": {4019: "city"}}, "29.34"),
        ({"mines": [4019]}, "29.14"),
        ({"dummy_mines": [4019]}, "29.14"),
    ],
)
def test_no_strike_on_towns_cities_or_other_mines(position, cited):
    assert scattering(**position).refused(PACT, "scatter 4019 with 20g-a4").rule == cited


@rule("29.35")
@pytest.mark.parametrize(
    ("kind", "roll", "left"), [("", 4, [1, 1]), ("", 3, [2, 2]), ("dummy", 4, [2, 2])]
)
def test_an_acquired_stack_is_attacked_at_once(kind, roll, left):
    war = scattering("35-1 4019 2", "35-3 4019 2")
    war.send(PACT, f"scatter {kind} 4019 with 20g-a4", dice=[roll, 1, 3, 3, 2])
    assert [war[id_].steps for id_ in ("35-1", "35-3")] == left
    assert war.events(Spotted)[0].acquired is (roll == 4)
    assert (4019 in war.state.markers.mines) is not bool(kind)


@rule("29.36")
def test_the_pact_needs_rockets():
    assert scattering().refused(PACT, "scatter 4019 with 20g-a1").rule == "29.36"
    guns = [
        c.kind for c in scenario_war("31.6").scenario.forces.counters.values() if c.side is PACT
    ]
    assert all(kind.adm is (kind.type.value == "rocket") for kind in guns)


@rule("29.37")
@pytest.mark.parametrize(
    ("active", "gun", "able"),
    [
        *(("1/3", gun, True) for gun in ("3m-a1", "3m-a7", "72fa-a1", "2/11-a1", "4/27-a1")),
        *(("35", gun, True) for gun in ("35-a1", "12pz-a1", "12pz-a3")),
        ("35", "55hs-a1", False),
        ("4cmbg", "4cmbg-a1", False),
    ],
)
def test_natos_guns_that_deliver_mines(active, gun, able):
    stocks = {f"adm:{nation}": 1 for nation in ("us", "wg", "ca")}
    war = nato(f"{active}-hq 3515 1", f"{gun} 3615 1", active=active, stocks=stocks)
    if able:
        assert war.accepts(NATO, f"scatter 4019 with {gun}")
    else:
        assert war.refused(NATO, f"scatter 4019 with {gun}").rule == "29.37"
