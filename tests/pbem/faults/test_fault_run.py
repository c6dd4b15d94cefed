"""Games over Postfix and Dovecot while daemons are killed, servers restart and mail comes twice.

A backup that is made in the thick of it must catch up to the same end.
"""

import random
import signal
import time
from collections import Counter
from contextlib import ExitStack, closing
from dataclasses import dataclass

import pytest
from sqlmodel import col, select

from engine.forces import Side
from pbem.bot.players import PLAYERS
from pbem.catalog import Catalog
from pbem.config import load_config
from pbem.demo.correspondent import attached_briefing, parse, reply
from pbem.mail.transport.imap import ImapMailbox
from pbem.mail.transport.interfaces import MemoryKeeper
from pbem.mail.transport.smtp import SmtpSender
from pbem.referee.games.starting import start_game
from pbem.referee.upkeep.restoring.restore import restore
from pbem.store.backups import write_backup
from pbem.store.database import Database
from pbem.store.tables.games import GameRow, HistoryEntry, Submission
from pbem.store.tables.mail import InboxRow, InboxState, OutboxRow, OutboxState
from tests.pbem.faults.nursery import open_nursery
from tests.support.hosting import open_host
from tests.support.processes import wait_until

ANNA, BRUNO = "anna@example.org", "bruno@example.org"


@dataclass(frozen=True)
class Trial:
    games: tuple[tuple[str, str], ...]
    """The scenario and the Pact's player."""
    questions: int
    """The players stop after answering so many in each game."""
    kills: int
    restarts: int
    copies: int


SHORT = Trial((("20.1", BRUNO), ("20.1", "bot")), questions=4, kills=8, restarts=1, copies=3)
FULL = Trial(SHORT.games, questions=10**6, kills=200, restarts=10, copies=20)


class Players:
    """Their orders depend only on the report, and they answer each mail once."""

    def __init__(self, trial):
        self.trial = trial
        self.mails = {}
        self.reports = {}
        self.replies = []
        self.repeats = 0

    def start_games(self, database, config):
        for number, (scenario, pact) in enumerate(self.trial.games):
            seats = {Side.NATO: ANNA, Side.PACT: pact}
            start_game(database, config, str(number), Catalog().files(scenario), seats, number)

    def read(self, raw):
        mail = parse(raw)
        body = raw.partition(b"\r\n\r\n")[2]
        if mail["Message-ID"] in self.mails:
            assert self.mails[mail["Message-ID"]] == body
            self.repeats += 1
            return
        self.mails[mail["Message-ID"]] = body
        game = int(mail["Subject"].split()[-1])
        question = int(mail["Reply-To"].partition("@")[0].partition(".")[2])
        briefing = attached_briefing(mail, Catalog().scenario(self.trial.games[game][0]))
        key = (game, str(mail["To"]), question, briefing is not None)
        assert key not in self.reports, "one question brought two reports"
        self.reports[key] = briefing
        if question <= self.trial.questions and (briefing is None or briefing.question):
            orders = PLAYERS["bot"](briefing, random.Random(str(key))) if briefing else "auto"
            self.replies.append((key[1], mail["Reply-To"], reply(mail, key[1], orders)))


class Pigeonhole(MemoryKeeper):
    def __init__(self, players):
        super().__init__()
        self.players = players

    def keep(self, arrival):
        super().keep(arrival)
        self.players.read(arrival.raw)


def outcome(database):
    """Each game's state, and its every order, answer, roll and event."""
    record = select(Submission.text, HistoryEntry.data).select_from(Submission)
    record = record.outerjoin(HistoryEntry).order_by(col(Submission.id), col(HistoryEntry.id))
    record = record.where(col(Submission.side).is_not(None))  # A restore adds one of neither side.
    with database.reading() as db:
        return {
            game.name: (game.saved, db.exec(record.where(Submission.game_id == game.id)).all())
            for game in db.exec(select(GameRow)).all()
        }


def has_work(database):
    waiting = (
        select(InboxRow.id).where(InboxRow.state == InboxState.WAITING),
        select(OutboxRow.id).where(OutboxRow.state == OutboxState.WAITING),
    )
    with database.reading() as db:
        return any(db.exec(rows).first() for rows in waiting)


def undisturbed(trial, home, monkeypatch):
    players, answered = Players(trial), 0
    with monkeypatch.context() as patch, open_host(home, patch) as host:
        players.start_games(host.database, host.config)
        while mails := host.serve(*(raw for _, _, raw in players.replies[answered:])):
            answered = len(players.replies)
            for mail in mails:
                players.read(mail.raw)
        return players, outcome(host.database)


