"""Who sent a mail, which game it may change, and what the referee remembers of the sender."""

from dataclasses import dataclass, replace

from sqlmodel import Session, col, func, select

from pbem.config import Config
from pbem.mail.addresses import Tag, is_own
from pbem.mail.reading.authenticity import Authenticity, authenticity
from pbem.mail.reading.automatic_mail import Kind
from pbem.mail.reading.incoming import Incoming
from pbem.mail.reading.own_text import Known
from pbem.mail.reading.parsing import parse_head
from pbem.mail.reading.quote_headings import Marks
from pbem.referee.address_changes import invitation_for
from pbem.referee.commands.phrasing import recognised
from pbem.referee.commands.registry import PERSON_COMMANDS, SEAT_COMMANDS
from pbem.referee.context import Context
from pbem.referee.incoming.lobby_mail import lane_of, seeks_another_game
from pbem.referee.outgoing.bounces import bounced_seat
from pbem.referee.people import person_for, sender_of, tagged_person
from pbem.referee.seat_secrets import mark_in
from pbem.referee.seats import answers_known_report, may_write, tagged_seats
from pbem.store.tables import AddressRow, InboxRow, OutboxRow, PersonRow, Seat

_MAILS_RECALLED = 20


@dataclass(frozen=True)
class Player:
    """A sender who has a seat's token, and writes from an address of that seat."""

    game_id: int
    seat: Seat
    tag: Tag


@dataclass(frozen=True)
class Invitee:
    """A sender who has the token that confirms a new address for a seat."""

    game_id: int
    invitation: AddressRow


@dataclass(frozen=True)
class Person:
    """A sender who has his own lobby token. His game is the one that a moderator's line names."""

    game_id: int | None
    row: PersonRow
    seat: Seat | None = None
    """The seat whose token he has instead, if he asks for a new game in reply to a finished one."""


@dataclass(frozen=True)
class Stranger:
    """A sender with no token, with someone else's, or whose address is forged."""

    game_id: int | None
    seat: Seat | None
    """The seat whose token the mail bears, if any."""
    owner: PersonRow | None
    """The person whose token the mail bears, if any."""


Writer = Player | Invitee | Person | Stranger


@dataclass(frozen=True)
class Bounce:
    """A notice that a mail was not delivered. Its game is that of the failed mail."""

    game_id: int | None
    writer: Writer
    """Whom the mail is from if it proves to be no such notice."""


Sender = Writer | Bounce


def writer_of(db: Session, mail: Incoming) -> Writer:
    """Whom the headers claim that the mail is from. `identify` tests the claim."""
    for seat, tag in tagged_seats(db, mail.tags):
        if may_write(db, seat, mail.sender):
            return Player(seat.game_id, seat, tag)
    if invitation := invitation_for(db, mail.tags):
        return Invitee(db.get_one(Seat, invitation.seat_id).game_id, invitation)
    if person := sender_of(db, mail):
        return Person(None, person)
    return _stranger(db, mail)


def identify(context: Context, mail: Incoming, writer: Writer | None = None) -> Sender:
    """The mail's sender. Pass `writer` if it has been looked up while the mail was read."""
    db = context.db
    writer = writer or writer_of(db, mail)
    if authenticity(mail, context.config.imap.trusted_server) is Authenticity.FAILED:
        writer = _stranger(db, mail)
    if mail.bounce:
        seat = bounced_seat(db, mail.bounce)
        return Bounce(seat.game_id if seat else None, writer)
    if isinstance(writer, Person):
        return replace(writer, game_id=lane_of(context, writer.row, mail))
    if isinstance(writer, Player) and seeks_another_game(context, writer.seat, mail):
        assert writer.seat.address is not None
        return Person(None, person_for(db, writer.seat.address), writer.seat)
    return writer


def _stranger(db: Session, mail: Incoming) -> Stranger:
    seat = next((seat for seat, _ in tagged_seats(db, mail.tags)), None)
    return Stranger(seat.game_id if seat else None, seat, tagged_person(db, mail.tags))


def is_from_human(context: Context, mail: Incoming) -> bool:
    """Whether the mail is neither automatic nor the referee's own."""
    return mail.kind is Kind.ORDERS and not is_own(mail.sender, context.config.address)


def question_answered(context: Context, player: Player, mail: Incoming) -> int | None:
    """The number of the question that a mail answers, or None if this database never asked it.

    It is the tag's; failing that, that of the mail replied to, or of the last one sent before.
    """
    db, seat = context.db, player.seat
    latest = select(func.max(OutboxRow.question)).where(OutboxRow.seat_id == seat.id)
    question = (
        player.tag.question
        or db.exec(latest.where(OutboxRow.message_id == mail.parent)).one()
        or db.exec(latest.where(OutboxRow.mark == mark_in(mail.parent))).one()
        or db.exec(latest.where(col(OutboxRow.sent_at) <= context.time)).one()
        or 1
    )
    return question if question <= seat.question and answers_known_report(db, mail) else None


def recall(db: Session, config: Config, mail: Incoming, writer: Writer) -> Known:
    """What the referee remembers of a mail's sender, which tells his own words from his quote."""
    seat = writer.seat if isinstance(writer, Player) else None
    to_him = col(OutboxRow.seat_id) == seat.id if seat else col(OutboxRow.recipient) == mail.sender
    kept = select(OutboxRow.message_id, OutboxRow.quotable).where(
        to_him, col(OutboxRow.quotable).is_not(None)
    )
    latest = db.exec(kept.order_by(col(OutboxRow.id).desc()).limit(_MAILS_RECALLED))

    def is_command(line: str) -> bool:
        return bool(recognised(line, SEAT_COMMANDS) if seat else recognised(line, PERSON_COMMANDS))

    return Known(
        marks=Marks((config.address,), config.name, mail.subject),
        is_player=isinstance(writer, Player | Person),
        sent={message_id: words for message_id, words in latest if words},
        followed_up=_followed_up(db, mail),
        is_command=is_command,
    )


def _followed_up(db: Session, mail: Incoming) -> str:
    """The words of the sender's own earlier mail, if that is the one he replies to."""
    if mail.sender is None or mail.in_reply_to is None:
        return ""
    his = select(InboxRow.headers, InboxRow.text).where(InboxRow.sender == mail.sender)
    for headers, text in db.exec(his.order_by(col(InboxRow.id).desc()).limit(_MAILS_RECALLED)):
        head = parse_head(headers.encode()) if mail.in_reply_to in headers else None
        if head and mail.in_reply_to in head.get("Message-ID", ""):
            return text
    return ""
