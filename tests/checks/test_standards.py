import re

import numpy as np
import pytest

from paleoannot.checks.standards.loading import bundled_names
from paleoannot.errors import PaleoannotError
from paleoannot.locations import settings_folder
from tests.checks.running import lines_of, run, run_cli, site
from tests.lipd_files import make_lipd

WARM = {"interpretation": [{"variable": "precipitation"}, {"variable": "T"}]}
LAKE = {"archiveType": "LakeSediment", **site(46.8, 8.2, 900)}
HOLOCENE = np.arange(0, 11000, 100)
DATES = [100, 2500, 5000, 7500, 10000]


def core(path, ages=HOLOCENE, dates=DATES, units="yr BP", keys=WARM, more=(), dated_in="yr BP", **root):
    columns = [
        {"variableName": "age", "units": units, "values": [*map(float, ages)]},
        *more,
        {"variableName": "d18O", "units": "permil", "values": [n % 7 for n in range(len(ages))], **keys},
    ]
    chron = dates and [
        {"variableName": "depth", "values": range(len(dates))},
        {"variableName": "age", "units": dated_in, "values": dates},
    ]
    return make_lipd(path, columns, chron=chron, **LAKE | root)


def judged(path, standard):
    """The verdict, and each item that is not met, or cannot be told."""
    *items, last = [line for line in lines_of(path, "--standard", standard) if "standard" in line]
    return last["verdict"], {line["item"]: line for line in items if line["status"] != "met"}


@pytest.mark.parametrize(
    ("changes", "verdict", "words"),
    [
        ({}, "meets", ""),
        ({"ages": HOLOCENE / 1000, "units": "ka"}, "meets", ""),
        ({"ages": 1950 - HOLOCENE, "units": "AD"}, "meets", ""),
        ({"ages": HOLOCENE + 9000, "dates": [9000, 11000]}, "falls short", "3,001 years: short by 999 years"),
        ({"ages": [*range(0, 3000, 100), *range(7000, 10000, 100)]}, "falls short", "short by 1,099 years"),
        ({"ages": HOLOCENE[::5]}, "falls short", "500 years: over by 100 years"),
        ({"dates": [100, 4000, 7000, 10000]}, "falls short", "3,900 years without a date"),
        ({"keys": {"interpretation": [{"variable": "salinity"}]}}, "falls short", "is 'salinity'"),
        ({"dates": [100, 4000, 6000, 8000, 10000]}, "meets", ""),
        ({"dated_in": "yr"}, "meets", ""),
        ({"dated_in": "yr", "dates": [100, 3400, 6000, 9000]}, "cannot tell", "may not be calibrated"),
        ({"pub": [{"citation": "Aa, B., 2003. A bog and its history. Boreas 42, 71-76."}]}, "meets", ""),
        ({"dates": None}, "cannot tell", "no chronology"),
        ({"keys": {}}, "cannot tell", "no interpretation"),
        ({"pub": None}, "cannot tell", "no journal"),
    ],
)
def test_temperature_12k_is_computed_from_the_values(tmp_path, changes, verdict, words):
    found, gaps = judged(core(tmp_path / "a.lpd", **changes), "temp12k")
    assert found == verdict and [words in line["message"] for line in gaps.values()] == [True] * bool(words)


def test_unclear_units_cannot_be_told_and_lead_to_the_units(tmp_path):
    verdict, gaps = judged(path := core(tmp_path / "a.lpd", units="Calibrated"), "temp12k")
    assert verdict == "cannot tell"
    assert {(line["column"], line["field"]) for line in gaps.values()} == {("1.1.1", "units")}
    run_cli("set", "units", "yr BP", "--column", "1.1.1", path)
    assert judged(path, "temp12k") == ("meets", {})


def test_one_column_has_to_meet_every_item(tmp_path):
    short = {"variableName": "temperature", "values": [1, 3, 2, *["NaN"] * 107]}
    salty = {"interpretation": [{"variable": "salinity"}]}
    assert judged(core(tmp_path / "a.lpd", more=[short], keys=salty), "temp12k")[0] == "falls short"
    assert judged(core(tmp_path / "b.lpd", more=[short]), "temp12k")[0] == "meets"


