"""What a mail system's notice says happened. All the notices are model-written."""

import base64
import quopri

import pytest

from pbem.mail.addresses import Tag
from pbem.mail.reading.incoming import read_mail

ID = "<0123456789abcdef01234567.0123456789ab@example.org>"
TAG = Tag("abcdefgh234567ij", 3)
DAEMON = "From: MAILER-DAEMON@mx.example.org"
RETURNED = f"""Received: by mx.example.org
From: Air & Armor referee <judge@example.org>
To: anna@example.org
Reply-To: judge+{TAG}@example.org
Subject: Air & Armor: trial
Message-ID: <replaced@relay.example.org>
References: <{"f" * 24}@example.org> {ID}

Your move.
"""


def notice(words, headers=DAEMON, returned=RETURNED):
    return read_mail(f"{headers}\nTo: judge@example.org\n\n{words}\n\n{returned}".encode())


def multipart(*parts, headers=DAEMON, kind="multipart/report; report-type=delivery-status"):
    body = "".join(f"--b\nContent-Type: {part}\n" for part in parts)
    return read_mail(f"{headers}\nContent-Type: {kind}; boundary=b\n\n{body}--b--\n".encode())


@pytest.mark.parametrize(
    ("headers", "words"),
    [
        (DAEMON, "Tätä osoitetta ei ole."),
        ("From: MAILER-DAEMON (Mail Delivery System)", ""),
        ("From: <>\nSubject: failure notice", "Sorry."),
        ("From: Postmaster@example.org\nSubject: Mail System Error", "The account is disabled."),
        ("From: Mail Delivery System <mta@example.org>", "Es gibt kein solches Postfach."),
        ("From: admin@example.org\nSubject: Undeliverable: Air & Armor: delay", "Not found."),
        ("From: no-reply@example.org", "Could not be delivered to: anna@example.org"),
        ("Return-Path: <>\nFrom: gateway@example.org", "The server said 550 5.1.1 go away"),
        (DAEMON, "We tried for five days. 451 4.4.1 Temporary failure, please try again later"),
        (DAEMON, "Action: delayed\nStatus: 4.0.0\n\nAction: failed\nStatus: 5.0.0"),
        (DAEMON, "Action: expired"),
        (DAEMON, "Subject: Air & Armor: was delayed\nNo such address."),
        (DAEMON, "552 5.2.2 The recipient has exceeded his quota"),
        (DAEMON, "550 5.2.121 Recipient's per hour message receive limit exceeded"),
        (DAEMON, "host 10.5.1.8 said: 550 no"),
    ],
)
def test_a_mail_systems_notice_is_of_a_failure(headers, words):
    bounce = notice(words, headers).bounce
    assert (bounce.failed, bounce.sender_blocked, bounce.tags) == (True, False, (TAG,))
    assert ID in bounce.message_ids


@pytest.mark.parametrize(
    ("subject", "words"),
    [
        ("Delivery Status Notification (Delay)", "Hold on."),
        ("Warning: message 1a-2b delayed 24 hours", "Hold on."),
        ("Zustellung verzögert: Air & Armor: trial", "Bitte warten."),
        ("Notice", "THIS IS A WARNING MESSAGE ONLY."),
        ("Notice", "Your message has not yet\nbeen delivered. 451 4.7.1 Greylisted"),
        ("Notice", "It could not be delivered so far. We will keep trying."),
        ("Notice", "The daily sending limit was exceeded. The message will be retried."),
        ("Returned mail", "Action: delayed\nStatus: 4.4.1"),
        ("Delivered: Air & Armor: trial", ""),
        ("Successful Mail Delivery Report", ""),
        ("Notice", "Your message was successfully delivered."),
        ("Notice", "Action: relayed\nStatus: 2.0.0"),
        ("Notice", "Action: expanded"),
    ],
)
def test_unless_it_tells_of_a_delay_or_a_success(subject, words):
    bounce = notice(words, f"{DAEMON}\nSubject: {subject}").bounce
    assert (bounce.failed, bounce.sender_blocked) == (False, False)


