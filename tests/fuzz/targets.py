"""What must hold for any input. Each target comes with the inputs that fuzzing starts from."""

import tomllib
from datetime import UTC, datetime
from email import message_from_bytes
from functools import cache, lru_cache
from pathlib import Path

from pbem.catalog import Catalog
from pbem.language.reader import normalised_orders, read_orders
from pbem.mail.compose import Heading, Rendered, compose
from pbem.mail.reading.authenticity import authenticity
from pbem.mail.reading.incoming import read_mail
from pbem.mail.reading.own_text import Known
from pbem.mail.reading.quote_headings import Marks
from tests.pbem.language.positions import POSITIONS, SAMPLES, position, read

ROOT = Path(__file__).parents[2]
SENT = "Reply with your orders, for example:\n\nactivate 36\nmarch 36-2 to 3918\n# end\n"
MAIL_WORDS = [
    *("\r\n", "\r\n\r\n", "\r\n> ", "\r\n-- \r\n", "=?utf-8?q?", "=?utf-8?b?", "?=", "=0D=0A"),
    *("Content-Type: ", "multipart/mixed; boundary=", "message/rfc822", "text/html"),
    *("; charset=", "; charset*=", "; filename*0*=", "; name*=", "; boundary*=", "utf-16", "utf-7"),
    *("Content-Transfer-Encoding: ", "base64", "x-uuencode", "; format=flowed; delsp=yes"),
    *("<blockquote>", "</blockquote>", "<table><tr><td>", "<s>", "<pre>", "<!--", "&#1;"),
    *("&#xfdd0;", ' style="display:none"', "Return-Path: <>", " wrote:", "march 35-1 to 4120"),
]


def mail(data):
    known = Known(Marks(("judge@example.org",), "Referee"), sent={"<1@example.org>": SENT})
    read = read_mail(data, recall=lambda _: known)
    assert not (read.text and (read.doubt or read.kind != "orders"))
    assert (read.bounce is not None) == (read.kind == "bounce")
    doubt = read.doubt
    stored = (read.text, read.headers, read.subject, read.date, *(doubt.lines if doubt else ()))
    assert b"\0" not in "".join(stored).encode()
    authenticity(read, "example.org")
    assert header_names(read.subject, read.sender, read.message_id) == header_names()


@lru_cache
def header_names(subject="demo", sender=None, message_id=None):
    """Of an answer that repeats what it can of a mail."""
    heading = Heading(
        sender="judge@example.org",
        sender_name=subject,
        recipient=sender or "nato@example.org",
        reply_to="judge@example.org",
        date=datetime(2026, 3, 7, tzinfo=UTC),
        message_id="<2@example.org>",
        references=(message_id or "<1@example.org>",),
        is_answer=True,
    )
    return message_from_bytes(compose(heading, Rendered(subject, "", ""))).keys()


def mail_seeds():
    return [path.read_bytes() for path in sorted((ROOT / "tests/mail-samples").rglob("*.eml"))]


@cache
def scenario():
    return Catalog().scenario("20.1")


def orders(data):
    text = data.decode(errors="ignore")
    reading = read_orders(text, scenario().board, scenario().forces)
    numbers = [line.number for line in reading.written]
    assert numbers == sorted(set(numbers))
    assert all(error.reason and error.line in (None, *numbers) for error in reading.errors)
    assert all(line.number in numbers for line in reading.lines)
    normalised_orders(text)
    name = list(POSITIONS)[len(data) % len(POSITIONS)]
    found = read(name, text).understanding
    assert all(problem.reason for problem in found.verdict.errors + found.verdict.warnings)
    if found.orders.lines and not found.verdict.errors:
        scenario_ = position(name)[0].state.scenario
        stored = "\n".join(line.text for line in found.orders.written)
        assert read_orders(stored, scenario_.board, scenario_.forces).lines == found.orders.lines


def order_seeds():
    """Every line of the help that could be an order, and mails in everyday words."""
    texts = strings(tomllib.loads((ROOT / "pbem/language/help.toml").read_text(encoding="utf-8")))
    lines = sorted({text for text in texts if normalised_orders(text)})
    lines += [
        case["text"] for case in tomllib.loads((SAMPLES / "kinds.toml").read_text("utf-8"))["case"]
    ]
    return [line.encode() for line in lines] + ["\n".join(lines[::9]).encode()]


def strings(data):
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list):
        for each in data.values() if isinstance(data, dict) else data:
            yield from strings(each)


def order_words():
    return sorted({word for seed in order_seeds() for word in seed.decode().split()})


TARGETS = {
    "mail": (mail, mail_seeds, lambda: MAIL_WORDS),
    "orders": (orders, order_seeds, order_words),
}
