"""From a mail's arrival at the mail server to the answer's leaving, with `pbem serve` between."""

import time
from contextlib import ExitStack, closing, contextmanager
from statistics import median
from threading import Event, Timer

import pytest

from engine.forces import Side
from pbem.demo.correspondent import parse
from pbem.demo.servers import loopback_servers
from pbem.mail.transport.imap import ImapMailbox
from pbem.mail.transport.interfaces import MemoryKeeper
from pbem.mail.transport.settings import Imap
from pbem.mail.transport.smtp import SmtpSender
from pbem.store.tables.mail import OutboxRow
from tests.support.processes import serving
from tests.support.real_servers import running_real_servers
from tools.bench.figures import Figure
from tools.bench.referee import JUDGE, mail_from, new_referee
from tools.bench.scripts import LARGE, SMALL

PLAYERS = {Side.NATO: "anna@example.org", Side.PACT: "bruno@example.org"}
WARMING = 2
_PATIENCE_SECONDS = 120


class Account(MemoryKeeper):
    """A mail program."""

    def __init__(self, address, imap, smtp):
        self.mailbox, self.sender = ImapMailbox(imap), SmtpSender(smtp, address)
        self.mails = []
        super().__init__()

    def keep(self, arrival):
        super().keep(arrival)
        self.mails.append(arrival.raw)

    def wait_for(self, mails):
        late = Event()
        timer = Timer(_PATIENCE_SECONDS, late.set)
        timer.start()
        try:
            while self.mailbox.fetch(self) or len(self.mails) < mails:
                assert not late.is_set(), "a mail never came"
                self.mailbox.wait(late)
        finally:
            timer.cancel()

    def close(self):
        self.mailbox.close()


def latency(run):
    with ExitStack() as stack:
        kind, settings = stack.enter_context(_servers())
        accounts = {
            address: stack.enter_context(closing(Account(address, *settings(address))))
            for address in PLAYERS.values()
        }
        bare = median(_bare_trip(accounts) for _ in range(run.size(5, 1)))
        referee = stack.enter_context(new_referee(run, "latency", _keys(*settings(JUDGE))))
        match = referee.start("latency", run.size(LARGE, SMALL), PLAYERS)
        skipped = len(match.moves) // 3
        referee.skip(match, skipped)
        stack.enter_context(serving(referee.home))
        mails = WARMING + run.size(20, 1)
        times = [_trip(referee, match, accounts, skipped + n + 1) for n in range(mails)][WARMING:]
        referee.check_played()
    baseline = f"{bare:.2f} s for a bare mail to be noticed; {kind}; {len(times)} mails"
    yield Figure("Mail in to answer out, median", median(times), "s", baseline, at_most=2)
    yield Figure("Mail in to answer out, slowest", max(times), "s", at_most=2)


@contextmanager
def _servers():
    """Their names, and how to get an address's IMAP and SMTP settings."""
    with ExitStack() as stack:
        try:
            real = stack.enter_context(running_real_servers())
        except pytest.skip.Exception:
            folders = {JUDGE: "INBOX"} | {address: side for side, address in PLAYERS.items()}
            demo = stack.enter_context(loopback_servers(folders))
            yield "pymap and aiosmtpd", lambda address: (demo.imap(address), demo.smtp())
            return

        def settings(address):
            user = address.partition("@")[0]
            return real.imap(user), real.smtp(user)

        yield "Postfix and Dovecot with TLS", settings


def _keys(imap, smtp):
    """With the usual slow polling, so that only IDLE can make it quick."""
    keys = {"mailbox": "server"}
    for table, server in {"imap": imap, "smtp": smtp}.items():
        given = server.model_dump(mode="json", exclude_none=True)
        given["password"] = server.password.get_secret_value()
        keys |= {f"{table}.{key}": value for key, value in given.items()}
    return keys | {"imap.poll_seconds": Imap().poll_seconds}


def _bare_trip(accounts):
    """To a mail program that waits in IDLE, as the referee does."""
    (sender, writer), (recipient, reader) = accounts.items()
    sent = []

    def send():
        writer.sender.send(recipient, mail_from(sender, recipient, "Hello"))
        sent.append(time.perf_counter())

    later = Timer(0.3, send)
    later.start()
    reader.wait_for(len(reader.mails) + 1)
    noticed = time.perf_counter()
    later.join()
    return max(0, noticed - sent[0])


def _trip(referee, match, accounts, stored):
    """Until the server has accepted the last report that the mail calls for."""
    account, mail = accounts[match.awaited.address], match.next_orders()
    before = _sent_to(referee)
    account.sender.send(str(parse(mail)["To"]), mail)
    arrived = time.perf_counter()
    referee.wait_for_daemon(stored)
    took, after = time.perf_counter() - arrived, _sent_to(referee)
    for address, account in accounts.items():
        if new := after[address] - before[address]:
            account.wait_for(len(account.mails) + new)
            match.latest[address] = account.mails[-1]
    return took


def _sent_to(referee):
    return {address: referee.count(OutboxRow.recipient == address) for address in PLAYERS.values()}
