"""What stands around a table: legends, notes, the site, the paper, and other tables."""

import openpyxl
import pytest

from paleoannot.columns.profile import profile_of
from tests.importing.sources import imported, said, tables_of, text_file, workbook

DATA = [["Top", "OC", "Dens"], [0, 6.1, 0.4], [1, 6.4, 0.44], [2, 6.2, 0.41]]
CSV = "".join(",".join(map(str, row)) + "\n" for row in DATA)
TOLD = [
    ("Top", "top of the slice", "cm"),
    ("OC", "organic carbon", "%"),
    ("Dens", "dry bulk density", "g/cm3"),
]
PAPER = "Ames, A., 2011. A wet spell in the hills. Cave Letters 27, 1-9."


def assert_told(dataset):
    assert tables_of(dataset) == [{name: [*map(str, cells)] for name, *cells in zip(*DATA, strict=True)}]
    for column, (_, description, units) in zip(dataset.columns, TOLD, strict=True):
        assert column.get("description").startswith(description) and column.get("units") == units


@pytest.mark.parametrize(
    "legend",
    [
        [[name, f"{text} ({units})"] for name, text, units in TOLD],
        [[f"{name.lower()}: {text}, in {units}"] for name, text, units in TOLD],
        [["Column", "Description", "Units"], *TOLD],
        [[name, units, text] for name, text, units in TOLD],
        [["No.", "Variable", "Unit", "Meaning"], *([n, a, c, b] for n, (a, b, c) in enumerate(TOLD, 1))],
    ],
    ids=["pairs", "lines", "headed", "bare", "numbered"],
)
@pytest.mark.parametrize("place", ["sheet", "above", "below", "beside"])
def test_a_legend_reaches_its_columns(tmp_path, legend, place):
    sheets = {
        "sheet": {"Read me": legend, "Data": DATA},
        "above": {"Data": [*legend, [], *DATA]},
        "below": {"Data": [*DATA, [], *legend]},
        "beside": {"Data": [[*row, None, *line] for row, line in zip(DATA, [*legend, []], strict=False)]},
    }
    dataset, written = imported(workbook(tmp_path, sheets[place]))
    assert_told(dataset)
    assert written.is_whole


@pytest.mark.parametrize("line", ["# {0} : {1} ({2})", "% {0} = {1} [{2}]", "Column {3}: {1} ({2})"])
def test_comments_reach_the_columns_and_the_profile(tmp_path, line):
    comments = "".join(line.format(*told, number) + "\n" for number, told in enumerate(TOLD, 1))
    dataset, _ = imported(text_file(tmp_path, comments + CSV))
    assert_told(dataset)
    assert profile_of(dataset.columns[1]).name == "organicCarbon"


def test_notes_on_cells_and_on_a_sheet_arrive(tmp_path):
    path = workbook(tmp_path, {"Data": DATA, "Notes": [["Note: the values have been interpolated."]]})
    book = openpyxl.load_workbook(path)
    book["Data"]["B1"].comment = openpyxl.comments.Comment("Ann Ames:\norganic carbon (%)", "Ann Ames")
    book["Data"]["B3"].comment = openpyxl.comments.Comment("run twice", "Ann Ames")
    book.save(path)
    dataset, _ = imported(path)
    assert [dataset.columns[1].get(name) for name in ("description", "units", "notes")] == [
        "organic carbon (%)",
        "%",
        "At Top 1: run twice",
    ]
    assert "have been interpolated" in dataset.get("notes")


def test_a_footnote_reaches_the_heading_that_bears_its_mark(tmp_path):
    dataset, _ = imported(text_file(tmp_path, "Depth,Age*,x\n1,2,3\n4,5,6\n* from the second model\n"))
    assert [column.get("description") for column in dataset.columns] == ["", "from the second model", ""]


def test_a_column_that_is_explained_in_two_ways_gets_neither(tmp_path):
    dataset, _ = imported(text_file(tmp_path, "# OC: organic carbon (%)\n# OC: old carbon (ppm)\n" + CSV))
    assert (dataset.columns[1].get("description"), dataset.columns[1].get("units")) == ("", "")


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_rows_of_the_site_in_a_text(tmp_path, separator):
    text = f"Latitude,33.5,S\nLongitude,70.5,W\n\n{CSV}".replace(",", separator)
    dataset, written = imported(text_file(tmp_path, text))
    assert (dataset.latitude, dataset.longitude, written.is_whole) == (-33.5, -70.5, True)


@pytest.mark.parametrize("answer", ["", "yes", "no"])
@pytest.mark.parametrize(
    ("line", "question", "field", "value"),
    [
        ("Rain was collected at a station at 47.20N 11.40E.", "site", "geo.latitude", "47.2"),
        (f"Reference: {PAPER}", "reference", "pub1.title", "A wet spell in the hills"),
    ],
)
def test_what_prose_mentions_is_taken_only_if_confirmed(tmp_path, line, question, field, value, answer):
    source = workbook(tmp_path, {"Data": [["Lake data"], [line], [], *DATA]})
    dataset, written = imported(source, answers={question: answer} if answer else {})
    assert (dataset.get(field), written.is_whole) == (value * (answer == "yes"), bool(answer))
    assert answer or "Data!A2" in said(written)


