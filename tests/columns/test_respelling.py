import pytest
from hypothesis import given
from hypothesis import strategies as st

from paleoannot.columns.respelling import doubt_about, safe_respelling
from paleoannot.editing.draft import Draft
from paleoannot.lipd import read
from paleoannot.questions.standardize import standardize
from tests.columns.cases import AGES, YEARS, column, make_case
from tests.lipd_files import columns_of, make_lipd, metadata_of
from tests.questions.running import run

SEA, LAKE = "MarineSediment", "LakeSediment"


def first_column(tmp_path, archive, *columns):
    return read(make_lipd(tmp_path / "a.lpd", list(columns), archiveType=archive)).columns[0]


@pytest.mark.parametrize("name", ["displaced", "chronology", "short", "tree"])
def test_standardize_leaves_these_for_a_person(tmp_path, name):
    before = metadata_of(path := make_case(name, tmp_path))
    assert run("standardize", path).exit_code == 0
    assert metadata_of(path) == before


def test_standardize_carries_links_and_moves_no_name(tmp_path):
    run("standardize", path := make_case("linked", tmp_path))
    columns = columns_of(path)
    assert [each["variableName"] for each in columns[1:5]] == ["Mg/Ca", "temperature", "d18Osw", "d18O"]
    assert [each["inferredFrom"] for each in columns if "inferredFrom" in each] == ["Mg/Ca", "d18O", "d18Osw"]


@pytest.mark.parametrize(
    ("archive", "described", "term"),
    [
        (SEA, column("d18o"), "d18O"),
        (SEA, column("d13C_", "‰ PDB", description="Carbon isotopes"), "d13C"),
        (SEA, column("SST", "deg C", description="calculated from Mg/Ca"), "temperature"),
        (SEA, column("SST"), None),
        (SEA, column("SST", "degC", description="thermocline temperature"), None),
        (LAKE, column("SST", "degC"), None),
        (LAKE, column("d18Osw", "permil"), None),
        (LAKE, column("Temp", "degC", [288, 290, 291, 287]), None),
        (LAKE, column("Temp", "degC", [8, 9, -9990, 7]), "temperature"),
        (LAKE, column("Temp", "degC", description="standard error of the estimate"), None),
        (LAKE, column("T", "degC"), "temperature"),
        (LAKE, column("T", "kelvin"), "temperature"),
        (LAKE, column("K", "ppm"), "potassium"),
        (LAKE, column("K", description="Potassium"), "potassium"),
        (LAKE, column("K"), None),
        (LAKE, column("C", "percent"), None),
        (LAKE, column("Ca", "percent", description="Chaetoceros resting spores"), None),
        (LAKE, column("Mar"), None),
        ("GlacierIce", column("Cl", "ppb"), None),
        ("GlacierIce", column("NO3", "ppb"), "nitrate"),
        (LAKE, column("top", "cm"), "depthTop"),
        (LAKE, column("Depth", "m", description="water depth of the lake"), None),
        (LAKE, column("Years", None, [3000, 6000, 9000, 11000]), None),
        (LAKE, column("Age", "years", YEARS), None),
        (LAKE, column("Age", "yr BP", AGES), "age"),
        (LAKE, column("Age (ka)", None, [120, 248_000, 591_000, 957_000]), None),
        (LAKE, column("Be", "atoms/g"), None),
        (SEA, column("SST", "degC", description="SST error"), None),
        (SEA, column("Temp", "degC", description="Mg/Ca-based; salinity corrected"), "temperature"),
        (LAKE, column("ageMin", "yr BP", AGES), None),
        (LAKE, column("d18O_error", "permil"), None),
        (LAKE, column("stdev", "permil"), "uncertainty1s"),
        (LAKE, column("stdev", "permil", description="2 sigma"), None),
        ("Wood", column("residual"), "residualChronology"),
        ("Wood", column("residual", description="model residual"), None),
        (LAKE, column("residual"), None),
        (LAKE, column("brGDGT-IIa", "percent", description="5-methyl isomer"), "brGDGT-IIa5me"),
        (SEA, column("uk37", description="UK'37 index"), None),
        (SEA, column("G. bulloides", "percent"), None),
    ],
)
def test_a_header_is_read_with_its_column(tmp_path, archive, described, term):
    match = safe_respelling(first_column(tmp_path, archive, described), "variableName")
    assert (match and match.term) == term


def test_no_column_takes_a_name_to_which_another_has_as_good_a_claim(tmp_path):
    seawater = first_column(tmp_path, SEA, column("d18Osw", "permil"), column("d18O corrected", "permil"))
    assert safe_respelling(seawater, "variableName") is None


