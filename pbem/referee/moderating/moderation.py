"""A moderator at one game: what he may do in it, and how each act is made known."""

from dataclasses import dataclass
from typing import Any, Literal

from engine.forces import Side
from engine.game import CannotResume
from pbem.failure import Failure
from pbem.referee.context import Context
from pbem.referee.games.game_log import log_entry
from pbem.referee.games.open_game import OpenGame, resume
from pbem.referee.moderating.moderators import plays_in
from pbem.referee.moderating.who_has_seen import holds
from pbem.referee.people import host_addresses, name_of
from pbem.referee.seats import seats_of
from pbem.reports.letters import Notice
from pbem.store.tables import GameRow, Seat


@dataclass(frozen=True)
class Moderation:
    """One moderator at one game, with his reason. A refused act changes nothing."""

    context: Context
    row: GameRow
    moderator: str | None
    """The moderator's address, or None for the host at the command line."""
    reason: str

    @property
    def addresses(self) -> list[str]:
        return [self.moderator] if self.moderator else host_addresses(self.context.config)

    @property
    def seats(self) -> dict[Side, Seat]:
        return {seat.side: seat for seat in seats_of(self.context.db, self.row.id)}

    def holds(self, side: Side) -> bool:
        """Whether the moderator himself plays that side."""
        return any(holds(self.context, address, self.seats[side]) for address in self.addresses)

    def check_neutral(self) -> None:
        if any(plays_in(self.context, address, self.row) for address in self.addresses):
            raise Failure(
                f"you play in {self.row.name} or in its mirror, so you may only extend your "
                "opponent's clock or hand over your own seat",
                "ask another moderator",
            )

    def check_in_play(self) -> None:
        if self.row.awaited is None:
            raise Failure(
                f"the game {self.row.name} is over", "only its result can still be changed"
            )

    def open_game(self) -> OpenGame:
        """Load the game, which the caller must close. Raises Failure if it is held."""
        if self.row.hold:
            raise Failure(
                f"the game {self.row.name} is held", "roll it back, or ask the host to resume it"
            )
        try:
            return OpenGame(self.context, self.row, *resume(self.context.db, self.row))
        except CannotResume as error:
            raise Failure(
                f"the game {self.row.name} cannot be played on: {error}", "roll it back"
            ) from error

    def notice(self, act: str, detail: str = "", **facts: Any) -> Notice:
        facts |= {"act": act, "detail": detail, "reason": self.reason}
        return Notice("moderating/act", facts=facts | {"role": self._role, "name": self._name})

    def log(self, act: str, detail: str = "") -> None:
        name, text = self._name, self.reason
        log_entry(self.context, self.row.id, self._role, act, name=name, detail=detail, text=text)

    def announce(self, act: str, detail: str = "") -> Notice:
        """Log an act and tell both players of it. Returns what they are told."""
        self.log(act, detail)
        notice = self.notice(act, detail)
        for seat in self.seats.values():
            self.context.mail_seat(seat, notice, None)
        return notice

    @property
    def _role(self) -> Literal["moderator", "host"]:
        return "moderator" if self.moderator else "host"

    @property
    def _name(self) -> str:
        return name_of(self.context.db, self.moderator) if self.moderator else ""
