"""Short reports: what they hold, in what order, and how to get the rest."""

import json
from dataclasses import replace
from itertools import islice
from statistics import median

import pytest

from engine import events as ev
from engine.briefing import Problem, SealedBlock
from engine.decisions import Activity, Topic
from engine.orders import Moment
from engine.serialization import from_json, to_json
from pbem.reports.condensing import abridged
from pbem.reports.letters import Letter
from tests.pbem.reports import advanced
from tests.pbem.reports.reading import facts, render, says, text_words, tree
from tests.pbem.reports.samples import (
    FIRED,
    NATO,
    PACT,
    SCENARIO,
    TOLD,
    VIEW,
    briefing,
    letter,
    orders,
    question,
    report,
)
from tests.support import hosting
from tests.support.club import on_sqlite
from tools.report_length import lengths, reports_of

QUIET = replace(VIEW, mission=None)
ROSTER = "35-3: 3 steps, Marder mech 2-2"
LOSS = ev.LossesTaken(NATO, 4019, (ev.Loss("35-3", 2, 1),), 0)
MARCH = ev.Moved(PACT, Activity.MARCH, ("60-1",), 3419, (3519, 3619), 2)


def short(*events, view=QUIET, topic=Topic.ACTIVATE, **changes):
    asked = briefing(view=view, events=events, question=topic and question(topic))
    return render(report(asked, routine=True, short=True, **changes))


def news(mail):
    return tree(mail).xpath("//img/../preceding-sibling::p[b]")[0].text_content()


def test_it_runs_from_the_question_to_the_lines_to_edit():
    text = text_words(short(MARCH, FIRED, LOSS))
    parts = ("Which brigade", "you lost 2 steps", "Picture,", "Fight 1.", "35-3 (3) at 4019")
    places = [text.index(words) for words in (*parts, "Orders ready to edit")]
    assert places == sorted(places)


@pytest.mark.parametrize(
    ("events", "view", "words"),
    [
        ((), QUIET, "Nothing has changed on the map."),
        ((ev.Passed(PACT, False),), QUIET, "The Pact passed."),
        (
            (MARCH,),
            QUIET,
            "The Pact moved 1 unit; 60-1 at 3619 (Schnackenwerth) is 4 hexes from your 35-3.",
        ),
        ((MARCH,), VIEW, "The Pact's assault on 4019 (Werneck) is under way."),
        ((FIRED, LOSS), QUIET, "You held 4019 (Werneck); you lost 2 steps, and the Pact none."),
        ((replace(FIRED, hits=0),), QUIET, "You held 4019 (Werneck); no steps were lost."),
    ],
)
def test_the_news(events, view, words):
    assert news(short(*events, view=view)) == words


def test_the_news_is_two_sentences_however_much_has_happened():
    assert news(short(*(event for event, _ in TOLD), view=VIEW)).count(".") == 2


def test_only_the_units_that_can_act_are_listed():
    mail = short()
    assert says(mail, "35-3 (3) at 4019; 35-6 (dummy) at 4421; 35-a1 (3) at 4418")
    assert says(mail, "nearest are 55-1 (9) at 3919;")
    assert not says(mail, "at 4120")  # 35-1 is used
    for words in ("Marder", "Bridges down", "for each Pact step"):
        assert not says(mail, words)


def test_the_score_is_given_only_when_it_has_changed():
    assert not says(short(), "Score")
    assert says(short(changed=("score",)), "Score: you 8, the Pact 1.")


def test_a_fight_keeps_its_roll_and_leaves_out_its_sums():
    mail = short(FIRED, LOSS)
    assert says(mail, "Offensive fire 27, roll 9: 15 hits.")
    assert not says(mail, "9 steps × 2")


def test_an_attack_is_told_without_its_approach():
    opened = ev.AttackOpened(PACT, Activity.ASSAULT, ("55-1",), 4019, None)
    approach = ev.Moved(PACT, Activity.ASSAULT, ("55-1",), 3719, (3819, 3919), 8)
    mail = short(opened, approach, FIRED, LOSS)
    assert says(mail, "You held 4019 (Werneck). Assault from 3919. The Pact's 55-1, backed by")
    passing = replace(approach, units=("60-1",), path=(3720,))
    assert says(short(opened, approach, passing, FIRED, LOSS), "60-1 moved from 3719 to 3720")


