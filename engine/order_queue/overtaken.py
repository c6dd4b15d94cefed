"""Finds the waiting missions that events have overtaken, and lets the others stand.

A mission is overtaken if it has become illegal, if it would now draw fire, or if its odds have
clearly fallen. All that is found by rehearsing it on its owner's view.
"""

from collections.abc import Sequence
from dataclasses import replace

from engine import orders as o
from engine.advice.options import candidates
from engine.briefing import Problem
from engine.decisions import MAIN_TOPICS, Decision, Topic
from engine.forces import Side
from engine.hexes import Hex
from engine.interpreting import groups
from engine.order_queue import line_roles, receiving
from engine.order_queue.held import Mission, missions_of
from engine.order_queue.pending import Block, PendingOrders, Prospect, QueuedLine, Setback
from engine.order_queue.prospects import what_is_worse
from engine.order_queue.rehearsal import RehearsalResult, rehearse
from engine.order_queue.sealed import formation_of
from engine.orders import ALL, Order, names_in
from engine.public_state import Phase
from engine.rules import bridges, cities
from engine.state import State, total_steps
from engine.view import View
from engine.visibility.assumed import assume
from engine.work import spend

_ONE_BY_ONE = (Topic.ACTIVATE, Topic.MISSION, Topic.REDEPLOY, Topic.ENGINEER)
"""The moves whose lines can stand without each other. A plan or a set-up is held whole."""
_MOST_REHEARSALS = 4


def review(view: View, state: State, pending: PendingOrders) -> tuple[Order, ...]:
    """Mark the overtaken missions, and put them behind those that stand, for play to stop there.

    Units that can no longer act are left out with no stop. Returns the lines so dropped.
    """
    assert view.decision is not None
    topic = view.decision.topic
    queue = pending.lines if topic in MAIN_TOPICS else pending.riders
    ahead = next((index for index, entry in enumerate(queue) if entry.setback), len(queue))
    missions, dropped = missions_of(queue[:ahead]), list[Order]()
    found = _setbacks(view, pending, missions)
    trimmed = [
        _trimmed(state, view.side, mission, dropped) if index in found else mission
        for index, mission in enumerate(missions)
    ]
    if trimmed != missions:
        missions = [mission for mission in trimmed if mission]
        if not missions and topic in MAIN_TOPICS - {Topic.MISSION, Topic.ACTIVATE}:
            missions = [[QueuedLine(o.Decline(topic))]]
        found = _setbacks(view, pending, missions)
    if found:
        missions = _rearranged(view, state, pending, missions, found)
    queue[:ahead] = [replace(entry, number=0) for mission in missions for entry in mission]
    return tuple(dropped)


def nothing_stands(lines: Sequence[QueuedLine], topic: Topic) -> bool:
    """Whether a reviewed block would stop before it had done anything, so that all of it waits."""
    stop = next((index for index, entry in enumerate(lines) if entry.setback), None)
    if stop is None:
        return False
    deeds = (entry.order for entry in lines[:stop] if line_roles.is_main(entry.order))
    return topic not in _ONE_BY_ONE or all(isinstance(order, o.Activate) for order in deeds)


def with_prospects(state: State, block: Block) -> Block:
    """The block with a prospect for each line. One that had none is taken to have looked safe."""
    steps: dict[Hex | None, int] = {
        hex_: total_steps(state.surviving(counters)) for hex_, counters in block.watch.objectives
    }

    def noted(entry: QueuedLine) -> QueuedLine:
        defenders = steps.get(line_roles.objective_of(entry.order))
        prospect = entry.prospect or Prospect(defenders=defenders)
        return replace(entry, prospect=prospect, setback=None)

    return replace(block, entries=tuple(map(noted, block.entries)))


