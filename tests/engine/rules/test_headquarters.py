"""Command points, as NATO spends them, and the return of lost HQs (5)."""

import pytest

from engine.events import HqRestored, Paid
from tests.engine.harness import NATO, PACT, War, field, position
from tests.engine.idle import idle_out_turn


def nato(*units, **how):
    return field(*units, active="35", **how)


def paid(war):
    return [source for event in war.events(Paid) for source in event.sources]


@pytest.mark.rule("5.32", "5.33")
@pytest.mark.example("command-cost-per-hex")
def test_nato_pays_by_the_hex():
    units = ("35-1 4010 2", "35-2 4010 2", "35-3 4011 2", "35-4 4012 2")
    assert nato(*units, points=(2, 0)).refused(NATO, "hasty with 35").rule == "5.33"
    war = nato(*units, points=(4, 0))
    war.send(NATO, "hasty with 35")
    assert len(paid(war)) == 3


@pytest.mark.rule("5.33")
def test_each_mission_pays_again_and_a_march_is_free():
    war = nato("35-1 4010 2", "35-2 4010 2", "35-3 4010 2", points=(3, 0))
    war.send(NATO, "hasty with 35-1; march 35-3 to 4011; assault with 35-2")
    assert len(paid(war)) == 2


@pytest.mark.rule("5.32", "5.33")
def test_reserves_pay_once_for_each_hex_that_they_start_from():
    units = ("35-1 4010 2", "35-2 4010 2", "35-3 4020 2")
    war = field(*units, phase="reserve", first=NATO, points=(1, 0))
    assert not war.accepts(NATO, "redeploy 35-1 to 4011; redeploy 35-3 to 4021")
    war.send(NATO, "redeploy 35-1 to 4011; redeploy 35-2 to 4009")
    assert paid(war) == ["offmap"]


@pytest.mark.rule("5.33")
def test_a_hex_stays_paid_when_its_hq_drives_out_of_range():
    war = nato("35-hq 4001 1", "35-1 4001 4", night=True, highways=[range(4001, 4030)])
    war.send(NATO, "march 35-hq to 4020; march 35-1 to 4019")
    assert (paid(war), war["35-1"].hex) == (["35-hq"], 4019)


@pytest.mark.rule("5.11")
def test_an_off_map_point_serves_any_mixture_anywhere():
    war = nato("35-1 4010 2", "1/3-1 4010 2", points=(1, 0))
    war.send(NATO, "assault with 35-1 1/3-1")
    assert paid(war) == ["offmap"]


@pytest.mark.rule("5.12", "5.36")
def test_an_allowance_lasts_the_turn_and_the_track_is_open():
    war = nato("35-1 4010 2", "35-2 4011 2", "35-hq 4012 1", "55-1 3001 9")
    war.send(NATO, "hasty with 35-1")
    assert war.game.view(PACT).tracks.spent == {"35-hq": 1}
    assert war.refused(NATO, "hasty with 35-2").rule == "5.33"
    idle_out_turn(war)
    assert [(p.source, p.left) for p in war.game.briefing(NATO).points if p.left] == [("35-hq", 1)]


@pytest.mark.rule("5.13", "5.14")
def test_range_is_counted_in_hexes_whatever_lies_between():
    units = ("35-hq 4001 1", "35-1 4011 2", "35-2 4012 2", "55-1 4005 9")
    war = nato(*units, terrain={4007: "city"})
    assert war.accepts(NATO, "hasty with 35-1")
    assert war.refused(NATO, "hasty with 35-2").rule == "5.13"


@pytest.mark.rule("5.13", "5.31")
@pytest.mark.parametrize(
    ("hq", "unit", "pays"),
    [
        ("35-hq", "35-1", True),
        ("36-hq", "35-1", False),
        ("36-hq", "12pz-a1", True),
        ("1/3-hq", "12pz-a1", False),
        ("12pz-hq", "35-1", True),
        ("12pz-hq", "12pz-a1", True),
        ("3m-hq", "35-1", False),
    ],
)
def test_who_is_subordinate(hq, unit, pays):
    assert nato(f"{hq} 4001 1", f"{unit} 4002 1").accepts(NATO, f"hasty with {unit}") is pays


