"""A referee that sends through a troublesome SMTP server on loopback."""

import json
from datetime import timedelta
from threading import Event

import pytest
import time_machine

from pbem.demo.correspondent import parse, plain_text, reply
from pbem.failure import Failure
from pbem.referee.context import Context
from pbem.referee.games.terms import read_terms
from pbem.referee.outgoing.outbox import Outbox
from pbem.referee.outgoing.resending import send_again
from pbem.referee.upkeep.health import check_health
from pbem.store.tables.columns import now
from pbem.store.tables.mail import OutboxRow, OutboxState
from pbem.store.tables.uptime import Stoppage
from tests.pbem.referee.incoming.test_admission import bounce
from tests.pbem.test_daemon import running
from tests.support.hosting import HOST, NATO, PACT, open_host
from tests.support.processes import wait_until
from tests.support.provider import DAWDLE, HANG_UP, running_provider

STRANGER = "stranger@example.net"
CAP = "550 5.4.5 Daily user sending limit exceeded."
POLICY = "554 5.7.1 Relay access denied"
CONTENT = "552 5.7.0 Its content presents a potential security issue."
LIMIT = "You have reached a limit for sending mail. Your message was not sent."


@pytest.fixture
def provider():
    with running_provider() as provider:
        yield provider


@pytest.fixture
def wait():
    with time_machine.travel(now()) as traveller:
        yield lambda **time: traveller.shift(timedelta(**time))


@pytest.fixture
def local(tmp_path, monkeypatch):
    """A host on SQLite alone, whose config the `pbem` command finds."""
    with open_host(tmp_path, monkeypatch) as host:
        yield host


def once(host, provider, *mails):
    """Run `serve --once`, and return its complaint."""
    host.deliver(*mails)
    try:
        host.daemon(provider.sender()).run_once(Event())
    except Failure as failure:
        return str(failure)
    return None


def send_due(host, provider):
    """What a daemon that has been running all along would send now."""
    outbox = Outbox(host.database, host.config, provider.sender())
    while outbox.send_next():
        pass


def answer(provider, address, words):
    return reply(provider.mails(address)[-1], address, words)


def problems(host):
    return " ".join(check_health(host.database, host.config).problems)


def states(host, address):
    return [row.state for row in host.rows(OutboxRow) if row.recipient == address]


def test_a_batch_goes_over_one_login(host, provider):
    for name in ("one", "two"):
        host.start(name)
    probes = 1
    assert (once(host, provider), len(provider.taken), provider.logins - probes) == (None, 4, 1)


def test_a_mail_on_which_the_server_hangs_up_holds_up_none_and_has_few_copies(host, provider, wait):
    provider.answer("DATA", HANG_UP, to=STRANGER)
    once(host, provider, host.fresh(STRANGER, "hello"))
    host.start()
    assert (once(host, provider), provider.recipients()) == (None, [NATO, PACT])
    for _ in range(3):
        once(host, provider)
    assert len(provider.given) == 2 + 2  # Restarts do not use up its tries.
    for _ in range(6):
        wait(days=1)
        assert once(host, provider) is None
    copies = [data for recipient, data in provider.given if recipient == STRANGER]
    assert (len(copies), len(set(copies)), states(host, STRANGER)) == (5, 1, [OutboxState.FAILED])


@pytest.fixture
def slow(host, provider, monkeypatch):
    """The server does not answer NATO's first report until it is hurried."""
    monkeypatch.setattr("pbem.referee.outgoing.outbox.SLOW_SECONDS", 0.05)
    provider.answer("DATA", DAWDLE, to=NATO)
    host.start()
    return host.daemon(provider.sender())


def test_a_slow_answer_holds_up_no_other_mail_and_brings_no_copy(host, provider, slow):
    with running(slow):
        wait_until(lambda: states(host, PACT) == [OutboxState.SENT])
        provider.hurry.set()
        wait_until(lambda: states(host, NATO) == [OutboxState.SENT])
    assert (provider.recipients(), len(provider.given)) == ([PACT, NATO], 2)


def test_serve_once_waits_for_a_slow_answer(host, provider, slow):
    dawdle = provider.rule
    provider.rule = lambda *facts: provider.hurry.set() if facts[1] == PACT else dawdle(*facts)
    slow.run_once(Event())
    assert (sorted(provider.recipients()), len(provider.given)) == ([NATO, PACT], 2)


def test_a_daemon_stops_without_waiting_for_a_slow_answer(host, provider, slow, monkeypatch):
    monkeypatch.setattr("pbem.daemon.daemon._SLOW_MAIL_SECONDS", 0)
    with running(slow):
        wait_until(lambda: states(host, PACT) == [OutboxState.SENT])
    assert "stopped before the server had answered" in host.summary().problems[0]


def test_a_seats_later_mail_waits_only_a_while_behind_one_put_off(game, provider, wait):
    provider.rule = lambda _, __, data: (
        "451 Later" if data and data == provider.given[0][1] else None
    )
    once(game, provider, *(game.latest(NATO).reply(f"help {word}") for word in ("march", "end")))
    wait(minutes=14)
    send_due(game, provider)
    assert provider.recipients() == []
    wait(minutes=2)
    send_due(game, provider)
    assert provider.recipients() == [NATO]


