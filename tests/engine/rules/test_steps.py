"""Counters and their steps: deployment (6.1) and reorganisation (6.2)."""

from dataclasses import replace

import pytest

from engine.decisions import Reorganisation
from engine.events import Fired, Paid
from engine.forces import UnitType
from engine.orders import IllegalOrder
from engine.rules.counters import spare_counters
from engine.rules.reorganising import check_reorganisation
from pbem.catalog import Catalog
from tests.engine.harness import NATO, PACT, War, field, position
from tests.engine.loading.custom import custom

SETUP = """
[[setup]]
side = "nato"
stage = "deploy"

[[setup.group]]
forces = ["3/3", "36"]
zone = { text = "the south edge", edge = "south" }
"""


def deploying():
    return War(scenario=custom(SETUP))


def nato(*units, **how):
    return field(*units, active="35", **how)


def steps(war):
    return {id_: unit.steps for id_, unit in war.state.units.items() if unit.side is NATO}


@pytest.mark.rule("6.11", "6.13")
def test_a_formation_has_the_counters_and_steps_of_its_table():
    forces = deploying().scenario.forces
    assert [
        (pool.kind.fire, pool.kind.defense, pool.steps, len(pool.counters))
        for pool in forces.pools.values()
        if pool.formation.id == "3/3"
    ] == [(6, 5, 4, 2), (3, 2, 8, 4), (0, 1, 1, 1)]


@pytest.mark.rule("6.14", "6.15")
@pytest.mark.parametrize(
    ("loads", "spare"),
    [
        pytest.param(
            dict.fromkeys("123456", 2), [0, 0, 0], marks=pytest.mark.example("deploy-spread-out")
        ),
        pytest.param({"1": 4, "3": 8}, [1, 3, 0], marks=pytest.mark.example("deploy-massed")),
    ],
)
def test_the_player_shares_out_the_steps(loads, spare):
    war = deploying()
    lines = [f"place 3/3-{n} at 700{n} steps {load}" for n, load in loads.items()]
    war.send(NATO, ";".join([*lines, "place 3/3-hq at 7009; place 36 near 7020; end"]))
    placed = {id_: load for id_, load in steps(war).items() if id_.startswith("3/3")}
    assert placed == {f"3/3-{n}": load for n, load in loads.items()} | {"3/3-hq": 1}
    pools = ("3/3:m1", "3/3:m2", "3/3:brigade-hq")
    assert [len(spare_counters(war.state, pool)) for pool in pools] == spare


@pytest.mark.rule("6.15", "6.16")
@pytest.mark.example("steps-keep-their-type")
def test_steps_go_only_on_counters_of_their_type():
    war = deploying()
    war.send(NATO, "place 3/3-1 at 7001 steps 4; place 3/3-3 at 7002 steps 7")
    assert war.refused(NATO, "place 3/3-2 at 7003 steps 1").rule == "6.15"
    assert war.refused(NATO, "place 3/3-hq at 7003 steps 2").rule in ("6.15", "6.16")
    assert war.accepts(NATO, "place 3/3-4 at 7003 steps 1")


@pytest.mark.rule("6.12")
def test_a_formation_deploys_whole_and_in_its_area():
    war = deploying()
    assert war.refused(NATO, "place 3/3-1 at 6901").rule == "19.12"
    assert war.refused(NATO, "place 3/3-1 at 7001; end").rule == "19.12"


@pytest.mark.rule("6.14", "6.22")
def test_a_counter_carries_nine_steps_at_most():
    war = nato("35-3 4010 5", "35-4 4010 5")
    assert war.refused(NATO, "merge 35-4 into 35-3").rule == "6.14"
    war.send(NATO, "transfer 35-4 into 35-3 steps 4")
    assert steps(war) == {"35-3": 9, "35-4": 1}


@pytest.mark.rule("6.16")
def test_hqs_are_never_reorganised():
    war = nato("35-hq 4010 1", "36-hq 4010 1", points=(2, 0))
    assert war.refused(NATO, "merge 35-hq into 36-hq").rule == "6.16"


@pytest.mark.rule("6.17")
@pytest.mark.parametrize("id_", ["20.1", "20.2", "20.3", "20.4"])
def test_the_standard_game_has_no_engineers(id_):
    counters = Catalog().scenario(id_).forces.counters.values()
    assert UnitType.ENGINEER not in {counter.kind.type for counter in counters}


@pytest.mark.rule("6.21")
@pytest.mark.example("no-transfer-between-types")
def test_no_transfer_between_types():
    error = nato("3/3-3 4010 2", "3/3-1 4010 2").refused(NATO, "transfer 3/3-3 into 3/3-1 steps 1")
    assert (error.rule, "types" in error.reason) == ("6.21", True)


