"""The attack in hand as its defender reckons it, and which of his guns are worth firing."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from engine.decisions import Aim
from engine.forces import Side
from engine.hexes import Hex
from engine.interpreting.aim_and_retreat import Stand, aim_defence, best_hq, exposed_targets
from engine.interpreting.losses import best_losses
from engine.judgement.firepower import gun_strength, hit_faces
from engine.judgement.position import Judgement
from engine.markers import CombatJamming
from engine.rules import artillery, attacks, fire
from engine.rules.fire import HIT_MODIFIER
from engine.rules.procedure import allowed
from engine.state import State, Unit
from engine.work import spend

_WORTH_FIRING = 0.05
"""The least that a gun must gain to be fired, when it is wanted for nothing else."""


class Prospects(NamedTuple):
    """The mean result of an attack, for its defender."""

    worth: float = 0
    """In victory points. It means something only beside the worth of another defence."""
    holds: float = 0
    """The chance that he still has the objective."""
    kills: float = 0
    losses: float = 0


class _Volley(NamedTuple):
    """One defensive fire's mean effect."""

    worth: float
    kills: float
    silenced: Mapping[float, float]
    """The chance of each amount of the attackers' strength that it takes away."""


class Fight:
    """An attack, with the defender's units aimed and any `guns` that the state has declared.

    Every attacker is taken to fire, with the support that the state has declared.
    """

    def __init__(self, judgement: Judgement, state: State) -> None:
        self._judgement, self._state = judgement, state.copy()
        state, mission = self._state, self._state.current
        mission.defence += aim_defence(state, attacks.defensive_firers(state))
        firers = attacks.offensive_firers(state)
        mission.firers = [unit.id for unit in firers]
        self.targets = exposed_targets(state)
        self._fire = {
            hex_: sum(shot.strength or 0 for shot in shots)
            for hex_, shots in attacks.defensive_shots(state).items()
        }
        shots = attacks.offensive_shots(state)
        self._each = {
            shot.unit: (shot.strength or 0) / shot.steps
            for shot in shots
            if shot.steps and shot.unit in mission.firers
        }
        self._direct = sum(shot.strength or 0 for shot in shots if shot.unit in self._each)
        self._support = sum(shot.strength or 0 for shot in shots) - self._direct
        self._stand = Stand(judgement, state, mission.objective) if mission.objective else None
        self._volleys: dict[tuple[Hex, int], _Volley] = {}
        self._by_fire: dict[int, Prospects] = {}
        self._by_hits: dict[int, Prospects] = {}

    def prospects(self, more: Mapping[Hex, float] | None = None) -> Prospects:
        """The mean result, with so much more fire on the attackers in each hex."""
        worth = holds = kills = losses = 0.0
        silenced: Mapping[float, float] = {0: 1}
        for hex_ in self.targets:
            volley = self._volley(hex_, int(self._fire.get(hex_, 0) + (more or {}).get(hex_, 0)))
            worth, kills = worth + volley.worth, kills + volley.kills
            silenced = _added(silenced, volley.silenced)
        for gone, chance in silenced.items():
            direct = max(0, self._direct - gone)
            result = self._under_fire(int(direct + self._support / (1 if direct else 2)))  # 13.42
            if not direct and self._stand and not self._stand.stack:
                result = Prospects(holds=1)  # nobody is left to take the empty city (15.2)
            worth += chance * result.worth
            holds, losses = holds + chance * result.holds, losses + chance * result.losses
        return Prospects(worth, holds, kills, losses)

    def _volley(self, hex_: Hex, total: int) -> _Volley:
        if known := self._volleys.get((hex_, total)):
            return known
        values, worth, kills = self._judgement.values, 0.0, 0.0
        silenced: dict[float, float] = defaultdict(float)
        for hits, faces in hit_faces(total, acquired=True):
            losses = best_losses(self._state, self.targets[hex_], hits, values=values)
            chance = faces / len(HIT_MODIFIER)
            worth += chance * values.cost(losses)
            kills += chance * sum(losses.values())
            silenced[sum(self._each.get(id_, 0) * n for id_, n in losses.items())] += chance
        return self._volleys.setdefault((hex_, total), _Volley(worth, kills, silenced))

    def _under_fire(self, total: int) -> Prospects:
        if known := self._by_fire.get(total):
            return known
        results = [
            [faces / len(HIT_MODIFIER) * figure for figure in self._after_hits(hits)]
            for hits, faces in hit_faces(total, acquired=True)
        ]
        spend(20)
        return self._by_fire.setdefault(total, Prospects(*map(sum, zip(*results, strict=True))))

    def _after_hits(self, hits: int) -> Prospects:
        if known := self._by_hits.get(hits):
            return known
        if (stand := self._stand) is None:
            return Prospects()
        if not stand.stack:  # an empty city holds until it is hit (15.2)
            return Prospects(-stand.given_up * bool(hits), holds=not hits)
        ending = stand.best(hits)
        found = Prospects(ending.worth, ending.hex == stand.hex, losses=ending.lost)
        return self._by_hits.setdefault(hits, found)