class Run:
    def __init__(self, trial, servers, nursery, database, stack):
        self.servers, self.nursery, self.database = servers, nursery, database
        self.players, self.chance, self.figures = Players(trial), random.Random(5), Counter()
        self.mailboxes = [
            (stack.enter_context(closing(ImapMailbox(servers.imap(u)))), Pigeonhole(self.players))
            for u in ("anna", "bruno")
        ]
        self.sent = []

    def play(self, moves, backup):
        """Each fault follows one of the moves, so that all fall while the games go on."""
        trial, faults = self.players.trial, [[] for _ in range(moves)]
        for fault in (
            [self.kill] * trial.kills + [self.restart] * trial.restarts + [self.copy] * trial.copies
        ):
            self.chance.choice(faults).append(fault)
        faults[moves // 3].append(lambda: write_backup(self.database, backup))
        for after_move in faults:
            self.read_until(lambda: len(self.players.replies) > len(self.sent))
            self.sent.append(self.players.replies[len(self.sent)])
            self.send(*self.sent[-1])
            for fault in self.chance.sample(after_move, len(after_move)):
                time.sleep(self.chance.uniform(0, 1) ** 2)
                fault()

    def read_until(self, condition):
        def look():
            for mailbox, pigeonhole in self.mailboxes:
                mailbox.fetch(pigeonhole)
            if not (done := condition()):
                time.sleep(0.2)
            return done

        wait_until(look)

    def send(self, address, recipient, raw):
        SmtpSender(self.servers.smtp(address.partition("@")[0]), address).send(recipient, raw)

    def kill(self):
        self.figures.update(kills=1, kills_with_work_in_hand=has_work(self.database))
        daemon = self.nursery.daemons[self.chance.randrange(len(self.nursery.daemons))]
        assert self.nursery.end(daemon, signal.SIGKILL) == -signal.SIGKILL
        self.nursery.start()

    def restart(self):
        self.figures.update(server_restarts=1)
        self.servers.stop()
        self.servers.start()
        for mailbox, _ in self.mailboxes:
            mailbox.close()

    def copy(self):
        self.figures.update(redeliveries=1)
        self.send(*self.chance.choice(self.sent[-5:]))


@pytest.mark.mailserver
@pytest.mark.parametrize(
    "trial",
    [
        pytest.param(SHORT, id="short", marks=pytest.mark.slow),
        pytest.param(FULL, id="full", marks=pytest.mark.soak),
    ],
)
def test_faults_change_no_game_and_lose_no_report(
    trial, make_database, real_servers, tmp_path, monkeypatch
):
    real_servers.write_config(tmp_path, database=str(make_database()))
    config = load_config(tmp_path / "config.toml")
    with ExitStack() as stack:
        nursery = stack.enter_context(open_nursery(tmp_path))
        calm, expected = undisturbed(trial, tmp_path / "calm", monkeypatch)
        database = stack.enter_context(closing(Database(config.database)))
        run = Run(trial, real_servers, nursery, database, stack)
        run.players.start_games(database, config)
        for _ in range(3 if database.backend.shared else 1):
            nursery.start()
        run.play(len(calm.replies), tmp_path / "backup.db")
        run.read_until(lambda: len(run.players.reports) >= len(calm.reports))
        run.read_until(lambda: not has_work(database))

        assert outcome(database) == expected
        assert run.players.reports == calm.reports
        with database.reading() as db:
            assert set(db.exec(select(OutboxRow.message_id))) == set(run.players.mails)
            assert InboxState.SET_ASIDE not in set(db.exec(select(InboxRow.state)))
            assert trial is SHORT or set(db.exec(select(GameRow.awaited))) == {None}
        assert {nursery.end(daemon, signal.SIGTERM) for daemon in list(nursery.daemons)} == {0}

        anew = stack.enter_context(closing(Database(make_database())))
        restored = restore(tmp_path / "backup.db", anew, config, ImapMailbox(config.imap))
        assert (restored.missing, restored.held, outcome(anew)) == (0, (), expected)
    assert "fault in pbem" not in (tmp_path / "serve.log").read_text()
    moves, mails = len(run.sent), len(run.players.mails)
    print(dict(run.figures, moves=moves, reports=mails, reports_sent_twice=run.players.repeats))
