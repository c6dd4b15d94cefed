"""Measures the computer player against the easy level and the random player.

    python -m tools.league [ID ...] [--pairs 4] [--seed 1] [--against easy] [--keep FILE]
    python -m tools.league --balance FILE

A pair is two games with one seed and the sides swapped. The computer has the better of it if its
two margins add up to more than nothing. With `--keep`, each game is added to the file as it ends,
and a later run plays only those that are not in it or that failed.

`--balance` plays nothing. It prints a table of the games between two `bot`s in a census's file.
"""

import argparse
import json
import sys
import time
import traceback
from concurrent.futures import ProcessPoolExecutor, as_completed
from functools import cache
from itertools import product
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

from engine.forces import Side
from pbem.bot.players import PLAYERS
from pbem.catalog import Catalog
from pbem.selfplay import Played, play_game

RIVALS = ("easy", "random")


@cache
def _scenario(id_):
    return Catalog().scenario(id_)


def play(id_, rival, seed, side):
    """One game, with the computer on `side`. The margin is its own, and times are CPU time."""
    played, side, bot, answers = Played(seed), Side(side), PLAYERS["bot"], [0.0]

    def timed(briefing, rng):
        started = time.process_time()
        mail = bot(briefing, rng)
        answers.append(time.process_time() - started)
        return mail

    try:
        with patch.dict(PLAYERS, bot=timed):
            play_game(_scenario(id_), played, {side: "bot", side.enemy: rival}, "default")
    except Exception:
        played.error = traceback.format_exc(limit=-6)
    return {
        "game": [id_, rival, seed, side],
        "error": played.error,
        "margin": played.margin if side is Side.NATO else -played.margin,
        "won": played.winner is side,
        "slowest": round(max(answers), 2),
    }


def read(file):
    """By game. A game that was played again counts once."""
    lines = file.read_text().splitlines() if file and file.exists() else []
    return {tuple(tally["game"]): tally for tally in map(json.loads, lines)}


def take(ids, rivals, seeds, keep=None, workers=None):
    """The tallies of these pairs, with any others that were kept."""
    tallies = read(keep)
    wanted = [(i, rival, seed, side) for seed, rival, i, side in product(seeds, rivals, ids, Side)]
    due = [game for game in wanted if game not in tallies or tallies[game]["error"]]
    with ProcessPoolExecutor(workers) as pool:
        for number, game in enumerate(as_completed([pool.submit(play, *g) for g in due]), 1):
            tally = game.result()
            tallies[tuple(tally["game"])] = tally
            if keep:
                with keep.open("a") as file:
                    print(json.dumps(tally), file=file)
            ending = f"FAILED\n{tally['error']}" if tally["error"] else f"{tally['margin']:+}"
            print(f"{number}/{len(due)} {' '.join(map(str, tally['game']))}: {ending}", flush=True)
    return list(tallies.values())


def _table(head, rows):
    lines = [head, ["---"] * len(head), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def _standing(pairs):
    """A pair with a failed game counts against the computer."""
    games = [game for pair in pairs for game in pair]
    better = sum(
        not any(game["error"] for game in pair) and sum(game["margin"] for game in pair) > 0
        for pair in pairs
    )
    return [
        f"{better} of {len(pairs)} ({better / len(pairs):.0%})",
        f"{sum(game['won'] for game in games)} of {len(games)}",
        f"{fmean(game['margin'] for game in games):+.1f}",
        f"{max(game['slowest'] for game in games):.1f} s",
    ]


def standings(tallies):
    """Of the pairs that have both their games."""
    games = {}
    for tally in tallies:
        games.setdefault(tuple(tally["game"][:3]), []).append(tally)
    pairs = {key: pair for key, pair in games.items() if len(pair) == len(Side)}
    rows = []
    for rival in sorted({rival for _, rival, _ in pairs}):
        own = {key: pair for key, pair in pairs.items() if key[1] == rival}
        for id_ in sorted({key[0] for key in own}):
            rows.append([rival, id_, *_standing([own[key] for key in own if key[0] == id_])])
        rows.append([rival, "All", *_standing(list(own.values()))])
    head = ["Against", "Scenario", "Better pairs", "Games won", "Mean margin", "Slowest answer"]
    return _table(head, rows)


def balance(tallies):
    """From a census's tallies. The margin is NATO's."""
    games = [tally for tally in tallies if tally["game"][1] == "bot" and not tally["error"]]
    rows = []
    for id_ in sorted({game["game"][0] for game in games}):
        own = [game for game in games if game["game"][0] == id_]
        results = [sum(game["winner"] == winner for game in own) for winner in (*Side, None)]
        turns = sum(game["turns"] for game in own)
        rate = f"{sum(game['combats'] for game in own) / turns:.1f}"
        rows.append([id_, len(own), *results, f"{fmean(g['margin'] for g in own):+.1f}", rate])
    head = ["Scenario", "Games", "NATO wins", "Pact wins", "Draws", "NATO's mean margin"]
    return _table([*head, "Combats per turn"], rows)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("ids", nargs="*", metavar="ID", default=Catalog().ids())
    parser.add_argument("--pairs", type=int, default=4, metavar="N", help="for each scenario")
    parser.add_argument("--seed", type=int, default=1, metavar="N", help="that of the first pair")
    parser.add_argument("--against", choices=RIVALS, help="only this rival")
    parser.add_argument("--keep", type=Path, metavar="FILE")
    parser.add_argument("--workers", type=int, metavar="N")
    parser.add_argument("--balance", type=Path, metavar="FILE")
    asked = parser.parse_args()
    if asked.balance:
        if not asked.balance.is_file():
            parser.error(f"there is no file {asked.balance}: the census's --keep makes it")
        print(balance(read(asked.balance).values()))
        return 0
    rivals = [asked.against] if asked.against else RIVALS
    seeds = range(asked.seed, asked.seed + asked.pairs)
    tallies = take(asked.ids, rivals, seeds, asked.keep, asked.workers)
    print(standings(tallies))
    return int(any(tally["error"] for tally in tallies))


if __name__ == "__main__":
    sys.exit(main())
