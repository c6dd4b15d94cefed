"""Marks, tokens and codes derived from a seat's key, so that a restore makes the same again."""

import base64
import hmac
import re

from engine.view import View
from pbem.store.tables import Seat

_MARKED_ID = re.compile(r"<[0-9a-f]{24}\.([0-9a-f]{12})@")


def next_mark(seat: Seat, view: View) -> str:
    """The mark for a seat's next report: a hash of its position and of all earlier reports."""
    units = [(unit.id, str(unit.hex), unit.steps) for unit in view.units]
    return _digest(seat, f"mark {seat.mark} {seat.question} {units}")[:6].hex()


def with_mark(message_id: str, mark: str) -> str:
    return message_id.replace("@", f".{mark}@") if mark else message_id


def mark_in(message_id: str | None) -> str | None:
    found = _MARKED_ID.match(message_id or "")
    return found[1] if found else None


def derived_token(seat: Seat, purpose: str) -> str:
    """A new token for a seat. It looks random, and cannot be guessed from the present one."""
    return as_token(_digest(seat, f"token {seat.token} {purpose}"))


def change_code(seat: Seat, invitation_token: str) -> str:
    """The code with which a seat's own address, the only one sent it, allows a move."""
    return as_token(_digest(seat, f"change {invitation_token}"))[:8]


def as_token(digest: bytes) -> str:
    return base64.b32encode(digest[:10]).decode().lower()


def _digest(seat: Seat, text: str) -> bytes:
    return hmac.digest(seat.key, text.encode(), "sha256")