def test_he_is_told_where_his_own_marches_ended_even_in_the_next_turn():
    own = ev.Moved(NATO, Activity.MARCH, ("35-3",), 4119, (4019,), 2)
    assert says(short(own), "You marched 35-3 to 4019 (Werneck).")
    later = short(own, MARCH, ev.TurnBegan(2))
    assert says(later, "You marched 35-3 to 4019") and says(later, "The Pact marched 60-1 to 3619")


def test_a_formation_that_all_marched_goes_by_its_name():
    first, *rest = (unit.id for unit in VIEW.units if unit.counter.formation.id == "35")
    lead = ev.Moved(NATO, Activity.MARCH, (first,), 3421, (3522,), 2)
    main = replace(lead, units=tuple(rest), path=(3622,))
    assert says(short(lead, main), "You marched 35 to 3522 and 3622")
    assert not says(short(main), "You marched 35 to")


def test_a_brigade_s_march_says_that_it_was_activated():
    pact, woken = replace(QUIET, side=PACT), ev.Activated(NATO, "35")
    march = ev.Moved(NATO, Activity.MARCH, ("35-3",), 4119, (4019,), 2)
    assert not says(short(woken, march, view=pact, topic=None), "NATO activated")
    assert says(short(woken, view=pact, topic=None), "NATO activated 35")


def test_the_news_accounts_for_every_fight():
    def fight(side, hex_, *, taken=False):
        blow = replace(FIRED, side=side, hex=hex_, hits=0)
        advance = [ev.Advanced(side, ("55-1",), 3919, hex_)] if taken else []
        return [ev.AttackOpened(side, Activity.HASTY, (), hex_, None), blow, *advance]

    three = [*fight(PACT, 4020, taken=True), *fight(PACT, 4021), *fight(NATO, 4119)]
    assert news(short(*three)).startswith(
        "The Pact took 4020, you held 4021, and the Pact held 4119;"
    )
    assert ", and there was 1 other fight;" in news(short(*three, *fight(NATO, 4120, taken=True)))


def test_a_unit_left_behind_is_told_with_its_own_march_and_only_to_its_owner():
    events = (FIRED, LOSS, ev.LeftBehind("60-1", ("60-2",)), MARCH)
    assert [group.kinds for group in abridged(events)][1] == {"moved", "left_behind"}
    assert not says(short(*events), "60-2")
    assert says(short(*events, view=replace(QUIET, side=PACT), topic=None), "60-2 was too far")


def test_many_blown_bridges_are_counted_by_river():
    blown = [ev.BridgeAttacked(NATO, it, "setup", True) for it in SCENARIO.board.bridges]
    assert says(short(*blown[:9]), "You blew 9 bridges before play: 9 on the Main. status lists")
    assert says(short(*blown[:2]), str(blown[1].bridge))


def test_the_offer_of_blow_all_says_what_it_takes():
    assert says(short(topic=Topic.BLOW), "even those that your own troops will need")


def test_a_formation_with_no_unit_left_is_not_said_to_march():
    assert says(short(ev.ShatterChanged(PACT, "55", True)), "it can only march")
    gone = replace(QUIET, units=tuple(u for u in QUIET.units if not u.id.startswith("55-")))
    assert not says(short(ev.ShatterChanged(PACT, "55", True), view=gone), "shattered")


def test_the_plan_is_shown_when_it_changes_and_says_what_is_lost():
    plan = tuple(enumerate(orders("hold 3919\nhold 4019"), 1))
    body = report(briefing(view=QUIET, standing=plan), routine=True, short=True)
    mail = render(replace(body, changed=("plan",)))
    assert (
        says(mail, "hold 3919 but the enemy holds it now") and mail.text.count("enemy holds") == 1
    )
    assert not says(render(replace(body, changed=("standing", "lasting"))), "hold 3919")


def test_missions_overtaken_in_later_activations_come_with_the_held_lines():
    held, later = orders("march 35-1 to 4219"), orders("activate 35\nhasty 4119 with 35\nend")
    block = SealedBlock(Moment.ACTIVATION, 1, later, (Problem(2, "It has gone"),))
    mail = render(report(briefing(held=held, sealed=(block,)), routine=True, short=True))
    assert says(mail, "hasty 4119 with 35 has been overtaken. It has gone.")
    assert says(mail, "march 35-1 to 4219 activate 35 hasty 4119 with 35 end")


