"""Finds the guns and helicopters that sealed orders need, which the default keeps back."""

from engine import orders as o
from engine.decisions import Activity, Topic
from engine.forces import Formation, Side
from engine.hexes import Hex, distance
from engine.interpreting import groups
from engine.order_queue import line_roles
from engine.order_queue.pending import PendingOrders
from engine.rules import artillery, headquarters
from engine.state import State, Unit
from engine.work import spend


def needed_when_unsealed(pending: PendingOrders, state: State, side: Side) -> set[str]:
    """The guns and helicopters that this turn's sealed lines name, or mean by a wider name."""
    guns = [unit for unit in state.on_map(side) if unit.kind.artillery]
    found: set[str] = set()
    for block in (each for each in pending.sealed if each.turn == state.tracks.turn):
        spend(len(block.entries))
        active, attack = None, None
        for order in map(line_roles.bare, block.orders):
            if active and isinstance(order, o.Strike) and order.helicopter:
                found.add(order.helicopter)
            if active and isinstance(order, o.Send) and order.verb is Topic.HELI and order.unit:
                found.add(order.unit)
            match order:
                case o.Activate():
                    done = order.formation in state.tracks.activated
                    active = None if done else state.formation(order.formation)
                    continue
                case o.Attack():
                    attack = order
                    continue
                case o.Direct(verb=Topic.SUPPORT) if attack:
                    group, target = order.group, attack.objective or _end_of_bridge(attack)
                    by_division = attack.activity is Activity.ASSAULT
                case o.Strike() | o.Interdict() if order.guns:
                    group, target, by_division = order.guns, order.hex, True
                case _:
                    continue
            found.update(
                gun.id
                for gun in guns
                if active and groups.in_group(state, group, gun.id)
                if gun.id in group.names or _can_serve(state, gun, active, target, by_division)
            )
    return found


def _end_of_bridge(attack: o.Attack) -> Hex | None:
    return attack.bridge.low if attack.bridge else None


def _can_serve(
    state: State, gun: Unit, active: Formation, target: Hex | None, by_division: bool
) -> bool:
    """Whether a gun, where it stands, could fire on a hex for a formation (13.4 to 13.6)."""
    if target is None or distance(gun.at, target) > gun.kind.range:
        return False
    if gun.side is Side.PACT:
        return artillery.pooled(state, gun.formation, active)
    return any(
        headquarters.superior(hq.counter, active) and headquarters.in_range(hq, gun.hex)
        for hq in headquarters.hqs(state, gun.side)
        if hq.formation.nation == gun.formation.nation and (by_division or not hq.kind.divisional)
    )
