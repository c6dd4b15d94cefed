"""A moderator's acts, by mail and at the command line."""

import json
import re
import shlex
import sys
from datetime import timedelta
from pathlib import Path

import pytest
import time_machine

from engine.forces import Side
from pbem.archive.verify import verify
from pbem.cli import main
from pbem.referee.archives.exporting import game_archive
from pbem.referee.commands.moderating import MODERATOR_COMMANDS
from pbem.referee.games.terms import read_terms
from pbem.referee.games.timekeeping import clocks_of
from pbem.referee.moderating.takebacks import unrated_games
from pbem.store.tables.columns import now
from pbem.store.tables.games import EntryKind, GameRow, HistoryEntry, Hold, Seat
from tests.support.club import confirmation
from tests.support.hosting import HOST, NATO, PACT, open_host, who_got_what
from tests.support.moderated import MOD, NEW, acts, last_report, make_moderator, play, set_up, told

MANUAL = (Path(__file__).parents[3] / "docs/hosting/moderating.md").read_text(encoding="utf-8")
ACT, NOT_DONE = "moderating/act", "moderating/not_done"
ANNOUNCED = [(NATO, ACT), (PACT, ACT), (MOD, ACT)]


def begin(host):
    host.start(terms=read_terms(clock="tournament"))
    make_moderator(host)
    return host


@pytest.fixture
def both(host):
    """On both databases."""
    return begin(host)


@pytest.fixture
def game(tmp_path, monkeypatch):
    with open_host(tmp_path, monkeypatch) as host:
        yield begin(host)


@pytest.fixture
def pbem(game, monkeypatch, capsys):
    def run(line, status=0):
        monkeypatch.setattr(sys, "argv", shlex.split(line))
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        assert (ended.value.code or 0) == status, err
        return err if status else out

    monkeypatch.chdir(game.home)
    return run


def shown(language):
    return [block.splitlines() for block in re.findall(f"```{language}\n(.*?)```", MANUAL, re.S)]


def clocks(host):
    with host.database.reading() as db:
        return clocks_of(db, 1)


def check_all_were_made_known(host):
    done = ["pause", "resume", "extend", "offer seat", "withdraw offer", "look", "correction"]
    done += ["rollback", "declare"]
    assert [act for act, _, _ in acts(host)] == [*done, "end"]
    for player in (NATO, PACT):
        notices = [mail for mail in told(host.mails, player) if mail.kind == ACT]
        assert [mail.body.facts["act"] for mail in notices] == done
        assert all(mail.says(act[2]) for mail, act in zip(notices, acts(host), strict=False))
    assert host.summary().result == "draw"
    with host.database.reading() as db:
        archive = game_archive(db, db.get_one(GameRow, 1))
    assert [step.act for step in archive.steps if step.kind == "act"] == [*done, "end"]
    assert {"rollback", "correction"} <= {step.kind for step in archive.steps}
    assert verify(archive).difference is None


def test_every_mail_command_of_the_manual_is_logged_announced_and_archived(both):
    set_up(both)
    lines = shown("text")[0]
    assert {" ".join(line.split()[:2]) for line in lines} == {c.words for c in MODERATOR_COMMANDS}
    for line in lines:
        answer = told(both.ask(MOD, line), MOD)[0]
        if answer.kind == "confirm":
            answer = told(both.ask(MOD, confirmation(answer)), MOD)[0]
        assert answer.kind not in ("refused", NOT_DONE), line
    check_all_were_made_known(both)


@pytest.mark.slow
def test_every_shell_command_of_the_manual_does_the_same(game, pbem):
    set_up(game)
    appointing, acting = shown("sh")
    pbem(f"pbem moderators remove {MOD}")
    assert [MOD in pbem(line) for line in appointing] == [True] * 3
    assert json.loads(pbem("pbem moderators list --json")) == []
    assert "moderate no game" in game.ask(MOD, "list checkpoints trial")[-1].errors[0].reason
    printed = "".join(map(pbem, acting))
    assert "You command NATO" in printed and "You command the Pact" in printed
    assert (game.home / "maps" / "pact.png").exists()
    game.serve()
    check_all_were_made_known(game)


def test_a_refused_correction_at_the_command_line_fails_and_is_still_a_look(game, pbem):
    assert "needs a reason" in pbem("pbem moderate pause trial --because ' '", 1)
    assert "between missions" in pbem("pbem moderate correct trial '35-1 used' --because x", 1)
    assert acts(game) == [("look", "", "x")]


