"""What the index says about a game, and the list of all that a site holds."""

from typing import Annotated, Self

from pydantic import AwareDatetime, Field

from engine.forces import Side
from pbem.archive.format import GameArchive, Header, Model, Player, Result

Page = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._~-]*$")]
"""A file's name, without its folder."""


class Listing(Model):
    """What the index says about one game."""

    page: Page
    sheet: Page
    edition: str
    """A digest that changes with anything that would change the page."""
    name: str
    scenario: str
    title: str
    nato: Player
    pact: Player
    only: Side | None
    result: Result | None
    began: AwareDatetime
    ended: AwareDatetime

    @classmethod
    def of(cls, game: GameArchive, page: str, sheet: str, edition: str) -> Self:
        shown = {name: getattr(game.header, name) for name in _FROM_THE_HEADER}
        began, ended = game.steps[0].at, game.steps[-1].at
        return cls(page=page, sheet=sheet, edition=edition, began=began, ended=ended, **shown)


_FROM_THE_HEADER = Listing.model_fields.keys() & Header.model_fields.keys()


class Contents(Model):
    games: tuple[Listing, ...] = ()
    tournaments: tuple[Page, ...] = ()

    def paths(self) -> set[str]:
        return {
            *(f"games/{game.page}" for game in self.games),
            *(f"maps/{game.sheet}" for game in self.games),
            *(f"tournaments/{page}" for page in self.tournaments),
        }
