"""A tournament in a world of faults, with the players' own account of their time and of the seeds.

The world keeps true time. The referee runs from cron, and its system date may be wrong.
"""

import os
import random
from collections import Counter, defaultdict
from contextlib import redirect_stdout, suppress
from datetime import UTC, datetime, timedelta
from io import StringIO
from threading import Event

from sqlmodel import update

from pbem.cli.app import app
from pbem.failure import Failure
from pbem.language.writer import write_orders
from pbem.mail.transport.interfaces import Arrival, MailTrouble
from pbem.mail.transport.local_folders import FolderMailbox
from pbem.store.tables.game_status import LogEntry
from pbem.store.tables.games import GameRow, Seat
from pbem.store.tables.people import ServerKey
from pbem.store.tables.tournaments import TournamentRow
from tests.pbem.referee.incoming.test_admission import bounce
from tests.support.club import at
from tests.support.hosting import NATO

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
BANK = 4 * DAY
PLAYERS = ("Ann", "Bob", "Cy", "Dee")
INTERVALS = (8 * HOUR, 12 * HOUR, DAY, 2 * DAY)
_LONGEST_DEAD = 2 * DAY
"""Once for each player. With the wait for a report to go again, it is within his grace."""


class Servers(FolderMailbox):
    """IMAP and SMTP, either of which can be down. A mail bears the true time of its arrival."""

    def __init__(self, host):
        super().__init__(host.home)
        self.down = set()

    def put(self, raw, time):
        (path := self.inbox / f"{time.timestamp()}-{os.urandom(4).hex()}.eml").write_bytes(raw)
        os.utime(path, (time.timestamp(),) * 2)

    def fetch(self, keeper):
        self._reach("imap")
        for time, path in sorted((p.stat().st_mtime, p) for p in self.inbox.glob("*.eml")):
            keeper.keep(Arrival(path.read_bytes(), datetime.fromtimestamp(time, UTC)))
            self._mark_read(path)

    def add_memo(self, address, text):
        self._reach("imap")
        super().add_memo(address, text)

    def read_memos(self, newest=None):
        self._reach("imap")
        return super().read_memos(newest)

    def try_login(self):
        self._reach("smtp")

    def send(self, recipient, data):
        """The players read the host's list of mails, so no file is written."""

    def _reach(self, server):
        if server in self.down:
            raise MailTrouble(f"{server} is down")


class Sender:
    def __init__(self, host):
        self._host, self.try_login = host, host.mailbox.try_login

    def send(self, recipient, data):
        self.try_login()
        self._host.send(recipient, data)


