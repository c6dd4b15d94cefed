"""Positions for the combat tests, most of them around the objective 4019.

   3919  3918
4020  4019  4018
   4119  4118
"""

from engine.decisions import FireKind
from engine.events import Fired
from engine.hexes import hexside
from tests.engine.harness import field


def pact_attack(*units, how="assault", **position):
    """The 20th Guards is active, with each of its regiments plotted for `how`."""
    names = {unit.split("-")[0] for unit in units} & {"55", "57", "60", "20t", "20dtb"}
    return field(*units, active="20g", plan=dict.fromkeys(names, how), **position)


def nato_attack(*units, active="35", **position):
    return field(*units, active=active, points=(4, 0), **position)


def fires(war, kind, seen_by=None):
    return [fired for fired in war.events(Fired, seen_by) if fired.fire is FireKind(kind)]


def strengths(fired):
    return {shot.unit: shot.strength for shot in fired.shots}


def between(*pairs):
    return [hexside(*pair) for pair in pairs]