def test_a_pause_stops_play_and_an_extension_moves_the_deadline(game):
    deadline = clocks(game).deadline(Side.NATO)
    game.ask(MOD, "Extend clock TRIAL NATO by 2 days, because <b>he</b> asked")
    assert clocks(game).deadline(Side.NATO) == deadline + timedelta(days=2)
    assert b"<b>he" not in game.latest(PACT).message.get_body(("html",)).get_content().encode()
    assert game.ask(MOD, "resume game trial because why not")[0].says("are not paused")
    assert who_got_what(game.ask(MOD, "pause game trial because of a dispute")) == ANNOUNCED
    assert game.ask(MOD, "pause game trial because again")[0].says("already paused")
    assert not told(play(game, NATO, "blow none"), PACT)
    game.ask(MOD, "resume game trial because it is settled")
    assert told(play(game, NATO, "blow none"), PACT)


def test_a_bad_line_does_nothing_and_says_why(game):
    game.start("other")
    game.serve()
    for words, why in {
        "pause game trial": "needs a reason",
        "pause game trial # because": "needs a reason",
        "roll back trial a bit because x": "roll back GAME to NUMBER because REASON",
        "roll back trial to 99 because x": "no checkpoint 99",
        "extend clock trial nato by ages because x": "not a length of time",
        "replace player trial nato with nobody because x": "needs one mail address",
        "keep player trial nato because x": "on offer to nobody",
        "correct position trial 35-1 flies because x": "is not a correction",
        "pause game trial because x\ninspect game trial because y": "only one command on",
        "pause game trial because x\nlist checkpoints other": "one game only",
    }.items():
        (answer,) = game.ask(MOD, words)
        assert answer.to == MOD and answer.says(why), words
    assert acts(game) == []


def test_a_rollback_asks_afresh_rolls_new_dice_and_can_be_undone(both):
    def points():
        (answer,) = both.ask(MOD, "list checkpoints trial")
        return {it["words"]: it for it in answer.body.facts["checkpoints"]}

    def pass_out():
        for player in (PACT, NATO):
            play(both, player, "pass")

    set_up(both)
    pass_out()
    stale, listed = last_report(both, PACT), points()
    assert list(listed)[:4] == [
        "set-up, before NATO's blow stage",
        "set-up, before the Pact's plan stage",
        "set-up, before NATO's deploy stage",
        "turn 1, Mission Phase, at its start",
    ]
    mission, later = (list(listed.values())[index] for index in (3, -1))
    mails = both.ask(MOD, f"roll back trial to {mission['number']} because of a fault")
    assert [mail.kind for mail in told(mails, NATO)] == [ACT, "report"]
    assert last_report(both, PACT).briefing.view.tracks.phase == "mission"
    assert both.serve(stale.reply("pass"))[0].errors
    assert points()[later["words"]]["undone"]
    pass_out()
    rolls = [json.loads(e.data) for e in both.rows(HistoryEntry) if e.kind is EntryKind.ROLL]
    assert len({(roll["stream"], roll["number"]) for roll in rolls}) == len(rolls) >= 2
    both.ask(MOD, f"roll back trial to {later['number']} because that was a mistake")
    (answer,) = both.ask(MOD, "list checkpoints trial")
    assert later in answer.body.facts["checkpoints"]


@pytest.mark.slow
def test_a_rollback_frees_a_held_game_but_never_reopens_a_finished_one(game):
    play(game, NATO, "blow none")
    with game.database.transaction() as db:
        row = db.get_one(GameRow, 1)
        row.saved = json.dumps(json.loads(row.saved) | {"position": "another"})
    play(game, PACT)
    assert game.rows(GameRow)[0].hold is Hold.FAULT
    assert game.ask(MOD, "inspect game trial because x")[0].says("is held")
    game.ask(MOD, "roll back trial to 2 because of an upgrade")
    assert told(play(game, PACT), NATO)
    game.ask(MOD, confirmation(game.ask(MOD, "declare result trial nato because x")[0]))
    assert game.ask(MOD, "roll back trial to 2 because x")[0].says("is over")
    game.ask(MOD, confirmation(game.ask(MOD, "declare result trial pact because of an appeal")[0]))
    assert game.summary().result == "pact"


def test_only_its_owner_is_told_a_counters_corrected_steps(game):
    set_up(game)
    mails = game.ask(MOD, "correct position trial 35-1 steps 1; 35-2 steps 1 used because x")
    for address, words in {NATO: "35-1 steps 1; 35-2 steps 1 used", PACT: "35-2 used"}.items():
        assert told(mails, address)[0].says(f"corrected the position: {words}.")
    assert acts(game) == [("correction", "35-2 used", "x")]
    for address, steps in {NATO: 1, PACT: None}.items():
        units = last_report(game, address).briefing.view.units
        assert [unit.steps for unit in units if unit.id == "35-1"] == [steps]


