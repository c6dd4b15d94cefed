"""Plays an enemy who has the source, and guesses the steps that were left to the referee.

python -m tests.pbem.secrecy.guessing [SEEDS]
"""

import sys
from collections import Counter, defaultdict

from engine.forces import Side
from engine.game import Game
from engine.interpreting.groups import next_forming
from engine.orders import ALL, Group, Line
from engine.public_state import Phase
from engine.rules import reinforcements
from pbem.catalog import Catalog

SCENARIOS = ("20.1", "20.2", "20.3", "31.6")


def steps_by_kind(scenario, seed):
    """On each counter, if both sides take every offer and name only formations as they arrive."""
    game = Game.start(scenario, bytes([seed]))
    while game.state.tracks.phase is Phase.SETUP and game.pending.topic != "strike":
        assert game.submit(
            game.awaited, [*map(Line, game.briefing(game.awaited).question.offered)]
        ).played
    state = game.state.copy()
    set_up = {id_ for id_, unit in state.units.items() if unit.hex}
    for contingent in scenario.contingents:
        if contingent.turn > 1:
            reinforcements.call_up(state, contingent)
    state.tracks.phase = Phase.MISSION
    for side in Side:
        while forming := next_forming(state, side, Group((ALL,)), ALL):
            reinforcements.form(state, side, forming)
    found = {("helicopters", id_): flight.steps for id_, flight in state.flights.items()}
    for id_, unit in state.units.items():
        if not unit.kind.hq:
            found["set-up" if id_ in set_up else "arrivals", id_] = unit.steps
    return found


def main(seeds):
    counters, best_guess = Counter(), Counter()
    for scenario in map(Catalog().scenario, SCENARIOS):
        seen = defaultdict(Counter)
        for seed in range(seeds):
            for key, steps in steps_by_kind(scenario, seed).items():
                seen[key][steps] += 1
        for key, steps in seen.items():
            counters[key[0]] += steps.total()
            best_guess[key[0]] += max(steps.values())
    for kind, count in counters.items():
        print(f"{kind}: of {count} counters, the best guess gets {best_guess[kind] / count:.0%}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20)