@pytest.mark.rule("5.34")
@pytest.mark.parametrize(
    ("hqs", "other", "sources"),
    [
        (["35-hq"], "36-1", None),
        (["35-hq", "36-hq"], "36-1", ["35-hq", "36-hq"]),
        (["35-hq", "12pz-hq"], "36-1", ["12pz-hq"]),
        (["35-hq"], "12pz-a1", ["35-hq"]),
        (["12pz-hq"], "1/3-1", None),
        (["12pz-hq", "3m-hq"], "1/3-1", ["12pz-hq", "3m-hq"]),
    ],
)
def test_a_point_covers_only_the_hqs_subordinates_in_a_hex(hqs, other, sources):
    war = nato("35-1 4010 2", f"{other} 4010 1", *(f"{hq} 4005 1" for hq in hqs))
    order = f"assault with 35-1 {other}"
    if sources is None:
        assert war.refused(NATO, order).rule == "5.13"
    else:
        war.send(NATO, order)
        assert sorted(paid(war)) == sources


@pytest.mark.rule("5.34")
@pytest.mark.parametrize(
    ("line", "source"), [("", "35-hq"), ("pay offmap", "offmap"), ("pay 12pz-hq", "12pz-hq")]
)
def test_the_player_chooses_whose_points_go(line, source):
    war = nato("35-1 4010 2", "35-hq 4005 1", "36-hq 4005 1", "12pz-hq 4005 1", points=(1, 0))
    assert war.refused(NATO, "hasty with 35-1; pay 36-hq").rule == "5.34"
    war.send(NATO, f"hasty with 35-1; {line}")
    assert paid(war) == [source]


@pytest.mark.rule("5.41", "5.42", "5.43")
def test_a_nato_hq_returns_at_the_end_of_the_turn():
    war = field("35-hq 4019 1", "35-1 5010 4", "55-1 3919 9", active="20g", plan={"55": "hasty"})
    war.send(NATO, "standing retreat never")
    war.send(PACT, "hasty 4019 with 55")
    assert "35-hq" not in war
    idle_out_turn(war)
    assert war.game.turn == 2
    assert [unit.id for unit in war.state.stack(5010)] == ["35-hq", "35-1"]


@pytest.mark.rule("5.41")
def test_a_pact_hq_returns_a_turn_later():
    war = nato("20g-hq 4019 1", "55-1 3010 9", "35-1 4020 4", points=(1, 0))
    war.send(PACT, "standing retreat never")
    war.send(NATO, "hasty 4019 with 35-1")
    idle_out_turn(war)
    assert "20g-hq" not in war
    idle_out_turn(war)
    assert (war.game.turn, war["20g-hq"].hex) == (3, 3010)


def without_hq(*units):
    state = position("55-1 3001 9", *units)
    state.tracks.lost_hqs["35-hq"] = 1
    war = War(state)
    war.send(NATO, "standing restore ask")
    idle_out_turn(war)
    return war


@pytest.mark.rule("5.42")
def test_the_return_may_be_put_off():
    war = without_hq("35-1 5010 4")
    war.send(NATO, "restore none")
    assert "35-hq" not in war
    idle_out_turn(war)
    war.send(NATO, "restore 35-hq at 5010")
    assert war.events(HqRestored) == [HqRestored(NATO, "35-hq", 5010)]


@pytest.mark.rule("5.43")
def test_an_hq_returns_only_to_a_subordinate_with_room():
    war = without_hq("35-1 5010 4", "35-3 5010 6", "36-1 5012 4", "12pz-a1 5014 1")
    assert war.refused(NATO, "restore 35-hq at 5012").rule == "5.43"
    assert war.refused(NATO, "restore 35-hq at 5011").rule == "5.43"
    assert war.refused(NATO, "restore 35-hq at 5010").rule == "9.1"
    assert war.refused(NATO, "restore 36-hq at 5012").rule == "5.42"
    assert war.accepts(NATO, "restore 35-hq at 5014")


@pytest.mark.rule("5.43")
def test_with_no_subordinate_an_hq_stays_away():
    war = without_hq("36-1 5012 4")
    assert (war.game.turn, "35-hq" in war) == (2, False)
