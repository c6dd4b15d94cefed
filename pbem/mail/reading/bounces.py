"""Reading a mail system's notice: whether a mail failed, and which one.

A notice returns a report with its token, so none of its text is kept. That report may hold any
words at all, such as the opponent's chat, so only the notice's own words say what happened.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from email.message import Message
from itertools import takewhile

from pbem.mail.addresses import Tag, find_tags
from pbem.mail.decoding import decoded_words, header, parameter, part_text, raw_headers

_LOOKED_AT = 50_000
"""How many characters of a part are read. What matters stands at the top."""
_MOST_PARTS = 20
_MOST = 100
_CITING = ("In-Reply-To", "References", "X-Original-Message-ID", "To", "Subject")
_RETURNED_TYPES = (
    "message/rfc822",
    "message/global",
    "message/global-headers",
    "text/rfc822-headers",
)
_RETURNED_START = re.compile(
    r"(?im)^[> ]{0,9}(?:received|return-path|dkim-signature|message-id|references|reply-to):"
)
_SUBJECT_LINE = re.compile(r"(?im)^[> \t]{0,9}subject:.{0,998}(?:\n[ \t]+=\?.{0,99}){0,9}")
_TO_LINE = re.compile(r"(?im)^[> \t]{0,9}to:.*")
_ADDRESS = re.compile(r"(?<![\w.+=-])\w[\w.+='-]{0,63}@[a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63}){0,9}")
_OUR_ID = re.compile(r"[0-9a-f]{24}(?:\.[0-9a-f]{12})?@[a-z0-9.-]{0,252}[a-z0-9]")
"""The referee's Message-ID, even without brackets or inside a picture's Content-ID."""
_ANY_ID = re.compile(r"<[!-;=?A-~]{1,200}@[!-;=?A-~]{1,200}>")
_DAEMON_ADDRESS = re.compile(r"(?:^|<)mailer-daemon(?:@[^\s<>]*)?>?(?: \(.*\))?$", re.I)
_POSTMASTER_ADDRESS = re.compile(r"(?:^|<)post[-_.]?master@", re.I)

_ACTION = re.compile(r"(?im)^action: *(fail|expired|delayed|deliver|relayed|expanded)")
_STATUS = re.compile(r"(?<![0-9.])[45]\.[0-7]\.[0-9]{1,3}(?!\.?[0-9])")
_STATUS_LINE = re.compile(r"(?im)^status:.*")
_FAILURE = re.compile(
    r"\b[45][0-9][0-9][ -]#?[45]\.[0-7]\.[0-9]|undeliver|(?:not|n't) be delivered|unable to deliver"
    r"|delivery (?:has )?failed|user unknown|unknown user|no such (?:user|mailbox)",
    re.I,
)
_NO_FAILURE_SUBJECT = re.compile(
    r"delay|verzöger|retard|ritard|retras|atras|vertraag|success|erfolgreich|complaint|abuse"
    r"|^(?:warning|delivered|relayed|expanded|zugestellt|remis|entregado|return receipt)$"
    r"|delivery (?:confirmation|receipt)",
    re.I,
)
_NO_FAILURE = re.compile(
    r"warning (?:message )?only|only a (?:warning|temporary)|(?:is|been|was) delayed"
    r"|not (?:yet been|been yet) delivered|(?:not need|no need|n't need|not have) to re-?send"
    r"|will (?:be retried|retry|keep trying|continue (?:to try|trying))|still being retried"
    r"|attempts will continue"
    r"|(?:was|been) (?:successfully (?:delivered|relayed)|(?:delivered|relayed) (?:succ|to))",
    re.I,
)
_SENDER_BLOCKED = re.compile(
    # Microsoft's statuses. Anywhere else too, 5.1.8 finds fault with the sender's address.
    r"(?<![0-9.])5\.(?:1\.8|1\.90|7\.23[23]|7\.70[0-9]|7\.750)(?!\.?[0-9])"
    r"|reached a limit for sending|mail/answer/22839"  # Gmail
    r"|exceeded the max (?:emails|defers)|outgoing mail suspen"  # cPanel
    r"|(?:sending|smtp relay) (?:limit|quota) (?:\w+ ){0,2}(?:exceeded|reached)"
    r"|(?:exceeded|reached) (?:\w+ ){0,3}sending (?:limit|quota)",
    re.I,
)


@dataclass(frozen=True)
class Bounce:
    """What a failure notice says. Anyone can forge one, so match it to a mail that was sent."""

    failed: bool
    """Whether the mail failed, and was not merely delayed or delivered."""
    message_ids: tuple[str, ...]
    """All the ids that it cites: the returned mail's own, and those of its thread."""
    tags: tuple[Tag, ...]
    recipients: tuple[str, ...]
    """The addresses in its own words, and in the returned mail's To."""
    status: str
    """The status code, such as "5.1.1" (RFC 3463), or empty."""
    sender_blocked: bool
    """Whether it failed because the sender's own account is over a limit or barred."""
    sure: bool
    """Whether it is surely a notice, and not a person's mail with an odd sender or subject."""


