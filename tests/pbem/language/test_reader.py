import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.orders import Activate, Word
from pbem.language import reader
from pbem.language.reader import normalised_orders
from pbem.language.reading import Written
from pbem.language.requests import Check
from pbem.language.syntax import keywords
from pbem.language.writer import write_orders

SAMPLE_GAME = """
blow Haßfurt to Bergrheinfeld
next setup
place 35-1 at 4718 steps 2
place 35-2 at 4728
place 35-3 at Werneck steps 3
place 35-4 at Arnstein
place 35-7 35-a1 35-hq at 4418
end
plan 55 60 march
activate 20g
march 55 60 20g from 2516 toward 3718    # 3718, 3619, 3519
end
activate 35
march 35-1 to 4120
blow Karlstadt Zellingen
end
redeploy none
standing react 35-1 to 4019 if attackers <= 9
standing react never                     # otherwise; do not ask
plan 55 assault
plan 60 hasty                            # the rest march
activate 20g
hasty with 60                            # no objective: slip past
move 60 to 4222 via 3920 4021 4121
assault 4019 with 55
move 55 to 3919
support 20g-a1 20g-a4
advance 55-1 steps 5                     # if the town falls
march 57 20t 20dtb from 2516 toward 3718 # 3718, 3619, 3419
end
react 35-1 to 4019
guns 35-a1 on 3919
"""


def test_the_sample_game_reads_back_as_written(orders, scenario):
    written = write_orders(orders(SAMPLE_GAME), scenario.board)
    as_hexes = SAMPLE_GAME.replace("Werneck", "4019").replace("Arnstein", "4225")
    assert normalised_orders(written) == normalised_orders(as_hexes)
    assert len(written.splitlines()) == 32


def test_every_line_is_accounted_for(read):
    reading = read(
        "Hi,\r\n\r\nCheck\r\n# mine\r\nActivate\u00a035 # go\r\nmrach 35-1\r\nEnd.\r\nEd"
    )
    assert reading.written == (
        Written(1, "Hi,", ignored=True),
        Written(3, "Check"),
        Written(5, "Activate 35 # go"),
        Written(6, "mrach 35-1"),
        Written(7, "End."),
        Written(8, "Ed", ignored=True),
    )
    assert reading.requests == ((3, Check()),)
    assert [(line.number, line.order) for line in reading.lines] == [
        (5, Activate("35")),
        (7, Word("end")),
    ]
    assert [error.line for error in reading.errors] == [6]


def test_normalised_orders_need_no_scenario():
    text = "Hi,\nACTIVATE 35\nMarch 35\u20131 to Werneck.\nmrach 35-2 to 4120\npass it on\nEd"
    assert normalised_orders(text + "\nSupport Engineer\nMarch 2026\nHelp Desk\nmap Werneck") == [
        "activate 35",
        "march 35-1 to werneck",
        "mrach 35-2 to 4120",
        "map werneck",
    ]


def test_the_longest_mail_is_read(orders):
    assert len(orders("pass\n\n# and\n" * reader.MOST_LINES)) == reader.MOST_LINES


@pytest.mark.parametrize(
    ("text", "unit"),
    [
        ("pass\n" * (reader.MOST_LINES + 1), "lines"),
        ("pass" + "\n" * reader.MOST_CHARACTERS, "characters"),
    ],
    ids=["lines", "characters"],
)
def test_too_long_a_mail_is_refused_whole(read, text, unit):
    reading = read(text)
    assert reading.lines == ()
    assert [(error.line, unit in error.reason) for error in reading.errors] == [(None, True)]


def test_too_long_a_line_is_an_error_only_if_it_is_an_order(read):
    long = reader.LONGEST_LINE
    reading = read(f"kill{' 35-1' * long}\n{'Dear all, ' * long}\npass # {'no ' * long}")
    assert [(error.line, "longer than" in error.reason) for error in reading.errors] == [(1, True)]
    assert [line.order for line in reading.lines] == [Word("pass")]
    assert max(len(line.text) for line in reading.written) == long + len("...")


def test_reading_stops_after_many_errors(read):
    *errors, last = read("activate\n" * 200).errors
    assert len(errors) == reader.MOST_ERRORS
    assert "were not read" in last.reason


_WORDS = [*keywords()]
_NAMES = "35 35-1 351 55 20g 2 0 4019 9999 5413/5412 Werneck Würzburg north Bad A7 >= - ; # ?"
_LINES = st.lists(
    st.sampled_from(sorted(_WORDS)) | st.sampled_from(_NAMES.split()) | st.text(max_size=3),
    max_size=7,
).map(" ".join)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(_LINES, max_size=3).map("\n".join))
def test_any_text_is_accounted_for(read, text):
    reading = read(text)
    taken = {line.number for line in reading.lines} | {number for number, _ in reading.requests}
    faulty = {error.line for error in reading.errors}
    assert taken | faulty == {line.number for line in reading.written if not line.ignored}
    assert len(normalised_orders(text)) <= len(reading.written)
