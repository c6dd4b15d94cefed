"""A moderator's commands. Each names its game, and the mail is handled in that game's lane."""

import re
from collections.abc import Callable
from dataclasses import asdict
from functools import partial

from sqlmodel import Session, func, select

from engine.forces import Side
from pbem.clocks.times import read_duration
from pbem.failure import Failure
from pbem.language.corrections import FORMS
from pbem.referee.commands.addresses import address_in
from pbem.referee.commands.call import Call, PersonCall
from pbem.referee.commands.confirming import request_to_confirm
from pbem.referee.commands.reader import Command, Errand, Refused, recognised
from pbem.referee.game_names import find_game
from pbem.referee.moderating import acts, replacing
from pbem.referee.moderating.authority import may_moderate, moderates_server
from pbem.referee.moderating.moderation import SIDES, Moderation
from pbem.referee.post import DAY
from pbem.referee.starting import COMPUTER
from pbem.reports.letters import Body, Notice
from pbem.store.database import StoreTrouble
from pbem.store.tables.conduct import LogEntry
from pbem.store.tables.games import GameRow

_TOPIC = "moderating"
_MOST_ACTS = 20
"""In one game in a day."""
_BECAUSE = re.compile(r"[ ,;:]*\bbecause\b[ ,:]*", re.IGNORECASE)
_SIDE = "(?P<side>nato|pact)"

_Act = Callable[[PersonCall, Moderation, re.Match[str]], Notice | None]


def split_reason(rest: str) -> tuple[str, str]:
    """What comes before `because`, less a comment, and what comes after it."""
    what, *reason = _BECAUSE.split(rest, maxsplit=1)
    what, comment, _ = what.partition("#")
    return what.strip(" .!"), "" if comment else "".join(reason).strip()


def game_named(db: Session, text: str) -> int | None:
    """By the first of these commands in a mail."""
    rows = (_game_in(db, rest)[0] for _, _, rest in recognised(text, COMMANDS))
    return next((row.id for row in rows if row), None)


def _game_in(db: Session, rest: str) -> tuple[GameRow | None, str]:
    name, _, rest = rest.strip().partition(" ")
    return find_game(db, name) or find_game(db, name.rstrip(".,:;!")), rest


def _command(
    words: str, takes: str, pattern: str, act: _Act, help_: str, *, is_act: bool = True
) -> Command[PersonCall]:
    takes = " ".join(f"GAME {takes} {'because REASON' if is_act else ''}".split())

    def prepare(call: PersonCall, rest: str) -> Errand:
        row, rest = _game_in(call.post.db, rest)
        if row is None or not may_moderate(call.post, call.person.address, row):
            raise Refused("You moderate no game of that name", f"The form is `{words} {takes}`.")
        what, reason = split_reason(rest)
        found = re.fullmatch(pattern, " ".join(what.split()), re.IGNORECASE)
        if found is None:
            raise Refused("That is not this command's form", f"Write `{words} {takes}`.")
        if is_act and not reason:
            raise Refused(
                "It needs a reason, which both players will read",
                "End the same line with `because` and the reason.",
            )
        _check_lane(call, row)
        if is_act:
            _check_not_pestering(call, row)
        bench = Moderation(call.post, row, call.person.address, reason)
        return partial(_carry_out, call, row, partial(act, call, bench, found))

    return Command(words, takes, _TOPIC, help_, prepare, single=is_act, wraps=is_act)


def _check_lane(call: PersonCall, row: GameRow) -> None:
    if row.id != call.game_id:
        raise Refused("One mail may deal with one game only", "Send this line in another.")


def _check_not_pestering(call: PersonCall, row: GameRow) -> None:
    """Any member can come to moderate a tournament, and each act mails both players."""
    post = call.post
    today = select(func.count()).where(
        LogEntry.game_id == row.id, LogEntry.role == "moderator", LogEntry.at > post.time - DAY
    )
    if post.db.exec(today).one() >= _MOST_ACTS and not moderates_server(post, call.person.address):
        raise Refused(
            f"The players have been mailed {_MOST_ACTS} acts of moderators within a day",
            "Try again tomorrow, or ask the host.",
        )


