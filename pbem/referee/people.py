"""People apart from any game: finding them, their names and tokens, and who may be mailed."""

import hmac
import re
import unicodedata
from collections.abc import Iterable, Sequence
from zoneinfo import ZoneInfo

from sqlalchemy.dialects import postgresql, sqlite
from sqlmodel import Session, col, select

from pbem.config import Config
from pbem.mail.addresses import Tag, is_own, mailbox_of
from pbem.mail.reading.incoming import Incoming
from pbem.referee.context import Context
from pbem.referee.seat_secrets import as_token
from pbem.reports.letters import Notice
from pbem.store.tables import AddressRow, Approached, PersonRow, Seat, ServerKey


def secret(db: Session, purpose: str) -> bytes:
    """Derive a secret from the server's key. A restore that replays the mail gets it again."""
    return hmac.digest(db.exec(select(ServerKey.key)).one(), purpose.encode(), "sha256")


def secret_token(db: Session, purpose: str) -> str:
    return as_token(secret(db, f"token {purpose}"))


def find_person(db: Session, address: str | None) -> PersonRow | None:
    return db.exec(select(PersonRow).where(PersonRow.address == address)).first()


def person_for(db: Session, address: str) -> PersonRow:
    """The person at an address, who is made if he is new. Two lanes may do so at once."""
    if person := find_person(db, address):
        return person
    new = PersonRow(address=address, token=secret_token(db, f"person {address}"))
    insert = sqlite.insert if db.get_bind().dialect.name == "sqlite" else postgresql.insert
    db.exec(insert(PersonRow).values(new.model_dump(exclude={"id"})).on_conflict_do_nothing())
    return db.exec(select(PersonRow).where(PersonRow.address == address)).one()


def person_called(db: Session, text: str) -> PersonRow | None:
    """The person with this address or display name."""
    if "@" in text:
        return find_person(db, text.lower())
    if number := re.fullmatch("player([0-9]{1,9})", key := name_key(text)):
        return db.get(PersonRow, int(number[1]))
    return db.exec(select(PersonRow).where(PersonRow.name_key == key)).first()


def answering_to(text: str, people: Iterable[PersonRow]) -> list[PersonRow]:
    """Those of these people who have this name, or else have it as a first or last name."""
    key, known = name_key(text), list({person.id: person for person in people}.values())
    exact = [person for person in known if name_key(person.shown) == key]
    parts = ((person, map(name_key, (person.name or "").split())) for person in known)
    return exact or [person for person, names in parts if key and key in names]


def name_key(name: str) -> str:
    """A name without its case, accents and punctuation, so that no two look alike."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))


def name_of(db: Session, address: str | None) -> str:
    """The name to show for a seat's address."""
    if address is None:
        return "the computer"
    return person_for(db, address).shown if address else "a former player"


def zone_of(db: Session, address: str | None) -> ZoneInfo:
    person = find_person(db, address)
    return ZoneInfo(person.zone if person else "UTC")


def host_addresses(config: Config) -> list[str]:
    return list(filter(None, (config.host_address, *config.host_aliases)))


def is_host(config: Config, address: str | None) -> bool:
    return any(is_own(address, host) for host in host_addresses(config))


def is_member(db: Session, person: PersonRow) -> bool:
    """Whether a person has confirmed his address, or holds a seat."""
    return person.confirmed_at is not None or _is_seated(db, person.address)


def may_join(context: Context, address: str) -> bool:
    if context.config.lobby == "open" or is_host(context.config, address):
        return True
    person = find_person(context.db, address)
    admitted = person and (person.admitted or person.confirmed_at)
    return bool(admitted) or _is_seated(context.db, address)


def everyone(db: Session) -> list[tuple[PersonRow, bool]]:
    """Each person who has not been forgotten, and whether he is a member."""
    people = db.exec(select(PersonRow).order_by(col(PersonRow.id))).all()
    return [(person, is_member(db, person)) for person in people if "@" in person.address]


def tagged_person(db: Session, tags: Sequence[Tag]) -> PersonRow | None:
    tokens = [tag.token for tag in tags]
    return db.exec(select(PersonRow).where(col(PersonRow.token).in_(tokens))).first()


def sender_of(db: Session, mail: Incoming) -> PersonRow | None:
    """The person who sent a mail, if it has his token and comes from his address."""
    person = find_person(db, mail.sender)
    return person if person and person.token in {tag.token for tag in mail.tags} else None


def may_approach(db: Session, address: str) -> bool:
    """Whether the address may be sent a mail that it has not asked for."""
    return _is_confirmed(db, address) or db.get(Approached, mailbox_of(address)) is None


def note_approach(db: Session, address: str) -> None:
    if not _is_confirmed(db, address):
        db.merge(Approached(mailbox=mailbox_of(address)))


def approach(context: Context, person: PersonRow, notice: Notice) -> bool:
    """Mail someone who has not asked for it. False if he is a stranger who has had his one."""
    if not may_approach(context.db, person.address):
        return False
    note_approach(context.db, person.address)
    context.mail_person(person, notice)
    return True


def _is_confirmed(db: Session, address: str) -> bool:
    added = select(AddressRow.id).where(AddressRow.address == address)
    if db.exec(added.where(col(AddressRow.token).is_(None)).limit(1)).first():
        return True
    person = find_person(db, address)
    return bool(person and person.confirmed_at) or _is_seated(db, address)


def _is_seated(db: Session, address: str) -> bool:
    return db.exec(select(Seat.id).where(Seat.address == address).limit(1)).first() is not None
