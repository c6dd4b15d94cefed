"""Whole games between computer players, with no mail: for finding faults and counting waits."""

import os
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import Literal

from engine.decisions import FireKind, Topic
from engine.events import AttackOpened, Fired
from engine.forces import Side
from engine.game import Game
from engine.loading.files import ScenarioFiles
from engine.loading.scenario import load_scenario
from engine.orders import Order
from engine.record import Record
from engine.scenario import Scenario
from pbem.bot.players import PLAYERS, WRITE_AHEAD
from pbem.language.reader import read_orders

Interrupts = Literal["default", "ask", "auto"]

_MOST_MAILS_A_TURN = 1000
_GAMES_WORTH_A_PROCESS = 4


class Refused(Exception):
    """The referee would not take a computer player's mail, or the game does not move on."""


@dataclass
class Played:
    """One game, as far as it got."""

    seed: int
    error: str | None = None
    winner: Side | None = None
    margin: int = 0
    """NATO's victory points less the Pact's."""
    game_turns: int = 0
    combats: int = 0
    """Attacks in which there was offensive or defensive fire."""
    handovers: Counter[Topic] = field(default_factory=Counter)
    """Each time that the game waited for a mail, by what it asked."""
    waits: Counter[Topic] = field(default_factory=Counter)
    """Each time that play passed to the other player, by what he was asked.

    A player goes on writing for as long as the referee's answers ask him or invite him, which
    costs mails and no wait. Nothing is taken off for two players who answer on the same day.
    """
    decisions: Counter[Topic] = field(default_factory=Counter)
    """Each answer that the rules took, whether typed or automatic."""


@dataclass(frozen=True)
class Series:
    """The games of one run of self-play, and the time that they took."""

    games: tuple[Played, ...]
    seconds: float

    @property
    def failed(self) -> list[Played]:
        return [game for game in self.games if game.error]

    @property
    def decisions(self) -> Counter[Topic]:
        return sum((game.decisions for game in self.games), Counter())

    @property
    def handovers(self) -> Counter[Topic]:
        return sum((game.handovers for game in self.games), Counter())

    @property
    def waits(self) -> Counter[Topic]:
        return sum((game.waits for game in self.games), Counter())

    def totals(self) -> dict[str, object]:
        """What `pbem selfplay --json` prints."""
        finished = [game for game in self.games if not game.error]
        wins = Counter(str(game.winner or "draw") for game in finished)
        return {
            "games": len(self.games),
            "finished": len(finished),
            "errors": len(self.failed),
            "wins": {result: wins[result] for result in (*map(str, Side), "draw")},
            "margin": sum(game.margin for game in finished),
            "game_turns": sum(game.game_turns for game in self.games),
            "handovers": self.handovers.total(),
            "waits": self.waits.total(),
            "decisions": self.decisions.total(),
            "combats": sum(game.combats for game in self.games),
            "seconds": round(self.seconds, 2),
        }


def play_games(
    files: ScenarioFiles,
    seeds: range,
    players: Mapping[Side, str],
    standing: Interrupts = "default",
    on_game: Callable[[Played], None] = lambda _: None,
    *,
    chemical: bool = False,
) -> Series:
    """One game for each seed, on every core if there are enough. `players` are keys of PLAYERS."""
    started, games = time.monotonic(), []
    for game in _each(partial(_try_game, files, players, standing, chemical=chemical), seeds):
        games.append(game)
        on_game(game)
    return Series(tuple(games), time.monotonic() - started)


def _each(play: Callable[[int], Played], seeds: range) -> Iterator[Played]:
    workers = min(os.cpu_count() or 1, len(seeds) // _GAMES_WORTH_A_PROCESS)
    if workers < 2:
        yield from map(play, seeds)
        return
    with ProcessPoolExecutor(workers) as pool:
        yield from pool.map(play, seeds)


def _try_game(
    files: ScenarioFiles,
    players: Mapping[Side, str],
    standing: Interrupts,
    seed: int,
    *,
    chemical: bool,
) -> Played:
    played, scenario = Played(seed), load_scenario(files)
    try:
        play_game(scenario, played, players, standing, chemical=chemical)
    except Exception as error:  # finding these is what self-play is for
        played.error = f"{type(error).__name__}: {error}"
    return played


def play_game(
    scenario: Scenario,
    played: Played,
    players: Mapping[Side, str],
    standing: Interrupts,
    *,
    chemical: bool = False,
    on_mail: Callable[[list[Order], Record], None] = lambda *_: None,
) -> None:
    """Play the game of `played.seed` to its end, counting as it goes."""
    game = Game.start(scenario, str(played.seed).encode(), chemical=chemical)
    chances = {side: Random(f"{side} {played.seed}") for side in Side}
    if standing != "default":
        for each in Side:
            _send(game, each, f"{standing} everything")
    records, writer = [], game.awaited

    def answer_report(side: Side) -> None:
        briefing = game.briefing(side)
        game.mark_reported(side)
        text = PLAYERS[players[side]](briefing, chances[side])
        if text or briefing.question:
            orders = _send(game, side, text)
            records.append(game.take_record())
            on_mail(orders, records[-1])
            played.decisions.update(answer.topic for answer in records[-1].answers)

    while decision := game.pending:
        played.game_turns = game.turn
        played.handovers[decision.topic] += 1
        if played.handovers.total() > _MOST_MAILS_A_TURN * game.turn:
            raise Refused(f"turn {game.turn} does not end")
        if decision.side is not writer:
            played.waits[decision.topic] += 1
        writer = decision.side
        answer_report(writer)
        if game.awaited is writer.enemy and players[writer] in WRITE_AHEAD:
            answer_report(writer)
    score = game.briefing(Side.NATO).score
    played.game_turns, played.combats, played.winner = game.turn, _combats(records), score.winner
    played.margin = score.totals[Side.NATO] - score.totals[Side.PACT]


def _send(game: Game, side: Side, text: str) -> list[Order]:
    scenario = game.state.scenario
    reading = read_orders(text, scenario.board, scenario.forces)
    if errors := reading.errors or game.submit(side, reading.lines).verdict.errors:
        number = errors[0].line
        line = text.splitlines()[number - 1] if number else "; ".join(text.splitlines())
        raise Refused(f"turn {game.turn}, {side}, `{line}`: {errors[0].reason}")
    return [line.order for line in reading.lines]


def _combats(records: Iterable[Record]) -> int:
    attack, fought = 0, set()
    for event in (happened.full for record in records for happened in record.events):
        attack += isinstance(event, AttackOpened)
        if isinstance(event, Fired) and event.fire in (FireKind.OFFENSIVE, FireKind.DEFENSIVE):
            fought.add(attack)
    return len(fought)
