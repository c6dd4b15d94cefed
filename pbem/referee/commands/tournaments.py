"""The commands on tournaments and ratings."""

import re
from collections.abc import Callable
from dataclasses import asdict
from difflib import get_close_matches
from functools import partial

from engine.forces import Side
from pbem.failure import Failure
from pbem.referee.commands.addresses import address_in, check_beside_addresses
from pbem.referee.commands.callers import PersonCall
from pbem.referee.commands.confirmation_codes import CODE_LENGTH, request_to_confirm
from pbem.referee.commands.table import (
    Action,
    Command,
    Unclear,
    check_no_doubt,
    nothing_follows,
    passes,
    trimmed,
)
from pbem.referee.games.terms import with_plain_sides
from pbem.referee.games.tournament_records import (
    split_at_name,
    tournament_called,
    tournament_names,
)
from pbem.referee.moderating.moderators import moderates_server
from pbem.referee.people import answering_to, name_key, person_called
from pbem.referee.tournaments import entries, rounds, settings
from pbem.referee.tournaments.mail_limits import check_news, opened_by_mail
from pbem.referee.tournaments.open_tournament import OpenTournament
from pbem.referee.tournaments.ratings import rating_list
from pbem.referee.tournaments.summaries import summarise_all
from pbem.reports.letters import Notice
from pbem.store.tables import PersonRow
from pbem.tournaments.state import Format

Act = Callable[[OpenTournament, str], None]
"""A change to a tournament. It is given what follows the tournament's name on the line."""

_MOST_LISTED = 50
_MOST_OVER = 10
_NEW_TOURNAMENT = re.compile(
    r"(?P<name>.{1,60}?)[,:]? (?:as )?(?:a )?(?P<format>swiss|knock[ -]?out|round[ -]robin)"
    r"(?: tournament| format)?[,:]? (?P<rest>.+)",
    re.IGNORECASE,
)
_NO_NAME = re.compile(
    "(?:(?:for |from |in )?(?:the |my |this )?(?:tournament|tourney))?", re.IGNORECASE
)
_IN_A_BID = re.compile("for|as|on|with|to|play|side|victory|points?|vps?")


def _split(text: str) -> tuple[str, str]:
    first, _, rest = " ".join(trimmed(text).split()).partition(" ")
    return first.rstrip(",:"), rest


def _name_in(call: PersonCall, line: str) -> tuple[str, str]:
    """The name of the tournament that a line means, and the rest of the line.

    The name may be left out if only one is under way.
    """
    text, db = " ".join(trimmed(line).split()), call.context.db
    names = tournament_names(db) | {each.name: False for each in opened_by_mail(db).values()}
    found, rest = split_at_name(text, names)
    head, _, tail = text.partition(":")
    if not found and _NO_NAME.fullmatch(head):
        found, rest = [name for name, over in names.items() if not over], tail.strip()
        if not found:
            raise Failure("the line names no tournament", "`tournaments` lists them")
    if len(found) > 1:
        raise Unclear("that could be several tournaments", [f"{name} {rest}" for name in found])
    if not found:
        name = _split(text)[0]
        near = get_close_matches(name[:40], names, n=1)
        raise Failure(
            f"there is no tournament called {name[:40]!r}",
            f"the nearest is {near[0]}" if near else "`tournaments` lists them",
        )
    return found[0], rest


def _tournament_named(call: PersonCall, name: str) -> OpenTournament:
    """The tournament of that name, opened once for all the lines of a mail."""
    opened, key = opened_by_mail(call.context.db), name.lower()
    if key not in opened:
        opened[key] = OpenTournament.open(call.context, tournament_called(call.context.db, name))
    open_tournament = opened[key]
    if open_tournament.deleted:
        raise Failure(f"an earlier line of this mail cancels {name}", "drop one of them")
    open_tournament.asker, open_tournament.in_reply_to = call.person, call.in_reply_to
    return open_tournament


def _check_lane(call: PersonCall) -> None:
    if call.game_id is not None:
        raise Failure(
            "this cannot go in a mail about a game",
            "send it in reply to one about the tournament, which `tournament show NAME` gets you",
        )


def _acting(act: Act, call: PersonCall, line: str, *, moderated: bool = False) -> Action:
    open_tournament, rest = _tournament_to_change(call, line, moderated=moderated)
    act(open_tournament, rest)
    return _done(open_tournament, call.reason if moderated else "")


