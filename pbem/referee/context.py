"""The context of one transaction, through which the referee puts letters in the outbox."""

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, func, select

from engine.forces import Side
from engine.serialization import to_json
from pbem.config import Config
from pbem.mail.addresses import Tag
from pbem.mail.compose import new_message_id
from pbem.referee.seat_secrets import with_mark
from pbem.reports.letters import Body, Letter, Notice, Report, only_informs
from pbem.store.tables import GameRow, OutboxRow, OutboxState, PersonRow, Priority, Seat, now

DAY = timedelta(days=1)


@dataclass(frozen=True)
class InReplyTo:
    """The player's mail that a letter answers."""

    message_id: str | None


@dataclass(frozen=True)
class Context:
    """What the referee works with in one transaction: the database, the config and the time.

    Its `mail_` methods put letters in the outbox. They flush nothing, so they take no lock, and the
    daily caps may miss the letters of this same transaction.
    """

    db: Session
    config: Config
    time: datetime = field(default_factory=now)
    """The time to act by. For a mail it is its arrival, so that a restore has the same result."""
    _answers: list[tuple[InReplyTo, OutboxRow, Letter]] = field(default_factory=list)
    """The answers queued so far that later answers to the same mail may join."""

    def mail_seat(
        self,
        seat: Seat,
        body: Body,
        in_reply_to: InReplyTo | None,
        *,
        question: int | None = None,
        priority: Priority | None = None,
    ) -> None:
        """Queue a letter to a seat's own address. A reply to it answers `question`, if given."""
        if seat.address is None or _is_nobodys(seat.address):
            return
        if priority is None:
            priority = Priority.ANSWER if in_reply_to else Priority.REPORT
        if self._is_capped(seat.address, priority):
            facts = {"most": self.config.limits.answers_per_day}
            self.send_seldom(seat, Notice("too_many_answers", facts=facts), in_reply_to)
            return
        if isinstance(body, Report) and seat.pad_always and body.briefing.question:
            body = replace(body, pad=True)
        tag = Tag(seat.token, question or seat.question)
        with self.db.no_autoflush:
            letter = self._letter(self.game_of(seat).name, tag, body)
            if priority is Priority.ANSWER and self._join(seat.address, letter, in_reply_to):
                return
            row = self._add(seat.address, letter, priority, in_reply_to)
            row.references = " ".join(self._references(seat, in_reply_to))
        row.seat_id, row.question = seat.id, tag.question or 0
        row.is_answer = in_reply_to is not None
        row.mark, row.message_id = seat.mark, with_mark(row.message_id, seat.mark)

    def send_seldom(
        self, seat: Seat, notice: Notice, in_reply_to: InReplyTo | None, within: timedelta = DAY
    ) -> None:
        """Queue a notice despite the daily cap, unless the seat had it `within` that time."""
        if seat.address and not self.times_told(seat.address, notice.name, self.time - within):
            self.mail_seat(seat, notice, in_reply_to, priority=Priority.REMINDER)

    def mail_person(
        self,
        person: PersonRow,
        body: Body,
        in_reply_to: InReplyTo | None = None,
        *,
        game: str | None = None,
        priority: Priority | None = None,
    ) -> None:
        """Queue a letter that bears a person's own token. For unasked mail use `approach`."""
        if priority is None:
            priority = Priority.ANSWER if in_reply_to else Priority.REPORT
        if _is_nobodys(person.address) or self._is_capped(person.address, priority):
            return
        letter = self._letter(game, Tag(person.token), body)
        if priority is Priority.ANSWER and self._join(person.address, letter, in_reply_to):
            return
        row = self._add(person.address, letter, priority, in_reply_to)
        if in_reply_to:
            row.references, row.is_answer = in_reply_to.message_id or "", True

    def mail_address(
        self, address: str, notice: Notice, game: str | None = None, tag: Tag | None = None
    ) -> None:
        """Queue a notice to an address that holds no seat. It must give no secret away."""
        if not self._is_capped(address, Priority.ANSWER):
            self._add(address, self._letter(game, tag, notice), Priority.ANSWER)

    def alert_host(self, notice: Notice) -> None:
        """Queue a notice to the host, once a day for each topic. He may play: tell no secret."""
        host = self.config.host_address
        if host and not self.told_today(host, notice):
            self._add(host, self._letter(None, None, notice), Priority.REPORT)

    def times_told(self, address: str, topic: str, since: datetime) -> int:
        """Count the notices to an address on a topic: a notice's name, or name and `about`."""
        told = col(OutboxRow.topic)
        on_topic = (told == topic) | told.startswith(f"{topic} ", autoescape=True)
        return self._count(address, since, on_topic)

    def told_today(self, address: str, notice: Notice) -> bool:
        return self.times_told(address, notice.topic, self.time - DAY) > 0

    def is_capped(self, address: str) -> bool:
        """Whether an address has had all its answers for the day."""
        return self._is_capped(address, Priority.ANSWER)

    def game_of(self, seat: Seat) -> GameRow:
        return self.db.get_one(GameRow, seat.game_id)

    def _is_capped(self, address: str, priority: Priority) -> bool:
        if priority is not Priority.ANSWER:
            return False
        answers = self._count(address, self.time - DAY, col(OutboxRow.priority) == priority)
        return answers >= self.config.limits.answers_per_day

    def _count(self, address: str, since: datetime, which: ColumnElement[bool]) -> int:
        letters = select(func.count()).where(
            OutboxRow.recipient == address,
            OutboxRow.created_at >= since,
            OutboxRow.state != OutboxState.DROPPED,
            which,
        )
        with self.db.no_autoflush:
            return self.db.exec(letters).one()

    def _letter(self, game: str | None, tag: Tag | None, body: Body) -> Letter:
        address, plus = self.config.address, self.config.plus_addresses
        return Letter(
            game=game,
            reply_to=tag.in_address(address) if tag and plus else address,
            subject_tag=tag.in_subject() if tag and not plus else None,
            body=body,
        )

    def _join(self, recipient: str, letter: Letter, in_reply_to: InReplyTo | None) -> bool:
        """Add an answer to the one that its mail already has, if any, so that one mail goes."""
        for index, (asking, row, first) in enumerate(self._answers):
            alike = replace(first, body=letter.body, more=()) == letter
            same_mail = asking is in_reply_to and row.recipient == recipient
            one_view = len(_sides_shown(first) | _sides_shown(letter)) < 2
            if same_mail and alike and one_view and only_informs(letter.body):
                joined = replace(first, more=(*first.more, letter.body))
                self._answers[index], row.letter = (asking, row, joined), to_json(joined)
                return True
        return False

    def _add(
        self,
        recipient: str,
        letter: Letter,
        priority: Priority,
        in_reply_to: InReplyTo | None = None,
    ) -> OutboxRow:
        body = letter.body
        row = OutboxRow(
            recipient=recipient,
            message_id=new_message_id(self.config.address),
            priority=priority,
            topic=body.topic if isinstance(body, Notice) else body.kind,
            letter=to_json(letter),
            created_at=self.time,
        )
        self.db.add(row)
        if in_reply_to and priority is Priority.ANSWER and only_informs(body):
            self._answers.append((in_reply_to, row, letter))
        return row

    def _references(self, seat: Seat, in_reply_to: InReplyTo | None) -> list[str]:
        """The ids for References: the seat's first and latest mails, then the one answered."""
        ids = select(OutboxRow.message_id).where(OutboxRow.seat_id == seat.id).limit(1)
        first = self.db.exec(ids.order_by(col(OutboxRow.id))).first()
        latest = self.db.exec(ids.order_by(col(OutboxRow.id).desc())).first()
        parent = in_reply_to.message_id if in_reply_to else None
        return list(dict.fromkeys(filter(None, (first, latest, parent))))


def _sides_shown(letter: Letter) -> set[Side]:
    """The sides whose reports a letter holds. A mail has room for one side's map and view.json."""
    bodies = (letter.body, *letter.more)
    return {body.briefing.view.side for body in bodies if isinstance(body, Report)}


def _is_nobodys(address: str) -> bool:
    """Whether an address stands for someone who was forgotten, or was never named."""
    return "@" not in address
