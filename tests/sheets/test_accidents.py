"""What goes wrong in spreadsheets must not reach the files."""

import random

import openpyxl
import pytest

from paleoannot.sheets.shifts import displacement
from tests.lipd_files import columns_of, make_lipd, metadata_of
from tests.questions.running import contents, run
from tests.sheets.editing import UNITS, edit, rows_of, write


@pytest.mark.parametrize("heading", [UNITS, "paleoData_variableName", "TSid"])
@pytest.mark.parametrize(
    "accident",
    [lambda c: [c[0], *c[2:], ""], lambda c: [c[0], "", *c[1:-1]], sorted],
    ids=["up", "down", "sort"],
)
def test_a_column_that_left_its_rows_stops_everything(folder, sheet, heading, accident):
    before, rows = contents(folder), rows_of(sheet)
    rows[0]["paleoData_notes"] = "a sound edit"
    write(
        sheet,
        [row | {heading: cell} for row, cell in zip(rows, accident([r[heading] for r in rows]), strict=True)],
    )
    result = run("apply", sheet, folder)
    assert (result.exit_code, contents(folder)) == (1, before)
    assert f"the cells under {heading} seem to have" in str(result.exception)


def test_a_reordering_that_is_meant_can_be_trusted(folder, sheet):
    for index, units in enumerate(["degC", "AD", "per mil VPDB"]):
        edit(sheet, index, **{UNITS: units})
    assert run("apply", sheet, folder).exit_code == 1
    assert run("apply", sheet, folder, "--trust-sheet").exit_code == 0
    assert columns_of(folder / "a.lpd")[0]["units"] == "degC"


def test_a_row_that_shifted_sideways_is_left_out(folder, sheet):
    before, rows = contents(folder), rows_of(sheet)
    cells = [cell for heading, cell in rows[1].items() if heading != UNITS]
    rows[1] = dict(zip(rows[1], [*cells, ""], strict=True))
    write(sheet, rows)
    assert "shifted sideways" in run("apply", sheet, folder).stderr
    assert contents(folder) == before


def column_of(rng, rows=60):
    return rng.choices(["", "", "", "permil", "degC", "cm", "yr BP", "mm", "‰"], k=rows)


@pytest.mark.parametrize("seed", range(20))
def test_accidents_are_found_among_real_edits(seed):
    rng = random.Random(seed)
    then = column_of(rng)
    edited = [rng.choice(["new", ""]) if rng.random() < 0.05 else cell for cell in then]
    at = rng.randrange(40)
    for now in (edited[:at] + edited[at + 1 :] + [""], [*edited[:at], "", *edited[at:-1]], sorted(edited)):
        assert displacement(then, now)


@pytest.mark.parametrize("seed", range(20))
def test_ordinary_edits_are_not_taken_for_accidents(seed):
    rng = random.Random(seed)
    then = column_of(rng)
    for now in (
        [cell or "permil" for cell in then],
        [""] * len(then),
        [{"‰": "permil", "mm": ""}.get(cell, cell) for cell in then],
        [{"cm": "mm", "mm": "cm"}.get(cell, cell) for cell in then],
        [cell or above for above, cell in zip(["", *then], then, strict=False)],
        then[:10] + then[:10] + then[20:],
    ):
        assert displacement(then, now) is None


def test_a_whole_files_cells_deleted_with_shift_up_are_found():
    then = [value for value in ["Coral", "Wood", "Coral", "Wood"] for _ in range(40)]
    assert displacement(then, then[:40] + then[70:] + [""] * 30) == (50, "shifted up")


def test_an_export_without_its_stamps_undoes_no_later_work(folder, sheet):
    write(
        sheet,
        [{heading: cell for heading, cell in row.items() if heading != "exported"} for row in rows_of(sheet)],
    )
    run("standardize", folder)
    run("set", "units", "ppm", folder / "a.lpd", "--column", "1.1.3")
    run("set", "geo.siteName", "", folder / "a.lpd")
    later = contents(folder)
    result = run("apply", sheet, folder)
    assert (result.exit_code, contents(folder)) == (1, later)
    assert "'degC' may be out of date, as the file was changed to 'ppm'" in result.stderr
    edit(sheet, 1, paleoData_proxy="d18O")
    run("apply", sheet, folder)
    assert columns_of(folder / "a.lpd")[1]["proxy"] == "d18O"


