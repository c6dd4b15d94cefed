"""`moderate`: the host as a moderator of every game. `moderators`: appointing others."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from engine.forces import Side
from engine.serialization import to_json
from pbem.cli.common import AsJson, address_from, config_of, print_json, print_table
from pbem.cli.database import database_of, in_lobby
from pbem.clocks.times import read_duration
from pbem.failure import Failure
from pbem.files import write_whole
from pbem.language.cleaning import visible
from pbem.mail.addresses import is_own
from pbem.maps.painter import Painter
from pbem.referee.context import Context
from pbem.referee.games.names import game_called
from pbem.referee.games.starting import COMPUTER
from pbem.referee.moderating import acts
from pbem.referee.moderating.moderation import Moderation
from pbem.referee.moderating.moderators import appoint, appointed, dismiss
from pbem.referee.moderating.replacing import keep_player, replace_player
from pbem.reports.letters import Letter
from pbem.reports.render import Renderer
from pbem.store.database import game_lane
from pbem.store.tables import GameRow

acts_app = typer.Typer()
people_app = typer.Typer()

Name = Annotated[str, typer.Argument(metavar="GAME")]
Address = Annotated[str, typer.Argument(metavar="ADDRESS")]
Because = Annotated[str, typer.Option(metavar="REASON", help="Both players read it.")]


class Winner(StrEnum):
    NATO = "nato"
    PACT = "pact"
    DRAW = "draw"


@contextmanager
def _moderating(ctx: typer.Context, name: str, reason: str | None) -> Iterator[Moderation]:
    """Run a transaction with the host as a game's moderator. A mere query has no `reason`."""
    if reason is not None and not visible(reason):
        raise Failure("--because needs a reason, which both players will read")
    config = config_of(ctx)
    with database_of(config, stores_times=True) as database:
        with database.reading() as db:
            game_id = game_called(db, name).id
        with database.transaction(game_lane(game_id)) as db:
            row = db.get_one(GameRow, game_id)
            yield Moderation(Context(db, config), row, None, visible(reason or ""))


def _done(what: str) -> None:
    print(f"{what}. `pbem serve` tells the players.")


@acts_app.command()
def pause(ctx: typer.Context, name: Name, because: Because) -> None:
    """Stop both clocks, and take no orders."""
    with _moderating(ctx, name, because) as moderation:
        acts.pause(moderation)
    _done(f"Paused {name}")


@acts_app.command()
def resume(ctx: typer.Context, name: Name, because: Because) -> None:
    """End a moderator's pause."""
    with _moderating(ctx, name, because) as moderation:
        acts.resume(moderation)
    _done(f"Resumed {name}")


@acts_app.command()
def extend(
    ctx: typer.Context,
    name: Name,
    side: Side,
    time: Annotated[str, typer.Argument(help='Such as "2 days" or 36h.')],
    because: Because,
) -> None:
    """Give a side more time."""
    with _moderating(ctx, name, because) as moderation:
        notice = acts.extend(moderation, side, read_duration(time))
    _done(f"Extended {notice.facts['detail']}")


@acts_app.command()
def replace(
    ctx: typer.Context,
    name: Name,
    side: Side,
    address: Annotated[str, typer.Argument(help="Or `bot`, for the computer.")],
    because: Because,
) -> None:
    """Offer a seat to another player, who must confirm."""
    newcomer = None if address.lower() == COMPUTER else address_from(address)
    with _moderating(ctx, name, because) as moderation:
        notice = replace_player(moderation, side, newcomer)
    _done(f"{'Offered' if newcomer else 'Replaced'} {notice.facts['detail']}")


@acts_app.command()
def keep(ctx: typer.Context, name: Name, side: Side, because: Because) -> None:
    """Withdraw the offer of a seat."""
    with _moderating(ctx, name, because) as moderation:
        keep_player(moderation, side)
    _done("Withdrew the offer")


