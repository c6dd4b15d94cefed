"""What a full report in the run of play leaves out, and what it must not."""

from dataclasses import replace

import pytest

from engine.decisions import Topic
from engine.events import Stopped
from tests.pbem.reports.reading import render, says
from tests.pbem.reports.samples import NATO, VIEW, briefing, orders, question, report


def routine(briefing):
    return render(report(briefing, routine=True))


@pytest.mark.parametrize(
    "words",
    [
        "Values are for each step",
        "any other counter may be a dummy",
        "A lead of 6 points",
        "Würzburg: NATO controls all of it",
        "Bridges standing, with charges",
        "may leave the map by the west edge",
        "By default you are asked",
    ],
)
def test_what_never_changes_is_left_to_status(words):
    assert says(render(report(briefing())), words)
    assert not says(routine(briefing()), words)


def test_it_keeps_the_whole_position():
    markers = replace(VIEW.markers, pact_cities={5711}, positions={4120})
    standing = ((4, *orders("standing react never")),)
    mail = routine(briefing(view=replace(VIEW, markers=markers), standing=standing))
    for unit in VIEW.units:
        assert f"- {unit.id}: " in mail.text
    for words in (
        "Kitzingen: the Pact controls 5711",
        "Improved positions: 4120.",
        "Bridges down: Main: 4610/4611.",
        "Your command points left: 35-hq 1 of 1.",
        "Yours, from turn 3: 4th Canadian",
        "4. standing react never",
        "status adds the victory conditions",
    ):
        assert says(mail, words), words


def test_the_last_turn_has_the_victory_conditions_again():
    view = replace(VIEW, tracks=replace(VIEW.tracks, turn=5))
    assert says(routine(briefing(view=view)), "A lead of 6 points")


def test_held_lines_are_given_once():
    held, go_on = orders("march 35-1 to 4219"), orders("continue")
    asked = replace(question(Topic.MISSION), offered=go_on, quick=go_on)
    stop = Stopped(NATO, "You wrote look", None, held)
    lines = routine(briefing(events=(stop,), held=held, question=asked)).text.splitlines()
    assert (lines.count("    march 35-1 to 4219"), lines.count("    continue")) == (1, 1)
