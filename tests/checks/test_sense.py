import pytest

from paleoannot.checks import column_findings
from paleoannot.lipd import read
from tests.checks.running import lines_of, run
from tests.lipd_files import make_lipd

HOLOCENE = [105, 2210, 4380, 6120, 8240, 11030]
IN_KA = [age / 1000 for age in HOLOCENE]
YEARS = [1990, 1950, 1900, 1870, 1810, 1700]
FALLING = [2008, 1700, 1210, 650, 90, -430]
DEPTHS = ("depth", "cm", [0, 100, 200, 300, 400, 500])


def rules(tmp_path, archive, *columns):
    """The sense rules that the first column breaks."""
    described = [dict(zip(("variableName", "units", "values"), column, strict=True)) for column in columns]
    dataset = read(make_lipd(tmp_path / "a.lpd", described, archiveType=archive))
    found = [finding for finding in column_findings(dataset.columns[0]) if finding.rule.startswith("sense.")]
    assert {finding.severity for finding in found} <= {"warning"}
    return [finding.rule.removeprefix("sense.") for finding in found]


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (("temperature", "permil", [1, 2]), ["units"]),
        (("organicCarbon", "permil", [4, 31]), []),
        (("organicCarbon", "permil", [-27, -24]), ["range"]),
        (("sulfur", "permil", [1, 12]), []),
        (("SST", "per mil", [1, 2]), ["units"]),
        (("Mg/Ca", "permil", [1, 2]), ["units"]),
        (("Quercus", "degC", [1, 2]), ["units"]),
        (("age", "yr AD", YEARS), ["units"]),
        (("temperature", "unitless", [1, 2]), []),
        (("uncertainty", "degC", [1, 2]), []),
        (("temperature", "degC", [288, 290]), ["range"]),
        (("d18O", "permil", [-3, 999999]), ["range"]),
        (("CaCO3", "fraction", [20, 60]), ["range"]),
        (("d18O", "permil", [-5, -999, 4]), []),
        (("d18O", "permil", [0.1, 3, 59]), ["range"]),
        (("d18O", "permil", [-55, -40]), ["range"]),
        (("d18O", "permil", [39, 46]), []),
        (("d18O", "permil", ["NaN", "NA"]), ["empty"]),
        (("d18O", "permil", [2] * 5), ["constant"]),
        (("uncertainty", "permil", [0.1] * 5), []),
        (("d18O", "permil", [2, "#DIV/0!"]), ["text"]),
        (("precipitation", "mm", ['"1,234"', '"2,500"']), ["text"]),
        (("notes", "", ["top", "base"]), []),
    ],
)
def test_names_units_and_values(tmp_path, column, expected):
    assert rules(tmp_path, "MarineSediment", column) == expected


