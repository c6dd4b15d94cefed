"""Orders in everyday words: what each is read as, and its verdict. A | is a line break."""

import pytest

from pbem.language.requests import Check, Confirm, ShowMap, ShowReach
from pbem.language.syntax import order_words
from pbem.language.words.lexicon import PHRASES
from tests.engine.harness import NATO, PACT, advanced, field
from tests.pbem.language.positions import read, read_in


def table(text):
    """Rows of "POSITION: MAIL => LINES", in which a row may go on in an indented line."""
    rows = text.strip().replace("\n    ", " ").splitlines()
    return [(row.split(": ", 1)[0], *row.split(": ", 1)[1].split(" => ")) for row in rows]


ACCEPTED = """
nato: 35-1 to 4421|done => activate 35 | march 35-1 to 4421 | end
nato: 35-3 assaults 3718, 35-a1 supports
    => activate 35 | assault 3718 with 35-3 | move 35-3 to 3819 | support 35-a1
nato: 35-1 and 35-7 hasty attack 55-1 from 3819, no advance
    => activate 35 | hasty 3718 with 35-1 35-7 | move 35-1 35-7 to 3819 | advance none
nato: attack 3718 with 35-1 => activate 35 | hasty 3718 with 35-1 | move 35-1 to 3819
nato: everything except the HQ toward Würzburg
    => activate 35 | march all except 35-hq toward Würzburg
nato: march all toward 4718|35-3 stays put => activate 35 | march all except 35-3 toward 4718
nato: 4221 -> 4421|blow the south bridge at Werneck|blow Arnstein bridge
    => activate 35 | march 35-1 35-7 to 4421 | blow 4019/4118 | blow 4225/4324
nato: 35-4 to 4424, 35-2 to 4318 then blow the bridge between 4019 and 4118
    => activate 35 | march 35-4 to 4424 | march 35-2 to 4318 | blow 4019/4118
nato: move 35-4 via 4324 to 4424 to cover the flank => activate 35 | march 35-4 to 4424 via 4324
nato: move 1 step of 35-3 to 4118 => activate 35 | march 35-3 to 4118 steps 1
nato: 35-2 joins 35-3 => activate 35 | march 35-2 to 4019
nato: 35-1 to 4421|35-7 follows => activate 35 | march 35-1 to 4421 | march 35-7 to 4421
nato: 35-1/7 to Kitzingen => activate 35 | march 35-1 35-7 into Kitzingen
nato: 35 HQ and the guns to|4621 => activate 35 | march 35-hq 35-a1 to 4621
nato: I'll pass this time, thanks. => pass
nato: 35th Brigade:|- 35-2 to 4318|Reserve phase:|35-4 to 4324
    => activate 35 | march 35-2 to 4318 | end | next reserve | redeploy 35-4 to 4324
nato: never retreat from Werneck => standing retreat never for 4019
pact: 60 attacks Werneck from 3919|end
    => activate 20g | hasty 4019 with 60 | move 60 to 3919 | end
pact: 55th MRR:|assault Werneck => activate 20g | assault 4019 with 55 | move 55-1 55-2 to 3919
pact: 55 to 3919|60 to 4121|55 assaults Werneck|60 attacks 4221|20g-a1 supports the assault on 4019
    => activate 20g | assault 4019 with 55 | move 55 to 3919 | support 20g-a1
    | hasty 4221 with 60 | move 60 to 4121
pact: assault 4019 with 55|march 55 to 3919|guns all
    => activate 20g | assault 4019 with 55 | move 55 to 3919 | support all
plan: activate 20g|55 assaults Werneck|60 in reserve|end
    => plan 60 reserve | activate 20g | assault 4019 with 55 | move 55-1 55-2 to 3919 | end
plan: March for everyone except 60, which gets a hasty attack
    => plan all except 60 march | plan 60 hasty
setup: All four Leopard steps go on 35-1 in 4318 => place 35-1 at 4318 steps 4
advanced: strike 5811 air|activate 20g|end => activate 20g | strike 5811 air | end
setup: The offer looks fine, thanks.|place rest|end => place rest | end
advanced: I'll let him go first - pass. => pass
pact: 57 enters at 2516 and moves to 3317 => activate 20g | march 57 from 2516 to 3317
react: none => react none
react: pass => react none
react: send the Jaguars in => react 35-7
react: 35-1 to Werneck, 35-a1 fires on 3919, no retreat
    => react 35-1 to 4019 | guns 35-a1 on 3919 | retreat none
react: I don't want to react; retreat if it saves at least 2 steps
    => react none | retreat if saves >= 2
setup: take the suggested setup => place rest | end
setup: 35-3 in Werneck (2), dummy 35-6 at 4421
    => place 35-3 at 4019 steps 2 | place 35-6 at 4421 dummy
setup: Werneck: 35-3 (3 steps), 35-7 => place 35-3 at 4019 steps 3 | place 35-7 at 4019
plan: 55 assault 60 hasty => plan 55 assault | plan 60 hasty
plan: Assault: 55, 60|57 does nothing => plan 55 60 assault | plan 57 none
advanced: air strike on 5413 with 2 points, high altitude
    => activate 20g | strike 5413 air 2 | air high
advanced: 55 assaults Kitzingen from 5810|mi24-1 standoff|shell 5711 with the rockets
    => activate 20g | strike 5711 with 20g-a4 | assault 5811 with 55 | move 55 to 5810
    | heli mi24-1 standoff
advanced: bomb the HQ|end|no reserves|20g-e1 digs in
    => activate 20g | strike 5715 air | end | redeploy none | dig 5807 with 20g-e1
"""