def mark_held(view: View, state: State, pending: PendingOrders) -> None:
    """Mark the held missions that could not run, so that `skip` runs all the others."""
    missions = missions_of(pending.held)
    for _ in range(_MOST_REHEARSALS):
        trial, setbacks = pending.copy(), [m[0].setback for m in missions if m[0].setback]
        trial.sealed, trial.held = [], _numbered(missions)
        reply = o.Line(line_roles.SKIP if setbacks else line_roles.CONTINUE, len(missions) + 1)
        errors = receiving.receive(trial, state, view.side, view.decision, [reply], overtaken=False)
        errors = errors or rehearse(view, trial).errors
        spend(0)  # a rehearsal that ran out of budget has found no fault
        if not errors:
            pending.held = [entry for mission in missions for entry in mission]
            return
        faults = {e.line - 1: e for e in reversed(errors) if e.line and e.line <= len(missions)}
        if not faults or any(isinstance(m[0].order, o.Activate) and m[0].setback for m in missions):
            return
        for index, error in faults.items():
            illegal = all(setback.illegal for setback in setbacks)
            missions[index] = _marked(missions[index], _setback(error, illegal=illegal))


def mark_sealed(view: View, state: State, pending: PendingOrders) -> None:
    """Mark what is already overtaken in the turn's later activations, for one mail to tell all."""
    blocks = {
        at: missions_of(block.entries)
        for at, block in enumerate(pending.sealed)
        if (block.topic, block.turn) == (Topic.ACTIVATE, state.tracks.turn)
        and formation_of(block) not in (None, *state.tracks.activated)
    }
    if not (view.decision and view.decision.topic in (Topic.ACTIVATE, Topic.MISSION)):
        return
    places = [(at, index) for at, missions in blocks.items() for index in range(len(missions))]
    first = [line for m in missions_of(pending.held) if not m[0].setback for line in m]
    if (first or view.decision.topic is Topic.MISSION) and not any(
        line.order in (line_roles.END, line_roles.PASS) for line in first
    ):
        first.append(QueuedLine(line_roles.END))
    for _ in blocks:  # a rehearsal ends with the first activation that has an error
        trial, entries = pending.copy(), {at: list[QueuedLine]() for at in blocks}
        for number, (at, index) in enumerate(places, 1):
            if not (mission := blocks[at][index])[0].setback:
                lines = _trimmed(state, view.side, mission, [])
                entries[at] += [replace(line, number=number) for line in lines]
        trial.begin((), pending.lost_before)
        trial.lines = list(first)
        trial.sealed = [replace(pending.sealed[at], entries=tuple(entries[at])) for at in blocks]
        result = rehearse(view, trial)
        spend(0)  # a rehearsal that ran out of budget has found no fault
        if not all(error.line for error in result.errors):
            return
        for place, setback in _found(view, result, [blocks[a][i] for a, i in places]).items():
            at, index = places[place]
            block, order = pending.sealed[at], line_roles.bare(blocks[at][index][0].order)
            braved = not setback.illegal and any(not stop.conditions for stop in block.stops)
            if not (braved or isinstance(order, o.Activate | o.Word)):
                blocks[at][index] = _marked(blocks[at][index], setback)
                marked = tuple(line for mission in blocks[at] for line in mission)
                pending.sealed[at] = replace(block, entries=marked)
        if not result.errors:
            return


def too_late(state: State, decision: Decision, order: Order) -> bool:
    """Whether a move or an attack that has failed leaves its author nothing to put right."""
    if not line_roles.moves_units(order) or decision.topic is Topic.MARCH:
        return False
    if ALL in names_in(order):
        return not (candidates(state, decision) or _arriving(state, decision.side, ALL))
    return _without_spent(state, decision.side, order) is None


def _numbered(missions: Sequence[Mission]) -> list[QueuedLine]:
    """The lines, each with the number of its mission, counting from 1."""
    return [replace(e, number=n) for n, mission in enumerate(missions, 1) for e in mission]


def _marked(mission: Mission, setback: Setback) -> Mission:
    return [replace(mission[0], setback=setback), *mission[1:]]


