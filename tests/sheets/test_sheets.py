import datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paleoannot.sheets.cell_text import guarded, unguarded
from tests.lipd_files import columns_of, metadata_of
from tests.questions.running import contents, run
from tests.sheets.editing import SEASON, UNITS, edit, rows_of, write


def test_one_row_per_column_under_the_qc_headings(sheet):
    rows = rows_of(sheet)
    assert len(rows) == 12
    wanted = {
        "file": "a.lpd",
        "column": "p1.1.2",
        "TSid": "a.paleo1-2",
        "dataSetName": "a",
        UNITS: "per mil VPDB",
    }
    assert rows[1].items() >= wanted.items()
    assert (rows[1]["geo_siteName"], rows[1]["minYear"], rows[1]["maxYear"]) == ("Reef", "1990", "1993")
    assert "[vocabulary.non-standard]" in rows[1]["findings"]
    assert {"pub1_doi", "geo_latitude", "climateInterpretation1_variable"} <= rows[0].keys()


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
def test_export_then_apply_changes_nothing(folder, suffix):
    before, sheet = contents(folder), folder.parent / f"sheet{suffix}"
    run("export", folder, "-o", sheet)
    assert run("apply", sheet, folder).exit_code == 0
    assert contents(folder) == before


def test_no_text_becomes_a_formula_or_a_number(folder, sheet):
    signed = {cell for row in rows_of(sheet) for cell in row.values() if cell.startswith(tuple("=+-@"))}
    assert signed == {"-6"}  # The elevation.
    assert rows_of(sheet)[8]["interpretation1_seasonality"] == "'6,7,8"
    run("export", folder, "-o", book := folder.parent / "sheet.xlsx")
    cells = [cell for row in openpyxl.load_workbook(book).active.iter_rows() for cell in row if cell.value]
    assert {cell.data_type for cell in cells} == {"s", "n"}
    assert {"=1+1", "007"} <= {cell.value for cell in cells}


@given(st.text("'=+-@ 1.,eJun\t"))
def test_guarding_round_trips(text):
    assert unguarded(guarded(text)) == text
    assert not guarded(text).lstrip().startswith(tuple("=+-@"))


def test_edits_fill_replace_and_clear(folder, sheet):
    edit(
        sheet,
        1,
        paleoData_units="permil",
        climateInterpretation1_variable="temperature",
        interpretation2_variable="salinity",
    )
    edit(sheet, 2, paleoData_units="", archiveType="Sclerosponge")
    edit(sheet, 10, paleoData_units="cm")
    assert run("apply", sheet, folder).exit_code == 0
    _, d18o, sst = columns_of(folder / "a.lpd")
    assert (d18o["units"], d18o["datum"], sst.get("units")) == ("permil", "VPDB", None)
    assert [each["variable"] for each in d18o["interpretation"]] == ["temperature", "salinity"]
    assert metadata_of(folder / "a.lpd")["archiveType"] == "Sclerosponge"
    assert [column.get("units") for column in columns_of(folder / "deep/odd.lpd")[3:5]] == [None, "cm"]
    once = contents(folder)
    assert (run("apply", sheet, folder).exit_code, contents(folder)) == (0, once)


@pytest.mark.parametrize(
    "saved_as",
    [
        {"encoding": "cp1252", "delimiter": ";", "above": "sep=;\r\n"},
        {"encoding": "utf-16", "delimiter": "\t"},
        {"encoding": "cp1251", "delimiter": ";"},
        {"encoding": "cp932"},
        {"encoding": "mac_roman", "lineterminator": "\r"},
        {"above": "My QC sheet,,\n\n"},
    ],
)
def test_a_sheet_saved_in_any_locale_changes_only_what_was_edited(folder, sheet, saved_as):
    odd, rows = (folder / "deep/odd.lpd").read_bytes(), rows_of(sheet)
    rows[0][UNITS] = "yr AD"
    write(sheet, rows[::-1], **saved_as)
    assert run("apply", sheet, folder).exit_code == 0
    assert columns_of(folder / "a.lpd")[0]["units"] == "yr AD"
    assert (folder / "deep/odd.lpd").read_bytes() == odd


@pytest.mark.parametrize(
    "cell",
    [
        "8-Jun",
        "Jun-08",
        "06/08/2024",
        "08.06.24",
        "2024-06-08 00:00:00",
        "08. Jun",
        "6月8日",
        "45451",
        "7 8 2009",
        "=A1",
        "#NAME?",
    ],
)
def test_a_season_that_is_no_longer_text_is_refused_by_name(folder, sheet, cell):
    before = contents(folder)
    edit(sheet, 1, **{SEASON: cell})
    result = run("apply", sheet, folder)
    assert (result.exit_code, contents(folder)) == (1, before)
    assert f"row 3 (a.lpd 1.1.2 a.paleo1-2): {SEASON}: '{cell}' is a" in result.stderr


def test_a_workbook_date_is_refused_and_its_text_applied(folder):
    run("export", folder, "-o", path := folder.parent / "sheet.xlsx")
    book = openpyxl.load_workbook(path)
    season = [cell.value for cell in book.active[1]].index(SEASON) + 1
    book.active.cell(3, season, datetime.datetime(2024, 6, 8))
    book.active.cell(4, season, "Jun-Aug")
    book.save(path)
    assert "'2024-06-08' is a date" in run("apply", path, folder).stderr
    assert [c.get("interpretation") for c in columns_of(folder / "a.lpd")[1:]] == [
        None,
        [{"seasonality": "Jun-Aug", "scope": "climate"}],
    ]


