"""If a change to the rules makes these fail, older games no longer replay. See make.py."""

import inspect
import lzma
from pathlib import Path

import pytest

from engine.interpreting import routes
from engine.order_queue import dispatch
from engine.policies import defaults
from pbem.archive.reader import read_archive
from pbem.archive.verify import fingerprints_in, verify
from pbem.archive.writer import log_of
from pbem.language import reader, syntax
from pbem.referee.upkeep.upgrades import upgrade_outlooks
from pbem.store.backups import upgraded_copy
from tests.support.archiving import PLAYERS, exported, fingerprint, imported, play
from tests.support.hosting import open_host

HERE = Path(__file__).parent


def archived(name):
    return read_archive(HERE / f"{name}.zip").games[0]


def play_to_the_end_of_the_attack(host):
    for _ in range(8):
        if host.latest(PLAYERS[host.summary("combat").awaited]).briefing.view.mission is None:
            return
        play(host, 1, "combat")
    raise AssertionError("the attack does not end")


def test_the_database_opens_and_its_combat_goes_on(tmp_path, monkeypatch):
    (path := tmp_path / "old.db").write_bytes(lzma.decompress((HERE / "combat.db.xz").read_bytes()))
    with upgraded_copy(path) as copy:
        assert [(game.name, game.problem) for game in upgrade_outlooks(copy)] == [("combat", None)]
    with open_host(tmp_path, monkeypatch, path) as host:
        before = archived("combat")
        assert exported(host, "combat").header == before.header
        mails = host.serve((HERE / "combat.eml").read_bytes())
        assert mails and {mail.kind for mail in mails} == {"report"}
        play_to_the_end_of_the_attack(host)
        after = exported(host, "combat")
    assert len(after.steps) > len(before.steps) and verify(after).difference is None
    assert fingerprint(mails[0]) in fingerprints_in([after])


@pytest.mark.parametrize("name", ["finished", "advanced"])
def test_an_archive_can_be_told(name):
    assert "Fight 1." in log_of(archived(name))


def changed(*_, **__):
    raise AssertionError("a replay must not depend on this")


def break_all_of(module, monkeypatch):
    """Replace the code of each function and method, so that it fails under any imported name."""
    classes = [each for _, each in inspect.getmembers(module, inspect.isclass)]
    members = (each for owner in (module, *classes) for each in vars(owner).values())
    for function in filter(inspect.isfunction, map(inspect.unwrap, members)):
        if function.__code__.co_filename == module.__file__:
            code = changed.__code__.replace(co_freevars=function.__code__.co_freevars)
            monkeypatch.setattr(function, "__code__", code)


@pytest.mark.parametrize("name", ["combat", "finished", "advanced"])
def test_an_archive_replays_in_full_without_defaults_routes_or_the_reader(name, monkeypatch):
    for module in (defaults, routes, reader, syntax, dispatch):
        break_all_of(module, monkeypatch)
    found = verify(game := archived(name))
    assert (found.difference, found.other_rules) == (None, [])
    assert found.steps_replayed == len(game.steps) and found.rolls_checked
    with pytest.raises(AssertionError, match="must not depend"):
        reader.read_orders("end", None, None)


def test_a_sides_history_has_the_fingerprints_of_the_whole_game():
    history = fingerprints_in([archived("combat-nato")])
    assert len(history) > 10 and history.keys() < fingerprints_in([archived("combat")]).keys()
    assert "You set up" in log_of(archived("combat-nato"))


def test_the_archive_of_the_combat_is_imported_and_goes_on(tmp_path, monkeypatch):
    with open_host(tmp_path, monkeypatch) as host:
        *_, report = imported(host, archived("combat"), PLAYERS)
        assert report.briefing.view.mission is not None
        play_to_the_end_of_the_attack(host)