def _done(open_tournament: OpenTournament, reason: str) -> Action:
    open_tournament.give_reason(reason)
    check_news(open_tournament)
    return open_tournament.close


def _tournament_to_change(
    call: PersonCall, line: str, *, moderated: bool
) -> tuple[OpenTournament, str]:
    """The tournament that a line names, and the rest of the line."""
    name, rest = _name_in(call, line)
    open_tournament = _tournament_named(call, name)
    his_own = call.person.id in open_tournament.tournament.moderators
    if moderated and not (his_own or moderates_server(call.context, call.person.address)):
        raise Failure(
            f"you do not moderate {open_tournament.row.name}", "ask one of its moderators"
        )
    _check_lane(call)
    return open_tournament, rest


def _once_confirmed(
    call: PersonCall,
    open_tournament: OpenTournament,
    act: Callable[[OpenTournament], None],
    said: str,
    line: str,
    effect: str | None,
) -> Action:
    """Do the act if what was `said` has its code, or if it has no `effect` to warn of."""
    check_no_doubt(said)
    state = len(open_tournament.tournament.event.rounds)
    if effect and (request := request_to_confirm(call, said, line, state, effect, call.reason)):
        act(open_tournament.copy())  # It may refuse.
        return partial(call.answer, request)
    act(open_tournament)
    return _done(open_tournament, call.reason)


def _withdraw(call: PersonCall, line: str) -> Action:
    open_tournament, code = _tournament_to_change(call, line, moderated=False)
    name, effect = open_tournament.row.name, None
    if open_tournament.tournament.event.rounds:
        effect = f"You leave {name} for good, and forfeit your unfinished games in it."
    else:
        _nothing_more(code)
    act = partial(entries.withdraw, person=call.person)
    return _once_confirmed(call, open_tournament, act, code, f"tournament withdraw {name}", effect)


def _remove(call: PersonCall, line: str) -> Action:
    open_tournament, rest = _tournament_to_change(call, line, moderated=True)
    who, code = rest, ""
    if " " in rest and person_called(open_tournament.db, rest) is None:
        before, _, last = rest.rpartition(" ")
        if len(last) == CODE_LENGTH:
            who, code = before.removesuffix(" code"), last
    name, who, effect = open_tournament.row.name, _entrant(open_tournament, who), None
    if open_tournament.tournament.event.rounds:
        effect = f"{who} leaves {name} for good, and forfeits any unfinished games in it."
    act = partial(entries.remove, player=who)
    return _once_confirmed(
        call, open_tournament, act, code, f"tournament remove {name} {who}", effect
    )


def _cancel(call: PersonCall, line: str) -> Action:
    open_tournament, code = _tournament_to_change(call, line, moderated=True)
    name, effect = open_tournament.row.name, None
    if played := len(open_tournament.tournament.event.rounds):
        effect = f"Round {played} becomes the last of {name}. No more can be played after it."
    elif set(open_tournament.tournament.players) - {call.person.id}:
        effect = f"It deletes {name} for good, with all its entries."
    else:
        _nothing_more(code)
    return _once_confirmed(
        call, open_tournament, rounds.cancel, code, f"tournament cancel {name}", effect
    )


def _asking(kind: str, call: PersonCall, line: str) -> Action:
    open_tournament = _tournament_named(call, _name_in(call, line)[0])
    open_tournament.answer(kind)
    return open_tournament.send


def _create(call: PersonCall, line: str) -> Action:
    _check_lane(call)
    text = re.sub("(?i)^(?:called|named) ", "", " ".join(trimmed(line).split()).lstrip(",: "))
    if found := _NEW_TOURNAMENT.fullmatch(text):
        name = "-".join(found["name"].strip('"\u201c\u201d').split())
        format_ = next(str(each) for each in Format if name_key(each) == name_key(found["format"]))
        scenarios = re.sub(r"(?i)\b(?:with|using|on|playing|and|scenarios?)\b", "", found["rest"])
    else:
        name, rest = _split(text)
        format_, scenarios = _split(rest)
    if not scenarios:
        raise Failure("the line is incomplete", "write it as `tournament create cup swiss 20.1`")
    call.claim("a new tournament")
    open_tournament = settings.create(
        call.context, call.person, name, format_, settings.listed(scenarios)
    )
    open_tournament.asker, open_tournament.in_reply_to = call.person, call.in_reply_to
    opened_by_mail(call.context.db)[name.lower()] = open_tournament
    return open_tournament.close


