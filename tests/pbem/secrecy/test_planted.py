"""The comparison can fail: each of these leaks is planted, and must be caught."""

from dataclasses import replace
from random import Random

import pytest

from engine.advice import reach
from engine.briefing import Problem
from engine.decisions import Activity
from engine.events import Fired, MineAttack, Modifier
from engine.game import Game
from engine.rules import reaction
from engine.visibility import sight
from pbem.bot.players import PLAYERS
from pbem.catalog import Catalog
from pbem.maps.painter import Painter
from pbem.referee.incoming.seat_mail import PlayerMail
from pbem.reports.wording import Wording
from tests.engine.harness import NATO, PACT, advanced_position, position
from tests.pbem.secrecy.disclosure import Watched
from tests.pbem.secrecy.obtainable import Leak
from tests.pbem.secrecy.trial import Depth, Trial
from tests.pbem.secrecy.twins import Forger

UNITS = ("35-1 4019 4", "35-hq 4619 1", "55-1 3819 3", "60-1 3719 1", "60-2 3919 9")
AS_DATA = Depth(worded=())


def trial_of(state, *mails):
    trial = Trial(state.scenario, 1)
    game = Watched.from_position(state, trial.seed)
    for side, text in mails:
        trial.play(game, side, text.replace("; ", "\n"))
    return trial


def skirmish(standing="standing react never", **ground):
    """NATO attacks a regiment that is not in reserve."""
    how = {"plan": {"60": "march"}, "active": "35", "points": (1, 0), "also": ["20g"]}
    state = position(*UNITS, **how, **ground)
    return trial_of(state, (PACT, standing), (NATO, "assault 3919 with 35-1; end"))


def assault():
    return skirmish("standing react ask")


def minefield():
    """The Pact drives into it, out of NATO's sight."""
    units = ("35-1 6019 2", "55-1 3819 2")
    state = advanced_position(*units, plan={"55": "march"}, active="20g", mines=[3919])
    return trial_of(state, (PACT, "march 55-1 to 3919; end"))


def opening():
    trial = Trial(Catalog().scenario("20.1"), 1)
    trial.play_out("random", "default", False, 5)
    return trial


def search(trial, change, depth=AS_DATA, viewer=NATO, tries=6):
    """Twins of the position before the last mail, with one kind of change."""
    last = len(trial.mails) - 1
    for seed in range(tries):
        yield trial.examine(last, viewer, Random(seed), depth, {change: 1})


def caught(words, *args, **how):
    with pytest.raises(Leak, match=words):
        list(search(*args, **how))


@pytest.fixture
def truth(monkeypatch):
    """A back door: from a view to the state behind it."""
    views, view = [], Game.view

    def remember(game, side):
        views.append((view(game, side), game.state))
        return views[-1][0]

    monkeypatch.setattr(Game, "view", remember)
    return lambda seen: next(state for each, state in views if each is seen)


def after(monkeypatch, owner, name, change):
    """Pass a function's result, with its arguments, through `change`."""
    real = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *args, **how: change(real(*args, **how), *args))


def hidden_steps(state):
    return state.units["55-1"].steps


@pytest.mark.parametrize(
    ("trial", "change", "count"),
    [
        (skirmish, Forger.steps, "differed: steps"),
        (skirmish, Forger.dummies, "differed: dummies"),
        (assault, Forger.plan, "differed: plan"),
        (minefield, Forger.secret_rolls, "hidden in events: mine_attack"),
    ],
)
def test_with_nothing_planted_these_twins_differ_and_pass(trial, change, count):
    alike = [counts for counts in search(trial(), change) if counts["mails played on"]]
    assert any(counts[count] for counts in alike)


def test_a_view_that_shows_a_dummy(monkeypatch):
    after(monkeypatch, sight, "_enemy", lambda seen, unit, _: replace(seen, masked=unit.dummy))
    caught("the letter `report`", skirmish(), Forger.dummies)


