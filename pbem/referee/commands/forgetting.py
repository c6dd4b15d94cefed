"""A person's wish to be forgotten."""

from functools import partial

from pbem.failure import Failure
from pbem.referee.commands.callers import PersonCall
from pbem.referee.commands.table import Action, Command, nothing_follows
from pbem.referee.forgetting.leaving import commitments
from pbem.reports.letters import Notice


def _leave(call: PersonCall, _: str, *, for_good: bool) -> Action:
    if names := commitments(call.context.db, call.person.address):
        raise Failure(
            f"you still play in {', '.join(names)}",
            "finish, resign or withdraw there first, so that nobody is left waiting",
        )

    def leave() -> None:
        call.person.leaving |= for_good
        name = "forgotten" if for_good else "forgetting"
        call.answer(Notice(name, facts={"address": call.person.address}))

    return leave


COMMANDS = (
    Command(
        "forget me",
        "",
        "forget",
        "Says what would be removed. It changes nothing.",
        partial(_leave, for_good=False),
        meant=nothing_follows,
    ),
    Command(
        "forget me for good",
        "",
        "forget",
        "Removes your name, your address and your stored mails. Your finished games stay.",
        partial(_leave, for_good=True),
    ),
)
