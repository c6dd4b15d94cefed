"""Places where the referee once departed from the rulebook. Each test asserts the rulebook."""

import pytest

from engine.events import DummiesShown, DummyRemoved, Fired, Launched, Moved, Paid
from engine.hexes import hexside
from engine.visibility.observer import common_view
from tests.engine.harness import NATO, PACT, advanced, field, scenario_war

rule = pytest.mark.rule


@rule("23.31")
@pytest.mark.parametrize("hq", [6510, 3119])
def test_a_helicopter_cannot_attack_alone(hq):
    units = (f"1/3-hq {hq} 1", "20g-a1 3019 3", "20g-hq 3019 1")
    war = advanced(*units, active="1/3", flights={"ah64-1": 8}, terrain={3019: "town"})
    error = war.refused(NATO, "hasty 3019 with 1/3-hq; heli ah64-1 gunnery")
    assert (error.rule, "`strike`" in error.advice) == ("23.31", True)


@rule("16.2", "23.31")
def test_a_helicopter_fires_at_a_bridge_only_with_a_unit_at_one_end():
    ground = {"main": [hexside(3019, 3020)], "roads": [(3019, 3020)]}
    units = ("1/3-hq 3110 1", "1/3-1 3019 1", "55-1 2510 9")
    war = advanced(*units, active="1/3", points=(2, 0), flights={"ah64-1": 3}, **ground)
    attack = "hasty bridge 3019/3020 with {}; heli ah64-1 gunnery"
    assert war.refused(NATO, attack.format("1/3-hq")).rule == "23.31"
    war.send(NATO, attack.format("1/3-1"))
    assert war.state.markers.blown


@rule("23.31")
@pytest.mark.parametrize(("steps", "line"), [(1, "fire auto"), (9, "fire none")])
def test_a_helicopter_does_not_fire_when_the_attackers_are_dead_or_hold_fire(steps, line):
    units = (f"1/3-1 4119 {steps}", "1/3-hq 4419 1", "55-1 4019 9")
    war = advanced(*units, active="1/3", flights={"ah64-1": 8})
    war.send(NATO, f"stop never; hasty 4019 with 1/3-1; heli ah64-1 gunnery; {line}", dice=[5, 1])
    assert [fired.fire for fired in war.events(Fired)] == ["defensive"]


@rule("30.12", "6.42")
def test_a_dummy_next_to_the_landing_is_gone_before_it_can_fire():
    war = advanced(
        "26ll-1 5019 1", "26ll-hq 5019 1", "55-1 4019 0", active="26ll", transport=(4, 0)
    )
    war.send(NATO, "hasty with 26ll-1; fly 26ll-1 to 4119", dice=[10])
    assert (war["26ll-1"].hex, "55-1" in war) == (4119, False)


def attacked_behind(**mines):
    units = ("55-1 3919 9", "35-3 4019 2", "35-4 4219 2")
    war = advanced(*units, active="20g", plan={"55": "assault"}, points=(4, 0), **mines)
    war.send(PACT, "assault 4019 with 55")
    return war


@rule("29.13")
def test_a_reaction_may_pass_through_its_own_dummy_minefield():
    war = attacked_behind(dummy_mines=[4119])
    war.send(NATO, "react 35-4 via 4119")
    assert [move.path for move in war.events(Moved)[:2]] == [(4119,), (4019,)]
    assert not war.state.markers.mines


def test_whether_a_reaction_is_asked_does_not_tell_a_dummy_minefield_from_a_real_one():
    ring = [4118, 4119, 4218, 4220, 4318, 4319]
    assert attacked_behind(dummy_mines=ring).asked == attacked_behind(mines=ring).asked


@rule("29.13", "29.35")
def test_mines_fired_onto_a_stack_keep_their_secret_unless_it_is_acquired():
    def scattered(kind, roll):
        units = ("3m-a1 4519 1", "1/3-hq 4519 1", "55-1 4019 9")
        war = advanced(*units, active="1/3", stocks={"adm:us": 1})
        war.send(NATO, f"scatter {kind} 4019 with 3m-a1", dice=[roll])
        return war.game.view(PACT).markers.mines

    assert scattered("dummy", 1) == scattered("", 1) != {}
    assert (scattered("dummy", 10), scattered("", 10)[4019].dummy) == ({}, False)


@rule("31.25")
def test_mines_may_be_set_up_under_a_unit():
    war = scenario_war("31.2")
    war.send(NATO, "place rest; end; dig none")
    war.send(NATO, f"lay mines at {war['55hs-hq'].hex}")
    assert war["55hs-hq"].hex in war.state.markers.mines


@rule("31.37")
@pytest.mark.parametrize("answer", ["entrench {} {}", "dig {}; dig {}"])
def test_free_positions_are_chosen_after_both_sides_reserves(answer):
    war = scenario_war("31.3-standard")
    war.send(NATO, "place rest; end; dig none; blow none")
    war.send(NATO, "standing entrench ask")
    war.send(PACT, "march 112 from 1021 to 1221; end")
    war.send(PACT, "plan 112 reserve", dice=[1])
    war.send(PACT, "pass")
    war.send(NATO, "pass", dice=[2])  # NATO wins the Reserve Phase's initiative
    war.send(NATO, "redeploy none")
    war.send(PACT, "redeploy 112 to 1321")
    assert (war.game.turn, war.asked) == (1, (NATO, "entrench"))
    *_, third, second, first = war.game.briefing(NATO).question.hexes
    assert war.refused(NATO, f"entrench {first} {second} {third}").rule == "17.1"
    war.send(NATO, answer.format(first, second))
    assert (war.game.turn, war.state.markers.positions) == (2, {first, second})


