import socket
from contextlib import contextmanager
from threading import Event, Thread

from pbem.daemon.waiting import BackOff
from pbem.demo.correspondent import parse, reply
from pbem.mail.transport import MailTrouble
from tests.pbem.hosting import NATO, PACT, open_host
from tests.pbem.processes import pbem, serving, wait_until

NEW = ("game", "new", "trial", "--scenario", "20.1", "--nato", NATO, "--pact", PACT)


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


def test_pauses_double_up_to_a_limit_and_start_again_after_success():
    back_off = BackOff()
    assert [back_off.fail("down") for _ in range(11)] == [2**n for n in range(9)] + [300, 300]
    back_off.succeed()
    assert back_off.fail("down") == 1
