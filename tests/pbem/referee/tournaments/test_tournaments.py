import re

import pytest

from pbem.referee.games.terms import terms_of
from pbem.referee.tournaments import progress
from pbem.referee.upkeep.restoring.restore import restore
from pbem.store.backups import write_backup
from pbem.store.tables.games import GameRow
from pbem.store.tables.people import PersonRow
from pbem.store.tables.tournaments import TournamentRow
from tests.support.club import GUIDE, TINY, Club, at, confirmation, on_sqlite, table_in
from tests.support.hosting import open_host

TWO, THREE, FOUR = ["Ann", "Bob"], ["Ann", "Bob", "Cy"], ["Ann", "Bob", "Cy", "Dee"]


@pytest.fixture
def club(host, clock, monkeypatch):
    return Club(host, monkeypatch)


def wait(club, clock, **time):
    clock.wait(**time)
    return club.host.serve()


def seeds_mailed(host):
    texts = ["".join(mail.text.split()) for mail in host.mails]
    return [any(game.seed.hex() in text for text in texts) for game in host.rows(GameRow)]


def test_every_line_of_the_guide_works(host, clock, monkeypatch):
    club = Club(host, monkeypatch, ("20.1", "20.2"))
    create, invite, enter, start, ask = re.findall(r"```text\n(.*?)```", GUIDE, re.DOTALL)
    host.serve(host.fresh(at("Mary"), "help"))
    club.say("Mary", create)
    invited = club.say("Mary", invite)
    assert invited.says("4 invitations went out")
    numbers = {person.address: person.id for person in host.rows(PersonRow)}
    for name in FOUR:
        assert invited.says(f"Player {numbers[at(name)]}: {at(name)}")
        assert club.circular(name).says("Mary invites you")
        club.say(name, f"display name {name}\n{enter}")
    assert club.circular("Mary").says("Entered: Ann, Bob, Cy, Dee")
    assert club.say("Mary", start).says("Round 1 of 3 has begun")
    club.say("Ann", ask)
    assert sorted(table_in(club.circular("Ann"))) == FOUR
    trouble = GUIDE.partition("| What happens")[2].partition("\n\n")[0]
    lines = re.findall(r"`(\w+ [^`]+)`", trouble)
    assert len(lines) == 8
    for line in lines:
        answer = club.say("Mary", line)
        if answer.kind == "confirm":
            answer = club.say("Mary", confirmation(answer))
        assert answer.kind not in ("refused", "confirm"), line
    club.say("Eve", enter)
    for name in ("Cy", "Dee", "Eve"):
        answer = club.say(name, "tournament withdraw spring")
        if answer.kind == "confirm":
            club.say(name, confirmation(answer))
    for name in ("Mary", "Bob", "Cy"):
        assert club.circular(name).says("It is over")
    assert all(game.awaited is None for game in host.rows(GameRow))
    notices = [mail for mail in host.mails if mail.kind == "tournaments/circular"]
    assert {mail.message["Subject"] for mail in notices} == {"Air & Armor: tournament spring"}
    assert {mail.to for mail in notices if "@" in mail.text} == {at("Mary")}
    for topic, command in (("tournament", "tournament bid"), ("organising", "tournament set")):
        answer = club.say("Mary", f"help {topic}")
        assert answer.says(command)
        assert answer.text.startswith("    tournament")


@on_sqlite
def test_a_mirrored_pair_keeps_its_secrets_until_both_games_end(club, host):
    club.begin(TWO)
    (one, nato, pact), (other, *turned) = club.games()
    assert (one, other, turned) == ("cup-r1-1a", "cup-r1-1b", [pact, nato])
    club.resign((nato, one))
    assert seeds_mailed(host) == [False, False]
    assert club.write(nato, one, "send archive")[0].body.facts["only"] == "nato"
    club.play_out(other, *TWO)
    assert seeds_mailed(host) == [True, True]
    assert club.write(nato, one, "send archive")[0].body.facts["only"] is None
    assert table_in(club.circular("Mary"))[pact]["Margin"] == str(9 + 5)


