"""`diff` and `merge`, on copies that were edited as people edit them."""

import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paleoannot.checks.read_back import load_with_pylipd
from paleoannot.compilation.comparing.diffs import differences
from paleoannot.compilation.comparing.merging import gap_edits, merge_into
from paleoannot.editing.draft import Draft
from paleoannot.editing.edits import RefusedEditError
from paleoannot.editing.setting import edits_to_set
from paleoannot.lipd import read
from paleoannot.schema.address import Address
from tests.lipd_files import columns_of, make_lipd, metadata_of, validate_bag
from tests.questions.running import run
from tests.revising.test_remove import DATES, with_model

YEAR = {"variableName": "year", "units": "AD", "values": [*range(1990, 1998)]}
D18O = {
    "variableName": "d18o",
    "units": "permil",
    "values": [-3.1, -3.45, -3.02, -2.9, -3.3, -3.71, -2.5, -3],
}
SST = {"variableName": "sst", "units": "degC", "values": [25.1, 26, 25.5, 24.8, 25.93, 27.2, 23.9, 25]}
COLUMNS = [YEAR, D18O, SST | {"inferredFrom": "d18o"}]
T, P = {"variable": "temperature", "scope": "climate"}, {"variable": "precipitation", "scope": "climate"}


def edited(path, *edits):
    draft = Draft(read(path))
    for field, value, *column in edits:
        target = draft.dataset.column(column[0]) if column else draft.dataset
        for edit in edits_to_set(target, Address.parse(field, *column), value):
            draft.apply(edit)
    draft.save()
    return path


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def diff(old, new):
    result = run("diff", old, new, "--json")
    assert result.exit_code == bool(result.stdout)
    return [(each["column"], each["field"], each["old"], each["new"]) for each in lines(result)]


def conflicts(result):
    found = [(each["field"], each["mine"], each["theirs"]) for each in lines(result) if "conflict" in each]
    assert result.exit_code == bool(found)
    return found


@pytest.fixture
def copy(tmp_path):
    def make(who, columns=COLUMNS, **root):
        return make_lipd(tmp_path / who / "a.lpd", columns, **root)

    return make


def test_diff_shows_fields_values_rows_and_columns(copy):
    later = [c | {"values": [*c["values"], c["values"][-1] + 1]} for c in COLUMNS[:2]]
    later[1] = later[1] | {"units": "per mil", "values": [-3.2, *later[1]["values"][1:]]}
    assert diff(copy("old"), copy("new", later, archiveType="Wood")) == [
        (None, "archiveType", "Coral", "Wood"),
        (None, "rows", "8 rows", "9 rows, 1 added"),
        ("1.1.2", "units", "permil", "per mil"),
        ("1.1.2", "values", "-3.1 in row 1", "-3.2"),
        ("1.1.3", "column", "sst", ""),
    ]


def test_spellings_of_keys_and_numbers_and_the_history_are_no_difference(copy):
    paper = {"title": "T", "year": 2000, "doi": "10.1234/a"}
    same = {"Title": "T", "pubYear": "2000.0", "identifier": [{"type": "doi", "id": "10.1234/a"}]}
    padded = [c | {"values": [f'"{value:.4f}"' for value in c["values"]]} for c in COLUMNS]
    new = edited(edited(copy("new", padded, pub=[same]), ("notes", "x")), ("notes", ""))
    assert diff(copy("old", pub=[paper]), new) == []


def test_files_and_columns_are_paired_by_values_when_every_name_and_id_has_changed(tmp_path):
    make_lipd(tmp_path / "old/a.lpd", COLUMNS)
    make_lipd(tmp_path / "old/gone.lpd", [YEAR, {"variableName": "x", "values": [1] * 8}])
    later = [
        c | {"variableName": c["variableName"] + "2", "values": c["values"][::-1]} for c in COLUMNS[::-1]
    ]
    make_lipd(tmp_path / "new/sub/b.lpd", later)
    found = diff(tmp_path / "old", tmp_path / "new")
    assert {
        ("1.1.1", "variableName", "sst", "sst2"),
        (None, "rows", "8 rows", "8 rows, in another order"),
    } < {*found}
    assert [each[2] for each in found if each[1] in ("file", "column", "values")] == [
        str(tmp_path / "old/gone.lpd")
    ]


