"""The commands to offer a game, and to answer an offer."""

from collections.abc import Sequence
from functools import partial

from sqlmodel import col

from pbem.failure import Failure
from pbem.referee.commands.addresses import address_in
from pbem.referee.commands.callers import PersonCall
from pbem.referee.commands.table import Action, Command, nothing_follows, trimmed
from pbem.referee.games.starting import COMPUTER, EASY
from pbem.referee.lobby import challenges, guests, proposals
from pbem.referee.lobby.challenges import challenge_facts, standing
from pbem.referee.lobby.display_names import profile_notice
from pbem.referee.people import find_person, is_member, person_called, person_for
from pbem.reports.letters import Notice
from pbem.store.tables import ChallengeRow, ChallengeState, PersonRow

_MOST_STARTS = 3
"""The most games that one mail may start, since each needs its maps drawn."""
_GAME, _GUEST, _START = "game", "guest", "start"
"""What a mail's lines claim, so that the limits hold within it too."""
_LEVELS = {
    **dict.fromkeys((COMPUTER, "computer"), COMPUTER),
    **dict.fromkeys((EASY, f"{EASY} {COMPUTER}", f"{EASY} computer"), EASY),
}


def _challenge(call: PersonCall, rest: str) -> Action:
    who, words = proposals.split_at_scenario(call.context.config, rest)
    proposal = proposals.read_proposal(call.context.config, words)
    if level := _LEVELS.get(who.removeprefix("the ")):
        _check(call, proposal, None)
        _claim_start(call)
        return partial(_play_computer, call, proposal, level)
    address = _address_of(call, who)
    if address == call.person.address:
        raise Failure("you cannot play against yourself", "`challenge bot` plays the computer")
    call.claim(f"challenge {address}")
    opponent = find_person(call.context.db, address)
    if not (opponent and is_member(call.context.db, opponent)):
        _check_guest(call, address)
    _check(call, proposal, opponent)
    return partial(_send_challenge, call, proposal, address)


def _tutorial(call: PersonCall, _: str) -> Action:
    proposal = proposals.tutorial_proposal(call.context.config)
    _check(call, proposal, None)
    _claim_start(call)
    return partial(_play_computer, call, proposal, EASY)


def _address_of(call: PersonCall, who: str) -> str:
    if "@" in who:
        return address_in(who)
    person = person_called(call.context.db, who)
    if person is None or not is_member(call.context.db, person):
        raise Failure(
            "nobody here has that name" if who else "the line does not say whom you challenge",
            "give an address, a display name or `bot` before the scenario, or `post` an open game",
        )
    return person.address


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
    proposal = proposals.read_open_game(call.context.config, rest)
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
    to_him = col(ChallengeRow.opponent_id) == call.person.id
    others = col(ChallengeRow.challenger_id) != call.person.id
    open_ = col(ChallengeRow.opponent_id).is_(None) & others
    on_offer = standing(call.context, (to_him | open_) if _name_in(rest) else to_him)
    row = _named(call, rest, on_offer, "accept")
    proposals.playable(call.context.config, row.scenario_id)
    _claim_room(call)
    _claim_start(call)
    return partial(challenges.accept, call.context, row, call.person.address, call.in_reply_to)


def _decline(call: PersonCall, rest: str) -> Action:
    received = standing(call.context, ChallengeRow.opponent_id == call.person.id)
    return partial(_close, call, _named(call, rest, received, "decline"), ChallengeState.DECLINED)


def _withdraw(call: PersonCall, rest: str) -> Action:
    made = standing(call.context, ChallengeRow.challenger_id == call.person.id)
    return partial(_close, call, _named(call, rest, made, "withdraw"), ChallengeState.WITHDRAWN)


def _close(call: PersonCall, row: ChallengeRow, state: ChallengeState) -> None:
    call.answer(challenges.close(call.context, row, state, call.person))


def _name_in(rest: str) -> str:
    words = trimmed(rest).lower().split()
    return " ".join(word for word in words if word not in ("the", "challenge", "game"))


def _named(call: PersonCall, rest: str, rows: Sequence[ChallengeRow], verb: str) -> ChallengeRow:
    """The challenge that a line names. The name may be left out if there is only one."""
    call.check_lane()
    name = _name_in(rest)
    found = [row for row in rows if name in ("", row.name)]
    if len(found) > 1:
        raise Failure(f"you could {verb} several", f"name one, as in `{verb} {found[0].name}`")
    if not found:
        raise Failure(
            f"there is no {'such ' if name else ''}challenge for you to {verb}",
            "it may have been taken, withdrawn or lapsed. `games` lists those that stand",
        )
    call.claim(f"answer {found[0].name}")
    return found[0]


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
    "14 days` and `expiry wait`, `standing`, `computer` or `forfeit` adjust; `chemical`, in an "
    "Advanced scenario; `no auto`, `no takebacks`, `no observers`; and `called NAME`."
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
        reoffered=True,
    ),
    Command("decline", "[NAME]", "challenge", "Turns down a challenge to you.", _decline),
    Command("withdraw", "[NAME]", "challenge", "Takes back a game that you offered.", _withdraw),
    Command(
        "invite",
        "ADDRESS",
        "challenge",
        "Asks someone to join. A stranger is mailed only once, ever, whoever asks.",
        _invite,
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
