"""The archives that the site's tests show."""

import json
import re
from dataclasses import replace
from functools import cache

from engine.forces import Side
from pbem.archive import format as f
from tests.pbem.archive.playing import played

MARKUP = "</script><img src=x onerror=alert(1)><!-- \"'&amp; `{{7*7}}` \u2028ü"
WHISPER = "For the Pact's ears only"


def renamed(game, name, **header):
    return replace(game, header=game.header.model_copy(update={"name": name, **header}))


def opening(name, **header):
    """The first few steps of the whole game, which are quick to show."""
    return replace(renamed(played(), name, **header), steps=played().steps[:3])


@cache
def whole():
    """It ends with a remark that one side alone hears."""
    game, at = played(), played().steps[-1].at
    whisper = f.Chat(at=at, role="moderator", text=WHISPER, seen_by=(Side.PACT,))
    return replace(game, steps=(*game.steps, whisper))


def marked_up():
    """With markup wherever a user's words go."""
    result = f.Result(winner=Side.NATO, how=MARKUP, points={Side.NATO: 100, Side.PACT: 0})
    game = opening(
        "markup", title=MARKUP, scenario=MARKUP, nato=f.Player(name=MARKUP), result=result
    )
    start, orders, _ = game.steps
    words = {"at": start.at, "role": "nato", "name": MARKUP, "text": MARKUP}
    steps = (
        start,
        orders.model_copy(update={"text": MARKUP}),
        f.Chat(**words),
        f.Act(**words, act=MARKUP, detail=MARKUP),
    )
    return replace(game, steps=steps)


def tournament():
    def standing(rank, name, points):
        record = {"wins": int(points), "draws": 0, "losses": 0, "tiebreaks": {"Buchholz": 1.5}}
        return f.Standing(rank=rank, name=name, points=points, **record)

    return f.Tournament(
        name="spring",
        system="swiss",
        scenarios=("20.1",),
        finished=True,
        pairings=(
            f.Pairing(round=1, nato="Blue", pact="Red", game="sample", result="pact"),
            f.Pairing(round=1, nato=MARKUP),
            f.Pairing(round=2, nato="Red", pact=MARKUP, game="elsewhere"),
        ),
        standings=(standing(1, "Red", 10), standing(2, MARKUP, 9), standing(3, "Blue", 0.5)),
    )


def data_of(page):
    return json.loads(re.search(r'id="data">(.*?)</script>', page.read_text(), re.S)[1])
