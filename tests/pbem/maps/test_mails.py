"""The pictures in their mails."""

import re
from dataclasses import replace
from datetime import UTC, datetime
from random import Random

import pytest

from engine.game import Game
from engine.hexes import within
from pbem.bot.players import PLAYERS
from pbem.language.reader import read_orders
from pbem.mail.compose import Heading, compose
from pbem.maps.hotspots import fights
from pbem.maps.layers.fights import by_target
from pbem.reports.render import MOST_BYTES, MOST_BYTES_WITH_MAP, Renderer
from tests.pbem.maps.positions import fired, scenario, unit, view
from tests.pbem.reports.reading import Sketcher, text_words, tree
from tests.pbem.reports.samples import briefing, letter, report

HEADING = Heading(
    *("judge@example.org", "Referee", "nato@example.org", "judge+token@example.org"),
    *(datetime(2026, 3, 7, tzinfo=UTC), "<1@example.org>", (), False),
)
TWO_FRONTS = briefing(view=view(), question=None, events=(fired(4019, 3919), fired(6010, 6110)))


class Heavy:
    """A painter whose every picture has this many bytes."""

    def __init__(self, size):
        self.action = self.whole = lambda *_: bytes(size)


def mailed(painter, briefed, **changes):
    return Renderer(painter).render(letter(report(briefed, **changes)))


def test_each_close_up_is_a_picture_of_its_own_and_says_what_it_shows(painter):
    mail = mailed(painter, TWO_FRONTS)
    assert len({each.data for each in mail.inline}) == 3
    assert tree(mail).xpath("//img/@alt")[0] == "A close-up of the map near Werneck, with fight 1."


@pytest.mark.parametrize(
    ("size", "whole_map", "pictures"),
    [
        (80_000, False, 3),
        (100_000, False, 2),
        (200_000, False, 1),
        (100_000, True, 3),
        (350_000, True, 2),
    ],
)
def test_a_report_that_would_be_too_large_loses_pictures_until_it_fits(size, whole_map, pictures):
    mail = mailed(Heavy(size), TWO_FRONTS, whole_map=whole_map)
    assert len(mail.inline) == len(tree(mail).xpath("//img")) == pictures
    assert len(compose(HEADING, mail)) < (MOST_BYTES_WITH_MAP if whole_map else MOST_BYTES)


@pytest.mark.parametrize(
    ("far", "words"),
    [
        ((), "with fight 1."),
        ((6930,), "1 unit is elsewhere."),
        ((6930, 6931), "2 units are elsewhere."),
    ],
)
def test_a_report_that_asks_nothing_has_one_picture_and_counts_the_units_beyond_it(far, words):
    units = (unit(f"55-{number}", hex_) for number, hex_ in enumerate(far, 1))
    briefed = briefing(view=view(unit("35-1", 2603), *units), question=None, events=(fired(2603),))
    (caption,) = tree(mailed(Sketcher(), briefed, routine=True)).xpath("//img/@alt")
    assert caption.endswith(words)


@pytest.mark.slow
def test_a_report_is_small_with_every_counter_of_the_largest_scenario_in_play(painter):
    game, opening, chance = scenario("31.6"), next(briefings("31.6", 1)), Random(1)
    for ground in (sorted(game.area), sorted(within(3020, 7))):
        units = [
            unit(id_, chance.choice(ground), of="31.6", used=chance.random() < 0.5)
            for id_ in game.forces.counters
        ]
        events = tuple(fired(*chance.sample(ground, 2)) for _ in range(12))
        briefed = replace(opening, view=replace(opening.view, units=tuple(units)), events=events)
        assert len(compose(HEADING, mailed(painter, briefed))) < MOST_BYTES
        assert len(painter.whole(briefed.view, events)) <= 900_000


def briefings(id_, turns):
    played = scenario(id_)
    game, chance = Game.start(played, b"3", chemical=played.advanced), Random(1)
    while (side := game.awaited) and game.turn <= turns:
        yield (briefed := game.briefing(side))
        game.mark_reported(side)
        text = PLAYERS["easy"](briefed, chance)
        assert game.submit(side, read_orders(text, played.board, played.forces).lines).played


@pytest.mark.slow
def test_each_fight_has_the_number_and_the_hex_that_the_text_gives_it():
    checked = 0
    for briefed in briefings("31.6", 2):
        words = text_words(mailed(Sketcher(), briefed))
        told = dict(re.findall(r"Fight (\d+)\. (.*?)(?=Fight \d+\.|Picture,|$)", words))
        drawn = {
            number: shot.hex
            for shot, numbers in by_target(fights(briefed.events))
            for number in numbers.split(",")
        }
        assert told.keys() == drawn.keys()
        assert all(f"{hex_}" in told[number] for number, hex_ in drawn.items())
        checked += len(drawn)
    assert checked > 5


@pytest.mark.soak
def test_every_report_of_the_largest_scenario_is_small(painter):
    for briefed in briefings("31.6", 8):
        assert len(compose(HEADING, mailed(painter, briefed))) < MOST_BYTES
    assert len(compose(HEADING, mailed(painter, briefed, whole_map=True))) < MOST_BYTES_WITH_MAP
