import pytest

from pbem.mail.transport.local_folders import FolderMailbox
from tests.pbem.mail.shelf import BrokenShelf, Shelf


def test_each_file_is_fetched_once_and_none_is_overwritten(tmp_path):
    mailbox, shelf = FolderMailbox(tmp_path), Shelf()
    for count, data in enumerate([b"one", b"two"], 1):
        (mailbox.inbox / "reply.eml").write_bytes(data)
        shelf.fill(mailbox, count)
    assert shelf.fill(mailbox, 2) == [b"one", b"two"]
    assert {path.read_bytes() for path in (mailbox.inbox / "read").iterdir()} == {b"one", b"two"}


def test_a_file_that_could_not_be_kept_stays(tmp_path):
    mailbox = FolderMailbox(tmp_path)
    (mailbox.inbox / "reply.eml").write_bytes(b"one")
    with pytest.raises(RuntimeError):
        mailbox.fetch(BrokenShelf())
    assert Shelf().fill(mailbox, 1) == [b"one"]


def test_sent_mail_is_numbered_and_stays_in_its_folder(tmp_path):
    FolderMailbox(tmp_path).send("nato@example.org", b"one")
    FolderMailbox(tmp_path).send("a/b@example.org", b"two")
    assert sorted(path.name for path in (tmp_path / "sent").iterdir()) == [
        "0001-to-nato@example.org.eml",
        "0002-to-a_b@example.org.eml",
    ]


def test_recovering_hands_over_what_was_read_too(tmp_path):
    mailbox, shelf = FolderMailbox(tmp_path), Shelf()
    (mailbox.inbox / "b.eml").write_bytes(b"one")
    mailbox.fetch(Shelf())
    (mailbox.inbox / "a.eml").write_bytes(b"two")
    mailbox.recover(shelf)
    assert [(each.raw, each.seen) for each in shelf.arrivals] == [(b"one", True), (b"two", False)]
    assert (mailbox.inbox / "a.eml").exists()
