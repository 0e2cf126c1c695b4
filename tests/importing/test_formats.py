"""NOAA's and PANGAEA's files, and the Excel template."""

import pytest

from tests.importing.sources import NOAA, PANGAEA, imported, said, tables_of, text_file, workbook

FREE_FORM = """\
Blue Sea SST
---------------------------------------------
          NOAA Paleoclimatology Program
---------------------------------------------
NAME OF DATA SET: Blue Sea SST
CONTRIBUTORS: Ames, A. and B. Brown

ORIGINAL REFERENCE:
Ames, A. and B. Brown. 2009.
Warm water in 2 basins.
Ocean Letters, Vol. 24, pp. 1-9, doi:10.1000/sea.3.

DESCRIPTION:
Core AB-1: 1°51.00'S, 82°45.00'W, 2203 m water depth

Missing values are indicated by -999.

1. Temperatures
Column 1: Depth (cm)
Column 2: Age (ka BP)
Column 3: Sea surface temperature (°C)

 Depth     Age      SST
     4    1.21    24.19
     6            24.11
     8    1.90     -999

2. Dates
 Lab code    14C age
 OS-1           1200
 OS-2           1850
"""


@pytest.mark.parametrize(
    "saved",
    [
        NOAA,
        "\ufeff" + NOAA.replace("\n", "\r\n"),
        NOAA.replace("\n", "\r"),
        NOAA.replace("\n", "\t\t\n"),
        NOAA + "\n\n",
    ],
)
def test_noaa_template(tmp_path, saved):
    dataset, written = imported(text_file(tmp_path, saved, "cave.txt"))
    assert tables_of(dataset) == [
        {"age": ["100", "200", "300"], "d18O": ["-8.10", "NaN", "-7.5"]},
        {"Lab": ["OS-1", "OS-2"], "Depth": ["3.5", "25"], "14C age": ["1605", "985"]},
    ]
    assert [table.is_chron for table in dataset.tables] == [False, True]
    assert (dataset.name, dataset.get("archiveType")) == ("BlueCave.Ames.2015", "Speleothem")
    assert (dataset.latitude, dataset.longitude, dataset.elevation) == (33.5, 105.25, 1650)
    assert [dataset.get(name) for name in ("pub1.doi", "pub1.abstract", "pub2.title", "funding1.grant")] == [
        "10.1000/cave.1",
        "It rained for 300 years, 2 of them hard.",
        "A dry spell",
        "G-1",
    ]
    age, d18o = dataset.tables[0].columns
    assert (age.get("units"), age.get("datum")) == ("yb_1989", "1989")
    assert [d18o.get(name) for name in ("units", "longName", "measurementMaterial", "measurementMethod")] == [
        "per mil VPDB",
        "delta 18O",
        "calcite",
        "mass spectrometry",
    ]
    assert d18o.get("description") == "drilled; season: summer"
    assert written.is_whole and not written.missing


def test_noaa_leaves_empty_what_it_does_not_state(tmp_path):
    changed = NOAA.replace("Speleothems", "Paleoceanography").replace(
        "Southernmost_Latitude: 33.5", "Southernmost_Latitude: 3"
    )
    dataset, written = imported(
        text_file(tmp_path, changed.replace("Earliest_Year: 300", "Earliest_Year: 9000"), "a.txt")
    )
    assert written.missing == ["archiveType", "geo.latitude", "geo.longitude"]
    assert "latitudes 3 to 33.5" in dataset.get("notes")
    assert dataset.columns[0].get("units") == ""  # The time unit is that of some other span.


@pytest.mark.parametrize("header", ["d18O\tage", "d18O age"])
def test_noaa_variables_follow_their_names(tmp_path, header):
    dataset, _ = imported(text_file(tmp_path, NOAA.replace("age\td18O\n", f"{header}\n"), "a.txt"))
    assert [(c.name, c.get("longName")) for c in dataset.tables[0].columns] == [
        ("d18O", "delta 18O"),
        ("age", "age"),
    ]


