"""Giving a seat to another player."""

from datetime import timedelta

from sqlmodel import Session

from engine.forces import Side
from engine.phrases import SIDE
from pbem.failure import Failure
from pbem.mail.addresses import is_own
from pbem.referee.context import Context
from pbem.referee.games.timekeeping import fresh_clock
from pbem.referee.games.tournament_records import tournament_of
from pbem.referee.moderating.interventions import overtake
from pbem.referee.moderating.moderation import Moderation
from pbem.referee.moderating.who_has_seen import has_seen_opponent, note_seen
from pbem.referee.people import approach, may_approach, name_of, person_for
from pbem.referee.seat_secrets import derived_token
from pbem.referee.seats import further_addresses, seats_of
from pbem.reports.letters import Notice
from pbem.store.tables import GameRow, Seat, SeatOffer

OPEN_FOR = timedelta(days=7)


def replace_player(moderation: Moderation, side: Side, address: str | None) -> Notice:
    """Offer a seat to a person, or give it at once to the computer (None)."""
    context, seat = moderation.context, _check_seat(moderation, side)
    _check_lone_seat(context.db, moderation.row)
    if address == seat.address:
        raise Failure(f"that is who plays {SIDE[side]} already")
    if address is None:
        return hand_over(moderation, seat, None)
    if is_own(address, context.config.address):
        raise Failure(
            f"the address {address} is the referee's own address", "a player needs another"
        )
    _check_newcomer(context, address, seat)
    if not may_approach(context.db, address):
        raise Failure(
            f"the address {address} has ignored an invitation", "ask him to write to the referee"
        )
    person = person_for(context.db, address)
    facts = {"side": side, "scenario": moderation.row.scenario_id, "days": OPEN_FOR.days}
    offer = Notice("moderating/seat_offered", facts=facts | {"game": moderation.row.name})
    approach(context, person, offer)
    person.admitted = True
    context.db.merge(
        SeatOffer(
            seat_id=seat.id,
            address=address,
            at=context.time,
            moderator=moderation.moderator,
            reason=moderation.reason,
        )
    )
    return moderation.announce("offer seat", f"{SIDE[side]}'s seat to {person.shown}")


def keep_player(moderation: Moderation, side: Side) -> Notice:
    """Withdraw the offer of a seat."""
    offer = moderation.context.db.get(SeatOffer, _check_seat(moderation, side).id)
    if offer is None:
        raise Failure(f"{SIDE[side]}'s seat is on offer to nobody")
    moderation.context.db.delete(offer)
    return moderation.announce("withdraw offer", f"{SIDE[side]}'s seat")


def offer_to(context: Context, row: GameRow, address: str) -> SeatOffer | None:
    offers = (context.db.get(SeatOffer, seat.id) for seat in seats_of(context.db, row.id))
    live = (offer for offer in offers if offer and context.time <= offer.at + OPEN_FOR)
    return max((o for o in live if o.address == address), key=lambda o: o.at, default=None)


def take_seat(context: Context, row: GameRow, offer: SeatOffer) -> None:
    """Seat a newcomer who accepts an offer, unless he has since seen the other side."""
    moderation = Moderation(context, row, offer.moderator, offer.reason)
    seat = context.db.get_one(Seat, offer.seat_id)
    moderation.check_in_play()
    _check_newcomer(context, offer.address, seat)
    hand_over(moderation, seat, offer.address)


def hand_over(moderation: Moderation, seat: Seat, address: str | None) -> Notice:
    """Give a seat to its new player, with a new token, a fresh clock and its history."""
    context, db, open_game = moderation.context, moderation.context.db, moderation.open_game()
    old, new = name_of(db, seat.address), name_of(db, address)
    detail = f"{old} with {new}, for {SIDE[seat.side]}"
    if seat.address:
        note_seen(db, seat.address, seat)
        leaver = person_for(db, seat.address)
        context.mail_person(leaver, moderation.notice("replace", detail), game=moderation.row.name)
    for each in filter(None, (*further_addresses(db, seat), db.get(SeatOffer, seat.id))):
        db.delete(each)
    seat.address, seat.token = address, derived_token(seat, "replacement")
    seat.heard_at, seat.bounced, seat.last_report, seat.mapped_turn = context.time, None, None, 0
    seat.imported_name, seat.level = seat.imported_name and "", None
    seat.pad_always = seat.full_reports = seat.orders_used = None
    overtake(open_game, seat)
    fresh_clock(context, seat)
    notice = moderation.announce("replace", detail)
    context.mail_seat(seat, Notice("archive", facts={"only": seat.side}), None)
    open_game.send_report(seat)
    open_game.close()
    return notice


def _check_seat(moderation: Moderation, side: Side) -> Seat:
    if not moderation.holds(side):
        moderation.check_neutral()
    moderation.check_in_play()
    return moderation.seats[side]


def _check_newcomer(context: Context, address: str, seat: Seat) -> None:
    if has_seen_opponent(context, address, seat):
        raise Failure(
            f"the address {address} has seen the opponent's side", "the seat needs someone else"
        )


def _check_lone_seat(db: Session, game: GameRow) -> None:
    """Refuse to change the player of just one game in a tournament."""
    if row := tournament_of(db, game.id):
        raise Failure(
            f"{game.name} is a tournament game, so the player's whole place changes hands",
            f"use `tournament replace {row.name} PLAYER with ADDRESS`",
        )
