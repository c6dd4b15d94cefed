"""Views and events of the Advanced Game made by hand, on the map and counters of 20.1."""

from dataclasses import replace
from functools import cache

from engine import events as ev
from engine.decisions import AIR_UNIT, Activity, FireKind
from engine.forces import Airframe, Altitude, FlightMode, Profile, Side, UnitType
from engine.hexes import hexside
from engine.markers import GasZone, Interdiction, Marks, Minefield, Sortie
from engine.public_state import Markers, Phase, Tracks
from engine.view import Sighting
from tests.pbem.maps import positions
from tests.pbem.maps.positions import fired, moved, unit

NATO, PACT = Side.NATO, Side.PACT


@cache
def scenario():
    plain = positions.scenario()
    forces = replace(plain.forces, aircraft={"su25": Airframe("su25", "Su-25", PACT, "su", ())})
    return replace(plain, advanced=True, jammers=frozenset({"35-hq", "20g-hq"}), forces=forces)


def view(*units, **fields):
    return replace(positions.view(*units, **fields), scenario=scenario())


def tracks(**fields):
    return Tracks(turn=2, phase=Phase.MISSION, **fields)


def retyped(seen, **kind):
    counter = replace(seen.counter, kind=replace(seen.counter.kind, **kind))
    return replace(seen, counter=counter)


def helicopter(hex_, side=PACT, steps=3):
    id_ = "mi24" if side is PACT else "ah64"
    profile = Profile(FlightMode.STANDOFF, Altitude.LOW, 3, 2, 5)
    return Sortie(f"{id_}-1", side, id_, hex_, steps, profile)


def aircraft(hex_):
    profile = Profile(FlightMode.BOMBING, Altitude.HIGH, 3, 0, 5)
    return Sortie(AIR_UNIT, PACT, "su25", hex_, 4, profile)


def launched(sortie):
    return ev.Launched(sortie.side, sortie)


def strike(target, *sources, sortie=None):
    fire = replace(fired(target, *sources), fire=FireKind.STRIKE)
    if sortie is None:
        return fire
    shot = ev.Shot(sortie.unit, sortie.hex, sortie.steps, 9, airframe=sortie.airframe)
    return replace(fire, shots=(*fire.shots, shot))


def flew(id_, start, hex_, side=PACT):
    return ev.Flew(side, Activity.MARCH, (id_,), start, hex_)


def battle():
    """Werneck again, as NATO sees it, with one of every marker."""
    foul = Marks(jammed=2, disrupted=True, contaminated=True)
    position = view(
        unit("20g-a1", 3617, None, fired=True),
        unit("20g-hq", 3617, None),
        unit("60-1", 3818, None, last_seen=Sighting(0, 1)),
        unit("55-2", 3918, 2, marks=Marks(jammed=1)),
        unit("55-3", 3918, 3, marks=foul, used=True),
        retyped(unit("60-2", 3918, 1), type=UnitType.ENGINEER),
        unit("35-2", 4020, 2, marks=foul, used=True),
        retyped(unit("35-3", 4119, 1), type=UnitType.ENGINEER),
        retyped(unit("55-1", 4321, None), type=UnitType.INFANTRY, airmobile=True),
        retyped(unit("60-3", 4322, None), type=UnitType.MECH, airmobile=True),
        unit("35-a1", 4318, 3, fired=True, marks=Marks(contaminated=True)),
        unit("35-hq", 4318, 1, marks=Marks(contaminated=True)),
        tracks=tracks(ew_used={"20g-hq"}),
        markers=Markers(
            positions={4020},
            built={hexside(3819, 3818)},
            obstacles={3919, 4119, 3820},
            mines={
                hex_: Minefield(hex_, NATO, hex_ == 3921) for hex_ in (3919, 3920, 3921, 4119, 3918)
            },
            interdictions=[Interdiction(3718, NATO, 4), Interdiction(4119, PACT, None)],
            gas=[GasZone(4317, persistent=True), GasZone(4122, persistent=False)],
            sorties=[helicopter(4018), aircraft(4020), helicopter(4219, NATO)],
        ),
    )
    events = (
        launched(helicopter(4116)),
        strike(4318, 3617, sortie=helicopter(4116)),
        launched(aircraft(4318)),
        moved("55-2", 3616, 3716, 3817, 3917, 3918),
        ev.MineAttack(PACT, ("55-2",), 3918, None, None, ()),
        flew("55-1", 3722, 4321),
        flew("60-3", None, 4322),
        flew("60-1", 3818, 4016),
        ev.TurnedBack(PACT, ("60-1",), 3818, "flak"),
    )
    return position, events
