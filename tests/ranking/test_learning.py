import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from paleoannot import names
from paleoannot.cli.learned import learned
from paleoannot.ranking.learned import LearnedChoices
from paleoannot.ranking.lessons import Lessons
from paleoannot.schema.values import NoValue
from paleoannot.vocabulary import load_vocabulary

RELEASED = Path(__file__).parents[1] / "released/ranking"


@pytest.fixture
def column(opened):
    return lambda header, archiveType="Coral", **keys: opened(
        {"variableName": header, **keys}, archiveType=archiveType
    ).columns[0]


def taught(column, field, term):
    lessons = Lessons()
    lessons.teach(column, field, term)
    lessons.save(column.dataset.path)
    return lessons


def shown():
    lines = CliRunner().invoke(learned, ["--json"]).stdout.splitlines()
    return [(line["header"], line["term"], line["times"]) for line in map(json.loads, lines)]


def test_a_choice_ranks_first_until_it_is_undone(decider, lessons, column):
    later = column("Core_temp", "Peat")
    before = decider.decide(later, names.NAME)
    lesson = lessons.teach(column("core temp"), names.NAME, "zinc")
    verdict = decider.decide(later, names.NAME)
    assert (verdict.first.term, verdict.first.origin, verdict.sure) == ("zinc", "learnt", False)
    assert verdict.reason == "you chose it for this header"
    lessons.withdraw(lesson)
    assert decider.decide(later, names.NAME) == before


def test_the_latest_choice_wins_and_three_running_are_sure(decider, lessons, column):
    sure = []
    for term in ("iron", "iron", "own term", "own term", "own term"):
        lessons.teach(column("zq"), names.NAME, term)
        verdict = decider.decide(column("zq"), names.NAME)
        assert verdict.first.term == term
        sure.append(verdict.sure)
    assert sure == [False, False, False, False, True]


def test_only_the_answer_that_was_saved_is_stored(lessons, column):
    saved, discarded, cleared = column("a1"), column("b1"), column("c1", units="ppm")
    for each, term in ((saved, "ppb"), (saved, "ppm"), (discarded, "ppm"), (cleared, "ppm")):
        lessons.teach(each, names.UNITS, term)
    assert shown() == []
    lessons.discard(discarded.dataset.path)
    del cleared.raw["units"]
    for each in (saved, discarded, cleared):
        lessons.save(each.dataset.path)
    assert shown() == [("a1", "ppm", 1)]


def test_a_choice_does_not_reach_unlike_columns(lessons, column):
    lessons.teach(column("temp"), names.PROXY, "CIA")
    lessons.teach(column("SI"), names.NAME, "seaIce")
    lessons.teach(column("temp", values=[24, 25]), names.UNITS, "degC")
    lessons.teach(column("temp", description="winter SST"), names.SEASON, "Winter")
    assert lessons.recall(column("Temp"), names.PROXY) == ("CIA", 1)
    assert not lessons.recall(column("temp", "Wood"), names.PROXY)
    assert not lessons.recall(column("Si"), names.NAME)
    assert not lessons.recall(column("temp", values=[297, 298]), names.UNITS)
    assert not lessons.recall(column("temp", description="summer SST"), names.SEASON)


def test_repeats_do_not_vouch_for_a_column_that_is_described_otherwise(lessons, column):
    for _ in range(3):
        lessons.teach(column("temp", description="from alkenones"), names.PROXY, "alkenone")
    assert lessons.recall(column("temp", description="From alkenones."), names.PROXY) == ("alkenone", 3)
    assert lessons.recall(column("temp", description="from foraminifera"), names.PROXY) == ("alkenone", 1)


def test_a_choice_overrules_only_the_value_that_the_curator_overruled(decider, lessons, column):
    for _ in range(3):
        lessons.teach(column("depth", units="m", unitsOriginal="mm"), names.UNITS, "m")
    verdicts = [decider.decide(column("depth", units=held), names.UNITS) for held in (None, "mm", "cm")]
    assert [(each.first.term, each.sure) for each in verdicts] == [("m", True), ("m", False), ("cm", True)]


