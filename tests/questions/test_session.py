"""Answering: undo, sure answers, searches, copies, and the questions that others supply."""

import pytest

from paleoannot.editing.edits import make_edit
from paleoannot.editing.workspace import Step
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import read
from paleoannot.questions.cells import Choice
from paleoannot.questions.log import read_log
from paleoannot.questions.options import KEEP
from paleoannot.questions.session import Need
from paleoannot.schema.address import Address
from tests.lipd_files import make_lipd
from tests.questions.running import about, answer, asked, files_in, opened, run, values


def test_undo_takes_back_an_answer_its_edits_and_its_line_in_the_log(batch):
    session = opened(batch)
    answer(session, about(session, "units", "yr", "a"), "yr BP")
    assert len(session.workspace.pending) == 3
    assert len(asked(session, "units", "yr")) == 2
    session.undo()
    assert (session.workspace.pending, read_log(session.log.path)) == ({}, [])
    assert files_in(question := about(session, "units", "yr", "a")) == ["a", "b", "c"]
    assert len(answer(session, question, "yr b2k").edits) == 3


def test_a_column_answered_meanwhile_leaves_its_question_at_once(batch):
    session, path = opened(batch), batch / "a.lpd"
    session.refresh()
    column = session.workspace.draft(path).dataset.columns[0]
    session.workspace.do(Step("by hand", {path: [make_edit(column, "units", "yr b2k")]}))
    assert ["b", "c"] in [files_in(question) for question in session.questions if question.text == "yr"]


def test_what_is_kept_or_left_for_the_authors_is_not_asked_again(batch):
    session = opened(batch)
    session.ask_authors(about(session, "units", "yr", "ka"))
    answer(session, about(session, "units", "yr", "a"), KEEP.value, without=["c"])
    session.save()
    again = opened(batch)
    assert sorted(map(files_in, asked(again, "units", "yr"))) == [["c"], ["years"]]
    assert again.queue.files_for_authors() == {batch / "ka.lpd"}
    assert not asked(opened(batch / "a.lpd"), "units")  # The file holds it, and not only the folder's log.


def test_a_respelling_is_not_taken_once_another_edit_has_made_it_unsafe(tmp_path):
    path = make_lipd(tmp_path / "a.lpd", [{"variableName": "Depth", "units": "cm"}, {"variableName": "zork"}])
    session = opened(tmp_path)
    answer(session, *asked(session, "variableName", "zork"), "depth")
    session.take_sure(), session.save()
    assert values(path) == ["Depth", "depth"]


def test_an_answer_that_is_unticked_takes_those_that_rest_on_it_along(tmp_path):
    guesses = {(h, "variableName"): (term, 0.99) for h, term in {"zork": "temperature", "gork": "pH"}.items()}
    guesses |= {("zork", "units"): ("degC", 0.99), ("gork", "units"): ("unitless", 0.99)}
    path = make_lipd(tmp_path / "a.lpd", [{"variableName": "zork"}, {"variableName": "gork"}])
    session = opened(path, guesses=guesses)
    session.refresh()
    session.take_sure([group for group in session.sure() if group.text != "zork"])
    assert not session.offer(*asked(session, "variableName")).sure
    session.save()
    assert values(path) + values(path, "units") == ["zork", "pH", "", "unitless"]


def test_a_rename_says_what_it_would_do_to_other_readers(tmp_path):
    session = opened(make_lipd(tmp_path / "a.lpd", [{"variableName": "depth"}, {"variableName": "zork"}]))
    (question,) = asked(session, "variableName")
    assert [*session.warnings(question, Choice("depth")).values()] == [
        "Column 1.1.1 is already the depth, and a table can have only one."
    ]
    assert not session.warnings(question, Choice("salinity"))


@pytest.mark.parametrize(("typed", "taken"), [("/yr/cm", "/yr/cm"), ("per mil", "permil"), ("cm/y", "cm/yr")])
def test_a_search_never_takes_a_near_miss_of_another_meaning(tmp_path, typed, taken):
    session = opened(make_lipd(tmp_path / "a.lpd", [{"variableName": "acc_rate"}]))
    assert session.search(*asked(session, "units"), typed).options[0].value == taken


def test_answers_are_copied_only_into_empty_fields_of_like_columns(tmp_path):
    columns = {
        "from": {"units": "permil", "proxy": "d18O"},
        "bare": {},
        "own": {"units": "percent"},
        "large": {"values": [1e4, 2e4, 3e4]},
    }
    paths = [make_lipd(tmp_path / f"{n}.lpd", [{"variableName": "d18O", **c}]) for n, c in columns.items()]
    session = opened(tmp_path)
    session.copy(session.copies((paths[0], "1.1.1"))), session.save()
    assert [values(path, "units")[0] for path in paths] == ["permil", "permil", "percent", ""]
    assert [values(path, "proxy")[0] for path in paths] == ["d18O", "d18O", "d18O", ""]


def test_questions_can_be_limited_to_a_standard(tmp_path):
    path = make_lipd(tmp_path / "a.lpd")
    session = opened(path)
    everything = {question.field for question in asked(session)}
    session.limit(source=session.supply_standard("datacite"))
    wanted = {question.field for question in asked(session)}
    assert "publisher" in wanted - everything
    assert "variableType" in everything - wanted
    answer(session, *asked(session, "publisher"), "Zenodo")
    assert not asked(session, "publisher")
    assert '"field": "publisher"' in run("todo", path, "--standard", "datacite", "--json").stdout


def test_what_the_destination_needs_joins_the_questions_with_past_terms(tmp_path):
    path = make_lipd(tmp_path / "a.lpd", [{"variableName": "zork", "units": "blips"}], destination="noaa")
    session = opened(path)
    assert asked(session, "investigators")
    (question,) = asked(session, "pastWhat")
    assert "NOAA" in question.leader.cell.need
    session.answer(question, session.search(question, "sea surface temperature").options[0])
    assert not asked(session, "pastWhat")
    session.save()
    assert values(path, "pastWhat") == ["sea surface temperature"]


@pytest.mark.parametrize("field", ["notes", "values"])
@pytest.mark.parametrize("side", [0, 1])
def test_a_conflict_is_a_question_whose_options_bring_their_own_edits(tmp_path, field, side):
    paths = [make_lipd(tmp_path / name / "a.lpd", [{"variableName": "pH", "notes": "mine"}]) for name in "xy"]
    edit = make_edit(read(paths[0]).columns[0], "notes", "theirs")
    options = Choice("mine", "mine", edits=()), Choice("theirs", "theirs", edits=(edit,))
    session = opened(tmp_path)
    session.supply_needs(
        "merge", dict.fromkeys(paths, (Need(Address("1.1.1", field), "They differ.", options),))
    )
    first, _ = asked(session, field)
    assert session.offer(first).options == options
    with pytest.raises(PaleoannotError, match="one of its options"):
        answer(session, first, "not known")
    session.answer(first, options[side])
    assert (len(asked(session, field)), session.log.decisions) == (1, [])
    session.undo()
    assert len(asked(session, field)) == 2
    session.redo(), session.save()
    assert (len(asked(session, field)), values(first.leader.path, "notes")) == (1, [options[side].value])