@pytest.mark.parametrize(
    ("archive", "columns", "expected"),
    [
        ("LakeSediment", [("age", "yr BP", HOLOCENE), DEPTHS], []),
        ("LakeSediment", [("age", "ka", IN_KA), DEPTHS], []),
        ("LakeSediment", [("age", "yr BP", IN_KA)], ["age-scale"]),
        ("LakeSediment", [("cal. age", "yrs BP", IN_KA), DEPTHS], ["age-scale"]),
        ("LakeSediment", [("age", "ka", HOLOCENE), DEPTHS], ["age-scale"]),
        ("LakeSediment", [("age", "ka", [15, 800, 3580]), ("depth", "m", [1, 60, 315])], []),
        ("MarineSediment", [("age", "ka", [13800, 16000, 23030])], []),
        ("MarineSediment", [("age", "Ma", [13.8, 16, 23.03])], []),
        ("GlacierIce", [("age", "ka", [300, 1500, 2700])], []),
        ("Speleothem", [("age", "ka", [900, 3200, 7400])], []),
        ("Wood", [("Year BC", "", [3000, 2900, 2800])], []),
        ("Wood", [("year", "yr BCE", [3000, 2900, 2800])], []),
        ("MarineSediment", [("age", "ka", [3, 1500, 2600, 5090])], []),
        ("MarineSediment", [("age", "ka", [age / 4 for age in HOLOCENE]), DEPTHS], []),
        ("MarineSediment", [("age14C", "ka", [400, 900, 1500])], ["age-scale"]),
        ("Coral", [("age", "yr BP", [-40, -39.92, -39.83, -39.75])], []),
        (
            "Coral",
            [("age", "yr BP", [(1950 - y) / 1000 for y in YEARS]), ("year", "AD", YEARS)],
            ["age-scale"],
        ),
        ("Coral", [("age", "yr BP", [1950 - y for y in YEARS]), ("year", "AD", YEARS)], []),
        ("Coral", [("age", "year", YEARS)], ["calendar-years"]),
        ("LakeSediment", [("age", "yr BP", YEARS), DEPTHS], ["calendar-years"]),
        ("LakeSediment", [("age", "yr BP", YEARS[::-1]), DEPTHS], []),
        ("Speleothem", [("age", "year", FALLING), DEPTHS], ["calendar-years"]),
        ("Speleothem", [("Age", "yr", FALLING), ("depth", "", DEPTHS[2])], ["calendar-years"]),
        ("Speleothem", [("age", "", FALLING)], ["calendar-years"]),
        ("Speleothem", [("age", "yr BP", [1600, 1200, 900, 500, 200, 10]), DEPTHS], []),
        ("Speleothem", [("age", "year", FALLING[::-1]), DEPTHS], []),
        ("Peat", [("age", "yr BP", [1400, 1200, 900, 500, 200, 10]), DEPTHS], ["calendar-years"]),
        ("Peat", [("age", "yr BP", YEARS[::-1]), ("depth", "m", [0, -1, -2, -3, -4, -5])], []),
        ("LakeSediment", [("year", "AD", HOLOCENE)], ["future-year"]),
        ("LakeSediment", [("year", "AD", [1950 - age for age in HOLOCENE])], []),
    ],
)
def test_ages(tmp_path, archive, columns, expected):
    assert rules(tmp_path, archive, *columns) == expected


def test_only_a_contradiction_offers_another_scale_and_a_doubt_can_be_dismissed(tmp_path):
    age = {"variableName": "age", "units": "yr BP", "values": IN_KA}
    carbon = {"variableName": "age14C", "units": "yr ka", "values": HOLOCENE}
    path = make_lipd(tmp_path / "a.lpd", [age, age, carbon], archiveType="LakeSediment")
    found = [f for c in read(path).columns for f in column_findings(c) if f.rule == "sense.age-scale"]
    assert [bool(each.offers) for each in found] == [False, False, True]
    run(path, "--dismiss", "age-scale", "--column", "1.1.2")
    assert [line["column"] for line in lines_of(path, "--rule", "age-scale")] == ["1.1.1", "1.1.3"]
    assert run(path, "--dismiss", "structure").exit_code == 2


def test_ages_in_yr_bp_that_count_from_2000(tmp_path):
    path = make_lipd(tmp_path / "a.lpd", [{"variableName": "age", "units": "yr BP", "datum": "2000"}])
    [finding] = [each for each in column_findings(read(path).columns[0]) if each.rule == "sense.datum"]
    assert finding.offers[0].edits[0].value == "yr b2k"


@pytest.mark.parametrize(("first", "count"), [("depth", 0), ("Distance from top", 0), ("labID", 1)])
def test_dates_with_no_depth(tmp_path, first, count):
    chron = [{"variableName": first}, {"variableName": "age14C", "units": "yr 14C BP"}]
    path = make_lipd(tmp_path / "a.lpd", chron=chron, archiveType="Peat")
    assert len(lines_of(path, "--rule", "dates-without-depth")) == count