PROPOSED = """
advanced: activate - pass => activate 20g
nato: activate 35|mvoe 35-2 to Wernek => activate 35 | march 35-2 to 4019
nato: activate 35|march 35-2 to 4318|unless he is there
    => activate 35 | march 35-2 to 4318 | # unless he is there
nato: activate 35|35-2 to 4318 (drag 35-1 along) => activate 35 | march 35-2 to 4318
nato: 35-2 to 4318|end|Nice shot on 55-1!
    => activate 35 | march 35-2 to 4318 | end | # Nice shot on 55-1!
nato: activate 35|march 35-1 35-2 35-3 35-4 35-a1 to 4421
    => activate 35 | march 35-1 35-2 35-3 35-4 35-a1 toward 4421
nato: activate 35|35-2 to 4318|end|35-4 to 4324
    => activate 35 | march 35-2 to 4318 | end | redeploy 35-4 to 4324
pact: activate 20g|assault 4019 with 55|move 55-1 55-2 to 3819
    => activate 20g | assault 4019 with 55 | move 55-1 55-2 to 3919
pact: activate 20g|assault 4225 with 55|end => activate 20g | assault 4225 with 55 | end
pact: activate 20g|end => activate 20g | end
pact: 60 to 4121 => activate 20g | hasty with 60 | move 60 to 4121
pact: activate 20g|hasty 4019 with 55
    => activate 20g | assault 4019 with 55 | move 55-1 55-2 to 3919
plan: plan 55 assault|activate 20g|march 60 to 3719|end
    => plan 55 assault | activate 20g | march 60 to 3719 | end
plan: 55 assaults Werneck => activate 20g | assault 4019 with 55 | move 55-1 55-2 to 3919
react: yes => react 35-1
setup: place 35-1 at 4221|place 35-3 at 4221|place 35-a1 at 4221
    => place 35-1 at 4221 | place 35-3 at 4221 | place 35-a1 near 4221
"""


@pytest.mark.parametrize(("name", "text", "lines"), table(ACCEPTED))
def test_a_mail_with_one_sensible_meaning_is_accepted(name, text, lines):
    found = read(name, text)
    assert (found.verdict, found.lines) == ("accepted", lines), found.reasons


@pytest.mark.parametrize(("name", "text", "lines"), table(PROPOSED))
def test_a_doubtful_or_wasteful_mail_is_proposed_on_its_best_reading(name, text, lines):
    found = read(name, text)
    assert (found.verdict, found.lines) == ("proposed", lines), found.reasons
    assert found.reasons


def test_a_move_one_hex_too_far_is_proposed_with_the_nearest_that_works():
    war = field("35-1 4019 2", "35-2 4019 2", "55-1 2510 3", active="35")
    found = read_in(war.game, NATO, "march 35-1 to 4026|march 35-2 to 4012")
    assert (found.verdict, found.lines) == ("proposed", "march 35-1 to 4025 | march 35-2 to 4013")
    assert [problem.line for problem in found.understanding.verdict.warnings[:2]] == [1, 2]


@pytest.mark.parametrize(("again", "verdict"), [(4017, "accepted"), (4117, "proposed")])
def test_a_second_wave_is_no_waste_but_an_attack_on_an_empty_hex_is(again, verdict):
    units = ("35-1 4019 4", "35-hq 4020 1", "36-1 4119 4", "36-hq 4120 1")
    war = field(*units, "55-1 4017 1", "55-2 2510 3", active="35")
    first = "hasty 4017 with 35-1|move 35-1 to 4018|advance none|end"
    second = f"next activation|activate 36|hasty {again} with 36-1|move 36-1 to 4118|end"
    found = read_in(war.game, NATO, f"{first}|{second}")
    assert found.verdict == verdict, found.reasons
    assert ("only if the enemy still holds 4017" in found.reasons) == (again == 4017)