def _setback(error: Problem, *, illegal: bool) -> Setback:
    advice = error.advice if error.fix else ""
    return Setback(error.reason, error.rule, illegal, advice, error.fix)


def _setbacks(view: View, pending: PendingOrders, missions: list[Mission]) -> dict[int, Setback]:
    """What is wrong with the missions if they run in this order, by their indexes."""
    assert view.decision is not None
    trial, lines = pending.copy(), _numbered(missions)
    trial.sealed = []
    if view.decision.topic in MAIN_TOPICS:
        trial.lines = lines
    else:
        trial.riders = list(lines)
    braved = any(not stop.conditions for stop in pending.stops)
    result = rehearse(view, trial, weighing=not braved)
    spend(0)  # a rehearsal that ran out of budget has found no fault
    return _found(view, replace(result, prospects={}) if braved else result, missions)


def _found(view: View, result: RehearsalResult, missions: list[Mission]) -> dict[int, Setback]:
    """The setbacks in a rehearsal of numbered missions, by their indexes."""
    found = {}
    for entry, now in result.prospects.items():
        if entry.prospect and (reason := what_is_worse(entry.prospect, now)):
            found[entry.number - 1] = Setback(reason)
    for error in reversed(result.errors if missions else []):
        index = (error.line or 1) - 1
        reason = _target_gone(view, missions[index][0]) or error.reason
        found[index] = _setback(replace(error, reason=reason), illegal=True)
    return found


def _target_gone(view: View, entry: QueuedLine) -> str | None:
    """A sentence on where the enemy has gone, if he has left the objective of an attack."""
    objective = line_roles.objective_of(entry.order)
    targets = entry.prospect.targets if entry.prospect else ()
    enemies = {unit.id: unit.hex for unit in view.units if unit.side is not view.side and unit.hex}
    gone = [f"{id_} is now at {enemies[id_]}" for id_ in targets if id_ in enemies]
    if not gone or objective in {*enemies.values(), *cities.closed_to(assume(view), view.side)}:
        return None
    return f"{objective} holds no enemy unit: {', '.join(gone)}"


def _rearranged(
    view: View,
    state: State,
    pending: PendingOrders,
    missions: list[Mission],
    found: dict[int, Setback],
) -> list[Mission]:
    """The missions with their setbacks marked, and those that stand ahead of those that wait."""
    assert view.decision is not None
    written = [_marked(m, found[i]) if i in found else m for i, m in enumerate(missions)]
    marked = list(written)
    for _ in range(_MOST_REHEARSALS if view.decision.topic in _ONE_BY_ONE else 0):
        standing = _standing(state, view.side, marked)
        if standing == list(range(len(standing))):
            return marked
        unsound = _setbacks(view, pending, [marked[index] for index in standing])
        if not unsound:
            waiting = (mission for index, mission in enumerate(marked) if index not in standing)
            return [*(marked[index] for index in standing), *waiting]
        for place, setback in unsound.items():
            reason = f"It rests on the mission above. Without that: {setback.reason}"
            marked[standing[place]] = _marked(
                marked[standing[place]], Setback(reason, setback.rule)
            )
    return written


def _standing(state: State, side: Side, missions: list[Mission]) -> list[int]:
    """The indexes of the missions that can run without spoiling any that must wait."""
    standing: list[int] = []
    moved: set[str] = set()
    kept: set[str] = set()
    objectives: set[Hex | None] = set()
    support: set[str] = set()
    for index, mission in enumerate(missions):
        order, units = line_roles.bare(mission[0].order), _counters(state, side, mission)
        attack, objective = isinstance(order, o.Attack), line_roles.objective_of(order)
        waits = mission[0].setback is not None
        if index > len(standing):  # an earlier one waits
            needed = kept if attack else kept | support
            waits |= (
                not units or bool(units & needed) or bool(objective and objective in objectives)
            )
        if not waits:
            standing.append(index)
            moved |= units
            continue
        # Strikes precede missions (25.1), and a regiment has one mission (4.45).
        if line_roles.strikes(order) or isinstance(order, o.Activate) or units & moved:
            break
        kept |= units
        objectives.add(objective)
        if attack:
            support = {u.id for u in state.on_map(side) if u.kind.hq or u.kind.artillery}
    return standing


