import pytest
from hypothesis import given
from hypothesis import strategies as st

from paleoannot.errors import PaleoannotError
from paleoannot.folder.filtering import matching, suggestions, with_term
from paleoannot.compilation.regions import regions_at
from paleoannot.folder.summaries import survey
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
def files(tmp_path_factory):
    found = {}
    for name, (archive, *point, axis, units, times, proxy, variable) in RECORDS.items():
        columns = [
            {"variableName": axis, "units": units, "values": times},
            {"variableName": f"{name}Value", "proxy": proxy, "interpretation": [{"variable": variable}]},
        ]
        geo = {"geometry": {"type": "Point", "coordinates": point}, "siteName": f"Site {len(found)}"}
        path = make_lipd(
            tmp_path_factory.mktemp("files") / f"{name}.lpd", columns, archiveType=archive, geo=geo
        )
        found[path] = survey(path, ()).summary
    return found


def picked(query, files):
    return " ".join(path.stem for path in matching(query, files, {path: path.name for path in files}, ()))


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
    with pytest.raises(PaleoannotError, match="takes"):
        picked(query, files)


def test_each_suggestion_picks_as_many_files_as_it_says(files):
    offered = suggestions(files)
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


@given(st.lists(st.sampled_from([*'":,|-. 5é', "or", "time:", "lon:", "covers:", "region:", "ka", ".."])))
def test_any_text_gives_files_or_a_reason(files, parts):
    try:
        assert set(picked("".join(parts), files).split()) <= RECORDS.keys()
    except PaleoannotError as error:
        assert "takes" in str(error)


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
