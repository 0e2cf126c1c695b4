import pytest
from hypothesis import given
from hypothesis import strategies as st

from paleoannot.compilation.compilation import Compilation
from paleoannot.compilation.filtering import Filter, FilterError, with_term
from paleoannot.compilation.regions import regions_at
from tests.lipd_files import make_lipd

RECORDS = {
    "coral": ("coral", 34.3, 27.9, -6, "year", "yr AD", [1800, 1900, 1990], "Sr/Ca", "temperature"),
    "tree": ("tree", 18.6, 68.3, 400, "year", "yr AD", [500, 1000, 1980], "ring width", "temperature"),
    "ice": (
        "GlacierIce",
        123.3,
        -75.1,
        3233,
        "age",
        "yr BP",
        [0, 9000, 120000],
        "dD",
        "precipitationIsotope",
    ),
    "sunk": ("LakeSediment", -30, 30, -1545, "age", "yr ka", [2, 5, 9], None, "precipitation"),
}


@pytest.fixture(scope="module")
def paths(tmp_path_factory):
    found, folder = [], tmp_path_factory.mktemp("files")
    for name, (archive, *point, axis, units, times, proxy, variable) in RECORDS.items():
        columns = [
            {"variableName": axis, "units": units, "values": times},
            {"variableName": f"{name}Value", "proxy": proxy, "interpretation": [{"variable": variable}]},
        ]
        geo = {"geometry": {"type": "Point", "coordinates": point}, "siteName": f"Site {len(found)}"}
        found.append(make_lipd(folder / f"{name}.lpd", columns, archiveType=archive, geo=geo))
    return found


@pytest.fixture(scope="module")
def files(paths, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PALEOANNOT_HOME", str(tmp_path_factory.mktemp("home")))
        compilation = Compilation(paths)
        compilation.read_all()
    return compilation


def picked(query, files):
    return " ".join(path.stem for path in files.matching_files(query))


@pytest.fixture
def lake(tmp_path):
    years = list(range(1000, 2000, 20))
    warm = [{"variable": "precipitation"}, {"variable": "T", "seasonality": "JJA", "direction": "positive"}]
    columns = [
        {"variableName": "year", "units": "AD", "values": years},
        {
            "variableName": "Temperature",
            "units": "deg C",
            "interpretation": warm,
            "inCompilation": "Ocean2k_v1.0.0 | PAGES2k_v1.12.0",
            "primaryTimeseries": "TRUE",
            "qCCertification": "AB",
            "useInGlobalTemperatureAnalysis": True,
            "values": [n % 7 for n in years],
        },
        {
            "variableName": "Mg/Ca",
            "proxy": "Mg/Ca",
            "archiveSpecies": "G. ruber",
            "analyticalError": 0.2,
            "notApplicable": "units",
            "values": [n % 11 if n % 100 == 0 and n < 1500 else "NaN" for n in years],
        },
    ]
    compilation = Compilation([make_lipd(tmp_path / "lake.lpd", columns)], checks=False)
    compilation.read_all()
    return compilation


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("series", "2 3"),
        ("role:time", "1"),
        ("name:temperature", "2"),
        ("units:degC", "2"),
        ("units:none", "3"),
        ("proxy:Ca", ""),
        ("-proxy:none", "3"),
        ("interpretation:temperature season:Jun-Aug", "2"),
        ("direction:positive", "2"),
        ("series resolution:<50", "2"),
        ("resolution:50yr..0.2ka", "3"),
        ("series -resolution:<50", "3"),
        ("series length:>500", "2"),
        ("values:<10", "3"),
        ("series time:1900..1950CE", "2"),
        ("series time:<1100CE", "2 3"),
        ("series covers:1000..1400CE", "2 3"),
        ("compilation:pages2k", "2"),
        ("primaryTimeseries:yes", "2"),
        ("QCCertification:any", "2"),
        ("series QCCertification:none", "3"),
        ("species:ruber", "3"),
        ("paleoData_sensorSpecies:=ruber", ""),
        ("uncertaintyAnalytical:<0.5", "3"),
        ("TSid:lake.paleo1", ""),
        ("TSid:lake.paleo1-2", "2"),
        ("pub.year:>1999 geo.elevation:<0 mg/", "3"),
        ("pub.year:>2000 or proxy:mgca", "3"),
        ("useInGlobalTemperatureAnalysis:true", "2"),
        ("standard:pages2k", "2"),
        ("maybe:pages2k", "2"),
        ("standard:temp12k", ""),
        ("finding:duplicate", ""),
    ],
)
def test_a_filter_picks_these_columns(lake, query, expected):
    lake.matching_columns(query)
    lake.read_all()
    assert " ".join(row.column.id[-1] for row in lake.matching_columns(query)) == expected


