from datetime import timedelta
from threading import Event

import pytest
import time_machine

from pbem.failure import Failure
from pbem.mail.transport.interfaces import Blocked, Deferred, MailTrouble, Undeliverable
from pbem.referee.outgoing.outbox import Outbox
from pbem.store.tables.columns import now
from pbem.store.tables.mail import OutboxRow, OutboxState
from tests.support.hosting import HOST, NATO, PACT, who_got_what


class Server:
    """Has one fault with NATO's mail, and takes the Pact's."""

    def __init__(self, fault=None):
        self.fault, self.tried = fault, []

    def send(self, recipient, data):
        self.tried.append((recipient, data))
        if self.fault and recipient == NATO:
            raise self.fault


def run(host, server):
    host.daemon(server).run_once(Event())
    return server.tried


def test_after_a_fault_the_same_bytes_are_sent_and_then_dropped(host):
    host.start()
    broken = Server(MailTrouble("the line went dead"))
    with pytest.raises(MailTrouble):
        run(host, broken)
    assert run(host, Server())[:1] == broken.tried
    assert {(row.state, row.data) for row in host.rows(OutboxRow)} == {(OutboxState.SENT, None)}
    for days, kept in ((2.9, True), (3.1, False)):
        with later(days=days):
            host.serve()
        assert [row.letter is not None for row in host.rows(OutboxRow)[:2]] == [kept, kept]


def test_a_mail_that_is_put_off_holds_up_only_its_own_seat(game):
    (game.mailbox.inbox / "1.eml").write_bytes(game.latest(NATO).reply("blow none\nhelp"))
    busy = Server(Deferred("450 Try later"))
    with pytest.raises(Failure, match=r"left in the outbox \(2\)"):
        run(game, busy)
    assert sorted(recipient for recipient, _ in busy.tried) == [NATO, PACT]
    assert game.summary().problems == (f"mail to {NATO} is still waiting: 450 Try later",)
    assert [recipient for recipient, _ in run(game, Server())] == [NATO, NATO]
    assert game.summary().problems == ()


def test_a_mail_refused_for_good_is_shown_to_the_host_and_not_tried_again(host):
    host.config.host_address = HOST
    host.start()
    tried = run(host, Server(Undeliverable("550 No such user")))
    assert [recipient for recipient, _ in tried] == [NATO, PACT, HOST]
    assert b"550 No such user" in tried[-1][1]
    assert host.summary().problems == (f"mail to {NATO} was refused: 550 No such user",)
    assert run(host, Server()) == []


def later(**time):
    return time_machine.travel(now() + timedelta(**time))


@pytest.mark.parametrize(
    ("fault", "state"), [(Deferred, OutboxState.FAILED), (Blocked, OutboxState.WAITING)]
)
def test_a_4xx_is_tried_for_days_and_a_refusal_of_the_sender_for_ever(host, fault, state):
    host.config.host_address = HOST
    host.start()
    server = Server(fault("Not now"))
    with pytest.raises(Failure):
        run(host, server)
    assert (HOST in dict(server.tried)) == (fault is Blocked)
    outbox = Outbox(host.database, host.config, server)
    assert not outbox.send_next()
    with later(days=4):
        assert outbox.send_next()
    assert host.rows(OutboxRow)[0].state is OutboxState.WAITING
    with later(days=5, minutes=1):
        assert outbox.send_next()
    nato, _, *alerts = host.rows(OutboxRow)
    assert (nato.state, alerts[-1].recipient) == (state, HOST)
    assert "Not now" in host.summary().problems[0]


@pytest.mark.slow
def test_under_a_sending_rate_reports_go_first(game):
    def serve(*mails):
        before = len(game.mails)
        with pytest.raises(Failure, match="sending rate"):
            game.serve(*mails)
        return who_got_what(game.mails[before:])

    limits = game.config.limits
    limits.send_per_minute = 2
    asks = [game.latest(PACT).reply(f"help {word}") for word in ("march", "attack", "end")]
    assert serve(*asks, game.latest(NATO).reply("blow none")) == []
    with later(seconds=61):
        assert serve() == [(NATO, "report"), (PACT, "report")]
    limits.send_per_minute, limits.send_per_day = 0, 6
    with later(hours=1):
        assert serve() == [(PACT, "help")]  # The last fifth is kept for reports.
        assert serve(game.latest(PACT).reply("standing react never")) == [(PACT, "report")]
    with later(hours=26):
        assert who_got_what(game.serve()) == [(PACT, "help")] * 2


def test_a_faulty_template_loses_no_mail(host, tmp_path):
    template = tmp_path / "templates" / "subject.j2"
    template.parent.mkdir()
    template.write_text("{% broken")
    host.config.template_dirs = (template.parent,)
    host.start()
    with pytest.raises(Failure, match="left in the outbox"):
        host.serve()
    assert "TemplateSyntaxError" in host.summary().problems[0]
    template.unlink()
    assert who_got_what(host.serve()) == [(NATO, "report"), (PACT, "report")]
