import json
import shutil
from functools import partial
from pathlib import Path

import pytest

import paleoannot
from paleoannot.editing import backups
from paleoannot.editing.draft import Draft
from paleoannot.editing.workspace import Step, Workspace
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import read
from tests.editing.released import as_released
from tests.edits import plain_edit
from tests.lipd_files import columns_of, make_lipd
from tests.questions.running import contents, run


def change_elsewhere(path):
    """As another program would, keeping no original."""
    Draft(read(path), [plain_edit("units", "ppm", "1.1.2")]).save()


@pytest.fixture
def before(tmp_path):
    for name in ("a", "b"):
        make_lipd(tmp_path / f"{name}.lpd")
    found = contents(tmp_path)
    run("standardize", tmp_path)
    assert contents(tmp_path) != found
    return found


def test_it_puts_back_the_very_bytes_and_is_safe_to_repeat(tmp_path, before):
    assert run("restore").exit_code == 0
    assert contents(tmp_path) == before
    assert "back already" in run("restore").stderr
    assert contents(tmp_path) == before


def test_a_later_change_is_not_overwritten(tmp_path, before):
    change_elsewhere(tmp_path / "a.lpd")
    result = run("restore")
    assert result.exit_code == 1
    assert "a.lpd: not restored: it has changed" in result.stderr
    assert [columns_of(tmp_path / name)[1]["units"] for name in ("a.lpd", "b.lpd")] == ["ppm", "per mil VPDB"]


def test_force_keeps_what_it_replaces(tmp_path, before):
    change_elsewhere(tmp_path / "a.lpd")
    later = contents(tmp_path)
    undo = run("restore", "--force").stderr.split()[-1]
    assert contents(tmp_path) == before
    run("restore", "--run", undo)
    assert contents(tmp_path) == later


def test_a_path_limits_it_and_a_dry_run_writes_nothing(tmp_path, before):
    assert "would be restored" in run("restore", "--dry-run").stdout
    run("restore", tmp_path / "b.lpd")
    assert [columns_of(tmp_path / name)[1]["units"] for name in ("a.lpd", "b.lpd")] == [
        "permil",
        "per mil VPDB",
    ]


@pytest.mark.parametrize(
    ("pattern", "damage", "cause"),
    [("*.original", b"junk", "missing or damaged"), ("*.json", b'{"version": 99}', "a newer paleoannot")],
)
def test_a_damaged_or_newer_record_is_refused(tmp_path, before, home, pattern, damage, cause):
    after = contents(tmp_path)
    for kept in home.rglob(pattern):
        kept.write_bytes(damage)
    result = run("restore")
    assert (result.exit_code, contents(tmp_path)) == (1, after)
    assert cause in result.stderr


@pytest.mark.parametrize(("bound", "value", "kept"), [("MOST_RUNS", 2, 2), ("MOST_BYTES", 1, 1)])
def test_old_runs_go_and_the_latest_stays(tmp_path, monkeypatch, bound, value, kept):
    monkeypatch.setattr(backups, bound, value)
    monkeypatch.setattr(backups, "RECENT_DAYS", 0)
    for name in "abc":
        run("standardize", make_lipd(tmp_path / f"{name}.lpd"))
    assert len(run("restore", "--list").stdout.splitlines()) == kept
    run("restore")
    assert [columns_of(tmp_path / name)[1]["units"] for name in ("b.lpd", "c.lpd")] == [
        "permil",
        "per mil VPDB",
    ]


def test_a_file_is_not_changed_if_its_original_cannot_be_kept(tmp_path, home):
    make_lipd(tmp_path / "a.lpd")
    found = contents(tmp_path)
    (home / "state").write_text("in the way")
    result = run("standardize", tmp_path)
    assert (result.exit_code, contents(tmp_path)) == (1, found)
    assert "its original cannot be kept" in result.stderr


def in_app(path):
    workspace = Workspace()
    workspace.do(Step("", {path: [plain_edit("archiveType", "Wood")]}))
    workspace.save(path)
    assert "paleoannot restore" in workspace.close()[0]


