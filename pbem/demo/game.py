"""Plays the demo's game, with mail servers, the real daemon and two computer players."""

import random
import re
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from pathlib import Path
from threading import Event

from sqlmodel import select

from engine.forces import Side
from engine.loading.files import ScenarioFiles
from engine.loading.scenario import load_scenario
from pbem.archive.format import GameArchive
from pbem.config import Config
from pbem.daemon.daemon import open_daemon
from pbem.demo.correspondent import Correspondent
from pbem.demo.servers import REFEREE, Servers, loopback_servers
from pbem.failure import Failure
from pbem.mail.transport.imap import ImapMailbox
from pbem.mail.transport.local_folders import write_numbered
from pbem.mail.transport.smtp import SmtpSender
from pbem.referee.archives.exporting import game_archive
from pbem.referee.games.starting import start_game
from pbem.referee.games.terms import Terms
from pbem.referee.lobby.display_names import set_name
from pbem.referee.people import person_for
from pbem.store.database import Database, game_lane
from pbem.store.tables import GameRow

PLAYERS = {side: f"{side}@example.org" for side in Side}
FOLDERS = {REFEREE: "INBOX"} | {address: str(side) for side, address in PLAYERS.items()}

_GAME = "demo"
_NAMES = {Side.NATO: "Blue Bot", Side.PACT: "Red Bot"}
_MAIL_FILE = re.compile(r"[0-9]{4}-to-(?:judge|nato|pact)\.eml")
_SILENCE_SECONDS = 600
"""How long to wait for a mail. A large scenario's first map takes minutes on a busy machine."""
_MOST_MAILS_A_TURN = 500

Watcher = Callable[[int, int], None]
"""A callback that is given the game turn and the number of mails so far."""


class _Copies:
    """Keeps a copy of each mail that passes, in place of those of an earlier demo."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        earlier = list(folder.glob("*.eml"))
        if not all(_MAIL_FILE.fullmatch(path.name) for path in earlier):
            raise Failure(f"{folder} holds mail that is not a demo's: name another --out")
        for path in earlier:
            path.unlink()
        self._folder = folder
        self.count = 0
        self.latest = time.monotonic()

    def add(self, recipient: str, data: bytes) -> None:
        write_numbered(self._folder, f"to-{recipient.partition('@')[0]}", data)
        self.count += 1
        self.latest = time.monotonic()


def play_demo(
    files: ScenarioFiles,
    seed: int | None,
    mail_dir: Path,
    watch: Watcher,
    *,
    chemical: bool = False,
) -> GameArchive:
    """Play to the end, leaving every mail in `mail_dir`. Raises Failure if the game sticks."""
    copies, stop = _Copies(mail_dir), Event()
    with ExitStack() as stack:
        # A map may still be being drawn into it as a failure is told.
        folder = tempfile.TemporaryDirectory(prefix="pbem-demo-", ignore_cleanup_errors=True)
        home = Path(stack.enter_context(folder))
        servers = stack.enter_context(loopback_servers(FOLDERS, copies.add))
        config = referee_config(servers, home)
        database = stack.enter_context(closing(Database(config.database)))
        _name_players(database)
        start_game(database, config, _GAME, files, PLAYERS, seed, terms=Terms(chemical=chemical))
        daemon = stack.enter_context(open_daemon(config, home))
        players = [_correspondent(side, files, seed, servers) for side in Side]
        threads = stack.enter_context(ThreadPoolExecutor())
        stack.callback(stop.set)
        jobs = [threads.submit(job, stop) for job in (daemon.run, *(p.play for p in players))]
        _follow(players, jobs, copies, watch)
        with database.reading() as db:
            return game_archive(db, db.exec(select(GameRow)).one())


def referee_config(servers: Servers, home: Path) -> Config:
    settings = {"address": REFEREE, "imap": servers.imap(REFEREE), "smtp": servers.smtp()}
    return Config.model_validate(settings, context=home)


def _name_players(database: Database) -> None:
    with database.transaction(game_lane(None)) as db:
        for side, name in _NAMES.items():
            set_name(person_for(db, PLAYERS[side]), name)


def _correspondent(
    side: Side, files: ScenarioFiles, seed: int | None, servers: Servers
) -> Correspondent:
    address = PLAYERS[side]
    return Correspondent(
        address=address,
        scenario=load_scenario(files),
        chance=random.Random(None if seed is None else f"{seed} {side}"),
        mailbox=ImapMailbox(servers.imap(address)),
        sender=SmtpSender(servers.smtp(), address),
    )


def _follow(
    players: Sequence[Correspondent], jobs: Sequence[Future[None]], copies: _Copies, watch: Watcher
) -> None:
    while not all(player.finished for player in players):
        for job in wait(jobs, timeout=0.2, return_when=FIRST_EXCEPTION).done:
            job.result()
        turn = max((p.latest.view.tracks.turn for p in players if p.latest), default=1)
        watch(turn, copies.count)
        silent = time.monotonic() - copies.latest > _SILENCE_SECONDS
        if silent or copies.count > turn * _MOST_MAILS_A_TURN:
            raise Failure(f"the demo is stuck in turn {turn}: its last mails may show why")
