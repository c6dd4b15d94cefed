"""A defence plan by mail."""

from tests.support.hosting import NATO, PACT, who_got_what


def test_a_plan_is_checked_confirmed_shown_and_tried_again(game):
    assert who_got_what(game.write(NATO, "check")) == [(NATO, "no_orders")]
    (checked,) = game.write(NATO, "check\nhold Werneck")
    assert checked.says("Your orders check out") and checked.says("Your defence plan, tried")
    assert PACT not in dict(who_got_what(game.write(NATO, "confirm")))
    for words in ("status", "show my defence plan"):
        (status,) = game.write(NATO, words)
        assert status.says('1. "hold 4019" (Werneck)')
    (tried,) = game.write(NATO, "check")
    assert tried.says("Your defence plan stands") and not tried.says("confirm")
    game.write(NATO, "cancel defence")
    (status,) = game.write(NATO, "status")
    assert not status.briefing.standing
