"""The defaults for helicopters and aircraft: the way to attack that gains most after flak."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from engine.advice.fight import Fight, Prospects, choose_guns
from engine.decisions import AIR_UNIT, Decision, Launch, Topic
from engine.forces import Airframe
from engine.hexes import Hex
from engine.interpreting import air
from engine.interpreting.advanced import able_helicopters
from engine.judgement.firepower import strike_worth
from engine.judgement.position import Judgement
from engine.orders import Send
from engine.phrases import listed
from engine.policies.choice import Choice, about
from engine.policies.defence import supported
from engine.rules import helicopter_display, legality, sorties
from engine.rules.advanced import aircraft, anti_aircraft, batteries
from engine.rules.fire import HIT_MODIFIER
from engine.rules.procedure import allowed

_WORTH_FLYING = 0.2
"""The least that a helicopter must gain to be sent in defence."""


class _Sortie(NamedTuple):
    """One way to attack one hex."""

    launch: Launch
    target: Hex
    fire: list[float]
    """Its strength after each face of the anti-aircraft die."""
    shot_down: float
    """The chance that it loses a step."""


def _sorties(
    judgement: Judgement, decision: Decision, type_: Airframe, unit: str, steps: int
) -> Iterator[_Sortie]:
    """Each legal mode and altitude against each target, from the safest hex."""
    state = judgement.state
    all_or_none = unit != AIR_UNIT and not helicopter_display.takes_aborts(state, unit)  # 24.22
    for target in decision.hexes:
        for profile in type_.profiles:
            order = Send(Topic.AIR, None, profile.mode, profile.altitude)
            launch = air.best_launch(state, type_, unit, steps, [target], order)
            if not allowed(legality.check, state, decision, launch):
                continue
            flak = air.danger(state, type_.side, launch.hex, launch.altitude)
            results = [
                (0, False) if flak is None else anti_aircraft.result(roll + flak - state.night)
                for roll in HIT_MODIFIER
            ]
            each = air.shot_at(state, type_, profile, 1, target).strength or 0
            fire = [each * max(0, steps - n) * (not (n and all_or_none)) for n, _ in results]
            checks = fmean(checked for _, checked in results)
            yield _Sortie(launch, target, fire, checks * (1 - profile.defense / len(HIT_MODIFIER)))


def _gain(
    judgement: Judgement, type_: Airframe, sortie: _Sortie, worth: Callable[[Hex, float], float]
) -> float:
    """A sortie's mean gain, less what it may lose. `worth` prices its strength on a hex."""
    worths = {fire: worth(sortie.target, fire) for fire in sorted(set(sortie.fire))}
    risked = sortie.shot_down * judgement.values.airframe_worth(type_)
    return fmean(worths[fire] for fire in sortie.fire) - risked


def cover(judgement: Judgement, decision: Decision, spared: Collection[str]) -> Choice:
    """Send the helicopter that gains most, if that outweighs the flak and its other uses."""
    state = judgement.state
    ready = able_helicopters(state, decision)
    kept = [id_ for id_ in ready if id_ in spared]
    why_kept = f"{listed(kept)} kept for your other orders" if kept else ""
    if not (able := [id_ for id_ in ready if id_ not in kept]):
        return Choice(reason=why_kept)
    position = supported(state)
    fight = Fight(judgement, position)
    guns = choose_guns(judgement, position, spared, fight)

    def prospects(hex_: Hex, fire: float) -> Prospects:
        return fight.prospects({**guns.fire, hex_: guns.fire.get(hex_, 0) + fire})

    def worth(hex_: Hex, fire: float) -> float:
        return prospects(hex_, fire).worth - guns.prospects.worth

    options = []
    for id_ in able:
        type_ = state.scenario.forces.helicopter_counters[id_]
        steps = helicopter_display.steps_on(state, id_)
        later = steps * min(p.fire for p in type_.profiles) * judgement.helicopter_worth(type_)
        for sortie in _sorties(judgement, decision, type_, id_, steps):
            options.append((_gain(judgement, type_, sortie, worth) - later, sortie))
    gain, best = max(options, key=lambda option: option[0], default=(0, None))
    if best is None or gain < _WORTH_FLYING * judgement.scale:
        reason = f"{listed(able)} would not gain enough for the flak and for later uses"
        return Choice(reason="; ".join(filter(None, [reason, why_kept])))
    kills = fmean(prospects(best.target, fire).kills for fire in best.fire) - guns.prospects.kills
    order = Send(Topic.COVER, best.launch.unit, best.launch.mode, hex=best.launch.hex)
    reason = f"about {about(kills, 'more kill')}, for a {best.shot_down:.0%} risk of losing a step"
    return Choice((order,), reason)


def strike(judgement: Judgement, decision: Decision) -> Choice:
    """Attack in the way that gains most, with a strike's aircraft or its named helicopter."""
    state = judgement.state
    if decision.topic is Topic.AIR:
        type_, unit, steps = aircraft.called(state), AIR_UNIT, state.strike.air_steps
    elif decision.units and able_helicopters(state, decision):
        unit = decision.units[0]
        type_ = state.scenario.forces.helicopter_counters[unit]
        steps = helicopter_display.steps_on(state, unit)
    else:
        return Choice()
    hex_ = state.strike.hex
    shots = batteries.shots(state, state.strike.guns) + sorties.shots(state, decision.side, hex_)
    others = sum(shot.strength or 0 for shot in shots)
    force = judgement.values.force(state.stack(hex_, decision.side.enemy))
    seen = air.acquisition_chance(state, hex_)

    def worth(target: Hex, fire: float) -> float:
        return strike_worth(force, judgement.sites[target], int(others + fire), seen)

    ways = list(_sorties(judgement, decision, type_, unit, steps))
    order = Send(Topic.AIR) if unit == AIR_UNIT else Send(Topic.HELI, unit)
    if not ways:
        return Choice((order,))
    best = max(ways, key=lambda way: (_gain(judgement, type_, way, worth), fmean(way.fire))).launch
    altitude = best.altitude if unit == AIR_UNIT else None
    return Choice((replace(order, mode=best.mode, altitude=altitude),))
