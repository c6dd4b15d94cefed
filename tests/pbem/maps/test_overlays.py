"""`map threats` and `map cover` in their mails."""

from engine.advice.cover import cover
from engine.advice.threats import threats
from pbem.reports.letters import MapReply
from pbem.reports.render import Renderer
from tests.engine.harness import NATO, advanced
from tests.pbem.reports.reading import Sketcher, text_words
from tests.pbem.reports.samples import letter

OWN = "35-1 5025 2", "35-a1 5027 3", "35-a2 5027 3 fired", "35-hq 5027 1"


def mails(painter, *units):
    view = advanced(*units, real_map=True).game.view(NATO)
    bodies = MapReply(view, None, threats=threats(view)), MapReply(view, None, cover=cover(view))
    return [Renderer(painter).render(letter(body)) for body in bodies]


def test_the_text_alone_says_who_can_attack_and_what_the_guns_reach():
    threatened, covered = map(
        text_words, mails(Sketcher(), *OWN, "55-1 5024 7", "60-1 5021 4 used")
    )
    assert "5025: 7 steps this turn. Assault: 55-1." in threatened
    later, _ = map(text_words, mails(Sketcher(), *OWN, "55-1 5023 4 used"))
    assert "but not before next turn" in later and "steps next turn. Assault: 55-1." in later
    assert "1 of your 2 guns can fire." in covered
    assert "35-a2 has fired." in covered and "35-hq at 5027, range 10." in covered
    assert "5024 3" in covered and "5021 about" in covered


def test_hidden_steps_leave_no_trace_in_either_mail_but_a_move_does(painter):
    one, twin, moved = (
        mails(painter, *OWN, *enemy)
        for enemy in (
            ("55-1 5022 9", "55-2 5122 0"),
            ("55-1 5022 2", "55-2 5122 7"),
            ("55-1 5022 9", "55-2 5021 0"),
        )
    )
    assert one == twin
    assert all(a.inline[-1] != b.inline[-1] for a, b in zip(one, moved, strict=True))