@pytest.mark.rule("6.21")
@pytest.mark.example("no-transfer-between-values")
def test_no_transfer_between_values():
    """No regiment has both kinds of tank, so one counter is given the other's designation."""
    state = position("216-1 4010 2", "20t-1 4010 2")
    source, receiver = state.units.values()
    source.counter = replace(source.counter, formation=receiver.formation)
    assert [(u.kind.fire, u.kind.defense) for u in (source, receiver)] == [(5, 4), (4, 4)]
    with pytest.raises(IllegalOrder, match="different values"):
        check_reorganisation(state, PACT, Reorganisation("216-1", "20t-1", 1))


@pytest.mark.rule("6.21", "6.26")
@pytest.mark.example("no-transfer-between-regiments")
def test_no_transfer_between_pact_regiments():
    war = field("117-1 4010 2", "112-1 4010 2", points=(0, 3))
    error = war.refused(PACT, "transfer 117-1 into 112-1 steps 1")
    assert (error.rule, "designations" in error.reason) == ("6.21", True)


@pytest.mark.rule("6.21")
def test_no_transfer_between_hexes():
    assert nato("35-3 4010 2", "35-4 4011 2").refused(NATO, "merge 35-4 into 35-3").rule == "6.21"


@pytest.mark.rule("6.22", "6.24")
def test_a_merge_frees_a_counter_for_a_split_elsewhere():
    war = nato("35-3 4010 1", "35-4 4010 2", "35-5 4020 4", "35-6 4025 1")
    assert war.refused(NATO, "split 35-5 into 35-4 steps 1").rule == "6.24"
    assert war.refused(NATO, "march 35-5 to 4021 steps 1").rule == "6.24"
    war.send(NATO, "merge 35-4 into 35-3; split 35-5 into 35-4 steps 1")
    assert steps(war) == {"35-3": 3, "35-4": 1, "35-5": 3, "35-6": 1}
    assert war["35-4"].hex == 4020


@pytest.mark.rule("6.23")
def test_a_transfer_keeps_the_total():
    war = nato("35-3 4010 3", "35-4 4010 2")
    assert war.refused(NATO, "transfer 35-3 into 35-4 steps 4").rule == "6.23"
    war.send(NATO, "transfer 35-3 into 35-4 steps 2")
    assert steps(war) == {"35-3": 1, "35-4": 4}
    assert not war.events(Paid)


@pytest.mark.rule("6.24")
def test_an_eliminated_counter_is_free_for_a_split():
    war = field("35-1 4019 1", "35-2 5010 3", "55-1 3919 9", active="20g", plan={"55": "hasty"})
    war.send(NATO, "standing retreat never")
    war.send(PACT, "hasty 4019 with 55; end")
    war.send(NATO, "split 35-2 into 35-1 steps 1")
    assert steps(war) == {"35-1": 1, "35-2": 2}


@pytest.mark.rule("6.25")
@pytest.mark.parametrize(
    "order",
    [
        "transfer 35-3 into 35-4 steps 1",
        "transfer 35-4 into 35-3 steps 1",
        "merge 35-3 into 35-4",
        "merge 35-4 into 35-3; split 35-3 into 35-5 steps 1",
    ],
)
def test_being_used_spreads_to_every_unit_involved(order):
    war = nato("35-3 4010 2 used", "35-4 4010 2")
    war.send(NATO, order)
    assert all(war[id_].used for id_ in steps(war))


@pytest.mark.rule("6.25")
def test_a_fired_marker_is_not_shed_by_splitting():
    war = nato("35-a1 4010 2 fired")
    war.send(NATO, "split 35-a1 into 35-a2 steps 1")
    assert war["35-a2"].fired


@pytest.mark.rule("6.24", "4.23")
def test_the_part_left_behind_by_a_march_has_its_own_mission():
    war = nato("35-3 4010 4")
    war.send(NATO, "march 35-3 to 4012 steps 1; march 35-3 to 4008")
    assert (war["35-4"].hex, war["35-3"].hex) == (4012, 4008)


@pytest.mark.rule("4.23", "4.63", "6.25")
@pytest.mark.parametrize("outsider", ["35-2 4010 3 used", "35-2 4010 3"])
@pytest.mark.parametrize("shift", ["merge 35-2 into 35-1", "merge 35-1 into 35-2"])
def test_steps_neither_join_nor_leave_an_attack_under_way(outsider, shift):
    war = nato("35-1 4009 1", outsider, "55-1 4011 1", points=(1, 0))
    error = war.refused(NATO, f"hasty 4011 with 35-1; move 35-1 to 4010; {shift}; fire with all")
    assert (error.rule, error.line) == ("11.81", 3)


