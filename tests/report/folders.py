"""The files that the report's tests are about."""

import random

from click.testing import CliRunner

from paleoannot.cli.main import cli
from tests.lipd_files import make_lipd

HOSTILE = "\"'></title></script><img src=x onerror=document.title=1><script>document.title=1</script>{{ 7 }}"
WALK = [round(random.Random(year).gauss(0, 1), 3) for year in range(80)]


def run(*arguments):
    return CliRunner().invoke(cli, [*map(str, arguments)], catch_exceptions=False)


def record(name="d18O", **keys):
    years = {"variableName": "year", "units": "yr AD", "values": range(1900, 1980)}
    return [years, {"variableName": name, "units": "per mil", "values": WALK, **keys}]


def site(east, north, name="Reef"):
    return {"geometry": {"coordinates": [east, north]}, "siteName": name}


def make_odd_files(folder):
    """A pair of duplicates, a file full of markup, and an empty one."""
    make_lipd(folder / "first.lpd", record())
    make_lipd(folder / "deep" / "second.lpd", record())
    make_lipd(
        folder / "hostile.lpd",
        [{"variableName": HOSTILE, "units": HOSTILE, "proxy": HOSTILE}] * 2,
        dataSetName=HOSTILE,
        archiveType=HOSTILE,
        geo=site(10, 50, HOSTILE + "\ud800"),
        pub=[{"title": HOSTILE, "doi": "javascript:document.title=1"}],
        changelog=[{"curator": HOSTILE, "changes": [f"units: '{HOSTILE}' has been replaced by 'x'"]}],
    )
    (folder / "empty.lpd").touch()
