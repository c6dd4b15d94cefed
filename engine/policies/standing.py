"""Chooses the standing order that applies to a decision, and gives its answer.

The narrowest scope wins (counter, hex, formation, side), then the newest. An order that is
illegal, or whose condition fails, falls to the next. If it failed on something that the enemy
cannot see, it never falls to `ask`, since the pause would give that away. The lines of a defence
plan compete in the same way, and those that win are answered together.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from engine import orders as o
from engine.advice.options import candidates
from engine.decisions import STANDING_TOPICS, Decision, Demolition, Topic, Trait
from engine.hexes import Hex
from engine.interpreting import groups
from engine.interpreting.interpret import interpret
from engine.orders import ALL, IllegalOrder, PlayOrder, names_in, topic_of
from engine.phrases import listed
from engine.policies.conditions import Situation, reads_a_secret
from engine.policies.defaults import asks_by_default
from engine.policies.futile_reaction import is_futile
from engine.policies.plan import Numbered, is_line
from engine.policies.plan_answers import planned_choice
from engine.policies.plan_in_force import PlanInForce
from engine.rules import bridges, sorties
from engine.rules.advanced import jamming
from engine.rules.procedure import allowed
from engine.state import State, Unit
from engine.work import spend

_A_BRIDGE = 2
"""The work of seeing whether one bridge can be blown."""


@dataclass(frozen=True)
class AutoAnswer:
    """Orders given for a player, and the standing order behind them; None for the default."""

    orders: tuple[PlayOrder, ...]
    source: Numbered | None
    reason: str = ""
    """Why the default chose as it did in this case, if there was anything to weigh."""


def subject_of(standing: o.Standing) -> Topic | None:
    return standing.topic or (topic_of(standing.order) if standing.order else None)


def answer_for(
    state: State,
    decision: Decision,
    book: Sequence[Numbered],
    lost_before: int,
    reserved: Collection[str],
    *,
    reserves_answered: bool = False,
) -> list[AutoAnswer] | None:
    """The orders given for the player, in order; None if he is to be asked.

    `lost_before` is where the `losses` condition counts from. The default policy leaves
    the `reserved` guns alone.
    """
    spend(2 * len(book))
    topic = decision.topic
    general = topic in STANDING_TOPICS
    relevant = [
        (number, standing)
        for number, standing in reversed(book)
        if subject_of(standing) is topic or (general and subject_of(standing) is None)
        if not (_overruled(state, decision, standing) or isinstance(standing.order, o.Defence))
    ]
    plan = PlanInForce(state, decision, book, lost_before)
    units = candidates(state, decision) if relevant or plan.lines else []
    matcher = _Matcher(plan, relevant, lost_before)
    winners = {unit.id: matcher.winner([unit]) for unit in units if topic.has(Trait.BY_UNIT)}
    if topic in (Topic.SHOOT, Topic.DEFEND) and relevant:
        winners |= {s.unit: matcher.winner([], s.unit) for s in sorties.aloft(state, decision.side)}
    winners = winners or {"": matcher.winner(units)}
    weighty = asks_by_default(decision, reserves_answered=reserves_answered)
    fallback = o.Mode.ASK if weighty or not general else o.Mode.AUTO
    modes = {id_: won[1].mode if won else fallback for id_, won in winners.items()}
    planned = [id_ for id_, won in winners.items() if won and is_line(won)]
    explicit = [w for w in dict.fromkeys(winners.values()) if w and w[1].order and not is_line(w)]
    called = plan.called_on(state.surviving(planned))
    asked = any(  # an order that speaks takes the place of the default question
        mode is o.Mode.ASK and (winners[id_] or not (explicit or called))
        for id_, mode in modes.items()
    )
    if asked and not (general and matcher.failed_in_secret):
        wished = any(won and won[1].mode is o.Mode.ASK for won in winners.values())
        if topic is Topic.REACT and decision.hex and not wished and is_futile(state, decision.hex):
            return [AutoAnswer((o.Decline(topic),), None, "no reaction could have mattered")]
        return None
    answers = [AutoAnswer((_narrowed(won, winners),), won) for won in explicit]
    left = planned + [
        id_ for id_, mode in modes.items() if mode is o.Mode.AUTO or (asked and mode is o.Mode.ASK)
    ]
    source, reason = next((won for won in winners.values() if won and not is_line(won)), None), ""
    if left:
        reserved = set(reserved).difference(called)
        spared = {*reserved, *(id_ for id_ in winners if id_ not in left)}
        (orders, reason), line = planned_choice(plan, spared)
        reason = "; ".join(filter(None, [reason, _sealed_guns(state, decision, reserved, left)]))
        by_default = next((winners[id_] for id_ in left if id_ not in planned), None)
        answers.append(AutoAnswer(orders, line or by_default, reason))
        source = line or source
    spoken = [r for r in answers if not all(isinstance(order, o.Decline) for order in r.orders)]
    return _as_one(topic, spoken) or [AutoAnswer((o.Decline(topic),), source, reason)]


def automatic(
    state: State, decision: Decision, book: Sequence[Numbered], lost_before: int
) -> AutoAnswer:
    """What `auto` answers for this once: the defence plan where it speaks, or else the default."""
    (orders, reason), line = planned_choice(PlanInForce(state, decision, book, lost_before), ())
    return AutoAnswer(orders, line, reason)


def _sealed_guns(
    state: State, decision: Decision, reserved: Collection[str], left: Collection[str]
) -> str:
    """What to tell of the guns that were left to the default, and that sealed orders need."""
    able = [unit.id for unit in candidates(state, decision)] if reserved else []
    kept = [id_ for id_ in able if id_ in reserved and (id_ in left or "" in left)]
    return f"{listed(kept)} kept for your sealed orders" if kept else ""


def _overruled(state: State, decision: Decision, standing: o.Standing) -> bool:
    """Whether a strike's named helicopter overrules a standing order, as it must fly (25.35)."""
    strike = state.tracks.strike
    if strike is None or strike.helicopter is None:
        return False
    grounded = decision.topic is Topic.HELI and standing.mode is o.Mode.NEVER
    return grounded or decision.topic is Topic.AIR


