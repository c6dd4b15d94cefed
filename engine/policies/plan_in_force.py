"""Finds the line of a defence plan that speaks for a hex or a unit, at one decision.

As with all standing orders the narrowest wins: a counter, then a place, then a formation.
"""

from collections.abc import Sequence
from typing import NamedTuple

from engine.decisions import Decision, Topic
from engine.hexes import Hex, distance
from engine.orders import ALL, Intent
from engine.policies import plan
from engine.policies.conditions import Situation, reads_a_secret
from engine.policies.plan import RESERVE_RADIUS, Numbered, defence_in
from engine.state import State, Unit
from engine.work import spend

_TOPICS = (Topic.REACT, Topic.GUNS, Topic.RETREAT, Topic.DISRUPT, Topic.REDEPLOY, Topic.PLAN)
"""The decisions that a plan bears on."""

_COUNTER, _PLACE, _FORMATION, _EVERYONE = 0, 1, 2, 2.5


class Ruling(NamedTuple):
    """What a plan says of one unit in the attack in hand."""

    line: Numbered
    scope: float
    """How wide the line is, on the scale of other standing orders."""
    helps: bool
    """Whether the unit may react or fire."""

    @property
    def intent(self) -> Intent:
        return defence_in(self.line).intent


class PlanInForce:
    """The lines of a side's plan whose conditions hold at a decision."""

    def __init__(
        self, state: State, decision: Decision, book: Sequence[Numbered], lost_before: int
    ) -> None:
        self.state, self.decision = state, decision
        self._written = plan.lines(book)[::-1] if decision.topic in _TOPICS else []
        situation = Situation(state, decision, lost_before=lost_before)
        self.lines = [line for line in self._written if situation.satisfies(line[1].conditions)]
        """The newest first."""

    @property
    def hangs_on_a_secret(self) -> bool:
        """Whether the enemy could learn something from seeing if a line applied."""
        conditions = (each for _, standing in self._written for each in standing.conditions)
        return any(map(reads_a_secret, conditions))

    def for_hex(self, hex_: Hex | None) -> Ruling | None:
        """The `hold` or `give ground` line for a hex. The smallest area wins."""
        found = [
            ((area.radius, len(area.hexes), index), line)
            for index, line in enumerate(self.lines)
            if hex_ and not defence_in(line).group
            for area in defence_in(line).places
            if plan.reaches(area, hex_)
        ]
        if not found:
            return None
        _, line = min(found, key=lambda pair: pair[0])
        return Ruling(line, _PLACE, helps=defence_in(line).intent is Intent.HOLD)

    def holds(self, hex_: Hex | None) -> bool:
        return bool((ruling := self.for_hex(hex_)) and ruling.intent is Intent.HOLD)

    def own_lines(self, unit: Unit) -> list[Ruling]:
        """The narrowest `keep` and `reserve` lines for a unit; first those for the present hex."""
        spend(2 * len(self.lines))
        here, radius = self.decision.hex, 0 if unit.kind.artillery else RESERVE_RADIUS
        found = []
        for line in self.lines:
            if names := plan.names_for(self.state, defence_in(line), unit.id):
                scope = _COUNTER if unit.id in names else _EVERYONE if ALL in names else _FORMATION
                helps = here is not None and any(
                    plan.reaches(area, here, radius) for area in defence_in(line).places
                )
                found.append(Ruling(line, scope, helps))
        narrowest = min((ruling.scope for ruling in found), default=0)
        return sorted((r for r in found if r.scope == narrowest), key=lambda r: not r.helps)

    def for_unit(self, unit: Unit) -> Ruling | None:
        """Whether a unit may react, or a gun fire, in the attack in hand."""
        own, place = next(iter(self.own_lines(unit)), None), self.for_hex(self.decision.hex)
        if own and own.scope > _PLACE and not unit.kind.artillery and self.guards_a_hex(unit):
            own = own._replace(helps=False)
        if place is None:
            return own
        if place.intent is Intent.GIVE_GROUND:
            return (own or place._replace(helps=True)) if unit.kind.artillery else place
        if own and (own.helps or own.scope < place.scope):
            return own
        return place

    def for_units(self, units: Sequence[Unit]) -> Ruling | None:
        """The line that answers the present decision for these units, if any does."""
        topic, place = self.decision.topic, self.for_hex(self.decision.hex)
        if topic is Topic.PLAN or not self.lines:
            return None
        if topic is Topic.RETREAT or not units:
            return place
        if topic in (Topic.REACT, Topic.GUNS):
            return self.for_unit(units[0])
        rulings = [ruling for unit in units for ruling in self.own_lines(unit)]
        return min(filter(None, [*rulings, place]), key=lambda ruling: ruling.scope, default=None)

    def called_on(self, units: Sequence[Unit]) -> list[str]:
        """Those of these units that the plan means for the attack in hand."""
        rulings = ((unit, self.for_unit(unit)) for unit in units)
        return [u.id for u, r in rulings if r and r.helps and r.intent is not Intent.GIVE_GROUND]

    def stays(self, unit: Unit) -> bool:
        """Whether the plan keeps a unit out of the attack in hand."""
        ruling = self.for_unit(unit)
        return not ruling.helps if ruling else not unit.kind.artillery and self.guards_a_hex(unit)

    def guards_a_hex(self, unit: Unit) -> bool:
        """Whether a unit is in a hex that is held by name, which it leaves only for another."""
        ruling = self.for_hex(unit.hex)
        named = defence_in(ruling.line).places if ruling and ruling.helps else ()
        return any(unit.hex in area.hexes for area in named)

    def held_in_range(self, gun: Unit) -> list[Hex]:
        """The side's stacks that are to be held, and on whose attackers a gun might fire."""
        hexes = sorted(self.state.hexes_held(gun.side))
        return [h for h in hexes if distance(gun.at, h) <= gun.kind.range + 1 and self.holds(h)]