def _added(one: Mapping[float, float], other: Mapping[float, float]) -> dict[float, float]:
    """The chances of the sum of two amounts."""
    spend(1 + len(one) * len(other) // 2)
    sums: dict[float, float] = defaultdict(float)
    for first, chance in one.items():
        for second, its_chance in other.items():
            sums[first + second] += chance * its_chance
    return sums


class GunChoice(NamedTuple):
    """The guns that the default would fire in defence."""

    aims: tuple[Aim, ...]
    kept: tuple[Unit, ...]
    """The others that could have fired."""
    prospects: Prospects
    """With those guns firing."""
    kills: float
    """The kills that they add."""
    price: float
    """What they would have been worth unfired."""
    fire: Mapping[Hex, float]
    """Their strength on each hex."""
    only_one: bool
    """Whether the rules allow no second gun."""
    withheld: bool = False
    """Whether the kept guns would have done some good now."""

    @property
    def worth(self) -> float:
        return self.prospects.worth - self.price


def choose_guns(
    judgement: Judgement, state: State, spared: Collection[str] = (), fight: Fight | None = None
) -> GunChoice:
    """The guns that gain more in this attack than they are worth unfired, and their targets."""
    fight = fight or Fight(judgement, state)
    able = _able_guns(state, judgement.side, list(fight.targets), spared)
    declared, silent = [aim.unit for aim in state.current.guns], fight.prospects()
    only_one, least = _one_gun(state, judgement.side), _WORTH_FIRING * judgement.scale

    def weigh(guns: Sequence[Unit]) -> GunChoice:
        aims: list[Aim] = []
        more: dict[Hex, float] = defaultdict(float)
        price, prospects = 0.0, silent
        for gun in guns:
            hq, shot, hexes = able[gun]
            tried = {h: fight.prospects({**more, h: more[h] + shot}) for h in hexes}
            hex_ = max(tried, key=lambda h: round(tried[h].worth, 6))
            firing = [*declared, *(aim.unit for aim in aims)]
            price += max(least, judgement.gun_worth(gun, firing))
            more[hex_], prospects = more[hex_] + shot, tried[hex_]
            aims.append(Aim(gun.id, hex_, hq=hq))
        kept = tuple(gun for gun in able if gun not in guns)
        kills = prospects.kills - silent.kills
        return GunChoice(tuple(aims), kept, prospects, kills, price, more, only_one)

    guns = list(able)
    if only_one:
        groups = [[gun] for gun in guns]
    else:  # a gun that is too weak alone may count with others, so each first few are weighed
        groups = [guns[:number] for number in range(1, len(guns) + 1)]
        groups += [[gun] for gun in guns[1:]]
    choices = [weigh(group) for group in ([], *groups)]
    best = max(choices, key=lambda choice: round(choice.worth, 6))
    forgone = max(choice.prospects.worth for choice in choices) - best.prospects.worth
    return best._replace(withheld=forgone > least * len(best.kept))


def _one_gun(state: State, side: Side) -> bool:
    """Whether only one gun may fire (13.63, 22.36)."""
    return side is Side.PACT or state.current.silence >= CombatJamming.ONE_GUN


def _able_guns(
    state: State, side: Side, targets: list[Hex], spared: Collection[str]
) -> dict[Unit, tuple[str, float, list[Hex]]]:
    """The guns that can fire, shortest range first, each with its HQ, strength and targets."""
    guns = [g for g in artillery.available_guns(state, side, targets) if g.id not in spared]
    guns.sort(key=lambda gun: (gun.kind.range, -gun_strength([gun]), gun.id))
    leaders: dict[str, str | None] = {}
    found = {}
    for gun in guns:
        nation = gun.formation.nation
        if _one_gun(state, side) or nation not in leaders:
            leaders[nation] = best_hq(state, gun, targets, guns)  # one for each nation (13.52)
        aims = (Aim(gun.id, hex_, hq=leaders[nation]) for hex_ in targets)
        hexes = [aim.target for aim in aims if allowed(artillery.check_aim, state, side, aim)]
        if hexes and (hq := leaders[nation]):
            shot = artillery.gun_shot(state, gun, fire.unaimed_steps(state, gun))
            found[gun] = (hq, shot.strength or 0, hexes)
    return found
