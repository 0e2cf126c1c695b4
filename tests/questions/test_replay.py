import shutil
from pathlib import Path

import pytest

from paleoannot.editing.edits import make_edit
from paleoannot.editing.workspace import Step
from paleoannot.lipd import read
from paleoannot.questions.decisions import ASK, KEEP, SET
from tests.lipd_files import columns_of, make_lipd
from tests.questions.old_batch import make_old_batch
from tests.questions.running import (
    KILOYEARS,
    OLD,
    YEARS,
    about,
    answer,
    asked,
    contents,
    make_ages,
    make_taxa,
    opened,
    run,
    values,
)


def test_replay_applies_only_where_value_context_and_values_agree(batch, tmp_path):
    session = opened(batch)
    answer(session, about(session, "units", "yr", "a"), "yr BP")
    session.ask_authors(about(session, "units", "yr", "ka"))
    new = tmp_path / "new"
    paths = [make_ages(new / f"{n}.lpd", each) for n, each in enumerate([[5, 12000], YEARS, KILOYEARS])]
    paths.append(make_ages(new / "other.lpd", OLD, name="duration"))
    paths.append(
        make_lipd(new / "told.lpd", [{"variableName": "age", "units": "yr", "notes": "b2k", "values": OLD}])
    )
    result = run("replay", session.log.path, new)
    assert [columns_of(path)[0]["units"] for path in paths] == ["yr BP", "yr", "yr", "yr", "yr"]
    assert "2.lpd: ask the author" in result.stdout
    assert "Left for a person: 3 cells" in result.stdout
    once = contents(new)
    assert run("replay", batch, new).exit_code == 0
    assert contents(new) == once


def test_replay_follows_one_decision_into_the_next(tmp_path):
    for batch in ("first", "second"):
        make_lipd(tmp_path / batch / "a.lpd", [{"variableName": "zork", "units": "blips", "proxy": "junk"}])
    session = opened(tmp_path / "first")
    answer(session, *asked(session, "variableName", "zork"), "temperature")
    answer(session, *asked(session, "units", "blips"), "degC")
    answer(session, *asked(session, "proxy", "junk"), "")
    answer(session, *asked(session, "proxy", ""), "not known")
    run("replay", tmp_path / "first", tmp_path / "second")
    (column,) = read(tmp_path / "second/a.lpd").columns
    assert [column.answer(field) for field in ("variableName", "units", "proxy")] == [
        "temperature",
        "degC",
        "not known",
    ]


def test_what_was_decided_before_the_archive_is_replayed_too(tmp_path):
    path = make_lipd(tmp_path / "a.lpd", [{"variableName": "d13C", "units": "permil"}], archiveType=None)
    session = opened(tmp_path)
    answer(session, *asked(session, "proxy", ""), "d13C")
    answer(session, *asked(session, "archiveType", ""), "Speleothem")
    answer(session, *asked(session, "interpretation.variable", ""), "precipitation")
    run("replay", tmp_path, tmp_path)
    assert values(path, "proxy") + values(path, "interpretation.variable") == ["d13C", "precipitation"]


def test_the_latest_decision_wins(batch):
    for value in ("yr BP", "yr b2k"):
        session = opened(batch)
        answer(session, asked(session, "units", "yr")[0], value)
    assert "'yr b2k'" in (printed := run("replay", "--dry-run", batch, batch).stdout)
    assert "'yr BP'" not in printed
    session = opened(batch)
    session.leave(asked(session, "units", "yr")[:1])
    assert "replaced by 'yr b" not in run("replay", "--dry-run", batch, batch).stdout


def test_a_decision_on_what_another_left_out_does_not_overrule_it(batch):
    session = opened(batch)
    answer(session, asked(session, "units", "yr")[0], "yr BP", without=["c"])
    answer(session, about(session, "units", "yr", "c"), "yr b2k")
    make_ages(batch / "new.lpd", OLD)
    run("replay", batch, batch)
    assert [values(batch / f"{n}.lpd", "units")[0] for n in ("a", "c", "new")] == ["yr BP", "yr b2k", "yr BP"]


def test_replay_makes_no_rename_with_a_consequence_that_nobody_saw(tmp_path):
    guess, age = ({"variableName": name, "units": "yr BP", "values": OLD} for name in ("bestGuess", "age"))
    depth = {"variableName": "Depth", "units": "cm"}
    make_lipd(tmp_path / "first/a.lpd", [guess, depth])
    session = opened(tmp_path / "first")
    session.refresh(), session.take_sure()
    answer(session, *asked(session, "variableName", "bestGuess"), "age")
    new = tmp_path / "new"
    make_lipd(new / "dated.lpd", [guess, age, depth, depth | {"variableName": "depth"}], chron=[depth])
    make_lipd(new / "undated.lpd", [guess, depth])
    printed = run("replay", tmp_path / "first", new).stdout
    assert values(new / "dated.lpd") == ["bestGuess", "age", "Depth", "depth", "Depth"]
    assert values(new / "undated.lpd") == ["age", "depth"]
    assert "column 1.1.1 (bestGuess): variableName is not set to 'age'" in printed


def test_a_decision_for_like_columns_is_replayed_on_that_data_set(tmp_path):
    make_taxa(tmp_path / "first/forams.lpd", 30)
    again = shutil.copytree(tmp_path / "first", tmp_path / "again")
    session = opened(tmp_path / "first")
    answer(session, *asked(session, "proxy", ""), "foraminifera")
    run("replay", tmp_path / "first", again)
    assert values(again / "forams.lpd", "proxy") == ["foraminifera"] * 30


