"""The sure and the weak marks of mail that no player wrote."""

import pytest

from pbem.mail.reading.automatic_mail import is_surely_automatic, kind_by_form
from pbem.mail.reading.parsing import parse


def judged(header):
    sender = "" if header.startswith("From:") else "From: Anna <anna@example.org>\n"
    raw = f"{sender}{header}\n\nend\n".encode()
    return kind_by_form(parse(raw)), is_surely_automatic(parse(raw))


@pytest.mark.parametrize(
    ("header", "kind"),
    [
        ("Auto-Submitted: auto-replied", "auto-reply"),
        ("Return-Path: < >", "auto-reply"),
        ("X-Autoreply: yes", "auto-reply"),
        ("Precedence: auto_reply", "auto-reply"),
        ("Delivered-To: judge@example.org\nDelivered-To: Autoresponder", "auto-reply"),
        ("Content-Type: multipart/report; report-type=delivery-status", "bounce"),
        ("Content-Type: multipart/report; report-type=disposition-notification", "read-receipt"),
        ("X-Failed-Recipients: anna@example.org", "bounce"),
        ("From: Mail Delivery System <MAILER-DAEMON@example.org>", "bounce"),
        ("From: MAILER-DAEMON", "bounce"),
        ("Content-Disposition: reaction", "reaction"),
    ],
)
def test_sure_marks(header, kind):
    assert judged(header) == (kind, True)


@pytest.mark.parametrize(
    ("header", "kind"),
    [
        ("Precedence: bulk", "auto-reply"),
        ("Precedence: list", "list"),
        ("List-Id: <club.example.org>", "list"),
        ("Subject: Read: my orders", "read-receipt"),
        ("Subject: Auto: my orders", "auto-reply"),
        ("Subject: Mail delivery is slow, so here they are again", "bounce"),
        ('From: "Anna, the mailer-daemon" <anna@example.org>', "bounce"),
        ("From: Postmaster General <anna@example.org>", "bounce"),
        ("From: postmaster@example.org", "bounce"),
        ("From: Anna <Post_Master@example.org>", "bounce"),
        ("From: no-reply@example.org", "auto-reply"),
        ("From: Shop <NoReply@example.org>", "auto-reply"),
        ("From: do-not-reply@example.org", "auto-reply"),
        ("From: donotreply+17@example.org", "auto-reply"),
        ("From: accounts-noreply@example.org", "auto-reply"),
        ("From: bounces+17@example.org", "auto-reply"),
    ],
)
def test_weak_marks(header, kind):
    assert judged(header) == (kind, False)


@pytest.mark.parametrize(
    "header",
    [
        "List-Unsubscribe: <https://relay.example.org/u/1>",
        "X-Auto-Response-Suppress: All",
        "Auto-Submitted: no",
        "Delivered-To: autoresponder@example.org",
        "From: bruno.reply@example.org",
        "From: bouncer@example.org",
        "From: anna@postmaster.example.org",
        "From: anna@noreply.example.org",
    ],
)
def test_what_is_no_mark(header):
    assert judged(header) == ("orders", False)