@pytest.mark.parametrize(
    ("offence", "parts", "note"),
    [
        (b"view.json", {"text/plain", "text/html", "image/png"}, "without its attachments"),
        (b"text/html", {"text/plain"}, "as plain text"),
    ],
)
def test_a_mail_refused_for_its_content_goes_with_less_in_it(host, provider, offence, parts, note):
    provider.rule = lambda _, __, data: CONTENT if data and offence in data else None
    host.start()
    assert once(host, provider) is None
    (mail,), whole = provider.mails(NATO), parse(provider.given[0][1])
    assert {part.get_content_type() for part in mail.walk() if not part.is_multipart()} == parts
    assert not any(part.is_attachment() for part in mail.walk())
    assert note in " ".join(plain_text(mail).split())
    assert all(mail[name] == whole[name] for name in ("Reply-To", "Subject", "Message-ID", "From"))
    once(host, provider, answer(provider, NATO, "blow none"))
    assert host.summary().awaited == "pact"


def test_a_mail_refused_in_every_form_fails_and_the_next_goes(game, provider):
    game.config.host_address = HOST
    provider.answer("DATA", CONTENT, to=NATO)
    assert once(game, provider, game.latest(NATO).reply("blow none")) is None
    assert [recipient for recipient, _ in provider.given].count(NATO) == 3
    assert sorted(provider.recipients()) == [HOST, PACT]
    provider.mend()
    once(game, provider, game.latest(NATO).reply("help end"))
    assert provider.recipients()[-1] == NATO


def test_an_unexplained_refusal_of_one_mails_data_is_met_by_trimming_it(host, provider):
    provider.rule = lambda _, to, data: (
        "554 No" if to == NATO and b".json" in (data or b"") else None
    )
    host.start()
    assert "left in the outbox" in once(host, provider)
    assert (once(host, provider), provider.recipients()) == (None, [PACT, NATO])


def test_a_strangers_welcome_that_policy_refuses_troubles_nobody(host, provider, wait):
    provider.answer("RCPT", POLICY, to=STRANGER)
    assert (once(host, provider, host.fresh(STRANGER, "help")), problems(host)) == (None, "")
    wait(days=5, minutes=1)
    assert (once(host, provider), states(host, STRANGER)) == (None, [OutboxState.FAILED])


def test_a_report_that_policy_refuses_while_other_mail_goes_fails_in_the_end(host, provider, wait):
    host.config.host_address = HOST
    provider.answer("RCPT", POLICY, to=NATO)
    host.start()
    assert "`pbem mail outbox`" in once(host, provider)
    assert (once(host, provider), problems(host)) == (None, "")
    assert "pbem mail drop" in " ".join(plain_text(provider.mails(HOST)[0]).split())
    wait(days=5, minutes=1)
    assert (once(host, provider), states(host, NATO)) == (None, [OutboxState.FAILED])


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("MAIL", "553 Sender address rejected: not owned by user"),
        ("RCPT", "550 Sender verify failed"),
        ("RCPT", "553 sorry, that domain isn't in my list of allowed rcpthosts (#5.7.1)"),
        ("DATA", CAP),
        ("DATA", "554 Words that nobody has seen before"),
        ("DATA", "451 4.7.500 Server busy"),
    ],
)
def test_while_the_server_takes_no_mail_it_is_kept_and_health_fails(
    local, provider, wait, step, words
):
    provider.answer(step, words)
    local.start()
    began = now()
    for _ in range(2):
        assert "left in the outbox" in once(local, provider)
        assert words in problems(local)
        wait(days=6)
    provider.mend()
    assert (once(local, provider), problems(local)) == (None, "")
    assert [list(mail.iter_attachments()) != [] for mail in provider.mails(NATO)] == [True]
    (stoppage,) = local.rows(Stoppage)
    assert (stoppage.began - began).days == 0
    assert (stoppage.ended - began).days == 12


@pytest.mark.slow
def test_a_provider_with_a_cap_is_tried_with_one_mail_at_a_time(host, provider, wait):
    provider.answer("RCPT", CAP)
    once(host, provider, *(host.fresh(f"p{n}@example.net", "help") for n in range(10)))
    assert provider.tries == 3
    for _ in range(3):
        wait(minutes=5)
        send_due(host, provider)
    assert provider.tries == 6
    provider.mend()
    wait(minutes=5)
    send_due(host, provider)
    assert len(provider.taken) == 10


@pytest.mark.parametrize("words", ["550 5.1.1 No such user", POLICY, "450 Try later"])
def test_health_fails_when_alerts_cannot_be_mailed(host, provider, words):
    host.config.host_address = HOST
    refusals = {NATO: "550 5.1.1 No such user", HOST: words}
    provider.rule = lambda step, recipient, _: refusals.get(recipient)
    host.start()
    once(host, provider)
    assert f"alerts cannot be mailed to {HOST} ({words})" in problems(host)


