"""A site of some archives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

from pbem.archive.format import Archive, GameArchive
from pbem.archive.site.folder import Contest, Site
from pbem.archive.site.listing import Listing


@dataclass(frozen=True)
class Built:
    index: Path
    games: Sequence[Listing]
    contests: Sequence[Contest]

    def replay(self, game: Listing) -> Path:
        return self.index.with_name("games") / game.page


def build_site(
    archives: Sequence[Archive], folder: Path, watch: Callable[[str], None] = lambda _: None
) -> Built:
    """Of two copies of a game the longer is shown. `watch` hears each game's name in turn."""
    site = Site(folder)
    longest: dict[object, GameArchive] = {}
    for game in chain.from_iterable(archive.games for archive in archives):
        other = longest.get(_identity(game), game)
        longest[_identity(game)] = max(game, other, key=lambda each: len(each.steps))
    listings: dict[object, Listing] = {}
    taken: set[str] = set()
    for identity, game in longest.items():
        header = game.header
        watch(header.name)
        name = f"{header.name}~{header.only}" if header.only else header.name
        listings[identity] = site.write_game(game, _free_page(name, taken))
    contests: list[Contest] = []
    taken = set()
    for archive in archives:
        if archive.tournament and all(archive.tournament != c.tournament for c in contests):
            games = {game.header.name: listings[_identity(game)] for game in archive.games}
            page = _free_page(archive.tournament.name, taken)
            contests.append(Contest(page, archive.tournament, games))
    shown = list(listings.values())
    return Built(site.finish(shown, contests), shown, contests)


def _identity(game: GameArchive) -> object:
    return game.header.name, game.header.seed_hash, game.header.only


def _free_page(name: str, taken: set[str]) -> str:
    """Two hosts may have given the same name, and some disks ignore letter case."""
    names = chain([name], (f"{name}~{number}" for number in count(2)))
    free = next(each for each in names if each.lower() not in taken)
    taken.add(free.lower())
    return f"{free}.html"
