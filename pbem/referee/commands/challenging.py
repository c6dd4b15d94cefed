"""The commands to offer a game, and to answer an offer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile
from typing import NoReturn

from sqlmodel import col, select

from pbem.catalog import Catalog
from pbem.failure import Failure
from pbem.referee.commands.addresses import address_in
from pbem.referee.commands.callers import PersonCall
from pbem.referee.commands.table import Action, Command, Unclear, nothing_follows, passes, trimmed
from pbem.referee.games.starting import COMPUTER, EASY
from pbem.referee.games.terms import USUAL_TERMS, terms_of
from pbem.referee.lobby import challenges, guests, proposals
from pbem.referee.lobby.challenges import challenge_facts, standing
from pbem.referee.lobby.display_names import profile_notice
from pbem.referee.people import answering_to, find_person, is_member, person_called, person_for
from pbem.referee.seats import seats_of
from pbem.reports.letters import Notice
from pbem.store.tables import ChallengeRow, ChallengeState, PersonRow, Seat

_MOST_STARTS = 3
"""The most games that one mail may start, since each needs its maps drawn."""
_GAME, _GUEST, _START = "game", "guest", "start"
"""What a mail's lines claim, so that the limits hold within it too."""
_LEVELS = {
    **dict.fromkeys((COMPUTER, "computer", "ai", "machine"), COMPUTER),
    **dict.fromkeys((EASY, f"{EASY} {COMPUTER}", f"{EASY} computer", f"{EASY} ai"), EASY),
}
_ON_EASY = re.compile(r"\b(?:(?:on|at|in) (?:the |its )?)?(?<!called )easy(?: level| mode)?(?!\S)")
_AGAINST = ("against", "vs", "versus")
_LAST_OPPONENT = ("you", "him", "her", "them", "my opponent")
_WHOM = "give an address, a display name or `bot` before the scenario, or `post` an open game"
_LONGEST_NAME = 15
"""The most words that a display name can have."""
_ABOUT_A_CHALLENGE = re.compile(
    r"(?<!-)\b(?:the|my|your|his|her|this|that|it|open|challenge|game|offer|from|by|to|with|against)\b"
    r"(?!-)|['\u2019]s\b"
)


@dataclass(frozen=True)
class _Wish:
    """What a line asks for. The opponent is an address, or a level of the computer."""

    opponent: str | None
    scenario_id: str | None
    terms: list[str]


def _challenge(call: PersonCall, rest: str) -> Action:
    """Offer a game. In a reply to a finished one, its opponent and scenario may be left out."""
    wish, config = _wish(call, rest), call.context.config
    opponent = wish.opponent or (call.seat and _opponent_of(call, call.seat))
    if not opponent:
        raise Failure("the line does not say whom you challenge", _WHOM)
    scenario_id = wish.scenario_id or (call.seat and call.context.game_of(call.seat).scenario_id)
    if not scenario_id and opponent in (COMPUTER, EASY):
        scenario_id = Catalog(config.scenario_dirs).ids()[0]
    if not scenario_id:
        _ask_for_scenario(call, wish.terms, rest)
    return _offer(call, proposals.read_proposal(config, scenario_id, wish.terms), opponent)


def _rematch(call: PersonCall, rest: str) -> Action:
    wish = _wish(call, re.sub("(?i)^with (?!no |chemical)", "", rest))
    seats = [call.seat] if call.seat else []
    seats += [seat for seat in _seats_of(call) if not call.context.game_of(seat).awaited]
    seat = next((s for s in seats if wish.opponent in (None, _opponent_of(call, s))), None)
    if seat is None or not (opponent := _opponent_of(call, seat)):
        raise Failure("you have finished no such game", "`challenge` offers a new one")
    scenario_id = wish.scenario_id or call.context.game_of(seat).scenario_id
    proposal = proposals.read_proposal(call.context.config, scenario_id, wish.terms)
    if proposal.terms == USUAL_TERMS and not wish.scenario_id and "friendly" not in wish.terms:
        proposal = replace(proposal, terms=terms_of(call.context.db, seat.game_id).but(handicap=0))
    return _offer(call, replace(proposal, side=proposal.side or seat.side.enemy), opponent)


