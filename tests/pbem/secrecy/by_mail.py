"""Twins in two real referees, each with its database, its clocks and its mailbox."""

import re
import shutil
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
import time_machine

from engine.forces import Side
from engine.serialization import to_json
from pbem.referee.context import Context
from pbem.referee.games.names import game_called
from pbem.referee.games.terms import read_terms
from pbem.referee.games.timekeeping import follow_play
from pbem.referee.seats import seats_of
from pbem.store.database import game_lane
from tests.pbem.secrecy.obtainable import require_same
from tests.support.hosting import NATO, PACT, Host

ADDRESSES = {Side.NATO: NATO, Side.PACT: PACT}
_START = datetime(2030, 1, 1, tzinfo=UTC)
_BUSY = "note only in the twin\nstatus", "check\nmarch all to 9999"
"""The enemy of one twin writes these too, and they must leave no trace."""
_LAST = "status\ngames\nsend archive", "ask takeback"
_RANDOM_ID = re.compile(r'\b[0-9a-f]{24}(?=[.@])|boundary="[^"]+"')
"""The random part of a Message-ID, and a MIME boundary."""


def require_same_post(scenario, seed, games, viewer, asking, mails):
    """The viewer sends what he is `asking`, the `mails` are played, and he writes the `_LAST`.

    `games` are the two saved, with their turn and who is awaited. Each of `mails` is a side with
    its text for either twin. Returns the mails to the viewer that were compared.
    """
    with (
        TemporaryDirectory() as folder,
        pytest.MonkeyPatch.context() as patch,
        time_machine.travel(_START, tick=False) as clock,
    ):
        patch.setattr("pbem.archive.writer.version", lambda _: "0")  # it may not be installed
        homes = Path(folder, "one"), Path(folder, "other")
        with closing(Host(homes[0], patch, None)) as host:
            host.start(scenario=scenario, seed=seed, terms=read_terms("tournament"))
            first = host.serve()
        shutil.copytree(*homes, ignore=shutil.ignore_patterns("config.toml"))
        (homes[0] / "config.toml").unlink()
        posts = []
        for index, (home, game) in enumerate(zip(homes, games, strict=True)):
            clock.move_to(_START)
            with closing(Host(home, patch, None)) as host:
                host.mails = list(first)
                _set_position(host, *game)
                script = [(viewer, asking), *((side, texts[index]) for side, texts in mails)]
                posts.append(_correspond(host, clock, viewer, script, busy=bool(index)))
    require_same("who is mailed when", *([[m.kind for m in step] for step in p] for p in posts))
    ones, others = ([mail for step in context for mail in step] for context in posts)
    for one, other in zip(_as_read(ones), _as_read(others), strict=True):
        require_same("a mail from the referee", one, other)
    return ones


def _set_position(host, saved, turn, awaited):
    with host.database.transaction(game_lane(1)) as db:
        row = game_called(db, "trial")
        row.saved, row.turn, row.awaited = saved, turn, awaited
        seat = next(seat for seat in seats_of(db, row.id) if seat.side is awaited)
        follow_play(Context(db, host.config), row.id, seat, turn)


def _correspond(host, clock, viewer, script, *, busy):
    """What the viewer is sent after each mail."""
    received = []
    for number, (side, text) in enumerate([*script, *((viewer, words) for words in _LAST)]):
        clock.shift(timedelta(hours=5))
        sent = []
        if number < len(_BUSY):  # the other referee has no mail then, but its timed jobs run too
            sent += host.write(ADDRESSES[viewer.enemy], _BUSY[number]) if busy else host.serve()
        sent += host.write(ADDRESSES[side], text)
        received.append([mail for mail in sent if mail.to == ADDRESSES[viewer]])
    return received


def _as_read(mails):
    """Every header and every part, decoded. Random ids are numbered as they first appear."""
    numbers = {}

    def numbered(text):
        return _RANDOM_ID.sub(lambda found: str(numbers.setdefault(found[0], len(numbers))), text)

    for mail in mails:
        parts = [
            (numbered(repr(part.items())), numbered(repr(part.get_payload(decode=True))))
            for part in mail.message.walk()
        ]
        yield repr([parts, to_json(mail.body)])  # its pictures are drawn from the body