def _enter(open_tournament: OpenTournament, rest: str) -> None:
    assert open_tournament.asker is not None
    _nothing_more(rest)
    entries.sign_up(open_tournament, open_tournament.asker)


def _nothing_more(rest: str) -> None:
    if rest:
        raise Failure("nothing may follow the tournament's name", "put it on a line of its own")


def _bid(open_tournament: OpenTournament, rest: str) -> None:
    words = with_plain_sides(rest.replace(",", " ")).split()
    words = [word for word in words if not _IN_A_BID.fullmatch(word)]
    sides = [Side(word) for word in words if word in list(Side)]
    points = [int(word) for word in words if re.fullmatch("-?[0-9]{1,6}", word)]
    if (len(sides), len(points), len(words)) != (1, 1, 2):
        example = f"tournament bid {open_tournament.row.name} nato 3"
        raise Failure(
            "a bid needs one side and one number, and no more", f"write it as `{example}`"
        )
    assert open_tournament.asker is not None
    rounds.bid(open_tournament, open_tournament.asker, sides[0], points[0])


def _replace(open_tournament: OpenTournament, rest: str) -> None:
    if not (found := re.fullmatch("(.+) with (.+)", rest, re.IGNORECASE)):
        example = f"tournament replace {open_tournament.row.name} Ann with bob@example.org"
        raise Failure("the line needs two people", f"write it as `{example}`")
    leaver = _entrant(open_tournament, found[1], then=f" with {found[2]}")
    entries.offer_place(open_tournament, leaver, _person(found[2]))


def _invite(open_tournament: OpenTournament, rest: str) -> None:
    """Invite addresses written in any form, and display names between commas or "and"."""
    listed = [part.strip() for part in rest.split(",")]
    named = {name for name in listed if name and person_called(open_tournament.db, name)}
    parts = [
        each.strip()
        for part in listed
        for each in ([part] if part in named else re.split(r"(?:^| )(?:and|&) ", part))
    ]
    for part in parts:
        if "@" in part:
            check_beside_addresses(part)
    names = [name for name in parts if name and "@" not in name]
    addresses = (address_in(word) for word in re.split("[ ,;<]", rest) if "@" in word)
    entries.invite(open_tournament, [*dict.fromkeys(addresses), *names])


def _person(text: str) -> str:
    return address_in(text) if "@" in text else text


def _entrant(open_tournament: OpenTournament, text: str, then: str = "") -> str:
    """The whole name of the player or moderator whom a first name means, or else the text."""
    people = (open_tournament.db.get(PersonRow, id_) for id_ in open_tournament.everyone)
    found = [] if "@" in text else answering_to(text, filter(None, people))
    if len(found) > 1:
        lines = [f"{open_tournament.name} {person.shown}{then}" for person in found]
        raise Unclear(f"several in {open_tournament.name} have that name", lines)
    return found[0].shown if found else _person(text)


def _appoint(open_tournament: OpenTournament, rest: str) -> None:
    is_whole = person_called(open_tournament.db, rest) is not None
    entries.appoint(open_tournament, rest if is_whole else _entrant(open_tournament, rest))


def _dismiss(open_tournament: OpenTournament, rest: str) -> None:
    entries.dismiss(open_tournament, _entrant(open_tournament, rest))


def _set(open_tournament: OpenTournament, rest: str) -> None:
    setting, value = _split(re.sub("(?i)^the ", "", rest))
    settings.set_up(open_tournament, setting, re.sub("(?i)^(?:to|=) ", "", value))


def _start(open_tournament: OpenTournament, rest: str) -> None:
    rounds.start(open_tournament, re.sub("(?i)^(?:now|at once|right now)$", "", rest))


def _list(call: PersonCall, _: str) -> Action:
    def show() -> None:
        events = summarise_all(call.context.db)
        running = [each for each in events if each.status != "over"][:_MOST_LISTED]
        over = [each for each in events if each.status == "over"][:_MOST_OVER]
        told = [
            asdict(each) | {"pairings": None, "standings": [p.name for p in each.standings]}
            for each in running + over
        ]
        call.answer(Notice("tournaments/list", facts={"events": told}))

    return show


def _ratings(call: PersonCall, _: str) -> Action:
    def show() -> None:
        rated = [
            asdict(each) | {"own": person == call.person.id}
            for person, each in rating_list(call.context.db).items()
            if each.place <= _MOST_LISTED or person == call.person.id
        ]
        call.answer(Notice("tournaments/ratings", facts={"rated": rated}))

    return show