def _offer(call: PersonCall, proposal: proposals.Proposal, address: str) -> Action:
    if address in (COMPUTER, EASY):
        _check(call, proposal, None)
        _claim_start(call)
        return partial(_play_computer, call, proposal, address)
    if address == call.person.address:
        raise Failure("you cannot play against yourself", "`challenge bot` plays the computer")
    call.claim(f"challenge {address}")
    opponent = find_person(call.context.db, address)
    if not (opponent and is_member(call.context.db, opponent)):
        _check_guest(call, address)
    _check(call, proposal, opponent)
    return partial(_send_challenge, call, proposal, address)


def _ask_for_scenario(call: PersonCall, terms: list[str], rest: str) -> NoReturn:
    ids = Catalog(call.context.config.scenario_dirs).ids()
    try:
        proposals.choices(terms)
    except Failure:
        raise proposals.no_scenario(call.context.config) from None
    raise Unclear("the line names no scenario", [f"{trimmed(rest)} {id_}".strip() for id_ in ids])


def _wish(call: PersonCall, rest: str) -> _Wish:
    """Read an opponent, a scenario and terms. The opponent comes first, or after "against"."""
    before, scenario_id, after = proposals.split_at_scenario(call.context.config, rest)
    words = [*before, "", *after]
    against = next((at for at, word in enumerate(words) if word in _AGAINST), None)
    start, terms = (0, []) if against is None else (against + 1, words[:against])
    named = list(takewhile(bool, words[start:]))[:_LONGEST_NAME]

    def others(end: int) -> str:
        return " ".join(word or scenario_id or "" for word in (*terms, *words[start + end :]))

    for end in range(len(named), 0, -1):
        if opponent := _opponent(call, named[:end], others(end)):
            break
    else:
        opponent, end = None, 0
        if named and (against is not None or not proposals.is_term(named[0])):
            raise Failure("nobody here has that name", _WHOM)
    text = " ".join((*terms, *words[start + end :]))
    if opponent == COMPUTER and _ON_EASY.search(text):
        opponent, text = EASY, _ON_EASY.sub("", text)
    return _Wish(opponent, scenario_id, text.split())


def _opponent(call: PersonCall, words: list[str], rest: str) -> str | None:
    """The opponent whom these words name. Only one whom he has played is known by a first name."""
    db, who = call.context.db, " ".join(words)
    if "@" in who:
        return address_in(who) if "@" in words[-1] else None
    if level := _LEVELS.get(who.removeprefix("the ")):
        return level
    if (person := person_called(db, who)) and is_member(db, person):
        return person.address
    if call.seat and who in _LAST_OPPONENT:
        return _opponent_of(call, call.seat)
    if len(words) > 1:
        return None
    played = (find_person(db, _opponent_of(call, seat) or "") for seat in _seats_of(call))
    found = answering_to(who, filter(None, played))
    if len(found) > 1:
        lines = [" ".join((person.shown, *rest.split())) for person in found]
        raise Unclear("you have played several people of that name", lines)
    return found[0].address if found else None


def _seats_of(call: PersonCall) -> Sequence[Seat]:
    """The caller's seats, the latest first."""
    seats = select(Seat).where(Seat.address == call.person.address)
    return call.context.db.exec(seats.order_by(col(Seat.game_id).desc())).all()


def _opponent_of(call: PersonCall, seat: Seat) -> str | None:
    """The address or level of a seat's opponent. None if he has been forgotten."""
    other = next(s for s in seats_of(call.context.db, seat.game_id) if s.side is not seat.side)
    if other.address is None:
        return other.level or COMPUTER
    return other.address if "@" in other.address else None


def _names_opponent(call: PersonCall, rest: str) -> None:
    if not _wish(call, rest).opponent:
        raise Failure("the line does not say whom you challenge")


def _tutorial(call: PersonCall, _: str) -> Action:
    proposal = proposals.tutorial_proposal(call.context.config)
    _check(call, proposal, None)
    _claim_start(call)
    return partial(_play_computer, call, proposal, EASY)


def _play_computer(call: PersonCall, proposal: proposals.Proposal, level: str) -> None:
    row = challenges.propose(call.context, call.person, proposal)
    challenges.accept(call.context, row, level, call.in_reply_to)


