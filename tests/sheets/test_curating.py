"""A curator's decisions in a sheet, and text that must come back as it left."""

import pytest
from openpyxl import load_workbook

from paleoannot.lipd import read
from tests.lipd_files import make_lipd, metadata_of
from tests.questions.running import contents, run
from tests.sheets.editing import UNITS, edit, rows_of, write

LONG = "Monthly oxygen isotopes from a Porites colony at the northern end of the reef. " + "More words. " * 20


def test_lipdverses_own_headings_record_the_decision(tmp_path):
    columns = [{"variableName": name, "TSid": name, "inCompilation": "iso2k_v1.0.0"} for name in "ab"]
    path, sheet = make_lipd(tmp_path / "a.lpd", columns), tmp_path / "qc.csv"
    said = {"QC Certification": "AB", "QC comments": "checked", "primaryTimeseries": "TRUE"}
    joining = {"TSid": "a", "inThisCompilation": "TRUE", "inCompilation": "Temp12k"}
    write(sheet, [joining | said, {"TSid": "b", "inThisCompilation": "NA"}])
    assert "name the compilation" in run("apply", sheet, path, "--dry-run").output
    assert run("apply", sheet, path, "--compilation", "Mine").exit_code == 0
    first, second = read(path).columns
    assert (first.compilations, second.compilations) == (["iso2k", "Temp12k", "Mine"], ["iso2k"])
    assert [*map(first.get, ("QCCertification", "QCnotes", "primaryTimeseries"))] == ["AB", "checked", "yes"]
    run("export", path, "-o", sheet, "--force", "--compilation", "mine")
    assert [row["inThisCompilation"] for row in rows_of(sheet)] == ["yes", "no"]
    edit(sheet, 0, inThisCompilation="no")
    edit(sheet, 1, paleoData_inCompilation="Other")
    run("apply", sheet, path, "--compilation", "mine")
    assert [column.compilations for column in read(path).columns] == [["iso2k", "Temp12k"], ["Other"]]


def test_chronologies_are_left_out_unless_asked_for(folder, tmp_path):
    for options, count in (([], 0), (["--chronologies"], 3)):
        run("export", folder, "-o", sheet := tmp_path / "own.csv", *options)
        assert sum(row["column"].startswith("c") for row in rows_of(sheet)) == count


def test_numbers_are_numbers_and_a_workbook_lists_the_terms(folder, sheet):
    assert [rows_of(sheet)[1][key] for key in ("minYear", "geo_elevation")] == ["1990", "-6"]
    run("export", folder, "-o", path := sheet.with_suffix(".xlsx"))
    book = load_workbook(path)
    cells = {heading.value: cell for heading, cell in zip(book["QC"][1], book["QC"][3], strict=True)}
    assert [cells[key].value for key in ("minYear", "geo_latitude")] == [1990, 27.9]
    [rule] = [each for each in book["QC"].data_validations.dataValidation if cells[UNITS].coordinate in each]
    assert "permil" in [cell.value for (cell,) in book["Terms"][rule.formula1.removeprefix("Terms!")]]


@pytest.mark.parametrize("text", ["a_x0041_b", "_x005F_x0041_", "<r>x</r>", "_x000D_"])
def test_a_workbook_gives_back_the_text_that_it_was_given(tmp_path, text):
    make_lipd(tmp_path / "a.lpd", [{"variableName": "a", "notes": text}])
    before = contents(tmp_path)
    run("export", tmp_path, "-o", sheet := tmp_path / "a.xlsx")
    assert run("apply", sheet, tmp_path).exit_code == 0
    assert contents(tmp_path) == before


@pytest.mark.parametrize("stamped", [True, False])
@pytest.mark.parametrize(
    "change", [lambda t: t[:-1], lambda t: t[:30], lambda t: t[:-12] + "head…", lambda t: "New " + t[8:-1]]
)
def test_no_edit_of_a_shortened_copy_replaces_the_whole_text(tmp_path, change, stamped):
    path, sheet = make_lipd(tmp_path / "a.lpd", description=LONG), tmp_path / "a.csv"
    run("export", path, "-o", sheet)
    rows = [{k: v for k, v in row.items() if stamped or k != "exported"} for row in rows_of(sheet)[1:2]]
    write(sheet, [rows[0] | {"dataSet_description": change(rows[0]["dataSet_description"])}])
    assert "only the start" in run("apply", sheet, path).output
    assert metadata_of(path)["description"] == LONG


def test_the_whole_text_may_be_cut_short_where_it_stands(tmp_path):
    path, sheet = make_lipd(tmp_path / "a.lpd", description=LONG), tmp_path / "a.csv"
    run("export", path, "-o", sheet)
    edit(sheet, 0, dataSet_description=LONG[:23])
    run("apply", sheet, path)
    assert metadata_of(path)["description"] == "Monthly oxygen isotopes"


@pytest.mark.parametrize("heading", ["notes", "Description"])
def test_private_remarks_stay_out_of_the_file_without_the_stamps_too(folder, sheet, heading):
    before = contents(folder)
    write(sheet, [{"TSid": row["TSid"], UNITS: row[UNITS], heading: "sloppy"} for row in rows_of(sheet)[:3]])
    assert f"not read: {heading}" in run("apply", sheet, folder).output
    assert contents(folder) == before


def test_a_colleagues_export_brings_their_edits_and_undoes_none_of_mine(tmp_path):
    def set_in(path, column, field, value):
        run("set", field, value, "--column", f"1.1.{column}", path)

    mine, sheet = make_lipd(tmp_path / "mine/a.lpd"), tmp_path / "theirs.xlsx"
    set_in(mine, 1, "units", "CE")
    (theirs := tmp_path / "a.lpd").write_bytes(mine.read_bytes())
    for change in ((1, "units", "yr AD"), (2, "interpretation.variable", "salinity"), (3, "notes", "Theirs")):
        set_in(theirs, *change)
    set_in(mine, 2, "units", "permil")
    set_in(mine, 3, "notes", "Mine")
    run("export", theirs, "-o", sheet)
    result = run("apply", sheet, mine)
    assert result.exit_code == 1
    assert "this one says 'Mine', the sheet 'Theirs'" in result.output
    year, d18o, sst = read(mine).columns
    assert (year.get("units"), d18o.get("units"), sst.get("notes")) == ("yr AD", "permil", "Mine")
    assert d18o.get("interpretation.variable") == "salinity"
