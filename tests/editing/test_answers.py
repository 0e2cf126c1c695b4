"""Answers that are more than a value: text that is kept, and a curator's decisions."""

import pytest
from pylipd.lipd import LiPD

from paleoannot.editing.draft import Draft
from paleoannot.editing.edits import Edit, RefusedEditError, keep_edit, make_edit, membership_edit
from paleoannot.lipd import read
from tests.lipd_files import columns_of, make_lipd
from tests.questions.running import run

ODD = {"variableName": "Tanom", "units": "odd", "interpretation": [{"variable": "T", "direction": -1}]}
VERSIONED = {"compilationName": "iso2k", "compilationVersion": ["1_0_0"]}
MEMBER = {
    "variableName": "d18O",
    "inCompilation": "Ocean2k_v1.0.0 | PAGES2k_v1.12.0",
    "inCompilationBeta": [VERSIONED],
}


@pytest.mark.parametrize(
    ("field", "column"),
    [("units", "1.1.1"), ("interpretation.direction", "1.1.1"), ("archiveType", ""), ("geo.elevation", "")],
)
def test_a_kept_text_is_saved_and_lapses_when_it_changes(tmp_path, field, column):
    def target():
        return read(path).column(column) if column else read(path)

    path, place = make_lipd(tmp_path / "a.lpd", [ODD, MEMBER]), ["--column", column] * bool(column)
    written = target().get(field)
    assert not target().is_kept(field)
    run("set", field, "keep as written", *place, path)
    assert (target().is_kept(field), target().get(field)) == (True, written)
    run("set", field, "1" if "geo" in field else "positive", *place, path)
    run("set", field, written, *place, path)
    assert not target().is_kept(field)


def test_a_kept_text_lapses_when_another_tool_changes_it(tmp_path):
    path = make_lipd(tmp_path / "a.lpd", [ODD | {"keptUnits": "even"}])
    assert not read(path).columns[0].is_kept("units")


def test_keeping_is_an_ordinary_edit(tmp_path):
    draft = Draft(read(make_lipd(tmp_path / "a.lpd", [ODD])))
    column = draft.dataset.columns[0]
    keep = keep_edit(column, "units")
    draft.apply(Edit.from_json(keep.to_json() | {"adds": []}))
    assert [(each.key, each.new, each.kind) for each in draft.changes()] == [("keptUnits", "odd", "kept")]
    draft.reset([make_edit(column, "units", "degC")])
    for refused in (keep, keep_edit(column, "proxy")):
        with pytest.raises(RefusedEditError):
            draft.apply(refused)


def test_joining_a_compilation_leaves_the_others_and_their_versions(tmp_path):
    path = make_lipd(tmp_path / "a.lpd", [ODD, MEMBER])
    run("set", "inCompilation", "Mine, not ocean2k", "--column", "1.1.2", path)
    assert read(path).columns[1].compilations == ["PAGES2k", "iso2k", "Mine"]
    stored = columns_of(path)[1]
    assert stored["inCompilation"] == "PAGES2k_v1.12.0"
    assert stored["inCompilationBeta"] == [VERSIONED, {"compilationName": "Mine"}]
    library = LiPD()
    library.load(str(path))
    assert "Mine" in str(library.get_lipd("a"))


def test_leaving_and_joining_again_changes_nothing(tmp_path):
    draft = Draft(read(make_lipd(tmp_path / "a.lpd", [MEMBER])))
    for is_member, changes in ((False, [("iso2k", "")]), (True, [])):
        draft.apply(membership_edit(draft.dataset.columns[0], "iso2k", is_member))
        assert [(each.old, each.new) for each in draft.changes()] == changes


@pytest.mark.parametrize(
    ("written", "followed"),
    [("Mg_Ca, d18O", "Mg/Ca, d18O"), ("d18O;Mg_Ca", "d18O;Mg/Ca"), ("Mg_Ca, raw", "Mg_Ca, raw")],
)
def test_several_sources_in_one_text_follow_a_rename(tmp_path, written, followed):
    columns = [{"variableName": name} for name in ("Mg_Ca", "d18O", "Mg_Ca, raw")]
    path = make_lipd(tmp_path / "a.lpd", [*columns, {"variableName": "salinity", "inferredFrom": written}])
    run("set", "variableName", "Mg/Ca", "--column", "1.1.1", path)
    assert columns_of(path)[3]["inferredFrom"] == followed
