"""Every field goes through a sheet, under LiPDverse's headings, old and new."""

import shutil
from pathlib import Path

import pytest

from paleoannot.lipd import read
from paleoannot.schema.fields import all_fields
from paleoannot.schema.past import SLOTS, past_terms
from paleoannot.sheets import export
from paleoannot.sheets.headings import Slot, meaning_of
from tests.lipd_files import CORAL_COLUMNS, columns_of, make_lipd, metadata_of
from tests.questions.running import contents, run
from tests.sheets.editing import UNITS, edit, rows_of

RELEASED = Path(__file__).parents[1] / "released/sheets"
BY_TYPE = {"number": "1.25", "latitude": "27.5", "longitude": "34.5", "metres": "-7", "boolean": "yes"}
BY_TYPE |= {"doi": "10.1029/2019PA003632", "people": "Cobb, K.; Charles, C."}
TWO_SCOPES = [{"variable": "seawaterIsotope", "scope": "isotope"}, {"variable": "T", "scope": "climate"}]


def sample(field):
    if field.type == "past":
        return next(iter(past_terms(SLOTS[field.key])))
    if field.type == "integer":
        return str(int(field.least) + 1)
    return "year" if field.name == "inferredFrom" else BY_TYPE.get(field.type, f"my {field.key}")


def value_in(path, field):
    dataset = read(path)
    return (dataset.column("1.1.2") if field.on_column else dataset).get(field.name)


def test_every_field_is_set_read_and_cleared(tmp_path):
    path, sheet = make_lipd(tmp_path / "a.lpd"), tmp_path / "sheet.csv"
    slots = {field: Slot.of(field) for field in all_fields()}
    assert all(meaning_of(slot.heading) == slot for slot in slots.values())
    run("export", path, "-o", sheet)
    edit(sheet, 1, **{slot.heading: sample(field) for field, slot in slots.items()})
    result = run("apply", sheet, path)
    assert result.exit_code == 0, result.stderr
    assert {field: value_in(path, field) for field in slots} == {field: sample(field) for field in slots}
    applied = path.read_bytes()
    assert (run("apply", sheet, path).exit_code, path.read_bytes()) == (0, applied)

    run("export", path, "-o", sheet, "--force")
    row = rows_of(sheet)[1]
    shown = {
        field: row[field.name if field.unique else slot.heading].lstrip("'") for field, slot in slots.items()
    }
    assert shown == {field: sample(field) for field in slots}
    edit(sheet, 1, **{slot.heading: "" for field, slot in slots.items() if not field.required})
    assert run("apply", sheet, path).exit_code == 0
    assert [field.name for field in slots if bool(value_in(path, field)) != field.required] == []


def test_all_fields_gives_each_a_heading(tmp_path):
    run("export", make_lipd(tmp_path / "a.lpd"), "-o", sheet := tmp_path / "sheet.csv", "--all-fields")
    shown = {
        (slot.field, slot.on_column) for h in rows_of(sheet)[0] if isinstance(slot := meaning_of(h), Slot)
    }
    assert {(f.name, f.on_column) for f in all_fields()} - shown == {("interpretation.scope", True)}
    assert "Made 0 changes" in run("apply", sheet, tmp_path).stderr


def test_a_name_is_edited_where_it_stands_but_not_given_twice(folder, sheet):
    edit(sheet, 0, dataSetName="Reef.Cobb.2003")
    edit(sheet, 7, dataSetName="Reef.Cobb.2003")
    assert "to both" in run("apply", sheet, folder).stderr
    edit(sheet, 7, dataSetName="odd")
    assert run("apply", sheet, folder).exit_code == 0
    assert metadata_of(folder / "a.lpd")["dataSetName"] == "Reef.Cobb.2003"


def test_a_long_text_stands_whole_once_and_its_start_never_replaces_it(tmp_path):
    path, sheet = (
        make_lipd(tmp_path / "a.lpd", notes=(notes := "A long note. " * 30 + "End")),
        tmp_path / "s.csv",
    )
    run("export", path, "-o", sheet)
    first, second, _ = (row["dataSet_notes"] for row in rows_of(sheet))
    assert (first, second[-1]) == (notes, "…")
    edit(sheet, 1, dataSet_notes=f"{second} More.")
    assert "only the start" in run("apply", sheet, path).stderr
    assert metadata_of(path)["notes"] == notes


