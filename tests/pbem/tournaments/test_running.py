import csv
import io
from datetime import timedelta

import pytest
from lxml import html

from engine.forces import Side
from engine.scenario import DecisiveWin, Victory
from engine.view import Score
from pbem.failure import Failure
from pbem.results import Ending, played, unfinished
from pbem.tournaments.cross_table import as_csv, as_html, cross_table
from pbem.tournaments.entries import enter, replace, withdraw
from pbem.tournaments.ratings import RatedGame, ratings
from pbem.tournaments.rounds import bid, finished, move_end, open_bids, record, start_round
from pbem.tournaments.standings import standings
from pbem.tournaments.state import Person
from tests.pbem.tournaments.events import (
    NOW,
    SCALE,
    begun,
    by,
    favourite_wins,
    key,
    play_round,
    signed_up,
)

NATO, PACT = Side
NEWCOMER = Person(key="new@example.org", name="New")


def score(margin, decisive=(), winner=None):
    return Score((), {NATO: 30 + margin, PACT: 30}, decisive, winner, winner and "decisive")


def only_match(event):
    return event.rounds[-1].matches[0]


@pytest.mark.parametrize(
    ("bids", "nato", "handicap"),
    [
        ([(1, NATO, 4), (2, NATO, 3)], 1, -4),
        ([(1, PACT, 4), (2, PACT, 7)], 1, 7),
        ([(1, PACT, 4), (2, NATO, 7)], 2, 0),
        ([(2, NATO, 9)], 2, 0),
        ([(2, NATO, 9), (2, NATO, 1), (1, NATO, 2)], 1, -2),
    ],
)
def test_bids_settle_sides_and_handicap(bids, nato, handicap):
    event = begun("swiss", 2, "bid")
    for entrant, side, points in bids:
        assert cross_table(event) == cross_table(begun("swiss", 2, "bid"))
        event = bid(event, key(entrant), side, points)
    assert only_match(event).bidding == (len(bids) == 1)
    (game,) = only_match(open_bids(event)).games
    assert (game.nato, game.handicap) == (nato, handicap)


@pytest.mark.parametrize("order", [(1, 2), (2, 1)])
def test_equal_bids_leave_the_sides_as_paired(order):
    event = begun("swiss", 2, "bid")
    for entrant in order:
        event = bid(event, key(entrant), PACT, 3)
    (game,) = only_match(event).games
    assert ((game.nato, game.pact), game.handicap) == (only_match(event).pair, 3)


@pytest.mark.parametrize(
    ("margin", "handicap", "expected"),
    [(9, -4, (None, None, 5)), (-2, -4, (PACT, "marginal", -6)), (29, 0, (NATO, "decisive", 16))],
)
def test_the_handicap_counts_before_the_scale(margin, handicap, expected):
    result = played(score(margin), Victory((), (), SCALE), handicap)
    assert (result.winner, result.level, result.margin) == expected


def test_a_decisive_condition_ignores_the_handicap_unless_cancelled():
    victory = Victory((), tuple(DecisiveWin(side, "", None, None) for side in Side), SCALE)
    assert played(score(20, (True, False), NATO), victory, -30).margin == 16
    assert played(score(20, (True, True), NATO), victory, -30).winner is PACT


@pytest.mark.parametrize(
    ("days", "turns_done", "winner", "ending"),
    [
        ((61, 29), 4, PACT, Ending.SLOW_PLAY),
        ((29, 61), 0, NATO, Ending.SLOW_PLAY),
        ((54, 36), 3, NATO, Ending.ADJUDICATED),
        ((3, 1), 3, NATO, Ending.ADJUDICATED),
        ((45, 45), 2, None, Ending.ADJUDICATED),
    ],
)
def test_a_leader_cannot_stall_to_the_end_date(days, turns_done, winner, ending):
    used = dict(zip(Side, map(timedelta, days), strict=True))
    times = {"used": used, "held": used, "awaited": None}
    result = unfinished(score(10), SCALE, 0, **times, turns_done=turns_done, turns=6)
    assert (result.winner, result.ending) == (winner, ending)


@pytest.mark.parametrize(
    ("grace", "awaited", "winner"), [(0, NATO, NATO.enemy), (0, NATO.enemy, None), (7, NATO, None)]
)
def test_slow_play_favours_neither_the_awaited_side_nor_one_that_had_grace(grace, awaited, winner):
    used = {NATO: timedelta(4), NATO.enemy: timedelta()}
    times = {"used": used, "held": used | {NATO.enemy: timedelta(grace)}, "awaited": awaited}
    assert unfinished(score(10), SCALE, 0, **times, turns_done=0, turns=6).winner == winner


@pytest.mark.parametrize(("second", "points"), [(7, 1), (9, 0.5), (12, 0), (-6, 1)])
def test_a_mirrored_pair_counts_only_when_both_games_end(second, points):
    event = record(begun("swiss", 2, "mirrored"), 1, 1, by(9))
    assert not only_match(event).over
    assert {(row.points, row.margin) for row in standings(event)} == {(0, 0)}
    match = only_match(record(event, 1, 2, by(second)))
    assert (match.points(1), match.points(2)) == (points, 1 - points)


def round_robin(margins):
    event = signed_up("round-robin", 4)
    margins = margins | {(b, a): -margin for (a, b), margin in margins.items()}
    while not finished(event):
        event = play_round(start_round(event, NOW), lambda g: by(margins[g.nato, g.pact]))
    return [(r.entrant.number, r.points, r.opposition, r.margin) for r in standings(event)]


