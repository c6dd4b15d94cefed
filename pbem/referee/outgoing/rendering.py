"""Rendering the letters in the outbox into mails, with no game locked."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from threading import Lock

from jinja2 import TemplateError
from pydantic import BaseModel, TypeAdapter
from sqlmodel import Session, col, func, select, update

from engine.forces import Side
from engine.loading.files import DataError
from engine.loading.scenario import load_scenario
from engine.serialization import from_json
from engine.view import Overview
from pbem.archive.format import Archive
from pbem.archive.one_side import one_side
from pbem.archive.writer import archive_bytes
from pbem.config import Config
from pbem.mail.compose import Attachment, Heading, Trim, as_plain_text, compose
from pbem.mail.reading.edited_quotes import quotable
from pbem.referee.archives.exporting import game_archive
from pbem.referee.context import Context
from pbem.referee.games.names import find_game, game_called
from pbem.referee.outgoing.outbox import is_due
from pbem.referee.outgoing.send_failures import put_off
from pbem.reports.letters import Body, Bulletin, Echo, Letter, Notice, Report
from pbem.reports.render import Renderer
from pbem.store.data_files import files_of
from pbem.store.database import Database, StoreTrouble
from pbem.store.tables import OutboxRow, now, storable
from pbem.web.pad.page import pads

_QUOTABLE_MAILS = 20
_LETTER = TypeAdapter(Letter)
_UNDRAWN = col(OutboxRow.data).is_(None)
_NOTHING_RAN = frozenset(
    {"doubt", "game_held", "game_over", "going_quiet", "no_orders", "nothing_to_confirm"}
    | {"set_aside", "too_many_answers", "too_many_mails", "lobby/no_commands", "lobby/welcome"}
    | {"lobby/too_many_answers", "moderating/not_corrected", "moderating/not_done"}
)
"""The notices that answer a mail of which nothing ran, though they list no error."""


class _Addressed(BaseModel):
    """The part of a stored letter that can be read without its scenario."""

    game: str | None


@dataclass(frozen=True)
class OutboxRenderer:
    """Turns each stored letter into the bytes of a mail, with its words, maps and files."""

    database: Database
    config: Config
    renderer: Renderer
    _draw_lock: Lock = field(default_factory=Lock)
    """Lets one letter be drawn at a time, since a whole map takes tens of megabytes."""

    def draw_next(self) -> bool:
        """Render the oldest letter whose seat no other thread is at. False if there is none."""
        with self.database.reading() as db:
            due = select(OutboxRow.seat_id).where(is_due(), _UNDRAWN)
            due = due.group_by(col(OutboxRow.seat_id)).order_by(func.min(OutboxRow.id))
            seats = db.exec(due).all()
        return any(map(self._draw_oldest, seats))

    def _draw_oldest(self, seat_id: int | None) -> bool:
        due = select(OutboxRow).where(is_due(), _UNDRAWN, OutboxRow.seat_id == seat_id)
        oldest = due.order_by(col(OutboxRow.id)).limit(1)
        with self.database.transaction_if_free(f"press-{seat_id}") as db:
            if db is None or (row := db.exec(oldest).first()) is None:
                return False
            try:
                self._draw(row)
            except StoreTrouble:
                raise
            except Exception as error:
                self._fail(db, row, error)
            _forget_old_words(db, row)
        return True

    def _draw(self, row: OutboxRow) -> None:
        with self.database.reading() as db:
            letter = letter_of(db, row)
            enclosed = [file for part in letter.parts for file in enclosures(db, part)]
        with self._draw_lock:
            content = self.renderer.render(letter)
            enclosed += (file for part in letter.parts for file in pads(part, content.subject))
            files = {file.filename: file for file in (*content.attachments, *enclosed)}
            content = replace(content, attachments=tuple(files.values()))
            if row.trimmed:
                # With no attachment to leave out, only the text alone would be another mail.
                trim = Trim(row.trimmed) if content.attachments else Trim.TEXT_ALONE
                row.trimmed, content = trim.value, self.renderer.render(letter, trim)
        if tag := letter.subject_tag:
            # Links need the question's number, but a changing subject would split the thread.
            steady = content.subject.replace(tag, re.sub(r"\.[0-9]+", "", tag))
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
            verdict=verdict_of(letter.body) if row.is_answer else None,
        )
        row.quotable = storable(quotable(content))
        data = compose(heading, content)
        row.data = as_plain_text(data, content.text) if row.trimmed == Trim.TEXT_ALONE else data

    def _fail(self, db: Session, row: OutboxRow, error: Exception) -> None:
        """Put a letter off and alert the host. Only a template error's words are safe to show."""
        cause = type(error).__name__ + (f": {error}" if isinstance(error, TemplateError) else "")
        row.attempts += 1
        put_off(row, f"it could not be written: {cause}")
        Context(db, self.config).alert_host(Notice("alerts/unwritten", facts={"cause": cause}))


def verdict_of(body: Body) -> str:
    """What became of the mail that a letter answers: accepted, proposed or refused."""
    echo: Echo | None = getattr(body, "echo", None)
    if (echo and echo.verdict.errors) or (isinstance(body, Notice) and body.name in _NOTHING_RAN):
        return "refused"
    return "proposed" if echo and echo.proposed else "accepted"


def letter_of(db: Session, row: OutboxRow) -> Letter:
    assert row.letter is not None
    if (name := _Addressed.model_validate_json(row.letter).game) and (game := find_game(db, name)):
        # The notice that the game is held can be read without its scenario.
        with suppress(DataError):
            return from_json(Letter, row.letter, load_scenario(files_of(db, game)))
    return _LETTER.validate_json(row.letter, extra="forbid")


def _forget_old_words(db: Session, newest: OutboxRow) -> None:
    """Keep the words of only the latest few mails to a seat, or to a person outside his games."""
    kept = select(OutboxRow.id).where(
        OutboxRow.seat_id == newest.seat_id, col(OutboxRow.quotable).is_not(None)
    )
    if newest.seat_id is None:
        kept = kept.where(OutboxRow.recipient == newest.recipient)
    old = kept.order_by(col(OutboxRow.id).desc()).offset(_QUOTABLE_MAILS)
    db.exec(update(OutboxRow).where(col(OutboxRow.id).in_(old)).values(quotable=None))


def enclosures(db: Session, letter: Letter) -> tuple[Attachment, ...]:
    """The archive to attach to a letter, if it has one. No game is locked meanwhile."""
    match letter.body:
        case Report(archived=True) | Notice(name="seed") | Bulletin(view=Overview(secrets=True)):
            only = None
        case Notice(name="archive", facts=facts):
            only = facts["only"]
        case _:
            return ()
    assert letter.game is not None
    game, name = game_archive(db, game_called(db, letter.game)), letter.game
    if only:
        game, name = one_side(game, Side(only)), f"{name}-{only}"
    return (Attachment(f"{name}.zip", "application/zip", archive_bytes(Archive((game,)))),)
