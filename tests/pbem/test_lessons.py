"""The tutorial, and lessons in general."""

import re
from dataclasses import replace
from random import Random

import pytest

from engine.forces import Side
from engine.game import Game
from engine.hexes import adjacent
from pbem.bot.players import PLAYERS
from pbem.catalog import Catalog, check_file
from pbem.language.loose.understanding import MailReader
from pbem.language.reader import read_orders
from pbem.language.writer import write_orders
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
        if lesson.answer[0] == "check":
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
    (refused,) = host.write(NATO, "place 36-1 at 9999\nend")
    assert refused.says("You can also send what the lesson offered: 36-1 at")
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


class Pupil:
    """A game of the tutorial without the mail, at a point where NATO is asked or all is over."""

    def __init__(self, seed, saved=None, taught=()):
        self.seed, self.taught, self.rng = bytes([seed]) * 32, list(taught), Random(seed)
        self.game = (
            Game.load(TUTORIAL, self.seed, saved) if saved else Game.start(TUTORIAL, self.seed)
        )

    def copy(self):
        return Pupil(self.seed[0], self.game.save(), self.taught)

    def read_report(self):
        self.briefing = self.game.briefing(Side.NATO)
        self.game.mark_reported(Side.NATO)
        card = next_card(self.briefing, self.taught)
        assert not card or "{" not in "".join((*card.answer, *card.text, *card.requests))
        self.taught += [card.title] if card and card.number else []
        return card

    def understood(self, mail):
        return MailReader(mail, self.game.view(Side.NATO)).settle(self.game.tester(Side.NATO))

    def send(self, mail):
        """Send a mail, and confirm it if it is proposed. Returns whether play moved on."""
        read = self.understood(mail)
        if read.verdict.errors or not self.game.submit(Side.NATO, read.orders.lines).played:
            return False
        while self.game.awaited is Side.PACT:
            text = PLAYERS["easy"](self.game.briefing(Side.PACT), self.rng)
            self.game.mark_reported(Side.PACT)
            lines = read_orders(text, TUTORIAL.board, TUTORIAL.forces).lines
            assert self.game.submit(Side.PACT, lines).played
        return True

    def obey(self, card):
        """Send a lesson's lines, which must run at once and bring any attack up to its target."""
        mail = "\n".join(card.answer)
        read = self.understood(mail)
        assert not read.verdict.errors and not read.proposed, (mail, read.verdict)
        for odds in self.game.dry_run(Side.NATO, read.orders.lines).odds * ("attack" in mail):
            direct = [shot.hex for shot in odds.shots if not shot.indirect]
            assert direct and all(adjacent(hex_, odds.objective) for hex_ in direct), mail
        assert self.send(mail), mail

    def finish(self, straying=0):
        """Play to the end. That share of his answers are the random player's."""
        while (card := self.read_report()) is None or card.answer:
            assert card or straying, f"no lesson for {self.game.pending}"
            astray = not card or self.rng.random() < straying
            if not (astray and self.send(PLAYERS["random"](self.briefing, self.rng))):
                self.obey(card)
        assert len(set(self.taught)) == len(self.taught)
        assert self.taught[-1] == "What to play next"
        return self.taught


@seeds(20)
def test_a_pupil_who_follows_is_taught_every_idea_once(seed):
    assert sorted(Pupil(seed).finish()) == sorted(IDEAS)


@seeds(12)
def test_a_pupil_who_strays_is_offered_only_sound_lines_and_no_lesson_twice(seed):
    assert len(Pupil(seed).finish(straying=0.5)) > 2


def slips(card, briefing):
    """What a pupil might send in place of a lesson's lines."""
    lines = [line for line in card.answer if line != "check"]
    mail, question = "\n".join(lines), briefing.question
    yield from ("\n".join(lines[:n] + lines[n + 1 :]) for n in range(len(lines)))
    yield from (lines[0], f"{mail}\ndone", f"{mail}\ndone\nredeploy none", "done", "pass")
    for meant, typed in (
        ("36-1", "36-5"),
        ("36-6", "36-1"),
        ("36-5", "36-6"),
        ("hasty attack", "assault"),
    ):
        yield mail.replace(meant, typed)
    for step in (1, -100):  # the hex to the west, and that to the north
        yield re.sub("[0-9]{4}", lambda found, step=step: str(int(found[0]) + step), mail)
    yield from (write_orders([each], TUTORIAL.board) for each in question.quick[:3])
    yield write_orders(question.offered, TUTORIAL.board)
    yield PLAYERS["auto"](briefing, Random(0))


@pytest.mark.parametrize(
    "seed", [pytest.param(0, marks=pytest.mark.slow), pytest.param(1, marks=pytest.mark.soak)]
)
def test_every_later_lesson_can_be_played_after_any_one_slip(seed):
    pupil, positions = Pupil(seed), set()
    while (card := pupil.read_report()).answer:
        before = pupil.copy()
        pupil.obey(card)
        positions.add(pupil.game.save())
        for mail in dict.fromkeys(filter(None, slips(card, pupil.briefing))):
            slipped = before.copy()
            if slipped.send(mail) and (saved := slipped.game.save()) not in positions:
                positions.add(saved)
                slipped.finish()
    assert len(positions) > 40


def test_a_lesson_never_dictates_an_attack_that_cannot_fire():
    pupil = Pupil(0)
    while (card := pupil.read_report()).title != "Attacking":
        pupil.obey(card)
    (lesson,) = (each for each in TUTORIAL.lessons if each.title == "Attacking")
    attack = "activate 36\nhasty {enemy} with {unit}\nmove {unit} to %d\nend"
    lesson = replace(lesson, answers={"activate": (attack % 5319, attack % 5218)})
    view = replace(pupil.briefing.view, scenario=replace(TUTORIAL, lessons=(lesson,)))
    assert "move 36-1 to 5218" in next_card(replace(pupil.briefing, view=view), ()).answer


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("{here}", "{her}", 'lesson[3].text: There is no blank "{her}". Did you mean "{here}"?'),
        ("send.dig", "send.digs", "lesson[2].send.digs: "),
        ('"dig none"', '" "', "lesson[2].send: One of these is blank."),
        ('"dig none"', '"dig 9999"', "lesson[2].send.dig[2]: Line 1: "),
        ("36-6 to Estenfeld", "36-6 to Estenfelt", 'Line 1: "estenfelt" is not understood.'),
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
