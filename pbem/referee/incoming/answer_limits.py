"""Limits the answers to mail with nothing in it, which ends a loop with an unmarked robot."""

from pbem.clocks.times import show_moment
from pbem.referee.context import DAY, Context
from pbem.referee.people import zone_of
from pbem.reports.letters import Notice


def patient_answer(context: Context, address: str, usual: Notice, most: int) -> Notice | None:
    """The answer to a mail in which nothing was understood.

    It is the usual one `most` times a day. The next announces a day of silence, which is None.
    """
    until = show_moment(context.time + DAY, zone_of(context.db, address))
    last = Notice("going_quiet", usual.echo, facts={"until": until}, about=usual.topic)
    if context.told_today(address, last):
        return None
    return usual if context.times_told(address, usual.topic, context.time - DAY) < most else last
