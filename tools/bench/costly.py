"""What the worst mails cost, from the raw mail until every answer is drawn and sent."""

import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from engine.forces import Side
from pbem.catalog import Catalog
from pbem.demo.correspondent import parse
from pbem.mail.addresses import Tag
from pbem.referee.games.names import game_called
from pbem.referee.games.starting import start_game
from pbem.referee.seats import seats_of
from pbem.store.tables.mail import InboxRow, InboxState
from tools.bench.figures import Figure
from tools.bench.referee import JUDGE, mail_from, new_referee
from tools.bench.scripts import SEED
from tools.bench.worst import SCENARIO, WORST

_USUAL_LINES = 30


def worst_mails(run):
    """In a process of its own, so that the memory is that of these mails alone."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_figures, run).result()


def _figures(run):
    with new_referee(run, "worst") as referee:
        usual = _seconds(referee, "usual", WORST["splits"], _USUAL_LINES)
        baseline = f"{usual:.2f} s for a first mail of {_USUAL_LINES} lines"
        figures = [
            Figure(name, _seconds(referee, f"g{n}", WORST[name]), "s", baseline, at_most=5)
            for n, name in enumerate(run.size(WORST, ["long via"]))
        ]
        small, large = (
            _seconds(referee, f"lines{lines}", WORST["many routes"], lines)
            for lines in (_USUAL_LINES, 10 * _USUAL_LINES)
        )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return [
        *figures,
        Figure("Ten times the lines", large / small, "times", f"{small:.2f} s", at_most=12),
        Figure("Peak memory", peak, "MB", at_most=512),
    ]


def _seconds(referee, name, worst, *lines):
    """Of processor time, for NATO's mail in a new game, or for its `confirm` if that is slower."""
    players = {side: f"{side}.{name}@example.org" for side in Side}
    start_game(referee.database, referee.config, name, Catalog().files(SCENARIO), players, SEED)
    *_, (verdict, _) = _insist(referee, name, Side.PACT, worst.pact)
    assert verdict == "accepted", "the Pact's mail did not run"
    return max(seconds for _, seconds in _insist(referee, name, Side.NATO, worst.text(*lines)))


def _insist(referee, name, side, text):
    """The verdict and the time of a mail, and of its `confirm` if it is only proposed."""
    yield (first := _answer(referee, name, side, text))
    if first[0] == "proposed":
        yield _answer(referee, name, side, "confirm")


def _answer(referee, name, side, text):
    began = time.process_time()
    with referee.database.reading() as db:
        seat = next(s for s in seats_of(db, game_called(db, name).id) if s.side is side)
    referee.handle(mail_from(seat.address, Tag(seat.token, seat.question).in_address(JUDGE), text))
    referee.draw()
    mails, seconds = referee.send_all(), time.process_time() - began
    assert mails, "the mail was not answered"
    assert not referee.count(InboxRow.state == InboxState.SET_ASIDE), "a mail was set aside"
    verdicts = {parse(mail)["X-Pbem-Verdict"] for mail in mails}
    return next(each for each in ("refused", "proposed", "accepted") if each in verdicts), seconds
