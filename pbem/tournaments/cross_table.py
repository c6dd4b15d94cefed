"""The standings with their cross-table, for anyone's eyes: no address or sealed bid is in them."""

import csv
import io
from collections.abc import Mapping
from dataclasses import dataclass

from engine.phrases import SIDE_LABEL
from pbem.results import Ending
from pbem.templating import environment
from pbem.tournaments.rounds import finished
from pbem.tournaments.standings import match_points, standings
from pbem.tournaments.state import Entrant, Format, Round, TournamentState

Cell = str | float

_OPPOSITION = {Format.SWISS: "Buchholz", Format.ROUND_ROBIN: "Sonneborn-Berger"}
_OUTCOMES = {1: "W", 0.5: "D", 0: "L"}
_FORFEITS = (Ending.FORFEIT, Ending.DOUBLE_FORFEIT)
_FORMULA_SIGNS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


@dataclass(frozen=True)
class CrossTable:
    headings: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]


def cross_table(event: TournamentState) -> CrossTable:
    """A row for each entrant, in order of place, and a column for each round.

    "W3 NATO" is a win as NATO against the entrant in third place; "v3" is still being played.
    """
    ranked = standings(event)
    places = {row.entrant.number: row.place for row in ranked}
    opposition = [_OPPOSITION[event.format]] if event.format in _OPPOSITION else []
    rounds = [f"Round {n} ({each.plan.scenario})" for n, each in enumerate(event.rounds, 1)]
    rows: tuple[tuple[Cell, ...], ...] = tuple(
        (
            row.place,
            _name(row.entrant),
            _number(row.points),
            *(_number(row.opposition) for _ in opposition),
            row.margin,
            *(_cell(event, each, row.entrant.number, places) for each in event.rounds),
        )
        for row in ranked
    )
    return CrossTable(("Place", "Player", "Points", *opposition, "Margin", *rounds), rows)


def as_csv(event: TournamentState) -> str:
    table, out = cross_table(event), io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_inert(cell) for cell in row] for row in (table.headings, *table.rows))
    return out.getvalue()


def as_html(event: TournamentState) -> str:
    """The standings as one HTML page that needs no other file."""
    template = environment().get_template("tournament/standings.html")
    return template.render(
        name=event.name,
        format=event.format,
        sides=event.sides,
        begun=len(event.rounds),
        planned=event.round_count,
        finished=finished(event),
        table=cross_table(event),
    )


def _name(entrant: Entrant) -> str:
    notes = [f"for {person.name}" for person in entrant.predecessors[-1:]]
    notes += ["withdrawn"] if entrant.withdrawn else []
    name = entrant.person.name + (f" ({', '.join(notes)})" if notes else "")
    return " ".join("".join(c if c.isprintable() else " " for c in name).split())


def _number(value: float) -> float:
    return int(value) if value == int(value) else value


def _cell(event: TournamentState, round_: Round, entrant: int, places: Mapping[int, int]) -> str:
    match = round_.match_of(entrant)
    if match is None:
        return "bye" if entrant in round_.byes else ""
    outcome = _OUTCOMES[match_points(event, match, entrant)] if match.over else "v"
    cell = f"{outcome}{places[match.opponent(entrant)]}"
    if match.over and all(g.result and g.result.ending in _FORFEITS for g in match.games):
        return f"{cell} forfeit"
    if len(match.games) == 1:
        return f"{cell} {SIDE_LABEL[match.games[0].side_of(entrant)]}"
    return cell


def _inert(cell: Cell) -> Cell:
    """Quote text that a spreadsheet would run as a formula, also after a semicolon."""
    if not isinstance(cell, str):
        return cell
    parts = cell.split(";")
    return ";".join(f"'{p}" if p.lstrip(' "').startswith(_FORMULA_SIGNS) else p for p in parts)