@pytest.mark.slow
def test_a_refused_correction_changes_nothing_and_counts_as_a_look(game):
    set_up(game)
    saved = game.saved()
    mails = game.ask(MOD, "correct position trial 35-2 used; 35-1 steps 9 because x")
    assert told(mails, MOD)[0].says("would gain")
    assert [mail.says("looked at both sides") for mail in told(mails, PACT)] == [True]
    assert not told(mails, PACT)[0].says("35-1")
    assert game.saved() == saved
    assert game.ask(MOD, f"replace player trial nato with {MOD} because x")[0].says("has seen")


def test_a_look_shows_both_sides_but_no_notes_or_seat_tokens(game):
    play(game, NATO, "blow none\nnote my private plan")
    reports = told(game.ask(MOD, "inspect game trial because of a complaint"), MOD)[1:]
    assert [mail.briefing.view.side for mail in reports] == list(Side)
    assert not reports[0].says("my private plan")
    assert not any(s.token.encode() in mail.raw for s in game.rows(Seat) for mail in reports)


@pytest.mark.slow
def test_in_his_own_game_a_moderator_can_only_give(game):
    game.config.host_address, game.config.host_aliases = HOST, (NATO,)
    game.join(HOST, "Chief")
    for line in [*shown("text")[0], "extend clock trial nato by 1 day because x"]:
        if not line.startswith("list"):
            (answer,) = game.ask(HOST, line)
            assert answer.says("You play in trial"), line
    assert acts(game) == []
    game.ask(HOST, "extend clock trial pact by 1 day because x")
    game.ask(HOST, "replace player trial nato with bot because x")
    assert [act for act, _, _ in acts(game)] == ["extend", "replace"]
    assert (game.summary().nato, game.summary().awaited) == ("bot", Side.PACT)


@pytest.mark.slow
def test_a_newcomer_confirms_and_gets_a_new_token_a_fresh_clock_and_the_history(both):
    play(both, NATO, "blow none")
    play(both, PACT, "note my private plan")
    old, full = last_report(both, PACT), clocks(both).left(Side.NATO, now())
    both.ask(MOD, "extend clock trial pact by 9 days because x")
    (offer,) = told(both.ask(MOD, f"replace player trial pact with {NEW} because he left"), NEW)
    assert both.summary().pact == PACT
    assert "on offer to you" in both.ask(NATO, "take seat trial")[0].errors[0].reason
    mails = both.serve(offer.reply("take seat trial"))
    assert [mail.kind for mail in told(mails, NEW)] == [ACT, "archive", "report"]
    assert [told(mails, each)[0].says("he left") for each in (NATO, PACT)] == [True, True]
    history, report = told(mails, NEW)[1:]
    assert history.body.facts["only"] == "pact" and list(history.message.iter_attachments())
    assert report.body.first and not report.says("my private plan")
    assert abs(clocks(both).left(Side.PACT, now()) - full) < timedelta(days=1)
    saved = both.saved()
    for sender in (PACT, NEW):
        assert not told(both.serve(old.reply("plan all none", From=sender)), NATO)
    assert both.saved() == saved
    assert told(play(both, NEW), NATO)
    with both.database.reading() as db:
        assert unrated_games(db) == {1}


@pytest.mark.slow
def test_an_offer_lapses_or_is_withdrawn_and_a_look_meanwhile_bars_it(game):
    def take():
        return game.ask(MOD, "take seat trial")[0]

    offer = f"replace player trial pact with {MOD} because x"
    game.ask(MOD, offer)
    with time_machine.travel(now() + timedelta(days=8)):
        assert take().says("on offer to you")
    game.ask(MOD, "keep player trial pact because x")
    assert take().says("on offer to you")
    game.ask(MOD, offer)
    game.ask(MOD, "inspect game trial because x")
    assert take().says("has seen") and game.summary().pact == PACT


@pytest.mark.slow
def test_nobody_who_has_seen_one_side_takes_the_other_under_any_address(game):
    alias = "alias@example.org"
    game.start("other", nato=PACT, pact="third@example.org")
    elsewhere = told(game.serve(), PACT)[0]
    request, _ = game.serve(elsewhere.reply(f"add address {alias}"))
    game.serve(request.reply("confirm"))
    game.ask(MOD, "replace player trial pact with bot because x")
    for address in (PACT, alias, "pact+new@example.org"):
        (answer,) = game.ask(MOD, f"replace player trial nato with {address} because x")
        assert answer.says("has seen"), address
    request, _ = play(game, NATO, f"change address {alias}")
    assert game.serve(request.reply("confirm"))[0].says("has seen")
    assert game.summary().nato == NATO
    assert told(game.ask(MOD, f"replace player trial pact with {PACT} because he is back"), PACT)
