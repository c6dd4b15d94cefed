"""Plays every scenario many times, and prints each kind of thing that never occurred.

    python -m tools.census [ID ...] [--random 20] [--bot 5] [--keep FILE]

With `--keep`, each game is added to the file as it ends. A later run plays only the games that
are not in it or that failed, and reports on all that it holds.
"""

import argparse
import json
import sys
import time
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import fields
from enum import Enum
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Annotated, Literal, Union, get_args, get_origin, get_type_hints

from engine.decisions import Task, Topic
from engine.events import Event, Flew
from engine.forces import Altitude, FlightMode, Side
from engine.orders import Conditional, Moment, Next, Order
from pbem.catalog import Catalog
from pbem.selfplay import Played, play_game

STANDING = ("ask", "default", "auto", "default", "default")
"""By seed. There are five, so that each comes both with and without chemical weapons."""
FLIGHTS = ("march", "hasty", "assault", "reserve", "reaction")


def _members(hint):
    if get_origin(hint) is Annotated:
        return _members(get_args(hint)[0])
    if get_origin(hint) in (Union, UnionType):
        return [member for part in get_args(hint) for member in _members(part)]
    return [hint]


def _values(hint):
    """Those of a field that tells one kind from another: a verb, a task, a mode and the like."""
    if get_origin(hint) is Literal:
        return get_args(hint)
    return list(hint) if hint in (Task, FlightMode, Altitude) else ()


@cache
def _variants(type_):
    hints = get_type_hints(type_)
    found = {
        field.name: [value for hint in _members(hints[field.name]) for value in _values(hint)]
        for field in fields(type_)
        if field.name != "kind"
    }
    return found | {Next: {"moment": list(Moment)}, Flew: {"activity": FLIGHTS}}.get(type_, {})


def _name(family, type_, value=None):
    word = value.value if isinstance(value, Enum) else value
    return " ".join(filter(None, (family, type_.__name__, word)))


def every_kind():
    kinds = {f"decision {topic}" for topic in Topic}
    for family, union in (("order", Order), ("event", Event)):
        for type_ in _members(union):
            values = [value for each in _variants(type_).values() for value in each]
            kinds |= {_name(family, type_, value) for value in (None, *values)}
    return kinds


def kinds_of(family, thing):
    type_ = type(thing)
    values = [
        value
        for name, possible in _variants(type_).items()
        if (value := getattr(thing, name)) in possible
    ]
    inner = kinds_of(family, thing.order) if isinstance(thing, Conditional) else []
    return [*(_name(family, type_, value) for value in (None, *values)), *inner]


@cache
def _scenario(id_):
    return Catalog().scenario(id_)


def play(id_, player, seed):
    """One game's tally. Orders are counted in the mails that the referee took."""
    scenario, played, kinds = _scenario(id_), Played(seed), Counter()
    standing, chemical = STANDING[(seed - 1) % len(STANDING)], scenario.has_gas and seed % 2 == 1

    def count(orders, record):
        kinds.update(kind for order in orders for kind in kinds_of("order", order))
        kinds.update(kind for each in record.events for kind in kinds_of("event", each.full))
        kinds.update(f"decision {answer.topic}" for answer in record.answers)

    started, players = time.process_time(), dict.fromkeys(Side, player)
    try:
        play_game(scenario, played, players, standing, chemical=chemical, on_mail=count)
    except Exception:
        played.error = traceback.format_exc(limit=-6)
    options = f"--seed {seed} --nato {player} --pact {player} --standing {standing}"
    return {
        "game": [id_, player, seed],
        "command": f"pbem selfplay --scenario {id_} {options}" + " --chemical" * chemical,
        "error": played.error,
        "seconds": round(time.process_time() - started, 1),
        "winner": played.winner,
        "margin": played.margin,
        "combats": played.combats,
        "turns": played.game_turns,
        "handovers": played.handovers.total(),
        "kinds": kinds,
    }


def take(ids, counts, keep=None, workers=None):
    """The tallies of so many games by each player, with any others that were kept."""
    lines = keep.read_text().splitlines() if keep and keep.exists() else []
    tallies = {tuple(tally["game"]): tally for tally in map(json.loads, lines)}
    wanted = [(id_, who, seed + 1) for who in counts for seed in range(counts[who]) for id_ in ids]
    due = [game for game in wanted if game not in tallies or tallies[game]["error"]]
    with ProcessPoolExecutor(workers) as pool:
        games = [pool.submit(play, *game) for game in sorted(due, key=lambda game: game[2])]
        for number, game in enumerate(as_completed(games), 1):
            tally = game.result()
            tallies[tuple(tally["game"])] = tally
            if keep:
                with keep.open("a") as file:
                    print(json.dumps(tally), file=file)
            ending = f"FAILED\n{tally['error']}" if tally["error"] else f"{tally['seconds']} s"
            print(f"{number}/{len(due)} {tally['command']}: {ending}", flush=True)
    return list(tallies.values())


def findings(tallies):
    met = {kind for tally in tallies for kind in tally["kinds"]}
    failed = [f"failed: {tally['command']}" for tally in tallies if tally["error"]]
    return failed + [f"never: {kind}" for kind in sorted(every_kind() - met)]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("ids", nargs="*", metavar="ID", default=Catalog().ids())
    parser.add_argument("--random", type=int, default=20, metavar="N")
    parser.add_argument("--bot", type=int, default=5, metavar="N")
    parser.add_argument("--keep", type=Path, metavar="FILE")
    parser.add_argument("--workers", type=int, metavar="N")
    asked = parser.parse_args()
    tallies = take(asked.ids, {"random": asked.random, "bot": asked.bot}, asked.keep, asked.workers)
    found, seconds = findings(tallies), sum(tally["seconds"] for tally in tallies)
    print(f"{len(tallies)} games, {seconds:.0f} CPU-seconds, {len(every_kind())} kinds looked for")
    print("\n".join(found) or "Every game finished, and every kind occurred.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
