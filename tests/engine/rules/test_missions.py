"""Missions and their groups (4.2 to 4.7)."""

import pytest

from engine.events import AttackOpened, Fired, LeftBehind, Moved, Paid
from tests.engine.harness import NATO, PACT, field


def nato(*units, **how):
    return field(*units, **{"active": "35", "points": (5, 0)} | how)


def pact(*units, plan, **how):
    return field(*units, active="20g", plan=plan, **how)


def group(war):
    return set(war.events(AttackOpened)[-1].units)


@pytest.mark.rule("4.21", "4.22", "4.7")
@pytest.mark.parametrize(
    ("order", "farthest", "cost"),
    [("march", 12, 0), ("hasty with 35-1; move", 6, 1), ("assault with 35-1; move", 3, 1)],
)
def test_each_mission_has_its_allowance_and_only_a_march_uses_roads(order, farthest, cost):
    war = nato("35-1 4001 2", roads=[range(4001, 4020)])
    assert not war.accepts(NATO, f"{order} 35-1 to {4002 + farthest}")
    war.send(NATO, f"{order} 35-1 to {4001 + farthest}")
    assert war["35-1"].hex == 4001 + farthest
    assert war.state.tracks.spent.get("offmap", 0) == cost


@pytest.mark.rule("4.7")
def test_a_reserve_move_has_three_points_and_uses_roads():
    war = field(
        "35-1 4001 4", phase="reserve", first=NATO, points=(1, 0), roads=[range(4001, 4020)]
    )
    assert not war.accepts(NATO, "redeploy 35-1 to 4008")
    war.send(NATO, "redeploy 35-1 to 4007")
    assert war.events(Paid) == [Paid(("offmap",))]


@pytest.mark.rule("4.21", "4.7")
def test_only_attacks_go_next_to_the_enemy():
    war = nato("35-1 4010 2", "55-1 4013 1")
    assert war.refused(NATO, "march 35-1 to 4012").rule == "8.22"
    assert war.accepts(NATO, "hasty with 35-1; move 35-1 to 4012")
    assert war.accepts(NATO, "assault with 35-1; move 35-1 to 4012")


@pytest.mark.rule("4.22", "4.23", "4.32", "4.62")
def test_one_activation_runs_missions_of_every_type():
    war = nato("35-1 4010 2", "35-2 4010 2", "35-3 4010 2", "35-4 4010 2")
    war.send(
        NATO,
        "march 35-1 to 4011; hasty with 35-2; move 35-2 to 4012;"
        "assault with 35-3; move 35-3 to 4013; end",
    )
    assert [str(move.activity) for move in war.events(Moved)] == ["march", "hasty", "assault"]
    assert [war[f"35-{n}"].used for n in range(1, 5)] == [True, True, True, False]


@pytest.mark.rule("4.23", "4.63")
@pytest.mark.parametrize("first", ["march 35-1 to 4011", "march 35-1", "hasty with 35-1"])
@pytest.mark.parametrize("second", ["march 35-1 to 4012", "assault with 35-1"])
def test_a_unit_has_one_mission(first, second):
    war = nato("35-1 4010 2")
    war.send(NATO, first)
    assert war.refused(NATO, second).rule == "4.63"


@pytest.mark.rule("4.24", "4.25")
def test_units_are_active_only_in_their_own_mission():
    war = nato("35-1 4010 2", "35-2 4010 2")
    assert war.refused(NATO, "hasty with 35-1; hasty with 35-2; move 35-1 to 4011").rule == "10.1"
    assert war.refused(NATO, "hasty with 35-1; move 35-2 to 4011; hasty with 35-2").rule == "10.1"


