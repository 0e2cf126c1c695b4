"""`update`, judged by the saved file."""

import csv
import json
import math
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paleoannot.checks.read_back import load_with_pylipd
from paleoannot.editing.draft import Draft
from paleoannot.editing.workspace import Step, Workspace
from paleoannot.importing.unattended import Options
from paleoannot.importing.updating import update_from
from paleoannot.lipd import read
from tests.lipd_files import columns_of, make_lipd, metadata_of, validate_bag
from tests.questions.running import run

FIRST = {
    "Depth (cm)": [1, 3, 5, 7, 9, 11],
    "Age (ka)": [0.12, 0.35, 0.61, 0.98, 1.31, 1.77],
    "Mg/Ca (mmol/mol)": [4.11, 4.02, 3.87, 3.95, 4.23, 4.31],
    "SST (degC)": [27.1, 26.8, 26.2, 26.5, 27.6, 27.9],
}


def write(path, columns):
    with path.open("w", newline="") as stream:
        csv.writer(stream).writerows([columns, *zip(*columns.values(), strict=True)])
    return path


def without(*headers):
    return {header: values for header, values in FIRST.items() if header not in headers}


def renamed(old, new, values=None):
    return {new if h == old else h: values if h == old and values else v for h, v in FIRST.items()}


def numbers(path, table=0):
    return {
        c.name: [None if math.isnan(n) else n for n in c.numbers()] for c in read(path).tables[table].columns
    }


@pytest.fixture
def made(tmp_path):
    """Made from FIRST, and annotated."""
    path = tmp_path / "core.lpd"
    site = ("archiveType=MarineSediment", "geo.latitude=1", "geo.longitude=-90")
    run("new", "--yes", write(tmp_path / "core.csv", FIRST), *(f"--set={each}" for each in site))
    for field, value, column in [
        ("variableName", "temperature", "1.1.4"),
        ("inferredFrom", "1.1.3", "1.1.4"),
        ("interpretation.variable", "temperature", "1.1.4"),
        ("units", "yr ka", "1.1.2"),
    ]:
        assert run("set", field, value, path, "--column", column).exit_code == 0
    return path


def update(path, columns, *options):
    return run("update", path, write(path.with_name("revised.csv"), columns), *options)


def test_rows_values_and_columns_arrive_and_every_id_and_annotation_stays(made):
    before, original = columns_of(made), made.read_bytes()
    revised = {header: [*values, values[-1] + 1] for header, values in reversed(FIRST.items())}
    revised["SST (degC)"][2] = 26.3
    result = update(made, revised | {"d18O (permil)": [-2.1, -2.0, -1.7, -1.9, -2.2, -2.4, -2.3]})
    assert result.exit_code == 0
    for said in ("7 rows, 1 added", "'26.2 in row 3' has been replaced by '26.3'", "'7 values' was added"):
        assert said in result.stdout
        assert said in json.dumps(metadata_of(made)["changelog"][0])
    assert columns_of(made)[:4] == before
    assert numbers(made)["temperature"] == revised["SST (degC)"]
    assert numbers(made)["d18O"][-1] == -2.3
    assert metadata_of(made)["changelog"][0]["version"] == "1.1.0"
    validate_bag(made)
    load_with_pylipd(made)
    run("restore", "--force", made)
    assert made.read_bytes() == original


def test_the_same_values_in_another_notation_change_nothing(made):
    original = made.read_bytes()
    result = update(made, {header: [f"{value:.3f}" for value in values] for header, values in FIRST.items()})
    assert (result.exit_code, made.read_bytes()) == (0, original)


def test_a_column_under_another_header_is_known_by_its_values(made):
    tsid = columns_of(made)[3]["TSid"]
    assert (
        update(made, renamed("SST (degC)", "Final (degC)", [27.1, 26.8, 26.2, 26.5, 27.6, 28])).exit_code == 0
    )
    column = columns_of(made)[3]
    assert (column["TSid"], column["variableName"]) == (tsid, "temperature")
    assert column["variableNameOriginal"] == "Final (degC)"


@pytest.mark.parametrize(
    ("columns", "question"),
    [
        (without("SST (degC)"), "gone:1.1.4"),
        (renamed("SST (degC)", "Other", [1.5, 2.5, 7, 4, 5, 6]), "gone:1.1.4"),
        (renamed("Age (ka)", "Age (yr BP)", [120, 350, 610, 980, 1310, 1770]), "units:1.1.2"),
        (renamed("Age (ka)", "Age", [120, 350, 610, 980, 1310, 1770]), "scale:1.1.2"),
        (renamed("Mg/Ca (mmol/mol)", "Sr/Ca (mmol/mol)"), "name:1.1.3"),
        ({header: [value * 3 + 100 for value in values] for header, values in FIRST.items()}, "table:1.1"),
    ],
)
@pytest.mark.parametrize("option", ["--yes", "--force"])
def test_unattended_a_question_is_named_and_nothing_is_written(made, columns, question, option):
    original = made.read_bytes()
    result = update(made, columns, option, "--json")
    assert (result.exit_code, made.read_bytes()) == (1, original)
    assert [json.loads(line)["question"] for line in result.stdout.splitlines()] == [question]


def test_a_gone_column_that_is_kept_stays_with_its_depths(made):
    columns = {header: [values[0] / 2, *values[:-1]] for header, values in without("SST (degC)").items()}
    assert "but for its 1 value in rows that are gone" in update(made, columns).stderr
    assert update(made, columns, "--answer", "gone=keep").exit_code == 0
    assert numbers(made)["temperature"] == [None, *FIRST["SST (degC)"][:-1]]


