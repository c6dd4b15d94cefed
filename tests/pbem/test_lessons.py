"""The tutorial, and lessons in general."""

import re
from random import Random

import pytest

from engine.forces import Side
from engine.game import Game
from pbem.bot.players import PLAYERS
from pbem.catalog import Catalog, check_file
from pbem.language.reader import read_orders
from pbem.lessons.choosing import next_card
from pbem.store.tables.games import Seat
from tests.engine.loading.custom import refusal
from tests.support.club import on_sqlite
from tests.support.hosting import NATO, PACT

FILES = Catalog().files("tutorial")
TUTORIAL = Catalog().scenario("tutorial")
IDEAS = {each.title for each in TUTORIAL.lessons if each.side is Side.NATO and not each.repeats}


def follow(host, address, report, *, trying=False):
    """Reply with what each lesson's text shows, to the end. Returns the lessons."""
    lessons = []
    while True:
        lessons.append(lesson := report.body.lesson)
        assert lesson.title.upper() in report.text[:700].upper()
        assert all(f"{line}\n" in report.text for line in (*lesson.requests, *lesson.answer))
        for line in lesson.requests if trying else ():
            (answer,) = host.serve(report.reply(line))
            assert answer.kind in ("map", "reach", "help", "rule", "lobby/help"), line
        if report.body.briefing.view.awaited is None:
            return lessons
        (report,) = host.serve(report.reply("\n".join(lesson.answer)))
        if report.kind == "check":
            (report,) = host.write(address, "confirm")
        assert report.kind == "report"
        warnings = report.body.echo.verdict.warnings
        assert not warnings or "ignore the warning" in " ".join(lesson.text)


def seeds(count):
    """The first is quick enough for every run."""
    slow = (pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, count))
    return pytest.mark.parametrize("seed", [0, *slow])


@on_sqlite
def test_one_word_starts_the_tutorial_once_the_address_is_proved(host):
    (welcome,) = host.serve(host.fresh(NATO, "Tutorial"))
    assert welcome.says("reply with this word")
    assert not host.saved()
    (first,) = host.serve(welcome.reply("tutorial"))
    assert first.body.lesson.number == 1
    assert [(seat.address, seat.level) for seat in host.rows(Seat)] == [
        (NATO, None),
        (None, "easy"),
    ]


@pytest.mark.slow
@on_sqlite
@pytest.mark.parametrize("seed", range(6))
def test_the_lessons_own_lines_finish_the_game_and_show_every_lesson(host, seed):
    host.start(pact="easy", seed=seed, scenario="tutorial")
    lessons = follow(host, NATO, *host.serve(), trying=seed == 1)
    numbered = [lesson for lesson in lessons if lesson.number]
    assert {lesson.title for lesson in numbered} == IDEAS
    assert [lesson.number for lesson in numbered] == list(range(1, len(IDEAS) + 1))
    assert len(lessons) <= 13


@on_sqlite
def test_a_mistake_or_a_question_keeps_the_lesson(host):
    host.start(pact="easy", scenario="tutorial")
    (first,) = host.serve()
    (refused,) = host.write(NATO, "place 36-1 at 4518\nend")
    assert refused.says("You can also send what the lesson offered: place 36-1 at")
    for words in ("status", "standing react auto"):
        assert host.write(NATO, words)[0].body.lesson == first.body.lesson
    assert host.write(NATO, "auto")[0].body.lesson.number == 2


@pytest.mark.slow
@on_sqlite
def test_whoever_takes_the_other_side_is_told_where_the_lessons_are(host):
    host.start(nato="easy", scenario="tutorial")
    first = host.serve()[-1]
    assert first.says("lessons are written for NATO. To take them")
    (report,) = host.write(PACT, "\n".join(first.body.lesson.answer))
    shown = set()
    while report.body.briefing.question:
        lesson = report.body.lesson
        shown.add(lesson and lesson.title)
        (report,) = host.write(PACT, "\n".join(lesson.answer) if lesson else "auto")
    assert shown - {None} == {"Planning"}


def titles_taught(seed, straying):
    """A game without the mail. That share of the pupil's answers are the random player's."""
    game, rng, taught = Game.start(TUTORIAL, bytes([seed]) * 32), Random(seed), []

    def lines(text):
        return read_orders(text, TUTORIAL.board, TUTORIAL.forces).lines

    while side := game.awaited:
        briefing = game.briefing(side)
        game.mark_reported(side)
        if card := side is Side.NATO and next_card(briefing, taught):
            taught += [card.title] if card.number else []
            mail = "\n".join(card.answer)
            assert "{" not in "".join((mail, *card.text, *card.requests))
            assert game.check(side, lines(mail)).errors == ()
        if not card or rng.random() < straying:
            mail = PLAYERS["random" if side is Side.NATO else "easy"](briefing, rng)
        assert game.submit(side, lines(mail)).verdict.errors == ()
    return [*taught, next_card(game.briefing(Side.NATO), taught).title]


@seeds(20)
def test_a_pupil_who_follows_is_taught_every_idea_once(seed):
    assert sorted(titles_taught(seed, straying=0)) == sorted(IDEAS)


@seeds(20)
def test_a_pupil_who_strays_is_offered_only_legal_lines_and_no_lesson_twice(seed):
    taught = titles_taught(seed, straying=0.5)
    assert len(set(taught)) == len(taught) > 2
    assert taught[-1] == "What to play next"


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("{here}", "{her}", 'lesson[3].text: There is no blank "{her}". Did you mean "{here}"?'),
        ("send.dig", "send.digs", "lesson[2].send.digs: "),
        ('"dig none"', '" "', "lesson[2].send: One of these is blank."),
        ('"dig none"', '"dig 9999"', "lesson[2].send.dig[2]: Line 1: "),
        ('"dig none"', '"hello"', 'lesson[2].send.dig[2]: "hello" is no order.'),
        ('"dig none"', '"map"', "lesson[2].send.dig[2]: This has no order"),
        ("from_turn = 2", "from_turn = 5", "from_turn: The last turn is 4."),
        ('when = "end"', "", "Add `send`"),
        ('when = "fight"', 'when = "end"', "`send` is only for a lesson without"),
    ],
)
def test_an_authors_mistake_is_named(tmp_path, old, new, error):
    path = tmp_path / "tutorial.toml"
    path.write_text(FILES.scenario.text.replace(old, new, 1), encoding="utf-8")
    assert error in refusal(check_file, path)


def test_only_the_city_that_the_lessons_name_scores():
    counted = {tally.hexes for tally in TUTORIAL.victory.tallies if tally.what == "city_hexes"}
    assert [set(hexes) for hexes in counted] == [
        TUTORIAL.area & {*TUTORIAL.board.cities["Würzburg"]}
    ]


def test_the_tutorial_passes_an_authors_check(tmp_path):
    path = tmp_path / "tutorial.toml"
    path.write_text(FILES.scenario.text, encoding="utf-8")
    assert check_file(path).lessons == TUTORIAL.lessons


@on_sqlite
def test_the_lines_that_take_the_offered_set_up_place_just_that(host):
    host.start(pact="easy", scenario="tutorial")
    (first,) = host.serve()
    offered = set(re.findall(r"place (\S+) at (\d+) steps \d", first.text))
    (lines,) = re.findall(r"as it stands, reply:\s+((?:.+\n)+)", first.text)
    units = host.write(NATO, lines)[0].body.briefing.view.units
    assert {(unit.id, str(unit.hex)) for unit in units} == offered