def test_none_applies_is_learnt_but_markers_and_not_known_are_not(lessons, column, home):
    for term in ("deleteMe", NoValue.NOT_KNOWN, " "):
        assert not taught(column("zq"), names.PROXY, term).recall(column("zq"), names.PROXY)
    assert CliRunner().invoke(learned, ["clear"]).exit_code == 0
    assert not list(home.iterdir())
    taught(column("zq"), names.PROXY, NoValue.NONE_APPLIES)
    assert lessons.recall(column("zq"), names.PROXY)[0] is NoValue.NONE_APPLIES


def run_sql(statement):
    with closing(sqlite3.connect(LearnedChoices().path)) as store, store:
        store.execute(statement)


@pytest.mark.parametrize(
    "damage",
    [
        lambda: LearnedChoices().path.write_bytes(b"not a database" * 20),
        lambda: run_sql("UPDATE choices SET given = '[3'"),
        lambda: run_sql("UPDATE choices SET term = NULL"),
        lambda: run_sql("DROP TABLE choices"),
    ],
)
def test_a_damaged_store_is_set_aside_and_learning_goes_on(lessons, column, damage):
    taught(column("zq"), names.NAME, "zinc")
    damage()
    damaged = LearnedChoices().path.read_bytes()
    assert not lessons.recall(column("zq"), names.NAME)
    assert "set aside" in lessons.problem
    assert [path.read_bytes() for path in LearnedChoices().path.parent.glob("*.damaged")] == [damaged]
    taught(column("zq"), names.NAME, "iron")
    assert shown() == [("zq", "iron", 1)]


def test_clear_works_on_a_damaged_store(column):
    taught(column("zq"), names.NAME, "zinc")
    LearnedChoices().path.write_bytes(b"not a database" * 20)
    result = CliRunner().invoke(learned, ["clear"])
    assert (result.exit_code, "set aside" in result.stderr) == (0, True)
    assert not LearnedChoices().path.exists()


def test_a_newer_store_is_left_alone(column):
    taught(column("zq"), names.NAME, "zinc")
    run_sql("PRAGMA user_version = 2")
    before = LearnedChoices().path.read_bytes()
    assert "newer" in taught(column("zq"), names.NAME, "iron").problem
    assert LearnedChoices().path.read_bytes() == before


def test_a_store_that_cannot_be_made_is_reported(column, home):
    (home / "state").write_bytes(b"")
    assert "learnt choices" in taught(column("zq"), names.NAME, "zinc").problem


def test_choices_can_be_seen_and_cleared(column):
    for header in ("zq1", "zq1", "zq2"):
        taught(column(header), names.NAME, "zinc")
    assert shown() == [("zq2", "zinc", 1), ("zq1", "zinc", 2)]
    assert "zq1: variableName = zinc" in CliRunner().invoke(learned, ["show"]).stdout
    CliRunner().invoke(learned, ["clear", "ZQ1"])
    assert shown() == [("zq2", "zinc", 1)]
    CliRunner().invoke(learned, ["clear"])
    assert shown() == []


def test_the_first_releases_choices_and_own_vocabulary_open_whole(lessons, column, home):
    shutil.copytree(RELEASED, home, dirs_exist_ok=True)
    assert shown() == [("zq 1", "eff", 1), ("zq 1", "ppm", 1), ("zq 1", "zinc", 3)]
    assert lessons.recall(column("ZQ_1"), names.NAME) == ("zinc", 3)
    assert lessons.recall(column("ZQ_1"), names.UNITS, supposing={names.NAME: "zinc"}) == ("ppm", 1)
    vocabulary = load_vocabulary()
    assert vocabulary.describe(names.PROXY, "B/Ca").gloss == "Boron to calcium"
    assert vocabulary.standard(names.NAME, "Tw").adds == {"inferredMaterial": "lake water"}
    # `eff` has left the bundled list, but the user's synonym of it still works.
    assert vocabulary.standard(names.DETAIL, "wet").term == "eff"