class World:
    """Dee never answers. The others always do, well within their banks."""

    def __init__(self, club, keys, traveller, monkeypatch, seed):
        self.host, self.keys, self._traveller = club.host, keys, traveller
        self.chance, self.diary, self.happened = random.Random(seed), [], Counter()
        with self.host.database.transaction() as db:
            db.exec(update(ServerKey).values(key=self.chance.randbytes(32)))
        sides = self.chance.choice(("balanced", "mirrored"))
        kind = self.chance.choice(("knockout", "round-robin"))
        terms = (f"sides {sides}", f"bank {BANK.days} days", "increment 1 minute")
        club.open(PLAYERS, *terms, kind=f"{kind} tiny")
        self.time, self._interval = datetime.now(UTC), self.chance.choice(INTERVALS)
        club.say("Mary", f"tournament start cup {self.time + DAY:%d %B %Y %H:%M}")
        self.servers = self.host.mailbox = Servers(self.host)
        for module in ("pbem.daemon.transports", "pbem.cli.restore"):
            monkeypatch.setattr(f"{module}.transports", lambda *_: (self.servers,) * 2)
        self._read, self._backups = len(self.host.mails), [keys.back_up()]
        self._reports, self._asked, self._thought = {}, {}, defaultdict(timedelta)
        self._results = defaultdict(set)
        self._down_until, self._dead_until, self._wrong_date = {}, {}, timedelta()
        self._paused, self.shown, self._restore_due = set(), set(), False

    def run(self, runs):
        """That many runs of cron among faults, and then as many as it takes to finish."""
        faults = (self.outage, self.dead_mailbox, self.new_interval, self.wrong_date)
        acts = (*faults, self.outage, self.command, self.back_up, *[self.plan_restore] * 2)
        for _ in range(runs):
            self._step()
            if self._restore_due and self._served and not self.servers.down:
                self.restore()
            if self._tournament().finished:
                break
            if self.chance.random() < (0.2 if self.servers.down else 0.8):
                self.chance.choice(acts)()
            if self.chance.random() < 0.5:
                self._resume_all()
        self._interval = DAY
        for _ in range(200):
            self._resume_all()
            self._step()
            if self._tournament().finished and not self._live():
                return
        raise AssertionError("the tournament does not end")

    def outage(self):
        server = self.chance.choice(("imap", "smtp", "cron"))
        self._down_until[server] = self.time + self._interval + self.chance.random() * 1.5 * BANK
        self._note(f"{server} down", self._down_until[server])

    def dead_mailbox(self):
        if (address := at(self.chance.choice(PLAYERS))) not in self._dead_until:
            self._dead_until[address] = self.time + self.chance.random() * _LONGEST_DEAD
            self._note("dead mailbox", address)

    def new_interval(self):
        self._interval = self.chance.choice(INTERVALS)
        self._note("interval", self._interval)

    def wrong_date(self):
        """For the next run."""
        self._wrong_date = self.chance.choice((-400, -3, 6, 400)) * DAY
        self._note("wrong date", self._wrong_date)

    def command(self):
        if games := self._live():
            name, side = self.chance.choice(games).name, self.chance.choice(("nato", "pact"))
            acts = (f"pause {name}", f"extend {name} {side} 1d", f"declare {name} {side}")
            act = self.chance.choice(acts)
            self._paused |= {name} if act.startswith("pause") else set()
            self._command(f"moderate {act} --because reasons")
        else:
            self._command("tournament extend cup 1d")

    def back_up(self):
        self._backups.append(self.keys.back_up())
        self._note("backup")

    def plan_restore(self):
        """For when the servers are up, so that the games can be compared."""
        self._restore_due = True

    def restore(self):
        """From any backup, perhaps after someone has tidied the mailbox."""
        self._restore_due = False
        self._check()
        before, backup = self._games(), self.chance.choice(self._backups)
        if harmed := self.chance.random() < 0.3:
            for memo in self.keys.memos()[-self.chance.randint(1, 4) :]:
                memo.unlink()
        restored = self.keys.restore(backup, machine=self.chance.random() < 0.5)
        self._note("restore", backup.name, harmed, restored)
        self._paused |= {game.name for game in self._live()}
        after = self._games()
        for name in set(before) - {*restored["held"], *restored["lost"]}:
            if name in after:
                ended = after[name][0] in self._results[name]
                assert ended or after[name] == before[name], f"{name} has changed in silence"
            else:
                assert restored["held_tournaments"], f"{name} has vanished in silence"
        self._check()

    def _step(self):
        """The players write as they are ready, and then cron runs."""
        start, self.time = self.time, self.time + self._interval
        for key, (mail, due) in sorted(self._asked.items(), key=lambda each: each[1][1]):
            # While SMTP is down his mail is turned away, and he sends it again when it is back.
            sent = max(due, start + timedelta(seconds=1), self._down_until.get("smtp", due))
            if sent < self.time:
                question, board = (
                    mail.body.briefing.question,
                    mail.body.briefing.view.scenario.board,
                )
                orders = write_orders(question.offered or question.quick[-1:], board)
                self.servers.put(mail.reply(orders), sent)
                del self._asked[key]
        self.servers.down = {name for name, until in self._down_until.items() if until > self.time}
        self._served = False
        self._traveller.move_to(self.time + self._wrong_date)
        if "cron" not in self.servers.down:
            with suppress(Failure):
                self.host.daemon(Sender(self.host)).run_once(Event())
                self._served = not self._wrong_date
        self._wrong_date = timedelta()
        self._traveller.move_to(self.time)
        self._read_mail()
        self._check()

    def _read_mail(self):
        mails, self._read = self.host.mails[self._read :], len(self.host.mails)
        seeds = [game.seed for game in self.host.rows(GameRow)] if mails else []
        for mail in mails:
            self.shown |= {seed for seed in seeds if seed.hex() in mail.text}
            if self._dead_until.get(mail.to, self.time) > self.time:
                raw = bounce(mail.message["Message-ID"]).replace(NATO.encode(), mail.to.encode())
                self.servers.put(raw, self.time + timedelta(seconds=1))
                self._served = False
                self.happened["bounce"] += 1
            elif mail.to != at("Dee"):
                self._consider(mail)

    def _consider(self, mail):
        """He answers a report, and again after a pause, in which his orders did not run."""
        key = (mail.to, mail.message["Subject"].split()[-1])
        if mail.kind == "report":
            self._reports[key] = mail
        elif not (mail.kind == "moderating/act" and mail.body.facts["act"] == "resume"):
            return
        if (report := self._reports.get(key)) and report.body.briefing.question:
            thought = min(self.chance.random() * DAY, (BANK / 2 - self._thought[key]) / 2)
            self._thought[key] += thought
            self._asked[key] = (report, self.time + thought)

    def _check(self):
        for game in self._live():
            assert game.hold or game.seed not in self.shown, f"{game.name} has a shown seed"
        for game in (self.host.summary(row.name) for row in self.host.rows(GameRow) if row.result):
            self._results[game.name].add(game.result)
            if game.ending in ("forfeit", "slow play"):
                loser = game.pact if game.result == "nato" else game.nato
                self.happened["loss on time"] = 1
                assert loser == at("Dee"), f"{loser} has lost {game.name} on time"

    def _resume_all(self):
        for game in self._live():
            if game.hold:
                self._command(f"game resume {game.name}")
            if game.name in self._paused:
                self._command(f"moderate resume {game.name} --because reasons")
        self._paused.clear()
        if self._tournament().held_at:
            self._command("tournament resume cup")
        self._check()

    def _command(self, words):
        """It may be refused, as when a game is not paused."""
        with suppress(Failure), redirect_stdout(StringIO()):
            app(words.split(), standalone_mode=False)
            self._note("command", words)
            self._served = False

    def _note(self, what, *details):
        self.happened[what] += 1
        self.diary.append(" ".join(map(str, (f"{self.time:%d %b %H:%M}", what, *details))))

    def _live(self):
        return [game for game in self.host.rows(GameRow) if game.awaited]

    def _tournament(self):
        return self.host.rows(TournamentRow)[0]

    def _games(self):
        seats, log = self.host.rows(Seat), self.host.rows(LogEntry)
        return {
            game.name: (
                game.result,
                game.seed,
                [(each.address, each.fingerprint) for each in seats if each.game_id == game.id],
                [each.act for each in log if each.game_id == game.id and each.role == "host"],
            )
            for game in self.host.rows(GameRow)
        }
