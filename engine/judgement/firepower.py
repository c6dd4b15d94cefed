"""Estimates of the losses from one fire, and from an exchange of fire (chapter 11)."""

from collections import Counter as Multiset
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from engine.board import Board, Terrain
from engine.forces import Kind
from engine.hexes import Hex, distance
from engine.rules.fire import HIT_MODIFIER, hits_for
from engine.rules.terrain import CLOSE_TERRAIN, cover
from engine.state import Unit


class Troops(NamedTuple):
    """Steps of one kind, with the worth of each in victory points."""

    kind: Kind
    steps: int
    worth: float


Force = tuple[Troops, ...]


class Site(NamedTuple):
    """All that matters about a hex under fire."""

    terrain: Terrain
    hill: bool = False
    dug: bool = False


class MeanLosses(NamedTuple):
    """The mean result of one fire."""

    worth: float
    share: float
    """The share of the target's steps that is lost."""
    cleared: float
    """The chance that the hex is left empty."""


@lru_cache(maxsize=8)
def sites(board: Board, positions: frozenset[Hex]) -> Mapping[Hex, Site]:
    return {
        h: Site(terrain, h in board.hills, h in positions) for h, terrain in board.terrain.items()
    }


def reaches(gun: Unit, hex_: Hex) -> bool:
    return 1 < distance(gun.at, hex_) <= gun.kind.range


def gun_strength(guns: Iterable[Unit]) -> int:
    return sum(gun.kind.fire * gun.steps for gun in guns)


def fire_in(kind: Kind, terrain: Terrain) -> int:
    """The fire of one step from or into such terrain (11.33)."""
    return kind.fire if kind.infantry or terrain not in CLOSE_TERRAIN else min(1, kind.fire)


def steps_of(force: Force) -> int:
    return sum(troops.steps for troops in force)


@lru_cache(maxsize=4096)
def strength(force: Force, here: Terrain, there: Terrain, *, river: bool = False) -> float:
    """The strength of direct fire, leaving out what markers do to it (11.32 to 11.35)."""
    close = here in CLOSE_TERRAIN or there in CLOSE_TERRAIN
    return sum(
        steps * (1 if close and not kind.infantry else max(1, kind.fire / (1 + river)))
        for kind, steps, _ in force
        if not kind.hq
    )


@lru_cache(maxsize=512)
def hit_faces(total: int, *, acquired: bool) -> tuple[tuple[int, int], ...]:
    """Each number of hits, with how many faces of the die give it."""
    return tuple(Multiset(hits_for(total, r, acquired=acquired) for r in HIT_MODIFIER).items())


@lru_cache(maxsize=2**15)
def losses_from(
    force: Force, site: Site, total: int, *, offensive: bool = False, acquired: bool = True
) -> MeanLosses:
    """The mean losses from a fire. Outside cities and positions, offensive fire causes retreat."""
    targets = sorted(
        (
            kind.defense
            + cover(kind, site.terrain, hill=site.hill, position=site.dug, offensive=offensive),
            steps,
            worth,
        )
        for kind, steps, worth in force
    )
    stubborn = site.dug or site.terrain is Terrain.CITY
    all_steps, lost, killed, cleared = steps_of(force), 0.0, 0, 0
    to_wipe_out = sum(defense * steps for defense, steps, _ in targets)
    needed = max(1, to_wipe_out if stubborn or not targets else targets[0][0])
    for rolled, rolls in hit_faces(total, acquired=acquired):
        hits = rolled
        if offensive and hits >= needed:
            cleared += rolls
            hits = max(0, hits - targets[-1][0]) if targets else 0
        for defense, steps, worth in targets:
            kills = min(steps, hits // defense)
            hits -= kills * defense
            killed, lost = killed + rolls * kills, lost + rolls * kills * worth
    faces = len(HIT_MODIFIER)
    return MeanLosses(lost / faces, killed / faces / max(1, all_steps), cleared / faces)


def strike_worth(force: Force, site: Site, total: int, seen: float) -> float:
    """What a fire strike kills, if `seen` is its chance to acquire the hex (25.4, 25.5)."""
    found, blind = losses_from(force, site, total), losses_from(force, site, total, acquired=False)
    return seen * found.worth + (1 - seen) * blind.worth


@lru_cache(maxsize=2**15)
def duel(
    attackers: Force,
    station: tuple[Terrain, bool],
    guns: int,
    defenders: Force,
    site: Site,
    help_: int,
) -> float:
    """What an attack gains, less what it loses. `station` is its terrain, and any river between."""
    terrain, river = station
    answer = strength(defenders, site.terrain, terrain, river=river) + help_
    lost = losses_from(attackers, Site(terrain), int(answer))
    total = strength(attackers, terrain, site.terrain, river=river) * (1 - lost.share) + guns
    return losses_from(defenders, site, int(total), offensive=True).worth - lost.worth
