"""A backup, then more play, then a new machine with only the backup and the mailbox."""

import json
import shutil
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import takewhile

import pytest

from pbem.mail.transport.imap import ImapMailbox
from pbem.mail.transport.interfaces import Arrival, Loss, MailTrouble, Position
from pbem.referee.games.releasing import release
from pbem.referee.incoming.inbox import Inbox
from pbem.referee.upkeep.restoring.restore import restore
from pbem.store.backups import write_backup
from pbem.store.database import Database
from pbem.store.tables.columns import now
from pbem.store.tables.games import EntryKind, GameRow, HistoryEntry
from tests.pbem.mail.transport.scripted_imap import scripted_imap
from tests.support.hosting import HOST, NATO, PACT, open_host, who_got_what

TOLD = [(NATO, "game_restored"), (NATO, "report"), (PACT, "game_restored"), (PACT, "report")]
HELD = [(NATO, "game_held"), (PACT, "game_held")]


@pytest.fixture
def move(monkeypatch, make_database):
    """Makes a new machine, which has the old one's mailbox less the mails with the given words."""

    def move(old, *lost):
        new = stack.enter_context(open_host(old.home / "new", monkeypatch, make_database()))
        shutil.copytree(old.mailbox.inbox, new.mailbox.inbox, dirs_exist_ok=True)
        for path in new.mailbox.inbox.rglob("*.eml"):
            if path.read_bytes().partition(b"\n\n")[2].decode().startswith(lost):
                path.unlink()
        return new

    with ExitStack() as stack:
        yield move


def back_up(host):
    path = host.home / f"backup-{len(host.mails)}.db"
    write_backup(host.database, path)
    return path


def restored(new, backup, mailbox=None):
    return restore(backup, new.database, new.config, mailbox or new.mailbox)


def rolls(host):
    entries = host.rows(HistoryEntry)
    return [json.loads(entry.data)["number"] for entry in entries if entry.kind == EntryKind.ROLL]


def history(host):
    return [entry.data for entry in host.rows(HistoryEntry)]


def play_to_the_first_roll(host):
    """Returns the player whose `auto` rolled it, and a backup from just before."""
    while not rolls(host):
        backup, player = back_up(host), f"{host.summary().awaited}@example.org"
        host.write(player, "auto")
    return player, backup


def test_it_catches_up_to_the_same_game_and_play_goes_on(game, move):
    backup = back_up(game)
    game.write(NATO, "renew token\nblow all")
    request, _ = game.write(NATO, "add address new@example.org")
    game.serve(request.reply("confirm"))
    play_to_the_first_roll(game)
    new = move(game)
    assert restored(new, backup).held == ()
    assert history(new) == history(game)
    assert who_got_what(new.serve()) == TOLD
    (report,) = new.serve(game.latest(NATO).reply("status", From="new@example.org"))
    assert report.briefing.view == game.write(NATO, "status")[0].briefing.view
    new.start("next")
    assert len(new.serve()) == 2


def test_a_mail_that_came_after_the_crash_is_answered(game, move):
    backup = back_up(game)
    game.deliver(game.latest(NATO).reply("help"))
    new = move(game)
    restored(new, backup)
    assert who_got_what(new.serve()) == [*TOLD, (NATO, "help")]


@pytest.mark.slow
def test_mail_that_has_been_marked_unread_is_replayed_as_far_as_a_reply_vouches(game, move):
    backup = back_up(game)
    game.write(NATO, "blow none")
    game.write(PACT, "plan 55 60 march")
    new = move(game)
    for path in (new.mailbox.inbox / "read").iterdir():
        path.rename(new.mailbox.inbox / path.name)
    assert restored(new, backup).mails == 1
    new.serve()
    assert history(new) == history(game)


def test_the_players_of_a_game_younger_than_the_backup_are_named(game, move):
    backup = back_up(game)
    game.start("young", nato="young@example.org")
    game.serve(game.serve()[0].reply("blow none"))
    assert restored(move(game), backup).unknown_players == ("young@example.org",)


@pytest.mark.slow
def test_a_game_that_lost_a_move_is_held_until_the_host_resumes_it(game, move):
    backup = back_up(game)
    _, lost_report = game.write(NATO, "blow all")
    game.write(PACT, "plan 55 60 march")
    new = move(game, "blow")
    new.config.host_address = HOST
    assert restored(new, backup).held == ("trial",)
    assert who_got_what(new.serve()) == [(HOST, "alerts/held"), *HELD]
    assert who_got_what(new.write(NATO, "blow all")) == [(NATO, "game_held")]
    release(new.database, new.config, "trial")
    assert [mail.kind for mail in new.serve()] == ["game_resumed", "report"] * 2
    assert len(new.write(NATO, "blow none")) == 2
    assert new.serve(lost_report.reply("plan 55 60 march"))[0].errors


