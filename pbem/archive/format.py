"""What an archive holds: types only. Its JSON Schema is made from these.

The engine's own values stay plain JSON here, so that reading an archive needs no rules.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from engine.corrections import Correction
from engine.forces import Side
from engine.loading.files import ScenarioFiles
from pbem import results
from pbem.archive.limits import Packed
from pbem.value import UtcTime

FORMAT = 1

Json = dict[str, Any]
Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]{0,79}$")]
Hash = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
Count = Annotated[int, Field(ge=0, lt=2**62)]
Fingerprints = dict[Side, dict[int, str]]
"""Each side's fingerprint after each step that changed it, by the step's number."""
Role = Literal["nato", "pact", "moderator", "host", "referee", "watcher"]


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True, allow_inf_nan=False)


class Change(Model):
    """An operation of JSON Patch (RFC 6902). A key that is added goes last in its object."""

    op: Literal["add", "remove", "replace"]
    path: str
    value: Any = None


class Delta(Model):
    """A value in full, or as changes to the one before it in its series."""

    whole: Json | None = None
    changes: tuple[Change, ...] = ()


class Roll(Model):
    stream: Literal["public", "nato", "pact"]
    number: Count
    value: int


class Happening(Model):
    """An `Event` in full, and as each side saw it. A side that saw nothing has none."""

    full: Json | None = None
    nato: Json | None = None
    pact: Json | None = None


class Entry(Model):
    at: UtcTime


class Played(Entry):
    """A step that the engine took, with all that followed from it."""

    rules_version: Count
    answers: tuple[Json, ...] = ()
    """Each an `Answered`: what the orders, or standing orders, came to."""
    rolls: tuple[Roll, ...] = ()
    events: tuple[Happening, ...] = ()
    snapshots: tuple[Delta, ...] = ()
    """Each a `Snapshot`. They form one series through the game, and are numbered from 1."""
    position: Delta
    """The `Position` after the step. These form a second series."""


class Start(Played):
    kind: Literal["start"] = "start"


class Orders(Played):
    kind: Literal["orders"] = "orders"
    side: Side
    text: str | None = None
    """The order lines as written. One side's history has none of the other's."""
    by_computer: bool = False
    overtaken: bool = False
    """Whether the mail replied to an earlier question than the one then open."""


class Rollback(Played):
    kind: Literal["rollback"] = "rollback"
    snapshot: Count | None = None
    """The number of the snapshot to which play went back. Not in one side's history."""


class Corrected(Played):
    kind: Literal["correction"] = "correction"
    corrections: tuple[Correction, ...] = ()
    """What the moderator changed. Not in one side's history."""


class DiceJump(Entry):
    """A skip in the dice after a restore: every stream went on from `to` at least."""

    kind: Literal["dice_jump"] = "dice_jump"
    to: Count
    seed_hash: Hash | None = None
    """If given, the rolls from here on follow from a new seed, which has this hash."""
    seed: Annotated[str, Field(pattern=r"^([0-9a-f]{2}){1,64}$")] | None = None
    """That seed. One side's history lacks it."""


class Remark(Entry):
    role: Role
    name: str = ""
    text: str = ""
    seen_by: tuple[Side, ...] = tuple(Side)


class Chat(Remark):
    kind: Literal["chat"] = "chat"


class Act(Remark):
    """Something done outside the rules. `text` is the reason that was given."""

    kind: Literal["act"] = "act"
    act: str
    """A word for it, such as `pause` or `resign`."""
    detail: str = ""


Step = Annotated[
    Start | Orders | Rollback | Corrected | DiceJump | Chat | Act, Field(discriminator="kind")
]


class Player(Model):
    name: str = ""
    """The display name. Empty if the player gave none, or has had it removed."""
    computer: bool = False


class Result(Model):
    winner: Side | None = None
    """The winner, or none for a draw or a game that was given up."""
    how: str = "played"
    """`played` if the rules ended the game. Otherwise such as `resigned`, `agreed` or `forfeit`."""
    margin: int = 0
    """NATO's lead as a tournament counts it: with the handicap, and within the scenario's scale."""
    level: str | None = None
    """The scenario's name for the victory."""
    points: dict[Side, int]

    @classmethod
    def of(cls, result: results.Result, points: dict[Side, int]) -> Self:
        return cls(how=result.ending.value, points=points, **result.model_dump(exclude={"ending"}))


class FileNames(Model):
    """What the data files were called. The scenario's name selects its variant."""

    scenario: str
    map: str
    forces: str


class Header(Model):
    name: Name
    scenario: str
    title: str
    files: FileNames
    chemical: bool = False
    handicap: int = 0
    """Victory points that are added to NATO's margin."""
    terms: Json = {}
    """The time control, and whether `auto`, take-backs and observers were allowed."""
    nato: Player
    pact: Player
    seed_hash: Hash
    seed: Annotated[str, Field(pattern=r"^([0-9a-f]{2}){1,64}$")] | None = None
    """The seed of the dice, in hexadecimal. Not in one side's history."""
    guessable: bool = False
    """Whether the host chose the seed."""
    only: Side | None = None
    """If given, this is that side's history, and holds nothing that it may not know."""
    result: Result | None = None
    """How the game ended, or none while it goes on."""

    def player(self, side: Side) -> Player:
        return self.nato if side is Side.NATO else self.pact


class Pairing(Model):
    round: int
    nato: str
    pact: str | None = None
    """The Pact's player, or none for a bye."""
    game: str | None = None
    result: str | None = None
    """`nato`, `pact`, `draw` or `void`. None while the game goes on."""


class Standing(Model):
    rank: int
    name: str
    points: float
    wins: int
    draws: int
    losses: int
    tiebreaks: dict[str, float] = {}
    withdrawn: bool = False


class Tournament(Model):
    name: Name
    system: str
    scenarios: tuple[str, ...]
    finished: bool
    pairings: tuple[Pairing, ...]
    standings: tuple[Standing, ...]


class Manifest(Model):
    format: int
    package_version: str
    rules_version: int
    """The rules of the package that wrote the archive. Each step gives its own version."""
    games: tuple[Name, ...]
    tournament: Tournament | None = None


@dataclass(frozen=True)
class GameArchive:
    """One game of an archive."""

    header: Header
    files: ScenarioFiles
    steps: tuple[Step, ...]
    saved: Json | None
    """The engine's saved game, from which play goes on. Not in one side's history."""
    packed: Packed | None = field(default=None, compare=False)
    """Its size in the zip, which limits its work. None for our own games and trusted ones."""
    fingerprints: Fingerprints = field(default_factory=dict, compare=False)
    """The fingerprints that its file listed, if any. Empty for our own games."""


@dataclass(frozen=True)
class Archive:
    games: Sequence[GameArchive]
    tournament: Tournament | None = None
