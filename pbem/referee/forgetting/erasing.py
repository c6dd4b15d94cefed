"""Taking one address out of every table, with its owner's name and mails."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Any

from sqlmodel import Session, SQLModel, col, delete, func, or_, select, update

from pbem.archive.privacy import REMOVED
from pbem.mail.addresses import new_token
from pbem.referee.address_changes import invitation_topic
from pbem.referee.outgoing.resending import drop_kept_letters
from pbem.referee.people import find_person, person_for
from pbem.referee.seats import seats_of
from pbem.store.tables import (
    NOBODY,
    AddressRow,
    ChallengeRow,
    ChallengeState,
    EndingRow,
    InboxRow,
    InboxState,
    LogEntry,
    ModeratorRow,
    NoteRow,
    ObserverRow,
    OutboxRow,
    OutboxState,
    PersonRow,
    Seat,
    SeatOffer,
    Stoppage,
    Task,
)

_MENTIONS: dict[type[SQLModel], tuple[str, ...]] = {
    InboxRow: ("headers", "text", "note", "trace"),
    OutboxRow: ("topic", "error", "quotable", "letter"),
    Seat: ("last_report", "checked", "owed_echo"),
    Task: ("echo",),
    LogEntry: ("detail", "text"),
    NoteRow: ("text",),
    EndingRow: ("reason",),
    SeatOffer: ("reason",),
    Stoppage: ("cause",),
}
"""The columns in which other people's words, or the referee's, may give an address."""


@dataclass(frozen=True)
class Erased:
    """What an erasure found: whether the address was known, and its seats and mails."""

    known: bool
    seats: int
    mails: int


def erase(db: Session, address: str) -> Erased:
    """Erase a person. His orders and his chat stay, as they are his opponents' record too."""
    seats = db.exec(select(Seat).where(Seat.address == address)).all()
    mails = _erase_mail(db, address, seats)
    drop_kept_letters(db, older_than=timedelta())  # Anyone's may give his name.
    if person := person_for(db, address) if seats else find_person(db, address):
        _erase_person(db, person)
        for seat in seats:
            _vacate(db, seat, person)
    for table in (AddressRow, ModeratorRow, SeatOffer):
        db.exec(delete(table).where(col(table.address) == address))
    db.exec(delete(SeatOffer).where(col(SeatOffer.moderator) == address))
    whole = re.compile(
        rf"(?:(?<![\w.+-])|(?<=\\n)){re.escape(address)}(?![\w-]|\.\w)", re.IGNORECASE
    )
    for mentioning, columns in _MENTIONS.items():
        _strike_out(db, mentioning, columns, address, whole)
    return Erased(bool(person or seats or mails), len(seats), mails)


def _erase_mail(db: Session, address: str, seats: Sequence[Seat]) -> int:
    """Blank his mails and count them. Their hashes stay, so none is fetched as new again."""
    ids = [seat.id for seat in seats]
    unread = select(InboxRow).where(
        InboxRow.state == InboxState.SET_ASIDE, col(InboxRow.raw).is_not(None)
    )
    for mail in db.exec(unread).all():
        if address.encode() in (mail.raw or b"").lower():
            mail.state, mail.sender = InboxState.IGNORED, address
    further = select(AddressRow.address).where(col(AddressRow.seat_id).in_(ids))
    in_his_games = col(InboxRow.game_id).in_([seat.game_id for seat in seats])
    confirming = in_his_games & col(InboxRow.sender).in_(further) & col(InboxRow.seat_id).is_(None)
    his = or_(InboxRow.sender == address, col(InboxRow.seat_id).in_(ids), confirming)
    blank = {"sender": None, "raw": None, "headers": "", "text": "", "note": "", "trace": ""}
    received = db.exec(update(InboxRow).where(his).values(blank)).rowcount
    inviting = col(OutboxRow.topic).in_([invitation_topic(seat) for seat in seats])
    to_him = or_(OutboxRow.recipient == address, col(OutboxRow.seat_id).in_(ids), inviting)
    waiting = col(OutboxRow.state) == OutboxState.WAITING
    db.exec(update(OutboxRow).where(to_him, waiting).values(state=OutboxState.DROPPED))
    blank = dict.fromkeys(("letter", "data", "quotable", "error"))
    blank |= {"recipient": NOBODY, "references": "", "topic": ""}
    return received + db.exec(update(OutboxRow).where(to_him).values(blank)).rowcount


