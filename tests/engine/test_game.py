import json
from unittest.mock import patch

import pytest

from engine.events import Fired
from engine.game import CannotResume, Game
from engine.rules import fire
from engine.serialization import to_json
from tests.engine.harness import NATO, PACT, SEED, field, scenario_war


def in_mid_combat():
    war = field("35-1 4019 3", "35-3 4019 2", "55-1 3919 9", plan={"55": "assault"}, active="20g")
    war.send(NATO, "standing retreat ask")
    war.send(PACT, "assault 4019 with 55; end")
    assert war.asked == (NATO, "retreat")
    return war


def test_loading_in_mid_combat_rolls_nothing_and_changes_nothing():
    war = in_mid_combat()
    saved = war.game.save()
    with patch("engine.dice.roll", side_effect=AssertionError):
        game = Game.load(war.scenario, SEED, saved)
    assert game.save() == saved
    assert to_json(game.state) == to_json(war.state)
    assert game.take_record().events == []


def test_the_seed_is_not_saved():
    seed = b"0123456789abcdef"
    saved = Game.start(scenario_war("20.1").scenario, seed).save()
    assert seed.decode() not in saved
    assert seed.hex() not in saved


def test_a_game_that_a_rule_change_would_alter_is_not_resumed():
    war = in_mid_combat()
    saved = war.game.save()
    with patch.dict(fire.HIT_MODIFIER, {5: 3}), pytest.raises(CannotResume):
        Game.load(war.scenario, SEED, saved)


@pytest.mark.parametrize(
    "damage", [{"rolls": []}, {"format": 99}, {"snapshot": None}, {"answers": [{"kind": "done"}]}]
)
def test_a_damaged_or_newer_record_is_not_resumed(damage):
    war = in_mid_combat()
    with pytest.raises(CannotResume):
        Game.load(war.scenario, SEED, json.dumps(json.loads(war.game.save()) | damage))


def test_rolls_are_numbered_without_gaps_across_loads():
    war = in_mid_combat()
    war.game.submit(NATO, war.lines("retreat none"))
    war.game.submit(NATO, war.lines("pass"))
    numbers = [roll.number for roll in war.game.take_record().rolls]
    assert numbers
    assert numbers == list(range(len(war.events(Fired)), len(war.events(Fired)) + len(numbers)))


def test_a_briefing_holds_the_events_since_the_last_report():
    war = in_mid_combat()
    assert war.game.briefing(NATO).events == tuple(war.events(seen_by=NATO))
    war.game.mark_reported(NATO)
    assert war.game.briefing(NATO).events == ()
    assert war.game.briefing(PACT).events


def test_an_answer_to_an_overtaken_question_is_refused_but_standing_orders_are_not():
    war = in_mid_combat()
    late = war.game.submit(NATO, war.lines("retreat none"), overtaken=True)
    assert "play has moved on" in late.verdict.errors[0].reason
    lines = war.lines("standing guns never; next activation; pass")
    assert not war.game.submit(NATO, lines, overtaken=True).verdict.errors
    assert war.asked == (NATO, "retreat")


def test_a_check_and_a_dry_run_change_nothing():
    war = field("35-1 4019 3", "55-1 3819 9", plan={"55": "assault"}, active="20g")
    before = war.game.save()
    lines = war.lines("standing kill ask; assault 4019 with 55; move 55 to 3919; end")
    with patch("engine.dice.roll", side_effect=AssertionError):
        assert war.game.dry_run(PACT, lines).verdict == war.game.check(PACT, lines)
    assert war.game.save() == before


@pytest.mark.parametrize("id_", ["20.1", "20.2", "20.3", "20.4"])
@pytest.mark.slow
def test_the_offered_answers_play_a_scenario_to_its_end(id_):
    war = scenario_war(id_)
    while side := war.game.awaited:
        briefing = war.game.briefing(side)
        for order in briefing.question.quick:
            assert war.accepts(side, war.text([order]))
        assert war.send(side, war.text(briefing.question.offered)).played
    assert war.game.turn == len(war.scenario.turns)
    assert war.game.briefing(NATO).score == war.game.briefing(PACT).score
    assert war.refused(NATO, "pass").reason == "The game is over"


@pytest.mark.parametrize(
    "change",
    [
        lambda state: state.markers.pact_cities.add(5622),
        lambda state: state.markers.positions.add(4019),
        lambda state: state.tracks.spent.update({"35-hq": 9}),
        lambda state: state.tracks.losses.update({"35:marder": 9}),
        lambda state: state.plan.update({"55": None}),
    ],
)
def test_any_other_outcome_of_the_same_answers_is_noticed(change):
    war = in_mid_combat()
    change(war.state)
    with pytest.raises(CannotResume):
        Game.load(war.scenario, SEED, war.game.save())
