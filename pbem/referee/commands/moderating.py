"""A moderator's commands. Each names its game, and the mail is handled in that game's lane."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from itertools import islice
from typing import Any

from sqlmodel import func, select

from engine.forces import Side
from engine.phrases import SIDE
from pbem.clocks.times import read_duration
from pbem.failure import Failure
from pbem.language.corrections import FORMS
from pbem.referee.commands.addresses import address_in
from pbem.referee.commands.callers import PersonCall
from pbem.referee.commands.confirmation_codes import CODE_LENGTH, request_to_confirm
from pbem.referee.commands.phrasing import candidates, likeliest
from pbem.referee.commands.table import (
    MOST_COMMANDS,
    Action,
    Caller,
    Command,
    Unclear,
    arguments,
    check_no_doubt,
    trimmed,
)
from pbem.referee.context import DAY
from pbem.referee.games.names import find_game
from pbem.referee.games.starting import COMPUTER
from pbem.referee.games.terms import with_plain_sides
from pbem.referee.moderating import acts, replacing
from pbem.referee.moderating.moderation import Moderation
from pbem.referee.moderating.moderators import may_moderate, moderates_server
from pbem.referee.people import answering_to, find_person, name_of
from pbem.referee.seats import seats_of
from pbem.reports.letters import Body, Notice
from pbem.store.tables import GameRow, LogEntry

_TOPIC = "moderating"
_MOST_ACTS = 20
"""The most acts of moderators in one game in a day."""
_WHO = r"(?P<player>.+?)"
"""A side, or its player's name. It becomes `side` before the act is given it."""
_TIME = r"(?P<time>(?:\d|(?:an?|another|one|two|three|four|five|six|seven|eight|nine|ten) ).*?)"
_CLOCK = "(?:the )?(?:clock|time|deadline)"
_CODE = rf"(?P<code>(?: code)? (?!loses|never)\W?\w{{{CODE_LENGTH}}}\W?)?"
_NUMBERED_GAME = re.compile(r"\bgame (\d+)\b(?! ?(?:days?|weeks?|hours?))", re.IGNORECASE)
_BEFORE_GAME = re.compile("(?:^| )(?:(?:in|of|for|on|at) )?(?:the )?(?:game )?$", re.IGNORECASE)
_MOST_WORDS = 16
"""The most words of a line among which the game's name is looked for."""

_Found = Mapping[str, str]
_Act = Callable[[PersonCall, Moderation, _Found], Notice | None]


def game_named(call: PersonCall, text: str) -> int | None:
    """The first game that a moderator's command in the text names."""
    words = {command.words for command in COMMANDS}
    meant = (
        each for line in candidates(text, call.table) for each in likeliest(line, call.table, call)
    )
    rests = (each.rest for each in islice(meant, MOST_COMMANDS) if each.command.words in words)
    rows = (_game_in(call, arguments(rest)[0])[0] for rest in rests)
    return next((row.id for row in rows if row), None)


def _game_in(call: PersonCall, rest: str) -> tuple[GameRow | None, str]:
    """The game that a line names and is his to deal with, and the line's other words."""
    words = _NUMBERED_GAME.sub(r"game-\1", trimmed(rest)).split()
    context, address = call.context, call.person.address
    names = [(at, name) for at, w in enumerate(words[:_MOST_WORDS]) for name in (w, _stem(w))]
    names += [(0, f"game-{word}") for word in words[:1]]  # `pause game 3`
    for at, name in dict.fromkeys(names):
        row = find_game(context.db, name)
        if row and (
            may_moderate(context, address, row) or replacing.offer_to(context, row, address)
        ):
            before = _BEFORE_GAME.sub("", " ".join((*words[:at], "")))
            after = re.sub(r"(?i)^game\b", "", " ".join(words[at + 1 :]))
            return row, " ".join(f"{before} {after}".split())
    return None, rest


def _stem(word: str) -> str:
    return re.sub(r"['\u2019]s$", "", word.rstrip(".,:;!"))


def _moderated(call: PersonCall, rest: str) -> tuple[GameRow | None, str]:
    row, rest = _game_in(call, rest)
    return row if row and may_moderate(call.context, call.person.address, row) else None, rest


