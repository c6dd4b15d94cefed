"""Steps that are due but not on the map, and where they enter (19.2)."""

from dataclasses import replace

from engine.decisions import BlockedEntry, Decision, Forming, HexChoice, Topic
from engine.events import Diverted
from engine.forces import Side
from engine.hexes import Hex, distance
from engine.orders import CuredBy, IllegalOrder
from engine.phrases import counted, listed
from engine.public_state import Phase
from engine.rules import cities
from engine.rules.counters import check_load, own_counter
from engine.rules.marker_effects import in_gas
from engine.rules.procedure import Play, Procedure, require
from engine.rules.victory import holds
from engine.rules.zones import controlled_by
from engine.scenario import Contingent
from engine.state import State, Unit
from engine.view import Waiting


def call_up(state: State, contingent: Contingent) -> None:
    for pool, steps in contingent.steps.items():
        make_available(state, contingent, pool, steps)


def make_available(state: State, contingent: Contingent, pool: str, steps: int) -> None:
    """Let steps of a pool set up or enter. A reinforcing HQ goes straight onto its counter."""
    forces = state.scenario.forces
    if contingent.turn and forces.pools[pool].kind.hq:
        id_ = forces.pools[pool].counters[0]
        state.units[id_] = Unit(forces.counters[id_], None, 1, contingent=contingent.id)
    else:
        add_waiting(state, contingent.id, pool, steps)


def schedule_triggered(state: State) -> None:
    """Schedule the reinforcements whose condition holds. Nothing cancels them later (31.55)."""
    tracks = state.tracks
    for contingent in state.scenario.contingents:
        trigger = contingent.trigger
        if trigger and contingent.id not in tracks.triggered and holds(state, trigger):
            tracks.triggered[contingent.id] = tracks.turn + trigger.turns


def check_free_to_move(state: State, unit: Unit) -> None:
    """Check that the scenario lets a unit move yet. It may always fire and retreat (31.55)."""
    for contingent in state.scenario.contingents:
        if state.tracks.turn < contingent.moves_from and unit.counter.pool in contingent.steps:
            raise IllegalOrder(
                "19.12", f"{unit.id} may not move before turn {contingent.moves_from}"
            )


def add_waiting(state: State, contingent: int, pool: str, change: int) -> None:
    for index, waiting in enumerate(state.waiting):
        if (waiting.contingent, waiting.pool) == (contingent, pool):
            state.waiting[index] = replace(waiting, steps=waiting.steps + change)
            break
    else:
        state.waiting.append(Waiting(contingent, pool, change))
    state.waiting = [waiting for waiting in state.waiting if waiting.steps]


def may_enter_now(state: State, contingent: int) -> bool:
    """Whether a contingent may enter. Before play, only one that this stage marches on may."""
    arrival = state.scenario.contingents[contingent]
    setup = state.tracks.phase is Phase.SETUP
    return arrival.turn > 0 and (not setup or arrival.stage == state.tracks.stage)


def arriving(state: State, pool: str) -> list[Waiting]:
    return [w for w in state.waiting if w.pool == pool and may_enter_now(state, w.contingent)]


def _supply(state: State, side: Side, forming: Forming) -> tuple[int, int]:
    """The contingent that a counter would draw on, and how many steps it could have."""
    counter = own_counter(state, side, forming.unit)
    supplies = arriving(state, counter.pool)
    if unit := state.units.get(counter.id):
        if unit.hex is not None or unit.contingent is None:
            raise IllegalOrder("19.25", f"{unit.id} is already on the map")
        more = sum(waiting.steps for waiting in supplies if waiting.contingent == unit.contingent)
        return unit.contingent, unit.steps + more
    if not supplies:
        raise IllegalOrder("19.25", f"No steps for {counter.id} are waiting to enter")
    best = next((w for w in supplies if w.steps >= forming.steps), supplies[0])
    return best.contingent, best.steps


def check_forming(state: State, side: Side, forming: Forming) -> None:
    _, available = _supply(state, side, forming)
    if not 0 < forming.steps <= available:
        have = counted(available, "step")
        raise IllegalOrder("19.25", f"{forming.unit} can enter with at least 1 and at most {have}")
    check_load(state.scenario.forces.counters[forming.unit], forming.steps)
    if (unit := state.units.get(forming.unit)) and forming.steps > unit.steps:
        _check_not_paid_for(state, unit)


def _check_not_paid_for(state: State, unit: Unit) -> None:
    """Refuse more steps for a NATO arrival once its attack, paid by the step, has opened."""
    mission = state.mission
    attacking = mission is not None and mission.activity.attack and unit.id in mission.units
    if attacking and unit.side is Side.NATO and unit.hex is None:
        raise IllegalOrder(
            "19.23",
            f"{unit.id} was paid for with {counted(unit.steps, 'step')} when the attack opened",
            "Give it its steps before the attack.",
        )