def _vacate(db: Session, seat: Seat, person: PersonRow) -> None:
    """Strip a seat of his data. It stays the nameless person's, so that ratings stand."""
    seat.address, seat.token = person.address, new_token()
    seat.imported_name = seat.imported_name and ""
    seat.bounced = seat.last_report = seat.checked = seat.owed_echo = seat.owed_reply_to = None
    for table in (AddressRow, NoteRow):
        db.exec(delete(table).where(col(table.seat_id) == seat.id))
    db.exec(update(Task).where(col(Task.seat_id) == seat.id).values(echo=None, in_reply_to=None))
    spoken = (col(LogEntry.game_id) == seat.game_id, col(LogEntry.role) == seat.side.value)
    db.exec(update(LogEntry).where(*spoken).values(name=""))
    for opponent in seats_of(db, seat.game_id):
        if opponent.last_report:
            report = json.loads(opponent.last_report) | {"opponent": person.shown}
            opponent.last_report = json.dumps(report)


def _erase_person(db: Session, person: PersonRow) -> None:
    """Blank a person's row. It keeps its id, since tournaments and ratings refer to it."""
    name = person.name
    db.exec(delete(ObserverRow).where(col(ObserverRow.person_id) == person.id))
    his = or_(ChallengeRow.challenger_id == person.id, ChallengeRow.opponent_id == person.id)
    offered = update(ChallengeRow).where(his, col(ChallengeRow.state) == ChallengeState.OPEN)
    db.exec(offered.values(state=ChallengeState.WITHDRAWN))
    nobody = PersonRow(address=f"forgotten {person.id}", token=new_token(), takes_challenges=False)
    person.sqlmodel_update(nobody.model_dump(exclude={"id"}))
    if name:
        _erase_name(db, name, person.shown)


def _erase_name(db: Session, name: str, instead: str) -> None:
    """Replace his name where the referee wrote it. Other people's words are left alone."""
    rename = partial(re.compile(rf"(?<!\w){re.escape(name)}(?!\w)").sub, instead)
    db.exec(update(LogEntry).where(col(LogEntry.name) == name).values(name=""))
    for entry in db.exec(
        select(LogEntry).where(col(LogEntry.act).in_(("offer seat", "replace")))
    ).all():
        entry.detail = rename(entry.detail)
    for entry in db.exec(select(LogEntry).where(LogEntry.act == "end")).all():
        entry.text = rename(entry.text)
    for ending in db.exec(select(EndingRow).where(EndingRow.reason != "")).all():
        if (reason := rename(ending.reason)) != ending.reason:
            ending.reason = reason
            for seat in seats_of(db, ending.game_id):
                seat.last_report = seat.last_report and _with_reason(seat.last_report, reason)
    quotes = col(OutboxRow.quotable).contains(name, autoescape=True)
    db.exec(update(OutboxRow).where(quotes).values(quotable=None))


def _with_reason(last_report: str, reason: str) -> str:
    report = json.loads(last_report)
    if finish := (report.get("affairs") or {}).get("finish"):
        finish["reason"] = reason
    return json.dumps(report)


def _strike_out(
    db: Session, table: Any, columns: Sequence[str], address: str, whole: re.Pattern[str]
) -> None:
    for name in columns:
        mentions = func.lower(getattr(table, name)).contains(address, autoescape=True)
        for row in db.exec(select(table).where(mentions)).all():
            setattr(row, name, whole.sub(REMOVED, getattr(row, name)))
