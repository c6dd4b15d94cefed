"""Checks a scenario's lessons for its author: one with unreadable orders is never shown."""

from engine.loading.files import Key, quoted
from engine.scenario import Blank, Lesson, Scenario
from pbem.language.reader import read_orders
from pbem.lessons.blanks import filled


def check_lessons(scenario: Scenario, key: Key) -> None:
    """Check that the lessons' orders can be read. Raises DataError for the first that cannot."""
    for index, lesson in enumerate(scenario.lessons):
        for topic, mails in lesson.answers.items():
            for number, mail in enumerate(mails):
                _check_mail(scenario, lesson, mail, key / index / "send" / topic / number)


def _check_mail(scenario: Scenario, lesson: Lesson, mail: str, key: Key) -> None:
    own = (each.id for each in scenario.forces.counters.values() if each.side is lesson.side)
    sample = dict.fromkeys(Blank, str(min(scenario.area))) | {Blank.UNIT: next(own, "")}
    reading = read_orders(filled(mail, sample), scenario.board, scenario.forces)
    for problem in reading.errors:
        raise key.error(f"Line {problem.line}: {problem.reason}. {problem.advice}".rstrip(": "))
    for line in reading.written:
        if line.ignored:
            raise key.error(f"{quoted(line.text)} is no order. Correct it, or put # before it.")
    if not reading.lines:
        raise key.error("This has no order that answers the question. Add one.")