def test_a_spam_complaint_is_no_failure():
    parts = ("message/feedback-report\n\nFeedback-Type: abuse\n", f"message/rfc822\n\n{RETURNED}")
    assert not multipart(*parts, kind="multipart/report; report-type=feedback-report").bounce.failed


@pytest.mark.parametrize(
    "headers",
    [
        "Return-Path: <>\nFrom: anna@example.org",
        "From: no-reply@example.org\nSubject: We have your request",
    ],
)
def test_an_away_message_that_returns_the_mail_is_no_notice(headers):
    assert notice("Back on 5.1.27. Ring 550 1234.", headers).kind == "auto-reply"


def test_a_providers_record_of_a_delivery_is_no_notice():
    record = f'{{"type":"Delivery","to":["anna@example.org"],"replyTo":"judge+{TAG}@example.org"}}'
    assert notice(record, "From: no-reply@example.org", returned="").kind == "auto-reply"


@pytest.mark.parametrize(
    "chat", ["My mail was delayed.", "Action: delivered", "You have reached a limit for sending"]
)
def test_the_returned_mails_words_count_for_nothing(chat):
    attached = multipart("text/plain\n\nNo.", f"message/rfc822\n\nTo: a@example.org\n\n{chat}")
    for mail in (notice("No.", returned=RETURNED + chat), attached):
        assert (mail.bounce.failed, mail.bounce.sender_blocked) == (True, False)


def test_a_report_with_ragged_fields():
    fields = "Diagnostic-Code: smtp; 550-5.0.0 closed\n550 for good\nStatus: 5.2.1\nAction: failed"
    bounce = multipart(f"message/delivery-status\n\nReporting-MTA: dns; mx\n\n{fields}\n").bounce
    assert (bounce.failed, bounce.status) == (True, "5.2.1")


@pytest.mark.parametrize(
    "kind",
    [
        "text/plain",
        "text/rfc822-headers",
        "message/rfc822",
        "message/global",
        "application/octet-stream",
    ],
)
@pytest.mark.parametrize(
    ("encoding", "encode"),
    [("7bit", bytes), ("base64", base64.encodebytes), ("quoted-printable", quopri.encodestring)],
)
def test_the_returned_mail_is_found_however_it_is_enclosed(kind, encoding, encode):
    part = f"{kind}\nContent-Transfer-Encoding: {encoding}\n\n{encode(RETURNED.encode()).decode()}"
    bounce = multipart("text/plain\n\nNo.", part).bounce
    assert (bounce.failed, ID in bounce.message_ids, bounce.tags) == (True, True, (TAG,))


@pytest.mark.parametrize("form", ["{}.", "&lt;{}&gt;", "[{}]"])
def test_our_id_is_found_without_its_brackets(form):
    assert ID in notice(f"Lost: {form.format(ID[1:-1])}", returned="").bounce.message_ids


def test_a_token_is_found_in_an_encoded_subject():
    subject = f"=?utf-8?q?Pr=C3=BCfung_=5B{TAG.token[:5]}?=\n =?utf-8?q?{TAG.token[5:]}=5D?="
    assert notice("No.", returned=f"Subject: {subject}\n").bounce.tags == (Tag(TAG.token),)


@pytest.mark.parametrize(
    ("headers", "words"),
    [
        (DAEMON, "You have reached a limit\nfor sending mail. Your message was not sent."),
        ("From: nobody@example.org", "You have reached a limit for sending mail."),
        (DAEMON, "550 5.4.5 Daily user sending limit exceeded."),
        (DAEMON, "Remote server returned '550 5.1.8 Access denied, bad outbound sender'"),
        (DAEMON, "Action: failed\nStatus: 5.1.90"),
        (DAEMON, "550 5.7.708 Service unavailable. Traffic not accepted from this IP."),
        (DAEMON, "Domain example.org has exceeded the max emails per hour (100/100) allowed."),
        (DAEMON, "Domain example.org has exceeded the max defers and failures per hour (5/5)."),
    ],
)
def test_the_senders_own_trouble(headers, words):
    assert notice(words, headers).bounce.sender_blocked