def _send_challenge(call: PersonCall, proposal: proposals.Proposal, address: str) -> None:
    context, opponent = call.context, person_for(call.context.db, address)
    facts = challenge_facts(context, challenges.propose(context, call.person, proposal, opponent))
    if mailed := is_member(context.db, opponent):
        context.mail_person(opponent, Notice("lobby/challenged", facts={"challenge": facts}))
    else:
        mailed = guests.invite(context, call.person, address, facts)
    call.answer(Notice("lobby/offered", facts={"challenge": facts, "mailed": mailed}))


def _post(call: PersonCall, rest: str) -> Action:
    before, scenario_id, after = proposals.split_at_scenario(call.context.config, rest)
    if scenario_id is None:
        _ask_for_scenario(call, before, rest)
    proposal = proposals.read_proposal(call.context.config, scenario_id, [*before, *after])
    _check(call, proposal, None)

    def post() -> None:
        row = challenges.propose(call.context, call.person, proposal)
        facts = {"challenge": challenge_facts(call.context, row)}
        call.answer(Notice("lobby/offered", facts=facts))

    return post


def _check(call: PersonCall, proposal: proposals.Proposal, opponent: PersonRow | None) -> None:
    _claim_room(call)
    challenges.check_proposal(call.context, call.person, proposal, opponent)
    if proposal.name:
        call.claim(f"name {proposal.name}")


def _claim_room(call: PersonCall) -> None:
    call.check_lane()
    challenges.check_room(call.context, call.person, call.claimed.count(_GAME))
    call.claimed.append(_GAME)


def _claim_start(call: PersonCall) -> None:
    if call.claimed.count(_START) >= _MOST_STARTS:
        raise Failure(f"one mail may start {_MOST_STARTS} games at most", "send this in another")
    call.claimed.append(_START)


def _check_guest(call: PersonCall, address: str) -> None:
    guests.check_guest(call.context, call.person, address, call.claimed.count(_GUEST))
    call.claimed.append(_GUEST)


def _accept(call: PersonCall, rest: str) -> Action:
    row = _claimed(call, _to_accept(call, rest))
    proposals.playable(call.context.config, row.scenario_id)
    _claim_room(call)
    _claim_start(call)
    return partial(challenges.accept, call.context, row, call.person.address, call.in_reply_to)


def _to_accept(call: PersonCall, rest: str) -> ChallengeRow:
    to_him = col(ChallengeRow.opponent_id) == call.person.id
    others = col(ChallengeRow.challenger_id) != call.person.id
    open_ = col(ChallengeRow.opponent_id).is_(None) & others
    on_offer = standing(call.context, (to_him | open_) if _name_in(rest) else to_him)
    return _named(call, rest, on_offer, "accept")


def _to_decline(call: PersonCall, rest: str) -> ChallengeRow:
    received = standing(call.context, ChallengeRow.opponent_id == call.person.id)
    return _named(call, rest, received, "decline")


def _to_withdraw(call: PersonCall, rest: str) -> ChallengeRow:
    made = standing(call.context, ChallengeRow.challenger_id == call.person.id)
    return _named(call, rest, made, "withdraw")


def _decline(call: PersonCall, rest: str) -> Action:
    return partial(_close, call, _claimed(call, _to_decline(call, rest)), ChallengeState.DECLINED)


def _withdraw(call: PersonCall, rest: str) -> Action:
    return partial(_close, call, _claimed(call, _to_withdraw(call, rest)), ChallengeState.WITHDRAWN)


def _close(call: PersonCall, row: ChallengeRow, state: ChallengeState) -> None:
    call.answer(challenges.close(call.context, row, state, call.person, call.reason))


def _name_in(rest: str) -> str:
    return " ".join(_ABOUT_A_CHALLENGE.sub("", trimmed(rest).lower()).split())


