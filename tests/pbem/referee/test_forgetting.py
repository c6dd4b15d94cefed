import subprocess
from contextlib import closing

import pytest
from sqlmodel import SQLModel

from pbem.archive.format import Chat, Played
from pbem.archive.verify import verify
from pbem.failure import Failure
from pbem.referee.forgetting.leaving import forget, forget_leavers
from pbem.store import sqlite
from pbem.store.database import Database
from tests.support.archiving import exported, resign
from tests.support.hosting import NATO, PACT, open_host, who_got_what

NAME, SPARE = "Zebulon", "spare@example.net"


def everything(host):
    with host.database.reading() as db:
        tables = SQLModel.metadata.sorted_tables
        return {t.name: str(db.connection().execute(t.select()).all()).lower() for t in tables}


def holding(host, *words):
    return [
        (table, w) for table, text in everything(host).items() for w in words if w.lower() in text
    ]


def test_a_player_is_forgotten_and_his_opponent_keeps_the_game(clock, game):
    lookalike = f"re{NATO}"
    game.join(lookalike, "Other")
    game.write(NATO, f"display name {NAME}")
    report = next(mail for mail in game.mails if mail.to == NATO)
    game.serve(
        report.reply(
            f"add address {SPARE}\nnote my hunch\nsay Good luck\nblow none\n\nFond regards"
        )
    )
    game.write(PACT, f"say Is {NATO.upper()} still you?\nauto")
    game.serve(game.latest(PACT).reply("status", From=NATO))
    [refusal] = game.write(NATO, "forget me for good")
    assert refusal.says("You still play in trial")
    with pytest.raises(Failure, match="still plays in trial"):
        forget(game.database, NATO)
    resign(game, NATO)
    before = exported(game)
    private = (f"'{NATO}", f" {NATO}", f"<{NATO}", NAME, SPARE, "my hunch", "Fond regards")
    assert {word for _, word in holding(game, *private)} == set(private) - {f"<{NATO}"}

    assert who_got_what(game.write(NATO, "forget me")) == [(NATO, "forgetting")]
    clock.wait(minutes=1)
    assert who_got_what(game.write(NATO, "forget me for good")) == [(NATO, "forgotten")]
    clock.wait(minutes=1)
    assert game.serve() == []

    assert holding(game, *private) == []
    assert game.person(lookalike).name == "Other"
    after = exported(game)
    played = [[step for step in each.steps if isinstance(step, Played)] for each in (before, after)]
    assert played[0] == played[1] and after.header.result == before.header.result
    assert after.header.pact == before.header.pact and after.header.nato.name.startswith("Player")
    assert next(s.text for s in after.steps if isinstance(s, Chat)) == "Good luck"
    assert verify(after).difference is None
    mails = game.write(PACT, "resend\nsend archive\nsay Still there?")
    assert {mail.to for mail in mails} == {PACT} and not any(NAME in mail.text for mail in mails)
    assert mails[0].kind == "archive" and mails[0].says("is attached") and mails[0].says("Result:")
    assert not forget(game.database, NATO).known


LEAVER = "leaver-xyz@example.org"


@pytest.fixture
def on_disk(tmp_path, monkeypatch):
    """A host with SQLite, which someone has joined. Its connections stay open, as a daemon's."""
    with open_host(tmp_path, monkeypatch) as host:
        host.join(LEAVER, NAME)
        assert traces(host)
        yield host


def traces(host):
    """Read by another process: closing a file would drop this one's locks on it."""
    files = [path for path in host.home.glob("pbem.db*") if path.is_file()]
    found = subprocess.run(["grep", "-alE", f"{LEAVER}|{NAME}", *files], capture_output=True)
    return found.stdout.split()


def test_the_command_leaves_nothing_on_the_disk_while_a_daemon_runs(on_disk):
    with on_disk.database.transaction() as db:  # As an SQLite without secure_delete leaves them.
        db.connection().exec_driver_sql("PRAGMA secure_delete=OFF")
        db.connection().exec_driver_sql("CREATE TABLE old AS SELECT * FROM inbox")
        db.connection().exec_driver_sql("DROP TABLE old")
    with closing(Database(on_disk.config.database)) as database:
        assert forget(database, LEAVER).known
        assert traces(on_disk) == []


def test_forgetting_by_mail_leaves_nothing_on_the_disk(on_disk):
    on_disk.ask(LEAVER, "forget me for good")
    forget_leavers(on_disk.database, on_disk.config)
    assert traces(on_disk) == []


def test_what_a_reader_keeps_on_the_disk_goes_once_he_has_finished(on_disk, monkeypatch):
    monkeypatch.setattr(sqlite, "_SCRUB_WAIT_SECONDS", 0)
    with on_disk.database.reading() as db:
        db.connection().exec_driver_sql("SELECT * FROM person").all()
        with pytest.raises(Failure, match="is forgotten, but a program that is reading"):
            forget(on_disk.database, LEAVER)
    assert traces(on_disk)
    forget_leavers(on_disk.database, on_disk.config)
    assert traces(on_disk) == []
