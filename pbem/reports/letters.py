"""What a mail from the referee says, before it is worded or drawn.

An outbox row holds one Letter, written by `engine.serialization.to_json`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import Field

from engine.briefing import Briefing, DryRun, Reach, Verdict
from engine.events import Event
from engine.forces import Side
from engine.hexes import Hex
from engine.view import Overview, Score, View
from pbem.language.reading import Written
from pbem.lessons.card import Card
from pbem.reports.game_status import GameStatus


@dataclass(frozen=True)
class Echo:
    """The sender's lines, with the errors and warnings that they drew."""

    written: tuple[Written, ...]
    verdict: Verdict
    unread: tuple[str, ...] = ()
    """What he typed in the quote or the signature."""


@dataclass(frozen=True)
class Report:
    """A side's report: its question, the news and the position."""

    briefing: Briefing
    first: bool
    """The side's first mail, which also explains the scenario and how to play."""
    whole_map: bool
    seed_hash: str
    seed: str | None
    """Only once the game is over."""
    guessable: bool
    """The host chose the seed."""
    echo: Echo | None
    """The mail that this report answers, if it was this side's."""
    against_computer: bool
    opponent: str = ""
    """His display name."""
    against_host: bool = False
    fingerprint: str = ""
    """Of the side's history so far, by which it can check the archive."""
    archived: bool = False
    """The game's archive goes with it."""
    pad: bool = False
    """An order pad goes with it."""
    affairs: GameStatus | None = None
    routine: bool = False
    """One in the run of play. It leaves what never changes to the first report and to `status`."""
    lesson: Card | None = None
    taught: tuple[str, ...] = ()
    """The titles of the side's lessons so far."""
    kind: Literal["report"] = "report"


@dataclass(frozen=True)
class Bulletin:
    """An observer's report."""

    view: Overview
    events: tuple[Event, ...]
    score: Score
    players: dict[Side, str]
    """Their display names."""
    restarted: bool
    """A moderator has changed the position, and the events begin from there."""
    result: str | None
    """The winner, or "draw". None while the game lasts."""
    kind: Literal["bulletin"] = "bulletin"


@dataclass(frozen=True)
class Refusal:
    """Nothing ran. It repeats the present question, and leaves out the briefing's events."""

    echo: Echo
    briefing: Briefing
    affairs: GameStatus | None = None
    lesson: Card | None = None
    kind: Literal["refusal"] = "refusal"


@dataclass(frozen=True)
class CheckResult:
    """The answer to `check`."""

    echo: Echo
    dry_run: DryRun
    kind: Literal["check"] = "check"


@dataclass(frozen=True)
class MapReply:
    """The answer to `map`: the whole play area, or the ground around one hex."""

    view: View
    hex: Hex | None
    kind: Literal["map"] = "map"


@dataclass(frozen=True)
class ReachReply:
    """The answer to `reach`."""

    reach: Reach
    kind: Literal["reach"] = "reach"


@dataclass(frozen=True)
class PadReply:
    """The answer to `pad`. The pad goes with it if the side is asked something and wants one."""

    briefing: Briefing
    always: bool | None = None
    """What the player has just said about having one with every report."""
    kind: Literal["pad"] = "pad"

    @property
    def pad(self) -> bool:
        return self.briefing.question is not None and self.always is not False


@dataclass(frozen=True)
class HelpReply:
    """The answer to `help`: on one order word, or the crib of them all."""

    word: str | None
    advanced: bool = False
    """The game is an Advanced one, so the crib has its orders too."""
    kind: Literal["help"] = "help"


@dataclass(frozen=True)
class TextFile:
    name: str
    mime_type: str
    text: str


@dataclass(frozen=True)
class Notice:
    """A short letter, worded by templates/notices/NAME.j2."""

    name: str
    echo: Echo | None = None
    facts: Mapping[str, Any] = field(default_factory=dict)
    """For the template, as they come back from JSON."""
    about: str = ""
    """Tells apart the notices of one name, where each is to be sent once."""
    files: tuple[TextFile, ...] = ()
    """To attach."""
    kind: Literal["notice"] = "notice"

    @property
    def topic(self) -> str:
        return f"{self.name} {self.about}".strip()


Body = Annotated[
    Report
    | Bulletin
    | Refusal
    | CheckResult
    | MapReply
    | ReachReply
    | PadReply
    | HelpReply
    | Notice,
    Field(discriminator="kind"),
]


@dataclass(frozen=True)
class Letter:
    game: str | None
    reply_to: str
    """The address for `mailto:` links."""
    subject_tag: str | None
    """Goes in the subject of the mail and of its links, if the provider has no plus addresses."""
    body: Body
