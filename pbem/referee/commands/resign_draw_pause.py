"""The commands to resign, and to agree on a draw or a pause."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from sqlmodel import col, delete

from engine.forces import Side
from pbem.clocks.spans import Span
from pbem.clocks.times import read_period
from pbem.failure import Failure
from pbem.referee.commands.announcing import (
    announce,
    check_not_pestering,
    live_game,
    pass_on_reason,
)
from pbem.referee.commands.callers import SeatCall
from pbem.referee.commands.confirmation_codes import CODE_LENGTH, has_code
from pbem.referee.commands.table import Action, Command, check_no_doubt, trimmed
from pbem.referee.games.offers import open_offers
from pbem.referee.games.open_game import end_game
from pbem.referee.games.timekeeping import pause_until
from pbem.referee.people import zone_of
from pbem.referee.seat_secrets import derived_token
from pbem.reports.letters import Notice
from pbem.results import Ending, awarded
from pbem.store.tables import Offer, OfferRow


def _resign(call: SeatCall, rest: str) -> Action:
    """Resign if the line ends with the code, and otherwise send the code."""
    live_game(call)
    seat = call.seat
    code = derived_token(seat, f"resign {seat.question}")[:CODE_LENGTH]
    if not has_code(trimmed(rest).rpartition(" ")[2], code):
        return partial(call.answer, Notice("resign", facts={"code": code}))
    check_no_doubt(trimmed(rest))
    return partial(_end, call, seat.side.enemy, Ending.RESIGNED)


def _end(call: SeatCall, winner: Side | None, ending: Ending) -> None:
    open_game = live_game(call)
    pass_on_reason(call)
    result = awarded(winner, ending, open_game.scenario.victory.scale)
    end_game(call.context, open_game.row, result, "", open_game)


def _offer_draw(call: SeatCall, _: str) -> Action:
    if _against_computer(call):
        raise Failure("the computer plays every game to its end", "you may `resign`")
    return _offer(call, Offer.DRAW, None)


def _offer_pause(call: SeatCall, rest: str) -> Action:
    context, against_computer = call.context, _against_computer(call)
    pause = read_period(trimmed(rest), zone_of(context.db, call.seat.address), context.time)
    if pause.start > context.time:
        raise Failure("a pause begins when it is accepted", "give only its length or its end")
    if against_computer:
        return partial(_pause, call, pause.end)
    return _offer(call, Offer.PAUSE, pause)


def _offer(call: SeatCall, kind: Offer, pause: Span | None) -> Action:
    db, seat, open_game = call.context.db, call.seat, live_game(call)
    if _open_offer(call, kind, mine=True):
        raise Failure(f"you have already offered a {kind}", "wait for your opponent's answer")
    if _open_offer(call, kind, mine=False):
        raise Failure(
            f"your opponent has offered a {kind}", f"answer `accept {kind}` or `decline {kind}`"
        )
    check_not_pestering(call)

    def offer() -> None:
        if open_game.game.awaited is None:  # The orders in this very mail ended it.
            return
        _withdraw(call, seat.id, kind)
        db.add(OfferRow(seat_id=seat.id, kind=kind, until=pause.end if pause else None))
        db.flush()
        announce(call, f"offer {kind}", span=pause)

    return offer


def _answer(
    kind: Offer, then: Callable[[SeatCall, OfferRow], None], call: SeatCall, _: str
) -> Action:
    live_game(call)
    if (offer := _open_offer(call, kind, mine=False)) is None:
        raise Failure(
            f"no offer of a {kind} is open to you",
            f"it may have lapsed. `help {kind}` says how to make your own",
        )

    def answer() -> None:
        _withdraw(call, offer.seat_id, kind)
        then(call, offer)

    return answer


def _accept_draw(call: SeatCall, _: OfferRow) -> None:
    _end(call, None, Ending.AGREED)


def _accept_pause(call: SeatCall, offer: OfferRow) -> None:
    assert offer.until is not None
    _pause(call, offer.until)


def _pause(call: SeatCall, end: datetime) -> None:
    pause_until(call.context, call.seat.game_id, end)
    announce(call, "agree pause", span=Span(start=call.context.time, end=end))


def _decline(call: SeatCall, offer: OfferRow) -> None:
    announce(call, f"decline {offer.kind}")


def _open_offer(call: SeatCall, kind: Offer, *, mine: bool) -> OfferRow | None:
    offers = open_offers(call.context.db, call.seat, call.context.time)
    return next((o for o in offers if o.kind is kind and (o.seat_id == call.seat.id) == mine), None)


def _is_offered(kind: Offer, call: SeatCall, _: str) -> bool:
    return _open_offer(call, kind, mine=False) is not None


def _withdraw(call: SeatCall, seat_id: int, kind: Offer) -> None:
    made = (col(OfferRow.seat_id) == seat_id) & (col(OfferRow.kind) == kind)
    call.context.db.exec(delete(OfferRow).where(made))


def _against_computer(call: SeatCall) -> bool:
    return live_game(call).seats[call.seat.side.enemy].address is None


COMMANDS: tuple[Command[SeatCall], ...] = (
    Command(
        "resign",
        "[CODE]",
        "resign",
        "Gives up the game. The referee first sends you a code, and only `resign` with that code "
        "counts. Until then your opponent hears nothing.",
        _resign,
        fits=lambda _, rest: len(trimmed(rest)) in (0, CODE_LENGTH),
        alone=True,
    ),
    Command(
        "offer draw",
        "",
        "draw",
        "Offers a draw. The offer stands until your opponent declines it or plays on.",
        _offer_draw,
        fits=lambda call, rest: not _is_offered(Offer.DRAW, call, rest),
        single=True,
    ),
    Command(
        "accept draw",
        "",
        "draw",
        "Ends the game in the draw that your opponent has offered.",
        partial(_answer, Offer.DRAW, _accept_draw),
        fits=partial(_is_offered, Offer.DRAW),
        final=True,
        alone=True,
        single=True,
    ),
    Command(
        "decline draw",
        "",
        "draw",
        "Turns the offer down.",
        partial(_answer, Offer.DRAW, _decline),
        fits=partial(_is_offered, Offer.DRAW),
        single=True,
    ),
    Command(
        "offer pause",
        "10 days | until 14 March",
        "pause",
        "Offers to stop both clocks, and the reminders, until then. It costs no leave, and you "
        "may both go on playing.",
        _offer_pause,
        single=True,
    ),
    Command(
        "accept pause",
        "",
        "pause",
        "Stops both clocks until the time that your opponent has offered.",
        partial(_answer, Offer.PAUSE, _accept_pause),
        fits=partial(_is_offered, Offer.PAUSE),
        single=True,
    ),
    Command(
        "decline pause",
        "",
        "pause",
        "Turns the offer down.",
        partial(_answer, Offer.PAUSE, _decline),
        fits=partial(_is_offered, Offer.PAUSE),
        single=True,
    ),
)
