"""Sets up the attacks that a side is likeliest to meet, on a state assumed from its view."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.advice.threats import threats
from engine.briefing import Attacker, Threat, When
from engine.decisions import Activity
from engine.forces import MAX_STEPS, Side
from engine.hexes import Hex, distance, neighbours
from engine.judgement.objectives import frontline
from engine.orders import Area
from engine.policies.plan import reaches
from engine.public_state import Mission, Phase, Step
from engine.rules import stacking
from engine.rules.intelligence import make_contact
from engine.state import State, Unit
from engine.visibility import sight

_MOST_ATTACKS = 4
_STACKS_IN_AN_ASSAULT = 2


def likely_attacks(
    state: State, side: Side, places: Sequence[Area]
) -> Iterator[tuple[State, When]]:
    """Positions at the Reaction Step of an attack, each with when it could come.

    First comes any attack in hand, then the likeliest on a stack, then those on the places given.
    """
    mission, done = state.mission, set()
    if mission and mission.side is not side and mission.objective and mission.step is Step.REACTION:
        done.add(mission.objective)
        yield state, "this turn"
    held, near = state.hexes_held(side), threats(sight.view(state, side, None)).targets
    named = dict.fromkeys(hex_ for area in places for hex_ in area.hexes)
    named |= dict.fromkeys(h for h in sorted(held) if any(reaches(area, h) for area in places))
    on_stacks = [threat for threat in near if threat.hex in held]
    far = [_from_afar(state, side, hex_, near) for hex_ in named if hex_ in held]
    for threat in (*on_stacks[:1], *(t for t in near if t.hex in named), *far, *on_stacks):
        if len(done) < _MOST_ATTACKS and threat.hex not in done and threat.attackers:
            position = _attacked(state, side, threat)
            if position.current.units:
                done.add(threat.hex)
                soon: When = "this turn" if threat.this_turn else "next turn"
                yield position, soon if threat in near else "later"


def _from_afar(state: State, side: Side, hex_: Hex, near: Sequence[Threat]) -> Threat:
    """An attack on a hex that is still out of reach, by the nearest of the enemy's formations."""
    line = [unit for unit in state.on_map(side.enemy) if unit.steps and frontline(unit)]
    first = min(line, key=lambda unit: (distance(unit.at, hex_), unit.id), default=None)
    start = first.at if first else near[0].hex if near else hex_
    free = state.scenario.area.intersection(neighbours(hex_)) - state.hexes_held(side)
    stands = tuple(sorted(free, key=lambda each: (distance(each, start), each)))
    if first is None:
        coming = near[0].attackers if near else ()
        return Threat(hex_, tuple(replace(each, stands=stands) for each in coming))
    attackers = (
        Attacker(
            unit.id,
            unit.formation.id,
            unit.hex,
            unit.steps,
            guessed=True,
            fire=unit.kind.fire * unit.steps,
            activity=Activity.HASTY,
            stands=stands,
            this_turn=False,
        )
        for unit in line
        if unit.formation == first.formation
    )
    return Threat(hex_, tuple(attackers))


def _attacked(state: State, side: Side, threat: Threat) -> State:
    """The position once the enemy's strongest stacks have come up to a hex."""
    state = state.copy()
    state.tracks.phase, state.tracks.strike, state.markers.sorties = Phase.MISSION, None, []
    if not threat.this_turn:
        _refresh(state)
    able = [each for each in threat.attackers if each.this_turn == threat.this_turn]
    able = [each for each in able if each.activity is Activity.ASSAULT] or able
    mission = state.mission = Mission(side.enemy, able[0].activity, threat.hex, step=Step.REACTION)
    for attacker in _together(state, able):
        for unit in _units_of(state, attacker):
            stands = sorted(attacker.stands, key=lambda h: (h != unit.hex, bool(state.stack(h))))
            for hex_ in stands:
                there = [*(other for other in state.stack(hex_) if other is not unit), unit]
                if stacking.may_stack(there) and not stacking.masked_by_designation(there):
                    unit.hex, state.units[unit.id] = hex_, unit
                    mission.units.append(unit.id)
                    break
    make_contact(state)
    return state


def _refresh(state: State) -> None:
    """Clear the markers that go at the end of a turn."""
    state.tracks.spent, state.tracks.regiments_run = {}, set()
    for unit in state.units.values():
        unit.used = unit.fired = False
        unit.mark(disrupted=False, jammed=0)


def _together(state: State, able: list[Attacker]) -> list[Attacker]:
    """The strongest formation, and in a Pact assault the next of its division (10.3)."""
    fire = {a.formation: sum(b.fire for b in able if b.formation == a.formation) for a in able}
    first, *others = map(state.formation, sorted(fire, key=lambda id_: -fire[id_]))
    joint = first.side is Side.PACT and able[0].activity is Activity.ASSAULT
    kin = [first, *(other for other in others if joint and other.division == first.division)]
    names = [formation.id for formation in kin[:_STACKS_IN_AN_ASSAULT]]
    return [attacker for attacker in able if attacker.formation in names]


def _units_of(state: State, attacker: Attacker) -> list[Unit]:
    """An attacker's counter or, if it has yet to enter, a counter with its steps."""
    if attacker.hex:
        return [state.units[attacker.name]]
    forces = state.scenario.forces
    counters = [c for c in forces.counters.values() if c.formation.id == attacker.formation]
    fighting = next(c for c in counters if not (c.kind.hq or c.kind.artillery))
    return [Unit(fighting, None, min(MAX_STEPS, attacker.steps))]
