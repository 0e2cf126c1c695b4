import json
import zipfile

import numpy as np
import pytest
from click.testing import CliRunner

import paleoannot
from paleoannot.checks import check_dataset
from paleoannot.cli.main import cli
from paleoannot.columns.age_depth import age_depth, ensemble_of
from paleoannot.importing.age_models.bacon import slump_readings
from paleoannot.lipd import read
from paleoannot.lipd.age_models import age_models, member_values
from tests.lipd_files import make_lipd

DATES = "labID,\t\tage,\terror,\tdepth,cc\ntop,-60,1,0,0\nOS-1,900,30,20,1\nOS-2,1900,40,45,1\n"
SETTINGS = "0 #d.min\n47 #d.max\n{slump} #slump\n{bcad} #BCAD\n1 #cc\ncm #depth.unit\nyr#age.unit\n"


def run(*arguments):
    return CliRunner().invoke(cli, [*map(str, arguments)], catch_exceptions=False)


def bacon_run(folder, thickness=5, sections=10, slump=(), bcad=0, seed=1):
    """An older run, whose last depth is no section's edge. Returns the ages of each member at each depth."""
    folder.mkdir(exist_ok=True)
    random = np.random.default_rng(seed)
    tops, rates = random.normal(-60, 2, 200), random.gamma(8, 5, (200, sections))
    depths = np.arange(48.0)
    along = depths - (depths.clip(*slump) - slump[0]) if slump else depths
    edges = np.arange(sections + 1) * thickness
    ages = np.array(
        [
            np.interp(along, edges, top + thickness * np.cumsum([0, *own]))
            for top, own in zip(tops, rates, strict=True)
        ]
    ).T
    stem = folder / f"CORE_{sections}"
    np.savetxt(f"{stem}.out", np.column_stack([tops, rates, [0.3] * 200, [80] * 200]), "%.6g")
    summary = np.column_stack([*np.percentile(ages, (2.5, 97.5, 50), axis=1), ages.mean(axis=1)])
    table = np.column_stack([depths, 1950 - summary if bcad else summary])
    np.savetxt(f"{stem}_ages.txt", table, "%.1f", "\t", header="depth\tmin\tmax\tmedian\tmean", comments="")
    control = f"Cal 1 : IntCal20;\nBacon 0: FixT, {sections}, 0, 9, 1, 1, 3, 1, 1, 1, 0, {along[-1]};\n"
    stem.with_suffix(".bacon").write_text(control)
    (folder / "CORE.csv").write_text(DATES)
    (folder / "CORE_settings.txt").write_text(SETTINGS.format(slump="".join(map(str, slump)), bcad=bcad))
    return ages


@pytest.fixture
def record(tmp_path):
    depth = {"variableName": "depth", "units": "cm", "values": [1, 10.5, 40]}
    return make_lipd(tmp_path / "a.lpd", [depth, {"variableName": "d18O", "values": [1, 2, 3]}])


def model_of(path):
    (model,) = age_models(read(path))
    return model


def units_of(table):
    return {column.name: column.get("units") for column in table.columns}


@pytest.mark.parametrize(
    "how", [{}, {"thickness": 2, "sections": 24}, {"slump": (12, 17), "sections": 9}, {"bcad": 1}], ids=str
)
def test_a_bacon_folder_gives_its_dates_summary_and_members(tmp_path, record, how):
    ages = bacon_run(tmp_path / "run", **how)
    assert run("new", "--yes", tmp_path / "run", "--add-to", record).exit_code == 0
    model = model_of(record)
    assert (model.method, units_of(model.ensemble)) == ("Bacon", {"depth": "cm", "ageEnsemble": "yr BP"})
    assert np.abs(member_values(model.members) - ages).max() < 0.1
    central, units = ("year", "yr AD") if "bcad" in how else ("age", "yr BP")
    assert units_of(model.summary)[central] == units
    dates = {column.name: column.cells() for column in model.dates[0].columns}
    assert (dates["age14C"], dates["age14CUnc"]) == (["NaN", "900", "1900"], ["NaN", "30", "40"])
    assert (dates["age"], dates["depth"]) == (["-60", "NaN", "NaN"], ["0", "20", "45"])


def test_pylipd_finds_the_ensemble_and_a_series_gets_it(tmp_path, record):
    from pylipd.lipd import LiPD

    ages = bacon_run(tmp_path / "run")
    opened = paleoannot.open(record)
    opened.add_table(tmp_path / "run" / "CORE_10.out")
    opened.save()
    loaded = LiPD()
    loaded.load(str(record))
    (found,) = loaded.get_ensemble_tables().to_dict("records")
    assert np.allclose(found["ensembleVariableValues"], ages, atol=0.1)
    expected = [ages[1], (ages[10] + ages[11]) / 2, ages[40]]
    assert np.allclose(ensemble_of(read(record).paleo_columns[1]), expected, atol=0.1)
    plot = age_depth(model_of(record))
    assert [(date.depth, date.is_radiocarbon) for date in sorted(plot.dates)] == [(0, 0), (20, 1), (45, 1)]
    assert np.allclose(plot.low, np.percentile(ages, 2.5, axis=1), atol=0.1)