def test_a_modifier_that_depends_on_distant_steps(monkeypatch):
    def betray(event, state, *_):
        if not isinstance(event, Fired) or hidden_steps(state) == 3:
            return event
        return replace(event, shots=(replace(event.shots[0], modifiers=(Modifier.RIVER,)),))

    after(monkeypatch, sight, "witness", betray)
    caught("the news", skirmish(), Forger.steps)


def test_an_event_that_shows_secret_rolls(monkeypatch):
    def betray(seen, _, event, __):
        return event if isinstance(event, MineAttack) else seen

    after(monkeypatch, sight, "witness", betray)
    caught("the news", minefield(), Forger.secret_rolls)


def test_odds_that_are_worked_out_from_the_true_steps(monkeypatch):
    def betray(run, game, *_):
        guessed = (("55-1", hidden_steps(game.state)),)
        return replace(run, odds=tuple(replace(odds, guessed=guessed) for odds in run.odds))

    after(monkeypatch, Game, "dry_run", betray)
    caught("the letter `check`", skirmish(), Forger.steps)


def test_an_error_that_names_a_dummy(monkeypatch):
    def betray(verdict, game, *_):
        dummies = [id_ for id_, unit in game.state.units.items() if unit.dummy]
        return replace(verdict, errors=tuple(Problem(1, f"{id_} is a dummy") for id_ in dummies))

    after(monkeypatch, Game, "check", betray)
    caught("the letter `refusal`", skirmish(), Forger.dummies)


def test_a_reach_that_avoids_only_real_mines(monkeypatch, truth):
    def betray(view, unit):
        found, real = reach.reach(view, unit), not truth(view).markers.mines[3919].dummy
        hexes = tuple(hex_ for hex_ in found.hexes[Activity.MARCH] if not real or hex_ != 3919)
        return replace(found, hexes={Activity.MARCH: hexes})

    monkeypatch.setattr("pbem.referee.commands.queries.reach", betray)
    caught("the letter `reach`", minefield(), Forger.mines, viewer=PACT)


def test_a_wait_that_comes_only_if_the_regiment_is_in_reserve(monkeypatch):
    def betray(units, state):
        return [u for u in units if state.plan.get(u.formation.id) is Activity.RESERVE]

    after(monkeypatch, reaction, "apparent_reactors", betray)
    caught("the news|what is chosen next|who is awaited", assault(), Forger.plan, tries=30)


def test_a_stand_in_that_looks_under_the_counters(monkeypatch, truth):
    def betray(briefing, _):
        return "end" if hidden_steps(truth(briefing.view)) == 3 else "hasty 3819 with 35-1"

    monkeypatch.setitem(PLAYERS, "auto", betray)
    caught("what `auto` writes", skirmish(), Forger.steps, Depth(worded=(), auto=True))


def test_a_subject_that_counts_hidden_steps(monkeypatch, truth):
    def betray(subject, _, letter):
        return subject + " " * hidden_steps(truth(letter.body.briefing.view))

    after(monkeypatch, Wording, "subject", betray)
    caught("the subject of `report`", skirmish(), Forger.steps, Depth())


@pytest.mark.slow
def test_a_picture_that_draws_the_true_steps(monkeypatch, truth):
    def betray(painter, view, *rest):
        units = (replace(unit, steps=truth(view).units[unit.id].steps) for unit in view.units)
        return action(painter, replace(view, units=tuple(units)), *rest)

    action = Painter.action
    monkeypatch.setattr(Painter, "action", betray)
    caught(
        r"the [\w-]+\.png of `report`",
        skirmish(real_map=True),
        Forger.steps,
        Depth(drawn=("report",)),
    )


@pytest.mark.slow
def test_question_numbers_that_count_the_enemys_mails(monkeypatch):
    def betray(_, exchange):
        exchange._open_game.seats[NATO].question += exchange._seat.side is PACT

    after(monkeypatch, PlayerMail, "answer", betray)
    caught("who is mailed|Reply-To", opening(), Forger.his_mail, Depth((), by_mail=True))
