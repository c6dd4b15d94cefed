"""Telling people how a restore has left their games and tournaments."""

from collections.abc import Iterable

from pbem.referee.holds import announce_hold, hold
from pbem.referee.open_game import OpenGame
from pbem.referee.people import person_for
from pbem.referee.post import Post
from pbem.referee.restoring.following import address_book, drop_letters_to
from pbem.referee.seats import seats_of
from pbem.reports.letters import Notice
from pbem.store.tables.games import GameRow, Hold


def tell_players(post: Post, row: GameRow) -> None:
    seats = seats_of(post.db, row.id)
    if row.hold is Hold.RESTORE:
        assert row.hold_reason is not None
        for seat in seats:
            drop_letters_to(post.db, seat)
        hold(post, row, Hold.RESTORE, row.hold_reason)
    if sitting := OpenGame.open(post, row):
        for seat in seats:
            if seat.address and seat.last_report:
                post.to_seat(seat, Notice("game_restored"), None)
                sitting.resend(seat, None)
    else:
        announce_hold(post, row)


def tell_of_loss(post: Post, what: str, name: str, people: Iterable[str | None]) -> None:
    """`people` are codes. One that the database does not know cannot be told."""
    book = address_book(post.db)
    for code in dict.fromkeys(people):
        if code in book:
            notice = Notice("restoring/lost", facts={"what": what, "name": name})
            post.to_person(person_for(post.db, book[code]), notice)