@rule("27.42", "8.14")
@pytest.mark.parametrize(
    ("start", "move", "points"),
    [
        (4013, "55-1 to 4014 pickup 55-2 at 4013", 5),
        (4010, "55 to 4015 dropoff 55-2 at 4011", 6),
        (4010, "55 to 4013", 6),
    ],
)
def test_a_contaminated_unit_slows_a_stack_only_while_it_is_aboard(start, move, points):
    marks = {"55-2": {"contaminated": True}}
    war = advanced(
        "55-1 4010 3", f"55-2 {start} 3", active="20g", plan={"55": "hasty"}, marks=marks
    )
    war.send(PACT, f"hasty with 55; move {move}")
    assert war.events(Moved)[-1].quarters == 4 * points


@rule("6.32")
@pytest.mark.parametrize(("station", "seen"), [(4219, None), (4119, 6)])
def test_a_helicopter_shows_its_steps_only_next_to_the_enemy(station, seen):
    war = advanced("1/3-1 5019 1", "55-1 4019 9", active="1/3", flights={"ah64-1": 6})
    war.send(PACT, "standing flak ask")
    war.send(NATO, f"strike 4019 with ah64-1; heli ah64-1 standoff at {station}")
    assert [event.sortie.steps for event in war.events(Launched, PACT)] == [seen]
    views = {side: war.game.view(side) for side in (NATO, PACT)}
    for view in (views[PACT], common_view(views)):
        assert [sortie.steps for sortie in view.markers.sorties] == [seen]
    war.send(PACT, "flak auto", dice=[1])
    assert [shot.steps for shot in war.events(Fired, PACT)[0].shots] == [seen]


@rule("31.53")
def test_the_main_hq_may_set_up_in_kitzingen_but_must_leave_room_for_the_canadians():
    war = scenario_war("31.5")
    while not (war.asked == (NATO, "place") and "1/3-hq" in war):
        side = war.asked[0]
        war.send(side, war.text(war.game.briefing(side).question.offered))
    assert war.refused(NATO, "place 72fa-a1 at 5811 steps 2").rule == "9.1"
    war.send(NATO, "place 3m-hq at 5811; place rest; end")
    assert sum(unit.steps for unit in war.state.stack(5811)) == 10


@rule("6.2")
def test_a_merge_sent_in_the_enemys_activation_is_made_before_his_strike():
    war = advanced("20g-a1 3519 3", "20g-hq 3519 1", "35-3 4019 1", "35-4 4019 1", active="20g")
    war.send(NATO, "ask everything; merge 35-4 into 35-3")
    war.send(PACT, "strike 4019 with 20g-a1", dice=[10, 1])
    assert [target.unit for target in war.events(Fired)[0].targets] == ["35-3"]


@rule("6.2")
def test_nobody_can_reorganise_the_enemys_counters():
    war = field("55-1 3519 3", "35-3 4019 1", "35-4 4019 1", active="20g")
    assert not war.accepts(PACT, "merge 35-4 into 35-3")


@rule("6.26")
def test_a_transfer_costs_a_point_for_each_unit_that_receives():
    war = field("1/3-1 4019 1", "2/3-1 4019 3", "3/3-1 4019 2", active="1/3", points=(4, 0))
    transfer = "transfer {} into 1/3-1 steps 1".format
    war.send(NATO, f"{transfer('2/3-1')}; {transfer('3/3-1')}")
    assert len(war.events(Paid)) == 1
    war.send(NATO, f"march 1/3-1; {transfer('2/3-1')}")
    assert len(war.events(Paid)) == 2


def test_a_sealed_redeploy_none_spares_the_engineers_question_though_no_unit_could_move():
    war = advanced("3m-e1 4019 2", "1/3-1 4519 1", "55-1 3010 3", active="1/3")
    war.send(NATO, "end; pass; redeploy none")
    while war.game.turn == 1 and war.asked[0] is PACT:
        war.send(PACT, "pass")
    assert war.game.turn == 2


def test_a_finished_game_shows_its_dummies_and_on_request_all_steps():
    war = field("35-1 4019 2", "35-2 4519 0", "55-1 3010 7")
    assert war.game.briefing(NATO, secrets_open=True) == war.game.briefing(NATO)
    while war.asked:
        side, topic = war.asked
        war.send(
            side,
            "pass" if topic == "activate" else war.text(war.game.briefing(side).question.offered),
        )
    assert war.events(DummiesShown, PACT) == [DummiesShown(NATO, ("35-2",))]
    assert not war.events(DummyRemoved)
    for secrets_open, steps in ((False, None), (True, 7)):
        units = war.game.briefing(NATO, secrets_open=secrets_open).view.units
        assert [unit.steps for unit in units if unit.id == "55-1"] == [steps]
