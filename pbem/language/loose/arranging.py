"""Puts a mail's orders as the rules need them: activations named, and each move in its attack."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from engine import orders as o
from engine.briefing import Problem
from engine.decisions import ATTACK_STEPS, Activity, Topic
from engine.forces import Side
from engine.hexes import Hex
from engine.interpreting.groups import in_group
from engine.order_queue import line_roles
from engine.phrases import listed
from engine.rules.missions import serves
from engine.work import spend
from pbem.language.loose.progress import SOMEONE, About, Progress, Stay, Step, with_verb


class Entry(NamedTuple):
    """An order, and the number of the typed line that it comes from."""

    number: int
    order: o.Order


def arranged(
    steps: Sequence[tuple[int, Step]], progress: Progress
) -> tuple[list[Entry], list[Problem]]:
    """The orders in the order of play, and any doubts that this raises. `progress` is a new one."""
    arranger = _Arranger(progress)
    for number, step in _activation_first(steps) if progress.active is None else steps:
        for each in progress.admit(step):
            arranger.take(number, each)
    return arranger.finish(), arranger.doubts


def _activation_first(steps: Sequence[tuple[int, Step]]) -> Sequence[tuple[int, Step]]:
    """Put strikes that open a mail into the activation that is named just below them."""
    strikes = len(list(takewhile(lambda each: isinstance(each[1], o.Strike), steps)))
    below = steps[strikes : strikes + 1]
    if below and isinstance(below[0][1], o.Activate):
        return [*below, *steps[:strikes], *steps[strikes + 1 :]]
    return steps


class _Arranger:
    def __init__(self, progress: Progress) -> None:
        self.progress, self.state = progress, progress.state
        self.forces = progress.state.scenario.forces
        self.done: list[Entry] = []
        self.doubts: list[Problem] = []
        self.part: list[Entry] = []
        """The orders since the last activation began or ended."""
        self.staying: list[tuple[int, o.Group]] = []
        self.reserves: list[Entry] = []
        """The lines of the Pact's plan that were written among its missions."""
        self.about: dict[int, Hex] = {}
        """The objectives that orders name as those of their attacks, by index in `part`."""
        self.under_way = progress.attack
        """The attack that was opened before this mail, while its lines may still come."""
        self.ready = progress.ready
        self.implied = False

    def take(self, number: int, step: Step) -> None:
        if isinstance(step, Stay):
            self.staying.append((number, step.group))
            if step.in_reserve:
                self.reserves.append(Entry(number, o.Plan(step.group, Activity.RESERVE)))
            return
        if isinstance(step, About):
            self.about[len(self.part)] = step.objective
            return
        if isinstance(step, o.Activate | o.Next):
            self._close()
        last = (self.part or self.done)[-1:]
        if step == o.Place() and [each.order for each in self.done[-2:]] == [step, line_roles.END]:
            return  # "The offer is fine", and then its lines as well
        if self.part and last[0].number == number and (joint := _joined(last[0].order, step)):
            self.part[-1] = Entry(number, joint)
            if not (isinstance(step, o.Send) and (step.mode or step.hex)):
                return
        repeated = step in (line_roles.END, line_roles.PASS) and [e.order for e in last] == [step]
        if not (
            repeated or (isinstance(step, o.Decline) and any(e.order == step for e in self.part))
        ):
            self.part.append(Entry(number, step))
        if step == line_roles.END:
            self._close()

    def finish(self) -> list[Entry]:
        asked, staying = self.progress.asked, list(self.staying)
        self._close()
        topics = {o.topic_of(entry.order) for entry in self.done}
        if staying and asked and asked.topic in {Topic.REACT, Topic.REDEPLOY} - topics:
            self.done.insert(0, Entry(staying[0][0], o.Decline(asked.topic)))
        if asked and asked.topic is Topic.PLAN:
            self._doubt_the_missions()
        return self.reserves + self.done

    def _close(self) -> None:
        part = [entry._replace(order=self._less_stayers(entry.order)) for entry in self.part]
        if part:
            self.done += self._with_formation(self._in_order(part))
        self.part, self.staying, self.about, self.under_way = [], [], {}, None

    def _less_stayers(self, order: o.Order) -> o.Order:
        if not (self.staying and isinstance(order, o.Move | o.Attack | o.Fly)):
            return order
        group = order.group
        names = [name for _, each in self.staying for name in each.names if name != o.ALL]
        left = [
            name
            for name in names
            if name not in group.names
            if any(
                in_group(self.state, group, id_) for id_ in self.progress.counters(o.Group((name,)))
            )
        ]
        return replace(order, group=replace(group, without=(*group.without, *left)))

    def _in_order(self, part: list[Entry]) -> list[Entry]:
        """Put strikes first, and each move and step of an attack below that attack."""
        attacks = [at for at, entry in enumerate(part) if line_roles.opens_attack(entry.order)]
        places: list[tuple[int, int]] = []
        opening = int(isinstance(part[0].order, o.Activate))
        first_mission = next(
            (at for at, e in enumerate(part) if line_roles.moves_units(e.order)), len(part)
        )
        for at, (number, order) in enumerate(part):
            spend(10 + len(attacks))
            place = (at, 0)
            bare, topic = line_roles.bare(order), o.topic_of(order)
            striking = at > opening and places[-1][1] < 0 and topic in _OF_A_STRIKE
            if isinstance(bare, o.Move) and bare.verb in (Topic.MARCH, Topic.MOVE):
                owner = self._attack_of(bare, part, attacks, at)
                verb = Topic.MARCH if owner is None else Topic.MOVE
                part[at] = Entry(number, _reworded(order, with_verb(bare, verb)))
                place = place if owner is None else (owner, 1)
            elif line_roles.strikes(order) or striking:
                place = (min(at, first_mission), -1)
            elif attacks and (topic in ATTACK_STEPS or topic is Topic.KILL) and not self.under_way:
                named = [
                    a for a in attacks if _objective_of(part[a].order) == self.about.get(at, 0)
                ]
                place = (max((a for a in named or attacks if a < at), default=attacks[0]), 1)
            elif at and places[-1][1] == 1 and not line_roles.is_main(order):
                place = places[-1]
            places.append(place)
        return [
            entry for _, entry in sorted(zip(places, part, strict=True), key=lambda each: each[0])
        ]

    def _attack_of(
        self, move: o.Move, part: list[Entry], attacks: list[int], at: int
    ) -> int | None:
        """The index of the attack that a move is part of: -1 for one under way, None for none."""
        nearest = [
            *(each for each in reversed(attacks) if each < at),
            *(a for a in attacks if a > at),
        ]
        found = [(each, line_roles.bare(part[each].order)) for each in nearest]
        for index, attack in [*found, (-1, self.under_way)]:
            if not isinstance(attack, o.Attack):
                continue
            if not set(move.group.names).isdisjoint(attack.group.names) and move.group.names != (
                o.ALL,
            ):
                return index
            below = (
                not any(line_roles.is_main(part[i].order) for i in range(index + 1, at))
                and index < at
            )
            if move.verb is Topic.MOVE and self._takes_part(move, attack, below=below):
                return index
        return None

    def _takes_part(self, move: o.Move, attack: o.Attack, *, below: bool) -> bool:
        """Whether a move's units are in an attack. A Pact regiment attacks whole (4.48)."""
        if o.ALL in move.group.names:
            return below
        counters = self.forces.counters
        attackers = self.progress.counters(attack.group)
        whole = {counters[id_].formation for id_ in attackers if counters[id_].formation.regiment}
        pact = self.progress.side is Side.PACT
        for id_ in self.progress.counters(move.group):
            formation = counters[id_].formation
            if pact and o.ALL in attack.group.names:
                if (
                    formation.regiment
                    and self.state.plan.get(formation.id, attack.activity) is attack.activity
                ):
                    return True
            elif formation in whole or (
                id_ in attackers and (below or pact or id_ in attack.group.names)
            ):
                return True
        return False

    def _with_formation(self, part: list[Entry]) -> list[Entry]:
        """Name the formation of an activation that was only implied, and any that goes with it."""
        number, activate = part[0]
        if not isinstance(activate, o.Activate):
            return part
        names = [name for entry in part[1:] for name in o.names_in(entry.order)]
        names += [name for _, group in self.staying for name in group.names]
        if activate == SOMEONE:
            self.implied = True
            fitting = list(self._fitting(names))
            if not fitting:
                return part[1:]
            activate = o.Activate(fitting[0])
            if fitting[1:]:
                reason = f"No formation is activated. It could be {listed(fitting, 'or')}"
                self.doubts.append(Problem(number, f"{reason}, and is taken for {fitting[0]}"))
        self.ready = [id_ for id_ in self.ready if id_ != activate.formation]
        for name in names:
            counter = self.forces.counters.get(name)
            formation = counter.formation if counter else self.forces.formations.get(name)
            if formation and formation.attachable and not activate.attached:
                activate = replace(activate, attached=formation.id)
        return [Entry(number, activate), *part[1:]]

    def _fitting(self, names: list[str]) -> Iterator[str]:
        majors = list(filter(None, map(self.progress.major_of, names)))
        if majors:
            yield next((major for major in majors if major in self.ready), majors[0])
            return
        counters = self.forces.counters
        others = [
            counters[n].formation
            for n in names
            if n in counters and not counters[n].formation.attachable
        ]
        for id_ in self.ready:
            if all(serves(self.state.formation(id_), each, Activity.MARCH) for each in others):
                yield id_

    def _doubt_the_missions(self) -> None:
        """Where the plan is asked for, a line such as "55 assaults Werneck" may be no more."""
        first = next((entry for entry in self.done if isinstance(entry.order, o.Activate)), None)
        moves = (entry.order for entry in self.done if isinstance(entry.order, o.Move))
        detailed = any(move.verb is Topic.MOVE or move.route.entry for move in moves)
        ended = any(entry.order == line_roles.END for entry in self.done)
        if first and self.implied and not (ended or detailed):
            reason = "You are asked for your plan. This is taken for the plan and the missions too"
            self.doubts.append(Problem(first.number, reason))


_OF_A_STRIKE = frozenset({Topic.AIR, Topic.SPOTTER, Topic.HELI, Topic.KILL})


def _joined(strike: o.Order, aid: o.Order) -> o.Strike | None:
    """A strike with the guns or the helicopter that its line goes on to say support it."""
    if (
        isinstance(strike, o.Strike)
        and isinstance(aid, o.Send)
        and aid.unit
        and not strike.helicopter
    ):
        return replace(strike, helicopter=aid.unit)
    if (
        isinstance(strike, o.Strike)
        and isinstance(aid, o.Direct)
        and not (strike.guns or strike.air)
    ):
        return replace(strike, guns=aid.group)
    return None


def _objective_of(order: o.Order) -> Hex | None:
    attack = line_roles.bare(order)
    return attack.objective if isinstance(attack, o.Attack) else None


def _reworded(order: o.Order, move: o.Move) -> o.Order:
    return replace(order, order=move) if isinstance(order, o.Conditional) else move
