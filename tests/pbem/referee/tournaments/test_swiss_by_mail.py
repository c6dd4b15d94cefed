"""A whole tournament, in which everything is done and learnt by mail."""

import re
from collections import Counter

import pytest

from tests.support.club import Club, at, on_sqlite, table_in

PLAYERS = ["Ann", "Bob", "Cy", "Dee", "Ed", "Fay", "Gus", "Hal", "Ivy"]


@pytest.mark.slow
@on_sqlite
def test_nine_players_go_from_sign_up_to_final_standings(host, clock, monkeypatch):
    club = Club(host, monkeypatch, ("tiny", "small"))
    settings = ("sides balanced", "length 30 days", "bank 5 days", "increment 0 days")
    assert club.begin(PLAYERS, *settings, kind="swiss tiny small").says("Round 1 of 4 has begun")
    played, silent, away, handed = first = club.games()
    (bye,) = set(PLAYERS) - {name for game in first for name in game[1:]}
    assert club.circular(bye).says("You have a bye")
    assert club.circular(played[1]).says(f"You play NATO against {played[2]} in {played[0]}")

    # A rollback to the set-up, after which the game is played to its end.
    opening = club.report(played[1], played[0]).body.briefing.view.decision
    club.move(*played)
    assert club.report(played[1], played[0]).body.briefing.view.decision != opening
    club.say("Mary", f"roll back {played[0]} to 1 because NATO misread the map")
    assert club.report(played[1], played[0]).body.briefing.view.decision == opening
    assert any(mail.says("NATO misread the map") for mail in club.mails_to(played[2]))
    club.play_out(*played)

    # Leave, and a replacement on the third day.
    club.write(away[1], away[0], "take leave 6 days")
    clock.wait(days=3)
    old_report = club.report(handed[1], handed[0])
    club.say("Mary", f"tournament replace cup {handed[1]} with {at('Jo')}")
    club.say("Jo", "display name Jo\ntournament enter cup")
    assert club.report("Jo", handed[0]).body.briefing.question
    assert "resign" not in [mail.kind for mail in host.serve(old_report.reply("resign"))]

    # Two days without a referee do not count, so the five-day bank lasts into the seventh.
    clock.outage(days=2)
    host.serve()
    clock.wait(days=1, hours=23)
    host.serve()
    assert not club.standings().says("by forfeit")
    clock.wait(hours=2)
    host.serve()
    standings = club.standings()
    assert standings.says(f"{silent[2]} won by forfeit")
    assert " ".join(standings.text.split()).count("by forfeit") == 1
    club.resign((away[2], away[0]), (handed[2], handed[0]))
    assert club.circular(bye).says("Results of round 1")
    assert club.circular(bye).says(f"{silent[2]} (Pact). {silent[2]} won by forfeit")
    assert club.circular(bye).says(f"{bye} had a bye")

    players = ["Jo" if name == handed[1] else name for name in PLAYERS]
    points, byes = Counter([bye, played[1], silent[2], away[1], "Jo"]), [bye]
    met = [frozenset(game[1:]) for game in (played, silent, away, (None, "Jo", handed[2]))]
    for number, scenario in ((2, "small"), (3, "tiny"), (4, "small")):
        for name in players:
            assert club.circular(name).says(f"Round {number - 1} is over. Round {number} of 4")
            assert club.circular(name).says(f"Round {number}: Tiny {scenario}")
        games = club.games()
        met += [frozenset(game[1:]) for game in games]
        byes += set(players) - {name for game in games for name in game[1:]}
        points.update([byes[-1], *(min(game[1:]) for game in games)])
        clock.wait(days=1)
        club.resign(*((max(game[1:]), game[0]) for game in games))

    assert len(set(met)) == 16
    assert len(set(byes)) == 4
    table = {name.split()[0]: row for name, row in table_in(club.circular("Mary")).items()}
    assert {name: int(row["Points"]) for name, row in table.items()} == {
        name: points[name] for name in players
    }
    assert [points[name] for name in table] == sorted((points[n] for n in players), reverse=True)
    assert table["Jo"]["Player"] == f"Jo (for {handed[1]})"
    assert table[bye]["Round 1 (tiny)"] == "bye"
    assert re.fullmatch(r"L\d forfeit", table[silent[1]]["Round 1 (tiny)"])
    for name in players:
        assert club.circular(name).says(f"It is over, and {next(iter(table))} ")
        assert club.circular(name).says(f"{min(games[0][1:])} won by resignation")
        assert club.circular(name).says(f"- 1st {next(iter(table))}")
        assert "@" not in club.circular(name).text

    # Of the 16 games, the one that changed hands and the one never begun are not rated.
    counts = re.findall(r"from (\d+) game", club.say("Jo", "ratings").text)
    assert sum(map(int, counts)) == 2 * 14
