import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paleoannot.columns.remarks import comparable
from paleoannot.errors import PaleoannotError
from paleoannot.questions.cells import Topic
from paleoannot.questions.decisions import ASK, KEEP, SET, Decision
from paleoannot.questions.log import Log, read_log, write_log
from tests.lipd_files import columns_of
from tests.questions.old_batch import make_old_batch
from tests.questions.running import about, answer, asked, files_in, make_taxa, opened, run, values

HEADING = '{"format": "paleoannot decisions", "version": 1}\n'
GOOD_LINE = '{"do": "leave", "field": "proxy", "from": "x"}\n'
DAMAGED = [
    ("", "it is empty"),
    ("\0\0\0", "not a decision log"),
    ("[" * 100_000, "not a decision log"),
    (HEADING + '{"do": "set", "field": "units"', "line 2 is not a decision"),
    (HEADING + "[1]", "line 2 is not a decision"),
    (HEADING + '{"do": "set", "field": "units", "from": "yr"}', "it has no 'to'"),
    (HEADING + '{"do": "set", "field": "units", "from": "yr", "to": 3}', "expected text"),
    (HEADING + '{"do": "leave", "field": "units", "from": "yr", "size": [1, 2]}', "unknown key size"),
    (HEADING + '{"do": "leave", "field": "units", "from": "yr", "sizes": [1]}', "two numbers"),
]


def with_log(batch, text):
    path = Log.of([batch]).path
    path.parent.mkdir(parents=True)
    path.write_text(text, encoding="utf-8")
    return path


def answer_the_ages(session, value="yr BP"):
    return answer(session, about(session, "units", "yr", "a"), value)


@pytest.mark.parametrize(("text", "cause"), DAMAGED, ids=range(len(DAMAGED)))
def test_a_damaged_log_is_set_aside_with_a_message_and_logging_goes_on(batch, text, cause):
    path, messages = with_log(batch, text), []
    assert cause in str(run("replay", path, batch).exception)
    answer_the_ages(opened(batch, messages.append))
    (aside,) = path.parent.glob("*.unread")
    assert aside.read_text(encoding="utf-8") == text
    assert [cause in message and str(aside) in message for message in messages] == [True]
    assert [decision.value for decision in read_log(path)] == ["yr BP"]


def test_the_readable_lines_of_a_damaged_log_are_kept(batch):
    path = with_log(batch, HEADING + GOOD_LINE + '{"do": "se')
    opened(batch)
    assert [decision.topic.text for decision in read_log(path)] == ["x"]


def test_a_log_that_is_damaged_while_the_folder_is_open_loses_nothing(batch):
    answer_the_ages(session := opened(batch))
    session.log.path.write_text("")
    session.leave([about(session, "units", "yr", "ka")])
    assert [decision.action for decision in read_log(session.log.path)] == [SET, KEEP]


def test_a_newer_log_is_left_alone(batch):
    path = with_log(batch, text := HEADING.replace("1", "99"))
    with pytest.raises(PaleoannotError, match=r"not being logged.*a newer paleoannot"):
        Log.of([batch]).load()
    with pytest.raises(PaleoannotError):
        Log.of([batch]).change(list)
    assert path.read_text(encoding="utf-8") == text


def test_two_apps_on_one_folder_keep_each_others_decisions(batch):
    first, second = opened(batch), opened(batch)
    answer_the_ages(first)
    second.ask_authors(about(second, "units", "yr", "ka"))
    first.leave([about(first, "units", "yr", "years")])
    assert [decision.action for decision in read_log(first.log.path)] == [SET, ASK, KEEP]
    second.workspace.undo()
    assert [decision.action for decision in read_log(first.log.path)] == [SET, KEEP]


def test_the_log_is_found_after_the_folder_is_moved(batch, tmp_path):
    answer_the_ages(session := opened(batch))
    session.ask_authors(about(session, "units", "yr", "ka"))
    fresh = shutil.copytree(batch, tmp_path / "fresh")
    moved = batch.rename(tmp_path / "moved")
    assert run("replay", moved, fresh).exit_code == 0
    assert columns_of(fresh / "a.lpd")[0]["units"] == "yr BP"
    assert len(asked(opened(moved.rename(tmp_path / "again")), "units", "yr")) == 2


def test_a_log_of_version_1_opens_whole_and_keeps_its_meaning_when_it_grows(tmp_path):
    stored = Path(__file__).with_name("stored") / "decisions-version-1.jsonl"
    batch = make_old_batch(tmp_path / "batch")
    path = with_log(batch, stored.read_text(encoding="utf-8"))
    session = opened(batch)
    assert len(session.log.decisions) == 13
    assert not asked(session, "variableName", "wibble") + asked(session, "units", "wobbles")
    answer_the_ages(session)
    assert read_log(path)[:13] == read_log(stored)


def test_what_release_0_2_0_stored_opens_whole_in_a_folder_that_has_moved(tmp_path, home):
    shutil.copytree(Path(__file__).with_name("stored") / "state-0.2.0", home / "state")
    batch = make_old_batch(tmp_path / "moved")
    make_taxa(batch / "forams.lpd", 10)
    session = opened(batch)
    assert len(session.log.decisions) == 11
    assert not asked(session, "variableName", "wibble") + asked(session, "units", "wobbles")
    assert not any("forams" in files_in(question) for question in asked(session, "variableName"))
    letter = run("questions", batch).stdout
    assert (letter.count("What is a wobble?"), letter.count("Is the sign wrong?")) == (3, 1)
    assert run("replay", batch, batch).exit_code == 0
    assert values(batch / "a.lpd") == ["age", "d18O", "temperature", "wibble"]
    assert values(batch / "a.lpd", "units") == ["yr BP", "permil", "degC", "wobbles"]
    assert values(batch / "c.lpd", "units")[0] == "yr b2k"
    assert values(batch / "forams.lpd", "proxy") == ["foraminifera"] * 10
    assert values(batch / "seasons.lpd", "interpretation.seasonality") == ["Winter", ""]


@given(text=st.text(), value=st.text(), fact=st.text(), described=st.none() | st.text())
def test_the_log_round_trips(tmp_path_factory, text, value, fact, described):
    path, ids = tmp_path_factory.getbasetemp() / "log.jsonl", frozenset([fact])
    decision = Decision(
        Topic("units", text, (("quantity", fact),)),
        SET,
        value,
        (("datum", fact),),
        is_suggestion=True,
        words=fact,
        kinds=("ages",),
        sizes=(0.5, 50.0),
        described=described and comparable(described),
        left_out=ids,
        only=ids,
        warned=ids,
        count=3,
        date="d",
    )
    write_log(path, [decision])
    assert read_log(path) == [decision]
