"""Victory points and decisive conditions (19.3)."""

from engine.forces import Side
from engine.hexes import Hex
from engine.rules import cities
from engine.rules.terrain import links
from engine.rules.zones import controlled_by
from engine.scenario import Counted, Tally, Test
from engine.state import State
from engine.view import Score


def score(state: State) -> Score:
    """The result if the game ended now. Decisive conditions met by both sides cancel (19.31)."""
    victory = state.scenario.victory
    awards = tuple(a.points * _times(a.test, count(state, a.tally)) for a in victory.awards)
    totals = dict.fromkeys(Side, 0)
    for award, points in zip(victory.awards, awards, strict=True):
        totals[award.side] += points
    met = tuple(bool(_times(win.test, count(state, win.tally))) for win in victory.decisive)
    claimants = {win.side for win, holds in zip(victory.decisive, met, strict=True) if holds}
    if len(claimants) == 1:
        return Score(awards, totals, met, claimants.pop(), "decisive")
    margin = totals[Side.NATO] - totals[Side.PACT]
    levels = [name for least, name in victory.scale if abs(margin) >= least]
    if not levels:
        return Score(awards, totals, met, None, None)
    return Score(awards, totals, met, Side.NATO if margin > 0 else Side.PACT, levels[-1])


def _times(test: Test, number: int) -> int:
    return number if test is Test.EACH else int((number > 0) == (test is Test.ANY))


def count(state: State, tally: Tally) -> int:
    forces, tracks = state.scenario.forces, state.tracks
    match tally.what:
        case Counted.LOSSES:
            return steps_lost(state, tally.of)
        case Counted.EXITED:
            return _steps_of(state, tally.of, tracks.exited)
        case Counted.SHATTERED | Counted.UNSHATTERED:
            return sum(
                (formation.id in tracks.shattered) == (tally.what is Counted.SHATTERED)
                for formation in forces.formations.values()
                if formation.side is tally.of and formation.shatter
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


def steps_lost(state: State, side: Side) -> int:
    """HQs count each time that they are eliminated (19.32)."""
    return _steps_of(state, side, state.tracks.losses)


def _steps_of(state: State, side: Side, by_pool: dict[str, int]) -> int:
    pools = state.scenario.forces.pools
    return sum(steps for pool, steps in by_pool.items() if pools[pool].formation.side is side)


def in_communication(state: State, side: Side, edge: frozenset[Hex]) -> set[Hex]:
    """The hexes with a line along roads to this edge, clear of enemies and zones (19.34).

    A blown bridge does not cut a line. A city's streets count as roads.
    """
    board, ways = state.board, links(state.scenario)
    cut = controlled_by(state, side.enemy) | {unit.at for unit in state.on_map(side.enemy)}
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
