"""harmed/ holds what commit 1a67bf9 made of the files in cases.py."""

import json
import shutil

import pytest

from paleoannot.checks import check_dataset
from paleoannot.editing.draft import Draft
from paleoannot.lipd import read
from tests.columns.cases import AGE, AGES, HARMED, column, make_case
from tests.lipd_files import columns_of, make_lipd, metadata_of, validate_bag
from tests.questions.running import run


def harmed(name, folder):
    return shutil.copyfile(HARMED / f"{name}.lpd", folder / "harmed.lpd")


def take_offers(path):
    draft = Draft(read(path))
    found = [each for each in check_dataset(draft.dataset) if each.rule.startswith("harm.")]
    draft.reset(edit for finding in found for edit in finding.offers[0].edits)
    draft.save()


def harm_in(path):
    lines = map(json.loads, run("check", path, "--json").stdout.splitlines())
    return sorted((line["column"], line["rule"][5:]) for line in lines if line["rule"].startswith("harm."))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("chronology", [(f"c1.1.{n}", "chronology-name") for n in (1, 3, 4)]),
        ("short", sorted((f"1.1.{n}", "meaning") for n in range(1, 11))),
    ],
)
def test_mend_gives_back_the_file_as_its_author_wrote_it(tmp_path, name, expected):
    path = harmed(name, tmp_path)
    assert harm_in(path) == expected
    run("check", path, "--mend")
    mended, original = metadata_of(path), metadata_of(make_case(name, tmp_path))
    assert len(mended.pop("changelog")) == 2
    assert mended == original
    assert harm_in(path) == []
    validate_bag(path)


@pytest.mark.parametrize(("name", "rule"), [("displaced", "moved-name"), ("tree", "meaning")])
def test_a_lone_rename_may_be_a_persons_so_undoing_it_is_only_offered(tmp_path, name, rule):
    run("check", path := harmed(name, tmp_path), "--mend")
    assert path.read_bytes() == (HARMED / f"{name}.lpd").read_bytes()
    assert harm_in(path) == [("1.1.2", rule)]
    take_offers(path)
    assert columns_of(path) == columns_of(make_case(name, tmp_path))


def test_a_second_age_or_depth_is_undone_and_the_plain_spelling_stays(tmp_path):
    run("check", path := harmed("doubled", tmp_path), "--mend")
    columns = columns_of(path)
    assert [each["variableName"] for each in columns] == ["age", "ageBacon", "depth", "Depth (cm)"]
    assert columns[3].keys() == {"number", "TSid", "variableName"}


def test_columns_that_share_a_tsid_are_told_apart(tmp_path):
    path = harmed("unidentified", tmp_path)
    assert harm_in(path) == [("1.1.2", "moved-name"), ("1.1.4", "meaning")]
    run("check", path, "--mend")
    names = [each["variableName"] for each in columns_of(path)]
    assert names == ["temperature", "Tanom", "temperature", "K", "potassium"]


def test_columns_that_share_a_tsid_and_had_originals_already_are_found(tmp_path):
    assert harm_in(harmed("twins", tmp_path)) == [("1.1.1", "meaning"), ("1.2.1", "meaning")]


def test_harm_is_still_found_after_a_tsid_is_changed(tmp_path):
    run("set", "TSid", "another", "--column", "1.1.2", path := harmed("displaced", tmp_path))
    assert harm_in(path) == [("1.1.2", "moved-name")]


def test_every_link_finds_its_first_source_again(tmp_path):
    path = harmed("linked", tmp_path)
    assert harm_in(path) == [("1.1.3", "link"), ("1.1.4", "moved-name")]
    run("check", path, "--mend")
    columns = columns_of(path)
    assert [each["variableName"] for each in columns[1:5]] == ["Mg/Ca", "temperature", "d18Osw", "d18O"]
    assert [each["inferredFrom"] for each in columns if "inferredFrom" in each] == ["Mg/Ca", "d18O", "d18Osw"]


def test_links_in_lists_and_nested_copies_are_mended(tmp_path):
    run("check", path := harmed("listed", tmp_path), "--mend")
    *_, salinity, temperature = columns_of(path)
    assert salinity["inferredFrom"] == ["Mg/Ca", "d18O"]
    assert temperature["inferredFrom"] == {"variableName": "Sr/Ca", "units": "mmol/mol"}
    assert harm_in(path) == []


def test_a_link_to_another_table_is_taken_back_from_a_nearer_column(tmp_path):
    run("check", path := harmed("captured", tmp_path), "--mend")
    assert columns_of(path, 1)[1]["inferredFrom"] == columns_of(path)[1]["TSid"]
    assert harm_in(path) == []


def test_fixes_can_be_made_one_at_a_time_in_any_order(tmp_path):
    draft = Draft(read(harmed("linked", tmp_path)))
    while fixes := [finding.fix for finding in check_dataset(draft.dataset) if finding.fix]:
        for edit in fixes[-1]:
            draft.apply(edit)
    sources = [each.source.position for each in draft.dataset.columns if each.source]
    assert sources == [2, 5, 4]


def test_a_cleared_value_no_longer_comes_back_in_r(tmp_path):
    path = harmed("cleared", tmp_path)
    assert harm_in(path) == [("1.1.2", "cleared-value")] * 2
    run("check", path, "--mend")
    mended = columns_of(path)[1]
    assert not [key for key in (*mended, *mended["interpretation"][0]) if key.startswith(("units", "season"))]
    assert mended["formerUnitsOriginal"] == "junk"


@pytest.mark.parametrize(
    ("name", "found"), [("sound", []), ("named", []), ("chosen", [("1.1.1", "moved-name")])]
)
def test_mend_leaves_true_respellings_and_what_a_person_chose(tmp_path, name, found):
    path = harmed(name, tmp_path)
    assert harm_in(path) == found
    run("check", path, "--mend")
    assert path.read_bytes() == (HARMED / f"{name}.lpd").read_bytes()


def test_a_rename_that_a_person_makes_after_the_mend_stands(tmp_path):
    take_offers(path := harmed("displaced", tmp_path))
    run("set", "variableName", "age", "--column", "1.1.2", path)
    assert columns_of(path)[1]["variableName"] == "age"
    assert harm_in(path) == []


@pytest.mark.parametrize(("empty", "year"), [("NULL", 2027), ("", 2022)])
def test_lipdverses_own_renames_are_not_harm(tmp_path, empty, year):
    sentences = [
        ["age (T1): paleoData_variableName: 'medianAge' has been replaced by 'age'"],
        [f"age (T1): paleoData_variableNameOriginal: '{empty}' has been replaced by 'medianAge'"],
    ]
    log = [
        {
            "version": "1.0.1",
            "curator": "someone",
            "timestamp": f"{year}-05-18 00:25:35 UTC",
            "changes": {"Paleo Column metadata": sentences},
        }
    ]
    renamed = column("age", "yr BP", AGES, TSid="T1", variableNameOriginal="medianAge")
    assert harm_in(make_lipd(tmp_path / "a.lpd", [renamed, AGE], changelog=log)) == []
