from engine.decisions import Topic
from pbem.bot.mail_draft import MailDraft
from pbem.bot.self_check import errors
from tests.engine.harness import NATO, PACT, War, field, position

ASSAULT = {"plan": {"55": "assault"}, "first": NATO, "also": ["20g"]}


def test_a_group_line_leaves_the_draft_at_the_same_decision():
    war = field("35-1 4019 2", "35-hq 4019 1", phase="reserve", first=NATO)
    draft = MailDraft(war.game.view(NATO))
    assert draft.attempt(war.lines("redeploy 35 toward 4021")[0].order)
    assert draft.asks(Topic.REDEPLOY)
    assert draft.state.units["35-1"].hex == 4021


def test_proofreading_counts_losses_from_where_the_referee_does():
    state = position("35-3 4019 2", "35-1 4219 2", "35-hq 4419 1", "55-1 3919 9", **ASSAULT)
    state.tracks.losses["35:marder"] = 3
    war = War(state)
    war.send(NATO, "activate 35; end")
    war.send(PACT, "activate 20g; assault 4019 with 55; end")
    (line,) = war.lines("react 35-1 to 4119 if losses <= 0")
    assert errors(war.game.briefing(NATO), [line.order]) == [
        war.refused(NATO, war.text([line.order]))
    ]
