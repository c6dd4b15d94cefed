"""A moderator's commands. Each names its game, and the mail is handled in that game's lane."""

import re
from collections.abc import Callable
from dataclasses import asdict
from functools import partial

from sqlmodel import Session, func, select

from engine.forces import Side
from engine.phrases import SIDE
from pbem.clocks.times import read_duration
from pbem.failure import Failure
from pbem.language.corrections import FORMS
from pbem.referee.commands.addresses import address_in
from pbem.referee.commands.callers import PersonCall, SeatCall
from pbem.referee.commands.confirmation_codes import request_to_confirm
from pbem.referee.commands.table import Action, Command, recognised
from pbem.referee.context import DAY
from pbem.referee.games.names import find_game
from pbem.referee.games.starting import COMPUTER
from pbem.referee.moderating import acts, replacing
from pbem.referee.moderating.moderation import Moderation
from pbem.referee.moderating.moderators import may_moderate, moderates_server
from pbem.reports.letters import Body, Notice
from pbem.store.tables import GameRow, LogEntry

_TOPIC = "moderating"
_MOST_ACTS = 20
"""The most acts of moderators in one game in a day."""
_BECAUSE = re.compile(r"[ ,;:]*\bbecause\b[ ,:]*", re.IGNORECASE)
_SIDE = "(?P<side>nato|pact)"

_Act = Callable[[PersonCall, Moderation, re.Match[str]], Notice | None]


def split_reason(rest: str) -> tuple[str, str]:
    """What comes before `because`, less a comment, and what comes after it."""
    what, *reason = _BECAUSE.split(rest, maxsplit=1)
    what, comment, _ = what.partition("#")
    return what.strip(" .!"), "" if comment else "".join(reason).strip()


def game_named(db: Session, text: str) -> int | None:
    """The first game that a moderator's command in the text names."""
    rows = (_game_in(db, rest)[0] for _, _, rest in recognised(text, COMMANDS))
    return next((row.id for row in rows if row), None)


def _game_in(db: Session, rest: str) -> tuple[GameRow | None, str]:
    name, _, rest = rest.strip().partition(" ")
    return find_game(db, name) or find_game(db, name.rstrip(".,:;!")), rest


def _command(
    words: str, takes: str, pattern: str, act: _Act, help_: str, *, is_act: bool = True
) -> Command[PersonCall]:
    takes = " ".join(f"GAME {takes} {'because REASON' if is_act else ''}".split())

    def prepare(call: PersonCall, rest: str) -> Action:
        row, rest = _game_in(call.context.db, rest)
        if row is None or not may_moderate(call.context, call.person.address, row):
            raise Failure("you moderate no game of that name", f"the form is `{words} {takes}`")
        what, reason = split_reason(rest)
        found = re.fullmatch(pattern, " ".join(what.split()), re.IGNORECASE)
        if found is None:
            raise Failure("that is not this command's form", f"write `{words} {takes}`")
        if is_act and not reason:
            raise Failure(
                "it needs a reason, which both players will read",
                "end the same line with `because` and the reason",
            )
        _check_lane(call, row)
        if is_act:
            _check_not_pestering(call, row)
        moderation = Moderation(call.context, row, call.person.address, reason)
        return partial(_carry_out, call, row, partial(act, call, moderation, found))

    return Command(words, takes, _TOPIC, help_, prepare, single=is_act, wraps=is_act)


def _check_lane(call: PersonCall, row: GameRow) -> None:
    if row.id != call.game_id:
        raise Failure("one mail may deal with one game only", "send this line in another")


def _check_not_pestering(call: PersonCall, row: GameRow) -> None:
    """Limit a day's acts: each mails both players, and any member may moderate a tournament."""
    context = call.context
    today = select(func.count()).where(
        LogEntry.game_id == row.id, LogEntry.role == "moderator", LogEntry.at > context.time - DAY
    )
    if context.db.exec(today).one() >= _MOST_ACTS and not moderates_server(
        context, call.person.address
    ):
        raise Failure(
            f"the players have been mailed {_MOST_ACTS} acts of moderators within a day",
            "try again tomorrow, or ask the host",
        )


def _carry_out(call: PersonCall, row: GameRow, act: Callable[[], Notice | None]) -> None:
    try:
        notice = act()
    except Failure as failure:
        notice = Notice("moderating/not_done", facts={"why": str(failure)})
    if notice:
        call.context.mail_person(call.person, notice, call.in_reply_to, game=row.name)


def _side(found: re.Match[str]) -> Side:
    return Side(found["side"].lower())


def _replace(_: PersonCall, moderation: Moderation, found: re.Match[str]) -> Notice:
    try:
        address = None if found["who"].lower() == COMPUTER else address_in(found["who"])
    except Failure as refusal:
        raise Failure(f"{refusal.reason}, or `{COMPUTER}`") from None
    return replacing.replace_player(moderation, _side(found), address)


