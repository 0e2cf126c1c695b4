import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paleoannot.checks.duplicates.candidates import NEIGHBOURS
from paleoannot.checks.duplicates.pairs import find_duplicates
from paleoannot.checks.duplicates.series import as_series
from paleoannot.checks.duplicates.verdicts import remember_verdicts
from paleoannot.checks.facts import facts_of
from paleoannot.compilation.findings import check_folder
from paleoannot.lipd import read
from paleoannot.locations import state_folder
from tests.checks.running import lines_of, paper, record, run, run_cli, site, wiggles
from tests.lipd_files import make_lipd

VALUES, AGES = wiggles(1), np.arange(120) * 10
ELSEWHERE = site(-17.5, 177.1, siteName="Other reef") | paper("Another paper about another reef")


def duplicates(folder):
    return lines_of(folder, "--rule", "duplicate")


@pytest.mark.parametrize("place", [{}, ELSEWHERE])
@pytest.mark.parametrize(
    ("values", "ages", "words"),
    [
        (VALUES, AGES, "SST has the same 120 values as d18O there; same"),
        (np.round(VALUES, 1), AGES, "there, rounded;"),
        (20 - 4.5 * VALUES, AGES, "there, rescaled;"),
        (VALUES[::-1], AGES[::-1], "there, reversed;"),
        (VALUES[30:90], AGES[30:90], "SST (60 values) shares a run of 60 with d18O (120 values) there;"),
        (VALUES, AGES * 1.1 + 30, "there, on another age model;"),
        (np.delete(VALUES, 70), np.delete(AGES, 70), "SST (119 values) shares a run of"),
    ],
)
def test_a_copy_is_found_and_the_line_says_why(tmp_path, values, ages, words, place):
    first, second = (
        record(tmp_path / "a.lpd", VALUES),
        record(tmp_path / "b.lpd", values, ages, "SST", **place),
    )
    [line] = duplicates(tmp_path)
    assert (line["file"], line["other"], line["column"]) == (str(second), str(first), "1.1.2")
    assert words in line["message"] and ("km apart" in line["message"]) == bool(place)


@pytest.mark.parametrize(
    ("values", "is_copy"),
    [
        (VALUES[::2], True),
        (VALUES[::-3], True),
        (np.where(np.arange(120) % 5, VALUES, np.nan), True),
        (np.random.default_rng(0).permutation(VALUES)[:60], False),
    ],
)
def test_a_copy_with_rows_left_out_is_found_on_another_age_model(tmp_path, values, is_copy):
    record(tmp_path / "a.lpd", VALUES)
    record(tmp_path / "b.lpd", values, np.arange(len(values)) * 13.7)
    assert ["rows left out" in line["message"] for line in duplicates(tmp_path)] == [True] * is_copy


@pytest.mark.parametrize(
    "values",
    [np.round(VALUES), VALUES[:9], VALUES.reshape(-1, 4).mean(axis=1)],
    ids=["whole numbers", "nine values", "means"],
)
def test_at_one_site_a_faint_copy_is_enough(tmp_path, values):
    record(tmp_path / "a.lpd", VALUES)
    record(tmp_path / "b.lpd", values, AGES.reshape(-1, 4).mean(axis=1) if len(values) == 30 else None)
    assert len(duplicates(tmp_path)) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (VALUES, wiggles(2)),
        (VALUES, VALUES + 0.4 * wiggles(2)),
        (VALUES + AGES, wiggles(2) + AGES),
        (AGES**1.5, AGES**1.5),
        (np.eye(120)[40] * 3, np.eye(120)[70] * 2),
        (np.sin(AGES * np.pi / 60) + 0.2 * VALUES, np.sin(AGES * np.pi / 60) + 0.2 * wiggles(2)),
    ],
    ids=[
        "a shared axis",
        "a replicate core",
        "a shared trend",
        "an unnamed axis",
        "one spike",
        "the seasons",
    ],
)
def test_the_same_site_paper_and_ages_are_not_enough(tmp_path, one, other):
    record(tmp_path / "a.lpd", one)
    record(tmp_path / "b.lpd", other)
    assert duplicates(tmp_path) == []


@pytest.mark.parametrize(("own", "count"), [(2, 0), (1, 1)])
def test_distant_files_that_share_only_a_reference_curve_are_left_alone(tmp_path, own, count):
    for name, values, place in (("a", VALUES, {}), ("b", wiggles(own), ELSEWHERE)):
        columns = [
            {"variableName": "d18O", "values": values},
            {"variableName": "stack", "values": wiggles(9)},
        ]
        make_lipd(tmp_path / f"{name}.lpd", columns, **place)
    assert len(duplicates(tmp_path)) == count


