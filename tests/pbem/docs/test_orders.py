"""The orders that the manual shows are played, and its requests are mailed."""

import pytest

from pbem.language.help import sections
from tests.pbem.docs.pages import blocks
from tests.pbem.docs.scenes import SCENES
from tests.support.hosting import NATO, open_host
from tests.support.moderated import play

WHOLE_MAILS = {"writing", "missions", "sealed", "next", "advanced", "check"}
"""Entries of the order reference whose lines go together."""


def examples(entries):
    for entry in entries:
        yield from ["\n".join(entry.examples)] if entry.word in WHOLE_MAILS else entry.examples


BY_SECTION = {section.title: list(examples(section.entries)) for section in sections(advanced=True)}
REQUESTS = BY_SECTION.pop("Asking the referee")
ORDERS = [
    *(each for section in BY_SECTION.values() for each in section),
    *blocks("docs/playing/advanced-game.md"),
]


@pytest.mark.parametrize("orders", dict.fromkeys(ORDERS))
def test_each_example_is_played(orders):
    objections = (scene.objection(orders) for scene in SCENES[orders.split()[0]])
    assert None in objections, [scene.objection(orders) for scene in SCENES[orders.split()[0]]]


@pytest.mark.slow
def test_each_request_is_answered(tmp_path, monkeypatch):
    with open_host(tmp_path, monkeypatch) as host:
        host.start(pact="easy")
        host.serve()
        play(host, NATO, "blow none")
        play(host, NATO, "place 35-1 at 4418 steps 2\nplace rest\nend")
        for request in REQUESTS:
            kinds = {mail.kind for mail in play(host, NATO, request)}
            assert kinds and kinds.isdisjoint(("refusal", "no_orders", "set_aside")), request