def _command(
    words: str,
    takes: str,
    patterns: Sequence[str],
    act: _Act,
    help_: str,
    *,
    is_act: bool = True,
) -> Command[PersonCall]:
    """A moderator's command. One of `patterns` must match all its words but the game's name."""
    takes = " ".join(f"GAME {takes} {'because REASON' if is_act else ''}".split())

    def prepare(call: PersonCall, rest: str) -> Action:
        row, what = _moderated(call, rest)
        if row is None:
            raise Failure("you moderate no game of that name", f"the form is `{words} {takes}`")
        matches = (re.fullmatch(pattern, what, re.IGNORECASE) for pattern in patterns)
        if (match := next(filter(None, matches), None)) is None:
            raise Failure("that is not this command's form", f"write `{words} {takes}`")
        found = match.groupdict("")
        if "player" in found:
            found["side"] = _side_of(call, row, match)
        if "time" in found:
            read_duration(found["time"])
        if "who" in found:
            _newcomer(found["who"])
        if is_act and not call.reason:
            raise Failure(
                "it needs a reason, which both players will read",
                "end the same line with `because` and the reason",
            )
        _check_lane(call, row)
        if is_act:
            _check_not_pestering(call, row)
        moderation = Moderation(call.context, row, call.person.address, call.reason)
        return partial(_carry_out, call, row, partial(act, call, moderation, found))

    return Command(
        words,
        takes,
        _TOPIC,
        help_,
        prepare,
        single=is_act,
        wraps=is_act,
        final=is_act,
        fits=lambda call, rest: _moderated(call, rest)[0] is not None,
    )


def _side_of(call: PersonCall, row: GameRow, match: re.Match[str]) -> Side:
    """The side that a line names, by its own name or by its player's."""
    db, text = call.context.db, _stem(match["player"])
    seats = seats_of(db, row.id)
    if (side := with_plain_sides(text).removesuffix(" player")) in list(Side):
        return Side(side)
    if _is_computer(text):
        sides = [seat.side for seat in seats if seat.address is None]
    else:
        players = filter(None, (find_person(db, seat.address) for seat in seats if seat.address))
        meant = [person.address for person in answering_to(text, players)]
        sides = [seat.side for seat in seats if seat.address in meant]
    if len(sides) == 1:
        return sides[0]
    if not sides:
        names = " and ".join(f"`{s.side}` is {name_of(db, s.address)}" for s in seats)
        raise Failure(f"{text[:40]!r} is no side or player of {row.name}", f"name one: {names}")
    before, after = match.string[: match.start("player")], match.string[match.end("player") :]
    lines = [f"{row.name} {before}{side}{after}" for side in sides]
    raise Unclear("both players answer to that name", lines)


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


def _side(found: _Found) -> Side:
    return Side(found["side"].lower())


def _replace(_: PersonCall, moderation: Moderation, found: _Found) -> Notice:
    return replacing.replace_player(moderation, _side(found), _newcomer(found["who"]))


def _newcomer(text: str) -> str | None:
    """The address of the one who is to take a seat. None for the computer."""
    try:
        return None if _is_computer(text) else address_in(text)
    except Failure as refusal:
        raise Failure(refusal.cause, f"end with an address or `{COMPUTER}`") from None


def _is_computer(text: str) -> bool:
    return text.lower().removeprefix("the ") in (COMPUTER, "computer")


def _declare(call: PersonCall, moderation: Moderation, found: _Found) -> Notice:
    row, winner = moderation.row, _side(found) if "side" in found else None
    acts.checked_result(moderation, winner)
    outcome = f"a win for {SIDE[winner]}" if winner else "a draw"
    if winner:
        outcome += f", played by {name_of(call.context.db, moderation.seats[winner].address)}"
    effect = (
        f"It ends the game {row.name} as {outcome}. The game can never be played on."
        if row.awaited
        else f"It changes the result of the game {row.name} to {outcome}."
    )
    line = f"declare result {row.name} {winner or 'draw'}"
    said = f"{found.get('code', '')} {moderation.reason}"
    request = request_to_confirm(call, said, line, row.result, effect, moderation.reason)
    return request or acts.declare(moderation, winner)


def _list(_: PersonCall, moderation: Moderation, __: _Found) -> Notice:
    points = [asdict(checkpoint) for checkpoint in acts.checkpoints(moderation)]
    return Notice("moderating/checkpoints", facts={"checkpoints": points})


def _inspect(call: PersonCall, moderation: Moderation, _: _Found) -> None:
    reports = acts.look(moderation)
    bodies: list[Body] = [Notice("moderating/both_sides"), *reports.values()]
    for body in bodies:
        call.context.mail_person(call.person, body, call.in_reply_to, game=moderation.row.name)


