"""`paleoannot new --yes`."""

import json

import pytest
from click.testing import CliRunner

from paleoannot.checks import check_dataset
from paleoannot.cli.main import cli
from paleoannot.lipd import read
from tests.importing.sources import BIBTEX, NOAA, tables_of, text_file, workbook
from tests.lipd_files import make_lipd, members_of, validate_bag

CSV = "Depth (cm),δ18O (‰)\n1,-3.1\n2,1.0011e-06\n"
SITE = [
    "--set",
    "archiveType=coral",
    "--set",
    "geo.latitude=27°51'N",
    "--set",
    "geo.longitude=34.3",
    "--set",
    "geo.siteName=Ras Umm Sidd",
]


def new(*arguments):
    return CliRunner().invoke(cli, ["new", "--yes", *map(str, arguments)], catch_exceptions=False)


def test_a_table_and_a_citation_make_a_complete_valid_file(tmp_path):
    from pylipd.lipd import LiPD

    source = text_file(tmp_path, CSV)
    result = new(source, *SITE, "--set", f"pub1={text_file(tmp_path, BIBTEX, 'a.bib')}")
    path = tmp_path / "core.lpd"
    dataset = read(path)
    assert (result.exit_code, result.stderr, source.read_text("utf-8")) == (0, "", CSV)
    assert (dataset.name, dataset.get("archiveType"), dataset.latitude, dataset.elevation) == (
        "RasUmmSidd.Ames.2015",
        "Coral",
        27.85,
        None,
    )
    assert [each for each in check_dataset(dataset) if each.severity == "error"] == []
    assert "from core.csv" in dataset.metadata["changelog"][0]["notes"]
    assert members_of(path)["bag/data/metadata.jsonld"].isascii()
    validate_bag(path)
    (other := LiPD()).load(str(path))
    table = other.get_lipd(dataset.name)["paleoData"][0]["measurementTable"][0]
    assert sorted(column["values"] for column in table["columns"]) == [[-3.1, 1.0011e-06], [1, 2]]


def test_what_is_missing_is_listed_and_not_invented(tmp_path):
    result = new(text_file(tmp_path, CSV), "--json", "--out", tmp_path / "out")
    assert json.loads(result.stdout)["missing"][:4] == [
        "archiveType",
        "geo.siteName",
        "geo.latitude",
        "geo.longitude",
    ]
    assert {"geo", "pub", "archiveType"}.isdisjoint(read(tmp_path / "out/core.lpd").metadata)


def test_an_existing_file_is_replaced_only_when_forced(tmp_path):
    source, target = text_file(tmp_path, CSV), make_lipd(tmp_path / "core.lpd")
    before = target.read_bytes()
    result = new(source)
    assert (result.exit_code, target.read_bytes()) == (1, before) and "--force" in result.stderr
    assert new(source, "--force").exit_code == 0 and read(target).columns[0].name == "Depth"


def test_numbers_that_are_in_no_table_are_named(tmp_path):
    rows = [["age", "x"], *([n, n] for n in range(8)), [], [None, None, None, 7, 8, 9]]
    result = new(source := workbook(tmp_path, {"Data": rows}))
    assert result.exit_code == 1 and "Data!D11:F11: 3 numbers in no table" in result.stderr
    assert len(read(tmp_path / "core.lpd").columns[0].cells()) == 8
    assert new(source, "--force", "--table", "Data!A1:B4").exit_code == 0
    assert tables_of(read(tmp_path / "core.lpd")) == [{"age": ["0", "1", "2"], "x": ["0", "1", "2"]}]


def test_several_sources_in_one_file_share_their_dates_and_paper(tmp_path):
    sources = [text_file(tmp_path, NOAA.replace("-7.5", value), f"{value}.txt") for value in ("1", "2")]
    assert new(*sources, "-o", tmp_path / "both.lpd").exit_code == 0
    dataset = read(tmp_path / "both.lpd")
    assert ([table.id for table in dataset.tables], len(dataset.publications)) == (["1.1", "1.2", "c1.1"], 2)


def test_two_files_of_one_study_get_different_names(tmp_path):
    assert new(text_file(tmp_path, NOAA, "a.txt"), text_file(tmp_path, NOAA, "b.txt")).exit_code == 0
    assert [read(tmp_path / name).name for name in ("a.lpd", "b.lpd")] == [
        "BlueCave.Ames.2015",
        "BlueCave.Ames.2015.b",
    ]


def test_one_bad_source_does_not_stop_the_rest(tmp_path):
    (folder := tmp_path / "in").mkdir()
    text_file(folder, "Only words here.\n", "a.txt"), text_file(folder, CSV, "b.csv")
    result = new(folder, "--out", tmp_path / "out")
    assert result.exit_code == 1 and "a.txt: no table of numbers" in result.stderr
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["b.lpd"]


def test_dates_are_added_to_a_file(tmp_path):
    path = make_lipd(tmp_path / "a.lpd")
    before = tables_of(read(path))
    dates = text_file(tmp_path, "labID,age14C\nOS-1,100\nOS-2,200\n", "dates.csv")
    for _ in range(2):
        assert new(dates, "--add-to", path, "--chronology").exit_code == 0
    dataset = read(path)
    assert tables_of(dataset) == before + [{"labID": ["OS-1", "OS-2"], "age14C": ["100", "200"]}] * 2
    assert dataset.tables[-1].is_chron and "dates.csv" in str(dataset.metadata["changelog"][0])
    validate_bag(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "it is empty"),
        (b"\x89PNG\0\0\0\0\1", "it is not text"),
        (b"PK\x03\x04 cut short", "not a usable workbook"),
        (b"\xd0\xcf\x11\xe0 cut short", "not a usable workbook"),
        (b"1," * 30_000, "over the limit of 20,000 columns"),
    ],
    ids=range(5),
)
def test_a_bad_source_is_named_with_the_cause(tmp_path, content, cause):
    (source := tmp_path / "bad.xlsx").write_bytes(
        content + b"\n" + content if content[:2] == b"1," else content
    )
    result = new(source)
    assert result.exit_code == 1 and str(source) in result.stderr and cause in result.stderr
    assert not source.with_suffix(".lpd").exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--set", "geo.latitude=95"], "between -90 and 90"),
        (["--set", "lat=5"], "no field lat"),
        (["--encoding", "x"], "no encoding called x"),
    ],
)
def test_a_bad_option_is_refused_before_anything_is_read(tmp_path, options, cause):
    result = new(tmp_path / "absent.csv", *options)
    assert result.exit_code == 2 and cause in result.stderr


@pytest.mark.parametrize(("answer", "status"), [([], 1), (["--answer", "stray=drop"], 0)])
def test_two_stray_numbers_are_asked_about(tmp_path, answer, status):
    rows = [["age", "x"], *([n, n] for n in range(8)), [], [None, None, None, 7.5, 8.5]]
    result = new(workbook(tmp_path, {"Data": rows}), *answer)
    assert result.exit_code == status and "Data!D11:E11: 2 numbers" in result.stderr
    assert ("give --answer stray=drop" in result.stderr) == bool(status)