_FITS = passes(_name_in)


def _for_moderators(word: str, takes: str, help_: str, act: Act) -> Command[PersonCall]:
    prepare = partial(_acting, act, moderated=True)
    words, takes = f"tournament {word}", f"NAME {takes}".strip()
    return Command(words, takes, "organising", help_, prepare, fits=_FITS, final=act is _start)


ASKING: tuple[Command[PersonCall], ...] = (
    Command(
        "tournaments", "", "tournament", "Lists the tournaments.", _list, meant=nothing_follows
    ),
    Command(
        "tournament show",
        "NAME",
        "tournament",
        "Tells how it is played, and who has entered.",
        partial(_asking, "show"),
        fits=passes(lambda call, line: _nothing_more(_name_in(call, line)[1])),
    ),
    Command(
        "tournament standings",
        "NAME",
        "tournament",
        "Sends the standings and this round's games, with the cross-table as CSV and HTML.",
        partial(_asking, "standings"),
        fits=_FITS,
    ),
    Command(
        "ratings", "", "tournament", "Lists the players' ratings.", _ratings, meant=nothing_follows
    ),
)
ENTERING: tuple[Command[PersonCall], ...] = (
    Command(
        "tournament enter",
        "NAME",
        "tournament",
        "Signs you up, or takes the place that you have been offered.",
        partial(_acting, _enter),
        fits=_FITS,
        reoffered=True,
    ),
    Command(
        "tournament withdraw",
        "NAME",
        "tournament",
        "Takes you out. Once it has begun, that forfeits your unfinished games and is for good, "
        "so the referee asks you to confirm it with a code.",
        _withdraw,
        fits=_FITS,
    ),
    Command(
        "tournament bid",
        "NAME SIDE POINTS",
        "tournament",
        "Names the side that you want, nato or pact, and the victory points that you would give "
        "for it. It is sealed, and can be changed, until your opponent's bid is in.",
        partial(_acting, _bid),
        fits=_FITS,
    ),
    Command(
        "tournament create",
        "NAME FORMAT SCENARIO...",
        "tournament",
        "Makes one, with you as its moderator. The format is round-robin, swiss or knockout. "
        "The rounds take the scenarios in turn. `help organising` tells how to run it.",
        _create,
    ),
)

MODERATOR_COMMANDS = (
    _for_moderators(
        "set",
        "SETTING VALUE",
        "Changes one of these: `format`, `scenarios`, `sides mirrored|bid|balanced`, `rounds 5` "
        "for a Swiss, `length 60 days` for each round, `pace automatic|manual`, "
        "`entry open|invited`, `clock tournament|friendly`, `bank 14 days`, `increment 7 days`, "
        "`leave 14 days`, `expiry forfeit|wait|standing|computer`, and `auto`, `takebacks`, "
        "`observers` or `chemical` with on or off. After the start, only length and pace.",
        _set,
    ),
    _for_moderators("invite", "ADDRESS...", "Mails them how to enter.", _invite),
    _for_moderators(
        "start",
        "[DATE]",
        "Pairs the next round and starts its games, now or on a date such as `14 March 18:00`. "
        "The first round closes the entries.",
        _start,
    ),
    _for_moderators("extend", "TIME", "Puts off this round's end, as by `7 days`.", rounds.extend),
    Command(
        "tournament remove",
        "NAME PLAYER",
        "organising",
        "Takes him out, by his name or address. Once it has begun, his unfinished games are "
        "forfeit, so the referee asks you to confirm it with a code.",
        _remove,
        fits=_FITS,
    ),
    _for_moderators(
        "replace",
        "PLAYER with ADDRESS",
        "Offers his place, with its results and games, to someone new to the tournament.",
        _replace,
    ),
    _for_moderators("appoint", "PERSON", "Adds a moderator.", _appoint),
    _for_moderators("dismiss", "PERSON", "Drops a moderator.", _dismiss),
    Command(
        "tournament cancel",
        "NAME",
        "organising",
        "Deletes a tournament that has not begun. Otherwise makes the present round its last. "
        "If others have entered, the referee asks you to confirm it with a code.",
        _cancel,
        fits=_FITS,
    ),
)

COMMANDS = (*ASKING, *ENTERING, *MODERATOR_COMMANDS)
