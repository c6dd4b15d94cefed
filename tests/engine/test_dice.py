import hashlib
import hmac
from collections import Counter

from engine import dice
from tests.engine.harness import NATO, PACT, field


def test_a_roll_can_be_recomputed_from_its_description():
    for number in range(200):
        digest = hmac.digest(b"seed", f"public:{number}:0".encode(), "sha256")
        byte = next(byte for byte in digest if byte < 250)
        assert dice.roll(b"seed", dice.PUBLIC, number) == byte % 10 + 1


def test_the_ten_faces_come_up_evenly():
    faces = Counter(dice.roll(b"seed", dice.PUBLIC, number) for number in range(20_000))
    assert sorted(faces) == list(range(1, 11))
    assert sum((count - 2000) ** 2 / 2000 for count in faces.values()) < 27.9  # chi², p = 0.001


def test_streams_and_seeds_differ():
    def run(seed, stream):
        return [dice.roll(seed, stream, number) for number in range(20)]

    assert run(b"a", "public") != run(b"b", "public") != run(b"b", "nato")


def test_the_commitment_is_the_hash_of_the_seed():
    assert dice.commitment(b"seed") == hashlib.sha256(b"seed").hexdigest()


def test_skipped_dice_are_never_rolled_even_after_saving():
    war = field("55-1 3005 9", "35-1 4010 2", active="20g")
    war.game.skip_dice(1000)
    war.game.skip_dice(0)
    war.send(PACT, "end")
    war.game.submit(NATO, war.lines("pass"))
    assert [rolled.number for rolled in war.game.take_record().rolls] == [1000]
