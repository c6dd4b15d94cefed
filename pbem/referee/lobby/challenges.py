"""Games on offer: to one person, or to anyone. All of it runs in the lobby's lane."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import timedelta
from itertools import count

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, func, select

from engine.forces import Side
from engine.loading.scenario import load_scenario
from pbem.catalog import Catalog
from pbem.failure import Failure
from pbem.referee.context import DAY, Context, InReplyTo
from pbem.referee.games.names import find_game
from pbem.referee.games.starting import create_game
from pbem.referee.games.terms import Terms, terms_in_words
from pbem.referee.lobby.proposals import Proposal
from pbem.referee.people import is_host, is_member, secret
from pbem.reports.letters import Notice
from pbem.store.tables import ChallengeRow, ChallengeState, GameRow, PersonRow, Seat

STANDS_FOR = timedelta(days=30)
_MOST_A_DAY = 20
_MOST_RECEIVED = 10
"""How many challenges one person may get in a day, from all challengers together."""
_MOST_UNACCEPTED = 3
"""How many unaccepted challenges one person may send another within `STANDS_FOR`."""


def standing(context: Context, *which: ColumnElement[bool] | bool) -> Sequence[ChallengeRow]:
    """The challenges that are still open and meet these conditions, the oldest first."""
    recent = col(ChallengeRow.made_at) > context.time - STANDS_FOR
    rows = select(ChallengeRow).where(ChallengeRow.state == ChallengeState.OPEN, recent, *which)
    return context.db.exec(rows.order_by(col(ChallengeRow.id))).all()


def check_room(context: Context, person: PersonRow, besides: int = 0) -> None:
    """Refuse a person one more game if he is at his limit. His mail has asked for `besides`."""
    seats = select(func.count()).select_from(Seat).join(GameRow)
    playing = seats.where(Seat.address == person.address, col(GameRow.awaited).is_not(None))
    offered = standing(context, ChallengeRow.challenger_id == person.id)
    most = context.config.limits.games_per_person
    if context.db.exec(playing).one() + len(offered) + besides >= most:
        raise Failure(
            f"you may have {most} games here, with those on offer", "finish or withdraw one first"
        )


def check_proposal(
    context: Context, challenger: PersonRow, proposal: Proposal, opponent: PersonRow | None = None
) -> None:
    """Refuse a proposal whose name is taken, or that goes over a limit on challenges."""
    if proposal.name and _is_taken(context.db, proposal.name):
        raise Failure(f"the name {proposal.name} is taken", "choose another, or leave it out")
    his = select(func.count()).where(ChallengeRow.challenger_id == challenger.id)
    if context.db.exec(his.where(ChallengeRow.made_at > context.time - DAY)).one() >= _MOST_A_DAY:
        raise Failure(f"you have offered {_MOST_A_DAY} games within a day", "try again tomorrow")
    if opponent is None:
        return
    if not opponent.takes_challenges:
        raise Failure("that person takes no challenges", "`post` an open game instead")
    received = select(func.count()).where(
        ChallengeRow.opponent_id == opponent.id, ChallengeRow.made_at > context.time - DAY
    )
    if context.db.exec(received).one() >= _MOST_RECEIVED:
        raise Failure(
            f"that person has had {_MOST_RECEIVED} challenges today", "try again tomorrow"
        )
    unaccepted = his.where(
        ChallengeRow.opponent_id == opponent.id,
        ChallengeRow.state != ChallengeState.ACCEPTED,
        ChallengeRow.made_at > context.time - STANDS_FOR,
    )
    if context.db.exec(unaccepted).one() >= _MOST_UNACCEPTED:
        raise Failure(
            f"that person has not accepted your last {_MOST_UNACCEPTED} challenges",
            "wait for one in return, or `post` an open game",
        )


def propose(
    context: Context, challenger: PersonRow, proposal: Proposal, opponent: PersonRow | None = None
) -> ChallengeRow:
    row = ChallengeRow(
        name=proposal.name or _free_name(context.db),
        challenger_id=challenger.id,
        opponent_id=opponent.id if opponent else None,
        scenario_id=proposal.scenario_id,
        side=proposal.side,
        terms=proposal.terms.model_dump_json(),
        made_at=context.time,
    )
    context.db.add(row)
    context.db.flush()
    return row


def accept(context: Context, row: ChallengeRow, opponent: str, in_reply_to: InReplyTo) -> None:
    """Start the game against that address, or the computer."""
    db = context.db
    if find_game(db, row.name):  # The host has used the name since.
        row.name = _free_name(db)
    row.state = ChallengeState.ACCEPTED
    side = row.side or list(Side)[secret(db, f"side {row.name}")[0] % len(Side)]
    players = {side: db.get_one(PersonRow, row.challenger_id).address, side.enemy: opponent}
    files = Catalog(context.config.scenario_dirs).files(row.scenario_id)
    terms = Terms.model_validate_json(row.terms)
    terms = terms.but(chemical=terms.chemical and load_scenario(files).has_gas)
    create_game(context, row.name, files, players, terms, asked_by=in_reply_to.message_id)


def close(
    context: Context,
    row: ChallengeRow,
    state: ChallengeState,
    by: PersonRow | None,
    reason: str = "",
) -> Notice:
    """End a challenge and tell the members whom it concerns. With no `by`, the host ended it."""
    row.state = state
    facts = {"name": row.name, "scenario": row.scenario_id, "state": state, "by": by and by.shown}
    notice = Notice("lobby/closed", facts=facts | {"reason": reason})
    for id_ in filter(None, (row.challenger_id, row.opponent_id)):
        person = context.db.get_one(PersonRow, id_)
        if person is not by and is_member(context.db, person):
            context.mail_person(person, notice)
    return notice


def challenge_facts(context: Context, row: ChallengeRow) -> dict[str, object]:
    challenger = context.db.get_one(PersonRow, row.challenger_id)
    return {
        "name": row.name,
        "scenario": row.scenario_id,
        "challenger": challenger.shown,
        "by_host": is_host(context.config, challenger.address),
        "opponent": row.opponent_id and context.db.get_one(PersonRow, row.opponent_id).shown,
        "side": row.side,
        "terms": asdict(terms_in_words(Terms.model_validate_json(row.terms))),
        "days": (row.made_at + STANDS_FOR - context.time).days,
    }


def _is_taken(db: Session, name: str) -> bool:
    offered = db.exec(select(ChallengeRow.id).where(ChallengeRow.name == name)).first()
    return offered is not None or find_game(db, name) is not None


def _free_name(db: Session) -> str:
    made = db.exec(select(func.count()).select_from(ChallengeRow)).one()
    return next(name for number in count(made + 1) if not _is_taken(db, name := f"game-{number}"))