def test_every_file_of_a_run_can_be_given_renamed_or_not(tmp_path, record):
    bacon_run(folder := tmp_path / "run")
    (folder / "CORE_10.out").rename(folder / "CORE_10_ou.txt")
    (folder / "CORE_10.bacon").rename(folder / "CORE_10_bacon.txt")
    (folder / "CORE_depths.txt").write_text("1\n2\n3\n")
    assert run("new", "--yes", *sorted(folder.iterdir()), "--add-to", record).exit_code == 0
    assert model_of(record).ensemble and len(read(record).tables) == 2


def test_several_runs_are_a_question(tmp_path, record):
    bacon_run(tmp_path / "run")
    ages = bacon_run(tmp_path / "run", thickness=2, sections=24, seed=2)
    before = record.read_bytes()
    result = run("new", "--yes", tmp_path / "run", "--add-to", record)
    assert (result.exit_code, "CORE_10_ages.txt, CORE_24_ages.txt" in result.stderr) == (1, True)
    assert record.read_bytes() == before
    run("new", "--yes", tmp_path / "run", "--add-to", record, "--answer", "run=CORE_24")
    assert np.allclose(member_values(model_of(record).members), ages, atol=0.1)


def test_a_thickness_that_nothing_shows_is_asked_for(tmp_path, record):
    ages = bacon_run(folder := tmp_path / "run")
    (folder / "CORE_10_ages.txt").unlink()
    result = run("new", "--yes", folder, "-o", tmp_path / "b.lpd")
    assert (result.exit_code, "thickness=5" in result.stderr, age_models(read(tmp_path / "b.lpd"))) == (
        1,
        True,
        [],
    )
    assert run("new", "--yes", folder, "--add-to", record, "--answer", "thickness=5").exit_code == 0
    assert np.allclose(member_values(model_of(record).members)[:10], ages[::5], atol=0.1)


def test_draws_of_another_run_are_not_written(tmp_path, record):
    bacon_run(folder := tmp_path / "run")
    draws = np.loadtxt(folder / "CORE_10.out")
    draws[:, 1:6] *= 2
    np.savetxt(folder / "CORE_10.out", draws, "%.6g")
    result = run("new", "--yes", folder, "--add-to", record)
    assert (result.exit_code, "own medians" in result.stderr, model_of(record).ensemble) == (1, True, None)


def test_a_cut_file_of_draws_is_refused_with_its_line(tmp_path, record):
    bacon_run(folder := tmp_path / "run")
    (folder / "CORE_10.out").write_bytes((folder / "CORE_10.out").read_bytes()[:-40])
    assert "CORE_10.out: cannot be read: line 200" in run("new", "--yes", folder, "--add-to", record).stderr


def test_slumps_that_were_written_with_nothing_between_them_are_parted():
    assert [*slump_readings("10.512.13234.358.563.5", 0, 80)] == [(10.5, 12.1, 32, 34.3, 58.5, 63.5)]


def test_clam_states_its_units_and_each_run_finds_its_own_settings(tmp_path, record):
    for method, best in (("interpolated", 5), ("smooth_spline", 7)):
        ages = f"depth\tmin95%\tmax95%\tbest\tacc.rate\n0\t1\t9\t{best}\t2\n10\t20\t40\t30\t2\n"
        (tmp_path / f"C_{method}_ages.txt").write_text(ages)
        (tmp_path / f"C_{method}_settings.txt").write_text(
            f"Settings (square brackets give names)\n{method}\n[BCAD=FALSE]\n1 [every] mm [depth]\n"
        )
    (tmp_path / "C.csv").write_text("ID,C14_age,cal_BP,error,reservoir,depth\na,,0,5,,0\nb,80,,30,,9\n")
    assert run("new", "--yes", tmp_path / "C_smooth_spline_ages.txt", "--add-to", record).exit_code == 0
    model = model_of(record)
    plot = age_depth(model)
    assert (model.method, plot[:6]) == ("clam", ("mm", "yr BP", [0, 10], [7, 30], [1, 20], [9, 40]))
    metadata = zipfile.ZipFile(record).read(read(record).archive.metadata_name)
    assert json.loads(metadata)["chronData"][-1]["model"][0]["method"]["parameters"].startswith("smooth")


