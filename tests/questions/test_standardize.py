import shutil
from importlib.util import find_spec
from pathlib import Path

from paleoannot import workers
from tests.lipd_files import columns_of, make_lipd, metadata_of, validate_bag
from tests.questions.running import contents, run


def test_it_respells_and_keeps_what_the_author_said(tmp_path):
    path = make_lipd(tmp_path / "a.lpd", archiveType="coral")
    assert run("standardize", tmp_path).exit_code == 0
    year, d18o, sst = columns_of(path)
    assert (year["units"], year["unitsOriginal"]) == ("yr AD", "AD")
    assert (d18o["variableName"], d18o["units"], d18o["datum"]) == ("d18O", "permil", "VPDB")
    assert (sst["variableName"], sst["variableNameOriginal"]) == ("temperature", "sst")
    assert metadata_of(path)["archiveType"] == "Coral"
    validate_bag(path)


def test_doubtful_matches_are_left_for_a_person(tmp_path):
    columns = [{"variableName": "age", "units": "yr"}, {"variableName": "temperature", "units": "blips"}]
    make_lipd(tmp_path / "a.lpd", columns)
    before = contents(tmp_path)
    result = run("standardize", tmp_path)
    assert contents(tmp_path) == before
    assert "Left for a person: 2 cells" in result.stdout
    assert "units: 'yr'" in result.stdout


def test_a_match_that_contradicts_the_column_is_not_safe(tmp_path):
    path = make_lipd(tmp_path / "a.lpd", [{"variableName": "Depth (cm)", "units": "m"}])
    run("standardize", path)
    assert columns_of(path)[0]["variableName"] == "Depth (cm)"


def test_a_column_of_text_is_not_renamed_depth(tmp_path):
    path = make_lipd(tmp_path / "a.lpd", [{"variableName": "Depth (cm)", "values": [1, "top", 3]}])
    assert run("standardize", path).exit_code == 0
    assert columns_of(path)[0]["variableName"] == "Depth (cm)"


def test_a_dry_run_prints_the_changes_and_writes_nothing(tmp_path, home):
    make_lipd(tmp_path / "a.lpd")
    before = contents(tmp_path)
    result = run("standardize", tmp_path, "--dry-run")
    assert "'per mil VPDB' has been replaced by 'permil'" in result.stdout
    assert contents(tmp_path) == before
    assert not any(home.iterdir())


def test_out_gets_every_file_and_leaves_the_inputs(tmp_path):
    make_lipd(tmp_path / "in/deep/a.lpd")
    make_lipd(tmp_path / "in/fine.lpd", [{"variableName": "depth", "units": "cm"}])
    before = contents(tmp_path / "in")
    run("standardize", tmp_path / "in", "--out", tmp_path / "out")
    assert contents(tmp_path / "in") == before
    assert columns_of(tmp_path / "out/deep/a.lpd")[1]["units"] == "permil"
    assert (tmp_path / "out/fine.lpd").read_bytes() == before[Path("fine.lpd")]


def test_an_unreadable_file_is_named_and_the_rest_are_done(tmp_path):
    (tmp_path / "a.lpd").write_text("not a zip")
    good = make_lipd(tmp_path / "b.lpd")
    result = run("standardize", tmp_path)
    assert result.exit_code == 1
    assert "a.lpd: not a LiPD file" in result.stderr
    assert columns_of(good)[1]["units"] == "permil"


def test_on_real_files_in_workers_a_second_run_changes_nothing(tmp_path, monkeypatch):
    samples = sorted(Path(find_spec("pylipd").origin).with_name("data").rglob("*.lpd"))
    for sample in samples[:12]:
        shutil.copyfile(sample, tmp_path / sample.name)
    original = contents(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(workers, "WORTH_WORKERS", 2)
        assert run("standardize", tmp_path).exit_code == 0
    first = contents(tmp_path)
    assert first != original
    assert "Made 0 changes" in run("standardize", tmp_path).stderr
    assert contents(tmp_path) == first
    run("restore")
    assert contents(tmp_path) == original
