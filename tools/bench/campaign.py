"""One game of the largest scenario, played by mail from first to last in this process."""

import io
from dataclasses import dataclass
from functools import cache
from statistics import median

from PIL import Image

from engine.forces import Side
from pbem.demo.correspondent import attached_briefing, parse
from pbem.referee.games.names import game_called
from pbem.referee.games.open_game import resume
from tools.bench.figures import Figure, ms
from tools.bench.referee import new_referee
from tools.bench.scripts import LARGE, SMALL

KB = 1000


@dataclass(frozen=True)
class Report:
    size: int
    html: int
    whole_map: int | None
    archived: bool
    """It is a game's last, and carries the archive."""


@dataclass(frozen=True)
class Step:
    """One order mail."""

    turn: int
    loading: float
    """The time to load the game, as this mail found it."""
    handling: float
    drawing: float
    reports: list[Report]


@dataclass(frozen=True)
class Campaign:
    steps: list[Step]
    middle: range
    """The turns that count as mid-game."""
    painting: list[float]
    """The whole map, for each side in each of those turns."""
    encoding: list[float]
    """Those same pictures, by Pillow alone."""


def whole_map(run):
    game = _campaign(run)
    painting, encoding = median(game.painting), median(game.encoding)
    ratio = median(p / e for p, e in zip(game.painting, game.encoding, strict=True))
    sizes = [r.whole_map for step in game.steps for r in step.reports if r.whole_map]
    baseline = f"{ms(painting)} against {ms(encoding)} to encode it"
    yield Figure("Whole-map PNG, caches warm", ratio, "times", baseline, at_most=1.5)
    yield _largest("Whole-map PNG", sizes, 900)


def orders(run):
    game = _campaign(run)
    steps = [step for step in game.steps if step.turn in game.middle and len(step.reports) == 2]
    took, encoding = median(s.handling + s.drawing for s in steps), median(game.encoding)
    baseline = f"{ms(took)} against {ms(encoding)} to encode the whole map; {len(steps)} mails"
    yield Figure("Order mail to both reports, median", took / encoding, "times", baseline, 2.5)
    yield Figure("  reading and playing it", median(s.handling for s in steps) * 1000, "ms")
    yield Figure("  drawing both", median(s.drawing for s in steps) * 1000, "ms")
    yield Figure("  the slowest mail", max(s.handling + s.drawing for s in steps) * 1000, "ms")


def loading(run):
    steps = _campaign(run).steps
    first, last = (median(s.loading for s in steps if s.turn == t) for t in (1, steps[-1].turn))
    what = f"Loading at turn {steps[-1].turn}"
    baseline = f"{ms(last)} against {ms(first)} at turn 1"
    yield Figure(what, last / first, "times", baseline, at_most=1.2, at_least=0.8)
    times = [step.loading for step in steps]
    usual = f"median {ms(median(times))}"
    yield Figure("Loading, the slowest position", max(times) * 1000, "ms", usual, at_most=50)


def sizes(run):
    reports = [report for step in _campaign(run).steps for report in step.reports]
    plain = [r.size for r in reports if not (r.whole_map or r.archived)]
    yield _largest("Report as mailed", plain, 400)
    yield _largest("Report with the archive", [r.size for r in reports if r.archived], 400)
    yield _largest("Report with the whole map", [r.size for r in reports if r.whole_map], 1600)
    yield _largest("Report's HTML", [r.html for r in reports], 100)


def _largest(what, sizes, most):
    baseline = f"median {median(sizes) / KB:.0f} kB, of {len(sizes)}"
    return Figure(f"{what}, largest", max(sizes) / KB, "kB", baseline, at_most=most)


@cache
def _campaign(run):
    with new_referee(run, "campaign") as referee:
        match = referee.start("campaign", run.size(LARGE, SMALL))
        last = match.moves[-1].turn
        game = Campaign([], range(last // 3 + 1, last - last // 3 + 1), [], [])
        referee.draw()
        first = referee.send_all()
        while match.moves:
            turn, (scenario, _) = match.moves[0].turn, _load(referee, match)
            if turn in game.middle and turn != game.steps[-1].turn:
                for side in Side:
                    mail = parse(match.latest[match.seats[side].address])
                    _paint(referee, attached_briefing(mail, scenario), game)
            loading = median(run.timed(_load, referee, match) for _ in range(run.size(7, 1)))
            handling = run.timed(referee.handle, match.next_orders())
            drawing = run.timed(referee.draw)
            mails = (*first, *referee.send_all())
            reports = [_measured(mail) for mail in mails if b"view.json" in mail]
            game.steps.append(Step(turn, loading, handling, drawing, reports))
            first = []
            referee.check_played()
    return game


def _load(referee, match):
    with referee.database.reading() as db:
        return resume(db, game_called(db, match.name))


def _paint(referee, briefing, game):
    def paint():
        return referee.painter.whole(briefing.view, briefing.events)

    def encode():
        picture.save(io.BytesIO(), "PNG", compress_level=6)

    picture = Image.open(io.BytesIO(paint()))
    picture.load()
    assert picture.mode == "P"
    game.painting.append(referee.run.timed(paint))
    game.encoding.append(referee.run.timed(encode))


def _measured(raw):
    mail = parse(raw)
    maps = (part for part in mail.iter_attachments() if part.get_filename() == "map.png")
    whole = next((len(part.get_content()) for part in maps), None)
    archived = any(part.get_content_type() == "application/zip" for part in mail.iter_attachments())
    return Report(len(raw), len(mail.get_body(("html",)).get_content().encode()), whole, archived)
