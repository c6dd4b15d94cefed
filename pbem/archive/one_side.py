"""One side's history: an archive less all that the side may not know."""

from collections.abc import Iterator
from dataclasses import replace

from engine.dice import PUBLIC
from engine.forces import Side
from pbem.archive import format as fmt
from pbem.archive.outcomes import Outcome, packed, unpacked


def one_side(game: fmt.GameArchive, side: Side) -> fmt.GameArchive:
    header = game.header.model_copy(update={"only": side, "seed": None})
    return fmt.GameArchive(header, game.files, packed(_known(game, side)), None)


def _known(game: fmt.GameArchive, side: Side) -> Iterator[tuple[fmt.Step, Outcome | None]]:
    """The steps that a side knows of. Enemy mails in a row become one, to hide their number."""
    known: list[tuple[fmt.Step, Outcome | None]] = []
    position = None
    for step, outcome in unpacked(game.steps):
        if outcome is None:
            if not isinstance(step, fmt.Remark) or side in step.seen_by:
                known.append((_without_secrets(step, side), None))
            continue
        seen = _seen(outcome, side)
        if _is_enemys(step, side):
            if not (seen.events or seen.rolls) and seen.position == position:
                continue
            last, before = known[-1]
            if before and _is_enemys(last, side):
                known.pop()
                seen = replace(
                    seen, rolls=before.rolls + seen.rolls, events=before.events + seen.events
                )
        known.append((_without_secrets(step, side), seen))
        position = seen.position
    return iter(known)


def _is_enemys(step: fmt.Step, side: Side) -> bool:
    return isinstance(step, fmt.Orders) and step.side is not side


def _seen(outcome: Outcome, side: Side) -> Outcome:
    copies = (getattr(event, side) for event in outcome.events)
    return Outcome(
        answers=(),
        rolls=tuple(roll for roll in outcome.rolls if roll.stream in (PUBLIC, side)),
        events=tuple(fmt.Happening(**{str(side): copy}) for copy in copies if copy),
        snapshots=(),
        position={str(side): outcome.position[side]},
    )


def _without_secrets(step: fmt.Step, side: Side) -> fmt.Step:
    match step:
        case fmt.Orders() if step.side is not side:
            return step.model_copy(update={"text": None, "by_computer": False, "overtaken": False})
        case fmt.Rollback():
            return step.model_copy(update={"snapshot": None})
        case fmt.DiceJump():
            return step.model_copy(update={"seed": None})
        case fmt.Corrected():
            return step.model_copy(update={"corrections": ()})
    return step
