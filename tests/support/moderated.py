"""A game under way, with a moderator."""

from engine.forces import Side
from pbem.language.writer import write_orders
from pbem.referee.context import Context
from pbem.referee.moderating.moderators import appoint
from pbem.store.tables.game_status import LogEntry
from tests.support.hosting import NATO, PACT, SCENARIO

MOD, NEW = "mod@example.org", "new@example.org"
PLAYERS = {Side.NATO: NATO, Side.PACT: PACT}


def make_moderator(host, address=MOD):
    with host.database.transaction() as db:
        appoint(Context(db, host.config), address)
    host.serve()


def last_report(host, address):
    return next(m for m in reversed(host.mails) if m.to == address and m.kind == "report")


def play(host, address, words=None):
    """With no words, he sends what his report offers."""
    report = last_report(host, address)
    if words is None:
        question = report.briefing.question
        words = write_orders(question.offered or question.quick[:1], SCENARIO.board)
    return host.serve(report.reply(words))


def set_up(host):
    """To the Pact's first activation."""
    play(host, NATO, "blow none")
    play(host, PACT)
    play(host, NATO)


def acts(host):
    return [(entry.act, entry.detail, entry.text) for entry in host.rows(LogEntry)]


def told(mails, address):
    return [mail for mail in mails if mail.to == address]