def test_a_mail_that_asks_nothing_is_a_few_lines():
    mail = short(FIRED, LOSS, view=replace(QUIET, awaited=PACT), topic=None)
    assert says(mail, "Fight 1. You held 4019")
    assert len(mail.text.split()) < 130


@pytest.mark.parametrize("topic", Topic)
def test_every_question_can_be_asked_shortly(topic):
    mail = render(report(advanced.asking(topic), routine=True, short=True, used=(str(topic),)))
    text, html = facts(mail)
    assert text == html
    assert "?" in mail.text.partition("\n\n")[0]


def test_a_letter_from_before_there_were_short_reports_is_sent_whole():
    stored = json.loads(to_json(letter(report(briefing(), routine=True))))
    for key in ("short", "used", "changed"):
        stored["body"].pop(key, None)
    assert ROSTER in render(from_json(Letter, json.dumps(stored), SCENARIO).body).text


def to_nato(mails):
    (mail,) = (each for each in mails if each.to == hosting.NATO)
    return mail


@on_sqlite
def test_status_and_reports_full_give_the_whole_position(game):
    whole, host = "Command points and arrivals", game
    first = host.latest(hosting.NATO)
    assert first.says("reports full") and not first.says(whole)
    assert to_nato(host.write(hosting.NATO, "status")).says("A lead of 6 points")
    again = to_nato(host.write(hosting.NATO, "reports full"))
    assert again.says(whole) and again.says("How a turn goes")
    assert to_nato(host.write(hosting.NATO, "blow none")).says(whole)
    assert not host.latest(hosting.PACT).says(whole)
    assert to_nato(host.write(hosting.NATO, "reports short")).says("your reports are short")
    assert not to_nato(host.write(hosting.PACT, "plan all march")).says(whole)


@on_sqlite
def test_reports_full_beside_orders_brings_one_mail(game):
    mail = to_nato(game.write(hosting.NATO, "reports full\nblow none"))
    assert mail.says("your reports give the whole position") and mail.says("Your forces")


@on_sqlite
def test_a_crib_stays_until_the_player_himself_has_used_that_order(host):
    march, end = '"GROUP to HEX" marches', '"end" closes'
    host.start(scenario="tutorial")
    host.serve()
    host.write(hosting.NATO, "place rest\nend\ndig none")
    host.write(hosting.PACT, "place rest\nend")
    asked = to_nato(host.write(hosting.PACT, "plan all none"))
    assert asked.says(march) and not asked.says(end)
    assert to_nato(host.write(hosting.NATO, "activate 36\nmarch 36-1 to 9999")).says(march)
    after = to_nato(host.write(hosting.NATO, "36-1 toward Estenfeld"))
    assert not after.says(march) and after.says('"hasty HEX with GROUP" moves')
    assert to_nato(host.write(hosting.NATO, "status")).says(march)


@on_sqlite
def test_a_late_reply_and_the_end_of_the_game_bring_short_reports_too(game):
    first = game.latest(hosting.NATO)
    game.write(hosting.NATO, "blow none")
    game.write(hosting.PACT, "plan all march")
    late = to_nato(game.serve(first.reply("blow all")))
    assert late.says("Where do you set up") and late.errors and not late.says("Your forces")
    game.write(hosting.NATO, "place rest\nend")
    code = game.write(hosting.NATO, "resign")[0].body.facts["code"]
    game.write(hosting.NATO, f"resign {code}")
    last = game.latest(hosting.PACT)
    assert last.says("Final score") and last.says("NATO's forces at the end: 35-")
    assert last.says("Every roll followed") and not last.says("Cities and bridges")


@pytest.mark.slow
def test_the_median_routine_report_of_bear_trap_has_at_most_400_words():
    found = lengths(islice(reports_of("20.2", 0, "auto"), 70))
    assert len(found["routine"]) > 50
    assert median(found["routine"]) <= 400


@pytest.mark.soak
def test_the_median_is_no_higher_when_both_write_whole_turns():
    found = lengths(letter for seed in range(3) for letter in reports_of("20.2", seed, "plain"))
    assert median(found["routine"]) <= 400
