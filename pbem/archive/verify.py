"""Checks an archived game: its seed, every roll, every step, and the players' fingerprints."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from engine import dice
from engine.forces import Side
from engine.game import RULES_VERSION
from engine.phrases import SIDE
from engine.replay import SAME_RULES_SINCE
from pbem.archive.fingerprints import after_each_step, fingerprint, links
from pbem.archive.format import DiceJump, GameArchive, Orders, Played, Step
from pbem.archive.moments import scenario_of
from pbem.archive.outcomes import unpacked
from pbem.archive.replay import Replay
from pbem.results import Ending


@dataclass(frozen=True)
class Difference:
    step: int | None
    """The step's number, or None if the difference is about the game as a whole."""
    turn: int | None
    """The game turn in which that step began."""
    what: str

    def __str__(self) -> str:
        return f"step {self.step} (turn {self.turn}), {self.what}" if self.step else self.what


@dataclass
class Findings:
    """What verifying one game found."""

    game: str
    seed_hash: str
    steps: int
    rolls_checked: int = 0
    steps_replayed: int = 0
    difference: Difference | None = None
    """The first difference, or None if the archive is sound."""
    other_rules: list[int] = field(default_factory=list)
    """The versions of the rules that the game used and that this program cannot play."""
    parted: Difference | None = None
    """Where today's rules lead somewhere else than those did."""
    declared: str | None = None
    """How the game was ended, if not by the rules. Its winner is then taken on trust."""
    only: Side | None = None
    """The side, if this is one side's history, which has no seed to check it by."""
    later_hashes: list[str] = field(default_factory=list)
    """The hashes of the new seeds that the game was given after restores."""


@dataclass(frozen=True)
class Match:
    """Where a report's fingerprint lies in an archive."""

    game: str
    side: Side
    step: int


def verify(game: GameArchive) -> Findings:
    """Check a game. Raises BadArchive if its data files do not load."""
    header = game.header
    findings = Findings(header.name, header.seed_hash, len(game.steps), only=header.only)
    versions = {step.rules_version for step in game.steps if isinstance(step, Played)}
    findings.other_rules = sorted(v for v in versions if not SAME_RULES_SINCE <= v <= RULES_VERSION)
    jumps = (step for step in game.steps if isinstance(step, DiceJump))
    findings.later_hashes = [jump.seed_hash for jump in jumps if jump.seed_hash]
    if header.result and header.result.how != Ending.PLAYED:
        findings.declared = header.result.how
    if header.only is None:
        seed = bytes.fromhex(header.seed or "")
        if dice.commitment(seed) == header.seed_hash:
            findings.difference = _check_steps(game, seed, findings)
        else:
            what = f"the seed's hash is {dice.commitment(seed)}, not {header.seed_hash}"
            findings.difference = Difference(None, None, what)
    if game.fingerprints and not findings.difference:
        findings.difference = _edited(game)
    return findings


def _edited(game: GameArchive) -> Difference | None:
    """Find the first step whose order text and events do not give the listed fingerprints."""
    made, turn = after_each_step(game), 1
    for number, (step, outcome) in enumerate(unpacked(game.steps), 1):
        for side, own in made.items():
            if own.get(number) != game.fingerprints.get(side, {}).get(number):
                what = f"its order text and events do not give {SIDE[side]}'s fingerprint"
                return Difference(number, turn, f"{_called(step)}: {what}")
        turn = outcome.tracks["turn"] if outcome else turn
    return None


def _check_steps(game: GameArchive, seed: bytes, findings: Findings) -> Difference | None:
    rolls, replay, turn = _Dice(seed), Replay(game, scenario_of(game), seed), 1
    for number, (step, outcome) in enumerate(unpacked(game.steps), 1):
        if wrong := rolls.check(step):
            return Difference(number, turn, f"{_called(step)}: {wrong}")
        findings.rolls_checked = rolls.checked
        if findings.parted is None:
            if wrong := replay.take(step, outcome):
                difference = Difference(number, turn, f"{_called(step)}: {wrong}")
                if not findings.other_rules:
                    return difference
                findings.parted = difference
            else:
                findings.steps_replayed = number
        turn = outcome.tracks["turn"] if outcome else turn
    if findings.parted is None and (wrong := replay.finish()):
        if not findings.other_rules:
            return Difference(None, None, wrong)
        findings.parted = Difference(None, None, wrong)
    return None


def _called(step: Step) -> str:
    return f"{SIDE[step.side]}'s orders" if isinstance(step, Orders) else f"the {step.kind}"


class _Dice:
    """Checks the rolls against the seed, and that each stream skips none but at a `DiceJump`."""

    def __init__(self, seed: bytes) -> None:
        self._seed, self._floor = seed, 0
        self._next: Counter[str] = Counter()
        self.checked = 0

    def check(self, step: Step) -> str | None:
        if isinstance(step, DiceJump):
            self._floor = max(self._floor, step.to)
            if step.seed or step.seed_hash:
                self._seed = bytes.fromhex(step.seed or "")
                if (found := dice.commitment(self._seed)) != step.seed_hash:
                    return f"the new seed's hash is {found}, not {step.seed_hash}"
        for roll in step.rolls if isinstance(step, Played) else ():
            name, due = f"of the {roll.stream} stream", max(self._next[roll.stream], self._floor)
            if roll.number != due:
                return f"roll {due} {name} was due, and the archive has roll {roll.number}"
            if (value := dice.roll(self._seed, roll.stream, due)) != roll.value:
                return f"the seed gives {value} for roll {due} {name}, not {roll.value}"
            self._next[roll.stream] = due + 1
            self.checked += 1
        return None


def fingerprints_in(games: Iterable[GameArchive]) -> dict[str, Match]:
    """Every fingerprint that a report of these games can have carried."""
    return {
        fingerprint(link): Match(game.header.name, side, number)
        for game in games
        for side in ([game.header.only] if game.header.only else Side)
        for number, link in links(game, side)
    }
