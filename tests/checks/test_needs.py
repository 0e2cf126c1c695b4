import json

import pytest

import paleoannot
from paleoannot.checks.standards.needs import needs, options_for
from paleoannot.lipd import read
from paleoannot.schema.address import Address
from tests.checks.running import run_cli
from tests.lipd_files import CORAL_COLUMNS, make_lipd

ODD = {"variableName": "wobble", "units": "smoots"}


def asked(dataset, standard=None):
    return [(need.address.column, need.address.name) for need in needs(dataset, standard)]


def test_nothing_is_needed_until_the_record_has_a_destination(tmp_path):
    record = paleoannot.open(make_lipd(tmp_path / "a.lpd"))
    assert asked(record.dataset) == []
    record.edit("destination", "NOAA, DataCite")
    fields = [name for _, name in asked(record.dataset)]
    assert {"pastMaterial", "publisher"} <= set(fields) and fields.count("studyName") == 1


def test_a_file_cannot_name_a_path_as_its_destination(tmp_path):
    (own := tmp_path / "own.toml").write_text('[[item]]\nlabel = "A licence"\nfield = "license"')
    dataset = read(make_lipd(tmp_path / "a.lpd", destination=str(own)))
    assert asked(dataset) == [] and asked(dataset, str(own)) == [("", "license")]


def test_every_want_can_be_given_and_then_none_is_left(tmp_path):
    path = make_lipd(tmp_path / "a.lpd", [*CORAL_COLUMNS, ODD], pub=None, geo=None, archiveType="Peat")
    typed = {
        "geo.siteName": "Long Bog",
        "geo.latitude": "52.3, -100.5",
        "geo.elevation": "260 m",
        "pub1.title": "Aa, B., 2003. A bog and its history. Boreas 42, 71-76. doi:10.1234/x",
        "funding1.agency": "none applies",
    }
    for _ in range(20):
        dataset = read(path)
        if not (left := needs(dataset, "noaa")):
            break
        address = next((need.address for need in left if need.address.name in typed), left[0].address)
        answer = typed.get(address.name) or options_for(dataset, address)[0]
        column = ("--column", address.column) if address.column else ()
        assert run_cli("set", address.name, answer, path, *column).exit_code == 0
    result = run_cli("convert", "--to", "noaa", "--json", path, "--out", tmp_path)
    assert json.loads(result.stdout)["wanted"] == []
    assert "Location: Canada" in (tmp_path / "a.txt").read_text("utf-8")
    assert "NOAA: meets it" in run_cli("check", "--standard", "noaa", path).stdout


def test_with_no_publication_one_question_asks_for_it(tmp_path):
    record = paleoannot.open(make_lipd(tmp_path / "a.lpd", pub=None))
    assert [name for _, name in asked(record.dataset, "noaa") if "pub" in name] == ["pub1.title"]
    record.edit("pub1.title", "none applies")
    assert not [name for _, name in asked(record.dataset, "noaa") if "pub" in name]


def test_what_our_own_terms_imply_is_not_asked_for_again(tmp_path):
    columns = [{"variableName": "d18O", "sensorSpecies": name} for name in ("G. ruber", "X. ruber")]
    record = paleoannot.open(make_lipd(tmp_path / "a.lpd", columns, archiveType="MarineSediment"))

    def of_columns():
        return [each for each in asked(record.dataset, "noaa") if each[0]]

    assert of_columns() == [("1.1.1", "units"), ("1.1.2", "units"), ("1.1.2", "pastMaterial")]
    record.edit("units", "permil", "1.1.1")
    record.edit("units", "not known", "1.1.2")
    assert of_columns() == [("1.1.2", "pastMaterial")]


def test_a_description_is_offered_in_the_file_s_own_words(tmp_path):
    columns = [CORAL_COLUMNS[0], {"variableName": "ringWidth"}, {"variableName": "d18o", "units": "permil"}]
    dataset = read(make_lipd(tmp_path / "a.lpd", columns, archiveType="Wood", geo={"siteName": "Alp"}))
    [offered] = options_for(dataset, Address("", "description"))
    assert offered.startswith("Records of ring width and d18O from wood at Alp, 1990 to")


@pytest.mark.parametrize(
    ("column", "field", "typed", "first"),
    [
        ({"variableName": "nss Ca conc"}, "pastWhat", "", "calcium"),
        ({"variableName": "x", "description": "Mean grain size"}, "pastWhat", "", "grain size mean"),
        (
            {"variableName": "d18O", "sensorSpecies": "G. bulloides"},
            "pastMaterial",
            "",
            "Globigerina bulloides",
        ),
        ({"variableName": "d18O"}, "pastMaterial", "", "Porites sp."),
        ({"variableName": "wobble_sem"}, "pastError", "", "one standard error"),
        (ODD, "pastWhat", "mag susc", "magnetic susceptibility"),
        (ODD, "pastWhat", "salinty", "salinity"),
        (ODD, "pastUnits", "ng/g", "nanogram per gram"),
    ],
)
def test_past_terms_are_ranked_by_the_column_and_by_what_is_typed(tmp_path, column, field, typed, first):
    dataset = read(make_lipd(tmp_path / "a.lpd", [column]))
    assert options_for(dataset, Address("1.1.1", field), typed)[0] == first
