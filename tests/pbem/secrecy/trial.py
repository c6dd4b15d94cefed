"""One seeded game, and the twins of its positions."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field
from random import Random

from engine.forces import Side
from engine.scenario import Scenario
from engine.serialization import to_json
from pbem.bot.players import PLAYERS
from pbem.language.writer import write_orders
from tests.pbem.secrecy import obtainable
from tests.pbem.secrecy.by_mail import require_same_post
from tests.pbem.secrecy.disclosure import Watched, compare
from tests.pbem.secrecy.ledger import differences
from tests.pbem.secrecy.obtainable import read, require_same
from tests.pbem.secrecy.twins import CHANGES, twin_of, varied


@dataclass(frozen=True)
class Mail:
    """A mail of the game that was really played, with the game before and after it."""

    before: str
    side: Side
    text: str
    answers: list
    runs: dict
    receipt: object
    after: str
    plan: dict
    """The Pact's, afterwards."""


@dataclass(frozen=True)
class Depth:
    """The comparisons that cost too much to be made at every position."""

    worded: tuple = ("report",)
    drawn: tuple = ()
    auto: bool = False
    by_mail: bool = False


@dataclass
class Trial:
    scenario: Scenario
    number: int
    """The seed, as `pbem game new --seed` takes it."""
    onward: int = 2
    """Twins are played on for so many mails, unless the rules part them sooner."""
    mails: list = field(default_factory=list)
    _outcomes: dict = field(default_factory=dict)

    @property
    def seed(self):
        return hashlib.sha256(str(self.number).encode()).digest()

    def load(self, saved):
        return Watched.load(self.scenario, self.seed, saved)

    def play(self, game, side, text):
        """Add a mail to those that were really played. Its writer has had his report."""
        before = game.save()
        game.take_runs()
        receipt = _submit(game, side, text)
        assert not receipt.verdict.errors, (text, receipt.verdict.errors)
        runs = game.take_runs()
        answers = [each.answer for each in game.take_record().answers if each.side is side]
        after = game.save(), dict(game.state.plan)
        self.mails.append(Mail(before, side, text, answers, runs, receipt, *after))

    def play_out(self, player, standing, chemical, most):
        game, rng = Watched.start(self.scenario, self.seed, chemical=chemical), Random(self.number)
        for side in Side if standing != "default" else ():
            _submit(game, side, f"{standing} everything")
        while (side := game.awaited) and len(self.mails) < most:
            self.play(game, side, PLAYERS[player](game.briefing(side), rng))

    def examine(self, index, viewer, rng, depth, changes=CHANGES):
        """Compare the position before a mail with a twin. Returns the counts, or raises Leak."""
        mail, game = self.mails[index], self.load(self.mails[index].before)
        twin = twin_of(game, self.seed, viewer, rng, changes)
        if not (differing := twin and differences(game, twin, viewer.enemy)):
            return Counter(["no twin"])
        counts = Counter(["positions", *(f"differed: {kind}" for kind in differing)])
        under_way = game.state.mission or game.state.tracks.strike
        counts["positions: inside a mission or a strike"] += bool(under_way)
        counts["positions: the viewer is awaited"] += mail.side is viewer
        pry, queries = obtainable.prying(game.state, viewer, rng)
        orders = mail.text if mail.side is viewer else pry
        counts += _compare_at_rest(game, twin, viewer, (orders, pry, queries), depth)
        saved = [(each.save(), each.turn, each.awaited) for each in (game, twin)]
        played = list(self._play_on(index, twin, viewer, rng, differing, counts))
        if depth.by_mail:
            asking = rng.choice([f"check\n{orders}\n{queries}", f"{pry}\nmarch", "offer draw\npad"])
            sent = require_same_post(self.scenario.id, self.number, saved, viewer, asking, played)
            counts.update(["by mail: positions", *(f"by mail: {mail.kind}" for mail in sent)])
        return counts

    def _play_on(self, index, twin, viewer, rng, differing, counts):
        """Yields each mail that left the twins alike, with its text for either."""
        for mail in self.mails[index : index + self.onward]:
            text = mail.text if mail.side is viewer else self._enemys(mail, twin, rng)
            receipt = _submit(twin, mail.side, text)
            if mail.side is viewer:
                require_same("the answer to his orders", mail.receipt.verdict, receipt.verdict)
            elif receipt.verdict.errors:
                counts["parted by: his mail does not fit the twin"] += 1
                return
            if twin.state.plan != mail.plan:
                differing = differing | {"plan"}
            alike, why = compare(mail.runs[viewer], twin.take_runs()[viewer], viewer, differing)
            for one, other in alike:
                require_same("the news", one.got, other.got)
                require_same("what is chosen next", one.choice, other.choice)
                counts.update(f"hidden in events: {kind}" for kind in _unlike(one.full, other.full))
            if why:
                counts[f"parted by: {why}"] += 1
                return
            awaited, report = self._outcome(mail.after, viewer)
            require_same("who is awaited", awaited, twin.awaited)
            if mail.side is viewer:
                require_same("whether play moved on", mail.receipt.played, receipt.played)
            require_same("the next report", report, to_json(twin.briefing(viewer)))
            counts["mails played on"] += 1
            counts["mails played on: with other secrets in the enemy's"] += text != mail.text
            yield mail.side, (mail.text, text)

    def _outcome(self, saved, viewer):
        if (saved, viewer) not in self._outcomes:
            game = self.load(saved)
            self._outcomes[saved, viewer] = game.awaited, to_json(game.briefing(viewer))
        return self._outcomes[saved, viewer]

    def _enemys(self, mail, twin, rng):
        """His mail with other secrets in it, if there can be such a one."""
        orders = [line.order for line in read(twin, mail.text).lines]
        if (others := varied(orders, mail.answers, self.scenario.forces, rng)) != orders:
            text = write_orders(others, self.scenario.board)
            if not twin.check(mail.side, read(twin, text).lines).errors:
                return text
        return mail.text


def _submit(game, side, text):
    game.mark_reported(side)
    return game.submit(side, read(game, text).lines)


def _compare_at_rest(game, twin, viewer, texts, depth):
    ones, others = (obtainable.letters(each, viewer, *texts) for each in (game, twin))
    obtainable.require_same_letters(ones, others)
    counts = Counter(f"as data: {name}" for name in ones)
    for name in [name for name in ones if name in depth.worded + depth.drawn]:
        drawing = name in depth.drawn
        parts = obtainable.require_same_mail(name, ones[name], others[name], drawing=drawing)
        counts.update(f"as mailed: {name}, {part}" for part in parts)
    if depth.auto and game.awaited is viewer:
        require_same("what `auto` writes", *(obtainable.auto(g, viewer) for g in (game, twin)))
        counts["as mailed: what `auto` writes"] += 1
    return counts


def _unlike(ones, others):
    return {one.kind for one in ones if one not in others}