@on_sqlite
@pytest.mark.slow
def test_bids_are_sealed_and_the_higher_is_paid(club, host):
    assert club.begin(TWO, "sides bid").says("are bidding for sides")
    assert host.rows(GameRow) == []
    before = club.say("Bob", "tournament standings cup").text
    assert "out of range" in club.refusal("Ann", "tournament bid cup nato 100")
    assert "no side to bid for" in club.refusal("Mary", "tournament bid cup nato 1")
    assert club.say("Ann", "tournament bid cup NATO 4").says("You bid 4 for NATO")
    assert club.say("Bob", "tournament standings cup").text == before
    club.say("Bob", "tournament bid cup nato 1")
    assert club.circular("Ann").says("Your opponent bid 1 for NATO")
    assert club.circular("Ann").says("Ann (NATO) against Bob (Pact, +4)")
    club.play_out("cup-r1-1", *TWO)
    assert table_in(club.circular("Ann"))["Ann"]["Points"] == "0.5"


@on_sqlite
@pytest.mark.slow
def test_a_missing_bid_is_waited_for_three_days_of_service(club, host, clock):
    club.begin(TWO, "sides bid")
    club.say("Ann", "tournament bid cup pact 7")
    clock.outage(days=2)
    host.serve()
    assert wait(club, clock, days=2, hours=23) == []
    wait(club, clock, hours=2)
    assert club.circular("Bob").says("Bob (NATO) against Ann (Pact)")
    assert club.report("Bob", "cup-r1-1").body.briefing.question


@on_sqlite
@pytest.mark.slow
def test_the_end_date_allows_for_an_extension_an_outage_and_leave(club, host, clock):
    club.begin(FOUR, "sides balanced", "clock friendly", "length 4 days", "pace manual")
    plain, away = club.games()
    club.write(away[1], away[0], "take leave 3 days")
    assert club.say("Mary", "tournament extend cup 1 day").says("extended round 1 by 1 day")
    clock.outage(days=2)
    host.serve()
    wait(club, clock, days=4, hours=23)
    assert club.circular(plain[1]).says("Round 1 ends soon")
    assert all(game.awaited for game in host.rows(GameRow))
    wait(club, clock, hours=2)
    assert club.standings().says(f"{plain[2]} won on time used")
    wait(club, clock, days=2, hours=22)
    assert not club.standings().says("Round 1 is over")
    assert [bool(game.awaited) for game in host.rows(GameRow)] == [False, True]
    wait(club, clock, hours=2)
    assert club.circular("Mary").says("Round 1 is over. The next starts when a moderator says so")
    assert wait(club, clock, days=30) == []
    assert club.say("Mary", "tournament start cup").says("Round 2 of 3 has begun")


@on_sqlite
@pytest.mark.slow
def test_an_unfinished_game_is_drawn_early_on_and_later_goes_by_points(club, clock):
    club.begin(FOUR, "sides balanced", "length 2 days", "pace manual")
    _, late = club.games()
    while max(club.report(n, late[0]).body.briefing.view.tracks.turn for n in late[1:]) < 2:
        assert club.move(*late)
    wait(club, clock, days=2, minutes=1)
    assert club.standings().says("Drawn as it stood at the end date")
    assert club.standings().says(f"{late[1]} won as it stood at the end date")


@on_sqlite
@pytest.mark.slow
def test_a_game_that_a_moderator_has_paused_is_not_judged(club, host, clock):
    club.begin(TWO, "sides balanced", "length 2 days")
    club.say("Mary", "pause game cup-r1-1 because of a dispute")
    wait(club, clock, days=5)
    assert host.rows(GameRow)[0].awaited
    club.say("Mary", "resume game cup-r1-1 because it is settled")
    wait(club, clock, minutes=11)
    assert club.circular("Ann").says("It is over")