def test_without_a_base_gaps_are_filled_and_a_conflict_keeps_mine(copy):
    mine = edited(copy("mine"), ("units", "K", "1.1.3"), ("inCompilation", "Iso2k", "1.1.2"))
    odd = COLUMNS[2] | {"sensor": {"depth": [1, 2]}, "notes": "two\nlines"}
    theirs = edited(
        copy("theirs", [YEAR | {"units": "yr AD"}, D18O, odd]),
        ("interpretation.variable", "temperature", "1.1.3"),
        ("inCompilation", "Ocean2k", "1.1.2"),
        ("proxy", "none applies", "1.1.3"),
        ("pub1.doi", "10.1234/a"),
    )
    assert conflicts(run("merge", mine, theirs, "--json")) == [("units", "K", "degC")]
    sst = columns_of(mine)[2]
    assert (sst["sensor"], sst["notes"], sst["interpretation"]) == (odd["sensor"], odd["notes"], [T])
    assert (sst["units"], sst["notApplicable"], columns_of(mine)[0]["units"]) == ("K", "proxy", "AD")
    assert (read(mine).column("1.1.2").compilations, len(metadata_of(mine)["pub"])) == (
        ["Iso2k", "Ocean2k"],
        1,
    )
    assert conflicts(run("merge", mine, theirs, "--take", "units", "--json")) == []
    assert columns_of(mine)[2]["units"] == "degC"
    validate_bag(mine)
    load_with_pylipd(mine)


def test_with_a_base_changes_and_clearings_come_in_and_links_follow(copy):
    base = copy("base")
    mine = edited(copy("mine"), ("variableName", "temperature", "1.1.3"), ("geo.siteName", "North"))
    theirs = edited(
        copy("theirs"), ("variableName", "d18O", "1.1.2"), ("geo.siteName", "South"), ("geo.elevation", "")
    )
    before = mine.read_bytes()
    assert conflicts(run("merge", mine, theirs, "--base", base, "--json")) == [
        ("geo.siteName", "North", "South")
    ]
    assert [c["variableName"] for c in columns_of(mine)] == ["year", "d18O", "temperature"]
    assert (columns_of(mine)[2]["inferredFrom"], read(mine).elevation) == ("d18O", None)
    run("restore", "--force", mine)
    assert mine.read_bytes() == before


@pytest.mark.parametrize("has_base", [False, True])
def test_two_interpretations_are_never_mixed(copy, has_base):
    def interpreted(who, *items):
        return copy(who, [YEAR, D18O | {"interpretation": [*items]}])

    mine, theirs = interpreted("mine", P), interpreted("theirs", T | {"seasonality": "Summer"})
    options = ["--json", *["--base", interpreted("base", T)] * has_base]
    assert [each[0] for each in conflicts(run("merge", mine, theirs, *options))] == ["interpretation"]
    assert columns_of(mine)[1]["interpretation"] == [P]
    run("merge", mine, theirs, "--take", "all", *options)
    assert read(mine).column("1.1.2").get("interpretation.seasonality") == "Summer"
    assert read(mine).column("1.1.2").get("interpretation.variable") == "temperature"


def test_papers_are_known_by_what_they_are_and_not_by_their_place(copy):
    first, second, third = ({"title": title, "doi": f"10.1234/{title}"} for title in "abc")
    mine = copy("mine", pub=[first, second | {"volume": "1"}])
    run(
        "merge",
        mine,
        copy("theirs", pub=[third, second | {"pages": "2"}]),
        "--base",
        copy("base", pub=[first, second]),
    )
    assert [(p["title"], p.get("volume"), p.get("pages")) for p in metadata_of(mine)["pub"]] == [
        ("c", None, None),
        ("b", "1", "2"),
    ]


def test_values_and_removals_are_conflicts_even_if_only_they_made_them(copy):
    mine, base = copy("mine"), copy("base")
    theirs = copy("theirs", [YEAR, D18O | {"values": [-9, *D18O["values"][1:]]}])
    before = mine.read_bytes()
    found = conflicts(run("merge", mine, theirs, "--base", base, "--json"))
    assert found == [("column", "column 1.1.3 (sst)", ""), ("values", "d18o -3.1 in row 1", "d18o -9")]
    assert mine.read_bytes() == before
    run("merge", mine, theirs, "--base", base, "--take", "all")
    assert diff(mine, theirs) == []


def test_what_they_added_since_the_base_comes_in_and_what_i_removed_stays_out(tmp_path):
    mine, base = (make_lipd(tmp_path / who / "a.lpd", chron=DATES) for who in ("mine", "base"))
    theirs = with_model(tmp_path / "theirs/a.lpd")
    run("remove", mine, "--column", "1.1.3")
    assert [each[0] for each in conflicts(run("merge", mine, theirs, "--json"))] == ["column", "model"]
    assert conflicts(run("merge", mine, theirs, "--base", base, "--json")) == []
    assert diff(mine, theirs) == [("1.1.3", "column", "", "sst")]
    validate_bag(mine)
    load_with_pylipd(mine)


