"""Keep one file of a record, fill its gaps, and set the other aside."""

import pytest

import paleoannot
from tests.checks.running import run_cli, wiggles
from tests.compilation.records import several
from tests.lipd_files import metadata_of


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "in"
    several(folder / "whole.lpd", d18O=wiggles(1), d13C=wiggles(2))
    several(folder / "part.lpd", d18O=wiggles(1))
    run_cli("set", "notes", "Only the copy says this", folder / "part.lpd")
    return folder


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    "resolve",
    [
        lambda folder: run_cli("duplicates", folder, "--resolve"),
        lambda folder: paleoannot.open(folder).resolve_duplicates(),
    ],
    ids=["command", "python"],
)
def test_the_fuller_file_is_kept_and_all_can_be_restored(folder, resolve):
    before = contents(folder)
    resolve(folder)
    assert sorted(after := contents(folder)) == ["part.lpd.duplicate", "whole.lpd"]
    assert after["part.lpd.duplicate"] == before["part.lpd"]
    assert metadata_of(folder / "whole.lpd")["notes"] == "Only the copy says this"
    assert run_cli("restore", folder).exit_code == 0
    assert contents(folder) == before


def test_a_dry_run_writes_nothing(folder):
    before = contents(folder)
    assert "part.lpd" in run_cli("duplicates", folder, "--resolve", "--dry-run").stdout
    assert contents(folder) == before


def test_a_copy_with_a_series_of_its_own_stays_until_a_person_chooses(folder):
    several(folder / "part.lpd", d18O=wiggles(1), temperature=wiggles(3))
    before = contents(folder)
    run_cli("duplicates", folder, "--resolve")
    assert contents(folder) == before
    run_cli("duplicates", folder, "--resolve", "--keep", folder / "part.lpd")
    assert sorted(contents(folder)) == ["part.lpd", "whole.lpd.duplicate"]


def test_python_copies_each_record_once(folder, tmp_path):
    paleoannot.open(folder).copy_files(tmp_path / "out")
    assert "whole.lpd" in contents(tmp_path / "out")
    assert contents(tmp_path / "out").items() <= contents(folder).items()
    assert len(paleoannot.open(tmp_path / "out")) == 2