def test_later_changes_to_a_file_are_reported_and_never_undone(folder, sheet):
    for column in ("1.1.1", "1.1.2"):
        run("set", "units", "ppm", folder / "a.lpd", "--column", column)
    edit(sheet, 1, **{UNITS: "permil"})
    edit(sheet, 2, paleoData_proxy="Sr/Ca")
    result = run("apply", sheet, folder)
    assert result.exit_code == 1
    assert "it now says 'ppm', the sheet 'permil'" in result.stderr
    assert "keeps its newer 1.1.1 paleoData_units" in result.stderr
    assert result.output.index("it now says") < result.output.index("a.lpd: 2 changes")
    year, d18o, sst = columns_of(folder / "a.lpd")
    assert (year["units"], d18o["units"], sst["proxy"]) == ("ppm", "ppm", "Sr/Ca")


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"file": "gone.lpd"}, "unknown row"),
        ({"TSid": "other"}, "unknown row"),
        ({"column": "p1.1.3", "TSid": "a.paleo1-3"}, "exported from another column"),
        ({"exported": "junk"}, "is damaged"),
        ({"exported": "v9:new"}, "a newer paleoannot"),
        ({UNITS: "deleteMe"}, "is a marker"),
    ],
)
def test_a_row_that_cannot_be_trusted_is_reported_and_left_out(folder, sheet, cells, cause):
    before = contents(folder)
    edit(sheet, 1, **{UNITS: "permil"} | cells)
    result = run("apply", sheet, folder)
    assert (result.exit_code, contents(folder)) == (1, before)
    assert cause in result.stderr


def test_rows_that_disagree_on_the_archive_are_refused(folder, sheet):
    edit(sheet, 0, archiveType="Wood")
    edit(sheet, 1, archiveType="Peat")
    assert "it says 'Wood', and row 3 'Peat'" in run("apply", sheet, folder).stderr
    assert metadata_of(folder / "a.lpd")["archiveType"] == "Coral"


def test_a_sheet_keyed_by_tsid_alone_works_and_its_blanks_clear_nothing(folder, sheet):
    sheet.write_text("TSID,Units,proxy,who\na.paleo1-2,,d18O,me\nsame,cm,,\n", encoding="utf-8")
    result = run("apply", sheet, folder)
    column = columns_of(folder / "a.lpd")[1]
    assert (column["units"], column["proxy"]) == ("per mil VPDB", "d18O")
    assert "share that TSid" in result.stderr
    assert "not read: who" in result.stderr


def test_the_sheet_applies_from_a_folder_above_with_out_or_as_a_dry_run(folder, sheet, tmp_path_factory):
    before, out = contents(folder), tmp_path_factory.mktemp("out")
    edit(sheet, 9, **{UNITS: "cm"})
    assert "replaced by 'cm'" in run("apply", sheet, folder, "--dry-run").stdout
    assert run("apply", sheet, folder.parent, "--out", out).exit_code == 0
    assert contents(folder) == before
    assert columns_of(out / "data/deep/odd.lpd")[3]["units"] == "cm"
    assert (out / "data/a.lpd").exists()


@pytest.mark.parametrize(
    "work",
    [
        lambda book: book.create_sheet("notes"),
        lambda book: book.active.insert_rows(1),
        lambda book: setattr(book.active["B2"], "comment", openpyxl.comments.Comment("ask Kim", "me")),
        lambda book: setattr(book.active["F2"], "value", "my own remark"),
    ],
)
def test_export_replaces_only_a_sheet_that_is_exactly_its_own(folder, work):
    path = folder.parent / "sheet.xlsx"
    assert [run("export", folder, "-o", path).exit_code for _ in range(2)] == [0, 0]
    work(book := openpyxl.load_workbook(path))
    book.save(path)
    saved = path.read_bytes()
    assert "not exactly as export wrote it" in str(run("export", folder, "-o", path).exception)
    assert path.read_bytes() == saved
    assert run("export", folder, "-o", path, "--force").exit_code == 0


@pytest.mark.parametrize(
    "data", [b"", b"a,b\n1,2\n", b"PK\x03\x04junk", b"\xd0\xcf\x11\xe0", b"\xff\xfe\x00"]
)
def test_what_is_not_a_sheet_is_named(folder, sheet, data):
    sheet.write_bytes(data)
    assert str(run("apply", sheet, folder).exception).startswith(f"{sheet}: ")


def test_a_capitalised_term_is_written_as_the_term_and_only_once(folder, sheet):
    edit(sheet, 0, **{SEASON: "ANNUAL", UNITS: "Yr AD"})
    assert run("apply", sheet, folder).exit_code == 0
    year, applied = columns_of(folder / "a.lpd")[0], contents(folder)
    assert (year["units"], year["interpretation"][0]["seasonality"]) == ("yr AD", "Annual")
    assert run("apply", sheet, folder).exit_code == 0
    assert contents(folder) == applied
