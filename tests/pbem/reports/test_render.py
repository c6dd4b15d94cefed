from dataclasses import replace

import pytest
from jinja2 import TemplateError

from engine.briefing import (
    Briefing,
    DryRun,
    Odds,
    Outcome,
    Problem,
    Reach,
    SealedBlock,
    Verdict,
)
from engine.decisions import STANDING_TOPICS, Activity, Decision, Topic
from engine.events import Modifier, Moved, Shot, Stopped
from engine.orders import Moment
from engine.policies.defaults import asks_by_default
from engine.public_state import Phase, Tracks
from engine.serialization import from_json, to_json
from pbem.language import help as order_help
from pbem.language.reader import read_orders
from pbem.language.reading import Written
from pbem.reports.letters import (
    CheckResult,
    Echo,
    HelpReply,
    Letter,
    MapReply,
    Notice,
    ReachReply,
    Refusal,
)
from pbem.reports.render import Renderer
from pbem.reports.wording import Wording
from tests.pbem.reports import advanced
from tests.pbem.reports.reading import (
    Sketcher,
    facts,
    html_words,
    links,
    render,
    says,
    text_words,
    tree,
)
from tests.pbem.reports.samples import (
    NATO,
    PACT,
    SCENARIO,
    TARGETS,
    TOLD,
    VIEW,
    briefing,
    letter,
    orders,
    question,
    report,
)

WRITTEN = (
    Written(1, "Hello,", ignored=True),
    Written(2, "activate 35"),
    Written(3, "march 35-1 to 3012"),
)
TOO_FAR = Problem(
    3,
    "35-1 needs 9 movement points to reach 3012 and has 6",
    "8.2",
    "Nearest it can get",
    orders("march 35-1 to 3414"),
)
NO_END = Problem(None, "The activation stays open", "4.26", "Add `end` to close it.")
ACCEPTED = Echo(WRITTEN, Verdict(warnings=(NO_END,)))
REFUSED = Echo(WRITTEN, Verdict((TOO_FAR,), (NO_END,)))
ODDS = Odds(
    Activity.HASTY,
    3919,
    None,
    shots=(Shot("35-1", 4019, 2, 2, modifiers=(Modifier.CLOSE_TERRAIN,)),),
    targets=TARGETS,
    defensive=(),
    guessed=(("60-1", 7),),
    outcomes=(Outcome(0.75, 2, 0, False), Outcome(0.25, 0, 4, True)),
)
MARCH = Moved(NATO, Activity.MARCH, ("35-1",), 4120, (4219, 4319), 6)
DRY_RUN = DryRun(ACCEPTED.verdict, VIEW, (MARCH,), briefing().points, (ODDS,))
BUSY = briefing(events=tuple(event for event, _ in TOLD))
NOTICES = [Notice(name, ACCEPTED) for name in ("no_orders", "nothing_to_confirm", "game_over")]
BODIES = [
    report(BUSY, first=True, echo=ACCEPTED),
    Refusal(REFUSED, briefing()),
    CheckResult(ACCEPTED, DRY_RUN),
    MapReply(VIEW, None),
    MapReply(VIEW, 5412),
    ReachReply(Reach(VIEW, "35-1", {Activity.MARCH: (4119, 4120), Activity.ASSAULT: ()})),
    HelpReply(None),
    HelpReply("march"),
    *NOTICES,
]
every_body = pytest.mark.parametrize("body", BODIES, ids=lambda body: body.kind)


@every_body
def test_a_stored_letter_makes_the_same_mail(body):
    stored = from_json(Letter, to_json(letter(body)), SCENARIO)
    assert render(stored.body) == render(body)


@every_body
def test_text_and_html_have_the_same_words_in_the_same_order(body):
    text, html = facts(render(body))
    assert text == html


@every_body
def test_every_mail_and_link_keeps_to_the_thread(body):
    mail = render(body, subject_tag="[token.3]")
    assert mail.subject == "Air & Armor: bridges [token.3]"
    for address, subject, _ in links(mail):
        assert (address, subject) == ("judge+token.3@example.org", f"Re: {mail.subject}")


@every_body
def test_the_html_shows_its_inline_pictures_and_fetches_nothing(body):
    mail = render(body)
    assert tree(mail).xpath("//@src") == [f"cid:{each.filename}" for each in mail.inline]
    assert not tree(mail).xpath("//style | //link | //script")


