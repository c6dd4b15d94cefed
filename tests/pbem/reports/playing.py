"""Plays real games, and gives each report that a side would be sent."""

from engine.forces import Side
from engine.game import Game
from pbem.catalog import Catalog
from pbem.language.reader import read_orders
from pbem.reports.letters import Echo
from tests.pbem.reports.samples import report


class Table:
    def __init__(self, scenario_id, seed=b"reports", *, chemical=False):
        self.scenario = Catalog().scenario(scenario_id)
        self.game = Game.start(self.scenario, seed, chemical=chemical)
        self.reports = [self.report(side, first=True) for side in Side]

    def read(self, text):
        reading = read_orders(text, self.scenario.board, self.scenario.forces)
        assert not reading.errors, reading.errors
        return reading

    def report(self, side, **changes):
        routine = bool(self.game.awaited) and "first" not in changes
        body = report(self.game.briefing(side), routine=routine, **changes)
        self.game.mark_reported(side)
        return body

    def send(self, text):
        side, reading = self.game.awaited, self.read(text)
        verdict = self.game.submit(side, reading.lines).verdict
        assert not verdict.errors, (text, verdict.errors)
        self.reports.append(self.report(side, echo=Echo(reading.written, verdict)))
        if self.game.awaited is not side:
            self.reports.append(self.report(side.enemy))
