"""A player's token."""

from pbem.referee.address_changes import drop_invitations
from pbem.referee.commands.callers import SeatCall
from pbem.referee.commands.table import Action, Command
from pbem.referee.token_renewal import renew_seat_token


def _renew(call: SeatCall, _: str) -> Action:
    def renew() -> None:
        stopped = drop_invitations(call.context.db, call.seat)
        renew_seat_token(call.context, call.seat, call.in_reply_to, stopped=stopped)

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