def asking(topic, side=NATO):
    if topic in advanced.TOPICS:
        return render(report(advanced.asking(topic, side)))
    view = replace(VIEW, side=side, awaited=side)
    return render(report(briefing(view=view, question=question(topic))))


@pytest.mark.parametrize("topic", Topic)
@pytest.mark.parametrize("side", [NATO, PACT])
def test_every_topic_is_asked_first_in_both_parts(topic, side):
    mail = asking(topic, side)
    asked = tree(mail).xpath("//h1/following-sibling::p[1]")[0].text_content()
    assert asked.endswith("?")
    assert text_words(mail).startswith(f"Your move. {asked}")
    assert html_words(mail).startswith(f"Your move. {asked}")
    plain = {Topic.MARCH: "GROUP to", Topic.REDEPLOY: "GROUP to", Topic.ACTIVATE: "GROUP to"}
    how = "end" if topic is Topic.MISSION else plain.get(topic, topic)
    assert f'"{how}' in mail.text.partition("Your forces")[0]


def test_a_report_runs_in_the_order_that_a_player_needs():
    headings = [each.text for each in tree(render(report(BUSY, echo=ACCEPTED))).iter("h2")]
    assert headings == [
        "What happened",
        "Your orders, as read",
        "Orders that did not run",
        "Your choices",
        "Orders ready to edit",
        "Your forces",
        "The Pact's forces",
        "Score",
        "Command points and arrivals",
        "Cities and bridges",
        "Standing orders",
    ]


def test_the_retreat_question_weighs_both_choices():
    mail = render(report(briefing(question=question(Topic.RETREAT))))
    assert says(mail, "If you stand, you lose at most 2 steps.")
    assert says(mail, "absorbs 6 hits first (rule 11.54), so you lose at most 1 step.")


def test_links_send_the_quick_answers_the_requests_and_the_offer():
    sent = [lines for _, _, lines in links(render(report(briefing())))]
    assert sent == [["react none"], ["react 35-1"], ["status"], ["map"], ["pad"], ["help"]]


def test_a_side_that_waits_is_told_only_for_whom():
    mail = render(report(briefing(view=replace(VIEW, awaited=PACT), question=None)))
    assert says(mail, "Waiting for the Pact")
    assert not says(mail, "ready to edit")


def test_the_position_is_given_as_far_as_it_is_known():
    text = " ".join(render(report(briefing())).text.split())
    assert "35-3: 3 steps, Marder mech 2-2, 4019 (Werneck, town)" in text
    assert "4120 (clear), used" in text
    assert "35-6: dummy, Marder mech 2-2" in text
    assert "7 steps seen on turn 1" in text
    assert "20g-hq: Main HQ" in text  # an HQ is always one step, and no dummy (6.16)
    assert "down: Main: Volkach 4610/4611. - Bridges standing, with charges: Main: Haßfurt" in text
    assert "2 points: 1 for each Pact step eliminated" in text
    assert "it would be a marginal victory for NATO" in text


def test_waiting_orders_are_listed():
    waiting = briefing(
        standing=((4, *orders("standing react never")),),
        sealed=(SealedBlock(Moment.RESERVE, 1, orders("redeploy none")),),
        queued=orders("march 35-3 to 4118"),
        held=orders("march 35-1 to 4219"),
    )
    mail = render(report(waiting))
    assert says(mail, "4. standing react never")
    assert says(mail, "By default you are asked about redeploy.")
    assert says(mail, "Sealed for your next Reserve Phase redeploy none")
    assert says(mail, "when their time comes: march 35-3 to 4118")
    assert says(
        mail,
        "Your other orders stand. Send these lines back as you now want them: march 35-1 to 4219",
    )


def test_held_lines_come_with_links_for_the_replies_that_work():
    held = orders("march 35-1 to 4219")
    stop, fault = Stopped(NATO, "It is gone", None, held), Problem(1, "It is gone")
    for offered in ("skip", "continue"):
        asked = replace(question(Topic.MISSION), quick=orders(offered))
        mail = render(
            report(briefing(events=(stop,), held=held, overtaken=(fault,), question=asked))
        )
        words = [lines for _, _, lines in links(mail) if lines in (["skip"], ["continue"])]
        assert words == [[offered]]
        assert mail.text.count("It is gone") == 1


