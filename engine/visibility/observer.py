"""The game as someone who plays neither side may see it.

It is made from what the two sides see, and never from the state.
"""

from dataclasses import fields, replace
from typing import Any, TypeVar

from engine.events import Event
from engine.forces import Side
from engine.public_state import Markers, Mission
from engine.view import Overview, View

T = TypeVar("T")
Pair = dict[Side, T]


def common_view(views: Pair[View]) -> Overview:
    """What both sides know: each side's things as its enemy sees them."""
    return _overview({side: views[side.enemy] for side in Side}, secrets=False)


def full_view(views: Pair[View]) -> Overview:
    """All that either side knows: each side's things as it sees them itself."""
    return _overview(views, secrets=True)


def common_event(full: Event, nato: Event | None, pact: Event | None) -> Event | None:
    """An event with only what both sides saw of it. None unless both saw it."""
    if nato is None or pact is None:
        return None
    blanked: dict[str, Any] = {}
    for name in (field.name for field in fields(full)):
        copies = [getattr(nato, name), getattr(pact, name)]
        if kept_back := [copy for copy in copies if copy != getattr(full, name)]:
            if kept_back[0] != kept_back[-1]:  # Each knows a part that the other does not.
                return None
            blanked[name] = kept_back[0]
    return replace(full, **blanked)


def _overview(source: Pair[View], *, secrets: bool) -> Overview:
    """An overview in which each side's things are taken from its view in `source`."""
    any_ = source[Side.NATO]
    units = [unit for side in Side for unit in source[side].units if unit.side is side]
    flights = [each for side in Side for each in source[side].flights if each.side is side]
    return Overview(
        scenario=any_.scenario,
        side=None,
        tracks=any_.tracks,
        markers=_markers(source),
        mission=_mission(source),
        units=tuple(sorted(units, key=lambda unit: unit.hex or 0)),
        waiting=tuple(each for side in Side for each in source[side].waiting) if secrets else (),
        plan=source[Side.PACT].plan,
        real_crossings=(),
        awaited=any_.awaited,
        decision=None,
        flights=tuple(sorted(flights, key=lambda flight: flight.unit)),
        secrets=secrets,
    )


def _markers(source: Pair[View]) -> Markers:
    markers = source[Side.NATO].markers
    return replace(
        markers,
        mines={
            hex_: source[field.side].markers.mines[hex_] for hex_, field in markers.mines.items()
        },
        interdictions=[
            source[each.side].markers.interdictions[index]
            for index, each in enumerate(markers.interdictions)
        ],
        sorties=[source[s.side].markers.sorties[n] for n, s in enumerate(markers.sorties)],
    )


def _mission(source: Pair[View]) -> Mission | None:
    """The mission, with the defender's guns as `source` has them and no move in progress."""
    if (mission := source[Side.NATO].mission) is None:
        return None
    attack, defence = source[mission.side].mission, source[mission.side.enemy].mission
    assert attack is not None and defence is not None
    return replace(attack, guns=defence.guns, defence=defence.defence, travel=None)
