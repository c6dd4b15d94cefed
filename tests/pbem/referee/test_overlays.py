from tests.support.hosting import NATO


def test_a_player_can_ask_for_threats_and_cover(game):
    (threats,) = game.write(NATO, "map threats")
    assert threats.says("Where the Pact can attack next") and threats.body.threats.hasty
    (cover,) = game.write(NATO, "map cover")
    assert cover.says("Your guns and command ranges")
