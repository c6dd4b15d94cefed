"""The zip file that goes with a letter. It is made as the letter is drawn, with no game locked."""

from sqlmodel import Session

from engine.forces import Side
from engine.view import Overview
from pbem.archive.format import Archive
from pbem.archive.sides import one_side
from pbem.archive.writer import archive_bytes
from pbem.mail.rendered import Attachment
from pbem.referee.archives.exporting import game_archive
from pbem.referee.games.names import game_called
from pbem.reports.letters import Bulletin, Letter, Notice, Report


def enclosures(db: Session, letter: Letter) -> tuple[Attachment, ...]:
    """The archive to attach to a letter, if it has one. No game is locked meanwhile."""
    match letter.body:
        case Report(archived=True) | Notice(name="seed") | Bulletin(view=Overview(secrets=True)):
            only = None
        case Notice(name="archive", facts=facts):
            only = facts["only"]
        case _:
            return ()
    assert letter.game is not None
    game, name = game_archive(db, game_called(db, letter.game)), letter.game
    if only:
        game, name = one_side(game, Side(only)), f"{name}-{only}"
    return (Attachment(f"{name}.zip", "application/zip", archive_bytes(Archive((game,)))),)
