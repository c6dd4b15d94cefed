"""Putting letters in the outbox."""

from dataclasses import dataclass

from sqlmodel import Session, col, select

from engine.stored import to_json
from pbem.config import Config
from pbem.mail.addresses import Tag
from pbem.mail.compose import new_message_id
from pbem.reports.letters import Body, Letter
from pbem.store.tables import GameRow, OutboxRow, Seat


@dataclass(frozen=True)
class Prompt:
    """The player's mail that a letter answers."""

    message_id: str | None


@dataclass(frozen=True)
class Post:
    db: Session
    config: Config

    def send(
        self, seat: Seat, body: Body, prompt: Prompt | None, question: int | None = None
    ) -> None:
        """Only ever to the seat's own address. A reply answers `question`, or the present one."""
        if seat.address is None:
            return
        question = question or seat.question
        tag = Tag(seat.token, question)
        address, plus = self.config.address, self.config.plus_addresses
        letter = Letter(
            game=self.db.get_one(GameRow, seat.game_id).name,
            reply_to=tag.in_address(address) if plus else address,
            subject_tag=None if plus else tag.in_subject(),
            body=body,
        )
        self.db.add(
            OutboxRow(
                seat_id=seat.id,
                recipient=seat.address,
                question=question,
                message_id=new_message_id(address),
                references=" ".join(self._references(seat, prompt)),
                is_answer=prompt is not None,
                letter=to_json(letter),
            )
        )

    def _references(self, seat: Seat, prompt: Prompt | None) -> list[str]:
        """The first and the latest mail to this seat, then the mail that is being answered."""
        ids = select(OutboxRow.message_id).where(OutboxRow.seat_id == seat.id).limit(1)
        first = self.db.exec(ids.order_by(col(OutboxRow.id))).first()
        latest = self.db.exec(ids.order_by(col(OutboxRow.id).desc())).first()
        parent = prompt.message_id if prompt else None
        return list(dict.fromkeys(filter(None, (first, latest, parent))))