def test_a_column_declared_as_text_stays_as_written(tmp_path):
    text = NOAA.replace("spectrometry,N", "spectrometry,C").replace("-8.10", "1,017")
    assert imported(text_file(tmp_path, text, "a.txt"))[0].columns[1].cells() == ["1,017", "NaN", "-7.5"]


def test_noaa_free_form(tmp_path):
    dataset, written = imported(text_file(tmp_path, FREE_FORM, "old.txt"), answers={"site": "yes"})
    assert tables_of(dataset) == [
        {"Depth": ["4", "6", "8"], "Age": ["1.21", "NaN", "1.90"], "SST": ["24.19", "24.11", "NaN"]},
        {"Lab code": ["OS-1", "OS-2"], "14C age": ["1200", "1850"]},
    ]
    assert [column.get("units") for column in dataset.tables[0].columns] == ["cm", "ka BP", "°C"]
    assert (dataset.latitude, dataset.longitude, dataset.elevation) == (-1.85, -82.75, None)
    assert [dataset.get(f"pub1.{key}") for key in ("title", "journal", "year", "doi")] == [
        "Warm water in 2 basins",
        "Ocean Letters",
        "2009",
        "10.1000/sea.3",
    ]
    assert written.is_whole


def test_prose_that_gives_two_sites_states_none(tmp_path):
    text = FREE_FORM.replace("Missing values", "Core AB-2: 7°51.35'N, 83°36.50'W\nMissing values")
    assert imported(text_file(tmp_path, text, "old.txt"))[0].latitude is None


@pytest.mark.parametrize("is_pasted", [False, True])
def test_pangaea(tmp_path, is_pasted):
    rows = [line.split("\t") for line in PANGAEA.splitlines()]
    dataset, _ = imported(
        workbook(tmp_path, {"Data": rows}) if is_pasted else text_file(tmp_path, PANGAEA, "a.tab")
    )
    assert [(c.name, c.get("units"), c.get("measurementMethod"), c.cells()) for c in dataset.columns] == [
        ("Age", "a b2k", "", ["10", "20"]),
        ("SST", "°C", "Calculated from Mg/Ca", ["15.10", "NaN"]),
        ("SST", "°C", "Calculated from UK37", ["14.2", "14.3"]),
    ]
    assert dataset.columns[1].header == "SST [°C] (Calculated from Mg/Ca)"
    assert (dataset.name, dataset.latitude, dataset.elevation) == ("AB-1.Ames.2011", -43.24, -3531)
    assert [dataset.get(name) for name in ("pub1.title", "pub1.doi", "originalDataUrl", "license")] == [
        "Warmth from G. ruber",
        "10.1000/sea.2",
        "https://doi.org/10.1594/PANGAEA.1",
        "Creative Commons Attribution 3.0 Unported (CC-BY-3.0)",
    ]


def test_events_at_two_places_give_no_site(tmp_path):
    text = PANGAEA.replace("Parameter(s)", "\tAB-2 * LATITUDE: 5.0 * LONGITUDE: 6.0\nParameter(s)")
    dataset, _ = imported(text_file(tmp_path, text, "a.tab"))
    assert (dataset.latitude, dataset.site_name, dataset.elevation) == (None, "", None)
    assert "AB-2 (5.0, 6.0)" in dataset.get("notes")


def test_an_old_encoding_is_shown_and_can_be_named(tmp_path):
    source = text_file(tmp_path, PANGAEA, "a.tab", "mac-roman")
    assert "[¡C]" in said(imported(source)[1])
    dataset, written = imported(source, encoding="mac-roman")
    assert (dataset.columns[1].get("units"), said(written)) == ("°C", "")


