"""Follows a mail down its lines: which part of the turn it is in, and where its units will be."""

from dataclasses import dataclass, replace
from functools import cached_property

from engine import orders as o
from engine.advice.options import candidates
from engine.decisions import ATTACK_STEPS, MAIN_TOPICS, SETUP_TOPICS, Decision, Topic, Trait
from engine.forces import Side
from engine.hexes import Hex
from engine.interpreting.groups import in_group
from engine.order_queue import line_roles
from engine.public_state import Phase
from engine.rules.counters import spare_counters
from engine.rules.missions import ready_formations
from engine.state import State
from engine.work import spend


@dataclass(frozen=True)
class Stay:
    """A line such as "35-3 holds", which keeps units out of the mail's other orders."""

    group: o.Group
    in_reserve: bool = False
    """Whether they are regiments that the Pact's plan is to put in reserve."""


@dataclass(frozen=True)
class About:
    """Words such as "the assault on Werneck", which put the next order into an earlier attack."""

    objective: Hex


Step = o.Order | Stay | About
STAY, IN_RESERVE, ABOUT = "stay", "in-reserve", "about"
"""The first words of the lines that stand for those two. The grammar has no such orders."""

SOMEONE = o.Activate("")
"""An activation that the orders imply. Whose it is depends on the units that follow."""

_STAGES = {
    o.Moment.SETUP: Topic.PLACE,
    o.Moment.PLAN: Topic.PLAN,
    o.Moment.ACTIVATION: Topic.ACTIVATE,
    o.Moment.RESERVE: Topic.REDEPLOY,
    o.Moment.ENGINEERING: Topic.ENGINEER,
    o.Moment.BOOKKEEPING: Topic.RESTORE,
}
_BETWEEN_ACTIVATIONS = frozenset({Topic.ACTIVATE, Topic.PLAN})


