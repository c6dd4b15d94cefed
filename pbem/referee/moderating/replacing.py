"""Giving a seat to another player."""

from datetime import timedelta

from engine.forces import Side
from pbem.failure import Failure
from pbem.mail.addresses import is_own
from pbem.referee.moderating.interventions import overtake
from pbem.referee.moderating.moderation import SIDES, Moderation
from pbem.referee.moderating.seen import has_seen_opponent, note_seen
from pbem.referee.moderating.tournament_guards import check_lone_seat
from pbem.referee.people import approach, may_approach, name_of, person_for
from pbem.referee.post import Post
from pbem.referee.report_ids import derived_token
from pbem.referee.seats import further_addresses, seats_of
from pbem.referee.timekeeping import fresh_clock
from pbem.reports.letters import Notice
from pbem.store.tables.games import GameRow, Seat
from pbem.store.tables.moderating import SeatOffer

OPEN_FOR = timedelta(days=7)


def replace_player(bench: Moderation, side: Side, address: str | None) -> Notice:
    """The computer, None, takes over at once. A person is asked first."""
    post, seat = bench.post, _check_seat(bench, side)
    check_lone_seat(post.db, bench.row)
    if address == seat.address:
        raise Failure(f"that is who plays {SIDES[side]} already")
    if address is None:
        return hand_over(bench, seat, None)
    if is_own(address, post.config.address):
        raise Failure(f"the address {address} is the referee's own address; a player needs another")
    _check_newcomer(post, address, seat)
    if not may_approach(post.db, address):
        raise Failure(
            f"the address {address} has ignored an invitation; ask him to write to the referee"
        )
    person = person_for(post.db, address)
    facts = {"side": side, "scenario": bench.row.scenario_id, "days": OPEN_FOR.days}
    offer = Notice("moderating/seat_offered", facts=facts | {"game": bench.row.name})
    approach(post, person, offer)
    person.admitted = True
    post.db.merge(
        SeatOffer(
            seat_id=seat.id,
            address=address,
            at=post.time,
            moderator=bench.moderator,
            reason=bench.reason,
        )
    )
    return bench.announce("offer seat", f"{SIDES[side]}'s seat to {person.shown}")


def keep_player(bench: Moderation, side: Side) -> Notice:
    offer = bench.post.db.get(SeatOffer, _check_seat(bench, side).id)
    if offer is None:
        raise Failure(f"{SIDES[side]}'s seat is on offer to nobody")
    bench.post.db.delete(offer)
    return bench.announce("withdraw offer", f"{SIDES[side]}'s seat")


def offer_to(post: Post, row: GameRow, address: str) -> SeatOffer | None:
    offers = (post.db.get(SeatOffer, seat.id) for seat in seats_of(post.db, row.id))
    live = (offer for offer in offers if offer and post.time <= offer.at + OPEN_FOR)
    return max((o for o in live if o.address == address), key=lambda o: o.at, default=None)


def take_seat(post: Post, row: GameRow, offer: SeatOffer) -> None:
    """The newcomer confirms. He may have looked at the game since the offer."""
    bench, seat = (
        Moderation(post, row, offer.moderator, offer.reason),
        post.db.get_one(Seat, offer.seat_id),
    )
    bench.check_in_play()
    _check_newcomer(post, offer.address, seat)
    hand_over(bench, seat, offer.address)


def hand_over(bench: Moderation, seat: Seat, address: str | None) -> Notice:
    post, db, sitting = bench.post, bench.post.db, bench.sitting()
    old, new = name_of(db, seat.address), name_of(db, address)
    detail = f"{old} with {new}, for {SIDES[seat.side]}"
    if seat.address:
        note_seen(db, seat.address, seat)
        post.to_person(
            person_for(db, seat.address), bench.notice("replace", detail), game=bench.row.name
        )
    for each in filter(None, (*further_addresses(db, seat), db.get(SeatOffer, seat.id))):
        db.delete(each)
    seat.address, seat.token = address, derived_token(seat, "replacement")
    seat.heard_at, seat.bounced, seat.last_report, seat.mapped_turn = post.time, None, None, 0
    seat.imported_name, seat.level = seat.imported_name and "", None
    seat.pad_always = None
    overtake(sitting, seat)
    fresh_clock(post, seat)
    notice = bench.announce("replace", detail)
    post.to_seat(seat, Notice("archive", facts={"only": seat.side}), None)
    sitting.call(seat)
    sitting.close()
    return notice


def _check_seat(bench: Moderation, side: Side) -> Seat:
    if not bench.holds(side):
        bench.check_neutral()
    bench.check_in_play()
    return bench.seats[side]


def _check_newcomer(post: Post, address: str, seat: Seat) -> None:
    if has_seen_opponent(post, address, seat):
        raise Failure(
            f"the address {address} has seen the opponent's side; the seat needs someone else"
        )
