"""Each limit, just under and ten times over, in a process that is killed at 512 MB or 10 s."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from pbem.language.reader import LONGEST_LINE, MOST_CHARACTERS, MOST_LINES
from pbem.mail import limits

ROOT = Path(__file__).parents[3]
FROM = b"From: nato@example.org\n"
HTML = b"Content-Type: text/html\n\n"
FILE = b"Content-Type: image/png\nContent-Transfer-Encoding: base64\n\n"
ROOM = 300
"""For what stands around the filling."""


def mixed(*parts):
    body = b"".join(b"--b\n" + part + b"\n" for part in (b"\nend", *parts))
    return b"Content-Type: multipart/mixed; boundary=b\n\n" + body + b"--b--\n"


def nested(depth, inside=b"\nend\n"):
    level = b"Content-Type: multipart/mixed; boundary=%d\n\n--%d\n"
    return b"".join(level % (n, n) for n in range(depth)) + inside


def filled(piece, size):
    return piece * ((size - ROOM) // len(piece))


MAILS = {
    "too_large": (limits.LARGEST_MAIL, lambda n: mixed(FILE + filled(b"A" * 76 + b"\n", n))),
    "too_many_lines": (limits.MOST_MAIL_LINES, lambda n: mixed(FILE + filled(b"\n", n))),
    "too_many_headers": (limits.LARGEST_HEADERS, lambda n: filled(b"X: y\r\n", n) + b"\nend"),
    "too_many_parts": (limits.MOST_PARTS, lambda n: mixed(*[b"\n# a"] * (n - 2))),
    "too_deep": (limits.DEEPEST_PART, nested),
    "html_too_deep": (limits.DEEPEST_HTML, lambda n: HTML + b"<div>" * (n - 2) + b"end"),
    "too_much_text": (
        limits.MOST_TEXT,
        lambda n: b"\nend\n" + filled(b"> " + b"a " * 35 + b"\n", n),
    ),
}
ORDERS = {
    "lines": (MOST_LINES, lambda n: b"\n" + b"march 35-1 to 4120\n" * n),
    "characters": (MOST_CHARACTERS, lambda n: b"\nend\n" + filled(b"# " + b"a" * 70 + b"\n", n)),
    "line": (LONGEST_LINE, lambda n: b"\nmarch 35-1 to 4120 via" + b" 4119" * ((n - 22) // 5)),
}
TEXT = limits.MOST_TEXT
TAGS = TEXT // limits.TAG_WEIGHT
AWKWARD = {
    "deep and long": lambda: nested(limits.DEEPEST_PART, FILE + b"\n" * 399_000),
    "one line": lambda: mixed(FILE + filled(b"A", limits.LARGEST_MAIL)),
    "one header": lambda: b"Subject: " + filled(b"=?a?q?b?= ", limits.LARGEST_MAIL) + b"\n\nend",
    "parameters": lambda: mixed(*[b'Content-Type: a/b; name="' + b";" * 9000 + b"\n\n"] * 20),
    "tags": lambda: HTML + b"<td>a" * TAGS,
    "quotes": lambda: HTML + b"<blockquote>1</blockquote>1:" * (TAGS // 2),
    "lists": lambda: HTML + b"<ul><table><tr><td>" * 45 + b"a<br>" * (TAGS - 200),
    "margins": lambda: HTML + b'<p style="margin:9999999999px;padding-left:9999999999px">a' * 99,
    "fields": lambda: b"\n" + filled(b"a:\n", TEXT),
    "almost headings": lambda: b"\n" + filled(b"On " * 60 + b":\n", TEXT),
    "headings": lambda: b"\n" + filled(b"1.1.2027 10:00 judge@example.org:\nblow all\n", TEXT),
    "quoted headings": lambda: b"\n" + filled(b"> Sent: 1.1.2027 10:00 " * 40 + b"\n", TEXT),
    "long lines": lambda: b"\n" + b"".join(b"%d " % n * 45 + b"\n" for n in range(990)),
    "files of headings": lambda: mixed(
        *[b"Content-Disposition: attachment\n\n" + (b"Op " * 60 + b":\n") * 25] * 190
    ),
    "unclosed armour": lambda: (
        b"\n-----BEGIN PGP SIGNED MESSAGE-----\n-----BEGIN PGP SIGNATURE-----" + b"\n" * 399_000
    ),
    "spaces": lambda: b"\n" + filled(b" ", TEXT) + b"a",
    "marks": lambda: b"\n" + filled(b"> ", TEXT),
    "armour": lambda: b"\n" + filled(b"-----BEGIN PGP SIGNED MESSAGE-----\nHash: a\n", TEXT),
    "links": lambda: b"\n" + filled(b"<tel:", TEXT),
    "flowed": lambda: b"Content-Type: text/plain; format=flowed\n\n" + filled(b"ab \n", TEXT),
    "changed quote": lambda: b"\n" + b"".join(b"> mrach a %d b\n" % n for n in range(50_000)),
    "long quoted lines": lambda: b"\n" + filled(b"> " + b"mrach 35-1 too " * 130 + b"\n", TEXT),
    "bounce": lambda: b"Return-Path: <>\n\n" + filled(b"<a@b " * 15 + b"\n", limits.LARGEST_MAIL),
}


@pytest.fixture(scope="module")
def strain(tmp_path_factory):
    path = tmp_path_factory.mktemp("limits") / "inbox" / "mail.eml"
    path.parent.mkdir()

    def strain(mail):
        path.write_bytes(FROM + mail)
        print(path, file=reader.stdin, flush=True)
        outcome = json.loads(reader.stdout.readline())
        (path.parent / "read" / path.name).unlink(missing_ok=True)
        print(outcome)
        assert outcome.get("sender") == "nato@example.org"
        return outcome

    command, pipe = [sys.executable, "-m", "tests.pbem.mail.strain"], subprocess.PIPE
    with subprocess.Popen(command, cwd=ROOT, stdin=pipe, stdout=pipe, text=True) as reader:
        yield strain


@pytest.mark.parametrize("name", MAILS | ORDERS)
def test_just_under_a_limit_the_orders_are_read(strain, name):
    most, mail = (MAILS | ORDERS)[name]
    outcome = strain(mail(most))
    assert (outcome["doubt"], outcome["errors"]) == (None, [])
    assert outcome["orders"] == (most if name == "lines" else 1)


@pytest.mark.parametrize("name", MAILS)
def test_a_mail_ten_times_over_is_refused(strain, name):
    most, mail = MAILS[name]
    outcome = strain(mail(10 * most))
    assert (outcome["doubt"], outcome["orders"]) == ([name, most], 0)


@pytest.mark.parametrize("name", ORDERS)
def test_orders_ten_times_over_are_refused(strain, name):
    most, mail = ORDERS[name]
    outcome = strain(mail(10 * most))
    assert outcome["orders"] == 0
    limit = outcome["doubt"][1] if outcome["doubt"] else None
    assert limit in (TEXT, most) or f"{most:,}" in outcome["errors"][0]


@pytest.mark.soak
@pytest.mark.parametrize("name", AWKWARD)
def test_the_costliest_shapes_within_the_limits(strain, name):
    strain(AWKWARD[name]())


def test_the_manual_gives_each_limit():
    manual = (ROOT / "docs/reference/limits.md").read_text(encoding="utf-8")
    assert all(f"| {most:,} |" in manual for most, _ in (MAILS | ORDERS).values())
