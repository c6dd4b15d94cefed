from collections import Counter
from itertools import combinations
from random import Random

import pytest

from pbem.results import Ending, Result
from pbem.tournaments.entries import withdraw
from pbem.tournaments.pairing import lean
from pbem.tournaments.rounds import finished, start_round
from pbem.tournaments.standings import standings
from pbem.tournaments.state import TournamentState
from tests.pbem.tournaments.events import NOW, begun, by, favourite_wins, key, play_round, signed_up

SIZES = range(2, 65)


def rounds_of(event, seed, leaving=0.0):
    """The event as each round is paired, and at its end."""
    random = Random(seed)
    while not finished(event):
        event = start_round(event, NOW)
        yield event
        for n in event.active:
            if random.random() < leaving and not finished(event):
                event = withdraw(event, event.entrant(n).person.key)
        event = play_round(event, lambda _: by(random.randint(-16, 16)))
    yield event


def meetings(rounds):
    return Counter(frozenset(match.pair) for round_ in rounds for match in round_.matches)


def seated(round_):
    return sorted([*round_.byes, *(n for match in round_.matches for n in match.pair)])


def fewest_repeats(field, met, may_sit_out):
    if len(field) % 2:
        return min(fewest_repeats(field - {n}, met, ()) for n in field if n in may_sit_out)
    if not field:
        return 0
    pairs = [frozenset((min(field), n)) for n in field - {min(field)}]
    return min(met[pair] + fewest_repeats(field - pair, met, ()) for pair in pairs)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.slow
def test_swiss_repeats_nothing_gives_one_bye_at_most_and_balances_sides(size):
    *paired, end = rounds_of(signed_up("swiss", size), size, leaving=0.03 * (size > 12))
    assert len(paired) == end.round_count
    for event in paired:
        assert seated(event.rounds[-1]) == event.active
        assert all(abs(lean(event, n)) <= 2 for n in event.active)
    assert set(meetings(end.rounds).values()) == {1}
    assert all(end.byes_of(n) <= 1 for n in range(1, size + 1))
    assert TournamentState.model_validate_json(end.model_dump_json()) == end


@pytest.mark.parametrize("size", range(2, 13))
def test_swiss_repeats_no_more_than_brute_force_must(size):
    for seed in range(4):
        *paired, end = rounds_of(signed_up("swiss", size, swiss_rounds=size), seed, leaving=0.08)
        for event in paired:
            *past, new = event.rounds
            met, rested = meetings(past), {n for round_ in past for n in round_.byes}
            least = fewest_repeats(set(event.active), met, set(event.active) - rested)
            assert sum(met[pair] for pair in meetings([new])) == least
            assert seated(new) == event.active
        assert all(end.byes_of(n) <= 1 for n in range(1, size + 1))


@pytest.mark.parametrize("size", range(3, 11))
def test_a_long_swiss_in_a_small_field_never_corners_itself(size):
    for seed in range(5):
        *_, end = rounds_of(signed_up("swiss", size, swiss_rounds=size), seed)
        assert meetings(end.rounds) == Counter(map(frozenset, combinations(end.active, 2)))


@pytest.mark.parametrize("size", [9, 17])
def test_swiss_folds_the_seeds_then_pairs_winners_together(size):
    event, half = begun("swiss", size), size // 2
    assert event.rounds[0].byes == (size,)
    assert set(meetings(event.rounds)) == {frozenset((n, n + half)) for n in range(1, half + 1)}
    second = start_round(play_round(event, favourite_wins), NOW).rounds[1]
    winners = {*range(1, half + 1), size}
    assert sum(len(winners & set(match.pair)) == 1 for match in second.matches) == 1
    assert (second.byes, second.plan.scenario) == ((size - 1,), "20.2")


@pytest.mark.parametrize("size", SIZES)
def test_round_robin_meets_everyone_once_with_even_sides(size):
    event = signed_up("round-robin", size)
    while not finished(event):
        event = start_round(event, NOW)
        *past, new = event.rounds
        assert seated(new) == event.active
        drawn = [match.but(games=[match.games[0].but(result=by(0))]) for match in new.matches]
        event = event.but(rounds=[*past, new.but(matches=drawn)])
    assert meetings(event.rounds) == Counter(map(frozenset, combinations(event.active, 2)))
    assert {event.byes_of(n) for n in event.active} == {size % 2}
    assert {abs(lean(event, n)) for n in event.active} == {1 - size % 2}


@pytest.mark.parametrize("size", range(2, 13))
def test_round_robin_keeps_its_schedule_through_withdrawals(size):
    *paired, end = rounds_of(signed_up("round-robin", size), size, leaving=0.08)
    assert set(meetings(end.rounds).values()) == {1}
    assert all(len(list(end.matches_of(n))) == size - 1 for n in end.active)
    for event in paired:
        for match in event.rounds[-1].matches:
            assert match.over == (not set(match.pair) <= set(event.active))


@pytest.mark.parametrize("size", SIZES)
def test_knockout_gives_byes_to_top_seeds_and_keeps_them_apart(size):
    event = signed_up("knockout", size)
    while not finished(event):
        event = play_round(start_round(event, NOW), favourite_wins)
    assert sorted(event.rounds[0].byes) == list(range(1, 2**event.round_count - size + 1))
    for left, round_ in enumerate(reversed(event.rounds[1:]), 1):
        assert (seated(round_), round_.byes) == (list(range(1, 2**left + 1)), ())
    assert [row.entrant.number for row in standings(event)[:2]] == [1, 2]


@pytest.mark.parametrize("size", SIZES)
def test_knockout_survives_withdrawals(size):
    *_, end = rounds_of(signed_up("knockout", size), size, leaving=0.05)
    assert set(meetings(end.rounds).values()) == {1}
    for before, after in zip(end.rounds, end.rounds[1:], strict=False):
        assert set(seated(after)) <= set(seated(before))
        assert not any(set(match.pair) <= set(seated(after)) for match in before.matches)
        if after.byes:
            assert any(e.withdrawn for e in end.entrants)


def test_a_double_forfeit_puts_both_out_of_a_knockout():
    both_lose = Result(ending=Ending.DOUBLE_FORFEIT)
    event = play_round(
        begun("knockout", 4), lambda g: both_lose if 1 in (g.nato, g.pact) else favourite_wins(g)
    )
    event = start_round(event, NOW)
    assert finished(event)
    assert (standings(event)[0].entrant.number, event.rounds[1].byes) == (2, (2,))


@pytest.mark.parametrize(("margin", "winner"), [(0, 1), (1, 1), (-1, 2)])
def test_a_drawn_knockout_match_goes_by_margin_then_seed(margin, winner):
    event = play_round(begun("knockout", 2), lambda g: by(margin if g.nato == 1 else -margin))
    assert standings(event)[0].entrant.person.key == key(winner)
