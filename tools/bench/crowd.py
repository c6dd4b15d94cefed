"""One mail, with few live games in the database and with many."""

from contextlib import ExitStack
from statistics import median

from sqlalchemy import insert, select

from pbem.daemon.chores import CHORES
from pbem.referee.uptime import BETWEEN_RUNS, note_reading
from pbem.store.tables.columns import now
from pbem.store.tables.game_status import ClockRow, TermsRow
from pbem.store.tables.games import GameRow, HistoryEntry, Seat, Submission
from pbem.store.tables.mail import InboxRow, OutboxRow
from tools.bench.figures import Figure, ms
from tools.bench.referee import new_referee
from tools.bench.scripts import SMALL

FEW = 10
MOVES_MADE = 8
_OF_A_GAME = (GameRow, TermsRow, Seat, ClockRow, Submission, HistoryEntry, InboxRow, OutboxRow)
_UNIQUE = {"name", "token", "digest", "fingerprint", "message_id", "mark"}
_ADDRESSES = {"address", "recipient", "sender"}


def crowd(run):
    """The same games are played in both databases, mail by mail in turn."""
    many, playing = run.size(1000, 20), run.size(3, 1)
    with ExitStack() as stack:
        referees = [stack.enter_context(new_referee(run, f"crowd-{n}")) for n in (FEW, many)]
        for referee, games in zip(referees, (FEW, many), strict=True):
            referee.skip(first := referee.start("first", SMALL), MOVES_MADE)
            _copy_the_game(referee.database, games - playing - 1)
        chores = [_chores_a_minute(referee) for referee in referees]
        times = {referee: [] for referee in referees}
        for number in range(playing):
            matches = {referee: referee.start(f"timed-{number}", SMALL) for referee in referees}
            for _ in range(run.size(len(matches[referees[0]].moves) - 1, 2)):
                for referee in referees[:: -1 if len(times[referees[0]]) % 2 else 1]:
                    referee.draw()
                    referee.send_all()
                    mail = matches[referee].next_orders()
                    times[referee].append(_answer(referee, mail))
        for referee, games in zip(referees, (FEW, many), strict=True):
            referee.check_played(copied=(games - playing - 1) * first.played)
    yield _compared(f"One mail with {many:,} live games", sum, *times.values(), at_most=1.2)
    yield _compared("  without the drawing", lambda steps: steps[0] + steps[2], *times.values())
    yield Figure("  timed jobs, each minute", chores[1] * 1000, "ms", f"{ms(chores[0])} with {FEW}")


def _answer(referee, mail):
    """The times to handle it, to draw the answers and to send them."""
    timed = referee.run.timed
    return timed(referee.handle, mail), timed(referee.draw), timed(referee.send_all)


def _compared(what, part, few, lots, at_most=None):
    few, lots = list(map(part, few)), list(map(part, lots))
    ratio = median(slow / quick for quick, slow in zip(few, lots, strict=True))
    baseline = f"{ms(median(lots))} against {ms(median(few))} with {FEW}; {len(few)} mails"
    return Figure(what, ratio, "times", baseline, at_most)


def _chores_a_minute(referee):
    """In the second minute after a start, with no mail in between."""
    note_reading(referee.database, now(), BETWEEN_RUNS)
    for _ in range(2):
        took = sum(
            referee.run.timed(chore.run, referee.database, referee.config)
            * (60 / chore.every.total_seconds())
            for chore in CHORES
        )
    return took


def _copy_the_game(database, copies):
    """With all its history and mail, and players of its own."""
    tables = [model.__table__ for model in _OF_A_GAME]
    with database.transaction() as db:
        rows = {table: db.exec(select(table)).mappings().all() for table in tables}
        for table in tables:
            steps = {
                column.name: len(rows[key.column.table])
                for column in table.columns
                for key in column.foreign_keys
                if key.column.table in rows
            }
            steps |= {"id": len(rows[table]), "mail_id": len(rows[OutboxRow.__table__])}
            for number in range(1, copies + 1):
                db.exec(insert(table), params=[_copy(row, number, steps) for row in rows[table]])


def _copy(row, number, steps):
    def copied(name, value):
        if value and name in steps:
            return value + number * steps[name]
        return f"{number}.{value}" if value and name in _UNIQUE | _ADDRESSES else value

    return {name: copied(name, value) for name, value in row.items()}
