"""What the receiving server found out about a mail's From (RFC 8601)."""

import re
from dataclasses import dataclass
from enum import StrEnum

from pbem.mail.addresses import domain_of
from pbem.mail.reading.incoming import Incoming

MICROSOFT = "microsoft"
_MICROSOFT_NAMES = (MICROSOFT, "mx.microsoft.com")
"""The names that trust Microsoft's server, which signs with the second or with none."""

_PROPERTY = re.compile(r"([\w./-]+) ?= ?(\S+)")
_IDENTITIES = {
    "dmarc": ("header.from",),
    "dkim": ("header.d", "header.i"),
    "spf": ("smtp.mailfrom",),
}


class Authenticity(StrEnum):
    """Whether the receiving server found that a mail is truly from its sender."""

    PASSED = "passed"
    FAILED = "failed"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class _Result:
    method: str
    outcome: str
    domain: str


def authenticity(mail: Incoming, trusted_server: str) -> Authenticity:
    """The trusted server's verdict. Only the topmost header counts: senders can forge others."""
    server, trusted = checked_by(mail), trusted_server.lower()
    names = _MICROSOFT_NAMES if server == MICROSOFT else (server,)
    if not (trusted and mail.sender and any(_within(name, trusted) for name in names)):
        return Authenticity.UNKNOWN
    domain = domain_of(mail.sender)
    found = {
        (result.method, result.outcome)
        for result in map(_result, _clauses(mail.authentication))
        if result and (_within(domain, result.domain) or _within(result.domain, domain))
    }
    if ("dmarc", "fail") in found:
        return Authenticity.FAILED
    if any(outcome == "pass" for _, outcome in found):
        return Authenticity.PASSED
    # Forwarding breaks SPF and lists break DKIM, so neither alone shows a forgery.
    return Authenticity.UNKNOWN


def checked_by(mail: Incoming) -> str:
    """The server that signs the topmost header; empty if there is none."""
    first = _clauses(mail.authentication)[0]
    name = "".join(first.split()[:1])
    return MICROSOFT if "=" in first or name in _MICROSOFT_NAMES else name


def _within(name: str, domain: str) -> bool:
    return name == domain or name.endswith(f".{domain}")


def _clauses(value: str) -> list[str]:
    """A header's clauses, without the comments and quoted strings that a sender can choose."""
    kept, depth, quoted = [], 0, False
    for piece in re.findall(r'\\.|[()"]|[^()"\\]+', value.lower()):
        if piece == '"' and not depth:
            quoted = not quoted
        elif piece in ("(", ")") and not quoted:
            depth = max(0, depth + (1 if piece == "(" else -1))
        elif not depth and (not quoted or re.fullmatch(r"[\w.@+-]+", piece)):
            kept.append(piece)
    return "".join(kept).split(";")


def _result(clause: str) -> _Result | None:
    properties = _PROPERTY.findall(clause[:500])
    if not properties:
        return None
    (method, outcome), *rest = properties
    names = _IDENTITIES.get(method.partition("/")[0], ())
    identity = next((value for name, value in rest if name in names), None)
    return _Result(method.partition("/")[0], outcome, domain_of(identity)) if identity else None
