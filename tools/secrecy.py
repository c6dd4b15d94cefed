"""Compares positions of seeded games with twins that differ only in one side's secrets.

    python -m tools.secrecy [ID ...] [--positions 5000] [--keep FILE] [--workers N]

With `--keep`, each game's tally is added to the file as it ends. A later run examines only the
games that are not in it or that failed, and reports on all that it holds.
"""

import argparse
import gc
import json
import os
import sys
import time
import traceback
from collections import Counter
from concurrent.futures import FIRST_COMPLETED, ProcessPoolExecutor, wait
from itertools import count, product
from pathlib import Path
from random import Random

from engine.forces import Side
from pbem.catalog import Catalog
from tests.pbem.secrecy.obtainable import Leak
from tests.pbem.secrecy.trial import Depth, Trial

STYLES = (
    ("random", "default", True),
    ("easy", "ask", False),
    ("random", "ask", True),
    ("easy", "default", True),
    ("random", "default", False),
    ("random", "ask", False),
)
"""By seed: the player of both sides, their standing orders, and whether there may be gas."""
MOST_MAILS = 100
ONWARD = {"default": 1, "ask": 2}
"""With the defaults one mail is a whole activation, and with `ask` often one step of a fight."""
OTHER_LETTERS = ("check", "refusal", "reach", "map", "map near", "bulletin", "pad")
ONE_IN = {"worded": 5, "drawn": 60, "auto": 20, "by mail": 100}
"""How seldom each costly comparison is made. The report is worded at every position."""


def depth_for(rng):
    due = {name: rng.randrange(seldom) == 0 for name, seldom in ONE_IN.items()}
    worded = ("report", *[rng.choice(OTHER_LETTERS)] * due["worded"])
    drawn = (rng.choice(("report", "report", *OTHER_LETTERS)),) * due["drawn"]
    return Depth(worded, drawn, due["auto"], due["by mail"])


def examine(id_, seed, most=MOST_MAILS, depth=depth_for):
    """One game's tally: the position before each mail, as one side sees it."""
    started, scenario = time.process_time(), Catalog().scenario(id_)
    player, standing, chemical = STYLES[(seed - 1) % len(STYLES)]
    trial, counts, faults = Trial(scenario, seed, ONWARD[standing]), Counter(), []
    trial.play_out(player, standing, chemical, most + trial.onward - 1)
    for index in range(len(trial.mails[:most])):
        rng = Random(f"{id_} {seed} {index}")
        viewer = rng.choice(list(Side))
        try:
            counts += trial.examine(index, viewer, rng, depth(rng))
        except Exception as error:
            what = str(error) if isinstance(error, Leak) else traceback.format_exc(limit=-6)
            faults.append(f"{id_}, seed {seed}, before mail {index + 1}, to {viewer}: {what}")
    gas = "with" if chemical else "without"
    rules = f"Advanced, {gas} gas" if scenario.advanced else "Standard"
    for part in (f"scenario {id_}", f"played by {player}", f"{standing} standing orders", rules):
        counts[f"positions: {part}"] = counts["positions"]
    seconds = round(time.process_time() - started, 1)
    return {"game": [id_, seed], "counts": counts, "faults": faults, "seconds": seconds}


def take(ids, positions, keep=None, workers=None):
    """The tallies of as many games as give so many positions: each scenario's first, and so on."""
    lines = keep.read_text().splitlines() if keep and keep.exists() else []
    kept = {tuple(t["game"]): t for t in map(json.loads, lines) if not t["faults"]}
    games = (game for seed in count(1) for game in product(ids, [seed]) if game not in kept)
    tallies, running, workers = list(kept.values()), set(), workers or os.cpu_count()
    with ProcessPoolExecutor(workers, initializer=gc.set_threshold, initargs=(50_000,)) as pool:
        while (short := _tried(tallies) < positions) or running:
            while short and len(running) < workers:
                running.add(pool.submit(examine, *next(games)))
            ended, running = wait(running, return_when=FIRST_COMPLETED)
            for tally in (game.result() for game in ended):
                tallies.append(tally)
                if keep:
                    with keep.open("a") as file:
                        print(json.dumps(tally), file=file)
                (id_, seed), passed = tally["game"], tally["counts"].get("positions", 0)
                done = f"{id_}, seed {seed}: {passed} positions, {tally['seconds']} s"
                print(done, *tally["faults"], sep="\n", flush=True)
    return tallies


def _tried(tallies):
    return total(tallies)["positions"] + sum(len(tally["faults"]) for tally in tallies)


def total(tallies):
    return sum((Counter(tally["counts"]) for tally in tallies), Counter())


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("ids", nargs="*", metavar="ID", default=Catalog().ids())
    parser.add_argument("--positions", type=int, default=5000, metavar="N")
    parser.add_argument("--keep", type=Path, metavar="FILE")
    parser.add_argument("--workers", type=int, metavar="N")
    asked = parser.parse_args()
    tallies = take(asked.ids, asked.positions, asked.keep, asked.workers)
    for name, number in sorted(total(tallies).items()):
        print(f"{number:7} {name}")
    faults = [fault for tally in tallies for fault in tally["faults"]]
    print(f"{len(tallies)} games, {sum(tally['seconds'] for tally in tallies):.0f} CPU-seconds")
    print("\n".join(faults) or "No leak was found.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
