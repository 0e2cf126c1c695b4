import csv
import json
import shutil

import numpy as np
import pytest

from paleoannot.checks.duplicates.verdicts import remember_verdicts
from paleoannot.compilation.findings import check_folder
from paleoannot.compilation.lipd_folder import LipdFolder
from paleoannot.errors import PaleoannotError
from tests.checks.running import paper, record, run_cli, site, wiggles
from tests.compilation.records import dated, several
from tests.lipd_files import make_lipd


@pytest.fixture
def folder(tmp_path):
    dated(tmp_path / "in" / "ad.lpd", "AD", [1910, 1911, 1912.04], "year", notes="=1+1")
    dated(tmp_path / "in" / "deep" / "ka.lpd", "ka BP", [0.5, 1, 2.25], archiveType="marine sediment")
    dated(tmp_path / "in" / "b2k.lpd", "yr b2k", [0, 50, 100])
    dated(tmp_path / "in" / "carbon.lpd", "14C yr BP", [100, 200, 300])
    dated(tmp_path / "in" / "vague.lpd", "years ago", [100, 200, 300])
    return tmp_path / "in"


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def chosen(folder, *options):
    result = run_cli("select", folder, "--json", *options)
    assert result.exit_code == 0, result.stderr
    lines = map(json.loads, result.stdout.splitlines())
    return [(line["file"].removeprefix(f"{folder}/"), line["column"]) for line in lines]


def test_series_are_listed_and_axes_only_on_request(folder):
    [line] = map(
        json.loads, run_cli("select", folder, "--json", "--where", "archive:marine").stdout.splitlines()
    )
    assert (line["file"], line["column"], line["TSid"]) == (
        str(folder / "deep/ka.lpd"),
        "1.1.3",
        "ka.paleo1-3",
    )
    assert len(chosen(folder)) == 5
    assert chosen(folder, "--where", "role:depth", "--where", "b2k.lpd") == [("b2k.lpd", "1.1.2")]
    assert "SST [degC]  temperature · Jun-Aug  1910 to 1912 CE" in run_cli("select", folder / "ad.lpd").stdout


def test_an_unknown_term_is_a_usage_error(folder):
    result = run_cli("select", folder, "--where", "resolutin:<50")
    assert (result.exit_code, result.stdout) == (2, "") and "did you mean resolution:?" in result.stderr


def test_a_broken_file_is_named_and_the_rest_are_given(folder):
    (folder / "broken.lpd").write_text("no zip")
    result = run_cli("select", folder)
    assert (result.exit_code, len(result.stdout.splitlines())) == (
        1,
        5,
    ) and "broken.lpd: not a" in result.stderr


def test_tables_are_on_one_time_axis_and_name_what_cannot_be(folder, tmp_path):
    before = {path: path.read_bytes() for path in folder.rglob("*.lpd")}
    result = run_cli("select", folder, "--tables", tmp_path / "out")
    assert (tmp_path / "out" / "values.csv").read_text().replace('"', "").splitlines() == [
        "series,year,age,depth,value",
        *("ad.paleo1-3,1910,40,0,25.5", "ad.paleo1-3,1912.04,37.96,,27"),
        *("b2k.paleo1-3,2000,-50,0,25.5", "b2k.paleo1-3,1900,50,,27"),
        *("ka.paleo1-3,1450,500,0,25.5", "ka.paleo1-3,-300,2250,,27"),
    ]
    assert "carbon.lpd: left out 1.1.3 (SST): age is in radiocarbon years" in result.stderr
    assert "vague.lpd: left out 1.1.3 (SST): age has no known datum" in result.stderr
    assert {path: path.read_bytes() for path in before} == before
    first, _, last = rows_of(tmp_path / "out" / "series.csv")
    assert first.items() >= {
        *{"series": "ad.paleo1-3", "geo_meanLat": "27.9", "geo_meanElev": "-6", "pub1_year": "2000"}.items(),
        *{"paleoData_variableName": "temperature", "paleoData_variableNameOriginal": "SST"}.items(),
        *{"paleoData_units": "degC", "interpretation_seasonality": "Jun-Aug", "depthUnits": "cm"}.items(),
        ("notes", "'=1+1"),
    }
    assert (next(iter(last)), last["archiveType"], last["minYear"]) == ("series", "MarineSediment", "-300")


def test_tables_replace_only_their_own_kind_and_restore_takes_them_back(folder, tmp_path):
    out = tmp_path / "out"
    assert run_cli("select", folder, "--tables", out, "--dry-run").exit_code == 0 and not out.exists()
    for where in ("archive:marine", ""):
        assert run_cli("select", folder, "--tables", out, "--where", where).exit_code == 0
    (out / "series.csv").write_text("my own work")
    with pytest.raises(PaleoannotError, match="not replaced"):
        run_cli("select", folder, "--tables", out)
    run_cli("select", folder, "--tables", out, "--force")
    assert len(rows_of(out / "series.csv")) == 3
    run_cli("restore")
    assert (out / "series.csv").read_text() == "my own work"


