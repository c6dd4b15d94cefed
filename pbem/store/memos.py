"""Memos: short signed records of the changes that a restore might otherwise undo unnoticed.

They are kept in the mailbox, so they hold no secret. Addresses, tokens and positions appear only as
codes made with the server's key.
"""

import base64
import hmac
import json
from contextlib import suppress
from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter
from sqlalchemy import ColumnElement
from sqlmodel import Session, col, exists, select

from pbem.store.tables import (
    EndingRow,
    GameRow,
    InboxRow,
    InboxState,
    MemoRow,
    ModeratorRow,
    PersonRow,
    Seat,
    ServerKey,
    TournamentRow,
    now,
)
from pbem.value import UtcTime, Value

_SIGNATURE_BYTES = 32


class SeatFacts(Value):
    """Who had a seat, and with which token, both as codes."""

    player: str | None
    """The code of its player's address, or None for the computer."""
    token: str


class GameFacts(Value):
    """How a game stood after a change."""

    kind: Literal["game"] = "game"
    name: str
    identity: str
    """A code that tells it from another game of that name."""
    seats: tuple[SeatFacts, ...]
    history: str
    result: str | None
    """Its result, as JSON."""


class TournamentFacts(Value):
    """How a tournament stood after a change."""

    kind: Literal["tournament"] = "tournament"
    name: str
    state: str | None
    """A code of all that is stored of it, or None if it was deleted."""
    people: tuple[str, ...] = ()


class Forgotten(Value):
    """A person was erased."""

    kind: Literal["forgotten"] = "forgotten"
    person: str


class Moderators(Value):
    """All the server's moderators, after one was added or removed."""

    kind: Literal["moderators"] = "moderators"
    people: tuple[str, ...]


class OtherChange(Value):
    """The host changed a person or the lobby."""

    kind: Literal["other"] = "other"


class Restore(Value):
    """The database was restored, and its dice were moved on to `dice_floor`."""

    kind: Literal["restore"] = "restore"
    dice_floor: int
    in_doubt: bool
    """Whether the restore found that memos might be missing."""


class Start(Value):
    """The first memo of a database that was upgraded, or started afresh."""

    kind: Literal["start"] = "start"


Facts = Annotated[
    GameFacts | TournamentFacts | Forgotten | Moderators | OtherChange | Restore | Start,
    Field(discriminator="kind"),
]


class Memo(Value):
    """A `MemoRow` as it is kept in the mailbox."""

    code: str
    previous: str | None
    """The code of the one before, by which a deleted memo is missed."""
    at: UtcTime
    after: str | None
    by_mail: bool
    facts: Facts

    @classmethod
    def of(cls, row: MemoRow, previous: str | None) -> "Memo":
        fields = row.model_dump(include={"code", "at", "after", "by_mail"})
        return cls(previous=previous, facts=TypeAdapter(Facts).validate_json(row.facts), **fields)

    def row(self) -> MemoRow:
        fields = self.model_dump(include={"code", "at", "after", "by_mail"})
        return MemoRow(kind=self.facts.kind, facts=self.facts.model_dump_json(), **fields)


class Signer:
    """Makes the codes and signatures that only this database and its backups can make."""

    def __init__(self, db: Session) -> None:
        self._key = hmac.digest(db.exec(select(ServerKey.key)).one(), b"memos", "sha256")

    def code(self, *things: object) -> str:
        text = json.dumps(things, sort_keys=True)
        return hmac.digest(self._key, f"code {text}".encode(), "sha256")[:12].hex()

    def signed(self, memo: Memo) -> str:
        data = memo.model_dump_json().encode()
        return base64.encodebytes(self._signature(data) + data).decode()

    def read(self, text: str) -> Memo | None:
        """Read a signed memo. None if it is forged, damaged or another database's."""
        with suppress(ValueError):
            data = base64.b64decode(text)
            signature, data = data[:_SIGNATURE_BYTES], data[_SIGNATURE_BYTES:]
            if hmac.compare_digest(signature, self._signature(data)):
                return Memo.model_validate_json(data)
        return None

    def _signature(self, data: bytes) -> bytes:
        return hmac.digest(self._key, b"memo " + data, "sha256")


def leave_memo(db: Session, facts: Facts, cause: InboxRow | None = None) -> None:
    """Add a memo that is to go to the mailbox. `cause` is the mail that made the change."""
    handled = select(InboxRow.digest).where(
        InboxRow.state != InboxState.WAITING, col(InboxRow.task_id).is_(None)
    )
    last = handled.order_by(col(InboxRow.id).desc()).limit(1)
    db.add(
        MemoRow(
            kind=facts.kind,
            facts=facts.model_dump_json(),
            at=cause.arrived_at if cause else now(),
            after=cause.digest if cause else db.exec(last).first(),
            by_mail=cause is not None,
        )
    )


def last_stored(db: Session) -> MemoRow | None:
    """The newest memo that has been put in the mailbox."""
    stored = select(MemoRow).where(col(MemoRow.number).is_not(None))
    return db.exec(stored.order_by(col(MemoRow.number).desc()).limit(1)).first()


def mark_stored(db: Session, row: MemoRow) -> None:
    last = last_stored(db)
    row.number = (last.number or 0) + 1 if last else 1
    db.add(row)


def memo_is_owed() -> ColumnElement[bool]:
    """Whether news must wait, because a memo is not yet in the mailbox.

    Not on a server that has never taken one: a restore then finds none, and holds every game.
    """
    number = col(MemoRow.number)
    return exists().where(number.is_(None)) & exists().where(number.is_not(None))


def restores(db: Session) -> list[str]:
    """The code of each restore that this database has been through, the oldest first."""
    codes = select(MemoRow.code).where(MemoRow.kind == "restore")
    return list(db.exec(codes.order_by(col(MemoRow.id))))


def game_facts(db: Session, row: GameRow) -> GameFacts:
    code, ending = Signer(db).code, db.get(EndingRow, row.id)
    seats = db.exec(select(Seat).where(Seat.game_id == row.id).order_by(col(Seat.id))).all()
    return GameFacts(
        name=row.name,
        identity=code([seat.key.hex() for seat in seats]),
        seats=tuple(
            SeatFacts(
                player=None if seat.address is None else code(seat.address), token=code(seat.token)
            )
            for seat in seats
        ),
        history=code([seat.fingerprint for seat in seats]),
        result=ending.result if ending else None,
    )


def tournament_facts(db: Session, name: str) -> TournamentFacts:
    row = db.exec(select(TournamentRow).where(TournamentRow.name == name)).first()
    if row is None:
        return TournamentFacts(name=name, state=None)
    code, data = Signer(db).code, json.loads(row.data)
    ids = [int(each["person"]["key"]) for each in data["event"]["entrants"]] + data["moderators"]
    addresses = db.exec(select(PersonRow.address).where(col(PersonRow.id).in_(ids)))
    people = tuple(sorted(map(code, addresses)))
    return TournamentFacts(name=name, state=code(timeless(row.data)), people=people)


def timeless(tournament: str) -> object:
    """A stored tournament, less what depends on the moment at which the referee got to it."""
    data = json.loads(tournament)
    ends = [each.pop("ends") for each in data["event"]["rounds"]]
    began = data.pop("began")
    del data["warned"]
    if ends and began:
        data["length"] = str(datetime.fromisoformat(ends[-1]) - datetime.fromisoformat(began))
    return data


def moderators_facts(db: Session) -> Moderators:
    addresses = db.exec(select(ModeratorRow.address)).all()
    return Moderators(people=tuple(sorted(map(Signer(db).code, addresses))))
