"""Lists the hexes that could be attacked, from where, and with what chances."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from engine.advice.menu.types import FiringPosition, MoveOption, Objective
from engine.decisions import Activity, FireKind
from engine.forces import Side
from engine.hexes import Hex, neighbours
from engine.interpreting.losses import most_kills
from engine.rules import cities, fire, retreat
from engine.rules.procedure import allowed
from engine.state import State
from engine.tracks import Mission


def objectives(
    state: State, side: Side, goings: Iterable[MoveOption], guessed: Collection[str]
) -> Iterator[Objective]:
    ends: dict[str, set[Hex | None]] = {}
    for option in goings:
        if option.attack:
            here = ends.setdefault(option.unit, {state.units[option.unit].hex})
            here.update(way.path[-1] for way in option.range.ways)
    trial = state.copy()
    trial.mission = Mission(side, Activity.ASSAULT, firers=list(ends))
    held = state.hexes_held(side.enemy) | cities.closed_to(state, side)
    for hex_ in sorted(held & state.scenario.area):
        posts = tuple(
            _firing_position(trial, id_, beside, hex_)
            for id_ in ends
            for beside in neighbours(hex_)
            if beside in ends[id_]
        )
        if posts:
            unseen = any(unit.id in guessed for unit in state.stack(hex_))
            yield Objective(hex_, posts, tuple(_chances(state, side, hex_)), unseen)


def _firing_position(state: State, id_: str, hex_: Hex, objective: Hex) -> FiringPosition:
    unit = replace(state.units[id_], hex=hex_)
    if unit.kind.hq or unit.dummy:
        return FiringPosition(id_, hex_, 0, advances=False)
    shot = fire.direct_shot(state, unit, objective, unit.steps)
    advances = allowed(retreat.check_advancer, state, unit, objective)
    return FiringPosition(id_, hex_, shot.strength or 0, advances)


def _chances(state: State, side: Side, hex_: Hex) -> Iterator[tuple[float, float]]:
    """Mean kills and the chance of clearing a hex, by strength.

    One hit takes an empty city (15.2).
    """
    targets = fire.targets_of(state, state.stack(hex_, side.enemy), FireKind.OFFENSIVE)
    steps, total, cleared = sum(target.steps for target in targets), 0, 0
    while cleared < len(fire.HIT_MODIFIER):
        hits = [fire.hits_for(total, roll) for roll in fire.HIT_MODIFIER]
        kills = [most_kills(targets, each) for each in hits]
        cleared = sum(hit > 0 and kill == steps for hit, kill in zip(hits, kills, strict=True))
        yield sum(kills) / len(hits), cleared / len(hits)
        total += 1
