"""The names that only a person may give."""

import pytest

from paleoannot.columns.blockers import blocker
from paleoannot.lipd import read
from tests.columns.cases import column
from tests.lipd_files import make_lipd


def blocked(tmp_path, headers, place, name, is_chron=False):
    columns = [column(header) for header in headers]
    described = {"columns": [column("x")], "chron": columns} if is_chron else {"columns": columns}
    table = read(make_lipd(tmp_path / "a.lpd", **described)).tables[-1]
    found = blocker(table.columns[place], name)
    return found and found.name


@pytest.mark.parametrize(
    ("headers", "place", "name", "expected"),
    [
        (["medianAge", "age"], 0, "age", "second axis"),
        (["age model 1", "age model 2"], 0, "age", "which axis"),
        (["Age", "ageBacon"], 0, "age", None),
        (["depth", "x"], 0, "thickness", "drops axis"),
        (["age", "x"], 0, "year", None),
        (["G. ruber d18O", "d18O"], 0, "d18O", "takes name"),
        (["d18O", "G. ruber d18O"], 1, "d18O", None),
        (["G. ruber d18O", "G. bulloides d18O"], 0, "d18O", None),
    ],
)
def test_only_an_axis_or_a_name_in_use_is_guarded(tmp_path, headers, place, name, expected):
    assert blocked(tmp_path, headers, place, name) == expected


@pytest.mark.parametrize(
    ("header", "name", "expected"),
    [
        ("14C age", "age14C", None),
        ("Lab code", "labID", None),
        ("mid-depth", "depth", None),
        ("age", "age14C", None),
        ("labID", "sampleID", "hides date"),
        ("age14C", "labID", "hides date"),
        ("14C error", "uncertainty", "hides date"),
    ],
)
def test_a_rename_towards_geochronrs_names_is_free(tmp_path, header, name, expected):
    assert blocked(tmp_path, [header, "notes"], 0, name, is_chron=True) == expected


def test_a_link_is_not_captured(tmp_path):
    tables = [[column("ratio"), column("SST", inferredFrom="Mg/Ca")], [column("Mg/Ca")]]
    first = read(make_lipd(tmp_path / "a.lpd", tables=tables)).columns[0]
    assert blocker(first, "Mg/Ca").name == "moves link"
