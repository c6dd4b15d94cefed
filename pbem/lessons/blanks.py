"""Filling in a lesson's blanks from one side's view."""

from collections.abc import Iterator, Mapping
from itertools import product

from engine.hexes import distance
from engine.scenario import Blank
from engine.view import View

Filling = Mapping[Blank, str]


def fillings(view: View, text: str) -> Iterator[Filling]:
    """Each way to fill in the blanks of this text, the likeliest to be useful first."""
    choices = {blank: each for blank, each in _choices(view).items() if blank in text}
    return (dict(zip(choices, chosen, strict=True)) for chosen in product(*choices.values()))


def filled(text: str, filling: Filling) -> str:
    for blank, value in filling.items():
        text = text.replace(blank, value)
    return text


def _choices(view: View) -> dict[Blank, list[str]]:
    own = [unit for unit in view.units if unit.side is view.side]
    line = [u for u in own if u.steps and not (u.counter.kind.hq or u.counter.kind.artillery)]
    line.sort(key=lambda unit: -(unit.steps or 0) * unit.counter.kind.fire)
    posts = [unit.hex for unit in own if unit.hex]
    enemies = sorted({unit.hex for unit in view.units if unit.hex and unit.side is not view.side})
    enemies.sort(key=lambda hex_: min((distance(hex_, post) for post in posts), default=0))
    here = view.decision and view.decision.hex
    return {
        Blank.UNIT: [unit.id for unit in line],
        Blank.ENEMY: [str(hex_) for hex_ in enemies],
        Blank.HERE: [str(here)] if here else [],
    }
