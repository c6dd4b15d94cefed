"""Each line that the pad's data can make, put to the referee by itself."""

from collections import Counter
from itertools import islice
from random import Random

import pytest

from engine.advice.menu.build import menu
from engine.events import Moved
from engine.rules.stacking import may_stack
from engine.state import Unit
from pbem.language.writer import write_order
from pbem.web.pad.menu_json import menu_json
from tests.pbem.web.pad.positions import errors_in, lines_of, pad_of, questions


class Trial:
    """Tries `each` of the hexes of every move and choice, and `most` of those in all."""

    def __init__(self, game, rng, each, most):
        self.game, self.rng, self.each, self.most = game, rng, each, most
        self.menu = menu(game.briefing(game.awaited))
        self.data = menu_json(self.menu, game.state.board)
        self.tried = Counter()

    def run(self):
        for course in self.data["courses"]:
            for going in self.some(course["goings"], self.most):
                self.going(course, going)
            for choice in self.some(course["choices"], self.most):
                self.choice(course, choice)
        for lines in self.data["answers"]:
            self.accept(*lines)
        if self.data["deployment"]:
            self.deployment(self.data["deployment"])
        return self.tried

    def some(self, things, most):
        things = list(things)
        return self.rng.sample(things, min(most, len(things)))

    def area(self, number):
        return [h for first, last in self.data["areas"][number] for h in range(first, last + 1)]

    def ways(self, number):
        found, path = self.data["ranges"][number], ()
        if "area" in found:
            yield from ((hex_, None) for hex_ in self.area(found["area"]))
        numbers = iter(found.get("tree", ()))
        for depth, offset, cost in zip(numbers, numbers, numbers, strict=True):
            path = (*path[: depth - 1], (0, *path)[depth - 1] + offset)
            if cost:
                yield path[-1], path

    def has_room(self, id_, hex_, steps=None):
        state = self.game.state
        arrival = next((unit for unit in self.menu.arrivals if unit.id == id_), None)
        steps = steps or (arrival or state.units[id_]).steps
        return may_stack([*state.stack(hex_), Unit(state.scenario.forces.counters[id_], 0, steps)])

    def accept(self, *lines):
        text = "\n".join(filter(None, lines))
        run = self.game.dry_run(self.game.awaited, lines_of(self.game, text))
        assert not run.verdict.errors, text
        self.tried.update(line.split()[0] for line in text.splitlines())
        return run

    def going(self, course, going):
        unit, ways = going["unit"], self.ways(going["range"])
        start = (course["opening"], self.data["forms"].get(unit))
        if "attack" in going:
            objectives = self.data["objectives"].items()
            targets = [hex_ for hex_, each in objectives if unit in each["posts"]]
            hex_ = self.rng.choice([None, *targets])
            groups = ([unit, other] for other in going["needs"]) if "needs" in going else [[unit]]
            lines = (going["attack"][not hex_].format(hex=hex_, units=" ".join(g)) for g in groups)
            if "needs" in going:  # with a partner that is near enough, and can be paid for
                lines = (x for x in lines if not errors_in(self.game, f"{start[0] or ''}\n{x}"))
            if (opening := next(lines, None)) is None:
                return
            start = (*start, opening)
        for hex_, path in self.some((w for w in ways if self.has_room(unit, w[0])), self.each):
            run = self.accept(*start, going["order"].format(units=unit, hex=hex_))
            taken = tuple(h for e in run.events if isinstance(e, Moved) for h in e.path)
            if path and " toward " not in going["order"]:
                assert taken == path[: len(taken)]
        if "exit" in going:
            self.accept(*start, going["exit"].format(units=unit))

    def choice(self, course, choice):
        """Try a choice. Its attack is one on the ground, since an air assault may turn back."""
        start, counters = [course["opening"]], self.game.state.scenario.forces.counters
        if choice["when"] == "in an attack":
            attacks = (
                going["attack"][0].format(hex=hex_, units=going["unit"])
                for hex_, objective in self.data["objectives"].items()
                for going in course["goings"]
                if going["unit"] in objective["posts"] and "attack" in going
                if "needs" not in going and not counters[going["unit"]].kind.airmobile
            )
            start.append(next(attacks, None))
            start += self.approach(start) if start[1] else []
        elif choice.get("needsMission"):
            stays = (g["stay"].format(units=g["unit"]) for g in course["goings"] if "stay" in g)
            start.append(next(stays, None))
        if start[1:] != [None]:
            for hex_ in self.some(self.area(choice["area"]) or [None], self.each):
                self.accept(*start, choice["order"].format(hex=hex_, units=choice.get("unit")))

    def approach(self, attack):
        """The moves that bring an attack's units up. A helicopter cannot fire alone (23.31)."""
        warnings = self.accept(*attack).verdict.warnings
        moves = (move for warning in warnings if warning.rule == "11.22" for move in warning.fix)
        return [write_order(move, self.game.state.board) for move in moves]

    def deployment(self, deployment):
        for supply in self.some(deployment["supplies"], self.most):
            unit, layout = supply["counters"][-1], self.rng.choice(deployment["layouts"])
            for hex_ in self.some(self.area(layout[supply["contingent"]]), self.each):
                steps = max(load for load in supply["loads"] if load <= supply["steps"])
                if not supply["near"] and self.has_room(unit, hex_, steps):
                    self.accept(deployment["place"].format(units=unit, hex=hex_, steps=steps))


def try_positions(games, each, most):
    rng = Random(1)
    return sum((Trial(game, rng, each, most).run() for game in games), Counter())


def test_a_sample_of_the_standard_game():
    tried = try_positions(islice(questions("20.1", 1), 8), each=1, most=4)
    assert tried.keys() >= {"blow", "plan", "place", "march", "move"}


def test_a_sample_of_the_advanced_game():
    tried = try_positions(islice(questions("31.6", 1), 5), each=1, most=2)
    assert tried.keys() >= {"strike", "place", "activate"}


@pytest.mark.slow
@pytest.mark.parametrize(
    "scenario", ["20.1", "20.2", "20.3", "20.4", *(f"31.{n}" for n in "123456")]
)
def test_more_of_each_scenario(scenario):
    games = questions(scenario, 2, player="random", ask=True)
    assert try_positions(islice(games, 50), each=1, most=4)["activate"]


@pytest.mark.soak
@pytest.mark.parametrize("scenario", ["20.1", "31.2"])
def test_every_move_of_the_first_positions(scenario):
    games = islice(questions(scenario, 3, ask=True), 12)
    assert try_positions(games, each=10_000, most=10_000)["march"]


def test_the_file_does_not_change_with_what_the_side_cannot_see():
    game = next(g for g in questions("20.1", 1) if g.pending.topic == "activate")
    before = pad_of(game)
    hidden = [unit.id for unit in game.view(game.awaited).units if unit.steps is None]
    for id_ in hidden:
        game.state.units[id_].steps = 9 - game.state.units[id_].steps
    assert hidden
    assert pad_of(game) == before