def test_none_applies_goes_through_a_sheet(folder, sheet):
    edit(sheet, 1, paleoData_proxy="none applies", climateInterpretation1_variable="Not known")
    run("apply", sheet, folder)
    assert not {"proxy", "interpretation"} & columns_of(folder / "a.lpd")[1].keys()
    run("export", folder, "-o", sheet, "--force")
    row = rows_of(sheet)[1]
    assert (row["paleoData_proxy"], row["climateInterpretation1_variable"]) == ("none applies", "not known")
    assert "Made 0 changes" in run("apply", sheet, folder).stderr


@pytest.fixture
def coral(tmp_path):
    columns = [CORAL_COLUMNS[0], CORAL_COLUMNS[1] | {"interpretation": TWO_SCOPES}, CORAL_COLUMNS[2]]
    return make_lipd(tmp_path / "a.lpd", columns)


def applying(coral, text):
    (sheet := coral.with_name("qc.csv")).write_text(text, encoding="utf-8")
    return run("apply", sheet, coral)


@pytest.mark.parametrize(
    "headings",
    [
        "climateVariable,seasonality,lat,paleoDataNotes,pub1_authors",
        "climateInterpretation1_variable,climateInterpretation1_seasonality,geo_latitude,paleoData_notes,pub1_author",
    ],
)
def test_a_real_sheet_counts_interpretations_within_their_scope(coral, headings):
    rows = "a.paleo1-2,a,T,Winter,27.8,NA,Cobb ; Charles,x\na.paleo1-3,a,salinity,NA,27.80,Ours,NA,NA\n"
    result = applying(coral, f"TSid,dataSetName,{headings},link\n{rows}")
    assert (result.exit_code, "not read: link" in result.stderr) == (0, True)
    _, d18o, sst = columns_of(coral)
    assert d18o["interpretation"] == [TWO_SCOPES[0], TWO_SCOPES[1] | {"seasonality": "Winter"}]
    assert (sst["interpretation"], sst["notes"]) == ([{"variable": "salinity", "scope": "climate"}], "Ours")
    assert read(coral).latitude == 27.8
    assert metadata_of(coral)["pub"][0]["author"] == [{"name": "Cobb"}, {"name": "Charles"}]


def test_a_new_interpretation_takes_its_headings_scope_and_leaves_no_gap(coral):
    headings = "TSid,isotopeInterpretation2_variable,environmentInterpretation2_variable"
    result = applying(coral, f"{headings}\na.paleo1-2,temperature,dust\n")
    assert columns_of(coral)[1]["interpretation"][2:] == [{"variable": "temperature", "scope": "isotope"}]
    assert "no environment interpretation 1" in result.stderr


def test_an_interpretation_with_no_scope_is_not_doubled(tmp_path):
    path = make_lipd(
        tmp_path / "a.lpd", [{"variableName": "x", "interpretation": [{"variable": "temperature"}]}]
    )
    assert "has no scope" in applying(path, "TSid,seasonality\na.paleo1-1,Annual\n").stderr
    applying(path, "TSid,climateVariable,seasonality\na.paleo1-1,temperature,Annual\n")
    assert columns_of(path)[0]["interpretation"] == [{"variable": "temperature", "seasonality": "Annual"}]


def test_what_r_and_spreadsheets_rewrite_is_no_edit(tmp_path):
    twins = [
        {
            "variableName": "d18O",
            "TSid": "T",
            "interpretation": [{"seasonality": "7 8 9", "scope": "climate"}],
        }
    ] * 2
    path = make_lipd(
        tmp_path / "a.lpd", twins, pub=[{"author": [{"name": "A, B"}, {"name": "C, D"}], "year": 2000.0}]
    )
    before = path.read_bytes()
    text = "TSid,proxy,units,seasonality,elevation,pub1_year,pub1_authors\n"
    text += 'T,NA,NaN,7 8 2009,-6.00,2000,"A, B ; C, D"\n'
    assert (applying(path, text).exit_code, path.read_bytes()) == (0, before)


