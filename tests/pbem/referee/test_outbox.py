from threading import Event

import pytest

from pbem.failure import Failure
from pbem.mail.transport import Deferred, MailTrouble, Undeliverable
from pbem.store.tables import OutboxRow, OutboxState
from tests.pbem.hosting import NATO, PACT, who_got_what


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
    assert {(row.state, row.data, row.letter) for row in host.rows(OutboxRow)} == {
        (OutboxState.SENT, None, None)
    }
    assert run(host, Server()) == []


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
    host.start()
    run(host, Server(Undeliverable("550 No such user")))
    assert host.summary().problems == (f"mail to {NATO} was refused: 550 No such user",)
    assert run(host, Server()) == []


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
