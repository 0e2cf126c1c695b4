"""What the bundled weights should get right."""

import json
from dataclasses import asdict

import pytest

from paleoannot.field_of_study import FIELD_NAMES
from paleoannot.field_of_study.classifier import FieldClassifier
from paleoannot.field_of_study.model import model_folder
from paleoannot.field_of_study.payload import dataset_payload
from paleoannot.field_of_study.words import TOO_LITTLE_TEXT
from paleoannot.lipd import read
from paleoannot.training.field_of_study.recipe import Recipe
from tests.field_of_study.texts import BIOLOGY, EARTH, ECONOMICS, INFLATION, MEDICINE, MONSOON, POLLEN, TRIAL
from tests.lipd_files import make_lipd


@pytest.fixture(scope="module")
def classifier():
    return FieldClassifier.load()


def lipd_text(folder, title, archive, headers, site="Site 4"):
    columns = [{"variableName": header} for header in headers]
    pub = [{"title": title}] if title else []
    path = make_lipd(folder / "a.lpd", columns=columns, archiveType=archive, pub=pub, geo={"siteName": site})
    return dataset_payload(read(path))


@pytest.mark.parametrize(
    ("text", "field"),
    [
        (TRIAL, MEDICINE),
        (INFLATION, ECONOMICS),
        (MONSOON, EARTH),
        ("Spectra of distant quasars and dark matter halos observed with a space telescope", FIELD_NAMES[1]),
        (
            "Constitutional rights, the supreme court and judicial review of criminal statutes",
            FIELD_NAMES[15],
        ),
    ],
)
def test_the_first_field_is_right(classifier, text, field):
    result = classifier.classify(text)
    assert result.fields[0] == field
    assert tuple(result.probabilities) == FIELD_NAMES


def test_a_pollen_record_is_earth_science_first_and_biology_second(classifier, tmp_path):
    text = lipd_text(tmp_path, POLLEN, "LakeSediment", ["depth", "age", "Pinus", "Betula", "Quercus"])
    assert classifier.classify(text).fields[:2] == (EARTH, BIOLOGY)


def test_an_isotope_record_gets_no_second_field(classifier, tmp_path):
    text = lipd_text(tmp_path, MONSOON, "Speleothem", ["depth", "age", "d18O"])
    assert classifier.classify(text).fields == (EARTH,)


def test_a_file_without_publications_is_still_classified(classifier, tmp_path):
    text = lipd_text(tmp_path, "", "GlacierIce", ["year", "d18O"], site="North Dome")
    assert classifier.classify(text).fields == (EARTH,)
    assert classifier.classify(text, terse=False).problem == TOO_LITTLE_TEXT


@pytest.mark.parametrize(
    ("title", "archive", "headers", "field"),
    [
        (TRIAL, "Other", ["year", "age", "systolic"], MEDICINE),
        (TRIAL, "Coral", ["year", "d18O", "sst"], MEDICINE),
        (INFLATION, "Documents", ["year", "value"], ECONOMICS),
        (INFLATION, "LakeSediment", ["depth", "age", "temperature"], ECONOMICS),
        (
            "",
            None,
            ["patient", "age", "blood pressure", "cholesterol", "heart rate", "insulin dose"],
            MEDICINE,
        ),
    ],
)
def test_a_lipd_file_about_something_else_gets_that_field(
    classifier, tmp_path, title, archive, headers, field
):
    assert classifier.classify(lipd_text(tmp_path, title, archive, headers)).fields[0] == field


def test_each_field_is_explained_by_its_own_words(classifier):
    words = classifier.explain(f"{TRIAL}. {INFLATION}", [MEDICINE, ECONOMICS])
    assert len(words[MEDICINE]) >= 2 and set(words[MEDICINE]) <= set(TRIAL.lower().replace(":", "").split())
    assert len(words[ECONOMICS]) >= 3 and all(word in INFLATION.lower() for word in words[ECONOMICS][:3])


def test_words_that_say_nothing_for_a_field_are_not_shown(classifier):
    assert classifier.explain("", [EARTH]) == {EARTH: []}
    assert classifier.explain("stalagmite monsoon holocene", ["Law and Legal Studies"]) == {
        "Law and Legal Studies": []
    }


def test_a_short_text_on_nothing_is_declined(classifier):
    assert classifier.classify("Final version of my table").problem == TOO_LITTLE_TEXT


def test_it_was_made_with_the_default_recipe():
    assert json.loads((model_folder(None) / "model.json").read_bytes())["recipe"] == asdict(Recipe())


def test_the_bundle_is_under_30_megabytes():
    assert sum(file.stat().st_size for file in model_folder(None).iterdir()) < 30_000_000
