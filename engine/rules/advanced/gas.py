"""Chapter 27: gas strikes, contamination and decontamination."""

from engine.decisions import Decision, EngineerAction, GasStrike, Task, Topic
from engine.events import Contaminated, Decontaminated, GasReleased, Gassed
from engine.forces import Side
from engine.hexes import Hex, within
from engine.markers import GasZone
from engine.orders import CuredBy, IllegalOrder
from engine.rules import fire, positions
from engine.rules.advanced import acquisition
from engine.rules.counters import unit_on_map
from engine.rules.headquarters import hqs, in_range, superior
from engine.rules.intelligence import make_contact
from engine.rules.marker_effects import in_gas
from engine.rules.procedure import Play, Procedure, allowed
from engine.rules.reorganising import ask_for
from engine.scenario import Stock
from engine.state import State, Unit, ids

_PROTECTION = {"su": 2, "wg": 1}
"""The modifier to the gas roll, by the nation of the unit (27.5)."""
FATAL = 2
"""A step that is subject to loss dies on this roll or less."""


def effect(modified_roll: int, *, persistent: bool) -> tuple[bool, bool]:
    """Whether a unit is subject to loss, and whether it is contaminated (27.5)."""
    return modified_roll <= (5 if persistent else 4), persistent and modified_roll <= 7


def chance_of_loss(unit: Unit, *, persistent: bool) -> float:
    """The chance that gas makes a unit roll for each of its steps."""
    modifier = _PROTECTION.get(unit.formation.nation, 0)
    return sum(effect(roll + modifier, persistent=persistent)[0] for roll in range(1, 11)) / 10


def stock_for(*, persistent: bool) -> Stock:
    return Stock.PERSISTENT_GAS if persistent else Stock.GAS


def check_strike(state: State, side: Side, release: GasStrike) -> None:
    """Check that a side may release this gas at this hex (27.12, 27.15, 27.16)."""
    active, zone = state.active, within(release.hex, 1)
    if not state.tracks.chemical:
        raise IllegalOrder("27.1", "This game is played without chemical weapons")
    if side is Side.NATO and active.nation != "us":
        raise IllegalOrder("27.15", f"Only a U.S. formation may use gas, and {active.id} is active")
    if not state.tracks.stock(stock_for(persistent=release.persistent), active.nation):
        kind = "persistent" if release.persistent else "non-persistent"
        raise IllegalOrder("27.12", f"You have no {kind} gas points")
    if own := next((unit for unit in state.on_map(side) if unit.at in zone), None):
        raise IllegalOrder(
            "27.16", f"Your own {own.id} is in or next to {release.hex}", curable=CuredBy.TIME
        )
    if side is Side.NATO and zone & state.board.city_hexes:
        raise IllegalOrder(
            "27.16", "NATO may not gas a city, nor a hex next to one", curable=CuredBy.TIME
        )


def strike(play: Play, side: Side, release: GasStrike) -> Procedure[None]:
    """Release gas. Units that are already in gas as bad take no harm (27.23)."""
    state, persistent = play.state, release.persistent
    occupied = {unit.at for unit in state.on_map(side.enemy)} & within(release.hex, 1)
    ready = {hex_ for hex_ in occupied if in_gas(state, hex_, persistent=persistent)}
    state.tracks.add_stock(stock_for(persistent=persistent), state.active.nation, -1)
    if (zone := GasZone(release.hex, persistent)) not in state.markers.gas:
        state.markers.gas.append(zone)
    play.log(GasReleased(side, release.hex, persistent))
    for hex_ in sorted(occupied):
        if (yield from acquisition.attempt(play, hex_)) and hex_ not in ready:
            for unit in sorted(state.stack(hex_), key=lambda unit: unit.id):
                if unit.steps and not unit.marks.contaminated:
                    _gas(play, unit, persistent=persistent)
            positions.remove_if_empty(play, side.enemy, hex_)
    play.log_all(make_contact(state))


def _gas(play: Play, unit: Unit, *, persistent: bool) -> None:
    """Roll for one unit's losses and contamination (27.22)."""
    roll, modifier = play.roll(), _PROTECTION.get(unit.formation.nation, 0)
    at_risk, contaminated = effect(roll + modifier, persistent=persistent)
    rolls = tuple(play.roll(secret=unit.side) for _ in range(unit.steps * at_risk))
    lost = sum(each <= FATAL for each in rolls)
    unit.mark(contaminated=contaminated)
    loss = fire.eliminate(play.state, {unit.id: lost})[0] if lost else None
    play.log(Gassed(unit.side, unit.id, unit.at, roll, modifier, rolls, loss, contaminated))


def contaminate(play: Play, stack: list[Unit]) -> None:
    """Contaminate a stack that has entered persistent gas. It loses no steps (27.34, 27.35)."""
    clean = [unit for unit in stack if not unit.marks.contaminated]
    if clean and in_gas(play.state, clean[0].at, persistent=True):
        for unit in clean:
            unit.mark(contaminated=True)
        play.log(Contaminated(clean[0].side, ids(clean), clean[0].at))


def cleanable(state: State, hq: Unit, hex_: Hex) -> list[Unit]:
    """The units in a hex that an HQ could decontaminate (27.43). Raises IllegalOrder if none."""
    if not hq.kind.decontaminates:
        raise IllegalOrder("27.43", f"{hq.id} is not an HQ that can decontaminate")
    if hq.marks.worked:
        raise IllegalOrder("27.43", f"{hq.id} has decontaminated its one stack of this turn")
    if not in_range(hq, hex_):
        raise IllegalOrder("27.43", f"{hex_} is out of the command range of {hq.id}")
    if in_gas(state, hex_, persistent=True):
        raise IllegalOrder("27.43", f"{hex_} is still in persistent gas")
    units = [
        unit
        for unit in state.stack(hex_, hq.side)
        if unit.marks.contaminated and not (unit.used or unit.marks.disrupted)
        if hq.side is Side.NATO or superior(hq.counter, unit.formation)
    ]
    if not units:
        reason = f"{hex_} holds no unused, contaminated unit that {hq.id} may clean"
        raise IllegalOrder("27.43", reason)
    return units


def cleanings(state: State, side: Side) -> list[EngineerAction]:
    hexes = sorted({unit.at for unit in state.on_map(side) if unit.marks.contaminated})
    return [
        EngineerAction(Task.DECONTAMINATE, hq.id, hex_)
        for hex_ in hexes
        for hq in hqs(state, side)
        if allowed(cleanable, state, hq, hex_)
    ]


def check_cleaning(state: State, side: Side, action: EngineerAction) -> None:
    if action.task is not Task.DECONTAMINATE or action.hex is None:
        raise IllegalOrder("28.11", "Engineers act in the Engineering Phase, which is over")
    cleanable(state, unit_on_map(state, side, action.unit), action.hex)


def clean(state: State, action: EngineerAction) -> Decontaminated:
    assert action.hex is not None
    hq = state.units[action.unit]
    units = cleanable(state, hq, action.hex)
    hq.mark(worked=True)
    for unit in units:
        unit.mark(contaminated=False)
    return Decontaminated(hq.side, hq.id, ids(units), action.hex)


def decontaminate(play: Play, side: Side) -> Procedure[None]:
    if cleanings(play.state, side):
        while action := (
            yield from ask_for(play, Decision(Topic.DECONTAMINATE, side), EngineerAction)
        ):
            play.log(clean(play.state, action))
