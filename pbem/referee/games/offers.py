"""Offers of a draw or a pause that await an answer."""

from collections.abc import Sequence
from datetime import datetime

from sqlmodel import Session, col, select

from pbem.store.tables import Offer, OfferRow, Seat


def open_offers(db: Session, seat: Seat, time: datetime) -> list[OfferRow]:
    """Both sides' open offers, as far as this seat may know of them."""
    return [
        offer
        for offer in _offers(db, seat.game_id)
        if offer.until is None or offer.until > time
        if offer.seat_id == seat.id or not offer.lapsed
    ]


def lapse_draw(db: Session, mover: Seat, *, handed_over: bool) -> None:
    """Decline an offered draw for a player who moves on, lest he attack first and then accept."""
    for offer in _offers(db, mover.game_id):
        if offer.kind is Offer.DRAW and offer.seat_id != mover.id:
            offer.lapsed = True
            if handed_over:
                db.delete(offer)
            db.flush()


def drop_offers(db: Session, game_id: int) -> None:
    for offer in _offers(db, game_id):
        db.delete(offer)
    db.flush()


def _offers(db: Session, game_id: int) -> Sequence[OfferRow]:
    offers = select(OfferRow).join(Seat).where(Seat.game_id == game_id)
    with db.no_autoflush:
        return db.exec(offers.order_by(col(OfferRow.id))).all()