@pytest.mark.rule("4.31")
def test_only_an_assault_takes_other_brigades_and_nations():
    war = nato("35-1 4010 2", "36-1 4011 2", "1/3-1 4012 2", "3m-a1 4013 1")
    for order in ("march 36-1 to 4111", "hasty with 35-1 36-1", "assault with 36-1 1/3-1"):
        assert war.refused(NATO, order).rule == "4.31"
    war.send(NATO, "assault with 35-1 36-1 1/3-1 3m-a1; end")
    assert group(war) == {"35-1", "36-1", "1/3-1", "3m-a1"}
    war.send(PACT, "pass")
    assert war.accepts(NATO, "activate 36; end")
    assert war.refused(NATO, "activate 36; march 36-1 to 4111").rule == "4.63"


@pytest.mark.rule("4.51")
def test_nato_independents_serve_any_brigade_of_their_nation():
    war = nato("35-1 4010 2", "12pz-a1 4011 1", "3m-a1 4012 1")
    assert war.accepts(NATO, "hasty with 35-1 12pz-a1")
    for order in ("march {} to 4111", "hasty with {}", "assault with {}"):
        assert war.accepts(NATO, order.format("12pz-a1"))
        assert not war.accepts(NATO, order.format("3m-a1"))
    assert war.refused(NATO, "hasty with 35-1 3m-a1").rule == "4.51"


@pytest.mark.rule("4.51")
def test_a_wiped_out_brigade_still_activates_independents():
    war = field("12pz-a1 4011 1", first=NATO, shattered=["35"])
    war.send(NATO, "activate 35; march 12pz-a1 to 4012")
    assert war["12pz-a1"].hex == 4012


@pytest.mark.rule("4.11", "4.51")
def test_the_cavalry_acts_by_itself_or_with_a_brigade():
    war = field("2/11-2 4010 2", "1/3-1 4011 2", first=NATO)
    assert war.accepts(NATO, "activate 2/11; march 2/11-2 to 4009")
    assert war.accepts(NATO, "activate 1/3; march 2/11-2 to 4009")
    assert war.refused(NATO, "activate 2/11; march 1/3-1 to 4012").rule == "4.31"


@pytest.mark.rule("4.41", "4.45")
def test_regiments_act_only_with_their_division():
    war = pact("55-1 4010 3", "112-1 4012 3", plan={"55": "assault", "112": "assault"})
    assert war.refused(PACT, "assault with 55 112").rule == "4.45"
    assert war.refused(PACT, "assault with 112-1").rule == "4.45"


@pytest.mark.rule("4.41", "4.45")
def test_only_an_assault_joins_regiments_and_a_dtb_is_one():
    units = ("55-1 4010 3", "20dtb-1 4010 3")
    war = pact(*units, plan={"55": "hasty", "20dtb": "hasty"})
    assert war.refused(PACT, "hasty with 55 20dtb").rule == "4.45"
    assert war.refused(PACT, "hasty with 55-1 20dtb-1").rule == "4.45"
    assert war.accepts(PACT, "hasty with 20dtb; hasty with 55")
    war = pact(*units, plan={"55": "assault", "20dtb": "assault"})
    war.send(PACT, "assault with 55 20dtb")
    assert group(war) == {"55-1", "20dtb-1"}


@pytest.mark.rule("4.45")
def test_two_regiments_march_as_two_stacks():
    war = pact("55-1 4010 3", "60-1 4010 3", plan={"55": "march", "60": "march"})
    war.send(PACT, "march 55 60 to 4012")
    assert [move.units for move in war.events(Moved)] == [("55-1",), ("60-1",)]


@pytest.mark.rule("4.45", "4.46")
def test_a_regiment_runs_only_what_was_plotted():
    plan = {"55": "assault", "57": "hasty", "60": "reserve", "20t": None}
    war = pact("55-1 4010 3", "57-1 4011 3", "60-1 4012 3", "20t-1 4013 3", plan=plan)
    for order in (
        "hasty with 55",
        "march 55 to 4110",
        "assault with 55 57",
        "march 60",
        "march 20t",
    ):
        assert war.refused(PACT, order).rule == "4.46"
    assert war.accepts(PACT, "hasty with 57; assault with 55")
    assert war.accepts(PACT, "assault with 55; hasty with 57")


