"""Views and events made by hand, so that each test says just what is on the map."""

from functools import cache
from io import BytesIO
from random import Random

from PIL import Image

from engine.decisions import Activity, FireKind
from engine.events import Advanced, Exited, Fired, Moved, Retreated, Shot
from engine.forces import Side
from engine.hexes import distance, hexside
from engine.public_state import Markers, Phase, Tracks
from engine.view import SeenUnit, Sighting, View
from pbem.catalog import Catalog
from pbem.maps.drawing import palette
from pbem.maps.drawing.canvas import Canvas
from pbem.maps.drawing.geometry import CLOSE, WHOLE, WIDE, WIDTH, Box
from pbem.maps.title_and_footer import TITLE_HEIGHT

SCALES = (CLOSE, WIDE, WHOLE)


@cache
def scenario(id_="20.1"):
    return Catalog().scenario(id_)


def unit(id_, hex_, steps=3, *, of="20.1", **state):
    return SeenUnit(scenario(of).forces.counters[id_], hex_, steps, **state)


def view(*units, of="20.1", side=Side.NATO, **fields):
    plain = {
        "tracks": Tracks(turn=2, phase=Phase.MISSION),
        "markers": Markers(),
        "mission": None,
        "waiting": (),
        "plan": {},
        "real_crossings": (),
        "awaited": side,
        "decision": None,
    }
    return View(scenario=scenario(of), side=side, units=units, **(plain | fields))


def setting_up(kind, of="20.1", side=Side.NATO):
    stages = [(stage.side, stage.kind) for stage in scenario(of).stages]
    return view(of=of, side=side, tracks=Tracks(stage=stages.index((side, kind))))


def moved(id_, start, *path, side=Side.PACT, quarters=None):
    return Moved(side, Activity.MARCH, (id_,), start, path, quarters or 2 * len(path))


def fired(target, *sources, side=Side.PACT, bridge=None):
    shots = tuple(Shot("55-1", hex_, 3, 9, distance(hex_, target) > 1) for hex_ in sources)
    return Fired(side, FireKind.OFFENSIVE, target, bridge, shots, (), 9, 3, 0, 4)


def battle():
    """A fight for Werneck, as NATO sees it, with one of nearly everything."""
    position = view(
        unit("20g-a1", 3617, None, fired=True),
        unit("20g-hq", 3617, None),
        unit("60-1", 3818, None, last_seen=Sighting(4, 1)),
        unit("55-2", 3918, 2, used=True),
        unit("55-3", 3918, 3, used=True),
        unit("60-2", 3918, 1, masked=True),
        unit("55-1", 4019, 4, used=True, fired=True),
        unit("35-2", 4020, 2),
        unit("35-3", 4119, 1, used=True),
        unit("35-6", 4221, 0),
        unit("35-a1", 4318, 3, fired=True),
        unit("35-hq", 4318, 1),
        markers=Markers(
            blown={hexside(4019, 4118), hexside(3615, 3616)},
            pact_cities={3415, 3315},
            positions={4020, 4219},
        ),
    )
    events = (
        moved("55-1", 3419, 3519, 3619, 3718, 3819, 3919),
        moved("55-2", 3616, 3716, 3817, 3917, 3918),
        fired(3919, 4019, 4020, 4318, side=Side.NATO),
        fired(4019, 3919, 3918, 3617),
        Retreated(Side.NATO, ("35-3",), 4019, 4119),
        Advanced(Side.PACT, ("55-1",), 3919, 4019),
        moved("35-6", 4521, 4421, 4321, 4221, side=Side.NATO),
    )
    return position, events


def crowd(seed=1):
    """Every counter of 20.4 packed round Würzburg, with thirty fights."""
    chance = Random(seed)
    game = scenario("20.4")
    near = sorted(hex_ for hex_ in game.area if distance(hex_, 5522) <= 5)
    ground = {Side.PACT: [h for h in near if h < 5500], Side.NATO: [h for h in near if h > 5500]}
    units = [
        SeenUnit(
            counter,
            chance.choice(ground[counter.side]),
            chance.choice([1, 2, 4] if counter.side is Side.NATO else [None, None, 3]),
            used=chance.random() < 0.3,
            fired=chance.random() < 0.1,
        )
        for counter in game.forces.counters.values()
    ]
    front = [(5423, 5522), (5422, 5521), (5425, 5524), (5420, 5520), (5426, 5525)]
    events = [
        fired(*chance.sample(chance.choice(front), 2), chance.choice(near)) for _ in range(30)
    ]
    events.append(moved("170-1", 6131, 6132, 6133, 6034))
    events.append(Exited(Side.PACT, ("170-1",), 6034, 3))
    markers = Markers(
        pact_cities={5622, 5623}, positions={5721, 5524}, blown=set(game.bridges[::2])
    )
    return view(*sorted(units, key=lambda each: each.hex), of="20.4", markers=markers), events


def shows(frame, *wanted):
    return all(frame.window.encloses(Box.around(frame.scale.corners(hex_))) for hex_ in wanted)


def blank(scale, window):
    return Canvas(palette.blank(window.size), scale, window, scenario().area)


def colours_in(canvas, box):
    under = canvas.image.crop(box.moved(-canvas.window.origin)).convert("RGB")
    return {colour: count for count, colour in under.getcolors()}


def map_of(png):
    """Without the title or the legend."""
    return opened(png).crop((0, TITLE_HEIGHT, WIDTH, TITLE_HEIGHT + 640)).tobytes()


def opened(png):
    return Image.open(BytesIO(png))
