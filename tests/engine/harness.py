"""Small positions on a plain, played through the real game with order text and scripted dice.

war = field("35-1 4019 2", "55-1 3919 9", plan={"55": "assault"}, active="20g")
war.send(PACT, "assault 4019 with 55", dice=[5, 7])
assert war.events(Fired)[-1].hits == 13

`advanced(...)` is `field(...)` under the Advanced rules.
"""

import re
from dataclasses import replace
from functools import cache
from unittest.mock import patch

from engine.board import Bridge, River, Road, RoadKind, Terrain
from engine.decisions import Activity
from engine.forces import Side
from engine.game import RULES_VERSION, Game
from engine.hexes import hexside
from engine.loading.counter_mix import load_counter_mix
from engine.markers import Flight, GasZone, Interdiction, Minefield
from engine.public_state import Phase
from engine.rules.intelligence import make_contact
from engine.rules.sequence import new_state
from engine.scenario import Exit, Stock, Zone
from engine.state import State, Unit
from pbem.catalog import Catalog
from pbem.language.reader import read_orders
from pbem.language.writer import write_orders
from tests.engine.loading.custom import FRAME, scenario_from

NATO, PACT = Side
SEED = b"test"


class War:
    """A game that remembers everything that happened. Dice not given come up 5."""

    def __init__(self, state=None, scenario=None, dice=(), chemical=False):
        self.dice = list(dice)
        self.history = []
        with self._scripted():
            self.game = Game.from_position(state or new_state(scenario, chemical=chemical), SEED)
        self.scenario = self.game.state.scenario
        self.history += self.game.take_record().events

    def _scripted(self):
        return patch("engine.dice.roll", lambda *_: self.dice.pop(0) if self.dice else 5)

    def lines(self, text):
        """Orders, one to a line or with semicolons between them."""
        text = re.sub("#.*", "", text).replace(";", "\n")
        reading = read_orders(text, self.scenario.board, self.scenario.forces)
        assert not reading.errors, reading.errors
        assert not [line.text for line in reading.written if line.ignored]
        return reading.lines

    def send(self, side, text, dice=()):
        """A mail that must be accepted. The game is then saved and loaded, as by the daemon."""
        self.dice += dice
        with self._scripted():
            receipt = self.game.submit(side, self.lines(text))
        assert not receipt.verdict.errors, receipt.verdict.errors
        self.history += self.game.take_record().events
        self.game = Game.load(self.scenario, SEED, self.game.save())
        return receipt

    def refused(self, side, text):
        """The first error of a readable mail that must be refused, having changed nothing."""
        before = self.game.save()
        errors = self.game.submit(side, self.lines(text)).verdict.errors
        assert errors, "the mail was accepted"
        assert self.game.save() == before
        return errors[0]

    def accepts(self, side, text):
        """Whether a mail would pass its check. Nothing is played."""
        return not self.game.check(side, self.lines(text)).errors

    def text(self, orders):
        return write_orders(orders, self.scenario.board).strip().replace("\n", "; ")

    def events(self, kind=object, seen_by=None):
        """Those of a class so far: in full, or as one side saw them."""
        copies = (getattr(happened, seen_by or "full") for happened in self.history)
        return [event for event in copies if event is not None and isinstance(event, kind)]

    @property
    def state(self):
        return self.game.state

    @property
    def asked(self):
        """The side and the topic that the game waits on; None when it is over."""
        pending = self.game.pending
        return pending and (pending.side, str(pending.topic))

    def __getitem__(self, id_):
        return self.state.units[id_]

    def __contains__(self, id_):
        return id_ in self.state.units


def scenario_war(id_, dice=(), chemical=False):
    return War(scenario=Catalog().scenario(id_), dice=dice, chemical=chemical)


@cache
def _scenario_with(formations, rules):
    """Three turns in rows 25 to 70. Each formation counts as having arrived."""
    return scenario_from(
        FRAME
        + f'rules = "{rules}"\n'
        + "".join(
            f'[[reinforcement]]\nturn = 1\nforces = ["{id_}"]\n'
            'zone = { text = "the north edge", edge = "north" }\n'
            for id_ in formations
        )
    )


def plain(board, terrain=None, hills=(), rivers=(), main=(), roads=(), highways=()):
    """All clear but for what is given. A road over a river makes a bridge."""
    terrain = {hex_: Terrain(name) for hex_, name in (terrain or {}).items()}
    ways = [Road("road", RoadKind.ROAD, tuple(chain)) for chain in roads]
    ways += [Road("A1", RoadKind.HIGHWAY, tuple(chain)) for chain in highways]
    city = tuple(hex_ for hex_, kind in terrain.items() if kind is Terrain.CITY)
    board = replace(
        board,
        terrain=dict.fromkeys(board.terrain, Terrain.CLEAR) | terrain,
        hills=frozenset(hills),
        cities={"Stadt": city} if city else {},
        towns={},
        rivers=(River("Bach", False, tuple(rivers)), River("Main", True, tuple(main))),
        roads=tuple(ways),
    )
    crossed = [side for side in board.river_at if side in board.road_at]
    return replace(board, bridges={s: Bridge(s, board.river_at[s].name, None) for s in crossed})


