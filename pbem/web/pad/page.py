"""Builds the order pad's HTML file, with its data, scripts and styles inside."""

import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import sha256

from jinja2 import Template

from engine.advice.menu.build import menu
from engine.advice.menu.types import Menu
from engine.briefing import Briefing
from engine.view import SeenUnit, View
from pbem.language.writer import write_order
from pbem.mail.compose import Attachment
from pbem.reports.layout import LONGEST_LINK, ReplyLinks
from pbem.reports.letters import Letter, PadReply, Report
from pbem.templating import TEMPLATES, environment, scripts_of
from pbem.web.pad.menu_json import menu_json
from pbem.web.pad.vector_map import vector_map
from pbem.web.tabletop.counters import Counters
from pbem.web.tabletop.grid import geography
from pbem.web.tabletop.overlay import Overlay, markers_in_words
from pbem.web.tabletop.pools import Pictures

_STYLES = ("tabletop/base.css", "tabletop/map.css", "pad/pad.css")
_TYPE_COMMENT = re.compile(r"^ */\*\*(?:(?!\*/).)*\*/\n|/\*\*.*?\*/ ?", re.DOTALL | re.MULTILINE)


def pads(letter: Letter, subject: str) -> tuple[Attachment, ...]:
    """The pad to attach to a letter, if any. `subject` is that of its `mailto:` links."""
    body = letter.body
    if not (isinstance(body, Report | PadReply) and body.pad and letter.game):
        return ()
    html = order_pad(body.briefing, letter.game, ReplyLinks(letter.reply_to, subject))
    return (Attachment("pad.html", "text/html", html.encode()),)


def order_pad(briefing: Briefing, game: str, links: ReplyLinks) -> str:
    """The pad's HTML for a briefing with a question. The same arguments give the same text."""
    assert briefing.question is not None
    view, decision, offered = briefing.view, briefing.question.decision, menu(briefing)
    data = {
        **position(briefing, _spares(view, offered)),
        "menu": menu_json(offered, view.scenario.board),
        "focus": decision.hex and str(decision.hex),
        "points": {each.source: each.left for each in briefing.points},
        "link": links.link(()),
        "longestLink": LONGEST_LINK,
    }
    style, script = _joined(_STYLES), _script()
    return _template().render(
        game=game,
        view=view,
        decision=decision,
        data=data,
        links=links,
        waiting=[write_order(o, view.scenario.board) for o in briefing.held + briefing.queued],
        held=bool(briefing.held),
        style=style,
        script=script,
        digest=_digest,
    )


def _spares(view: View, offered: Menu) -> Iterator[SeenUnit]:
    yield from offered.arrivals
    supplies = offered.deployment.supplies if offered.deployment else ()
    for id_ in dict.fromkeys(id_ for supply in supplies for id_ in supply.counters):
        yield SeenUnit(view.scenario.forces.counters[id_], None, 1)


@cache
def _script() -> str:
    """The pad's scripts as one, without the comments that are only for the type checker."""
    return _TYPE_COMMENT.sub("", _joined(scripts_of("pad")))


@cache
def _joined(paths: tuple[str, ...]) -> str:
    return "".join((TEMPLATES / path).read_text(encoding="utf-8") for path in paths)


def _digest(text: str) -> str:
    """The hash by which the Content-Security-Policy allows the page's own script or style."""
    return f"sha256-{b64encode(sha256(text.encode()).digest()).decode()}"


@cache
def _template() -> Template:
    return environment().get_template("pad/pad.html")


def position(briefing: Briefing, extra: Iterable[SeenUnit]) -> dict[str, object]:
    """The map and its counters as JSON. `extra` are counters that orders could bring on."""
    view, pictures = briefing.view, Pictures()
    overlay, counters = Overlay(view.scenario, pictures), Counters(pictures)
    units = [
        {
            "id": unit.id,
            "hex": unit.hex,
            "steps": unit.steps,
            "face": counters.face(unit, view),
            "own": unit.side is view.side,
            "formation": unit.counter.formation.id,
            "contingent": unit.contingent,
            "range": unit.counter.kind.range,
        }
        for unit in (*view.units, *extra)
    ]
    frame = {
        "ground": overlay.ground(view),
        "action": overlay.action(view, ()),
        "tokens": overlay.hex_markers(view, ()),
        "fights": overlay.fights(()),
        "markers": 0,
    }
    return {
        **geography(view.scenario),
        "ground": vector_map(view.scenario),
        "frame": frame,
        "units": units,
        "layers": overlay.layers.things(),
        "markers": [markers_in_words(view, ())],
        "counters": counters.printed,
        "faces": counters.faces.things(),
        "flags": counters.flags(),
        "pictures": pictures.encoded(),
    }
