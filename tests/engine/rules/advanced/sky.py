"""Positions for chapters 21 to 25, most of them around the target 4019.

   3919  3918
4020  4019  4018
   4119  4118
"""

from dataclasses import replace

from engine.events import Fired, Launched
from tests.engine.harness import War, advanced, advanced_position


def pact_turn(*units, how="assault", **position):
    """The 20th Guards is active, with each of its regiments plotted for `how`."""
    return advanced(*units, active="20g", plan=plotted(units, how), **position)


def nato_turn(*units, active="1/3", **position):
    return advanced(*units, active=active, points=(4, 0), **position)


def plotted(units, how):
    return dict.fromkeys({unit.split("-")[0] for unit in units} & {"55", "57", "20t"}, how)


def with_tracks(*units, tracks, **position):
    state = advanced_position(*units, **position)
    state.tracks = replace(state.tracks, **tracks)
    return War(state)


def last(war, kind, seen_by=None):
    return war.events(kind, seen_by)[-1]


def sorties(war, seen_by=None):
    return [launched.sortie for launched in war.events(Launched, seen_by)]


def fired(war, kind, seen_by=None):
    return [each for each in war.events(Fired, seen_by) if each.fire == kind]


def hangar(war):
    return {id_: (flight.steps, flight.ready) for id_, flight in war.state.flights.items()}


def next_turn(war):
    """Decline everything until the game turn is over."""
    words = {"activate": "pass", "mission": "end"}
    turn = war.game.turn
    while war.game.turn == turn:
        side, topic = war.asked
        war.send(side, words.get(topic, f"{topic} none"))
