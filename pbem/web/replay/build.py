"""Builds a replay site from some archives."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

from pbem.archive.format import Archive
from pbem.failure import Failure
from pbem.web.replay.folder import Listing, Site, TournamentPage


@dataclass(frozen=True)
class BuiltSite:
    index: Path
    games: Sequence[Listing]
    contests: Sequence[TournamentPage]

    def replay(self, game: Listing) -> Path:
        return self.index.with_name("games") / game.page


@dataclass(frozen=True)
class _Copy:
    """Where a game is to be found again. Games are read one at a time, to spare the memory."""

    archive: Archive
    index: int
    name: str
    identity: object
    steps: int
    secret: bool
    """Whether the game is still going on and this copy shows both sides."""


def build_site(
    archives: Sequence[Archive],
    folder: Path,
    watch: Callable[[str], None] = lambda _: None,
    *,
    show_secrets: bool = False,
) -> BuiltSite:
    """Write the site. Of two copies of a game the longer is shown.

    `watch` is given each game's name in turn. Raises Failure, before anything is written, for a
    game whose secrets must not be shown.
    """
    site = Site(folder)
    copies = [list(_copies(archive)) for archive in archives]
    longest: dict[object, _Copy] = {}
    for copy in chain.from_iterable(copies):
        other = longest.get(copy.identity, copy)
        longest[copy.identity] = max(copy, other, key=lambda each: (each.steps, not each.secret))
    if not show_secrets and (live := [copy.name for copy in longest.values() if copy.secret]):
        raise Failure(
            f"the pages would show both sides' secrets in {', '.join(live)}, which is not over: "
            "give one side's history (`pbem export --side`), or insist with --show-secrets"
        )
    listings: dict[object, Listing] = {}
    taken: set[str] = set()
    for identity, copy in longest.items():
        watch(copy.name)
        game = copy.archive.games[copy.index]
        name = f"{copy.name}~{game.header.only}" if game.header.only else copy.name
        listings[identity] = site.write_game(game, _free_page(name, taken))
    contests: list[TournamentPage] = []
    taken = set()
    for archive, its_copies in zip(archives, copies, strict=True):
        if archive.tournament and all(archive.tournament != c.tournament for c in contests):
            games = {copy.name: listings[copy.identity] for copy in its_copies}
            page = _free_page(archive.tournament.name, taken)
            contests.append(TournamentPage(page, archive.tournament, games))
    shown = list(listings.values())
    return BuiltSite(site.finish(shown, contests), shown, contests)


def _copies(archive: Archive) -> Iterator[_Copy]:
    for index, game in enumerate(archive.games):
        header = game.header
        identity = (header.name, header.seed_hash, header.only)
        secret = header.result is None and header.only is None
        yield _Copy(archive, index, header.name, identity, len(game.steps), secret)


def _free_page(name: str, taken: set[str]) -> str:
    """An unused name for a page. Two games may share a name, and some disks ignore case."""
    names = chain([name], (f"{name}~{number}" for number in count(2)))
    free = next(each for each in names if each.lower() not in taken)
    taken.add(free.lower())
    return f"{free}.html"
