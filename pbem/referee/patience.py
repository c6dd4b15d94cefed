"""Ending a loop with a robot that bears no mark, without leaving a person to wonder why."""

from pbem.clocks.times import show_moment
from pbem.referee.people import zone_of
from pbem.referee.post import DAY, Post
from pbem.reports.letters import Notice


def patient_answer(post: Post, address: str, usual: Notice, most: int) -> Notice | None:
    """The answer to a mail in which nothing was understood.

    It is the usual one `most` times a day. The next announces a day of silence, which is None.
    """
    until = show_moment(post.time + DAY, zone_of(post.db, address))
    last = Notice("going_quiet", usual.echo, facts={"until": until}, about=usual.topic)
    if post.told_today(address, last):
        return None
    return usual if post.times_told(address, usual.topic, post.time - DAY) < most else last
