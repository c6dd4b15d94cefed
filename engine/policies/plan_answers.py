"""What a defence plan answers on reaction, guns, retreat and disruption.

It uses the defaults' own reckoning, with the player's values in place of theirs.
"""

from collections.abc import Collection, Sequence
from statistics import fmean

from engine.advice.options import candidates
from engine.decisions import MAIN_TOPICS, Topic
from engine.hexes import Hex, distance
from engine.interpreting.aim_and_retreat import Stand
from engine.interpreting.losses import saved_by_disruption
from engine.judgement.firepower import fire_in
from engine.judgement.objectives import frontline
from engine.judgement.outlook import REACTION_RANGE
from engine.judgement.position import Judgement
from engine.orders import AtHex, Decline, Intent, names_in
from engine.phrases import counted, listed
from engine.policies.advanced import disrupt
from engine.policies.choice import Choice, about
from engine.policies.defaults import default_choice
from engine.policies.plan import RESERVE_RADIUS, Numbered, defence_in, reaches
from engine.policies.plan_in_force import PlanInForce, Ruling
from engine.state import Unit, total_steps

_HELD, _IN_A_RESERVES_AREA = 8, 3
"""What such a hex is worth beyond its usual worth, in the side's own steps."""
_WANTED_FOR_A_HELD_HEX = 2
"""How much dearer a gun is for any other fight, while a held hex in range may yet be attacked."""
_DRAWN_TO_A_GAP = 3
"""What each chance of an attack on a held hex counts for, once its garrison has left."""
_LOST_LATER = 0.15
"""The chance that such a hex is lost in a later turn, before it is manned again."""
_READY = 0.5
"""What a step is worth undisrupted, in steps, in an attack that the plan needs it for."""
_BEARABLE = 0.25
"""The mean steps that giving ground may cost beyond standing."""


class PlannedJudgement(Judgement):
    """The shared judgement, with the worth that a plan gives to its hexes, guns and reserves."""

    def __init__(self, plan: PlanInForce) -> None:
        super().__init__(plan.state, plan.decision.side)
        self.plan = plan
        own = plan.state.on_map(self.side)
        self._a_step = fmean([self.values.worth(u) for u in own if not u.kind.hq] or [1])
        rulings = {unit.id: plan.for_unit(unit) for unit in own}
        self.meant_for_here = {
            id_
            for id_, ruling in rulings.items()
            if ruling and ruling.helps and ruling.intent in (Intent.KEEP, Intent.RESERVE)
        }
        """The guns and reserves that wait for an attack such as the one in hand."""

    def hex_worth(self, hex_: Hex) -> float:
        if ruling := self.plan.for_hex(hex_):
            return (super().hex_worth(hex_) + _HELD * self._a_step) * ruling.helps
        covered = hex_ == self.plan.decision.hex and self.plan.decision.topic is Topic.REACT
        extra = _IN_A_RESERVES_AREA * self._a_step * (covered and bool(self.meant_for_here))
        return super().hex_worth(hex_) + extra

    def gun_worth(self, gun: Unit, firing: Collection[str] = ()) -> float:
        if gun.id in self.meant_for_here:
            return 0
        elsewhere = not self.plan.holds(self.plan.decision.hex) and self.needed_elsewhere(gun)
        return super().gun_worth(gun, firing) * (_WANTED_FOR_A_HELD_HEX if elsewhere else 1)

    def turn_worth(self, units: Sequence[Unit]) -> float:
        return super().turn_worth([unit for unit in units if unit.id not in self.meant_for_here])

    def cost_of_leaving(self, hex_: Hex, left: Sequence[Unit]) -> float:
        """For a garrison, the share that goes of the risk to its own hex, above all this turn."""
        stack = self.state.stack(hex_)
        if not self.plan.guards_a_hex(stack[0]):
            return super().cost_of_leaving(hex_, left)
        later = _LOST_LATER * bool(self.values.turns_left and self.attacks_on(hex_))
        risk = max(later, _DRAWN_TO_A_GAP * self.chance_of_attack(hex_, 0))
        return risk * self.hex_worth(hex_) * (1 - total_steps([*left]) / total_steps(stack))

    def readiness(self, unit: Unit) -> float:
        """What the plan loses if a unit is disrupted: nothing, unless it may yet fight for it."""
        chances = [0.0]
        if self.plan.holds(unit.at) and fire_in(unit.kind, self.sites[unit.at].terrain) > 1:
            chances.append(self.chance_of_attack(unit.at, 0))
        if not (unit.used or unit.at in self.beside):
            chances += [
                self.chance_of_attack(hex_, 0)
                for ruling in self.plan.own_lines(unit)
                for area in defence_in(ruling.line).places
                for hex_ in sorted(self.state.hexes_held(self.side) - {unit.at})
                if distance(unit.at, hex_) <= REACTION_RANGE and reaches(area, hex_, RESERVE_RADIUS)
            ]
        return _READY * self._a_step * unit.steps * max(chances) * frontline(unit)

    def needed_elsewhere(self, gun: Unit) -> bool:
        """Whether a gun covers a held hex that can still be attacked this turn."""
        return any(self.chance_of_attack(hex_, 0) for hex_ in self.plan.held_in_range(gun))

    def kept_out(self) -> list[Unit]:
        """The side's units that the plan keeps out of the attack in hand."""
        return [unit for unit in self.state.on_map(self.side) if self._kept_out(unit)]

    def _kept_out(self, unit: Unit) -> bool:
        ruling = self.plan.for_unit(unit)
        giving = ruling is not None and ruling.intent is Intent.GIVE_GROUND
        return self.plan.stays(unit) or (giving and self.needed_elsewhere(unit))


