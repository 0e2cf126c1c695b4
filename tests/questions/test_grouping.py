"""What is asked, and which columns are one question."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paleoannot.columns.value_kinds import NUMBERS, Values
from paleoannot.questions.cells import Cell, Facts
from paleoannot.questions.grouping import Key, questions_of
from tests.lipd_files import make_lipd
from tests.questions.running import (
    OLD,
    YEARS,
    answer,
    asked,
    files_in,
    headers_in,
    make_ages,
    make_taxa,
    opened,
    run,
    values,
)

NAME, VARIABLE, SEASON = "variableName", "interpretation.variable", "interpretation.seasonality"
DETAIL = "interpretation.variableDetail"


def named(*headers, **keys):
    return [{"variableName": header, "values": [1.5, 2.5, 2.1], **keys} for header in headers]


def fields_asked(session, header):
    return {question.field for question in asked(session) if header in headers_in(question)}


def test_columns_whose_values_do_not_fit_are_split_off(batch):
    assert sorted(map(files_in, asked(opened(batch), "units", "yr"))) == [["a", "b", "c"], ["ka"], ["years"]]


def test_age_in_years_is_asked_although_both_are_terms(tmp_path):
    make_ages(tmp_path / "ages.lpd", OLD, "year")
    make_ages(tmp_path / "years.lpd", YEARS, "year")
    assert sorted(map(files_in, asked(opened(tmp_path), "units", "year"))) == [["ages"], ["years"]]


def test_depth_tells_ages_from_years_in_the_last_two_millennia(tmp_path):
    for name, ages in {"rising": [200, 900, 1900], "falling": [1900, 900, 200]}.items():
        columns = [{"variableName": "depth", "units": "cm"}, *named("age", units="yr", values=ages)]
        make_lipd(tmp_path / f"{name}.lpd", columns)
    assert len(asked(opened(tmp_path), "units", "yr")) == 2


def test_a_missing_field_is_grouped_by_its_context(tmp_path):
    for name, archive in {"a": "Coral", "b": "coral", "ice": "GlacierIce"}.items():
        make_lipd(tmp_path / f"{name}.lpd", named("d18O"), archiveType=archive)
    assert [*map(files_in, asked(opened(tmp_path), VARIABLE, ""))] == [["a", "b"], ["ice"]]


@pytest.mark.parametrize("key", ["description", "longName", "notes", "variableNameOriginal"])
def test_columns_whose_files_name_other_seasons_are_asked_apart(tmp_path, key):
    interpretation = [{"variable": "temperature", "variableDetail": "sea@surface"}]
    for name, text in {"a": "SST_win", "b": "sst win.", "c": "SST_sum", "d": None}.items():
        make_lipd(
            tmp_path / f"{name}.lpd", named("temperature", interpretation=interpretation, **{key: text})
        )
    assert sorted(map(files_in, asked(opened(tmp_path), SEASON, ""))) == [["a", "b"], ["c"], ["d"]]


def test_time_axes_and_units_come_before_bigger_questions_of_bookkeeping(tmp_path):
    for number in range(4):
        make_lipd(tmp_path / f"{number}.lpd", named("d18O", units="permil"))
    make_ages(tmp_path / "ages.lpd", OLD)
    make_lipd(tmp_path / "odd.lpd", named("d18O", units="blips"))
    session = opened(tmp_path)
    session.refresh()
    order = [(question.field, question.text) for question in session.questions]
    assert order[:2] + order[-1:] == [("units", "yr"), ("units", "blips"), ("variableType", "")]


def test_a_matrix_is_one_question_for_each_field_and_stays_answered(tmp_path):
    make_taxa(tmp_path / "forams.lpd", 60)
    session = opened(tmp_path)
    assert {question.count for question in asked(session)} == {60}
    session.leave(asked(session, NAME))
    session.save()
    assert not asked(opened(tmp_path / "forams.lpd"), NAME)


def test_tree_series_are_one_matrix(tmp_path):
    make_lipd(tmp_path / "a.lpd", named(*(f"KAB{n:02}A" for n in range(20))), archiveType="Wood")
    assert {question.count for question in asked(opened(tmp_path))} == {20}


def test_headers_of_one_quantity_are_one_question_and_unlike_ones_never(tmp_path):
    isotopes, others = ["G. ruber w d18O", "G. bulloides d18O x"], ["water", "LOI x", "clay x", "sand x"]
    guesses = {(h, NAME): ("d18O", 0.7) for h in isotopes} | {
        (h, NAME): ("waterContent", 0.7) for h in others
    }
    path = make_lipd(tmp_path / "a.lpd", named(*isotopes, *others), archiveType="MarineSediment")
    session = opened(path, guesses=guesses)
    like, *rest = asked(session, NAME)
    assert (headers_in(like), {question.count for question in rest}) == (isotopes, {1})
    session.answer(like, session.offer(like).options[0])
    session.save()
    assert values(path)[:2] == ["d18O", "d18O"]
    assert [species.split()[1] for species in values(path, "sensorSpecies")[:2]] == ["ruber", "bulloides"]


def test_an_error_is_asked_with_its_column_and_takes_its_units(tmp_path):
    columns = named("Sr/Ca", values=[900.5, 910, 920]) + named("Sr/Ca error", values=[0.1, 0.2, 0.1])
    path = make_lipd(tmp_path / "a.lpd", columns + named("Sr/Ca error (%)"))
    session = opened(path)
    together = asked(session, "units")[0]
    assert headers_in(together) == ["Sr/Ca", "Sr/Ca error"]
    answer(session, together, "mmol/mol")
    session.save()
    assert values(path, "units") == ["mmol/mol", "mmol/mol", ""]


def test_nothing_senseless_is_asked(tmp_path):
    as_age = [{"variable": "Age", "variableDetail": "calendar", "scope": "age"}]
    in_words = [{"variable": "temperature", "variableDetail": "the water that the reef stood in"}]
    columns = [
        *named("flux of things", values=["NaN"] * 3),
        *named("sampleID", values=["a1", "a2", "a3"], units="NA"),
        *named("age", units="yr BP", variableType="time", interpretation=as_age, values=OLD),
        *named("d13C", units="permil", variableType="measured"),
        *named("dD", interpretation=[{"variable": "precipitationIsotope"}]),
        *named("Sr/Ca", interpretation=in_words),
    ]
    session = opened(make_lipd(tmp_path / "a.lpd", columns))
    assert [fields_asked(session, each) for each in ("flux of things", "sampleID", "age")] == [set()] * 3
    assert DETAIL not in fields_asked(session, "dD") | fields_asked(session, "Sr/Ca")
    answer(session, *asked(session, VARIABLE), "none applies")
    assert fields_asked(session, "d13C") == set()


def test_which_columns_are_interpreted_comes_first_and_then_a_whole_chain(tmp_path):
    path = make_lipd(
        tmp_path / "a.lpd", named("d18O", "d13C", "Sr/Ca", units="permil", variableType="measured")
    )
    session = opened(path)
    (gate,) = asked(session)
    assert (gate.kind, gate.count) == ("interpreted", 3)
    session.tick(gate, gate.members[:1])
    assert {header for question in asked(session) for header in headers_in(question)} == {"d18O"}
    (chain,) = asked(session, VARIABLE)
    option = session.offer(chain).options[0]
    assert option.label == "temperature · sea@surface · Annual · negative"
    session.answer(chain, option)
    session.undo(), session.undo()
    assert [question.kind for question in asked(session)] == ["interpreted"]
    session.redo(), session.redo(), session.save()
    assert values(path, VARIABLE) == ["temperature", "none applies", "none applies"]
    assert values(path, "interpretation.direction") == ["negative", "", ""]


def test_a_name_clash_is_one_question_for_the_table(tmp_path):
    rivals = ["ageBacon", "ageOxCal", "ageClam"]
    path = make_lipd(tmp_path / "a.lpd", named(*rivals, units="yr BP", values=OLD))
    session = opened(path, guesses={(header, NAME): ("age", 0.9) for header in rivals})
    (clash,) = asked(session, NAME)
    offer = session.offer(clash)
    assert (clash.title, "only one age" in offer.blocker) == ("Which of these is the age?", True)
    session.answer(clash, next(option for option in offer.options if option.label == "ageOxCal"))
    session.save()
    assert values(path) == ["ageBacon", "age", "ageClam"]
    assert not asked(opened(path), NAME)


def test_a_second_age_keeps_its_name_without_a_question(tmp_path):
    path = make_lipd(tmp_path / "a.lpd", named("age", "ageBacon", units="yr BP", values=OLD))
    session = opened(path, guesses={("ageBacon", NAME): ("age", 0.9)})
    offer = session.offer(*asked(session, NAME))
    assert (offer.sure, offer.options[0].value) == (True, "keep as written")
    assert offer.reason == "column 1.1.1 is already the age"


def test_one_answer_to_a_stand_in_covers_every_column(tmp_path):
    for name in "ab":
        make_lipd(tmp_path / f"{name}.lpd", named("trsgi", "EPS", "RBAR", units="NA"), archiveType="Wood")
    session = opened(tmp_path)
    (question,) = asked(session, "units")
    session.answer(
        question, next(each for each in session.offer(question).options if each.value == "unitless")
    )
    session.save()
    assert values(tmp_path / "b.lpd", "units") == ["unitless"] * 3


def twin(path, variable=None, numbers=(1.5, 2.5, 2.1)):
    interpretation = variable and [{"variable": variable, "seasonality": "Winter"}]
    return make_lipd(path, named("d18O", TSid="SAME", interpretation=interpretation, values=numbers))


def test_a_column_is_sure_of_what_its_twin_holds(tmp_path):
    bare, other = twin(tmp_path / "bare.lpd"), twin(tmp_path / "other.lpd", numbers=(7, 8, 9))
    twin(tmp_path / "told.lpd", "salinity")
    session = opened(tmp_path)
    session.refresh(), session.take_sure(), session.save()
    assert values(bare, VARIABLE) + values(bare, SEASON) == ["salinity", "Winter"]
    assert values(other, VARIABLE) == [""]


def test_twins_that_disagree_leave_it_to_a_person(tmp_path):
    for name, variable in {"a": None, "b": "salinity", "c": "temperature"}.items():
        twin(tmp_path / f"{name}.lpd", variable)
    assert [question.is_sure for question in asked(opened(tmp_path), VARIABLE)] == [False]


def test_todo_lists_the_apps_questions_and_none_is_sure_after_the_sure_ones(tmp_path):
    for name in "ab":
        make_lipd(tmp_path / f"{name}.lpd", named("zork", "Mg/Ca (mmol/mol)", "Depth (cm)"))
    assert run("standardize", "--sure", tmp_path).exit_code == 0
    lines = [json.loads(line) for line in run("todo", tmp_path, "--json").stdout.splitlines()]
    (zork,) = (line for line in lines if line["text"] == "zork")
    assert zork["columns"] == [{"file": str(tmp_path / f"{name}.lpd"), "column": "1.1.1"} for name in "ab"]
    assert (zork["field"], len(zork["options"])) == (NAME, 5)
    assert not any(line["sure"] for line in lines)
    assert "Made 0 changes" in run("standardize", "--sure", tmp_path).stderr


@given(st.lists(st.floats(1e-100, 1e100), min_size=1))
def test_each_cell_is_in_one_question_with_others_of_its_size(sizes):
    cells = [
        Cell("units", 0, "x", Facts("a", str(n)), "", values=Values(NUMBERS, size))
        for n, size in enumerate(sizes)
    ]
    questions = questions_of(Key("value", "units", ""), {Path("a"): cells})
    assert sorted(cell.column for q in questions for _, cell in q.members) == sorted(c.column for c in cells)
    for question in questions:
        own = [cell.values.size for _, cell in question.members]
        assert max(own) <= min(own) * 100
