"""The commands to chat with the opponent, and to keep private notes."""

from functools import partial

from sqlmodel import col, delete

from pbem.clocks.times import show_moment
from pbem.failure import Failure
from pbem.language.cleaning import uncommented
from pbem.referee.commands.announcing import announce, check_not_pestering, tell
from pbem.referee.commands.callers import SeatCall
from pbem.referee.commands.table import Action, Command
from pbem.referee.games.game_log import CHAT, log_of
from pbem.referee.games.status import notes_of
from pbem.referee.people import zone_of
from pbem.reports.game_status import News
from pbem.reports.letters import Notice
from pbem.store.tables import NoteRow

MOST_NOTES = 20
_LISTED_MESSAGES = 100


def _say(call: SeatCall, text: str) -> Action:
    if not text:
        raise Failure("there is nothing to say", "write your message after `say`, on its line")
    check_not_pestering(call)
    return partial(announce, call, CHAT, text)


def _list_messages(call: SeatCall) -> None:
    db, seat = call.context.db, call.seat
    zone, chat = zone_of(db, seat.address), [e for e in log_of(db, seat.game_id) if e.act == CHAT]
    messages = [
        {"at": show_moment(entry.at, zone), "mine": entry.role == seat.side, "text": entry.text}
        for entry in chat[-_LISTED_MESSAGES:]
    ]
    call.answer(Notice("messages", facts={"messages": messages, "all": len(chat)}))


def _note(call: SeatCall, text: str) -> Action:
    db = call.context.db
    if not text:
        raise Failure("there is nothing to note", "write your note after `note`, on its line")
    if len(notes_of(db, call.seat)) >= MOST_NOTES:
        raise Failure(f"you have {MOST_NOTES} notes", "first drop one with `remove note NUMBER`")

    def note() -> None:
        db.add(NoteRow(seat_id=call.seat.id, text=text))
        _show_notes(call)

    return note


def _remove_note(call: SeatCall, rest: str) -> Action:
    notes = {str(n): note.id for n, note in enumerate(notes_of(call.context.db, call.seat), 1)}
    if (note_id := notes.get(uncommented(rest).strip(" ."))) is None:
        raise Failure("you have no note with that number", "`list notes` shows their numbers")

    def remove() -> None:
        call.context.db.exec(delete(NoteRow).where(col(NoteRow.id) == note_id))
        _show_notes(call)

    return remove


def _show_notes(call: SeatCall) -> None:
    call.context.db.flush()
    tell(call, News("notes", mine=True))


SAY = Command(
    "say",
    "TEXT",
    "say",
    "Passes the text to your opponent, at any time, with or without orders. It is kept with "
    "the game. If the mail has an error, nothing is passed on.",
    _say,
    wraps=True,
    verbatim=True,
)
COMMANDS: tuple[Command[SeatCall], ...] = (
    SAY,
    Command(
        "list messages",
        "",
        "say",
        "Shows what you two have said.",
        lambda call, _: partial(_list_messages, call),
        read_only=True,
    ),
    Command(
        "note",
        "TEXT",
        "note",
        "Keeps the text for you alone, and shows it in each of your reports.",
        _note,
        wraps=True,
        verbatim=True,
    ),
    Command("list notes", "", "note", "Shows your notes.", lambda c, _: partial(_show_notes, c)),
    Command("remove note", "NUMBER", "note", "Drops a note.", _remove_note),
)