def test_a_rejected_date_does_not_count(tmp_path):
    chron = [
        {"variableName": "age", "units": "yr BP", "values": DATES},
        {"variableName": "useInAgeModel", "values": ["yes", "yes", "no", "yes", "yes"]},
    ]
    columns = [
        {"variableName": "age", "units": "BP", "values": HOLOCENE},
        {"variableName": "temperature", "values": HOLOCENE % 7},
    ]
    _, gaps = judged(make_lipd(tmp_path / "a.lpd", columns, chron=chron, **LAKE), "temp12k")
    assert "5,000 years without a date" in gaps["Dates at most 3,000 years apart, or five dates"]["message"]


@pytest.mark.parametrize(
    ("standard", "archive", "ages", "dates", "gaps"),
    [
        ("pages2k", "Coral", range(-40, 10), None, []),
        ("pages2k", "Coral", range(-40, 9), None, ["50 years of the Common Era, if banded and marine"]),
        ("pages2k", "Wood", range(300), None, ["Long enough, if banded and on land"]),
        ("pages2k", "MarineSediment", range(0, 900, 150), [0, 800], []),
        ("pages2k", "LakeSediment", range(0, 900, 150), [0, 800], ["Mean spacing of 50 years or finer"]),
        ("pages2k", "LakeSediment", range(0, 1900, 20), [0, 1900], ["A date midway, if over 1,000 years"]),
        ("pages2k", "LakeSediment", range(0, 900, 20), [0, 300], ["A date near each end"]),
        ("pages2k", "LakeSediment", range(1600, 9000, 20), [1600, 1900], ["500 years of the Common Era"]),
        ("iso2k", "GlacierIce", range(0, 60, 5), None, []),
        ("iso2k", "Coral", range(30), None, []),
        ("iso2k", "Speleothem", range(0, 400, 100), [0, 300], ["Five points in the Common Era"]),
    ],
)
def test_the_common_era_criteria_depend_on_the_archive(tmp_path, standard, archive, ages, dates, gaps):
    keys = WARM | {"inferredMaterial": "sea water"}
    path = core(tmp_path / "a.lpd", ages, dates, keys=keys, archiveType=archive)
    assert list(judged(path, standard)[1]) == gaps


@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        ("Lake.Smith.2001", "meets"),
        ("Lac Léman", "meets"),
        ("Lake.NA.2001", "falls short"),
        ("Lake.Smith.9999", "falls short"),
    ],
)
def test_lipdverse_judges_the_name(tmp_path, name, verdict):
    assert judged(core(tmp_path / "a.lpd", dataSetName=name), "lipdverse")[0] == verdict


def test_a_standard_can_be_named_as_people_write_it(tmp_path):
    path = make_lipd(tmp_path / "a.lpd")
    assert run(path, "--standard", "PAGES 2k").stdout == run(path, "--standard", "pages2k").stdout != ""


def test_lipdverse_wants_a_name_that_no_other_file_has(tmp_path):
    for name in "ab":
        core(tmp_path / f"{name}.lpd", dataSetName="Lake.Smith.2001")
    lines = lines_of(tmp_path, "--standard", "lipdverse")
    assert [line["verdict"] for line in lines if "verdict" in line] == ["meets", "falls short"]
    assert "1 meet it, 1 fall short" in run(tmp_path, "--standard", "lipdverse").stdout


def test_pacts_follows_the_archive_and_the_dating_and_only_counts(tmp_path):
    chron = [
        {"variableName": "Lab code", "values": ["A", "B"]},
        {"variableName": "age14C", "values": [90, 800]},
    ]
    path = make_lipd(
        tmp_path / "a.lpd",
        chron=[*chron, {"variableName": "U238", "values": ["NaN"] * 2}],
        archiveType="Speleothem",
    )
    verdict, gaps = judged(path, "pacts")
    groups = {line["group"] for line in gaps.values()}
    assert verdict == "" and {"The cave", "Radiocarbon dating"} <= groups
    assert not groups & {"Trees", "Uranium-series dating"} and "laboratory ID" not in gaps
    assert gaps["cave geology"]["level"] == "essential"
    assert judged(path, "pacts-legacy")[1]["cave geology"]["level"] == "recommended"
    run_cli("set", gaps["cave geology"]["field"], "limestone", path)
    assert gaps.keys() - judged(path, "pacts")[1].keys() == {"cave geology", "dataset version"}
    assert "more cannot be checked" in run(path, "--standard", "pacts").stdout


