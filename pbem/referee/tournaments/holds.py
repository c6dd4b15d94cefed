"""Holding a tournament after a restore. It then keeps no dates, and starts no round or game."""

from pbem.failure import Failure
from pbem.referee.context import Context
from pbem.referee.games.tournament_records import load, stored
from pbem.reports.letters import Notice
from pbem.store.tables import PersonRow, TournamentRow, now
from pbem.tournaments.rounds import move_end


def hold_tournament(row: TournamentRow, reason: str) -> None:
    if row.held_at is None:
        row.held_at, row.hold_reason = now(), reason


def announce_tournament_hold(context: Context, row: TournamentRow) -> None:
    facts = {"name": row.name, "reason": row.hold_reason}
    context.alert_host(Notice("alerts/tournament_held", facts=facts, about=row.name))
    _tell(context, row, "restoring/tournament_held")


def resume_tournament(context: Context, row: TournamentRow) -> None:
    """Let a held tournament go on, its round lengthened by the hold. Raises Failure."""
    if row.held_at is None:
        raise Failure(f"{row.name} is not held, so there is nothing to resume")
    tournament = load(context.db, row)
    for person in (context.db.get_one(PersonRow, each) for each in tournament.players):
        if "@" not in person.address and not row.finished:
            raise Failure(
                f"{person.shown} has been forgotten: first run "
                f"`pbem tournament remove {row.name} player{person.id}`"
            )
    event = tournament.event
    if event.rounds and not event.rounds[-1].over:
        event = move_end(event, event.rounds[-1].ends + abs(context.time - row.held_at))
    row.data = stored(tournament.but(event=event))
    row.held_at, row.hold_reason, row.due_at = None, None, context.time
    _tell(context, row, "restoring/tournament_resumed")


def _tell(context: Context, row: TournamentRow, notice_name: str) -> None:
    tournament, notice = load(context.db, row), Notice(notice_name, facts={"name": row.name})
    for person in dict.fromkeys((*tournament.players, *tournament.moderators)):
        context.mail_person(context.db.get_one(PersonRow, person), notice)
