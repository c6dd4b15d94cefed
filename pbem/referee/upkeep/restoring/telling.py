"""Telling people how a restore has left their games and tournaments."""

from collections.abc import Iterable

from pbem.referee.context import Context
from pbem.referee.games.holds import announce_hold, hold
from pbem.referee.games.open_game import OpenGame
from pbem.referee.people import person_for
from pbem.referee.seats import seats_of
from pbem.referee.upkeep.restoring.following import address_book, drop_letters_to
from pbem.reports.letters import Notice
from pbem.store.tables.games import GameRow, Hold


def tell_players(context: Context, row: GameRow) -> None:
    seats = seats_of(context.db, row.id)
    if row.hold is Hold.RESTORE:
        assert row.hold_reason is not None
        for seat in seats:
            drop_letters_to(context.db, seat)
        hold(context, row, Hold.RESTORE, row.hold_reason)
    if open_game := OpenGame.open(context, row):
        for seat in seats:
            if seat.address and seat.last_report:
                context.mail_seat(seat, Notice("game_restored"), None)
                open_game.resend(seat, None)
    else:
        announce_hold(context, row)


def tell_of_loss(context: Context, what: str, name: str, people: Iterable[str | None]) -> None:
    """Tell people, given by their codes in memos, that a game or a tournament is lost."""
    book = address_book(context.db)
    for code in dict.fromkeys(people):
        if code in book:
            notice = Notice("restoring/lost", facts={"what": what, "name": name})
            context.mail_person(person_for(context.db, book[code]), notice)
