"""A site's folder. Each file appears whole or not at all, and the index comes last."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from typing import Annotated, Self

from pydantic import AwareDatetime, Field, ValidationError

from engine.forces import Side
from engine.scenario import Scenario
from pbem.archive.format import GameArchive, Header, Model, Player, Result, Tournament
from pbem.archive.moments import scenario_of
from pbem.failure import Failure
from pbem.files import write_whole
from pbem.maps.background.base_map import DRAWING_VERSION
from pbem.maps.background.tiles import Tiles
from pbem.maps.drawing.canvas import Canvas
from pbem.maps.drawing.geometry import Box
from pbem.maps.layers.place_names import draw_names
from pbem.reports.wording import Wording
from pbem.templating import TEMPLATES, environment, scripts_of
from pbem.web.replay.game_json import replay
from pbem.web.tabletop.grid import PRINTED

_CONTENTS = "site.json"
_ASSETS = (("tabletop",), ("site", "assets"))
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


@dataclass(frozen=True)
class TournamentPage:
    """A tournament, with its page's name and the replays of its games by name."""

    page: str
    tournament: Tournament
    games: Mapping[str, Listing]


class Site:
    """Writes a site into a folder. Raises Failure if the folder holds something else."""

    def __init__(self, folder: Path, map_cache: Path | None = None) -> None:
        self._folder = folder
        self._earlier = _contents(folder)
        self._found = self._earlier.paths()
        self._tiles = Tiles(map_cache)
        self._wording = Wording()
        self._templates = environment()
        folders = (TEMPLATES.joinpath(*path) for path in _ASSETS)
        self._assets = {a.name: a.read_bytes() for each in folders for a in each.iterdir()}
        self._build = _digest(version("air-armor-pbem"), sorted(self._assets.items()))

    def listing(self, page: str) -> Listing | None:
        """The listing of a replay that is already in the folder."""
        game = next((each for each in self._earlier.games if each.page == page), None)
        paths = Contents(games=(game,)).paths() if game else ()
        return game if all((self._folder / path).exists() for path in paths) else None

    def is_current(self, page: str, edition: object) -> bool:
        game = self.listing(page)
        return game is not None and game.edition == _digest(self._build, edition)

    def write_game(self, game: GameArchive, page: str, edition: object = None) -> Listing:
        """Write a game's replay. `edition` is for `is_current` to compare. Raises BadArchive."""
        scenario = scenario_of(game)
        data, sheet = replay(game, scenario, self._wording), base_map_name(game, scenario)
        listing = Listing.of(game, page, sheet, _digest(self._build, edition))
        self._enter(listing.model_copy(update={"edition": ""}))
        if not (self._folder / "maps" / sheet).exists():
            self._write(f"maps/{sheet}", draw_base_map(scenario, self._tiles))
        details = {"header": game.header, "credit": scenario.board.credit, "data": data}
        scripts = [Path(path).name for path in scripts_of("replay")]
        self._page(f"games/{page}", "game", game=listing, scripts=scripts, **details)
        self._enter(listing)
        return listing

    def finish(self, games: Sequence[Listing], contests: Sequence[TournamentPage]) -> Path:
        """Write the index of these, and remove the site's other pages. Returns the index."""
        contents = Contents(games=tuple(games), tournaments=tuple(each.page for each in contests))
        self._note(self._earlier)
        for name, content in self._assets.items():
            self._write(f"assets/{name}", content)
        for contest in contests:
            self._page(f"tournaments/{contest.page}", "tournament", contest=contest)
        entered = {game.page: each for each in contests for game in each.games.values()}
        self._page("index.html", "index", games=games, contests=contests, entered=entered)
        for path in (self._found | self._earlier.paths()) - contents.paths():
            (self._folder / path).unlink(missing_ok=True)
        self._note(contents)
        return self._folder / "index.html"

    def _enter(self, game: Listing) -> None:
        """Note a page in the contents. This is also done before writing it, so none is orphaned."""
        others = (each for each in self._earlier.games if each.page != game.page)
        self._note(self._earlier.model_copy(update={"games": (*others, game)}))

    def _note(self, contents: Contents) -> None:
        self._write(_CONTENTS, contents.model_dump_json().encode())
        self._earlier = contents

    def _page(self, path: str, template: str, **context: object) -> None:
        root = "../" * path.count("/")
        html = self._templates.get_template(f"site/{template}.html").render(root=root, **context)
        self._write(path, html.encode())

    def _write(self, name: str, content: bytes) -> None:
        path = self._folder / name
        if path.is_file() and path.read_bytes() == content:
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, content)


def _contents(folder: Path) -> Contents:
    try:
        return Contents.model_validate_json((folder / _CONTENTS).read_bytes())
    except FileNotFoundError:
        if not any((folder / name).exists() for name in ("index.html", "games", "assets")):
            return Contents()
    except ValidationError:
        pass
    raise Failure(f"{folder} holds pages that are not this site's: empty it, or name another")


def _digest(*things: object) -> str:
    return hashlib.sha256(repr(things).encode()).hexdigest()[:16]


def base_map_name(game: GameArchive, scenario: Scenario) -> str:
    """The file name of a game's base map. Games on the same ground share one."""
    content = (DRAWING_VERSION, PRINTED, game.files.map.text, sorted(scenario.area))
    return f"{hashlib.sha256(repr(content).encode()).hexdigest()[:16]}.png"


def draw_base_map(scenario: Scenario, tiles: Tiles) -> bytes:
    window = PRINTED.extent(scenario.area)
    image = tiles.base(scenario.board, scenario.area, PRINTED, window)
    canvas = Canvas(image, PRINTED, window, scenario.area)
    for bridge in scenario.bridges:
        canvas.take(Box.around([PRINTED.bridge(bridge)], 0.2 * PRINTED.size))
    draw_names(canvas, scenario.board)
    file = BytesIO()
    canvas.image.save(file, "PNG")
    return file.getvalue()