def planned_choice(plan: PlanInForce, spared: Collection[str]) -> tuple[Choice, Numbered | None]:
    """The answer, less the `spared` units, and the line of the plan that decided, if one did."""
    state, decision = plan.state, plan.decision
    if not plan.lines or decision.topic in MAIN_TOPICS:
        return default_choice(state, decision, spared), None
    judgement = PlannedJudgement(plan)
    units = [unit for unit in candidates(state, decision) if unit.id not in spared]
    if decision.topic in (Topic.REACT, Topic.GUNS):
        return _reinforce(judgement, units, spared)
    if (ruling := plan.for_units(units)) is None:
        return default_choice(state, decision, spared, judgement), None
    decide = _retreat if decision.topic is Topic.RETREAT else _disrupt
    orders, reason = decide(judgement, ruling)
    if orders and decide is _disrupt and ruling.intent in (Intent.KEEP, Intent.RESERVE):
        usual = default_choice(state, decision, spared)
        if usual.orders == orders:  # A line that wants its units ready did not ask for this.
            return usual, None
    return Choice(orders or (Decline(decision.topic),), reason), ruling.line


def _reinforce(
    judgement: PlannedJudgement, able: list[Unit], spared: Collection[str]
) -> tuple[Choice, Numbered | None]:
    """Send the reserves, or fire the guns, that the plan allows here and that are worth it."""
    plan, decision = judgement.plan, judgement.plan.decision
    out = judgement.kept_out()
    spared = {*spared, *(unit.id for unit in out)}
    orders, reason = default_choice(plan.state, decision, spared, judgement)
    sent = {name for order in orders for name in names_in(order)}
    # Those that were sent show which line decided; or else those that might have been.
    deciding = [u for u in able if u.id in sent] or [u for u in able if u not in out] or able
    line = next((ruling.line for unit in deciding if (ruling := plan.for_unit(unit))), None)
    kept: dict[Numbered, list[str]] = {}
    for unit in (unit for unit in able if unit in out):
        ruling = plan.for_unit(unit)
        if ruling is None or ruling.intent is Intent.HOLD:  # it guards a hex of its own
            ruling = plan.for_hex(unit.hex)
        assert ruling is not None
        kept.setdefault(ruling.line, []).append(unit.id)
    notes = [
        f"{listed(ids)} kept out" + (f" by line {by[0]}" if by != line else "")
        for by, ids in kept.items()
    ]
    return Choice(orders, "; ".join(filter(None, [reason, *notes]))), line


def _retreat(judgement: PlannedJudgement, ruling: Ruling) -> Choice:
    decision = judgement.plan.decision
    assert decision.hex is not None
    stand = Stand(judgement, judgement.state, decision.hex)
    staying, leaving = stand.staying(decision.hits), stand.leaving(decision.hits)
    going, saved = (AtHex(Topic.RETREAT, leaving.hex),), staying.lost - leaving.lost
    if ruling.intent is Intent.GIVE_GROUND:
        if saved < -_BEARABLE:
            return Choice(reason=f"a retreat would have cost {about(-saved, 'step')} more")
        return Choice(going, f"it saves {about(saved, 'step')}" if saved > 0 else "")
    if staying.hex:
        return Choice()
    if saved > 0:
        return Choice(going, f"no step would have survived in {decision.hex}")
    return Choice(reason="no step could get away")


def _disrupt(judgement: PlannedJudgement, ruling: Ruling) -> Choice:
    """Weigh disruption as the default does, with what the plan still needs of the survivors.

    Given ground, and a step of a kept gun, are never paid for with steps.
    """
    state, decision = judgement.state, judgement.plan.decision
    saved = saved_by_disruption(state, decision)
    kept_gun = any(
        steps > 0 and unit.kind.artillery and judgement.plan.own_lines(unit)
        for id_, steps in saved.items()
        for unit in state.surviving([id_])
    )
    if (steps := sum(saved.values())) > 0 and (kept_gun or ruling.intent is Intent.GIVE_GROUND):
        return Choice((AtHex(Topic.DISRUPT),), f"it saves {counted(steps, 'step')}")
    return disrupt(Judgement(state, decision.side), decision, judgement.readiness)