def form(state: State, side: Side, forming: Forming) -> None:
    """Put arriving steps on a counter (19.25). The enemy sees nothing until it enters."""
    contingent, _ = _supply(state, side, forming)
    counter = state.scenario.forces.counters[forming.unit]
    unit = state.units.setdefault(counter.id, Unit(counter, None, 0, contingent=contingent))
    add_waiting(state, contingent, counter.pool, unit.steps - forming.steps)
    unit.steps = forming.steps
    mission, formation = state.mission, counter.formation
    if mission and formation.id in mission.leads and unit.id not in mission.units:
        mission.units += [unit.id] * (mission.activity.attack or not formation.air_assault)


def entry_hexes(state: State, contingent: int) -> list[Hex]:
    """A contingent's open entry roads (19.27) or, if all are blocked, the nearest (19.28)."""
    if contingent in state.tracks.diverted:
        return [state.tracks.diverted[contingent]]
    return _entry_choices(state, contingent)[0]


def awaits_diversion(state: State, contingent: int) -> bool:
    """Whether the enemy has yet to choose among equally near ways round a block (19.28)."""
    hexes, blocked = _entry_choices(state, contingent)
    return blocked and len(hexes) > 1 and contingent not in state.tracks.diverted


def _entry_choices(state: State, contingent: int) -> tuple[list[Hex], bool]:
    arrival = state.scenario.contingents[contingent]
    if arrival.by_air:
        return [], False
    enemy = arrival.side.enemy
    blocked = controlled_by(state, enemy) | {unit.at for unit in state.on_map(enemy)}
    roads = state.scenario.edge.intersection(state.board.road_in)
    blocked |= {hex_ for hex_ in roads if in_gas(state, hex_)} if state.markers.gas else set()
    given = roads & arrival.zones[0].hexes
    if given - blocked:
        return sorted(given - blocked), False
    away = {
        hex_: min(distance(hex_, entry) for entry in given)
        for hex_ in roads - blocked - cities.closed_to(state, arrival.side)
    }
    nearest = min(away.values(), default=0)
    return sorted(hex_ for hex_ in away if away[hex_] == nearest), True


def check_grounded(state: State, unit: Unit) -> None:
    if state.enters_by_air(unit):
        raise IllegalOrder("30.15", f"{unit.id} can enter the map only by air", "Use `fly`.")


def check_entry(state: State, unit: Unit, hex_: Hex) -> None:
    assert unit.contingent is not None
    check_grounded(state, unit)
    if not may_enter_now(state, unit.contingent):
        raise IllegalOrder("19.2", f"{unit.id} cannot enter before play begins", unrelated=True)
    if awaits_diversion(state, unit.contingent):
        raise IllegalOrder(
            "19.28", f"The enemy has yet to choose where {unit.id} enters", curable=CuredBy.TIME
        )
    hexes = entry_hexes(state, unit.contingent)
    if hex_ not in hexes:
        zone = state.scenario.contingents[unit.contingent].zones[0]
        blocked = hex_ in zone.hexes and hex_ in state.board.road_in
        cause = "gas" if in_gas(state, hex_) else "the enemy"
        why = f"is blocked by {cause}" if blocked else f"is not an entry hex of {unit.id}"
        cure = f"it may enter at {listed(hexes, 'or')}" if hexes else "no road is open to it"
        if blocked:
            raise IllegalOrder("19.28", f"{hex_} {why}; {cure}", curable=CuredBy.TIME)
        raise IllegalOrder("19.27", f"{hex_} {why}; {cure}")


def check_approach(state: State, side: Side, entry: BlockedEntry) -> None:
    mine = state.scenario.contingents[entry.contingent].side is side
    if not (mine and awaits_diversion(state, entry.contingent)):
        raise IllegalOrder(
            "19.28", "The enemy has no say in where those units enter", curable=CuredBy.TIME
        )


def divert(play: Play, side: Side, entry: BlockedEntry) -> Procedure[None]:
    hexes = tuple(entry_hexes(play.state, entry.contingent))
    spot = yield from require(Decision(Topic.DIVERT, side.enemy, hexes=hexes), HexChoice)
    play.state.tracks.diverted[entry.contingent] = spot.hex
    play.log(Diverted(side.enemy, spot.hex))


def check_diversion(decision: Decision, spot: HexChoice) -> None:
    if spot.hex not in decision.hexes:
        raise IllegalOrder(
            "19.28", f"The choice is between {listed(decision.hexes)}", curable=CuredBy.TIME
        )