def position(
    *units,
    active=None,
    first=None,
    phase="mission",
    plan=None,
    points=(0, 0),
    night=False,
    also=(),
    shattered=(),
    positions=(),
    blown=(),
    pact_cities=(),
    exits=(),
    real_map=False,
    rules="standard",
    **ground,
):
    """A state in turn 1 of 3, with units written "ID HEX STEPS [used] [fired]"; 0 is a dummy.

    `points` is NATO's and the Pact's off-map command points. `also` names formations that take
    part with no unit on the map. `exits` are edge hexes for both sides. `ground` goes to `plain`.
    `first` is the side to act, if no formation is `active`.
    """
    specs = [unit.split() for unit in units]
    formations = {spec[0].rsplit("-", 1)[0] for spec in specs} | {*also, *filter(None, [active])}
    scenario = _scenario_with(tuple(sorted(formations | {"35", "55"})), rules)
    off_map = dict(zip(Side, points, strict=True))
    scenario = replace(
        scenario,
        board=scenario.board if real_map else plain(scenario.board, **ground),
        turns=tuple(replace(t, night=night, off_map_points=off_map) for t in scenario.turns),
        exits=tuple(Exit(side, Zone("the edge", frozenset(exits))) for side in Side if exits),
    )
    state = State(scenario)
    for id_, hex_, steps, *marks in specs:
        counter = scenario.forces.counters[id_]
        state.units[id_] = Unit(counter, int(hex_), int(steps), "used" in marks, "fired" in marks)
    side = state.formation(active).side if active else first or PACT
    tracks, markers = state.tracks, state.markers
    tracks.rules = RULES_VERSION
    tracks.phase, tracks.to_act, tracks.active = Phase(phase), [side, side.enemy], active
    tracks.activated, tracks.shattered = set(filter(None, [active])), set(shattered)
    markers.positions, markers.pact_cities = set(positions), set(pact_cities)
    markers.blown = {hexside(*pair) for pair in blown}
    state.plan = {id_: plot and Activity(plot) for id_, plot in (plan or {}).items()}
    make_contact(state)
    return state


def field(*units, dice=(), **how):
    """A war that starts from `position`. `35` and `55` always take part, perhaps with no units."""
    return War(position(*units, **how), dice=dice)


def advanced_position(
    *units,
    ew=(),
    flights=None,
    stocks=None,
    intelligence=(0, 0),
    sam=(0, 0),
    transport=(0, 0),
    mines=(),
    dummy_mines=(),
    laid_by=NATO,
    obstacles=(),
    gas=(),
    persistent_gas=(),
    interdicted=None,
    marks=None,
    chemical=True,
    **how,
):
    """`position` under the Advanced rules, with every type of helicopter and aircraft.

    `ew` names HQs; `flights` is steps by helicopter counter; `stocks` is like {"air:su": 3};
    levels are NATO's and the Pact's. Minefields and interdiction (values by hex) are `laid_by`
    one side. `marks` is like {"55-1": {"contaminated": True}}.
    """
    state = position(*units, rules="advanced", **how)
    mix, scenario = load_counter_mix(Catalog().files("31.6").forces), state.scenario
    levels = {"intelligence": intelligence, "sam": sam, "transport": transport}
    levels = {name: dict(zip(Side, pair, strict=True)) for name, pair in levels.items()}
    state.scenario = replace(
        scenario,
        forces=replace(scenario.forces, helicopters=mix.helicopters),
        jammers=frozenset(ew),
        turns=tuple(replace(turn, **levels) for turn in scenario.turns),
    )
    for id_, steps in (flights or {}).items():
        state.flights[id_] = Flight(id_, state.scenario.forces.helicopter_counters[id_].side, steps)
    for key, points in (stocks or {}).items():
        stock, nation = key.split(":")
        state.tracks.add_stock(Stock(stock), nation, points)
    markers, state.tracks.chemical = state.markers, chemical
    markers.mines = {
        hex_: Minefield(hex_, laid_by, hex_ in dummy_mines, shown=bool(state.stack(hex_)))
        for hex_ in (*mines, *dummy_mines)
    }
    markers.obstacles = set(obstacles)
    markers.gas = [GasZone(hex_, hex_ in persistent_gas) for hex_ in (*gas, *persistent_gas)]
    markers.interdictions = [Interdiction(h, laid_by, n) for h, n in (interdicted or {}).items()]
    for id_, changes in (marks or {}).items():
        state.units[id_].mark(**changes)
    return state


def advanced(*units, dice=(), **how):
    return War(advanced_position(*units, **how), dice=dice)