@pytest.mark.rule("4.46")
def test_all_with_no_regiment_plotted_says_so():
    error = pact("55-1 4010 3", plan={"55": "march"}).refused(PACT, "assault with all")
    assert error.rule == "4.46"


@pytest.mark.rule("4.64")
def test_all_leaves_out_a_regiment_that_is_wholly_used():
    war = pact("55-1 4010 3 used", "60-1 4011 3", plan={"55": "assault", "60": "assault"})
    assert war.refused(PACT, "assault with 55 60").rule == "4.64"
    war.send(PACT, "assault with all")
    assert group(war) == {"60-1"}


@pytest.mark.rule("4.47")
def test_a_plotted_regiment_may_do_nothing():
    war = pact("55-1 4010 3", plan={"55": "assault"})
    war.send(PACT, "end")
    assert (war.asked, war["55-1"].used) == ((NATO, "activate"), False)


@pytest.mark.rule("4.45", "4.23")
def test_a_regiment_cannot_resume_its_march_after_an_attack():
    war = pact("55-1 4010 3", "55-2 4010 3", "60-1 4020 3", plan={"55": "march", "60": "hasty"})
    assert war.accepts(PACT, "march 55-1 to 4011; march 55-2 to 4009")
    assert not war.accepts(PACT, "march 55-1 to 4011; hasty with 60; march 55-2 to 4009")


SPREAD = ("55-1 4010 4", "55-2 4013 2", "55-3 4014 3")


@pytest.mark.rule("4.48", "4.62")
@pytest.mark.parametrize(
    ("lead", "left"), [("55-1", {"55-3"}), ("55-2", set()), ("55-3", {"55-1"})]
)
@pytest.mark.parametrize(
    ("plot", "order"),
    [
        ("hasty", "hasty with 55; lead {}; move 55 toward 5012"),
        ("march", "march 55 toward 5012; lead {}"),
        ("march", "lead {}; march all toward 5012"),
    ],
)
def test_units_over_three_hexes_from_the_lead_are_left_behind(plot, order, lead, left):
    war = pact(*SPREAD, plan={"55": plot})
    war.send(PACT, order.format(lead))
    assert {id_ for event in war.events(LeftBehind) for id_ in event.units} == left
    assert {id_ for e in war.events(Moved) for id_ in e.units} == {"55-1", "55-2", "55-3"} - left
    assert all(war[id_].used for id_ in left)


@pytest.mark.rule("4.48")
def test_the_default_lead_of_a_march_keeps_the_most_steps():
    war = pact("55-1 4001 4", "55-2 4013 2", "55-3 4014 3", plan={"55": "march"})
    war.send(PACT, "march 55 toward 5012")
    assert war.events(LeftBehind)[0].units == ("55-1",)


@pytest.mark.rule("4.48")
@pytest.mark.parametrize(("plot", "order"), [("hasty", "hasty with 55-1"), ("march", "march 55-1")])
def test_a_lead_that_would_leave_out_a_named_unit_is_refused(plot, order):
    war = pact("55-1 4010 4", "55-3 4014 3", plan={"55": plot})
    assert war.refused(PACT, f"{order}; lead 55-3").rule == "4.48"


@pytest.mark.rule("4.48")
def test_units_that_no_lead_can_hold_together_are_refused():
    war = pact("55-1 4010 4", "55-3 4014 3", plan={"55": "hasty"})
    assert war.refused(PACT, "hasty with 55-1 55-3").rule == "4.48"


@pytest.mark.rule("4.48")
def test_each_regiment_of_an_assault_has_its_own_lead():
    units = ("55-1 4010 4", "55-2 4020 3", "60-1 4510 4", "60-2 4520 2")
    war = pact(*units, plan={"55": "assault", "60": "assault"})
    assert war.refused(PACT, "assault with 55 60; lead 55-2 60-2").rule == "4.48"
    war.send(PACT, "assault with 55 60; lead 60-2; lead 55-2")
    assert group(war) == {"55-2", "60-2"}


