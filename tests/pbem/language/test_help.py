import re

import pytest

from engine.decisions import STANDING_TOPICS
from pbem.language.help import ALIASES, ENTRIES, crib, sections
from pbem.language.requests import Help
from pbem.language.syntax import order_words
from tools.docs import orders

BLANKS = {
    **dict.fromkeys(("UNIT", "GROUP"), "35-1"),
    **dict.fromkeys(("N", "NUMBER"), "2"),
    "HEX": "4019",
    "PLACE": "Würzburg",
    "BRIDGE": "Volkach",
    "ROUTE": "to 4120 via 4119",
    "FORMATION": "35",
    "REGIMENT": "55",
    "GUNS": "35-a1",
    "HELICOPTER": "ah64-1",
    "HQ": "35-hq",
    "SCOPE": "35",
    "MISSION": "hasty",
    "CLASS": "armor",
    "CONDITION": "hits >= 2",
    "ORDER": "retreat",
    "WORD": "retreat",
}
STANDARD = {entry.word for section in sections() for entry in section.entries}
ORDER_FORMS = [form for word in sorted(order_words()) for form in ENTRIES[word].forms]


def test_every_order_word_has_its_forms():
    assert [word for word in order_words() if word not in ENTRIES or not ENTRIES[word].forms] == []


@pytest.mark.parametrize("entry", ENTRIES.values(), ids=list(ENTRIES))
def test_every_example_is_read(read, read_advanced, entry):
    reading = (read if entry.word in STANDARD else read_advanced)("\n".join(entry.examples))
    assert reading.errors == ()
    assert len(reading.lines) + len(reading.requests) == len(entry.examples) > 0


@pytest.mark.parametrize("form", ORDER_FORMS + [line.form for line in crib(advanced=True)])
def test_every_form_is_read_once_its_blanks_are_filled(read_advanced, form):
    for optional in (r"\1", ""):
        line = re.sub(r"\[(.*?)\]", optional, form)
        line = re.sub(r" \.\.\.|\|[a-z]+", "", line)
        reading = read_advanced(re.sub("[A-Z]+", lambda blank: BLANKS[blank[0]], line))
        assert (reading.errors, len(reading.lines) + len(reading.requests)) == ((), 1)


def test_help_takes_every_entry_and_alias(read):
    assert not ALIASES.keys() & ENTRIES.keys()
    for word in [*ENTRIES, *ALIASES]:
        assert read(f"help {word}").requests == ((1, Help(ENTRIES[ALIASES.get(word, word)].word)),)


def test_the_help_lists_the_topics_of_standing_orders():
    text = " ".join(ENTRIES["standing"].text)
    assert [topic for topic in STANDING_TOPICS if f"`{topic}`" not in text] == []


def test_only_an_advanced_game_lists_the_advanced_orders():
    listed = {entry.word for section in sections(advanced=True) for entry in section.entries}
    assert order_words() <= listed
    assert STANDARD.isdisjoint({"strike", "heli", "jam", "fly", "engineer"})
    assert {line.form.split()[0] for line in crib()} <= STANDARD


def test_the_manual_is_current():
    stale = "run: python -m tools.docs.orders"
    assert orders.PATH.read_text(encoding="utf-8") == orders.manual(), stale
