"""Sorts what a view holds into the lists that a report shows."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, groupby

from engine.board import River
from engine.briefing import Entry
from engine.decisions import STANDING_TOPICS, Decision, Target, Topic
from engine.forces import Counter, Formation, Side
from engine.hexes import Hex, Hexside
from engine.orders import Standing
from engine.public_state import Phase
from engine.scenario import Contingent, Scenario
from engine.view import SeenUnit, View, Waiting


@dataclass(frozen=True)
class FormationList:
    """What is known of one formation. Only the viewer's own have waiting steps and spares."""

    formation: Formation
    regiments: list[Formation]
    """A Pact division's regiments in play, whose counters are listed with its own."""
    units: list[SeenUnit]
    waiting: list[Waiting]
    spare: list[Counter]


@dataclass(frozen=True)
class Arrival:
    """Steps that are due to enter in the same way."""

    steps: list[tuple[str, int]]
    """Each pool, with its number of steps."""
    hexes: tuple[Hex, ...]
    by_air: bool


@dataclass(frozen=True)
class Crossings:
    """One river's bridges, each list in downstream order."""

    river: River
    down: list[Hexside]
    charged: list[Hexside]
    """The standing bridges that set charges may still destroy (16.1)."""
    uncharged: list[Hexside]


def musters(view: View, side: Side) -> list[FormationList]:
    """The side's formations that have a counter in play or steps waiting."""
    forces = view.scenario.forces
    in_play = {unit.id: unit for unit in view.units}
    lost = view.tracks.lost_hqs
    found: dict[Formation, FormationList] = {}
    counters_of: dict[str, list[Counter]] = {id_: [] for id_ in forces.formations}
    for counter in forces.counters.values():
        counters_of[counter.formation.id].append(counter)
    for id_, formation in forces.formations.items():
        counters = counters_of[id_]
        units = [in_play[each.id] for each in counters if each.id in in_play]
        waiting = [each for each in view.waiting if forces.pools[each.pool].formation.id == id_]
        spare = [each for each in counters if each.id not in in_play and each.id not in lost]
        if formation.side is side and (units or waiting):
            head = forces.formations.get(formation.division or "", formation)
            muster = found.setdefault(head, FormationList(head, [], [], [], []))
            muster.regiments.extend([] if head is formation else [formation])
            muster.units.extend(units)
            muster.waiting.extend(waiting)
            muster.spare.extend(spare if side is view.side else [])
    return list(found.values())


def arrivals(view: View, entries: Iterable[Entry]) -> list[Arrival]:
    """The viewer's steps that are due and have yet to enter, together where they enter alike."""
    found: dict[object, Arrival] = {}
    for entry in entries:
        by_air = view.scenario.contingents[entry.contingent].by_air
        hexes = () if by_air else entry.hexes
        steps = found.setdefault((hexes, by_air), Arrival([], hexes, by_air)).steps
        formed = (u for u in view.units if u.hex is None and u.contingent == entry.contingent)
        steps += [(unit.counter.pool, unit.steps or 0) for unit in formed]
        steps += [(w.pool, w.steps) for w in view.waiting if w.contingent == entry.contingent]
    return list(found.values())


def to_come(view: View, contingent: Contingent) -> list[tuple[str, int]]:
    """By pool, the steps of a contingent that are not known to have entered.

    The viewer's own are in `arrivals` once they are due. The enemy's are told up to their turn.
    """
    tracks, due = view.tracks, view.tracks.due(contingent)
    if due > tracks.turn:
        return list(contingent.steps.items())
    if due < tracks.turn or contingent.side is view.side:
        return []
    if tracks.phase is Phase.SETUP and (
        contingent.stage is None or contingent.stage > tracks.stage
    ):
        return list(contingent.steps.items())
    entered = {unit.counter.pool for unit in view.units if unit.hex}
    entered |= {*tracks.losses, *tracks.exited}
    return [(pool, steps) for pool, steps in contingent.steps.items() if pool not in entered]


def crossings(view: View) -> list[Crossings]:
    """The bridges in play, river by river, the main rivers first."""
    board, markers = view.scenario.board, view.markers
    rivers: dict[str, Crossings] = {}
    for bridge in view.scenario.bridges:
        river = board.river_at[bridge]
        lists = rivers.setdefault(river.name, Crossings(river, [], [], []))
        if bridge in markers.blown:
            lists.down.append(bridge)
        elif bridge in markers.no_charges:
            lists.uncharged.append(bridge)
        else:
            lists.charged.append(bridge)
    return sorted(rivers.values(), key=lambda each: not each.river.main)


def by_zone(contingents: Iterable[Contingent]) -> list[list[Contingent]]:
    """Group the contingents that set up on the same terms."""
    groups: dict[object, list[Contingent]] = {}
    for each in contingents:
        terms = (each.zones, each.own_zone, each.clear_of_enemy, each.near)
        groups.setdefault(terms, []).append(each)
    return list(groups.values())


def is_detachment(scenario: Scenario, contingent: Contingent) -> bool:
    """Whether another part of its formation sets up elsewhere, so that its name is not enough."""

    def formations(each: Contingent) -> set[str]:
        return {scenario.forces.pools[pool].formation.id for pool in each.steps}

    others = (each for each in scenario.contingents if not each.turn and each is not contingent)
    return not contingent.turn and any(formations(each) & formations(contingent) for each in others)


def steps_at_risk(targets: Iterable[Target], hits: int) -> int:
    """The most steps that the hits could eliminate, which is by taking the weakest (11.55)."""
    defenses = sorted(target.defense for target in targets for _ in range(target.steps))
    return sum(total <= hits for total in accumulate(defenses))


def hits_absorbed(decision: Decision, view: View) -> int:
    """The hits absorbed by a retreat (11.54), or by disrupting undisrupted targets (25.65)."""
    spent = {unit.id for unit in view.units if unit.marks.disrupted}
    able = (t for t in decision.targets if decision.topic is Topic.RETREAT or t.unit not in spent)
    return min(decision.hits, max((target.defense for target in able), default=0))


def spans(hexes: Iterable[Hex]) -> list[tuple[Hex, Hex]]:
    """The first and last of each run of consecutive hexes."""
    runs = groupby(enumerate(sorted(hexes)), lambda pair: pair[1] - pair[0])
    members = ([hex_ for _, hex_ in run] for _, run in runs)
    return [(run[0], run[-1]) for run in members]


def open_topics(standing: Iterable[tuple[int, Standing]]) -> list[Topic]:
    """The topics whose default still counts: no standing order sets their mode for every case."""
    settled = {
        order.topic
        for _, order in standing
        if order.mode and not (order.for_name or order.for_hex or order.conditions)
    }
    return [] if None in settled else [topic for topic in STANDING_TOPICS if topic not in settled]
