"""A player's token."""

from pbem.referee.commands.call import Call
from pbem.referee.commands.reader import Command, Errand
from pbem.referee.invitations import drop_invitations
from pbem.referee.tokens import renew_seat_token


def _renew(call: Call, _: str) -> Errand:
    def renew() -> None:
        stopped = drop_invitations(call.post.db, call.seat)
        renew_seat_token(call.post, call.seat, call.prompt, stopped=stopped)

    return renew


COMMANDS = (
    Command(
        "renew token",
        "",
        "token",
        "Replaces the secret token that your replies carry. Use it if someone else has seen one "
        "of your reports. Replies to earlier mails then no longer count, and a change of address "
        "that is under way is stopped.",
        _renew,
    ),
)
