import pytest

from tests.lipd_files import CORAL_COLUMNS, make_lipd
from tests.questions.running import run

AWKWARD = [
    {"variableName": "=1+1", "units": "-", "proxy": "@x;=2", "TSid": "007"},
    {"variableName": " δ18O\n\x07two lines ", "units": "‰", "TSid": "1E5"},
    {
        "variableName": "'=kept",
        "units": "TRUE",
        "interpretation": [{"seasonality": "6,7,8"}, {"scope": "1-2"}],
    },
    {"variableName": "twin", "TSid": "same"},
    {"variableName": "twin", "TSid": "same"},
    {"variableName": "no id", "TSid": None},
]


@pytest.fixture
def folder(tmp_path):
    make_lipd(tmp_path / "data/a.lpd", chron=CORAL_COLUMNS)
    make_lipd(tmp_path / "data/deep/odd.lpd", AWKWARD)
    return tmp_path / "data"


@pytest.fixture
def sheet(folder):
    path = folder.parent / "sheet.csv"
    assert run("export", folder, "-o", path, "--chronologies").exit_code == 0
    return path
