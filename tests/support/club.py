"""People who hold tournaments by mail, on tiny scenarios."""

import csv
import io
import re
from pathlib import Path

import pytest

from pbem.language.writer import write_orders

GUIDE = (Path(__file__).parents[2] / "docs/hosting/running-a-tournament.md").read_text(
    encoding="utf-8"
)
LOBBY = re.compile(r": (from the referee|tournament )")
TINY = """
format = 1
id = "{id}"
title = "Tiny {id}"
summary = "One regiment meets a weak brigade."
rows = [44, 48]
turns = 2

[[setup]]
side = "nato"
stage = "deploy"

[[setup.group]]
forces = [{{ formation = "35", change = {{ marder = -6 }} }}]
zone = {{ text = "near Volkach", within = 2, of = {{ hexes = [4610] }} }}

[[reinforcement]]
turn = 2
forces = ["20g", "55"]
zone = {{ text = "the east edge", edge_between = [4401, 4801] }}

[victory]
scale = {{ marginal = 3, decisive = 9 }}

[[victory.award]]
side = "nato"
points = 5
text = "no Pact step eliminated"
if_none = {{ count = "losses", of = "pact" }}
"""
"""If nobody fights, NATO wins by 5."""

on_sqlite = pytest.mark.parametrize("make_database", ["sqlite"], indirect=True)


def at(name):
    return f"{name.lower()}@example.org"


def confirmation(mail):
    """The line that a request to confirm tells its reader to send."""
    text = " ".join(mail.text.split())
    line, code = re.search(r'with the words "(.+?)" and the code (\w+)', text).groups()
    reason = mail.body.facts["reason"]
    return f"{line} {code}" + (f" because {reason}" if reason else "")


def table_in(mail):
    """The attached cross-table, by player."""
    (file,) = (a for a in mail.message.iter_attachments() if a.get_content_type() == "text/csv")
    return {row["Player"]: row for row in csv.DictReader(io.StringIO(file.get_content()))}


class Club:
    """It knows only what has come by mail. Mary moderates."""

    def __init__(self, host, monkeypatch, scenarios=("tiny",)):
        self.host, self.folder = host, host.home / "scenarios"
        self.folder.mkdir()
        for id_ in scenarios:
            (self.folder / f"{id_}.toml").write_text(TINY.format(id=id_))
        host.config.scenario_dirs = (self.folder,)
        monkeypatch.setattr(
            "pbem.referee.outgoing.rendering.enclosures", lambda *_: ()
        )  # Zips are slow.

    def join(self, *names):
        self.host.serve(*(self.host.fresh(at(name), "help") for name in names))
        self.host.serve(*(self._reply(name, f"display name {name}") for name in names))

    def open(self, players, *settings, kind="round-robin tiny"):
        self.join("Mary", *players)
        lines = [f"tournament create cup {kind}", *(f"tournament set cup {s}" for s in settings)]
        assert self.say("Mary", "\n".join(lines)).says("You have created it")
        self.host.serve(*(self._reply(name, "tournament enter cup") for name in players))

    def begin(self, players, *settings, **options):
        self.open(players, *settings, **options)
        return self.say("Mary", "tournament start cup")

    def say(self, name, words):
        """In reply to his last mail from the lobby. Returns the first mail that he then gets."""
        mails = self.host.serve(self._reply(name, words))
        return next(mail for mail in mails if mail.to == at(name))

    def confirm(self, name, words):
        """Send a command that must be confirmed, and then its confirmation."""
        return self.say(name, confirmation(self.say(name, words)))

    def refusal(self, name, words):
        (error,) = self.say(name, words).errors
        return f"{error.reason}. {error.advice}"

    def circular(self, name):
        return next(m for m in self.mails_to(name) if m.kind == "tournaments/circular")

    def mails_to(self, name):
        """The latest first."""
        return [mail for mail in reversed(self.host.mails) if mail.to == at(name)]

    def standings(self):
        return self.say("Mary", "tournament standings cup")

    def games(self):
        """This round's, as (name, NATO, Pact)."""
        text = " ".join(self.standings().text.split())
        return re.findall(r"- (\S+): (\w+) \(NATO.*?\) against (\w+) \(Pact", text)

    def report(self, name, game):
        reports = (mail for mail in self.mails_to(name) if mail.kind == "report")
        return next(mail for mail in reports if mail.message["Subject"].endswith(game))

    def write(self, name, game, words):
        return self.host.serve(self.report(name, game).reply(words))

    def move(self, game, *players):
        """Whoever is asked sends what his report offers. False once the game is over."""
        for name in players:
            briefing = self.report(name, game).body.briefing
            if question := briefing.question:
                orders = question.offered or question.quick[-1:]
                self.write(name, game, write_orders(orders, briefing.view.scenario.board))
                return True
        return False

    def play_out(self, game, *players):
        for _ in range(40):
            if not self.move(game, *players):
                return
        raise AssertionError(f"{game} does not end")

    def resign(self, *seats):
        """Each is (name, game)."""
        asked = self.host.serve(*(self.report(*seat).reply("resign") for seat in seats))
        codes = [(m, re.search(r"the code\s+(\w+)", m.text)) for m in asked if m.kind == "resign"]
        assert len(codes) == len(seats)
        self.host.serve(*(mail.reply(f"resign {code[1]}") for mail, code in codes))

    def _reply(self, name, words):
        lobby = (m for m in self.mails_to(name) if LOBBY.search(m.message["Subject"]))
        return next(lobby).reply(words)
