"""A real report, of a game that is kept nowhere."""

import secrets

from engine.dice import commitment
from engine.game import Game
from pbem.catalog import Catalog
from pbem.mail.rendered import Rendered
from pbem.reports.letters import Letter, Report
from pbem.reports.render import Renderer

_SEED_BYTES = 32


def specimen(renderer: Renderer, name: str, reply_to: str, subject_tag: str | None) -> Rendered:
    """Render a real first report, of a game that is stored nowhere."""
    catalog, seed = Catalog(), secrets.token_bytes(_SEED_BYTES)
    game = Game.start(catalog.scenario(catalog.ids()[0]), seed)
    assert game.awaited is not None
    report = Report(
        briefing=game.briefing(game.awaited),
        first=True,
        whole_map=True,
        seed_hash=commitment(seed),
        seed=None,
        guessable=False,
        echo=None,
        against_computer=False,
    )
    return renderer.render(Letter(name, reply_to, subject_tag, report))
