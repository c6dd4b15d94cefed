"""A player's token."""

from pbem.referee.commands.call import Call
from pbem.referee.commands.reader import Command, Errand
from pbem.referee.report_ids import derived_token
from pbem.reports.letters import Notice
from pbem.store.tables.mail import Priority


def _renew(call: Call, _: str) -> Errand:
    def renew() -> None:
        call.seat.token = derived_token(call.seat, "renewal")
        call.post.to_seat(call.seat, Notice("token_renewed"), call.prompt, priority=Priority.REPORT)

    return renew


COMMANDS = (
    Command(
        "renew token",
        "",
        "token",
        "Replaces the secret token that your replies carry. Use it if someone else has seen one "
        "of your reports. Replies to earlier mails then no longer count.",
        _renew,
    ),
)