def _narrowed(won: Numbered, winners: dict[str, Numbered | None]) -> PlayOrder:
    """A standing order, less the units that a narrower one speaks for."""
    order = won[1].order
    assert order is not None and not isinstance(order, o.Defence)
    others = tuple(id_ for id_, winner in winners.items() if id_ and winner != won)
    if isinstance(order, o.Move | o.Choose | o.Direct) and others:
        names = tuple(name for name in order.group.names if name not in others)
        wide = set(names) - winners.keys()
        return replace(order, group=o.Group(names, order.group.without + others * bool(wide)))
    return order


def _as_one(topic: Topic, answers: list[AutoAnswer]) -> list[AutoAnswer]:
    """Merge several orders for one fire, since a fire is a single answer."""
    chosen = [order for r in answers for order in r.orders if isinstance(order, o.Choose)]
    if topic not in (Topic.SHOOT, Topic.FIRE) or len(chosen) < 2:
        return answers
    names = tuple(dict.fromkeys(name for order in chosen for name in order.group.names))
    excluded = [set(order.group.without) for order in chosen if order.group.without]
    without = set.intersection(*excluded) if excluded else set()
    group = o.Group(names, tuple(sorted(without - set(names))))
    return [AutoAnswer((replace(chosen[0], group=group),), answers[0].source)]


