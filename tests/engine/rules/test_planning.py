"""The Warsaw Pact's roster and what it costs (4.4, 5.2)."""

import pytest

from engine.events import Planned
from tests.engine.harness import NATO, PACT, field
from tests.engine.idle import idle_out_turn

REGIMENTS = ("55-1 4010 9", "57-1 4011 9", "60-1 4012 9", "20dtb-1 4013 5")


def planning(*units, **how):
    return field("35-1 6010 4", *units, phase="planning", **how)


@pytest.mark.rule("4.41", "4.42", "4.43")
def test_the_roster_has_every_regiment_and_dtb():
    war = planning(*REGIMENTS, "20g-hq 4010 1")
    assert war.game.briefing(PACT).question.names == ("55", "57", "60", "20dtb")
    war.send(PACT, "plan 55 assault; plan 20dtb reserve; plan 57 none")
    assert war.state.plan == {"55": "assault", "57": None, "60": "march", "20dtb": "reserve"}


@pytest.mark.rule("4.43")
def test_a_regiment_has_one_plot():
    war = planning(*REGIMENTS, points=(0, 4))
    assert war.refused(PACT, "plan 55 assault; plan 55 hasty").rule == "4.43"
    assert war.refused(PACT, "plan 55-1 assault").rule == "4.43"
    war.send(PACT, "plan 55 assault")
    assert not war.accepts(PACT, "plan 55 hasty")


@pytest.mark.rule("4.43")
def test_nato_sees_the_roster_only_when_the_turn_ends():
    wars = [planning("55-1 4010 9", "20g-hq 4010 1") for _ in range(2)]
    for war, plot in zip(wars, ("assault", "none"), strict=True):
        war.send(PACT, f"plan 55 {plot}", dice=[2])
    first, second = (war.game.briefing(NATO) for war in wars)
    assert (first.events, first.view.tracks) == (second.events, second.view.tracks)
    assert first.view.plan == {}
    assert not wars[0].events(Planned, "nato")
    idle_out_turn(wars[0])
    assert wars[0].events(Planned, "nato") == [Planned((("55", "assault"),), shown=True)]


@pytest.mark.rule("4.43")
@pytest.mark.parametrize("plot", ["march", "hasty", "assault", None])
def test_only_a_regiment_in_reserve_makes_reserve_moves(plot):
    war = field("55-1 4010 9", "60-1 4020 9", phase="reserve", plan={"55": plot, "60": "reserve"})
    assert war.refused(PACT, "redeploy 55-1 to 4011").rule == "8.52"
    assert war.accepts(PACT, "redeploy 60-1 to 4021")


@pytest.mark.rule("4.56")
def test_independents_are_not_plotted():
    assert planning(*REGIMENTS, "8ga-a1 4009 1").refused(PACT, "plan 8ga march").rule == "4.56"


@pytest.mark.rule("5.22", "5.11", "4.7")
@pytest.mark.parametrize("plot", ["hasty", "assault", "reserve"])
def test_each_plot_but_a_march_costs_a_point(plot):
    war = planning(*REGIMENTS, points=(0, 2))
    assert war.accepts(PACT, f"plan 55 57 {plot}; plan 60 20dtb march")
    assert war.refused(PACT, f"plan 55 57 60 {plot}").rule == "5.22"
    assert war.refused(PACT, f"plan 55 57 {plot}; plan 60 {plot}").line == 2


@pytest.mark.rule("5.12", "5.21")
def test_both_of_a_divisions_hqs_spend_their_allowances():
    war = planning(*REGIMENTS, "20g-hq 4009 1", "20g-fwd 4009 1")
    assert war.accepts(PACT, "plan 55 57 60 hasty")
    assert war.refused(PACT, "plan all hasty").rule == "5.22"


@pytest.mark.rule("5.13", "5.21")
def test_an_hq_pays_nothing_for_another_division():
    war = planning("55-1 4010 9", "112-1 4012 9", "39g-hq 4011 1")
    assert war.accepts(PACT, "plan 112 hasty")
    assert war.refused(PACT, "plan 55 hasty").rule == "5.13"


@pytest.mark.rule("5.14", "5.23")
def test_one_unit_in_range_is_enough():
    war = planning("20g-fwd 4001 1", "55-1 4011 1", "55-2 4030 8", "60-1 4012 9")
    assert war.accepts(PACT, "plan 55 assault; plan 60 march")
    assert war.refused(PACT, "plan 60 assault").rule == "5.13"


@pytest.mark.rule("5.11", "5.23")
def test_points_are_shared_out_so_that_the_whole_plan_is_paid():
    war = planning("20g-fwd 4001 1", "55-1 4002 9", "60-1 4030 9", points=(0, 1))
    assert war.accepts(PACT, "plan 55 hasty; plan 60 hasty")
    assert war.accepts(PACT, "plan 60 hasty; plan 55 hasty")
