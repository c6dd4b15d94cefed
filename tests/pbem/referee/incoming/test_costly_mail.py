"""The costliest mails within the limits, from a stranger, a member and a moderator.

Work is counted in calls of Python functions, which do not depend on the machine's speed.
"""

import base64
import sys
from collections import Counter
from datetime import UTC, datetime

import pytest
from sqlalchemy import event

from pbem.mail.addresses import Tag
from pbem.mail.transport.interfaces import Arrival
from pbem.referee.incoming.inbox import Inbox
from pbem.store.tables.mail import InboxRow, InboxState
from tests.support.club import on_sqlite
from tests.support.moderated import MOD, make_moderator

MEMBER, STRANGER = "ann@example.org", "new@example.net"
FILES = "".join(f"--b\nContent-Disposition: attachment\n\nnote {n}\n" for n in range(190))
TOKENS = (base64.b32encode(n.to_bytes(10, "big")).decode().lower() for n in range(5_000))
GUESTS = "\ntournament invite cup ".join(
    " ".join(f"p{line}x{n}@example.net" for n in range(8)) for line in range(8)
)
BODIES = {
    "short lines": "a\n" * 390_000,
    "comments": "help\n" + f"# {'a ' * 95}\n" * 990,
    "near misses": "tournamnet standigns cup\n" * 990,
    "beginnings of commands": f"tournament {'é ' * 90}\n" * 990,
    "long words": f"{'tournament' * 195}\n" * 99,
    "long questions": f"help {'move ' * 390}\n" * 99,
    "rules": "rule helicopter retreat river\n" * 10,
    "lists": "help\n" * 10,
    "long reason": "pause game trial because " + f"we think that {'so ' * 19}\n" * 990,
    "new games": "challenge bot 31.6\n" * 3,
    "guests": f"tournament create cup swiss 31.6\ntournament invite cup {GUESTS}",
}
MAILS = {name: ("", "", body) for name, body in BODIES.items()} | {
    "attachments": (
        "",
        "Content-Type: multipart/mixed; boundary=b\n",
        f"--b\n\ngames\n{FILES}--b--",
    ),
    "tags": ("".join(f",\n judge+{token}@example.org" for token in TOKENS), "", "help"),
}
MOST_CALLS, MOST_LOCKED = 4_000_000, 1_000_000


def costly(host, sender, name):
    others, headers, body = MAILS[name]
    person, to = host.person(sender), host.config.address
    to = Tag(person.token).in_address(to) if sender != STRANGER else to
    return f"From: {sender}\nTo: {to}{others}\nSubject: help\n{headers}\n{body}".encode()


@on_sqlite
@pytest.mark.soak
@pytest.mark.parametrize("name", MAILS)
def test_a_costly_mail_takes_bounded_work_and_little_of_it_under_the_write_lock(game, name):
    make_moderator(game)
    game.join(MEMBER)
    inbox, locked, calls = Inbox(game.database, game.config), [False], Counter()

    @event.listens_for(game.database.backend.writer, "after_cursor_execute")
    def note(_connection, cursor, *_):
        locked[0] = cursor.connection.in_transaction

    def count(_frame, what, _):
        calls[locked[0]] += what == "call"

    for sender in (STRANGER, MEMBER, MOD):
        raw = costly(game, sender, name)
        inbox.keep(Arrival(raw, datetime.now(UTC), None))
        locked[0] = False
        calls.clear()
        sys.setprofile(count)
        try:
            while inbox.handle_next():
                locked[0] = False
        finally:
            sys.setprofile(None)
        assert calls.total() < MOST_CALLS and calls[True] < MOST_LOCKED, (sender, calls)
    assert {row.state for row in game.rows(InboxRow)} <= {InboxState.HANDLED, InboxState.IGNORED}
