"""A running hash of one side's history: its own orders, and the events as it saw them."""

import hashlib
import json
from collections.abc import Iterable, Iterator

from engine.forces import Side
from engine.loading.files import ScenarioFiles
from pbem.archive.format import Fingerprints, GameArchive, Json, Orders, Played

_SHOWN = 16


def first_link(side: Side, seed_hash: str, files: ScenarioFiles, *, chemical: bool) -> str:
    texts = [files.scenario.text, files.map.text, files.forces.text]
    return next_link("", [side, seed_hash, chemical, files.scenario.name, *texts])


def next_link(link: str, item: object) -> str:
    text = json.dumps(item, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256((link + text).encode()).hexdigest()


def items(own_orders: str | None, events: Iterable[Json | None]) -> list[str | Json]:
    """What one step adds to the hash: the side's own orders, and the events that it saw."""
    return [item for item in (own_orders, *events) if item]


def links(game: GameArchive, side: Side) -> Iterator[tuple[int, str]]:
    """Every value that the hash has had, each with the number of its step."""
    link = first_link(side, game.header.seed_hash, game.files, chemical=game.header.chemical)
    yield 1, link
    for number, step in enumerate(game.steps, 1):
        if isinstance(step, Played):
            own = step.text if isinstance(step, Orders) and step.side is side else None
            for item in items(own, (getattr(event, side) for event in step.events)):
                link = next_link(link, item)
                yield number, link


def after_each_step(game: GameArchive) -> Fingerprints:
    """Work out the fingerprints of the sides whose history the archive holds."""
    sides = [game.header.only] if game.header.only else Side
    return {side: {n: fingerprint(link) for n, link in links(game, side)} for side in sides}


def fingerprint(link: str) -> str:
    """Shorten a hash to the form that a report shows."""
    return "-".join(link[start : start + 4] for start in range(0, _SHOWN, 4))
