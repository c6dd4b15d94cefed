"""The Strike Segment: guns, aircraft and helicopters go where they are likely to earn the most."""

from collections.abc import Collection, Sequence
from statistics import fmean

from engine.decisions import Bombardment
from engine.hexes import Hex
from engine.interpreting import air
from engine.judgement.firepower import gun_strength, reaches, strike_worth
from engine.judgement.position import Judgement
from engine.orders import Group, Strike
from engine.rules.advanced import batteries, helicopters, strikes
from engine.rules.night import point_cost
from engine.scenario import Stock
from engine.state import Unit, ids
from pbem.bot.helicopter_moves import helicopter_for
from pbem.bot.mail_draft import MailDraft
from pbem.bot.strikes import (
    air_point_in_hand,
    battery,
    by_appeal,
    interdict,
    release_gas,
    roads_ahead,
    scatter_mines,
    threatened,
)
from pbem.bot.strong.attacks import AttackOption

# In enemy steps of the usual worth.
_AIR_POINT = 1.3
"""The price of the last air point, early in the game. With one for each turn it is `_SORTIE`."""
_SORTIE = 0.45
_SOFTENING = 0.5
"""The bonus for striking the objective of an attack, which disruption would weaken (25.63)."""

_TARGETS_TRIED = 4
_DISRUPTION = 2
"""Strength that is taken to be absorbed (25.61)."""


class _Targets:
    def __init__(
        self, draft: MailDraft, judgement: Judgement, objectives: Collection[Hex | None]
    ) -> None:
        self._draft, self._judgement, self._objectives = draft, judgement, objectives
        self._seen: dict[Hex, float] = {}
        self._step = fmean([judgement.values.worth(unit) for unit in judgement.enemies] or [1])

    def open(self) -> list[Hex]:
        return [h for h in self._judgement.enemy_stacks if h not in self._draft.state.tracks.struck]

    def worth(self, hex_: Hex, total: float) -> float:
        state, force = self._judgement.state, self._judgement.enemy_stacks[hex_].force
        if hex_ not in self._seen:
            self._seen[hex_] = air.acquisition_chance(state, hex_)
        site, felt = self._judgement.sites[hex_], max(0, int(total) - _DISRUPTION)
        return strike_worth(force, site, felt, self._seen[hex_]) / self._step

    def price(self, guns: Sequence[Unit]) -> float:
        """What these guns would be worth unfired."""
        each = (self._judgement.gun_worth(g, ids(list(guns[:n]))) for n, g in enumerate(guns))
        return sum(each) / self._step

    def best_for(self, strike: Bombardment, least: float) -> list[Hex]:
        total = air.strike_odds(self._draft.state, self._draft.side, strike, {}).strength
        worths = {
            hex_: self.worth(hex_, total) + _SOFTENING * (hex_ in self._objectives)
            for hex_ in self.open()
        }
        ranked = sorted(worths, key=lambda hex_: -worths[hex_])[:_TARGETS_TRIED]
        return [hex_ for hex_ in ranked if worths[hex_] >= least]


def strike_segment(
    draft: MailDraft, judgement: Judgement, intended: Sequence[AttackOption]
) -> None:
    """Write the activation's strikes, leaving the `intended` attacks their guns."""
    state, side = draft.state, draft.side
    if not strikes.segment_open(state):
        return
    roads, pressed = roads_ahead(state, side), threatened(state, side)
    if state.tracks.chemical:
        release_gas(draft, [*by_appeal(state, side), *roads])
    targets = _Targets(draft, judgement, {option.objective for option in intended})
    needed = {gun.id for option in intended for gun in option.guns}
    spare = [gun for gun in batteries.available(state) if gun.id not in needed]
    idle = [gun.id for gun in spare if not any(reaches(gun, hex_) for hex_ in pressed)]
    _shell(draft, targets, spare, idle)
    _send_helicopters(draft, targets, kept=bool(pressed))
    _call_aircraft(draft, judgement, targets)
    scatter_mines(draft, idle, roads)
    interdict(draft, idle, roads)


def _shell(draft: MailDraft, targets: _Targets, spare: list[Unit], idle: list[str]) -> None:
    """Keep making the artillery strike that earns most over the price of its guns."""
    while spare:
        options = []
        for hex_ in targets.open():
            guns = draft.state.surviving(battery(draft.state, list(ids(spare)), hex_))
            guns.sort(key=lambda gun: (gun.id not in idle, gun.kind.range))
            for some in (guns[:number] for number in range(1, len(guns) + 1)):
                gain = targets.worth(hex_, gun_strength(some)) - targets.price(some)
                options.append((gain / gun_strength(some) ** 0.5, hex_, ids(some)))
        if not options or max(options)[0] <= 0:
            return
        _, hex_, names = max(options)
        draft.attempt(Strike(hex_, Group(names)))
        spare = [gun for gun in spare if gun.id not in names]


def _call_aircraft(draft: MailDraft, judgement: Judgement, targets: _Targets) -> None:
    while air_point_in_hand(state := draft.state) and targets.open():
        points = state.tracks.stock(Stock.AIR, state.active.nation)
        scarcity = max(0, 1 - points / (judgement.values.turns_left + 1))
        call = Bombardment(targets.open()[0], air_points=point_cost(state))
        hexes = targets.best_for(call, _SORTIE + scarcity**2 * (_AIR_POINT - _SORTIE))
        if not any(draft.attempt(Strike(hex_, air=True)) for hex_ in hexes):
            return


def _send_helicopters(draft: MailDraft, targets: _Targets, kept: int) -> None:
    for id_ in helicopters.attackers(draft.state, draft.side)[kept:]:
        if not targets.open():
            return
        for hex_ in targets.best_for(Bombardment(targets.open()[0], helicopter=id_), _SORTIE):
            sortie = helicopter_for(draft.state, id_, hex_)
            if sortie and draft.attempt(Strike(hex_, helicopter=id_), sortie):
                break
