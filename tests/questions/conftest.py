import pytest

from tests.questions.running import KILOYEARS, OLD, YEARS, make_ages


@pytest.fixture
def batch(tmp_path):
    for name, values in {"a": OLD, "b": OLD, "c": OLD, "years": YEARS, "ka": KILOYEARS}.items():
        make_ages(tmp_path / "batch" / f"{name}.lpd", values)
    return tmp_path / "batch"
