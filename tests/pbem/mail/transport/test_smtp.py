"""The replies are modelled on providers' documents and public reports. None was captured."""

import pytest

from pbem.mail.transport.interfaces import (
    BadContent,
    Blocked,
    Deferred,
    MailTrouble,
    Refused,
    Unconfirmed,
    Undeliverable,
)
from tests.support.processes import wait_until
from tests.support.provider import DAWDLE, HANG_UP, TAKE_AND_HANG_UP, running_provider

MAIL = b"Subject: demo\r\n\r\n.\r\nend\r\n"
NATO = "nato@example.org"

THE_HOSTS_TROUBLE = """\
550 User judge@example.org has exceeded its 24-hour sending limit. It will reset in 21 hours.
550 5.1.0 <judge@example.org>: Sender address rejected: User unknown in virtual mailbox table
550 5.1.1 <judge@example.org>: User unknown
550 Sender verify failed
553 Sender address rejected: not owned by user
550 Domain example.org has exceeded the max emails per hour (100/100 (100%)) allowed.
550 5.4.5 Daily user sending limit exceeded.
552 5.7.1 Daily sending quota exceeded
554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException
554 5.2.2 mailbox full; STOREDRV.Submission.Exception:QuotaExceededException
554 5.2.0 STOREDRV.Submission.Exception:OutboundSpamException
550 5.1.8 Access denied, bad outbound sender AS(42004)
550 5.1.90 Your message can't be sent because you've reached your daily limit for message recipients
550 5.7.60 SMTP; Client does not have permissions to send as this sender
554 Message rejected: Email address is not verified.
454 Throttling failure: Maximum sending rate exceeded.
451 4.7.1 Ratelimit exceeded
450 4.7.1 Error: too much mail from 192.0.2.1
450 Requested mail action not taken: mailbox unavailable. Mail send limit exceeded.
550 Requested action not taken: mailbox unavailable. Sender address is not allowed.
554 5.7.1 <nato@example.org>: Recipient address rejected: Policy rejection: quota exceeded
550 Outgoing mail from "judge@example.org" has been suspended.
550 SMTP AUTH is required on port 587
550 5.7.1 Your account has been blocked for spam"""

OTHER_REPLIES = [
    ("RCPT", "450 4.2.0 Greylisted, try later", Deferred),
    ("RCPT", "450 4.2.1 The user you are trying to contact is receiving at a high rate", Deferred),
    ("DATA", "451 4.3.0 Out of space", Deferred),
    ("DATA", "432 4.3.2 Concurrent connections limit exceeded", Deferred),
    ("RCPT", HANG_UP, Deferred),
    ("RCPT", "550 5.1.1 No such user", Undeliverable),
    ("RCPT", "550 5.1.1 That does not exist. Check the recipient's email address", Undeliverable),
    ("RCPT", "550 No such user here", Undeliverable),
    ("RCPT", "550 5.1.1 User unknown in relay recipient table", Undeliverable),
    ("RCPT", "550 5.1.1 <sender.quota@example.org>: Recipient address rejected", Undeliverable),
    ("RCPT", "550 5.1.10 RESOLVER.ADR.RecipientNotFound", Undeliverable),
    ("RCPT", "501 5.1.5 Recipient address reserved by RFC 2606", Undeliverable),
    ("RCPT", "554 5.7.1 <nato@example.org>: Relay access denied", Refused),
    ("RCPT", "550 relay not permitted", Refused),
    ("RCPT", "553 sorry, that domain isn't in my list of allowed rcpthosts (#5.7.1)", Refused),
    ("RCPT", "552 5.2.2 Mailbox full: quota exceeded", Refused),
    ("RCPT", "550 Administrative prohibition", Refused),
    ("DATA", "554 Transaction failed", Refused),
    ("MAIL", "552 5.3.4 Message size exceeds fixed limit", BadContent),
    ("RCPT", "552 Message size exceeds maximum permitted", BadContent),
    ("DATA", "552 Too much mail data", BadContent),
    ("DATA", "552 5.7.0 This message was blocked because of a security issue", BadContent),
    ("DATA", "552 5.2.3 Your message exceeded Google's message size limits", BadContent),
    ("DATA", "554 5.7.1 Forbidden attachment", BadContent),
    ("DATA", "554 5.7.1 Message rejected under suspicion of SPAM", BadContent),
    ("DATA", "554 5.7.1 Sending this kind of attachment is not allowed", BadContent),
    ("DATA", "552 Message exceeds the limit of 1 MB", BadContent),
    ("RCPT", "450 4.1.8 Sender address rejected: Domain not found", Blocked),
    ("RCPT", "450 4.7.1 Sender address rejected: greylisted", Deferred),
    ("MAIL", "550 No", Blocked),
    ("MAIL", "421 4.7.0 Try again later, closing connection", MailTrouble),
    ("MAIL", "530 5.7.0 Authentication required", MailTrouble),
    ("MAIL", HANG_UP, MailTrouble),
    ("DATA", HANG_UP, Unconfirmed),
]