def test_units_that_no_file_states_are_asked_and_the_answer_completes_the_same_model(tmp_path, record):
    source = tmp_path / "in_admodel.txt"
    header = "Depth\tMedian age\tMean age\t95.4% age\t68.2% age\t68.2% age\t95.4% age\tMedian SAR\t"
    source.write_text(f"Undatable run on 1\n{header}\n1\t5\t5\t1\t3\t7\t9\t2\n2\t15\t15\t11\t13\t17\t19\t2\n")
    result = run("new", "--yes", source, "--add-to", record)
    assert (result.exit_code, "depth-units=" in result.stderr, "datum=" in result.stderr) == (1, True, True)
    assert not any(units_of(model_of(record).summary).values())
    run("new", "--yes", source, "--add-to", record, "--answer", "depth-units=m", "--answer", "datum=b2k")
    assert age_depth(model_of(record))[:6] == ("m", "yr b2k", [1, 2], [5, 15], [1, 11], [9, 19])


MATRIX = np.array([[depth, *(depth * 100 + np.linspace(0.5, 15, 30))] for depth in (1, 20, 30, 50)])


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(",".join(map(str, row)) for row in MATRIX),
        "\r\n".join(";".join(map(str, row)).replace(".", ",") for row in MATRIX) + "\r\n\r\n",
        "\n".join("\t".join(map(str, [*row[1:], row[0]])) for row in MATRIX),
        "A title\n"
        + ",".join(["Depth", *map(str, range(30))])
        + "".join(f"\n{str(r.tolist())[1:-1]}" for r in MATRIX),
        '"","depth",'
        + ",".join(f'"V{n}"' for n in range(30))
        + "".join(f'\n"{n}",' + ",".join(map(str, row)) for n, row in enumerate(MATRIX, 1)),
    ],
    ids=["bare", "decimal commas", "depth last", "numbered members", "R's row names"],
)
def test_a_matrix_is_an_ensemble_however_it_was_saved(tmp_path, record, text):
    (tmp_path / "m.csv").write_text(text, newline="")
    answers = ("--answer", "depth-units=cm", "--answer", "datum=BP")
    assert run("new", "--yes", tmp_path / "m.csv", "--ensemble", "--add-to", record, *answers).exit_code == 0
    model = model_of(record)
    assert member_values(model.members).tolist() == MATRIX[:, 1:].tolist()
    assert age_depth(model).depths == [1, 20, 30, 50] and "age" in units_of(model.summary)
    assert not [each for each in check_dataset(read(record)) if "ensemble" in each.rule]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [(MATRIX[:, 1:], "no column of depths"), ([*MATRIX, MATRIX[0][:9]], "line 5 has 9 cells")],
)
def test_a_matrix_that_is_no_ensemble_is_refused(tmp_path, record, rows, cause):
    (tmp_path / "m.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
    assert cause in run("new", "--yes", tmp_path / "m.csv", "--ensemble", "--add-to", record).stderr


@pytest.mark.parametrize(
    ("rows", "units", "rules"),
    [(MATRIX[:3], "cm", ["depths"]), (MATRIX, "m", ["units", "depths"]), (MATRIX * 10, "mm", ["units"])],
)
def test_check_finds_an_ensemble_that_cannot_date_the_data(tmp_path, record, rows, units, rules):
    np.savetxt(tmp_path / "m.csv", rows, "%g", ",")
    run(
        "new",
        "--yes",
        tmp_path / "m.csv",
        "--ensemble",
        "--add-to",
        record,
        "--answer",
        f"depth-units={units}",
    )
    found = [each.rule for each in check_dataset(read(record)) if "ensemble" in each.rule]
    assert found == [f"sense.ensemble-{rule}" for rule in rules]


@pytest.mark.parametrize("row", ["n/a\t5\t9\t7\t7", "1\t(5)\t9\t7\t7", "1\t1.005,5\t9\t7\t7"])
def test_a_damaged_first_row_of_a_summary_is_refused_and_not_dropped(tmp_path, record, row):
    source = tmp_path / "CORE_3_ages.txt"
    source.write_text(f"depth\tmin\tmax\tmedian\tmean\n{row}\n2\t15\t19\t17\t17\n3\t25\t29\t27\t27\n")
    with pytest.raises(paleoannot.PaleoannotError, match="is not a depth with its ages"):
        paleoannot.open(record).add_table(source, answers={"depth-units": "cm", "datum": "BP"})


def test_a_damaged_first_row_of_a_matrix_is_not_taken_for_its_header(tmp_path, record):
    (source := tmp_path / "members.csv").write_text("depth,a,b\n#REF!,5,7\n2,15,17\n3,25,27\n")
    with pytest.raises(paleoannot.PaleoannotError, match="line 2 "):
        paleoannot.open(record).add_table(source, ensemble=True)
