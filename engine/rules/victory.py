"""Victory points and decisive conditions (19.3)."""

from collections.abc import Sequence

from engine.forces import Formation, Pool, Side
from engine.hexes import Hex
from engine.public_state import Phase
from engine.rules import cities
from engine.rules.shattering import surviving_steps
from engine.rules.terrain import links
from engine.rules.zones import zones_of
from engine.scenario import Counted, DecisiveWin, Tally, Test, Trigger
from engine.state import State, total_steps
from engine.view import Score


def score(state: State) -> Score:
    """The result if the game ended now. Decisive conditions met by both sides cancel (19.31)."""
    victory = state.scenario.victory
    awards = _awards(state)
    totals = dict.fromkeys(Side, 0)
    for award, points in zip(victory.awards, awards, strict=True):
        totals[award.side] += points or 0
    met = tuple(
        None if _hidden(state, win.tally) else holds(state, win) for win in victory.decisive
    )
    if winner := sudden_winner(state):
        return Score(awards, totals, met, winner, "decisive")
    if None in (*awards, *met):
        return Score(awards, totals, met, None, None)
    claimants = {win.side for win, holds in zip(victory.decisive, met, strict=True) if holds}
    if len(claimants) == 1:
        return Score(awards, totals, met, claimants.pop(), "decisive")
    margin = totals[Side.NATO] - totals[Side.PACT]
    return Score(awards, totals, met, *on_the_scale(victory.scale, margin))


def on_the_scale(scale: Sequence[tuple[int, str]], margin: int) -> tuple[Side | None, str | None]:
    """Who wins by NATO's margin, and the name of the victory. Neither, for a draw (19.31)."""
    if levels := [name for least, name in scale if abs(margin) >= least]:
        return Side.NATO if margin > 0 else Side.PACT, levels[-1]
    return None, None


def sudden_winner(state: State) -> Side | None:
    """The side that has met a condition which ends the game at once. Nothing cancels that."""
    wins = state.scenario.victory.decisive
    return next((win.side for win in wins if win.at_once and holds(state, win)), None)


def _hidden(state: State, tally: Tally | None) -> bool:
    """Whether a tally is still secret: one that counts steps on the map is, until the end."""
    return tally is not None and tally.secret and state.tracks.phase is not Phase.OVER


def holds(state: State, condition: DecisiveWin | Trigger) -> bool:
    return bool(_times(condition.test, count(state, condition.tally)))


def _awards(state: State) -> tuple[int | None, ...]:
    awards = state.scenario.victory.awards
    worth = [a.points * (_times(a.test, count(state, a.tally)) if a.tally else 1) for a in awards]
    found: list[int | None] = []
    for index, award in enumerate(awards):
        rivals = [i for i, a in enumerate(awards) if a.best_of and a.best_of == award.best_of]
        rivals = rivals or [index]
        if any(_hidden(state, awards[rival].tally) for rival in rivals):
            found.append(None)
        else:
            found.append(worth[index] if index == max(rivals, key=worth.__getitem__) else 0)
    return tuple(found)


def _times(test: Test, number: int) -> int:
    return number if test is Test.EACH else int((number > 0) == (test is Test.ANY))