@acts_app.command()
def checkpoints(ctx: typer.Context, name: Name, as_json: AsJson = False) -> None:
    """List the points to which a game can go back. It shows no secret."""
    with _moderating(ctx, name, None) as moderation:
        points = acts.checkpoints(moderation)
    if as_json:
        print_json([asdict(point) for point in points])
    else:
        print_table((), ((p.number, p.words, "undone" if p.undone else "") for p in points))


@acts_app.command()
def rollback(ctx: typer.Context, name: Name, number: int, because: Because) -> None:
    """Go back to a checkpoint, with new dice."""
    with _moderating(ctx, name, because) as moderation:
        notice = acts.roll_back(moderation, number)
    _done(f"Rolled {name} back to {notice.facts['detail']}")


@acts_app.command()
def correct(
    ctx: typer.Context,
    name: Name,
    corrections: Annotated[list[str], typer.Argument(help='Such as "35-1 at 4120 steps 2".')],
    because: Because,
) -> None:
    """Change the position. It counts as a look at both sides."""
    with _moderating(ctx, name, because) as moderation:
        facts = acts.correct(moderation, "; ".join(corrections)).facts
    if "detail" not in facts:  # Only now, since the look must stay in the log.
        rule = f" ({facts['rule']})" if facts["rule"] else ""
        advice = f" {facts['advice']}" if facts["advice"] else ""
        raise Failure(f"{facts['reason']}{rule}.{advice} The players are told that you looked.")
    _done(f"Corrected {name}: {facts['detail']}")


@acts_app.command()
def declare(ctx: typer.Context, name: Name, winner: Winner, because: Because) -> None:
    """End a game with this result, or change its result."""
    with _moderating(ctx, name, because) as moderation:
        notice = acts.declare(moderation, None if winner is Winner.DRAW else Side(winner))
    _done(f"Declared {notice.facts['detail']}")


@acts_app.command()
def inspect(
    ctx: typer.Context,
    name: Name,
    because: Because,
    maps: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save nato.png and pact.png there.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show both sides' reports. You can then never play in that game."""
    if maps:
        maps.mkdir(mode=0o700, parents=True, exist_ok=True)
    with _moderating(ctx, name, because) as moderation:
        reports = acts.look(moderation)
    config = moderation.context.config
    painter = Painter(config.cache_dir)
    if as_json:
        print_json({side: json.loads(to_json(it.briefing)) for side, it in reports.items()})
    for side, report in reports.items():
        if not as_json:
            letter = Letter(moderation.row.name, config.address, None, report)
            print(Renderer(painter, config.template_dirs).render(letter).text)
        if maps:
            picture = painter.whole(report.briefing.view, ())
            write_whole(maps / f"{side}.png", picture, private=True)


@people_app.command()
def add(ctx: typer.Context, address: Address) -> None:
    """Appoint a moderator, and mail him how to begin."""
    with in_lobby(ctx) as context:
        if is_own(address := address_from(address), context.config.address):
            raise Failure(f"{address} is the referee's own address", "a moderator needs another")
        told = appoint(context, address)
    how = (
        "`pbem serve` tells him" if told else f"Ask him to write `help` to {context.config.address}"
    )
    print(f"{address} is a moderator. {how}.")


@people_app.command()
def remove(ctx: typer.Context, address: Address) -> None:
    """End a moderator's appointment."""
    with in_lobby(ctx) as context:
        dismiss(context, address_from(address))
    print(f"{address} is no longer a moderator.")


@people_app.command("list")
def list_(ctx: typer.Context, as_json: AsJson = False) -> None:
    """List the appointed moderators. The host is one without that."""
    with in_lobby(ctx) as context:
        addresses = appointed(context.db)
    if as_json:
        print_json([{"address": address} for address in addresses])
    else:
        print("\n".join(addresses) or "There are none yet: `pbem moderators add` appoints one.")
