import json
import os
import subprocess
import sys

import pytest

from tests.checks.running import lines_of, run, run_cli, site
from tests.lipd_files import CORAL_COLUMNS, columns_of, make_lipd, make_payload, metadata_of, rezip, write_bag

WITHOUT_TSIDS = [column | {"TSid": None} for column in CORAL_COLUMNS]


def errors(*arguments):
    result = run("--json", "--errors-only", *arguments)
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert result.exit_code == bool(lines)
    return [(line["column"], line["rule"]) for line in lines]


def test_warnings_alone_exit_0_and_every_line_has_the_fixed_shape(tmp_path):
    result = run("--json", path := make_lipd(tmp_path / "a.lpd"))
    *findings, last = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 0
    assert {tuple(finding) for finding in findings} == {("file", "column", "severity", "rule", "message")}
    assert {(finding["file"], finding["severity"]) for finding in findings} == {(str(path), "warning")}
    assert (last["severity"], last["rule"], last["filled"], last["applicable"]) == (
        "info",
        "completeness",
        8,
        21,
    )


def test_an_unreadable_file_is_an_error_and_the_folder_is_totalled(tmp_path):
    (tmp_path / "0.lpd").touch()
    for name in "ab":
        make_lipd(tmp_path / f"{name}.lpd")
    result = run(tmp_path)
    lines = result.stdout.splitlines()
    assert (result.exit_code, lines[1].split()[:4]) == (1, ["error", "structure.unreadable", "1", "1"])
    assert f"  {tmp_path / '0.lpd'}: the file is empty; get the file again from its source" in lines
    assert lines[-1].startswith("3 files: 1 error") and lines[-1].endswith(
        "16 of 42 applicable fields filled (38%)"
    )


def test_one_file_is_named_once_and_shared_advice_is_given_once(tmp_path):
    path = make_lipd(tmp_path / "a.lpd", [{"variableName": name} for name in ("zork", "blip", "a; b")])
    printed = run(path).stdout
    assert printed.startswith(f"{path}:\n  1.1.1 (zork): warning: variableName 'zork' is not standard [")
    assert "'a; b' is not standard [" in printed and printed.count("choose a term") == 1
    whole = [line for line in run("--all", path).stdout.splitlines() if "choose a term" in line]
    assert [line.startswith(f"{path}: 1.1.") for line in whole] == [True] * 3


def test_control_characters_do_not_reach_the_terminal(tmp_path):
    result = run(make_lipd(tmp_path / "a.lpd", [{"variableName": "x\x1b[2J [cm]\x07"}] * 2))
    assert "x\ufffd[2J [cm]\ufffd" in result.stdout


def test_ids_repeated_across_the_folder(tmp_path):
    for name in ("one/a.lpd", "two/a.lpd", "two/b.lpd"):
        make_lipd(tmp_path / name)
    repeated = [("", "dataset-id"), ("", "dataset-name"), *((f"1.1.{n}", "tsid") for n in (1, 2, 3))]
    assert errors(tmp_path) == [(column, f"collection.repeated-{rule}") for column, rule in repeated]


def test_a_mends_run_has_a_name_that_can_be_pasted_into_a_command(tmp_path):
    before = (path := make_lipd(tmp_path / "a.lpd", datasetId=None)).read_bytes()
    run("--mend", path)
    name = next(word for word in run_cli("restore", "--list").stdout.split() if word[:8].isdigit())
    assert (run_cli("restore", "--run", name).exit_code, path.read_bytes()) == (0, before)


def test_only_mend_writes(tmp_path):
    before = (path := make_lipd(tmp_path / "in/a.lpd", WITHOUT_TSIDS, datasetId=None)).read_bytes()
    assert len(errors(path)) == 3
    assert errors(path, "--mend", "--out", tmp_path / "out") == []
    assert path.read_bytes() == before
    assert errors(path, "--mend") == []
    assert metadata_of(path)["datasetId"] and columns_of(path) == columns_of(tmp_path / "out/a.lpd")


def test_a_mend_that_cannot_be_saved_leaves_the_findings_standing(tmp_path):
    (path := make_lipd(tmp_path / "a.lpd", WITHOUT_TSIDS)).chmod(0o444)
    assert [rule for _, rule in errors(path, "--mend")] == [
        "structure.not-mended",
        *["structure.missing-tsid"] * 3,
    ]


def test_read_back_takes_a_relative_path_as_a_file_and_prints_only_findings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    make_lipd("http-record.lpd")
    assert errors("http-record.lpd", "--read-back") == []
    make_lipd("a.lpd", geo={"latitude": 1, "longitude": 2})
    assert (errors("a.lpd"), errors("a.lpd", "--read-back")) == ([], [("", "structure.read-back")])


