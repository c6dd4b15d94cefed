"""Writes an archive's README and its games' logs, with the wording in templates/archive/."""

from dataclasses import replace
from functools import cache
from typing import cast

from engine.forces import Side
from engine.view import View
from pbem.archive.fingerprints import after_each_step
from pbem.archive.format import Archive, GameArchive, Played
from pbem.archive.moments import Moment, moments
from pbem.reports.layout import Layout
from pbem.reports.page import Page
from pbem.reports.wording import Wording


@cache
def _templates() -> tuple[Wording, Layout]:
    return Wording(), Layout()


def read_me(archive: Archive) -> str:
    wording, layout = _templates()
    return layout.text(wording.fill("archive/readme.j2", None, archive=archive))


def log_of(game: GameArchive) -> str:
    wording, layout = _templates()
    header = game.header
    prints = after_each_step(game)
    page = wording.fill("archive/opening.j2", None, header=header)
    for moment in moments(game):
        number = moment.number
        changed = {side: own[number] for side, own in prints.items() if number in own}
        page.blocks += _step(moment, header.only, header=header, fingerprints=changed).blocks
    return layout.text(page)


def _step(moment: Moment, viewer: Side | None, **facts: object) -> Page:
    return _templates()[0].fill(
        "archive/step.j2",
        _view(moment, viewer),
        moment=moment,
        played=isinstance(moment.step, Played),
        events=moment.events[viewer],
        body=moment.step,
        **facts,
    )


def _view(moment: Moment, viewer: Side | None) -> View:
    """The view to tell a step from. With no viewer it has no side, so the story names both."""
    seen = moment.position.seen_by(viewer or Side.NATO)
    assert seen is not None
    if viewer or moment.position.full is None:
        return seen.view
    return replace(seen.view, side=cast(Side, None), markers=moment.position.full.state.markers)
