"""A mail that is answered "Nothing ran" changes nothing, whichever commands it holds."""

import re

import pytest
from sqlalchemy import event

from pbem.referee.commands.registry import PERSON_COMMANDS
from tests.pbem.referee.test_moderators_only import EXAMPLES, GAME, stored
from tests.support.club import Club, at, on_sqlite

NEW = "new@example.net"
LINES = EXAMPLES | {
    "challenge": f"{NEW} tiny",
    "post": "tiny",
    "accept": "theirs",
    "decline": "theirs",
    "withdraw": "mine",
    "invite": NEW,
    "watch": "cup-r1-1b",
    "unwatch": GAME,
    "display name": "Maria",
    "time zone": "Tokyo",
    "timezone": "Tokyo",
    "take seat": GAME,
    "tournament show": "cup",
    "tournament standings": "cup",
    "tournament enter": "next",
    "tournament withdraw": "last",
    "tournament bid": "cup nato 1",
    "tournament create": "other swiss 20.2",
    "tournament set": "next scenarios 20.1",
    "tournament invite": f"next {NEW}",
    "tournament replace": f"cup Ann with {NEW}",
    "tournament appoint": f"cup {NEW}",
    "tournament dismiss": "cup Bob",
}
NOT_OPEN_TO_MARY = {"rematch", "take seat", "tournament bid", "forget me", "forget me for good"}


@on_sqlite
@pytest.mark.slow
def test_each_command_before_a_bad_line_writes_only_to_the_inbox_and_outbox(host, monkeypatch):
    club = Club(host, monkeypatch)
    club.begin(["Ann", "Bob"])
    monkeypatch.setattr("pbem.referee.tournaments.settings._MOST_RUNNING", 4)
    lines = ["create next swiss tiny", "appoint cup Bob"]
    club.say("Mary", "\n".join(f"tournament {line}" for line in lines))
    club.say("Mary", "tournament create last swiss tiny\ntournament enter last")
    club.say("Mary", f"post tiny called mine\nwatch {GAME}")
    host.ask(at("Ann"), "challenge Mary tiny called theirs\ntournament enter next")
    host.ask(at("Bob"), "tournament enter next")
    before, written = stored(host), set()

    @event.listens_for(host.database.backend.writer, "before_cursor_execute")
    def note(_connection, _cursor, statement, *_):
        written.update(re.findall(r"^(?:INSERT INTO|UPDATE|DELETE FROM) (\w+)", statement))

    for command in PERSON_COMMANDS:
        line = f"{command.words} {LINES.get(command.words, '')}"
        (answer,) = host.ask(at("Mary"), f"{line}\n\ntime zone Nowhere")
        assert answer.says("Nothing ran"), line
        if command.words not in NOT_OPEN_TO_MARY:
            assert [error.line for error in answer.errors] == [3], line
        assert stored(host) == before, line
    assert written <= {"inbox", "outbox", "pulse", "shift"}