def asked(host, player):
    """The report that he answered last."""
    return [mail for mail in host.mails if mail.to == player][-2]


@pytest.mark.slow
def test_a_move_that_is_played_again_has_new_dice(game, move):
    player, backup = play_to_the_first_roll(game)
    new = move(game, "auto")
    new.deliver(asked(game, player).reply("auto"))
    restored(new, backup)
    new.serve()
    assert min(rolls(new)) > max(rolls(game))


def test_a_lost_standing_order_is_noticed_though_no_question_was_skipped(game, move):
    backup = back_up(game)
    game.write(NATO, "standing react never")
    game.write(NATO, "blow none")
    assert restored(move(game, "standing"), backup).held == ("trial",)


@pytest.mark.slow
def test_a_loss_that_shows_only_when_a_player_writes_holds_the_game_then(game, move):
    backup = back_up(game)
    game.write(NATO, "blow all")
    new = move(game, "blow")
    restored(new, backup)
    assert who_got_what(new.serve()) == TOLD
    assert who_got_what(new.serve(game.latest(PACT).reply("plan 55 60 march"))) == HELD


def test_without_a_restore_a_reply_to_an_unknown_report_only_gets_the_current_one(game):
    unknown = f"<{'0' * 24}.{'0' * 12}@example.org>"
    (report,) = game.write(NATO, "blow none", In_Reply_To=unknown)
    assert (bool(report.errors), game.summary().status) == (True, "playing")


class Server:
    """Its mailbox has lost the mails that are given as None."""

    def __init__(self, host, *arrivals):
        self.memos, self.arrivals = host.mailbox.read_memos(), arrivals

    def recover(self, keeper):
        for uid, arrival in enumerate(self.arrivals, 1):
            if isinstance(arrival, Exception):
                raise arrival
            if arrival:
                keeper.keep(replace(arrival, position=Position("INBOX", 1, uid, "")))
        after = list(takewhile(bool, reversed(self.arrivals)))
        return Loss(self.arrivals.count(None), after[-1].time if after else None)

    def read_memos(self):
        return self.memos

    def close(self):
        pass


@pytest.mark.slow
def test_when_mail_has_gone_only_games_that_moved_since_are_trusted(game, move):
    first = game.latest(NATO)
    game.start("other")
    other, _ = game.serve()
    backup, new = back_up(game), move(game)
    moved = Arrival(other.reply("blow none"), now(), seen=True)
    second_try = Arrival(first.reply("blow all"), now(), seen=False)
    with pytest.raises(MailTrouble):
        restored(new, backup, Server(game, moved, MailTrouble("the line went dead")))
    assert new.rows(GameRow) == []
    result = restored(new, backup, Server(game, None, moved, second_try))
    assert (result.missing, result.held, rolls(new)) == (1, ("trial",), [])
    assert restored(move(new), backup, Server(game, moved, None)).held == ("trial", "other")


@pytest.mark.slow
@pytest.mark.parametrize("trouble", [None, "junk", "went back", "went back and on"])
def test_games_are_held_if_the_mailbox_may_have_lost_mail(game, move, trouble):
    with scripted_imap() as server, closing(ImapMailbox(server.settings())) as mailbox:
        mailbox.read_memos = game.mailbox.read_memos
        snapshot = server.snapshot()
        server.add(game.latest(NATO).reply("status"))
        mailbox.fetch(Inbox(game.database, game.config))
        game.serve()
        backup = back_up(game)
        if trouble == "junk":
            server.faults = {"Junk SELECT": ["TAG NO Internal error"]}
        elif trouble:
            server.boxes = snapshot
        if trouble == "went back and on":
            server.add(game.latest(NATO).reply("help"))
        assert restored(move(game), backup, mailbox).held == (("trial",) if trouble else ())


def test_a_backup_is_one_moment_and_waits_for_no_writer(game):
    with game.database.transaction() as db:
        db.get_one(GameRow, 1).name = "uncommitted"
        db.flush()
        backup = back_up(game)
    with closing(Database(backup)) as copy, copy.reading() as db:
        assert db.get_one(GameRow, 1).name == "trial"


@pytest.mark.slow
def test_a_game_that_began_in_the_lobby_after_the_backup_comes_back_with_its_tokens(host, move):
    backup = back_up(host)
    host.join(NATO)
    (first,) = host.ask(NATO, "challenge bot 20.1 as nato")
    new = move(host)
    assert restored(new, backup).games == 1
    assert who_got_what(new.serve()) == TOLD[:2]
    assert new.rows(GameRow)[0].seed == host.rows(GameRow)[0].seed
    assert who_got_what(new.serve(first.reply("status"))) == [(NATO, "report")]
