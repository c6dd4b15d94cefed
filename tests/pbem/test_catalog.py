import codecs
import unicodedata

import pytest

from engine.loading.scenario import load_scenario
from pbem.catalog import Catalog, check_file
from tests.engine.loading.custom import packaged, refusal

PACKAGED = [
    "20.1",
    "20.2",
    "20.3",
    "20.4",
    "31.1",
    "31.1-standard",
    "31.2",
    "31.3",
    "31.3-standard",
    "31.4",
    "31.5",
    "31.5-standard",
    "31.6",
    "31.6-standard",
    "tutorial",
]


def save(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def save_scenario(folder, id_, title="Mine"):
    text = packaged().scenario.text.replace('id = "20.1"', f'id = "{id_}"')
    return save(folder / f"{id_}.toml", text.replace("Race for the Bridges", title))


def save_forces(folder, name="forces.toml", dummies="5"):
    text = packaged().forces.text.replace("dummy_markers = 2", f"dummy_markers = {dummies}")
    return save(folder / name, text)


def test_the_package_has_every_scenario():
    catalog = Catalog()
    assert catalog.ids() == PACKAGED
    assert [catalog.scenario(id_).title for id_ in PACKAGED] == [
        "Race for the Bridges",
        "Bear Trap",
        "Counterattack to the Flank",
        "The Battle of Würzburg",
        *["The Wolf's Jaws"] * 2,
        "Hasty Attack on a River Line",
        *["Attack on an Exposed Flank"] * 2,
        "Operational Maneuver Group",
        *["Attack to Relieve a Pocket"] * 2,
        *["Hammer & Anvil"] * 2,
        "The Road to Würzburg",
    ]


def test_the_files_that_a_game_keeps_load_alone_and_name_no_folder(tmp_path):
    forces = save_forces(tmp_path)
    files = Catalog([tmp_path]).files("20.2")
    forces.unlink()
    names = files.scenario.name, files.map.name, files.forces.name
    assert names == ("20.2.toml", "map.toml", "forces.toml")
    assert load_scenario(files).forces.dummy_markers == 5


def test_a_host_adds_scenarios_which_are_listed_by_number(tmp_path):
    for id_ in ("20.10", "3.1", "duel"):
        save_scenario(tmp_path, id_)
    for other in ("notes.txt", "._duel.toml", ".#duel.toml", "duel.toml~", "duel.toml.bak"):
        save(tmp_path / other, "")
    catalog = Catalog([tmp_path])
    assert catalog.ids() == ["3.1", *PACKAGED[:4], "20.10", *PACKAGED[4:-1], "duel", "tutorial"]
    assert catalog.scenario("Duel").id == "duel"


def test_the_earliest_folder_wins(tmp_path):
    folders = [tmp_path / "first", tmp_path / "second"]
    for folder in folders:
        folder.mkdir()
        save_scenario(folder, "20.1", title=folder.name)
    save_forces(folders[1])
    scenario = Catalog(folders).scenario("20.1")
    assert (scenario.title, scenario.forces.dummy_markers) == ("first", 5)


@pytest.mark.parametrize("name", ["forces.toml", "Forces.TOML", "forces.toml.txt"])
def test_a_correction_takes_effect_at_once_however_the_file_is_named(tmp_path, name):
    catalog = Catalog([tmp_path])
    assert catalog.scenario("20.1").forces.dummy_markers == 2
    save_forces(tmp_path, name)
    assert catalog.scenario("20.1").forces.dummy_markers == 5


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: unicodedata.normalize("NFD", text).encode(),
        lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
        lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
        lambda text: text.encode("utf-16-le"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.encode("utf-32"),
        lambda text: text.encode("cp1252"),
    ],
)
def test_files_are_read_however_they_were_saved(tmp_path, encode):
    files = packaged("20.4")
    for file in (files.scenario, files.map, files.forces):
        (tmp_path / file.name).write_bytes(encode(file.text))
    assert Catalog([tmp_path]).files("20.4") == files


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0", "This is not plain text. Save it as plain text"),
        ("format".encode("utf-16")[:-1], "This is not plain text."),
        (b"{\\rtf1\\ansi format = 1}", "This is not plain text."),
        (b"", "The file is empty."),
    ],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, data, message):
    path = tmp_path / "map.toml"
    path.write_bytes(data)
    assert refusal(Catalog([tmp_path]).scenario, "20.1").startswith(f"{path}: {message}")


def test_a_broken_scenario_is_refused_and_spoils_no_other(tmp_path):
    path = save(tmp_path / "duel.toml", "format = 1")
    catalog = Catalog([tmp_path])
    assert refusal(catalog.files, "duel") == f"{path}: id: This is missing. Add it."
    assert catalog.scenario("20.1").id == "20.1"


@pytest.mark.parametrize("id_", ["20.9", "31.2-standard", "map", "../scenarios/20.1", ""])
def test_an_unknown_id_lists_the_known_ones(id_):
    assert refusal(Catalog().files, id_) == (
        f'There is no scenario "{id_}". Use one of: {", ".join(PACKAGED)}.'
    )


def test_a_copied_scenario_must_change_its_id(tmp_path):
    path = save(tmp_path / "duel.toml", packaged().scenario.text)
    assert refusal(check_file, path) == (
        f'{path}: id: The id is "20.1", so the file must be named 20.1.toml. Change either.'
    )


def test_a_missing_folder_or_file_is_named(tmp_path):
    folder = tmp_path / "nowhere"
    assert refusal(Catalog([folder]).ids).startswith(f"{folder}: No such file or directory. Name a")
    assert refusal(check_file, folder / "a.toml").startswith(f"{folder / 'a.toml'}: No such file")
    assert refusal(check_file, tmp_path).startswith(f"{tmp_path}: Is a directory.")


def test_a_file_is_checked_with_the_forces_beside_it(tmp_path):
    save_forces(tmp_path)
    scenario = check_file(save_scenario(tmp_path, "duel"))
    assert (scenario.id, scenario.forces.dummy_markers) == ("duel", 5)


def test_a_corrected_forces_file_is_checked_with_every_packaged_scenario(tmp_path):
    assert check_file(save_forces(tmp_path)).forces.dummy_markers == 5
    path = save(tmp_path / "forces.toml", packaged().forces.text.replace('"72fa"', '"72nd"'))
    assert '20.2.toml: setup[1].group[1].forces[3]: There is no formation "72fa"' in refusal(
        check_file, path
    )


def test_a_variant_is_the_same_text_under_another_name_and_loads_alone():
    whole, variant = Catalog().files("31.1"), Catalog().files("31.1-Standard")
    assert variant.scenario.text == whole.scenario.text
    loaded = [load_scenario(files) for files in (whole, variant)]
    assert [(each.id, each.advanced) for each in loaded] == [
        ("31.1", True),
        ("31.1-standard", False),
    ]


def test_a_file_of_the_variants_name_replaces_it(tmp_path):
    save_scenario(tmp_path, "31.1-standard")
    catalog = Catalog([tmp_path])
    assert (catalog.ids(), catalog.scenario("31.1-standard").title) == (PACKAGED, "Mine")


def test_a_fault_in_a_variant_names_the_real_file(tmp_path):
    text = packaged("31.5").scenario.text.replace("marginal = 3", "marginal = 6")
    path = save(tmp_path / "31.5.toml", text)
    assert refusal(check_file, path).startswith(f"{path}: standard.scale: Give each level")
    assert refusal(Catalog([tmp_path]).files, "31.5-standard") == refusal(check_file, path)