def test_a_log_of_version_1_replays_whole_under_todays_rules(tmp_path):
    batch = make_old_batch(tmp_path)
    result = run("replay", Path(__file__).with_name("stored") / "decisions-version-1.jsonl", batch)
    assert result.exit_code == 0
    assert values(batch / "a.lpd") == ["age", "d18O", "temperature", "wibble"]
    assert values(batch / "a.lpd", "units") == ["yr BP", "permil", "degC", "wobbles"]
    assert values(batch / "b.lpd", "datum")[1] == "VPDB"
    assert values(batch / "b.lpd", "interpretation.variable")[1] == "temperature"
    assert values(batch / "c.lpd", "units")[0] == "yr b2k"
    assert "a.lpd: ask the author" in result.stdout
    assert values(batch / "undated.lpd") == ["age"]
    assert values(batch / "dated.lpd") == ["medianAge", "bestGuess", "age", "labID"]
    assert values(batch / "seasons.lpd", "interpretation.seasonality") == ["Winter", ""]
    assert "describes it as “SST_sum_degC”" in result.stdout


def by_hand(session, path, field, value):
    session.refresh()
    column = session.workspace.draft(path).dataset.columns[0]
    session.workspace.do(Step("by hand", {path: [make_edit(column, field, value)]}))


def replayed_units(batch, tmp_path):
    again = tmp_path / f"again{len([*tmp_path.iterdir()])}"
    run("replay", batch, batch, "--out", again)
    return [values(next(again.rglob(f"{name}.lpd")), "units")[0] for name in "abc"]


@pytest.mark.parametrize("own", ["yr b2k", "", "yr", "not known"])
@pytest.mark.parametrize(("action", "others"), [(SET, "yr BP"), (KEEP, "yr"), (ASK, "yr")])
def test_an_answer_by_hand_overrules_the_groups_until_it_is_undone(batch, tmp_path, action, others, own):
    session = opened(batch)
    question = asked(session, "units", "yr")[0]
    if action == SET:
        answer(session, question, "yr BP")
    else:
        session.leave([question]) if action == KEEP else session.ask_authors(question)
    by_hand(session, batch / "b.lpd", "units", "yr ka")
    by_hand(session, batch / "b.lpd", "units", own)
    assert replayed_units(batch, tmp_path) == [others, own, others]
    session.workspace.undo()
    assert replayed_units(batch, tmp_path) == [others, "yr ka", others]
    session.workspace.undo()
    assert replayed_units(batch, tmp_path) == [others] * 3


def test_a_column_answered_before_its_group_keeps_its_own_answer(batch, tmp_path):
    session = opened(batch)
    by_hand(session, batch / "b.lpd", "units", "yr b2k")
    answer(session, asked(session, "units", "yr")[0], "yr BP")
    assert replayed_units(batch, tmp_path) == ["yr BP", "yr b2k", "yr BP"]


def test_a_later_decision_for_the_group_overrules_an_answer_by_hand(batch, tmp_path):
    session = opened(batch)
    answer(session, asked(session, "units", "yr")[0], "yr BP")
    by_hand(session, batch / "b.lpd", "units", "yr b2k")
    session = opened(batch)
    answer(session, asked(session, "units", "yr")[0], "yr ka")
    assert replayed_units(batch, tmp_path) == ["yr ka"] * 3


def test_discarding_an_answer_by_hand_in_a_later_run_takes_it_out_of_the_log(batch):
    session = opened(batch)
    answer(session, asked(session, "units", "yr")[0], "yr BP")
    for path in [*session.workspace.pending]:
        session.workspace.save(path)
    by_hand(session, batch / "b.lpd", "units", "yr b2k")
    session.workspace.close()
    session = opened(batch)
    assert [decision.value for decision in session.log.decisions] == ["yr BP", "yr b2k"]
    session.workspace.discard_recalled(session.workspace.recall(session.paths))
    assert [decision.value for decision in session.log.decisions] == ["yr BP"]


def test_an_edit_by_a_command_or_a_sheet_amends_the_log(batch, tmp_path):
    untouched = shutil.copytree(batch, tmp_path / "untouched")
    session = opened(batch)
    answer(session, asked(session, "units", "yr")[0], "yr BP")
    session.save()
    assert run("set", "units", "yr b2k", batch / "b.lpd", "--column", "1.1.1").exit_code == 0
    sheet = tmp_path / "sheet.csv"
    assert run("export", batch / "c.lpd", "-o", sheet).exit_code == 0
    sheet.write_text(sheet.read_text(encoding="utf-8").replace("yr BP", "yr ka"), encoding="utf-8")
    assert run("apply", sheet, batch / "c.lpd").exit_code == 0
    run("replay", batch, untouched)
    assert [values(untouched / f"{name}.lpd", "units")[0] for name in "abc"] == ["yr BP", "yr b2k", "yr ka"]


def test_a_replay_gives_what_was_saved_after_chains_and_kept_names(tmp_path):
    columns = [{"variableName": "zork", "units": "blips"}, {"variableName": "d18O", "units": "permil"}]
    first, second = (make_lipd(tmp_path / name / "a.lpd", columns) for name in ("first", "second"))
    session = opened(first.parent)
    session.leave(asked(session, "variableName") + asked(session, "units"))
    (gate,) = asked(session, "interpretation.variable")
    session.tick(gate, gate.members[1:])
    (chain,) = asked(session, "interpretation.variable")
    session.answer(chain, session.offer(chain).options[0])
    session.save()
    run("replay", first.parent, second)
    assert values(second, "interpretation.seasonality") == ["", "Annual"]
    assert columns_of(second) == columns_of(first)
