"""`remove`, judged by the saved file."""

import pytest

from paleoannot.checks.read_back import load_with_pylipd
from paleoannot.lipd import read
from tests.lipd_files import (
    CORAL_COLUMNS,
    columns_of,
    make_lipd,
    make_payload,
    members_of,
    metadata_of,
    validate_bag,
    with_metadata,
    write_bag,
)
from tests.questions.running import run

DATES = [{"variableName": "depth"}, {"variableName": "age"}]
ENSEMBLE = {
    "filename": "members.csv",
    "columns": [
        {"number": 1, "variableName": "depth", "TSid": "e1"},
        {"number": [2, 3], "variableName": "age", "TSid": "e2"},
    ],
}


def csvs(path):
    return {name.rpartition("/")[2]: data for name, data in members_of(path).items() if name.endswith(".csv")}


def with_model(path):
    payload = make_payload("a", chron=DATES)
    chron = metadata_of(write_bag(path, payload))["chronData"]
    chron[0]["model"] = [{"method": {"algorithm": "Bacon"}, "ensembleTable": [ENSEMBLE]}]
    return write_bag(path, payload | make_payload("a", chronData=chron) | {"members.csv": b"1,5,6\n2,7,8\n"})


def test_a_column_goes_with_its_values_and_the_links_to_it(tmp_path):
    linked = [*CORAL_COLUMNS[:2], CORAL_COLUMNS[2] | {"inferredFrom": "d18o, year"}]
    path = make_lipd(tmp_path / "a.lpd", linked)
    original = path.read_bytes()
    result = run("remove", path, "--column", "a.paleo1-2")
    assert "sst (1.1.3) was inferred from d18o (1.1.2)" in result.stderr
    assert csvs(path) == {"a.paleo1.csv": b"1990,25.1\n1991,26.0\n1992,25.5\n1993,24.8\n"}
    assert [(c["number"], c.get("inferredFrom")) for c in columns_of(path)] == [(1, None), (2, "year")]
    sentence = "d18o (a.paleo1-2): paleoData_column: '3 values' was removed"
    assert metadata_of(path)["changelog"][0]["changes"]["PaleoData table"] == [[sentence]]
    validate_bag(path)
    load_with_pylipd(path)
    run("restore", "--force", path)
    assert path.read_bytes() == original


def test_several_ids_mean_the_places_that_they_had(tmp_path):
    wide = [{"variableName": name} for name in "abcde"]
    path = make_lipd(tmp_path / "a.lpd", tables=[CORAL_COLUMNS, wide, DATES])
    run("remove", path, "--table", "1.1", "--column", "1.2.2", "--column", "1.2.4", "--column", "1.1.2")
    assert [[c.name for c in table.columns] for table in read(path).tables] == [[*"ace"], ["depth", "age"]]
    assert [*csvs(path)] == ["a.paleo2.csv", "a.paleo3.csv"]
    validate_bag(path)


def test_an_age_model_goes_and_its_dates_stay_until_they_go_too(tmp_path):
    path = with_model(tmp_path / "a.lpd")
    assert "its dates stay, as table c1.1" in run("remove", path, "--table", "c1.m1").stderr
    assert [*metadata_of(path)["chronData"][0]] == ["measurementTable"]
    assert "members.csv" not in csvs(path)
    run("remove", path, "--table", "c1.1")
    assert "chronData" not in metadata_of(path)
    validate_bag(path)
    load_with_pylipd(path)


@pytest.mark.parametrize(
    ("option", "id", "cause"),
    [
        ("--table", "1.1", "its only table of data"),
        (
            "--table",
            "1.1.2",
            "it has table 1.1 (a.paleo1.csv), table c1.1 (a.chron1.csv), age model c1.m1 (Bacon)",
        ),
        ("--column", "c1.1.1", "a table needs two columns"),
        ("--column", "1.1", "no column has the TSid or position 1.1"),
    ],
)
def test_what_would_break_the_file_is_refused(tmp_path, option, id, cause):
    original = (path := with_model(tmp_path / "a.lpd")).read_bytes()
    result = run("remove", path, option, id)
    assert (result.exit_code, path.read_bytes()) == (1, original)
    assert cause in result.stderr


def test_the_rest_of_an_odd_csv_keeps_its_meaning(tmp_path):
    columns = [
        {"number": n, "variableName": name} for n, name in (("3", "c"), (1, "a"), ([4, 5], "d"), (2, "b"))
    ]
    table = {"filename": "t.csv", "columns": columns}
    metadata = {"paleoData": [{"measurementTable": [table, table]}]}
    path = with_metadata(tmp_path / "a.lpd", metadata, t=b'1,5;2;"x;y";4;5;6\r\n;7;;;;\r\n2,5;3;z;8;9;1\r\n')
    run("remove", path, "--column", "1.1.4")
    assert csvs(path)["t-2.csv"] == b"1.5,x;y,4,5,6\nNaN,NaN,NaN,NaN,NaN\n2.5,z,8,9,1\n"
    assert [column["number"] for column in columns_of(path)] == [2, 1, [3, 4]]
    assert read(path).column("1.2.4").numbers() == [2, 7, 3]
