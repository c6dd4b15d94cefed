"""What holds of every mail, however it is worded."""

from random import Random

import pytest

from engine.work import Budget, charged_to
from pbem.language.loose.lines import LineReader
from pbem.language.loose.progress import Progress
from pbem.language.names import Names
from pbem.language.words.lexicon import PHRASES
from tests.engine.harness import NATO, PACT, field
from tests.pbem.language.positions import plan, position, read, read_in

MARCHES = [
    "march {u} to {h}",
    "{u} to {h}",
    "{u} -> {h}",
    "{u}: {h}",
    "Move {u} to hex {h}.",
    "{u} goes to {h}",
    "I'll send {u} down to {h} please",
    "{u} marches to {h} (nice and quiet there)",
    "to {h} with {u}",
]
ATTACKS = [
    "{a} {t} with {u}|move {u} to {h}",
    "{a} {t} with {u} from {h}",
    "{u} moves to {h} and {a}s {t}",
    "move {u} to {h}|{a} {t} with {u}",
    "{u} will make a {a} attack on {t} from {h}",
    "{a} on {t} by {u}|{u} -> {h}",
]
SUPPORTS = ["support {g}", "{g} supports", "{g} in support", "with support from {g}"]
ENDS = ["end", "done", "End turn.", "That's all, thanks", "finished"]
CHAT = ["", "", "Hi Bruno,", "Sorry for the wait!", "Cheers, Anna"]
MISSIONS = {
    "nato": (
        "35",
        [("35-2", "4318"), ("35-4", "4424"), ("35-hq", "4621")],
        {"a": "assault", "t": "3718", "u": "35-3", "h": "3819", "g": "35-a1"},
    ),
    "pact": (
        "20g",
        [("20g-a4", "3519"), ("20g-fwd", "3419")],
        {"a": "assault", "t": "4019", "u": "55", "h": "3919", "g": "20g-a1"},
    ),
}


def reworded(chance, name):
    """A mail in the standard form, and the same mail in other words."""
    formation, marches, attack = MISSIONS[name]
    parts = [([f"activate {formation}", "", f"I activate {formation}"], {})]
    if chance.random() < 0.6:
        parts += [(ATTACKS, attack), *[(SUPPORTS, attack)] * chance.randrange(2)]
    parts += [(MARCHES, {"u": u, "h": h}) for u, h in chance.sample(marches, chance.randint(1, 2))]
    parts.append((ENDS, {}))
    standard = "|".join(forms[0].format(**words) for forms, words in parts)
    loose = [chance.choice(forms).format(**words) for forms, words in parts]
    joint = chance.choice(["|", "|", "|- ", "; ", ". "])
    text = "|".join([chance.choice(CHAT), joint.join(filter(None, loose)), chance.choice(CHAT)])
    return standard, chance.choice([str, str, str.upper, str.title])(text)


@pytest.mark.parametrize("name", MISSIONS)
def test_rewording_a_legal_mail_never_changes_its_meaning(name):
    chance = Random(name)
    for _ in range(20):
        standard, text = reworded(chance, name)
        found = read(name, text)
        assert found.verdict == "accepted", (text, found.reasons)
        assert plan(name, found) == plan(name, read(name, standard)), text


SOUND = {
    "nato": [
        "activate 35|march 35-2 to 4318 via 4219|blow 4019/4118|end",
        "35-3 assaults 3718 from 3819|all guns in support|35-1 holds|done",
        "pass",
    ],
    "setup": ["place 35-1 at 4221 steps 4|35-6 in Werneck as a dummy|place rest|end"],
    "plan": ["plan 55 assault|60 hasty, the rest march"],
    "react": ["react 35-1|retreat none", "no reaction", "none"],
    "advanced": ["activate 20g|strike 5413 air 2|air high|20g-a1 shells 5811|end"],
}


@pytest.mark.parametrize("word", ["not", "unless", "xyzzy"])
@pytest.mark.parametrize(("name", "text"), [(n, t) for n, texts in SOUND.items() for t in texts])
def test_a_word_that_is_put_in_is_never_ignored(name, text, word):
    assert read(name, text).verdict == "accepted"
    lines = [line.split() for line in text.split("|")]
    places = [(row, at) for row, words in enumerate(lines) for at in range(len(words) + 1)]
    for row, at in Random(text + word).sample(places, min(len(places), 8)):
        changed = [*lines[:row], [*lines[row][:at], word, *lines[row][at:]], *lines[row + 1 :]]
        mail = "|".join(map(" ".join, changed))
        assert read(name, mail).verdict != "accepted", mail


def scrambled(chance, names):
    words = [*names, *names, *(" ".join(chance.choice(list(PHRASES))) for _ in range(6))]
    verbs = ["assault", "attack", "move", "to", "with", "supports", "the tanks", ",", "and"]
    lines = (chance.choices(words + verbs, k=chance.randint(1, 6)) for _ in range(2))
    return "|".join(map(" ".join, lines))


def test_twins_that_differ_only_in_the_enemys_secrets_give_the_same_answer():
    own = ("35-1 4019 4", "35-3 4219 3", "35-a1 4519 3", "35-hq 4519 1")
    twins = [
        field(*own, "55-1 3719 9", "55-2 3720 0", first=NATO, plan={"55": "assault"}),
        field(*own, "55-1 3719 0", "55-2 3720 9", first=NATO, plan={"55": "march"}),
    ]
    assert twins[0].game.view(PACT) != twins[1].game.view(PACT)
    chance, names = Random(1), ["35-1", "35-3", "55-1", "55-2", "3719", "3720", "3819", "his BMPs"]
    texts = [
        "attack 55-1 with 35-1",
        "35-1 assaults the BMPs",
        "35-1 to 3719",
        "35-3 to 4220, done",
        "hasty 3720 with 35",
    ]
    verdicts = set()
    for text in texts + [scrambled(chance, names) for _ in range(150)]:
        one, other = (read_in(twin.game, NATO, text) for twin in twins)
        assert one == other, text
        verdicts.add(one.verdict)
    assert verdicts == {"accepted", "proposed", "refused"}


@pytest.mark.parametrize(
    "piece",
    ["35-1 to 4421\n", "35-1 to 4421, ", "the Leopards and ", "(so ", "to 4421 - ", "hello there "],
)
def test_the_work_of_reading_grows_no_faster_than_the_mail(piece, monkeypatch):
    game, side = position("nato")
    names = Names(game.state.board, game.state.scenario.forces)

    def work(count):
        spent = []
        monkeypatch.setattr(
            "pbem.language.reader.Budget", lambda _: spent.append(Budget(None)) or spent[-1]
        )
        with charged_to(None):
            LineReader(names, Progress(game.state, side, game.pending), proposal=False).read(
                piece * count
            )
        return sum(budget.spent for budget in spent)

    assert 0 < work(100) <= 4.4 * work(25)
