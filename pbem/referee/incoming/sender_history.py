"""What the referee remembers of a mail's sender, which tells his own words from his quote."""

from sqlmodel import Session, col, select

from pbem.config import Config
from pbem.mail.reading.incoming import Incoming
from pbem.mail.reading.own_text import Known
from pbem.mail.reading.parsing import parse_head
from pbem.mail.reading.quote_headings import Marks
from pbem.referee.commands.registry import PERSON_COMMANDS, SEAT_COMMANDS
from pbem.referee.commands.table import recognised
from pbem.referee.incoming.senders import Person, Player, Writer
from pbem.store.tables.mail import InboxRow, OutboxRow

_LATEST = 20


def recall(db: Session, config: Config, mail: Incoming, writer: Writer) -> Known:
    """What is known of a mail from its headers and from the mails that went before it."""
    seat = writer.seat if isinstance(writer, Player) else None
    to_him = col(OutboxRow.seat_id) == seat.id if seat else col(OutboxRow.recipient) == mail.sender
    kept = select(OutboxRow.message_id, OutboxRow.quotable).where(
        to_him, col(OutboxRow.quotable).is_not(None)
    )
    latest = db.exec(kept.order_by(col(OutboxRow.id).desc()).limit(_LATEST))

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
    for headers, text in db.exec(his.order_by(col(InboxRow.id).desc()).limit(_LATEST)):
        head = parse_head(headers.encode()) if mail.in_reply_to in headers else None
        if head and mail.in_reply_to in head.get("Message-ID", ""):
            return text
    return ""
