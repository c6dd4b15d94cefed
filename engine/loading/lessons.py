"""A scenario's lessons."""

import re
from collections.abc import Sequence

from engine.loading.files import Key
from engine.loading.scenario_file import LessonTable
from engine.scenario import Blank, Lesson


def load_lessons(tables: Sequence[LessonTable], turns: int, key: Key) -> tuple[Lesson, ...]:
    return tuple(_lesson(table, turns, key / index) for index, table in enumerate(tables))


def _lesson(table: LessonTable, turns: int, key: Key) -> Lesson:
    if table.from_turn > turns:
        raise (key / "from_turn").error(f"The last turn is {turns}. Name that or an earlier one.")
    answers = {str(topic): tuple(map(_tidy, mails)) for topic, mails in table.send.items()}
    mails = [mail for each in answers.values() for mail in each]
    if not all(mails):
        raise (key / "send").error("One of these is blank. Write an order in it.")
    for part, texts in (("text", table.text), ("try", table.try_), ("send", mails)):
        for blank in re.findall(r"\{[^{}]*\}", " ".join(texts)):
            (key / part).look_up(blank, {each.value: each for each in Blank}, "blank")
    return Lesson(
        title=table.title,
        side=table.side,
        text=tuple(table.text),
        requests=tuple(table.try_),
        answers=answers,
        from_turn=table.from_turn,
        cue=table.when,
        repeats=table.repeat,
    )


def _tidy(mail: str) -> str:
    """The file may indent its lines."""
    return "\n".join(line.strip() for line in mail.strip().splitlines())
