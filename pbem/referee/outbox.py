"""Wording, drawing and sending what waits in the outbox: all outside any transaction."""

import logging
from dataclasses import dataclass, replace
from datetime import timedelta

from pydantic import TypeAdapter
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, exists, func, or_, select, update

from engine.loading.files import DataError
from engine.loading.scenario import load_scenario
from engine.stored import from_json
from pbem.config import Config
from pbem.mail.addresses import Tag
from pbem.mail.compose import Heading, compose
from pbem.mail.transport import Deferred, MailTrouble, Sender, Undeliverable
from pbem.reports.letters import Letter
from pbem.reports.render import Renderer
from pbem.store.data_files import files_of
from pbem.store.database import Database, StoreTrouble
from pbem.store.tables import GameRow, OutboxRow, OutboxState, Seat, now

log = logging.getLogger(__name__)

_FIRST_RETRY_MINUTES = 1
_LONGEST_RETRY_MINUTES = 60
_IS_WAITING = col(OutboxRow.state) == OutboxState.WAITING


@dataclass(frozen=True)
class Outbox:
    database: Database
    config: Config
    renderer: Renderer
    sender: Sender

    def waiting(self) -> int:
        with self.database.reading() as db:
            return db.exec(select(func.count(col(OutboxRow.id))).where(_IS_WAITING)).one()

    def retry_now(self) -> None:
        with self.database.transaction() as db:
            db.exec(update(OutboxRow).where(_IS_WAITING).values(retry_at=None))

    def send_next(self) -> bool:
        """Try the oldest mail that is due. False if there is none. Raises MailTrouble."""
        with self.database.reading() as db:
            row = _next_due(db)
        if row is None:
            return False
        row.attempts += 1
        try:
            self._send(row, row.data or self._prepare(row))
        except Deferred as error:
            minutes = min(_FIRST_RETRY_MINUTES * 2 ** (row.attempts - 1), _LONGEST_RETRY_MINUTES)
            row.error, row.retry_at = str(error), now() + timedelta(minutes=minutes)
            log.warning("mail to %s waits %d min: %s", row.recipient, minutes, error)
        except Undeliverable as error:
            row.state, row.error, row.data = OutboxState.FAILED, str(error), None
            log.error("mail to %s was refused: %s", row.recipient, error)
        except MailTrouble as error:
            row.error = str(error)
            self._store(row)
            raise
        self._store(row)
        return True

    def _send(self, row: OutboxRow, data: bytes) -> None:
        started = now()  # A reply can arrive before the server has finished saying yes.
        self.sender.send(row.recipient, data)
        row.state, row.sent_at = OutboxState.SENT, started
        row.letter = row.data = row.error = None
        log.info("sent mail to %s", row.recipient)

    def _prepare(self, row: OutboxRow) -> bytes:
        try:
            row.data = self._compose(row)
        except StoreTrouble:
            raise
        except Exception as error:  # Perhaps a host's template, which he can put right.
            raise Deferred(f"it could not be written: {type(error).__name__}: {error}") from error
        self._store(row)
        return row.data

    def _compose(self, row: OutboxRow) -> bytes:
        with self.database.reading() as db:
            seat = db.get_one(Seat, row.seat_id)
            letter = _letter(db, row, db.get_one(GameRow, seat.game_id))
        content = self.renderer.render(letter)
        if letter.subject_tag:
            # Links need the question's number, but a changing subject would split the thread.
            steady = content.subject.replace(letter.subject_tag, Tag(seat.token).in_subject())
            content = replace(content, subject=steady)
        heading = Heading(
            sender=self.config.address,
            sender_name=self.config.name,
            recipient=row.recipient,
            reply_to=letter.reply_to,
            date=now(),
            message_id=row.message_id,
            references=tuple(row.references.split()),
            is_answer=row.is_answer,
        )
        return compose(heading, content)

    def _store(self, row: OutboxRow) -> None:
        with self.database.transaction() as db:
            db.merge(row)


def _next_due(db: Session) -> OutboxRow | None:
    """A mail does not overtake an earlier one to its seat that the server has put off."""
    earlier = aliased(OutboxRow)
    blocked = exists().where(
        col(earlier.seat_id) == OutboxRow.seat_id,
        col(earlier.id) < OutboxRow.id,
        col(earlier.state) == OutboxState.WAITING,
        col(earlier.data).is_not(None),
    )
    due = or_(col(OutboxRow.retry_at).is_(None), col(OutboxRow.retry_at) <= now())
    return db.exec(
        select(OutboxRow).where(_IS_WAITING, due, ~blocked).order_by(col(OutboxRow.id)).limit(1)
    ).first()


def _letter(db: Session, row: OutboxRow, game: GameRow) -> Letter:
    assert row.letter is not None
    try:
        return from_json(Letter, row.letter, load_scenario(files_of(db, game)))
    except DataError:  # The notice that the game is held can be read without its scenario.
        return TypeAdapter(Letter).validate_json(row.letter)