def _named(call: PersonCall, rest: str, rows: Sequence[ChallengeRow], verb: str) -> ChallengeRow:
    """The challenge that a line names, by its own name or the other player's.

    The name may be left out if there is only one.
    """
    name, db = _name_in(rest), call.context.db
    found = [row for row in rows if row.name == trimmed(rest).lower()]
    found = found or [row for row in rows if name in ("", row.name) or row.name == f"game-{name}"]
    if not found:
        other = {r.id: r.opponent_id if verb == "withdraw" else r.challenger_id for r in rows}
        people = (db.get_one(PersonRow, id_) for id_ in other.values() if id_)
        meant = [person.id for person in answering_to(name, people)]
        found = [row for row in rows if other[row.id] in meant]
    if len(found) > 1:
        raise Unclear(f"you could {verb} several", [row.name for row in found])
    if not found:
        raise Failure(
            f"there is no {'such ' if name else ''}challenge for you to {verb}",
            "it may have been taken, withdrawn or lapsed. `games` lists those that stand",
        )
    return found[0]


def _claimed(call: PersonCall, row: ChallengeRow) -> ChallengeRow:
    call.check_lane()
    call.claim(f"answer {row.name}")
    return row


def _invite(call: PersonCall, rest: str) -> Action:
    call.check_lane()
    address = address_in(rest)
    _check_guest(call, address)

    def invite() -> None:
        mailed = guests.invite(call.context, call.person, address)
        call.answer(Notice("lobby/invited", facts={"address": address, "mailed": mailed}))

    return invite


def _take_challenges(call: PersonCall, _: str, *, takes: bool) -> Action:
    def choose() -> None:
        call.person.takes_challenges = takes
        call.answer(profile_notice(call.context, call.person))

    return choose


_TERMS = (
    "TERMS are any of: `as nato` or `as pact` (else lots are drawn); the clock, `friendly` (the "
    "default: reminders only) or `tournament`, which `bank 10 days`, `increment 3 days`, `leave "
    "14 days` and `expiry wait`, `standing`, `computer` or `forfeit` adjust; `chemical`, in a "
    "scenario with gas; `no auto`, `no takebacks`, `no observers`; and `called NAME`."
)

COMMANDS: tuple[Command[PersonCall], ...] = (
    Command(
        "tutorial",
        "",
        "challenge",
        "Starts a short game against the computer, whose reports teach you to play.",
        _tutorial,
        meant=nothing_follows,
        reoffered=True,
    ),
    Command(
        "challenge",
        "WHO SCENARIO [TERMS]",
        "challenge",
        "Offers a game to an address or a display name. Against `bot`, the computer, it starts "
        f"at once; `easy` is the computer at its easy level. {_TERMS}",
        _challenge,
        reoffered=True,
        fits=passes(_names_opponent),
    ),
    Command(
        "rematch",
        "[WHO] [TERMS]",
        "challenge",
        "Offers your last finished game again, on the same terms with the sides swapped. In a "
        "reply to a finished game, it means that one.",
        _rematch,
        meant=lambda rest: len(trimmed(rest).split()) < 3 or proposals.is_term(rest.split()[0]),
    ),
    Command(
        "post",
        "SCENARIO [TERMS]",
        "challenge",
        "Offers a game to anyone, with TERMS as for `challenge`.",
        _post,
        reoffered=True,
    ),
    Command(
        "accept",
        "[NAME]",
        "challenge",
        "Starts the game of a challenge to you, or an open game.",
        _accept,
        fits=passes(_to_accept),
        reoffered=True,
    ),
    Command(
        "decline",
        "[NAME]",
        "challenge",
        "Turns down a challenge to you.",
        _decline,
        fits=passes(_to_decline),
    ),
    Command(
        "withdraw",
        "[NAME]",
        "challenge",
        "Takes back a game that you offered.",
        _withdraw,
        fits=passes(_to_withdraw),
    ),
    Command(
        "invite",
        "ADDRESS",
        "challenge",
        "Asks someone to join. A stranger is mailed only once, ever, whoever asks.",
        _invite,
        fits=lambda _, rest: "@" in "".join(trimmed(rest).split()[-1:]),
    ),
    Command(
        "block challenges",
        "",
        "challenge",
        "Nobody can then challenge you, or invite you to a tournament.",
        partial(_take_challenges, takes=False),
    ),
    Command(
        "allow challenges", "", "challenge", "Undoes that.", partial(_take_challenges, takes=True)
    ),
)
