import os

import pytest
from hypothesis import settings

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keep settings and state out of the real user's folders."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("PALEOANNOT_HOME", str(folder))
    return folder