class _Matcher:
    """Finds the narrowest standing order that applies to some units."""

    def __init__(self, plan: PlanInForce, newest_first: list[Numbered], lost_before: int) -> None:
        self.state, self.decision, self.book = plan.state, plan.decision, newest_first
        self.plan, self.lost_before = plan, lost_before
        self.failed_in_secret = plan.hangs_on_a_secret
        self._errors: dict[int, IllegalOrder | None] = {}
        """By the `id` of each order that has been tried, so that no unit tries it again."""

    def winner(self, units: list[Unit], helicopter: str | None = None) -> Numbered | None:
        spend(3 * len(self.book))
        ranked: list[tuple[float, int, Numbered]] = [
            (rank, -entry[0], entry)
            for entry in self.book
            if (rank := self._rank(entry[1], units, helicopter)) is not None
        ]
        if ruling := self.plan.for_units(units):
            ranked.append((ruling.scope, -ruling.line[0], ruling.line))
        ranked.sort(key=lambda each: each[:2])
        return next((e for _, _, e in ranked if self._applies(e[1], units)), None)

    def _rank(self, standing: o.Standing, units: list[Unit], helicopter: str | None) -> int | None:
        """An order's scope: 0 a counter, 1 a hex, 2 a formation, 3 the side; None if unrelated."""
        state, hex_ = self.state, standing.for_hex
        by_unit = self.decision.topic.has(Trait.BY_UNIT)
        named = names_in(standing.order) if standing.order and by_unit else ()
        ranks = [3]
        for names in (named, (standing.for_name,) if standing.for_name else ()):
            matching = [name for name in names if any(self._names(name, u) for u in units)]
            if helicopter in names:
                ranks.append(0)
            elif names and not (matching or (helicopter and ALL in names)):
                return None
            ranks += [0 if groups.is_counter(state, n) else 2 for n in matching if n != ALL]
        if hex_ and hex_ != self.decision.hex and not any(unit.hex == hex_ for unit in units):
            return None
        return min(ranks + [1] * bool(hex_))

    def _names(self, name: str, unit: Unit) -> bool:
        return groups.covers(self.state, name, unit.id) or name == unit.formation.division

    def _applies(self, standing: o.Standing, units: list[Unit]) -> bool:
        if isinstance(standing.order, o.Defence):  # the plan has judged its own conditions
            return True
        hexes: list[Hex] = [standing.for_hex] if standing.for_hex else []
        about_units = standing.for_name or (standing.order and names_in(standing.order))
        nowhere = not self.decision.hex and self.decision.topic is not Topic.JAM
        own = units if about_units or nowhere else []
        victims = self._victims(standing.order)
        situation = Situation(self.state, self.decision, own, hexes, self.lost_before, victims)
        failed = [condition for condition in standing.conditions if not situation.holds(condition)]
        if failed:
            self.failed_in_secret |= all(map(reads_a_secret, failed))
            return False
        order = standing.order
        if order is None:
            return True
        if self._elsewhere(order):
            return False
        if id(order) not in self._errors:
            self._errors[id(order)] = self._error_in(order)
        if error := self._errors[id(order)]:
            self.failed_in_secret |= error.secret
        return error is None

    def _error_in(self, order: PlayOrder) -> IllegalOrder | None:
        try:
            interpret(self.state, self.decision, order)
        except IllegalOrder as error:
            return error
        return None

    def _victims(self, order: PlayOrder | None) -> list[Unit]:
        if isinstance(order, o.Jam) and allowed(
            jamming.affected, self.state, order.hex, order.regiment
        ):
            return jamming.affected(self.state, order.hex, order.regiment)
        return []

    def _elsewhere(self, order: PlayOrder) -> bool:
        """Whether the order is plainly for some other hex, and so costs no route to rule out."""
        here = self.decision.hex
        if isinstance(order, o.Move) and order.verb is Topic.REACT and order.route.goal:
            return here not in order.route.goal.hexes and not order.route.goal.radius
        return (
            isinstance(order, o.AtHex)
            and order.verb is Topic.RAZE
            and order.hex not in (here, None)
        )


def charges_due(
    state: State, decision: Decision, book: Sequence[Numbered], lost_before: int
) -> AutoAnswer | None:
    """A `standing blow` that is due, now that a mission is over. Each bridge is judged alone."""
    for number, standing in book:
        if not isinstance(standing.order, o.Blow):
            continue
        spend(_A_BRIDGE * (len(state.board.bridges) + len(standing.order.bridges)))
        charged = bridges.charged(state)
        live = tuple(bridge for bridge in standing.order.bridges if bridge in charged)
        if standing.order.bridges and not (live or standing.order.stretches):
            continue
        try:
            reading = interpret(state, decision, replace(standing.order, bridges=live))
        except IllegalOrder:
            continue
        assert reading and isinstance(reading.answer, Demolition)
        due = tuple(
            bridge
            for bridge in reading.answer.bridges
            if Situation(state, decision, (), bridge, lost_before).satisfies(standing.conditions)
        )
        if due:
            return AutoAnswer((o.Blow(due),), (number, standing))
    return None
