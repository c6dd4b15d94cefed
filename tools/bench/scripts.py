"""Whole games of the easy computer player, recorded once, so that no benchmark times thinking."""

import hashlib
import json
from collections import Counter
from random import Random
from typing import NamedTuple

from engine.forces import Side
from engine.game import RULES_VERSION, Game
from engine.loading.scenario import load_scenario
from engine.public_state import Phase
from pbem.bot.players import PLAYERS
from pbem.catalog import Catalog
from pbem.language.loose.understanding import MailReader
from pbem.referee.games.starting import numbered_seed

SMALL, LARGE = "20.1", "31.6"
SEED = 1


class OffScript(Exception):
    """The referee did not play a recorded mail. The rules may have changed since."""


class Move(NamedTuple):
    side: str
    turn: int
    question: int
    text: str
    plays: bool = True
    """False if the referee only proposes it. The next move is then `confirm`."""


def script_of(run, scenario):
    files = Catalog().files(scenario)
    edition = hashlib.sha256(repr((files, RULES_VERSION, SEED)).encode()).hexdigest()[:12]
    path = run.cache / f"{scenario}-{edition}.json"
    if not path.exists():
        path.write_text(json.dumps(list(_play(load_scenario(files)))))
    return [Move(*move) for move in json.loads(path.read_text())]


def forget_scripts(run):
    for path in run.cache.glob("*.json"):
        path.unlink()


def _play(scenario):
    game, chance = Game.start(scenario, numbered_seed(SEED)), Random(SEED)
    questions = Counter(Side)
    while side := game.awaited:
        text = PLAYERS["easy"](game.briefing(side), chance)
        game.mark_reported(side)
        read = MailReader(text, game.view(side)).settle(game.tester(side))
        yield Move(side, game.turn, questions[side], text, plays=not read.proposed)
        if read.proposed:
            yield Move(side, game.turn, questions[side], "confirm")
        turn = _turn_in_play(game)
        assert game.submit(side, read.orders.lines).played, text
        invited = _turn_in_play(game) != turn and game.briefing(side.enemy).invitation
        questions.update([side] if game.awaited is side and not invited else Side)


def _turn_in_play(game):
    return None if game.state.tracks.phase is Phase.SETUP else game.turn