@pytest.mark.parametrize(
    ("below", "answers", "names", "is_whole"),
    [
        ("\n10.5,2450,40\n55.5,5120,55\n", {}, ["Depth", "column A"], True),
        ("\n5,500,40\n6,600,55\n", {}, ["Depth"], True),
        ("\n\n\n1,150,-4.1\n2,250,-4\n", {}, ["Depth", "column A"], False),
        ("\n\n\n1,150,-4.1\n2,250,-4\n", {"block": "same"}, ["Depth", "Depth"], True),
        ("\n\n\n10.5,2450\n55.5,5120\n", {}, ["Depth", "column A"], False),
    ],
)
def test_rows_after_a_gap_join_only_a_table_that_they_continue(tmp_path, below, answers, names, is_whole):
    text = "Depth,Age,d18O\n1,100,-4\n2,200,-4.2\n3,300,-4.1\n4,400,-3.8\n" + below
    dataset, written = imported(text_file(tmp_path, text), answers=answers)
    assert ([table.columns[0].name for table in dataset.tables], written.is_whole) == (names, is_whole)


@pytest.mark.parametrize(
    ("header", "row", "is_chron"),
    [
        ("Lab code,Depth (cm),Material,14C age (BP),Error,d13C", "OS-{0},{0},wood,{0}50,30,-25", True),
        ("labID,age,error,depth,cc", "A{0},{0}50,30,{0},1", True),
        ("Depth (cm),Radiocarbon age,±,Cal. age min,Cal. age max", "{0},{0}50,30,{0}00,{0}90", True),
        (
            "Sample,Depth (mm),238U (ppb),232Th (ppt),230Th/238U,Age (yr),2σ",
            "S{0},{0},90,7,0.{0},{0}50,9",
            True,
        ),
        ("Depth (cm),Age (yr BP),Age error", "{0},{0}50,30", True),
        ("Depth (cm),Age (yr BP),Age error,d18O", "{0},{0}50,30,-4.{0}", False),
        ("Lab code,Depth (cm),Age (yr BP),d18O", "A{0},{0},{0}50,-4.{0}", False),
        ("Lab code,Depth (cm),Age (yr BP),d13C", "A{0},{0},{0}50,-4.{0}", False),
        ("Depth (cm),14C age,Pinus,Quercus", "{0},{0}50,1{0},2{0}", False),
        ("Depth (cm),14C age,P1", "{0},{0}50,1{0}", False),
        ("Depth (cm),Age (yr BP)", "{0},{0}50", False),
    ],
)
def test_a_table_of_dates_is_known_by_its_columns(tmp_path, header, row, is_chron):
    text = "\n".join([header, *map(row.format, range(1, 6))])
    assert imported(text_file(tmp_path, text))[0].tables[0].is_chron == is_chron


@pytest.mark.parametrize(
    "rows",
    [
        [[None, 5, 10, 15, 20], ["Pinus", 1, 2, 3, 4], ["Quercus", 9, 8, 9, 6]],
        [
            ["Code", "Name", "Element", "Units", "Group", 5, 10, 15, 20],
            ["Pin", "Pinus", "pollen", "NISP", "TRSH", 1, 2, 3, 4],
            ["Que", "Quercus", "pollen", "NISP", "TRSH", 9, 8, 9, 6],
        ],
    ],
)
def test_a_sheet_in_the_layout_of_tilia_is_turned(tmp_path, rows):
    dataset, written = imported(workbook(tmp_path, {"Data": rows}))
    assert tables_of(dataset) == [
        {"depth": ["5", "10", "15", "20"], "Pinus": [*"1234"], "Quercus": [*"9896"]}
    ]
    assert written.is_whole


def test_any_table_can_be_turned(tmp_path):
    dataset, _ = imported(text_file(tmp_path, "Sample,A,B\nTOC (%),1.5,2\nN (%),0.1,0.2\n"), turn=True)
    assert tables_of(dataset) == [{"Sample": ["A", "B"], "TOC": ["1.5", "2"], "N": ["0.1", "0.2"]}]


@pytest.mark.parametrize(
    "text",
    [
        "Top,OC,Dens\t\n0,6.1,0.4\t\n1,6.4,0.44\t\t\n2,6.2,0.41\t\n",
        "Top,\tOC,\tDens\n0,\t6.1,\t0.4\n1,\t6.4,\t0.44\n2,\t6.2,\t0.41\n",
        "Top\t,OC\t,Dens\n0\t,6.1\t,0.4\n1\t,6.4\t,0.44\n2\t,6.2\t,0.41\n",
        "Top,OC,Dens\n0,6.1,\t0.4\n\t1,6.4,0.44\n2,6.2\t,0.41\n",
        "Top,OC,\tDens\n0,6.1,\t0.4\n1,6.4,\t0.44\n2,6.2,\t0.41\n",
    ],
)
def test_stray_tabs_among_commas(tmp_path, text):
    assert tables_of(imported(text_file(tmp_path, text))[0]) == tables_of(
        imported(text_file(tmp_path, CSV))[0]
    )