@pytest.mark.rule("4.48")
def test_a_regiment_attacks_whole():
    war = pact("55-1 4010 4", "55-2 4011 3", plan={"55": "hasty"})
    assert war.refused(PACT, "hasty with 55 except 55-2").rule == "4.48"
    war.send(PACT, "hasty with 55-1")
    assert group(war) == {"55-1", "55-2"}


@pytest.mark.rule("4.48")
def test_leaving_a_unit_out_picks_a_lead_that_is_far_from_it():
    war = pact("55-1 4010 6", "55-2 4020 3", plan={"55": "hasty"})
    war.send(PACT, "hasty with 55 except 55-1")
    assert group(war) == {"55-2"}


@pytest.mark.rule("4.48", "4.63", "4.64")
def test_used_units_neither_lead_nor_take_part():
    war = pact("55-1 4010 4", "55-2 4012 2 used", "55-3 4013 3", plan={"55": "hasty"})
    assert war.refused(PACT, "hasty with 55; lead 55-2").rule == "4.48"
    assert war.refused(PACT, "hasty with 55-2").rule == "4.63"
    war.send(PACT, "hasty with 55")
    assert group(war) == {"55-1", "55-3"}


@pytest.mark.rule("4.52", "4.53", "4.54", "4.55")
def test_pact_independents_join_within_three_hexes_of_the_lead():
    guns = ("20g-a1 4013 1", "20g-a2 4014 1", "8ga-a1 4007 1", "8ga-a2 4006 1", "39g-a1 4011 1")
    war = pact("55-1 4010 4", *guns, plan={"55": "hasty"})
    assert war.refused(PACT, "hasty with 55 20g-a2").rule == "4.55"
    assert war.refused(PACT, "hasty with 55 8ga-a2").rule == "4.55"
    assert war.refused(PACT, "hasty with 55 39g-a1").rule == "4.53"
    war.send(PACT, "hasty with 55 20g-a1 8ga-a1")
    assert group(war) == {"55-1", "20g-a1", "8ga-a1"}
    assert not war["20g-a2"].used


@pytest.mark.rule("4.54")
def test_army_units_may_go_with_different_divisions():
    war = pact("8ga-a1 4007 1", "8ga-a2 4006 1", "39g-a1 4011 1", plan={})
    war.send(PACT, "march 8ga-a1 to 4107; end")
    war.send(NATO, "pass")
    war.send(PACT, "activate 39g; march 8ga-a2 to 4106")
    assert (war["8ga-a1"].hex, war["8ga-a2"].hex) == (4107, 4106)


@pytest.mark.rule("4.57")
def test_pact_independents_march_alone_but_never_attack_alone():
    war = pact("20g-a1 4001 1", "8ga-a1 4020 1", plan={})
    assert war.refused(PACT, "hasty with 20g-a1").rule == "4.57"
    assert war.refused(PACT, "assault with 20g 8ga").rule == "4.57"
    war.send(PACT, "march 20g-a1 to 4002; march 8ga-a1 to 4021")
    assert (war["20g-a1"].hex, war["8ga-a1"].hex) == (4002, 4021)


@pytest.mark.rule("4.62")
def test_a_retreat_makes_a_unit_used():
    war = pact("55-1 3919 3", "35-1 4019 4", plan={"55": "assault"})
    war.send(NATO, "standing retreat")
    war.send(PACT, "assault 4019 with 55", dice=[1, 5])
    assert war.events(Fired)
    assert (war["35-1"].hex != 4019, war["35-1"].used) == (True, True)


@pytest.mark.rule("4.62", "4.7")
def test_a_reaction_makes_the_whole_hex_used():
    war = pact("55-1 3919 9", "35-1 4019 4", "35-3 4021 4", plan={"55": "hasty"}, points=(1, 0))
    war.send(PACT, "hasty 4019 with 55; fire none")
    war.send(NATO, "react 35-3; defend none")
    assert (war["35-1"].used, war["35-3"].used) == (True, True)
    assert war.events(Paid) == [Paid(("offmap",))]