@pytest.mark.rule("6.22", "6.25")
def test_an_attacker_may_merge_with_an_outsider_once_the_attack_is_over():
    war = nato("35-1 4009 1", "35-2 4010 3", points=(1, 0))
    war.send(NATO, "hasty with 35-1; move 35-1 to 4010; merge 35-1 into 35-2; end")
    assert (steps(war), war["35-2"].used) == ({"35-2": 4}, True)


@pytest.mark.rule("4.23", "6.25")
def test_a_merge_written_below_an_attack_adds_nothing_to_its_fire():
    war = nato("35-1 4009 1", "35-2 4010 3 used", "55-1 4011 9", points=(1, 0))
    war.send(PACT, "standing defend never; standing retreat never")
    war.send(NATO, "standing advance never")
    war.send(NATO, "hasty 4011 with 35-1; move 35-1 to 4010; merge 35-2 into 35-1; end")
    assert (war.events(Fired)[-1].total, steps(war)) == (4, {"35-1": 4})


@pytest.mark.rule("6.22", "6.24")
def test_steps_that_have_moved_in_an_attack_get_no_second_move():
    war = nato("35-3 4009 2", "35-4 4010 2", points=(2, 0))
    attack = "hasty with 35; move 35-3 to 4010"
    for rest in ("merge 35-3 into 35-4; move 35-4", "split 35-3 into 35-5 steps 1; move 35-5"):
        assert war.refused(NATO, f"{attack}; {rest} to 4012").rule == "8.15"


@pytest.mark.rule("6.24")
def test_both_halves_of_a_split_stay_in_the_attack():
    war = nato("35-1 4009 4", "55-1 4011 1", points=(1, 0))
    war.send(PACT, "standing defend never")
    war.send(NATO, "hasty 4011 with 35-1; move 35-1 to 4110 steps 1; move 35-1 to 4010")
    assert war.events(Fired)[-1].total == 16


@pytest.mark.rule("6.24")
def test_a_split_sent_out_of_turn_waits_for_the_next_choice():
    war = field("35-3 4010 4", "55-1 3001 9")
    war.send(NATO, "split 35-3 into 35-4 steps 1")
    assert "35-4" not in war
    war.send(PACT, "pass")
    assert (steps(war), war.asked) == ({"35-3": 3, "35-4": 1}, (NATO, "activate"))


@pytest.mark.rule("6.26", "5.35")
@pytest.mark.example("nato-changes-brigade")
def test_nato_changes_a_units_brigade_for_a_point():
    war = nato("1/3-1 4010 2", also=["2/3"], points=(2, 0))
    war.send(NATO, "transfer 1/3-1 into 2/3-1 steps 2")
    assert (steps(war), war["2/3-1"].hex) == ({"2/3-1": 2}, 4010)
    assert war.events(Paid) == [Paid(("offmap",))]


@pytest.mark.rule("6.26")
@pytest.mark.parametrize(
    ("hq", "pays"),
    [("36-hq 4011", True), ("12pz-hq 4011", True), ("35-hq 4011", False), ("36-hq 4021", False)],
)
def test_the_point_comes_from_above_the_receiver(hq, pays):
    war = nato("35-3 4010 2", "36-5 4010 2", f"{hq} 1")
    assert war.accepts(NATO, "transfer 35-3 into 36-5 steps 1") is pays


@pytest.mark.rule("6.26")
def test_a_transfer_between_brigades_needs_a_point_one_nation_and_like_values():
    units = ("35-3 4010 2", "36-5 4010 1", "4cmbg-3 4010 1", "35-1 4010 1", "36-1 4010 1")
    assert nato(*units).refused(NATO, "merge 35-3 into 36-5").rule == "6.26"
    war = nato(*units, points=(2, 0))
    assert war.refused(NATO, "merge 35-3 into 4cmbg-3").rule == "6.26"
    assert war.refused(NATO, "merge 35-1 into 36-1").rule == "6.21"


@pytest.mark.rule("6.26", "5.34")
@pytest.mark.parametrize("orders", ["{}; pay offmap", "pay offmap; {}", "{}; pay offmap; end"])
def test_the_player_chooses_who_pays_for_a_transfer(orders):
    war = nato("35-3 4010 2", "36-hq 4011 1", points=(1, 0))
    war.send(NATO, orders.format("transfer 35-3 into 36-5 steps 1"))
    assert war.events(Paid) == [Paid(("offmap",))]


@pytest.mark.rule("6.26", "4.31")
def test_a_split_brings_no_other_brigade_into_an_attack():
    war = nato("35-3 4010 4", also=["36"], points=(2, 0))
    error = war.refused(NATO, "hasty with 35; split 35-3 into 36-5 steps 2; move 36-5 to 4011")
    assert (error.rule, error.line) == ("11.81", 2)
