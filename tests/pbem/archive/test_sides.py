from engine.forces import Side
from pbem.archive.fingerprints import links
from pbem.archive.format import Chat
from pbem.archive.moments import moments
from pbem.archive.one_side import one_side
from pbem.archive.reader import read_archive
from pbem.archive.verify import verify
from tests.pbem.archive.editing import members
from tests.pbem.archive.playing import Recorded, played, write


def test_a_sides_history_holds_what_it_saw_and_no_more(tmp_path):
    whole = played(mails=8)
    path = write(tmp_path / "nato.zip", one_side(whole, Side.NATO))
    [game] = read_archive(path).games
    text = b"".join(members(path).values()).decode()
    assert whole.header.seed not in text and "form 55-1" not in text and "place 35-1" in text
    ours, all_ = list(moments(game)), list(moments(whole))
    assert not any(m.events[None] or m.events[Side.PACT] for m in ours)
    assert not any(m.position.full or m.position.pact for m in ours)
    seen = [[event for m in each for event in m.events[Side.NATO]] for each in (ours, all_)]
    assert seen[0] == seen[1]
    assert ours[-1].position.nato == all_[-1].position.nato
    assert [k for _, k in links(game, Side.NATO)] == [k for _, k in links(whole, Side.NATO)]
    assert (verify(game).only, verify(game).rolls_checked) == (Side.NATO, 0)


def test_neither_history_nor_fingerprint_depends_on_the_enemys_secrets():
    def history(steps, *, more):
        game = Recorded()
        game.send(Side.NATO, "blow none")
        game.send(Side.PACT, "plan 55 march\nplan 60 march")
        game.play(1)
        if more:
            game.send(Side.PACT, "ask everything")
            game.add(Chat, role="pact", text="For the moderator", seen_by=(Side.PACT,))
        game.send(Side.PACT, f"activate 20g\nform 55-1 steps {steps}", by_computer=more)
        game.send(Side.PACT, "march 55-1 toward 3019")
        archive = one_side(game.archive(), Side.NATO)
        steps = [step.model_dump(exclude={"at"}) for step in archive.steps]
        return steps, list(links(archive, Side.NATO))

    assert history(9, more=False) == history(5, more=True)