def test_a_summary_gives_any_field_as_the_column_does(lake):
    from paleoannot.lipd import read
    from paleoannot.schema.fields import all_fields

    ((path, summary),) = lake.files.items()
    dataset = read(path)
    for target, brief in [(dataset, summary), *zip(dataset.columns, summary.columns, strict=True)]:
        for field in (each for each in all_fields() if each.on_column == (target is not dataset)):
            assert repr(brief.get(field.name)) == repr(target.answer(field.name)), field.name


@pytest.mark.parametrize(
    ("query", "advice"),
    [
        ("resolutin:<50", "did you mean resolution:?"),
        ("sensorSpecie:x", "did you mean sensorSpecies:?"),
        ("year:1900", "did you mean time:?"),
        ("archive:corall", "did you mean archive:Coral?"),
        ("interpretation:temprature", "did you mean interpretation:temperature?"),
        ("compilation:pages2kk", "did you mean compilation:PAGES2k?"),
        ("standard:pages3k", "the standards are"),
        ("standard:pacts", "only counts"),
        ("pub.year:recent", "takes a number"),
        ("resolution:", "needs a value"),
    ],
)
def test_an_unknown_term_names_the_nearest_known_one(lake, query, advice):
    with pytest.raises(FilterError) as raised:
        Filter(query, lake, is_finished=True)
    assert advice in str(raised.value)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", "coral tree ice sunk"),
        ("icevalue", "ice"),
        ('"site 1"', "tree"),
        ("coral OR tree", "coral tree"),
        ("coral | tree", "coral tree"),
        ("archive:wood", "tree"),
        ("archive:tree,coral", "coral tree"),
        ("archive:ice", "ice"),
        ("archive:", "coral tree ice sunk"),
        ("proxy:srca or proxy:dD", "coral ice"),
        ('proxy:"ring width"', "tree"),
        ("proxy:none", "sunk"),
        ("interpretation:precipitation", "sunk"),
        ("interp:precipi", "ice sunk"),
        ("interpretation:temperature -archive:coral", "tree"),
        ("archive:wood or archive:ice region:arctic", "tree"),
        ("region:europe or region:antarctica", "tree ice"),
        ("region:indian", "coral"),
        ("region:sweden", "tree"),
        ("lat:-90..0", "ice"),
        ("lon:100..-20", "ice sunk"),
        ("time:6ka", "ice sunk"),
        ("time:1850..2000CE", "coral tree ice"),
        ("time:10000..", "ice"),
        ("time:3000-4000", "ice sunk"),
        ("time:lgm", "ice"),
        ("covers:1000..1900ce", "tree ice"),
        ("covers:holocene", "ice"),
        ("finding:site", "sunk"),
    ],
)
def test_a_filter_picks_these_files(files, query, expected):
    assert picked(query, files) == expected


@pytest.mark.parametrize("query", ["time:soon", "time:5parsecs", "lat:north", "lat:5"])
def test_a_bad_range_is_explained(files, query):
    with pytest.raises(FilterError, match="takes"):
        picked(query, files)


def test_each_suggestion_picks_as_many_files_as_it_says(files):
    offered = files.suggestions()
    assert {each.key for each in offered} == {
        "archive",
        "proxy",
        "interpretation",
        "region",
        "finding",
        "time",
    }
    for each in offered:
        assert len(picked(each.term, files).split()) == each.files, each


def test_a_second_value_widens_and_a_second_key_narrows():
    query = with_term(with_term("archive:Coral", "region:Asia"), "archive:Wood")
    assert query == "archive:Coral or archive:Wood region:Asia"


@given(st.lists(st.sampled_from([*'":,|-. 5é<=', "or", "time:", "lon:", "covers:", "region:", "ka", ".."])))
def test_any_text_gives_files_or_a_reason(files, parts):
    try:
        assert set(picked("".join(parts), files).split()) <= RECORDS.keys()
        assert {row.path for row in files.matching_columns("".join(parts))} <= files.files.keys()
    except FilterError as error:
        assert any(words in str(error) for words in ("takes", "no term", "there is no", "needs a value"))


@pytest.mark.parametrize(
    ("latitude", "longitude", "at_sea", "region"),
    [
        (72.6, -38.5, False, "North America"),
        (64.1, -21.9, False, "Europe"),
        (67.5, -178.0, False, "Asia"),
        (38.6, 42.9, False, "Asia"),
        (34.0, -5.0, False, "Africa"),
        (-13.9, 289.2, False, "South America"),
        (-43.5, 170.0, False, "Oceania"),
        (-90, 0, False, "Antarctica"),
        (10.7, -65.2, True, "Atlantic"),
        (7.8, -81.8, True, "Pacific"),
        (-17.0, 180, True, "Pacific"),
        (36.1, -2.6, True, "Mediterranean"),
        (-4.6, 55.5, True, "Indian Ocean"),
    ],
)
def test_known_places_lie_in_their_regions(latitude, longitude, at_sea, region):
    assert regions_at(latitude, longitude, at_sea)[0] == region
