"""Hidden steps (6.3) and dummies (6.4)."""

import pytest

from engine.events import DummyRemoved, Fired, Reorganised, Sighted
from engine.serialization import to_json
from engine.view import Sighting
from tests.engine.harness import NATO, PACT, War, field, position
from tests.engine.idle import idle_out_turn
from tests.engine.loading.custom import custom


def nato(*units, **how):
    return field(*units, active="35", points=(3, 0), **how)


def seen(war, side, id_):
    return next(unit for unit in war.game.view(side).units if unit.id == id_)


@pytest.mark.rule("6.31", "6.32")
def test_steps_show_to_their_owner_and_to_adjacent_enemies():
    war = nato("35-hq 4010 1", "55-1 4011 4", "55-2 4012 5", terrain={4011: "city"})
    assert [seen(war, PACT, id_).steps for id_ in ("55-1", "55-2", "35-hq")] == [4, 5, 1]
    assert [seen(war, NATO, id_).steps for id_ in ("55-1", "55-2", "35-hq")] == [4, None, 1]


@pytest.mark.rule("6.32")
def test_both_sides_look_in_passing():
    war = nato("35-1 4009 3", "55-1 3910 7")
    war.send(PACT, "standing shoot never")
    war.send(NATO, "hasty with 35-1; move 35-1 to 4210 via 4010")
    assert war.events(Sighted, "nato") == [Sighted(NATO, "55-1", 3910, 7)]
    assert war.events(Sighted, "pact") == [Sighted(PACT, "35-1", 4010, 3)]
    enemy = seen(war, NATO, "55-1")
    assert (enemy.steps, enemy.last_seen) == (None, Sighting(7, 1))


@pytest.mark.rule("6.32")
def test_losses_and_transfers_show_while_in_contact():
    war = nato("35-1 4010 4", "55-1 4011 9")
    war.send(PACT, "standing retreat never; standing defend never")
    war.send(NATO, "hasty 4011 with 35-1; end")
    assert seen(war, NATO, "55-1").steps == war["55-1"].steps == 7
    war.send(PACT, "split 55-1 into 55-2 steps 3")
    assert [seen(war, NATO, id_).steps for id_ in ("55-1", "55-2")] == [4, 3]
    assert war.events(Reorganised, "nato")[0].steps == 3


@pytest.mark.rule("6.32", "6.41", "6.42")
def test_the_enemy_cannot_tell_one_split_from_another():
    reports = set()
    for how in ("steps 1", "steps 3", "dummy", "leaving dummy"):
        war = nato("35-3 4010 4", "55-1 3001 9")
        war.send(NATO, f"split 35-3 into 35-4 {how}; march 35-4 to 4014; hasty with 35-3; end")
        reports.add(to_json(war.game.briefing(PACT)))
    assert len(reports) == 1


@pytest.mark.rule("6.41")
def test_a_dummy_split_keeps_every_step_on_one_counter():
    war = nato("35-3 4010 4", "35-1 4020 2")
    war.send(NATO, "split 35-3 into 35-4 dummy; split 35-1 into 35-2 leaving dummy")
    assert [war[f"35-{n}"].steps for n in range(1, 5)] == [0, 2, 4, 0]
    assert war.refused(NATO, "split 35-3 into 35-5 dummy").rule == "6.41"


@pytest.mark.rule("6.41")
def test_each_side_may_deploy_two_dummies():
    war = War(
        scenario=custom(
            '[[setup]]\nside = "nato"\nstage = "deploy"\n[[setup.group]]\nforces = ["36"]\n'
            'zone = { text = "the south edge", edge = "south" }\n'
        )
    )
    war.send(NATO, "place 36-2 at 7002 dummy; place 36-3 at 7003 dummy")
    assert war.refused(NATO, "place 36-4 at 7004 dummy").rule == "6.41"
    war.send(NATO, "place rest; end")
    assert (war["36-2"].steps, war["36-3"].steps) == (0, 0)


@pytest.mark.rule("6.42")
def test_a_dummy_goes_when_the_enemy_comes_next_to_it():
    war = nato("35-1 4008 2", "55-1 4011 0")
    assert war.refused(NATO, "march 35-1 to 4010").rule == "8.22"
    war.send(NATO, "hasty 4011 with 35-1; move 35-1 to 4010")
    assert war.events(DummyRemoved, "nato") == [DummyRemoved(PACT, "55-1", 4011)]
    assert not war.events(Fired)


@pytest.mark.rule("6.42")
def test_a_dummy_goes_when_it_comes_next_to_the_enemy():
    war = nato("35-1 4008 0", "55-1 4011 5", "55-2 4011 0")
    war.send(NATO, "hasty 4011 with 35-1; move 35-1 to 4110 via 4010")
    assert [(e.unit, e.hex) for e in war.events(DummyRemoved)] == [("35-1", 4010), ("55-2", 4011)]
    assert not war.events(Fired)
    assert seen(war, NATO, "55-1").last_seen == Sighting(5, 1)


@pytest.mark.rule("6.42")
def test_a_dummy_neither_gives_nor_takes_steps():
    war = nato("35-3 4010 4", "35-4 4010 0")
    assert war.refused(NATO, "transfer 35-3 into 35-4 steps 1").rule == "6.42"
    assert war.refused(NATO, "remove dummy 35-3").rule == "6.42"


@pytest.mark.rule("6.42")
def test_a_dummy_gun_does_not_fire():
    war = nato("35-1 4010 2", "35-a1 4005 0", "35-hq 4005 1", "55-1 4011 1")
    assert war.refused(NATO, "hasty 4011 with 35-1; support 35-a1").rule == "6.42"


@pytest.mark.rule("6.42", "6.43")
def test_a_removed_dummy_rests_until_bookkeeping():
    war = nato("35-3 4010 4", "35-4 4011 0", "35-5 4012 0", "55-1 3001 9")
    war.send(NATO, "remove dummy 35-4")
    assert war.events(DummyRemoved, "pact") == [DummyRemoved(NATO, "35-4", 4011)]
    assert war.refused(NATO, "split 35-3 into 35-4 dummy").rule == "6.43"
    idle_out_turn(war)
    assert war.accepts(NATO, "split 35-3 into 35-4 dummy")


@pytest.mark.rule("6.43")
def test_a_dummy_removed_during_bookkeeping_is_back_for_the_next_turn():
    state = position("35-3 4010 4", "35-4 4011 0", "35-5 4012 0", "55-1 3001 9")
    state.tracks.lost_hqs["35-hq"] = 1
    war = War(state)
    war.send(NATO, "standing restore ask")
    idle_out_turn(war)
    war.send(NATO, "remove dummy 35-4; restore none")
    assert (war.game.turn, war.game.briefing(NATO).dummies) == (2, 1)
