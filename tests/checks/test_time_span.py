import pytest

from paleoannot.columns.time_span import NoCalendarError, calendar_axis, column_span, dataset_span
from paleoannot.lipd import read
from paleoannot.vocabulary.epochs import present_in, read_epoch
from tests.lipd_files import make_lipd

D18O = {"variableName": "d18O", "values": [1, 2, 3, "NaN"]}


def dataset(tmp_path, *axes):
    columns = [{"variableName": name, "units": units, "values": values} for name, units, values in axes]
    return read(make_lipd(tmp_path / "a.lpd", [*columns, D18O]))


@pytest.mark.parametrize(
    ("axis", "text", "resolution"),
    [
        (("year", "AD", [1990, 1991, 1992, 1993]), "1990 to 1992 CE", 1),
        (("year", None, [1990, 1991, 1992, 1993]), "1990 to 1992 CE", 1),
        (("age", "kyr BP", [2, 4, 6, 8]), "6,000 to 2,000 yr BP", 2000),
        (("age", "yr b2k", [50, 3050, 6050, 9050]), "6,000 to 0 yr BP", 3000),
        (("age14C", "BP", [100, 200, 300, 400]), "300 to 100 14C yr BP", 100),
    ],
)
def test_the_span_is_of_the_rows_with_values_whatever_the_units(tmp_path, axis, text, resolution):
    found = dataset(tmp_path, axis)
    span = dataset_span(found)
    assert (span.text, span.resolution) == (text, resolution) and column_span(found.columns[-1]) == span


@pytest.mark.parametrize(
    "axis",
    [("age", "years", [1, 2, 3, 4]), ("age", None, [1, 2, 3, 4]), ("year", "AD", [5000, 6000, 7000, 8000])],
)
def test_no_span_is_guessed(tmp_path, axis):
    assert dataset_span(dataset(tmp_path, axis)) is None


def test_calendar_ages_come_before_radiocarbon_ones(tmp_path):
    found = dataset(tmp_path, ("age14C", "BP", [9000] * 4), ("age", "BP", [9000, 10000, 11000, 12000]))
    assert dataset_span(found).text == "11,000 to 9,000 yr BP"


def years_of(tmp_path, name, units, **keys):
    axis = {"variableName": name, "units": units, "values": [1, 10, 100, 1000], **keys}
    return calendar_axis(read(make_lipd(tmp_path / "a.lpd", [axis, D18O])).tables[0]).years


@pytest.mark.parametrize(
    ("name", "units", "keys", "second"),
    [
        ("age", "yr BP", {}, 1940),
        ("age", "yr BP", {"datum": "2000"}, 1990),
        ("age", "yr BP", {"datum": "AD 2010"}, 2000),
        ("age", "years", {"datum": 1989}, 1979),
        ("age", "yr BP, present = 2000", {}, 1990),
        ("age", "years before 2010", {}, 2000),
        ("age", "yb_1989", {}, 1979),
        ("age", "yr BP", {"unitsOriginal": "years before 2010"}, 2000),
        ("age", "yr BP", {"unitsOriginal": "b2k"}, 1940),
        ("age", "yr BP", {"variableNameOriginal": "Age (yr BP, BP = 2000)"}, 1990),
        ("age", "a", {"description": "Years before 2000 AD"}, 1990),
        ("age", "yr BP", {"description": "Converted from years b2k"}, 1940),
        ("age", "yr b2k", {"description": "Years before present (1950)"}, 1990),
        ("age", "ka b2k", {}, -8000),
        ("age", "Ma", {}, 1950 - 1e7),
        ("year", "yr BCE", {}, -9),
        ("year", "cal BC", {}, -9),
        ("year", None, {"variableNameOriginal": "Year B.C."}, -9),
        ("year", "BC/AD", {}, 10),
        ("year", "years before 2010", {}, 2000),
    ],
)
def test_the_datum_holds_wherever_it_is_stated(tmp_path, name, units, keys, second):
    assert years_of(tmp_path, name, units, **keys)[1] == second


@pytest.mark.parametrize(
    ("name", "units", "keys", "why"),
    [
        ("age", "years ago", {}, "no known datum"),
        ("age", "yr BP", {"datum": "core top"}, "not a year"),
        ("age", None, {"datum": "2000"}, "no units"),
        ("age", "14C yr BP", {}, "radiocarbon"),
        ("year", "yr AD", {"variableNameOriginal": "Year BCE"}, "both"),
        ("depth", "cm", {}, "no ages"),
    ],
)
def test_it_says_why_there_are_no_calendar_years(tmp_path, name, units, keys, why):
    with pytest.raises(NoCalendarError, match=why):
        years_of(tmp_path, name, units, **keys)


@pytest.mark.parametrize(
    "text",
    [
        "Age model of Smith (2000)",
        "years before 1963 are counted",
        "samples before 1980",
        "Age BP (2000-5000)",
        "from the present, 2000 years back",
        "years before 1950, or b2k",
    ],
)
def test_other_years_are_no_datum(text):
    assert present_in(text) is None


def test_units_keep_their_datum_when_respelled():
    assert [(m.term, m.score) for m in read_epoch("yr BP (present = AD 2000)")] == [("yr b2k", 1)]
    assert max(match.score for match in read_epoch("years before 2010")) < 1