@pytest.mark.slow
def test_health_fails_while_the_server_cannot_be_used(host, provider):
    provider.answer("MAIL", "530 5.7.0 Authentication required")
    host.start()
    with running(host.daemon(provider.sender())):
        wait_until(lambda: "it refused the login" in problems(host))
        provider.mend()
        wait_until(lambda: len(provider.taken) == 2 and not problems(host))
    assert provider.recipients() == [NATO, PACT]


def test_health_fails_when_an_alert_bounces_until_one_gets_through(local, provider, pbem):
    local.config.host_address = HOST
    provider.answer("RCPT", "550 5.1.1 No such user", to=NATO)
    local.start()
    once(local, provider)
    assert problems(local) == ""
    once(local, provider, bounce(provider.mails(HOST)[0]["Message-ID"]))
    assert f"alerts cannot be mailed to {HOST} (bounced" in problems(local)
    pbem("mail resend 3")
    once(local, provider)
    assert (problems(local), len(provider.mails(HOST))) == ("", 2)


def comes_back(host, id_):
    with host.database.transaction() as db:
        return send_again(Context(db, host.config), db.get_one(OutboxRow, id_), LIMIT)


@pytest.mark.slow
def test_a_mail_that_the_provider_takes_and_does_not_send_goes_again_a_few_times(
    host, provider, wait
):
    host.config.host_address = HOST
    host.start()
    once(host, provider)
    for copies, hours in enumerate((1, 4, 12, 24), 1):
        assert comes_back(host, 1)
        assert comes_back(host, 1)  # A second notice of the same try counts for nothing.
        assert LIMIT in problems(host)
        if copies > 1:
            once(host, provider)
        assert len(provider.mails(NATO)) == copies
        wait(hours=hours)
        once(host, provider)
    assert len({plain_text(mail) for mail in provider.mails(NATO)}) == 1
    assert (len(provider.mails(NATO)), comes_back(host, 1)) == (5, False)
    once(host, provider)
    assert "has given that mail up" in " ".join(plain_text(provider.mails(HOST)[-1]).split())


def test_a_notice_about_a_strangers_welcome_stops_nothing(host, provider):
    once(host, provider, host.fresh(STRANGER, "hello"))
    assert comes_back(host, 1)
    assert (problems(host), host.rows(Stoppage)) == ("", [])


@pytest.mark.parametrize("newer_came_back", [False, True])
def test_a_returned_report_does_not_follow_a_newer_one(game, provider, wait, newer_came_back):
    game.write(NATO, "blow none")
    ids = [row.id for row in game.rows(OutboxRow) if row.recipient == PACT]
    for id_ in ids if newer_came_back else ids[:1]:
        comes_back(game, id_)
    wait(hours=1)
    assert once(game, provider) is None
    assert provider.recipients() == ([PACT, PACT] if newer_came_back else [])


def test_forgetting_someone_drops_the_kept_letters(local, pbem):
    local.join(NATO, "Anna")
    local.join(PACT, "Bruno")
    local.ask(PACT, "challenge Anna 20.1")
    assert any("Anna" in row.letter for row in local.rows(OutboxRow) if row.recipient == PACT)
    pbem("forget", NATO)
    assert not any(row.letter for row in local.rows(OutboxRow))


def test_the_host_lists_retries_and_drops_outgoing_mail(local, provider, pbem):
    token = "judge+ABCDEFGH234567IJ.3@example.org"
    refusals = {NATO: "550 5.1.1 No such user", PACT: f"450 Later, {token}"}
    provider.rule = lambda step, recipient, _: refusals.get(recipient)
    local.start()
    once(local, provider)
    failed, waiting = listed = json.loads(pbem("mail outbox --json"))
    assert [(m["id"], m["state"], m["game"], m["recipient"], m["tries"]) for m in listed] == [
        (1, "failed", "trial", NATO, 1),
        (2, "waiting", "trial", PACT, 1),
    ]
    assert (failed["next_try"], waiting["next_try"] > waiting["written"]) == (None, True)
    assert "450 Later, judge+...@example.org" in pbem("mail outbox")
    assert "(2): see `pbem mail outbox`" in pbem("mail list")
    assert "mail 9 is not in the outbox" in pbem("mail drop 2 9", status=1)
    assert "is not in the outbox" in pbem("mail resend", 10**30, status=1)
    assert "--all" in pbem("mail resend", status=1)
    assert json.loads(pbem("mail resend --all --json")) == {"ids": [2]}
    assert json.loads(pbem("mail outbox --json"))[1]["next_try"] is None
    assert json.loads(pbem("mail drop 2 --json")) == {"ids": [2]}
    pbem("mail resend 1")
    provider.mend()
    assert (once(local, provider), provider.recipients()) == (None, [NATO])
    assert pbem("mail outbox") == "No mail waits to be sent.\n"


def test_a_timed_game_asks_again_after_the_host_drops_its_report(local, provider, pbem, wait):
    provider.answer("RCPT", "450 Later", to=NATO)
    local.start(terms=read_terms(bank="5 days"))
    once(local, provider)
    pbem("mail drop 1")
    provider.mend()
    wait(days=1)
    assert (once(local, provider), provider.recipients()) == (None, [PACT, NATO])
