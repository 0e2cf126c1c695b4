import pytest

from paleoannot.lipd import read
from paleoannot.questions.decide import Decider, decider_for
from paleoannot.ranking.lessons import Lessons
from tests.lipd_files import make_lipd


@pytest.fixture(scope="session")
def ranker(tmp_path_factory):
    """The bundled one."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PALEOANNOT_HOME", str(tmp_path_factory.mktemp("home")))
        return Decider().ranker


@pytest.fixture
def lessons():
    return Lessons()


@pytest.fixture
def decider(ranker, lessons):
    decider_for.cache_clear()
    made = Decider(lessons=lessons)
    made.ranker = ranker
    return made


@pytest.fixture
def opened(tmp_path):
    """Build a file from columns and root keys, and open it."""

    def build(*columns, **root):
        return read(make_lipd(tmp_path / f"file{len(list(tmp_path.iterdir()))}.lpd", list(columns), **root))

    return build