def test_an_export_that_went_through_r_changes_nothing(folder, sheet):
    before = contents(folder)
    sheet.write_text(sheet.read_text(encoding="utf-8-sig").replace('""', "NA"), encoding="utf-8")
    result = run("apply", sheet, folder)
    assert (result.exit_code, contents(folder), "not read" in result.stderr) == (0, before, False)


def test_every_edited_column_that_is_not_read_is_named(folder, sheet):
    assert "not read" not in run("apply", sheet, folder).stderr
    own = dict.fromkeys([*(f"mine {n}" for n in range(12)), "notes", "maxYear", "findings"], "private")
    edit(sheet, 1, **own, unused="")
    named = run("apply", sheet, folder).stderr.partition("not read: ")[2].splitlines()[0].split(", ")
    assert set(named) == own.keys()
    assert "notes" not in metadata_of(folder / "a.lpd")


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx"])
def test_an_unedited_sheet_of_the_first_release_changes_nothing(tmp_path, name):
    shutil.copy(RELEASED / "a.lpd", tmp_path)
    assert run("apply", RELEASED / name, tmp_path).stderr == "Made 0 changes in 0 of 1 file.\n"


def test_a_sheet_of_the_first_release_still_applies(tmp_path):
    path, sheet = (Path(shutil.copy(RELEASED / name, tmp_path)) for name in ("a.lpd", "sheet.csv"))
    run("set", "units", "yr AD", path, "--column", "1.1.1")
    edit(sheet, 1, **{UNITS: ""}, notes="private")
    edit(sheet, 2, interpretation2_seasonality="Annual", paleoData_description="Changed")
    result = run("apply", sheet, path)
    year, d18o, sst = columns_of(path)
    assert (result.exit_code, year["units"], d18o.get("units")) == (0, "yr AD", None)
    assert [each.get("seasonality") for each in sst["interpretation"]] == [None, "Annual"]
    assert "not read: notes, paleoData_description" in result.stderr
    assert sst["description"].startswith("From δ18O")


def test_a_doi_is_made_bare_only_where_someone_edited_it(tmp_path):
    path, sheet = (
        make_lipd(tmp_path / "a.lpd", pub=[{"doi": "https://doi.org/10.1000/x"}]),
        tmp_path / "s.csv",
    )
    assert "Made 0 changes" in applying(path, "TSid,pub1_doi\na.paleo1-1,10.1000/x\n").stderr
    run("export", path, "-o", sheet)
    edit(sheet, 0, pub1_doi="10.1000/x")
    run("apply", sheet, path)
    assert metadata_of(path)["pub"] == [{"doi": "10.1000/x"}]


def test_a_sheet_too_large_to_apply_loses_its_rarest_fields_and_never_clears_them(tmp_path, monkeypatch):
    monkeypatch.setattr(export, "MOST_CELLS", 136)
    path = make_lipd(tmp_path / "a.lpd", [CORAL_COLUMNS[0] | {"datum": "1950"}, *CORAL_COLUMNS[1:]])
    sheet = tmp_path / "s.csv"
    assert "it lacks paleoData_datum;" in run("export", path, "-o", sheet).stderr
    edit(sheet, 1, paleoData_datum="VPDB")
    run("apply", sheet, path)
    assert [column.get("datum") for column in columns_of(path)] == ["1950", "VPDB", None]


def test_a_number_with_three_decimals_cannot_be_taken_for_thousands(tmp_path):
    site = {"geometry": {"type": "Point", "coordinates": [-120.036, 34.5]}}
    path, sheet = make_lipd(tmp_path / "a.lpd", geo=site), tmp_path / "sheet.csv"
    run("export", path, "-o", sheet)
    assert '"-120.0360"' in sheet.read_text(encoding="utf-8")
    run("set", "geo.longitude", "120.5 W", path)
    result = run("apply", sheet, path)
    assert (result.exit_code, metadata_of(path)["geo"]["geometry"]["coordinates"][0]) == (0, -120.5)
