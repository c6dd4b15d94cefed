"""Memos on real IMAP servers."""

from contextlib import ExitStack, closing

import pytest

from pbem.demo.servers import loopback_servers
from pbem.mail.transport.deleting import delete
from pbem.mail.transport.imap import ImapMailbox
from pbem.mail.transport.interfaces import MEMO_FOLDER, StoredMemos
from tests.pbem.mail.shelf import Shelf
from tests.support.real_servers import running_real_servers

REFEREE = "judge@example.org"


@pytest.fixture(params=["pymap", pytest.param("dovecot", marks=pytest.mark.mailserver)])
def mailbox(request):
    with ExitStack() as stack:
        if request.param == "dovecot":
            settings = stack.enter_context(running_real_servers()).imap("judge")
        else:
            settings = stack.enter_context(loopback_servers({REFEREE: "orders"})).imap(REFEREE)
        settings = settings.model_copy(update={"keep_days": 0})
        yield stack.enter_context(closing(ImapMailbox(settings)))


@pytest.mark.slow
def test_memos_are_kept_apart_from_mail_and_the_loss_of_the_last_shows(mailbox):
    def words(stored):
        return [text.strip() for text in stored.texts], stored.cut_short

    assert mailbox.read_memos() == StoredMemos()
    with closing(mailbox.twin()) as twin:
        for text in ("one", "two", "three"):
            twin.add_memo(REFEREE, text)
    mailbox.fetch(shelf := Shelf())
    assert shelf.arrivals == []
    assert words(mailbox.read_memos()) == (["one", "two", "three"], False)
    assert words(mailbox.read_memos(1)) == (["three"], False)
    with mailbox._connection() as client:
        client.select_folder(MEMO_FOLDER)
        delete(client, [max(client.search())])
    assert words(mailbox.read_memos()) == (["one", "two"], True)