@pytest.fixture
def provider():
    with running_provider() as provider:
        yield provider


def outcome(sender):
    try:
        sender.send(NATO, MAIL)
    except (Deferred, Undeliverable, MailTrouble) as error:
        return type(error)
    return None


@pytest.mark.parametrize("step", ["MAIL", "RCPT", "DATA"])
def test_a_cap_or_a_refusal_of_the_sender_is_the_hosts_trouble_at_any_step(provider, step):
    sender = provider.sender()
    for reply in THE_HOSTS_TROUBLE.splitlines():
        provider.answer(step, reply)
        assert outcome(sender) is Blocked, reply


def test_a_refusal_is_final_only_if_it_clearly_blames_the_address_or_the_mail(provider):
    sender = provider.sender()
    for step, reply, expected in OTHER_REPLIES:
        provider.answer(step, reply)
        assert outcome(sender) is expected, reply


def test_a_batch_of_the_very_bytes_goes_over_one_login_despite_a_refusal(provider):
    provider.answer("RCPT", "550 5.1.1 No such user", to="nobody@example.org")
    sender = provider.sender()
    for _ in range(3):
        sender.send(NATO, MAIL)
        with pytest.raises(Undeliverable):
            sender.send("nobody@example.org", MAIL)
    sender.close()
    assert (provider.taken, provider.logins, provider.quits) == ([(NATO, MAIL)] * 3, 1, 1)


def test_an_idle_connection_is_closed(provider):
    provider.sender(idle_seconds=0).send(NATO, MAIL)
    wait_until(lambda: provider.quits == 1)


def test_a_server_may_hang_up_after_each_mail(provider):
    provider.answer("DATA", TAKE_AND_HANG_UP)
    sender = provider.sender()
    assert [outcome(sender) for _ in range(3)] == [None] * 3
    assert (len(provider.given), provider.logins) == (3, 3)


@pytest.mark.parametrize(
    ("step", "reply"),
    [
        ("MAIL", HANG_UP),
        ("MAIL", "421 4.4.2 Idle for too long"),
        ("MAIL", "530 5.7.0 Session expired"),
        ("RCPT", HANG_UP),
        ("RCPT", "452 4.5.3 Too many messages in this session"),
        ("DATA", "421 4.7.0 Closing"),
    ],
)
def test_a_used_connection_that_fails_is_replaced(provider, step, reply):
    sender = provider.sender()
    sender.send(NATO, MAIL)
    provider.rule = lambda at, *_: reply if at == step and provider.logins == 1 else None
    sender.send(NATO, MAIL)
    assert (len(provider.taken), provider.logins) == (2, 2)


def test_a_hang_up_after_the_mail_brings_no_copy_even_on_a_used_connection(provider):
    sender = provider.sender()
    sender.send(NATO, MAIL)
    provider.answer("DATA", HANG_UP)
    assert (outcome(sender), len(provider.given)) == (Unconfirmed, 2)


def test_the_answer_to_a_whole_mail_has_a_time_limit_of_its_own(provider):
    provider.answer("DATA", DAWDLE)
    assert outcome(provider.sender(timeout=600, data_timeout=0.05)) is Unconfirmed


def test_a_refusal_does_not_repeat_a_token(provider):
    provider.answer("DATA", "550 5.7.1 Bad Reply-To <judge+ABCDEFGH234567IJ.3@example.org>")
    with pytest.raises(Deferred, match=r"Reply-To <judge\+\.\.\.@example.org>"):
        provider.sender().send(NATO, MAIL)


def test_nothing_is_sent_in_clear_if_starttls_is_not_offered(provider):
    with pytest.raises(MailTrouble, match="STARTTLS"):
        provider.sender("starttls").send(NATO, MAIL)
    assert (provider.logins, provider.given) == (0, [])