def test_the_files_of_the_chosen_series_are_copied(folder, tmp_path):
    out = folder / "chosen"
    for _ in range(2):
        assert chosen(folder, "--where", "archive:marine", "--out", out) == [("deep/ka.lpd", "1.1.3")]
    assert [path.read_bytes() for path in out.rglob("*.lpd")] == [(folder / "deep/ka.lpd").read_bytes()]
    assert "also holds 1 file" in run_cli("select", folder, "--where", "b2k.lpd", "--out", out).stderr
    assert LipdFolder([folder / "deep"]).copy_files(tmp_path / "again") == [tmp_path / "again" / "ka.lpd"]


def test_series_with_one_tsid_get_ids_of_their_own(tmp_path):
    for number in (1, 2):
        columns = [{"variableName": "year", "units": "AD"}, {"TSid": "same", "variableName": "d18O"}]
        make_lipd(tmp_path / f"{number}.lpd", columns)
    assert list(LipdFolder([tmp_path]).frame()["series"]) == ["1.lpd:1.1.2", "2.lpd:1.1.2"]


def test_a_record_is_given_once_and_what_only_its_copy_has_stays(tmp_path):
    several(tmp_path / "a.lpd", 100, d18O=np.round(wiggles(1), 1), d13C=wiggles(2))
    several(tmp_path / "b.lpd", d18O=wiggles(1), temperature=20 - 4 * wiggles(1))
    assert chosen(tmp_path) == [("a.lpd", "1.1.3"), ("b.lpd", "1.1.2"), ("b.lpd", "1.1.3")]
    told = run_cli("select", tmp_path).stderr
    assert f"a.lpd: left out 1.1.2 (d18O): a copy of 1.1.2 in {tmp_path / 'b.lpd'}" in told
    assert chosen(tmp_path, "--where", "a.lpd name:d18O") == [("a.lpd", "1.1.2")]
    assert len(chosen(tmp_path, "--with-duplicates")) == 4
    remember_verdicts([check_folder(sorted(tmp_path.iterdir())).duplicates[0].key], "different")
    assert len(chosen(tmp_path)) == 4


def test_the_certified_copy_is_the_one_given_among_many(tmp_path):
    for number in range(12):
        certified = {"QCCertification": "AB"} if number == 10 else {}
        several(tmp_path / f"{number:02}.lpd", d18O={"values": wiggles(1) + number / 1000, **certified})
    assert chosen(tmp_path) == [("10.lpd", "1.1.2")]


def test_two_cores_of_one_composite_are_not_copies_of_each_other(tmp_path):
    several(tmp_path / "a.lpd", d18O={"values": wiggles(1)[:60], "QCCertification": "AB"})
    several(tmp_path / "b.lpd", d18O=wiggles(1)[60:])
    several(tmp_path / "whole.lpd", d18O=wiggles(1))
    assert chosen(tmp_path) == [("a.lpd", "1.1.2"), ("b.lpd", "1.1.2")]


def test_a_dated_copy_is_given_for_one_in_radiocarbon_years(tmp_path):
    columns = [{"variableName": "age", "units": "14C yr BP", "values": range(120)}]
    make_lipd(
        tmp_path / "a.lpd", [*columns, {"variableName": "d18O", "values": wiggles(1), "QCCertification": "A"}]
    )
    record(tmp_path / "b.lpd", wiggles(1))
    assert chosen(tmp_path) == chosen(tmp_path, "--tables", tmp_path / "out") == [("b.lpd", "1.1.2")]


def test_neighbours_are_not_copies(tmp_path):
    record(tmp_path / "a.lpd", wiggles(1))
    record(tmp_path / "b.lpd", wiggles(2))
    record(tmp_path / "c.lpd", wiggles(3), **site(-17, 177), **paper("Of another reef altogether"))
    assert len(chosen(tmp_path)) == 3


def test_a_folder_is_filtered_and_gives_a_frame(folder):
    with pytest.warns(UserWarning, match="2 with no calendar years"):
        frame = LipdFolder([folder]).where("interpretation:temperature").frame()
    assert list(frame["dataSetName"]) == ["ad", "b2k", "ka"]
    assert [frame[name][2].tolist() for name in ("year", "age", "paleoData_values")] == [
        [1450, -300],
        [500, 2250],
        [25.5, 27],
    ]
    assert (frame["geo_meanLat"].dtype, frame["pub1_year"].dtype, frame["notes"][1]) == (float, float, "")
    corals = LipdFolder([folder]).where("archive:coral")
    assert (len(corals), len(corals.where("time:1910..1915CE -b2k"))) == (4, 1)
    assert [each.row.path.stem for each in corals.left_out] == ["carbon", "vague"]
    assert len(corals.where("archive:marine").frame()) == 0
    shutil.rmtree(folder / "deep")
    assert len(LipdFolder([folder]).files) == 4
