"""All that a side can obtain from a game at rest, and the test that twins give the same."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from types import SimpleNamespace

from engine.forces import Side
from engine.serialization import to_json
from engine.visibility.observer import common_view
from pbem.bot.players import PLAYERS
from pbem.language.reader import read_orders
from pbem.lessons.choosing import next_card
from pbem.maps.painter import Painter
from pbem.referee.commands.queries import MailQueries
from pbem.referee.commands.registry import SEAT_COMMANDS
from pbem.reports.letters import Bulletin, CheckResult, Echo, Letter, PadReply, Refusal, Report
from pbem.reports.render import Renderer
from pbem.web.pad.page import pads

PRYING = (
    "march {own} to {there}",
    "march {own} toward {there}",
    "hasty {there} with {own}",
    "assault {there} with all",
    "march {enemy} to {here}",
    "march {spare} to {here}",
    "merge {spare} into {own}",
    "remove {enemy}",
    "kill {enemy}",
    "plan {formation} reserve",
    "activate {formation}",
    "place {own} at {there}",
    "strike {there} with {own}",
    "react {own}",
    "standing retreat never for {enemy}",
    "hold {here}",
    "keep {enemy} for {there}",
    "cancel 1",
    "continue",
    "skip",
    "march {own} to {there} until arrival",
    "next activation\nactivate {command}\nhasty {there} with {command}\nend",
)
"""Lines that ask about the enemy, most of them illegal."""

_TILES = TemporaryDirectory(prefix="pbem-tiles-")


class Leak(AssertionError):
    """Twins differed in something that the viewer can obtain."""


def require_same(what, one, other):
    if one != other:
        one, other = (text if isinstance(text, str) else repr(text) for text in (one, other))
        unlike = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
        start = max(0, next(unlike, min(len(one), len(other))) - 150)
        raise Leak(f"{what} differs:\n  {one[start:][:300]}\n  {other[start:][:300]}")


def prying(state, viewer, rng):
    """A mail of such a line, and one of queries. They name counters in play or not, alike."""
    counters = sorted(state.scenario.forces.counters.values(), key=lambda counter: counter.id)
    theirs = [counter for counter in counters if counter.side is not viewer]
    ours = [counter for counter in counters if counter.side is viewer]
    own = rng.choice([unit.counter for unit in state.on_map(viewer)] or ours)
    enemy = rng.choice([unit.counter for unit in state.on_map(viewer.enemy)] or theirs)
    anywhere, markers = sorted(state.scenario.area), state.markers
    telling = [*state.hexes_held(viewer.enemy), *markers.mines]
    names = {
        "own": own.id,
        "command": own.formation.division or own.formation.id,
        "enemy": enemy.id,
        "spare": rng.choice(theirs).id,
        "formation": enemy.formation.id,
        "here": rng.choice(sorted(state.hexes_held(viewer)) or anywhere),
        "there": rng.choice(sorted(telling) or anywhere),
    }
    queries = "map\nmap {there}\nmap threats\nmap cover\nreach {own}\nreach {enemy}\nreach {spare}"
    return rng.choice(PRYING).format(**names), queries.format(**names)


def read(game, text):
    return read_orders(text, game.state.scenario.board, game.state.scenario.forces)


def answer_queries(reading, view):
    answers = []
    call = SimpleNamespace(answer=answers.append)
    actions, problems = MailQueries(reading, SEAT_COMMANDS).prepare(call, view)
    for action in actions:
        action()
    return answers, problems


def letters(game, viewer, orders, pry, queries):
    """By name: his report, an observer's, and the answers to all that he may ask."""
    briefing, tried, pried = game.briefing(viewer), read(game, orders), read(game, pry)
    dry_run = game.dry_run(viewer, tried.lines)
    answers, problems = answer_queries(read(game, queries), briefing.view)
    verdict = game.check(viewer, pried.lines) if orders != pry else dry_run.verdict
    verdict = replace(verdict, errors=pried.errors + verdict.errors + problems)
    report = Report(briefing, False, False, "hash", None, False, None, False)
    watched = common_view({side: game.view(side) for side in Side})
    bodies = {
        "report": replace(report, lesson=next_card(briefing, ())),
        "bulletin": Bulletin(watched, (), briefing.score, dict.fromkeys(Side, "A"), False, None),
        "pad": PadReply(briefing),
        "check": CheckResult(Echo(tried.written, dry_run.verdict), dry_run),
        "refusal": Refusal(Echo(pried.written, verdict), briefing),
    } | {_name_of(answer): answer for answer in answers}
    return {name: Letter("twin", "judge@example.org", None, body) for name, body in bodies.items()}


def _name_of(answer):
    details = (name for name in ("hex", "threats", "cover") if getattr(answer, name, None))
    return " ".join([answer.kind, *details])


def auto(game, viewer):
    return PLAYERS["auto"](game.briefing(viewer), Random(0))


class _Blind(Painter):
    def whole(self, *_):
        return b""

    action = around = reach = plan = threats = cover = whole


@cache
def _renderer(drawing):
    return Renderer(Painter(Path(_TILES.name)) if drawing else _Blind(None))


def rendered(letter, *, drawing):
    """Each part of the mail by name. Its pictures are empty unless `drawing`."""
    if drawing and isinstance(letter.body, Report):
        letter = replace(letter, body=replace(letter.body, whole_map=True))
    mail = _renderer(drawing).render(letter)
    enclosed = mail.inline + mail.attachments + pads(letter, mail.subject)
    files = {file.filename: file.data for file in enclosed}
    return {"subject": mail.subject, "text": mail.text, "HTML": mail.html} | files


def require_same_letters(ones, others):
    require_same("the kinds of letter", list(ones), list(others))
    for name, letter in ones.items():
        require_same(f"the letter `{name}`", to_json(letter), to_json(others[name]))


def require_same_mail(name, one, other, *, drawing):
    """Returns the names of the parts that were compared."""
    ones, others = (rendered(letter, drawing=drawing) for letter in (one, other))
    require_same(f"the parts of `{name}`", list(ones), list(others))
    for part, content in ones.items():
        require_same(f"the {part} of `{name}`", content, others[part])
    return [part for part, content in ones.items() if content]
