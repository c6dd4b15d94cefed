"""Reads and writes a moderator's corrections of a position."""

import re

from engine.corrections import Correction, SetBridge, SetCity, SetMarker, SetUnit
from engine.forces import Side
from engine.hexes import Hex, hexside
from engine.scenario import Scenario
from pbem.failure import Failure
from pbem.language.cleaning import split_words
from pbem.language.names import Names
from pbem.language.unreadable import or_else, quoted

FORMS = (
    "`COUNTER at HEX steps N used` (any of the three, or `unused`), `remove COUNTER`, "
    "`bridge HEX/HEX standing` or `blown`, `city HEX nato` or `pact`, "
    "and `add` or `remove` with `position HEX`, `obstacles HEX` or `mines HEX`"
)

_HEX = "([0-9]{4})"
_BRIDGE = re.compile(f"bridge {_HEX}/{_HEX} (standing|blown)")
_CITY = re.compile(f"city {_HEX} (nato|pact)")
_MARKER = re.compile(f"(add|remove) (position|obstacles|mines) {_HEX}")
_REMOVAL = re.compile(r"remove (\S+)")
_UNIT = re.compile(rf"(\S+)(?= )(?: at {_HEX})?(?: steps ([0-9]{{1,2}}))?(?: (used|unused))?")


def read_corrections(text: str, scenario: Scenario) -> tuple[Correction, ...]:
    """Read corrections parted by semicolons. A Failure's words do not depend on the position."""
    parts = [part.strip() for part in " ".join(split_words(text)).split(";")]
    if not any(parts):
        raise Failure("no correction is given", f"write {FORMS}")
    return tuple(_read(part, scenario) for part in parts if part)


def _read(words: str, scenario: Scenario) -> Correction:
    if found := _BRIDGE.fullmatch(words):
        return SetBridge(hexside(_hex(found[1]), _hex(found[2])), found[3] == "standing")
    if found := _CITY.fullmatch(words):
        return SetCity(_hex(found[1]), Side(found[2]))
    if found := _MARKER.fullmatch(words):
        return SetMarker(_hex(found[3]), found[2], found[1] == "add")  # type: ignore[arg-type]
    if found := _REMOVAL.fullmatch(words):
        return SetUnit(_counter(found[1], scenario), steps=0)
    if found := _UNIT.fullmatch(words):
        return SetUnit(
            _counter(found[1], scenario),
            hex=_hex(found[2]) if found[2] else None,
            steps=int(found[3]) if found[3] else None,
            used=found[4] == "used" if found[4] else None,
        )
    raise Failure(f"{quoted(words)} is not a correction", f"write {FORMS}")


def _hex(digits: str) -> Hex:
    return Hex(int(digits))


def _counter(word: str, scenario: Scenario) -> str:
    if word in scenario.forces.counters:
        return word
    near = Names(scenario.board, scenario.forces).units_near(word)
    near = [id_ for id_ in near if id_ in scenario.forces.counters]
    raise Failure(or_else(f"this scenario has no counter {quoted(word)}", near))


def write_correction(correction: Correction) -> str:
    match correction:
        case SetUnit(steps=0):
            return f"remove {correction.unit}"
        case SetUnit(unit=unit, hex=hex_, steps=steps, used=used):
            use = "" if used is None else " used" if used else " unused"
            return (
                unit + (f" at {hex_}" if hex_ else "") + (f" steps {steps}" if steps else "") + use
            )
        case SetBridge():
            return f"bridge {correction.bridge} {'standing' if correction.standing else 'blown'}"
        case SetCity():
            return f"city {correction.hex} {correction.side}"
        case SetMarker():
            return (
                f"{'add' if correction.present else 'remove'} {correction.marker} {correction.hex}"
            )