def test_another_record_is_not_merged_and_a_file_that_i_lack_is_named(copy, tmp_path):
    mine, other = copy("mine"), make_lipd(tmp_path / "theirs/b.lpd", notes="Theirs")
    assert "share no id, name or series" in run("merge", mine, other).stderr
    edited(copy("theirs"), ("contributor", "Ann"))
    result = run("merge", mine.parent, other.parent, "--out", tmp_path / "out")
    assert (result.exit_code, "b.lpd: not merged" in result.stderr) == (1, True)
    assert [read(path).get("contributor") for path in (mine, tmp_path / "out/a.lpd")] == ["", "Ann"]


def test_gaps_are_filled_from_a_duplicate_but_not_its_ids(copy, tmp_path):
    mine = read(copy("mine", datasetId=None))
    theirs = read(
        make_lipd(tmp_path / "b.lpd", [YEAR, SST | {"proxy": "Sr/Ca", "units": "K"}], notes="Theirs")
    )
    edits = gap_edits(mine, theirs, {"1.1.3": "1.1.2"})
    assert [(e.column, e.field, e.value) for e in edits] == [
        ("", "notes", "Theirs"),
        ("1.1.3", "proxy", "Sr/Ca"),
    ]
    assert not mine.get("notes")


_OF_A_COLUMN = {
    "variableName": ["d18O", "temperature"],
    "units": ["K", "", "keep as written"],
    "proxy": ["Sr/Ca", "d18O", "none applies"],
    "QCCertification": ["AB", "CD"],
    "primaryTimeseries": ["yes", "no"],
    "inCompilation": ["Iso2k", "Ocean2k"],
    "calibration.uncertainty": ["0.5", "1"],
    "interpretation.variable": ["temperature", "precipitation", "none applies"],
    "interpretation.seasonality": ["Annual", "Summer"],
    "interpretation2.variable": ["salinity"],
}
_CHOICES = {
    "": {
        "notes": ["a", "b", ""],
        "geo.latitude": ["1", "2"],
        "geo.elevation": ["5", "", "not known"],
        "pub1.volume": ["1", "2"],
        "pub2.title": ["Second"],
        "funding1.agency": ["NSF"],
    },
    "1.1.2": _OF_A_COLUMN,
    "1.1.3": _OF_A_COLUMN,
}
_EDITS = [
    (f, v, *filter(None, [c])) for c, fields in _CHOICES.items() for f, vs in fields.items() for v in vs
]


def _copies(folder, *histories):
    """A base, and a copy of it for each history after the first."""
    paths = [make_lipd(folder / "0/a.lpd", COLUMNS)]
    for number, history in enumerate(histories):
        if number:
            paths.append(shutil.copytree(paths[0].parent, folder / str(number)) / "a.lpd")
        for edit in history:
            try:
                edited(paths[number], edit)
            except RefusedEditError:
                continue
    return paths


def _claims(old, new):
    minor = ("Original", "former", "scope")
    return [each[1:] for each in differences(old, new) if not any(word in each.field for word in minor)]


histories = st.lists(st.sampled_from(_EDITS), max_size=6)


@settings(max_examples=40)
@given(histories, histories)
def test_merged_into_an_untouched_copy_any_edits_give_theirs(tmp_path_factory, earlier, later):
    base, theirs = _copies(tmp_path_factory.mktemp("copies"), earlier, later)
    draft = Draft(read(base))
    assert merge_into(draft, read(theirs), read(base)) == []
    assert _claims(Draft(read(base), draft.edits).dataset, read(theirs)) == []


@settings(max_examples=40)
@given(histories, histories, histories)
def test_no_edit_of_either_is_lost_unless_it_is_named(tmp_path_factory, earlier, ours, others):
    base, mine, theirs = map(read, _copies(tmp_path_factory.mktemp("copies"), earlier, ours, others))
    draft = Draft(read(mine.path))
    found = merge_into(draft, theirs, base)
    named = {(each.address.column, each.address.field) for each in found}
    for copy, excused in ((mine, set()), (theirs, named)):
        for column, _, field, old, new, _ in _claims(base, copy):
            address = Address.parse(field, column) if "kept" not in field and "General" not in field else None
            if (
                address
                and new
                and excused.isdisjoint({(column, address.field), (column, address.definition.owner)})
            ):
                target = draft.dataset.column(column) if column else draft.dataset
                held = [target.answer(address.field, item) for item in range(3)]
                is_followed = field == "inferredFrom" and target.source
                assert is_followed or all(any(n in text for text in held) for n in new.split("; ")), (
                    field,
                    old,
                )
    for edit in (edit for each in found for edit in each.edits):
        draft.apply(edit)
