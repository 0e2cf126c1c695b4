"""What a table's profile finds."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paleoannot.columns.profile import Entry, profile_of, read_table
from paleoannot.columns.shape import shape_of
from paleoannot.columns.sources import is_reconstruction
from paleoannot.editing.draft import Draft
from paleoannot.lipd import read
from paleoannot.names import NAME, UNITS
from paleoannot.vocabulary import load_vocabulary
from tests.columns.cases import AGE, DEPTH, column
from tests.edits import plain_edit
from tests.lipd_files import make_lipd

SEA, LAKE = "MarineSediment", "LakeSediment"


def entry(header, values=(1.5, 2.5, 2.0, 3.0), units="", description=""):
    texts = [value for value in values if isinstance(value, str)]
    numbers = [float("nan") if isinstance(value, str) else value for value in values]
    return Entry(header, units, description, shape_of(numbers, texts))


def profiles(*entries, archive=LAKE, is_chron=False):
    entries = [entry(each) if isinstance(each, str) else each for each in entries]
    return read_table(entries, archive, is_chron).columns


def owners(columns):
    linked = (each for each in columns if each.error_of is not None)
    return {each.entry.header: columns[each.error_of].entry.header for each in linked}


def test_the_ions_of_an_ice_core():
    symbols = {"Cl_": "Cl-", "NO3_": "NO3-", "Na_": "Na+", "Ca__": "Ca++", "F_": "F-"}
    entries = (entry(header, description=f"{ion}ionconcentrationppb") for header, ion in symbols.items())
    ions = profiles(*entries, archive="GlacierIce")
    assert [ion.name for ion in ions] == ["chloride", "nitrate", "sodium", "calcium", ""]
    assert {ion.units for ion in ions} == {"ppb"}
    assert ions[-1].name_basis == "no term"
    assert profiles("Cl (cps)")[0].name == "chlorine"


def test_isotopes_keep_their_species_and_datum():
    isotope, error, bottom, water = profiles(
        "G. ruber d18O [per mil PDB]", "s.d. d18O", "BWT", "ug/l Mg", archive=SEA
    )
    assert (isotope.name, isotope.units) == ("d18O", "permil")
    assert isotope.facts == {"measurementMaterial": "G. ruber", "sensorSpecies": "G. ruber", "datum": "PDB"}
    assert (error.name, error.error_of, error.units, error.facts) == ("uncertainty1s", 0, "permil", {})
    assert (bottom.name, bottom.facts) == ("temperature", {"inferredMaterial": "bottom water"})
    assert (water.name, water.units) == ("magnesium", "ug/L")


def test_a_chronology_has_geochronrs_names_and_its_dates_units(tmp_path):
    chron = [
        column("mid-depth", None, [1, 2, 3, 4]),
        column("14C_age", None, [900, 1500, 2100, 2900]),
        column("14C_err", None, [30, 35, 40, 60]),
        column("cal_lower", None, [750, 1350, 2000, 2950]),
        column("delta_r_1s_error", None, [40] * 4),
    ]
    dataset = read(make_lipd(tmp_path / "a.lpd", [DEPTH, AGE], chron=chron))
    assert [(each.name, each.units) for each in map(profile_of, dataset.columns[2:])] == [
        ("depth", "cm"),
        ("age14C", "yr 14C BP"),
        ("age14CUnc", "yr 14C BP"),
        ("uncertaintyLow", "yr BP"),
        ("deltaRUncertainty", "year"),
    ]


@pytest.mark.parametrize("header", ["depthUTh", "depth14C", "depthPb", "Height from base (mm)"])
def test_a_dates_position_is_a_depth(header):
    assert read_table([entry(header)], is_chron=True).depths == (0,)


def test_unlike_things_in_percent_are_no_matrix():
    columns = profiles("water_pc", "LOI550_pc", "clay_pc", "sand_pc", "silt_pc", "FINE GRAVEL_pc")
    assert [each.name for each in columns] == ["waterContent", "LOI", "clay", "sand", "silt", ""]
    assert {(each.units, each.matrix) for each in columns} == {("percent", None)}


@pytest.mark.parametrize(
    ("described", "name", "role", "doubts"),
    [
        (entry("repeats", units="permil"), "", "quantity", ()),
        (entry("mineral_flux", []), "", "quantity", ()),
        (entry("acc_rate"), "accumulation", "quantity", ("vague",)),
        (entry("acc_rate", units="cm/yr"), "sedimentationRate", "quantity", ()),
        (entry("acc rate toc", units="g/cm2/kyr"), "organicCarbon", "quantity", ()),
        (entry("Age_ma"), "age", "time", ()),
        (entry("D13C", [17.5, 18, 19], description="13C discrimination"), "", "quantity", ()),
        (entry("WAPLS-2", units="degC"), "temperature", "quantity", ()),
        (entry("growth_form", ["shrub", "herb"]), "", "label", ()),
        (entry("Unnamed: 0", [0, 1, 2, 3]), "", "label", ()),
        (entry("GoE", description="Values near one indicate La Niña"), "", "quantity", ()),
        (entry("R660", description="Smooth: 3-year triangular filter"), "", "quantity", ()),
        (entry("x", description="Sea surface temperature; annual"), "temperature", "quantity", ()),
        (entry("d18O", units="percent"), "d18O", "quantity", ("units",)),
    ],
)
def test_a_column_is_read_with_its_units_values_and_description(described, name, role, doubts):
    (found,) = profiles(described)
    assert (found.name, found.role, found.doubts) == (name, role, doubts)


def test_among_elements_a_letter_is_an_element():
    assert profiles("P")[0].name == "precipitation"
    assert [each.name for each in profiles("P", "k count", "Fe", "Ti", "Mn")[:2]] == [
        "phosphorus",
        "potassium",
    ]


@pytest.mark.parametrize(
    ("described", "units"),
    [
        (entry("calibrated age", [120, 4000, 9000]), "yr BP"),
        (entry("Age (yr)", [120, 4000, 9000]), "yr BP"),
        (entry("age", [0.1, 4.2, 9.5]), "yr ka"),
        (entry("year", [-5000, -200, 1900]), "yr AD"),
        (entry("age_calBP2008", [1, 20, 48]), ""),
        (entry("Age_ma", [2.4, 2.5]), ""),
        (entry("laminae", [3, 9], description="laminae within one centimeter"), ""),
        (entry("sample", ["A-1", "A-2"]), ""),
    ],
)
def test_the_units_that_a_column_points_to(described, units):
    assert profiles(described)[0].units == units


def test_a_measured_temperature_is_no_reconstruction(tmp_path):
    columns = read(make_lipd(tmp_path / "a.lpd", [column("T_measured", "degC"), column("T", "degC")])).columns
    assert list(map(is_reconstruction, columns)) == [False, True]


def test_errors_find_their_columns():
    columns = profiles(
        "Longitude", "summer SST", "winter SST", "sd of summer SST", "d18O", "±1 sd", "Tmax", "d18O_Notes"
    )
    assert owners(columns) == {"sd of summer SST": "summer SST", "±1 sd": "d18O"}


def test_a_bound_belongs_to_the_age_that_it_runs_beside():
    columns = profiles(
        entry("cal age", [800, 9000, 20000]),
        entry("benthic 14C age", [2300, 9000, 17700]),
        entry("Low Age", [620, 8800, 19700]),
        is_chron=True,
    )
    assert owners(columns) == {"Low Age": "cal age"}


def test_an_extreme_is_a_bound_only_beside_its_column():
    low, high = entry("SSTmin", [1, 2, 1.5]), entry("SSTmax", [3, 4, 3.5])
    assert owners(profiles(entry("SST", [2, 3, 2.5]), low, high)) == {"SSTmin": "SST", "SSTmax": "SST"}
    assert {each.role for each in profiles(low, high)} == {"quantity"}


def test_errors_at_the_end_of_a_wide_table():
    columns = profiles(entry("P", units="mg/kg"), *(f"thing {'x' * n}" for n in range(40)), "P_Uncertainty")
    assert (columns[-1].error_of, columns[-1].units) == (0, "mg/kg")


def test_taxa_are_one_matrix_for_each_group():
    pollen = ["Pinus", "Betula", "Zzyzx undiff.", "Quercus", "Poaceae"]
    diatoms = ["Cyclotella ocellata", "Navicula radiosa", "Fragilaria capucina"]
    columns = profiles("depth", *(entry(name, [20, 20]) for name in pollen), "LOI", *diatoms)
    matrices = dict.fromkeys(each.matrix for each in columns if each.matrix)
    assert [(each.group, each.places) for each in matrices] == [
        ("pollen", (1, 2, 3, 4, 5)),
        ("diatom", (7, 8, 9)),
    ]
    assert columns[1].units == "percent"


def test_trees_are_one_matrix_whatever_their_codes_spell():
    codes = ["TBB012NW_raw", "TBB013SE_raw", "MAT10B_raw", "BIG02D_raw", "660011_raw"]
    trees = profiles(*(entry(code, description="total ring width") for code in codes), archive="Wood")
    assert {(each.name, each.role, each.matrix.places) for each in trees} == {
        ("ringWidth", "quantity", (0, 1, 2, 3, 4))
    }
    sites = profiles("year", *(f"site{n}" for n in range(40)), archive="Wood")
    assert [each.matrix and each.matrix.kind for each in sites] == [None, *["trees"] * 40]


def test_numbered_columns_are_a_series_unless_described_otherwise():
    seasons = ("summer", "winter", "annual", "spring", "autumn")
    assert profiles(*(f"temperature{n}" for n in range(5)))[0].matrix.kind == "series"
    assert not profiles(*(entry(f"temperature{n}", description=s) for n, s in enumerate(seasons)))[0].matrix
    assert profiles(*(entry(f"age{n}", [1, 2 + n, 90]) for n in range(30)))[0].matrix.kind == "members"


def test_a_profile_follows_an_edit(tmp_path):
    dataset = read(make_lipd(tmp_path / "a.lpd", [column("d18O"), column("sd")]))
    assert profile_of(dataset.columns[1]).units_basis == "usual"
    Draft(dataset).apply(plain_edit(UNITS, "percent", dataset.columns[0].id))
    assert profile_of(dataset.columns[1]).units == "percent"


WORDS = [
    "age",
    "depth",
    "SST",
    "d18O",
    "err",
    "max",
    "min",
    "14C",
    "cal",
    "Pinus",
    "G. ruber",
    "(cm)",
    "%",
    "7",
    "x",
]
HEADERS = st.lists(st.sampled_from(WORDS), max_size=3).map(" ".join)
VALUES = st.lists(st.floats(-1e300, 1e300) | st.just(float("nan")) | st.sampled_from(["a", "y"]), max_size=4)
ENTRIES = st.builds(entry, HEADERS, VALUES, st.sampled_from(["", "cm", "ka", "degC", "NA"]), HEADERS)


@given(st.lists(ENTRIES, max_size=8), st.sampled_from(["", "Wood", "GlacierIce"]), st.booleans())
def test_any_table_has_a_sound_profile(entries, archive, is_chron):
    table, vocabulary = read_table(entries, archive, is_chron), load_vocabulary()
    for each in table.columns:
        assert not each.name or vocabulary.is_term(NAME, each.name, is_chron)
        assert not each.units or (each.has_units and vocabulary.is_term(UNITS, each.units))
        assert each.name or not each.doubts
        assert each.error_of is None or table.columns[each.error_of].role != "error" == each.role
        assert not each.matrix or each.place in each.matrix.places