def count(state: State, tally: Tally) -> int:
    forces, tracks = state.scenario.forces, state.tracks
    match tally.what:
        case Counted.LOSSES:
            return steps_lost(state, tally.of) + _shot_down(state, tally.of)
        case Counted.STEPS:
            steps = [
                (unit.counter.pool, unit.steps)
                for unit in state.on_map(tally.of)
                if tally.hexes is None or unit.hex in tally.hexes
            ]
            steps += _overdue(state) if tally.due else []
            return sum(n for pool, n in steps if _counts(forces.pools[pool], tally))
        case Counted.EXITED:
            return sum(n for pool, n in tracks.exited.items() if _counts(forces.pools[pool], tally))
        case Counted.SHATTERED | Counted.UNSHATTERED:
            return sum(
                (formation.id in tracks.shattered) == (tally.what is Counted.SHATTERED)
                for formation in forces.formations.values()
                if _named(formation, tally) and formation.shatter
                if _wholly_there(state, formation, tally)
            )
        case Counted.CITY_HEXES:
            hexes = cities.held_by(state, tally.of)
            if tally.hexes is not None:
                hexes &= tally.hexes
            if tally.line_to is not None:
                hexes &= in_communication(state, tally.of, tally.line_to)
            if tally.no_line_to is not None:
                hexes -= in_communication(state, tally.of, tally.no_line_to)
            return len(hexes)
        case Counted.CROSSINGS:
            return sum((tally.of, side) in state.real_crossings for side in tally.hexsides)
        case Counted.FLOWN_IN:
            return sum(_named(forces.formations[id_], tally) for id_ in tracks.flown_in)
        case Counted.OVERDRAWN:
            return tracks.overdrawn.get(tally.of, 0)


def _named(formation: Formation, tally: Tally) -> bool:
    return formation.side is tally.of and (not tally.formations or formation.id in tally.formations)


def _counts(pool: Pool, tally: Tally) -> bool:
    return _named(pool.formation, tally) and tally.airmobile in (None, pool.kind.airmobile)


def _overdue(state: State) -> list[tuple[str, int]]:
    """Pools and steps that could have entered by road, and are still off the map."""
    by_road = {each.id for each in state.scenario.contingents if not each.by_air}
    formed = [u for u in state.units.values() if u.hex is None and u.contingent in by_road]
    waiting = [(each.pool, each.steps) for each in state.waiting if each.contingent in by_road]
    return [(unit.counter.pool, unit.steps) for unit in formed] + waiting


def _shot_down(state: State, side: Side) -> int:
    """The steps of aircraft and helicopters that a side has lost (19.32)."""
    types, tracks = state.scenario.forces.helicopters, state.tracks
    helicopters = sum(n for id_, n in tracks.helicopters_lost.items() if types[id_].side is side)
    return helicopters + tracks.air_hits.get(side, 0)


def _wholly_there(state: State, formation: Formation, tally: Tally) -> bool:
    """Whether all of a formation's surviving steps are where a tally wants them."""
    if tally.hexes is None:
        return True
    pools = state.scenario.forces.pools
    inside = (unit for unit in state.units.values() if unit.hex in tally.hexes)
    there = total_steps([unit for unit in inside if unit.formation == formation])
    if tally.exited:
        there += sum(n for p, n in state.tracks.exited.items() if pools[p].formation == formation)
    return 0 < there == sum(n for p, n in surviving_steps(state) if pools[p].formation == formation)


def steps_lost(state: State, side: Side) -> int:
    """The ground steps that a side has lost. An HQ counts each time that it is lost (19.32)."""
    pools, losses = state.scenario.forces.pools, state.tracks.losses
    return sum(steps for pool, steps in losses.items() if pools[pool].formation.side is side)


def in_communication(state: State, side: Side, edge: frozenset[Hex]) -> set[Hex]:
    """The hexes with a line along roads to this edge, clear of enemies and zones (19.34).

    Neither airmobile units nor a blown bridge cut a line. A city's streets count as roads.
    """
    board, ways = state.board, links(state.scenario)
    blockers = [unit for unit in state.on_map(side.enemy) if not unit.kind.airmobile]
    cut = zones_of(state, blockers) | {unit.at for unit in blockers}
    reached = {hex_ for hex_ in edge & state.scenario.area if hex_ in board.road_in} - cut
    frontier = list(reached)
    while frontier:
        start = frontier.pop()
        for end, link in ways[start].items():
            street = {start, end} <= board.city_hexes and not link.river
            if (link.road or street) and end not in cut and end not in reached:
                reached.add(end)
                frontier.append(end)
    return reached
