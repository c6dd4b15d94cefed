"""Making a tournament, and choosing how it is played."""

import re
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial

from engine.loading.files import DataError, DataFile
from engine.loading.scenario import load_scenario
from pbem.catalog import Catalog
from pbem.clocks.control import DAY, PRESETS, preset
from pbem.clocks.times import read_duration
from pbem.failure import Failure
from pbem.referee.context import Context
from pbem.referee.games.terms import Terms, changed_clock
from pbem.referee.games.tournament_records import (
    NAME,
    Pinned,
    Tournament,
    find_tournament,
    unfinished,
)
from pbem.referee.moderating.moderators import moderates_server
from pbem.referee.people import secret_token
from pbem.referee.tournaments.open_tournament import OpenTournament
from pbem.store.data_files import digest_of
from pbem.store.tables import PersonRow, TournamentRow
from pbem.tournaments.matches import Sides
from pbem.tournaments.state import Format, RoundPlan, TournamentState

_USUAL_TERMS = Terms(clock=PRESETS["tournament"], auto=False, takebacks=False)
_USUAL_LENGTH = 90 * DAY
_MOST_SCENARIOS = 12
_MOST_RUNNING = 3
"""How many tournaments a person may moderate at once, unless he moderates the server."""


def create(
    context: Context, maker: PersonRow | None, name: str, format_: str, scenarios: Sequence[str]
) -> OpenTournament:
    """Make a tournament that its maker moderates. None is the host at the command line."""
    if maker and not moderates_server(context, maker.address):
        _check_organiser(context, maker)
    if not NAME.fullmatch(name):
        raise Failure(
            f"{name[:40]!r} cannot name a tournament",
            "begin with a letter, and use up to 24 of a-z, 0-9, '_' and '-'",
        )
    if find_tournament(context.db, name):
        raise Failure(f"there is already a tournament called {name}", "choose another name")
    system = _read_format(format_)
    pinned, plans, files = _pin(context, scenarios, _USUAL_LENGTH)
    seed = secret_token(context.db, f"lots {name} {context.time.timestamp()}")
    event = TournamentState(name=name, format=system, sides=Sides.MIRRORED, plans=plans, seed=seed)
    moderators = (maker.id,) if maker else ()
    made = Tournament(
        event=event, terms=_USUAL_TERMS, scenarios=pinned, occasion=seed, moderators=moderators
    )
    open_tournament = OpenTournament(context, TournamentRow(name=name, data=""), made)
    open_tournament.files += files
    open_tournament.tell(moderators, "created")
    return open_tournament


def set_up(open_tournament: OpenTournament, setting: str, value: str) -> None:
    setting, value = setting.lower(), " ".join(value.lower().split())
    setting = _ALSO.get(setting, setting)
    if setting not in _SETTINGS:
        raise Failure(f"there is no setting {setting[:40]!r}", f"choose {', '.join(_SETTINGS)}")
    if open_tournament.event.rounds and setting not in ("length", "pace"):
        raise Failure(
            f"{open_tournament.name} has begun", "only its length and pace can still change"
        )
    _SETTINGS[setting](open_tournament, value)
    tournament = open_tournament.tournament
    gas = any(each.advanced and each.gas for each in tournament.scenarios.values())
    if tournament.terms.chemical and not gas:
        cause = "chemical weapons need an Advanced scenario with gas points"
        raise Failure(cause, "choose one, or turn them off")
    open_tournament.announce(open_tournament.everyone, "set")


def listed(text: str) -> list[str]:
    return [word for word in re.split(r"[\s,]+", text) if word]


def _check_organiser(context: Context, maker: PersonRow) -> None:
    if context.config.organisers == "moderators":
        raise Failure("only this server's moderators may create a tournament", "ask one of them")
    if sum(maker.id in each.moderators for each in unfinished(context.db)) >= _MOST_RUNNING:
        raise Failure(f"you moderate {_MOST_RUNNING} tournaments already", "finish or cancel one")