@on_sqlite
@pytest.mark.slow
def test_a_knockout_takes_corrections_that_leave_its_bracket_sound(club, host):
    club.begin(THREE, "sides balanced", kind="knockout tiny")
    ((game, nato, pact),) = club.games()
    assert club.confirm(pact, "tournament withdraw cup").says(f"{pact} has withdrawn")
    assert club.report(nato, game).says(f"{pact} withdrew from cup")
    assert club.say("Mary", f"declare result {game} pact because why").says("must go through")
    ((final, winner, loser),) = club.games()
    club.resign((winner, final))
    assert club.circular("Mary").says(f"{loser} takes first place")
    club.confirm("Mary", f"declare result {final} nato because the resignation was a slip")
    assert club.circular(loser).says("has changed a result")
    assert next(iter(table_in(club.circular(loser)))) == winner
    assert club.say("Ann", "tournaments").says(f"Won by {winner}")


@on_sqlite
@pytest.mark.slow
def test_a_replacement_is_new_to_the_event_and_takes_both_games_of_a_pair(club, host, clock):
    club.begin(TWO)
    club.join("Jo")
    club.say("Mary", "inspect game cup-r1-1a because of a query")
    for newcomer, words in (
        ("Bob", "already entered"),
        ("bob+2@example.org", "another address"),
        ("Mary", "has seen the other side"),
    ):
        assert words in club.refusal("Mary", f"tournament replace cup Ann with {newcomer}")
    line = f"replace player cup-r1-1a nato with {at('Jo')} because he is silent"
    assert club.say("Mary", line).says("tournament replace cup")
    club.say("Mary", "tournament replace cup Ann with Jo")
    wait(club, clock, days=8)
    assert "has begun" in club.refusal("Jo", "tournament enter cup")
    club.say("Mary", "tournament replace cup Ann with Jo")
    club.say("Jo", "tournament enter cup")
    sides = {club.report("Jo", f"cup-r1-1{letter}").body.briefing.view.side for letter in "ab"}
    assert len(sides) == 2
    assert club.say("Ann", "tournament withdraw cup").kind == "refused"


@on_sqlite
@pytest.mark.slow
def test_games_have_the_files_and_terms_that_were_fixed_at_the_making(club, host):
    club.open(TWO, "observers off", "auto on", "bank 9 days", "expiry computer")
    (club.folder / "tiny.toml").write_text(TINY.format(id="tiny").replace("Tiny", "Changed"))
    club.say("Mary", "tournament start cup")
    assert club.report("Ann", "cup-r1-1a").body.briefing.view.scenario.title == "Tiny tiny"
    with host.database.reading() as db:
        terms = terms_of(db, host.rows(GameRow)[0].id)
    assert (terms.observers, terms.auto, terms.takebacks) == (False, True, False)
    assert (terms.clock.bank.days, terms.clock.expiry) == (9, "computer")
    assert "has begun" in club.refusal("Mary", "tournament set cup auto off")
    club.say("Mary", "tournament appoint cup Ann")
    for line in ("remove cup Bob", "replace cup Bob with Mary"):
        assert "playing against Bob" in club.refusal("Ann", f"tournament {line}")
    assert "about the tournament" in (
        club.write("Ann", "cup-r1-1a", "tournament withdraw cup")[0].errors[0].advice
    )
    assert club.write("Ann", "cup-r1-1a", "tournament standings cup")[0].says("Standings")


@on_sqlite
@pytest.mark.slow
def test_a_start_can_be_set_for_a_date(club, clock):
    club.open(["Ann"], "entry invited")
    assert "need an invitation" in club.refusal("Ann", "tournament enter cup")
    lines = "tournament invite cup Ann\ntournament enter cup\ntournament start cup tomorrow"
    assert "@" not in club.say("Mary", lines).text
    wait(club, clock, days=1)
    assert club.circular("Mary").says("needs two players")
    club.say("Ann", "tournament enter cup")
    club.say("Mary", "tournament start cup tomorrow")
    wait(club, clock, days=1)
    assert club.circular("Ann").says("Round 1 of 1 has begun")


