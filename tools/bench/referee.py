"""A referee's home, with players who follow a script, and the daemon's steps one at a time."""

import json
import time
from contextlib import closing, contextmanager
from email.message import EmailMessage

from sqlmodel import col, func, select, update

from engine.forces import Side
from pbem.catalog import Catalog
from pbem.config import FILE_NAME, load_config
from pbem.demo.correspondent import parse, reply
from pbem.mail.addresses import Tag
from pbem.mail.compose import new_message_id, wire_bytes
from pbem.mail.transport.interfaces import Arrival
from pbem.maps.painter import Painter
from pbem.referee.games.names import game_called
from pbem.referee.games.starting import start_game
from pbem.referee.incoming.inbox import Inbox
from pbem.referee.outgoing.outbox import Outbox
from pbem.referee.outgoing.rendering import OutboxRenderer
from pbem.referee.seats import seats_of
from pbem.reports.render import Renderer
from pbem.store.database import Database
from pbem.store.tables.columns import now
from pbem.store.tables.mail import InboxRow, InboxState, OutboxRow, OutboxState
from tests.support.processes import wait_until
from tools.bench.scripts import SEED, OffScript, script_of

JUDGE = "judge@example.org"
_WAITING = (InboxRow.state == InboxState.WAITING, OutboxRow.state == OutboxState.WAITING)


def mail_from(sender, to, words, **headers):
    """One that quotes nothing."""
    mail = EmailMessage()
    for name, value in {"From": sender, "To": to, "Subject": "The game", **headers}.items():
        mail[name.replace("_", "-")] = value
    mail["Message-ID"] = new_message_id(sender)
    mail.set_content(words)
    return wire_bytes(mail)


class Match:
    """Both players of one game."""

    def __init__(self, name, seats, script):
        self.name, self.seats, self.moves = name, seats, list(script)
        self.latest = {}
        """The last mail that each address has had, if it is to be quoted."""
        self.played = 0
        """How many of its mails so far should have moved play on."""

    @property
    def awaited(self):
        return self.seats[self.moves[0].side]

    def write(self, words):
        """From the player who is awaited."""
        seat = self.awaited
        if latest := self.latest.get(seat.address):
            return reply(parse(latest), seat.address, words)
        to = Tag(seat.token, self.moves[0].question).in_address(JUDGE)
        return mail_from(seat.address, to, words)

    def next_orders(self):
        mail = self.write(self.moves[0].text)
        self.played += self.moves.pop(0).plays
        return mail


class Referee:
    def __init__(self, run, home, keys):
        self.run, self.home, self.matches = run, home, {}
        usual = {"address": JUDGE, "mailbox": "local", "cache_dir": str(run.cache / "tiles")}
        lines = (f"{key} = {json.dumps(value)}\n" for key, value in (usual | keys).items())
        (home / FILE_NAME).write_text("".join(lines))
        self.config = load_config(home / FILE_NAME)
        self.database = Database(self.config.database)
        self.painter = Painter(self.config.cache_dir)
        self._inbox = Inbox(self.database, self.config)
        self._renderer = OutboxRenderer(self.database, self.config, Renderer(self.painter))
        self._outbox = Outbox(self.database, self.config, self)
        self._sent = []

    def close(self):
        self.database.close()

    def start(self, name, scenario, players=None):
        players = players or {side: f"{side}.{name}@example.org" for side in Side}
        start_game(self.database, self.config, name, Catalog().files(scenario), players, SEED)
        with self.database.reading() as db:
            seats = {seat.side: seat for seat in seats_of(db, game_called(db, name).id)}
        match = Match(name, seats, script_of(self.run, scenario))
        self.matches |= dict.fromkeys(players.values(), match)
        return match

    def handle(self, mail):
        self._inbox.keep(Arrival(mail, now()))
        while self._inbox.handle_next():
            pass

    def draw(self):
        while self._renderer.draw_next():
            pass

    def send_all(self):
        """Returns the mails, which their players will now reply to."""
        self._sent = []
        while self._outbox.send_next():
            pass
        return self._sent

    def send(self, recipient, data):
        self._sent.append(data)
        if match := self.matches.get(recipient):
            match.latest[recipient] = data

    def skip(self, match, moves):
        """Play on without drawing: the reports are only marked as sent."""
        for _ in range(moves):
            self.handle(match.next_orders())
        with self.database.transaction() as db:
            waiting = update(OutboxRow).where(col(OutboxRow.state) == OutboxState.WAITING)
            db.exec(waiting.values(state=OutboxState.SENT, sent_at=now(), letter=None))

    def count(self, *conditions):
        with self.database.reading() as db:
            return db.exec(select(func.count()).where(*conditions)).one()

    def wait_for_daemon(self, mails, pause=0.0):
        """Until it has stored this many mails in all, and has dealt with everything."""

        def moved_on():
            time.sleep(pause)
            return (found := self._backlog(mails)) != backlog and found

        backlog = self._backlog(mails)
        while any(backlog):
            backlog = wait_until(moved_on)

    def _backlog(self, mails):
        """How many mails it has yet to fetch, to handle and to send."""
        with self.database.reading() as db:
            stored = db.exec(select(func.max(InboxRow.id))).one() or 0
            counts = (db.exec(select(func.count()).where(each)).one() for each in _WAITING)
            return (mails - stored, *counts)

    def check_played(self, copied=0):
        """A figure counts only if the orders really ran, and all the answers went."""
        mails = copied + sum(match.played for match in set(self.matches.values()))
        assert not self.count(InboxRow.state == InboxState.SET_ASIDE), "a mail was set aside"
        assert not self.count(OutboxRow.state != OutboxState.SENT), "an answer was not sent"
        if (played := self.count(col(InboxRow.played))) != mails:
            raise OffScript(f"{played} of {mails} order mails were played")


@contextmanager
def new_referee(run, name, keys=None):
    """`keys` go in its config."""
    home = run.folder / name
    home.mkdir()
    with closing(Referee(run, home, keys or {})) as referee:
        yield referee