def _pin(
    context: Context, ids: Sequence[str], length: timedelta
) -> tuple[dict[str, Pinned], tuple[RoundPlan, ...], list[DataFile]]:
    """Load the scenarios of these ids, and return them with their rounds and their files."""
    if not 1 <= len(ids) <= _MOST_SCENARIOS:
        raise Failure("a tournament needs scenarios", f"name 1 to {_MOST_SCENARIOS}, such as 20.1")
    catalog, pinned, plans = Catalog(context.config.scenario_dirs), {}, []
    to_keep: list[DataFile] = []
    for id_ in ids:
        try:
            files = catalog.files(id_)
        except DataError as error:  # Its words may hold the host's paths.
            if not error.file:
                choices = ", ".join(catalog.ids())
                raise Failure(f"there is no scenario {id_[:40]!r}", f"choose {choices}") from error
            cure = "the host can see it with `pbem scenarios check`"
            raise Failure(f"the files of scenario {id_} have a fault", cure) from error
        scenario = load_scenario(files)
        to_keep += (files.scenario, files.map, files.forces)
        pinned[scenario.id] = Pinned(
            title=scenario.title,
            advanced=scenario.advanced,
            gas=scenario.has_gas,
            scale=scenario.victory.scale,
            files=(digest_of(files.scenario), digest_of(files.map), digest_of(files.forces)),
        )
        plans.append(RoundPlan(scenario=scenario.id, scale=scenario.victory.scale, length=length))
    return pinned, tuple(plans), to_keep


def _one_of(what: str, word: str, *choices: str) -> str:
    if word not in choices:
        others = ", ".join(choices[:-1])
        raise Failure(f"{what} cannot be {word[:40]!r}", f"choose {others} or {choices[-1]}")
    return word


def _read_format(text: str) -> Format:
    return Format(_one_of("the format", text.lower().replace(" ", "-"), *Format))


def _change_event(open_tournament: OpenTournament, **changes: object) -> None:
    open_tournament.change(event=open_tournament.event.but(**changes))


def _change_terms(open_tournament: OpenTournament, **changes: object) -> None:
    open_tournament.change(terms=open_tournament.tournament.terms.but(**changes))


def _format(open_tournament: OpenTournament, text: str) -> None:
    system = _read_format(text)
    rounds = open_tournament.event.swiss_rounds if system is Format.SWISS else None
    _change_event(open_tournament, format=system, swiss_rounds=rounds)


def _scenarios(open_tournament: OpenTournament, text: str) -> None:
    length = open_tournament.event.plans[0].length
    pinned, plans, files = _pin(open_tournament.context, listed(text), length)
    open_tournament.files += files
    open_tournament.change(scenarios=pinned)
    _change_event(open_tournament, plans=plans)


def _rounds(open_tournament: OpenTournament, text: str) -> None:
    if not re.fullmatch("[0-9]{1,3}", text):
        raise Failure("that is no number of rounds", "give one such as 5")
    _change_event(open_tournament, swiss_rounds=int(text))


def _length(open_tournament: OpenTournament, text: str) -> None:
    length = read_duration(text)
    if length % DAY:
        raise Failure("a round lasts whole days", 'give its length as "60 days"')
    plans = open_tournament.event.plans
    _change_event(open_tournament, plans=[plan.but(length=length) for plan in plans])


def _sides(open_tournament: OpenTournament, text: str) -> None:
    _change_event(open_tournament, sides=_one_of("sides", text, *Sides))


def _pace(open_tournament: OpenTournament, text: str) -> None:
    pace = _one_of("the pace", text, "automatic", "manual")
    open_tournament.change(automatic=pace == "automatic")


def _entry(open_tournament: OpenTournament, text: str) -> None:
    open_tournament.change(invited_only=_one_of("entry", text, "open", "invited") == "invited")


def _clock_part(part: str, open_tournament: OpenTournament, text: str) -> None:
    clock = changed_clock(open_tournament.tournament.terms.clock, **{part: text})
    _change_terms(open_tournament, clock=clock)


def _switch(term: str, open_tournament: OpenTournament, text: str) -> None:
    text = {"yes": "on", "no": "off"}.get(text, text)
    _change_terms(open_tournament, **{term: _one_of(term, text, "on", "off") == "on"})


_SETTINGS: dict[str, Callable[[OpenTournament, str], None]] = {
    "format": _format,
    "scenarios": _scenarios,
    "sides": _sides,
    "rounds": _rounds,
    "length": _length,
    "pace": _pace,
    "entry": _entry,
    "clock": lambda open_tournament, text: _change_terms(open_tournament, clock=preset(text)),
    **{part: partial(_clock_part, part) for part in ("bank", "increment", "leave", "expiry")},
    **{term: partial(_switch, term) for term in ("auto", "takebacks", "observers", "chemical")},
}
_ALSO = {"scenario": "scenarios", "take-backs": "takebacks"}
