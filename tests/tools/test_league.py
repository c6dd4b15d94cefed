import pytest

from tools import league


def game(seed, side, margin, error=None):
    key = ["20.1", "easy", seed, side]
    return {"game": key, "error": error, "margin": margin, "won": margin > 5, "slowest": seed / 10}


def test_ties_and_failures_are_not_better_and_half_a_pair_is_left_out():
    tallies = [game(1, "nato", -3), game(1, "pact", 9), game(2, "nato", 4), game(2, "pact", -4)]
    tallies += [game(3, "nato", 6), game(3, "pact", 0, "Refused"), game(4, "nato", 50)]
    last = league.standings(tallies).splitlines()[-1]
    assert last == "| easy | All | 1 of 3 (33%) | 2 of 6 | +2.0 | 0.3 s |"


def test_the_balance_is_of_finished_games_between_bots():
    def tally(player, winner, margin, error=None):
        counts = {"turns": 5, "combats": 6}
        return {
            "game": ["20.1", player, 1],
            "winner": winner,
            "margin": margin,
            "error": error,
        } | counts

    tallies = [tally("bot", "pact", -9), tally("bot", None, 2), tally("random", "nato", 30)]
    tallies.append(tally("bot", None, 0, "Refused"))
    assert league.balance(tallies).splitlines()[2:] == ["| 20.1 | 2 | 0 | 1 | 1 | -3.5 | 1.2 |"]


@pytest.mark.slow
def test_a_league_goes_on_from_its_file(tmp_path):
    keep = tmp_path / "league.jsonl"
    first = league.take(["20.3"], ["easy"], [101], keep, workers=1)
    assert "| easy | All | 1 of 1 (100%) |" in league.standings(first)
    assert league.take(["20.3"], ["easy"], [101], keep) == first
    assert len(keep.read_text().splitlines()) == 2
