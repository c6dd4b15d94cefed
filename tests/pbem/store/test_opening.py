"""A database that has gone missing, or gone back to an older copy, is never used unnoticed."""

import json
import shutil
from threading import Event

import pytest

from pbem.store.database import Database
from pbem.store.opening import WrongDatabase
from tests.pbem.losing import Keyboard
from tests.support.hosting import NATO, open_host

NEW = "game new trial --scenario 20.1 --nato nato@example.org --pact bot"
COMMANDS = ("serve --once", "backup next.db", "health", "game list", "people list", NEW)


@pytest.fixture
def keys(tmp_path, monkeypatch, pbem):
    with open_host(tmp_path, monkeypatch) as host:
        host.start()
        host.serve()
        yield Keyboard(host, pbem)


@pytest.mark.slow
@pytest.mark.parametrize("first", ["doctor", "serve --once", "game list"])
def test_a_new_host_gets_a_database_of_either_kind(pbem, make_database, tmp_path, first):
    for database in (tmp_path / "tried.db", make_database()):
        settings = f'address = "judge@example.org"\nmailbox = "local"\ndatabase = "{database}"'
        (tmp_path / "config.toml").write_text(settings)
        pbem(first)
    pbem(NEW)
    pbem("backup copy.db")


@pytest.mark.slow
def test_an_emptied_database_of_either_kind_is_refused(pbem, make_database, monkeypatch):
    pbem("init . --local")
    monkeypatch.setenv("PBEM_DATABASE", str(make_database()))
    started = pbem(f"{NEW} --json")
    pbem("backup copy.db")
    for empty in (make_database(with_tables=True), make_database()):
        monkeypatch.setenv("PBEM_DATABASE", str(empty))
        assert "is missing or empty" in pbem("serve --once", status=1)
    pbem("restore copy.db")
    assert pbem("game show trial --json") == started


@pytest.mark.slow
@pytest.mark.parametrize("gone", ["pbem.db.locks", ".database-of-*"])
def test_no_command_makes_an_empty_database_in_place_of_a_lost_one(keys, tmp_path, gone):
    """A host who has only just upgraded has no bookmark."""
    backup = keys.back_up()
    keys.host.deliver(keys.host.latest(NATO).reply("blow none"))
    keys.lose()
    next(tmp_path.glob(gone)).rename(tmp_path / "elsewhere")
    for command in COMMANDS:
        error = keys.run(command, status=1)
        assert "pbem.db is missing" in error and "pbem restore FILE" in error
    keys.run("doctor", status=1)
    assert not (tmp_path / "pbem.db").exists() and not (tmp_path / "next.db").exists()
    keys.restore(backup, machine=False)
    keys.host.serve()
    assert keys.json("game show trial")["awaited"] == "pact"


@pytest.mark.slow
def test_on_a_new_machine_the_mailbox_shows_that_there_was_a_database(keys):
    keys.host.deliver(keys.host.latest(NATO).reply("blow none"))
    keys.lose(machine=True)
    assert "there is no database" in keys.run("backup next.db", status=1)
    assert "there is no database" in keys.run("health", status=1)
    assert "the mailbox holds the memos of one" in keys.run("serve --once", status=1)
    keys.host.database = Database(keys.host.config.database)
    with pytest.raises(WrongDatabase):
        keys.host.daemon().run(Event())
    assert len(list(keys.host.mailbox.inbox.glob("*.eml"))) == 1


@pytest.mark.slow
def test_a_host_can_start_afresh_on_purpose(keys):
    assert "is in use" in keys.run("start-afresh", status=1)
    keys.lose()
    keys.run("start-afresh")
    keys.run("serve --once")
    assert json.loads(keys.run("game list --json")) == []


@pytest.mark.slow
@pytest.mark.parametrize("machine", [False, True])
def test_an_older_copy_put_in_place_by_hand_is_refused_until_it_is_restored(keys, machine):
    old = keys.back_up()
    keys.host.write(NATO, "blow none")
    if machine:  # Only memos show it there, and a move leaves none.
        keys.run("moderate declare trial nato --because agreed")
        keys.host.serve()
    before, sent = keys.json("game list"), set(keys.host.mailbox.sent.iterdir())
    keys.lose(machine=machine)
    shutil.copy(old, keys.host.config.database)
    for _ in range(2):
        assert "is an older copy" in keys.run("serve --once", status=1)
    assert set(keys.host.mailbox.sent.iterdir()) == sent
    keys.restore(keys.back_up(), machine=False)
    assert keys.json("game list") == before
    keys.host.serve()
