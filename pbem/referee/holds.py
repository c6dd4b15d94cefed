"""Stopping a game that cannot go on."""

import logging

from pbem.referee.post import InReplyTo, Post
from pbem.referee.seats import seats_of
from pbem.referee.timekeeping import stop_clocks
from pbem.reports.letters import Notice
from pbem.store.tables.games import GameRow, Hold, Seat

log = logging.getLogger(__name__)


def hold(post: Post, row: GameRow, kind: Hold, reason: str) -> None:
    """The host is told the reason, so it must hold no secret."""
    stop_clocks(post, row.id)
    row.hold, row.hold_reason = kind, reason
    log.error("%s is held: `pbem game show %s` says why", row.name, row.name)
    facts = {"name": row.name, "hold": kind, "reason": reason}
    post.to_host(Notice("alerts/held", facts=facts, about=row.name))


def tell_of_hold(post: Post, seat: Seat, prompt: InReplyTo | None) -> None:
    post.to_seat(seat, Notice("game_held", facts={"hold": post.game_of(seat).hold}), prompt)


def announce_hold(post: Post, row: GameRow) -> None:
    for seat in seats_of(post.db, row.id):
        tell_of_hold(post, seat, None)
