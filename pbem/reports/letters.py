"""What a mail from the referee says, before it is worded or drawn.

An outbox row holds one Letter, written by `engine.serialization.to_json`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

from pydantic import Field

from engine.briefing import Briefing, Cover, DryRun, Reach, Threats, Verdict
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
    """The lines that he typed in the quote or the signature, which were not read."""
    proposed: bool = False
    """Whether the mail, though it has no error, runs only once its sender confirms the reading."""
    corrected: tuple[str, ...] = ()
    """If it did not run: the whole mail, put right as far as it can be, for him to edit."""


@dataclass(frozen=True)
class Report:
    """A side's report: its question, the news and the position."""

    briefing: Briefing
    first: bool
    """Whether this is the side's first mail, which also explains the scenario and how to play."""
    whole_map: bool
    seed_hash: str
    seed: str | None
    """The seed of the dice, given only once the game is over."""
    guessable: bool
    """Whether the host chose the seed."""
    echo: Echo | None
    """The mail that this report answers, if it was this side's."""
    against_computer: bool
    opponent: str = ""
    """The opponent's display name."""
    against_host: bool = False
    fingerprint: str = ""
    """A hash of the side's history so far, by which it can check the archive."""
    archived: bool = False
    """Whether the game's archive is attached."""
    pad: bool = False
    """Whether an order pad is attached."""
    affairs: GameStatus | None = None
    routine: bool = False
    """Whether to leave out what never changes, which the first report and `status` give."""
    short: bool = False
    """Whether to leave the rosters, bridges and sums to `status` and `reports full`."""
    used: tuple[str, ...] = ()
    """The orders that the player has used, and so needs no crib for."""
    changed: tuple[str, ...] = ()
    """What is new since the last report: "score", "plan", "standing" or "lasting"."""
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
    """The players' display names."""
    restarted: bool
    """Whether a moderator has changed the position, so that the events begin from there."""
    result: str | None
    """The winner, or "draw". None while the game lasts."""
    kind: Literal["bulletin"] = "bulletin"


@dataclass(frozen=True)
class Refusal:
    """The answer to orders of which none ran. It repeats the question, but not the events."""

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
    """The answer to `map`: the whole play area, the ground around one hex, or an overlay."""

    view: View
    hex: Hex | None
    threats: Threats | None = None
    cover: Cover | None = None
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
    """The answer to `help`: the help on one order word, or a summary of them all."""

    word: str | None
    advanced: bool = False
    """Whether the summary includes the orders of the Advanced Game."""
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
    """The template's variables, as they come back from JSON."""
    about: str = ""
    """Tells apart the notices of one name, where each is to be sent once."""
    files: tuple[TextFile, ...] = ()
    """The files to attach."""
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
    """One outgoing mail: what it says, and how a reply finds its game."""

    game: str | None
    reply_to: str
    """The address for `mailto:` links."""
    subject_tag: str | None
    """A tag for the subject of the mail and its links, if the provider has no plus addresses."""
    body: Body
    more: tuple[Body, ...] = ()
    """The answers to further queries of the same mail."""

    @property
    def parts(self) -> tuple["Letter", ...]:
        """Each of its bodies as a letter of its own."""
        return tuple(replace(self, body=body, more=()) for body in (self.body, *self.more))


_INFORMING = frozenset(
    {"addresses", "archive", "clock", "command_help", "messages", "news", "rule"}
    | {"lobby/games", "lobby/help", "lobby/scenarios", "tournaments/list", "tournaments/ratings"}
)


def only_informs(body: Body) -> bool:
    """Whether an answer may share a mail with others, since it needs no reply of its own."""
    match body:
        case Notice():
            return body.name in _INFORMING
        case Report():
            return not (body.echo and body.echo.verdict.errors)
    return not isinstance(body, Refusal | Bulletin)
