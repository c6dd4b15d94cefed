"""Tells from an SMTP server's refusal whose trouble it is: the host's, the mail's or the address's.

Providers' codes disagree, so their words count first. In doubt the mail is kept.
"""

import re
from typing import Literal

from pbem.mail.transport.interfaces import (
    BadContent,
    Blocked,
    Deferred,
    MailTrouble,
    Refused,
    Undeliverable,
)

Step = Literal["MAIL", "RCPT", "DATA"]

_FIRST_LASTING = 500
_TOO_BIG = 552


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_ADDRESS = re.compile(r"[\w.+=-]+@[\w-]+(?:\.[\w-]+)*")
_LINK = re.compile(r"https?://\S+")
_SIZE = _any_of(
    r"\b[45]\.(?:3\.4|2\.3)\b",
    r"(?:message|mail|file|data|maximum|max) ?(?:size|length)|size (?:limit|exceed)",
    r"(?:message|attachment) exceeds",
    r"too (?:big|large|long|much mail data)|insufficient (?:system )?storage",
)
_CONNECTION = _any_of(r"concurrent|(?:per|this|one|single|same) (?:connection|session)")
_RECIPIENTS_LIMIT = _any_of(
    r"\b[45]\.2\.(?:2|12[12])\b(?!.*submission)",
    r"mailbox (?:is )?(?:full|over|quota)(?!.*submission)",
    r"trying to contact|tried to reach is over|storage allocation",
    r"recipient(?:'s| is| has)\b.*(?:quota|limit|full|exceed|storage)",
)
_CAP = _any_of(
    r"\b[45]\.4\.5\b",
    r"quota|limit|exceed|throttl|too (?:many|much|fast|quickly)|\brate\b|daily|hourly",
    r"per (?:day|hour|minute)",
)
_SENDER = _any_of(
    r"\b5\.1\.[78]\b",
    r"sender|send ?as|sending|submission|outbound|outgoing|from:? (?:address|header|field|domain)",
    r"mail from|envelope.from|return.path|not owned|not verified|authenticat|log ?in\b|\bauth\b",
    r"your (?:account|domain|ip|mailbox)|client host|\b(?:spf|dkim|dmarc|helo|ehlo)\b",
)
_RELAYING = _any_of(r"relay(?! recipient table)|rcpthosts|not (?:a )?local|gateway")
_GREYLISTING = _any_of(r"gr[ae]y.?list")
_ATTACHMENT = _any_of(r"attachment|virus|malware|infected")
_CONTENT = _any_of(r"\b5\.6\.\d+\b|content|spam|phish|\burls?\b|\bmime\b")
_NO_SUCH_ADDRESS = _any_of(
    r"\b5\.1\.(?:[1-36]|10)\b|\b5\.2\.1\b",
    r"(?:no such|unknown|invalid|bad|illegal|unroute?able|non-?existent) "
    r"(?:local )?(?:user|recipient|mailbox|address|account|domain|person)",
    r"(?:user|recipient|mailbox|address|account|domain) ?(?:is |was )?"
    r"(?:unknown|not ?found|does ?n.t exist|reserved)",
    r"no mailbox|null mx",
)


def refusal(step: Step, code: int, words: str, sender: str, recipient: str) -> Exception:
    """The exception for a reply with this code and these words, which it repeats."""
    named = {address.lower() for address in _ADDRESS.findall(words)}
    said = _ADDRESS.sub("", _LINK.sub("", words))
    lasting, after_data = code >= _FIRST_LASTING, step == "DATA"
    of_recipient = step != "MAIL" and _RECIPIENTS_LIMIT.search(said)
    if of_recipient or _CONNECTION.search(said):
        return Refused(words, after_data=after_data) if lasting else Deferred(words)
    if _SIZE.search(said) or (after_data and _ATTACHMENT.search(said)):
        return BadContent(words) if lasting else Deferred(words)
    if _CAP.search(said):
        return Blocked(words)
    if step == "MAIL":
        return Blocked(words) if lasting else MailTrouble(f"the SMTP server says {words}")
    of_sender = _SENDER.search(said) or (sender.lower() in named and recipient.lower() not in named)
    if of_sender and not _GREYLISTING.search(said):
        return Blocked(words)
    if not lasting:
        return Deferred(words, after_data=after_data)
    if _RELAYING.search(said):
        return Refused(words)
    if after_data and (code == _TOO_BIG or _CONTENT.search(said)):
        return BadContent(words)
    if _NO_SUCH_ADDRESS.search(said) and (not after_data or recipient.lower() in named):
        return Undeliverable(words)
    return Refused(words, after_data=after_data)


def is_about_the_connection(words: str) -> bool:
    """Whether a refusal says that this connection has carried all the mail it may."""
    return _CONNECTION.search(words) is not None