@on_sqlite
@pytest.mark.slow
def test_a_bad_line_says_why_and_changes_nothing(club, host):
    club.open(["Ann"])
    before = [row.data for row in host.rows(TournamentRow)]
    for line, words in {
        "create CUP swiss tiny": "already a tournament",
        "create evil.example swiss tiny": "cannot name",
        "create two ladder tiny": "round-robin, swiss or knockout",
        "create two swiss 99": "Choose 20.1",
        "create two": "incomplete",
        "enter cup twice": "Nothing may follow",
        "enter mug": "no tournament called",
        "withdraw cup": "not in cup",
        "start cup": "two entrants",
        "extend cup 3 days": "No round",
        "set cup colour red": "no setting",
        "set cup rounds 3": "follow from its entries",
        "set cup length 400 days": "at most 365",
        "set cup chemical on": "Advanced",
        "set cup expiry computer": "auto",
        "invite cup judge@example.org": "referee's own",
        "invite cup Ann": "already",
        "remove cup Zed": "Nobody here",
        "dismiss cup Mary": "no moderator",
    }.items():
        assert words in club.refusal("Mary", f"tournament set cup pace manual\ntournament {line}")
    assert [row.data for row in host.rows(TournamentRow)] == before
    club.say("Mary", "tournament remove cup Ann")
    assert "need an invitation" in club.refusal("Ann", "tournament enter cup")
    assert club.say("Mary", "tournament cancel cup").says("cancelled")
    assert host.rows(TournamentRow) == []


@on_sqlite
@pytest.mark.slow
def test_organisers_and_their_invitations_are_limited(club, host):
    club.join("Mary")
    for name in ("one", "two", "three"):
        club.say("Mary", f"tournament create {name} round robin tiny")
    assert "3 tournaments" in club.refusal("Mary", "tournament create four swiss tiny")
    club.say("Mary", "tournament invite one " + " ".join(at(f"p{n}") for n in range(19)))
    assert "unanswered" in club.refusal("Mary", f"tournament invite two {at('p1')}")
    assert "20 newcomers" in club.refusal("Mary", f"tournament invite two {at('q')}, {at('r')}")
    host.config.lobby, host.config.organisers = "invitation", "moderators"
    assert "by invitation only" in club.refusal("Mary", f"tournament invite two {at('q')}")
    assert "server's moderators" in club.refusal("Mary", "tournament create four swiss tiny")


@on_sqlite
@pytest.mark.slow
def test_a_fault_between_two_matches_makes_no_game_twice(club, host, monkeypatch):
    club.open(FOUR)
    make = progress.make_next_match

    def failing(context, row, tournament):
        if make(context, row, tournament) and host.rows(GameRow):
            raise RuntimeError
        return True

    with monkeypatch.context() as patch:
        patch.setattr(progress, "make_next_match", failing)
        club.say("Mary", "tournament start cup")
    assert len(host.rows(GameRow)) == 2
    host.serve()
    assert [game.name[-2:] for game in host.rows(GameRow)] == ["1a", "1b", "2a", "2b"]
    assert [mail.kind for mail in club.mails_to("Ann")].count("report") == 2


@on_sqlite
@pytest.mark.slow
def test_a_restore_makes_the_games_of_a_later_round_again(club, host, monkeypatch):
    club.open(TWO, "sides balanced")
    write_backup(host.database, host.home / "backup.db")
    club.say("Mary", "tournament start cup")
    club.move("cup-r1-1", *TWO)
    with open_host(host.home / "new", monkeypatch) as new:
        restored = restore(host.home / "backup.db", new.database, new.config, host.mailbox)
        ((again,), (lost,)) = new.rows(GameRow), host.rows(GameRow)
    assert (restored.held, restored.unknown_players) == ((), ())
    assert (again.seed, again.turn, again.awaited) == (lost.seed, lost.turn, lost.awaited)
    assert again.dice_floor > 0