def test_sonneborn_berger_comes_before_margin():
    margins = {(1, 2): 6, (1, 3): 6, (4, 1): 6, (2, 3): 16, (2, 4): 16, (3, 4): 6}
    assert round_robin(margins) == [(1, 2, 3, 6), (2, 2, 2, 26), (4, 1, 2, -16), (3, 1, 1, -16)]


def test_head_to_head_comes_before_the_lot():
    for a, b in [(1, 2), (2, 1)]:
        event = signed_up("swiss", 4, swiss_rounds=3)
        margins = {(a, b): 6, (a, 3): 6, (4, a): 6, (b, 3): 6, (b, 4): 6, (3, 4): 6}
        margins |= {(y, x): -margin for (x, y), margin in margins.items()}
        while not finished(event):
            event = play_round(start_round(event, NOW), lambda g, m=margins: by(m[g.nato, g.pact]))
        rows = [(r.entrant.number, r.points, r.opposition, r.margin) for r in standings(event)]
        assert rows[:2] == [(a, 2, 4, 6), (b, 2, 4, 6)]


@pytest.mark.parametrize("sides", ["balanced", "mirrored", "bid"])
def test_withdrawal_forfeits_the_match(sides):
    event = begun("swiss", 2, sides)
    assert [row[-1] for row in cross_table(withdraw(event, key(1))).rows] == [
        "W2 forfeit",
        "L1 forfeit",
    ]
    assert [row.points for row in standings(withdraw(event, key(1), key(2)))] == [0, 0]


def test_an_entry_withdrawn_before_the_start_leaves_no_trace():
    event = withdraw(signed_up("swiss", 3), key(1))
    assert [(e.number, e.person.name) for e in event.entrants] == [(1, "P2"), (2, "P3")]


def test_a_replacement_keeps_the_place_and_its_results():
    event = replace(play_round(begun("swiss", 4), favourite_wins), key(1), NEWCOMER)
    assert ("New (for P1)", 1) in [row[1:3] for row in cross_table(event).rows]
    with pytest.raises(Failure, match="already entered"):
        replace(event, key(2), Person(key=key(1), name="P1"))


def test_a_result_can_be_reopened_and_an_end_date_moved():
    event = begun("swiss", 2)
    nato = only_match(event).pair[0]
    assert record(record(event, 1, nato, by(9)), 1, nato, None) == event
    assert event.rounds[0].ends == NOW + timedelta(90)
    assert move_end(event, NOW).rounds[0].ends == NOW


def test_a_knockout_winner_stands_once_the_next_round_is_paired():
    event = start_round(play_round(begun("knockout", 4), favourite_wins), NOW)
    game = event.rounds[0].matches[0].games[0]
    assert record(event, 1, game.nato, by(2 * game.result.margin)) != event
    for result in (None, by(-game.result.margin)):
        with pytest.raises(Failure, match="later round"):
            record(event, 1, game.nato, result)


@pytest.mark.parametrize(
    ("act", "words"),
    [
        (lambda: begun("swiss", 1), "two entrants"),
        (lambda: start_round(begun("swiss", 4), NOW), "unfinished"),
        (lambda: start_round(play_round(begun("swiss", 2), favourite_wins), NOW), "is over"),
        (lambda: enter(begun("swiss", 2), NEWCOMER), "has begun"),
        (lambda: withdraw(begun("swiss", 2), key(3)), "not entered"),
        (lambda: bid(begun("swiss", 2), key(1), NATO, 1), "settled"),
        (lambda: bid(begun("swiss", 2, "bid"), key(1), NATO, -1), "0 to 99"),
        (lambda: bid(begun("swiss", 3, "bid"), key(3), NATO, 1), "no match"),
        (lambda: record(begun("swiss", 2), 0, 1, by(0)), "no such game"),
        (lambda: signed_up("knockout", 2, swiss_rounds=3), "give no number"),
    ],
)
def test_refusals(act, words):
    with pytest.raises(Failure, match=words):
        act()


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("\t\r@A1", "'@A1"),
        ("a;-2", "a;'-2"),
        ('<script>"ü", {{ 1 }}</script>', '<script>"ü", {{ 1 }}</script>'),
    ],
)
def test_names_stay_text_in_exports(name, cell):
    event = enter(signed_up("swiss", 1), Person(key=key(2), name=name), rating=-2).but(name=name)
    event = play_round(start_round(event, NOW), favourite_wins)
    headings, _, row = csv.reader(io.StringIO(as_csv(event)))
    assert headings == ["Place", "Player", "Points", "Buchholz", "Margin", "Round 1 (20.1)"]
    assert row[:5] == ["2", cell, "0", "1", "-8"]
    page = html.fromstring(as_html(event))
    assert page.xpath("//tbody/tr[2]/td[2]/text()") == [name.strip()]
    assert not page.xpath("//script | //*[@src or @href]")
    assert "Final standings" in page.text_content()
    assert "example.org" not in as_csv(event) + as_html(event)


def test_ratings_follow_results_and_allow_for_a_stronger_side():
    def after(winner, history=(), **more):
        games = [*history, RatedGame("20.1", "a", "b", winner, **more)]
        return {each.key: each.rating for each in ratings(games)}

    assert after(None) == {"a": 1000, "b": 1000}
    assert after(NATO)["a"] == after(PACT)["b"] > 1000 > after(NATO)["b"]
    nato_wins = [RatedGame("20.1", f"n{n}", f"p{n}", NATO) for n in range(10)]
    assert after(NATO, nato_wins)["a"] < after(NATO)["a"] < after(PACT, nato_wins)["b"]
    assert after(NATO, nato_wins, bid=True)["a"] == after(NATO, bid=True)["a"]
