"""The parts of the Strike Segment that the easy and the strong player share."""

from collections.abc import Sequence

from engine.forces import Side
from engine.hexes import Hex, distance, within
from engine.judgement.firepower import reaches
from engine.judgement.objectives import enemy_routes, own_routes
from engine.orders import Gas, Group, Interdict, Scatter
from engine.rules.advanced import aircraft, batteries, gas, interdiction, strikes
from engine.rules.marker_effects import in_gas
from engine.rules.missions import ready_formations
from engine.rules.night import point_cost
from engine.scenario import Stock
from engine.state import State, Unit, ids, total_steps
from pbem.bot.mail_draft import MailDraft

_TARGETS_WEIGHED = 3
_WORTH_GAS = 4
"""The fewest steps in a zone that are worth gassing. A gun's or an HQ's count double."""
_WORTH_INTERDICTING = 2
"""The least interdiction value that is worth placing (26.2)."""
_THREATENED = 5
"""The distance in hexes within which an enemy who has yet to move is a threat."""
_ROAD_AHEAD = slice(1, 5)
"""The part of an enemy's route that he will reach next."""


def _weight(units: Sequence[Unit]) -> int:
    return sum(unit.steps * (1 + (unit.kind.hq or unit.kind.artillery)) for unit in units)


def by_appeal(state: State, side: Side) -> list[Hex]:
    """The enemy's stacks, the largest and softest first."""

    def appeal(hex_: Hex) -> float:
        defense = min(target.defense for target in strikes.targets_in(state, hex_))
        return min(_weight(state.stack(hex_)), _WORTH_GAS) / defense

    return sorted(sorted({unit.at for unit in state.on_map(side.enemy)}), key=appeal, reverse=True)


def threatened(state: State, side: Side) -> set[Hex]:
    """Where NATO may yet want its guns and a helicopter in defence."""
    if side is Side.PACT or not ready_formations(state, side.enemy):
        return set()
    enemies = {unit.at for unit in state.on_map(side.enemy) if not unit.used}
    own = {unit.at for unit in state.on_map(side)}
    return {hex_ for hex_ in own if any(distance(hex_, e) <= _THREATENED for e in enemies)}


def roads_ahead(state: State, side: Side) -> list[Hex]:
    return [hex_ for route in enemy_routes(state, side) for hex_ in route[_ROAD_AHEAD]]


def air_point_in_hand(state: State) -> bool:
    """Whether aircraft can be called without costing victory points (25.31)."""
    tracks, nation = state.tracks, state.active.nation
    allowance = aircraft.MOST_POINTS_A_TURN - tracks.air_spent.get(nation, 0)
    return min(allowance, tracks.stock(Stock.AIR, nation)) >= point_cost(state)


def battery(state: State, spare: list[str], hex_: Hex) -> tuple[str, ...]:
    """The most of these guns that one HQ can turn on a hex."""
    guns = [gun for gun in state.surviving(spare) if not gun.fired and reaches(gun, hex_)]
    under: dict[Unit, list[Unit]] = {}
    for gun in guns:
        for hq in batteries.directors(state, [gun]):
            under.setdefault(hq, []).append(gun)
    return ids(max(under.values(), key=total_steps, default=[]))


def release_gas(draft: MailDraft, hexes: Sequence[Hex]) -> None:
    """Release at most one zone of each kind of gas. Persistent gas avoids the side's own routes."""
    state, side = draft.state, draft.side
    own = {hex_ for unit in state.on_map(side) for hex_ in within(unit.at, 2)}
    way = {near for route in own_routes(state, side) for hex_ in route for near in within(hex_, 1)}
    enemies = state.on_map(side.enemy)
    for persistent in (True, False):
        if not state.tracks.stock(gas.stock_for(persistent=persistent), state.active.nation):
            continue
        barred = own | way if persistent else own
        exposed = [unit for unit in enemies if not in_gas(draft.state, unit.at)]
        caught = {
            hex_: _weight([unit for unit in exposed if distance(unit.at, hex_) <= 1])
            for hex_ in hexes
            if hex_ not in barred
        }
        best = sorted(caught, key=caught.__getitem__, reverse=True)[:_TARGETS_WEIGHED]
        any(draft.attempt(Gas(hex_, persistent)) for hex_ in best if caught[hex_] >= _WORTH_GAS)


def scatter_mines(draft: MailDraft, spare: list[str], roads: Sequence[Hex]) -> None:
    """Scatter one minefield, as near ahead of the leading enemy as a gun can put it."""
    state = draft.state
    guns = [gun for gun in state.surviving(spare) if gun.kind.adm]
    if state.tracks.stock(Stock.ADM, state.active.nation):
        own = {hex_ for unit in state.on_map(draft.side) for hex_ in within(unit.at, 1)}
        taken = own.union(state.markers.mines, state.board.place_at)
        orders = (Scatter(h, g.id) for h in roads if h not in taken for g in guns if reaches(g, h))
        any(map(draft.attempt, orders))


def interdict(draft: MailDraft, spare: list[str], roads: Sequence[Hex]) -> None:
    """Interdict these roads if the enemy has yet to move, as it lasts only for the turn (26.6)."""
    for hex_ in roads if ready_formations(draft.state, draft.side.enemy) else ():
        state, guns = draft.state, battery(draft.state, spare, hex_)
        value = interdiction.value_of(state.active.nation, batteries.shots(state, guns))
        if value >= _WORTH_INTERDICTING and not interdiction.marker(state, draft.side, hex_):
            draft.attempt(Interdict(hex_, Group(guns)))
