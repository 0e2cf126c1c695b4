"""Unsaved answers: between apps, after moves and damage, and in step with logs and lessons."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from paleoannot.editing.edits import make_edit
from paleoannot.editing.moved import follow_move, note_files
from paleoannot.editing.workspace import Step, Workspace
from paleoannot.ranking.learned import LearnedChoices
from tests.editing.released import as_released
from tests.lipd_files import columns_of, make_lipd, metadata_of


class Log(list):
    def take_back(self, records):
        self[:] = [record for record in self if record not in records]

    def put_back(self, records):
        self.extend(records)


def answer(workspace, paths, value, field="proxy", log=None):
    edits = {path: [make_edit(workspace.draft(path).dataset.column("1.1.2"), field, value)] for path in paths}
    step = Step(value, edits)
    if log is not None:
        step.records = [("log", value)]
        step.on_do, step.on_undo = lambda: log.put_back([value]), lambda: log.take_back([value])
    workspace.do(step)
    return workspace


def reopened(log):
    workspace = Workspace()
    workspace.stores["log"] = log
    return workspace


def kept(paths):
    return {
        path.name: [edit.text for edit in edits] for path, edits in Workspace().recall(paths).edits.items()
    }


@pytest.fixture
def paths(tmp_path):
    return [make_lipd(tmp_path / f"corals/{name}.lpd") for name in "ab"]


def test_two_apps_keep_both_their_answers_and_the_latest_wins(paths):
    first, second = answer(Workspace(), paths, "d18O"), answer(Workspace(), paths[:1], "d13C")
    answer(first, paths[:1], "ppm", "units")
    answer(second, paths[:1], "Sr/Ca")
    recalled = Workspace().recall(paths)
    assert (recalled.edits, "Another paleoannot is open" in recalled.messages[0]) == ({}, True)
    first.close()
    second.close()
    third = Workspace()
    third.resume(third.recall(paths))
    third.save(paths[0])
    assert [columns_of(paths[0])[1][key] for key in ("proxy", "units")] == ["Sr/Ca", "ppm"]
    third.close()
    assert kept(paths) == {"b.lpd": ["d18O"]}


def test_one_app_discarding_leaves_the_others_answers(paths):
    first, second = answer(Workspace(), paths, "d18O"), answer(Workspace(), paths, "d13C")
    first.close()
    second.discard()
    second.close()
    assert kept(paths) == {"a.lpd": ["d18O"], "b.lpd": ["d18O"]}


def test_answers_outlive_a_killed_app(paths):
    script = "import os, sys; from tests.editing.test_journal import *; w = Workspace()"
    script += "; answer(w, [Path(sys.argv[1])], 'd18O'); os._exit(9)"
    subprocess.run([sys.executable, "-c", script, paths[0]], cwd=Path(__file__).parents[2], check=False)
    assert kept(paths) == {"a.lpd": ["d18O"]}


def test_a_decision_on_many_files_is_journalled_whole(tmp_path):
    many = [make_lipd(tmp_path / f"{number}.lpd") for number in range(30)]
    workspace = answer(answer(Workspace(), many, "d18O"), many, "ppm", "units")
    workspace.undo()
    workspace.close()
    assert kept(many) == {path.name: ["d18O"] for path in many}


def test_answers_follow_a_moved_folder_and_swapped_names(paths, tmp_path):
    answer(answer(Workspace(), paths[:1], "d18O"), paths[1:], "d13C").close()
    moved = paths[0].parent.rename(tmp_path / "reefs")
    (moved / "a.lpd").rename(moved / "c.lpd")
    (moved / "b.lpd").rename(moved / "a.lpd")
    assert kept([*moved.iterdir()]) == {"c.lpd": ["d18O"], "a.lpd": ["d13C"]}


def test_neither_a_copy_nor_a_newcomer_takes_a_files_answers(paths):
    answer(Workspace(), paths[:1], "d18O").close()
    assert kept([Path(shutil.copy(paths[0], paths[0].with_name("copy.lpd")))]) == {}
    paths[0].with_name("copy.lpd").unlink()
    renamed = paths[0].rename(paths[0].with_name("old.lpd"))
    make_lipd(paths[0], [{"variableName": "other"}])
    assert (kept(paths), kept([renamed])) == ({}, {"old.lpd": ["d18O"]})


def test_a_store_follows_its_folder_but_not_a_copy(paths, home, tmp_path):
    (old := home / "old.log").write_text("decided")
    note_files(old, [paths[0].parent])
    assert not follow_move(home / "copy.log", [shutil.copytree(paths[0].parent, tmp_path / "copy")])
    answer(Workspace(), paths, "d18O").save(paths[0])
    moved = paths[0].parent.rename(tmp_path / "reefs")
    assert not follow_move(home / "other.log", [make_lipd(tmp_path / "x.lpd", [{"variableName": "x"}])])
    assert follow_move(home / "new.log", [moved]).endswith("corals")
    assert (home / "new.log").read_text() == "decided"


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:20],
        lambda text: "[]",
        lambda text: text.replace('"version": 3', '"version": 99'),
        lambda text: text.replace('"value": "d18O"', '"value": {}'),
        lambda text: text.replace('"item": 0', '"item": "0"'),
        lambda text: json.dumps(json.loads(text) | {"file": 3}),
    ],
)
def test_a_damaged_journal_is_set_aside_and_the_rest_resumes(paths, home, damage):
    answer(Workspace(), paths, "d18O").close()
    entry = next(entry for entry in home.rglob("*.json") if "a.lpd" in entry.read_text())
    entry.write_text(text := damage(entry.read_text()))
    recalled = Workspace().recall(paths)
    assert ([*recalled.edits], "a.lpd cannot be used" in recalled.messages[0]) == (paths[1:], True)
    assert next(home.rglob("*.unread")).read_text() == text
    assert not Workspace().recall(paths).messages


def test_a_decision_leaves_the_log_if_its_answers_are_lost_to_damage(paths, home):
    workspace = answer(Workspace(), paths[:1], "d18O", log=(log := Log()))
    answer(workspace, paths[1:], "d13C", log=log).close()
    next(entry for entry in home.rglob("*.json") if "a.lpd" in entry.read_text()).write_text("")
    workspace = reopened(log)
    workspace.recall(paths)
    workspace.close()
    assert log == ["d13C"]


def test_discarding_kept_answers_takes_back_their_decision_with_the_last_of_them(paths):
    answer(Workspace(), paths, "d18O", log=(log := Log())).close()
    for path, left in zip(paths, (["d18O"], []), strict=True):
        workspace = reopened(log)
        workspace.discard_recalled(workspace.recall([path]))
        assert log == left


def test_a_resumed_decision_goes_with_undo_and_discard_and_returns_with_redo(paths):
    answer(Workspace(), paths, "d18O", log=(log := Log())).close()
    workspace = reopened(log)
    workspace.resume(workspace.recall(paths))
    workspace.undo()
    assert log == []
    workspace.redo()
    assert log == ["d18O"]
    workspace.close()
    workspace = reopened(log)
    workspace.resume(workspace.recall(paths))
    workspace.discard()
    assert (log, kept(paths)) == ([], {})


@pytest.mark.parametrize("later", [False, True])
def test_a_decision_that_was_saved_in_one_file_stays(paths, later):
    workspace = answer(Workspace(), paths, "d18O", log=(log := Log()))
    workspace.save(paths[0])
    if later:
        workspace.close()
        workspace = reopened(log)
        workspace.resume(workspace.recall(paths))
    workspace.discard()
    assert log == ["d18O"]


def test_a_kept_choice_is_learnt_once_it_is_saved_and_not_before(paths):
    answer(Workspace(), paths, "d18O").close()
    workspace = Workspace()
    workspace.resume(workspace.recall(paths))
    assert LearnedChoices().all() == []
    for path in paths:
        workspace.save(path)
    assert [choice.term for choice in LearnedChoices().all()] == ["d18O"]


@pytest.mark.parametrize("is_moved", [False, True])
def test_answers_kept_by_the_first_release_resume(tmp_path, home, is_moved):
    path = as_released(tmp_path / "corals", home)
    if is_moved:
        path = path.parent.rename(tmp_path / "reefs") / path.name
    workspace = Workspace()
    workspace.resume(workspace.recall([path]))
    workspace.save(path)
    workspace.close()
    _, d18o, sst = columns_of(path)
    assert (metadata_of(path)["archiveType"], d18o["proxy"]) == ("Sclerosponge", "d18O")
    assert sst["interpretation"][1]["seasonality"] == "Annual"
    assert metadata_of(path)["changelog"][0]["curator"] == "Your Name"  # From the settings.
    assert kept([path]) == {}
