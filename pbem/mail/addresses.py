"""Mail addresses, and the seat tokens that travel in them or in the subject."""

import base64
import hashlib
import re
import secrets
from dataclasses import dataclass

_ATOM = r"[a-z0-9!#$%&'*+/=?^_`{|}~-]+"
_LABEL = r"[a-z0-9](?:[a-z0-9-]*[a-z0-9])?"
_ADDRESS = re.compile(rf"{_ATOM}(?:\.{_ATOM})*@{_LABEL}(?:\.{_LABEL})*")
_LONGEST_ADDRESS = 254
_LONGEST_LOCAL_PART = 64

_TAG = r"([a-z2-7]{16})(?:\.([0-9]{1,6}))?"
_LONGEST_TAG = 23
_MOST_TAGS = 20
"""The most tags taken from one mail, since each is looked up in the database."""
_IN_ADDRESS = re.compile(rf"\+{_TAG}@")
_IN_SUBJECT = re.compile(rf"\[{_TAG}\]")

PROBE_SUBJECT = "pbem doctor"


@dataclass(frozen=True)
class Tag:
    """A seat's token, and the number of the question that a mail asks or answers."""

    token: str
    question: int | None = None

    def __str__(self) -> str:
        return self.token if self.question is None else f"{self.token}.{self.question}"

    def in_address(self, address: str) -> str:
        return address.replace("@", f"+{self}@")

    def in_subject(self) -> str:
        return f"[{self}]"


def new_token() -> str:
    """A token of 80 random bits, in one letter case because some mail programs change it."""
    return base64.b32encode(secrets.token_bytes(10)).decode().lower()


def find_tags(recipients: str, subject: str) -> tuple[Tag, ...]:
    found = _IN_ADDRESS.findall(recipients.lower()) + _IN_SUBJECT.findall(subject.lower())
    first = list(dict.fromkeys(found))[:_MOST_TAGS]
    return tuple(Tag(token, int(number) if number else None) for token, number in first)


def without_tokens(text: str) -> str:
    for pattern, blank in ((_IN_ADDRESS, "+...@"), (_IN_SUBJECT, "[...]")):
        text = re.sub(pattern.pattern, blank, text, flags=re.IGNORECASE)
    return text


def is_probe(subject: str) -> bool:
    """Whether a mail is one that `pbem doctor` sent, or a reply to one."""
    return PROBE_SUBJECT in subject


def is_own(sender: str | None, address: str) -> bool:
    """Whether `sender` is the referee's address, or a plus form of it."""
    local, _, domain = address.partition("@")
    own = rf"{re.escape(local)}(\+[^@]*)?@{re.escape(domain)}"
    return re.fullmatch(own, sender or "") is not None


def plain_address(text: str) -> str:
    """The address in lower case. Raises ValueError unless `text` is one bare address."""
    address = text.strip().lower()
    if len(address) > _LONGEST_ADDRESS or not _ADDRESS.fullmatch(address) or "=?" in address:
        raise ValueError(f"{text!r} is not a plain mail address, such as nato@example.org")
    return address


def referee_address(text: str) -> str:
    """The referee's own address in lower case. Raises ValueError if a tag would not fit."""
    address = plain_address(text)
    room = _LONGEST_LOCAL_PART - _LONGEST_TAG - 1
    if address.index("@") > room:
        raise ValueError(f"the part before the @ may have {room} characters at most")
    return address


def domain_of(address: str) -> str:
    return address.rpartition("@")[2]


def mailbox_of(address: str) -> str:
    """A hash of an address that ignores any plus tag and, at Gmail, any dots."""
    local, _, domain = address.rpartition("@")
    local = local.partition("+")[0]
    if domain in ("gmail.com", "googlemail.com"):
        local, domain = local.replace(".", ""), "gmail.com"
    return hashlib.sha256(f"{local}@{domain}".encode()).hexdigest()
