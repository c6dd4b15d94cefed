"""What a restore makes of the changes that did not come by mail."""

import base64
import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from sqlmodel import select

from engine.dice import commitment
from engine.forces import Side
from pbem.archive.one_side import one_side
from pbem.archive.verify import fingerprints_in, verify
from pbem.failure import Failure
from pbem.mail.transport.interfaces import MailTrouble
from pbem.mail.transport.local_folders import FolderMailbox
from pbem.referee.games.terms import read_terms
from pbem.store.database import game_lane
from pbem.store.tables.columns import now
from pbem.store.tables.game_status import TermsRow
from pbem.store.tables.games import GameRow, Seat
from pbem.store.tables.moderating import ModeratorRow
from pbem.store.tables.restoring import MemoRow
from tests.pbem.losing import Keyboard
from tests.support.archiving import exported, fingerprint, imported, play, resign
from tests.support.club import Club, at
from tests.support.databases import new_database
from tests.support.hosting import HOST, NATO, PACT, open_host, who_got_what

pytestmark = pytest.mark.slow

CARL = "carl@example.org"
HELD = [(NATO, "game_held"), (PACT, "game_held")]
DECLARE = "moderate declare trial nato --because agreed"


@pytest.fixture
def make_database(tmp_path):
    """SQLite alone, under the name that the config gives."""
    with new_database("sqlite", tmp_path, with_tables=True) as path:
        return lambda **_: path.rename(tmp_path / "pbem.db")


@pytest.fixture
def keys(host, pbem, monkeypatch):
    monkeypatch.setattr(
        "pbem.referee.outgoing.rendering.enclosures", lambda *_: ()
    )  # Zips are slow.
    return Keyboard(host, pbem)


@pytest.fixture
def club(host, monkeypatch):
    config = host.home / "config.toml"
    config.write_text(
        config.read_text().replace("scenario_dirs = []", 'scenario_dirs = ["scenarios"]')
    )
    return Club(host, monkeypatch)


def without_memos(keys, backup):
    """As if a release that left none had made the backup, and run since."""
    with closing(sqlite3.connect(backup)) as connection, connection:
        connection.execute("DELETE FROM memo")
    shutil.rmtree(keys.host.mailbox.memos)


def forfeit(host, clock, keys):
    host.start(terms=read_terms(bank="5 days", expiry="forfeit"))
    host.serve()
    backup = keys.back_up()
    for _ in range(3):
        clock.wait(days=3)
        host.serve()
    assert host.summary().ending == "forfeit"
    return backup


def replace_nato(game, keys):
    keys.run(f"moderate replace trial nato {CARL} --because banned")
    game.serve()
    game.write(CARL, "take seat trial")
    game.write(CARL, "blow none")


def seed(host):
    return host.rows(GameRow)[0].seed


def test_a_game_that_was_lost_on_time_stays_over(host, clock, keys):
    backup, before = forfeit(host, clock, keys), host.summary()
    assert keys.restore(backup)["held"] == []
    assert host.summary() == before


def test_a_resignation_stands_though_its_mail_was_deleted(game, keys):
    backup = keys.back_up()
    game.write(NATO, "blow none")
    resign(game, NATO)
    before = game.summary()
    shutil.rmtree(game.mailbox.inbox / "read")
    keys.restore(backup)
    assert (game.summary().result, game.summary().ending) == (before.result, before.ending)
    assert game.serve()[-1].says("the record may lack the last moves")


@pytest.mark.parametrize(
    "command",
    [
        "moderate pause trial --because ill",
        "moderate extend trial nato 2d --because ill",
        "moderate inspect trial --because asked",
        f"moderate replace trial nato {CARL} --because banned",
    ],
)
def test_a_command_of_the_hosts_holds_its_game_and_no_other(host, keys, command):
    host.start(terms=read_terms("tournament"))
    host.start("other", "one@example.org", "bot")
    host.serve()
    backup = keys.back_up()
    keys.run(command)
    assert keys.restore(backup)["held"] == ["trial"]
    assert who_got_what(host.serve())[:2] == HELD


def test_a_command_that_knows_nothing_of_memos_leaves_one(game, keys):
    backup = keys.back_up()
    with game.database.transaction(game_lane(1)) as db:
        db.get_one(TermsRow, 1).terms += " "
    game.serve()
    assert keys.restore(backup)["held"] == ["trial"]


def test_moves_reminders_and_questions_leave_no_memo(host, clock, keys):
    host.start(terms=read_terms("tournament"))
    host.serve()
    before = keys.memos()
    host.write(NATO, "blow none")
    clock.wait(days=5)
    assert who_got_what(host.serve()) == [(PACT, "reminder")]
    keys.run("lobby list")
    assert keys.memos() == before