def _declare(call: PersonCall, moderation: Moderation, found: re.Match[str]) -> Notice:
    row, winner = moderation.row, _side(found) if found["side"] else None
    acts.checked_result(moderation, winner)
    outcome = f"a win for {SIDE[winner]}" if winner else "a draw"
    effect = (
        f"It ends the game {row.name} as {outcome}. The game can never be played on."
        if row.awaited
        else f"It changes the result of the game {row.name} to {outcome}."
    )
    line = f"declare result {row.name} {winner or 'draw'}"
    said = f"{found['code'] or ''} {moderation.reason}"
    request = request_to_confirm(call, said, line, row.result, effect, moderation.reason)
    return request or acts.declare(moderation, winner)


def _list(_: PersonCall, moderation: Moderation, __: re.Match[str]) -> Notice:
    points = [asdict(checkpoint) for checkpoint in acts.checkpoints(moderation)]
    return Notice("moderating/checkpoints", facts={"checkpoints": points})


def _inspect(call: PersonCall, moderation: Moderation, _: re.Match[str]) -> None:
    reports = acts.look(moderation)
    bodies: list[Body] = [Notice("moderating/both_sides"), *reports.values()]
    for body in bodies:
        call.context.mail_person(call.person, body, call.in_reply_to, game=moderation.row.name)


def _take_seat(call: PersonCall, rest: str) -> Action:
    row, _ = _game_in(call.context.db, rest)
    offer = replacing.offer_to(call.context, row, call.person.address) if row else None
    if row is None or offer is None:
        raise Failure(
            "no seat in a game of that name is on offer to you",
            f"an offer lapses after {replacing.OPEN_FOR.days} days",
        )
    _check_lane(call, row)
    return partial(_carry_out, call, row, partial(replacing.take_seat, call.context, row, offer))


def refused_from_a_seat(command: Command[PersonCall]) -> Command[SeatCall]:
    """A seat's version of a moderator's command: it refuses, so the line is not taken for prose."""

    def prepare(_: SeatCall, __: str) -> Action:
        raise Failure(
            "that is a moderator's command, and a seat's token does not count for it",
            "if you moderate, send `lobby` and write it in reply to the answer",
        )

    return Command(command.words, command.takes, command.topic, command.help, prepare)


MODERATOR_COMMANDS = (
    _command(
        "pause game",
        "",
        "",
        lambda _, moderation, __: acts.pause(moderation),
        "Stops both clocks, and takes no orders until you resume. Like every act here it is "
        "logged, and told to both players with your reason. One mail may hold one act.",
    ),
    _command(
        "resume game", "", "", lambda _, moderation, __: acts.resume(moderation), "Ends your pause."
    ),
    _command(
        "extend clock",
        "nato|pact by TIME",
        f"{_SIDE} by (?P<time>.+)",
        lambda _, moderation, found: acts.extend(
            moderation, _side(found), read_duration(found["time"])
        ),
        "Gives that side more time, such as `2 days` or `36h`.",
    ),
    _command(
        "replace player",
        "nato|pact with ADDRESS",
        f"{_SIDE} with (?P<who>.+)",
        _replace,
        "Offers the seat to someone who has not seen the other side. Once he takes it he gets a "
        "new token, a fresh clock and that side's history, and the old token is dead. With "
        f"`{COMPUTER}` for the address, the computer takes over at once.",
    ),
    _command(
        "keep player",
        "nato|pact",
        _SIDE,
        lambda _, moderation, found: replacing.keep_player(moderation, _side(found)),
        "Withdraws the offer of that seat.",
    ),
    _command(
        "list checkpoints",
        "",
        "",
        _list,
        "Numbers the points to which the game can go back. It shows no secret.",
        is_act=False,
    ),
    _command(
        "roll back",
        "to NUMBER",
        "to (?P<number>[0-9]{1,6})",
        lambda _, moderation, found: acts.roll_back(moderation, int(found["number"])),
        "Goes back to that checkpoint, with new dice. Standing orders stay; sealed and waiting "
        "lines are dropped.",
    ),
    _command(
        "correct position",
        "CORRECTION; CORRECTION...",
        "(?P<text>.*)",
        lambda _, moderation, found: acts.correct(moderation, found["text"]),
        f"Changes the position, between missions. Write {FORMS}. It counts as a look at both "
        "sides. Only its owner is told a counter's steps, so keep them out of your reason.",
    ),
    _command(
        "declare result",
        "nato|pact|draw",
        rf"(?:{_SIDE}|draw)(?P<code>(?: code)? \S+)?",
        _declare,
        "Ends the game with that winner, or changes the result of one that is over. The referee "
        "first asks you to confirm it with a code.",
    ),
    _command(
        "inspect game",
        "",
        "",
        _inspect,
        "Sends you both sides' reports. You can then never play in that game or its mirror.",
    ),
)

COMMANDS = (
    *MODERATOR_COMMANDS,
    Command(
        "take seat",
        "GAME",
        _TOPIC,
        "Takes a seat that a moderator has offered.",
        _take_seat,
        single=True,
    ),
)
