"""What the tables share."""

import re
from datetime import UTC, datetime
from enum import StrEnum

from sqlalchemy import Column, Enum
from sqlmodel import Field, SQLModel

# SQLite can alter a constraint only if it has a name.
SQLModel.metadata.naming_convention = {
    "ix": "ix_%(column_0_label)s",
    "uq": "uq_%(table_name)s_%(column_0_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "pk": "pk_%(table_name)s",
}


def now() -> datetime:
    return datetime.now(UTC)


def storable(text: str) -> str:
    """Text from outside, less what a database refuses: NUL and lone surrogates."""
    return re.sub("[\0\ud800-\udfff]", "\N{REPLACEMENT CHARACTER}", text)


def words(kind: type[StrEnum], *, nullable: bool = False, index: bool = False) -> Column[str]:
    """A column of an enum's values as plain text, so that adding one needs no migration."""
    type_ = Enum(kind, native_enum=False, length=20, values_callable=lambda e: list(map(str, e)))
    return Column(type_, nullable=nullable, index=index)


class Row(SQLModel):
    """The base of the tables whose rows have an id."""

    id: int = Field(default=None, primary_key=True)
    """The id, given when the row is flushed. Both sides share the count, so none is ever mailed."""
