import json
import shutil

import pytest
from click.testing import CliRunner

from paleoannot import names
from paleoannot.cli.suggest import suggest
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import read
from paleoannot.locations import bundled
from paleoannot.questions.decide import Decider
from tests.lipd_files import make_lipd


def run(*arguments):
    return CliRunner().invoke(suggest, list(map(str, arguments)))


def test_one_json_line_for_each_column_with_what_decide_gives(tmp_path, decider, lessons):
    path = make_lipd(tmp_path / "coral.lpd", chron=[{"variableName": "depth"}])
    columns = read(path).columns
    lessons.teach(columns[2], names.SEASON, "Apr-Oct")
    lessons.save(path)
    lines = [json.loads(line) for line in run("--json", tmp_path).stdout.splitlines()]
    assert [(line["file"], line["column"], line["TSid"]) for line in lines] == [
        (str(path), column.id, column.tsid) for column in columns
    ]
    firsts = {field: options[0] for field, options in lines[2]["options"].items()}
    for field, first in firsts.items():
        best = decider.decide(columns[2], field).first
        assert (first["term"], first["probability"]) == (best.term, pytest.approx(best.probability, abs=1e-3))
    described = [
        (firsts[field]["term"], firsts[field]["from"], firsts[field]["sure"])
        for field in (names.UNITS, names.SEASON)
    ]
    assert described == [("degC", "file", True), ("Apr-Oct", "learnt", False)]


def test_keeping_the_text_is_listed_apart_and_is_never_a_sure_term(tmp_path):
    path = make_lipd(tmp_path / "a.lpd", [{"variableName": "Th232", "units": "ppt"}])
    line = json.loads(run("--json", path).stdout)
    assert line["options"][names.UNITS][0]["term"] == "keep as written"
    assert names.UNITS in line["keepAsWritten"]
    assert not any(option["sure"] for option in line["options"][names.UNITS])


def test_a_blocker_is_printed(tmp_path):
    path = make_lipd(tmp_path / "a.lpd", [{"variableName": "depth"}, {"variableName": "depth (m)"}])
    assert "only one" in json.loads(run("--json", path).stdout.splitlines()[1])["blockers"][names.NAME]
    assert "only one" in run(path).stdout


def test_an_error_column_is_said_to_have_no_proxy_or_interpretation(tmp_path):
    path = make_lipd(tmp_path / "a.lpd", [{"variableName": "d18O_error"}])
    line = json.loads(run("--json", path).stdout)
    assert line["noneApplies"] == [names.PROXY, names.VARIABLE]
    assert {*line["noneApplies"]} <= {*line["sure"]}
    assert not any(option["sure"] for field in line["noneApplies"] for option in line["options"][field])
    assert run(path).stdout.count("none applies") == 2


def test_a_year_that_says_inferred_is_not_shown_as_unlikely(tmp_path):
    path = make_lipd(tmp_path / "a.lpd", [{"variableName": "year", "variableType": "inferred"}])
    assert "inferred (file)" in run(path).stdout
    first, *others = json.loads(run("--json", path).stdout)["options"][names.KIND]
    assert first["probability"] >= max(other["probability"] for other in others)


def test_a_bad_file_fails_alone(tmp_path):
    (tmp_path / "a-empty.lpd").touch()
    make_lipd(tmp_path / "coral.lpd")
    result = run(tmp_path)
    assert result.exit_code == 1
    assert "a-empty.lpd" in result.stderr
    assert "permil" in result.stdout


@pytest.mark.parametrize(
    ("name", "spoil", "message"),
    [
        ("model.json", lambda stored: "{", "not part of a ranking model"),
        ("model.json", lambda stored: json.dumps(stored | {"version": 99}), "another version"),
        ("model.json", lambda stored: json.dumps(stored | {"features": {}}), "different models"),
        ("model.onnx", lambda stored: "text", "not a usable model"),
    ],
)
def test_a_spoilt_model_is_refused(tmp_path, name, spoil, message):
    folder = shutil.copytree(bundled("bundled_models") / "recommender", tmp_path / "recommender")
    (folder / name).write_text(spoil(json.loads((folder / "model.json").read_bytes())), encoding="utf-8")
    with pytest.raises(PaleoannotError, match=message):
        Decider(tmp_path).load()


def test_a_missing_model_is_named(tmp_path):
    with pytest.raises(PaleoannotError, match="no ranking model"):
        Decider(tmp_path).load()
