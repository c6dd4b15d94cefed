import logging
import re
import resource
import socket
from contextlib import contextmanager
from datetime import timedelta
from threading import Event, Thread

import pytest
import time_machine

from engine.game import Game
from pbem.daemon import chores
from pbem.daemon.daemon import BackOff
from pbem.daemon.log import OneLine
from pbem.demo.correspondent import parse, reply
from pbem.failure import Failure
from pbem.mail.transport.interfaces import MailTrouble
from pbem.referee.upkeep.health import check_health
from pbem.store.tables.columns import now
from pbem.store.tables.mail import InboxRow
from tests.support.hosting import HOST, NATO, PACT, open_host
from tests.support.processes import pbem, serving, wait_until

NEW = ("game", "new", "trial", "--scenario", "20.1", "--nato", NATO, "--pact", PACT)


@pytest.mark.slow
def test_a_running_daemon_notices_new_games_and_mail_and_stops_cleanly(tmp_path):
    def sent(count):
        return sorted((tmp_path / "sent").glob("*.eml"))[count - 1 :]

    log = tmp_path / "serve.log"
    pbem("init", tmp_path, "--local")
    with serving(tmp_path) as daemon:
        wait_until(lambda: "serving" in log.read_text())
        assert "another `pbem serve`" in pbem("serve", "--once", cwd=tmp_path).stderr
        pbem(*NEW, cwd=tmp_path)
        wait_until(lambda: sent(2))
        first = parse(next((tmp_path / "sent").glob("*nato*")).read_bytes())
        (tmp_path / "inbox" / "orders.eml").write_bytes(reply(first, NATO, "blow none"))
        wait_until(lambda: sent(4))
        assert pbem("health", cwd=tmp_path).stdout == "The referee is at work.\n"
    assert daemon.returncode == 0
    assert log.read_text().endswith("stopped\n")
    assert first["Reply-To"].partition("+")[2][:16] not in log.read_text()
    assert "no `pbem serve` is running" in pbem("health", cwd=tmp_path).stderr
    assert pbem("serve", "--once", cwd=tmp_path).returncode == 0
    assert not sent(5)


@pytest.mark.slow
def test_serve_once_says_what_is_wrong_with_the_servers(tmp_path):
    config = tmp_path / "config.toml"
    pbem("init", tmp_path)
    assert "imap.host is empty" in pbem("serve", "--once", cwd=tmp_path).stderr
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        server = f'host = "127.0.0.1"\nport = {deaf.getsockname()[1]}\npassword = "hidden"\n'
        config.write_text(f'address = "judge@example.org"\n[imap]\n{server}[smtp]\n{server}')
        failed = pbem("serve", "--once", cwd=tmp_path)
    (line,) = failed.stderr.splitlines()
    assert failed.returncode == 1
    assert line.startswith("pbem: IMAP server 127.0.0.1:")
    assert "hidden" not in line


def failing_once(method):
    faults = [MailTrouble("the server is down")]

    def flaky(*arguments):
        if faults:
            raise faults.pop()
        return method(*arguments)

    return flaky


@contextmanager
def running(daemon):
    stop = Event()
    thread = Thread(target=daemon.run, args=(stop,))
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def test_it_outlasts_trouble_with_both_servers(tmp_path, monkeypatch, caplog):
    with open_host(tmp_path, monkeypatch) as host:
        host.start()
        first, _ = host.serve()
        (host.mailbox.inbox / "orders.eml").write_bytes(first.reply("blow none"))
        host.mailbox.fetch = failing_once(host.mailbox.fetch)
        host.mailbox.send = failing_once(host.mailbox.send)
        with running(host.daemon(host.mailbox)):
            wait_until(lambda: len(list(host.mailbox.sent.glob("*.eml"))) == 4)
    assert caplog.text.count("the server is down") == 2


