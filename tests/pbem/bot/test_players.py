from random import Random

import pytest

from engine.decisions import Topic
from engine.events import BridgeAttacked, Exited, Fired
from engine.judgement.objectives import objective_of
from engine.orders import Next, Standing
from pbem.bot.players import PLAYERS
from tests.engine.harness import NATO, PACT, scenario_war


def mail(war, player, seed=0):
    return PLAYERS[player](war.game.briefing(war.game.awaited), Random(seed))


def play(war, player, until=lambda war: False):
    """Every mail must move the game on."""
    while war.asked and not until(war):
        assert war.send(war.game.awaited, mail(war, player)).played
    return war


@pytest.fixture(scope="module")
def finished():
    return play(scenario_war("20.1"), "bot")


@pytest.mark.parametrize("player", PLAYERS)
def test_the_same_chance_writes_the_same_mail(player):
    war = play(scenario_war("20.1"), "bot", lambda war: war.asked == (PACT, "activate"))
    assert mail(war, player, 5) == mail(war, player, 5)


@pytest.mark.slow
def supported_fires(war):
    return {(f.side, f.fire) for f in war.events(Fired) if any(shot.indirect for shot in f.shots)}


def test_the_bot_attacks_with_its_guns(finished):
    assert (PACT, "offensive") in supported_fires(finished)


@pytest.mark.slow
def test_the_bot_defends_with_its_guns():
    def has_defended(war):
        return (NATO, "defensive") in supported_fires(war)

    assert has_defended(play(scenario_war("20.2"), "bot", has_defended))


def test_the_bot_blows_bridges_in_the_enemys_way(finished):
    blown = {event.bridge for event in finished.events(BridgeAttacked)}
    assert {finished.scenario.board.bridges[bridge].river for bridge in blown} >= {"Main"}


def test_unopposed_the_bot_leaves_by_the_exit():
    war = scenario_war("20.1")
    war.send(NATO, "blow none; next setup; place 35 near 6905; end; standing pass; auto everything")
    assert sum(exit_.steps for exit_ in play(war, "bot").events(Exited)) >= 18


@pytest.mark.parametrize(
    ("id_", "attacker", "exits"),
    [("20.1", PACT, True), ("20.2", PACT, False), ("20.3", NATO, True), ("20.4", PACT, False)],
)
def test_objectives_are_read_from_the_victory_conditions(id_, attacker, exits):
    war = scenario_war(id_)
    objective = objective_of(war.state, attacker)
    wanted = war.scenario.exits[0].zone.hexes if exits else war.scenario.board.cities["Würzburg"]
    assert (objective.hexes, objective.exits) == (set(wanted), exits)
    assert objective_of(war.state, attacker.enemy) is None


def test_the_bot_seals_its_activation_behind_its_plan():
    war = play(scenario_war("20.1"), "bot", lambda war: war.game.turn == 2)
    assert war.asked == (PACT, "plan")
    assert "next activation\nactivate 20g\n" in mail(war, "bot")


def test_auto_answers_only_the_present_question():
    war = scenario_war("20.1")
    while war.game.turn < 3:
        side, text = war.game.awaited, mail(war, "auto")
        assert not any(isinstance(line.order, Next | Standing) for line in war.lines(text))
        assert war.send(side, text).played
        assert war.game.briefing(side).sealed == ()


@pytest.mark.soak
@pytest.mark.parametrize("id_", ["20.1", "20.2", "20.3", "20.4"])
def test_the_bot_can_take_over_at_any_question(id_):
    war, met, rng = scenario_war(id_), set(), Random(1)
    for side in (NATO, PACT):
        war.send(side, "ask everything")
    while side := war.game.awaited:
        briefing = war.game.briefing(side)
        met.add(briefing.question.decision.topic)
        for player in ("bot", "auto"):
            assert war.accepts(side, PLAYERS[player](briefing, Random(0)))
        war.send(side, PLAYERS["random"](briefing, rng))
    assert met >= {Topic.MISSION, Topic.DEFEND}
