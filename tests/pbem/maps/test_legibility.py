"""Every picture that a mail shows can be read on a phone: no type is under 10 pixels at 375."""

from dataclasses import replace
from random import Random

import pytest

from engine.advice.cover import cover
from engine.advice.reach import reach
from engine.advice.threats import threats
from engine.forces import Side
from engine.game import Game
from engine.visibility.observer import common_view
from pbem.bot.players import PLAYERS
from pbem.catalog import Catalog
from pbem.language.reader import read_orders
from pbem.maps import title_and_footer
from pbem.maps.background.tiles import Tiles
from pbem.maps.choosing_pictures import of_report
from pbem.maps.counters.counter import appearance_of, box_for, counter
from pbem.maps.drawing import palette
from pbem.maps.drawing.canvas import Canvas
from pbem.maps.drawing.framing import overview_frame
from pbem.maps.drawing.geometry import CLOSE, LEAST_TYPE, WIDE, WIDTH
from pbem.maps.drawing.hex_numbers import digits
from pbem.maps.drawing.lettering import length, text
from pbem.maps.drawing.sprites import Sprite, layered
from pbem.maps.painter import Painter
from pbem.reports.letters import Bulletin, CheckResult, Echo, MapReply, ReachReply
from pbem.reports.render import Renderer
from tests.pbem.maps import advanced
from tests.pbem.maps.positions import battle, crowd, opened, scenario, unit, view
from tests.pbem.reports.samples import letter, report

PHONE, LEAST = 375, 10
SCENARIOS = sorted(Catalog().ids())


@pytest.fixture
def check(monkeypatch):
    """Draws a letter, or a view with its events, on bare paper. Fails if any type is small."""
    sizes = []

    def noting(draw, place):
        def noted(*arguments):
            sizes.append(arguments[place].least_type)
            draw(*arguments)

        return noted

    monkeypatch.setattr(Canvas, "stamp", noting(Canvas.stamp, 1))
    monkeypatch.setattr(Sprite, "paste", noting(Sprite.paste, 0))
    monkeypatch.setattr(Tiles, "base", lambda *given: palette.blank(given[-1].size))
    monkeypatch.setattr(title_and_footer, "_COMPRESSION", 1)
    monkeypatch.setattr(Painter, "whole", lambda *_: b"")
    title_and_footer._title_band.cache_clear()
    renderer = Renderer(painter := Painter(None))

    def check(body=None, news=None):
        sizes.clear()
        if body:
            pictures = [each.data for each in renderer.render(letter(body)).inline]
        else:
            chosen = of_report(*news)
            pictures = [painter.action(*news, shown) for shown in (*chosen.close_ups, chosen)]
        assert {opened(each).width for each in pictures} == {WIDTH}
        assert min(sizes) * PHONE / WIDTH >= LEAST

    return check


def queries(seen, chance):
    yield MapReply(seen, None)
    yield MapReply(seen, None, threats=threats(seen))
    yield MapReply(seen, None, cover=cover(seen))
    if own := [each for each in seen.units if each.side is seen.side and each.hex]:
        yield MapReply(seen, chance.choice(own).hex)
        yield ReachReply(reach(seen, chance.choice(own).id))


def letters(id_, turns, every):
    """Reports, checks, answers and bulletins from one in `every` of a game's questions."""
    played = scenario(id_)
    game, chance, number = Game.start(played, b"3", chemical=played.advanced), Random(1), 0
    while (side := game.awaited) and game.turn <= turns:
        briefed = game.briefing(side)
        game.mark_reported(side)
        reading = read_orders(PLAYERS["easy"](briefed, chance), played.board, played.forces)
        if (number := number + 1) % every == 0:
            dry_run = game.dry_run(side, reading.lines)
            watched = common_view({each: game.view(each) for each in Side})
            yield report(briefed)
            yield CheckResult(Echo(reading.written, dry_run.verdict), dry_run)
            yield Bulletin(watched, (), briefed.score, dict.fromkeys(Side, "A"), False, None)
            yield from queries(briefed.view, Random(number))
        assert game.submit(side, reading.lines).played


def test_a_sprite_knows_its_smallest_type_however_it_is_made():
    both = layered(text("4019", 30), text("Werneck", 20).moved(40j))
    assert both.least_type == 20
    assert both.within(both.box.width / 2, 1000).least_type == 10
    assert text("4019", LEAST_TYPE).box.height * PHONE / WIDTH > 6.5


def test_the_bare_map_has_legible_hex_numbers():
    scales = {CLOSE, WIDE, *(overview_frame(scenario(id_).area).scale for id_ in SCENARIOS)}
    for scale in scales:
        assert digits(scale, 4019, palette.INK)[0].least_type * PHONE / WIDTH >= LEAST


def test_no_id_is_narrowed_to_less_than_two_thirds_of_its_width():
    for id_ in scenario("31.6").forces.counters | scenario("20.1").forces.counters:
        of = "31.6" if id_ in scenario("31.6").forces.counters else "20.1"
        shown = appearance_of(unit(id_, 4019, of=of), view(of=of))
        box = box_for(shown, WIDE)
        assert 0.92 * box.width >= 0.66 * length(id_, LEAST_TYPE)
        assert counter(shown, WIDE, box).least_type >= LEAST_TYPE


@pytest.mark.slow
@pytest.mark.parametrize("id_", SCENARIOS)
def test_each_scenario_begins_with_legible_pictures(check, id_):
    game = Game.start(scenario(id_), b"seed")
    check(report(game.briefing(game.awaited), whole_map=True))


@pytest.mark.parametrize("made", [battle, crowd, advanced.battle], ids=["battle", "crowd", "gas"])
def test_crowded_positions_are_legible(check, made):
    seen, events = made()
    check(news=(seen, events))
    for body in queries(replace(seen, mission=None), Random(1)):
        check(body)


@pytest.mark.slow
@pytest.mark.parametrize(("id_", "turns"), [("20.1", 2), ("20.2", 1), ("31.2", 2), ("31.6", 1)])
def test_every_kind_of_picture_of_a_game_is_legible(check, id_, turns):
    for body in letters(id_, turns, every=3):
        check(body)


@pytest.mark.soak
@pytest.mark.parametrize("id_", SCENARIOS)
def test_every_picture_of_every_scenario_is_legible(check, id_):
    for body in letters(id_, turns=3, every=1):
        check(body)
