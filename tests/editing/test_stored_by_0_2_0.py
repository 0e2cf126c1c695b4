"""What 0.2.0 stored after `standardize`, two exports and five unsaved answers."""

import pytest

from paleoannot.editing.workspace import Workspace
from tests.editing.released import RELEASED, as_released
from tests.lipd_files import columns_of, metadata_of
from tests.questions.running import run

STORED = RELEASED.with_name("0.2.0")


@pytest.fixture
def path(tmp_path, home):
    return as_released(tmp_path / "corals", home, STORED)


def test_its_unsaved_answers_resume(path):
    workspace = Workspace()
    workspace.resume(workspace.recall([path]))
    workspace.save(path)
    workspace.close()
    (_, d18o, sst), metadata = columns_of(path), metadata_of(path)
    assert (metadata["archiveType"], metadata["geo"]["geometry"]["coordinates"][1]) == ("Sclerosponge", -27.5)
    assert (d18o["proxy"], sst["interpretation"][1]["seasonality"]) == ("d18O", "Annual")
    assert "proxy" in sst["notKnown"]


def test_its_originals_go_back(path):
    assert run("restore", path.parent).exit_code == 0
    assert path.read_bytes() == next(STORED.rglob("*.original")).read_bytes()


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx"])
def test_its_unedited_sheets_change_nothing(path, name):
    assert run("apply", STORED / name, path).stderr == "Made 0 changes in 0 of 1 file.\n"


def test_its_edited_sheet_applies(path, tmp_path):
    sheet = tmp_path / "sheet.csv"
    sheet.write_bytes((STORED / sheet.name).read_bytes().replace(b'"degC"', b'"degK"'))
    assert run("apply", sheet, path).exit_code == 0
    assert columns_of(path)[2]["units"] == "degK"
