"""Ways of keeping a table that could put a false value, heading, site or paper in the file."""

import pytest

from tests.importing.sources import NOAA, imported, said, tables_of, text_file, workbook

HEADER, ROWS = ["Depth", "a", "b"], [[1, 1.5, 7], [2, 2.5, 9], [3, 5, 8]]
TABLE = {"Depth": ["1", "2", "3"], "a": ["1.5", "2.5", "5"], "b": ["7", "9", "8"]}


def from_rows(folder, rows, **options):
    return imported(workbook(folder, {"Data": rows}), **options)


@pytest.mark.parametrize(
    ("lines", "site"),
    [
        ([["Latitude:", 12.5, "S"], ["Longitude:", 77.25, "W"]], ("-12.5", "-77.25", "")),
        ([["Latitude:", 12, 30, "S"], ["Longitude:", 77, 15, "W"]], ("-12.5", "-77.25", "")),
        ([["Latitude (South):", 12.5], ["Longitude [°W]:", 77.25]], ("-12.5", "-77.25", "")),
        ([["Core A", "Lat: 12.5", "Lon: 77.25"]], ("12.5", "77.25", "")),
        ([["Lat: 12.5, Lon: 77.25, Elevation: 30"]], ("12.5", "77.25", "30")),
        ([["Elevation:", 1200, "ft"]], ("", "", "")),
        ([["Elevation (m below sea level):", 1200]], ("", "", "")),
        ([["Elevation:", -999]], ("", "", "")),
    ],
)
def test_the_site_is_read_with_its_hemispheres_and_units(tmp_path, lines, site):
    dataset, _ = from_rows(tmp_path, [*lines, HEADER, *ROWS])
    assert tuple(dataset.get(f"geo.{name}") for name in ("latitude", "longitude", "elevation")) == site
    assert tables_of(dataset) == [TABLE]


@pytest.mark.parametrize(
    ("rows", "remark"),
    [
        ([["Site 1234", 2004], [], HEADER, *ROWS], "'2004' is in no table"),
        ([HEADER, *ROWS, ["Mean", 3, 8], ["2SD", 1, 2], ["n", 3, 3]], "B5:C7: these totals"),
        ([HEADER, *ROWS, [], ["Statistics"], ["n", 3, 3], ["Max", 5, 9]], "B7:C8: these totals"),
        ([HEADER, *ROWS[:2], ["hiatus"], ROWS[2]], "A4: the row with only 'hiatus'"),
    ],
)
def test_what_is_no_sample_stays_out_and_is_named(tmp_path, rows, remark):
    dataset, written = from_rows(tmp_path, rows)
    assert tables_of(dataset) == [TABLE] and remark in said(written)


@pytest.mark.parametrize(
    ("below", "remark"),
    [
        ([[None, 3, 8]], "A5: this row has no label and equals"),
        ([[], ["Count", "Min", "Max"], [3, 1.5, 5]], "A7:C7: this table seems only to sum up"),
    ],
)
def test_what_may_be_a_summary_is_kept_and_named(tmp_path, below, remark):
    assert remark in said(from_rows(tmp_path, [HEADER, *ROWS, *below])[1])


@pytest.mark.parametrize(
    ("text", "tables"),
    [
        ("Depth,x,y\n0,dry,dry\n1,2,3\n2,4,5\n", [{"Depth": "0 1 2", "x": "dry 2 4", "y": "dry 3 5"}]),
        (
            "id,x,y,z\nA,1,2,3\nB,ash,wet,wet\nC,4,5,6\n",
            [{"id": "A B C", "x": "1 ash 4", "y": "2 wet 5", "z": "3 wet 6"}],
        ),
        (
            "Depth,x\nCore A,\n1,5\n2,6\n,\nCore B,\n1,7\n2,8\n",
            [{"Depth": "1 2", "x": "5 6"}, {"Depth": "1 2", "x": "7 8"}],
        ),
        (
            "taxon,1990,1991,1992\nA,1,2,3\nB,4,5,6\n",
            [{"taxon": "A B", "1990": "1 4", "1991": "2 5", "1992": "3 6"}],
        ),
        ("Depth\t\tAge\t\tx\n1\t10\t5\n2\t20\t6\n", [{"Depth": "1 2", "Age": "10 20", "x": "5 6"}]),
        ('"age"\t"x"\n"a"\t10\t5\n"b"\t20\t6\n', [{"column A": "a b", "age": "10 20", "x": "5 6"}]),
        ("age x\n1.0D+00 1.5D+02\n2.0D+00 -1.6d-02\n", [{"age": "1.0E+00 2.0E+00", "x": "1.5E+02 -1.6E-02"}]),
        (
            " year   a      b\n 1990 -12.50-110.00\n 1991 -12.60 -11.00\n",
            [{"year": "1990 1991", "a": "-12.50 -12.60", "b": "-110.00 -11.00"}],
        ),
        ("Depth (cm),1,2,3,4\nPinus,5,9,7,8\n", [{"Depth": "1 2 3 4", "Pinus": "5 9 7 8"}]),
    ],
)
def test_each_value_stands_under_its_own_heading(tmp_path, text, tables):
    found = tables_of(imported(text_file(tmp_path, text))[0])
    assert [{name: " ".join(cells) for name, cells in table.items()} for table in found] == tables


def test_a_header_one_cell_short_is_a_problem(tmp_path):
    _, written = imported(text_file(tmp_path, "year\tx\n1\t1990\t5\n2\t1991\t6\n"))
    assert not written.is_whole and "one cell fewer" in said(written)


def test_a_turned_table_is_found_by_its_sheet_and_a_range_reads_it_as_it_stands(tmp_path):
    rows = [["Sample", *"ABCD"], ["Age (ka)", 1, 2, 3, 4], ["Pinus", 5, 9, 7, 8]]
    dataset, written = from_rows(tmp_path, rows, tables=["Data"])
    assert [column.name for column in dataset.columns] == ["Sample", "Age", "Pinus"]
    assert "Data!A1:E3: this table has a variable in each row" in said(written)
    assert len(from_rows(tmp_path, rows, tables=["A1:E3"])[0].columns) == 5


def test_a_year_that_equals_the_missing_code_is_kept(tmp_path):
    text = (
        NOAA.partition("# Missing_")[0] + "# Missing_Value: -999\nage\td18O\n-1000\t1\n-999\t-999\n-998\t2\n"
    )
    dataset, written = imported(text_file(tmp_path, text))
    assert tables_of(dataset)[0] == {"age": ["-1000", "-999", "-998"], "d18O": ["1", "NaN", "2"]}
    assert "in step with its neighbours" in said(written)


def test_a_units_row_and_a_footnote_mark_stay_out_of_the_name(tmp_path):
    dataset, _ = from_rows(tmp_path, [["Depth", "SST", "TOC (%)a"], ["cm", "degC"], *ROWS])
    assert [(c.name, c.header, c.get("units")) for c in dataset.columns] == [
        ("Depth", "Depth", "cm"),
        ("SST", "SST", "degC"),
        ("TOC a", "TOC (%)a", "%"),
    ]