def in_python(path):
    (file := paleoannot.open(path)).edit("archiveType", "Wood")
    file.save()


@pytest.mark.parametrize(
    "write",
    [in_app, in_python, partial(run, "set", "archiveType", "Wood"), partial(run, "check", "--mend")],
    ids=["app", "python", "set", "mend"],
)
def test_every_write_can_be_taken_back(tmp_path, write):
    original = (path := make_lipd(tmp_path / "a.lpd", datasetId=None)).read_bytes()
    write(path)
    assert path.read_bytes() != original
    assert (run("restore").exit_code, path.read_bytes()) == (0, original)


def test_a_script_is_one_run_and_a_loop_of_commands_pushes_out_nothing(tmp_path, before, monkeypatch):
    monkeypatch.setattr(backups, "MOST_RUNS", 2)
    for path in tmp_path.glob("*.lpd"):
        in_python(path)
    for name in "xyz":
        run("set", "notes", name, tmp_path / "a.lpd")
    listed = [line.split("-", 3)[3] for line in run("restore", "--list").stdout.splitlines()]
    assert listed == [*["set  1 file"] * 3, "python  2 files", "standardize  2 files"]


def test_a_change_between_two_saves_of_one_run_loses_neither_original(tmp_path):
    original = (path := make_lipd(tmp_path / "a.lpd")).read_bytes()
    app = backups.Run.start("app")
    app.save(Draft(read(path), [plain_edit("archiveType", "Wood")]))
    change_elsewhere(path)
    between = path.read_bytes()
    app.save(Draft(read(path), [plain_edit("archiveType", "Peat")]))
    assert (run("restore").exit_code, path.read_bytes()) == (0, between)
    run("restore", "--force", "--run", backups.runs()[-1].name)
    assert path.read_bytes() == original


def test_out_replaces_only_its_own_unchanged_output(tmp_path):
    source, target = make_lipd(tmp_path / "in/a.lpd"), tmp_path / "out/a.lpd"
    writing = partial(run, "set", "archiveType", "Wood", source, "--out", target.parent)
    assert (writing().exit_code, writing().exit_code) == (0, 0)
    run("set", "notes", "curated here", target)
    curated = target.read_bytes()
    for result in (writing(), writing("--dry-run")):
        assert (result.exit_code, target.read_bytes()) == (1, curated)
        assert "changed since paleoannot wrote it there; --force" in result.stderr
    assert (writing("--force").exit_code, target.read_bytes() != curated) == (0, True)
    run("restore")
    assert target.read_bytes() == curated


def test_python_does_not_save_over_another_data_set(tmp_path):
    one, other = (paleoannot.open(make_lipd(tmp_path / f"{name}.lpd")) for name in "ab")
    other.save(target := tmp_path / "c.lpd")
    with pytest.raises(PaleoannotError, match="force=True"):
        one.save(target)
    one.save(target, force=True)
    assert read(target).name == "a"


def test_a_new_file_is_removed_and_can_be_had_again(tmp_path):
    run("standardize", make_lipd(tmp_path / "in/a.lpd"), "--out", out := tmp_path / "out")
    written = contents(out)
    undo = run("restore").stderr.split()[-1]
    assert contents(out) == {}
    assert (run("restore", "--run", undo).exit_code, contents(out)) == (0, written)


@pytest.mark.parametrize("is_named", [False, True])
def test_originals_follow_a_renamed_folder_and_file(tmp_path, is_named):
    originals = [make_lipd(tmp_path / f"old/{name}.lpd").read_bytes() for name in "ab"]
    run("standardize", tmp_path / "old")
    new = (tmp_path / "old").rename(tmp_path / "new")
    (new / "b.lpd").rename(new / "c.lpd")
    assert run("restore", *[new] * is_named).exit_code == 0
    assert [(new / name).read_bytes() for name in ("a.lpd", "c.lpd")] == originals
    assert "back already" in run("restore", *[new] * is_named).stderr
    assert not (tmp_path / "old").exists()