def test_a_slow_game_holds_up_no_other(game, monkeypatch):
    def submit(self, *arguments, **options):
        if not begun.is_set():
            begun.set()
            other_is_done.wait()
        return really_submit(self, *arguments, **options)

    begun, other_is_done, really_submit = Event(), Event(), Game.submit
    slow = game.latest(NATO)
    game.start("quick")
    quick, _ = game.serve()
    monkeypatch.setattr(Game, "submit", submit)
    game.deliver(slow.reply("blow none"))
    with running(game.daemon()):
        try:
            wait_until(begun.is_set)
            game.deliver(quick.reply("blow none"))
            wait_until(lambda: len(game.mails) == 6)
        finally:
            other_is_done.set()
        wait_until(lambda: len(game.mails) == 8)
    assert [mail.message["Subject"].split()[-1] for mail in game.mails[4:6]] == ["quick"] * 2


def test_while_the_disk_takes_no_more_nothing_is_lost_or_sent_twice(tmp_path, monkeypatch, caplog):
    """A limit on the size of this process's files stands in for the disk."""
    with open_host(tmp_path, monkeypatch) as host:
        host.start()
        first, _ = host.serve()
        host.deliver(first.reply("blow none"))
        limits, daemon, sent = resource.getrlimit(resource.RLIMIT_FSIZE), host.daemon(), []
        host.mailbox.send = lambda recipient, _: sent.append(recipient)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1, limits[1]))
        with running(daemon):
            try:
                wait_until(lambda: "cannot use the database" in caplog.text)
            finally:
                resource.setrlimit(resource.RLIMIT_FSIZE, limits)
            wait_until(lambda: len(sent) == 2)
        assert (sorted(sent), host.serve()) == ([NATO, PACT], [])


def test_lasting_trouble_with_the_mailbox_shows_in_the_health_check_and_alerts_the_host(host):
    def fetch(_):
        raise MailTrouble("the login was refused")

    host.config.host_address = HOST
    with running(daemon := host.daemon()):
        wait_until(lambda: check_health(host.database, host.config).ok)
    host.mailbox.fetch, working = fetch, host.mailbox.fetch
    with running(daemon):
        problems = ("fetcher: the login was refused",)
        wait_until(lambda: check_health(host.database, host.config).problems == problems)
    host.mailbox.fetch = working
    with time_machine.travel(now() + timedelta(minutes=31)):
        (alert,) = host.serve()
    assert (alert.to, alert.says("the login was refused")) == (HOST, True)


def test_a_chore_runs_when_it_is_due_and_its_crash_stops_no_other(host, monkeypatch):
    host.serve(b"From: robot@example.org\nAuto-Submitted: auto-replied\n\nHello")
    runs = []
    crash = chores.Chore("crash", timedelta(hours=1), lambda *_: runs.append(1) or {}["a secret"])
    monkeypatch.setattr(chores, "CHORES", (crash, *chores.CHORES))
    for _ in range(2):
        host.serve()
    problems = check_health(host.database, host.config).problems
    assert (runs, len(problems)) == ([1], 1)
    assert re.fullmatch(r"crash: a fault .*: KeyError at pbem/daemon/chores.py:\d+", problems[0])
    for days in (20, 31):
        with time_machine.travel(now() + timedelta(days=days)):
            host.serve()
    assert (runs, host.rows(InboxRow)[0].headers) == ([1, 1, 1], "")


def test_a_chores_own_explanation_reaches_the_health_check(game, monkeypatch):
    def lacking(*_):
        raise Failure("the site lacks trial")

    monkeypatch.setattr(chores, "CHORES", (chores.Chore("pages", timedelta(), lacking),))
    game.serve()
    assert check_health(game.database, game.config).problems == ("pages: the site lacks trial",)


def test_the_log_keeps_to_one_line_and_shows_no_token():
    record = logging.makeLogRecord({"msg": "550 <judge+ABCDEFGH234567ab.3@example.org>\nstopped"})
    assert OneLine().format(record) == "550 <judge+TOKEN.3@example.org> stopped"


def test_pauses_double_up_to_a_limit_and_start_again_after_success():
    back_off = BackOff()
    assert [back_off.fail("down") for _ in range(11)] == [2**n for n in range(9)] + [300, 300]
    back_off.succeed()
    assert back_off.fail("down") == 1
