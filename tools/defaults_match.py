"""Measures today's defaults against those of an earlier revision, which it reads from git.

    python -m tools.defaults_match REVISION [ID ...] [--pairs 4] [--seed 1] [--keep FILE]

`bot` makes both sides' own moves. It takes the offered set-up, and leaves reactions, advances and
all that the enemy's move brings to the defaults. One side has today's and the other the revision's.
A pair is two games with one seed and the sides swapped, and is better if its two margins add up to
more than nothing.
"""

import argparse
import json
import re
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import fmean
from types import ModuleType, SimpleNamespace
from unittest.mock import patch

from engine.decisions import Topic
from engine.forces import Side
from engine.interpreting import deployment
from engine.orders import Proceed
from engine.policies import defaults, questions
from engine.policies.choice import Choice
from pbem.bot import planner
from pbem.bot.players import PLAYERS
from pbem.bot.strong.level import STRONG
from pbem.catalog import Catalog
from pbem.selfplay import Played, play_game

MODULES = (
    "engine.interpreting.deployment",
    "engine.interpreting.losses",
    "engine.interpreting.aim_and_retreat",
    "engine.advice.odds",
    "engine.policies.advanced",
    "engine.policies.defence",
    "engine.policies.defaults",
)
"""The modules that hold the defaults, each after those that it imports."""
OFFERS = ("offered_placements", "offered_positions", "offered_bridges", "offered_minefields")


def defaults_at(revision):
    """The revision's `default_orders` and offers, running on today's rules."""
    today = {name: sys.modules[name] for name in MODULES}

    def install(name, module):
        package, _, last = name.rpartition(".")
        sys.modules[name] = module
        setattr(sys.modules[package], last, module)

    try:
        for name in MODULES:
            path = f"{revision}:{name.replace('.', '/')}.py"
            source = subprocess.check_output(["git", "show", path], text=True)
            install(name, module := ModuleType(name))
            exec(compile(source, path, "exec"), vars(module))
        offers = {name: getattr(sys.modules[MODULES[0]], name) for name in OFFERS}
        return SimpleNamespace(default_orders=module.default_orders, **offers)
    finally:
        for name, module in today.items():
            install(name, module)


def play(scenario, seed, side, earlier):
    """The margin of the side that has today's defaults."""
    today, way_out = defaults._choice, questions.way_out
    bot, played = PLAYERS["bot"], Played(seed)

    def choice(state, decision, spared, judgement):
        # Free positions used to be dug with no decision, in the hexes that the default now names.
        if decision.side is side or decision.topic is Topic.ENTRENCH:
            return today(state, decision, spared, judgement)
        return Choice(tuple(earlier.default_orders(state, decision, spared)))

    def halting(state, decision):  # a stack used to drive on through any fire
        return way_out(state, decision) if decision.side is side else Proceed()

    def offer(name):
        return lambda state, to: getattr(deployment if to is side else earlier, name)(state, to)

    def without_advances(briefing, rng):
        mail = bot(briefing, rng)
        return re.sub(r"(?m)^\s*advance .*\n", "", mail).strip() or mail

    with ExitStack() as patches:
        patches.enter_context(patch.object(defaults, "_choice", choice))
        patches.enter_context(patch.object(questions, "way_out", halting))
        for module in (questions, planner):
            offers = {name: offer(name) for name in OFFERS if hasattr(module, name)}
            patches.enter_context(patch.multiple(module, **offers))
        patches.enter_context(patch.dict(PLAYERS, bot=without_advances))
        patches.enter_context(patch.dict(STRONG.moves))
        del STRONG.moves[Topic.PLACE]
        play_game(scenario, played, dict.fromkeys(Side, "bot"), "default")
    return played.margin if side is Side.NATO else -played.margin


def standings(pairs):
    rows = ["| Scenario | Better pairs | Level | Mean margin |", "|---|---|---|---|"]
    for id_ in [*sorted({pair["id"] for pair in pairs}), "All"]:
        sums = [sum(pair["margins"]) for pair in pairs if id_ in (pair["id"], "All")]
        better = f"{sum(each > 0 for each in sums)} of {len(sums)}"
        rows.append(f"| {id_} | {better} | {sums.count(0)} | {fmean(sums) / 2:+.1f} |")
    return "\n".join(rows)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("revision")
    parser.add_argument("ids", nargs="*", metavar="ID", default=Catalog().ids())
    parser.add_argument("--pairs", type=int, default=4, metavar="N", help="for each scenario")
    parser.add_argument("--seed", type=int, default=1, metavar="N", help="that of the first pair")
    parser.add_argument("--keep", type=Path, metavar="FILE", help="add to it, and go on from it")
    asked = parser.parse_args()
    earlier, kept = defaults_at(asked.revision), asked.keep and asked.keep.exists()
    pairs = list(map(json.loads, asked.keep.read_text().splitlines())) if kept else []
    scenarios = {id_: Catalog().scenario(id_) for id_ in asked.ids}
    for seed in range(asked.seed, asked.seed + asked.pairs):
        for id_, scenario in scenarios.items():
            if any((pair["id"], pair["seed"]) == (id_, seed) for pair in pairs):
                continue
            margins = [play(scenario, seed, side, earlier) for side in Side]
            pairs.append({"id": id_, "seed": seed, "margins": margins})
            print(f"{id_} {seed}: {margins}, {time.process_time():.0f} CPU-seconds", flush=True)
            if asked.keep:
                with asked.keep.open("a") as file:
                    print(json.dumps(pairs[-1]), file=file)
    print(standings(pairs))


if __name__ == "__main__":
    main()