def test_a_folder_that_is_gone_is_not_made_again_and_its_copy_is_left_alone(tmp_path):
    make_lipd(tmp_path / "old/a.lpd")
    run("standardize", tmp_path / "old")
    copied = contents(shutil.copytree(tmp_path / "old", tmp_path / "backup"))
    shutil.rmtree(tmp_path / "old")
    result = run("restore", "--force")
    assert (result.exit_code, "new place" in result.stderr) == (1, True)
    assert (contents(tmp_path / "backup"), (tmp_path / "old").exists()) == (copied, False)


@pytest.fixture
def full(monkeypatch):
    """From now on, nothing more fits in the state folder."""

    def fail(*_, **__):
        raise PaleoannotError("cannot be written (No space left on device)")

    return partial(monkeypatch.setattr, backups, "write_record", fail)


def test_it_works_when_the_state_folder_is_full(tmp_path, before, full):
    change_elsewhere(tmp_path / "a.lpd")
    changed = (tmp_path / "a.lpd").read_bytes()
    full()
    result = run("restore", "--force")
    assert (result.exit_code, contents(tmp_path), "cannot be undone" in result.stderr) == (0, before, True)
    assert [path.read_bytes() for path in tmp_path.glob("*.original*")] == [changed]


def test_answers_are_saved_when_the_state_folder_is_full(tmp_path, full):
    original = (path := make_lipd(tmp_path / "a.lpd")).read_bytes()
    full()
    assert "a.lpd.original" in run("set", "archiveType", "Wood", path).stderr
    assert (read(path).get("archiveType"), (tmp_path / "a.lpd.original").read_bytes()) == ("Wood", original)


@pytest.mark.parametrize("is_renamed", [False, True])
def test_a_kill_at_the_rename_leaves_it_restorable(tmp_path, monkeypatch, is_renamed):
    original = (path := make_lipd(tmp_path / "a.lpd")).read_bytes()
    rename = Path.replace

    def killed(scratch, target):
        if is_renamed or target.suffix != ".lpd":
            rename(scratch, target)
        if target.suffix == ".lpd":
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", killed)
        run("standardize", path)
    assert (path.read_bytes() != original) == is_renamed
    assert (run("restore").exit_code, path.read_bytes()) == (0, original)


@pytest.mark.parametrize("case", ["plain", "moved", "cut short"])
def test_originals_kept_by_the_first_release_go_back(tmp_path, home, case):
    path = as_released(tmp_path / "corals", home)
    original = next(home.rglob("*.original")).read_bytes()
    if case == "moved":
        path = path.parent.rename(tmp_path / "reefs") / path.name
    if case == "cut short":
        entry = next(home.glob("state/originals/*/*.json"))
        entry.write_text(json.dumps(json.loads(entry.read_text()) | {"after": ""}))
    assert (run("restore", path.parent).exit_code, path.read_bytes()) == (0, original)


def test_a_damaged_record_is_in_the_way_of_no_other_file(tmp_path, before, home):
    run("set", "notes", "later", make_lipd(tmp_path / "other/c.lpd"))
    max(home.rglob("*.json")).write_text("{")
    assert run("restore", tmp_path / "a.lpd").exit_code == 0
    assert (tmp_path / "a.lpd").read_bytes() == before[Path("a.lpd")]


def test_a_source_is_never_taken_for_its_deleted_output_or_copy(tmp_path):
    original = (path := make_lipd(tmp_path / "in/a.lpd")).read_bytes()
    run("standardize", path)
    shutil.copytree(path.parent, tmp_path / "copy")
    run("set", "notes", "a trial", tmp_path / "copy")
    run("standardize", path, "--out", tmp_path / "out")
    for name in ("copy", "out"):
        shutil.rmtree(tmp_path / name)
    assert (run("restore", path.parent, "--force").exit_code, path.read_bytes()) == (0, original)