def test_a_few_coarse_values_count_only_at_the_same_site(tmp_path):
    levels = [1, 2, 2, 3, 1, 1, 2, 3, 3, 1, 2]
    for name, place in (("a", {}), ("b", site(-17.5, 177.1)), ("c", {})):
        record(tmp_path / f"{name}.lpd", levels, name="lakeLevel", **place)
    assert [(line["other"][-5:], line["file"][-5:]) for line in duplicates(tmp_path)] == [("a.lpd", "c.lpd")]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    seed=st.integers(0, 10**6),
    start=st.integers(0, 50),
    scale=st.sampled_from([1, -0.22, 1e-6, 1e9]),
    is_reversed=st.booleans(),
    digits=st.integers(1, 3),
)
def test_any_mixture_of_changes_is_found_and_no_stranger(
    tmp_path_factory, seed, start, scale, is_reversed, digits
):
    facts = facts_of(read(record(tmp_path_factory.mktemp("pair") / "a.lpd", values := wiggles(seed))))
    copy = (np.round(values, digits)[start : start + 60] * scale + scale)[:: -1 if is_reversed else 1]
    files = {
        name: facts._replace(series=[as_series("1.1.2", "x", each, None)])
        for name, each in (("original", values), ("stranger", wiggles(seed + 1)), ("copy", copy))
    }
    assert [(pair.first, pair.second) for pair in find_duplicates(files)] == [("original", "copy")]


def test_many_copies_give_pairs_in_proportion_and_none_is_left_out(tmp_path):
    facts = facts_of(read(record(tmp_path / "a.lpd", VALUES)))
    pairs = find_duplicates(dict.fromkeys(range(60), facts))
    assert {pair.second for pair in pairs} == set(range(1, 60)) and len(pairs) <= 60 * NEIGHBOURS


def test_extreme_values_raise_nothing(tmp_path, recwarn):
    for name in "ab":
        record(tmp_path / f"{name}.lpd", [1e308, -1e308, 0, 1e-320, 5, 1e99, -3, 2], ages=[1e300] * 8)
    assert run(tmp_path).exit_code == 0 and not [each for each in recwarn if each.category is RuntimeWarning]


def test_a_verdict_outlives_a_rename_and_an_edit(tmp_path):
    paths = [record(tmp_path / f"{name}.lpd", VALUES + shift) for shift, name in enumerate("ab")]
    [pair] = check_folder(paths).duplicates
    remember_verdicts([pair.key], "same")
    assert "you marked them as the same" in duplicates(tmp_path)[0]["message"]
    remember_verdicts([pair.key], "different")
    run_cli("set", "notes", "checked", paths[0].rename(tmp_path / "z.lpd"))
    assert duplicates(tmp_path) == []
    remember_verdicts([pair.key], "")
    assert len(duplicates(tmp_path)) == 1


@pytest.mark.parametrize(
    ("stored", "is_set_aside"),
    [("{", True), (json.dumps({"version": 1, "pairs": {"a b": 1}}), True), ('{"version": 2}', False)],
)
def test_verdicts_that_cannot_be_used_are_named_and_the_check_goes_on(tmp_path, stored, is_set_aside):
    for name in "ab":
        record(tmp_path / f"{name}.lpd", VALUES)
    state_folder().mkdir(parents=True, exist_ok=True)
    (path := state_folder() / "duplicates.json").write_text(stored)
    result = run(tmp_path)
    assert "cannot be used" in result.stderr and "collection.duplicate" in result.stdout
    assert path.exists() != is_set_aside


@pytest.mark.parametrize("place", [{}, ELSEWHERE])
@pytest.mark.parametrize("order", [np.argsort(VALUES), np.argsort(-VALUES), np.argsort(wiggles(5))])
def test_a_sorted_copy_is_found(tmp_path, order, place):
    record(tmp_path / "a.lpd", VALUES)
    record(tmp_path / "b.lpd", VALUES[order], AGES[order], **place)
    [line] = duplicates(tmp_path)
    assert "the same 120 values as d18O there, sorted another way" in line["message"]


@pytest.mark.parametrize(
    ("one", "other"),
    [(VALUES, VALUES[np.argsort(wiggles(5))]), (np.argsort(VALUES), np.arange(120))],
)
def test_shuffled_values_and_sample_numbers_are_no_sorted_copies(tmp_path, one, other):
    record(tmp_path / "a.lpd", one)
    record(tmp_path / "b.lpd", other)
    assert duplicates(tmp_path) == []


def test_a_short_copy_is_found_reversed_wherever_it_lies(tmp_path):
    record(tmp_path / "a.lpd", VALUES[:22])
    record(tmp_path / "b.lpd", VALUES[:22][::-1] * 2, **ELSEWHERE)
    assert "rescaled, reversed" in duplicates(tmp_path)[0]["message"]
