"""A referee with a local mailbox, and players who write to it."""

from contextlib import closing
from email.message import EmailMessage
from functools import cache
from threading import Event

from sqlmodel import select

from engine.forces import Side
from pbem.catalog import Catalog
from pbem.config import load_config, write_config
from pbem.daemon.daemon import Daemon
from pbem.demo.correspondent import attached_briefing, parse, plain_text, reply
from pbem.mail.addresses import Tag
from pbem.mail.compose import new_message_id
from pbem.mail.transport.local_folders import FolderMailbox, write_numbered
from pbem.maps.painter import Painter
from pbem.referee.games.starting import start_game
from pbem.referee.games.summaries import summarise
from pbem.referee.outgoing.rendering import letter_of
from pbem.referee.people import find_person
from pbem.reports.render import Renderer
from pbem.store.database import Database
from pbem.store.tables.games import GameRow
from pbem.store.tables.mail import OutboxRow

NATO, PACT, HOST = "nato@example.org", "pact@example.org", "host@example.org"
SCENARIO = Catalog().scenario("20.1")


@cache
def renderer(template_dirs):
    """One for all tests, so that the templates are compiled once."""
    return Renderer(Painter(None), template_dirs)


class Mail:
    """A mail from the referee, with the letter that it was made from."""

    def __init__(self, raw, letter):
        self.raw = raw
        self.message = parse(raw)
        self.to = self.message["To"]
        self.text = plain_text(self.message)
        self.letter, self.body = letter, letter.body
        self.kind = getattr(letter.body, "name", letter.body.kind)

    def says(self, words):
        return words in " ".join(self.text.split())

    @property
    def briefing(self):
        return attached_briefing(self.message, SCENARIO)

    @property
    def errors(self):
        return self.body.echo.verdict.errors

    @property
    def echoed(self):
        return [line.text for line in self.body.echo.written]

    def reply(self, words, **headers):
        """Its recipient's reply. A header given as None is left out."""
        answer = parse(reply(self.message, self.to, words))
        for name, value in headers.items():
            del answer[name.replace("_", "-")]
            if value is not None:
                answer[name.replace("_", "-")] = value
        return answer.as_bytes()


class Host:
    """Each `serve` is a new daemon, so nothing lasts that is not in the database."""

    def __init__(self, home, monkeypatch, database):
        self.home = home
        self.config = load_config(write_config(home, local=True))
        self.config.database = database or self.config.database
        self.database = Database(self.config.database)
        self.mailbox = FolderMailbox(home)
        self.mails = []
        monkeypatch.setattr("pbem.daemon.daemon.Renderer", lambda _, dirs: renderer(dirs))
        # Drawing takes most of a report's time, and the whole games draw for real.
        for picture in ("whole", "action", "around", "reach", "plan", "threats", "cover"):
            monkeypatch.setattr(Painter, picture, lambda *_: b"picture")

    def close(self):
        self.database.close()

    def start(self, name="trial", nato=NATO, pact=PACT, seed=1, scenario="20.1", **options):
        players = {Side.NATO: nato, Side.PACT: pact}
        files = Catalog().files(scenario)
        start_game(self.database, self.config, name, files, players, seed, **options)

    def daemon(self, sender=None):
        return Daemon(self.database, self.config, self.mailbox, sender or self)

    def send(self, recipient, data):
        self.mailbox.send(recipient, data)
        sent = select(OutboxRow).where(OutboxRow.data == data)
        with self.database.reading() as db:
            self.mails.append(Mail(data, letter_of(db, db.exec(sent).one())))

    def deliver(self, *raw_mails):
        for raw in raw_mails:
            write_numbered(self.mailbox.inbox, "mail", raw)

    def serve(self, *raw_mails):
        """Deliver these, and return the mails that the referee then sends."""
        before = len(self.mails)
        self.deliver(*raw_mails)
        self.daemon().run_once(Event())
        return self.mails[before:]

    def latest(self, address):
        return next(mail for mail in reversed(self.mails) if mail.to == address)

    def write(self, address, words, **headers):
        """A player replies to the latest mail that he has."""
        return self.serve(self.latest(address).reply(words, **headers))

    def fresh(self, address, words, **headers):
        """A mail that replies to nothing, and so has no token."""
        mail = EmailMessage()
        usual = {"From": address, "To": self.config.address, "Message_ID": new_message_id(address)}
        for name, value in (usual | headers).items():
            mail[name.replace("_", "-")] = value
        mail.set_content(words)
        return mail.as_bytes()

    def person(self, address):
        with self.database.reading() as db:
            return find_person(db, address)

    def personal(self, address, words, **headers):
        """A mail with a person's own token."""
        to = Tag(self.person(address).token).in_address(self.config.address)
        return self.fresh(address, words, To=to, **headers)

    def ask(self, address, words, **headers):
        return self.serve(self.personal(address, words, **headers))

    def join(self, address, name=None):
        """A newcomer writes, and answers the welcome."""
        (welcome,) = self.serve(self.fresh(address, "help"))
        return self.serve(welcome.reply(f"display name {name or address.partition('@')[0]}"))[0]

    def summary(self, name="trial"):
        return summarise(self.database, name)

    def rows(self, table):
        with self.database.reading() as db:
            return db.exec(select(table).order_by(*table.__table__.primary_key)).all()

    def saved(self):
        return [game.saved for game in self.rows(GameRow)]


def open_host(home, monkeypatch, database=None):
    return closing(Host(home, monkeypatch, database))


def who_got_what(mails):
    return [(mail.to, mail.kind) for mail in mails]


def allowing(asked):
    """The line with which the old address allows the change that this mail tells it of."""
    return f"allow change {asked.body.facts['code']}"
