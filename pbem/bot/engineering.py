"""What engineers are wanted for: opening the side's own ways, and closing the enemy's."""

from itertools import pairwise

from engine.decisions import Task, Topic
from engine.forces import Side
from engine.hexes import Hex, distance, hexside, within
from engine.judgement.objectives import enemy_routes, own_routes
from engine.orders import Approaching, Area, Group, Move, Route, Work
from engine.rules import bridges
from engine.rules.advanced import engineers
from engine.scenario import Stock
from engine.state import State, Unit
from pbem.bot.mail_draft import MailDraft

_TOO_NEAR = 2
"""The distance in hexes from the enemy at which an engineer is not sent to work."""
_FARTHEST_JOB = 12


def jobs(state: State, engineer: Unit) -> dict[Hex, list[Work]]:
    """An engineer's possible jobs, by the hex where it must stand, the best first."""
    found: dict[Hex, list[Work]] = {}
    for hex_, work in _openings(state, engineer.side) or _closings(state, engineer):
        found.setdefault(hex_, []).append(work)
    return found


def _openings(state: State, side: Side) -> list[tuple[Hex, Work]]:
    found = []
    for route in own_routes(state, side):
        for start, end in pairwise(route):
            if bridges.unbridged_river(state, start, end):
                found.append((start, Work(Task.BUILD, bridge=hexside(start, end))))
            if end in state.markers.mines:
                found.append((end, Work(Task.SWEEP, end)))
            if end in state.markers.obstacles:
                found.append((end, Work(Task.UNBLOCK, end)))
    return found


def _closings(state: State, engineer: Unit) -> list[tuple[Hex, Work]]:
    markers, found = state.markers, []
    held = {unit.at for unit in state.on_map(engineer.side) if not unit.kind.engineer}
    has_mines = state.tracks.stock(Stock.MINES, engineer.formation.nation)
    for route in enemy_routes(state, engineer.side):
        for start, end in pairwise(route):
            if bridges.intact(state, hexside(start, end)):
                found.append((end, Work(Task.DEMOLISH, bridge=hexside(start, end))))
            if end in held and end not in markers.positions:
                found.append((end, Work(Task.DIG, end)))
            if has_mines and end not in held and end not in markers.mines:
                found.append((end, Work(Task.LAY, end)))
            if end in state.board.road_in and end not in markers.obstacles:
                found.append((end, Work(Task.OBSTRUCT, end)))
    return found


def site_for(state: State, engineer: Unit) -> Hex | None:
    """The nearest hex with a job, that is safe and has no other engineer."""
    if (start := engineer.hex) is None:
        return None
    enemies = state.on_map(engineer.side.enemy)
    barred = {hex_ for enemy in enemies for hex_ in within(enemy.at, _TOO_NEAR)}
    barred |= {u.at for u in state.on_map(engineer.side) if u.kind.engineer} - {start}
    sites = [
        h for h in jobs(state, engineer) if h not in barred and distance(h, start) <= _FARTHEST_JOB
    ]
    return min(sites, key=lambda hex_: distance(hex_, start), default=None)


def march_to(engineer: Unit, site: Hex) -> Move | None:
    """The march to a job. None if it is there, since only an unused engineer can work (28.11)."""
    route = Route(how=Approaching.TOWARD, goal=Area((site,)))
    return None if site == engineer.hex else Move(Topic.MARCH, Group((engineer.id,)), route)


def write_jobs(draft: MailDraft) -> None:
    """Give each engineer a job where it stands. With none to do, a defender's digs in."""
    for engineer in engineers.eligible(draft.state, draft.side):
        works = jobs(draft.state, engineer).get(engineer.at, [])
        if not own_routes(draft.state, draft.side):
            works.append(Work(Task.DIG, engineer.at))
        any(draft.attempt(Work(w.task, w.hex, w.bridge, engineer.id)) for w in works)