@pytest.mark.parametrize("with_memos", [True, False])
def test_a_replaced_player_is_neither_mailed_nor_obeyed(game, keys, with_memos):
    backup, old_report = keys.back_up(), game.latest(NATO)
    replace_nato(game, keys)
    if not with_memos:
        without_memos(keys, backup)
    restored = keys.restore(backup)
    assert (restored["held"], restored["unknown_players"]) == (["trial"], [])
    assert who_got_what(game.serve()) == [(CARL, "game_held"), (PACT, "game_held")]
    keys.run("game resume trial")
    assert {mail.to for mail in game.serve()} == {CARL, PACT}
    assert "report" not in {mail.kind for mail in game.serve(old_report.reply("blow all"))}
    game.write(CARL, "blow none")
    assert game.summary().awaited == "pact"


def test_what_a_player_wrote_after_he_was_replaced_does_not_run(game, keys):
    backup, old_report = keys.back_up(), game.latest(NATO)
    game.deliver(old_report.reply("blow all"))  # It waits for the next run.
    keys.run("moderate replace trial nato bot --because banned")
    game.serve()
    keys.restore(backup)
    assert (game.summary().nato, game.summary().awaited) == ("bot", "nato")
    keys.run("game resume trial")
    assert {mail.to for mail in game.serve()} == {PACT}
    assert game.summary().awaited == "pact"


def test_a_forgotten_player_stays_forgotten(game, keys):
    backup = keys.back_up()
    game.write(NATO, "blow none")
    keys.run(DECLARE)
    game.serve()
    keys.run(f"forget {NATO}")
    assert keys.restore(backup)["unknown_players"] == []
    assert {mail.to for mail in game.serve()} == {PACT}
    assert NATO.encode() not in keys.back_up().read_bytes()


def test_a_dismissed_moderator_stays_dismissed_and_other_lost_commands_are_counted(game, keys):
    keys.run(f"moderators add {CARL}")
    backup = keys.back_up()
    keys.run(f"moderators remove {CARL}")
    keys.run(f"people set {NATO} --name Anna")
    restored = keys.restore(backup)
    assert (game.rows(ModeratorRow), restored["lost_changes"], restored["held"]) == ([], 1, [])


def test_the_players_of_a_game_that_is_lost_are_told(game, keys):
    backup = keys.back_up()
    game.start("young", nato=CARL)
    game.serve(game.serve()[0].reply("blow none"))
    assert keys.restore(backup)["lost"] == ["young"]
    told = [mail.to for mail in game.serve() if mail.says("The game young has been lost")]
    assert told == [CARL, PACT]


@pytest.mark.parametrize("harm", ["last", "middle", "all", "forged", "cut short"])
def test_every_game_is_held_if_a_memo_is_missing_and_goes_on_with_a_new_seed(game, keys, harm):
    backup, shown = keys.back_up(), seed(game)
    keys.run(DECLARE)
    memo = keys.memos()[-1]
    if harm == "middle":
        keys.run(f"people invite {CARL}")
    if harm == "all":
        shutil.rmtree(game.mailbox.memos)
    elif harm == "forged":
        forged = base64.b64decode(memo.read_text()).replace(b'\\"nato\\"', b'\\"pact\\"')
        memo.write_bytes(base64.encodebytes(forged))
    elif harm == "cut short":
        memo.write_text(memo.read_text()[:50])
    else:
        memo.unlink()
    assert keys.restore(backup)["held"] == ["trial"]
    assert keys.restore(backup)["held"] == ["trial"]
    assert who_got_what(game.serve()) == HELD
    keys.run("game resume trial")
    assert seed(game) != shown and game.serve()[0].says(commitment(seed(game)))


def test_an_ending_that_an_earlier_restore_had_lost_is_told_again(game, keys):
    before = keys.back_up()
    keys.run(DECLARE)
    game.serve()
    after = keys.back_up()
    keys.memos()[-1].unlink()
    keys.restore(before)
    keys.run("game resume trial")
    game.serve()
    keys.restore(after)
    told = [mail.to for mail in game.serve() if mail.kind == "game_restored"]
    assert (game.summary().status, told) == ("over", [NATO, PACT])


def test_copies_of_memos_change_nothing(game, keys):
    keys.run("moderate pause trial --because ill")
    backup = keys.back_up()
    for text in game.mailbox.read_memos().texts[::-1]:
        game.mailbox.add_memo(game.config.address, text)
    assert keys.restore(backup)["held"] == []


def test_a_second_restore_replays_what_was_played_after_the_first(game, keys):
    backup = keys.back_up()
    keys.restore(backup)
    game.serve()
    while not verify(exported(game)).rolls_checked:
        play(game, 1)
    before = [each.fingerprint for each in game.rows(Seat)]
    assert keys.restore(backup)["held"] == []
    assert [each.fingerprint for each in game.rows(Seat)] == before


def test_a_game_with_two_seeds_verifies_and_keeps_both_secret(game, keys, monkeypatch):
    backup, first, report = keys.back_up(), seed(game), game.latest(NATO)
    keys.run("moderate pause trial --because ill")
    keys.restore(backup)
    keys.run("game resume trial")
    game.serve()
    while not (found := verify(archive := exported(game))).rolls_checked:
        assert found.difference is None
        play(game, 1)
    assert found.difference is None and fingerprint(report) in fingerprints_in([archive])
    assert (found.seed_hash, found.later_hashes) == (commitment(first), [commitment(seed(game))])
    history = repr(one_side(archive, Side.NATO).steps)
    assert seed(game).hex() not in history and commitment(seed(game)) in history
    with open_host(game.home / "other", monkeypatch) as other:
        imported(other, archive, {Side.NATO: NATO, Side.PACT: PACT})
        assert (seed(other), exported(other)) == (seed(game), archive)