def _counters(state: State, side: Side, mission: Mission) -> set[str]:
    """The counters that a mission may use. A regiment counts as a whole."""
    names = {*names_in(mission[0].order)}
    names |= {name for entry in mission[1:] for name in names_in(entry.order) if name != ALL}
    counters = state.scenario.forces.counters
    spend(len(counters) // 4)
    names |= {c.formation.id for n in names if (c := counters.get(n)) and c.formation.regiment}
    return {
        id_
        for id_, counter in counters.items()
        if counter.side is side and not names.isdisjoint((ALL, id_, counter.formation.id))
    }


def _trimmed(state: State, side: Side, mission: Mission, dropped: list[Order]) -> Mission:
    """A mission without the units that can no longer act. Lines that lose all go in `dropped`."""
    lines: Mission = []
    for entry in mission:
        topic = o.topic_of(entry.order)
        if order := _without_spent(state, side, entry.order):
            lines.append(replace(entry, order=order))
        elif not lines:
            dropped += [entry.order for entry in mission]
            break
        else:
            dropped.append(entry.order)
            others = (e for e in mission if e is not entry and o.topic_of(e.order) is topic)
            if topic in (Topic.SUPPORT, Topic.ADVANCE) and not any(others):
                lines.append(replace(entry, order=o.Decline(topic)))  # no default takes its place
    return lines


def _without_spent(state: State, side: Side, order: Order) -> Order | None:
    """An order without the units that cannot obey, or the bridges that cannot be blown.

    It is None if that leaves nothing.
    """

    def left(group: o.Group, *, firing: bool = False) -> o.Group | None:
        names = tuple(name for name in group.names if _can_act(state, side, name, firing=firing))
        return replace(group, names=names) if names else None

    match order:
        case o.Conditional():
            inner = _without_spent(state, side, order.order)
            assert not isinstance(inner, o.Conditional | o.Standing | o.Next | o.Cancel | o.Stop)
            return inner and replace(order, order=inner)
        case o.Move() | o.MarchOn() | o.Attack() | o.Choose() | o.Plan():
            group = left(order.group)
            return replace(order, group=group) if group else None
        case o.Direct():
            group = left(order.group, firing=True)
            return replace(order, group=group) if group else None
        case o.Blow() if state.tracks.phase is Phase.MISSION and not order.stretches:
            charged = bridges.charged(state)
            live = tuple(bridge for bridge in order.bridges if bridge in charged)
            return replace(order, bridges=live) if live or (charged and not order.bridges) else None
        case o.Work(unit=str() as unit) if not _can_act(state, side, unit, firing=False):
            return None
        case o.Interdict():
            guns = left(order.guns, firing=True)
            return replace(order, guns=guns) if guns else None
        case o.Strike(guns=o.Group() as named):
            guns = left(named, firing=True)
            return replace(order, guns=guns) if guns or order.helicopter else None
    return order


def _can_act(state: State, side: Side, name: str, *, firing: bool) -> bool:
    """Whether a name stands for any unit that is in play and unused, or has not fired."""
    if name == ALL or name in state.scenario.forces.helicopter_counters:
        return True
    if name not in state.units and _arriving(state, side, name):
        return True
    return any(
        not (unit.fired if firing else unit.used)
        for unit in state.units.values()
        if unit.side is side
        if groups.covers(state, name, unit.id)
        or (unit.formation.division == name and not state.plan)
    )


def _arriving(state: State, side: Side, name: str) -> bool:
    pools = (state.scenario.forces.pools[waiting.pool] for waiting in state.waiting)
    return any(
        name in (ALL, pool.formation.id, pool.formation.division, *pool.counters)
        for pool in pools
        if pool.formation.side is side
    )
