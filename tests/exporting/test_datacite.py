import json

import pytest
from click.testing import CliRunner
from datacite import schema45

from paleoannot.cli.main import cli
from paleoannot.field_of_study.records import read_records
from tests.lipd_files import make_lipd

PAPER = {"title": "A coral record", "author": [{"name": "Cobb, K."}], "doi": "doi:10.1029/AB12", "year": 2001}


def convert(tmp_path, *options, **root):
    """The record, which must be valid, and what is still wanted."""
    path = make_lipd(tmp_path / "a.lpd", **root)
    arguments = ["convert", "--to", "datacite", "--json", str(path), "--out", str(tmp_path), *options]
    result = CliRunner().invoke(cli, arguments, catch_exceptions=False)
    record = json.loads((tmp_path / "a.json").read_bytes())
    schema45.validator.validate(record)
    return record, json.loads(result.stdout)["wanted"]


def test_a_full_file_gives_subjects_site_span_and_paper(tmp_path):
    record, wanted = convert(
        tmp_path,
        *("--publisher", "Zenodo", "--year", "2024"),
        studyName="Red Sea coral",
        description="Monthly oxygen isotopes.",
        investigators="Cobb, K.; Charles, C.",
        license="CC-BY-4.0",
        fieldOfStudy="Earth and Environmental Sciences; 370904 Palaeoclimatology; reefs",
        pub=[PAPER, PAPER],
        funding=[{"agency": "NSF", "grant": 123}],
    )
    assert not wanted
    assert (record["publisher"], record["publicationYear"]) == ({"name": "Zenodo"}, "2024")
    assert record["creators"] == [{"name": "Cobb, K."}, {"name": "Charles, C."}]
    assert [(each["subject"], each.get("classificationCode")) for each in record["subjects"]] == [
        ("Earth and Environmental Sciences", None),
        ("Palaeoclimatology", "370904"),
        ("reefs", None),
    ]
    assert record["geoLocations"][0]["geoLocationPoint"] == {"pointLatitude": 27.9, "pointLongitude": 34.3}
    assert record["dates"][0]["date"] == "1990/1993"
    assert [each["relatedIdentifier"] for each in record["relatedIdentifiers"]] == ["10.1029/AB12"]
    assert record["fundingReferences"] == [{"funderName": "NSF", "awardNumber": "123"}]
    (again,) = read_records([tmp_path / "a.json"])
    assert again.text.startswith("Red Sea coral") and "Palaeoclimatology" in again.text


def test_a_bare_file_is_valid_and_nothing_is_made_up(tmp_path):
    bad_site = {"geometry": {"coordinates": [10, 95]}}
    record, wanted = convert(tmp_path, columns=[{"variableName": "x"}], pub=[{"doi": "No doi"}], geo=bad_site)
    assert record["creators"] == [record["publisher"]] == [{"name": "(:unav)"}]
    assert not {"subjects", "dates", "geoLocations", "relatedIdentifiers", "descriptions"} & set(record)
    assert {"investigators", "fieldOfStudy", "geo.latitude"} <= {want["field"] for want in wanted}
    assert "publicationYear" in {want["field"] for want in wanted}


def test_the_datum_the_publisher_and_a_body_come_from_the_file(tmp_path):
    columns = [
        {"variableName": "age", "units": "yr BP", "datum": "2000", "values": [10, 1000]},
        {"variableName": "d18O"},
    ]
    root = {"publisher": "Zenodo", "publicationYear": 2024, "investigators": "Centre for Ice and Climate"}
    record, wanted = convert(tmp_path, columns=columns, **root)
    assert record["dates"][0]["date"] == "1000/1990" and record["publisher"] == {"name": "Zenodo"}
    assert record["creators"] == [{"name": "Centre for Ice and Climate", "nameType": "Organizational"}]
    assert not set(root) & {want["field"] for want in wanted}


def test_a_site_on_the_equator_keeps_its_zeros(tmp_path):
    record, _ = convert(tmp_path, geo={"geometry": {"coordinates": [0, 0]}})
    assert record["geoLocations"] == [{"geoLocationPoint": {"pointLatitude": 0, "pointLongitude": 0}}]


@pytest.mark.parametrize(("units", "dates"), [("yr BP", ["-9750/0950"]), ("yr 14C BP", [])])
def test_only_calendar_ages_become_dates(tmp_path, units, dates):
    columns = [{"variableName": "age", "units": units, "values": [1000, 11700]}, {"variableName": "d18O"}]
    record, _ = convert(tmp_path, columns=columns)
    assert [each["date"] for each in record.get("dates", [])] == dates
    assert "11,700 to 1,000" in record["descriptions"][0]["description"]


def test_the_rules_add_subjects_only_when_asked(tmp_path):
    assert "subjects" not in convert(tmp_path)[0]
    codes = [each["classificationCode"] for each in convert(tmp_path, "--suggested-fields")[0]["subjects"]]
    assert codes == ["370904", "370303"]