def test_a_refusal_lists_every_fault_and_gives_the_mail_back():
    found = read("nato", "35-2 to 4318|march 35-9 to 9999|march 55-1 to 4120|done")
    assert found.verdict == "refused"
    assert [error.line for error in found.understanding.verdict.errors] == [2, 2, 3]
    assert found.lines == (
        "activate 35 | march 35-2 to 4318 | march 35-9 to 9999 | march 55-1 to 4120 | end"
    )


def test_the_other_readings_are_given():
    (doubt,) = read("nato", "attack 3718 with 35-3|end").understanding.verdict.warnings
    assert [order.activity for order in doubt.fix] == ["hasty"]


def test_a_move_is_a_redeployment_in_the_reserve_phase():
    war = field("35-6 4019 2", "35-hq 4119 1", "55-1 2510 3", phase="reserve", first=NATO)
    for text in ("move 35-6 to 4121", "march 35-6 to 4121", "35-6 to 4121"):
        assert read_in(war.game, NATO, text).lines == "redeploy 35-6 to 4121"
    for text in ("none", "pass", "no moves", "everyone stays put"):
        assert read_in(war.game, NATO, text).lines == "redeploy none"


def test_an_approach_keeps_the_river_out_of_the_line_of_fire():
    units = ("35-1 4019 2", "55-1 4017 3")
    assert field(*units, active="20g", plan={"55": "assault"}).asked == (PACT, "mission")
    for rivers, hex_ in [([], 4018), ([(4018, 4019), (3918, 4019)], 4118)]:
        war = field(*units, active="20g", plan={"55": "assault"}, rivers=rivers)
        assert read_in(war.game, PACT, "assault 4019 with 55").lines.endswith(f"to {hex_}")


def test_an_approach_leaves_the_guns_behind_and_asks_about_a_listed_counter_that_cannot_fire():
    units = ("55-1 4019 3", "35-1 4221 2", "35-a1 4221 2", "35-2 6030 2", "35-hq 4221 1")
    war = field(*units, active="35", first=NATO)
    found = read_in(war.game, NATO, "hasty 4019 with 35-1 35-a1")
    assert (found.verdict, "move 35-a1" in found.lines) == ("proposed", False)
    assert "35-a1 would stay behind" in found.reasons
    war = field("35-1 4019 2", "55-1 3819 3", "55-2 2510 3", active="20g", plan={"55": "assault"})
    assert read_in(war.game, PACT, "assault 4019 with 55-1 55-2").verdict != "accepted"


def test_a_named_regiment_comes_up_though_another_is_at_the_objective_already():
    plan = {"55": "assault", "60": "assault"}
    war = field("35-1 4019 2", "55-1 3919 3", "60-1 3820 3", active="20g", plan=plan)
    assert "move 60-1 to" in read_in(war.game, PACT, "assault 4019 with 55 and 60").lines


def test_a_legal_mail_in_the_standard_form_is_left_as_it_is():
    war = advanced(
        "35-1 4019 2", "55-1 3919 5", "55-2 3719 4", active="20g", plan={"55": "assault"}
    )
    found = read_in(war.game, PACT, "Assault 4019 with 55  # 55-2 stays back|End")
    assert found.verdict == "accepted"
    assert [line.standard for line in found.understanding.written] == [(), ()]
    assert [line.text for line in found.understanding.orders.written] == [
        "Assault 4019 with 55  # 55-2 stays back",
        "End",
    ]


@pytest.mark.parametrize(
    ("text", "request_"),
    [
        ("Can you check these please?|35-2 to 4318", Check()),
        ("activate 35|end|check", Check()),
        ("show me the map around Werneck", ShowMap(4019)),
        ("reach of the Jaguars", ShowReach("35-7")),
    ],
)
def test_requests_are_understood_too(text, request_):
    assert read("nato", text).requests == (request_,)


@pytest.mark.parametrize("text", ["yes", "OK, go ahead", "Yes please|Cheers, Anna", "Confirmed."])
def test_yes_confirms_a_proposal(text):
    assert read("react", text, proposal=True).requests == (Confirm(),)


def test_no_to_a_proposal_does_not_answer_the_question():
    assert read("react", "no", proposal=True).verdict == "proposed"


def test_every_order_word_is_in_the_lexicon_or_needs_its_standard_form():
    only_standard = {"look", "pad", "undecided"}
    assert {word for word in order_words() if (word,) not in PHRASES} <= only_standard
