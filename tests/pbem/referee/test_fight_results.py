"""An attacker hears his result when the fight ends, though the move is not his."""

import pytest

from tests.support.club import on_sqlite
from tests.support.hosting import NATO, PACT

ATTACK = "plan 20dtb hasty\nactivate 20g\nhasty 5318 with 20dtb\nmove 20dtb to 5218\nend"


def attacked(host, *standing):
    """Play the tutorial's ground until the Pact attacks, on turn 3. Returns the mails then sent."""
    host.start(scenario="tutorial")
    host.serve()
    setup = "place 36-5 at 5520\nplace 36-6 at 5521\nplace 36-1 36-a1 36-hq at 5621\nend\ndig none"
    host.write(NATO, "\n".join((setup, *standing)))
    host.write(PACT, "place rest\nend")
    for address, words in (
        (PACT, "plan all none\npass"),
        (NATO, "activate 36\nmarch 36-5 to 5318\nmarch 36-6 to 5418\nend\nredeploy none"),
        (PACT, "plan 55 march\nactivate 20g\nmarch 20g-fwd from 4518 toward 5017\nend"),
        (NATO, "pass\npass\nredeploy none"),
    ):
        host.write(address, words)
    return host.write(PACT, ATTACK)


def to_pact(mails):
    return [mail for mail in mails if mail.to == PACT]


@on_sqlite
def test_the_result_comes_with_the_defenders_answer_and_is_not_told_again(host):
    (waiting,) = to_pact(attacked(host))
    assert waiting.says("Your hasty attack on 5318") and waiting.says("is under way")
    assert not to_pact(host.write(NATO, "standing guns never"))
    (result,) = to_pact(host.write(NATO, "react none"))
    assert result.says("Nothing is asked of you") and result.says("Fight 1.")
    assert host.summary().awaited == "nato"
    assert not to_pact(host.write(NATO, "activate 36\nmarch 36-1 toward 5520"))
    assert not any(mail.says("Fight") for mail in to_pact(host.write(NATO, "end\nredeploy none")))


@pytest.mark.slow
@on_sqlite
def test_no_mail_tells_of_the_steps_of_a_fight_that_goes_on(host):
    attacked(host, "standing guns ask", "standing defend ask")
    assert not to_pact(host.write(NATO, "react none"))
    assert not to_pact(host.write(NATO, "guns none"))
    (result,) = to_pact(host.write(NATO, "defend all"))
    assert result.says("Fight 1.")
