"""The tables. Every change here needs a migration in migrations/versions/."""

from pbem.store.tables.columns import now, storable
from pbem.store.tables.game_status import (
    ClockRow,
    EndingRow,
    LogEntry,
    NoteRow,
    Offer,
    OfferRow,
    TermsRow,
)
from pbem.store.tables.games import (
    NOBODY,
    AddressRow,
    DataFileRow,
    EntryKind,
    GameRow,
    HistoryEntry,
    Hold,
    Seat,
    Submission,
    Task,
)
from pbem.store.tables.lobby import ChallengeRow, ChallengeState, ObserverRow
from pbem.store.tables.mail import (
    FolderRow,
    Hindrance,
    InboxRow,
    InboxState,
    OutboxRow,
    OutboxState,
    Priority,
)
from pbem.store.tables.moderating import (
    AliasRow,
    InterventionRow,
    ModeratorRow,
    SeatOffer,
    SeenRow,
    TakebackRow,
)
from pbem.store.tables.people import Approached, PersonRow, ServerKey
from pbem.store.tables.restoring import MemoRow, OldSeed
from pbem.store.tables.tournaments import BoardRow, TournamentRow
from pbem.store.tables.uptime import Heartbeat, Stoppage, UptimeSpan