@pytest.mark.parametrize("name", bundled_names())
def test_a_file_with_nothing_in_it_meets_no_standard_and_is_not_rejected(tmp_path, name):
    nothing = dict.fromkeys(("archiveType", "dataSetName", "geo", "pub", "paleoData"))
    result = run(make_lipd(tmp_path / "a.lpd", **nothing), "--standard", name)
    assert "meets" not in result.stdout and "reject" not in result.stdout
    assert "cannot" in result.stdout or "not met" in result.stdout


OWN = """
title = "Our lakes"
include = ["temp12k"]

[[item]]
label = "A laboratory"
field = "measurementLaboratory"

[[item]]
label = "A plausible site"
rules = ["site.at-sea", "site.inland"]
"""


@pytest.mark.parametrize(
    "data", [OWN.encode(), OWN.replace("\n", "\r\n").encode("utf-8-sig"), OWN.encode("utf-16")]
)
def test_a_standard_of_ones_own_by_path_or_by_name(tmp_path, data):
    (own := settings_folder() / "standards/ours.toml").parent.mkdir(parents=True)
    own.write_bytes(data)
    path = core(tmp_path / "a.lpd", **site(0, -30))
    assert list(judged(path, own)[1]) == list(judged(path, "ours")[1]) == ["A laboratory", "A plausible site"]


AS_FIRST_RELEASED = """
version = 1
title = "Holocene lakes"
include = ["lipdverse"]
one_series = true
item = [
  { label = "A lake", field = "archiveType", one_of = ["LakeSediment"] },
  { label = "Long", test = "span", least = 12000, between = [-100, 11700] },
  { label = "Dated", test = "date-spacing", most = 2000 },
  { label = "Calibrated", level = "preferred", field = "calibration.method", when = { kind = "inferred" } },
  { label = "A plausible site", rules = ["site.at-sea", "site.place", "collection.duplicate"] },
]
"""


def test_a_standard_of_version_1_means_what_it_did(tmp_path):
    (own := tmp_path / "lakes.toml").write_text(AS_FIRST_RELEASED)
    verdict, gaps = judged(core(tmp_path / "a.lpd"), own)
    required = [label for label, line in gaps.items() if line["level"] == "required"]
    assert (verdict, required) == ("falls short", ["Long", "Dated"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "it has no [[item]]"),
        ("label,field", "written in TOML"),
        ("version = 2", "a newer paleoannot"),
        ('include = ["own.toml"]', "it includes itself"),
        ("item = [1]", "must be a table"),
        ('[[item]]\nlabel = "A"\nfield = "geo.lattitude"', "did you mean geo.latitude?"),
        ('[[item]]\nlabel = "A"\ntest = "span"', "needs `least`"),
        ('[[item]]\nlabel = "A"\ntest = "span"\nleast = "long"', "wrong kind of value for least"),
        ('[[item]]\nlabel = "A"\nfield = "units"\nmatches = "("', "the item 'A': missing )"),
        ('[[item]]\nlabel = "A"\nrules = "site.wet"', "there is no rule site.wet"),
        ('[[item]]\nlabel = "A"\nfield = "units"\nwhen = { archives = ["Moon"] }', "Moon is not a standard"),
        ('[[item]]\nlabel = "A"\nfeild = "units"', "unknown setting feild"),
    ],
)
def test_a_faulty_standard_is_refused_with_its_cause(tmp_path, text, cause):
    (own := tmp_path / "own.toml").write_text(text)
    with pytest.raises(PaleoannotError, match=rf"own\.toml: .*{re.escape(cause)}"):
        run(core(tmp_path / "a.lpd"), "--standard", own)