def test_every_default_is_named():
    def unnamed(body):
        section = render(body).text.partition("\nStanding orders")[2]
        return {topic for topic in STANDING_TOPICS if f'"{topic}"' not in section}

    assert unnamed(report(advanced.briefing())) == {Topic.LEAD}
    assert says(render(report(advanced.briefing(), first=True)), "for you; status tells how")
    assert unnamed(report(briefing())) == {Topic.LEAD, *advanced.TOPICS} & set(STANDING_TOPICS)


def test_an_error_reads_as_designed():
    mail = render(Refusal(REFUSED, BUSY))
    assert (
        "> activate 35\n"
        "> march 35-1 to 3012\n"
        "  35-1 needs 9 movement points to reach 3012 and has 6 (rule 8.2).\n"
        "  Nearest it can get: march 35-1 to 3414\n"
    ) in mail.text
    assert says(mail, "Nothing ran: your mail has 1 error.")
    assert says(mail, "Warning: The activation stays open (rule 4.26). Add end to close it.")
    assert says(mail, "Ignored, as it does not read as orders: > Hello,")
    assert says(mail, "Do you send reserves")
    assert not says(mail, "Fight 1")


def test_several_corrected_lines_stand_one_to_a_line():
    problem = replace(TOO_FAR, advice="Write:", fix=orders("march 35-1\nblow all"))
    mail = render(Refusal(Echo(WRITTEN, Verdict((problem,))), briefing()))
    assert "  Write:\n    march 35-1\n    blow all\n" in mail.text


def test_a_flood_of_prose_is_cut_short():
    prose = tuple(Written(number, "Dear all", ignored=True) for number in range(500))
    mail = render(Notice("no_orders", Echo(prose, Verdict())))
    assert mail.text.count("> Dear all") == 40
    assert says(mail, "And 460 more lines.")


def test_a_long_order_is_never_wrapped():
    line = "march 35-1 to 4120 via" + " 4119 4118" * 12
    offer = replace(question(Topic.REACT), offered=orders(line))
    mail = render(report(briefing(question=offer), echo=Echo((Written(1, line),), Verdict())))
    assert {f"> {line}", f"    {line}"} <= set(mail.text.splitlines())


def test_a_player_s_text_stays_text():
    nasty = '<img src=x onerror="y"> {{ 7*7 }} `z` </div>'
    echo = Echo((Written(1, nasty),), Verdict((Problem(1, f"{nasty} is no order"),)))
    for body in (Refusal(echo, briefing()), HelpReply(nasty)):
        mail = render(body, game=f"{nasty}\r\nBcc: x@example.org")
        assert not tree(mail).xpath("//img")
        assert f"{nasty}\n" in mail.text
        assert nasty in tree(mail).text_content()
        assert mail.subject.splitlines() == [mail.subject]


def test_the_first_mail_is_enough_to_play_by():
    mail = render(report(briefing(), first=True, guessable=True))
    for words in (
        SCENARIO.summary,
        *SCENARIO.notes[NATO],
        *(award.text for award in SCENARIO.victory.awards),
        *(contingent.zones[0].text[1:] for contingent in SCENARIO.contingents[::3]),
        *(line.form for line in order_help.crib()),
        "unofficial referee",
        "reconstructions",
        "ab" * 32,
        "it can be guessed",
    ):
        assert says(mail, words)
    assert not says(mail, SCENARIO.notes[PACT][-1])
    assert not says(render(report(briefing(), first=True)), "it can be guessed")


def test_a_tournaments_subject_has_its_name_and_the_token():
    notice = Notice("tournaments/circular", facts={"event": {"name": "cup"}})
    letter = Letter(None, "judge@example.org", "[token]", notice)
    subject = Wording().subject(letter)
    assert subject == "Air & Armor: tournament cup [token]"


def test_the_last_mail_gives_the_result_and_the_seed():
    view = replace(VIEW, tracks=Tracks(turn=5, phase=Phase.OVER), awaited=None, mission=None)
    mail = render(report(briefing(view=view, question=None), seed="cd" * 32))
    assert says(mail, "Result: You win a marginal victory.")
    assert says(mail, "You scored 8 points, and the Pact 1.")
    assert says(mail, "cd" * 32)
    assert not links(mail)


