"""Conditions that pick out the kinds of outgoing mail."""

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, select

from pbem.store.tables import OutboxRow, OutboxState, Priority

IS_WAITING = col(OutboxRow.state) == OutboxState.WAITING
IS_ALERT = col(OutboxRow.topic).startswith("alerts/")
IS_MINOR = col(OutboxRow.seat_id).is_(None) & (col(OutboxRow.priority) != Priority.REPORT)
"""Mail that no game waits for, such as a stranger's welcome."""


def is_of_kind(db: Session, row: OutboxRow, kind: ColumnElement[bool]) -> bool:
    return db.exec(select(OutboxRow.id).where(OutboxRow.id == row.id, kind)).first() is not None
