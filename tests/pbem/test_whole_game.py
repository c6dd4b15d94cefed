import json
import random
import re
from contextlib import ExitStack, closing
from itertools import cycle
from pathlib import Path

import pytest

from engine.forces import Side
from engine.public_state import Step
from pbem.demo.correspondent import Correspondent, attached_briefing, parse
from pbem.mail.compose import is_own_id
from pbem.mail.transport.imap import ImapMailbox
from pbem.mail.transport.interfaces import MemoryKeeper
from pbem.mail.transport.smtp import SmtpSender
from tests.pbem.mail.programs import PROGRAMS, Reply
from tests.support.hosting import SCENARIO
from tests.support.processes import pbem, serving, wait_until

USERS = {Side.NATO: "anna", Side.PACT: "bruno"}


class Player(Correspondent):
    """Has every choice put to him until he is asked one in the middle of a combat."""

    def __init__(self, side, servers):
        address, user = f"{USERS[side]}@example.org", USERS[side]
        mailbox, sender = ImapMailbox(servers.imap(user)), SmtpSender(servers.smtp(user), address)
        super().__init__(address, SCENARIO, random.Random(side), mailbox, sender)
        self.setting = "ask everything"
        self.on_combat = None
        self.mails = []
        self.programs = cycle(PROGRAMS)

    def keep(self, arrival):
        """Replies with each mail program in turn."""
        MemoryKeeper.keep(self, arrival)
        mail = parse(arrival.raw)
        if orders := self.orders_for(mail):
            self.sender.send(mail["Reply-To"], next(self.programs)(Reply(mail, orders)))

    def orders_for(self, mail):
        self.mails.append(mail)
        assert not is_own_id(mail["Message-ID"])
        text = mail.get_body(("plain",)).get_content()
        assert attached_briefing(mail, SCENARIO), text
        assert not re.search("Nothing ran|Not read", text), text
        orders = super().orders_for(mail)
        mission = self.latest.view.mission
        if orders and mission and mission.step in (Step.GUNS, Step.DEFENSIVE_FIRE, Step.RETREAT):
            self.on_combat()
        if orders and self.setting:
            orders, self.setting = f"{self.setting}\n{orders}", None
        return orders


@pytest.mark.slow
@pytest.mark.mailserver
def test_a_whole_game_over_tls_with_a_restart_in_the_middle_of_a_combat(real_servers, tmp_path):
    """The relay replaces every Message-ID, and no reply may be refused."""
    Path(real_servers.folder, "header_checks").write_text("/^Message-ID:/ IGNORE\n")
    real_servers.write_config(tmp_path)
    players = [Player(side, real_servers) for side in Side]
    seats = ("--nato", players[0].address, "--pact", players[1].address)
    pbem("game", "new", "real", "--scenario", "20.1", *seats, "--seed", 1, cwd=tmp_path)
    daemons = []

    def restart():
        if len(daemons) == 1:
            daemons[0].terminate()
            assert daemons[0].wait() == 0
            daemons.append(stack.enter_context(serving(tmp_path)))
            for player in players:
                player.setting = "auto everything"

    def read_mail():
        before = sum(len(player.mails) for player in players)
        for player in players:
            player.mailbox.fetch(player)
        return sum(len(player.mails) for player in players) > before

    with ExitStack() as stack:
        daemons.append(stack.enter_context(serving(tmp_path)))
        for player in players:
            player.on_combat = restart
            stack.enter_context(closing(player.mailbox))
        while not all(player.finished for player in players):
            wait_until(read_mail)
            assert len(players[0].mails) < 300

    assert [daemon.returncode for daemon in daemons] == [0, 0]
    game = json.loads(pbem("game", "show", "real", "--json", cwd=tmp_path).stdout)
    assert (game["status"], game["problems"]) == ("over", [])
    for player in players:
        assert game["result"] == (player.latest.score.winner or "draw")
        ids = [mail["References"].split()[-1] for mail in player.mails]
        assert len(set(ids)) == len(ids)
    assert "set aside" not in (tmp_path / "serve.log").read_text()
