import pytest

from engine.corrections import SetBridge, SetCity, SetMarker, SetUnit
from engine.forces import Side
from engine.hexes import hexside
from pbem.catalog import Catalog
from pbem.failure import Failure
from pbem.language.corrections import read_corrections, write_correction

SCENARIO = Catalog().scenario("20.1")
FORMS = {
    "35-1 at 4120 steps 2 unused": SetUnit("35-1", 4120, 2, False),
    "35-1 at 4120": SetUnit("35-1", 4120),
    "35-hq used": SetUnit("35-hq", used=True),
    "remove 35-1": SetUnit("35-1", steps=0),
    "bridge 4018/4019 blown": SetBridge(hexside(4018, 4019), False),
    "bridge 4018/4019 standing": SetBridge(hexside(4018, 4019), True),
    "city 4005 pact": SetCity(4005, Side.PACT),
    "add position 4120": SetMarker(4120, "position", True),
    "remove mines 4120": SetMarker(4120, "mines", False),
}


def test_every_form_is_read_and_written_back():
    corrections = read_corrections(";".join(FORMS).upper() + ".", SCENARIO)
    assert corrections == tuple(FORMS.values())
    assert list(map(write_correction, corrections)) == list(FORMS)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (" ; ", "no correction is given"),
        ("35-1", "`35-1` is not a correction"),
        ("35-1 steps -1", "is not a correction"),
        ("35-1 at 4120 to 4121", "is not a correction"),
        ("351 used", "no counter `351`; the nearest is 35-1"),
        ("remove 35", "no counter `35`"),
    ],
)
def test_what_is_no_correction_is_refused(text, words):
    with pytest.raises(Failure, match=words):
        read_corrections(text, SCENARIO)