def _carry_out(call: PersonCall, row: GameRow, act: Callable[[], Notice | None]) -> None:
    try:
        notice = act()
    except StoreTrouble:
        raise
    except Failure as failure:
        notice = Notice("moderating/not_done", facts={"why": str(failure)})
    if notice:
        call.post.to_person(call.person, notice, call.prompt, game=row.name)


def _side(found: re.Match[str]) -> Side:
    return Side(found["side"].lower())


def _replace(_: PersonCall, bench: Moderation, found: re.Match[str]) -> Notice:
    try:
        address = None if found["who"].lower() == COMPUTER else address_in(found["who"])
    except Refused as refusal:
        raise Failure(f"{refusal.reason}, or `{COMPUTER}`") from None
    return replacing.replace_player(bench, _side(found), address)


def _declare(call: PersonCall, bench: Moderation, found: re.Match[str]) -> Notice:
    row, winner = bench.row, _side(found) if found["side"] else None
    acts.checked_result(bench, winner)
    outcome = f"a win for {SIDES[winner]}" if winner else "a draw"
    effect = (
        f"It ends the game {row.name} as {outcome}. The game can never be played on."
        if row.awaited
        else f"It changes the result of the game {row.name} to {outcome}."
    )
    line = f"declare result {row.name} {winner or 'draw'}"
    said = f"{found['code'] or ''} {bench.reason}"
    request = request_to_confirm(call, said, line, row.result, effect, bench.reason)
    return request or acts.declare(bench, winner)


def _list(_: PersonCall, bench: Moderation, __: re.Match[str]) -> Notice:
    points = [asdict(checkpoint) for checkpoint in acts.checkpoints(bench)]
    return Notice("moderating/checkpoints", facts={"checkpoints": points})


def _inspect(call: PersonCall, bench: Moderation, _: re.Match[str]) -> None:
    reports = acts.look(bench)
    bodies: list[Body] = [Notice("moderating/both_sides"), *reports.values()]
    for body in bodies:
        call.post.to_person(call.person, body, call.prompt, game=bench.row.name)


def _take_seat(call: PersonCall, rest: str) -> Errand:
    row, _ = _game_in(call.post.db, rest)
    offer = replacing.offer_to(call.post, row, call.person.address) if row else None
    if row is None or offer is None:
        raise Refused(
            "No seat in a game of that name is on offer to you",
            f"An offer lapses after {replacing.OPEN_FOR.days} days.",
        )
    _check_lane(call, row)
    return partial(_carry_out, call, row, partial(replacing.take_seat, call.post, row, offer))


def refused_from_a_seat(command: Command[PersonCall]) -> Command[Call]:
    """So that the line is not passed over as prose."""

    def prepare(_: Call, __: str) -> Errand:
        raise Refused(
            "That is a moderator's command, and a seat's token does not count for it",
            "If you moderate, send `lobby` and write it in reply to the answer.",
        )

    return Command(command.words, command.takes, command.topic, command.help, prepare)


MODERATOR_COMMANDS = (
    _command(
        "pause game",
        "",
        "",
        lambda _, bench, __: acts.pause(bench),
        "Stops both clocks, and takes no orders until you resume. Like every act here it is "
        "logged, and told to both players with your reason. One mail may hold one act.",
    ),
    _command("resume game", "", "", lambda _, bench, __: acts.resume(bench), "Ends your pause."),
    _command(
        "extend clock",
        "nato|pact by TIME",
        f"{_SIDE} by (?P<time>.+)",
        lambda _, bench, found: acts.extend(bench, _side(found), read_duration(found["time"])),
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
        lambda _, bench, found: replacing.keep_player(bench, _side(found)),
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
        lambda _, bench, found: acts.roll_back(bench, int(found["number"])),
        "Goes back to that checkpoint, with new dice. Standing orders stay; sealed and waiting "
        "lines are dropped.",
    ),
    _command(
        "correct position",
        "CORRECTION; CORRECTION...",
        "(?P<text>.*)",
        lambda _, bench, found: acts.correct(bench, found["text"]),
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
