"""Turns away mail with the wrong token or address. At most, the token's owner is warned."""

from sqlmodel import Session, col, or_, select

from pbem.mail.addresses import Tag, is_probe
from pbem.mail.reading.incoming import Incoming
from pbem.referee.context import DAY, Context, InReplyTo
from pbem.referee.people import is_member
from pbem.referee.seats import may_write
from pbem.reports.letters import Notice
from pbem.store.tables import AddressRow, GameRow, OutboxRow, PersonRow, Priority, Seat

UNKNOWN_TOKEN = "its token is no seat's"
_MOST_WARNINGS_A_DAY = 3
_MOST_LOST_TOKENS_A_DAY = 10


def turn_away(context: Context, seat: Seat | None, mail: Incoming) -> str:
    """Warn the seat whose token the mail bears or has lost. Returns why it is ignored."""
    if seat:
        forged = may_write(context.db, seat, mail.sender)
        facts = {"sender": mail.sender, "forged": forged}
        notice = Notice("wrong_address", facts=facts, about=f"{seat.id} {mail.sender}")
        _warn(context, seat, notice)
        return "it failed authentication" if forged else "its token is not its sender's"
    if is_probe(mail.subject):
        return "it is a test by `pbem doctor`"
    if owned := seat_of_sender(context.db, mail):
        _tell_of_lost_token(context, owned, mail)
    return UNKNOWN_TOKEN if mail.tags else "it has no token"


def warn_person(context: Context, owner: PersonRow, mail: Incoming) -> str:
    """Tell a person that his token was misused. Returns why the mail is ignored."""
    forged = mail.sender == owner.address
    notice = Notice("lobby/wrong_address", facts={"sender": mail.sender, "forged": forged})
    if is_member(context.db, owner) and not context.told_today(owner.address, notice):
        context.mail_person(owner, notice, priority=Priority.REMINDER)
    return "it failed authentication" if forged else "its token is not its sender's"


def own_address(context: Context, token: str) -> str:
    """What a mail must bear to count: a plus address, or else a tag for its subject."""
    tag = Tag(token)
    return (
        tag.in_address(context.config.address)
        if context.config.plus_addresses
        else tag.in_subject()
    )


def mail_answered(db: Session, mail: Incoming) -> OutboxRow | None:
    """The mail to its sender that a reply answers. A forger can name none."""
    answered = (OutboxRow.message_id == mail.parent, OutboxRow.recipient == mail.sender)
    return db.exec(select(OutboxRow).where(*answered)).first()


def _tell_of_lost_token(context: Context, seat: Seat, mail: Incoming) -> None:
    """Tell a player that his mail had no token. A reply to a report is told each time."""
    facts = {"sender": mail.sender, "own_address": own_address(context, seat.token)}
    notice = Notice("wrong_token", facts=facts)
    if seat.address is None or mail_answered(context.db, mail) is None:
        _warn(context, seat, notice)
    elif (
        context.times_told(seat.address, notice.name, context.time - DAY) < _MOST_LOST_TOKENS_A_DAY
    ):
        context.mail_seat(seat, notice, InReplyTo(mail.message_id))


def _warn(context: Context, seat: Seat, notice: Notice) -> None:
    """Send a seat a warning, but only once until its owner has written again."""
    if (
        seat.address
        and not context.times_told(seat.address, notice.topic, seat.heard_at)
        and context.times_told(seat.address, notice.name, context.time - DAY) < _MOST_WARNINGS_A_DAY
    ):
        context.mail_seat(seat, notice, None, priority=Priority.REMINDER)


def seat_of_sender(db: Session, mail: Incoming) -> Seat | None:
    """The sender's seat in a live game: the one that he replied to, or that last wrote to him."""
    if mail.sender is None:
        return None
    further = select(AddressRow.seat_id).where(
        AddressRow.address == mail.sender, col(AddressRow.token).is_(None)
    )
    return db.exec(
        select(Seat)
        .join(GameRow, col(GameRow.id) == Seat.game_id)
        .join(OutboxRow, col(OutboxRow.seat_id) == Seat.id)
        .where(or_(Seat.address == mail.sender, col(Seat.id).in_(further)))
        .where(col(GameRow.awaited).is_not(None))
        .order_by(
            (col(OutboxRow.message_id) == (mail.parent or "")).desc(), col(OutboxRow.id).desc()
        )
        .limit(1)
    ).first()
