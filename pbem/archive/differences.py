"""Says where a recorded step first differs from its replay."""

import json
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from engine.record import Answered, Happened, Snapshot
from engine.scenario import Scenario
from pbem.archive.format import Json
from pbem.archive.moments import typed
from pbem.archive.outcomes import Outcome
from pbem.archive.positions import Position, plain

_WORDING = "reason"
"""Why a line stopped is a sentence, which a later version may put better."""
_MOST_QUOTED = 80


def first_difference(recorded: Outcome, replayed: Outcome, scenario: Scenario) -> str | None:
    def dumped(models: Sequence[Any]) -> list[Json]:
        return [model.model_dump() for model in models]

    series: list[tuple[str, type | None, Sequence[Json], Sequence[Json]]] = [
        ("answer {}", Answered, recorded.answers, replayed.answers),
        ("roll {}", None, dumped(recorded.rolls), dumped(replayed.rolls)),
        ("event {}", Happened, dumped(recorded.events), dumped(replayed.events)),
        ("snapshot {}", Snapshot, recorded.snapshots, replayed.snapshots),
        ("the position", Position, [recorded.position], [replayed.position]),
    ]
    for label, type_, ours, theirs in series:
        for number, (held, made) in enumerate(zip_longest(ours, theirs), 1):
            if held != made and (found := between(_renewed(type_, held, scenario), made)):
                return f"in {label.format(number)}, {found}"
    return None


def _renewed(type_: type | None, value: Json | None, scenario: Scenario) -> Json | None:
    """As this version would write it, with the fields that have been added since."""
    try:
        return plain(typed(type_, value, scenario)) if type_ and value else value
    except (ValueError, KeyError):
        return value


def between(held: Any, made: Any, path: str = "") -> str | None:
    if held == made:
        return None
    if isinstance(held, dict) and isinstance(made, dict):
        pairs = [(key, held.get(key), made.get(key)) for key in made | held if key != _WORDING]
    elif isinstance(held, list) and isinstance(made, list) and len(held) == len(made):
        pairs = [(str(n), *pair) for n, pair in enumerate(zip(held, made, strict=True))]
    else:
        where = f" for {_quoted(path[1:])}" if path else ""
        return f"the archive has {_quoted(held)}{where}, and the replay gives {_quoted(made)}"
    found = (between(ours, theirs, f"{path}/{key}") for key, ours, theirs in pairs)
    return next(filter(None, found), None)


def _quoted(value: Any) -> str:
    text = "nothing" if value is None else json.dumps(value)
    return text if len(text) <= _MOST_QUOTED else f"{text[:_MOST_QUOTED]}..."