def test_a_gone_column_that_is_removed_takes_its_links_along(made):
    result = update(made, without("Mg/Ca (mmol/mol)"), "--answer", "gone:1.1.3=remove")
    assert "temperature (1.1.4) was inferred from Mg/Ca (1.1.3)" in result.stderr
    assert [*numbers(made).values()] == [*without("Mg/Ca (mmol/mol)").values()]
    assert "inferredFrom" not in columns_of(made)[2]


def test_a_gone_column_can_be_one_of_the_new(made):
    tsid, values = columns_of(made)[3]["TSid"], [25.1, 24.8, 24.2, 24.5, 25.6, 25.9]
    assert update(made, renamed("SST (degC)", "Bayes", values), "--answer", "gone:1.1.4=4").exit_code == 0
    assert (numbers(made)["temperature"], [c["TSid"] for c in columns_of(made)][3:]) == (values, [tsid])


@pytest.mark.parametrize(
    ("header", "answer", "units"),
    [
        ("Age (yr BP)", "units=new", "yr BP"),
        ("Age (yr BP)", "units=keep", "yr ka"),
        ("Age", "scale=yr BP", "yr BP"),
    ],
)
def test_an_answer_about_units_holds_for_the_next_update(made, header, answer, units):
    columns = renamed("Age (ka)", header, [120, 350, 610, 980, 1310, 1770])
    assert update(made, columns, "--answer", answer).exit_code == 0
    assert columns_of(made)[1]["units"] == units
    assert columns_of(made)[1].get("unitsOriginal") != "ka"
    assert "no change" in update(made, columns).stderr


def test_tables_of_one_shape_are_told_apart_and_one_that_is_not_given_stays(tmp_path):
    other = {header: [value + 0.5 for value in values] for header, values in FIRST.items()}
    path = tmp_path / "two.lpd"
    run("new", "--yes", write(tmp_path / "a.csv", FIRST), write(tmp_path / "b.csv", other), "-o", path)
    other["SST (degC)"][0] = 20
    assert "table 1.1 (two.paleo1measurement1.csv) is not in the source" in update(path, other).stderr
    assert [numbers(path, table)["SST"][0] for table in (0, 1)] == [27.1, 20]


def test_an_unrelated_source_and_text_in_an_axis_are_refused(tmp_path):
    path = make_lipd(tmp_path / "a.lpd")
    assert "`new --add-to` adds tables" in update(path, without("SST (degC)")).exception.reason
    columns = {
        "year": [1990, 1991, 1992, "modern"],
        "d18o": [-3.1, -3.4, -3, -2.9],
        "sst": [25.1, 26, 25.5, 24.8],
    }
    assert update(path, columns).exit_code == 1
    assert "changelog" not in metadata_of(path)


def test_stored_statistics_follow_the_values(tmp_path):
    stated = {
        "variableName": "x",
        "values": [1.5, 2.5, 4],
        "hasMaxValue": 4,
        "hasResolution": {"hasMinValue": 1},
    }
    path = make_lipd(tmp_path / "a.lpd", [{"variableName": "year"}, stated])
    update(path, {"year": [1, 2, 3, 4], "x": [1.5, 2.5, 4, 9]})
    assert (columns_of(path)[1]["hasMaxValue"], "hasResolution" in columns_of(path)[1]) == (9, False)


def test_in_the_app_it_can_be_undone_and_outlives_a_crash(made):
    source = write(made.with_name("revised.csv"), without("SST (degC)") | {"Sr": [1, 4, 2, 8, 5, 7]})
    workspace = Workspace()
    dataset = workspace.draft(made).dataset
    workspace.do(
        Step("update", {made: update_from(dataset, [source], Options(answers={"gone": "remove"})).edits})
    )
    assert [(c.id, c.name) for c in dataset.columns[2:]] == [("1.1.3", "Mg/Ca"), ("1.1.5", "Sr")]
    workspace.undo()
    assert (dataset.columns[-1].numbers(), workspace.draft(made).changes()) == (FIRST["SST (degC)"], [])
    workspace.redo()
    workspace.close()
    later = Workspace()
    later.resume(later.recall([made]))
    later.save(made)
    assert numbers(made)["Sr"] == [1, 4, 2, 8, 5, 7]


@settings(max_examples=25)
@given(st.integers())
def test_after_any_revision_each_id_has_its_columns_new_values(tmp_path_factory, seed):
    random = Random(seed)
    folder = tmp_path_factory.mktemp("revision")
    rows = [
        [depth, *(round(random.uniform(n, n + 1) + depth / 7, 3) for n in range(3))] for depth in range(1, 21)
    ]
    headers = ["depth", "Ti", "Fe", "Zr"]
    old = [{"variableName": h, "notes": h, "values": [row[n] for row in rows]} for n, h in enumerate(headers)]
    draft = Draft(read(make_lipd(folder / "a.lpd", old)))
    rows = [[*row] for row in random.sample(rows, random.randint(12, 20))] + [
        [30, 1.1, 2.2, 3.3]
    ] * random.randint(0, 2)
    rows[0][random.randint(1, 3)] = 7.77
    order = random.sample(range(4), 4)
    names = [h + " final" * (random.random() < 0.3) for h in headers]
    source = write(folder / "b.csv", {names[n]: [row[n] for row in rows] for n in order})
    plan = update_from(draft.dataset, [source], Options())
    assert not plan.questions
    draft.reset(plan.edits)
    draft.save()
    found = {(c.tsid, c.get("notes")): c.numbers() for c in read(folder / "a.lpd").columns}
    assert found == {(f"a.paleo1-{n + 1}", h): [row[n] for row in rows] for n, h in enumerate(headers)}