class Progress:
    """What is known at one point of a mail. All of it comes from the sender's view."""

    def __init__(self, state: State, side: Side, asked: Decision | None) -> None:
        self.state, self.side, self.asked = state, side, asked
        self.setting_up = state.tracks.phase is Phase.SETUP
        self.stage = asked.topic if asked else Topic.PLACE if self.setting_up else Topic.ACTIVATE
        """The topic that a line with no verb would be about."""
        self.own_move = asked is None or line_roles.in_own_move(state, asked)
        self.active = state.tracks.active if asked and self.own_move else None
        self.attack: o.Attack | None = None
        """The attack that the next line would belong to."""
        if asked and line_roles.in_own_attack(state, side):
            mission = state.current
            group = o.Group(tuple(mission.units))
            self.attack = o.Attack(mission.activity, group, mission.objective, mission.bridge)
        self.moved: list[o.Group] = []
        """The units that have moved since the last attack, perhaps to make the next."""
        self.attacks: list[o.Attack] = []
        """The attacks that this mail has opened."""
        self.hexes = {id_: unit.hex for id_, unit in state.units.items() if unit.side is side}
        """The side's counters, each where the lines so far leave it. None is off the map."""
        self.busy: set[str] = set()
        """The counters that have an order in this mail."""
        self.activated: set[str] = set()
        self._took_offer = False
        """Whether the last order was `place rest`, which leaves nothing more to set up."""
        self.declined = False
        """Whether the last order declined something."""
        self.answered = False
        """Whether any order has been read."""
        self.group: o.Group | None = None
        """The units last named, which "them" stands for."""
        self.hex: Hex | None = None
        """The hex last named, which "there" stands for."""
        self.target: Hex | None = None
        """The hex last attacked or struck, which "it" may stand for."""
        self.heading = ""
        """The verb of the heading above, such as "Strikes:"."""

    @property
    def defending(self) -> bool:
        return not self.own_move and self.stage.has(Trait.INTERRUPT)

    @property
    def placing(self) -> bool:
        return self.stage in SETUP_TOPICS - {Topic.MARCH, Topic.STRIKE}

    @property
    def after_missions(self) -> bool:
        return self.stage in (Topic.REDEPLOY, Topic.ENGINEER)

    @cached_property
    def eligible(self) -> set[str]:
        """The counters that the question is about."""
        return {unit.id for unit in candidates(self.state, self.asked)} if self.asked else set()

    @cached_property
    def _majors(self) -> list[str]:
        return ready_formations(self.state, self.side)

    @property
    def ready(self) -> list[str]:
        """The formations that could be activated next."""
        return [id_ for id_ in self._majors if id_ not in self.activated]

    def major_of(self, name: str) -> str | None:
        """The brigade or division that must be active for a counter or formation to act."""
        forces = self.state.scenario.forces
        counter = forces.counters.get(name)
        formation = counter.formation if counter else forces.formations.get(name)
        if formation is None:
            return None
        return formation.id if formation.major else formation.division

    def in_play(self) -> list[str]:
        """The side's counters, with one for each kind of step that has yet to be put on any."""
        spend(len(self.hexes) + 4 * len(self.state.waiting))
        taken = self.busy if self.placing else set()
        pools = dict.fromkeys(waiting.pool for waiting in self.state.waiting)
        spares = ([c for c in spare_counters(self.state, p) if c not in taken] for p in pools)
        return list(dict.fromkeys([*self.hexes, *(each[0] for each in spares if each)]))

    def counters(self, group: o.Group) -> list[str]:
        forces = self.state.scenario.forces
        named = [name for name in group.names if name in forces.counters]
        if len(named) == len(group.names):
            return named
        known = dict.fromkeys([*named, *self.in_play()])
        return [id_ for id_ in known if in_group(self.state, group, id_)]

    def whereabouts(self, group: o.Group) -> set[Hex | None]:
        return {self.hexes.get(id_) for id_ in self.counters(group)}

    def stack(self, hexes: tuple[Hex, ...]) -> list[str]:
        spend(len(self.hexes))
        return sorted(id_ for id_, hex_ in self.hexes.items() if hex_ in hexes)

    def mover(self, group: o.Group) -> Topic:
        """The order word for a move of these units. In an activation it is `move`, for now."""
        if not self.own_move and self.stage.has(Trait.DEFENCE):
            return Topic.REACT
        if self.after_missions:
            return Topic.REDEPLOY
        if self.stage is Topic.ACTIVATE and self.activated:
            majors = set(filter(None, map(self.major_of, group.names)))
            if not self.ready or (majors and majors.isdisjoint(self.ready)):
                return Topic.REDEPLOY
        return Topic.MARCH if self.stage is Topic.MARCH else Topic.MOVE

    def misfits(self, order: o.Order) -> bool:
        """Whether a line in the standard form has the word for another moment of play."""
        topic = o.topic_of(order)
        match order:
            case o.Conditional():
                return False
            case o.Word(word="pass"):
                return not self.answered and self.stage not in _BETWEEN_ACTIVATIONS
            case (
                o.Move(route=o.Route(goal=None, entry=None)) | o.Attack(objective=None, bridge=None)
            ) if self.stage is Topic.PLAN:
                return True
            case o.Move(verb=Topic.MARCH | Topic.MOVE):
                return self.placing or self.mover(order.group) is not Topic.MOVE
            case o.Decline(topic=Topic.MARCH | Topic.MOVE):
                return self.after_missions or self.defending
            case o.AtHex(verb=Topic.ENTRENCH):
                return self.stage is not Topic.ENTRENCH
            case o.Word(word="skip"):
                return self.stage in (Topic.REDEPLOY, Topic.BLOW)
            case o.Work(task="demolish"):
                return not self.after_missions and order.unit is None
            case o.Choose(verb=Topic.FIRE):
                counters = self.state.scenario.forces.counters
                guns = (n in counters and counters[n].kind.artillery for n in order.group.names)
                return not self.own_move or any(guns)
        if self.defending:
            return topic in ATTACK_STEPS - {Topic.JAM}
        return self.attack is not None and topic in (Topic.GUNS, Topic.COVER)

    def admit(self, step: Step) -> list[Step]:
        """Go past an order. Returns it, after any `end` or `activate` that it implies."""
        if isinstance(step, About):
            return [step]
        order = step if isinstance(step, Stay) else line_roles.bare(step)
        implied: list[o.Order] = []
        deployed = self.stage is Topic.PLACE and self._took_offer and self._is_later_stage(order)
        if deployed or (self.active is not None and self._is_after_activation(order)):
            implied.append(line_roles.END)
        elif self.stage in _BETWEEN_ACTIVATIONS and self._needs_activation(order):
            implied.append(SOMEONE)
        for each in (*implied, order):
            self._note(each)
        if self.active == "" and not isinstance(order, Stay):
            self.active = next(filter(None, map(self.major_of, o.names_in(order))), "")
            self.activated.add(self.active)
        return [*implied, step]

    def _is_later_stage(self, order: o.Order | Stay) -> bool:
        return not isinstance(order, Stay) and o.topic_of(order) in MAIN_TOPICS - {Topic.PLACE}

    def _is_after_activation(self, order: o.Order | Stay) -> bool:
        return isinstance(order, o.Activate | o.Plan) or order == o.Decline(Topic.REDEPLOY)

    def _needs_activation(self, order: o.Order | Stay) -> bool:
        if isinstance(order, Stay | o.MarchOn):
            return self.stage is Topic.ACTIVATE and self.asked is not None and bool(self.ready)
        if isinstance(order, o.Move):
            return order.verb in (Topic.MARCH, Topic.MOVE)
        if isinstance(order, o.Blow):
            return not self.setting_up or (
                self.asked is not None and self.asked.topic is Topic.ACTIVATE
            )
        return isinstance(order, o.Attack | o.Form | o.Fly) or order.strikes

    def _note(self, order: o.Order | Stay) -> None:
        if isinstance(order, Stay):
            self.group = order.group
            self.busy.update(self.counters(order.group))
            return
        self.answered, self._took_offer = True, order == o.Place()
        self.declined = isinstance(order, o.Decline)
        self._note_stage(order)
        if isinstance(order, o.Attack):
            self.attack, self.hex = order, order.objective
            self.target = order.objective
            self.attacks.append(order)
        elif line_roles.is_main(order) and not self._moves_attackers(order):
            self.attack = None
        if isinstance(order, o.Strike):
            self.hex = self.target = order.hex
            self.busy.update(filter(None, [order.helicopter]))
        if isinstance(order, o.Move | o.Fly | o.Attack | o.Place) and order.group:
            self._note_units(order, order.group)

    def _moves_attackers(self, order: o.Order) -> bool:
        attack = self.attack
        return bool(attack and isinstance(order, o.Move) and order.group == attack.group)

    def _note_stage(self, order: o.Order) -> None:
        topic = o.topic_of(order)
        if isinstance(order, o.Activate):
            self.stage, self.active, self.setting_up = Topic.MISSION, order.formation, False
            self.group = o.Group((order.formation,)) if order.formation else self.group
            self.activated.add(order.formation)
        elif isinstance(order, o.Next):
            self.stage, self.active, self.heading = _STAGES[order.moment], None, ""
        elif order in (line_roles.END, line_roles.PASS):
            after = self.after_missions or self.defending or self.stage is Topic.MARCH
            self.stage, self.active = self.stage if after else Topic.ACTIVATE, None
            self.heading = ""
        elif topic in (Topic.PLAN, Topic.REDEPLOY):
            self.stage, self.active = topic, None
        elif self.setting_up and topic in SETUP_TOPICS - {Topic.MARCH}:
            self.stage = topic
        elif self.active is not None and topic in MAIN_TOPICS:
            self.stage = Topic.MISSION
        self.own_move |= self.stage in MAIN_TOPICS

    def _note_units(self, order: o.Move | o.Fly | o.Attack | o.Place, group: o.Group) -> None:
        self.group = group
        if isinstance(order, o.Attack):
            self.moved = []
            return
        if isinstance(order, o.Move) and order.verb is Topic.MOVE and self.attack is None:
            self.moved.append(group)
        counters = self.counters(group)
        goal = order.area if isinstance(order, o.Place) else order.route.goal
        if goal:
            self.hex = goal.hexes[0]
            named = set(group.names)
            moved = (id_ for id_ in counters if id_ in named or id_ not in self.busy)
            self.hexes.update(dict.fromkeys(moved, self.hex))
        self.busy.update(counters)


def with_verb(move: o.Move, verb: Topic) -> o.Move:
    return replace(move, verb=verb)  # type: ignore[arg-type]