def test_lipd_template(tmp_path):
    def sheet(*variables, data):
        headings = [
            "variableName",
            "Units",
            "InferredFrom",
            "Intepretation1_seasonality",
            "calibration_uncertainty",
        ]
        return [
            ["Notes", "<notes on the table>"],
            ["Variables"],
            headings,
            *variables,
            ["<variable 9>"],
            ["Data"],
            ["Missing Value ", -99],
            *data,
        ]

    sheets = {
        "Metadata": [
            ["Dataset Name (siteName.firstAuthor.year)", "Reef.Ames.2020"],
            ["Archive Type", "coral"],
            ["Publication Section", "Ref #1", "Ref #2"],
            ["Publication title", "First", "Second"],
            ["DOI", None, "doi:10.1000/reef.2"],
            ["Site Information", "Use appropriate significant digits"],
            ["Northernmost latitude (decimal degree)", 17.5],
            ["Easternmost longitude (decimal degree)", 200],
            ["elevation (m), below sea level negative"],
        ],
        "paleo1measurementTable1": sheet(
            ["SrCa", "mmol/mol"],
            ["sst", "degC", "Sr/Ca", "summer", "about 1"],
            data=[["Sr/Ca", "sst"], [9.1, 25], [9.2, -99]],
        ),
        "chron1measurementTable1": sheet(["depth", "mm"], ["age", "yr BP"], data=[["depth", "age"], [1, 50]]),
        "example-paleoData": [["x", "y"], [1, 2], [3, 4]],
    }
    dataset, written = imported(workbook(tmp_path, sheets))
    assert tables_of(dataset) == [
        {"Sr/Ca": ["9.1", "9.2"], "sst": ["25", "NaN"]},
        {"depth": ["1"], "age": ["50"]},
    ]
    assert (dataset.name, dataset.get("archiveType"), dataset.get("pub2.doi")) == (
        "Reef.Ames.2020",
        "Coral",
        "10.1000/reef.2",
    )
    assert (dataset.latitude, dataset.longitude, dataset.elevation) == (17.5, -160, None)
    ratio, sst = dataset.tables[0].columns
    assert (ratio.get("units"), sst.source, sst.get("interpretation.seasonality")) == (
        "mmol/mol",
        ratio,
        "summer",
    )
    assert "about 1" in sst.get("notes")
    assert dataset.tables[1].is_chron and written.is_whole


def test_pangaea_with_a_start_and_an_end_and_flags(tmp_path):
    place = "LATITUDE START: 10.0 * LONGITUDE START: -20.0 * LATITUDE END: 10.002 * LONGITUDE END: -20.002"
    text = (
        "/* DATA DESCRIPTION:\nCitation:\tAmes, A et al. (2021): Core X-1 [dataset]. PANGAEA\n"
        "Supplement to:\tAmes, A et al. (2021): An example record. Examples, 317-318, 8-19\n"
        f"Event(s):\tX-1 * {place} * ELEVATION START: -3000.0 m * ELEVATION END: -3002.0 m\n"
        "*/\nDepth [m]\td18O\n0.1\t-1.2\n0.2\t?-1.3\n0.3\t/9.9\n"
    )
    dataset, _ = imported(text_file(tmp_path, text, "a.tab"))
    assert (dataset.latitude, dataset.longitude, dataset.elevation) == (10.001, -20.001, -3001)
    assert [(c.name, c.cells()) for c in dataset.columns[1:]] == [
        ("d18O", ["-1.2", "-1.3", "NaN"]),
        ("d18O flag", ["NaN", "?", "/"]),
    ]
    fields = ("pub1.volume", "pub1.pages", "pub1.author", "investigators")
    assert [*map(dataset.get, fields)] == ["317-318", "8-19", "Ames, A", "Ames, A"]


def test_noaa_version_4_dates_and_ids(tmp_path):
    text = (
        NOAA.replace("Published_Date_or_Year", "Published_Date")
        .replace("# Lab\tDepth (cm)\t14C age (years)", "# lab_id  depth_cm  material  age14C")
        .replace("# OS-1\t3.5\t1,605", "# 14E999  3.5  G. ruber (w)  1605")
        .replace("# OS-2\t25\t985", "# 14E998  25  bulk organic matter  985")
    )
    dataset, _ = imported(text_file(tmp_path, text, "a.txt"))
    assert dataset.get("pub1.year") == "2015"
    assert tables_of(dataset)[1] == {
        "lab_id": ["14E999", "14E998"],
        "depth_cm": ["3.5", "25"],
        "material": ["G. ruber (w)", "bulk organic matter"],
        "age14C": ["1605", "985"],
    }
