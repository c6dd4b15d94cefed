import pytest
from sqlmodel import SQLModel

from pbem.archive.format import Chat, Played
from pbem.archive.verify import verify
from pbem.failure import Failure
from pbem.referee.forgetting.leaving import forget
from tests.pbem.archiving import exported, resign
from tests.pbem.hosting import NATO, PACT, who_got_what

NAME, SPARE = "Zebulon", "spare@example.net"


def everything(host):
    with host.database.reading() as db:
        tables = SQLModel.metadata.sorted_tables
        return {t.name: str(db.connection().execute(t.select()).all()).lower() for t in tables}


def holding(host, *words):
    return [
        (table, w) for table, text in everything(host).items() for w in words if w.lower() in text
    ]


def test_a_player_is_forgotten_and_his_opponent_keeps_the_game(clock, game):
    lookalike = f"re{NATO}"
    game.join(lookalike, "Other")
    game.write(NATO, f"display name {NAME}")
    report = next(mail for mail in game.mails if mail.to == NATO)
    game.serve(
        report.reply(
            f"add address {SPARE}\nnote my hunch\nsay Good luck\nblow none\n\nFond regards"
        )
    )
    game.write(PACT, f"say Is {NATO.upper()} still you?\nauto")
    game.serve(game.latest(PACT).reply("status", From=NATO))
    [refusal] = game.write(NATO, "forget me for good")
    assert refusal.says("You still play in trial")
    with pytest.raises(Failure, match="still plays in trial"):
        forget(game.database, NATO)
    resign(game, NATO)
    before = exported(game)
    private = (f"'{NATO}", f" {NATO}", f"<{NATO}", NAME, SPARE, "my hunch", "Fond regards")
    assert {word for _, word in holding(game, *private)} == set(private) - {f"<{NATO}"}

    assert who_got_what(game.write(NATO, "forget me")) == [(NATO, "forgetting")]
    clock.wait(minutes=1)
    assert who_got_what(game.write(NATO, "forget me for good")) == [(NATO, "forgotten")]
    clock.wait(minutes=1)
    assert game.serve() == []

    assert holding(game, *private) == []
    assert game.person(lookalike).name == "Other"
    after = exported(game)
    played = [[step for step in each.steps if isinstance(step, Played)] for each in (before, after)]
    assert played[0] == played[1] and after.header.result == before.header.result
    assert after.header.pact == before.header.pact and after.header.nato.name.startswith("Player")
    assert next(s.text for s in after.steps if isinstance(s, Chat)) == "Good luck"
    assert verify(after).difference is None
    mails = game.write(PACT, "resend\nsend archive\nsay Still there?")
    assert {mail.to for mail in mails} == {PACT} and not any(NAME in mail.text for mail in mails)
    assert {"report", "archive"} <= {mail.kind for mail in mails}
    assert not forget(game.database, NATO).known
