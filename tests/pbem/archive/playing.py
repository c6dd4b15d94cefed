"""Archives of computer games, made with no database.

`python -m tests.pbem.archive.playing SCENARIO FILE [--long]` writes one.
"""

import hashlib
import json
import sys
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from random import Random

from engine.dice import commitment
from engine.forces import Side
from engine.game import RULES_VERSION, Game
from engine.loading.scenario import load_scenario
from engine.record import Snapshot
from pbem import results
from pbem.archive import format as f
from pbem.archive.moments import typed
from pbem.archive.outcomes import Outcome, Packing
from pbem.archive.writer import archive_bytes
from pbem.bot.players import PLAYERS
from pbem.catalog import Catalog
from pbem.language.reader import read_orders


class Recorded:
    def __init__(self, scenario="20.1", seed=1, *, name="sample", chemical=False):
        self.name, self.chemical = name, chemical
        self.files = Catalog().files(scenario)
        self.scenario = load_scenario(self.files)
        self.seed = hashlib.sha256(str(seed).encode()).digest()
        self.game = Game.start(self.scenario, self.seed, chemical=chemical)
        self.steps, self.snapshots = [], []
        self._packing, self._chance = Packing(), Random(seed)
        self._played(f.Start)

    def add(self, kind, **fields):
        at = datetime(2026, 3, 1, tzinfo=UTC) + timedelta(hours=5 * len(self.steps))
        self.steps.append(kind(at=at, **fields))

    def _played(self, kind, **fields):
        outcome = Outcome.of(self.game.take_record(), self.game)
        self.snapshots += outcome.snapshots
        self.add(kind, rules_version=RULES_VERSION, **self._packing.fields(outcome), **fields)

    def send(self, side, text, **fields):
        reading = read_orders(text, self.scenario.board, self.scenario.forces)
        assert not (reading.errors or self.game.submit(side, reading.lines).verdict.errors), text
        self._played(f.Orders, side=side, text=text.strip(), **fields)

    def play(self, mails=100_000, player="easy"):
        while mails and (side := self.game.awaited):
            text = PLAYERS[player](self.game.briefing(side), self._chance)
            self.game.mark_reported(side)
            self.send(side, text, by_computer=True)
            mails -= 1
        return self

    def roll_back(self, number):
        self.game.rewind(typed(Snapshot, self.snapshots[number - 1], self.scenario).state)
        self._played(f.Rollback, snapshot=number)

    def correct(self, *corrections):
        self.game.correct(corrections)
        self._played(f.Corrected, corrections=corrections)

    def skip_dice(self, to):
        self.game.skip_dice(to)
        self.add(f.DiceJump, to=to)

    def archive(self):
        score = self.game.briefing(Side.NATO).score
        result = None
        if self.game.awaited is None:
            result = f.Result.of(results.played(score, self.scenario.victory), score.totals)
        header = f.Header(
            name=self.name,
            scenario=self.scenario.id,
            title=self.scenario.title,
            files=f.FileNames(**{role: file.name for role, file in vars(self.files).items()}),
            chemical=self.chemical,
            nato=f.Player(name="Blue"),
            pact=f.Player(computer=True),
            seed_hash=commitment(self.seed),
            seed=self.seed.hex(),
            guessable=True,
            result=result,
        )
        return f.GameArchive(header, self.files, tuple(self.steps), json.loads(self.game.save()))


@cache
def played(scenario="20.1", seed=1, *, name="sample", chemical=False, mails=100_000):
    """A game with some chat and a moderator's act in it; to its end, unless `mails` is given."""
    game = Recorded(scenario, seed, name=name, chemical=chemical).play(2)
    game.add(f.Chat, role="nato", name="Blue", text="Good luck, and <b>mind</b> the bridges & all")
    game.add(f.Act, role="moderator", name="Umpire", act="pause", text="A week away")
    return game.play(mails - 2).archive()


def write(path, *games, tournament=None):
    path.write_bytes(archive_bytes(f.Archive(games, tournament)))
    return path


if __name__ == "__main__":
    scenario, path, long = sys.argv[1], Path(sys.argv[2]), "--long" in sys.argv
    recorded = Recorded(scenario, name=path.stem, chemical=long)
    for side in Side if long else ():
        recorded.send(side, "ask everything")
    write(path, recorded.play().archive())