def _take_seat(call: PersonCall, rest: str) -> Action:
    row, _ = _game_in(call, rest)
    check_no_doubt(trimmed(rest))
    offer = replacing.offer_to(call.context, row, call.person.address) if row else None
    if row is None or offer is None:
        raise Failure(
            "no seat in a game of that name is on offer to you",
            f"an offer lapses after {replacing.OPEN_FOR.days} days",
        )
    _check_lane(call, row)
    return partial(_carry_out, call, row, partial(replacing.take_seat, call.context, row, offer))


def refused_from_a_seat(command: Command[PersonCall]) -> Command[Any]:
    """A seat's version of a moderator's command: it refuses, so the line is not taken for prose."""

    def prepare(_: Caller, __: str) -> Action:
        raise Failure(
            "that is a moderator's command, and a seat's token does not count for it",
            "if you moderate, send `lobby` and write it in reply to the answer",
        )

    return Command(
        command.words, command.takes, command.topic, command.help, prepare, fits=lambda *_: False
    )


MODERATOR_COMMANDS = (
    _command(
        "pause game",
        "",
        [""],
        lambda _, moderation, __: acts.pause(moderation),
        "Stops both clocks, and takes no orders until you resume. Like every act here it is "
        "logged, and told to both players with your reason. One mail may hold one act.",
    ),
    _command(
        "resume game",
        "",
        [""],
        lambda _, moderation, __: acts.resume(moderation),
        "Ends your pause.",
    ),
    _command(
        "extend clock",
        "nato|pact by TIME",
        [
            f"(?:{_CLOCK} )?(?:by )?{_TIME} for {_WHO}",
            f"(?:{_CLOCK} )?(?:for |of )?{_WHO}(?: {_CLOCK})? by (?P<time>.+)",
            f"(?:{_CLOCK} )?(?:for |of )?{_WHO}(?: {_CLOCK})? {_TIME}",
        ],
        lambda _, moderation, found: acts.extend(
            moderation, _side(found), read_duration(found["time"])
        ),
        "Gives that side more time, such as `2 days` or `36h`.",
    ),
    _command(
        "replace player",
        "nato|pact with ADDRESS",
        [f"{_WHO} (?:with|by) (?P<who>.+)"],
        _replace,
        "Offers the seat to someone who has not seen the other side. Once he takes it he gets a "
        "new token, a fresh clock and that side's history, and the old token is dead. With "
        f"`{COMPUTER}` for the address, the computer takes over at once.",
    ),
    _command(
        "keep player",
        "nato|pact",
        [_WHO],
        lambda _, moderation, found: replacing.keep_player(moderation, _side(found)),
        "Withdraws the offer of that seat.",
    ),
    _command(
        "list checkpoints",
        "",
        [""],
        _list,
        "Numbers the points to which the game can go back. It shows no secret.",
        is_act=False,
    ),
    _command(
        "roll back",
        "to NUMBER",
        ["(?:back )?(?:to )?(?:check ?point |number )?(?P<number>[0-9]{1,6})"],
        lambda _, moderation, found: acts.roll_back(moderation, int(found["number"])),
        "Goes back to that checkpoint, with new dice. Standing orders stay; sealed and waiting "
        "lines are dropped.",
    ),
    _command(
        "correct position",
        "CORRECTION; CORRECTION...",
        ["(?P<text>.*)"],
        lambda _, moderation, found: acts.correct(moderation, found["text"]),
        f"Changes the position, between missions. Write {FORMS}. It counts as a look at both "
        "sides. Only its owner is told a counter's steps, so keep them out of your reason.",
    ),
    _command(
        "declare result",
        "nato|pact|draw",
        [
            f"(?:is )?(?:as )?(?:a )?(?:draw|drawn|tie){_CODE}",
            f"(?P<side>nato|pact){_CODE}",
            f"(?:is |was )?(?:as )?(?:(?:a )?(?:win|victory) (?:for|to)|won by"
            f"|(?:the )?winner(?: is|:)?|in favou?r of|for|to) {_WHO}",
            f"{_WHO}(?: wins?| won| has won| victory|(?: is| as)?(?: the)? winner)?",
        ],
        _declare,
        "Ends the game with that winner, or changes the result of one that is over. The referee "
        "first asks you to confirm it with a code.",
    ),
    _command(
        "inspect game",
        "",
        [""],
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
        final=True,
        single=True,
    ),
)