def test_read_back_does_not_blame_a_file_for_the_locale(tmp_path):
    payload = make_payload("a", notes="NOTE")
    payload["metadata.jsonld"] = payload["metadata.jsonld"].replace(b"NOTE", "Ł ”".encode())
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [
        sys.executable,
        "-m",
        "paleoannot",
        "check",
        "--read-back",
        write_bag(tmp_path / "a.lpd", payload),
    ]
    result = subprocess.run(command, env=os.environ | plain, capture_output=True, check=False)
    assert (result.returncode, b"0 errors" in result.stdout) == (0, True)


def test_read_back_never_hands_pylipd_a_hostile_member(tmp_path, monkeypatch):
    handed = []
    monkeypatch.setattr("paleoannot.checks.read_back.load_with_pylipd", handed.append)
    path = rezip(make_lipd(tmp_path / "a.lpd"), {"../up.txt": b"x"})
    assert (errors(path, "--read-back"), handed) == ([("", "structure.unsafe-member")], [])


def test_the_checks_import_nothing_heavy():
    heavy = {"numpy", "pylipd", "joblib", "textual"}
    code = f"import sys, paleoannot.checks; print(*{heavy} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b""


@pytest.fixture
def messy(tmp_path):
    for number in range(12):
        make_lipd(tmp_path / f"{number}.lpd", datasetId=None, **({} if number else site(23, 12)))
    make_lipd(tmp_path / "z.lpd", WITHOUT_TSIDS)
    return tmp_path


def test_a_folder_leads_with_its_rules_worst_first_and_folds_repeats(messy):
    lines = run(messy).stdout.splitlines()
    assert [line.split()[1:4] for line in lines[1:5]] == [
        ["structure.missing-tsid", "3", "1"],
        ["site.inland", "1", "1"],
        ["structure.missing-dataset-id", "12", "12"],
        ["vocabulary.non-standard", "52", "13"],
    ]
    assert "  13 times in 13 files: units 'AD' is not standard; use 'yr AD'" in lines
    assert len(lines) < 30 < 68 <= len(run("--all", messy).stdout.splitlines())
    assert len(lines_of(messy)) == 68 + 13


@pytest.mark.parametrize("name", ["site", "site.", "inland", "site.inland", "SITE,duplicate"])
def test_a_rule_or_a_family_narrows_the_lines_and_the_exit_status(messy, name):
    assert [line["rule"] for line in lines_of(messy, "--rule", name)] == ["site.inland"]
    assert run(messy, "--rule", name).exit_code == 0


def test_a_named_rule_lists_every_file_and_an_unknown_one_is_refused(messy):
    assert run(messy, "--rule", "missing-dataset-id").stdout.count(".lpd") == 12
    refused = run(messy, "--rule", "site.inlnd")
    assert refused.exit_code == 2 and "did you mean site.inland?" in refused.stderr


def test_mend_keeps_to_the_named_rules_and_restore_takes_it_back(messy):
    before = {path: path.read_bytes() for path in messy.glob("*.lpd")}
    result = run(messy, "--mend", "--rule", "missing-tsid")
    assert "Made 3 changes in 1 of 13 files." in result.stderr
    assert [path.name for path, data in before.items() if path.read_bytes() != data] == ["z.lpd"]
    run_cli("restore")
    assert {path: path.read_bytes() for path in before} == before


def test_mend_does_not_replace_a_copy_that_was_curated_since(tmp_path):
    path = make_lipd(tmp_path / "in/a.lpd", datasetId=None)
    curated = make_lipd(tmp_path / "out/a.lpd", notes="mine").read_bytes()
    assert errors(path, "--mend", "--out", tmp_path / "out") == [("", "structure.not-mended")]
    assert (tmp_path / "out/a.lpd").read_bytes() == curated
    assert errors(path, "--mend", "--out", tmp_path / "out", "--force") == []


def test_a_placeholder_tsid_is_no_duplicate_and_is_mended_in_every_file(tmp_path):
    for name in "abc":
        chron = [{"variableName": "depth", "TSid": "chron1"}, {"variableName": "age", "TSid": "LPD6493a31e"}]
        make_lipd(tmp_path / f"{name}.lpd", chron=chron)
    assert [line["rule"] for line in lines_of(tmp_path, "--rule", "collection")] == [
        "collection.placeholder-tsid"
    ] * 6
    assert lines_of(tmp_path, "--mend", "--rule", "collection") == []
    tables = (metadata_of(path)["chronData"][0]["measurementTable"][0] for path in tmp_path.glob("*.lpd"))
    assert len({column["TSid"] for table in tables for column in table["columns"]}) == 6
