import json
import re
import subprocess
from contextlib import closing

import pytest

from pbem.config import load_config, write_config
from pbem.demo.correspondent import parse, reply
from pbem.doctor.mail_watch import MailWatch
from pbem.doctor.round_trips import RoundTrips
from pbem.mail.transport.imap import ImapMailbox
from pbem.mail.transport.smtp import SmtpSender
from tests.pbem.mail.shelf import Shelf
from tests.pbem.mail.transport.scripted_imap import scripted_imap
from tests.pbem.mail.transport.token_server import token_server
from tests.support.processes import PBEM, pbem
from tests.support.real_servers import running_real_servers

PLAYER = "anna@example.org"
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


@pytest.fixture(scope="module")
def servers():
    with running_real_servers() as servers:
        yield servers


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


def configure(home, servers, top='address = "judge@example.org"', **changes):
    tables = {name: servers.settings(name.upper(), "judge") for name in ("imap", "smtp")}
    lines = [top]
    for name in tables | changes:
        keys = tables.get(name, {}) | changes.get(name, {})
        lines += [f"[{name}]", *(f"{key} = {json.dumps(value)}" for key, value in keys.items())]
    (home / "config.toml").write_text("\n".join(lines))


def findings(output):
    checks = json.loads(output)["checks"]
    return {each["check"]: f"{each['result']}: {each['detail']}" for each in checks}


def doctor(home, *arguments):
    done = pbem("doctor", "--json", *arguments, cwd=home)
    assert json.loads(done.stdout)["ok"] == (done.returncode == 0)
    return findings(done.stdout)


def test_a_local_mailbox_and_a_damaged_database(tmp_path):
    pbem("init", tmp_path, "--local")
    assert pbem("doctor", cwd=tmp_path).returncode == 0
    (tmp_path / "pbem.db").write_text("no database " * 100)
    assert doctor(tmp_path)["database"].startswith("failed: cannot use the database")


@pytest.mark.mailserver
def test_signing_in_leads_to_a_clean_bill_and_leaves_no_mail(home, servers):
    with token_server() as tokens:
        tokens.access, none = servers.facts["JUDGE_PASSWORD"], {"password": ""}
        configure(home, servers, imap=none, smtp=none, oauth=tokens.settings(home))
        with subprocess.Popen([PBEM, "sign-in"], cwd=home, stdin=subprocess.PIPE, **PIPES) as run:
            url = next(line for line in run.stdout if line.startswith("http"))
            assert "Signed in" in run.communicate(tokens.consent(url.strip()))[0]
        found = doctor(home)
    assert list(found) == ["database", "imap", "smtp", "delivery", "plus_addresses", "message_id"]
    assert "keeps the Message-ID" in found["message_id"]
    assert all(each.startswith("ok") for each in found.values())
    with closing(ImapMailbox(servers.imap("judge"))) as mailbox:
        assert Shelf().fill(mailbox, 0) == []


@pytest.mark.mailserver
def test_each_server_is_judged_by_itself(home, servers):
    plain = {"port": int(servers.facts["SMTP_PORT"])}
    configure(home, servers, imap={"password": "mistyped"}, smtp=plain)
    found = doctor(home)
    assert "app password" in found["imap"]
    assert 'smtp.security = "starttls"' in found["smtp"]
    assert "mistyped" not in str(found)


@pytest.mark.mailserver
@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("bruno@example.org", "did not arrive in 1 seconds; check that `address`"),
        ("nobody@example.org", "was refused (550"),
    ],
)
@pytest.mark.slow
def test_mail_that_does_not_come_back(home, servers, address, words):
    configure(home, servers, f'address = "{address}"')
    assert words in doctor(home, "--wait", 1)["delivery"]


@pytest.mark.mailserver
@pytest.mark.slow
def test_a_report_is_sent_and_the_reply_is_checked(home, servers):
    configure(home, servers, imap={"trusted_server": "mx.example.net"})
    command = [PBEM, "doctor", "--json", "--to", PLAYER]
    with (
        subprocess.Popen(command, cwd=home, **PIPES) as run,
        closing(ImapMailbox(servers.imap("anna"))) as mailbox,
    ):
        assert 'the line "status"' in run.stderr.readline()
        report = parse(Shelf().fill(mailbox, 1)[0])
        passed = b"Authentication-Results: mx.example.net; dmarc=pass header.from=example.org\r\n"
        answer = passed + reply(report, PLAYER, "Status")
        SmtpSender(servers.smtp("anna"), PLAYER).send(report["Reply-To"], answer)
        found = findings(run.communicate()[0])
    assert "map.png" in [part.get_filename() for part in report.walk()]
    assert (found["reply"][:2], found["authentication"][:2], run.returncode) == ("ok", "ok", 0)


@pytest.mark.mailserver
@pytest.mark.slow
def test_a_report_that_bounces_ends_the_wait(home, servers):
    configure(home, servers)
    assert "bounced 5.1.1" in doctor(home, "--to", "bounce@example.org")["reply"]


class Relay:
    """Replaces every Message-ID. The player answers, unless his mail bounces."""

    def __init__(self, server, bounces):
        self.server, self.bounces = server, bounces

    def send(self, recipient, data):
        data = re.sub(rb"(?m)^Message-ID: .*>", b"Message-ID: <new@relay.example.net>", data)
        if recipient == PLAYER and self.bounces:
            data = (
                b"From: MAILER-DAEMON@example.org\r\nSubject: Undelivered Mail\r\n"
                b"Content-Type: multipart/report; report-type=delivery-status; boundary=b\r\n\r\n"
                b"--b\r\nContent-Type: message/delivery-status\r\n\r\n"
                b"Reporting-MTA: dns; example.org\r\n\r\n"
                b"Final-Recipient: rfc822; anna@example.org\r\nAction: failed\r\nStatus: 5.1.1\r\n"
                b"\r\n--b\r\nContent-Type: text/rfc822-headers\r\n\r\n%s\r\n--b--\r\n"
            ) % data.partition(b"\r\n\r\n")[0]
        elif recipient == PLAYER:
            data = reply(parse(data), PLAYER, "status")
        self.server.add(data, hours_ago=0)


@pytest.mark.slow
@pytest.mark.parametrize(("bounces", "words"), [(False, "understood"), (True, "bounced 5.1.1")])
def test_a_provider_may_replace_the_message_id(tmp_path, bounces, words):
    config = load_config(write_config(tmp_path, local=True))
    with scripted_imap() as server, closing(ImapMailbox(server.settings())) as mailbox:
        server.faults = {"Junk SELECT": ["TAG NO Internal error"]}
        trips = RoundTrips(config, Relay(server, bounces), MailWatch(mailbox), 0.1, print)
        found = {each.check: f"{each.result}: {each.detail}" for each in trips.all(PLAYER)}
    assert words in found["reply"]
    assert found["message_id"].startswith("ok: the provider replaces the Message-ID")
    assert found["plus_addresses"].startswith("ok")
    assert found["delivery"].startswith("warning: orders that are taken for junk will wait")
