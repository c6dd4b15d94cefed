"""Lists the menu's lines other than moves: plans, strikes, works, and answers inside an attack."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

from engine import orders as o
from engine.advice.menu.move_options import TRANSPORT, price_of
from engine.advice.menu.types import SOME_HEX, SOME_UNITS, Choice
from engine.advice.options import options
from engine.decisions import Activity, Decision, Task, Topic
from engine.hexes import Hex, Hexside, distance, hexside, neighbours
from engine.interpreting.interpret import interpret
from engine.interpreting.travel import search_for
from engine.orders import PlayOrder
from engine.rules import movement, planning, stacking
from engine.rules.advanced import aircraft, airmobile, batteries, gas, mines, strikes
from engine.rules.night import point_cost
from engine.rules.procedure import allowed
from engine.scenario import Stock
from engine.state import State, ids

_ANSWER = {"answer": 1}
"""The `takes` of a choice at a question that accepts only one line."""


class Chooser:
    """Lists the choices at one decision. `limits` is complete once `choices` is read to its end."""

    def __init__(self, state: State, decision: Decision) -> None:
        self._state, self._decision = state, decision
        self._asked = options(state, decision)
        self.limits = {TRANSPORT: airmobile.lift_left(state, decision.side)}

    def choices(self) -> Iterator[Choice]:
        topic, names = self._decision.topic, self._asked.names
        match topic:
            case Topic.BLOW | Topic.BUILD | Topic.DIG | Topic.LAY | Topic.STRIKE:
                yield from self._before_play()
            case Topic.PLAN:
                yield from self._plans()
            case Topic.MISSION:
                yield from self._in_an_activation()
            case Topic.REDEPLOY | Topic.ENGINEER:
                yield from self._after_the_missions()
            case Topic.RETREAT | Topic.DIVERT:
                yield from self._somewhere(self._asked.hexes, lambda h: o.AtHex(topic, h), _ANSWER)
            case Topic.HALT:
                yield from self._onward()
            case Topic.ENTRENCH:
                most = self._state.game_turn.free_positions[self._decision.side]
                takes = {f"work {SOME_HEX}": 1} | self._limited("positions", most)
                yield Choice(_dig(SOME_HEX), hexes=frozenset(self._asked.hexes), takes=takes)
            case Topic.JAM:
                yield from self._jamming()
            case Topic.FLAK:
                for target, most in zip(names, self._asked.flak, strict=True):
                    if self._legal(order := o.Flak(most, target, at_most=True)):
                        yield Choice(order, target, takes=_ANSWER)
            case _:
                for id_ in names:
                    yield from self._by_unit(id_)

    def _legal(self, order: PlayOrder) -> bool:
        return allowed(interpret, self._state, self._decision, order)

    def _somewhere(
        self,
        hexes: Iterable[Hex],
        order: Callable[[Hex], PlayOrder],
        takes: Mapping[str, int],
        unit: str | None = None,
    ) -> Iterator[Choice]:
        if legal := frozenset(hex_ for hex_ in hexes if self._legal(order(hex_))):
            yield Choice(order(SOME_HEX), unit, legal, takes=takes)

    def _limited(self, name: str, most: int, amount: int = 1) -> dict[str, int]:
        self.limits[name] = most
        return {name: amount}

    def _onward(self) -> Iterator[Choice]:
        """Where else a paused stack could go."""
        state, activity = self._state, self._state.current.activity
        stack = state.surviving(self._decision.units)
        if movement.rest_of_move(state).by_air:
            hexes = state.scenario.area
            ends = {h for h in hexes if allowed(airmobile.check_landing, state, activity, stack, h)}
        else:
            ways = search_for(state, activity, stack, o.Route()).in_reach()
            ends = {way.path[-1] for way in ways if way.path}
        if ends := {hex_ for hex_ in ends if allowed(stacking.check_joining, state, hex_, stack)}:
            order = o.Proceed(o.Route(goal=o.Area((SOME_HEX,))))
            yield Choice(order, stack[0].id, frozenset(ends), takes=_ANSWER)

    def _by_unit(self, id_: str) -> Iterator[Choice]:
        topic, hex_, group = self._decision.topic, self._decision.hex, o.Group((id_,))
        hexes, once = self._asked.hexes, {id_: 1}
        match topic:
            case Topic.GUNS | Topic.DEFEND:
                yield from self._somewhere(hexes, lambda h: o.Direct(topic, group, h), once, id_)
            case Topic.RESTORE:
                found = self._somewhere(hexes, lambda h: o.Restore(id_, h), once, id_)
                yield from (replace(choice, lands=True) for choice in found)
            case Topic.DECONTAMINATE:
                once[f"clean {SOME_HEX}"] = 1
                yield from self._somewhere(
                    hexes, lambda h: o.Work(Task.DECONTAMINATE, h, unit=id_), once, id_
                )
            case Topic.SUPPORT if self._legal(o.Direct(topic, group)):
                yield Choice(o.Direct(topic, SOME_UNITS), id_, takes=once)
            case Topic.SHOOT | Topic.FIRE if self._legal(o.Choose(topic, group)):
                yield Choice(o.Choose(topic, SOME_UNITS), id_, takes=once)
            case Topic.ADVANCE if hex_ and self._legal(o.Choose(topic, group)):
                order = o.Choose(topic, SOME_UNITS)
                yield Choice(order, id_, frozenset({hex_}), takes=once, lands=True)
            case Topic.LEAD | Topic.TOP | Topic.SPOTTER if self._legal(o.Choose(topic, group)):
                yield Choice(o.Choose(topic, group), id_, takes=_ANSWER)
            case Topic.KILL | Topic.LOSE if self._legal(o.Kill((id_,), first=True, verb=topic)):
                yield Choice(o.Kill((id_,), first=True, verb=topic), id_, takes=_ANSWER)

    def _before_play(self) -> Iterator[Choice]:
        state, side, stage = self._state, self._decision.side, self._state.stage
        here = {f"work {SOME_HEX}": 1}
        match self._decision.topic:
            case Topic.BLOW:
                yield from (_at_bridge(o.Blow((b,)), b) for b in self._asked.bridges)
            case Topic.BUILD:
                left = self._limited("bridges", stage.count - state.tracks.dug)
                bridges = (b for b in self._asked.bridges if self._legal(o.Build(b)))
                yield from (_at_bridge(o.Build(b), b, left) for b in bridges)
            case Topic.DIG:
                left = self._limited("positions", stage.positions - state.tracks.dug)
                yield from self._somewhere(self._asked.hexes, _dig, here | left)
            case Topic.LAY if stage.zone:
                real, dummies = (mines.left_to_lay(state, side, dummy=d) for d in (False, True))
                left = self._limited("minefields", real)
                yield from self._somewhere(stage.zone.hexes, o.Lay, here | left)
                left = self._limited("dummy minefields", dummies)
                yield from self._somewhere(stage.zone.hexes, lambda h: o.Lay(h, True), here | left)
            case Topic.STRIKE:
                yield from self._air_strikes(stage.count - state.tracks.dug)

    def _plans(self) -> Iterator[Choice]:
        state, side = self._state, self._decision.side
        for id_ in self._asked.names:
            hexes = frozenset(unit.at for unit in state.on_map(side) if unit.formation.id == id_)
            for activity in (Activity.MARCH, Activity.HASTY, Activity.ASSAULT, Activity.RESERVE):
                if self._legal(order := o.Plan(o.Group((id_,)), activity)):
                    price = price_of(state, side, planning.charges(state, {id_: activity}))
                    yield Choice(order, hexes=hexes, takes={id_: 1}, price=price)

    def _in_an_activation(self) -> Iterator[Choice]:
        state = self._state
        for bridge in self._asked.bridges:
            blow = _at_bridge(o.Blow((bridge,)), bridge)
            yield replace(blow, when="last", needs_mission=not state.tracks.missions_run)
        for topic in (Topic.SUPPORT, Topic.ADVANCE):
            yield Choice(o.Decline(topic), takes={f"{topic} {SOME_HEX}": 1}, when="in an attack")
        for id_ in self._asked.helicopters:
            takes = {id_: 1, f"helicopter on {SOME_HEX}": 1}
            yield Choice(o.Send(Topic.HELI, id_), id_, takes=takes, when="in an attack")
        if strikes.segment_open(state):
            yield from (replace(choice, when="first") for choice in self._strikes())

    def _strikes(self) -> Iterator[Choice]:
        state, side, nation = self._state, self._decision.side, self._state.active.nation
        targets = frozenset(state.hexes_held(side.enemy) & state.scenario.area)
        targets -= state.tracks.struck
        strike, once = o.Strike(SOME_HEX, SOME_UNITS), f"strike {SOME_HEX}"
        for gun in batteries.available(state):
            hqs, takes = ids(batteries.directors(state, [gun])), {f"fire {gun.id}": 1}
            near = [h for h in state.scenario.area if distance(gun.at, h) <= gun.kind.range]
            reached = frozenset(h for h in near if allowed(batteries.check_gun, state, gun, h))
            if hexes := targets & reached:
                yield Choice(strike, gun.id, hexes, takes=takes, line_takes=once, hqs=hqs)
            hexes = reached - state.hexes_held(side)
            yield Choice(o.Interdict(SOME_HEX, SOME_UNITS), gun.id, hexes, takes=takes, hqs=hqs)
            if gun.kind.adm:
                yield from self._scattering(gun.id, reached)
        for id_ in self._asked.helicopters if targets else ():
            takes = {id_: 1, f"helicopter striking {SOME_HEX}": 1}
            yield Choice(strike, id_, targets, takes=takes, line_takes=once)
        spent = state.tracks.air_spent.get(nation, 0)
        yield from self._air_strikes(aircraft.MOST_POINTS_A_TURN - spent)
        for persistent in (False, True) if state.tracks.chemical else ():
            yield from self._gassing(persistent=persistent)

    def _air_strikes(self, most: int) -> Iterator[Choice]:
        state, side = self._state, self._decision.side
        points = min(most, state.tracks.stock(Stock.AIR, aircraft.caller(state, side)))
        takes = self._limited("air points", points, point_cost(state))
        hexes = state.hexes_held(side.enemy) & state.scenario.area
        for choice in self._somewhere(hexes, lambda h: o.Strike(h, air=True), takes):
            yield replace(choice, line_takes=f"strike {SOME_HEX}")

    def _scattering(self, gun: str, hexes: Iterable[Hex]) -> Iterator[Choice]:
        points = self._state.tracks.stock(Stock.ADM, self._state.active.nation)
        takes = {f"fire {gun}": 1, f"mines {SOME_HEX}": 1} | self._limited("ADM points", points)
        found = self._somewhere(hexes if points else (), lambda h: o.Scatter(h, gun), takes, gun)
        return (replace(choice, fouls=0) for choice in found)

    def _gassing(self, *, persistent: bool) -> Iterator[Choice]:
        state, name = self._state, "persistent gas points" if persistent else "gas points"
        points = state.tracks.stock(gas.stock_for(persistent=persistent), state.active.nation)
        takes = {f"gas {SOME_HEX}": 1} | self._limited(name, points)
        hexes = state.scenario.area if points else ()
        found = self._somewhere(hexes, lambda h: o.Gas(h, persistent), takes)
        return (replace(choice, fouls=1) for choice in found)

    def _after_the_missions(self) -> Iterator[Choice]:
        state, side, asked = self._state, self._decision.side, self._asked
        if not state.scenario.advanced:
            most = state.game_turn.free_positions.get(side, 0) - len(state.earmarks.get(side, ()))
            for hex_ in (hex_ for hex_ in asked.hexes if self._legal(_dig(hex_))):
                digger = next(unit for unit in state.stack(hex_) if not unit.used)
                takes = {digger.id: 1} | self._limited("positions", most)
                yield Choice(_dig(hex_), hexes=frozenset({hex_}), takes=takes)
        engineering = Decision(Topic.ENGINEER, side)
        for unit in state.surviving(options(state, engineering).names):
            nation = unit.formation.nation
            for task in Task:
                takes = {unit.id: 1}
                if task in (Task.LAY, Task.LAY_DUMMY):
                    points = state.tracks.stock(Stock.MINES, nation)
                    takes |= self._limited(f"{nation} mine points", points)
                for choice in _works(task, unit.id, unit.at, takes):
                    if allowed(interpret, state, engineering, choice.order):
                        yield choice

    def _jamming(self) -> Iterator[Choice]:
        for hq in self._asked.jammers if self._decision.hex is None else ():
            yield from self._jams_by(hq)

    def _jams_by(self, hq: str) -> Iterator[Choice]:
        takes = {hq: 1, f"jam {SOME_HEX}": 1}
        yield from self._somewhere(self._asked.hexes, lambda h: o.Jam(hq, h), takes, hq)
        for id_ in self._asked.names:
            if self._legal(order := o.Jam(hq, regiment=id_)):
                yield Choice(order, hq, takes={hq: 1, f"jam {id_}": 1})


def _dig(hex_: Hex) -> o.AtHex:
    return o.AtHex(Topic.DIG, hex_)


def _at_bridge(order: PlayOrder, bridge: Hexside, takes: Mapping[str, int] = {}) -> Choice:
    return Choice(order, hexes=frozenset(bridge), bridge=bridge, takes={str(bridge): 1, **takes})


def _works(task: Task, unit: str, hex_: Hex, takes: Mapping[str, int]) -> Iterator[Choice]:
    if task in (Task.BUILD, Task.DEMOLISH):
        for bridge in (hexside(hex_, other) for other in neighbours(hex_)):
            yield replace(_at_bridge(o.Work(task, None, bridge, unit), bridge, takes), unit=unit)
    else:
        done = f"{Task.LAY if task is Task.LAY_DUMMY else task} {hex_}"
        yield Choice(
            o.Work(task, hex_, unit=unit), unit, frozenset({hex_}), takes={done: 1, **takes}
        )