def test_memos_hold_no_secret_and_no_address(game, keys):
    replace_nato(game, keys)
    keys.run(DECLARE)
    seats = game.rows(Seat)
    secrets = [seed(game).hex(), "@", *(s.token for s in seats), *(s.fingerprint for s in seats)]
    texts = [base64.b64decode(path.read_text())[32:].decode() for path in keys.memos()]
    assert len(texts) > 3 and not [word for word in secrets if word in "".join(texts)]


def test_news_waits_until_its_memo_is_in_the_mailbox(game, clock, keys, monkeypatch):
    def refuse(*_):
        raise MailTrouble("over quota")

    game.config.host_address, backup, sent = HOST, keys.back_up(), len(game.mails)
    with monkeypatch.context() as patch:
        patch.setattr(FolderMailbox, "add_memo", refuse)
        keys.run(DECLARE)
        for _ in range(2):
            with pytest.raises(Failure, match="mail waits until the mailbox takes a memo: over"):
                game.serve()
            clock.wait(hours=1)
    assert who_got_what(game.mails[sent:]) == [(HOST, "alerts/memos")]
    assert game.serve()[-1].says(seed(game).hex())
    keys.restore(backup)
    assert game.summary().status == "over"


def test_a_memo_that_never_reached_the_mailbox_is_missed_on_the_same_machine(game, keys):
    backup = keys.back_up()
    game.mailbox.memos.rename(aside := game.home / "aside")
    game.mailbox.memos.touch()
    keys.run(DECLARE)
    game.mailbox.memos.unlink()
    aside.rename(game.mailbox.memos)
    assert keys.restore(backup, machine=False)["held"] == ["trial"]


def test_a_backup_from_before_memos_goes_on_unless_a_deadline_has_passed(host, clock, keys):
    host.start("friendly", "one@example.org", "bot")
    backup = forfeit(host, clock, keys)
    without_memos(keys, backup)
    restored = keys.restore(backup)
    assert (restored["held"], restored["before_memos"]) == (["trial"], True)


def schedule(club, keys, clock):
    """Returns a backup from before the first round starts by its date."""
    club.open(["Ann", "Bob"], "sides balanced")
    club.say("Mary", f"tournament start cup {now() + timedelta(hours=3):%d %B %Y %H:%M}")
    backup = keys.back_up()
    clock.wait(hours=4)
    club.host.serve()
    club.move("cup-r1-1", "Ann", "Bob")
    return backup


def test_a_round_that_started_by_its_date_is_played_again(club, keys, clock):
    backup, before = schedule(club, keys, clock), keys.json("game list")
    restored = keys.restore(backup)
    assert (restored["held"], restored["held_tournaments"], restored["lost"]) == ([], [], [])
    club.host.serve()
    assert keys.json("game list") == before != []


def test_without_memos_a_tournament_whose_date_has_passed_is_held(club, keys, clock):
    without_memos(keys, backup := schedule(club, keys, clock))
    assert keys.restore(backup)["held_tournaments"] == ["cup"]


def test_a_tournament_that_was_run_by_mail_comes_back_whole(club, keys, clock):
    backup = keys.back_up()
    club.begin(["Ann", "Bob", "Cy"], "sides balanced")
    ((name, nato, _),) = club.games()
    club.resign((nato, name))
    before = keys.json("game list"), keys.json("tournament standings cup")["pairings"]
    assert keys.restore(backup)["held_tournaments"] == [] and len(before[0]) == 2
    assert (keys.json("game list"), keys.json("tournament standings cup")["pairings"]) == before


def test_a_tournament_that_the_host_started_is_held_until_he_resumes_it(club, host, keys):
    club.open(["Ann", "Bob"], "sides balanced")
    backup = keys.back_up()
    keys.run("tournament start cup")
    host.serve()
    shown = seed(host)
    restored = keys.restore(backup)
    assert (restored["held_tournaments"], restored["lost"]) == (["cup"], ["cup-r1-1"])
    told = {mail.to for mail in host.serve() if mail.kind == "restoring/tournament_held"}
    assert told == {at("Ann"), at("Bob"), at("Mary")}
    assert "is held after a restore" in keys.run("tournament start cup", status=1)
    assert "pbem tournament resume cup" in keys.run("tournament standings cup")
    keys.run("tournament resume cup")
    assert "is not held" in keys.run("tournament resume cup", status=1)
    keys.run("tournament start cup")
    assert "restoring/tournament_resumed" in {mail.kind for mail in host.serve()}
    assert seed(host) != shown
    with host.database.reading() as db:
        assert None not in db.exec(select(MemoRow.number)).all()