def test_a_table_of_elements_confirms_a_lone_symbol(tmp_path):
    potassium = first_column(tmp_path, LAKE, *map(column, ["K", "Fe", "Ti", "Mn"]))
    assert safe_respelling(potassium, "variableName").term == "potassium"


@pytest.mark.parametrize(
    ("described", "term"),
    [
        (column("d18O", "per mil VPDB"), "permil"),
        (column("d13C", "per mil VSMOW"), None),
        (column("d18O", "%"), None),
        (column("age", "BP", AGES), "yr BP"),
        (column("age", "BP", [0.1, 2.2, 4.4, 9.5]), None),
        (column("age", "ka", [0.1, 2.2, 4.4, 9.5], description="GICC05, b2k"), None),
        (column("age", "AD", YEARS), "yr AD"),
        (column("year", "AD", [3000, 6000, 9000, 11000]), None),
    ],
)
def test_units_are_read_with_their_column(tmp_path, described, term):
    match = safe_respelling(first_column(tmp_path, LAKE, described), "units")
    assert (match and match.term) == term


@pytest.mark.parametrize(("older", "expected"), [(1, "positive"), ("negative", "postive")])
def test_a_direction_is_not_respelled_over_one_that_contradicts_it(tmp_path, older, expected):
    described = column("d18O", interpretation=[{"direction": "postive", "interpDirection": older}])
    run("standardize", path := make_lipd(tmp_path / "a.lpd", [described]))
    assert columns_of(path)[0]["interpretation"][0]["direction"] == expected


def test_a_term_from_elsewhere_is_judged_alike(tmp_path):
    header = "Sea surf. temp"
    assert not doubt_about(first_column(tmp_path, SEA, column(header, "degC")), "variableName", "temperature")
    assert "permil" in doubt_about(
        first_column(tmp_path, SEA, column(header, "permil")), "variableName", "temperature"
    )


def test_columns_that_share_a_name_change_together_or_not_at_all(tmp_path):
    alike = [column("Mg_Ca", "mmol/mol")] * 2
    unlike = [column("Temp", "degC"), column("Temp", "permil")]
    path = make_lipd(tmp_path / "a.lpd", alike + unlike)
    assert safe_respelling(read(path).columns[0], "variableName") is None
    run("standardize", path)
    assert [each["variableName"] for each in columns_of(path)] == ["Mg/Ca", "Mg/Ca", "Temp", "Temp"]


def test_a_respelling_is_marked_as_one(tmp_path):
    standardize(draft := Draft(read(make_lipd(tmp_path / "a.lpd"))))
    assert {change.kind for change in draft.changes()} - {"bookkeeping"} == {"respelling"}


HEADERS = ["age", "Age", "medianAge", "ageBacon", "Depth", "depth", "depth_cm", "x"]
HEADERS += ["d18O", "d18o", "d18Osw", "Mg_Ca", "Mg/Ca", "mgca", "Temp", "temperature"]
TABLE = st.lists(
    st.tuples(st.sampled_from(HEADERS), st.none() | st.sampled_from(HEADERS)), min_size=1, max_size=6
)


def found_by(tables, own, place, link):
    nearby = [
        (t, c) for t in (own, *range(len(tables))) for c in range(len(tables[t])) if (t, c) != (own, place)
    ]
    return next(
        (p for key in ("TSid", "variableName") for p in nearby if tables[p[0]][p[1]].get(key) == link), None
    )


@given(st.lists(TABLE, min_size=1, max_size=3), st.booleans())
def test_no_name_or_link_ever_moves(tmp_path_factory, tables, has_ids):
    keys = {} if has_ids else {"TSid": None}
    described = [[column(name, inferredFrom=link, **keys) for name, link in table] for table in tables]
    dataset = read(make_lipd(tmp_path_factory.mktemp("any") / "a.lpd", tables=described))
    before = [[dict(each.raw) for each in table.columns] for table in dataset.tables]
    standardize(Draft(dataset))
    after = [[each.raw for each in table.columns] for table in dataset.tables]
    for own, (old, new) in enumerate(zip(before, after, strict=True)):
        was, now = ([each["variableName"] for each in table] for table in (old, new))
        assert all(now.index(name) == was.index(name) for name in was if name in now)
        assert all(now.count(axis) <= max(1, was.count(axis)) for axis in ("age", "depth"))
        for place, each in enumerate(old):
            if "inferredFrom" in each and (source := found_by(before, own, place, each["inferredFrom"])):
                assert found_by(after, own, place, new[place]["inferredFrom"]) == source
    standardize(again := Draft(dataset))
    assert not again.edits
