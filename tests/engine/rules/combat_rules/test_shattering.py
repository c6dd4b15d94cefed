"""Shattered brigades and regiments (14)."""

import pytest

from engine.events import Paid, ShatterChanged
from tests.engine.harness import NATO, PACT, War, field, position
from tests.engine.idle import idle_out_turn


def shattered_after_a_turn(war):
    idle_out_turn(war)
    return war.state.tracks.shattered


@pytest.mark.rule("14.11", "14.12", "14.31", "14.32")
@pytest.mark.parametrize(
    ("formation", "value"), [("1/3", 6), ("36", 3), ("55hs", 3), ("4cmbg", 3), ("60", 3)]
)
def test_a_formation_shatters_at_its_value(formation, value):
    assert formation in shattered_after_a_turn(field(f"{formation}-1 4010 {value}"))
    assert formation not in shattered_after_a_turn(field(f"{formation}-1 4010 {value + 1}"))


@pytest.mark.rule("14.12")
def test_hqs_and_artillery_do_not_count():
    units = ("35-1 4010 2", "35-7 4010 1", "35-a1 4011 3", "35-hq 4011 1")
    assert "35" in shattered_after_a_turn(field(*units))
    assert "35" not in shattered_after_a_turn(field(*units, "35-3 5010 1"))


@pytest.mark.rule("14.12")
def test_steps_that_left_the_map_still_count():
    state = position("55-1 4010 2")
    state.tracks.exited["55:bmp"] = 2
    assert "55" not in shattered_after_a_turn(War(state))


@pytest.mark.rule("14.13", "14.32")
def test_dtbs_and_independents_never_shatter():
    war = field("20dtb-1 4010 1", "2/11-2 5010 1", also=["39dtb"])
    assert shattered_after_a_turn(war).isdisjoint({"20dtb", "39dtb", "2/11"})


@pytest.mark.rule("14.12", "14.15")
def test_shattering_waits_for_bookkeeping_and_is_then_open_to_both():
    war = field("35-1 4010 3", "55-1 3010 3", active="35", points=(1, 0))
    assert war.accepts(NATO, "hasty with 35-1")
    idle_out_turn(war)
    for side in (NATO, PACT):
        assert war.game.view(side).tracks.shattered == {"35", "55"}
        assert {event.formation for event in war.events(ShatterChanged, side)} == {"35", "55"}


@pytest.mark.rule("14.14")
def test_a_brigade_recovers_at_bookkeeping_and_can_shatter_again():
    units = ("35-3 4010 3", "36-5 4010 4", "55-1 3001 9")
    war = field(*units, active="35", shattered=["35"], points=(2, 0))
    war.send(NATO, "transfer 36-5 into 35-3 steps 1")
    assert war.refused(NATO, "hasty with 35-3").rule == "14.21"
    assert shattered_after_a_turn(war) == {"36"}
    war.send(NATO, "transfer 35-3 into 36-5 steps 1")
    assert shattered_after_a_turn(war) == {"35"}


@pytest.mark.rule("14.14")
def test_a_regiment_never_recovers():
    assert "55" in shattered_after_a_turn(field("55-1 4010 9", shattered=["55"]))


@pytest.mark.rule("14.21")
def test_a_shattered_brigade_joins_no_attack():
    war = field("35-1 4010 4", "36-1 4010 2", "36-hq 4010 1", active="35", shattered=["36"])
    assert war.refused(NATO, "assault with 35-1 36-1").rule == "14.21"
    assert war.refused(NATO, "assault with 35-1 36-hq").rule == "14.21"


@pytest.mark.rule("14.21")
def test_a_shattered_brigade_makes_no_reserve_move():
    units = ("35-1 4010 4", "36-1 4010 2")
    war = field(*units, phase="reserve", first=NATO, shattered=["36"], points=(2, 0))
    assert war.refused(NATO, "redeploy 36-1 to 4011").rule == "14.21"


@pytest.mark.rule("14.21")
def test_a_shattered_brigade_does_not_react():
    units = ("55-1 3919 9", "35-1 4019 2", "36-1 4019 1", "35-2 4021 2", "36-2 4021 1")
    war = field(*units, active="20g", plan={"55": "hasty"}, shattered=["36"], points=(2, 0))
    war.send(PACT, "hasty 4019 with 55")
    assert war.refused(NATO, "react 36-2").rule == "14.21"
    assert war.accepts(NATO, "react 35-2")


@pytest.mark.rule("4.44", "14.21")
@pytest.mark.parametrize("plot", ["hasty", "assault", "reserve"])
def test_a_shattered_regiment_is_plotted_only_to_march(plot):
    war = field("55-1 4010 3", phase="planning", shattered=["55"], points=(0, 3))
    assert war.refused(PACT, f"plan 55 {plot}").rule == "14.21"
    assert war.accepts(PACT, "plan 55 march")


@pytest.mark.rule("14.22", "4.7")
def test_a_shattered_regiments_march_costs_a_point():
    war = field("55-1 4010 3", "60-1 4011 9", phase="planning", shattered=["55"], points=(0, 1))
    assert war.accepts(PACT, "plan 55 60 march")
    assert not war.accepts(PACT, "plan 55 march; plan 60 hasty")
    war.send(PACT, "plan 60 hasty")
    assert war.state.plan["55"] is None


@pytest.mark.rule("14.23", "5.35")
def test_a_shattered_brigades_march_costs_a_point_a_hex():
    units = ("35-1 4010 1", "35-2 4010 1", "35-3 4020 1", "12pz-a1 4025 1")
    war = field(*units, active="35", shattered=["35"], points=(1, 0))
    war.send(NATO, "march 35-1 to 4011; march 35-2 to 4009; march 12pz-a1 to 4026")
    assert war.events(Paid) == [Paid(("offmap",))]
    assert war.refused(NATO, "march 35-3 to 4021").rule == "14.23"


@pytest.mark.rule("14.24", "18.4")
def test_shattered_units_do_not_move_at_night():
    units = ("35-1 5010 3", "55-1 4010 3")
    how = {"shattered": ["35", "55"], "points": (4, 4), "night": True}
    assert field(*units, active="35", **how).refused(NATO, "march 35-1 to 5011").rule == "14.24"
    assert field(*units, phase="planning", **how).refused(PACT, "plan 55 march").rule == "14.24"
