import pytest

from paleoannot.ui.base_app import BaseApp
from tests.lipd_files import make_lipd


@pytest.fixture(autouse=True)
def _here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def _no_classifier(request, monkeypatch):
    """It is slow to load, and only its own tests look at it."""

    def fail(_):
        raise RuntimeError("no model")

    if "known_answers" not in request.fixturenames:
        monkeypatch.setattr(BaseApp, "classifier", fail)


def make_ages(path, values, units="yr"):
    return make_lipd(
        path, [{"variableName": "age", "variableType": "time", "units": units, "values": values}]
    )


@pytest.fixture
def folder(tmp_path):
    """Three files of ages in `yr`, a coral, and a file that cannot be read."""
    batch = tmp_path / "batch"
    for number, name in enumerate("abc"):
        make_ages(batch / f"{name}.lpd", [100, 4000, 9000 + number])
    make_lipd(batch / "reef [bold].lpd", archiveType="sclerosponge")
    (batch / "broken.lpd").write_bytes(b"")
    return batch