def is_from_mail_system(message: Message) -> bool:
    """Whether a mail has a mark that only a mail system's notice bears."""
    return (
        message.get_content_type() == "multipart/report"
        or "X-Failed-Recipients" in message
        or _DAEMON_ADDRESS.search(header(message, "From")) is not None
    )


def tells_of_failure(message: Message) -> bool:
    """Whether a mail's own words are those of a failure notice."""
    words = " ".join(_own_words(message).split())
    return bool(_FAILURE.search(words) or _SENDER_BLOCKED.search(words))


def read_bounce(message: Message) -> Bounce:
    own = _own_words(message)
    failed = _has_failed(message, own)
    below = (f"{_head(part)}\n{_body(part)}" for part in _parts(message)[1:])
    content = "\n".join([_body(message), *below])
    cited = (f"{name}: {value}" for name in _CITING for value in raw_headers(message, name))
    text = "\n".join([*cited, content])
    subjects = " ".join(map(decoded_words, _SUBJECT_LINE.findall(text)[:_MOST_PARTS]))
    named = [own, header(message, "X-Failed-Recipients"), *_TO_LINE.findall(content)]
    status = _STATUS.search("\n".join([*_STATUS_LINE.findall(own), own]))
    ours = [f"<{found}>" for found in _OUR_ID.findall(text.lower())]
    return Bounce(
        failed=failed,
        message_ids=tuple(dict.fromkeys(ours + _ANY_ID.findall(text)))[:_MOST],
        tags=tuple(dict.fromkeys(find_tags(text, f"{subjects} {text}")))[:_MOST],
        recipients=tuple(dict.fromkeys(_ADDRESS.findall("\n".join(named).lower())))[:_MOST],
        status=status[0] if status else "",
        sender_blocked=failed and _SENDER_BLOCKED.search(" ".join(own.split())) is not None,
        sure=is_from_mail_system(message),
    )


def _has_failed(message: Message, own: str) -> bool:
    """Whether a notice tells of a failure, as a mail system's does unless it says otherwise."""
    if "feedback" in parameter(message, "report-type"):  # RFC 5965: it arrived, and is called spam.
        return False
    if actions := {action.lower() for action in _ACTION.findall(own)}:  # RFC 3464
        return bool(actions & {"fail", "expired"})
    if "X-Failed-Recipients" in message:
        return True
    # After a colon may come the returned mail's subject, with the name of the game.
    title = re.split(r"[:\[]", header(message, "Subject"))[0].strip()
    if _NO_FAILURE_SUBJECT.search(title) or _NO_FAILURE.search(" ".join(own.split())):
        return False
    is_reply = find_tags(header(message, "To"), header(message, "Subject"))
    return (
        is_from_mail_system(message)
        or (_POSTMASTER_ADDRESS.search(header(message, "From")) is not None and not is_reply)
        or _returns_mail(message)
        or tells_of_failure(message)
    )


def _returns_mail(message: Message) -> bool:
    """Whether a mail encloses another with its headers, as no person's reply does."""
    return any(
        _is_returned(part) or _RETURNED_START.search(_body(part)) for part in _parts(message)
    )


def _own_words(message: Message) -> str:
    """All that stands above the returned mail, the fields of a delivery report included."""
    above = takewhile(lambda part: not _is_returned(part), _parts(message))
    texts = (_body(part) if part is message else f"{_head(part)}\n{_body(part)}" for part in above)
    tops = (_RETURNED_START.split(text, maxsplit=1)[0] for text in texts)
    return _SUBJECT_LINE.sub("", "\n".join(tops))[: 2 * _LOOKED_AT]


def _parts(message: Message) -> list[Message]:
    return list(message.walk())[:_MOST_PARTS]


def _is_returned(part: Message) -> bool:
    return part.get_content_type() in _RETURNED_TYPES


def _head(part: Message) -> str:
    return "\n".join(f"{name}: {value}" for name, value in part.raw_items())[:_LOOKED_AT]


def _body(part: Message) -> str:
    if not part.is_multipart():
        return "" if part.get_content_maintype() == "image" else part_text(part)[:_LOOKED_AT]
    encoding = header(part, "Content-Transfer-Encoding").lower()
    if part.get_content_maintype() == "message" and encoding in ("base64", "quoted-printable"):
        # The library parses an enclosed mail without decoding it first.
        encoded = Message()
        encoded["Content-Transfer-Encoding"] = encoding
        encoded.set_payload("\n".join(_as_written(part))[:_LOOKED_AT].encode("ascii", "ignore"))
        return part_text(encoded)
    return (part.preamble or "")[:_LOOKED_AT]


def _as_written(enclosure: Message) -> Iterator[str]:
    for part in _parts(enclosure)[1:]:
        if head := _head(part):
            yield head
        if not part.is_multipart():
            yield str(part.get_payload())
