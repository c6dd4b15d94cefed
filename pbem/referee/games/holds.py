"""Holding a game that cannot go on, until a fault is mended or the host resumes it."""

import logging

from pbem.referee.context import Context, InReplyTo
from pbem.referee.games.timekeeping import stop_clocks
from pbem.referee.seats import seats_of
from pbem.reports.letters import Notice
from pbem.store.tables import GameRow, Hold, Seat

log = logging.getLogger(__name__)


def hold(context: Context, row: GameRow, kind: Hold, reason: str) -> None:
    """Stop a game and its clocks, and alert the host. The reason must give no secret away."""
    stop_clocks(context, row.id)
    row.hold, row.hold_reason = kind, reason
    log.error("%s is held: `pbem game show %s` says why", row.name, row.name)
    facts = {"name": row.name, "hold": kind, "reason": reason}
    context.alert_host(Notice("alerts/held", facts=facts, about=row.name))


def tell_of_hold(context: Context, seat: Seat, in_reply_to: InReplyTo | None) -> None:
    notice = Notice("game_held", facts={"hold": context.game_of(seat).hold})
    context.mail_seat(seat, notice, in_reply_to)


def announce_hold(context: Context, row: GameRow) -> None:
    for seat in seats_of(context.db, row.id):
        tell_of_hold(context, seat, None)