@pytest.mark.parametrize(
    ("heading", "typed", "encoding"),
    [
        ("paleoData_proxy", "δ18O", "cp1252"),
        (UNITS, "‰", "ascii"),
        ("paleoData_notes", "Corrected δ18O of seawater", "cp1252"),
        ("geo_siteName", "Łódź", "cp1252"),
        ("geo_siteName", "Seppä", "ascii"),
        ("geo_siteName", "Озеро", "cp1251"),
        ("geo_siteName", "Černé", "cp1250"),
        ("paleoData_notes", "Î´18O", "utf-8"),
        ("paleoData_notes", "\ufffd18O", "utf-8"),
    ],
)
def test_garbled_text_is_never_written(tmp_path, heading, typed, encoding):
    path, sheet = make_lipd(tmp_path / "a.lpd"), tmp_path / "sheet.csv"
    before = path.read_bytes()
    run("export", path, "-o", sheet)
    write(sheet, [rows_of(sheet)[1] | {heading: typed}], encoding)
    result = run("apply", sheet, path)
    assert (result.exit_code, path.read_bytes()) == (1, before)
    assert "CSV UTF-8" in result.stderr


@pytest.mark.parametrize(
    ("typed", "encoding", "options"),
    [("Müritz", "cp1252", []), ("Озеро", "cp1251", ["--encoding", "cp1251"]), ("Łódź (?)", "utf-8", [])],
)
def test_text_that_arrived_whole_is_written(tmp_path, typed, encoding, options):
    path, sheet = make_lipd(tmp_path / "a.lpd"), tmp_path / "sheet.csv"
    run("export", path, "-o", sheet)
    cells = {"geo_siteName": typed, "paleoData_notes": "Is it calcite? See https://x.org/?id=1"}
    write(sheet, [rows_of(sheet)[1] | cells], encoding)
    assert run("apply", sheet, path, *options).exit_code == 0
    assert metadata_of(path)["geo"]["siteName"] == typed


@pytest.mark.parametrize(
    ("cells", "warning"),
    [({UNITS: "permil"}, "[sense."), ({"paleoData_variableName": "year"}, "renamed year")],
)
def test_a_doubtful_edit_is_named_before_it_is_saved(folder, sheet, cells, warning):
    edit(sheet, 2, **cells)
    assert warning in run("apply", sheet, folder, "--dry-run").stderr
    output = run("apply", sheet, folder).output
    assert output.index(warning) < output.index("a.lpd: 2 changes")


def test_a_point_among_decimal_commas_is_not_guessed(tmp_path):
    path = make_lipd(tmp_path / "a.lpd", geo={"geometry": {"coordinates": [34.3, 27.9, -1250]}})
    (sheet := tmp_path / "qc.csv").write_text("TSid;lat;elevation\na.paleo1-1;27,9;-1.250\n")
    assert run("apply", sheet, path).stderr == "Made 0 changes in 0 of 1 file.\n"
    sheet.write_text("TSid;lat;elevation\na.paleo1-1;27,9;-1.260\n")
    assert "could be -1260" in run("apply", sheet, path).stderr


def test_merging_like_cells_clears_nothing(folder):
    before, path = contents(folder), folder.parent / "sheet.xlsx"
    run("export", folder, "-o", path)
    book = openpyxl.load_workbook(path)
    column = [cell.value for cell in book.active[1]].index("geo_siteName") + 1
    book.active.merge_cells(start_row=2, end_row=7, start_column=column, end_column=column)
    book.save(path)
    assert (run("apply", path, folder).exit_code, contents(folder)) == (0, before)