def test_a_report_carries_its_briefing_and_the_whole_map_when_due():
    plain, full = (render(report(BUSY, whole_map=due)) for due in (False, True))
    assert [each.filename for each in plain.attachments] == ["view.json"]
    assert [each.filename for each in plain.inline] == ["close-up-1.png", "action.png"]
    assert [each.filename for each in full.inline] == [
        "close-up-1.png",
        "close-up-2.png",
        "action.png",
    ]
    whole, data = full.attachments
    assert (whole.filename, whole.data) == ("map.png", b"whole")
    assert to_json(from_json(Briefing, data.data.decode(), SCENARIO)) == to_json(BUSY)


def test_check_gives_routes_points_chances_and_how_to_confirm():
    mail = render(CheckResult(ACCEPTED, DRY_RUN))
    assert says(mail, "would march from 4120 to 4319. Route: 4219 4319; 1½ movement points.")
    assert says(mail, "Command points left afterwards: 35-hq 1 of 1.")
    assert says(mail, "Chance that the hex is cleared: 25%. On average you lose 1.5 steps")
    assert says(mail, "cut to 1 a step by the terrain (11.34) = 2")
    assert says(mail, "60-1 is taken to have 7 steps.")
    assert "- 75%: you lose 2 steps, the enemy 0\n" in mail.text
    assert [lines for _, _, lines in links(mail)] == [["confirm"]]
    assert [each.data for each in mail.inline] == [b"plan"]


def test_a_check_that_fails_offers_no_confirm():
    mail = render(CheckResult(REFUSED, DRY_RUN))
    assert says(mail, "Nearest it can get")
    assert not says(mail, "confirm")


def test_there_is_help_on_every_word():
    for word in (*order_help.ENTRIES, *order_help.ALIASES):
        entry = order_help.ENTRIES[order_help.ALIASES.get(word, word)]
        mail = render(HelpReply(word))
        assert all(says(mail, text.replace("`", "")) for text in entry.text + entry.examples)


def test_a_host_s_template_comes_first(tmp_path):
    (tmp_path / "subject.j2").write_text("Club game {{ game }}\n")
    mail = Renderer(Sketcher(), [tmp_path]).render(letter(HelpReply(None), subject_tag="[t]"))
    assert mail.subject == "Club game bridges [t]"
    assert says(mail, "how to give orders")


@pytest.mark.parametrize(
    ("source", "cause"), [("{{ gaem }}", "gaem"), ("Have fun", "outside any block")]
)
def test_a_host_s_slip_is_an_error_and_not_a_gap(tmp_path, source, cause):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "crib.j2").write_text(source)
    with pytest.raises(TemplateError, match=cause):
        Renderer(Sketcher(), [tmp_path]).render(letter(HelpReply(None)))


@pytest.mark.parametrize("side", [NATO, PACT])
def test_the_defaults_that_ask_are_the_engine_s(side):
    mail = render(report(briefing(view=replace(VIEW, side=side))))
    topics = [topic for topic in STANDING_TOPICS if topic not in advanced.TOPICS]
    asked = [
        topic for topic in topics if asks_by_default(Decision(topic, side), reserves_answered=True)
    ]
    assert says(mail, f"By default you are asked about {' and '.join(asked)}.")


@pytest.mark.parametrize("topic", Topic)
def test_every_order_that_a_question_shows_can_be_read(topic):
    blanks = {"GROUP": "35-1", "UNIT": "35-1", "HEX": "4019", "PLACE": "Werneck"}
    blanks |= {"BRIDGE": "Volkach", "FORMATION": "35", "REGIMENT": "55", "DIVISION": "20g"}
    blanks |= {"GUNS": "35-a1", "GUN": "35-a1", "HQ": "3m-hq", "ENGINEER": "35-e1"}
    blanks |= {"HELICOPTER": "ah64-1", "WORD": "strike"}
    clauses, verbs = ("steps", "via", "hq", "from"), {"GROUP": "march ", "UNIT": "place "}
    scenario = advanced.SCENARIO
    page = tree(render(report(advanced.asking(topic, NATO), first=topic is Topic.PLACE)))
    crib = {line.form for line in order_help.crib(advanced=True)}
    for shown in page.xpath("//code/text()"):
        if " " in shown and shown not in crib and shown.split()[0] not in clauses:
            line = " ".join(blanks.get(word, word) for word in shown.split())
            line = verbs.get(shown.split()[0], "") + line
            reading = read_orders(line, scenario.board, scenario.forces)
            assert reading.lines or reading.requests, shown
